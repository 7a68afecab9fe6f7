//! The op `move`: takes nodes out of the flow, carries them to another scope if need be, and wires them in again.

use std::collections::BTreeSet;

use bpmn_model::{Element, FlowNode, Kind, SequenceFlow, query};
use itertools::Itertools;

use super::batch::{Batch, Round, id_of, refusal, refuse_fields};
use super::bridge::{self, Bridging, Nodes};
use super::place::{self, Spot, Wiring, refuse_flow_fields};
use super::{Result, connect, flows, lanes, remove, trigger};
use crate::op::{FlowFields, KindName, Move, Placement};
use crate::xml::Place;
use crate::{EditError, ErrorCode};

pub(super) fn run(batch: &mut Batch<'_>, op: &Move) -> Result {
    let ids: Vec<_> = op.ids.iter().map(|id| batch.id(id)).try_collect()?;
    let ids: Vec<_> = ids.into_iter().unique().collect();
    if op.place == Placement::default() || op.place.on.is_some() || op.place.within.is_some() {
        refuse_flow_fields(&op.into)?;
    }
    let mut lane = op.lane.clone();
    match &op.place {
        Placement { after: None, before: None, flow: None, on: None, within: None } if lane.is_none() => {
            return Err(EditError::usage("The op does not say where to")
                .with_hint("Give `after`, `before`, `flow`, `in`, `on` or `lane`"));
        }
        Placement { after: None, before: None, flow: None, on: None, within: None } => {}
        Placement { on: Some(_), .. } => batch.round(|round| reattach(round, &ids, op))?,
        _ => lane = relocate(batch, &ids, op)?.filter(|_| lane.is_none()).or(lane),
    }
    let Some(lane) = lane else { return Ok(()) };
    batch.round(|round| {
        let lane = round.find_as(&lane)?;
        let nodes: Nodes<'_> = match op.lane {
            Some(_) => ids.iter().map(|id| round.node(id)).try_collect()?,
            None => ids.iter().filter_map(|id| round.node(id).ok()).collect(),
        };
        let mut free = nodes.iter().filter(|node| node.host().is_none_or(|host| !nodes.contains(&host)));
        free.try_for_each(|&node| lanes::move_into(round, node, lane))
    })
}

/// The result is the lane that the new place calls for, if any.
fn relocate(batch: &mut Batch<'_>, ids: &[String], op: &Move) -> Result<Option<String>> {
    let Detached { scope, crosses, spare, lane } = batch.round(|round| detach(round, ids, op))?;
    if crosses {
        batch.round(|round| {
            carry(round, &elements(round, ids)?, round.find(&scope)?);
            Ok(())
        })?;
    }
    batch.round(|round| {
        let nodes: Vec<FlowNode<'_>> = elements(round, ids)?.into_iter().filter_map(Element::cast).collect();
        let spare = spare.map(|id| round.find_as(&id)).transpose()?;
        wire(round, &nodes, Spot::find(round, &op.place)?, &op.into, spare)
    })?;
    Ok(lane)
}

struct Detached {
    scope: String,
    /// Whether anything goes into another scope.
    crosses: bool,
    /// The old flow out, which is to be used again.
    spare: Option<String>,
    lane: Option<String>,
}

