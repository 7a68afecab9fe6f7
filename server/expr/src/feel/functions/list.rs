//! Functions on lists. A position counts from 1, or back from -1.

use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHasher};

use super::{Arguments, Outcome, null};
use crate::evaluation::Run;
use crate::feel::{Closure, operators};
use crate::value::Value;

pub(super) fn contains(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(arguments.list(0)?.iter().any(|item| operators::is_same(item, arguments.get(1))).into())
}

pub(super) fn count(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok((arguments.list(0)?.len() as i64).into())
}

pub(super) fn is_empty(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(arguments.list(0)?.is_empty().into())
}

pub(super) fn sublist(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let (list, start) = list_and_index(arguments)?;
    let end = if arguments.0.len() > 2 { start + arguments.int(2)? } else { i64::MAX };
    Ok(slice(list, start, end).to_vec().into())
}

pub(super) fn insert_before(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let (list, at) = list_and_index(arguments)?;
    Ok([slice(list, 0, at), &[arguments.get(2).clone()], slice(list, at, i64::MAX)].concat().into())
}

pub(super) fn remove(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let (list, at) = list_and_index(arguments)?;
    Ok([slice(list, 0, at), slice(list, at + 1, i64::MAX)].concat().into())
}

pub(super) fn append(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok([&arguments.list(0)?[..], arguments.list(1)?].concat().into())
}

pub(super) fn concatenate(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(arguments.list(0)?.iter().flat_map(items_or_itself).cloned().collect())
}

pub(super) fn reverse(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(arguments.list(0)?.iter().rev().cloned().collect())
}

pub(super) fn index_of(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let found = arguments.list(0)?.iter().zip(1i64..).filter(|(item, _)| *item == arguments.get(1));
    Ok(found.map(|(_, position)| position.into()).collect())
}

pub(super) fn union(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(tally(arguments.list(0)?.iter().flat_map(items_or_itself)).map(|(item, _)| item).collect())
}

pub(super) fn distinct(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(tally(arguments.list(0)?.iter()).map(|(item, _)| item).collect())
}

pub(super) fn duplicates(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(tally(arguments.list(0)?.iter()).filter(|&(_, count)| count > 1).map(|(item, _)| item).collect())
}

pub(super) fn flatten(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let (mut flat, mut waiting) = (Vec::new(), vec![arguments.get(0)]);
    while let Some(value) = waiting.pop() {
        match value {
            Value::List(items) => waiting.extend(items.iter().rev()),
            item => flat.push(item.clone()),
        }
    }
    Ok(flat.into())
}

pub(super) fn partition(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let Ok(size @ 1..) = usize::try_from(arguments.int(1)?) else { return null("The size must be 1 or more") };
    Ok(arguments.list(0)?.chunks(size).map(|chunk| chunk.to_vec().into()).collect())
}

pub(super) fn sort(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    match arguments.get(1) {
        Value::Function(precedes) if precedes.parameters().len() == 2 => {
            merge_sort(run, arguments.list(0)?, precedes).map(Value::from)
        }
        _ => null("`sort` takes a function of two parameters"),
    }
}

/// The standard library's sort cannot stop at a fault, and may panic where a user's function is no order.
fn merge_sort(run: &mut Run<'_>, items: &[Value], precedes: &Closure) -> Outcome<Vec<Value>> {
    if items.len() < 2 {
        return Ok(items.to_vec());
    }
    let (first, second) = items.split_at(items.len() / 2);
    let mut first = merge_sort(run, first, precedes)?.into_iter().peekable();
    let mut second = merge_sort(run, second, precedes)?.into_iter().peekable();
    let mut sorted = Vec::with_capacity(items.len());
    while let (Some(earlier), Some(later)) = (first.peek(), second.peek()) {
        match precedes.apply(run, vec![later.clone(), earlier.clone()])? {
            Value::Boolean(true) => sorted.extend(second.next()),
            Value::Boolean(false) => sorted.extend(first.next()),
            other => {
                return null(format!("The function that `sort` is given must give a boolean, not {}", other.kind()));
            }
        }
    }
    sorted.extend(first.chain(second));
    Ok(sorted)
}

/// The list, and the index from 0 that the second argument means. That may lie outside the list.
fn list_and_index(arguments: Arguments<'_>) -> Outcome<(&[Value], i64)> {
    let (list, position) = (arguments.list(0)?, arguments.int(1)?);
    if arguments.number(1)?.is_zero() {
        return null("There is no position 0: FEEL counts from 1");
    }
    Ok((list, if position > 0 { position - 1 } else { list.len() as i64 + position }))
}

/// What of `start..end` lies in the list.
fn slice(list: &[Value], start: i64, end: i64) -> &[Value] {
    let [start, end] = [start, end].map(|index| index.clamp(0, list.len() as i64) as usize);
    list.get(start..end).unwrap_or_default()
}

fn items_or_itself(value: &Value) -> &[Value] {
    if let Value::List(items) = value { items } else { std::slice::from_ref(value) }
}

/// Each distinct item with how often it occurs, in the order of first occurrence.
pub(super) fn tally<'v>(items: impl Iterator<Item = &'v Value>) -> impl Iterator<Item = (Value, usize)> {
    let mut counts = IndexMap::<_, usize, FxBuildHasher>::default();
    items.for_each(|item| *counts.entry(Key(item)).or_default() += 1);
    counts.into_iter().map(|(item, count)| (item.0.clone(), count))
}

#[derive(PartialEq)]
struct Key<'v>(&'v Value);

impl Eq for Key<'_> {}

impl Hash for Key<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0 {
            Value::Number(number) => number.hash(state),
            Value::String(string) => string.hash(state),
            Value::List(items) => items.iter().for_each(|item| Key(item).hash(state)),
            // The order of the entries must not count.
            Value::Context(context) => state.write_u64(context.iter().fold(0, |sum, (key, value)| {
                let mut hasher = FxHasher::default();
                (key, Key(value)).hash(&mut hasher);
                sum.wrapping_add(hasher.finish())
            })),
            Value::Function(function) => function.address().hash(state),
            Value::Range(range) => (Key(&range.low), Key(&range.high)).hash(state),
            Value::Temporal(temporal) => temporal.to_iso_string().hash(state),
            other => other.as_bool().hash(state),
        }
    }
}
