//! What Camunda 8 refuses to deploy, or deploys and then runs wrongly.

mod agents;
mod catches;
mod events;
mod extensions;
mod feel;
mod flows;
mod ignored;
mod implementation;
mod jobs;
mod listeners;
mod loops;
mod mappings;
mod messages;
mod migration;
mod outdated;
mod scopes;
mod secrets;
mod user_tasks;
mod version;

#[cfg(test)]
mod tests;

use bpmn_model::{Element, FlowNode, Kind, Model, marks};
use bpmn_semantics::camunda8::is_deployed;

use crate::Level;
use crate::rule::Check;

pub(super) static CHECKS: &[&Check] = &[
    &scopes::CHECK,
    &version::CHECK,
    &events::CHECK,
    &catches::CHECK,
    &flows::CHECK,
    &messages::CHECK,
    &implementation::CHECK,
    &jobs::CHECK,
    &agents::CHECK,
    &extensions::CHECK,
    &mappings::CHECK,
    &user_tasks::CHECK,
    &listeners::CHECK,
    &loops::CHECK,
    &feel::CHECK,
    &secrets::CHECK,
    &outdated::CHECK,
    &ignored::CHECK,
    &migration::CHECK,
];

/// The elements of a kind that the engine validates: all but those in a process that is not executable.
fn deployed(model: &Model, kind: Kind) -> impl Iterator<Item = Element<'_>> {
    model.all(kind).filter(|&element| is_deployed(element))
}

fn deployed_nodes(model: &Model, kind: Kind) -> impl Iterator<Item = FlowNode<'_>> {
    model.all(kind).filter(|element| element.is_executable()).filter_map(Element::cast)
}

/// The events with a definition of this kind, each with it.
fn triggers(model: &Model, kind: Kind) -> impl Iterator<Item = (FlowNode<'_>, Element<'_>)> {
    let definitions = model.all(kind).filter(|definition| definition.is_executable());
    definitions.filter_map(|definition| Some((definition.parent()?.cast()?, definition)))
}

/// The expression in a value, if it is not static.
fn as_feel(value: &str) -> Option<&str> {
    marks::feel_in(value).filter(|expression| !expression.is_empty())
}

/// For a fault that the engine does not always notice: its validators see only the flows that a node lists, for one.
fn refused_if(is_noticed: bool) -> Level {
    if is_noticed { Level::Refused } else { Level::Warning }
}
