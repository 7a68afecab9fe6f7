//! Editor features, reading views and the batch pipeline.
//!
//! Everything here takes text and settings and returns plain data, counted in byte offsets.

mod analysis;
pub mod batch;
pub mod completion;
mod cursor;
pub mod evaluation;
mod expressions;
mod findings_at;
mod fix_all;
mod formats;
pub mod formatting;
mod grid;
pub mod hover;
pub mod inlay_hints;
pub mod migration;
pub mod navigation;
pub mod pictures;
pub mod preview;
mod refactor;
mod released;
pub mod reports;
pub mod runs;
pub mod semantic_tokens;
pub mod signature;
pub mod test_names;
pub mod variables;
pub mod views;
mod wording;
pub mod workspace;

#[cfg(test)]
mod marked;
#[cfg(test)]
mod sweep;
#[cfg(test)]
mod template_tests;

pub use analysis::Analysis;
pub use findings_at::findings_at;
pub use fix_all::{AppliedFix, Fixed, Safety, automatic_fix, fix_all};
pub use refactor::{Action, Refactored, Refactoring, refactorings};
