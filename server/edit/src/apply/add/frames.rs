//! New pools and lanes.

use bpmn_model::{Element, Kind, Lane};
use itertools::Itertools;

use super::begin;
use crate::ErrorCode;
use crate::apply::batch::{Batch, Round, id_of, listed, refusal, refuse_as_not};
use crate::apply::{Result, lanes, place};
use crate::op::Add;
use crate::xml::{NewElement, Place};

pub(super) fn pool(round: &mut Round<'_, '_>, op: &Add) -> Result<String> {
    let (model, name) = (round.model, op.node.name.as_deref());
    let definitions = model.definitions().ok_or_else(|| crate::EditError::usage("The file is not BPMN"))?;
    let (id, pool) =
        begin(round, Kind::Participant, &op.node, |style| style.stem(Kind::Participant.into(), name, None))?;
    let mut unpooled = if model.all(Kind::Participant).len() == 0 { drawn_process(round, op)? } else { None };
    let process = match &op.process {
        Some(name) => Some(free_process(round, name)?.to_owned()),
        None if op.black_box => None,
        None => Some(unpooled.map(|process| id_of(process).to_owned()).unwrap_or_else(|| {
            let id = round.fresh_id(&round.style().stem(Kind::Process.into(), name, None));
            let place = model.all(Kind::Process).next_back().map_or(Place::Last, Place::After);
            round.xml.insert(
                definitions,
                NewElement::new(Kind::Process).attribute("id", &id).attribute("isExecutable", "false"),
                place,
            );
            id
        })),
    };
    // A diagram of a collaboration shows no process that has no pool.
    unpooled.take_if(|unpooled| unpooled.id() == process.as_deref());
    let mut pools = Vec::from_iter(unpooled.map(|process| pool_for(round, process)));
    pools.push(pool.optional_attribute("processRef", process));

    let collaborations = model.all(Kind::Collaboration).filter(|found| found.kind() == Kind::Collaboration);
    match collaborations.min_by_key(|found| found.own_plane().is_none()) {
        Some(collaboration) => pools.into_iter().for_each(|pool| round.xml.insert(collaboration, pool, Place::Last)),
        None => {
            let collaboration =
                NewElement::new(Kind::Collaboration).attribute("id", round.part_id(Kind::Collaboration, &id));
            let place = model.all(Kind::Process).next().map_or(Place::Last, Place::Before);
            round.xml.insert(definitions, collaboration.children(pools), place);
        }
    }
    Ok(id)
}

/// The process that the first pool is for: the only one, or the one of the first diagram.
fn drawn_process<'m>(round: &Round<'_, 'm>, op: &Add) -> Result<Option<Element<'m>>> {
    let drawn = round.model.planes().filter_map(|plane| plane.depicted()).find(|shown| shown.is(Kind::Process));
    match round.model.all(Kind::Process).filter(|process| process.id().is_some()).at_most_one() {
        Ok(only) => Ok(only),
        Err(_) if drawn.is_some() || op.process.is_some() || op.black_box => Ok(drawn),
        Err(all) => {
            let error = crate::EditError::new(ErrorCode::AmbiguousScope, "The file has several processes");
            Err(error.with_hint(format!("Give `process`, with one of {}", listed(all))))
        }
    }
}

fn free_process<'m>(round: &Round<'_, 'm>, name: &str) -> Result<&'m str> {
    let process = round.find(name)?;
    match process.pool() {
        _ if !process.is(Kind::Process) => Err(refuse_as_not(process, "a process")),
        Some(pool) => Err(refusal(
            ErrorCode::InvalidPlacement,
            process,
            &format!("has {} already", pool.described()),
            "Leave `process` out",
        )),
        None => Ok(id_of(process)),
    }
}

fn pool_for(round: &mut Round<'_, '_>, process: Element<'_>) -> NewElement {
    let id = round.part_id(Kind::Participant, id_of(process));
    round.note(format!("{} got the pool `{id}`, to stay in the diagram", process.title()));
    let pool = NewElement::new(Kind::Participant).attribute("id", id).optional_attribute("name", process.name());
    pool.attribute("processRef", id_of(process))
}

pub(super) fn lane(batch: &mut Batch<'_>, op: &Add) -> Result<String> {
    let id = batch.round(|round| empty_lane(round, op))?;
    batch.round(|round| {
        let lane: Lane<'_> = round.find_as(&id)?;
        let members: Vec<_> = op.members.iter().map(|member| round.node(member)).try_collect()?;
        // A boundary event goes with its host.
        let free = members.iter().unique().filter(|member| member.host().is_none_or(|host| !members.contains(&host)));
        free.into_iter().try_for_each(|&member| lanes::move_into(round, member, lane))
    })?;
    Ok(id)
}

/// The first lane of its parent covers all of it, so it takes what is there unless `members` says otherwise.
fn empty_lane(round: &mut Round<'_, '_>, op: &Add) -> Result<String> {
    let parent = match op.place.within.as_deref().map(|name| round.find(name)).transpose()? {
        Some(lane) if lane.is(Kind::Lane) => lane,
        Some(container) => place::scope_of(container)?,
        None => place::only_process(round)?,
    };
    let (id, mut lane) =
        begin(round, Kind::Lane, &op.node, |style| style.stem(Kind::Lane.into(), op.node.name.as_deref(), None))?;
    if parent.lanes().next().is_none() && op.members.is_empty() {
        let content = parent.nodes().map(Element::from).chain(parent.targets(Kind::FlowNodeRef));
        lane = lane.children(content.filter(|node| node.id().is_some()).map(lanes::entry));
    }
    match parent.child(Kind::LaneSet) {
        Some(set) => round.xml.insert(set, lane, Place::Last),
        None => {
            let set = NewElement::new(if parent.is(Kind::Lane) { Kind::ChildLaneSet } else { Kind::LaneSet });
            let set = set.attribute("id", round.part_id(Kind::LaneSet, id_of(parent)));
            round.xml.insert(parent, set.child(lane), Place::Last);
        }
    }
    Ok(id)
}
