//! Changes to a text, and the sum of many rounds of them.

use crate::{TextRange, TextSize};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextEdit {
    pub range: TextRange,
    pub text: String,
}

impl TextEdit {
    pub fn replace(range: TextRange, text: impl Into<String>) -> Self {
        Self { range, text: text.into() }
    }

    pub fn insert(at: TextSize, text: impl Into<String>) -> Self {
        Self::replace(TextRange::empty(at), text)
    }

    pub fn delete(range: TextRange) -> Self {
        Self::replace(range, "")
    }
}

/// The text after `edits`.
///
/// # Panics
/// If the edits overlap or are not in the order of the text.
pub fn apply_edits(text: &str, edits: &[TextEdit]) -> String {
    let mut result = String::with_capacity(text.len() + edits.iter().map(|edit| edit.text.len()).sum::<usize>());
    let mut at = TextSize::new(0);
    for edit in edits {
        result.push_str(&text[TextRange::new(at, edit.range.start())]);
        result.push_str(&edit.text);
        at = edit.range.end();
    }
    result + &text[usize::from(at)..]
}

/// Remembers which parts of an original text survive rounds of edits, to give one list of edits in the end.
#[derive(Debug, Clone)]
pub struct EditLog {
    kept: Vec<Kept>,
}

#[derive(Debug, Clone, Copy)]
struct Kept {
    now: TextRange,
    original_start: TextSize,
}

impl EditLog {
    pub fn new(original: &str) -> Self {
        Self { kept: vec![Kept { now: TextRange::up_to(TextSize::of(original)), original_start: 0.into() }] }
    }

    /// Notes a round of edits, in the order of the current text.
    pub fn record(&mut self, edits: &[TextEdit]) {
        let mut edits = edits.iter().peekable();
        let (mut added, mut removed, mut edited_up_to) = (TextSize::new(0), TextSize::new(0), TextSize::new(0));
        for piece in std::mem::take(&mut self.kept) {
            loop {
                let next = edits.next_if(|edit| edit.range.start() < piece.now.end());
                let start = piece.now.start().max(edited_up_to);
                let end = next.map_or(piece.now.end(), |edit| edit.range.start());
                if start < end {
                    let now = TextRange::new(start, end) + added - removed;
                    self.kept.push(Kept { now, original_start: piece.original_start + (start - piece.now.start()) });
                }
                let Some(edit) = next else { break };
                added += TextSize::of(&edit.text);
                removed += edit.range.len();
                edited_up_to = edit.range.end();
            }
        }
    }

    /// The edits that turn `original` into `current`, in order, without those that changed nothing in the end.
    pub fn edits(&self, original: &str, current: &str) -> Vec<TextEdit> {
        let end = Kept { now: TextRange::empty(TextSize::of(current)), original_start: TextSize::of(original) };
        let (mut old, mut new) = (TextSize::new(0), TextSize::new(0));
        let mut edits = Vec::new();
        for piece in self.kept.iter().chain([&end]) {
            let (range, text) =
                (TextRange::new(old, piece.original_start), &current[TextRange::new(new, piece.now.start())]);
            if &original[range] != text {
                edits.push(TextEdit::replace(range, text));
            }
            (old, new) = (piece.original_start + piece.now.len(), piece.now.end());
        }
        edits
    }
}
