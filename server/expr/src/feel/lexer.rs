//! Splits any text into FEEL's tokens. Every name is a variable until the tree knows better.

use std::borrow::Cow;
use std::ops::Range;

use crate::chars::{digits, is_name_part, is_name_start, rest, run, string_end};
use crate::{Token, TokenKind};

/// What people bring along from other languages, as single tokens so that a message can name them.
const FOREIGN: [&str; 12] = ["===", "!==", "==", "&&", "||", "<>", "=>", "=<", "${", "#{", "{{", "->"];

pub(super) fn lex(text: &str) -> Vec<Token> {
    lex_between(text, 0..text.len()).collect()
}

/// The tokens of a part of the text. None reaches past its end.
pub(super) fn lex_between(text: &str, part: Range<usize>) -> impl Iterator<Item = Token> {
    let (text, mut at) = (&text[..part.end], part.start);
    std::iter::from_fn(move || {
        let start = run(text, at, is_space);
        let (kind, end) = token(text, start)?;
        at = end;
        Some(Token { kind, range: start..end })
    })
}

/// The kind and the end of the token that starts at `at`.
pub(super) fn token(text: &str, at: usize) -> Option<(TokenKind, usize)> {
    let ahead = rest(text, at);
    let first = ahead.chars().next()?;
    let through = |skip: usize, closer: &str| {
        rest(ahead, skip).find(closer).map_or(text.len(), |length| at + skip + length + closer.len())
    };
    if let Some(foreign) = FOREIGN.iter().find(|foreign| ahead.starts_with(*foreign)) {
        return Some((TokenKind::Invalid, at + foreign.len()));
    }
    if let Some(end) = word_end(text, at) {
        let kind = match &text[at..end] {
            "true" | "false" | "null" => TokenKind::Constant,
            word if is_reserved(word) => TokenKind::Keyword,
            _ => TokenKind::Variable,
        };
        return Some((kind, end));
    }
    if let Some(end) = number_end(text, at) {
        return Some((TokenKind::Number, end));
    }
    Some(match ahead.as_bytes() {
        [b'/', b'/', ..] => (TokenKind::Comment, run(text, at, |c| c != '\n' && c != '\r')),
        [b'/', b'*', ..] => (TokenKind::Comment, through(2, "*/")),
        [b'"', ..] => (TokenKind::String, string_end(text, at).unwrap_or(text.len())),
        [b'\'', ..] => (TokenKind::Invalid, string_end(text, at).unwrap_or(text.len())),
        [b'`', ..] => (TokenKind::Variable, through(1, "`")),
        [b'<' | b'>' | b'!', b'=', ..] | [b'*', b'*', ..] | [b'.', b'.', ..] => (TokenKind::Operator, at + 2),
        _ if "+-*/<>=@".contains(first) => (TokenKind::Operator, at + 1),
        _ if "()[]{},:.".contains(first) => (TokenKind::Punctuation, at + 1),
        [b'?', ..] => (TokenKind::Local, at + 1),
        _ => (TokenKind::Invalid, at + first.len_utf8()),
    })
}

pub(super) fn word_end(text: &str, at: usize) -> Option<usize> {
    rest(text, at).starts_with(is_name_start).then(|| run(text, at, |c| is_name_part(c) && !is_space(c)))
}

pub(super) fn number_end(text: &str, at: usize) -> Option<usize> {
    let whole = digits(text, at);
    let fraction = rest(text, whole).starts_with('.').then(|| digits(text, whole + 1));
    Some(fraction.filter(|&end| end > whole + 1).unwrap_or(whole)).filter(|&end| end > at)
}

/// The words that are never a name. `if`, `for` and the like are keywords only where they fit.
pub(super) fn is_reserved(word: &str) -> bool {
    matches!(
        word,
        "null" | "true" | "false" | "function" | "in" | "return" | "then" | "else" | "satisfies" | "and" | "or"
    )
}

/// DMN 1.5, grammar rules 61 and 62.
pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{180e}' | '\u{200b}' | '\u{feff}')
}

/// Reads the escapes between a string's quotes. The engine knows no `\u`, keeps an escape that it does not know, and
/// takes no backslash that follows another for the start of `\n` and the like.
pub(crate) fn unescape(written: &str) -> Cow<'_, str> {
    let (mut string, mut ahead) = (String::new(), written);
    while let Some(start) = ahead.find('\\') {
        let end = run(ahead, start, |c| c == '\\');
        string += &ahead[..start];
        ahead = &ahead[end..];
        let escapes = [('n', '\n'), ('r', '\r'), ('t', '\t'), ('b', '\x08'), ('f', '\x0c'), ('\'', '\''), ('"', '"')];
        match escapes.into_iter().find(|&(letter, _)| end - start == 1 && ahead.starts_with(letter)) {
            Some((_, meant)) => {
                string.push(meant);
                ahead = &ahead[1..];
            }
            None => string.extend(std::iter::repeat_n('\\', (end - start).div_ceil(2))),
        }
    }
    if ahead.len() == written.len() { written.into() } else { (string + ahead).into() }
}

/// A string in quotes, with escapes.
pub(crate) fn string_literal(string: &str) -> String {
    let escapes = [("\\", "\\\\"), ("\"", "\\\""), ("\n", "\\n"), ("\r", "\\r"), ("\t", "\\t")];
    format!("\"{}\"", escapes.iter().fold(string.to_owned(), |text, (plain, escaped)| text.replace(plain, escaped)))
}

/// Whether a name needs no backticks.
pub fn is_plain_name(name: &str) -> bool {
    word_end(name, 0) == Some(name.len()) && !is_reserved(name)
}
