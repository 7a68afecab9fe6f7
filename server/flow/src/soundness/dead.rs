//! Activities that no path from a start leads to.

use bpmn_model::{Element, FlowNode, Kind};
use rustc_hash::FxHashSet;

use super::net::FIXED_NODES;
use super::read::Scope;
use super::regions::Regions;
use super::{Finding, Flaw, Run};

/// One finding for each stretch of dead nodes that has an activity. A node that nothing leads to at all counts as a
/// start here, since the rule against implicit starts speaks of it.
pub(super) fn unreachable<'m>(scope: &Scope<'m>, regions: &Regions) -> Vec<Finding<'m>> {
    let unreached = (FIXED_NODES..scope.net.nodes.len()).filter(|&node| !regions.reaches(node));
    let nodes: Vec<_> =
        unreached.filter_map(|node| scope.node(node)).filter(|node| node.incoming().len() > 0).collect();
    let mut untold: FxHashSet<_> = nodes.iter().copied().collect();
    let blocker =
        |node: FlowNode<'m>| node.predecessors().find(|before| before.incoming().len() > 0 && !untold.contains(before));
    let (after_blockers, in_loops): (Vec<_>, Vec<_>) =
        nodes.iter().map(|&node| (node, blocker(node))).partition(|(_, blocker)| blocker.is_some());
    let mut findings = Vec::new();
    for (first, blocker) in after_blockers.into_iter().chain(in_loops) {
        let stretch = take_stretch(first, &mut untold);
        let mut activities = stretch.into_iter().filter(|node| node.is(Kind::Activity));
        findings.extend(activities.next().map(|activity| finding(*activity, activities.count(), blocker)));
    }
    findings
}

fn take_stretch<'m>(first: FlowNode<'m>, untold: &mut FxHashSet<FlowNode<'m>>) -> Vec<FlowNode<'m>> {
    let mut stretch = Vec::from_iter(untold.take(&first));
    let mut next = 0;
    while let Some(&node) = stretch.get(next) {
        let after = node.successors().chain(node.boundary_events().flat_map(FlowNode::successors));
        stretch.extend(after.chain(node.predecessors()).filter(|other| untold.remove(other)));
        next += 1;
    }
    stretch
}

fn finding<'m>(activity: Element<'m>, others: usize, blocker: Option<FlowNode<'m>>) -> Finding<'m> {
    let subject = match others {
        0 => format!("{} never runs", activity.title()),
        1 => format!("{} and one more activity never run", activity.title()),
        _ => format!("{} and {others} more activities never run", activity.title()),
    };
    let step = blocker.map(|blocker| match blocker.is(Kind::SubProcess) {
        true => (*blocker, format!("{} never completes normally", blocker.mention())),
        false => (*blocker, format!("{} ends the run", blocker.mention())),
    });
    let reason = step.as_ref().map_or("no path from a start leads here", |(_, reason)| reason);
    let message = format!("{subject}: {reason}");
    let run = Run { steps: Vec::from_iter(step), ..Run::default() };
    Finding { flaw: Flaw::DeadActivity, element: activity, message, run, repairs: Vec::new() }
}
