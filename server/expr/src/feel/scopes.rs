//! Decides what each name of a FEEL expression is, from its neighbours alone, so that broken text works too.

use std::collections::HashMap;

use super::BUILTINS;
use crate::{Token, TokenKind};

/// The longest name that is looked for, in words.
const LONGEST: usize = 8;

/// Classifies the names, and joins those of several words into one token.
pub(super) fn classify(text: &str, tokens: &mut Vec<Token>) {
    let (comments, code): (Vec<_>, Vec<_>) = tokens.drain(..).partition(|token| token.kind == TokenKind::Comment);
    let mut scopes = Scopes { text, done: Vec::new(), open: vec![Bracket::default()], bound: HashMap::new() };
    let mut ahead = code.as_slice();
    while let Some(first) = ahead.first() {
        let (kind, length) = scopes.next(ahead);
        scopes.done.push(Token { kind, range: first.range.start..ahead[length - 1].range.end });
        ahead = &ahead[length..];
    }
    *tokens = scopes.done;
    tokens.extend(comments);
    tokens.sort_by_key(|token| token.range.start);
}

struct Scopes<'t> {
    text: &'t str,
    done: Vec<Token>,
    open: Vec<Bracket<'t>>,
    /// How many of the open brackets bind each name.
    bound: HashMap<&'t str, usize>,
}

/// A binding lasts until the bracket around it closes.
#[derive(Default)]
struct Bracket<'t> {
    opener: &'t str,
    is_parameter_list: bool,
    is_iterating: bool,
    /// Bound once its value has ended: `{a: a}` and `for a in a` read an outer `a`.
    pending: Option<&'t str>,
    names: Vec<&'t str>,
}

impl<'t> Scopes<'t> {
    /// The kind of the next token, and how many of the lexer's tokens it takes.
    fn next(&mut self, ahead: &[Token]) -> (TokenKind, usize) {
        let (word, before) = (self.word(ahead, 0), self.done.last().map_or("", |token| token.text(self.text)));
        let starts_operand = self.done.last().is_none_or(|token| {
            matches!(token.kind, TokenKind::Keyword | TokenKind::Operator | TokenKind::Invalid)
                || matches!(before, "(" | "[" | "{" | "," | ":")
        });
        if before == "of" && starts_operand && self.words(ahead) > 0 {
            let spaced = ["years and months duration", "days and time duration", "date and time"];
            return (TokenKind::Type, self.phrase(ahead, spaced).unwrap_or(1));
        }
        if before == "." && ahead[0].kind == TokenKind::Variable {
            let kind = if self.word(ahead, 1) == "(" { TokenKind::Method } else { TokenKind::Property };
            return (kind, self.phrase(ahead, ["time offset"]).unwrap_or(1));
        }
        if starts_operand && let Some(found) = self.operand(ahead, before) {
            return found;
        }
        self.follow(word, before, starts_operand);
        match word {
            "between" | "instance" | "of" if !starts_operand => (TokenKind::Keyword, 1),
            "of" if before == "instance" => (TokenKind::Keyword, 1),
            _ if ahead[0].kind == TokenKind::Variable && self.is_bound(word) => (TokenKind::Local, 1),
            _ => (ahead[0].kind, 1),
        }
    }

