//! Listeners for executions, tasks and the engine's events.

use bpmn_model::schema::ValueType;
use bpmn_model::{Attribute, Element, Kind, closest};
use bpmn_semantics::flowable::{code_of, detail, is_deployed};

use super::{extensions, is_activiti, is_at_top, refused_if};
use crate::context::Context;
use crate::rules::deployment::tasks::check_event;
use crate::{Level, Rule};

rules! {
    /// Finds an execution listener without anything to run, or with an event that never comes.
    ///
    /// It needs a `class`, an `expression`, a `delegateExpression`, or `type="script"` and a script. The engine checks
    /// that only outside sub-processes, and never checks the event, so the rest are warnings.
    EXECUTION_LISTENER = "flowable/execution-listener", Refused,
    wrong: r#"<task id="Pay">
  <extensionElements><flowable:executionListener event="end"/></extensionElements>
</task>"#,
    right: r#"<task id="Pay">
  <extensionElements><flowable:executionListener event="end" expression="${audit.log()}"/></extensionElements>
</task>"#;

    /// Finds a task listener without an event, or without anything to run.
    ///
    /// With an event that the engine does not have, it deploys and never runs, which is a warning.
    TASK_LISTENER = "flowable/task-listener", Refused,
    wrong: r#"<userTask id="Review">
  <extensionElements><flowable:taskListener expression="${audit.log()}"/></extensionElements>
</userTask>"#,
    right: r#"<userTask id="Review">
  <extensionElements><flowable:taskListener event="complete" expression="${audit.log()}"/></extensionElements>
</userTask>"#;

    /// Finds an event listener without anything to do, or for an unknown type of event or entity.
    ///
    /// It belongs on a process, and needs a `class`, a `delegateExpression` or a `throwEvent`. The names in `events` have
    /// commas between them, and no spaces.
    EVENT_LISTENER = "flowable/event-listener", Refused,
    wrong: r#"<process id="Order">
  <extensionElements><flowable:eventListener events="TASK_CREATE" delegateExpression="${audit}"/></extensionElements>
</process>"#,
    right: r#"<process id="Order">
  <extensionElements><flowable:eventListener events="TASK_CREATED" delegateExpression="${audit}"/></extensionElements>
</process>"#;
}

const EVENT_TYPES: &str = "\
    ACTIVITY_CANCELLED ACTIVITY_COMPENSATE ACTIVITY_COMPLETED ACTIVITY_CONDITIONAL_RECEIVED \
    ACTIVITY_CONDITIONAL_WAITING ACTIVITY_ERROR_RECEIVED ACTIVITY_ESCALATION_RECEIVED ACTIVITY_ESCALATION_WAITING \
    ACTIVITY_MESSAGE_CANCELLED ACTIVITY_MESSAGE_RECEIVED ACTIVITY_MESSAGE_WAITING ACTIVITY_SIGNALED \
    ACTIVITY_SIGNAL_WAITING ACTIVITY_STARTED BUSINESS_STATUS_UPDATED CASE_ENDED CASE_STARTED CHANGE_TENANT_ID CUSTOM \
    ENGINE_CLOSED ENGINE_CREATED ENTITY_ACTIVATED ENTITY_CREATED ENTITY_DELETED ENTITY_INITIALIZED ENTITY_SUSPENDED \
    ENTITY_UPDATED HISTORIC_ACTIVITY_INSTANCE_CREATED HISTORIC_ACTIVITY_INSTANCE_ENDED \
    HISTORIC_PROCESS_INSTANCE_CREATED HISTORIC_PROCESS_INSTANCE_ENDED JOB_CANCELED JOB_EXECUTION_FAILURE \
    JOB_EXECUTION_SUCCESS JOB_MOVED_TO_DEADLETTER JOB_REJECTED JOB_RESCHEDULED JOB_RETRIES_DECREMENTED \
    MULTI_INSTANCE_ACTIVITY_CANCELLED MULTI_INSTANCE_ACTIVITY_COMPLETED \
    MULTI_INSTANCE_ACTIVITY_COMPLETED_WITH_CONDITION MULTI_INSTANCE_ACTIVITY_STARTED PROCESS_CANCELLED \
    PROCESS_COMPLETED PROCESS_COMPLETED_WITH_ERROR_END_EVENT PROCESS_COMPLETED_WITH_ESCALATION_END_EVENT \
    PROCESS_COMPLETED_WITH_TERMINATE_END_EVENT PROCESS_CREATED PROCESS_STARTED SEQUENCEFLOW_TAKEN STAGE_ENDED \
    STAGE_STARTED TASK_ASSIGNED TASK_COMPLETED TASK_CREATED TASK_DUEDATE_CHANGED TASK_NAME_CHANGED \
    TASK_OWNER_CHANGED TASK_PRIORITY_CHANGED TIMER_FIRED TIMER_SCHEDULED VARIABLE_CREATED VARIABLE_DELETED \
    VARIABLE_UPDATED";

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for (host, listener) in extensions(model, Kind::ExecutionListener) {
        if host.is(Kind::FlowElement) || host.is(Kind::Process) {
            check_code(cx, &EXECUTION_LISTENER, listener, refused_if(is_at_top(host)));
            let is_expression = code_of(listener).is_some_and(|code| code.local_name() == "expression");
            if let Some(state) = listener.attribute("onTransaction").filter(|_| is_expression && is_activiti(cx)) {
                cx.report(&EXECUTION_LISTENER, listener, "On Activiti, `onTransaction` needs a class or a delegate")
                    .at(state.range())
                    .level(refused_if(is_at_top(host)));
            }
            let events: &[&str] =
                if host.is(Kind::SequenceFlow) { &["take", "start", "end"] } else { &["start", "end"] };
            if let Some(report) = check_event(cx, &EXECUTION_LISTENER, listener, events) {
                report.level(Level::Warning);
            }
        }
    }
    for (_, listener) in extensions(model, Kind::TaskListener).filter(|(host, _)| host.is(Kind::UserTask)) {
        check_code(cx, &TASK_LISTENER, listener, Level::Refused);
        let level = refused_if(listener.attributes().all(|it| it.local_name() != "event") && !is_activiti(cx));
        if let Some(report) = check_event(cx, &TASK_LISTENER, listener, choices(Kind::FlowableTaskListener, "event")) {
            report.level(level);
        }
    }
    for (host, listener) in extensions(model, Kind::FlowableEventListener) {
        if host.is(Kind::Process) {
            check_event_listener(cx, listener);
        } else {
            cx.report(&EVENT_LISTENER, listener, "An event listener belongs on the process")
                .level(refused_if(host.is(Kind::SubProcess)));
        }
    }
}

