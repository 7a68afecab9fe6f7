//! Processes and sub-processes, and what may lie in them.

use bpmn_model::wording::capitalised;
use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::CAMUNDA_8;
use bpmn_semantics::camunda8::is_deployed;

use super::mappings::check_output;
use super::{deployed, deployed_nodes, triggers};
use crate::context::Context;
use crate::rules::deployment::starts::{check_inner_start, report_surplus_starts};
use crate::rules::deployment::{filled, place, trigger_word};
use crate::rules::fixes::set;

rules! {
    /// Finds a file without an executable process.
    EXECUTABLE = "c8/executable", Refused,
    wrong: r#"<process id="Order"><startEvent id="Ordered"/></process>"#,
    right: r#"<process id="Order" isExecutable="true"><startEvent id="Ordered"/></process>"#;

    /// Finds a transaction, a complex gateway or a cancel event.
    UNSUPPORTED = "c8/unsupported", Refused, supersedes: ["lint/no-complex-gateway"],
    wrong: r#"<complexGateway id="Join"/>"#,
    right: r#"<parallelGateway id="Join"/>"#;

    /// Finds an element that the engine must be able to name, and that has no id.
    ///
    /// These are processes, flow elements, messages, signals, escalations and embedded forms, and the definitions of
    /// conditional and compensation events and of link catch events.
    ID = "c8/id", Refused,
    wrong: r#"<task name="Pay"/>"#,
    right: r#"<task id="Pay" name="Pay"/>"#;

    /// Finds a process or sub-process whose start events are missing, too many, or of the wrong kind.
    ///
    /// A process has at least one, and at most one without a trigger. A sub-process has exactly one: without a trigger
    /// if it is embedded, and with a message, timer, error, signal, escalation or condition if it is an event
    /// sub-process.
    START = "c8/start", Refused,
    supersedes: [
        "lint/start-event-required",
        "lint/single-blank-start-event",
        "lint/sub-process-blank-start-event",
        "lint/event-sub-process-typed-start-event",
    ],
    wrong: r#"<startEvent id="ByPhone"/>
<startEvent id="ByMail"/>"#,
    right: r#"<startEvent id="Ordered"/>"#;

    /// Finds an ad-hoc sub-process that the engine cannot run.
    ///
    /// It needs something inside, but no start or end event and no interrupting event sub-process. If a job worker
    /// drives it, the worker alone decides what runs and when it is complete.
    AD_HOC = "c8/ad-hoc", Refused, supersedes: ["lint/ad-hoc-sub-process"],
    wrong: r#"<adHocSubProcess id="Investigate"><startEvent id="Begin"/><task id="Call"/></adHocSubProcess>"#,
    right: r#"<adHocSubProcess id="Investigate"><task id="Call"/></adHocSubProcess>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    check_executable(cx);
    for &kind in CAMUNDA_8.unsupported {
        for element in model.all(kind).filter(|element| element.is_executable()) {
            cx.report(&UNSUPPORTED, element, format!("Camunda 8 does not support `{}`", kind.tag()));
        }
    }
    check_ids(cx);
    for scope in deployed(model, Kind::Process).chain(deployed(model, Kind::SubProcess)) {
        if scope.is(Kind::AdHocSubProcess) {
            check_ad_hoc(cx, scope);
        } else if scope.child(Kind::StartEvent).is_none() {
            cx.report(&START, scope, format!("{} has no start event", scope.title())).fix_by_adding_start(scope);
        }
    }
    check_starts(cx);
}

fn check_executable(cx: &mut Context<'_>) {
    let model = cx.model;
    let Some(definitions) = model.definitions().filter(|_| deployed(model, Kind::Process).next().is_none()) else {
        return;
    };
    let Some(process) = model.all(Kind::Process).next() else {
        cx.report(&EXECUTABLE, definitions, "Camunda 8 needs an executable process in each file");
        return;
    };
    let report =
        cx.report(&EXECUTABLE, process, "No process in this file is executable").at(place(process, "isExecutable"));
    for process in model.all(Kind::Process).take(5) {
        report.unsafe_fix(format!("Make {} executable", process.mention()), [set(process, "isExecutable", "true")]);
    }
}

