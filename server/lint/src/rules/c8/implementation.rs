//! What runs a task, a message throw event or a call activity.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_expr::{Surroundings, juel};
use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::camunda8::{built_in_implementation, needs_implementation};

use super::deployed;
use super::migration::{CONVERT, conversion};
use crate::context::Context;
use crate::rules::deployment::{filled, job_name, place};
use crate::rules::fixes::unset;

rules! {
    /// Finds a task or message throw that does not say what runs it, or says so twice.
    ///
    /// A service task needs a `zeebe:taskDefinition`. The others need either that or their own kind of
    /// implementation: a `zeebe:calledDecision` with `decisionId` and `resultVariable`, a `zeebe:script` with
    /// `expression` and `resultVariable`, or a `zeebe:publishMessage`.
    ///
    /// The fix converts the task's settings for Camunda 7, if it has any. Otherwise the fixes add a called decision or a
    /// task definition, named after the task. All are unsafe, since that decision or a worker must then exist.
    IMPLEMENTATION = "c8/implementation", Refused,
    wrong: r#"<serviceTask id="Charge" name="Charge card"/>"#,
    right: r#"<serviceTask id="Charge" name="Charge card">
  <extensionElements><zeebe:taskDefinition type="charge-card"/></extensionElements>
</serviceTask>"#;

    /// Finds a call activity without a `zeebe:calledElement`.
    ///
    /// The engine does not read BPMN's own `calledElement` attribute. The fix converts it, or else calls a
    /// process named after the activity, which is unsafe.
    CALLED_ELEMENT = "c8/called-element", Refused,
    wrong: r#"<callActivity id="Ship" calledElement="Shipping"/>"#,
    right: r#"<callActivity id="Ship">
  <extensionElements><zeebe:calledElement processId="Shipping"/></extensionElements>
</callActivity>"#;
}

fn check(cx: &mut Context<'_>) {
    deployed(cx.model, Kind::CallActivity).for_each(|call| check_call(cx, call));
    for node in cx.model.nodes().filter(|&node| needs_implementation(node) && node.is_executable()) {
        match (node.extension(Kind::ZeebeTaskDefinition), built_in_implementation(node)) {
            (None, None) => report_missing(cx, node),
            (Some(definition), Some(other)) => {
                cx.report(&IMPLEMENTATION, other, format!("{} has two implementations: keep one", node.title()))
                    .related(definition.tag_range(), "The other is here");
            }
            _ => {}
        }
    }
}

fn report_missing<'m>(cx: &mut Context<'m>, node: FlowNode<'m>) {
    let own_kind = match node.kind() {
        Kind::BusinessRuleTask => "`zeebe:calledDecision` or a ",
        Kind::ScriptTask => "`zeebe:script` or a ",
        _ => "",
    };
    let message = format!("{} has no implementation: add a {own_kind}`zeebe:taskDefinition`", node.title());
    let converted = conversion(cx, *node, &[Kind::ZeebeTaskDefinition, Kind::ZeebeCalledDecision, Kind::ZeebeScript]);
    let report = cx.report(&IMPLEMENTATION, node, message);
    if let Some(ops) = converted {
        report.unsafe_fix(CONVERT, ops);
        return;
    }
    let add = |child| [FixOp::AddExtension { host: node.key(), child }];
    if node.is(Kind::BusinessRuleTask) {
        let call = NewElement::new(Kind::ZeebeCalledDecision).attribute("decisionId", job_name(*node));
        report.unsafe_fix("Call a decision", add(call.attribute("resultVariable", "result")));
    }
    let job = NewElement::new(Kind::ZeebeTaskDefinition).attribute("type", job_name(*node));
    report.unsafe_fix("Add a task definition", add(job));
}

fn check_call<'m>(cx: &mut Context<'m>, call: Element<'m>) {
    if call.extension(Kind::ZeebeCalledElement).is_some() {
        return;
    }
    let converted = conversion(cx, call, &[Kind::ZeebeCalledElement]);
    let report = cx.report(&CALLED_ELEMENT, call, format!("{} needs a `zeebe:calledElement`", call.title()));
    if let Some(ops) = converted {
        report.at(place(call, "calledElement")).unsafe_fix(CONVERT, ops);
    } else if let (Some(attribute), Some(id)) = (call.attribute("calledElement"), filled(call, "calledElement")) {
        let translated = id.contains('{').then(|| juel::to_feel(id, &Surroundings::new(&|_| None)).ok());
        let computed = translated.flatten().map(|feel| format!("={feel}"));
        let child = NewElement::new(Kind::ZeebeCalledElement).attribute("processId", computed.as_deref().unwrap_or(id));
        let ops = [unset(call, attribute), FixOp::AddExtension { host: call.key(), child }];
        report.at(attribute.range()).fix("Convert to `zeebe:calledElement`", !id.contains('{'), ops);
    } else {
        let id = job_name(call);
        let child = NewElement::new(Kind::ZeebeCalledElement).attribute("processId", &id);
        report.unsafe_fix(format!("Call the process `{id}`"), [FixOp::AddExtension { host: call.key(), child }]);
    }
}
