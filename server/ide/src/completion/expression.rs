//! Inside FEEL and JUEL: the variables of the process, and the language's own names.

use bpmn_expr::Language;
use bpmn_expr::TokenKind;
use bpmn_expr::feel::BUILTINS;
use bpmn_model::{Element, Kind, TextRange};
use bpmn_semantics::variables::variables_for;
use bpmn_semantics::{Profile, Site};
use itertools::Itertools;

use super::{Completion, CompletionKind};
use crate::cursor::{Cursor, is_word_character, word_around};
use crate::expressions::Expression;
use crate::wording::display_name;

#[rustfmt::skip]
const FEEL_KEYWORDS: &[&str] = &[
    "true", "false", "null", "and", "or", "if", "then", "else", "for", "in", "return", "some", "every", "satisfies",
    "between", "instance of",
];
const JUEL_KEYWORDS: &[&str] = &["true", "false", "null", "and", "or", "not", "empty"];

pub(super) fn complete(cursor: Cursor<'_>, expression: Expression<'_>) -> Vec<Completion> {
    let text = cursor.element.model().text();
    let word = word_around(text, cursor.offset, is_word_character);
    if !takes_a_name(expression, word, cursor) {
        return Vec::new();
    }
    let keywords = if expression.language == Language::Feel { FEEL_KEYWORDS } else { JUEL_KEYWORDS };
    let mut found = variables(cursor, expression.language, word);
    if expression.language == Language::Feel {
        found.extend(functions(text, word));
    }
    found.extend(keywords.iter().map(|&keyword| Completion::new(keyword, CompletionKind::Keyword, word)));
    found
}

/// Not in a string, a comment or the text around `${…}`, and not after a dot.
fn takes_a_name(expression: Expression<'_>, word: TextRange, cursor: Cursor<'_>) -> bool {
    let tokens = expression.placed_tokens();
    let Some((token, range)) = tokens.iter().rfind(|(_, range)| range.start() < word.start()) else {
        return expression.language == Language::Feel;
    };
    match (token.kind, token.text(expression.value.as_str())) {
        (TokenKind::Text, _) | (TokenKind::Delimiter, "}") | (_, ".") => false,
        (TokenKind::String | TokenKind::Comment | TokenKind::Invalid, _) => range.end() < cursor.offset,
        _ => true,
    }
}

/// Those that the model sets, those of the engine, and those that other expressions read.
fn variables(cursor: Cursor<'_>, language: Language, word: TextRange) -> Vec<Completion> {
    let reader = cursor.element;
    let set =
        variables_for(reader).into_iter().map(|found| (found.name, format!("set by {}", display_name(found.setter))));
    let given = engine_variables(reader, language).into_iter().map(|name| (name, "set by the engine".to_owned()));
    let others = reader
        .process()
        .into_iter()
        .flat_map(Element::descendants)
        .flat_map(|other| Site::all_of(other, Profile::default()))
        .filter_map(Expression::of);
    let others = others.filter(|other| other.language == language && !other.value.range().contains_range(word));
    let read = others.flat_map(|other| {
        let names = other.tokens().into_iter().filter(|token| token.kind == TokenKind::Variable);
        names.map(move |token| (token.text(other.value.as_str()), "read elsewhere".to_owned()))
    });
    let is_plain = |name: &str| name.chars().all(is_word_character);
    let all = set.chain(given).chain(read).filter(|(name, _)| is_plain(name)).unique_by(|&(name, _)| name);
    all.map(|(name, detail)| Completion {
        detail: Some(detail),
        ..Completion::new(name, CompletionKind::Variable, word)
    })
    .collect()
}

fn engine_variables(reader: Element<'_>, language: Language) -> Vec<&'static str> {
    let mut around = std::iter::once(reader).chain(reader.ancestors());
    let repeats = around
        .any(|element| element.is(Kind::Activity) && element.child(Kind::MultiInstanceLoopCharacteristics).is_some());
    let counts = reader.is(Kind::CompletionCondition) && repeats;
    let groups: &[(bool, &[&str])] = match language {
        Language::Juel => &[
            (true, &["execution", "authenticatedUserId"]),
            (reader.is(Kind::CamundaTaskListener), &["task"]),
            (repeats, &["loopCounter", "nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances"]),
        ],
        _ => &[
            (repeats, &["loopCounter"]),
            (
                counts,
                &[
                    "numberOfInstances",
                    "numberOfActiveInstances",
                    "numberOfCompletedInstances",
                    "numberOfTerminatedInstances",
                ],
            ),
        ],
    };
    groups.iter().filter(|(applies, _)| *applies).flat_map(|(_, names)| names.iter().copied()).collect()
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
