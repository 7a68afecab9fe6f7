//! New data objects, data stores, annotations and groups.

use bpmn_model::{Element, Kind};
use itertools::Itertools;

use super::begin;
use crate::apply::batch::{Round, id_of};
use crate::apply::category::new_category;
use crate::apply::{Result, place};
use crate::op::Add;
use crate::xml::{NewElement, Place};

pub(super) fn add(round: &mut Round<'_, '_>, op: &Add, kind: Kind) -> Result<String> {
    let container = op.place.within.as_deref().map(|name| round.find(name)).transpose()?;
    let members: Vec<_> = op.members.iter().map(|member| round.find(member)).try_collect()?;
    let linked = op.node.to.as_deref().map(|name| round.find(name)).transpose()?;
    let parent = parent(round, kind, container, members.iter().copied().chain(linked))?;
    let label = op.text.as_deref().or(op.node.name.as_deref()).filter(|label| !label.is_empty());
    let (id, mut element) = begin(round, kind, &op.node, |style| style.stem(kind.into(), label, None))?;
    let mut companion = None;
    match kind {
        Kind::DataObjectReference => {
            let object = round.part_id(Kind::DataObject, &id);
            companion = Some(NewElement::new(Kind::DataObject).attribute("id", &object));
            element = element.attribute("dataObjectRef", object);
        }
        Kind::TextAnnotation => element = element.children(label.map(|text| NewElement::new(Kind::Text).text(text))),
        Kind::Group if label.is_some() || !members.is_empty() => {
            let value = new_category(round, &id, label);
            for &member in members.iter().unique().filter(|member| member.is(Kind::FlowElement)) {
                round.xml.insert(member, NewElement::new(Kind::CategoryValueRef).text(&value), Place::Last);
            }
            round
                .memory
                .hints
                .members
                .push((id.clone(), members.iter().map(|&member| id_of(member).to_owned()).collect()));
            element = element.attribute("categoryValueRef", value);
        }
        _ => {}
    }
    for new in [element].into_iter().chain(companion) {
        round.xml.insert(parent, new, Place::Last);
    }
    if let Some(frame) = container
        .map(|container| container.pool().filter(|_| container.is(Kind::Process)).map_or(container, Into::into))
    {
        round.memory.hints.inside.push((id.clone(), id_of(frame).to_owned()));
    }
    Ok(id)
}

/// Without a container, it goes where the elements are that it is about. Only artifacts can lie between pools.
fn parent<'m>(
    round: &Round<'_, 'm>,
    kind: Kind,
    container: Option<Element<'m>>,
    subjects: impl Iterator<Item = Element<'m>>,
) -> Result<Element<'m>> {
    let is_artifact = kind.is(Kind::Artifact);
    if let Some(container) = container {
        return if is_artifact && container.is(Kind::Collaboration) {
            Ok(container)
        } else {
            place::scope_of(container)
        };
    }
    let shared = subjects.map(Element::scope).all_equal_value().ok().flatten();
    let between_pools = |error| round.model.all(Kind::Collaboration).find(|_| is_artifact).ok_or(error);
    shared.map_or_else(|| place::only_process(round).or_else(between_pools), Ok)
}
