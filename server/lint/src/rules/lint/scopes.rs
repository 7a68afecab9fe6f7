//! How a process or sub-process starts and ends.

use bpmn_model::{Element, FlowNode, Kind};

use super::{definition, is_blank};
use crate::context::Context;
use crate::rules::fixes::removal_if_unused;

rules! {
    /// Finds a process or sub-process without a start event.
    ///
    /// Readers cannot tell where it begins, and most engines cannot start it.
    ///
    /// The fix adds one before the first node that nothing leads to, and is unsafe.
    START_REQUIRED = "lint/start-event-required", Warning,
    wrong: r#"<task id="Pay" name="Pay"/>"#,
    right: r#"<startEvent id="Ordered" name="Ordered"/>
<task id="Pay" name="Pay"/>
<sequenceFlow id="Flow_1" sourceRef="Ordered" targetRef="Pay"/>"#;

    /// Finds a process or sub-process without an end event.
    ///
    /// Readers cannot tell whether it is finished or was left half drawn.
    ///
    /// The fix adds one wherever a path stops. It is unsafe, since it would also hide a forgotten flow.
    END_REQUIRED = "lint/end-event-required", Warning,
    wrong: r#"<startEvent id="Ordered" name="Ordered"/>
<task id="Pay" name="Pay"/>
<sequenceFlow id="Flow_1" sourceRef="Ordered" targetRef="Pay"/>"#,
    right: r#"<startEvent id="Ordered" name="Ordered"/>
<task id="Pay" name="Pay"/>
<endEvent id="Paid" name="Paid"/>
<sequenceFlow id="Flow_1" sourceRef="Ordered" targetRef="Pay"/>
<sequenceFlow id="Flow_2" sourceRef="Pay" targetRef="Paid"/>"#;

    /// Finds a process or sub-process with several start events that have no trigger.
    ///
    /// Nothing says which of them a new instance begins at.
    SINGLE_BLANK_START = "lint/single-blank-start-event", Warning,
    wrong: r#"<startEvent id="Asked"/>
<startEvent id="Due"/>"#,
    right: r#"<startEvent id="Asked"/>
<startEvent id="Due"><timerEventDefinition/></startEvent>"#;

    /// Finds a trigger on the start event of an ordinary sub-process.
    ///
    /// Such a sub-process starts when a flow reaches it. Only an event sub-process waits for a trigger.
    ///
    /// The fix removes the trigger, and is unsafe.
    BLANK_START = "lint/sub-process-blank-start-event", Warning,
    wrong: r#"<subProcess id="Ship">
  <startEvent id="Ready"><timerEventDefinition/></startEvent>
</subProcess>"#,
    right: r#"<subProcess id="Ship">
  <startEvent id="Ready"/>
</subProcess>"#;

    /// Finds an event sub-process whose start event has no trigger.
    ///
    /// No flow leads into it, so it never runs.
    TYPED_START = "lint/event-sub-process-typed-start-event", Warning,
    wrong: r#"<subProcess id="Recover" triggeredByEvent="true">
  <startEvent id="Failed"/>
</subProcess>"#,
    right: r#"<subProcess id="Recover" triggeredByEvent="true">
  <startEvent id="Failed"><errorEventDefinition/></startEvent>
</subProcess>"#;

    /// Finds a start or end event in an ad-hoc sub-process.
    ///
    /// Its activities are started one by one and its completion condition ends it, so BPMN allows neither there.
    AD_HOC = "lint/ad-hoc-sub-process", Warning,
    wrong: r#"<adHocSubProcess id="Research">
  <startEvent id="Begin"/>
  <task id="Read"/>
</adHocSubProcess>"#,
    right: r#"<adHocSubProcess id="Research">
  <task id="Read"/>
</adHocSubProcess>"#;

    /// Finds a terminate end event that is the only way out of its process or sub-process.
    ///
    /// It suggests that other work is cut short, where a plain end event would usually do.
    ///
    /// The fix makes it a plain end event. It is unsafe, since parallel branches may run into the same end.
    TERMINATION = "lint/superfluous-termination", Info,
    wrong: r#"<startEvent id="Ordered"/>
<endEvent id="Done"><terminateEventDefinition/></endEvent>
<sequenceFlow id="Flow_1" sourceRef="Ordered" targetRef="Done"/>"#,
    right: r#"<startEvent id="Ordered"/>
<endEvent id="Done"/>
<sequenceFlow id="Flow_1" sourceRef="Ordered" targetRef="Done"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for scope in model.all(Kind::Process).chain(model.all(Kind::SubProcess)) {
        let nodes: Vec<_> = scope.nodes().collect();
        let starts: Vec<_> = nodes.iter().copied().filter(|node| node.is(Kind::StartEvent)).collect();
        if scope.is(Kind::AdHocSubProcess) {
            check_ad_hoc(cx, &nodes);
        } else {
            check_presence(cx, scope, &nodes);
        }
        check_blank_starts(cx, scope, &starts);
        starts.iter().for_each(|&start| check_trigger(cx, scope, start));
        check_termination(cx, &nodes);
    }
}

