//! Variables, as engines store them and as JSON gives them.

use std::fmt;
use std::sync::Arc;

use bpmn_expr::Value;
use bpmn_expr::value::{Context, Number};
use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, de};

/// Values by name, in the order in which they were first set. It prints as FEEL does.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Variables(IndexMap<Arc<str>, Value>);

impl Variables {
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.get(name)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (&**name, value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives the value that the variable had.
    pub fn set(&mut self, name: &str, value: Value) -> Option<Value> {
        self.0.insert(name.into(), value)
    }

    /// Sets a path such as `order.total`, and keeps the other fields of `order`.
    pub fn set_path(&mut self, path: &str, value: Value) {
        let (name, value) = with_path(path, value, |name| self.get(name).cloned());
        self.set(name, value);
    }

    pub fn merge(&mut self, others: &Self) {
        self.0.extend(others.0.iter().map(|(name, value)| (Arc::clone(name), value.clone())));
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.0.shift_remove(name);
    }

    pub fn to_value(&self) -> Value {
        self.iter().map(|(name, value)| (name, value.clone())).collect::<Context>().into()
    }

    /// None unless it is a context.
    pub fn of(value: &Value) -> Option<Self> {
        let Value::Context(entries) = value else { return None };
        Some(entries.iter().map(|(name, value)| (name, value.clone())).collect())
    }
}

/// The variable that a path starts with, and its value once the path holds `value`.
pub(crate) fn with_path(path: &str, value: Value, old: impl FnOnce(&str) -> Option<Value>) -> (&str, Value) {
    /// Bounds the recursion. The rest of a longer path is one key.
    const DEEPEST: usize = 100;
    fn put(into: Option<Value>, keys: &[&str], value: Value) -> Value {
        let [key, rest @ ..] = keys else { return value };
        let mut fields = into.as_ref().and_then(Variables::of).unwrap_or_default();
        fields.set(key, put(fields.get(key).cloned(), rest, value));
        fields.to_value()
    }
    let Some((name, rest)) = path.split_once('.') else { return (path, value) };
    (name, put(old(name), &Vec::from_iter(rest.splitn(DEEPEST, '.')), value))
}

/// A variable holds JSON: a date becomes its text, and a fraction a double.
pub(crate) fn stored(value: &Value) -> Value {
    match value {
        Value::Number(number) if number.to_i64().is_none() => Number::from_f64(number.to_f64()).into(),
        Value::Temporal(temporal) => temporal.to_string().into(),
        Value::List(items) => items.iter().map(stored).collect(),
        Value::Context(fields) => fields.iter().map(|(key, value)| (key, stored(value))).collect::<Context>().into(),
        Value::Range(_) | Value::Function(_) => Value::Null,
        _ => value.clone(),
    }
}

/// How many values it holds at any depth.
pub(crate) fn weight(value: &Value) -> usize {
    match value {
        Value::List(items) => 1 + items.iter().map(weight).sum::<usize>(),
        Value::Context(fields) => 1 + fields.iter().map(|(_, field)| weight(field)).sum::<usize>(),
        _ => 1,
    }
}

/// A string without its quotes, and any other value as FEEL.
pub(crate) fn as_text(value: &Value) -> String {
    match value {
        Value::String(text) => text.to_string(),
        Value::Temporal(temporal) => temporal.to_string(),
        _ => format!("{value:#}"),
    }
}

/// A value for a message: on one line, and cut short.
pub(crate) fn brief(value: &Value) -> String {
    bpmn_model::wording::one_line(&format!("{value:#}"), 120)
}

pub(crate) fn from_json(json: &serde_json::Value) -> serde_json::Result<Value> {
    Value::from_json(&json.to_string())
}

impl<N: Into<Arc<str>>> FromIterator<(N, Value)> for Variables {
    fn from_iter<I: IntoIterator<Item = (N, Value)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl std::str::FromStr for Variables {
    type Err = serde_json::Error;

    fn from_str(json: &str) -> serde_json::Result<Self> {
        Self::of(&Value::from_json(json)?).ok_or_else(|| de::Error::custom("the variables must be a JSON object"))
    }
}

impl<'de> Deserialize<'de> for Variables {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A tagged enum hands over parsed content, from which `Value` cannot read its raw text.
        match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::Null => Ok(Self::default()),
            json => json.to_string().parse().map_err(de::Error::custom),
        }
    }
}

impl Serialize for Variables {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl fmt::Display for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let each = self.iter().map(|(name, value)| format!("{name} = {}", brief(value)));
        f.write_str(&Vec::from_iter(each).join(", "))
    }
}
