//! Writes the values of a plan, and creates what they need.

use bpmn_model::{Element, Kind, Namespace};
use bpmn_template::{Binding, Host, Link, Plan, Spot, Step, Stored};
use itertools::Itertools;

use super::prune::is_used_once;
use crate::apply::batch::Round;
use crate::apply::{Result, rename};
use crate::xml::{Name, NewElement, Place};

/// A value on its way down to its holder.
#[derive(Clone, Copy)]
struct Pending<'p> {
    steps: &'p [Step],
    binding: &'p Binding,
    stored: &'p Stored,
}

/// Creates the message, signal and errors that values go into.
pub(super) fn add_hosts<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, plan: &Plan<'_>) {
    let Some(definitions) = round.model.definitions() else { return };
    for host in wanted(plan).map(|value| &value.binding.host).unique() {
        // A message that others use too, and that is no template's, is left to them.
        let is_own =
            |root: &Element<'m>| is_used_once(root) || root.vendor_attribute(Namespace::Zeebe, Link::ID).is_some();
        let root = match host {
            Host::Root(kind) if host.find(element).filter(is_own).is_none() => {
                let Some((holder, attribute)) = Host::referrer(element, *kind) else { continue };
                let id = round.fresh_id(&round.style().stem((*kind).into(), element.name().or(element.id()), None));
                round.xml.set_attribute(holder, attribute, &id);
                let shared = host.find(element);
                let extensions = shared.and_then(|it| it.child(Kind::ExtensionElements)).map(NewElement::copy_of);
                let root = NewElement::new(*kind).attribute("id", id).children(extensions);
                root.optional_attribute("name", shared.and_then(Element::name))
            }
            Host::ErrorDefinition(prefix) if host.find(element).is_none() => {
                let id = format!("{prefix}{}", plan.id_suffix(prefix));
                round.memory.reserve(&id);
                let own_id = round.part_id(Kind::ErrorEventDefinition, &id);
                let definition = NewElement::new(Kind::CamundaErrorEventDefinition).attribute("id", own_id);
                round.xml.add_extension(element, definition.attribute("errorRef", &id));
                NewElement::new(Kind::Error).attribute("id", id)
            }
            _ => continue,
        };
        round.xml.insert(definitions, root, Place::Last);
    }
}

pub(super) fn set_values<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, plan: &Plan<'_>) {
    let changed = wanted(plan).filter(|value| !is_id(value.binding) && value.binding.read(element) != *value.stored);
    let hosted = changed.filter_map(|value| Some((value.binding.host.find(element)?, value)));
    for (host, values) in grouped(hosted) {
        write_into(round, host, &values);
    }
}

/// A template may bind the id, which others refer to.
pub(super) fn set_id<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, plan: &Plan<'_>) -> Result {
    for value in wanted(plan).filter(|value| is_id(value.binding) && value.stored.is_filled()) {
        value.binding.host.find(element).map(|host| rename::run(round, host, &value.stored.text())).transpose()?;
    }
    Ok(())
}

/// Puts Camunda 8's mappings into the template's order, since one may read what an earlier one sets.
pub(super) fn sort<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, plan: &Plan<'_>) {
    let holders =
        wanted(plan).filter(|value| value.binding.has_own_holder()).filter_map(|it| it.binding.holder(element));
    let holders = holders.filter(|holder| holder.namespace() == Namespace::Zeebe).unique();
    for (_, siblings) in grouped(holders.map(|holder| ((holder.parent(), holder.kind()), holder))) {
        round.xml.reorder(&siblings);
    }
}

pub(super) fn name_of(namespace: Namespace, local: &str) -> Name {
    if namespace == Namespace::None { local.into() } else { Name::new(namespace, local) }
}

fn wanted<'p>(plan: &'p Plan<'_>) -> impl Iterator<Item = Pending<'p>> {
    let present = plan.values().into_iter().filter(|(_, stored)| **stored != Stored::Absent);
    present.map(|(binding, stored)| Pending { steps: &binding.steps, binding, stored })
}

fn is_id(binding: &Binding) -> bool {
    binding.steps.is_empty() && binding.attribute() == Some("id")
}

fn write_into<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, values: &[Pending<'_>]) {
    for value in values.iter().filter(|value| value.steps.is_empty()) {
        match (&value.binding.spot, value.text()) {
            (Spot::Attribute(namespace, name), Some(text)) => {
                round.xml.set_attribute(element, name_of(*namespace, name), text)
            }
            (Spot::Attribute(namespace, name), None) => round.xml.remove_attribute(element, name_of(*namespace, name)),
            (Spot::Text, text) => round.xml.set_text(element, text.unwrap_or_default()),
            (Spot::Presence, _) => {}
        }
    }
    for (step, below) in by_next_step(values) {
        match step.find(element) {
            Some(child) => write_into(round, child, &below),
            None => round.xml.insert(element, build(step, &below), Place::Last),
        }
    }
}

fn build(step: &Step, values: &[Pending<'_>]) -> NewElement {
    let own = values.iter().filter(|value| value.steps.is_empty());
    let keys = step.attributes.iter().filter(|(_, value)| !value.is_empty()).cloned();
    let attributes = keys.chain(own.clone().filter_map(|value| Some((value.binding.attribute()?, value.text()?))));
    let rank = |name: &str| step.kind.attributes().iter().position(|spec| spec.name == name);
    let text = own.clone().find(|value| value.binding.spot == Spot::Text).and_then(Pending::text).or(step.text.clone());
    let element = NewElement::new(step.kind).text(text.unwrap_or_default());
    let element = if step.kind.is(Kind::Expression) { element.formal() } else { element };
    let element =
        attributes.sorted_by_key(|(name, _)| rank(name)).fold(element, |it, (name, value)| it.attribute(name, value));
    let below = by_next_step(values).into_iter().map(|(step, below)| build(step, &below));
    element.children(step.children.iter().map(|child| build(child, &[])).chain(below))
}

fn by_next_step<'p>(values: &[Pending<'p>]) -> Vec<(&'p Step, Vec<Pending<'p>>)> {
    let descend =
        |value: &Pending<'p>| value.steps.split_first().map(|(next, steps)| (next, Pending { steps, ..*value }));
    grouped(values.iter().filter_map(descend))
}

/// In the order in which the keys first come.
fn grouped<K: PartialEq, V>(pairs: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: Vec<(K, Vec<V>)> = Vec::new();
    for (key, value) in pairs {
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, group)) => group.push(value),
            None => groups.push((key, vec![value])),
        }
    }
    groups
}

impl Pending<'_> {
    /// What is to be written, if anything.
    fn text(&self) -> Option<String> {
        let text = self.stored.value()?.to_string();
        self.binding.implied().is_none_or(|implied| implied.to_string() != text).then_some(text)
    }
}
