//! What Camunda 7, CIB seven and Operaton refuse to deploy, or deploy and then run wrongly.

mod calls;
mod catches;
mod compensation;
mod definitions;
mod errors;
mod flows;
mod gateways;
mod ignored;
mod implementation;
mod juel;
mod listeners;
mod mappings;
mod starts;
mod subscriptions;
mod timers;
mod user_tasks;

#[cfg(test)]
mod tests;

use bpmn_edit::xml::Name;
use bpmn_model::{Attribute, Element, FlowNode, Kind, Model, Namespace};
use rustc_hash::FxHashSet;

use crate::rule::Check;

pub(super) static CHECKS: &[&Check] = &[
    &definitions::CHECK,
    &starts::CHECK,
    &flows::CHECK,
    &gateways::CHECK,
    &catches::CHECK,
    &subscriptions::CHECK,
    &timers::CHECK,
    &errors::CHECK,
    &compensation::CHECK,
    &implementation::CHECK,
    &listeners::CHECK,
    &calls::CHECK,
    &mappings::CHECK,
    &user_tasks::CHECK,
    &juel::CHECK,
    &ignored::CHECK,
];

/// The elements of a kind that the engine reads.
fn deployed(model: &Model, kind: Kind) -> impl Iterator<Item = Element<'_>> {
    model.all(kind).filter(|&element| is_deployed(element))
}

fn deployed_nodes(model: &Model, kind: Kind) -> impl Iterator<Item = FlowNode<'_>> {
    deployed(model, kind).filter_map(Element::cast)
}

/// The vendor's elements of a kind that the engine reads, each after its host.
fn extensions(model: &Model, kind: Kind) -> impl Iterator<Item = (Element<'_>, Element<'_>)> {
    deployed(model, kind).filter_map(|extension| Some((extension.extension_host()?, extension)))
}

/// The engine skips what it does not support, with all inside, and takes only the word `true` for executable.
fn is_deployed(element: Element<'_>) -> bool {
    let mut around = std::iter::once(element).chain(element.ancestors());
    let stop = around.find(|found| found.kind() == Kind::Process || is_unsupported(*found));
    stop.is_some_and(|stop| stop.value("isExecutable") == Some("true"))
}

fn is_unsupported(element: Element<'_>) -> bool {
    matches!(element.kind(), Kind::AdHocSubProcess | Kind::ComplexGateway)
}

fn camunda<'m>(element: Element<'m>, name: &str) -> Option<Attribute<'m>> {
    element.vendor_attribute(Namespace::Camunda, name)
}

fn camunda_name(name: &str) -> Name {
    Name::new(Namespace::Camunda, name)
}

fn is_set(element: Element<'_>, flag: &str) -> bool {
    camunda(element, flag).is_some_and(|flag| flag.as_str() == "true")
}

fn is_multi_instance(activity: Element<'_>) -> bool {
    activity.is(Kind::Activity) && activity.child(Kind::MultiInstanceLoopCharacteristics).is_some()
}

/// The one definition of an event that the engine acts on. It tries the kinds in a fixed order.
fn trigger(event: FlowNode<'_>) -> Option<Element<'_>> {
    use Kind::{
        CancelEventDefinition as Cancel, CompensateEventDefinition as Compensate,
        ConditionalEventDefinition as Conditional, ErrorEventDefinition as Error,
        EscalationEventDefinition as Escalation, LinkEventDefinition as Link, MessageEventDefinition as Message,
        SignalEventDefinition as Signal, TerminateEventDefinition as Terminate, TimerEventDefinition as Timer,
    };
    let order: &[Kind] = match event.kind() {
        Kind::StartEvent if event.starts_process() => &[Timer, Message, Signal, Conditional],
        Kind::StartEvent => &[Error, Message, Signal, Timer, Compensate, Escalation, Conditional],
        Kind::IntermediateCatchEvent => &[Timer, Signal, Message, Link, Conditional],
        Kind::IntermediateThrowEvent => &[Link, Signal, Compensate, Message, Escalation],
        Kind::EndEvent => &[Error, Cancel, Terminate, Message, Signal, Compensate, Escalation],
        Kind::BoundaryEvent => &[Timer, Error, Signal, Cancel, Compensate, Message, Escalation, Conditional],
        _ => return None,
    };
    let ranked =
        event.children().filter_map(|child| Some((order.iter().position(|&kind| kind == child.kind())?, child)));
    ranked.min().map(|(_, definition)| definition)
}

fn has_trigger(event: FlowNode<'_>, kind: Kind) -> bool {
    trigger(event).is_some_and(|definition| definition.is(kind))
}

/// The events that act on a definition of this kind, each with it. A start that may have none is left out.
fn triggers(model: &Model, kind: Kind) -> impl Iterator<Item = (FlowNode<'_>, Element<'_>)> {
    deployed(model, kind).filter_map(|definition| {
        let event: FlowNode<'_> = definition.parent()?.cast()?;
        let scope = event.parent()?;
        let may_have_one = !event.is(Kind::StartEvent) || scope.is(Kind::Process) || scope.is_event_sub_process();
        (may_have_one && trigger(event) == Some(definition)).then_some((event, definition))
    })
}

/// What an attribute names by its bare id: the engine does not resolve a prefix.
fn named<'m>(holder: Element<'m>, attribute: &str) -> Option<Element<'m>> {
    holder.target(attribute).filter(|target| target.id() == holder.value(attribute).map(str::trim))
}

/// Tells whether an attribute names any `id` at all. For the engine, those in vendor content count too.
#[derive(Default)]
struct AnyId<'m>(Option<FxHashSet<&'m str>>);

impl<'m> AnyId<'m> {
    fn is_named(&mut self, holder: Element<'m>, attribute: &str) -> bool {
        let Some(id) = holder.value(attribute) else { return false };
        let all = || holder.model().elements().filter_map(|element| element.value("id")).collect();
        (holder.target(attribute).is_some() && !id.contains(':')) || self.0.get_or_insert_with(all).contains(id)
    }
}
