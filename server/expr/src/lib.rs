//! The small languages inside an executable BPMN file: FEEL, JUEL, ISO 8601 timers and cron.
//!
//! Each is read as its engine reads it, quirks included, and none is evaluated. This crate knows no XML: text comes in
//! decoded, and every range counts bytes of that text.

mod chars;
mod error;
pub mod feel;
pub mod juel;
pub mod timer;
mod token;

#[cfg(test)]
mod tests;

pub use error::Error;
pub use token::{Name, Token, TokenKind};
