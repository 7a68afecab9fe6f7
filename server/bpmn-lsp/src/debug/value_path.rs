//! Paths into a value, such as `order.items[1]`.

use std::fmt;

use anyhow::{Result, bail};
use bpmn_expr::{Value, feel};
use bpmn_run::Variables;

use super::variables::shown;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Key {
    Name(String),
    /// From 1, as in FEEL.
    Index(usize),
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Index(index) => write!(f, "[{index}]"),
        }
    }
}

pub(super) fn written(path: &[Key]) -> String {
    let part = |(position, key): (usize, &Key)| match (key, if position == 0 { "" } else { "." }) {
        (Key::Name(name), dot) if feel::is_plain_name(name) => format!("{dot}{name}"),
        (Key::Name(name), dot) => format!("{dot}`{name}`"),
        (index, _) => index.to_string(),
    };
    path.iter().enumerate().map(part).collect()
}

/// The reverse of [`written`].
pub(super) fn read_path(text: &str) -> Option<Vec<Key>> {
    const LONGEST: usize = 100;
    let (dotted, mut path) = (format!(".{}", text.trim()), Vec::new());
    let mut rest = &*dotted;
    while !rest.is_empty() && path.len() < LONGEST {
        let (key, after) = if let Some(index) = rest.strip_prefix('[') {
            let (index, after) = index.split_once(']')?;
            (Key::Index(index.trim().parse().ok()?), after)
        } else if let Some(quoted) = rest.strip_prefix(".`") {
            quoted.split_once('`').map(|(name, after)| (Key::Name(name.into()), after))?
        } else {
            let rest = rest.strip_prefix('.')?;
            let (name, after) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
            (feel::is_plain_name(name).then(|| Key::Name(name.into()))?, after)
        };
        path.push(key);
        rest = after;
    }
    rest.is_empty().then_some(path)
}

/// `old` with `new` at the end of the path.
pub(super) fn replaced(old: Option<&Value>, path: &[Key], new: Value) -> Result<Value> {
    Ok(match (path, old.unwrap_or(&Value::Null)) {
        ([], _) => new,
        ([Key::Name(name), rest @ ..], old @ (Value::Context(_) | Value::Null)) => {
            let mut fields = Variables::of(old).unwrap_or_default();
            fields.set(name, replaced(fields.get(name), rest, new)?);
            fields.to_value()
        }
        ([Key::Index(index), rest @ ..], Value::List(items)) if (1..=items.len()).contains(index) => {
            let mut items = items.to_vec();
            items[index - 1] = replaced(Some(&items[index - 1]), rest, new)?;
            items.into()
        }
        ([key, ..], old) => bail!("{} has no `{key}`", shown(old)),
    })
}
