//! Execution and task listeners.

use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::camunda8::takes_listener;

use super::deployed;
use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::{filled, place};

rules! {
    /// Finds an execution listener for a moment that its element does not have, or one that is there twice.
    ///
    /// Flows and compensation boundary events take none. Start and boundary events take no `start` listener, and
    /// gateways and error end events no `end` listener. Since 8.10, a process takes `cancel`, and a multi-instance
    /// activity `beforeAll`.
    EXECUTION_LISTENER = "c8/execution-listener", Refused,
    wrong: r#"<startEvent id="Ordered"><extensionElements>
  <zeebe:executionListeners><zeebe:executionListener eventType="start" type="audit"/></zeebe:executionListeners>
</extensionElements></startEvent>"#,
    right: r#"<startEvent id="Ordered"><extensionElements>
  <zeebe:executionListeners><zeebe:executionListener eventType="end" type="audit"/></zeebe:executionListeners>
</extensionElements></startEvent>"#;

    /// Finds a task listener with an unknown event, or on a task without `zeebe:userTask`.
    TASK_LISTENER = "c8/task-listener", Refused,
    wrong: r#"<userTask id="Review"><extensionElements>
  <zeebe:taskListeners><zeebe:taskListener eventType="completing" type="audit"/></zeebe:taskListeners>
</extensionElements></userTask>"#,
    right: r#"<userTask id="Review"><extensionElements>
  <zeebe:userTask/>
  <zeebe:taskListeners><zeebe:taskListener eventType="completing" type="audit"/></zeebe:taskListeners>
</extensionElements></userTask>"#;
}

const TASK_EVENTS: [&str; 5] = ["creating", "assigning", "updating", "completing", "canceling"];
const OLDER_TASK_EVENTS: [&str; 5] = ["create", "assignment", "update", "complete", "cancel"];

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let listeners = || deployed(model, Kind::ZeebeExecutionListener);
    listeners().for_each(|listener| check_moment(cx, listener));
    let keyed =
        listeners().filter_map(|one| Some(((one.parent(), filled(one, "eventType")?, filled(one, "type")?), one)));
    for (first, second) in clashes(keyed) {
        cx.report(&EXECUTION_LISTENER, second, "Another listener has the same `eventType` and `type`")
            .related(first.tag_range(), "The other is here");
    }
    for list in deployed(model, Kind::ZeebeTaskListeners).filter(|list| list.child(Kind::ZeebeTaskListener).is_some()) {
        if list.extension_host().is_some_and(|host| host.extension(Kind::ZeebeUserTask).is_none()) {
            cx.report(&TASK_LISTENER, list, "Only a user task with `zeebe:userTask` can have task listeners");
        }
    }
    for listener in deployed(model, Kind::ZeebeTaskListener) {
        if filled(listener, "eventType")
            .is_some_and(|event| !TASK_EVENTS.contains(&event) && !OLDER_TASK_EVENTS.contains(&event))
        {
            cx.report(&TASK_LISTENER, listener, format!("`eventType` must be one of `{}`", TASK_EVENTS.join("`, `")))
                .at(place(listener, "eventType"));
        }
    }
}

fn check_moment<'m>(cx: &mut Context<'m>, listener: Element<'m>) {
    let Some(event) = filled(listener, "eventType") else { return };
    let host = listener.parent().and_then(Element::extension_host).unwrap_or(listener.owner());
    let is_possible = match event {
        _ if host.cast().is_some_and(FlowNode::is_compensation_boundary) => false,
        "cancel" => host.kind() == Kind::Process || !cx.profile.is_at_least(8, 10),
        "beforeAll" => host.child(Kind::MultiInstanceLoopCharacteristics).is_some() || !cx.profile.is_at_least(8, 10),
        _ => takes_listener(host, event),
    };
    let message = match event {
        "start" | "end" | "beforeAll" | "cancel" if is_possible => return,
        "start" | "end" | "beforeAll" | "cancel" => format!("{} cannot have a listener for `{event}`", host.title()),
        _ => "`eventType` must be `start` or `end`".to_owned(),
    };
    cx.report(&EXECUTION_LISTENER, listener, message).at(place(listener, "eventType"));
}
