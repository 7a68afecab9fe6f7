//! Functions on numbers.

use super::{Arguments, Outcome, null, random_bits};
use crate::error::quoted;
use crate::evaluation::{Fault, Run};
use crate::feel::operators::{from_double, numbers as compute};
use crate::tree::Operator;
use crate::value::{Moment, Rounding, Value};

pub(super) fn decimal(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let rounding = match arguments.get(2).as_str().unwrap_or("HALF_EVEN").to_uppercase().as_str() {
        "UP" => Rounding::Up,
        "DOWN" => Rounding::Down,
        "CEILING" => Rounding::Ceiling,
        "FLOOR" => Rounding::Floor,
        "HALF_UP" => Rounding::HalfUp,
        "HALF_DOWN" => Rounding::HalfDown,
        "HALF_EVEN" => Rounding::HalfEven,
        "UNNECESSARY" if round(arguments, Rounding::Down)? == *arguments.get(0) => Rounding::Down,
        other => return null(format!("The number cannot be rounded in the mode {}", quoted(other))),
    };
    round(arguments, rounding)
}

pub(super) fn round(arguments: Arguments<'_>, rounding: Rounding) -> Outcome {
    let scale = if arguments.0.len() > 1 { arguments.int(1)? } else { 0 };
    arguments.number(0)?.with_scale(scale, rounding).map(Value::from).ok_or_else(Fault::number_too_wide)
}

pub(super) fn abs(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(match arguments.moment(0) {
        Ok(Moment::Months(months)) => Moment::Months(months.abs()).into(),
        Ok(duration @ Moment::DaysTime(length)) if length.is_negative() => duration.times(-1).into(),
        Ok(_) => arguments.get(0).clone(),
        Err(_) => arguments.number(0)?.abs().into(),
    })
}

/// It has the sign of the divisor.
pub(super) fn modulo(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let divisor = arguments.number(1)?;
    let remainder = compute(arguments.number(0)?, Operator::Remainder, divisor)?;
    compute(&compute(&remainder, Operator::Add, divisor)?, Operator::Remainder, divisor).map(Value::from)
}

pub(super) fn sqrt(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    if *arguments.number(0)? < 0.into() {
        null("A negative number has no square root")
    } else {
        as_double(arguments, f64::sqrt)
    }
}

/// The engine computes these with a double's 16 digits.
pub(super) fn as_double(arguments: Arguments<'_>, function: fn(f64) -> f64) -> Outcome {
    from_double(function(arguments.number(0)?.to_f64())).map(Value::from)
}

pub(super) fn has_parity(arguments: Arguments<'_>, parity: i64) -> Outcome {
    Ok((arguments.number(0)?.abs().remainder(&2.into()) == Some(parity.into())).into())
}

pub(super) fn random(run: &mut Run<'_>, _: Arguments<'_>) -> Outcome {
    from_double((random_bits(run)? >> 11) as f64 / (1u64 << 53) as f64).map(Value::from)
}
