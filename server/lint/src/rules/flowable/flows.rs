//! Sequence flows, gateways and conditions.

use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use bpmn_semantics::flowable::is_deployed;

use super::{nodes, refused_if};
use crate::Level;
use crate::context::Context;
use crate::rules::deployment::conditions::{ExclusiveRules, check_condition_text, check_exclusive};
use crate::rules::deployment::{place, report_unawaitable};

rules! {
    /// Finds a sequence flow with an end that the engine cannot find.
    ///
    /// Both ends must be in the flow's process, and in the same sub-process as each other.
    FLOW_END = "flowable/flow-end", Refused, supersedes: ["schema/reference-kind"],
    wrong: r#"<task id="Pay"/>
<subProcess id="Ship"><startEvent id="Begin"/><task id="Pack"/></subProcess>
<sequenceFlow id="Paid" sourceRef="Pay" targetRef="Pack"/>"#,
    right: r#"<task id="Pay"/>
<subProcess id="Ship"><startEvent id="Begin"/><task id="Pack"/></subProcess>
<sequenceFlow id="Paid" sourceRef="Pay" targetRef="Ship"/>"#;

    /// Finds an exclusive gateway without a way out, or whose only or default way out has a condition.
    ///
    /// The engine takes a complex gateway for an exclusive one.
    EXCLUSIVE_OUTGOING = "flowable/exclusive-outgoing", Refused,
    supersedes: ["lint/no-implicit-end", "lint/no-disconnected", "lint/superfluous-gateway"],
    wrong: r#"<exclusiveGateway id="Merge"/>
<endEvent id="Done"/>"#,
    right: r#"<exclusiveGateway id="Merge"/>
<endEvent id="Done"/>
<sequenceFlow id="On" sourceRef="Merge" targetRef="Done"/>"#;

    /// Finds a flow of an exclusive gateway that has no condition, yet is not marked as the default.
    ///
    /// The engine takes the first flow that fits, in the order of the file, and a flow without a condition always fits.
    /// So the fix is safe only if that flow comes last.
    IMPLICIT_DEFAULT = "flowable/implicit-default", Warning, supersedes: ["lint/conditional-flows"],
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

    /// Finds an event-based gateway that leads to anything but an intermediate catch event.
    EVENT_GATEWAY = "flowable/event-gateway", Refused,
    wrong: r#"<eventBasedGateway id="Wait"/>
<receiveTask id="Late"/>
<sequenceFlow id="ToLate" sourceRef="Wait" targetRef="Late"/>"#,
    right: r#"<eventBasedGateway id="Wait"/>
<intermediateCatchEvent id="Late"><timerEventDefinition><timeDuration>P3D</timeDuration></timerEventDefinition></intermediateCatchEvent>
<sequenceFlow id="ToLate" sourceRef="Wait" targetRef="Late"/>"#;

    /// Finds a condition that is plain text.
    ///
    /// Without `${…}` it yields a string and not a boolean, and the instance fails when it gets there.
    CONDITION_LITERAL = "flowable/condition-literal", Warning,
    wrong: r#"<task id="Pay"/>
<sequenceFlow id="Retry" sourceRef="Pay" targetRef="Pay"><conditionExpression>failed</conditionExpression></sequenceFlow>"#,
    right: r#"<task id="Pay"/>
<sequenceFlow id="Retry" sourceRef="Pay" targetRef="Pay"><conditionExpression>${failed}</conditionExpression></sequenceFlow>"#;
}

static EXCLUSIVE: ExclusiveRules = ExclusiveRules {
    outgoing: &EXCLUSIVE_OUTGOING,
    conditional_default: &EXCLUSIVE_OUTGOING,
    implicit_default: &IMPLICIT_DEFAULT,
    several_defaults: &IMPLICIT_DEFAULT,
    condition_of: |flow: SequenceFlow<'_>| flow.condition().filter(|&condition| has_text(condition)),
};

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    model.flows().for_each(|flow| check_ends(cx, flow));
    for gateway in nodes(model, Kind::ExclusiveGateway).chain(nodes(model, Kind::ComplexGateway)) {
        check_exclusive(cx, &EXCLUSIVE, gateway);
    }
    for flow in nodes(model, Kind::EventBasedGateway).flat_map(|gateway| gateway.outgoing()) {
        if let Some(target) = flow.target().filter(|target| !target.is(Kind::IntermediateCatchEvent)) {
            report_unawaitable(cx, &EVENT_GATEWAY, flow, target);
        }
    }
    let conditions = model.all(Kind::ConditionExpression).chain(model.all(Kind::Condition));
    for condition in conditions.filter(|&condition| has_text(condition) && is_deployed(condition)) {
        check_condition_text(cx, &CONDITION_LITERAL, condition);
    }
}

/// To the engine, an empty condition is none.
fn has_text(condition: Element<'_>) -> bool {
    !condition.text().trimmed().is_empty()
}

fn check_ends<'m>(cx: &mut Context<'m>, flow: SequenceFlow<'m>) {
    let (source, target) = (Element::target(*flow, "sourceRef"), Element::target(*flow, "targetRef"));
    let ends = [("sourceRef", "leave", source), ("targetRef", "enter", target)];
    let are_apart = source.zip(target).is_some_and(|(source, target)| source.parent() != target.parent());
    for (attribute, verb, end) in ends.into_iter().filter_map(|(attribute, verb, end)| Some((attribute, verb, end?))) {
        let (level, reason) = match end.cast::<FlowNode<'_>>() {
            None => (Level::Refused, "it is no event, activity or gateway"),
            Some(_) if end.process() != flow.process() => (Level::Refused, "it lies in another process"),
            Some(_) if end.parent() != flow.parent() => (refused_if(are_apart), "it lies in another scope"),
            Some(_) => continue,
        };
        cx.report(&FLOW_END, flow, format!("This flow cannot {verb} {}: {reason}", end.described()))
            .at(place(*flow, attribute))
            .level(level)
            .related(end.tag_range(), "It is here");
    }
}
