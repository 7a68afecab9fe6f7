//! Errors and escalations.

use bpmn_model::{Element, Kind};
use bpmn_semantics::camunda7::is_external;
use rustc_hash::FxHashMap;

use super::{extensions, named, triggers};
use crate::Rule;
use crate::context::Context;
use crate::rules::deployment::{filled, place};

rules! {
    /// Finds an error end event that throws no code.
    ///
    /// It needs an `errorRef`, and that error an `errorCode`. An `errorRef` that names no error is taken as the code.
    ERROR_THROW = "c7/error-throw", Refused,
    wrong: r#"<endEvent id="Failed"><errorEventDefinition/></endEvent>"#,
    right: r#"<error id="Declined" errorCode="DECLINED"/>
<process id="Order" isExecutable="true">
  <endEvent id="Failed"><errorEventDefinition errorRef="Declined"/></endEvent>
</process>"#;

    /// Finds an external task's `camunda:errorEventDefinition` without an `expression`.
    ///
    /// The expression decides whether a failure of the task becomes this error.
    ERROR_DEFINITION = "c7/error-definition", Refused,
    wrong: r#"<serviceTask id="Charge" camunda:type="external" camunda:topic="charge">
  <extensionElements><camunda:errorEventDefinition errorRef="Declined"/></extensionElements>
</serviceTask>"#,
    right: r#"<serviceTask id="Charge" camunda:type="external" camunda:topic="charge">
  <extensionElements><camunda:errorEventDefinition errorRef="Declined" expression="${declined}"/></extensionElements>
</serviceTask>"#;

    /// Finds an escalation event whose escalation is missing, or is thrown without a code.
    ESCALATION_REF = "c7/escalation-ref", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind"],
    wrong: r#"<endEvent id="Raise"><escalationEventDefinition/></endEvent>"#,
    right: r#"<escalation id="Late" escalationCode="LATE"/>
<process id="Order" isExecutable="true">
  <endEvent id="Raise"><escalationEventDefinition escalationRef="Late"/></endEvent>
</process>"#;

    /// Finds two handlers in one place that would catch the same escalation.
    ///
    /// Among an activity's boundary events, or a scope's event sub-processes, codes must differ, and a handler without
    /// a code must be the only one.
    ESCALATION_DUPLICATE = "c7/escalation-duplicate", Refused,
    wrong: r#"<userTask id="Review"/>
<boundaryEvent id="Late" attachedToRef="Review"><escalationEventDefinition/></boundaryEvent>
<boundaryEvent id="Stuck" attachedToRef="Review"><escalationEventDefinition/></boundaryEvent>"#,
    right: r#"<userTask id="Review"/>
<boundaryEvent id="Late" attachedToRef="Review"><escalationEventDefinition/></boundaryEvent>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for (_, throw) in triggers(model, Kind::ErrorEventDefinition).filter(|(event, _)| event.is(Kind::EndEvent)) {
        check_throw(cx, &ERROR_THROW, throw, ["errorRef", "errorCode"]);
    }
    for (event, definition) in triggers(model, Kind::EscalationEventDefinition) {
        if let Some(id) = definition.value("escalationRef").filter(|_| escalation(definition).is_none()) {
            cx.report(&ESCALATION_REF, definition, format!("No escalation has the id `{id}`"))
                .at(place(definition, "escalationRef"));
        } else if event.is(Kind::ThrowEvent) {
            check_throw(cx, &ESCALATION_REF, definition, ["escalationRef", "escalationCode"]);
        }
    }
    for (host, definition) in extensions(model, Kind::CamundaErrorEventDefinition) {
        if is_external(host) && definition.value("errorRef").is_some() && definition.value("expression").is_none() {
            cx.report(&ERROR_DEFINITION, definition, "Add an `expression` that says when this error is thrown");
        }
    }
    check_handlers(cx);
}

fn escalation(definition: Element<'_>) -> Option<Element<'_>> {
    named(definition, "escalationRef").filter(|found| found.is(Kind::Escalation))
}

fn check_throw<'m>(cx: &mut Context<'m>, rule: &'static Rule, throw: Element<'m>, [reference, code]: [&str; 2]) {
    let thrown = named(throw, reference).filter(|thrown| thrown.kind().attribute(code).is_some());
    if filled(throw, reference).is_none() {
        cx.report(rule, throw, format!("{} needs an `{reference}`", throw.owner().title()));
    } else if let Some(thrown) = thrown.filter(|&thrown| filled(thrown, code).is_none()) {
        cx.report(rule, thrown, format!("{} needs an `{code}`, as it is thrown", thrown.title()))
            .related(throw.tag_range(), "It is thrown here")
            .once_per_subject();
    }
}

fn check_handlers(cx: &mut Context<'_>) {
    let (mut first_in_place, mut by_code) = (FxHashMap::default(), FxHashMap::default());
    for (event, handler) in triggers(cx.model, Kind::EscalationEventDefinition) {
        let is_unresolved = handler.value("escalationRef").is_some() && escalation(handler).is_none();
        let place = match event.kind() {
            Kind::BoundaryEvent if !is_unresolved => (event.host().map(Element::from), true),
            Kind::StartEvent if !is_unresolved => (event.parent().and_then(Element::parent), false),
            _ => continue,
        };
        let code = escalation(handler).and_then(|found| filled(found, "escalationCode"));
        let first = *first_in_place.entry(place).or_insert(handler);
        let rival = if code.is_none() {
            Some(first)
        } else {
            by_code.get(&(place, code)).or(by_code.get(&(place, None))).copied()
        };
        by_code.entry((place, code)).or_insert(handler);
        if let Some(rival) = rival.filter(|&rival| rival != handler && place.0.is_some()) {
            let message = format!(
                "{} and {} would catch the same escalation: give each its own code",
                event.title(),
                rival.owner().mention()
            );
            cx.report(&ESCALATION_DUPLICATE, handler, message).related(rival.tag_range(), "The other is here");
        }
    }
}
