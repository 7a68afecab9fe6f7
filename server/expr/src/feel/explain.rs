//! Turns the place where the parser gave up into advice.

use super::lexer::lex;
use super::parser::{Failure, Wanted};
use crate::chars::string_end;
use crate::error::quoted;
use crate::{Error, Language, Token, TokenKind};

pub(super) fn explain(text: &str, language: Language, failure: Failure) -> Error {
    let mut tokens = lex(text);
    if let Some(unclosed) = tokens.last().and_then(|last| unclosed(text, last)) {
        return unclosed;
    }
    tokens.retain(|token| token.kind != TokenKind::Comment);
    let index = tokens.partition_point(|token| token.range.end <= failure.at);
    let (before, found) = (index.checked_sub(1).map(|index| &tokens[index]), tokens.get(index));
    let Some(place) = found.or(before) else {
        let message = match language {
            Language::UnaryTests => "The test is empty: write `-` to match any input",
            _ => "The expression is empty: write one after the `=`",
        };
        return Error::new(0..text.len(), message);
    };
    let wanted = match failure.wanted {
        Wanted::LessNesting => return Error::too_deep(place.range.clone()),
        Wanted::End => "an operator".to_owned(),
        Wanted::Text(text) => format!("`{text}`"),
        Wanted::Name => "a name".to_owned(),
        Wanted::Value => "a value".to_owned(),
    };
    // `${` is met as the name `$` and a brace, and `==` as two signs, so the habit may lie just before.
    let habit = |token: &Token| Some(Error::new(token.range.clone(), habit(token.text(text))?));
    if let Some(error) = found.and_then(habit).or_else(|| before.and_then(habit)) {
        return error;
    }
    let shown = quoted(place.text(text));
    let Some(found) = found else {
        return Error::new(place.range.clone(), format!("The expression ends early: add {wanted} after {shown}"));
    };
    if let Some(error) = before.and_then(|before| pair(text, before, found, failure.wanted)) {
        return error;
    }
    let message = match (failure.wanted, found.kind) {
        (Wanted::Name, TokenKind::Keyword | TokenKind::Constant) => {
            format!("{shown} is a reserved word: put it in backticks to use it as a name")
        }
        (Wanted::End, TokenKind::Operator) => {
            format!("{shown} cannot follow here: add parentheses, or join two comparisons with `and`")
        }
        (Wanted::End, TokenKind::Punctuation | TokenKind::Invalid) => format!("Unexpected {shown}: remove it"),
        _ => format!("Expected {wanted} before {shown}"),
    };
    Error::new(found.range.clone(), message)
}

fn unclosed(text: &str, last: &Token) -> Option<Error> {
    let message = match last.text(text).as_bytes() {
        [b'"', ..] if string_end(text, last.range.start).is_none() => "The string is never closed: add `\"`",
        [b'/', b'*', inner @ ..] if !inner.ends_with(b"*/") => "The comment is never closed: add `*/`",
        [b'`', inner @ ..] if !inner.ends_with(b"`") => "The name is never closed: add a backtick",
        _ => return None,
    };
    Some(Error::new(last.range.clone(), message))
}

/// Advice on syntax from other languages.
fn habit(token: &str) -> Option<&'static str> {
    Some(match token {
        "${" | "#{" => "FEEL has no `${…}`: write the expression without it",
        "==" | "===" => "FEEL compares with a single `=`",
        "!==" | "<>" => "Write `!=` for \"not equal\"",
        "=>" => "Write `>=` to compare, or `function(x) …` for a function",
        "=<" => "Write `<=` for \"at most\"",
        "&&" | "&" => "Write `and` to join conditions",
        "||" | "|" => "Write `or` to join conditions",
        "!" => "Write `not(…)` to negate",
        "%" => "Write `modulo(a, b)` for the remainder",
        "^" => "Write `**` for a power",
        "≥" | "≤" | "≠" => "FEEL compares with `>=`, `<=` and `!=`",
        _ if token.starts_with(['\'', '“', '”', '„', '‘', '’']) => "FEEL strings take straight double quotes",
        _ => return None,
    })
}

/// Advice on two tokens that do not go together.
fn pair(text: &str, before: &Token, found: &Token, wanted: Wanted) -> Option<Error> {
    let message = match (before.text(text), found.text(text)) {
        ("not", _) => "Write `not(…)`, with parentheses",
        (keyword @ ("if" | "for" | "some" | "every"), _) if before.range.start > 0 && wanted != Wanted::Value => {
            return Some(Error::new(before.range.clone(), format!("Put this `{keyword}` expression in parentheses")));
        }
        (",", ")" | "]" | "}") => {
            return Some(Error::new(before.range.clone(), "Remove the comma after the last item"));
        }
        (_, "?") => "FEEL has no `?`: write `if … then … else …`",
        (_, "(") if wanted == Wanted::End => "Only a function's own name can be called: remove the arguments",
        (_, "eq" | "ne" | "lt" | "le" | "gt" | "ge") => "FEEL compares with `=`, `!=`, `<`, `<=`, `>` and `>=`",
        _ if before.kind == TokenKind::Variable && found.kind == TokenKind::Variable && wanted == Wanted::End => {
            let message = "Put a name with spaces in backticks, or add what is missing between the words";
            return Some(Error::new(before.range.start..found.range.end, message));
        }
        _ => return None,
    };
    Some(Error::new(found.range.clone(), message))
}
