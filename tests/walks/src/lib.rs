//! Random edit walks, the invariants that hold after each of their steps, and the edit benchmark.
//!
//! Models are read with quick-xml here, so that the product is not the only judge of its own output.

pub mod benchmark;
pub mod corpus;
pub mod generate;
pub mod invariants;
pub mod minimise;
pub mod reading;
pub mod round_trip;
pub mod step;
pub mod walk;

#[cfg(test)]
mod tests;
