//! Plays processes step by step, each by its own engine's rules, on a clock of its own.
//!
//! This is a simulator for authors. It runs no user code: whatever only a worker, a person or a foreign script can do
//! becomes a [`Wait`], which the caller answers. The same answers always give the same [`Run`].

pub mod cases;
mod coverage;
mod dialect;
pub mod draft;
mod event;
mod formula;
mod node;
mod project;
mod run;
pub mod story;
mod token;
pub mod unattended;
mod variables;
mod wait;

#[cfg(test)]
mod tests;

pub use coverage::{Coverage, Covered};
pub use event::{Event, Happening, Reason};
pub use node::Node;
pub use project::{DecisionFile, Files, ProcessFile, Project};
pub use run::{Moment, Outcome, Refusal, Run, Start, Step};
pub use token::{Role, State, Token, TokenId};
pub use variables::Variables;
pub use wait::{Answer, Awaited, Corrections, Incident, Job, JobKind, UserTask, UserTaskState, Wait, WaitId};
