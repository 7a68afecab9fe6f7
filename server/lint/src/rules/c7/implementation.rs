use bpmn_edit::FixOp;
use bpmn_edit::xml::Name;
use bpmn_model::{Element, Kind, Namespace};

use crate::context::Context;

rules! {
    /// Finds a service, send or business rule task that does not say what runs it.
    ///
    /// It needs a `class`, an `expression`, a `delegateExpression`, a `type` or a connector. A business rule task may
    /// have a `decisionRef` instead.
    ///
    /// The fix makes it an external task. It is unsafe, since a worker must then fetch its topic.
    IMPLEMENTATION = "c7/implementation", Refused,
    wrong: r#"<serviceTask id="Charge" name="Charge card"/>"#,
    right: r#"<serviceTask id="Charge" name="Charge card" camunda:type="external" camunda:topic="charge-card"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let tasks =
        [Kind::ServiceTask, Kind::SendTask, Kind::BusinessRuleTask].into_iter().flat_map(|kind| model.all(kind));
    for task in tasks.filter(|&task| task.is_executable() && !is_implemented(task)) {
        let set =
            |name, value| FixOp::SetAttribute { element: task.key(), name: Name::new(Namespace::Camunda, name), value };
        cx.report(&IMPLEMENTATION, task, format!("{} has no implementation", task.title())).unsafe_fix(
            "Make it an external task",
            [set("type", "external".to_owned()), set("topic", crate::rules::job_name(task))],
        );
    }
}

fn is_implemented(task: Element<'_>) -> bool {
    let value = |name| task.vendor_attribute(Namespace::Camunda, name).map(|attribute| attribute.as_str());
    ["class", "expression"].into_iter().filter_map(value).any(|text| !text.trim().is_empty())
        || value("delegateExpression").or(value("type")).is_some()
        || (task.is(Kind::BusinessRuleTask) && value("decisionRef").is_some())
        || task.extension(Kind::CamundaConnector).is_some()
}
