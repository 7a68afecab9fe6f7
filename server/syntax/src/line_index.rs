//! Byte offsets to lines and columns, and back.

use crate::{TextRange, TextSize, scan};

/// A zero-based place in a text. The unit of `character` is said where it is made or used.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub character: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum ColumnUnit {
    Utf8,
    #[default]
    Utf16,
}

/// Every conversion is a binary search, also in a file that is one long line.
#[derive(Debug)]
pub struct LineIndex {
    /// Each line without its line end, which is LF, CRLF or CR.
    lines: Vec<TextRange>,
    wide_characters: Vec<WideCharacter>,
}

/// A character outside ASCII.
#[derive(Debug)]
struct WideCharacter {
    bytes: TextRange,
    /// How many UTF-16 units the text has up to its end.
    utf16_end: u32,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let (mut lines, mut wide_characters) = (Vec::with_capacity(text.len() / 40), Vec::new());
        let (bytes, mut start, mut at, mut saved) = (text.as_bytes(), 0, 0, 0);
        loop {
            at += scan::ascii_line(&bytes[at..]);
            let Some(character) = text[at..].chars().next() else { break };
            if character.is_ascii() {
                lines.push(crate::span(start, at));
                at += if bytes[at..].starts_with(b"\r\n") { 2 } else { 1 };
                start = at;
            } else {
                let bytes = crate::span(at, at + character.len_utf8());
                saved += (character.len_utf8() - character.len_utf16()) as u32;
                wide_characters.push(WideCharacter { bytes, utf16_end: u32::from(bytes.end()) - saved });
                at = bytes.end().into();
            }
        }
        lines.push(crate::span(start, text.len()));
        Self { lines, wide_characters }
    }

    pub fn position(&self, offset: TextSize, unit: ColumnUnit) -> Position {
        let line = self.lines.partition_point(|line| line.start() <= offset) - 1;
        let range = self.lines[line];
        let character = self.count(offset.min(range.end()), unit) - self.count(range.start(), unit);
        Position { line: line as u32, character }
    }

    /// The offset of `position`. One past the end of its line, or inside a character, moves back, as LSP asks.
    pub fn offset(&self, position: Position, unit: ColumnUnit) -> TextSize {
        let Some(line) = self.line(position.line) else { return self.lines[self.lines.len() - 1].end() };
        let target =
            self.count(line.start(), unit).saturating_add(position.character).min(self.count(line.end(), unit));
        let end_of = |wide: &WideCharacter| match unit {
            ColumnUnit::Utf8 => wide.bytes.end().into(),
            ColumnUnit::Utf16 => wide.utf16_end,
        };
        let (before, after) =
            self.wide_characters.split_at(self.wide_characters.partition_point(|wide| end_of(wide) <= target));
        let offset =
            before.last().map_or(target.into(), |wide| wide.bytes.end() + TextSize::new(target - end_of(wide)));
        after.first().map_or(offset, |wide| offset.min(wide.bytes.start()))
    }

    /// A line's range, without its line end.
    pub fn line(&self, line: u32) -> Option<TextRange> {
        self.lines.get(line as usize).copied()
    }

    /// How many units precede `offset`.
    fn count(&self, offset: TextSize, unit: ColumnUnit) -> u32 {
        let before = &self.wide_characters[..self.wide_characters.partition_point(|wide| wide.bytes.end() <= offset)];
        match before.last() {
            Some(wide) if unit == ColumnUnit::Utf16 => wide.utf16_end + u32::from(offset - wide.bytes.end()),
            _ => offset.into(),
        }
    }
}
