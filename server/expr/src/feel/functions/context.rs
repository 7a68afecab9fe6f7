//! Functions on contexts.

use super::{Arguments, Outcome, null};
use crate::evaluation::Run;
use crate::value::{Context, Entries, Value};

pub(super) fn from_entries(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let entry = |item: &Value| {
        let Value::Context(entry) = item else { return None };
        Some((entry.get("key")?.as_str()?.to_owned(), entry.get("value")?.clone()))
    };
    let context = arguments.list(0)?.iter().map(entry).collect::<Option<Context>>();
    context.map_or_else(|| null("Each entry needs a `key` that is a string, and a `value`"), |it| Ok(it.into()))
}

pub(super) fn entries(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let context = arguments.context(0)?;
    run.spend(8 * context.entries().len())?;
    let entry = |(key, value): (&str, &Value)| Context::from_iter([("key", key.into()), ("value", value.clone())]);
    Ok(context.iter().map(|pair| entry(pair).into()).collect())
}

pub(super) fn get_value(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    run.read([arguments.get(1)])?;
    let found = keys(arguments.get(1))?.into_iter().try_fold(arguments.get(0), |value, key| match value {
        Value::Context(context) => context.get(key),
        _ => None,
    });
    Ok(found.cloned().into())
}

pub(super) fn put(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let (mut levels, mut current) = (Vec::new(), Some(arguments.get(0)));
    for key in keys(arguments.get(1))? {
        let context = if let Some(Value::Context(context)) = current { Some(context) } else { None };
        levels.push((context.map(Context::entries).cloned().unwrap_or_default(), key));
        current = context.and_then(|context| context.get(key));
    }
    levels.into_iter().try_rfold(arguments.get(2).clone(), |inner, (mut entries, key)| {
        entries.insert(key.into(), inner);
        run.spend(4)?;
        run.admit(Context::new(entries, None))
    })
}

pub(super) fn merge(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let (contexts, mut entries) = (Arguments(arguments.list(0)?), Entries::default());
    for index in 0..contexts.0.len() {
        entries.extend(contexts.context(index)?.entries().clone());
    }
    Ok(Context::new(entries, None).into())
}

/// One key, or a list of keys that leads into nested contexts.
fn keys(value: &Value) -> Outcome<Vec<&str>> {
    let keys = if let Value::List(keys) = value { keys } else { std::slice::from_ref(value) };
    let keys = keys.iter().map(Value::as_str).collect::<Option<Vec<_>>>().filter(|keys| !keys.is_empty());
    keys.map_or_else(|| null("The keys must be one or more strings"), Ok)
}
