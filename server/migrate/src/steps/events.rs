//! Event definitions, and the messages, signals and errors that they refer to.

use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, FlowNode, Kind, marks};
use bpmn_semantics::camunda7::is_multi_instance;
use bpmn_semantics::events::key_of;

use super::mappings::Mappings;
use super::{calls, flows, is_called, timers};
use crate::conversion::{Conversion, code};
use crate::expressions::{Slot, quoted};
use crate::{PLACEHOLDER_KEY, Topic, old};

pub(super) fn convert<'m>(cx: &mut Conversion<'_, 'm>, event: FlowNode<'m>, mappings: &mut Mappings) {
    let throws = event.is(Kind::ThrowEvent);
    for definition in event.children_of(Kind::EventDefinition) {
        match definition.kind() {
            Kind::TimerEventDefinition => timers::convert(cx, definition, Some(event)),
            Kind::ConditionalEventDefinition => convert_conditional(cx, definition),
            Kind::SignalEventDefinition if throws => convert_payload(cx, definition, mappings),
            Kind::ErrorEventDefinition if throws => explain_uncaught(cx, event, definition),
            Kind::ErrorEventDefinition => convert_error_catch(cx, definition),
            Kind::EscalationEventDefinition if !throws => convert_escalation_catch(cx, definition, mappings),
            Kind::CompensateEventDefinition if throws && event.is_executable() => cx.change(
                "Camunda 8 starts all compensation handlers at once and on the current variables, where Camunda 7 \
                 started them in reverse order, and in a sub-process on the variables of that time",
            ),
            Kind::CompensateEventDefinition
                if event.is_executable() && event.host().is_some_and(|host| is_multi_instance(*host)) =>
            {
                let message = "Have the handler undo all instances: Camunda 8 runs it once, where Camunda 7 ran it \
                               for each";
                cx.task(Topic::Model, message);
            }
            _ => {}
        }
    }
}

/// For a message, a signal or an error.
pub(super) fn convert_subject(cx: &mut Conversion<'_, '_>) {
    let subject = cx.unit;
    let computed = subject.attribute("name").filter(|name| marks::is_juel(name.as_str()) && !subject.is(Kind::Error));
    if let Some(name) = computed.and_then(|name| cx.value(Slot::of(subject, name), "the name")) {
        cx.set(subject, "name", name);
    }
    let is_awaited = subject.referrers_as("messageRef").filter_map(|user| user.owner().cast()).any(waits_for_message);
    if !is_awaited || cx.will_have(Kind::ZeebeSubscription) {
        return;
    }
    let key = cx.options.correlation_key;
    let written = format!("={}", key.unwrap_or(PLACEHOLDER_KEY));
    cx.add(subject, NewElement::new(Kind::ZeebeSubscription).attribute("correlationKey", &written));
    match key {
        Some(_) => {
            cx.change(format!("The message now finds its instance by {}, which senders must give", code(&written)))
        }
        None => {
            let message = format!(
                "Replace the placeholder `{written}` by the value with which {} finds its instance, such as `=orderId`",
                subject.described()
            );
            cx.reported_task(Topic::Correlation, message);
        }
    }
}

/// Whether a running instance waits for a message here.
pub(super) fn waits_for_message(node: FlowNode<'_>) -> bool {
    let catches = node.is(Kind::CatchEvent) && node.child(Kind::MessageEventDefinition).is_some();
    (catches && !node.starts_process()) || node.is(Kind::ReceiveTask)
}

fn convert_conditional<'m>(cx: &mut Conversion<'_, 'm>, definition: Element<'m>) {
    definition.children_of(Kind::Condition).for_each(|it| flows::convert_condition(cx, it, "the condition"));
    let (variable, events) = (cx.take(definition, "variableName"), cx.take(definition, "variableEvents"));
    let listed = events.iter().flat_map(|events| events.as_str().split(',')).map(str::trim);
    let (kept, lost): (Vec<_>, Vec<_>) = listed.partition(|event| matches!(*event, "create" | "update"));
    if let Some(events) = events.filter(|_| !lost.is_empty()) {
        cx.task(Topic::Model, "Set the variable to null where it was removed: Camunda 8 removes no variables")
            .with_original(old::attribute_text(events));
    }
    if variable.is_some() || !kept.is_empty() {
        let filter = NewElement::new(Kind::ZeebeConditionalFilter)
            .optional_attribute("variableNames", variable.map(|name| name.as_str()))
            .optional_attribute("variableEvents", (!kept.is_empty()).then(|| kept.join(",")));
        cx.add(definition, filter);
        cx.change("Moved the changes that the event waits for to `zeebe:conditionalFilter`");
    }
}

/// A signal carries the local variables of the event that throws it.
fn convert_payload<'m>(cx: &mut Conversion<'_, 'm>, definition: Element<'m>, mappings: &mut Mappings) {
    if calls::pass(cx, definition, Kind::CamundaIn, &mut mappings.inputs) {
        cx.task(
            Topic::Variables,
            "Add an input for each variable that the signal must carry: Camunda 8 cannot send them all",
        );
    }
}

fn explain_uncaught<'m>(cx: &mut Conversion<'_, 'm>, event: FlowNode<'m>, definition: Element<'m>) {
    let is_caught = cx.migrator.catchers.nearest(*event, definition.kind(), key_of(definition)).is_some();
    let Some(process) = event.process().filter(|process| process.is_executable() && !is_caught) else { return };
    if is_called(cx, process) {
        cx.change("Each caller must catch this error: Camunda 8 raises an incident where Camunda 7 ended the path");
    } else {
        let message = "Catch this error, or make this a plain end event: Camunda 8 raises an incident where Camunda 7 \
                       ended the path";
        cx.task(Topic::Model, message);
    }
}

fn convert_error_catch<'m>(cx: &mut Conversion<'_, 'm>, definition: Element<'m>) {
    for (name, part) in [("errorCodeVariable", "code"), ("errorMessageVariable", "message")] {
        if let Some(variable) = cx.take(definition, name) {
            let message = format!(
                "Have whoever throws the error send its {part} as the variable {}: Camunda 8 does not set it",
                code(variable.as_str())
            );
            cx.task(Topic::Variables, message).with_original(old::attribute_text(variable));
        }
    }
    if let Some(class) = key_of(definition).filter(|key| key.contains('.') && key.ends_with("Exception")) {
        let message = format!(
            "Have the worker throw a BPMN error with the code {}: Camunda 8 catches no Java exceptions",
            code(class)
        );
        cx.task(Topic::Code, message);
    }
}

fn convert_escalation_catch<'m>(cx: &mut Conversion<'_, 'm>, definition: Element<'m>, mappings: &mut Mappings) {
    let Some(variable) = cx.take(definition, "escalationCodeVariable") else { return };
    let name = code(variable.as_str());
    match key_of(definition) {
        Some(key) => {
            mappings.outputs.push(cx, quoted(key), variable.as_str());
            cx.change(format!("An output mapping now sets {name} to the escalation's code"));
        }
        None => {
            cx.task(
                Topic::Variables,
                format!("Catch each code with an event of its own, and set {name} there: Camunda 8 does not"),
            )
            .with_original(old::attribute_text(variable));
        }
    }
}
