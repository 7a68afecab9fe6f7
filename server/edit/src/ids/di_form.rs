//! The ids of shapes and edges, such as `Pay_di` or `BPMNShape_Pay` for the element `Pay`.

use bpmn_model::{Kind, Model};

use super::SAMPLE;
use crate::majority::habit;

/// How the id of a shape or edge is made from that of its element.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct DiForm<'m> {
    before: &'m str,
    after: &'m str,
}

impl<'m> DiForm<'m> {
    /// The habit of the shapes or edges of `model`, else that of modelers.
    pub(crate) fn learn(model: &'m Model, kind: Kind) -> Self {
        habit(model.all(kind).take(SAMPLE).filter_map(|di| Self::of(di.id()?, di.depicted()?.id()?)))
            .unwrap_or(Self { before: "", after: "_di" })
    }

    /// The form of `di_id`, if it holds the id `shown` as a whole word.
    pub(super) fn of(di_id: &'m str, shown: &str) -> Option<Self> {
        let is_word_end = |letter: Option<char>| !letter.is_some_and(char::is_alphanumeric);
        let forms =
            di_id.match_indices(shown).map(|(at, _)| Self { before: &di_id[..at], after: &di_id[at + shown.len()..] });
        forms
            .filter(|form| is_word_end(form.before.chars().next_back()) && is_word_end(form.after.chars().next()))
            .last()
    }

    pub(crate) fn id(&self, shown: &str) -> String {
        format!("{}{shown}{}", self.before, self.after)
    }
}
