//! The values that the engine reads as FEEL.

use bpmn_edit::FixOp;
use bpmn_expr::feel;
use bpmn_model::{Attribute, Element, Kind};

use super::{as_feel, deployed, refused_if};
use crate::context::Context;
use crate::rules::deployment::report_inside;
use crate::rules::fixes::set;

rules! {
    /// Finds a static value where the engine takes only an expression.
    ///
    /// A value is FEEL only if it starts with `=`. The fix adds it, and converts `${…}` where it can.
    FEEL_REQUIRED = "c8/feel-required", Refused,
    wrong: r#"<scriptTask id="Total">
  <extensionElements><zeebe:script expression="${net * 1.2}" resultVariable="total"/></extensionElements>
</scriptTask>"#,
    right: r#"<scriptTask id="Total">
  <extensionElements><zeebe:script expression="=net * 1.2" resultVariable="total"/></extensionElements>
</scriptTask>"#;

    /// Finds a FEEL expression that does not parse.
    ///
    /// The fix rewrites habits from other languages: single quotes, `==`, `&&`, `||`, `!` and `${…}`.
    FEEL_SYNTAX = "c8/feel-syntax", Refused,
    wrong: r#"<scriptTask id="Rate">
  <extensionElements><zeebe:script expression="=level == 'gold'" resultVariable="isGold"/></extensionElements>
</scriptTask>"#,
    right: r#"<scriptTask id="Rate">
  <extensionElements><zeebe:script expression='=level = "gold"' resultVariable="isGold"/></extensionElements>
</scriptTask>"#;
}

/// By element, the attributes that must be FEEL and those that may be.
const ATTRIBUTES: [(Kind, &[&str], &[&str]); 20] = [
    (Kind::ZeebeInput, &[], &["source"]),
    (Kind::ZeebeOutput, &["source"], &[]),
    (Kind::ZeebeScript, &["expression"], &[]),
    (Kind::ZeebeSubscription, &["correlationKey"], &[]),
    (Kind::ZeebeLoopCharacteristics, &["inputCollection", "outputElement"], &[]),
    (Kind::ZeebeAdHoc, &["activeElementsCollection", "outputElement"], &[]),
    (Kind::ZeebeTaskDefinition, &[], &["type", "retries"]),
    (Kind::ZeebeExecutionListener, &[], &["type", "retries"]),
    (Kind::ZeebeTaskListener, &[], &["type", "retries"]),
    (Kind::ZeebeCalledElement, &[], &["processId"]),
    (Kind::ZeebeCalledDecision, &[], &["decisionId"]),
    (Kind::ZeebeAssignmentDefinition, &[], &["assignee", "candidateGroups", "candidateUsers"]),
    (Kind::ZeebeTaskSchedule, &[], &["dueDate", "followUpDate"]),
    (Kind::ZeebePriorityDefinition, &[], &["priority"]),
    (Kind::ZeebeJobPriorityDefinition, &[], &["priority"]),
    (Kind::ZeebeFormDefinition, &[], &["externalReference"]),
    (Kind::Message, &[], &["name"]),
    (Kind::Signal, &[], &["name"]),
    (Kind::Error, &[], &["errorCode"]),
    (Kind::Escalation, &[], &["escalationCode"]),
];

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for (kind, required, optional) in ATTRIBUTES {
        for element in deployed(model, kind) {
            for name in required.iter().chain(optional) {
                if let Some(attribute) = element.attribute(name).filter(|attribute| !attribute.as_str().is_empty()) {
                    check_value(cx, element, Some(attribute), required.contains(name));
                }
            }
        }
    }
    for kind in [
        Kind::ConditionExpression,
        Kind::Condition,
        Kind::CompletionCondition,
        Kind::TimeDate,
        Kind::TimeDuration,
        Kind::TimeCycle,
    ] {
        for element in deployed(model, kind) {
            let is_ad_hoc = || element.parent().is_some_and(|parent| parent.is(Kind::AdHocSubProcess));
            let is_required = matches!(kind, Kind::ConditionExpression | Kind::Condition)
                || (is_ad_hoc() && !element.text().trimmed().is_empty());
            check_value(cx, element, None, is_required);
        }
    }
}

/// Checks the attribute, or else the element's text.
fn check_value<'m>(cx: &mut Context<'m>, element: Element<'m>, attribute: Option<Attribute<'m>>, is_required: bool) {
    let value = attribute.map_or_else(|| element.text(), |attribute| attribute.value());
    let text = if attribute.is_some() { value.as_str() } else { value.trimmed() };
    let write = |expression: &str| match attribute {
        Some(attribute) => set(element, attribute, format!("={expression}")),
        None => FixOp::SetText { element: element.key(), text: format!("={expression}") },
    };
    if let Some(expression) = as_feel(text) {
        if let Err(error) = feel::check(expression) {
            let report = report_inside(cx, &FEEL_SYNTAX, (element, value), expression, error)
                .level(refused_if(is_parsed(element)));
            if let Some(repaired) = feel::repair(expression) {
                let has_only_new_quotes = repaired == expression.trim_end().replace('\'', "\"");
                report.fix("Rewrite it as FEEL", has_only_new_quotes, [write(&repaired)]);
            }
        }
    } else if is_required {
        let meant = text.trim_start().strip_prefix('=').unwrap_or(text).trim();
        if meant.is_empty() {
            cx.report(
                &FEEL_REQUIRED,
                element,
                format!("{} has an empty expression: write one after a `=`", element.owner().title()),
            );
            return;
        }
        let report = cx
            .report(&FEEL_REQUIRED, element, "This must be a FEEL expression, which starts with `=`")
            .at(value.trimmed_range());
        if feel::check(meant).is_ok() {
            report.unsafe_fix("Start it with `=`", [write(meant)]);
        } else if let Some(repaired) = feel::repair(meant) {
            report.unsafe_fix("Rewrite it as FEEL", [write(&repaired)]);
        }
    }
}

/// The code of an error or escalation is parsed only where it is thrown.
fn is_parsed(element: Element<'_>) -> bool {
    !matches!(element.kind(), Kind::Error | Kind::Escalation)
        || element.referrers().any(|user| user.holder().is_executable())
}
