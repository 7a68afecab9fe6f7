use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, FlowNode, Kind};

use crate::context::Context;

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
}

fn check(cx: &mut Context<'_>) {
    for node in cx.model.nodes() {
        let Some(alternative) = alternative(node).filter(|_| node.is_executable()) else { continue };
        match (node.extension(Kind::ZeebeTaskDefinition), alternative) {
            (None, None) => {
                let child = NewElement::new(Kind::ZeebeTaskDefinition).attribute("type", crate::rules::job_name(*node));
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

/// For a node that needs an implementation: the one that it has besides a task definition.
fn alternative(node: FlowNode<'_>) -> Option<Option<Element<'_>>> {
    Some(match node.kind() {
        Kind::ServiceTask => None,
        Kind::ScriptTask => node.extension(Kind::ZeebeScript),
        Kind::BusinessRuleTask => node.extension(Kind::ZeebeCalledDecision),
        Kind::SendTask => node.extension(Kind::ZeebePublishMessage),
        kind if kind.is(Kind::ThrowEvent) => {
            node.child(Kind::MessageEventDefinition)?.extension(Kind::ZeebePublishMessage)
        }
        _ => return None,
    })
}
