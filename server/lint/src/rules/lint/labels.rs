//! Labels that are missing, or that say nothing.

use bpmn_edit::FixOp;
use bpmn_model::{FlowNode, Kind, SequenceFlow};

use crate::context::Context;
use crate::rules::fixes::unset;

rules! {
    /// Finds an activity, event, decision, conditional flow, pool or lane without a name.
    ///
    /// The diagram shows only its symbol. Sub-processes, joins, and parallel and event-based gateways need no name.
    REQUIRED = "lint/label-required", Info,
    wrong: r#"<task id="Pay"/>"#,
    right: r#"<task id="Pay" name="Pay the invoice"/>"#;

    /// Finds a name on a sequence flow that is always taken.
    ///
    /// Readers take a flow's name for a condition.
    ///
    /// The fix removes the name, and is unsafe.
    SUPERFLUOUS = "lint/superfluous-label", Info,
    wrong: r#"<task id="Pay"/>
<task id="Ship"/>
<sequenceFlow id="Flow_1" name="paid" sourceRef="Pay" targetRef="Ship"/>"#,
    right: r#"<task id="Pay"/>
<task id="Ship"/>
<sequenceFlow id="Flow_1" sourceRef="Pay" targetRef="Ship"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let nodes = model.nodes().filter(|&node| needs_name(node)).map(|node| *node);
    let flows = model.flows().filter(|flow| flow.condition().is_some()).map(|flow| *flow);
    let frames = model.all(Kind::Participant).chain(model.all(Kind::Lane));
    for element in nodes.chain(flows).chain(frames).filter(|element| element.name().is_none()) {
        cx.report(&REQUIRED, element, format!("{} has no name", element.title()));
    }
    for flow in model.flows().filter(|&flow| flow.name().is_some() && !is_choice(flow)) {
        let Some(name) = flow.attribute("name") else { continue };
        let labels = flow.depictions().filter_map(|edge| edge.child(Kind::Label)).map(|it| FixOp::Remove(it.key()));
        cx.report(&SUPERFLUOUS, flow, format!("{} has a name, but is always taken", flow.title()))
            .at(name.range())
            .unsafe_fix("Remove the name", labels.chain([unset(*flow, name)]));
    }
}

fn needs_name(node: FlowNode<'_>) -> bool {
    match node.kind() {
        Kind::ParallelGateway | Kind::EventBasedGateway => false,
        kind if kind.is(Kind::Gateway) => node.outgoing().len() > 1,
        kind => !kind.is(Kind::SubProcess),
    }
}

fn is_choice(flow: SequenceFlow<'_>) -> bool {
    let decides = |source: FlowNode<'_>| {
        matches!(source.kind(), Kind::ExclusiveGateway | Kind::InclusiveGateway) && source.outgoing().len() > 1
    };
    flow.condition().is_some() || flow.is_default() || flow.source().is_none_or(decides)
}