    /// A name at the start of an operand that is more than a variable.
    fn operand(&mut self, ahead: &[Token], before: &str) -> Option<(TokenKind, usize)> {
        let (word, words) = (self.word(ahead, 0), self.words(ahead));
        let (second, after) = (self.word(ahead, 1), self.word(ahead, words));
        let phrase = self.text.get(ahead[0].range.start..ahead.get(words.checked_sub(1)?)?.range.end)?;
        let starts_value = ahead.get(1).is_some_and(|next| next.kind != TokenKind::Operator || second == "-");
        let bracket = self.open.last_mut()?;
        if after == ":" && matches!(before, "{" | "(" | ",") {
            bracket.pending = (bracket.opener == "{").then_some(phrase);
            return Some((TokenKind::Property, words));
        }
        if bracket.is_parameter_list {
            bracket.names.push(phrase);
            return Some((TokenKind::Local, words));
        }
        if bracket.is_iterating && second == "in" {
            bracket.pending = Some(word);
            return Some((TokenKind::Local, 1));
        }
        if matches!(word, "for" | "some" | "every") && words > 1 {
            bracket.is_iterating = true;
            return Some((TokenKind::Keyword, 1));
        }
        if word == "if" && starts_value && !matches!(second, "." | ")" | "]" | "}" | ",") {
            return Some((TokenKind::Keyword, 1));
        }
        let length = self.callee(ahead, words).filter(|_| word != "function")?;
        Some((if length == 1 && self.is_bound(word) { TokenKind::Local } else { TokenKind::Function }, length))
    }

    /// The length of the function name that `ahead` starts with, in a run of `words` words.
    fn callee(&self, ahead: &[Token], words: usize) -> Option<usize> {
        if self.word(ahead, words) != "(" {
            return None;
        }
        let is_plain = |token: &Token| {
            token.kind == TokenKind::Variable && !matches!(token.text(self.text), "between" | "instance")
        };
        let is_builtin = || self.phrase(ahead, BUILTINS.iter().map(|builtin| builtin.name)) == Some(words);
        (ahead[..words].iter().all(is_plain) || is_builtin()).then_some(words)
    }

    /// Keeps track of brackets, and of the words after which a binding holds.
    fn follow(&mut self, word: &'t str, before: &str, starts_operand: bool) {
        match word {
            "(" | "[" | "{" => {
                self.open.push(Bracket { opener: word, is_parameter_list: before == "function", ..Bracket::default() });
                if word == "[" && !starts_operand {
                    self.bind("item");
                }
            }
            ")" | "]" | "}" if self.open.len() > 1 => {
                let closed = self.open.pop().unwrap_or_default();
                for name in closed.names {
                    match self.bound.get_mut(name.trim_matches('`')) {
                        Some(count) if !closed.is_parameter_list => *count = count.saturating_sub(1),
                        _ => self.bind(name),
                    }
                }
            }
            "," | "return" | "satisfies" => {
                let Some(bracket) = self.open.last_mut() else { return };
                bracket.is_iterating &= word == ",";
                let names = bracket.pending.take().into_iter().chain((word == "return").then_some("partial"));
                names.for_each(|name| self.bind(name));
            }
            _ => {}
        }
    }

    fn bind(&mut self, name: &'t str) {
        let Some(bracket) = self.open.last_mut() else { return };
        bracket.names.push(name);
        *self.bound.entry(name.trim_matches('`')).or_default() += 1;
    }

    fn is_bound(&self, name: &str) -> bool {
        self.bound.get(name.trim_matches('`')).is_some_and(|&count| count > 0)
    }

    fn word(&self, ahead: &[Token], index: usize) -> &'t str {
        ahead.get(index).map_or("", |token| token.text(self.text))
    }

    /// How many words come next, with only spaces between.
    fn words(&self, ahead: &[Token]) -> usize {
        let mut end = ahead.first().map_or(0, |token| token.range.start);
        let joins = |token: &&Token| {
            let gap = &self.text[std::mem::replace(&mut end, token.range.end)..token.range.start];
            matches!(token.kind, TokenKind::Variable | TokenKind::Keyword) && gap.bytes().all(|byte| byte == b' ')
        };
        ahead.iter().take(LONGEST).take_while(joins).count()
    }

    /// The length in words of the longest of `phrases` that comes next.
    fn phrase<'p>(&self, ahead: &[Token], phrases: impl IntoIterator<Item = &'p str>) -> Option<usize> {
        let words = self.words(ahead);
        let fits =
            |phrase: &&str| phrase.split(' ').enumerate().all(|(i, word)| i < words && self.word(ahead, i) == word);
        phrases.into_iter().filter(fits).map(|phrase| phrase.split(' ').count()).max()
    }
}
