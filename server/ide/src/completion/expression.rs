//! Inside FEEL and JUEL: the variables in scope, their fields and known values, and the language's own names.

use bpmn_expr::feel::BUILTINS;
use bpmn_expr::{AtCursor, Language, TokenKind, Type, Value};
use bpmn_model::{Model, TextRange, TextSize};
use bpmn_semantics::variables::Variable;
use bpmn_semantics::{Function, Semantics};
use itertools::Itertools;

use super::{Completion, CompletionKind};
use crate::cursor::{Cursor, is_word_character, word_around};
use crate::expressions::{Expression, keywords};
use crate::wording::display_name;

pub(super) fn complete<'m>(
    cursor: Cursor<'m>,
    expression: Expression<'m>,
    semantics: &Semantics<'m>,
) -> Vec<Completion> {
    let tree = expression.tree();
    let Some(at) = expression.at_cursor(&tree, cursor.offset, semantics) else { return Vec::new() };
    complete_at(cursor, expression, semantics, &at, |word| variables(expression, semantics, word))
}

/// `variables` gives the names from outside the expression, to replace the word at the cursor.
pub(crate) fn complete_at<'m>(
    cursor: Cursor<'m>,
    expression: Expression<'m>,
    semantics: &Semantics<'m>,
    at: &AtCursor<'_>,
    variables: impl FnOnce(TextRange) -> Vec<Completion>,
) -> Vec<Completion> {
    let word = word_around(semantics.model().text(), cursor.offset, is_word_character);
    complete_word(word, takes_a_name(expression, word, cursor), expression.language, semantics, at, variables)
}

