//! What runs a service, send or business rule task, or a message throw event.

use bpmn_model::{Attribute, Element, Kind, Model};
use bpmn_semantics::camunda7::{camunda, in_effect};

use super::{camunda_name, deployed, triggers};
use crate::context::Context;
use crate::rules::deployment::tasks::{SHELL_FIELDS, allow_fields, check_shell_flag, report_needless_result};
use crate::rules::deployment::{filled, job_name};
use crate::rules::fixes::set;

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

    /// Finds a `camunda:type` other than `external`, `mail` and `shell`.
    TASK_TYPE = "c7/task-type", Refused,
    wrong: r#"<serviceTask id="Charge" camunda:type="worker" camunda:topic="charge"/>"#,
    right: r#"<serviceTask id="Charge" camunda:type="external" camunda:topic="charge"/>"#;

    /// Finds an external task without a topic.
    ///
    /// On a message throw event, type and topic both stand on the event definition.
    EXTERNAL_TOPIC = "c7/external-topic", Refused,
    wrong: r#"<serviceTask id="Charge" camunda:type="external"/>"#,
    right: r#"<serviceTask id="Charge" camunda:type="external" camunda:topic="charge"/>"#;

    /// Finds a result variable on a task that a class or delegate runs.
    ///
    /// A delegate returns nothing; it sets variables itself.
    RESULT_VARIABLE = "c7/result-variable", Refused,
    wrong: r#"<serviceTask id="Charge" camunda:delegateExpression="${charge}" camunda:resultVariable="receipt"/>"#,
    right: r#"<serviceTask id="Charge" camunda:expression="${cards.charge(total)}" camunda:resultVariable="receipt"/>"#;

    /// Finds a mail or shell task whose fields are incomplete or wrong.
    ///
    /// A mail needs `to`, and `text` or `html`. A shell task needs `command`, takes only fixed strings, and its `wait`,
    /// `redirectError` and `cleanEnv` are `true` or `false`.
    MAIL_SHELL = "c7/mail-shell", Refused,
    wrong: r#"<serviceTask id="Print" camunda:type="shell"/>"#,
    right: r#"<serviceTask id="Print" camunda:type="shell">
  <extensionElements><camunda:field name="command" stringValue="lpr"/></extensionElements>
</serviceTask>"#;
}

fn check(cx: &mut Context<'_>) {
    for task in implementers(cx.model) {
        let Some(implementation) = in_effect(task) else {
            check_missing(cx, task);
            continue;
        };
        match implementation.local_name() {
            "type" => check_type(cx, task, implementation),
            "class" | "delegateExpression" => {
                if let Some(result) = camunda(task, "resultVariable").or_else(|| camunda(task, "resultVariableName")) {
                    report_needless_result(cx, &RESULT_VARIABLE, task, (implementation, result));
                }
            }
            _ => {}
        }
    }
}

/// The tasks, and the definitions of message throw events, that can carry an implementation.
pub(super) fn implementers(model: &Model) -> impl Iterator<Item = Element<'_>> {
    let tasks =
        [Kind::ServiceTask, Kind::SendTask, Kind::BusinessRuleTask].into_iter().flat_map(|kind| deployed(model, kind));
    let throws = triggers(model, Kind::MessageEventDefinition).filter(|(event, _)| event.is(Kind::ThrowEvent));
    tasks.chain(throws.map(|(_, definition)| definition))
}

/// A message throw that does not even try to name an implementation is allowed, and does nothing.
pub(super) fn is_idle_throw(task: Element<'_>) -> bool {
    task.is(Kind::MessageEventDefinition)
        && ["type", "class", "expression", "delegateExpression"].iter().all(|name| camunda(task, name).is_none())
        && task.extension(Kind::CamundaConnector).is_none()
}

fn check_missing<'m>(cx: &mut Context<'m>, task: Element<'m>) {
    if task.extension(Kind::CamundaConnector).is_none() && !is_idle_throw(task) {
        let topic = camunda(task, "topic").map_or_else(|| job_name(task.owner()), |topic| topic.as_str().to_owned());
        let ops = [set(task, camunda_name("type"), "external"), set(task, camunda_name("topic"), topic)];
        cx.report(&IMPLEMENTATION, task, format!("{} has no implementation", task.owner().title()))
            .unsafe_fix("Make it an external task", ops);
    }
}

fn check_type<'m>(cx: &mut Context<'m>, task: Element<'m>, written: Attribute<'m>) {
    let is = |name: &str| written.as_str().eq_ignore_ascii_case(name);
    if is("mail") {
        require_field(cx, task, &["to"]);
        require_field(cx, task, &["text", "html"]);
        allow_fields(cx, &MAIL_SHELL, fields(task), "to from cc bcc subject text html charset");
    } else if is("shell") {
        require_field(cx, task, &["command"]);
        allow_fields(cx, &MAIL_SHELL, fields(task), SHELL_FIELDS);
        fields(task).for_each(|field| check_shell_field(cx, field));
    } else if !is("external") {
        cx.report(&TASK_TYPE, task, "The type must be `external`, `mail` or `shell`").at(written.range());
    } else if camunda(task, "topic").is_none() {
        let topic = job_name(task.owner());
        cx.report(
            &EXTERNAL_TOPIC,
            task,
            format!("{} is external, so it needs a `camunda:topic`", task.owner().title()),
        )
        .at(written.range())
        .unsafe_fix(format!("Add the topic `{topic}`"), [set(task, camunda_name("topic"), &topic)]);
    }
}

fn fields(task: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    task.extensions().filter(|extension| extension.is(Kind::CamundaField))
}

fn require_field<'m>(cx: &mut Context<'m>, task: Element<'m>, names: &[&str]) {
    if !fields(task).any(|field| field.value("name").is_some_and(|name| names.contains(&name))) {
        cx.report(
            &MAIL_SHELL,
            task,
            format!("{} needs a `camunda:field` named `{}`", task.owner().title(), names.join("` or `")),
        );
    }
}

fn check_shell_field<'m>(cx: &mut Context<'m>, field: Element<'m>) {
    match filled(field, "stringValue").or_else(|| Some(field.child(Kind::CamundaString)?.text().as_str())) {
        Some(text) => check_shell_flag(cx, &MAIL_SHELL, field, text),
        None if filled(field, "expression").is_some() || field.child(Kind::CamundaExpression).is_some() => {
            cx.report(&MAIL_SHELL, field, "A shell task takes only fixed strings: use `stringValue`");
        }
        None => {}
    }
}
