//! Values from and to JSON. Numbers pass as text, since a double would round them.

use indexmap::IndexMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};
use serde_json::value::RawValue;

use super::{Context, Number, Value};

const DEEPEST: usize = 100;

impl Value {
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        read(serde_json::from_str(json)?, 0)
    }

    /// On one line. What JSON has no type for becomes the text that FEEL's `string()` gives.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

fn read(raw: &RawValue, depth: usize) -> serde_json::Result<Value> {
    let json = raw.get();
    Ok(match json.as_bytes() {
        _ if depth > DEEPEST => return Err(de::Error::custom(format!("it is nested more than {DEEPEST} deep"))),
        [b'[', ..] => {
            let items: Vec<&RawValue> = serde_json::from_str(json)?;
            items.into_iter().map(|item| read(item, depth + 1)).collect::<Result<_, _>>()?
        }
        [b'{', ..] => {
            let entries: IndexMap<String, &RawValue> = serde_json::from_str(json)?;
            let entries = entries.into_iter().map(|(key, value)| Ok((key, read(value, depth + 1)?)));
            entries.collect::<serde_json::Result<Context>>()?.into()
        }
        [b'"', ..] => serde_json::from_str::<String>(json)?.into(),
        [b'n', ..] => Value::Null,
        [first @ (b't' | b'f'), ..] => Value::Boolean(*first == b't'),
        _ => Number::parse(json).ok_or_else(|| de::Error::custom("a number is too large"))?.into(),
    })
}

/// It works with `serde_json` only.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read(&Box::<RawValue>::deserialize(deserializer)?, 0).map_err(de::Error::custom)
    }
}

/// It works with `serde_json` only.
impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_unit(),
            Self::Boolean(boolean) => serializer.serialize_bool(*boolean),
            Self::Number(number) => {
                RawValue::from_string(number.to_plain_string()).map_err(ser::Error::custom)?.serialize(serializer)
            }
            Self::String(string) => serializer.serialize_str(string),
            Self::List(list) => serializer.collect_seq(list.iter()),
            Self::Context(context) => serializer.collect_map(context.iter()),
            Self::Temporal(_) | Self::Range(_) | Self::Function(_) => serializer.collect_str(self),
        }
    }
}
