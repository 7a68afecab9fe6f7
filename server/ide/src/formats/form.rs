//! Camunda forms.

mod in_use;

#[cfg(test)]
mod tests;

use bpmn_expr::TokenKind;
use bpmn_expr::feel::Builtin;
use bpmn_lint::Details;
use bpmn_model::{Model, Role, Subject, TextRange, TextSize};
use bpmn_semantics::variables::Interface;
use bpmn_semantics::{Semantics, forms};
use bpmn_syntax::{LineIndex, TextEdit, is_nc_name};
use itertools::Itertools;

use self::in_use::InUse;
use super::Features;
use crate::Analysis;
use crate::completion::Completion;
use crate::completion::expression::known;
use crate::hover::Page;
use crate::hover::expression::field_named;
use crate::navigation::{Occurrence, RenameError};
use crate::semantic_tokens::SemanticToken;
use crate::signature::{SignatureHelp, help_at};
use crate::workspace::{SharedName, Span, Summary, Viewpoint};

pub(super) struct Form;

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
