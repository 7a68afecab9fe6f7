//! Which element a comment is about.

use bpmn_syntax::{TextRange, TextSize, indentation};

use crate::{Element, Model};

/// The first word of a comment that silences rules on its element. With `-file` after it, it is about the whole file.
pub const IGNORE_MARKER: &str = "bpmn-lsp-ignore";

impl Model {
    /// The element whose line a comment ends, else the one that it stands before.
    pub fn element_beside(&self, comment: TextRange) -> Option<Element<'_>> {
        let text = self.text();
        let (before, mut after) = (&text[..comment.start().into()], &text[comment.end().into()..]);
        let ends_line = after.trim_start_matches([' ', '\t']).starts_with(['\r', '\n']);
        if ends_line && indentation(text, comment.start()).is_none() {
            return self.element_at(TextSize::of(before.trim_end()).checked_sub(1.into())?);
        }
        // So many other comments may stand between; a bound keeps a file of nothing but comments linear.
        for _ in 0..32 {
            let Some((_, rest)) = after.trim_start().strip_prefix("<!--").and_then(|it| it.split_once("-->")) else {
                break;
            };
            after = rest;
        }
        let start = TextSize::of(text) - TextSize::of(after.trim_start());
        self.element_at(start + TextSize::of('<')).filter(|element| element.range().start() == start)
    }
}