fn detach(round: &mut Round<'_, '_>, ids: &[String], op: &Move) -> Result<Detached> {
    let (moved, spot) = (elements(round, ids)?, Spot::find(round, &op.place)?);
    moved.iter().try_for_each(|&element| check_movable(element, &moved, spot))?;
    let crosses = moved.iter().any(|element| element.parent() != Some(spot.scope));
    let is_loose = spot.wiring == Wiring::Loose;
    let leaving = moved.iter().filter(|element| !is_loose || element.parent() != Some(spot.scope));
    let nodes: Nodes<'_> = leaving.copied().filter_map(Element::cast).collect();
    let gap = bridge::with_boundary_events(nodes.iter().copied());
    let kept = bridge::close(round, &gap, if is_loose { Bridging::Plain } else { Bridging::Strict }, |_| false)?;

    // The path of a boundary event stays attached, unless it is left behind in another scope.
    let ways_out = bridge::exits(&gap)
        .into_iter()
        .filter(|exit| crosses || exit.source().is_some_and(|source| source.host().is_none()));
    let mut cut: Vec<_> =
        bridge::entries(&gap).into_iter().filter(|entry| !kept.contains(entry)).chain(ways_out).collect();
    if let Wiring::Splice(flow) = spot.wiring
        && op.place.flow.is_some()
        && cut.contains(&flow)
    {
        return Err(refusal(
            ErrorCode::InvalidPlacement,
            flow,
            "goes away with the move",
            "Name a flow between nodes that stay",
        ));
    }
    let needs_way_out = matches!(spot.wiring, Wiring::Splice(_) | Wiring::Prepend(_));
    let tail = run_ends(&moved.iter().copied().filter_map(Element::cast).collect_vec(), None).map(|(_, tail)| tail);
    let spare = cut
        .iter()
        .position(|flow| round.options.keep_flow_ids && needs_way_out && flow.source() == tail && flow.id().is_some());
    let spare = spare.map(|index| cut.remove(index));
    if let Some((spare, tail)) = spare.zip(tail) {
        round.xml.set_attribute(*spare, "targetRef", id_of(tail));
    }
    for flow in cut.iter().filter(|_| crosses) {
        round.note(format!("{} would have crossed a border, and is gone", flow.title()));
    }
    let links = links_left_behind(&moved, spot.scope);
    for link in &links {
        round.note(format!("{} cannot reach the new place, and is gone", link.title()));
    }
    remove::with_dependents(round, cut.into_iter().map(Element::from).chain(links), &kept);

    let mut lane = spot.lane;
    if let Some(&first) = nodes.first().filter(|_| crosses) {
        gap.iter().for_each(|node| lanes::unlist(round, **node));
        lane = spot.inherited_lane(round, first).filter(|lane| lane.scope() == Some(spot.scope));
    }
    // Annotations are placed anew in another process, which may be on another diagram.
    let leaves_process = nodes.iter().any(|node| node.process() != spot.scope.process());
    let notes = cargo(&moved).into_iter().filter(|it| leaves_process && it.is(Kind::TextAnnotation));
    round.memory.hints.moved.extend(nodes.iter().map(|&node| *node).chain(notes).map(|it| id_of(it).to_owned()));
    if let Some(frame) = op.place.within.as_deref().map(|name| round.find(name)).transpose()? {
        let loose = moved.iter().filter(|element| !element.is(Kind::FlowNode));
        round.memory.hints.inside.extend(loose.map(|&element| (id_of(element).to_owned(), id_of(frame).to_owned())));
    }
    let owned = |element: Element<'_>| id_of(element).to_owned();
    Ok(Detached {
        scope: owned(spot.scope),
        crosses,
        spare: spare.map(|flow| owned(*flow)),
        lane: lane.map(|lane| owned(*lane)),
    })
}

/// The message flows and associations that cannot follow `moved` into another process: those that would lead to another
/// diagram, and messages that would stay within one pool.
fn links_left_behind<'m>(moved: &[Element<'m>], scope: Element<'m>) -> BTreeSet<Element<'m>> {
    let leaving = cargo(moved).into_iter().filter(|element| element.process() != scope.process());
    let leaving: BTreeSet<_> = leaving.flat_map(|element| element.descendants().chain([element])).collect();
    let is_lost = |link: &Element<'m>| {
        let staying = <[_; 2]>::from(link.ends()).into_iter().flatten().find(|end| !leaving.contains(end));
        let is_drawn = |end: &Element<'m>| end.shape().is_some() || end.edge().is_some();
        match staying.filter(|end| link.is(Kind::MessageFlow) || is_drawn(end)) {
            Some(end) if end.process() == scope.process() => link.is(Kind::MessageFlow),
            Some(end) => connect::common_collaboration(end, scope).is_none(),
            None => false,
        }
    };
    let links = |&element: &Element<'m>| element.message_flows().chain(query::ties(element).map(|(tie, _)| tie));
    leaving.iter().flat_map(links).filter(is_lost).collect()
}

fn check_movable<'m>(element: Element<'m>, moved: &[Element<'m>], spot: Spot<'m>) -> Result {
    let misplaced = |why, hint| Err(refusal(ErrorCode::InvalidPlacement, element, why, hint));
    let is_loose = [Kind::DataObjectReference, Kind::DataStoreReference, Kind::TextAnnotation, Kind::Group]
        .contains(&element.kind());
    let is_anchor = spot.anchor.is_some_and(|(_, anchor)| *anchor == element);
    match element.cast::<FlowNode<'m>>() {
        None if is_loose && spot.wiring != Wiring::Loose => misplaced("is no part of the flow", "Move it with `in`"),
        None if is_loose => Ok(()),
        None => Err(super::batch::refuse_as_not(element, "a node, data or an annotation")),
        Some(_) if is_anchor || element == spot.scope || element.contains(spot.scope) => {
            misplaced("cannot be placed by itself", "Name a place outside of what is moved")
        }
        Some(_) if moved.iter().any(|other| other.contains(element)) => {
            misplaced("moves with its sub-process", "Leave it out of `ids`")
        }
        Some(node) if node.host().is_some_and(|host| !moved.contains(&host)) => {
            misplaced("needs a host", "Move it with `on`")
        }
        Some(node) if node.host().is_some() => Ok(()),
        Some(_) => trigger::check_position(KindName::of(element), spot.scope),
    }
}

/// Moves `elements` into `scope`, with all that goes along.
pub(super) fn carry<'m>(round: &mut Round<'_, 'm>, elements: &[Element<'m>], scope: Element<'m>) {
    for element in cargo(elements).into_iter().filter(|element| element.parent() != Some(scope)) {
        round.xml.relocate(element, scope, scope.child(Kind::EndEvent).map_or(Place::Last, Place::Before));
    }
}

