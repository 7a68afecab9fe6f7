//! Functions that say how two points or ranges lie to each other.
//!
//! Each end of a range is a place on a line. An open start lies just after its value, and an open end just before it,
//! so `[1..3)` ends before `[3..5]` starts. A point is a range that starts where it ends.

use std::cmp::Ordering;

use super::{Arguments, Outcome, null};
use crate::feel::operators;
use crate::value::Value;

pub(super) struct Ends<'v> {
    start: Place<'v>,
    end: Place<'v>,
}

#[derive(Clone, Copy, PartialEq)]
struct Place<'v> {
    value: &'v Value,
    /// Before, on or after the value.
    side: Ordering,
}

impl PartialOrd for Place<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(operators::order(self.value, other.value)?.then(self.side.cmp(&other.side)))
    }
}

type Relation = for<'v> fn(&Ends<'v>, &Ends<'v>) -> bool;

pub(super) fn holds(arguments: Arguments<'_>, relation: Relation) -> Outcome {
    relate(arguments.get(0), arguments.get(1), relation)
}

pub(super) fn reversed(arguments: Arguments<'_>, relation: Relation) -> Outcome {
    relate(arguments.get(1), arguments.get(0), relation)
}

fn relate(a: &Value, b: &Value, relation: Relation) -> Outcome {
    let (a, b) = (ends(a), ends(b));
    match a.start.partial_cmp(&b.start) {
        Some(_) => Ok(relation(&a, &b).into()),
        None => null(format!("Cannot compare {} with {}", a.start.value.kind(), b.start.value.kind())),
    }
}

fn ends(value: &Value) -> Ends<'_> {
    let place = |value, is_included, side| Place { value, side: if is_included { Ordering::Equal } else { side } };
    match value {
        Value::Range(range) => Ends {
            start: place(&range.low, range.includes_low, Ordering::Greater),
            end: place(&range.high, range.includes_high, Ordering::Less),
        },
        point => Ends { start: place(point, true, Ordering::Equal), end: place(point, true, Ordering::Equal) },
    }
}

pub(super) fn before<'v>(a: &Ends<'v>, b: &Ends<'v>) -> bool {
    a.end < b.start
}

pub(super) fn meets<'v>(a: &Ends<'v>, b: &Ends<'v>) -> bool {
    a.end == b.start
}

pub(super) fn overlaps<'v>(a: &Ends<'v>, b: &Ends<'v>) -> bool {
    a.end >= b.start && a.start <= b.end
}

pub(super) fn overlaps_before<'v>(a: &Ends<'v>, b: &Ends<'v>) -> bool {
    a.start < b.start && a.end >= b.start && a.end <= b.end
}

pub(super) fn finishes<'v>(a: &Ends<'v>, b: &Ends<'v>) -> bool {
    a.end == b.end && a.start >= b.start
}

pub(super) fn during<'v>(a: &Ends<'v>, b: &Ends<'v>) -> bool {
    a.start >= b.start && a.end <= b.end
}

pub(super) fn starts<'v>(a: &Ends<'v>, b: &Ends<'v>) -> bool {
    a.start == b.start && a.end <= b.end
}

pub(super) fn coincides<'v>(a: &Ends<'v>, b: &Ends<'v>) -> bool {
    a.start == b.start && a.end == b.end
}
