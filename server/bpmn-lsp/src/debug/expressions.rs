//! The expressions that a user types: in the console, as a watch, a condition or a new value.

use anyhow::{Result, bail};
use bpmn_expr::{Evaluation, Language, Tree, Value};
use bpmn_run::{ProcessFile, Run, TokenId};

/// JUEL if it is in `${…}`, or if it is no FEEL and JUEL is the language of the file. FEEL may have its `=`.
pub(super) fn parse(text: &str, file: Option<&ProcessFile>) -> Tree {
    let text = text.trim();
    if text.starts_with("${") || text.starts_with("#{") {
        return Tree::parse(text, Language::Juel);
    }
    let feel = Tree::parse(text.strip_prefix('=').unwrap_or(text), Language::Feel);
    let has_juel = file.and_then(|file| file.profile.engine).is_some_and(|engine| engine.language == Language::Juel);
    let juel = (has_juel && feel.error().is_some()).then(|| Tree::parse(&format!("${{{text}}}"), Language::Juel));
    juel.filter(|juel| juel.error().is_none()).unwrap_or(feel)
}

pub(super) fn evaluate(run: &Run<'_>, token: Option<TokenId>, text: &str) -> Result<Evaluation> {
    Ok(run.inspect(token, &parse(text, token.map(|token| run[token].node.file)))?)
}

/// FEEL gives null for what it cannot evaluate, such as a mistyped name. Here that is an error.
pub(super) fn value(run: &Run<'_>, token: Option<TokenId>, text: &str) -> Result<Value> {
    if let Ok(json) = Value::from_json(text) {
        return Ok(json);
    }
    match evaluate(run, token, text)? {
        Evaluation { value: Value::Null, warnings, .. } if !warnings.is_empty() => bail!("{}", warnings[0].message),
        evaluation => Ok(evaluation.value),
    }
}

/// `message` with the value of each expression in braces.
pub(super) fn interpolated(run: &Run<'_>, token: Option<TokenId>, message: &str) -> String {
    let (mut text, mut depth, mut start) = (String::new(), 0, 0);
    for (index, character) in message.char_indices() {
        match (character, depth) {
            ('{', 0) => (depth, start) = (1, index),
            (_, 0) => text.push(character),
            ('{', _) => depth += 1,
            ('}', 1) => {
                depth = 0;
                text += &match value(run, token, &message[start + 1..index]) {
                    Ok(Value::String(string)) => string.to_string(),
                    Ok(value) => format!("{value:#}"),
                    Err(error) => format!("<{error}>"),
                };
            }
            ('}', _) => depth -= 1,
            _ => {}
        }
    }
    if depth > 0 { text + &message[start..] } else { text }
}
