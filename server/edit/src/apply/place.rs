//! Where a placement puts a node, and the flows that it takes to get it there.

use bpmn_model::{Element, FlowNode, Kind, Lane, Participant, SequenceFlow};
use itertools::Itertools;

use super::batch::{Round, id_of, listed, refusal, refuse_as_not, refuse_fields};
use super::{Result, flows, lanes};
use crate::op::{FlowFields, Placement};
use crate::{EditError, ErrorCode, WarningCode};

#[derive(Clone, Copy)]
pub(super) struct Spot<'m> {
    pub(super) scope: Element<'m>,
    pub(super) wiring: Wiring<'m>,
    /// The node that it is named after, and next to in the text, with the word for their relation.
    pub(super) anchor: Option<(&'static str, FlowNode<'m>)>,
    /// The lane that `in` names.
    pub(super) lane: Option<Lane<'m>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wiring<'m> {
    Append(FlowNode<'m>),
    Prepend(FlowNode<'m>),
    Splice(SequenceFlow<'m>),
    On(FlowNode<'m>),
    Loose,
}

/// The ids of the flows into and out of what was placed.
#[derive(Default)]
pub(super) struct Wired {
    pub(super) into: Option<String>,
    pub(super) out: Option<String>,
}

impl<'m> Spot<'m> {
    pub(super) fn find(round: &Round<'_, 'm>, place: &Placement) -> Result<Self> {
        let at = |relation, anchor: FlowNode<'m>, wiring| Self {
            scope: anchor.parent().unwrap_or(*anchor),
            wiring,
            anchor: Some((relation, anchor)),
            lane: None,
        };
        let Placement { after, before, flow, within, on } = place;
        Ok(match (after, before, flow, on, within) {
            (Some(after), None, None, None, None) => {
                round.node(after).and_then(|node| Ok(at("after", node, wiring_after(node)?)))?
            }
            (None, Some(before), None, None, None) => {
                round.node(before).and_then(|node| Ok(at("before", node, wiring_before(node)?)))?
            }
            (Some(after), Some(before), None, None, None) => {
                let source = round.node(after)?;
                at("after", source, Wiring::Splice(flow_between(source, round.node(before)?)?))
            }
            (None, None, Some(flow), None, None) => {
                let flow: SequenceFlow<'m> = round.find_as(flow)?;
                at("after", ends(flow)?.0, Wiring::Splice(flow))
            }
            (None, None, None, Some(host), None) => {
                host_named(round, host).map(|host| at("on", host, Wiring::On(host)))?
            }
            (None, None, None, None, within) => {
                let container = within.as_deref().map(|name| round.find(name)).transpose()?;
                let scope = container.map_or_else(|| only_process(round), scope_of)?;
                Self { scope, wiring: Wiring::Loose, anchor: None, lane: container.and_then(Element::cast) }
            }
            _ => {
                let error = EditError::usage("The op has more than one placement");
                return Err(
                    error.with_hint("Give one of `after`, `before`, `flow`, `in` and `on`, or `after` with `before`")
                );
            }
        })
    }

    /// The lane for `node` when none is asked for.
    pub(super) fn inherited_lane(self, round: &mut Round<'_, 'm>, node: FlowNode<'m>) -> Option<Lane<'m>> {
        let Some((_, anchor)) = self.anchor else { return self.lane.or(self.scope.lanes().next()) };
        let lane = lanes::of(anchor);
        let Wiring::Splice(flow) = self.wiring else { return lane };
        let (source, target) = flow.source().zip(flow.target())?;
        let Some(ahead) =
            lanes::of(target).filter(|&ahead| source.outgoing().len() > 1 && Some(ahead) != lanes::of(source))
        else {
            return lane;
        };
        let message = format!(
            "{} is on a flow between lanes, and went into {}; give `lane` for another",
            node.title(),
            ahead.described()
        );
        round.warn(WarningCode::LaneInherited, *node, message);
        Some(ahead)
    }

    /// Wires in a run of nodes from `head` to `tail`. `spare` is a flow out of `tail` to use in place of a new one.
    pub(super) fn wire(
        self,
        round: &mut Round<'_, 'm>,
        (head, tail): (FlowNode<'m>, FlowNode<'m>),
        fields: &FlowFields,
        spare: Option<SequenceFlow<'m>>,
    ) -> Result<Wired> {
        let leave = |round: &mut Round<'_, 'm>, target, fields: &FlowFields, replaces| match spare {
            None => flows::create(round, (tail, target), fields, replaces),
            Some(spare) => {
                flows::check_ends(tail, target)?;
                flows::retarget(round, spare, target);
                flows::update(round, spare, fields).map(|()| id_of(spare).to_owned())
            }
        };
        note_second_way(round, self.wiring);
        match self.wiring {
            Wiring::Append(source) => {
                Ok(Wired { into: Some(flows::create(round, (source, head), fields, None)?), out: None })
            }
            Wiring::Prepend(target) => Ok(Wired { into: None, out: Some(leave(round, target, fields, None)?) }),
            Wiring::Splice(flow) => {
                check_fits_into(flow, head, tail)?;
                flows::retarget(round, flow, head);
                flows::update(round, flow, fields)?;
                let out = leave(round, ends(flow)?.1, &FlowFields::default(), Some(flow))?;
                Ok(Wired { into: fields.flow_id.clone().or(flow.id().map(str::to_owned)), out: Some(out) })
            }
            Wiring::On(_) | Wiring::Loose => refuse_flow_fields(fields).map(|()| Wired::default()),
        }
    }
}

/// A step before a split, or after a join, is more often meant to go into the one flow that is there.
fn note_second_way(round: &mut Round<'_, '_>, wiring: Wiring<'_>) {
    let (gateway, only_flow, way) = match wiring {
        Wiring::Prepend(split) if split.outgoing().len() > 1 => (split, split.incoming().exactly_one().ok(), "in"),
        Wiring::Append(join) if join.incoming().len() > 1 => (join, join.outgoing().exactly_one().ok(), "out"),
        _ => return,
    };
    if let Some(flow) = only_flow {
        let instead = format!("To put a node into the first, place it with \"flow\":\"{}\"", id_of(flow));
        round.note(format!("{} has a second way {way} now. {instead}", gateway.title()));
    }
}

pub(super) fn refuse_flow_fields(fields: &FlowFields) -> Result {
    let FlowFields { flow_name, flow_id, condition, language, default } = fields;
    let given = [
        ("flowName", flow_name.is_some()),
        ("flowId", flow_id.is_some()),
        ("condition", condition.is_some()),
        ("language", language.is_some()),
        ("default", *default),
    ];
    refuse_fields(&given, "a placement that makes no flow")
}

/// The process or sub-process that `in` means.
pub(super) fn scope_of(container: Element<'_>) -> Result<Element<'_>> {
    if let Some(pool) = container.cast::<Participant<'_>>() {
        let black_box = || {
            refusal(
                ErrorCode::InvalidPlacement,
                pool,
                "is a black box, which holds nothing",
                "Name a pool with a process",
            )
        };
        return pool.process().ok_or_else(black_box);
    }
    let scope = if container.is(Kind::Lane) { container.scope() } else { Some(container) };
    scope
        .filter(|scope| scope.is(Kind::Process) || scope.is(Kind::SubProcess))
        .ok_or_else(|| refuse_as_not(container, "a process, sub-process, pool or lane"))
}

pub(super) fn only_process<'m>(round: &Round<'_, 'm>) -> Result<Element<'m>> {
    round.model.all(Kind::Process).exactly_one().map_err(|processes| match listed(processes) {
        none if none.is_empty() => {
            EditError::new(ErrorCode::NotFound, "The file has no process").with_hint("Add a `participant` first")
        }
        ids => EditError::new(ErrorCode::AmbiguousScope, "The file has several processes")
            .with_hint(format!("Give `in`, with one of {ids}")),
    })
}

pub(super) fn host_named<'m>(round: &Round<'_, 'm>, name: &str) -> Result<FlowNode<'m>> {
    let host = round.find(name)?;
    let why = match host.cast::<FlowNode<'m>>().filter(|host| host.is(Kind::Activity)) {
        None => "is no activity",
        Some(host) if host.is_for_compensation() => "is a compensation handler",
        Some(host) if host.is_event_sub_process() => "is an event sub-process",
        Some(host) => return Ok(host),
    };
    Err(refusal(
        ErrorCode::InvalidHost,
        host,
        &format!("{why}, so it takes no boundary event"),
        "Name a task or sub-process of the normal flow",
    ))
}

fn wiring_after(node: FlowNode<'_>) -> Result<Wiring<'_>> {
    match node.outgoing().at_most_one() {
        _ if node.is(Kind::Gateway) => Ok(Wiring::Append(node)),
        Ok(flow) => Ok(flow.map_or(Wiring::Append(node), Wiring::Splice)),
        Err(flows) => Err(refusal(ErrorCode::HasSuccessor, node, "has several outgoing flows", choose_flow(flows))),
    }
}

fn wiring_before(node: FlowNode<'_>) -> Result<Wiring<'_>> {
    match node.incoming().at_most_one() {
        _ if node.is(Kind::Gateway) => Ok(Wiring::Prepend(node)),
        Ok(flow) => Ok(flow.map_or(Wiring::Prepend(node), Wiring::Splice)),
        Err(flows) => Err(refusal(ErrorCode::HasPredecessor, node, "has several incoming flows", choose_flow(flows))),
    }
}

fn flow_between<'m>(source: FlowNode<'m>, target: FlowNode<'m>) -> Result<SequenceFlow<'m>> {
    let to_target = format!("to {}", target.described());
    match source.outgoing().filter(|flow| flow.target() == Some(target)).at_most_one() {
        Ok(Some(flow)) => Ok(flow),
        Ok(None) => {
            Err(refusal(ErrorCode::NoFlow, source, &format!("has no flow {to_target}"), "Connect the two first"))
        }
        Err(flows) => Err(refusal(
            ErrorCode::AmbiguousFlow,
            source,
            &format!("has several flows {to_target}"),
            choose_flow(flows),
        )),
    }
}

fn choose_flow<'m>(flows: impl Iterator<Item = SequenceFlow<'m>>) -> String {
    format!("Place it with `flow` instead, and one of {}", listed(flows))
}

fn ends(flow: SequenceFlow<'_>) -> Result<(FlowNode<'_>, FlowNode<'_>)> {
    let loose =
        || refusal(ErrorCode::NoFlow, flow, "does not join two nodes", "Set its `source` and `target`, or remove it");
    flow.source().zip(flow.target()).ok_or_else(loose)
}

fn check_fits_into(flow: SequenceFlow<'_>, head: FlowNode<'_>, tail: FlowNode<'_>) -> Result {
    let (source, target) = ends(flow)?;
    let instead =
        |field, anchor| format!("Remove the flow `{}` first, then use \"{field}\":\"{}\"", id_of(flow), id_of(anchor));
    match (head.why_no_flow_enters(), tail.why_no_flow_leaves()) {
        (Some(why), Some(_)) => Err(refusal(ErrorCode::InvalidTarget, head, why, "Place it with `in`")),
        (Some(why), None) => Err(refusal(ErrorCode::InvalidTarget, head, why, instead("before", target))),
        (None, Some(why)) => Err(refusal(ErrorCode::InvalidSource, tail, why, instead("after", source))),
        (None, None) => Ok(()),
    }
}
