//! Groups of fields that several ops share.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// What a new element is, wherever it goes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeFields {
    /// Such as `userTask`, `exclusiveGateway` or `boundaryEvent:timer`.
    pub kind: String,
    pub name: Option<String>,
    /// Made from the name, in the file's style, unless given.
    pub id: Option<String>,
    #[serde(flatten)]
    pub trigger: TriggerFields,
    /// The flow into the new node.
    #[serde(flatten)]
    pub into: FlowFields,
    /// Also adds a flow to this node.
    pub to: Option<String>,
    /// The anchor's lane, unless given.
    pub lane: Option<String>,
    /// Documentation.
    pub doc: Option<String>,
    /// Further properties, as for the op `set`.
    #[serde(default)]
    pub set: Values,
    /// Draws a sub-process collapsed.
    #[serde(default)]
    pub collapsed: bool,
    /// An alias for the new element.
    #[serde(rename = "as")]
    pub alias: Option<String>,
    /// An alias for the flow into it.
    pub flow_as: Option<String>,
    /// An alias for the flow out of it.
    pub out_as: Option<String>,
    /// An alias for its message, error, signal or escalation.
    pub ref_as: Option<String>,
}

/// Where a node goes: one of these, or `after` with `before`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Placement {
    /// After this node: into its only outgoing flow, or as a new branch of a gateway.
    pub after: Option<String>,
    /// Before this node: into its only incoming flow, or as a new way into a gateway.
    pub before: Option<String>,
    /// Into this sequence flow.
    pub flow: Option<String>,
    /// Into this process, sub-process, pool or lane, without flows.
    #[serde(rename = "in")]
    pub within: Option<String>,
    /// On the border of this activity.
    pub on: Option<String>,
}

/// Properties of the flow into a node.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct FlowFields {
    /// The name of the flow into the node.
    pub flow_name: Option<String>,
    /// The id of the flow into the node.
    pub flow_id: Option<String>,
    /// The condition of the flow into the node.
    pub condition: Option<String>,
    /// The language of the condition.
    pub language: Option<String>,
    /// Makes the flow into the node the default of its source.
    #[serde(default)]
    pub default: bool,
}

/// The details of an event's trigger.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TriggerFields {
    /// A cycle (`R…`), a duration (`P…`) or else a date.
    pub timer: Option<String>,
    pub timer_kind: Option<TimerKind>,
    /// The name or id of a message, which is created if need be.
    pub message: Option<String>,
    /// The name or id of an error, which is created if need be.
    pub error: Option<String>,
    /// The name or id of a signal, which is created if need be.
    pub signal: Option<String>,
    /// The name or id of an escalation, which is created if need be.
    pub escalation: Option<String>,
    pub error_code: Option<String>,
    pub escalation_code: Option<String>,
    /// The condition of a conditional event.
    pub when: Option<String>,
    /// The name that pairs link events.
    pub link: Option<String>,
    /// Lets the host, or the scope of an event sub-process, go on running.
    pub non_interrupting: Option<bool>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum TimerKind {
    Date,
    Duration,
    Cycle,
}

/// Keys and values, in the order given. Numbers and booleans count as their text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Map<String, Value>", into = "Map<String, Value>")]
#[schemars(!from, !into)]
pub struct Values(#[schemars(with = "BTreeMap<String, Scalar>")] pub Vec<(String, String)>);

struct Scalar;

impl JsonSchema for Scalar {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Scalar".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "type": ["string", "number", "boolean", "null"] })
    }
}

impl Values {
    pub fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().rfind(|(known, _)| known == key).map(|(_, value)| value.as_str())
    }
}

impl<K: Into<String>, V: Into<String>> FromIterator<(K, V)> for Values {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

impl From<Map<String, Value>> for Values {
    fn from(map: Map<String, Value>) -> Self {
        let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        map.into_iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key, text(value))).collect()
    }
}

impl From<Values> for Map<String, Value> {
    fn from(values: Values) -> Self {
        values.0.into_iter().map(|(key, value)| (key, value.into())).collect()
    }
}
