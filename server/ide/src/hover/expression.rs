//! Inside an expression: a function, a variable or one of its fields, and the value where that is known.

use std::ops::Range;

use bpmn_expr::feel::Builtin;
use bpmn_expr::{AtCursor, Cause, Language, TokenKind, Type};
use bpmn_flow::data::is_set_on_every_path;
use bpmn_model::{Kind, TextRange};
use bpmn_semantics::Semantics;
use bpmn_semantics::variables::{Mention, Variable};
use itertools::Itertools;

use super::page::Page;
use crate::cursor::Cursor;
use crate::expressions::Expression;
use crate::wording::display_name;

/// The range that the page is about, if it has anything to say.
pub(super) fn write<'m>(page: &mut Page, cursor: Cursor<'m>, semantics: &Semantics<'m>) -> Option<TextRange> {
    let expression = Expression::under(cursor, semantics.profile());
    let name = match semantics.variables().named_at(cursor.offset) {
        Some((found, mention)) => Some(variable(page, semantics, found, mention)),
        None => expression
            .and_then(|it| function(page, it, cursor, semantics).or_else(|| field(page, semantics, it, cursor))),
    };
    name.or(expression.and_then(|expression| result(page, semantics, expression)))
}

pub(crate) fn function(
    page: &mut Page,
    expression: Expression<'_>,
    cursor: Cursor<'_>,
    semantics: &Semantics<'_>,
) -> Option<TextRange> {
    let (name, range) = expression.name_at(cursor.offset, TokenKind::Function)?;
    let (signature, summary) = match expression.language {
        Language::Juel => semantics.profile().engine?.function(name).map(|it| (it.signature(), it.summary))?,
        _ => Builtin::named(name).map(|it| (it.signature(), it.summary))?,
    };
    page.own_words(&format!("`{signature}`"));
    page.own_words(summary);
    Some(range)
}

fn variable<'m>(
    page: &mut Page,
    semantics: &Semantics<'m>,
    variable: &Variable<'m>,
    mention: Mention<'m>,
) -> TextRange {
    page.title(if variable.is_bean() { "Variable or bean" } else { "Variable" }, Some(variable.name), None);
    type_fact(page, &semantics.type_of(variable));
    semantics.value_of(variable).inspect(|value| page.code_fact("Value", &value.to_string()));
    let setters =
        variable.writes.iter().map(|write| format!("{} ({})", display_name(write.place.node), write.origin.words()));
    page.list("Set by", setters.unique());
    page.list("Read by", variable.reads.iter().map(|read| read.place.node).unique().map(display_name));
    page.list(
        "Seen only within",
        Some(variable.scope.owner()).filter(|scope| !scope.is(Kind::Process)).map(display_name),
    );
    if variable.writes.is_empty() && !variable.is_bean() {
        page.own_words("Nothing in the model sets it: it is an input of the process, or a worker sets it.");
    } else if !mention.is_write && !variable.is_bean() && !is_set_on_every_path(variable, mention.place) {
        page.own_words("It is not set on every path that leads here.");
    }
    mention.range
}

/// Or a name that the expression binds itself.
fn field<'m>(
    page: &mut Page,
    semantics: &Semantics<'m>,
    expression: Expression<'m>,
    cursor: Cursor<'m>,
) -> Option<TextRange> {
    let tree = expression.tree();
    field_at(page, expression, expression.at_cursor(&tree, cursor.offset, semantics)?)
}

pub(crate) fn field_at(page: &mut Page, expression: Expression<'_>, at: AtCursor<'_>) -> Option<TextRange> {
    field_named(page, at).map(|bytes| expression.range_of(bytes))
}

/// The bytes of the expression that the page is about.
pub(crate) fn field_named(page: &mut Page, at: AtCursor<'_>) -> Option<Range<usize>> {
    let name = at.name?;
    let (kind, r#type) = match at.receiver {
        Some(receiver) => ("Field", receiver.field(name.name)),
        None => ("Local", at.locals.into_iter().find(|(local, _)| local == name.name)?.1),
    };
    r#type.kind()?;
    page.title(kind, Some(name.name), None);
    type_fact(page, &r#type);
    Some(name.range)
}

pub(crate) fn type_fact(page: &mut Page, r#type: &Type) {
    if *r#type != Type::Unknown {
        page.code_fact("Type", &r#type.to_string());
    }
}

/// A lone variable has told its value already.
fn result<'m>(page: &mut Page, semantics: &Semantics<'m>, expression: Expression<'m>) -> Option<TextRange> {
    let parsed = bpmn_semantics::Expression::all_of(expression.site?).exactly_one().ok()?;
    let is_lone = parsed.tree.path(parsed.tree.root()).is_some_and(|path| path.len() == 1);
    match semantics.evaluate(&parsed, expression.place()?).filter(|_| !is_lone)? {
        Ok(evaluation) => {
            page.code_fact("The expression gives", &evaluation.value.to_string());
            page.list("Because", evaluation.warnings.into_iter().take(1).map(|warning| warning.message));
        }
        Err(failure) if failure.cause == Cause::Failed => page.list("The expression fails", [failure.message]),
        Err(_) => return None,
    }
    Some(expression.value.trimmed_range())
}
