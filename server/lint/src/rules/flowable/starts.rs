//! How processes and sub-processes start.

use bpmn_edit::FixOp;
use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::flowable::{definitions, is_deployed, trigger};

use super::{is_activiti, is_known, nodes};
use crate::context::Context;
use crate::rules::deployment::starts::{check_inner_start, report_surplus_starts};
use crate::rules::deployment::trigger_word;

rules! {
    /// Finds a process or sub-process without a start event.
    ///
    /// The file deploys, but no instance can start, or it fails at the sub-process.
    START_MISSING = "flowable/start-missing", Warning, supersedes: ["lint/start-event-required"],
    wrong: r#"<task id="Pay"/>"#,
    right: r#"<startEvent id="Ordered"/>
<task id="Pay"/>"#;

    /// Finds more start events than the engine can choose from.
    ///
    /// A process may have one start without a trigger, beside any number of others. An embedded sub-process has one
    /// start.
    START_MULTIPLE = "flowable/start-multiple", Refused, supersedes: ["lint/single-blank-start-event"],
    wrong: r#"<startEvent id="ByPhone"/>
<startEvent id="ByMail"/>"#,
    right: r#"<startEvent id="ByPhone"/>
<startEvent id="ByMail"><extensionElements><flowable:eventType>mail</flowable:eventType></extensionElements></startEvent>"#;

    /// Finds a start event whose trigger does not suit its process or sub-process.
    ///
    /// A process starts by a message, a timer, a signal or an event of the registry. An event sub-process may also
    /// start by a condition, an error, an escalation or a variable listener. An embedded sub-process takes no trigger.
    /// On Activiti 7, an event sub-process starts only by a message, a signal or an error.
    START_TYPE = "flowable/start-type", Refused, supersedes: ["lint/sub-process-blank-start-event"],
    wrong: r#"<startEvent id="Hot"><conditionalEventDefinition><condition>${degrees > 30}</condition></conditionalEventDefinition></startEvent>"#,
    right: r#"<startEvent id="Hot"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let scopes = model.all(Kind::Process).chain(model.all(Kind::SubProcess)).filter(|it| !it.is(Kind::AdHocSubProcess));
    for scope in scopes.filter(|&scope| is_deployed(scope) && scope.child(Kind::StartEvent).is_none()) {
        cx.report(&START_MISSING, scope, format!("{} has no start event", scope.title())).fix_by_adding_start(scope);
    }
    let starts = nodes(model, Kind::StartEvent);
    let is_exclusive = |&start: &FlowNode<'_>| match start.starts_process() {
        true => trigger(start).is_none_or(|it| !is_known(cx, it)),
        false => !is_in_event_sub_process(start),
    };
    let exclusive: Vec<_> = starts.clone().filter(is_exclusive).collect();
    report_surplus_starts(cx, &START_MULTIPLE, exclusive.into_iter(), "without a trigger");
    for (start, definition) in starts.filter_map(|start| Some((start, definitions(start).next()?))) {
        if is_known(cx, definition) {
            check_trigger(cx, start, definition);
        }
    }
}

fn check_trigger<'m>(cx: &mut Context<'m>, start: FlowNode<'m>, definition: Element<'m>) {
    use Kind::*;
    let scope = match definition.kind() {
        _ if !start.starts_process() && !start.starts_event_sub_process() => {
            return check_inner_start(cx, &START_TYPE, start, Some(definition));
        }
        MessageEventDefinition | TimerEventDefinition | SignalEventDefinition if start.starts_process() => return,
        _ if start.starts_process() => "a process",
        CancelEventDefinition | CompensateEventDefinition => "an event sub-process",
        TimerEventDefinition if is_activiti(cx) => "an event sub-process",
        _ if !is_in_event_sub_process(start) => "a transaction or an ad-hoc sub-process",
        _ => return,
    };
    let message = format!("{} cannot start {scope} by `{}`", cx.engine().title, trigger_word(definition));
    cx.report(&START_TYPE, start, message)
        .at(definition.tag_range())
        .unsafe_fix("Remove the trigger", [FixOp::Remove(definition.key())]);
}

/// The engine reads `triggeredByEvent` only on a plain sub-process.
fn is_in_event_sub_process(start: FlowNode<'_>) -> bool {
    start.starts_event_sub_process() && start.parent().is_some_and(|scope| scope.kind() == Kind::SubProcess)
}
