//! Functions on strings. They count in UTF-16 units, as Java does.

use super::{Arguments, Outcome, null, random_bits};
use crate::evaluation::{Fault, Run};
use crate::java;
use crate::pattern::Pattern;
use crate::value::Value;

pub(super) fn length(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(java::length(arguments.string(0)?).into())
}

pub(super) fn substring(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let (text, position) = (arguments.string(0)?, arguments.int(1)?);
    let length = java::length(text);
    let start = if position > 0 { position - 1 } else { length + position };
    let end = if arguments.0.len() > 2 { length.min(start + arguments.int(2)?) } else { length };
    let outside = || Fault::Failed(format!("The substring does not lie within the {length} characters of the string"));
    java::substring(text, start, end).map(Value::from).ok_or_else(outside)
}

pub(super) fn before(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(arguments.string(0)?.split_once(arguments.string(1)?).unwrap_or_default().0.into())
}

pub(super) fn after(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(arguments.string(0)?.split_once(arguments.string(1)?).unwrap_or_default().1.into())
}

pub(super) fn trim(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(java::trim(arguments.string(0)?).into())
}

pub(super) fn is_blank(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(arguments.string(0)?.chars().all(java::is_whitespace).into())
}

pub(super) fn join(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let items = arguments.list(0)?.iter().filter(|item| **item != Value::Null);
    let Some(strings) = items.map(Value::as_str).collect::<Option<Vec<_>>>() else {
        return null("`string join` takes a list of strings");
    };
    if arguments.get(2).kind() != arguments.get(3).kind() {
        return null("`string join` takes both a prefix and a suffix, or neither");
    }
    let [delimiter, prefix, suffix] = [1, 2, 3].map(|index| arguments.string_or_empty(index));
    run.reserve(delimiter.len().saturating_mul(strings.len()))?;
    Ok([prefix, &strings.join(delimiter), suffix].concat().into())
}

pub(super) fn matches(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    pattern(run, arguments, 2)?.is_found_in(run, arguments.string(0)?).map(Value::from)
}

pub(super) fn replace(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    pattern(run, arguments, 3)?.replace(run, arguments.string(0)?, arguments.string(2)?, usize::MAX)
}

pub(super) fn split(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    pattern(run, arguments, 2)?.split(run, arguments.string(0)?).map(Value::from)
}

pub(super) fn extract(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    pattern(run, arguments, 2)?.extract(run, arguments.string(0)?).map(Value::from)
}

pub(super) fn uuid(run: &mut Run<'_>, _: Arguments<'_>) -> Outcome {
    let hex = format!("{:016x}{:016x}", random_bits(run)?, random_bits(run)?);
    Ok(format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..]).into())
}

fn pattern(run: &mut Run<'_>, arguments: Arguments<'_>, flags: usize) -> Outcome<Pattern> {
    Pattern::new(run, arguments.string(1)?, arguments.string_or_empty(flags))
}
