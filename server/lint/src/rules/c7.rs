//! What Camunda 7 and its forks refuse to deploy, or deploy and then run wrongly.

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
mod lengths;
mod listeners;
mod mappings;
mod starts;
mod subscriptions;
mod timers;
mod user_tasks;

#[cfg(test)]
mod tests;

use bpmn_edit::xml::Name;
use bpmn_model::{Element, FlowNode, Kind, Model, Namespace};
use bpmn_semantics::camunda7::{is_deployed, trigger};
use rustc_hash::FxHashSet;

pub(super) use self::definitions::is_time_to_live;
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
    &lengths::CHECK,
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

fn camunda_name(name: &str) -> Name {
    Name::new(Namespace::Camunda, name)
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
