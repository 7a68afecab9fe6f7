//! Edit operations on BPMN, as minimal text edits.
//!
//! Every change goes through a [`Draft`], in rounds: a [`xml::Writer`] collects text edits against the current model,
//! and the draft applies them and reads the text again. This crate knows no rules and no settings.

mod apply;
mod cancellation;
pub mod diagram;
pub mod diff;
mod draft;
mod error;
mod fix;
mod format;
pub mod ids;
mod majority;
pub mod merge;
mod new_file;
pub mod op;
pub mod redraw;
mod released;
pub mod xml;

pub use apply::{Change, Changes, Options, Outcome, apply, find_template, link_between, takes_template};
pub use cancellation::Cancellation;
pub use draft::Draft;
pub use error::{EditError, ErrorCode, Warning, WarningCode};
pub use fix::{FixOp, apply_fix, apply_fix_with, text_edits};
pub use new_file::NewFile;
pub use op::{FormatOp, Op};
