//! The ops of a batch, as JSON spells them. Their comments are the descriptions in the published schema.
//!
//! Wherever an op takes an id, it also takes an alias (`$name`) that an earlier op of the batch has made.

mod fields;
mod format;
mod kind;
mod read;
mod semantic;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use fields::{FlowFields, NodeFields, Placement, TimerKind, TriggerFields, Values};
pub use format::{
    Align, Axis, Bend, Color, Compact, Distance, FormatOp, Label, LabelSide, Paint, Place, Resize, Route, Selection,
    Shift, Side, Space, Tidy,
};
pub use kind::KindName;
pub(crate) use kind::{trigger_name, trigger_named, unknown};
pub use read::{MAX_OPS, read_ops, schema};
pub use semantic::{
    Add, Branch, Connect, Drag, Ext, ExtAction, Move, Order, Remove, Retype, Set, Split, Template, Wrap,
};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "camelCase")]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "most ops of a batch are the largest, `add`")]
pub enum Op {
    /// Creates an element and wires it in.
    Add(Add),
    /// Links two elements with the kind of flow or association that fits them.
    Connect(Connect),
    /// Deletes elements with all that depends on them, and bridges the gap.
    Remove(Remove),
    /// Puts nodes elsewhere in the flow, or into another lane.
    Move(Move),
    /// Changes the kind of an activity or gateway, or the trigger of an event.
    Retype(Retype),
    /// Sets and removes properties.
    Set(Set),
    /// Adds and removes extension elements.
    Ext(Ext),
    /// Applies an element template, or moves an element to another version of one.
    Template(Template),
    /// Adds a gateway with branches, and joins them again.
    Split(Split),
    /// Puts a run of nodes with one way in and one way out into a new sub-process.
    Wrap(Wrap),
    /// Reorders outgoing flows, lanes or pools.
    Order(Order),
    /// Moves shapes by pixels. One that lands in another lane, pool or sub-process goes there in the process too.
    Drag(Drag),
    #[serde(untagged)]
    Format(FormatOp),
}

impl Op {
    /// The op `set` for one key.
    pub fn set(id: &str, key: &str, value: &str) -> Self {
        Self::Set(Set { id: id.to_owned(), values: Values::from_iter([(key, value)]), unset: Vec::new() })
    }

    /// The op `template` for just this version, without values.
    pub fn template(id: &str, template: &bpmn_template::Template) -> Self {
        let (template, version) = (template.id.clone(), template.version);
        Self::Template(Template { id: id.to_owned(), template, version, values: Values::default() })
    }
}
