//! Closes the gap that nodes leave in the flow.

use std::collections::BTreeSet;

use bpmn_model::{Element, FlowNode, Kind, SequenceFlow, query};
use bpmn_semantics::legality::may_follow;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::batch::{Round, id_of, refusal};
use super::{Result, flows};
use crate::{ErrorCode, WarningCode};

pub(super) type Nodes<'m> = BTreeSet<FlowNode<'m>>;

/// What to do where the way through the gap is not a plain line or merge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bridging {
    /// Leaves a split unbridged, and refuses a join that waits.
    Plain,
    /// Refuses a split, and bridges a join that waits.
    All,
    /// Refuses both.
    Strict,
}

/// The flows that lead from other nodes into `nodes`.
pub(super) fn entries<'m>(nodes: &Nodes<'m>) -> Vec<SequenceFlow<'m>> {
    nodes
        .iter()
        .flat_map(|node| node.incoming())
        .filter(|flow| flow.source().is_some_and(|source| !nodes.contains(&source)))
        .sorted()
        .collect()
}

/// The flows that lead from `nodes` to others.
pub(super) fn exits<'m>(nodes: &Nodes<'m>) -> Vec<SequenceFlow<'m>> {
    nodes
        .iter()
        .flat_map(|node| node.outgoing())
        .filter(|flow| flow.target().is_some_and(|target| !nodes.contains(&target)))
        .sorted()
        .collect()
}

pub(super) fn with_boundary_events<'m>(nodes: impl IntoIterator<Item = FlowNode<'m>>) -> Nodes<'m> {
    nodes.into_iter().flat_map(|node| node.boundary_events().chain([node])).collect()
}

/// Points each flow into `gap` at the node behind it, unless the flow `is_going` anyway. The result is the flows and
/// associations that were led elsewhere, and so stay.
pub(super) fn close<'m>(
    round: &mut Round<'_, 'm>,
    gap: &Nodes<'m>,
    bridging: Bridging,
    is_going: impl Fn(SequenceFlow<'m>) -> bool,
) -> Result<FxHashSet<Element<'m>>> {
    let (mut kept, mut joins, mut bridged) = (FxHashSet::default(), FxHashSet::default(), FxHashSet::default());
    for entry in entries(gap).into_iter().filter(|&entry| !is_going(entry)) {
        let Some((source, first)) = entry.source().zip(entry.target()) else { continue };
        let passed = reach_within(first, gap, &is_going);
        let ways_out: Vec<_> = exits(&passed).into_iter().filter(|&exit| !is_going(exit)).collect();
        let successor = match ways_out.iter().filter_map(|exit| exit.target()).unique().at_most_one() {
            Ok(Some(successor)) if successor != source => successor,
            Ok(_) => continue,
            Err(_) if bridging == Bridging::Plain => {
                round.note(format!("{} led to several nodes, so the gap is not bridged", first.title()));
                continue;
            }
            Err(_) => return Err(several_ways_out(first, bridging)),
        };
        let mut waiting =
            passed.iter().filter(|node| node.is(Kind::ParallelGateway) || node.is(Kind::InclusiveGateway));
        if let Some(&join) = waiting.find(|&&join| !joins.insert(join) && bridging != Bridging::All) {
            let hint = match bridging {
                Bridging::Strict => "Remove it with \"bridgeAll\":true, and add another where it is wanted",
                _ => "Give \"bridgeAll\":true to let each branch go on by itself, or \"bridge\":false",
            };
            return Err(refusal(
                ErrorCode::AmbiguousBridge,
                join,
                "waits for its branches, and a bridge would not",
                hint,
            ));
        }
        if !may_follow(source, successor, None) {
            let why = format!("would follow {}, but is no catch event or receive task", source.described());
            return Err(refusal(
                ErrorCode::InvalidBridge,
                successor,
                &why,
                format!("Remove the flow `{}` first", id_of(entry)),
            ));
        }
        let is_merge = first.incoming().len() > 1;
        let is_duplicate =
            !bridged.insert((source, successor)) || (is_merge && source.successors().contains(&successor));
        if is_duplicate && entry.condition().is_none() && entry.name().is_none() && !entry.is_default() {
            continue;
        }
        flows::retarget(round, entry, successor);
        kept.insert(*entry);
        ways_out.into_iter().for_each(|exit| hand_over(round, exit, entry, &mut kept));
    }
    Ok(kept)
}

fn several_ways_out(first: FlowNode<'_>, bridging: Bridging) -> crate::EditError {
    let hint = match bridging {
        Bridging::All => "Give \"bridge\":false, and connect what should go on",
        _ => "Name the nodes of its branches too, up to their join",
    };
    refusal(ErrorCode::AmbiguousBridge, first, "leads to several nodes, and a bridge can lead to only one", hint)
}

fn reach_within<'m>(first: FlowNode<'m>, gap: &Nodes<'m>, is_going: impl Fn(SequenceFlow<'m>) -> bool) -> Nodes<'m> {
    let (mut passed, mut open) = (Nodes::from([first]), vec![first]);
    while let Some(node) = open.pop() {
        let next = node.outgoing().filter(|&flow| !is_going(flow)).filter_map(SequenceFlow::target);
        open.extend(next.filter(|next| gap.contains(next) && passed.insert(*next)));
    }
    passed
}

/// Gives the annotations of `exit` to the flow that takes its place.
fn hand_over<'m>(
    round: &mut Round<'_, 'm>,
    exit: SequenceFlow<'m>,
    entry: SequenceFlow<'m>,
    kept: &mut FxHashSet<Element<'m>>,
) {
    for (tie, _) in query::ties(*exit).filter(|(tie, _)| entry.id().is_some() && kept.insert(*tie)) {
        let end = if tie.target("sourceRef") == Some(*exit) { "sourceRef" } else { "targetRef" };
        round.xml.set_attribute(tie, end, id_of(entry));
    }
    if let Some(condition) =
        exit.condition().map(|condition| condition.text().trimmed()).filter(|text| !text.is_empty())
    {
        round.warn(
            WarningCode::PropertyDropped,
            *entry,
            format!("The condition `{condition}` went with {}", exit.described()),
        );
    }
}