fn check_ad_hoc<'m>(cx: &mut Context<'m>, nodes: &[FlowNode<'m>]) {
    for &event in nodes.iter().filter(|node| node.is(Kind::StartEvent) || node.is(Kind::EndEvent)) {
        cx.report(&AD_HOC, event, format!("{} is not allowed in an ad-hoc sub-process", event.title()));
    }
}

fn check_presence<'m>(cx: &mut Context<'m>, scope: Element<'m>, nodes: &[FlowNode<'m>]) {
    let lacks = |kind| !nodes.iter().any(|node| node.is(kind));
    let (lacks_start, lacks_end) = (lacks(Kind::StartEvent), lacks(Kind::EndEvent));
    let is_one_fault = lacks_start && lacks_end && cx.is_enabled(&START_REQUIRED) && !cx.is_asked_for(&END_REQUIRED);
    if lacks_start {
        let fault = match () {
            () if nodes.is_empty() => "is empty: it has no start event",
            () if is_one_fault => "has no start event and no end event",
            () => "has no start event",
        };
        cx.report(&START_REQUIRED, scope, format!("{} {fault}", scope.title())).fix_by_adding_start(scope);
    }
    if lacks_end && !is_one_fault {
        cx.report(&END_REQUIRED, scope, format!("{} has no end event", scope.title()))
            .fix_by_ending(nodes.iter().copied());
    }
}

fn check_blank_starts<'m>(cx: &mut Context<'m>, scope: Element<'m>, starts: &[FlowNode<'m>]) {
    let blank: Vec<_> = starts.iter().filter(|&&start| is_blank(start)).collect();
    if blank.len() > 1 {
        let message = format!("{} has {} start events without a trigger", scope.title(), blank.len());
        let report = cx.report(&SINGLE_BLANK_START, scope, message);
        for start in blank {
            report.related(start.tag_range(), start.title());
        }
    }
}

fn check_trigger<'m>(cx: &mut Context<'m>, scope: Element<'m>, start: FlowNode<'m>) {
    if scope.is_event_sub_process() {
        if is_blank(start) {
            cx.report(&TYPED_START, start, format!("{} of an event sub-process has no trigger", start.title()));
        }
    } else if scope.is(Kind::SubProcess) && !is_blank(start) {
        let message = format!("{} has a trigger, but is not in an event sub-process", start.title());
        let report = cx.report(&BLANK_START, start, message);
        let triggers = start.children().filter(|it| it.is(Kind::EventDefinition) || it.is(Kind::EventDefinitionRef));
        if let Some(ops) = removal_if_unused(triggers) {
            report.unsafe_fix("Remove the trigger", ops);
        }
    }
}

fn check_termination<'m>(cx: &mut Context<'m>, nodes: &[FlowNode<'m>]) {
    let mut ends = nodes.iter().copied().filter(|&node| node.outgoing().len() == 0 && !node.interrupts_its_scope());
    if let (Some(end), None) = (ends.next(), ends.next())
        && end.is(Kind::EndEvent)
        && let Some(terminate) = definition(end, Kind::TerminateEventDefinition)
    {
        let report = cx.report(&TERMINATION, end, format!("{} terminates, though it is the only end", end.title()));
        if let Some(ops) = removal_if_unused([terminate]) {
            report.at(terminate.tag_range()).unsafe_fix("Make it a plain end event", ops);
        }
    }
}
