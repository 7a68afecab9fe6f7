//! Gateways that do too much, too little, or what few readers understand.

use bpmn_model::{Element, FlowNode, Kind};

use crate::context::Context;

rules! {
    /// Finds a complex gateway.
    ///
    /// The diagram does not show how it behaves, and few engines run it.
    COMPLEX = "lint/no-complex-gateway", Warning,
    wrong: r#"<complexGateway id="Enough"/>"#,
    right: r#"<exclusiveGateway id="Enough"/>"#;

    /// Finds an inclusive gateway.
    ///
    /// Whether an inclusive join waits depends on every token in the process, which is hard to see in a diagram.
    /// Exclusive and parallel gateways can usually say the same.
    INCLUSIVE = "lint/no-inclusive-gateway", Info,
    wrong: r#"<inclusiveGateway id="Extras"/>"#,
    right: r#"<parallelGateway id="Extras"/>"#;

    /// Finds a gateway that both joins and splits.
    ///
    /// Readers easily miss one of the two. Use a gateway for each.
    JOIN_FORK = "lint/no-gateway-join-fork", Info,
    wrong: r#"<task id="Pack"/>
<task id="Bill"/>
<parallelGateway id="Both"/>
<task id="Ship"/>
<task id="Book"/>
<sequenceFlow id="Flow_1" sourceRef="Pack" targetRef="Both"/>
<sequenceFlow id="Flow_2" sourceRef="Bill" targetRef="Both"/>
<sequenceFlow id="Flow_3" sourceRef="Both" targetRef="Ship"/>
<sequenceFlow id="Flow_4" sourceRef="Both" targetRef="Book"/>"#,
    right: r#"<task id="Pack"/>
<task id="Bill"/>
<parallelGateway id="Join"/>
<parallelGateway id="Fork"/>
<task id="Ship"/>
<task id="Book"/>
<sequenceFlow id="Flow_1" sourceRef="Pack" targetRef="Join"/>
<sequenceFlow id="Flow_2" sourceRef="Bill" targetRef="Join"/>
<sequenceFlow id="Flow_5" sourceRef="Join" targetRef="Fork"/>
<sequenceFlow id="Flow_3" sourceRef="Fork" targetRef="Ship"/>
<sequenceFlow id="Flow_4" sourceRef="Fork" targetRef="Book"/>"#;

    /// Finds a gateway with one flow in and one flow out.
    ///
    /// It neither splits nor joins, so a branch is missing or the gateway can go.
    SUPERFLUOUS = "lint/superfluous-gateway", Info,
    wrong: r#"<task id="Pay"/>
<exclusiveGateway id="Paid"/>
<task id="Ship"/>
<sequenceFlow id="Flow_1" sourceRef="Pay" targetRef="Paid"/>
<sequenceFlow id="Flow_2" sourceRef="Paid" targetRef="Ship"/>"#,
    right: r#"<task id="Pay"/>
<task id="Ship"/>
<sequenceFlow id="Flow_1" sourceRef="Pay" targetRef="Ship"/>"#;

    /// Finds an event-based gateway with fewer than two outgoing flows, or with a condition on one.
    ///
    /// The first event to occur picks the path, so there must be several, and conditions play no part.
    ///
    /// The fix removes the condition, and is unsafe.
    EVENT_BASED = "lint/event-based-gateway", Warning,
    supersedes: ["lint/superfluous-gateway", "lint/no-implicit-end", "lint/label-required"],
    wrong: r#"<eventBasedGateway id="Wait"/>
<intermediateCatchEvent id="Paid"><messageEventDefinition/></intermediateCatchEvent>
<sequenceFlow id="Flow_1" sourceRef="Wait" targetRef="Paid"/>"#,
    right: r#"<eventBasedGateway id="Wait"/>
<intermediateCatchEvent id="Paid"><messageEventDefinition/></intermediateCatchEvent>
<intermediateCatchEvent id="Late"><timerEventDefinition/></intermediateCatchEvent>
<sequenceFlow id="Flow_1" sourceRef="Wait" targetRef="Paid"/>
<sequenceFlow id="Flow_2" sourceRef="Wait" targetRef="Late"/>"#;
}

fn check(cx: &mut Context<'_>) {
    for gateway in cx.model.all(Kind::Gateway).filter_map(Element::cast::<FlowNode<'_>>) {
        let says = |fault: &str| format!("{} {fault}", gateway.title());
        let (incoming, outgoing) = (gateway.incoming().len(), gateway.outgoing().len());
        if incoming == 1 && outgoing == 1 {
            cx.report(&SUPERFLUOUS, gateway, says("neither splits nor joins")).fix_by_removing(gateway);
        } else if incoming > 1 && outgoing > 1 {
            cx.report(&JOIN_FORK, gateway, says("both joins and splits")).fix_by_joining_gateway(gateway);
        }
        if gateway.is(Kind::ComplexGateway) {
            cx.report(&COMPLEX, gateway, says("does not show how it behaves, and few engines run it"));
        } else if gateway.is(Kind::InclusiveGateway) {
            cx.report(&INCLUSIVE, gateway, says("is harder to follow than exclusive and parallel ones"));
        } else if gateway.is(Kind::EventBasedGateway) {
            check_event_based(cx, gateway);
        }
    }
}

fn check_event_based<'m>(cx: &mut Context<'m>, gateway: FlowNode<'m>) {
    if gateway.outgoing().len() < 2 {
        cx.report(&EVENT_BASED, gateway, format!("{} needs at least two events to choose from", gateway.title()));
    }
    for flow in gateway.outgoing() {
        let Some(condition) = flow.condition() else { continue };
        cx.report(&EVENT_BASED, flow, format!("{} has a condition, but leaves an event-based gateway", flow.title()))
            .at(condition.tag_range())
            .fix_by_removing_condition(condition);
    }
}
