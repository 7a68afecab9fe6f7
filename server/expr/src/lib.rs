//! The small languages inside an executable BPMN file: FEEL, JUEL, ISO 8601 timers and cron.
//!
//! Each is read as its engine reads it, quirks included. FEEL and JUEL parse to a [`Tree`], whose [`Tree::names`] says
//! what each name is. This crate knows no XML: text comes in decoded, and every range counts bytes of that text.

mod bind;
mod chars;
mod error;
pub mod feel;
pub mod juel;
mod scopes;
pub mod timer;
mod token;
pub mod tree;

#[cfg(test)]
mod tests;

pub use bind::{Binding, CallSite, Local, LocalKind, Names, Read};
pub use error::Error;
pub use token::{Name, Token, TokenKind};
pub use tree::{Language, Tree};
