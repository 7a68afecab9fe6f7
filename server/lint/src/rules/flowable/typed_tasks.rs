//! The tasks that the engine carries out itself, or hands to a worker, by their `flowable:type`.

use bpmn_model::{Attribute, Element, Kind, closest};
use bpmn_semantics::flowable::{detail, field, field_text, is_deployed, setting, task_type};

use super::{is_activiti, own_name};
use crate::context::Context;
use crate::rules::deployment::job_name;
use crate::rules::deployment::tasks::{SHELL_FIELDS, allow_fields, check_shell_flag};
use crate::rules::fixes::set;

rules! {
    /// Finds a `flowable:type` that the engine does not have.
    ///
    /// A service task takes `external-worker`, `http`, `mail`, `dmn`, `shell`, `send-event`, `case` or `camel`, and a send
    /// task `mail` or `camel`. On Activiti 7, a service task takes `mail`, `dmn`, `shell`, `camel` or `mule`.
    TASK_TYPE = "flowable/task-type", Refused,
    wrong: r#"<serviceTask id="Charge" flowable:type="external-workers" flowable:topic="charge"/>"#,
    right: r#"<serviceTask id="Charge" flowable:type="external-worker" flowable:topic="charge"/>"#;

    /// Finds a task that lacks what its type needs.
    ///
    /// |type|needs|
    /// |-|-|
    /// |`external-worker`|a `flowable:topic`|
    /// |`http`|the fields `requestMethod` and `requestUrl`|
    /// |`mail`|a field `to`, `cc` or `bcc`, and one of `text`, `html`, `textVar` and `htmlVar`|
    /// |`dmn`|a fixed text in the field `decisionTableReferenceKey` or `decisionServiceReferenceKey`|
    /// |`shell`|the field `command`; `wait`, `redirectError` and `cleanEnv` are `true` or `false`|
    /// |`send-event`|a `flowable:eventType`, and a `flowable:channelKey` or `flowable:systemChannel`|
    /// |`case`|a `flowable:caseDefinitionKey`|
    TASK_SETTINGS = "flowable/task-settings", Refused,
    wrong: r#"<serviceTask id="Charge" flowable:type="external-worker"/>"#,
    right: r#"<serviceTask id="Charge" flowable:type="external-worker" flowable:topic="charge"/>"#;
}

fn check(cx: &mut Context<'_>) {
    for task in cx.model.all(Kind::ServiceTask).chain(cx.model.all(Kind::SendTask)) {
        let Some((written, name)) = setting(task, "type").zip(task_type(task)) else { continue };
        let known: &[&str] = match (task.is(Kind::SendTask), is_activiti(cx)) {
            (true, false) => &["mail", "camel"],
            (true, true) => &["mail", "camel", "mule"],
            (false, false) => &["external-worker", "http", "mail", "dmn", "shell", "send-event", "case", "camel"],
            (false, true) => &["mail", "dmn", "shell", "camel", "mule"],
        };
        let ignores_case = task.is(Kind::SendTask) || is_activiti(cx);
        match known.iter().find(|&&it| it == name || (ignores_case && it.eq_ignore_ascii_case(name))) {
            Some(name) => check_settings(cx, task, name),
            None => report_type(cx, task, written, known),
        }
    }
}

fn report_type<'m>(cx: &mut Context<'m>, task: Element<'m>, written: Attribute<'m>, known: &[&str]) {
    let report =
        cx.report(&TASK_TYPE, task, format!("The type must be one of `{}`", known.join("`, `"))).at(written.range());
    if let Some(meant) = closest(written.as_str(), known.iter().copied()) {
        report.unsafe_fix(format!("Change to `{meant}`"), [set(task, written, meant)]);
    }
}

fn check_settings<'m>(cx: &mut Context<'m>, task: Element<'m>, r#type: &str) {
    let has_text = |kind| task.extension(kind).is_some_and(|found| !found.text().trimmed().is_empty());
    match r#type {
        "external-worker" if setting(task, "topic").is_none() => {
            let (name, topic) = (own_name(cx, "topic"), job_name(task));
            cx.report(
                &TASK_SETTINGS,
                task,
                format!("{} is for a worker, so it needs a `flowable:topic`", task.title()),
            )
            .unsafe_fix(format!("Add the topic `{topic}`"), [set(task, name, &topic)]);
        }
        "http" => {
            require_field(cx, task, &["requestMethod"], has_value, "with a value");
            require_field(cx, task, &["requestUrl"], has_value, "with a value");
        }
        "mail" => {
            let recipients: &[&str] = if is_activiti(cx) { &["to"] } else { &["to", "cc", "bcc"] };
            require_field(cx, task, recipients, |_| true, "");
            require_field(cx, task, &["text", "html", "textVar", "htmlVar"], |_| true, "");
        }
        "dmn" => {
            let keys = ["decisionTableReferenceKey", "decisionServiceReferenceKey"];
            require_field(cx, task, &keys, |found| field_text(found).is_some(), "with a fixed text");
        }
        "shell" => check_shell(cx, task),
        "send-event" if !has_text(Kind::FlowableEventType) => report_lack(cx, task, "a `flowable:eventType`"),
        "send-event"
            if !has_text(Kind::FlowableChannelKey) && task.extension(Kind::FlowableSystemChannel).is_none() =>
        {
            report_lack(cx, task, "a `flowable:channelKey` or `flowable:systemChannel`");
        }
        "case" if setting(task, "caseDefinitionKey").is_none() => {
            report_lack(cx, task, "a `flowable:caseDefinitionKey`")
        }
        _ => {}
    }
}

fn check_shell<'m>(cx: &mut Context<'m>, task: Element<'m>) {
    require_field(cx, task, &["command"], |_| true, "");
    let fields = task.extensions().filter(|extension| extension.is(Kind::InjectedField));
    for field in fields.clone() {
        check_shell_flag(cx, &TASK_SETTINGS, field, field_text(field).map_or("", |text| text.trimmed()));
    }
    allow_fields(cx, &TASK_SETTINGS, fields.filter(|_| is_deployed(task)), SHELL_FIELDS);
}

fn has_value(field: Element<'_>) -> bool {
    let has_expression = field.child(Kind::FieldExpression).is_some_and(|it| !it.text().trimmed().is_empty());
    field_text(field).is_some() || detail(field, "expression").is_some() || has_expression
}

fn require_field<'m>(
    cx: &mut Context<'m>,
    task: Element<'m>,
    names: &[&str],
    counts: fn(Element<'m>) -> bool,
    how: &str,
) {
    if !names.iter().filter_map(|name| field(task, name)).any(counts) {
        report_lack(cx, task, format!("a `flowable:field` named `{}` {how}", names.join("` or `")).trim_end());
    }
}

fn report_lack<'m>(cx: &mut Context<'m>, task: Element<'m>, what: &str) {
    cx.report(&TASK_SETTINGS, task, format!("{} needs {what}", task.title()));
}
