//! JUEL as Camunda 7 and Flowable read it: literal text with `${…}` or `#{…}` parts.

mod evaluate;
mod lexer;
mod methods;
mod operators;
mod parser;
mod signatures;
mod to_feel;
mod variable_functions;

pub(crate) use evaluate::evaluate;
use lexer::Lexer;
pub(crate) use lexer::{unescape, unescape_text};
pub(crate) use parser::parse;
pub(crate) use signatures::methods_of;
pub use to_feel::{Translation, to_feel, translate};

use crate::{Error, Language, Name, Token, bind};

/// Checks the syntax, as the engine does at deployment.
pub fn check(text: &str) -> Result<(), Error> {
    if is_literal(text) { Ok(()) } else { parse(text, false).2.map_or(Ok(()), Err) }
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
    bind::variables(text, Language::Juel)
}

/// Every call of a function, with its prefix if it has one. Methods are not among them.
pub fn functions(text: &str) -> Vec<Name<'_>> {
    bind::functions(text, Language::Juel)
}
