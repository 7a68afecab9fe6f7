//! Cycles in which an instance never waits.

use bpmn_model::query::Steps;
use bpmn_model::{Element, FlowNode, Kind, Model};
use bpmn_semantics::Profile;
use itertools::Itertools;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use rustc_hash::{FxHashMap, FxHashSet};

use super::deployed_nodes;
use crate::context::Context;

rules! {
    /// Finds a cycle in which an instance never waits, which the engine refuses.
    ///
    /// Undefined and manual tasks do not wait. Since 8.2, nor do intermediate throw events and calls within the file,
    /// and since 8.5, nor do FEEL script tasks. A cycle of gateways alone deploys.
    STRAIGHT_LOOP = "c8/straight-loop", Refused,
    wrong: r#"<task id="Draft"/>
<manualTask id="Review"/>
<sequenceFlow id="Drafted" sourceRef="Draft" targetRef="Review"/>
<sequenceFlow id="Rejected" sourceRef="Review" targetRef="Draft"/>"#,
    right: r#"<task id="Draft"/>
<userTask id="Review"/>
<sequenceFlow id="Drafted" sourceRef="Draft" targetRef="Review"/>
<sequenceFlow id="Rejected" sourceRef="Review" targetRef="Draft"/>"#;

    /// Finds a cycle in which the engine computes but never waits.
    ///
    /// It runs through a decision task or a link, or through what only a newer engine refuses. Some releases refuse it,
    /// and one that does not end keeps the engine busy.
    POSSIBLE_LOOP = "c8/possible-loop", Warning,
    wrong: r#"<businessRuleTask id="Count"><extensionElements><zeebe:calledDecision decisionId="next" resultVariable="n"/></extensionElements></businessRuleTask>
<sequenceFlow id="Again" sourceRef="Count" targetRef="Count"/>"#,
    right: r#"<businessRuleTask id="Count"><extensionElements><zeebe:taskDefinition type="count"/></extensionElements></businessRuleTask>
<sequenceFlow id="Again" sourceRef="Count" targetRef="Count"/>"#;
}

/// How a node that does not wait counts in a cycle.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Work {
    /// A cycle of such nodes alone deploys.
    Harmless,
    Refused,
    /// Only some releases refuse it.
    Doubtful,
}

/// A node, and whether it is being left. Only sub-processes and calls are left at another point than they are entered.
type Point<'m> = (FlowNode<'m>, bool);

fn check(cx: &mut Context<'_>) {
    let profile = cx.profile;
    let nodes: Vec<_> =
        deployed_nodes(cx.model, Kind::FlowNode).filter_map(|node| Some((node, work(node, profile)?))).collect();
    let mut reported = FxHashSet::default();
    let searches = [
        (&STRAIGHT_LOOP, Work::Refused, "add a step that waits, such as a user or service task"),
        (&POSSIBLE_LOOP, Work::Doubtful, "some releases refuse that"),
    ];
    for (rule, most, advice) in searches {
        if !nodes.iter().any(|&(_, work)| work == most) {
            continue;
        }
        let passed = nodes.iter().filter(|(_, work)| *work <= most).map(|&(node, _)| node);
        for cycle in cycles(cx.model, passed) {
            let Some(&first) = cycle.iter().find(|&&node| work(node, profile) == Some(most)) else { continue };
            if cycle.iter().any(|node| reported.contains(node)) {
                continue;
            }
            let report = cx.report(rule, first, format!("{} lies on a loop that never waits: {advice}", first.title()));
            for other in cycle.iter().filter(|&&other| other != first).take(20) {
                report.related(other.tag_range(), "The loop runs through here");
            }
            reported.extend(cycle);
        }
    }
}

fn work(node: FlowNode<'_>, profile: Profile) -> Option<Work> {
    let refused_since = |minor| Some(if profile.is_at_least(8, minor) { Work::Refused } else { Work::Doubtful });
    let has = |kind| node.extension(kind).is_some();
    match node.kind() {
        Kind::Task | Kind::ManualTask => Some(Work::Refused),
        Kind::ExclusiveGateway | Kind::InclusiveGateway | Kind::ParallelGateway | Kind::SubProcess => {
            Some(Work::Harmless)
        }
        Kind::StartEvent | Kind::EndEvent if node.trigger().is_none() => Some(Work::Harmless),
        Kind::IntermediateCatchEvent if node.trigger() == Some(Kind::LinkEventDefinition) => Some(Work::Doubtful),
        Kind::ScriptTask if has(Kind::ZeebeScript) => refused_since(5),
        Kind::BusinessRuleTask if has(Kind::ZeebeCalledDecision) => Some(Work::Doubtful),
        Kind::IntermediateThrowEvent => match node.trigger() {
            _ if has(Kind::ZeebeTaskDefinition) => None,
            Some(Kind::LinkEventDefinition | Kind::CompensateEventDefinition) => Some(Work::Doubtful),
            _ => refused_since(2),
        },
        Kind::CallActivity if called(node).is_some() => refused_since(2),
        _ => None,
    }
}

fn called(call: FlowNode<'_>) -> Option<Element<'_>> {
    call.extension(Kind::ZeebeCalledElement)?.target("processId")
}

/// The groups of these nodes that lie on a cycle together, each in document order.
fn cycles<'m>(model: &'m Model, nodes: impl Iterator<Item = FlowNode<'m>> + Clone) -> Vec<Vec<FlowNode<'m>>> {
    let mut graph = DiGraph::<Point<'_>, ()>::new();
    let exit = |node: FlowNode<'m>| (node, matches!(node.kind(), Kind::SubProcess | Kind::CallActivity));
    let mut points = FxHashMap::default();
    for point in nodes.clone().flat_map(|node| [(node, false), exit(node)]) {
        points.entry(point).or_insert_with(|| graph.add_node(point));
    }
    let starts: FxHashMap<_, _> =
        nodes.clone().filter(|node| node.is(Kind::StartEvent)).map(|start| (start.parent(), start)).collect();
    let steps = Steps::new(model);
    for node in nodes {
        let inner = match node.kind() {
            Kind::SubProcess => starts.get(&Some(*node)).copied(),
            Kind::CallActivity => starts.get(&called(node)).copied(),
            Kind::IntermediateThrowEvent => steps.link_partners(node).last(),
            _ => None,
        };
        let finished = node.parent().and_then(Element::cast).filter(|_| node.outgoing().len() == 0 && inner.is_none());
        let onward = node.successors().map(|next| (next, false)).chain(finished.map(exit)).map(|to| (exit(node), to));
        for (from, to) in onward.chain(inner.map(|inner| ((node, false), (inner, false)))) {
            if let (Some(&from), Some(&to)) = (points.get(&from), points.get(&to)) {
                graph.add_edge(from, to, ());
            }
        }
    }
    let cyclic =
        kosaraju_scc(&graph).into_iter().filter(|group| group.len() > 1 || graph.contains_edge(group[0], group[0]));
    cyclic.map(|group| group.into_iter().map(|point| graph[point].0).sorted().dedup().collect()).collect()
}