fn check_ids(cx: &mut Context<'_>) {
    let model = cx.model;
    let kinds =
        [Kind::Process, Kind::FlowElement, Kind::Message, Kind::Signal, Kind::Escalation, Kind::ZeebeUserTaskForm];
    let links = triggers(model, Kind::LinkEventDefinition).filter(|(event, _)| event.is(Kind::CatchEvent));
    let definitions = triggers(model, Kind::ConditionalEventDefinition)
        .chain(triggers(model, Kind::CompensateEventDefinition))
        .chain(links);
    let all = kinds.into_iter().flat_map(|kind| model.all(kind)).chain(definitions.map(|(_, definition)| definition));
    let nameless = all.filter(|&element| element.value("id").is_none() && is_deployed(element));
    let mut numbers = 1..;
    for element in nameless {
        let stem = capitalised(element.kind().tag().to_owned());
        let free = numbers.by_ref().map(|number: u32| format!("{stem}_{number}")).find(|id| model.by_id(id).is_none());
        cx.report(&ID, element, format!("{} needs an `id`", element.title()))
            .safe_fix("Add an id", free.map(|id| set(element, "id", id)));
    }
}

fn check_starts(cx: &mut Context<'_>) {
    let is_checked = |start: &FlowNode<'_>| !start.parent().is_some_and(|scope| scope.is(Kind::AdHocSubProcess));
    let starts: Vec<_> = deployed_nodes(cx.model, Kind::StartEvent).filter(is_checked).collect();
    let exclusive = starts.iter().filter(|&&start| !start.starts_process() || start.trigger().is_none());
    report_surplus_starts(cx, &START, exclusive.copied(), "without a trigger");
    let never_starts = [Kind::CompensateEventDefinition, Kind::LinkEventDefinition, Kind::TerminateEventDefinition];
    for start in starts.into_iter().filter(|start| !start.starts_process()) {
        let trigger = start.child(Kind::EventDefinition);
        check_inner_start(cx, &START, start, trigger);
        if let Some(trigger) =
            trigger.filter(|it| start.starts_event_sub_process() && never_starts.contains(&it.kind()))
        {
            let message = format!("Camunda 8 cannot start an event sub-process with `{}`", trigger_word(trigger));
            cx.report(&START, trigger, message);
        }
    }
}

fn check_ad_hoc<'m>(cx: &mut Context<'m>, scope: Element<'m>) {
    if scope.child(Kind::FlowElement).is_none() {
        cx.report(&AD_HOC, scope, format!("{} needs at least one activity", scope.title()));
    }
    for node in scope.nodes() {
        if node.is(Kind::StartEvent) || node.is(Kind::EndEvent) {
            cx.report(&AD_HOC, node, "An ad-hoc sub-process cannot hold a start or end event");
        } else if node.interrupts_its_scope() {
            cx.report(&AD_HOC, node, "An event sub-process in an ad-hoc sub-process cannot interrupt");
        }
    }
    if let Some(ad_hoc) = scope.extension(Kind::ZeebeAdHoc) {
        check_output(cx, &AD_HOC, ad_hoc);
    }
    let Some(worker) = scope.extension(Kind::ZeebeTaskDefinition) else { return };
    let active =
        scope.extension(Kind::ZeebeAdHoc).filter(|&ad_hoc| filled(ad_hoc, "activeElementsCollection").is_some());
    let keeps_running = scope.attribute("cancelRemainingInstances").filter(|flag| flag.as_bool() == Some(false));
    let conflicts = [
        scope.child(Kind::CompletionCondition).map(Element::tag_range),
        active.map(|ad_hoc| place(ad_hoc, "activeElementsCollection")),
        keeps_running.map(|flag| flag.range()),
    ];
    for range in conflicts.into_iter().flatten() {
        cx.report(&AD_HOC, scope, "A job worker drives this ad-hoc sub-process, so this must be left to it: remove it")
            .at(range)
            .related(worker.tag_range(), "The job is defined here");
    }
}
