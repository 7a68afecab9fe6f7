//! Classified pieces of an expression, for highlighting and for finding names.

use std::ops::Range;

/// A piece of an expression. Tokens come in order and do not overlap; white space has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
}

impl Token {
    /// Its text, given the expression that it came from.
    pub fn text<'t>(&self, expression: &'t str) -> &'t str {
        expression.get(self.range.clone()).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name that is looked up outside the expression.
    Variable,
    /// A name that the expression itself binds: an iterator, a parameter or a context entry.
    Local,
    /// A name after a dot, a context key, or the name of an argument.
    Property,
    Function,
    /// A function called on a value.
    Method,
    Type,
    Keyword,
    /// `true`, `false` or `null`.
    Constant,
    Number,
    String,
    Operator,
    Punctuation,
    Comment,
    /// JUEL's `${`, `#{` and `}`.
    Delimiter,
    /// JUEL's literal text around the expression parts.
    Text,
    /// Not part of the language.
    Invalid,
}

/// One use of a variable or function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Name<'t> {
    /// Without the backticks that FEEL allows around it.
    pub name: &'t str,
    /// The range of `name`.
    pub range: Range<usize>,
}
