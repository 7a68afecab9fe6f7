//! Listeners, scripts, and the fields that are injected into delegates.

use bpmn_model::{Element, Kind};
use bpmn_semantics::camunda7::{camunda, code_attribute, is_deployed, is_injected, is_read};

use super::{deployed, extensions};
use crate::Rule;
use crate::context::Context;
use crate::rules::deployment::tasks::check_event;
use crate::rules::deployment::{filled, place};

rules! {
    /// Finds an execution listener without a valid event, or without anything to run.
    ///
    /// The event is `start` or `end`; on a sequence flow it is not read.
    EXECUTION_LISTENER = "c7/execution-listener", Refused,
    wrong: r#"<task id="Pay">
  <extensionElements><camunda:executionListener event="complete" expression="${audit.log()}"/></extensionElements>
</task>"#,
    right: r#"<task id="Pay">
  <extensionElements><camunda:executionListener event="end" expression="${audit.log()}"/></extensionElements>
</task>"#;

    /// Finds a task listener without a valid event, or without anything to run.
    ///
    /// A `timeout` listener also needs an `id` and a timer.
    TASK_LISTENER = "c7/task-listener", Refused,
    wrong: r#"<userTask id="Review">
  <extensionElements><camunda:taskListener event="end" expression="${audit.log()}"/></extensionElements>
</userTask>"#,
    right: r#"<userTask id="Review">
  <extensionElements><camunda:taskListener event="complete" expression="${audit.log()}"/></extensionElements>
</userTask>"#;

    /// Finds an injected field that has no value, or has it twice.
    FIELD = "c7/field", Refused,
    wrong: r#"<serviceTask id="Charge" camunda:delegateExpression="${charge}">
  <extensionElements><camunda:field name="currency"/></extensionElements>
</serviceTask>"#,
    right: r#"<serviceTask id="Charge" camunda:delegateExpression="${charge}">
  <extensionElements><camunda:field name="currency" stringValue="EUR"/></extensionElements>
</serviceTask>"#;

    /// Finds a script without a source or without a language.
    ///
    /// A script task needs a `script` child or a `camunda:resource`; without `scriptFormat` it is JUEL. A
    /// `camunda:script` always needs a `scriptFormat`.
    SCRIPT = "c7/script", Refused,
    wrong: r#"<scriptTask id="Total" scriptFormat="groovy"/>"#,
    right: r#"<scriptTask id="Total" scriptFormat="groovy"><script>net * 1.2</script></scriptTask>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for (host, listener) in extensions(model, Kind::CamundaExecutionListener) {
        let is_heard = match host.kind() {
            Kind::SequenceFlow => listener.parent().is_some_and(is_read),
            kind => {
                (kind.is(Kind::FlowNode) || kind == Kind::Process)
                    && check_event(cx, &EXECUTION_LISTENER, listener, &["start", "end"]).is_none()
            }
        };
        if is_heard {
            check_code(cx, &EXECUTION_LISTENER, listener);
        }
    }
    for (_, listener) in extensions(model, Kind::CamundaTaskListener).filter(|(host, _)| host.is(Kind::UserTask)) {
        check_task_listener(cx, listener);
    }
    deployed(model, Kind::CamundaField).filter(|&field| is_injected(field)).for_each(|field| check_field(cx, field));
    check_scripts(cx);
}

fn check_code<'m>(cx: &mut Context<'m>, rule: &'static Rule, listener: Element<'m>) {
    match code_attribute(listener) {
        None if listener.child(Kind::CamundaScript).is_none() => {
            cx.report(
                rule,
                listener,
                "This listener needs a `class`, an `expression`, a `delegateExpression` or a script",
            );
        }
        Some(name @ ("class" | "delegateExpression"))
            if listener.is(Kind::CamundaExecutionListener) && filled(listener, name).is_none() =>
        {
            cx.report(rule, listener, format!("This listener's `{name}` is empty")).at(place(listener, name));
        }
        _ => {}
    }
}

fn check_task_listener<'m>(cx: &mut Context<'m>, listener: Element<'m>) {
    if check_event(cx, &TASK_LISTENER, listener, &["create", "assignment", "update", "complete", "delete", "timeout"])
        .is_none()
    {
        check_code(cx, &TASK_LISTENER, listener);
    }
    if listener.value("event") == Some("timeout") {
        if listener.value("id").is_none() {
            cx.report(&TASK_LISTENER, listener, "A timeout listener needs an `id`");
        }
        if listener.children().filter(|child| child.xml().local_name() == "timerEventDefinition").count() != 1 {
            cx.report(&TASK_LISTENER, listener, "A timeout listener needs exactly one `timerEventDefinition`");
        }
    }
}

fn check_field<'m>(cx: &mut Context<'m>, field: Element<'m>) {
    for (attribute, kind) in [("stringValue", Kind::CamundaString), ("expression", Kind::CamundaExpression)] {
        let mut children = field.children_of(kind);
        let (fault, at) = match (field.value(attribute), children.next(), children.next()) {
            (_, _, Some(second)) | (Some(_), Some(second), _) => ("has two values: keep one", second),
            (None, Some(child), _) if child.text().as_str().is_empty() => ("has an empty value", child),
            (None, Some(child), _) if kind == Kind::CamundaExpression && child.text().trimmed().is_empty() => continue,
            (None | Some(""), None, _) => continue,
            _ => return,
        };
        cx.report(&FIELD, at, format!("The field {} {fault}", field.mention()));
        return;
    }
    cx.report(&FIELD, field, format!("The field {} needs a `stringValue` or an `expression`", field.mention()));
}

fn check_scripts(cx: &mut Context<'_>) {
    let model = cx.model;
    for task in deployed(model, Kind::ScriptTask) {
        if task.value("scriptFormat") == Some("") {
            cx.report(&SCRIPT, task, "The `scriptFormat` is empty: name a language").at(place(task, "scriptFormat"));
        } else if task.child(Kind::Script).is_none()
            && camunda(task, "resource").is_none_or(|resource| resource.as_str().is_empty())
        {
            cx.report(&SCRIPT, task, format!("{} needs a `script` or a `camunda:resource`", task.title()));
        }
    }
    for script in deployed(model, Kind::CamundaScript).filter(|&script| filled(script, "scriptFormat").is_none()) {
        if script.parent().is_some_and(|parent| code_attribute(parent).is_none() && !parent.is(Kind::ExtensionElements))
        {
            cx.report(&SCRIPT, script, "This script needs a `scriptFormat`").at(place(script, "scriptFormat"));
        }
    }
    let conditions = model.all(Kind::ConditionExpression).chain(model.all(Kind::Condition));
    for condition in conditions.filter(|&it| it.value("language") == Some("") && is_deployed(it) && is_read(it)) {
        cx.report(&SCRIPT, condition, "The `language` is empty: name one, or remove it for JUEL")
            .at(place(condition, "language"));
    }
}
