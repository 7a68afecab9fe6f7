//! What a BPMN file holds: typed elements, ids and references, the flow graph and the diagram.
//!
//! [`Model::parse`] takes any text and tolerates whatever is missing. The model is immutable, and read through small
//! `Copy` handles: [`Element`] for anything, and [`FlowNode`], [`SequenceFlow`], [`Shape`] and the like where the kind
//! is known. Names resolve by namespace URI and flows by their own ends; prefixes and the `incoming` and `outgoing`
//! lists are only spelling.

#[macro_use]
mod typed;

mod collaboration;
mod comment;
mod diagram;
mod element;
mod flow;
mod format;
mod groups;
mod link;
pub mod marks;
mod memo;
mod mention;
mod model;
mod namespace;
pub mod query;
mod reference;
mod released;
mod sample;
pub mod schema;
mod signature;
mod suggest;
mod version;
pub mod wording;

#[cfg(test)]
mod tests;

pub use bpmn_syntax::{ElementId, TextRange, TextSize, Value};
pub use collaboration::{Lane, Participant};
pub use comment::IGNORE_MARKER;
pub use diagram::{Bounds, Edge, Plane, Shape};
pub use element::{Attribute, Element};
pub use flow::{FlowNode, SequenceFlow};
pub use format::Format;
pub use groups::Groups;
pub use link::{Link, Role, Subject};
pub use mention::Mention;
pub use model::Model;
pub use namespace::Namespace;
pub use reference::Reference;
#[allow(deprecated)]
pub use released::{Engine, Platform};
pub use sample::{sample, sample_diagram, sample_flows};
pub use schema::Kind;
pub use signature::{Evidence, Signature};
pub use suggest::{closest, suggestion};
pub use typed::Typed;
pub use version::Version;
