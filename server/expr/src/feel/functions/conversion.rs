//! Functions that turn values into text and back.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_PAD_INDIFFERENT};

use super::{Arguments, Outcome, null};
use crate::error::quoted;
use crate::evaluation::Run;
use crate::value::{Context, Number, Value};

pub(super) fn string(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(match arguments.get(0) {
        same @ (Value::Null | Value::String(_)) => same.clone(),
        other => other.to_string().into(),
    })
}

pub(super) fn number(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let (text, grouping, point) = (arguments.string(0)?, arguments.get(1).as_str(), arguments.get(2).as_str());
    let are_known = matches!((grouping, point), (None | Some(" " | "," | "."), None | Some("," | ".")));
    if !are_known || (arguments.0.len() > 1 && grouping == point) {
        return null(
            "Digits are grouped by a space, `,` or `.`, and the decimal separator is the other of `,` and `.`",
        );
    }
    let plain = grouping.map_or_else(|| text.to_owned(), |grouping| text.replace(grouping, ""));
    let number = Number::parse(&plain.replace(point.unwrap_or("."), "."));
    number.map_or_else(|| null(format!("{} is no number", quoted(text))), |number| Ok(number.into()))
}

pub(super) fn from_json(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let Some(json) = arguments.get(0).as_str() else { return Ok(Value::Null) };
    run.spend(json.len() / 2)?;
    Value::from_json(json)
        .map(|value| through_doubles(&value))
        .or_else(|error| null(format!("This is no JSON: {error}")))
}

/// The engine's JSON reader makes a double of each number that has a point or an exponent.
fn through_doubles(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.scale() != 0 => Number::from_f64(number.to_f64()).into(),
        Value::List(items) => items.iter().map(through_doubles).collect(),
        Value::Context(entries) => {
            entries.iter().map(|(key, it)| (key, through_doubles(it))).collect::<Context>().into()
        }
        other => other.clone(),
    }
}

pub(super) fn to_json(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(java_json(arguments.get(0)).into())
}

/// Unlike [`Value::to_json`], it spells numbers, dates and durations as Java does.
fn java_json(value: &Value) -> String {
    match value {
        Value::Number(number) => number.to_string(),
        Value::Temporal(temporal) => Value::from(temporal.to_iso_string()).to_json(),
        Value::List(items) => format!("[{}]", items.iter().map(java_json).collect::<Vec<_>>().join(",")),
        Value::Context(context) => {
            let entries =
                context.iter().map(|(key, value)| format!("{}:{}", Value::from(key).to_json(), java_json(value)));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(","))
        }
        other => other.to_json(),
    }
}

pub(super) fn to_base64(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(STANDARD.encode(arguments.string(0)?).into())
}

pub(super) fn from_base64(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let text = arguments.string(0)?;
    let bytes = STANDARD_PAD_INDIFFERENT.decode(text).or_else(|_| null(format!("{} is no Base64", quoted(text))))?;
    Ok((*String::from_utf8_lossy(&bytes)).into())
}
