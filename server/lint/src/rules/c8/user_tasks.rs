//! Forms, priorities and dates of user tasks.

use bpmn_expr::timer::{self, Dialect, Form};
use bpmn_model::{Element, Kind};

use super::{as_feel, deployed};
use crate::context::Context;
use crate::rules::deployment::{filled, place, report_inside};

rules! {
    /// Finds a form definition that names no form or two, or an embedded form that is empty.
    ///
    /// Beside `zeebe:userTask` it has a `formId` or an `externalReference`; elsewhere a `formId` or a `formKey`.
    FORM = "c8/form", Refused,
    wrong: r#"<userTask id="Review">
  <extensionElements><zeebe:userTask/><zeebe:formDefinition formKey="review"/></extensionElements>
</userTask>"#,
    right: r#"<userTask id="Review">
  <extensionElements><zeebe:userTask/><zeebe:formDefinition formId="review"/></extensionElements>
</userTask>"#;

    /// Finds a static priority outside 0 to 100, or a static due or follow-up date that is no date and time.
    USER_TASK_VALUE = "c8/user-task-value", Refused,
    wrong: r#"<userTask id="Review">
  <extensionElements><zeebe:userTask/><zeebe:priorityDefinition priority="200"/></extensionElements>
</userTask>"#,
    right: r#"<userTask id="Review">
  <extensionElements><zeebe:userTask/><zeebe:priorityDefinition priority="80"/></extensionElements>
</userTask>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    deployed(model, Kind::ZeebeFormDefinition).for_each(|form| check_form(cx, form));
    for form in deployed(model, Kind::ZeebeUserTaskForm).filter(|form| form.text().trimmed().is_empty()) {
        cx.report(&FORM, form, "This embedded form is empty");
    }
    for definition in deployed(model, Kind::ZeebePriorityDefinition) {
        let priority = filled(definition, "priority").filter(|priority| as_feel(priority).is_none());
        if priority.is_some_and(|priority| !matches!(priority.trim().parse(), Ok(0..=100))) {
            cx.report(&USER_TASK_VALUE, definition, "The priority must be a whole number from 0 to 100")
                .at(place(definition, "priority"));
        }
    }
    for schedule in deployed(model, Kind::ZeebeTaskSchedule) {
        for date in
            ["dueDate", "followUpDate"].into_iter().filter_map(|name| schedule.attribute(name)).map(|date| date.value())
        {
            let is_static = !date.trimmed().is_empty() && as_feel(date.as_str()).is_none();
            if is_static && let Err(error) = timer::parse(date.as_str(), Form::Date, Dialect::Camunda8) {
                report_inside(cx, &USER_TASK_VALUE, (schedule, date), date.as_str(), error);
            }
        }
    }
}

fn check_form<'m>(cx: &mut Context<'m>, form: Element<'m>) {
    let is_native = form.extension_host().and_then(|host| host.extension(Kind::ZeebeUserTask)).is_some();
    let other = if is_native { "externalReference" } else { "formKey" };
    let has = |name| form.value(name).is_some_and(|value| !value.trim().is_empty());
    if has("formId") == has(other) {
        cx.report(&FORM, form, format!("This form needs exactly one of `formId` and `{other}`")).at(place(form, other));
    }
}
