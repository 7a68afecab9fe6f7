//! Splits any text into JUEL's tokens, already classified.

use std::borrow::Cow;

use super::variable_functions::is_prefix;
use crate::chars::{digits, is_name_part, is_name_start, rest, run, string_end};
use crate::{Token, TokenKind};

pub(super) struct Lexer<'t> {
    text: &'t str,
    at: usize,
    is_in_part: bool,
    follows_dot: bool,
}

impl Iterator for Lexer<'_> {
    type Item = Token;

    fn next(&mut self) -> Option<Token> {
        let start = if self.is_in_part { self.past_space(self.at) } else { self.at };
        let first = rest(self.text, start).chars().next()?;
        let (kind, end) = if self.is_in_part {
            self.code(start, first)
        } else {
            match text_end(self.text, start) {
                end if end == start => (TokenKind::Delimiter, start + 2),
                end => (TokenKind::Text, end),
            }
        };
        self.is_in_part ^= kind == TokenKind::Delimiter;
        self.follows_dot = kind == TokenKind::Punctuation && first == '.';
        self.at = end;
        Some(Token { kind, range: start..end })
    }
}

impl<'t> Lexer<'t> {
    pub(super) fn new(text: &'t str) -> Self {
        Self { text, at: 0, is_in_part: false, follows_dot: false }
    }

    fn code(&self, at: usize, first: char) -> (TokenKind, usize) {
        match rest(self.text, at).as_bytes() {
            [b'}', ..] => (TokenKind::Delimiter, at + 1),
            [b'"' | b'\'', ..] => (TokenKind::String, string_end(self.text, at).unwrap_or(self.text.len())),
            [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (TokenKind::Number, self.number_end(at)),
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
                (TokenKind::Operator, at + 2)
            }
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'!' | b'<' | b'>' | b'?' | b':', ..] => (TokenKind::Operator, at + 1),
            [b'(' | b')' | b'[' | b']' | b',' | b'.', ..] => (TokenKind::Punctuation, at + 1),
            _ if is_name_start(first) => self.word(at),
            _ => (TokenKind::Invalid, at + first.len_utf8()),
        }
    }

    fn word(&self, at: usize) -> (TokenKind, usize) {
        let end = run(self.text, at, is_name_part);
        if let Some(kind) = keyword(&self.text[at..end]) {
            return (kind, end);
        }
        match (self.follows_dot, self.is_called(end)) {
            (true, true) => (TokenKind::Method, end),
            (true, false) => (TokenKind::Property, end),
            (false, true) => (TokenKind::Function, end),
            (false, false) => {
                self.prefixed(at, end).map_or((TokenKind::Variable, end), |end| (TokenKind::Function, end))
            }
        }
    }

    /// The end of `:name` in `prefix:name(`. The engine reads `a ? b : f()` this way too, and then misses the colon.
    fn prefixed(&self, prefix: usize, at: usize) -> Option<usize> {
        let colon = self.past_space(at);
        let start = rest(self.text, colon).starts_with(':').then(|| self.past_space(colon + 1))?;
        let end = rest(self.text, start).starts_with(is_name_start).then(|| run(self.text, start, is_name_part))?;
        // Some of Flowable's functions are named as operators are: `var:eq`, `var:empty`.
        let is_name = keyword(&self.text[start..end]).is_none() || is_prefix(&self.text[prefix..at]);
        (is_name && self.is_called(end)).then_some(end)
    }

    fn is_called(&self, end: usize) -> bool {
        rest(self.text, self.past_space(end)).starts_with('(')
    }

    fn number_end(&self, at: usize) -> usize {
        let mut end = digits(self.text, at);
        if rest(self.text, end).starts_with('.') {
            end = digits(self.text, end + 1);
        }
        match rest(self.text, end).as_bytes() {
            [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => digits(self.text, end + 2),
            [b'e' | b'E', b'0'..=b'9', ..] => digits(self.text, end + 1),
            _ => end,
        }
    }

    fn past_space(&self, at: usize) -> usize {
        run(self.text, at, crate::java::is_whitespace)
    }
}

fn keyword(word: &str) -> Option<TokenKind> {
    match word {
        "true" | "false" | "null" => Some(TokenKind::Constant),
        "and" | "or" | "not" | "empty" | "div" | "mod" | "instanceof" => Some(TokenKind::Keyword),
        "eq" | "ne" | "lt" | "le" | "gt" | "ge" => Some(TokenKind::Keyword),
        _ => None,
    }
}

/// Where the next expression part opens, or else the end. Any number of backslashes hides an opener.
pub(super) fn text_end(text: &str, at: usize) -> usize {
    let opens = |brace: &usize| {
        let before = &text.as_bytes()[at..at + brace];
        matches!(before, [.., b'$' | b'#']) && !matches!(before, [.., b'\\', _])
    };
    rest(text, at).match_indices('{').map(|(brace, _)| brace).find(opens).map_or(text.len(), |brace| at + brace - 1)
}

/// Reads the escapes between a string's quotes.
pub(crate) fn unescape(written: &str) -> Cow<'_, str> {
    if !written.contains('\\') {
        return written.into();
    }
    let mut chars = written.chars();
    std::iter::from_fn(|| chars.next().and_then(|c| if c == '\\' { chars.next() } else { Some(c) })).collect()
}

/// Reads the escapes of literal text: `\${` and `\#{`.
pub(crate) fn unescape_text(written: &str) -> Cow<'_, str> {
    if written.contains('\\') { written.replace("\\${", "${").replace("\\#{", "#{").into() } else { written.into() }
}
