//! The small languages inside an executable BPMN file: FEEL, JUEL, ISO 8601 timers and cron.
//!
//! Each is read as its engine reads it, quirks included. FEEL and JUEL parse to a [`Tree`], whose [`Tree::names`] says
//! what each name is, and whose [`Tree::evaluate`] gives a [`Value`]. [`Tree::typed`] infers its [`Type`], and
//! [`coverage`] says which values a list of conditions leaves out. This crate knows no XML: text comes in decoded, and
//! every range counts bytes of that text.

mod bind;
mod chars;
pub mod coverage;
mod error;
mod evaluation;
pub mod feel;
mod java;
pub mod juel;
mod pattern;
mod scopes;
mod spelling;
pub mod timer;
mod token;
pub mod tree;
mod types;
mod typing;
pub mod value;

#[cfg(test)]
mod tests;

pub use bind::{Binding, CallSite, Local, LocalKind, Names, Read};
pub use error::{Error, excerpt};
pub use evaluation::{Cause, Evaluation, Failure, Host};
pub use spelling::{Slips, near_miss};
pub use token::{Name, Token, TokenKind};
pub use tree::{Language, Tree};
pub use types::{Fields, Type};
pub use typing::{ActiveCall, AtCursor, Problem, ProblemKind, Surroundings, Typed};
pub use value::Value;
