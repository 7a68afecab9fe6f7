//! What completion and hover know of the variables in a form.

use bpmn_expr::{AtCursor, Language, Type};
use bpmn_lint::Offer;
use bpmn_model::{TextRange, TextSize};
use bpmn_semantics::forms::{self, Formula};
use indexmap::IndexMap;
use itertools::Itertools;

use crate::Analysis;
use crate::completion::expression::{complete_word, known, named};
use crate::completion::{Completion, CompletionKind};
use crate::cursor::{is_word_character, word_around};
use crate::hover::Page;
use crate::hover::expression::type_fact;
use crate::workspace::Viewpoint;

/// A form, and the variables that it meets in its processes.
pub(super) struct InUse<'a> {
    pub(super) form: &'a forms::Form,
    offered: IndexMap<&'a str, Offer<'a>>,
    /// Those that are set: first by its own fields, then elsewhere.
    types: IndexMap<&'a str, Type>,
}

impl<'a> InUse<'a> {
    pub(super) fn of(analysis: &'a Analysis) -> Self {
        let form = forms::Form::of(analysis.model());
        let around = analysis.surroundings().zip(form.id.as_ref());
        let offered = around.map(|(around, id)| around.offered_to_form(id.as_str())).unwrap_or_default();
        let mut types = form.outputs();
        for (&name, offer) in offered.iter().filter(|(_, offer)| !offer.setters.is_empty()) {
            types.entry(name).or_insert_with(|| offer.r#type.clone());
        }
        Self { form, offered, types }
    }

    pub(super) fn at_cursor(&self, offset: TextSize) -> Option<(&'a Formula, AtCursor<'a>)> {
        let (formula, byte) = self.form.formulas.iter().find_map(|it| Some((it, it.byte_at(offset)?)))?;
        Some((formula, formula.within(&self.types, |surroundings| formula.tree.at_cursor(byte, surroundings))))
    }

    pub(super) fn complete_formula(
        &self,
        analysis: &Analysis,
        formula: &Formula,
        at: &AtCursor<'_>,
        offset: TextSize,
    ) -> Vec<Completion> {
        // In the file, the `n` of a `\n` would be taken for a part of the word.
        let (code, byte) = (formula.tree.text(), formula.byte_at(offset).unwrap_or_default());
        let word = formula.range_of(word_around(code, TextSize::new(byte as u32), is_word_character).into());
        complete_word(word, true, Language::Feel, &analysis.semantics(), at, |word| {
            let set = self.types.iter().filter(|_| formula.sees_variables());
            let set = set.filter_map(|(name, _)| named(name, Some(self.detail(name)), Language::Feel, word));
            let special = formula.special_names().iter().map(|&it| Completion::new(it, CompletionKind::Keyword, word));
            set.chain(special).collect()
        })
    }

    /// What the processes read and nothing sets comes first, since a new field is most likely for that.
    pub(super) fn complete_key(&self, text: &str, offset: TextSize) -> Vec<Completion> {
        let word = word_around(text, offset, is_word_character);
        let before = text[TextRange::up_to(word.start())].strip_suffix('"').map(str::trim_end);
        let key = before.and_then(|it| it.strip_suffix(':')?.trim_end().strip_suffix('"')?.rsplit('"').next());
        let is_free = |name: &str| {
            self.form.fields.iter().all(|it| it.variable() != name || it.key.range().contains_inclusive(offset))
        };
        let names = self.offered.iter().filter(|(name, _)| match key {
            Some("key" | "path") => is_free(name),
            other => other == Some("valuesKey"),
        });
        let complete = |name: &str| Completion {
            detail: Some(self.detail(name)),
            ..Completion::new(name, CompletionKind::Variable, word)
        };
        let plain = names.filter(|(name, _)| name.chars().all(is_word_character));
        plain.sorted_by_key(|(_, offer)| !offer.setters.is_empty()).map(|(name, _)| complete(name)).collect()
    }

    fn detail(&self, name: &str) -> String {
        let origin = match self.offered.get(name).map(|offer| offer.setters.first()) {
            Some(Some(path)) => format!("set in {}", path.file_name().unwrap_or_default().display()),
            Some(None) if !self.types.contains_key(name) => "read by the process".to_owned(),
            _ => "a field of this form".to_owned(),
        };
        self.types.get(name).and_then(known).into_iter().chain([origin]).join(", ")
    }

    pub(super) fn write_variable(&self, page: &mut Page, name: &str, workspace: Viewpoint<'_>) {
        page.title("Variable", Some(name), None);
        if let Some(of) = self.types.get(name) {
            type_fact(page, of);
        }
        for (heading, is_editable) in [("Set by", true), ("Shown by", false)] {
            let fields = self.form.fields.iter().filter(|it| it.variable() == name && it.is_editable == is_editable);
            page.list(
                heading,
                fields.map(|it| format!("{} ({})", it.label.as_deref().unwrap_or(it.key.as_str()), it.kind)),
            );
        }
        let setters = self.offered.get(name).into_iter().flat_map(|offer| &offer.setters);
        page.list("Set in", setters.map(|path| workspace.show(path)));
        if !self.types.contains_key(name) {
            page.own_words(
                "No process that uses this form sets it: it is an input of the process, or a worker sets it.",
            );
        }
    }
}
