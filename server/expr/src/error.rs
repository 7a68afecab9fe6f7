//! What is wrong with an expression, and where.

use std::fmt;
use std::ops::Range;

/// The first fault of an expression.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The bytes at fault. Empty only if the text has nothing to point at.
    pub range: Range<usize>,
    /// One sentence without a full stop that says what to do.
    pub message: String,
}

impl Error {
    pub(crate) fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { range, message: message.into() }
    }

    pub(crate) fn too_deep(range: Range<usize>) -> Self {
        Self::new(range, "The expression is nested too deeply: split it up")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub(crate) fn quoted(text: &str) -> String {
    excerpt(text, 30)
}

/// A piece of the user's text, fit to stand in a message: on one line, cut after `longest` bytes, and in backticks.
pub fn excerpt(text: &str, longest: usize) -> String {
    let line = text.split(char::is_control).next().unwrap_or_default();
    let shown = &line[..line.floor_char_boundary(longest)];
    format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
}
