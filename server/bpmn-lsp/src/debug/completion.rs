//! Completion in the console: commands and what they can answer, variables, fields and functions.

use anyhow::Result;
use bpmn_expr::{Value, feel};
use bpmn_run::{Run, TokenId};
use dapts::{CompletionItem, CompletionItemType as Type, CompletionsArguments, CompletionsResponse};
use itertools::Itertools;

use super::answers::{Verb, names};
use super::offers::caught_codes;
use super::session::Session;
use super::value_path::{Key, written};
use super::variables::shown;
use super::{console, expressions};

struct Candidate {
    text: String,
    kind: Type,
    detail: String,
}

impl Session<'_> {
    pub(super) fn completions(&mut self, arguments: CompletionsArguments) -> Result<CompletionsResponse> {
        let cursor = self.client.position(arguments.line.unwrap_or(0), Some(arguments.column));
        let lines = bpmn_syntax::LineIndex::new(&arguments.text);
        let before = arguments.text[..lines.offset(cursor, bpmn_syntax::ColumnUnit::Utf16).into()].trim_start();
        let (token, ahead) = (self.token_of(arguments.frame_id)?, self.timeline.now.with_open_wait());
        let run = ahead.run();
        let word = tail(before, |it| it.is_alphanumeric() || it == '_');
        let verb = before
            .split_once(' ')
            .and_then(|(first, rest)| Some((Verb::named(first).filter(|_| !rest.contains('{'))?, rest.trim_start())));
        let (typed, candidates) = match verb {
            Some((verb @ (Verb::Choose | Verb::Throw), rest)) => (tail(rest, |it| it != ' '), keys(run, verb)),
            Some((verb, rest)) => (rest, keys(run, verb)),
            None => (word, in_expression(run, token, &before[..before.len() - word.len()])),
        };
        // Clients agree only on replacing the last word, so of `charge-ca` the `charge-` stays.
        let kept = &typed[..typed.len() - word.len()];
        let item = |(index, Candidate { text, kind, detail }): (usize, Candidate)| {
            let rest = text.strip_prefix(kept).filter(|rest| rest.to_lowercase().starts_with(&word.to_lowercase()))?;
            Some(CompletionItem {
                text: Some(rest.into()),
                length: Some(word.encode_utf16().count() as u64),
                sort_text: Some(format!("{index:05}")),
                label: text.clone(),
                ty: Some(kind),
                detail: Some(detail),
                start: None,
                selection_start: None,
                selection_length: None,
            })
        };
        let candidates = candidates.into_iter().unique_by(|candidate| candidate.text.clone());
        Ok(CompletionsResponse { targets: candidates.enumerate().filter_map(item).collect() })
    }
}

fn keys(run: &Run<'_>, verb: Verb) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let mut add = |text: &str, detail| candidates.push(Candidate { text: text.into(), kind: Type::Value, detail });
    for wait in run.waits().filter(|wait| verb.fits(wait)).unique_by(|wait| (wait.node, names(wait).last())) {
        match verb {
            Verb::Choose => wait.options().iter().for_each(|option| add(option.id_or_empty(), option.title())),
            _ => names(wait).for_each(|name| add(name, wait.node.title())),
        }
        caught_codes(run, wait.token).filter(|_| verb == Verb::Throw).for_each(|code| add(code, "Error code".into()));
    }
    candidates
}

/// For the word that follows `before`.
fn in_expression(run: &Run<'_>, token: Option<TokenId>, before: &str) -> Vec<Candidate> {
    let members = |value: Value, kind| {
        let Value::Context(fields) = value else { return Vec::new() };
        let member = |(name, value): (&str, _)| Candidate {
            text: written(&[Key::Name(name.into())]),
            kind,
            detail: shown(value),
        };
        fields.iter().map(member).collect()
    };
    if let Some(before) = before.strip_suffix('.') {
        let owner = tail(before, |it| it.is_alphanumeric() || "_.[]".contains(it)).trim_start_matches('[');
        return members(expressions::value(run, token, owner).unwrap_or_default(), Type::Field);
    }
    let commands = console::commands().filter(|_| before.is_empty()).map(|[word, usage, effect]| Candidate {
        text: word.into(),
        kind: Type::Keyword,
        detail: format!("{usage} {effect}").trim().into(),
    });
    let variables = members(token.map(|token| run.visible(token).to_value()).unwrap_or_default(), Type::Variable);
    let functions = feel::BUILTINS.iter().map(|builtin| Candidate {
        text: builtin.name.into(),
        kind: Type::Function,
        detail: builtin.signature(),
    });
    commands.chain(variables).chain(functions).collect()
}

/// The longest end of `text` whose characters all pass the test.
fn tail(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(belongs).len()..]
}
