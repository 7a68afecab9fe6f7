//! What still works, and has a successor.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_model::Kind;

use super::deployed;
use crate::context::Context;
use crate::rules::deployment::place;

rules! {
    /// Notes what Camunda has deprecated in the engine's version.
    ///
    /// These are user tasks that a job worker runs (8.6), embedded forms on start events (8.9), and secrets written as
    /// `{{secrets.NAME}}` (8.10).
    DEPRECATED = "c8/deprecated", Hint,
    wrong: r#"<userTask id="Review"/>"#,
    right: r#"<userTask id="Review"><extensionElements><zeebe:userTask/></extensionElements></userTask>"#;
}

fn check(cx: &mut Context<'_>) {
    let (model, profile) = (cx.model, cx.profile);
    for task in deployed(model, Kind::UserTask).filter(|_| profile.is_at_least(8, 6)) {
        if task.extension(Kind::ZeebeUserTask).is_some() {
            continue;
        }
        let report =
            cx.report(&DEPRECATED, task, format!("{} is run by a job worker, which is deprecated", task.title()));
        // A Camunda user task takes no `formKey`.
        if task.extension(Kind::ZeebeFormDefinition).is_none_or(|form| form.value("formKey").is_none()) {
            let mark = FixOp::AddExtension { host: task.key(), child: NewElement::new(Kind::ZeebeUserTask) };
            report.unsafe_fix("Make it a Camunda user task", [mark]);
        }
    }
    for form in deployed(model, Kind::ZeebeFormDefinition).filter(|_| profile.is_at_least(8, 9)) {
        let is_embedded = form.value("formKey").is_some_and(|key| key.starts_with("camunda-forms:bpmn:"));
        if is_embedded && form.owner().is(Kind::StartEvent) {
            cx.report(&DEPRECATED, form, "An embedded start form is deprecated: link one by `formId`")
                .at(place(form, "formKey"));
        }
    }
    for input in deployed(model, Kind::ZeebeInput).filter(|_| profile.version.is_some() && profile.is_at_least(8, 10)) {
        if input.value("source").is_some_and(|source| source.contains("{{secrets.")) {
            cx.report(&DEPRECATED, input, "`{{secrets.NAME}}` has a successor: `=camunda.secrets.NAME`")
                .at(place(input, "source"));
        }
    }
}
