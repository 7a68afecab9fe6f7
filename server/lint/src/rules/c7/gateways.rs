//! Gateways, and the conditions on flows.

use bpmn_edit::FixOp;
use bpmn_expr::tree::Expr;
use bpmn_expr::{Language, Tree, juel};
use bpmn_model::{Element, FlowNode, Kind, Namespace, SequenceFlow, marks};
use bpmn_semantics::camunda7::{camunda, is_read};
use bpmn_semantics::legality::may_follow;

use super::{deployed, deployed_nodes};
use crate::context::Context;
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

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    deployed_nodes(model, Kind::ExclusiveGateway).for_each(|gateway| check_exclusive(cx, gateway));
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

fn check_exclusive<'m>(cx: &mut Context<'m>, gateway: FlowNode<'m>) {
    match (gateway.outgoing().len(), gateway.outgoing().next().and_then(SequenceFlow::condition)) {
        // A flow that it lists has lost its `sourceRef`, which is reported already.
        (0, _) if gateway.targets(Kind::Outgoing).any(|flow| flow.target("sourceRef").is_none()) => {}
        (0, _) => {
            cx.report(&EXCLUSIVE_OUTGOING, gateway, format!("{} has no outgoing flow", gateway.title()));
        }
        (1, Some(condition)) => {
            let message = format!("The only flow out of {} cannot have a condition", gateway.described());
            cx.report(&EXCLUSIVE_OUTGOING, condition, message).fix_by_removing_condition(condition);
        }
        (1, None) => {}
        _ => check_choice(cx, gateway),
    }
}

fn check_choice<'m>(cx: &mut Context<'m>, gateway: FlowNode<'m>) {
    let default = gateway.default_flow();
    if let Some(condition) = default.filter(|flow| flow.source() == Some(gateway)).and_then(SequenceFlow::condition) {
        cx.report(
            &EXCLUSIVE_CONDITION,
            condition,
            format!("The default flow of {} cannot have a condition", gateway.described()),
        )
        .fix_by_removing_condition(condition);
    }
    let is_unresolved = gateway.value("default").is_some() && gateway.target("default").is_none();
    let bare: Vec<_> = gateway.outgoing().filter(|&flow| flow.condition().is_none() && Some(flow) != default).collect();
    match bare[..] {
        [_] if is_unresolved => {}
        [flow] if gateway.value("default").is_none() => {
            let message =
                format!("{} has no condition, but is not the default of {}", flow.title(), gateway.described());
            let is_last = gateway.outgoing().next_back() == Some(flow);
            cx.report(&IMPLICIT_DEFAULT, flow, message).fix_by_making_default(flow, is_last);
        }
        _ => {
            for flow in bare {
                let message =
                    format!("{} needs a condition, or must be the default of {}", flow.title(), gateway.described());
                let profile = cx.profile;
                let report = cx.report(&EXCLUSIVE_CONDITION, flow, message);
                report.fix_by_making_default(flow, false).fix_by_adding_condition(flow, profile);
            }
        }
    }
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
    let text = condition.text().trimmed();
    let source = condition.parent().and_then(|flow| flow.target("sourceRef"));
    if condition.value("language").is_some() || source.is_some_and(|source| source.is(Kind::ParallelGateway)) {
        return;
    }
    if marks::is_juel(text) {
        return check_template(cx, condition, text);
    }
    if text.is_empty() {
        cx.report(&CONDITION_LITERAL, condition, "The condition is empty, so the instance fails here");
        return;
    }
    let (range, wrapped) = (condition.text().trimmed_range(), format!("${{{text}}}"));
    let report = cx
        .report(&CONDITION_LITERAL, condition, "This condition is plain text, not a boolean: write it as `${…}`")
        .at(range);
    if juel::check(&wrapped).is_ok() {
        report.unsafe_fix("Wrap it in `${…}`", [FixOp::SetText { element: condition.key(), text: wrapped }]);
    }
}

/// `${total} > 100` is a number followed by some text.
fn check_template<'m>(cx: &mut Context<'m>, condition: Element<'m>, text: &str) {
    if text.ends_with('}') && text.starts_with(['$', '#']) && text.matches('{').count() == 1 {
        return;
    }
    let tree = Tree::parse(text, Language::Juel);
    let Expr::Template(parts) = &tree[tree.root()] else { return };
    let message = "With text outside its `${…}`, this condition is a string, not a boolean";
    let report = cx.report(&CONDITION_LITERAL, condition, message).at(condition.text().trimmed_range());
    let joined: String = parts.iter().map(|&part| tree.source(tree.ungrouped(part))).collect();
    let wrapped = format!("${{{joined}}}");
    if juel::check(&wrapped).is_ok()
        && parts.iter().all(|&part| matches!(tree[part], Expr::Text) || tree.path(part).is_some())
    {
        report.unsafe_fix("Put it all in one `${…}`", [FixOp::SetText { element: condition.key(), text: wrapped }]);
    }
}
