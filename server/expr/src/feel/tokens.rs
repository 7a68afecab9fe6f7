//! Classifies FEEL's tokens. The tree says what each name is, and the lexer reads what lies between the names.

use super::lexer::lex_between;
use crate::tree::{Expr, Ident};
use crate::{Binding, Token, TokenKind, Tree};

pub(crate) fn tokens(tree: &Tree) -> Vec<Token> {
    let (text, mut tokens, mut at) = (tree.text(), Vec::new(), 0);
    for name in names(tree) {
        tokens.extend(lex_between(text, at..name.range.start).map(|token| as_keyword(text, token)));
        at = name.range.end;
        tokens.push(name);
    }
    tokens.extend(lex_between(text, at..text.len()).map(|token| as_keyword(text, token)));
    tokens
}

/// These words are keywords wherever the parser did not take them for a name.
fn as_keyword(text: &str, token: Token) -> Token {
    match token.text(text) {
        "if" | "for" | "some" | "every" | "between" | "instance" | "of" | "not" | "external" => {
            Token { kind: TokenKind::Keyword, ..token }
        }
        _ => token,
    }
}

/// A token for each name in the tree, in order.
fn names(tree: &Tree) -> Vec<Token> {
    let (bound, mut names) = (tree.names(), Vec::new());
    let mut add = |ident: Ident, kind| names.push(Token { kind, range: ident.written() });
    for call in &bound.calls {
        let kind = match (call.call.receiver, &call.local) {
            (Some(_), _) => TokenKind::Method,
            (None, Some(_)) => TokenKind::Local,
            (None, None) => TokenKind::Function,
        };
        add(call.call.name, kind);
        call.call.arguments.iter().filter_map(|argument| argument.label).for_each(|it| add(it, TokenKind::Property));
    }
    let mut reads = bound.reads.iter();
    for id in tree.descendants(tree.root()) {
        match &tree[id] {
            Expr::Name(name) => match reads.next().map(|read| &read.binding) {
                Some(Binding::Local(_)) => add(*name, TokenKind::Local),
                _ => add(*name, TokenKind::Variable),
            },
            Expr::Field { name, .. } => add(*name, TokenKind::Property),
            Expr::InstanceOf { type_name, .. } => add(*type_name, TokenKind::Type),
            Expr::Context(entries) => {
                let is_string = |key: &Ident| tree.text()[key.written()].starts_with('"');
                entries.iter().filter(|(key, _)| !is_string(key)).for_each(|&(key, _)| add(key, TokenKind::Property));
            }
            Expr::Loop { iterators, .. } => iterators.iter().for_each(|&(name, _)| add(name, TokenKind::Local)),
            Expr::Function { parameters, .. } => parameters.iter().for_each(|&name| add(name, TokenKind::Local)),
            _ => {}
        }
    }
    names.retain(|name| !name.range.is_empty());
    names.sort_by_key(|name| name.range.start);
    names
}
