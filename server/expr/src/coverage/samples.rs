//! One value of a variable for each class that its comparisons can tell apart.

use std::cmp::Ordering;

use super::formula::Variable;
use crate::Type;
use crate::feel::operators;
use crate::value::{Kind, Number, Rounding, Temporal, Value, Zones};

pub(super) struct Sample {
    pub(super) value: Value,
    pub(super) is_plausible: bool,
}

/// `None` if the constants are of several kinds, or not of the variable's type. Its comparisons are then opaque.
pub(super) fn samples(variable: &Variable) -> Option<Vec<Sample>> {
    let constants: Vec<_> = variable.constants.iter().filter(|constant| **constant != Value::Null).collect();
    let kind = constants.first().map(|constant| constant.kind());
    if constants.iter().any(|constant| Some(constant.kind()) != variable.of.kind().or(kind)) {
        return None;
    }
    let mut samples = match (kind, &variable.of) {
        (Some(Kind::Boolean), _) => vec![plausible(true), plausible(false)],
        (Some(Kind::Number), _) => numbers(&constants, variable.is_ordered)?,
        (Some(kind), _) if kind != Kind::String => temporals(&constants, kind)?,
        (_, Type::String(Some(texts))) => texts.iter().map(|text| plausible(&**text)).collect(),
        _ => texts(&constants),
    };
    samples.retain(|sample| !matches!(&sample.value, Value::Number(number) if variable.is_whole && !number.is_whole()));
    if constants.len() < variable.constants.len() {
        samples.push(plausible(Value::Null));
    }
    Some(samples)
}

/// Each limit, and a number below, between and above them, whole where one fits.
fn numbers(constants: &[&Value], is_ordered: bool) -> Option<Vec<Sample>> {
    let mut limits: Vec<_> =
        constants.iter().filter_map(|it| if let Value::Number(it) = it { Some(it) } else { None }).collect();
    limits.sort();
    limits.dedup();
    let one = Number::from(1);
    let other =
        |number: Number, is_plausible| Sample { value: number.into(), is_plausible: is_plausible && is_ordered };
    let mut samples: Vec<_> = limits.iter().map(|&limit| plausible(limit.clone())).collect();
    for (index, limit) in limits.iter().enumerate() {
        let whole = limit.with_scale(0, Rounding::Floor)?.plus(&one).filter(|whole| whole > limit)?;
        samples.push(match limits.get(index + 1).filter(|next| ***next <= whole) {
            Some(next) => {
                let middle =
                    limit.plus(next)?.divided_by(&2.into()).filter(|middle| *limit < middle && middle < *next)?;
                // Between 9.99 and 10 lies no number that has as few decimals as they have.
                let rounded = middle.with_scale(limit.scale().max(next.scale()), Rounding::Floor)?;
                if rounded > **limit { other(rounded, true) } else { other(middle, false) }
            }
            None => other(whole, true),
        });
    }
    let least = *limits.first()?;
    let below = least.with_scale(0, Rounding::Ceiling)?.minus(&one).filter(|below| below < least)?;
    // Most numbers count or measure something, unless a condition says that they may be negative.
    let is_plausible = below >= 0.into() || *least < 0.into();
    samples.push(other(below, is_plausible));
    Some(samples)
}

/// Each limit, and the day, month or second before and after it.
fn temporals(constants: &[&Value], kind: Kind) -> Option<Vec<Sample>> {
    let steps = match kind {
        Kind::Date => ["-P1D", "P1D"],
        Kind::YearsMonthsDuration => ["-P1M", "P1M"],
        _ => ["-PT1S", "PT1S"],
    };
    let mut samples = Vec::new();
    for &constant in constants {
        // A local time has no order with one in a zone, and a fraction of a second could lie between the steps.
        let Value::Temporal(limit) = constant else { return None };
        operators::order(constant, constants[0]).filter(|_| !limit.to_iso_string().contains('.'))?;
        samples.push(plausible(limit.clone()));
        for step in steps {
            let value = limit.plus(&Temporal::parse(step, Zones::NONE)?)?;
            let text = value.to_iso_string();
            let is_negative_duration = text.starts_with('P') && text.contains('-');
            samples.push(Sample { is_plausible: !is_negative_duration, value: value.into() });
        }
    }
    samples.sort_by(|one, other| operators::order(&one.value, &other.value).unwrap_or(Ordering::Equal));
    samples.dedup_by(|one, other| one.value == other.value);
    Some(samples)
}

/// Each listed text, and one that is not listed.
fn texts(constants: &[&Value]) -> Vec<Sample> {
    let mut texts: Vec<_> = constants.iter().filter_map(|constant| constant.as_str()).collect();
    texts.sort_unstable();
    texts.dedup();
    let mut other = String::from("other");
    while texts.binary_search(&other.as_str()).is_ok() {
        other.push('!');
    }
    texts.into_iter().map(plausible).chain([Sample { value: other.into(), is_plausible: false }]).collect()
}

fn plausible(value: impl Into<Value>) -> Sample {
    Sample { value: value.into(), is_plausible: true }
}
