//! Forms, priorities and dates of user tasks.

use bpmn_expr::timer::{self, Dialect, Form};
use bpmn_model::{Element, Kind, Version};
use bpmn_semantics::camunda8::property;
use itertools::Itertools;

use super::{as_feel, deployed};
use crate::context::Context;
use crate::rules::deployment::{filled, place, report_inside};
use crate::rules::fixes::set;

rules! {
    /// Finds a form definition that names no form or two, or an embedded form that is empty.
    ///
    /// Beside `zeebe:userTask` it has a `formId` or an `externalReference`; elsewhere a `formId` or a `formKey`. Since
    /// 8.10, the form of a start event cannot have `publicAccess`.
    FORM = "c8/form", Refused,
    wrong: r#"<userTask id="Review">
  <extensionElements><zeebe:userTask/><zeebe:formDefinition formKey="review"/></extensionElements>
</userTask>"#,
    right: r#"<userTask id="Review">
  <extensionElements><zeebe:userTask/><zeebe:formDefinition formId="review"/></extensionElements>
</userTask>"#;

    /// Finds a user task without a form.
    ///
    /// The engine runs it, and Tasklist then shows the bare variables. It is off by default, since many teams have a
    /// front end of their own.
    FORM_MISSING = "c8/form-missing", Off,
    wrong: r#"<userTask id="Review"><extensionElements><zeebe:userTask/></extensionElements></userTask>"#,
    right: r#"<userTask id="Review">
  <extensionElements><zeebe:userTask/><zeebe:formDefinition formId="review"/></extensionElements>
</userTask>"#;

    /// Finds a static value of a user task that the engine cannot read.
    ///
    /// A priority is from 0 to 100, a due or follow-up date has a time, and a list of candidates has no empty item.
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
    deployed(model, Kind::ZeebeAssignmentDefinition).for_each(|assignment| check_candidates(cx, assignment));
    let refuses_public_forms = cx.profile.version >= Some(Version::new(8, 10));
    for start in deployed(model, Kind::StartEvent).filter(|_| refuses_public_forms) {
        if let Some(flag) = property(start, "publicAccess").filter(|flag| flag.as_str().eq_ignore_ascii_case("true")) {
            cx.report(&FORM, start, "Since Camunda 8.10, a start form cannot be public").at(flag.range());
        }
    }
    if cx.is_enabled(&FORM_MISSING) {
        for task in deployed(model, Kind::UserTask).filter(|task| task.extension(Kind::ZeebeFormDefinition).is_none()) {
            cx.report(&FORM_MISSING, task, format!("{} has no form", task.title()));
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

fn check_candidates<'m>(cx: &mut Context<'m>, assignment: Element<'m>) {
    for list in ["candidateGroups", "candidateUsers"].into_iter().filter_map(|name| assignment.attribute(name)) {
        let items = list.as_str().split(',').map(str::trim);
        if as_feel(list.as_str()).is_none() && list.as_str().contains(',') && items.clone().any(str::is_empty) {
            let mended = items.filter(|item| !item.is_empty()).join(",");
            cx.report(&USER_TASK_VALUE, assignment, "This list has an empty item: remove the comma")
                .at(list.value().range())
                .safe_fix("Remove the empty item", [set(assignment, list, mended)]);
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
