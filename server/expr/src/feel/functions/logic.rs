//! Functions on booleans and null.

use super::{Arguments, Outcome};
use crate::evaluation::{Fault, Run};
use crate::value::Value;

pub(super) fn not(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(arguments.get(0).as_bool().map(|boolean| !boolean).into())
}

pub(super) fn is_defined(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok((*arguments.get(0) != Value::Null).into())
}

pub(super) fn get_or_else(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(arguments.get(usize::from(*arguments.get(0) == Value::Null)).clone())
}

pub(super) fn first(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(arguments.get(0).clone())
}

pub(super) fn assert(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    match (arguments.get(1).as_bool(), arguments.get(2).as_str()) {
        (Some(true), _) => first(run, arguments),
        (_, Some(cause)) => Err(Fault::Failed(format!("The assertion fails: {cause}"))),
        (_, None) => Err(Fault::Failed("The assertion fails".into())),
    }
}

pub(super) fn all(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(junction(arguments.list(0)?, false))
}

pub(super) fn any(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(junction(arguments.list(0)?, true))
}

/// One decisive item is enough. Without one, an item that is no boolean makes it null.
fn junction(items: &[Value], decisive: bool) -> Value {
    if items.contains(&decisive.into()) {
        return decisive.into();
    }
    items.iter().all(|item| item.as_bool().is_some()).then_some(!decisive).into()
}