/// `elements` with their boundary events, the flows among them and their own annotations.
fn cargo<'m>(elements: &[Element<'m>]) -> BTreeSet<Element<'m>> {
    let nodes = bridge::with_boundary_events(elements.iter().copied().filter_map(Element::cast));
    // A flow whose other end is missing counts too, or it would be left in another scope than its only node.
    let inner_flows = nodes
        .iter()
        .flat_map(|node| node.incoming().chain(node.outgoing()))
        .filter(|flow| [flow.source(), flow.target()].iter().flatten().all(|end| nodes.contains(end)));
    let mut all: BTreeSet<_> =
        nodes.iter().map(|node| **node).chain(inner_flows.map(Element::from)).chain(elements.iter().copied()).collect();
    let is_only_about =
        |note: &Element<'m>| note.is(Kind::TextAnnotation) && query::ties(*note).all(|(_, other)| all.contains(&other));
    let notes = query::attachments(all.iter().copied()).into_iter().filter(is_only_about).collect_vec();
    let objects =
        elements.iter().filter_map(|data| data.target("dataObjectRef")).filter(|object| object.referrers().len() == 1);
    all.extend(notes.into_iter().chain(objects));
    let ties = all
        .iter()
        .copied()
        .flat_map(query::ties)
        .filter(|(tie, other)| tie.is(Kind::Association) && all.contains(other));
    all.extend(ties.map(|(tie, _)| tie).collect_vec());
    all
}

/// Wires `nodes` in as one run. Those that no flow joins yet are chained in the order given.
fn wire<'m>(
    round: &mut Round<'_, 'm>,
    nodes: &[FlowNode<'m>],
    spot: Spot<'m>,
    fields: &FlowFields,
    spare: Option<SequenceFlow<'m>>,
) -> Result {
    let Some(ends) = run_ends(nodes, spare).filter(|_| spot.wiring != Wiring::Loose) else { return Ok(()) };
    for (&from, &to) in nodes.iter().filter(|node| node.host().is_none()).tuple_windows() {
        let is_free = |flow: SequenceFlow<'m>| Some(flow) == spare;
        if from != ends.1 && to != ends.0 && from.outgoing().all(is_free) && to.incoming().all(is_free) {
            flows::create(round, (from, to), &FlowFields::default(), None)?;
        }
    }
    spot.wire(round, ends, fields, spare).map(drop)
}

/// The first node that none of the others leads to, and the last that leads to none of them.
fn run_ends<'m>(nodes: &[FlowNode<'m>], spare: Option<SequenceFlow<'m>>) -> Option<(FlowNode<'m>, FlowNode<'m>)> {
    let all = bridge::with_boundary_events(nodes.iter().copied());
    let is_inner = |flow: SequenceFlow<'m>| {
        Some(flow) != spare && [flow.source(), flow.target()].iter().flatten().all(|end| all.contains(end))
    };
    let free = || nodes.iter().copied().filter(|node| node.host().is_none());
    let head = free().find(|node| !node.incoming().any(is_inner)).or(free().next())?;
    let tails = || free().filter(|node| !node.outgoing().any(is_inner));
    let tail = tails().rfind(|node| node.can_be_left()).or(tails().next_back()).or(free().next_back())?;
    Some((head, tail))
}

fn reattach(round: &mut Round<'_, '_>, ids: &[String], op: &Move) -> Result {
    refuse_fields(&[("lane", op.lane.is_some())], "`on`")?;
    let Wiring::On(host) = Spot::find(round, &op.place)?.wiring else { return Ok(()) };
    ids.iter().try_for_each(|id| attach(round, round.find(id)?, id_of(host)))
}

pub(super) fn attach<'m>(round: &mut Round<'_, 'm>, event: Element<'m>, host: &str) -> Result {
    let host = place::host_named(round, host)?;
    if !event.is(Kind::BoundaryEvent) {
        return Err(refusal(
            ErrorCode::InvalidPlacement,
            event,
            "is no boundary event",
            "Use `after`, `before`, `flow` or `in`",
        ));
    }
    if host.scope() != event.scope() {
        return Err(refusal(
            ErrorCode::CrossScope,
            host,
            &format!("is not in the scope of {}", event.described()),
            "Add a new boundary event there",
        ));
    }
    trigger::check_position(KindName::of(event), *host)?;
    if event.target("attachedToRef") != Some(*host) {
        round.xml.set_attribute(event, "attachedToRef", id_of(host));
        round.memory.hints.moved.push(id_of(event).to_owned());
        lanes::list(round, event, host.lane());
    }
    Ok(())
}

fn elements<'m>(round: &Round<'_, 'm>, ids: &[String]) -> Result<Vec<Element<'m>>> {
    ids.iter().map(|id| round.find(id)).collect()
}
