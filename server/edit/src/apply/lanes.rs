//! Which lanes list a node.

use bpmn_model::{Element, FlowNode, Kind, Lane};

use super::Result;
use super::batch::{Round, id_of, refusal};
use crate::ErrorCode;
use crate::xml::{NewElement, Place};

/// The lane of a node, or of its host.
pub(super) fn of(node: FlowNode<'_>) -> Option<Lane<'_>> {
    node.lane().or_else(|| node.host()?.lane())
}

/// Moves a node into a lane, with its boundary events and whatever else of it the lanes list.
pub(super) fn move_into<'m>(round: &mut Round<'_, 'm>, node: FlowNode<'m>, lane: Lane<'m>) -> Result {
    if let Some(host) = node.host().filter(|&host| of(host) != Some(lane)) {
        return Err(refusal(
            ErrorCode::InvalidPlacement,
            node,
            "stays in the lane of its host",
            format!("Move `{}`", id_of(host)),
        ));
    }
    if lane.scope() != node.scope() {
        return Err(match node.ancestors().find(|outer| outer.is(Kind::SubProcess) && outer.scope() == lane.scope()) {
            Some(outer) => refusal(
                ErrorCode::InvalidPlacement,
                node,
                "stays in the lane of its sub-process",
                format!("Give the lane to `{}`", id_of(outer)),
            ),
            None => refusal(
                ErrorCode::CrossScope,
                node,
                &format!("is not in the process of {}", lane.described()),
                format!("Use \"in\":\"{}\" in place of `lane`", id_of(lane)),
            ),
        });
    }
    let listed_inside = node.descendants().filter(|inner| inner.lane().is_some_and(|own| own.scope() == lane.scope()));
    for member in [*node].into_iter().chain(node.boundary_events().map(Into::into)).chain(listed_inside) {
        list(round, member, Some(lane));
    }
    Ok(())
}

/// Takes a node out of its lanes. Some exporters list the content of a sub-process there too.
pub(super) fn unlist<'m>(round: &mut Round<'_, 'm>, node: Element<'m>) {
    let listed_inside = node.descendants().filter(|inner| inner.lane().is_some_and(|lane| !node.contains(*lane)));
    listed_inside.chain([node]).for_each(|member| list(round, member, None));
}

/// Makes `lane`, or its first innermost lane, the only one that lists `node`. A lane around it lists the node too if
/// it is in the habit of doing so.
pub(super) fn list<'m>(round: &mut Round<'_, 'm>, node: Element<'m>, lane: Option<Lane<'m>>) {
    let innermost = std::iter::successors(lane, |lane| lane.lanes().next()).last();
    let around = std::iter::successors(innermost, |lane| lane.parent_lane()).map(Element::from);
    let mut wanted: Vec<_> = around.collect();
    for entry in node.referrers().filter(|entry| entry.role() == Kind::FlowNodeRef.tag()) {
        match wanted.iter().position(|&lane| lane == entry.owner()) {
            Some(index) => drop(wanted.remove(index)),
            None => drop(round.xml.remove(entry.holder())),
        }
    }
    for lane in
        wanted.into_iter().filter(|lane| lane.lanes().next().is_none() || lane.child(Kind::FlowNodeRef).is_some())
    {
        round.xml.insert(lane, entry(node), Place::Last);
    }
}

pub(super) fn entry(node: Element<'_>) -> NewElement {
    NewElement::new(Kind::FlowNodeRef).text(id_of(node))
}
