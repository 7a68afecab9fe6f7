//! How processes and sub-processes start.

use bpmn_edit::FixOp;
use bpmn_model::{Element, FlowNode, Kind};

use super::{deployed, deployed_nodes, trigger};
use crate::context::Context;
use crate::rules::deployment::{clashes, place, set, starts_process, trigger_word};

rules! {
    /// Finds a process or sub-process without a start event.
    START_MISSING = "c7/start-missing", Refused, supersedes: ["lint/start-event-required"],
    wrong: r#"<task id="Pay"/>"#,
    right: r#"<startEvent id="Ordered"/>
<task id="Pay"/>"#;

    /// Finds more start events than the engine can choose from.
    ///
    /// A process may have one plain or timer start in all, beside any number of message, signal and conditional starts.
    /// A sub-process has exactly one start.
    START_MULTIPLE = "c7/start-multiple", Refused, supersedes: ["lint/single-blank-start-event"],
    wrong: r#"<startEvent id="ByPhone"/>
<startEvent id="ByMail"/>"#,
    right: r#"<startEvent id="Ordered"/>"#;

    /// Finds a start event whose trigger does not suit its sub-process.
    ///
    /// An embedded sub-process is entered by a flow, so its start has no trigger. An event sub-process needs one.
    START_TYPE = "c7/start-type", Refused,
    supersedes: ["lint/sub-process-blank-start-event", "lint/event-sub-process-typed-start-event"],
    wrong: r#"<subProcess id="Ship">
  <startEvent id="Begin"><errorEventDefinition/></startEvent>
</subProcess>"#,
    right: r#"<subProcess id="Ship">
  <startEvent id="Begin"/>
</subProcess>"#;

    /// Finds an error start event that does not interrupt.
    ///
    /// An error always ends the scope in which it is caught.
    ERROR_START = "c7/error-start", Refused,
    wrong: r#"<subProcess id="Recover" triggeredByEvent="true">
  <startEvent id="Failed" isInterrupting="false"><errorEventDefinition/></startEvent>
</subProcess>"#,
    right: r#"<subProcess id="Recover" triggeredByEvent="true">
  <startEvent id="Failed"><errorEventDefinition/></startEvent>
</subProcess>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for scope in deployed(model, Kind::Process).chain(deployed(model, Kind::SubProcess)) {
        if !scope.is(Kind::Transaction) && scope.child(Kind::StartEvent).is_none() {
            cx.report(&START_MISSING, scope, format!("{} has no start event", scope.title()))
                .fix_by_adding_start(scope);
        }
    }
    let starts = || deployed_nodes(model, Kind::StartEvent);
    let is_exclusive = |&start: &FlowNode<'_>| {
        !starts_process(start) || trigger(start).is_none_or(|definition| definition.is(Kind::TimerEventDefinition))
    };
    for (first, start) in clashes(starts().filter(is_exclusive).map(|start| (start.parent(), start))) {
        let message = match starts_process(start) {
            true => "A process can have only one start event that is plain or a timer",
            false => "A sub-process can have only one start event",
        };
        cx.report(&START_MULTIPLE, start.parent().unwrap_or(*start), message)
            .at(start.tag_range())
            .related(first.tag_range(), "The other is here");
    }
    starts().filter(|&start| !starts_process(start)).for_each(|start| check_trigger(cx, start));
}

fn check_trigger<'m>(cx: &mut Context<'m>, start: FlowNode<'m>) {
    match (start.parent().is_some_and(Element::is_event_sub_process), trigger(start)) {
        (false, Some(definition)) => {
            let message =
                format!("Only an event sub-process can start with a trigger, here `{}`", trigger_word(definition));
            cx.report(&START_TYPE, start, message)
                .at(definition.tag_range())
                .unsafe_fix("Remove the trigger", [FixOp::Remove(definition.key())]);
        }
        (true, None) => {
            cx.report(
                &START_TYPE,
                start,
                "The start of an event sub-process needs a trigger, such as a message or an error",
            );
        }
        (true, Some(definition)) if definition.is(Kind::ErrorEventDefinition) && !start.is_interrupting() => {
            cx.report(&ERROR_START, start, "An error start event must interrupt")
                .at(place(*start, "isInterrupting"))
                .unsafe_fix("Make it interrupting", [set(*start, "isInterrupting", "true")]);
        }
        _ => {}
    }
}
