//! Sequence flows and gateways.
//!
//! The engine's validators follow the `incoming` and `outgoing` lists. A fault on a flow that is not listed deploys, so
//! it is a warning.

use bpmn_model::{FlowNode, Kind, SequenceFlow};
use bpmn_semantics::legality::may_follow;

use super::{deployed_nodes, refused_if};
use crate::context::Context;
use crate::rules::deployment::{place, report_unawaitable};

rules! {
    /// Finds a flow out of an end event, into a boundary event, or into or out of a compensation handler.
    ///
    /// It is only a warning if the node does not list the flow, as the engine then overlooks it.
    FLOW_FORBIDDEN = "c8/flow-forbidden", Refused, supersedes: ["schema/reference-kind"],
    wrong: r#"<endEvent id="Done"><outgoing>On</outgoing></endEvent>
<task id="Archive"><incoming>On</incoming></task>
<sequenceFlow id="On" sourceRef="Done" targetRef="Archive"/>"#,
    right: r#"<task id="Archive"><outgoing>On</outgoing></task>
<endEvent id="Done"><incoming>On</incoming></endEvent>
<sequenceFlow id="On" sourceRef="Archive" targetRef="Done"/>"#;

    /// Finds a flow out of a forking exclusive or inclusive gateway that has no condition and is not the default.
    ///
    /// It is only a warning if the gateway does not list its flows, as the engine then overlooks it.
    CONDITION_MISSING = "c8/condition-missing", Refused, supersedes: ["lint/conditional-flows"],
    wrong: r#"<exclusiveGateway id="Large"><outgoing>Yes</outgoing><outgoing>No</outgoing></exclusiveGateway>
<endEvent id="Done"><incoming>Yes</incoming><incoming>No</incoming></endEvent>
<sequenceFlow id="Yes" sourceRef="Large" targetRef="Done"><conditionExpression>=total > 100</conditionExpression></sequenceFlow>
<sequenceFlow id="No" sourceRef="Large" targetRef="Done"/>"#,
    right: r#"<exclusiveGateway id="Large" default="No"><outgoing>Yes</outgoing><outgoing>No</outgoing></exclusiveGateway>
<endEvent id="Done"><incoming>Yes</incoming><incoming>No</incoming></endEvent>
<sequenceFlow id="Yes" sourceRef="Large" targetRef="Done"><conditionExpression>=total > 100</conditionExpression></sequenceFlow>
<sequenceFlow id="No" sourceRef="Large" targetRef="Done"/>"#;

    /// Finds a condition on a flow that does not leave an exclusive or inclusive gateway.
    ///
    /// It is only a warning if the node does not list the flow, as the engine then overlooks it.
    CONDITION_SOURCE = "c8/condition-source", Refused, supersedes: ["lint/event-based-gateway"],
    wrong: r#"<task id="Pay"><outgoing>Paid</outgoing></task>
<endEvent id="Done"><incoming>Paid</incoming></endEvent>
<sequenceFlow id="Paid" sourceRef="Pay" targetRef="Done"><conditionExpression>=paid</conditionExpression></sequenceFlow>"#,
    right: r#"<task id="Pay"><outgoing>Paid</outgoing></task>
<endEvent id="Done"><incoming>Paid</incoming></endEvent>
<sequenceFlow id="Paid" sourceRef="Pay" targetRef="Done"/>"#;

    /// Finds a gateway whose default flow starts somewhere else.
    DEFAULT_FLOW = "c8/default-flow", Refused, supersedes: ["schema/reference-kind"],
    wrong: r#"<startEvent id="Ordered"/>
<exclusiveGateway id="Large" default="In"/>
<sequenceFlow id="In" sourceRef="Ordered" targetRef="Large"/>"#,
    right: r#"<exclusiveGateway id="Large" default="Out"/>
<endEvent id="Done"/>
<sequenceFlow id="Out" sourceRef="Large" targetRef="Done"/>"#;

    /// Finds an event-based gateway that has no choice of events.
    ///
    /// It must list at least two flows as `outgoing`. Each leads to a message, timer, signal or conditional catch event
    /// that no other flow enters.
    EVENT_GATEWAY = "c8/event-gateway", Refused, supersedes: ["lint/event-based-gateway"],
    wrong: r#"<eventBasedGateway id="Wait"><outgoing>ToLate</outgoing></eventBasedGateway>
<intermediateCatchEvent id="Late"><timerEventDefinition><timeDuration>P3D</timeDuration></timerEventDefinition></intermediateCatchEvent>
<sequenceFlow id="ToLate" sourceRef="Wait" targetRef="Late"/>"#,
    right: r#"<eventBasedGateway id="Wait"><outgoing>ToLate</outgoing><outgoing>ToDue</outgoing></eventBasedGateway>
<intermediateCatchEvent id="Late"><timerEventDefinition><timeDuration>P3D</timeDuration></timerEventDefinition></intermediateCatchEvent>
<intermediateCatchEvent id="Due"><timerEventDefinition><timeDate>=deadline</timeDate></timerEventDefinition></intermediateCatchEvent>
<sequenceFlow id="ToLate" sourceRef="Wait" targetRef="Late"/>
<sequenceFlow id="ToDue" sourceRef="Wait" targetRef="Due"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let ends = cx.model.flows().flat_map(|flow| flow.references());
    for end in
        ends.filter(|end| end.target().is_some_and(|target| !target.is(Kind::FlowNode)) && end.holder().is_executable())
    {
        let is_listed = end.holder().cast().is_some_and(|flow: SequenceFlow<'_>| flow.is_listed(Kind::Outgoing));
        cx.report(&FLOW_FORBIDDEN, end.holder(), "A flow can connect only events, activities and gateways")
            .at(end.range())
            .level(refused_if(end.role() == "sourceRef" || is_listed));
    }
    for node in deployed_nodes(cx.model, Kind::FlowNode) {
        check_forbidden(cx, node);
        if matches!(node.kind(), Kind::ExclusiveGateway | Kind::InclusiveGateway) {
            check_choice(cx, node);
            continue;
        }
        for (flow, condition) in node.outgoing().filter_map(|flow| Some((flow, flow.condition()?))) {
            cx.report(
                &CONDITION_SOURCE,
                condition,
                "Only a flow out of an exclusive or inclusive gateway can have a condition",
            )
            .level(refused_if(flow.is_listed(Kind::Outgoing)))
            .fix_by_removing_condition(condition);
        }
        if node.is(Kind::EventBasedGateway) {
            check_event_based(cx, node);
        }
    }
}

fn check_forbidden<'m>(cx: &mut Context<'m>, node: FlowNode<'m>) {
    let is_handler = node.is(Kind::Task) && node.is_for_compensation();
    let what = || if is_handler { format!("the compensation handler {}", node.mention()) } else { node.described() };
    let mut forbid = |flow: SequenceFlow<'m>, list, attribute, verb| {
        cx.report(&FLOW_FORBIDDEN, flow, format!("No flow can {verb} {}", what()))
            .at(place(*flow, attribute))
            .level(refused_if(flow.is_listed(list)))
            .related(node.tag_range(), "It is here");
    };
    if is_handler || node.is(Kind::EndEvent) {
        node.outgoing().for_each(|flow| forbid(flow, Kind::Outgoing, "sourceRef", "leave"));
    }
    if is_handler || node.is(Kind::BoundaryEvent) {
        node.incoming().for_each(|flow| forbid(flow, Kind::Incoming, "targetRef", "enter"));
    }
}

