//! JUEL as Camunda 7 reads it: literal text with `${…}` or `#{…}` parts.

mod lexer;
mod parser;

use lexer::Lexer;

use crate::token::names;
use crate::{Error, Name, Token, TokenKind};

/// Checks the syntax, as the engine does at deployment.
pub fn check(text: &str) -> Result<(), Error> {
    if is_literal(text) { Ok(()) } else { parser::parse(text) }
}

/// Whether it is only text, without an expression part.
pub fn is_literal(text: &str) -> bool {
    lexer::text_end(text, 0) == text.len()
}

/// The classified tokens of any text, broken or not.
pub fn tokens(text: &str) -> Vec<Token> {
    Lexer::new(text).collect()
}

/// Every use of a variable or bean; of a path, its first name.
pub fn variables(text: &str) -> Vec<Name<'_>> {
    names(text, Lexer::new(text), TokenKind::Variable)
}

/// Every call of a function, with its prefix if it has one. Methods are not among them.
pub fn functions(text: &str) -> Vec<Name<'_>> {
    names(text, Lexer::new(text), TokenKind::Function)
}
