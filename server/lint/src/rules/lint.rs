//! The rules of bpmnlint, under their own names and on the elements that it names.
//!
//! bpmnlint often reports one fault several times. A rule does the same only where settings ask for it by name.

mod connections;
mod drawing;
mod events;
mod flows;
mod gateways;
mod global;
mod labels;
mod scopes;

#[cfg(test)]
mod tests;

use bpmn_model::{Element, FlowNode, Kind};

use crate::rule::Check;

pub(super) static CHECKS: &[&Check] = &[
    &scopes::CHECK,
    &connections::CHECK,
    &gateways::CHECK,
    &flows::CHECK,
    &events::CHECK,
    &labels::CHECK,
    &global::CHECK,
    &drawing::CHECK,
];

fn definition(event: FlowNode<'_>, kind: Kind) -> Option<Element<'_>> {
    event.event_definitions().find(|definition| definition.is(kind))
}

fn is_blank(event: FlowNode<'_>) -> bool {
    event.event_definitions().next().is_none()
}
