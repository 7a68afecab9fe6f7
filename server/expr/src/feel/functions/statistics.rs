//! Functions that sum a list up in one value.

use std::cmp::Ordering;

use super::{Arguments, Outcome, list, null};
use crate::evaluation::Run;
use crate::feel::operators::{self, from_double, numbers as compute};
use crate::tree::Operator;
use crate::value::{Number, Value};

pub(super) fn min(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    extreme(arguments.list(0)?, Ordering::Less)
}

pub(super) fn max(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    extreme(arguments.list(0)?, Ordering::Greater)
}

pub(super) fn sum(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    fold(&numbers(arguments)?, Operator::Add).map(Value::from)
}

pub(super) fn product(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    fold(&numbers(arguments)?, Operator::Multiply).map(Value::from)
}

pub(super) fn mean(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    mean_of(&numbers(arguments)?).map(Value::from)
}

pub(super) fn median(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let mut numbers = numbers(arguments)?;
    numbers.sort();
    mean_of(numbers.get(numbers.len().saturating_sub(1) / 2..=numbers.len() / 2).unwrap_or_default()).map(Value::from)
}

pub(super) fn stddev(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let numbers = numbers(arguments)?;
    let mean = mean_of(&numbers)?;
    let square = |number| compute(&compute(number, Operator::Subtract, &mean)?, Operator::Power, &2.into());
    let squares = fold(&numbers.iter().map(square).collect::<Outcome<Vec<_>>>()?, Operator::Add)?;
    let variance = compute(&squares, Operator::Divide, &(numbers.len() as i64 - 1).into())?;
    from_double(variance.to_f64().sqrt()).map(Value::from)
}

pub(super) fn mode(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let mut counted: Vec<_> = list::tally(arguments.list(0)?.iter()).collect();
    let most = counted.iter().map(|&(_, count)| count).max();
    counted.retain(|&(_, count)| Some(count) == most);
    counted.sort_by(|(left, _), (right, _)| operators::order(left, right).unwrap_or(Ordering::Equal));
    Ok(counted.into_iter().map(|(number, _)| number).collect())
}

fn extreme(items: &[Value], wanted: Ordering) -> Outcome {
    let Some(first) = items.first() else { return null("The list is empty") };
    let best = items
        .iter()
        .try_fold(first, |best, item| Some(if operators::order(item, best)? == wanted { item } else { best }));
    best.cloned().map_or_else(|| null("The items cannot be compared with each other"), Ok)
}

fn numbers(arguments: Arguments<'_>) -> Outcome<Vec<Number>> {
    let items = Arguments(arguments.list(0)?);
    (0..items.0.len()).map(|index| items.number(index).cloned()).collect()
}

fn fold(numbers: &[Number], operator: Operator) -> Outcome<Number> {
    let Some((first, others)) = numbers.split_first() else { return null("The list is empty") };
    others.iter().try_fold(first.clone(), |all, number| compute(&all, operator, number))
}

fn mean_of(numbers: &[Number]) -> Outcome<Number> {
    compute(&fold(numbers, Operator::Add)?, Operator::Divide, &(numbers.len() as i64).into())
}