fn check_choice<'m>(cx: &mut Context<'m>, gateway: FlowNode<'m>) {
    let default = gateway.default_flow();
    if let Some(flow) = default.filter(|flow| flow.source().is_some_and(|source| source != gateway)) {
        cx.report(
            &DEFAULT_FLOW,
            gateway,
            format!("The default flow {} does not start at this gateway", flow.mention()),
        )
        .at(place(*gateway, "default"))
        .related(flow.tag_range(), "The flow is here");
        return;
    }
    if let Some(other) = gateway.target("default").filter(|_| default.is_none()) {
        cx.report(&DEFAULT_FLOW, gateway, format!("The default must be a sequence flow, not {}", other.described()))
            .at(place(*gateway, "default"));
    }
    // A `default` that names nothing is reported already, and likely means the flow that seems to lack a condition.
    if gateway.outgoing().len() < 2 || (default.is_none() && gateway.value("default").is_some()) {
        return;
    }
    let lists_a_choice = gateway.children_of(Kind::Outgoing).nth(1).is_some();
    for flow in gateway.outgoing().filter(|&flow| flow.condition().is_none() && Some(flow) != default) {
        let is_noticed = lists_a_choice && (gateway.is(Kind::ExclusiveGateway) || flow.is_listed(Kind::Outgoing));
        let message = format!("{} needs a condition, or must be the default of {}", flow.title(), gateway.described());
        let profile = cx.profile;
        let report = cx.report(&CONDITION_MISSING, flow, message).level(refused_if(is_noticed));
        report.fix_by_making_default(flow, false).fix_by_adding_condition(flow, profile);
    }
}

fn check_event_based<'m>(cx: &mut Context<'m>, gateway: FlowNode<'m>) {
    if gateway.children_of(Kind::Outgoing).nth(1).is_none() {
        let need = if gateway.outgoing().len() < 2 {
            "needs at least two outgoing flows"
        } else {
            "must list its flows as `outgoing`"
        };
        cx.report(&EVENT_GATEWAY, gateway, format!("{} {need}", gateway.title()));
    }
    for flow in gateway.outgoing() {
        let Some(target) = flow.target() else { continue };
        let is_seen = flow.is_listed(Kind::Outgoing);
        if !may_follow(gateway, target, cx.profile.engine) {
            report_unawaitable(cx, &EVENT_GATEWAY, flow, target).level(refused_if(is_seen));
        } else if let Some(other) = target.incoming().find(|other| other.source() != Some(gateway)) {
            cx.report(
                &EVENT_GATEWAY,
                other,
                format!("{} follows an event-based gateway, so no other flow may enter it", target.title()),
            )
            .level(refused_if(is_seen && other.is_listed(Kind::Incoming)))
            .related(flow.tag_range(), "This is the gateway's flow");
        }
    }
}
