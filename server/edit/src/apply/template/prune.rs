//! Removes what an element is not to have under its template.

use std::collections::BTreeSet;

use bpmn_model::{Element, Kind, Namespace};
use bpmn_template::{Host, Link, Plan, Spot, Stored};
use itertools::Itertools;

use super::write::name_of;
use crate::WarningCode;
use crate::apply::batch::Round;

pub(super) fn run<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, plan: &Plan<'_>) {
    let values = plan.values();
    let found = values.iter().filter_map(|&(binding, stored)| Some((binding, stored, binding.holder(element)?)));
    let (cleared, wanted): (Vec<_>, Vec<_>) = found.partition(|(_, stored, _)| **stored == Stored::Absent);
    let kept: BTreeSet<_> = wanted.iter().flat_map(|&(.., holder)| holder.ancestors().chain([holder])).collect();

    let mut removed = BTreeSet::new();
    for &(binding, _, holder) in &cleared {
        let is_whole = binding.has_own_holder() || (holder.is(Kind::ZeebeSubscription) && element.is(Kind::Event));
        match &binding.spot {
            _ if is_whole && !kept.contains(&holder) => _ = removed.insert(holder),
            Spot::Attribute(namespace, name) => round.xml.remove_attribute(holder, name_of(*namespace, name)),
            _ => {}
        }
    }
    // The plan has told of the values that it clears.
    let planned: BTreeSet<_> = cleared.iter().flat_map(|&(.., holder)| holder.ancestors().chain([holder])).collect();
    for item in plan.lists().iter().flat_map(|list| list.items(element)).filter(|item| !kept.contains(item)) {
        if !planned.contains(&item) && (item.attributes().next().is_some() || !item.text().trimmed().is_empty()) {
            let name = ["target", "key", "name"].into_iter().find_map(|name| item.value(name));
            let name = name.map(|name| format!(" `{name}`")).unwrap_or_default();
            let message = format!("{} lost its `{}`{name}", element.title(), item.xml().name());
            round.warn(WarningCode::PropertyDropped, element, message);
        }
        removed.insert(item);
    }
    let errors = removed.iter().filter(|item| item.is(Kind::CamundaErrorEventDefinition));
    let errors = errors.filter_map(|definition| definition.target("errorRef")).filter(is_used_once).collect_vec();
    let roots = [Kind::Message, Kind::Signal].into_iter().filter(|&root| plan.unlinks(root));
    let roots = roots.filter_map(|root| unlink(round, element, root)).collect_vec();
    add_emptied_containers(&mut removed);
    removed.into_iter().chain(errors).chain(roots).for_each(|gone| _ = round.xml.remove(gone));
}

/// Takes the reference to a message or signal away, and gives that if nothing else needs it.
fn unlink<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, kind: Kind) -> Option<Element<'m>> {
    let (holder, attribute) = Host::referrer(element, kind)?;
    round.xml.remove_attribute(holder, attribute);
    let root = holder.target(attribute)?;
    if root.vendor_attribute(Namespace::Zeebe, Link::ID).is_none() {
        let message = format!("{} lost its {}", element.title(), root.described());
        round.warn(WarningCode::PropertyDropped, element, message);
    }
    Some(root).filter(is_used_once)
}

pub(super) fn is_used_once(root: &Element<'_>) -> bool {
    root.referrers().len() == 1
}

fn add_emptied_containers(removed: &mut BTreeSet<Element<'_>>) {
    let mut open = removed.iter().filter_map(|element| element.parent()).dedup().collect_vec();
    while let Some(parent) = open.pop() {
        let is_container =
            (parent.is_foreign() || parent.is(Kind::ExtensionElements)) && parent.attributes().count() == 0;
        if is_container && parent.children().all(|child| removed.contains(&child)) && removed.insert(parent) {
            open.extend(parent.parent());
        }
    }
}
