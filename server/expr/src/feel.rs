//! FEEL as Camunda 8 reads it. The text is what follows the leading `=`.

mod builtins;
mod explain;
mod lexer;
mod parser;
mod repair;
mod scopes;

pub use builtins::{BUILTINS, Builtin};
pub use repair::repair;

use crate::token::names;
use crate::{Error, Name, Token, TokenKind};

/// Checks the syntax, as the engine does at deployment.
pub fn check(text: &str) -> Result<(), Error> {
    parser::parse(text).map_err(|failure| explain::explain(text, failure))
}

/// The classified tokens of any text, broken or not.
pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens = lexer::lex(text);
    scopes::classify(text, &mut tokens);
    tokens
}

/// Every use of a variable that the expression does not bind itself; of a path, its first name. A name in a filter
/// counts, though at run time it may turn out to be a property of the item.
pub fn variables(text: &str) -> Vec<Name<'_>> {
    names(text, tokens(text), TokenKind::Variable)
}

/// Every call of a function that the expression does not define itself.
pub fn functions(text: &str) -> Vec<Name<'_>> {
    names(text, tokens(text), TokenKind::Function)
}
