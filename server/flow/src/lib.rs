//! What can happen in the runs of a process, worked out without running it.

pub mod data;
pub mod soundness;
