//! Camunda forms.

#[cfg(test)]
mod tests;

use bpmn_expr::feel::Builtin;
use bpmn_expr::{AtCursor, Language, TokenKind, Type};
use bpmn_lint::{Details, Offer};
use bpmn_model::{Model, Role, Subject, TextRange, TextSize};
use bpmn_semantics::Semantics;
use bpmn_semantics::forms::{self, Formula};
use bpmn_semantics::variables::Interface;
use bpmn_syntax::{LineIndex, TextEdit, is_nc_name};
use indexmap::IndexMap;
use itertools::Itertools;

use super::Features;
use crate::Analysis;
use crate::completion::expression::{complete_word, known, named};
use crate::completion::{Completion, CompletionKind};
use crate::cursor::{is_word_character, word_around};
use crate::hover::Page;
use crate::hover::expression::{field_named, type_fact};
use crate::navigation::{Occurrence, RenameError};
use crate::semantic_tokens::SemanticToken;
use crate::signature::{SignatureHelp, help_at};
use crate::workspace::{SharedName, Span, Summary, Viewpoint};

pub(super) struct Form;

/// A form, and the variables that it meets in its processes.
struct InUse<'a> {
    form: &'a forms::Form,
    offered: IndexMap<&'a str, Offer<'a>>,
    /// Those that are set: first by its own fields, then elsewhere.
    types: IndexMap<&'a str, Type>,
}

impl Features for Form {
    fn summary(&self, semantics: &Semantics<'_>, lines: &LineIndex) -> Summary {
        let form = forms::Form::of(semantics.model());
        let Some(id) = &form.id else { return Summary::default() };
        let mut details = Details::default();
        details.interfaces.push((id.as_str().into(), Interface::of_form(form)));
        let mut summary = Summary::with_details(details);
        summary.define(Subject::Form, id.as_str(), None, Span::new(id.range(), lines));
        summary
    }

    fn complete(&self, analysis: &Analysis, offset: TextSize) -> Vec<Completion> {
        let in_use = InUse::of(analysis);
        match in_use.at_cursor(offset) {
            Some((formula, at)) => in_use.complete_formula(analysis, formula, &at, offset),
            None => in_use.complete_key(analysis.text(), offset),
        }
    }

    fn signature_help(&self, analysis: &Analysis, offset: TextSize) -> Option<SignatureHelp> {
        help_at(InUse::of(analysis).at_cursor(offset)?.1)
    }

    fn hover(
        &self,
        page: &mut Page,
        analysis: &Analysis,
        workspace: Viewpoint<'_>,
        offset: TextSize,
    ) -> Option<TextRange> {
        let in_use = InUse::of(analysis);
        if let Some(id) = self.shared_name(analysis.model(), offset) {
            page.title("Form", None, Some(&id.name));
            write_interface(page, &Interface::of_form(in_use.form));
            let users = workspace.users(Subject::Form, &id.name).into_iter();
            page.list("Used by", users.map(|it| format!("{} ({})", it.entry.title(), workspace.show(it.path))));
            return Some(id.range);
        }
        if let Some(mention) = in_use.form.mentions().iter().find(|it| it.range.contains_inclusive(offset)) {
            in_use.write_variable(page, mention.name, workspace);
            return Some(mention.range);
        }
        let (formula, at) = in_use.at_cursor(offset)?;
        let name = at.name.clone()?;
        match Builtin::named(name.name).filter(|_| formula.tree.text()[name.range.end..].starts_with('(')) {
            Some(function) => page.own_words(&format!("`{}`\n\n{}", function.signature(), function.summary)),
            None => _ = field_named(page, at)?,
        }
        Some(formula.range_of(name.range))
    }

    fn semantic_tokens(&self, analysis: &Analysis, range: TextRange) -> Vec<SemanticToken> {
        let tokens = forms::Form::of(analysis.model()).formulas.iter().flat_map(|formula| {
            let tokens = formula.tree.tokens().into_iter().filter(|token| token.kind != TokenKind::Invalid);
            tokens.map(|token| SemanticToken {
                kind: token.kind,
                is_built_in: token.kind == TokenKind::Function
                    && Builtin::named(token.text(formula.tree.text())).is_some(),
                range: formula.range_of(token.range),
            })
        });
        let shown =
            tokens.filter(|it| it.range.intersect(range).is_some() && !analysis.text()[it.range].contains('\n'));
        shown.sorted_by_key(|token| token.range.start()).collect()
    }

