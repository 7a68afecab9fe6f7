//! Rewrites what people bring from JUEL and JavaScript as FEEL.

use super::lexer::lex;
use crate::tree::Expr;
use crate::{Language, Surroundings, Token, TokenKind, Tree, juel};

/// The valid FEEL that `text` was meant to be. Valid JUEL in one `${…}` is translated by [`juel::to_feel`]. Any other
/// text gets double quotes, and `=`, `and`, `or` and `not(…)` for `==`, `&&`, `||` and `!`. `None` if there is nothing
/// to change, or that is not enough.
pub fn repair(text: &str) -> Option<String> {
    let inner = ["${", "#{"].iter().find_map(|opener| text.trim().strip_prefix(opener)?.strip_suffix('}'));
    let juel = inner.map(|_| Tree::parse(text.trim(), Language::Juel)).filter(|tree| tree.error().is_none());
    if let Some(juel) = juel {
        let is_one_part = matches!(juel[juel.root()], Expr::Group(_));
        return juel::to_feel(juel.text(), &Surroundings::new(&|_| None)).ok().filter(|_| is_one_part);
    }
    let source = inner.map_or(text, str::trim);
    let tokens = lex(source);
    let (mut feel, mut copied, mut negated) = (String::new(), 0, None);
    for (index, token) in tokens.iter().enumerate() {
        feel += &source[copied..token.range.start];
        copied = token.range.end;
        let follows_operand = index > 0 && ends_operand(source, &tokens[index - 1]);
        match token.text(source) {
            "==" | "===" => feel += "=",
            "!==" | "<>" => feel += "!=",
            "&&" => spaced(&mut feel, "and", &source[copied..]),
            "||" => spaced(&mut feel, "or", &source[copied..]),
            word if follows_operand && let Some(sign) = comparison(word) => feel += sign,
            "!" if tokens.get(index + 1)?.text(source) == "(" => feel += "not",
            "!" => {
                feel += "not(";
                negated = Some(index + path_length(source, &tokens[index + 1..])?);
            }
            // A method of a Java object would parse, and mean nothing.
            "(" if index > 1 && tokens[index - 2].text(source) == "." => return None,
            // Who writes another language's operators may also count from 0.
            "[" if follows_operand && (inner.is_some() || tokens.get(index + 1)?.kind == TokenKind::Number) => {
                return None;
            }
            "empty" if inner.is_some() => return None,
            string if string.starts_with('\'') => feel += &double_quoted(string)?,
            other => feel += other,
        }
        if negated == Some(index) {
            feel.push(')');
        }
    }
    (feel != text.trim_end() && super::check(&feel).is_ok()).then_some(feel)
}

fn comparison(word: &str) -> Option<&'static str> {
    let signs = [("eq", "="), ("ne", "!="), ("lt", "<"), ("le", "<="), ("gt", ">"), ("ge", ">=")];
    signs.into_iter().find(|&(name, _)| name == word).map(|(_, sign)| sign)
}

fn ends_operand(text: &str, token: &Token) -> bool {
    matches!(token.kind, TokenKind::Variable | TokenKind::Number | TokenKind::String | TokenKind::Constant)
        || token.text(text).ends_with([')', ']', '\''])
}

/// The number of tokens in the `a.b.c` that comes next, unless brackets go on from it.
fn path_length(text: &str, ahead: &[Token]) -> Option<usize> {
    let in_path = |(index, token): &(usize, &Token)| match index % 2 {
        0 => token.kind == TokenKind::Variable,
        _ => token.text(text) == ".",
    };
    let length = ahead.iter().enumerate().take_while(in_path).count();
    (length > 0 && !ahead.get(length).is_some_and(|next| matches!(next.text(text), "(" | "["))).then_some(length)
}

fn spaced(feel: &mut String, word: &str, after: &str) {
    if !feel.ends_with(char::is_whitespace) {
        feel.push(' ');
    }
    feel.push_str(word);
    if !after.starts_with(char::is_whitespace) {
        feel.push(' ');
    }
}

fn double_quoted(string: &str) -> Option<String> {
    let inner = string.strip_prefix('\'')?.strip_suffix('\'')?;
    Some(format!("\"{}\"", inner.replace("\\'", "'").replace("\\\"", "\"").replace('"', "\\\"")))
}