/// The same for an expression in a file of any format.
pub(crate) fn complete_word(
    word: TextRange,
    takes_a_name: bool,
    language: Language,
    semantics: &Semantics<'_>,
    at: &AtCursor<'_>,
    variables: impl FnOnce(TextRange) -> Vec<Completion>,
) -> Vec<Completion> {
    let text = semantics.model().text();
    let mut found = known_values(at, semantics.model(), word);
    match &at.receiver {
        _ if at.is_in_text || !takes_a_name => {}
        Some(receiver) => found = members(receiver, language, word),
        None if text[TextRange::up_to(word.start())].ends_with('.') => {}
        None => {
            let locals = at.locals.iter().filter_map(|(name, r#type)| named(name, known(r#type), language, word));
            found.extend(locals.chain(variables(word)).unique_by(|it| it.label.clone()));
            let is_feel = language != Language::Juel;
            found.extend(is_feel.then(|| functions(text, word)).into_iter().flatten());
            let engine = semantics.profile().engine.filter(|_| !is_feel);
            found.extend(engine.into_iter().flat_map(|it| it.functions).map(|it| engine_function(it, text, word)));
            found.extend(
                keywords(language).iter().map(|&keyword| Completion::new(keyword, CompletionKind::Keyword, word)),
            );
        }
    }
    found
}

/// Not in a string, a comment or the text around `${…}`.
fn takes_a_name(expression: Expression<'_>, word: TextRange, cursor: Cursor<'_>) -> bool {
    let tokens = expression.placed_tokens();
    let Some((token, range)) = tokens.iter().rfind(|(_, range)| range.start() < word.start()) else {
        return expression.language != Language::Juel;
    };
    match (token.kind, token.text(expression.value.as_str())) {
        (TokenKind::Text, _) | (TokenKind::Delimiter, "}") => false,
        (TokenKind::String | TokenKind::Comment | TokenKind::Invalid, _) => range.end() < cursor.offset,
        _ => true,
    }
}

/// The texts that the other side of a comparison may hold.
fn known_values(at: &AtCursor<'_>, model: &Model, word: TextRange) -> Vec<Completion> {
    let Some(Type::String(Some(texts))) = &at.compared_with else { return Vec::new() };
    let value = |text: &str| {
        let literal = Value::from(text).to_string();
        let label = if at.is_in_text { &literal[1..literal.len() - 1] } else { &literal };
        let text = escaped(label, model, word.start());
        Completion { text, ..Completion::new(label, CompletionKind::Value, word) }
    };
    texts.iter().map(|text| value(text)).collect()
}

/// As the file at `offset` must have it.
fn escaped(code: &str, model: &Model, offset: TextSize) -> String {
    let op = bpmn_edit::FixOp::ReplaceValue { range: TextRange::empty(offset), text: code.to_owned() };
    bpmn_edit::text_edits(model, &[op]).ok().and_then(|mut edits| edits.pop()).map_or(code.to_owned(), |edit| edit.text)
}

fn members(receiver: &Type, language: Language, word: TextRange) -> Vec<Completion> {
    let has_fields = language != Language::Juel || matches!(receiver, Type::Context(_));
    let fields = receiver.fields().into_iter().filter(|_| has_fields);
    let fields = fields.filter_map(|(name, r#type)| named(name, known(&r#type), language, word));
    let methods = receiver.methods().filter(|_| language == Language::Juel).map(|(name, parameters, result)| {
        let method = Completion {
            detail: Some(format!("{name}({parameters}): {result}")),
            ..Completion::new(name, CompletionKind::Function, word)
        };
        method.snippet(format!("{name}({})", if parameters.is_empty() { "" } else { "$1" }))
    });
    fields.chain(methods).unique_by(|it| it.label.clone()).collect()
}

/// Those that are set come first, innermost first, then those that other expressions read, then the engine's.
fn variables<'m>(expression: Expression<'m>, semantics: &Semantics<'m>, word: TextRange) -> Vec<Completion> {
    let is_being_typed =
        |variable: &Variable<'m>| variable.writes.is_empty() && variable.reads.iter().all(|read| read.range == word);
    let visible = expression.place().into_iter().flat_map(|place| semantics.variables().visible_at(place));
    let ranked = visible.filter(|it| !is_being_typed(it)).sorted_by_key(|it| (it.is_built_in(), it.writes.is_empty()));
    let complete = |variable: &Variable<'m>| {
        let origin = match variable.writes.first() {
            _ if variable.is_built_in() => "set by the engine".to_owned(),
            Some(write) => format!("set by {}", display_name(write.place.node)),
            None => "read elsewhere".to_owned(),
        };
        let detail = known(&semantics.type_of(variable)).into_iter().chain([origin]).join(", ");
        named(variable.name, Some(detail), expression.language, word)
    };
    ranked.filter_map(complete).collect()
}

pub(crate) fn known(r#type: &Type) -> Option<String> {
    r#type.kind().map(|_| r#type.to_string())
}

/// FEEL can write nearly any name, in backticks.
pub(crate) fn named(name: &str, detail: Option<String>, language: Language, word: TextRange) -> Option<Completion> {
    let text = match name.chars().all(is_word_character) {
        true => name.to_owned(),
        false if language != Language::Juel && !name.contains(['`', '<', '&', '"', '\'', '\n']) => format!("`{name}`"),
        false => return None,
    };
    Some(Completion { detail, text, ..Completion::new(name, CompletionKind::Variable, word) })
}

/// After a prefix such as `var:`, the completion replaces that too.
fn engine_function(function: &Function, text: &str, word: TextRange) -> Completion {
    let before = &text[TextRange::up_to(word.start())];
    let typed = function.prefixes.iter().find_map(|prefix| before.strip_suffix(':')?.strip_suffix(prefix));
    let (name, range) = (function.name(), bpmn_syntax::span(typed.unwrap_or(before).len(), word.end().into()));
    let found = Completion {
        detail: Some(function.signature()),
        documentation: function.summary,
        ..Completion::new(&name, CompletionKind::Function, range)
    };
    match function.parameters {
        _ if text[word.end().into()..].starts_with('(') => found,
        "" => found.snippet(format!("{name}()")),
        _ => found.snippet(format!("{name}($1)")),
    }
}

/// A function's name may have spaces, so a completion also replaces the words of it that are typed already.
fn functions(text: &str, word: TextRange) -> impl Iterator<Item = Completion> {
    let (before, has_arguments) = (&text[TextRange::up_to(word.start())], text[word.end().into()..].starts_with('('));
    BUILTINS.iter().unique_by(|function| function.name).map(move |function| {
        let mut leads = function.name.rmatch_indices(' ').map(|(at, _)| &function.name[..=at]);
        let typed =
            leads.find_map(|lead| before.strip_suffix(lead).filter(|rest| !rest.ends_with(char::is_alphanumeric)));
        let range = bpmn_syntax::span(typed.unwrap_or(before).len(), word.end().into());
        let found = Completion {
            detail: Some(function.signature()),
            documentation: function.summary,
            ..Completion::new(function.name, CompletionKind::Function, range)
        };
        match function.parameters {
            _ if has_arguments => found,
            "" => found.snippet(format!("{}()", function.name)),
            _ => found.snippet(format!("{}($1)", function.name)),
        }
    })
}
