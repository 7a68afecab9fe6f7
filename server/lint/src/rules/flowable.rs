//! What Flowable and Activiti refuse to deploy, or deploy and then run wrongly.
//!
//! The engine validates every process, executable or not, so these rules do too.

mod catches;
mod definitions;
mod flows;
mod ignored;
mod implementation;
mod juel;
mod listeners;
mod loops;
mod misspelt;
mod starts;
mod subscriptions;
mod typed_tasks;

#[cfg(test)]
mod tests;

use bpmn_edit::xml::Name;
use bpmn_model::{Element, FlowNode, Kind, Model};
use bpmn_semantics::flowable::{ACTIVITI, definitions, trigger};

use crate::Level;
use crate::context::Context;
use crate::rule::Check;

pub(super) static CHECKS: &[&Check] = &[
    &definitions::CHECK,
    &starts::CHECK,
    &flows::CHECK,
    &catches::CHECK,
    &subscriptions::CHECK,
    &implementation::CHECK,
    &typed_tasks::CHECK,
    &listeners::CHECK,
    &loops::CHECK,
    &juel::CHECK,
    &misspelt::CHECK,
    &ignored::CHECK,
];

fn nodes(model: &Model, kind: Kind) -> impl Iterator<Item = FlowNode<'_>> + Clone {
    model.all(kind).filter_map(Element::cast)
}

/// The events that act on a definition of this kind, each with it.
fn triggers(model: &Model, kind: Kind) -> impl Iterator<Item = (FlowNode<'_>, Element<'_>)> {
    of_events(model, kind).filter(|&(event, definition)| trigger(event) == Some(definition))
}

/// The definitions of this kind that the engine validates, each after its event.
fn of_events(model: &Model, kind: Kind) -> impl Iterator<Item = (FlowNode<'_>, Element<'_>)> {
    let with_event = |definition| Some((Element::owner(definition).cast::<FlowNode<'_>>()?, definition));
    model.all(kind).filter_map(with_event).filter(|&(event, it)| definitions(event).any(|known| known == it))
}

/// The extension elements of a kind, each after its host.
fn extensions(model: &Model, kind: Kind) -> impl Iterator<Item = (Element<'_>, Element<'_>)> {
    model.all(kind).filter_map(|extension| Some((extension.extension_host()?, extension)))
}

fn own_name(cx: &Context<'_>, name: &str) -> Name {
    Name::new(cx.engine().reads[0], name)
}

fn is_activiti(cx: &Context<'_>) -> bool {
    cx.engine().is_exactly(&ACTIVITI)
}

/// Whether the engine knows this trigger of Flowable's. Activiti passes over some.
fn is_known(cx: &Context<'_>, trigger: Element<'_>) -> bool {
    let only_in_flowable = [Kind::FlowableTrigger, Kind::ConditionalEventDefinition, Kind::EscalationEventDefinition];
    !is_activiti(cx) || !only_in_flowable.into_iter().any(|kind| trigger.is(kind))
}

/// For a fault that the engine finds only in some places. Elsewhere the file deploys, and fails when it runs.
fn refused_if(is_found: bool) -> Level {
    if is_found { Level::Refused } else { Level::Warning }
}

/// Some validators do not look into sub-processes.
fn is_at_top(element: Element<'_>) -> bool {
    element.is(Kind::Process) || element.parent().is_some_and(|parent| parent.is(Kind::Process))
}
