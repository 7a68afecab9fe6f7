//! What runs a task, a message throw event or a call activity.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, FlowNode, Kind};

use super::deployed;
use crate::context::Context;
use crate::rules::deployment::{filled, job_name};
use crate::rules::fixes::unset;

rules! {
    /// Finds a task or message throw that does not say what runs it, or says so twice.
    ///
    /// A service task needs a `zeebe:taskDefinition`. The others need either that or their own kind of
    /// implementation: `zeebe:script`, `zeebe:calledDecision` or `zeebe:publishMessage`.
    ///
    /// The fix adds a task definition. It is unsafe, since a worker must then fetch its jobs.
    IMPLEMENTATION = "c8/implementation", Refused,
    wrong: r#"<serviceTask id="Charge" name="Charge card"/>"#,
    right: r#"<serviceTask id="Charge" name="Charge card">
  <extensionElements><zeebe:taskDefinition type="charge-card"/></extensionElements>
</serviceTask>"#;

    /// Finds a call activity without a `zeebe:calledElement`.
    ///
    /// The engine does not read BPMN's own `calledElement` attribute. The fix converts it.
    CALLED_ELEMENT = "c8/called-element", Refused,
    wrong: r#"<callActivity id="Ship" calledElement="Shipping"/>"#,
    right: r#"<callActivity id="Ship">
  <extensionElements><zeebe:calledElement processId="Shipping"/></extensionElements>
</callActivity>"#;
}

fn check(cx: &mut Context<'_>) {
    deployed(cx.model, Kind::CallActivity).for_each(|call| check_call(cx, call));
    for node in cx.model.nodes().filter(|&node| needs_implementation(node) && node.is_executable()) {
        match (node.extension(Kind::ZeebeTaskDefinition), alternative(node)) {
            (None, None) => {
                let child = NewElement::new(Kind::ZeebeTaskDefinition).attribute("type", job_name(*node));
                cx.report(&IMPLEMENTATION, node, format!("{} has no implementation", node.title()))
                    .unsafe_fix("Add a task definition", [FixOp::AddExtension { host: node.key(), child }]);
            }
            (Some(definition), Some(other)) => {
                cx.report(&IMPLEMENTATION, other, format!("{} has two implementations: keep one", node.title()))
                    .related(definition.tag_range(), "The other is here");
            }
            _ => {}
        }
    }
}

fn needs_implementation(node: FlowNode<'_>) -> bool {
    matches!(node.kind(), Kind::ServiceTask | Kind::ScriptTask | Kind::BusinessRuleTask | Kind::SendTask)
        || (node.is(Kind::ThrowEvent) && node.child(Kind::MessageEventDefinition).is_some())
}

/// The implementation that it has besides a task definition.
fn alternative(node: FlowNode<'_>) -> Option<Element<'_>> {
    match node.kind() {
        Kind::ScriptTask => node.extension(Kind::ZeebeScript),
        Kind::BusinessRuleTask => node.extension(Kind::ZeebeCalledDecision),
        Kind::SendTask => node.extension(Kind::ZeebePublishMessage),
        _ => node.child(Kind::MessageEventDefinition)?.extension(Kind::ZeebePublishMessage),
    }
}

fn check_call<'m>(cx: &mut Context<'m>, call: Element<'m>) {
    if call.extension(Kind::ZeebeCalledElement).is_some() {
        return;
    }
    let report = cx.report(&CALLED_ELEMENT, call, format!("{} needs a `zeebe:calledElement`", call.title()));
    if let (Some(attribute), Some(id)) = (call.attribute("calledElement"), filled(call, "calledElement")) {
        let computed = id.contains('{').then(|| bpmn_expr::feel::repair(id)).flatten().map(|feel| format!("={feel}"));
        let child = NewElement::new(Kind::ZeebeCalledElement).attribute("processId", computed.as_deref().unwrap_or(id));
        let ops = [unset(call, attribute), FixOp::AddExtension { host: call.key(), child }];
        report.at(attribute.range()).fix("Convert to `zeebe:calledElement`", !id.contains('{'), ops);
    }
}
