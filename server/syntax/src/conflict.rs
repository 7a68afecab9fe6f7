//! Git's conflict markers. The first side of a conflict is read as the document; the rest is blanked out.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

use crate::{Fault, SyntaxError, span};

pub(crate) const OPENER: &str = "<<<<<<<";
pub(crate) const MESSAGE: &str = "Unresolved merge conflict: keep one side and delete the markers";

/// The text with spaces in place of all markers and other sides, so that offsets stay true, and one error a conflict.
pub(crate) fn mask(text: &str) -> (Cow<'_, str>, Vec<SyntaxError>) {
    let (mut masked, mut errors) = (Cow::Borrowed(text), Vec::new());
    for start in memmem::find_iter(text.as_bytes(), OPENER) {
        let starts_line = start == 0 || text[..start].ends_with('\n') || &text[..start] == "\u{feff}";
        let Some(Conflict { whole, ours, theirs }) = starts_line.then(|| conflict_at(text, start)).flatten() else {
            continue;
        };
        let [opener, rest] = [start..ours.start, ours.end..whole.end]
            .map(|lines| lines.start..lines.start + text[lines].trim_end_matches(['\r', '\n']).len());
        let [whole, ours, theirs] = [whole, ours, theirs].map(|range| span(range.start, range.end));
        let marker = span(start, start + text[opener.clone()].trim_end().len());
        errors.push(SyntaxError::new(Fault::MergeConflict { whole, ours, theirs }, marker));
        for blank in [opener, rest] {
            masked.to_mut().replace_range(blank.clone(), &" ".repeat(blank.len()));
        }
    }
    (masked, errors)
}

/// Each range is of whole lines.
struct Conflict {
    whole: Range<usize>,
    ours: Range<usize>,
    theirs: Range<usize>,
}

fn conflict_at(text: &str, start: usize) -> Option<Conflict> {
    let mut lines = text[start..].split_inclusive('\n');
    let ours_start = start + lines.next()?.len();
    let (mut at, mut ours_end, mut theirs_start) = (ours_start, None, ours_start);
    for line in lines {
        let end = at + line.len();
        match line.get(..OPENER.len()) {
            Some(OPENER) => return None,
            Some("|||||||" | "=======") => (ours_end, theirs_start) = (ours_end.or(Some(at)), end),
            Some(">>>>>>>") => {
                return Some(Conflict { whole: start..end, ours: ours_start..ours_end?, theirs: theirs_start..at });
            }
            _ => {}
        }
        at = end;
    }
    None
}
