//! Editor features, reading views and the batch pipeline.
//!
//! Everything here takes text and settings and returns plain data, counted in byte offsets.

mod analysis;
pub mod batch;
pub mod preview;
pub mod views;

pub use analysis::Analysis;
