//! How processes and sub-processes start.

use bpmn_model::{FlowNode, Kind};
use bpmn_semantics::camunda7::{has_trigger, trigger};

use super::{deployed, deployed_nodes};
use crate::context::Context;
use crate::rules::deployment::place;
use crate::rules::deployment::starts::{check_inner_start, report_surplus_starts};
use crate::rules::fixes::set;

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
        !start.starts_process() || trigger(start).is_none_or(|definition| definition.is(Kind::TimerEventDefinition))
    };
    report_surplus_starts(cx, &START_MULTIPLE, starts().filter(is_exclusive), "that is plain or a timer");
    starts().filter(|&start| !start.starts_process()).for_each(|start| check_trigger(cx, start));
}

fn check_trigger<'m>(cx: &mut Context<'m>, start: FlowNode<'m>) {
    check_inner_start(cx, &START_TYPE, start, trigger(start));
    if start.starts_event_sub_process() && has_trigger(start, Kind::ErrorEventDefinition) && !start.is_interrupting() {
        cx.report(&ERROR_START, start, "An error start event must interrupt")
            .at(place(*start, "isInterrupting"))
            .unsafe_fix("Make it interrupting", [set(*start, "isInterrupting", "true")]);
    }
}
