//! Sequence flows that lack a condition, or repeat another.

use bpmn_edit::FixOp;
use bpmn_model::{FlowNode, Kind, Reference, SequenceFlow};
use rustc_hash::FxHashSet;

use crate::context::Context;
use crate::rules::clashes;

rules! {
    /// Finds a flow without a condition beside a conditional or default flow.
    ///
    /// It counts as always true, so it is taken even where it was meant for the remaining cases.
    ///
    /// The fix makes it the default flow. It is unsafe, since the flow is then taken only when no other is.
    CONDITIONAL = "lint/conditional-flows", Warning,
    wrong: r#"<exclusiveGateway id="Large"/>
<task id="Review"/>
<task id="Pay"/>
<sequenceFlow id="Yes" sourceRef="Large" targetRef="Review"><conditionExpression>large</conditionExpression></sequenceFlow>
<sequenceFlow id="No" sourceRef="Large" targetRef="Pay"/>"#,
    right: r#"<exclusiveGateway id="Large" default="No"/>
<task id="Review"/>
<task id="Pay"/>
<sequenceFlow id="Yes" sourceRef="Large" targetRef="Review"><conditionExpression>large</conditionExpression></sequenceFlow>
<sequenceFlow id="No" sourceRef="Large" targetRef="Pay"/>"#;

    /// Finds a sequence flow with the same ends and condition as another.
    ///
    /// One usually hides the other in the diagram, while the target may run twice.
    ///
    /// The fix removes the later flow, and is unsafe.
    DUPLICATE = "lint/no-duplicate-sequence-flows", Warning,
    wrong: r#"<task id="Pay"/>
<task id="Ship"/>
<sequenceFlow id="Flow_1" sourceRef="Pay" targetRef="Ship"/>
<sequenceFlow id="Flow_2" sourceRef="Pay" targetRef="Ship"/>"#,
    right: r#"<task id="Pay"/>
<task id="Ship"/>
<sequenceFlow id="Flow_1" sourceRef="Pay" targetRef="Ship"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let mut reported_ends = FxHashSet::default();
    for node in cx.model.nodes().filter(|node| node.outgoing().len() > 0) {
        check_conditions(cx, node);
        for (original, flow) in duplicates(node) {
            report_duplicate(cx, flow, original);
            for (end, side) in [(node, "outgoing")].into_iter().chain(flow.target().map(|target| (target, "incoming")))
            {
                if cx.is_asked_for(&DUPLICATE) && reported_ends.insert((end, side)) {
                    cx.report(&DUPLICATE, end, format!("{} has duplicate {side} flows", end.title()));
                }
            }
        }
    }
}

fn check_conditions<'m>(cx: &mut Context<'m>, node: FlowNode<'m>) {
    let default = node.default_flow();
    if default.is_none() && node.outgoing().all(|flow| flow.condition().is_none()) {
        return;
    }
    // After these, the condition is the fault and not its absence.
    if matches!(node.kind(), Kind::ParallelGateway | Kind::EventBasedGateway) && !cx.is_asked_for(&CONDITIONAL) {
        return;
    }
    for flow in node.outgoing().filter(|&flow| flow.condition().is_none() && Some(flow) != default) {
        let message = format!("{} has no condition, and is not the default of {}", flow.title(), node.described());
        let profile = cx.profile;
        cx.report(&CONDITIONAL, flow, message)
            .fix_by_making_default(flow, false)
            .fix_by_adding_condition(flow, profile);
    }
}

/// Each flow that repeats an earlier one, as that one and itself.
fn duplicates<'m>(source: FlowNode<'m>) -> Vec<(SequenceFlow<'m>, SequenceFlow<'m>)> {
    if source.outgoing().len() < 2 {
        return Vec::new();
    }
    let condition = |flow: SequenceFlow<'m>| flow.condition().map(|condition| condition.text().as_str());
    clashes(source.outgoing().filter_map(|flow| Some(((flow.target()?, condition(flow)), flow))))
}

fn report_duplicate<'m>(cx: &mut Context<'m>, flow: SequenceFlow<'m>, original: SequenceFlow<'m>) {
    let report = cx.report(&DUPLICATE, flow, format!("{} repeats {}", flow.title(), original.described()));
    report.related(original.tag_range(), "The first flow");
    let holders = || flow.referrers().map(Reference::holder);
    if holders().all(|holder| matches!(holder.kind(), Kind::Incoming | Kind::Outgoing | Kind::Edge)) {
        report.unsafe_fix("Remove the duplicate", holders().chain([*flow]).map(|it| FixOp::Remove(it.key())));
    }
}