fn check_code<'m>(cx: &mut Context<'m>, rule: &'static Rule, listener: Element<'m>, level: Level) {
    let is_script = detail(listener, "type").is_some_and(|it| it.as_str() == "script");
    let message = match (is_script, listener.children().any(|child| child.xml().local_name() == "script")) {
        _ if code_of(listener).is_some() => return,
        _ if is_activiti(cx) => "This listener needs a `class`, an `expression` or a `delegateExpression`",
        (true, true) => return,
        (true, false) => "This listener needs a `flowable:script`",
        (false, true) => "This listener runs its script only with `type=\"script\"`",
        (false, false) => "This listener needs a `class`, an `expression`, a `delegateExpression` or a script",
    };
    cx.report(rule, listener, message).level(level);
}

fn check_event_listener<'m>(cx: &mut Context<'m>, listener: Element<'m>) {
    match detail(listener, "throwEvent") {
        _ if code_of(listener).is_some() => {}
        Some(thrown) => check_choice(cx, listener, thrown),
        None => {
            _ = cx.report(
                &EVENT_LISTENER,
                listener,
                "This listener needs a `class`, a `delegateExpression` or a `throwEvent`",
            )
        }
    }
    if !is_deployed(listener) {
        return;
    }
    if let Some(entity) = listener.attribute("entityType") {
        check_choice(cx, listener, entity);
    }
    let Some(events) = detail(listener, "events") else { return };
    for name in
        events.as_str().split(',').filter(|name| !name.is_empty() && !EVENT_TYPES.split(' ').any(|it| it == *name))
    {
        let range = events.value().range_of(name);
        let report =
            cx.report(&EVENT_LISTENER, listener, format!("The engine has no type of event `{name}`")).at(range);
        if let Some(meant) = closest(name, EVENT_TYPES.split(' ')) {
            report.fix_by_changing(range, meant);
        }
    }
}

fn check_choice<'m>(cx: &mut Context<'m>, listener: Element<'m>, attribute: Attribute<'m>) {
    let known = choices(Kind::FlowableEventListener, attribute.local_name());
    if !known.contains(&attribute.as_str().trim()) {
        let message = format!("`{}` must be one of `{}`", attribute.local_name(), known.join("`, `"));
        cx.report(&EVENT_LISTENER, listener, message).at(attribute.range());
    }
}

fn choices(kind: Kind, attribute: &str) -> &'static [&'static str] {
    match kind.attribute(attribute).map(|spec| spec.value_type) {
        Some(ValueType::Usually(values)) => values,
        _ => &[],
    }
}
