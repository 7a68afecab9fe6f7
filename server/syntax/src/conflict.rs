//! Git's conflict markers. The first side of a conflict is read as the document; the rest is blanked out.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

use crate::{Fault, SyntaxError, span};

const OPENER: &str = "<<<<<<<";

/// The text with spaces in place of all markers and other sides, so that offsets stay true, and one error a conflict.
pub(crate) fn mask(text: &str) -> (Cow<'_, str>, Vec<SyntaxError>) {
    let (mut masked, mut errors) = (Cow::Borrowed(text), Vec::new());
    for start in memmem::find_iter(text.as_bytes(), OPENER) {
        let starts_line = start == 0 || text[..start].ends_with('\n') || &text[..start] == "\u{feff}";
        let Some(blanks) = starts_line.then(|| conflict_at(text, start)).flatten() else { continue };
        errors.push(SyntaxError::new(
            Fault::MergeConflict,
            span(start, start + text[blanks[0].clone()].trim_end().len()),
        ));
        for blank in blanks {
            masked.to_mut().replace_range(blank.clone(), &" ".repeat(blank.len()));
        }
    }
    (masked, errors)
}

/// The opening marker, and everything from the end of the first side to the closing marker.
fn conflict_at(text: &str, start: usize) -> Option<[Range<usize>; 2]> {
    let mut lines = text[start..].split_inclusive('\n');
    let opener = lines.next()?;
    let mut at = start + opener.len();
    let mut first_side_end = None;
    for line in lines {
        let end = at + line.trim_end_matches(['\r', '\n']).len();
        match line.get(..OPENER.len()) {
            Some(OPENER) => return None,
            Some("|||||||" | "=======") => first_side_end = first_side_end.or(Some(at)),
            Some(">>>>>>>") => {
                return Some([start..start + opener.trim_end_matches(['\r', '\n']).len(), first_side_end?..end]);
            }
            _ => {}
        }
        at += line.len();
    }
    None
}
