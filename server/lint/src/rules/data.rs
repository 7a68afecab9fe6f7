//! Variables, functions and types in expressions.
//!
//! A worker may set any variable, so one that the model does not set is an input, and no finding by itself.

mod calls;
mod gateways;
mod names;
mod order;
mod types;

#[cfg(test)]
mod tests;

use bpmn_semantics::variables::Read;

pub(super) use self::types::report_problem;
use crate::rule::Check;

pub(super) static CHECKS: &[&Check] = &[&names::CHECK, &order::CHECK, &calls::CHECK, &types::CHECK, &gateways::CHECK];

/// Where a message says that a read is: "here", or in the decision that is named here.
fn whereabouts(read: Read<'_>) -> String {
    read.through.map_or("here".to_owned(), |link| format!("in the {} `{}`", link.subject.words(), link.name))
}