    fn occurrences(&self, model: &Model, offset: TextSize) -> Vec<Occurrence> {
        Vec::from_iter(self.shared_name(model, offset).map(|id| Occurrence { range: id.range, is_declaration: true }))
    }

    fn rename(&self, model: &Model, offset: TextSize, new_name: &str) -> Result<Vec<TextEdit>, RenameError> {
        let id = self.shared_name(model, offset).ok_or(RenameError::NoId)?;
        match is_nc_name(new_name) {
            true => Ok(vec![TextEdit::replace(id.range, new_name)]),
            false => Err(RenameError::Invalid { id: new_name.to_owned() }),
        }
    }

    fn variables<'a>(&self, analysis: &'a Analysis) -> Vec<(&'a str, Occurrence)> {
        let mentions = forms::Form::of(analysis.model()).mentions().into_iter();
        mentions.map(|it| (it.name, Occurrence { range: it.range, is_declaration: it.is_write })).collect()
    }

    fn binds(&self, analysis: &Analysis, name: &str) -> bool {
        forms::Form::of(analysis.model()).binds(name)
    }

    fn shared_name(&self, model: &Model, offset: TextSize) -> Option<SharedName> {
        let id = forms::Form::of(model).id.as_ref().filter(|id| id.range().contains_inclusive(offset))?;
        Some(SharedName {
            subject: Subject::Form,
            role: Role::Defines,
            name: id.as_str().to_owned(),
            range: id.range(),
        })
    }
}

/// What a form sets and reads, for a hover on its id in any file.
pub(crate) fn write_interface(page: &mut Page, form: &Interface) {
    let typed = |name: &str, of| known(of).map_or(name.to_owned(), |of| format!("{name} ({of})"));
    page.list("Sets", form.outputs.iter().map(|(name, of)| typed(name, of)));
    page.list("Reads", form.inputs.iter().filter(|it| it.is_needed_at_once).map(|it| it.name.to_string()));
}

impl<'a> InUse<'a> {
    fn of(analysis: &'a Analysis) -> Self {
        let form = forms::Form::of(analysis.model());
        let around = analysis.surroundings().zip(form.id.as_ref());
        let offered = around.map(|(around, id)| around.offered_to_form(id.as_str())).unwrap_or_default();
        let mut types = form.outputs();
        for (&name, offer) in offered.iter().filter(|(_, offer)| !offer.setters.is_empty()) {
            types.entry(name).or_insert_with(|| offer.r#type.clone());
        }
        Self { form, offered, types }
    }

    fn at_cursor(&self, offset: TextSize) -> Option<(&'a Formula, AtCursor<'a>)> {
        let (formula, byte) = self.form.formulas.iter().find_map(|it| Some((it, it.byte_at(offset)?)))?;
        Some((formula, formula.within(&self.types, |surroundings| formula.tree.at_cursor(byte, surroundings))))
    }

    fn complete_formula(
        &self,
        analysis: &Analysis,
        formula: &Formula,
        at: &AtCursor<'_>,
        offset: TextSize,
    ) -> Vec<Completion> {
        // In the file, the `n` of a `\n` would be taken for a part of the word.
        let (code, byte) = (formula.tree.text(), formula.byte_at(offset).unwrap_or_default());
        let word = formula.range_of(word_around(code, bpmn_syntax::span(byte, byte).start(), is_word_character).into());
        complete_word(word, true, Language::Feel, &analysis.semantics(), at, |word| {
            let set = self.types.iter().filter(|_| formula.sees_variables());
            let set = set.filter_map(|(name, _)| named(name, Some(self.detail(name)), Language::Feel, word));
            let special = formula.special_names().iter().map(|&it| Completion::new(it, CompletionKind::Keyword, word));
            set.chain(special).collect()
        })
    }

    /// What the processes read and nothing sets comes first, since a new field is most likely for that.
    fn complete_key(&self, text: &str, offset: TextSize) -> Vec<Completion> {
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

    fn write_variable(&self, page: &mut Page, name: &str, workspace: Viewpoint<'_>) {
        page.title("Variable", Some(name), None);
        self.types.get(name).inspect(|of| type_fact(page, of));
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
