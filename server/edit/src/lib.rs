//! Edit operations on BPMN, as minimal text edits.
//!
//! Every change goes through a [`Draft`], in rounds: a [`xml::Writer`] collects text edits against the current model,
//! and the draft applies them and reads the text again. This crate knows no rules and no settings.

pub mod diagram;
mod draft;
mod error;
mod fix;
pub mod op;
pub mod redraw;
pub mod xml;

pub use draft::Draft;
pub use error::{EditError, ErrorCode, Warning, WarningCode};
pub use fix::{FixOp, apply_fix};
pub use op::{FormatOp, Op};
