//! What FEEL's operators do to values. Nothing here knows syntax.

use std::cmp::Ordering;

use jiff::SignedDuration;

use crate::error::quoted;
use crate::evaluation::Fault;
use crate::java;
use crate::tree::{Comparison, Operator};
use crate::value::{Kind, Moment, Number, Temporal, Value};

pub(crate) fn arithmetic(left: &Value, operator: Operator, right: &Value) -> Result<Value, Fault> {
    use Value::{Number as N, String as S, Temporal as T};
    let result = match (left, operator, right) {
        (_, Operator::Divide, N(zero)) if zero.is_zero() => return Err(Fault::Null("Cannot divide by zero".into())),
        (N(left), _, N(right)) => return numbers(left, operator, right).map(N),
        (S(left), Operator::Add, S(right)) => Some([&**left, right].concat().into()),
        (T(left), Operator::Add, T(right)) => left.plus(right).or_else(|| right.plus(left)).map(T),
        (T(left), Operator::Subtract, T(right)) => left.0.minus(&right.0).map(Value::from),
        // The engine drops the factor's fraction.
        (T(duration), Operator::Multiply, N(factor)) | (N(factor), Operator::Multiply, T(duration)) => {
            duration.0.times(factor.to_int()).map(Value::from)
        }
        (T(duration), Operator::Divide, _) => divide_duration(&duration.0, right),
        _ => None,
    };
    result.ok_or_else(|| Fault::Null(mismatch(&described(left), operator, &described(right))))
}

/// Says that an operator cannot work on two sorts of value.
pub(crate) fn mismatch(left: &str, operator: Operator, right: &str) -> String {
    match operator {
        Operator::Add => format!("Cannot add {left} and {right}"),
        Operator::Subtract => format!("Cannot subtract {right} from {left}"),
        Operator::Multiply => format!("Cannot multiply {left} by {right}"),
        Operator::Divide | Operator::Remainder => format!("Cannot divide {left} by {right}"),
        Operator::Power => format!("Cannot raise {left} to the power of {right}"),
    }
}

pub(super) fn numbers(left: &Number, operator: Operator, right: &Number) -> Result<Number, Fault> {
    let result = match operator {
        Operator::Divide | Operator::Remainder if right.is_zero() => return from_double(f64::NAN),
        Operator::Power if left.is_zero() && right.to_int() < 0 => return from_double(f64::NAN),
        Operator::Add => left.plus(right),
        Operator::Subtract => left.minus(right),
        Operator::Multiply => left.times(right),
        Operator::Divide => left.divided_by(right),
        Operator::Remainder => left.remainder(right),
        Operator::Power if right.is_whole() => left.power(right.to_int()),
        Operator::Power => return from_double(left.to_f64().powf(right.to_f64())),
    };
    result.ok_or_else(Fault::number_too_wide)
}

pub(super) fn from_double(double: f64) -> Result<Number, Fault> {
    Number::from_f64(double).ok_or_else(|| Fault::Failed("The result is no finite number".into()))
}

/// The engine divides whole months or milliseconds, and keeps only 32 bits of a duration that it gets so.
fn divide_duration(duration: &Moment, divisor: &Value) -> Option<Value> {
    let millis = |duration: &SignedDuration| i64::try_from(duration.as_millis()).ok();
    let share = |amount: i64, divisor| Some(Number::from(amount).divided_by(divisor)?.to_int());
    Some(match (duration, divisor) {
        (Moment::Months(months), Value::Number(divisor)) => Moment::Months(share(*months, divisor)?).into(),
        (Moment::DaysTime(duration), Value::Number(divisor)) => {
            Moment::DaysTime(SignedDuration::from_millis(share(millis(duration)?, divisor)?)).into()
        }
        (Moment::Months(left), Value::Temporal(Temporal(Moment::Months(right)))) => left.checked_div(*right)?.into(),
        (Moment::DaysTime(left), Value::Temporal(Temporal(Moment::DaysTime(right)))) => {
            millis(left)?.checked_div(millis(right)?)?.into()
        }
        _ => return None,
    })
}

pub(super) fn negate(value: &Value) -> Result<Value, Fault> {
    match value {
        Value::Number(number) => Ok(number.negated().into()),
        _ => Err(Fault::Null(format!("Cannot negate {}", value.kind()))),
    }
}

pub(crate) fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<bool, Fault> {
    let holds = match comparison {
        Comparison::Equal => equals(left, right),
        Comparison::NotEqual => equals(left, right).map(|is_equal| !is_equal),
        _ => order(left, right).map(|order| comparison.holds(order)),
    };
    holds.ok_or_else(|| Fault::Null(format!("Cannot compare {} with {}", described(left), described(right))))
}

/// `None` for values of different kinds. Anything can be compared with null.
pub(super) fn equals(left: &Value, right: &Value) -> Option<bool> {
    let is_comparable = match (left, right) {
        (Value::Null, _) | (_, Value::Null) => true,
        (Value::Temporal(_), _) => order(left, right).is_some(),
        _ => left.kind() == right.kind() && !matches!(left.kind(), Kind::Range | Kind::Function),
    };
    is_comparable.then(|| left == right)
}

/// How the engine looks for an item in a list: a context that is written in braces equals only itself.
pub(super) fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Context(left), Value::Context(right)) if left.is_written_out() || right.is_written_out() => {
            left.is(right)
        }
        (Value::List(left), Value::List(right)) => {
            left.len() == right.len() && left.iter().zip(right.iter()).all(|(left, right)| is_same(left, right))
        }
        _ => left == right,
    }
}

pub(crate) fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => Some(left.cmp(right)),
        (Value::String(left), Value::String(right)) => Some(java::compare(left, right)),
        (Value::Temporal(left), Value::Temporal(right)) => left.0.compare(&right.0),
        _ => None,
    }
}

/// `value.name`. Of a list it is the list of each item's field. `absent` hears why a field gives null.
pub(super) fn field(value: &Value, name: &str, absent: &mut dyn FnMut(String)) -> Value {
    let found = match value {
        Value::List(items) => return items.iter().map(|item| field(item, name, absent)).collect(),
        Value::Context(context) => context.get(name).cloned(),
        Value::Temporal(temporal) => temporal.0.property(name),
        _ => None,
    };
    found.unwrap_or_else(|| {
        absent(match value {
            Value::Context(_) => format!("The context has no entry {}", quoted(name)),
            _ => format!("Cannot read {} of {}", quoted(name), value.kind()),
        });
        Value::Null
    })
}

/// `list[position]`, which counts from 1, or back from -1.
pub(super) fn item(list: &[Value], position: &Number) -> Option<Value> {
    let index = position.to_f64() + if position.is_positive() { -1.0 } else { list.len() as f64 };
    (index >= 0.0).then(|| list.get(index as usize).cloned())?
}

/// The kind of a value, and for a time whether it has a zone, since that decides what it goes with.
fn described(value: &Value) -> String {
    let zone = if let Value::Temporal(temporal) = value { temporal.0.time().map(|(_, zone)| zone) } else { None };
    format!(
        "{}{}",
        value.kind(),
        zone.map_or("", |zone| if zone.is_some() { " with a zone" } else { " without a zone" })
    )
}
