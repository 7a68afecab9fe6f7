//! FEEL as Camunda 8 reads it. The text is what follows the leading `=`.

mod builtins;
mod evaluate;
mod explain;
mod functions;
mod lexer;
pub(crate) mod operators;
mod parser;
mod repair;
mod tokens;

pub use builtins::{BUILTINS, Builtin};
pub use evaluate::Closure;
pub use functions::Function;
pub(crate) use functions::{Gives, Parameter, Shape};
pub(crate) use parser::sign;
pub use repair::repair;

pub(crate) use evaluate::evaluate;
pub use lexer::is_plain_name;
pub(crate) use lexer::{string_literal, unescape};
pub(crate) use tokens::tokens as tokens_of;

use crate::tree::{NodeId, Nodes};
use crate::{Error, Language, Name, Token, Tree, bind};

/// Checks the syntax, as the engine does at deployment.
pub fn check(text: &str) -> Result<(), Error> {
    parser::strict(text, Language::Feel).map(drop).map_err(|failure| explain::explain(text, Language::Feel, failure))
}

/// The classified tokens of any text, broken or not.
pub fn tokens(text: &str) -> Vec<Token> {
    Tree::parse(text, Language::Feel).tokens()
}

/// Every use of a variable that the expression does not bind itself; of a path, its first name. A name in a filter
/// counts, though at run time it may turn out to be a property of the item.
pub fn variables(text: &str) -> Vec<Name<'_>> {
    bind::variables(text, Language::Feel)
}

/// Every call of a function that the expression does not define itself.
pub fn functions(text: &str) -> Vec<Name<'_>> {
    bind::functions(text, Language::Feel)
}

pub(crate) fn parse(text: &str, language: Language) -> (Nodes, NodeId, Option<Error>) {
    match parser::strict(text, language) {
        Ok((nodes, root)) => (nodes, root, None),
        Err(failure) => {
            let (nodes, root) = parser::tolerant(text, language);
            (nodes, root, Some(explain::explain(text, language, failure)))
        }
    }
}
