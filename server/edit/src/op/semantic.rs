//! The ops that change the process.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FlowFields, NodeFields, Placement, TriggerFields, Values};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Add {
    #[serde(flatten)]
    pub node: NodeFields,
    #[serde(flatten)]
    pub place: Placement,
    /// Does nothing if `id` is there already.
    #[serde(default)]
    pub if_absent: bool,
    /// The text of an annotation.
    pub text: Option<String>,
    /// The elements of a new lane or group.
    #[serde(default)]
    pub members: Vec<String>,
    /// The process that a new pool shows.
    pub process: Option<String>,
    /// Gives a new pool no process.
    #[serde(default)]
    pub black_box: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Connect {
    pub source: String,
    pub target: String,
    pub name: Option<String>,
    pub id: Option<String>,
    pub condition: Option<String>,
    /// The language of the condition.
    pub language: Option<String>,
    /// Makes the flow the default of its source.
    #[serde(default)]
    pub default: bool,
    /// The name or id of a message flow's message, which is created if need be.
    pub message: Option<String>,
    /// Does nothing if the two are linked already.
    #[serde(default)]
    pub if_absent: bool,
    /// An alias for the new flow or association.
    #[serde(rename = "as")]
    pub alias: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Remove {
    pub ids: Vec<String>,
    /// Leads the incoming flows on to the successor. True unless given.
    pub bridge: Option<bool>,
    /// Bridges a parallel or inclusive join too.
    #[serde(default)]
    pub bridge_all: bool,
    /// Also deletes what only this element reaches, and bridges nothing.
    #[serde(default)]
    pub with_branch: bool,
    /// Skips ids that are not there.
    #[serde(default)]
    pub if_exists: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Move {
    pub ids: Vec<String>,
    #[serde(flatten)]
    pub place: Placement,
    #[serde(flatten)]
    pub into: FlowFields,
    /// The new lane. Alone, it changes no flow.
    pub lane: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Retype {
    pub id: String,
    /// An event keeps its trigger unless this names one; `:none` drops it.
    pub kind: String,
    #[serde(flatten)]
    pub trigger: TriggerFields,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Set {
    pub id: String,
    /// Keys such as `name`, `id`, `condition` or `camunda:topic`. An empty value removes.
    #[serde(default)]
    pub values: Values,
    /// Keys to remove.
    #[serde(default)]
    pub unset: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Ext {
    pub id: String,
    pub action: ExtAction,
    /// A prefixed name or a path, with selectors: `zeebe:input[target=x]`, `camunda:formData/camunda:formField[0]`.
    #[serde(rename = "type")]
    pub path: Option<String>,
    #[serde(default)]
    pub attrs: Values,
    /// The text of the new element.
    pub body: Option<String>,
    /// The elements to add, as XML, in place of `attrs` and `body`.
    pub xml: Option<String>,
    /// Replaces an element that may be there only once.
    #[serde(default)]
    pub replace: bool,
    /// Which of several matches to remove, or where among its like to add, from 0.
    pub index: Option<usize>,
    /// The nested element that holds the extension: `definition`, `definition[n]`, `loop` or `condition`.
    pub slot: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ExtAction {
    #[default]
    Add,
    Remove,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Template {
    pub id: String,
    /// The id of the template.
    pub template: String,
    /// The newest that runs on the file's engine, unless given.
    pub version: Option<i64>,
    /// Values by the ids of the template's properties. They are set afterwards, in the template's order.
    #[serde(default)]
    pub values: Values,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Split {
    pub after: String,
    pub branches: Vec<Branch>,
    /// A kind of gateway. Exclusive unless given.
    pub kind: Option<String>,
    pub name: Option<String>,
    pub id: Option<String>,
    /// An alias for the gateway.
    #[serde(rename = "as")]
    pub alias: Option<String>,
    /// Joins the branches before the old successor. True unless given.
    pub join: Option<bool>,
    pub join_id: Option<String>,
    pub join_name: Option<String>,
    /// An alias for the join.
    pub join_as: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Branch {
    #[serde(flatten)]
    pub flow: FlowFields,
    /// A chain of new nodes. With none, the branch is a direct flow.
    #[serde(default)]
    pub nodes: Vec<NodeFields>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Wrap {
    pub ids: Vec<String>,
    pub name: Option<String>,
    pub id: Option<String>,
    /// An alias for the new sub-process.
    #[serde(rename = "as")]
    pub alias: Option<String>,
}

/// Exactly one of the lists is given. What it leaves out follows, in the old order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    /// The node, the owner of the lanes, or the collaboration.
    pub id: String,
    /// The node's outgoing flows.
    #[serde(default)]
    pub flows: Vec<String>,
    #[serde(default)]
    pub lanes: Vec<String>,
    #[serde(default)]
    pub pools: Vec<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Drag {
    pub ids: Vec<String>,
    /// Pixels to the right.
    #[serde(default)]
    pub dx: f64,
    /// Pixels downwards.
    #[serde(default)]
    pub dy: f64,
}
