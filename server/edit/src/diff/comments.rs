//! Comments, of which only those that silence a rule count as a change to a model.

use bpmn_model::{Element, IGNORE_MARKER, Model, TextRange};
use bpmn_syntax::LeafKind;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A comment or processing instruction.
pub(crate) struct Comment<'m> {
    pub(crate) range: TextRange,
    /// Its text with single spaces, so that wrapping and indenting it changes nothing.
    pub(crate) words: String,
    /// The element on which it silences rules, which is the root if it does so for the file.
    pub(crate) silenced: Option<Element<'m>>,
}

pub(crate) fn comments(model: &Model) -> impl Iterator<Item = Comment<'_>> {
    model.document().leaves().iter().filter_map(|leaf| {
        let text = &model.text()[leaf.range];
        if leaf.kind != LeafKind::Comment && (leaf.kind != LeafKind::Instruction || text.starts_with("<?xml ")) {
            return None;
        }
        let rest = text.strip_prefix("<!--").and_then(|body| body.trim_start().strip_prefix(IGNORE_MARKER));
        let silenced = rest
            .and_then(|rest| if rest.starts_with("-file") { model.root() } else { model.element_beside(leaf.range) });
        Some(Comment { range: leaf.range, words: text.split_whitespace().join(" "), silenced })
    })
}

/// What the comments on each element silence, such as `lint/fake-join: the reason`.
pub(crate) struct Silenced<'m>(FxHashMap<Element<'m>, String>);

impl<'m> Silenced<'m> {
    pub(crate) fn of(model: &'m Model) -> Self {
        let rules = |comment: Comment<'m>| {
            let rest = comment.words.split_once(IGNORE_MARKER)?.1;
            Some((comment.silenced?, rest.trim_start_matches("-file").trim_end_matches("-->").trim().to_owned()))
        };
        let lists = comments(model).filter_map(rules).into_group_map();
        Self(lists.into_iter().map(|(element, list)| (element, list.join("; "))).collect())
    }

    pub(crate) fn on(&self, element: Element<'m>) -> Option<&str> {
        self.0.get(&element).map(String::as_str)
    }
}
