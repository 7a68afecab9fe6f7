//! Gateways, and the conditions on flows.

use bpmn_edit::FixOp;
use bpmn_model::{Element, FlowNode, Kind, Namespace, SequenceFlow};
use bpmn_semantics::camunda7::{camunda, is_read};
use bpmn_semantics::legality::may_follow;

use super::{deployed, deployed_nodes};
use crate::context::Context;
use crate::rules::deployment::conditions::{ExclusiveRules, check_condition_text, check_exclusive};
use crate::rules::deployment::report_unawaitable;
use crate::rules::fixes::unset;

macro_rules! fork_with_timeout {
    () => {
        r#"<parallelGateway id="Fork"/>
<task id="Pack"/>
<userTask id="Approve"/>
<boundaryEvent id="Late" attachedToRef="Approve"><timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition></boundaryEvent>
<inclusiveGateway id="Join"/>
<sequenceFlow id="F1" sourceRef="Fork" targetRef="Pack"/>
<sequenceFlow id="F2" sourceRef="Fork" targetRef="Approve"/>
<sequenceFlow id="F3" sourceRef="Pack" targetRef="Join"/>
<sequenceFlow id="F4" sourceRef="Approve" targetRef="Join"/>
"#
    };
}

rules! {
    /// Finds an exclusive gateway without a way out, or whose only way out has a condition.
    EXCLUSIVE_OUTGOING = "c7/exclusive-outgoing", Refused,
    supersedes: ["lint/no-implicit-end", "lint/no-disconnected", "lint/superfluous-gateway"],
    wrong: r#"<exclusiveGateway id="Merge"/>
<endEvent id="Done"/>"#,
    right: r#"<exclusiveGateway id="Merge"/>
<endEvent id="Done"/>
<sequenceFlow id="On" sourceRef="Merge" targetRef="Done"/>"#;

    /// Finds a flow out of an exclusive gateway that lacks a condition, or a default flow that has one.
    EXCLUSIVE_CONDITION = "c7/exclusive-condition", Refused, supersedes: ["lint/conditional-flows"],
    wrong: r#"<exclusiveGateway id="Large"/>
<task id="Review"/>
<task id="Ship"/>
<sequenceFlow id="Yes" sourceRef="Large" targetRef="Review"/>
<sequenceFlow id="No" sourceRef="Large" targetRef="Ship"/>"#,
    right: r#"<exclusiveGateway id="Large" default="No"/>
<task id="Review"/>
<task id="Ship"/>
<sequenceFlow id="Yes" sourceRef="Large" targetRef="Review"><conditionExpression>${total > 100}</conditionExpression></sequenceFlow>
<sequenceFlow id="No" sourceRef="Large" targetRef="Ship"/>"#;

    /// Finds the one flow of an exclusive gateway that has no condition, yet is not marked as the default.
    ///
    /// The engine takes the first flow that fits, in the order of the file, and a flow without a condition always fits.
    /// So the fix is safe only if that flow comes last.
    IMPLICIT_DEFAULT = "c7/implicit-default", Warning, supersedes: ["lint/conditional-flows"],
    wrong: r#"<exclusiveGateway id="Large"/>
<task id="Review"/>
<task id="Ship"/>
<sequenceFlow id="No" sourceRef="Large" targetRef="Ship"/>
<sequenceFlow id="Yes" sourceRef="Large" targetRef="Review"><conditionExpression>${total > 100}</conditionExpression></sequenceFlow>"#,
    right: r#"<exclusiveGateway id="Large" default="No"/>
<task id="Review"/>
<task id="Ship"/>
<sequenceFlow id="No" sourceRef="Large" targetRef="Ship"/>
<sequenceFlow id="Yes" sourceRef="Large" targetRef="Review"><conditionExpression>${total > 100}</conditionExpression></sequenceFlow>"#;

    /// Finds an event-based gateway that cannot wait for what follows it.
    ///
    /// Each target must be an intermediate catch event, other than a link, that no other flow enters. Unlike BPMN, the
    /// engine does not allow a receive task. The gateway cannot be `asyncAfter`.
    EVENT_GATEWAY = "c7/event-gateway", Refused,
    wrong: r#"<eventBasedGateway id="Wait"/>
<receiveTask id="Late"/>
<sequenceFlow id="ToLate" sourceRef="Wait" targetRef="Late"/>"#,
    right: r#"<eventBasedGateway id="Wait"/>
<intermediateCatchEvent id="Late"><timerEventDefinition><timeDuration>P3D</timeDuration></timerEventDefinition></intermediateCatchEvent>
<sequenceFlow id="ToLate" sourceRef="Wait" targetRef="Late"/>"#;

    /// Finds a condition whose `xsi:type` is not `tFormalExpression`.
    CONDITION_TYPE = "c7/condition-type", Refused,
    wrong: r#"<task id="Pay"/>
<sequenceFlow id="Retry" sourceRef="Pay" targetRef="Pay">
  <conditionExpression xsi:type="tExpression">${failed}</conditionExpression>
</sequenceFlow>"#,
    right: r#"<task id="Pay"/>
<sequenceFlow id="Retry" sourceRef="Pay" targetRef="Pay">
  <conditionExpression xsi:type="tFormalExpression">${failed}</conditionExpression>
</sequenceFlow>"#;

    /// Finds a condition that is plain text.
    ///
    /// Without `${…}` it yields a string and not a boolean, and the instance fails when it gets there.
    CONDITION_LITERAL = "c7/condition-literal", Warning,
    wrong: r#"<task id="Pay"/>
<sequenceFlow id="Retry" sourceRef="Pay" targetRef="Pay"><conditionExpression>failed</conditionExpression></sequenceFlow>"#,
    right: r#"<task id="Pay"/>
<sequenceFlow id="Retry" sourceRef="Pay" targetRef="Pay"><conditionExpression>${failed}</conditionExpression></sequenceFlow>"#;

    /// Finds an inclusive join at which the engine can wait for ever.
    ///
    /// Camunda 7 looks at an inclusive join only when a token arrives. If one token waits there, and the other then
    /// turns away for good, BPMN has the join fire, but the engine never looks again. Lead the other path to the join
    /// too, or end it with a terminate end event.
    INCLUSIVE_JOIN = "c7/inclusive-join", Warning,
    wrong: concat!(fork_with_timeout!(), r#"<endEvent id="GaveUp"/><sequenceFlow id="F5" sourceRef="Late" targetRef="GaveUp"/>"#),
    right: concat!(fork_with_timeout!(), r#"<sequenceFlow id="F5" sourceRef="Late" targetRef="Join"/>"#);
}

static EXCLUSIVE: ExclusiveRules = ExclusiveRules {
    outgoing: &EXCLUSIVE_OUTGOING,
    conditional_default: &EXCLUSIVE_CONDITION,
    implicit_default: &IMPLICIT_DEFAULT,
    several_defaults: &EXCLUSIVE_CONDITION,
    condition_of: |flow: SequenceFlow<'_>| flow.condition(),
};

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    deployed_nodes(model, Kind::ExclusiveGateway).for_each(|gateway| check_exclusive(cx, &EXCLUSIVE, gateway));
    deployed_nodes(model, Kind::EventBasedGateway).for_each(|gateway| check_event_based(cx, gateway));
    for join in deployed_nodes(model, Kind::InclusiveGateway).filter(|gateway| gateway.incoming().len() > 1) {
        if let Some(turn) = cx.order().token_lost_before(join) {
            let message = format!("{} waits for ever if a token turns away at {}", join.title(), turn.described());
            cx.report(&INCLUSIVE_JOIN, join, message).related(turn.tag_range(), "A token can turn away here");
        }
    }
    let conditions = deployed(model, Kind::ConditionExpression).chain(deployed(model, Kind::Condition));
    conditions.filter(|&condition| is_read(condition)).for_each(|condition| check_condition(cx, condition));
}

fn check_event_based<'m>(cx: &mut Context<'m>, gateway: FlowNode<'m>) {
    if let Some(flag) = camunda(*gateway, "asyncAfter").filter(|flag| flag.as_str() == "true") {
        cx.report(&EVENT_GATEWAY, gateway, "An event-based gateway cannot be `asyncAfter`")
            .at(flag.range())
            .unsafe_fix("Remove `asyncAfter`", [unset(*gateway, flag)]);
    }
    for flow in gateway.outgoing() {
        let Some(target) = flow.target() else { continue };
        if !may_follow(gateway, target, cx.profile.engine) {
            report_unawaitable(cx, &EVENT_GATEWAY, flow, target);
        } else if let Some(other) = target.incoming().find(|&other| other != flow) {
            let message = format!("{} follows an event-based gateway, so no other flow may enter it", target.title());
            cx.report(&EVENT_GATEWAY, other, message).related(flow.tag_range(), "This is the gateway's flow");
        }
    }
}

fn check_condition<'m>(cx: &mut Context<'m>, condition: Element<'m>) {
    if let Some(declared) = condition.vendor_attribute(Namespace::Xsi, "type")
        && let Some(prefix) = declared.as_str().strip_suffix("tExpression")
    {
        let (range, text) = (declared.value().range(), format!("{prefix}tFormalExpression"));
        cx.report(&CONDITION_TYPE, condition, "The type of a condition must be `tFormalExpression`")
            .at(range)
            .safe_fix("Make it a formal expression", [FixOp::ReplaceValue { range, text }]);
    }
    check_condition_text(cx, &CONDITION_LITERAL, condition);
}
