//! Which events may catch and throw what, and where.

use bpmn_edit::FixOp;
use bpmn_model::{FlowNode, Kind};
use bpmn_semantics::flowable::{definitions, detail, trigger};
use rustc_hash::FxHashSet;

use super::{extensions, is_activiti, is_known, nodes, of_events, refused_if, triggers};
use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::events::check_cancels;
use crate::rules::deployment::{filled, place, trigger_word};

rules! {
    /// Finds an intermediate catch or boundary event with no trigger that the engine can wait for.
    ///
    /// An intermediate catch event takes a timer, a message, a signal, a condition, a variable listener or an event of
    /// the registry. The engine has no link events. A variable listener needs a `variableName`.
    CATCH_TYPE = "flowable/catch-type", Refused, supersedes: ["lint/link-event"],
    wrong: r#"<intermediateCatchEvent id="Wait"><linkEventDefinition name="shipping"/></intermediateCatchEvent>"#,
    right: r#"<intermediateCatchEvent id="Wait">
  <extensionElements><flowable:eventType>shipped</flowable:eventType></extensionElements>
</intermediateCatchEvent>"#;

    /// Finds an intermediate throw event that throws anything but a signal, an escalation or compensation.
    ///
    /// To send a message, use a service task.
    THROW_TYPE = "flowable/throw-type", Refused,
    wrong: r#"<intermediateThrowEvent id="Tell"><messageEventDefinition flowable:messageExpression="paid"/></intermediateThrowEvent>"#,
    right: r#"<intermediateThrowEvent id="Tell"><signalEventDefinition flowable:signalExpression="paid"/></intermediateThrowEvent>"#;

    /// Finds a cancel event that does not belong to a transaction.
    ///
    /// A cancel end event lies directly in a transaction, and one cancel boundary event sits on it.
    CANCEL = "flowable/cancel", Refused,
    wrong: r#"<subProcess id="Book">
  <startEvent id="Begin"/>
  <endEvent id="Abort"><cancelEventDefinition/></endEvent>
</subProcess>"#,
    right: r#"<transaction id="Book">
  <startEvent id="Begin"/>
  <endEvent id="Abort"><cancelEventDefinition/></endEvent>
</transaction>"#;

    /// Finds compensation for an activity that the process does not have, or two handlers on one activity.
    COMPENSATION = "flowable/compensation", Refused, supersedes: ["schema/dangling-reference"],
    wrong: r#"<task id="Pay"/>
<intermediateThrowEvent id="Undo"><compensateEventDefinition activityRef="Ship"/></intermediateThrowEvent>"#,
    right: r#"<task id="Pay"/>
<intermediateThrowEvent id="Undo"><compensateEventDefinition activityRef="Pay"/></intermediateThrowEvent>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    // In each process, the engine validates no catch event after the first one of the registry.
    let mut unvalidated = FxHashSet::default();
    for event in nodes(model, Kind::IntermediateCatchEvent) {
        check_catch(cx, event, !unvalidated.contains(&event.process()));
        unvalidated.extend(trigger(event).filter(|it| it.is(Kind::FlowableEventType)).map(|_| event.process()));
    }
    nodes(model, Kind::BoundaryEvent).for_each(|event| check_catch(cx, event, true));
    nodes(model, Kind::IntermediateThrowEvent).for_each(|event| check_throw(cx, event));
    for (event, listener) in extensions(model, Kind::FlowableVariableListenerEventDefinition) {
        if detail(listener, "variableName").is_none() && is_known(cx, listener) {
            let is_checked = event.cast().is_some_and(FlowNode::starts_event_sub_process);
            cx.report(&CATCH_TYPE, listener, "This listener needs a `variableName`").level(refused_if(is_checked));
        }
    }
    let cancels = || triggers(model, Kind::CancelEventDefinition);
    check_cancels(cx, &CANCEL, cancels());
    for (_, cancel) in cancels().filter(|(event, _)| event.is(Kind::BoundaryEvent) && event.host().is_none()) {
        cx.report(&CANCEL, cancel, "A cancel boundary event must sit on a transaction");
    }
    check_compensation(cx);
}

fn check_catch<'m>(cx: &mut Context<'m>, event: FlowNode<'m>, is_validated: bool) {
    use Kind::*;
    let is_boundary = event.is(BoundaryEvent);
    let unfit = match trigger(event) {
        Some(known) if !is_known(cx, known) => Some(known),
        Some(key) if key.is(FlowableEventType) && key.text().trimmed().is_empty() => {
            cx.report(&CATCH_TYPE, key, "Name the key of the event here").level(refused_if(is_boundary));
            return;
        }
        Some(known) => match known.kind() {
            ErrorEventDefinition | EscalationEventDefinition | CancelEventDefinition | CompensateEventDefinition
                if !is_boundary =>
            {
                Some(known)
            }
            _ => return,
        },
        None => event.child(EventDefinition),
    };
    let report = match unfit {
        Some(unfit) => {
            let message =
                format!("On {}, {} cannot wait for `{}`", cx.engine().title, event.described(), trigger_word(unfit));
            cx.report(&CATCH_TYPE, event, message).at(unfit.tag_range())
        }
        None => cx.report(&CATCH_TYPE, event, format!("{} needs an event definition inside it", event.title())),
    };
    report.level(refused_if(is_validated));
}

fn check_throw<'m>(cx: &mut Context<'m>, event: FlowNode<'m>) {
    use Kind::*;
    let is_thrown = |kind| match kind {
        SignalEventDefinition | EscalationEventDefinition | CompensateEventDefinition => true,
        _ => kind == MessageEventDefinition && is_activiti(cx),
    };
    if let Some(unfit) = definitions(event).next().filter(|it| !it.is_foreign() && !is_thrown(it.kind())) {
        let message = format!("On {}, {} cannot throw `{}`", cx.engine().title, event.described(), trigger_word(unfit));
        cx.report(&THROW_TYPE, event, message)
            .at(unfit.tag_range())
            .unsafe_fix("Remove the trigger", [FixOp::Remove(unfit.key())]);
    }
}

fn check_compensation(cx: &mut Context<'_>) {
    let model = cx.model;
    for (event, definition) in of_events(model, Kind::CompensateEventDefinition) {
        let is_here =
            |id| model.by_id(id).is_some_and(|it| it.is(Kind::FlowElement) && it.process() == event.process());
        if let Some(id) = filled(definition, "activityRef").filter(|&id| !is_here(id)) {
            cx.report(&COMPENSATION, definition, format!("No activity of this process has the id `{id}`"))
                .at(place(definition, "activityRef"));
        }
    }
    let handlers = triggers(model, Kind::CompensateEventDefinition).map(|(event, _)| event);
    for (first, second) in clashes(handlers.filter_map(|event| Some((event.value("attachedToRef")?, event)))) {
        cx.report(&COMPENSATION, second, "An activity can have only one compensation handler")
            .related(first.tag_range(), "The other starts here");
    }
}
