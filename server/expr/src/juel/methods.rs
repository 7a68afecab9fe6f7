//! The common methods of Java's strings, lists, maps and numbers. None of them changes its object.

use super::operators::{NULL, Object};
use crate::error::quoted;
use crate::evaluation::{Fault, Run};
use crate::java;
use crate::pattern::Pattern;
use crate::value::{Context, Value};

/// `None` if there is no such method here.
type Outcome = Result<Option<Object>, Fault>;

pub(super) fn call(run: &mut Run<'_>, object: &Object, name: &str, arguments: &[Object]) -> Result<Object, Fault> {
    run.spend(object.weight() + arguments.iter().map(Object::weight).sum::<usize>())?;
    let result = match (object, name, arguments) {
        (Object::Other(Value::Null), ..) => return Err(Fault::Failed(format!("Cannot call {} on null", quoted(name)))),
        (_, "toString", []) => Some(object.to_text().into()),
        (_, "equals", [other]) => Some(object.equals(other).into()),
        (Object::Other(Value::String(text)), ..) => of_string(run, text, name, arguments)?,
        (Object::Other(Value::List(items)), ..) => of_list(items, name, arguments)?,
        (Object::Other(Value::Context(map)), ..) => of_map(map, name, arguments)?,
        (Object::Other(Value::Boolean(_)), "booleanValue", []) => Some(object.clone()),
        (Object::Long(long), "intValue", []) => Some(Object::Long((*long as i32).into())),
        (Object::Double(double), "intValue", []) => Some(Object::Long((*double as i32).into())),
        (Object::Long(_) | Object::Double(_), "longValue", []) => Some(Object::Long(object.to_long()?)),
        (Object::Long(_) | Object::Double(_), "doubleValue", []) => Some(Object::Double(object.to_double()?)),
        _ => None,
    };
    let unknown = || format!("Only the engine can call {} on {} with these arguments", quoted(name), object.kind());
    result.ok_or_else(|| Fault::Refused(unknown()))
}

fn of_string(run: &mut Run<'_>, text: &str, name: &str, arguments: &[Object]) -> Outcome {
    let position = |found: Option<usize>| Object::Long(found.map_or(-1, |at| java::length(&text[..at])));
    let substring = |start, end| java::substring(text, start, end).ok_or_else(outside);
    Ok(Some(match (name, arguments) {
        ("length", []) => java::length(text).into(),
        ("isEmpty", []) => text.is_empty().into(),
        ("isBlank", []) => text.chars().all(java::is_whitespace).into(),
        ("toUpperCase", []) => text.to_uppercase().into(),
        ("toLowerCase", []) => text.to_lowercase().into(),
        ("trim", []) => java::trim(text).into(),
        ("strip", []) => text.trim_matches(java::is_whitespace).into(),
        ("concat", [other]) => [text, &other.to_text()].concat().into(),
        ("contains", [part]) if let Some(part) = part.as_str() => text.contains(part).into(),
        ("startsWith", [part]) => text.starts_with(&part.to_text()).into(),
        ("endsWith", [part]) => text.ends_with(&part.to_text()).into(),
        ("equalsIgnoreCase", [other]) => (text.to_lowercase() == other.to_text().to_lowercase()).into(),
        ("compareTo", [other]) => difference(text, &other.to_text()).into(),
        ("indexOf", [part]) if let Some(part) = part.as_str() => position(text.find(part)),
        ("indexOf", [part, from]) if let Some(part) = part.as_str() => {
            let skipped = substring(0, from.to_long()?.clamp(0, java::length(text)))?.len();
            position(text.get(skipped..).and_then(|rest| rest.find(part)).map(|at| skipped + at))
        }
        ("lastIndexOf", [part]) if let Some(part) = part.as_str() => position(text.rfind(part)),
        ("charAt", [at]) => substring(at.to_long()?, at.to_long()?.saturating_add(1))?.into(),
        ("substring", [start]) => substring(start.to_long()?, java::length(text))?.into(),
        ("substring", [start, end]) => substring(start.to_long()?, end.to_long()?)?.into(),
        ("replace", [old, new]) if let (Some(old), Some(new)) = (old.as_str(), new.as_str()) => {
            run.reserve(text.matches(old).count().saturating_mul(new.len()))?;
            text.replace(old, new).into()
        }
        ("replaceAll" | "replaceFirst", [pattern, new]) => {
            let count = if name == "replaceAll" { usize::MAX } else { 1 };
            Pattern::new(run, &pattern.to_text(), "")?.replace(run, text, &new.to_text(), count)?.into()
        }
        ("matches", [pattern]) => {
            Pattern::new(run, &format!("\\A(?:{})\\z", pattern.to_text()), "")?.is_found_in(run, text)?.into()
        }
        ("split", [pattern]) => {
            let mut parts = Pattern::new(run, &pattern.to_text(), "")?.split(run, text)?;
            while !text.is_empty() && parts.pop_if(|part| part.as_str() == Some("")).is_some() {}
            parts.into()
        }
        _ => return Ok(None),
    }))
}

fn of_list(items: &[Value], name: &str, arguments: &[Object]) -> Outcome {
    let index = |index: &Object| usize::try_from(index.to_long()?).map_err(|_| outside());
    let position = |found: Option<usize>| Object::Long(found.map_or(-1, |index| index as i64));
    Ok(Some(match (name, arguments) {
        ("size", []) => Object::Long(items.len() as i64),
        ("isEmpty", []) => items.is_empty().into(),
        ("get", [at]) => items.get(index(at)?).ok_or_else(outside)?.clone().into(),
        ("subList", [start, end]) => items.get(index(start)?..index(end)?).ok_or_else(outside)?.to_vec().into(),
        ("contains", [wanted]) => items.iter().any(|item| is(item, wanted)).into(),
        ("indexOf", [wanted]) => position(items.iter().position(|item| is(item, wanted))),
        ("lastIndexOf", [wanted]) => position(items.iter().rposition(|item| is(item, wanted))),
        _ => return Ok(None),
    }))
}

fn of_map(map: &Context, name: &str, arguments: &[Object]) -> Outcome {
    let get = |key: &Object| key.as_str().and_then(|key| map.get(key)).cloned().map(Object::from);
    Ok(Some(match (name, arguments) {
        ("size", []) => Object::Long(map.entries().len() as i64),
        ("isEmpty", []) => map.entries().is_empty().into(),
        ("get", [key]) => get(key).unwrap_or(NULL),
        ("getOrDefault", [key, default]) => get(key).unwrap_or_else(|| default.clone()),
        ("containsKey", [key]) => get(key).is_some().into(),
        ("containsValue", [wanted]) => map.iter().any(|(_, value)| is(value, wanted)).into(),
        ("keySet", []) => map.iter().map(|(key, _)| Value::from(key)).collect::<Value>().into(),
        ("values", []) => map.iter().map(|(_, value)| value.clone()).collect::<Value>().into(),
        _ => return Ok(None),
    }))
}

fn is(value: &Value, wanted: &Object) -> bool {
    wanted.equals(&value.clone().into())
}

/// What `compareTo` gives: the difference of the first units that differ, or else of the lengths.
fn difference(left: &str, right: &str) -> i64 {
    let differing = left.encode_utf16().zip(right.encode_utf16()).find(|(left, right)| left != right);
    differing
        .map_or_else(|| java::length(left) - java::length(right), |(left, right)| i64::from(left) - i64::from(right))
}

fn outside() -> Fault {
    Fault::Failed("The index is out of bounds".into())
}
