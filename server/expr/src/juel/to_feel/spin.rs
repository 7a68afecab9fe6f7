//! Translates reads of JSON through Spin, such as `order.prop('total').numberValue()`. In Camunda 8, every variable is
//! JSON, and FEEL reads it directly.

use super::{Precedence, Translated, Translator};
use crate::Value;
use crate::tree::NodeId;

impl Translator<'_> {
    /// `None` if the call is not one of Spin's. A node that is not unwrapped compares and prints as Java's object, so
    /// it counts only as the whole expression.
    pub(super) fn spin(&self, id: NodeId) -> Option<Translated> {
        let value = |feel| (Precedence::Value, feel);
        Some(match self.method(id)? {
            (Some(of), "stringValue" | "numberValue" | "boolValue" | "value", []) if self.is_json_read(of) => {
                self.json(of).map(value)
            }
            (Some(of), "elements", []) => self.json(of).map(value),
            (Some(of), "hasProp", [key]) if let Some(name) = self.tree.string(key.value) => {
                let (json, name) = (self.json(of), self.literal(key.value, &name));
                json.and_then(|json| Ok(value(format!("list contains(get entries({json}).key, {})", name?.1))))
            }
            _ if self.is_json_read(id) && self.tree.ungrouped(self.tree.root()) == id => self.json(id).map(value),
            _ => return None,
        })
    }

    fn is_json_read(&self, id: NodeId) -> bool {
        matches!(self.method(id), Some((Some(_), "prop", [_]) | (None, "S" | "JSON", [_])))
    }

    /// The value that a node of Spin holds.
    fn json(&self, id: NodeId) -> Translated<String> {
        match self.method(id) {
            Some((Some(of), "prop", [key])) if let Some(name) = self.tree.string(key.value) => {
                Ok(format!("{}.{}", self.json(of)?, self.name(id, &name)?))
            }
            Some((None, "S" | "JSON", [text])) if let Some(text) = self.tree.string(text.value) => {
                Value::from_json(&text).map(|value| format!("{value:#}")).or_else(|_| self.refuse(id, "holds no JSON"))
            }
            Some((None, "S" | "JSON", [inner])) if self.kind(inner.value).is_none() => self.json(inner.value),
            _ => self.at_least(Precedence::Value, id).inspect(|_| self.assume(id, "JSON, and not a string of it")),
        }
    }
}
