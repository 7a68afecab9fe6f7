//! What may stand where: which trigger fits which event, and what may follow an event-based gateway.
//!
//! Whether a flow can touch a node at all is [`FlowNode::can_be_left`] and [`FlowNode::can_be_entered`].

use bpmn_model::{Element, FlowNode, Kind};

use crate::Engine;

/// Whether this kind of event takes the trigger, a kind of event definition, anywhere (BPMN 2.0, table 10.93).
pub fn takes_trigger(event: Kind, trigger: Option<Kind>) -> bool {
    use Kind::*;
    let (catches, throws) = (event.is(CatchEvent), event.is(ThrowEvent));
    match trigger {
        None => event == StartEvent || throws,
        Some(MessageEventDefinition | SignalEventDefinition) => catches || throws,
        Some(TimerEventDefinition | ConditionalEventDefinition) => catches,
        Some(FlowableEventType | FlowableVariableListenerEventDefinition) => catches,
        Some(ErrorEventDefinition) => matches!(event, StartEvent | BoundaryEvent | EndEvent),
        Some(EscalationEventDefinition | CompensateEventDefinition) => {
            throws || matches!(event, StartEvent | BoundaryEvent)
        }
        Some(CancelEventDefinition) => matches!(event, BoundaryEvent | EndEvent),
        Some(LinkEventDefinition) => matches!(event, IntermediateCatchEvent | IntermediateThrowEvent),
        Some(TerminateEventDefinition) => event == EndEvent,
        Some(_) => false,
    }
}

/// What an event with this trigger must lie in or sit on, in words, if `around` is not that. `around` is the event's
/// scope, or the host of a boundary event.
pub fn missing_surroundings(event: Kind, trigger: Option<Kind>, around: Element<'_>) -> Option<&'static str> {
    use Kind::*;
    match (event, trigger?) {
        (StartEvent, ErrorEventDefinition | EscalationEventDefinition | CompensateEventDefinition) => {
            (!around.is_event_sub_process()).then_some("an event sub-process")
        }
        (BoundaryEvent, CancelEventDefinition) => (!around.is(Transaction)).then_some("a transaction"),
        _ => None,
    }
}

/// Whether `event` could have this trigger where it stands.
pub fn can_have_trigger(event: FlowNode<'_>, trigger: Option<Kind>) -> bool {
    if event.is(Kind::StartEvent) && !event.starts_process() && trigger.is_some() != event.starts_event_sub_process() {
        return false;
    }
    let around = if event.is(Kind::BoundaryEvent) { event.host().map(Element::from) } else { event.parent() };
    takes_trigger(event.kind(), trigger)
        && around.is_none_or(|around| missing_surroundings(event.kind(), trigger, around).is_none())
}

/// Whether a boundary event, or the start of an event sub-process, with this trigger can be non-interrupting.
pub fn can_leave_running(trigger: Option<Kind>) -> bool {
    !matches!(trigger, Some(Kind::ErrorEventDefinition | Kind::CancelEventDefinition | Kind::CompensateEventDefinition))
}

/// The attribute that says whether `event` interrupts.
pub fn interruption_flag(event: Element<'_>) -> &'static str {
    if event.is(Kind::BoundaryEvent) { "cancelActivity" } else { "isInterrupting" }
}

/// Whether a flow from `source` may lead to `target`: an event-based gateway leads only to what it can wait for.
pub fn may_follow(source: FlowNode<'_>, target: FlowNode<'_>, engine: Option<&Engine>) -> bool {
    !source.is(Kind::EventBasedGateway)
        || match target.kind() {
            Kind::IntermediateCatchEvent => target.trigger() != Some(Kind::LinkEventDefinition),
            Kind::ReceiveTask => engine.is_none_or(|engine| engine.awaits_receive_tasks),
            _ => false,
        }
}

#[cfg(test)]
mod tests {
    use bpmn_model::{Model, sample};

    use super::*;
    use crate::{CAMUNDA_7, camunda7};

    #[test]
    fn camunda_7_acts_on_exactly_the_triggers_that_fit() {
        let events = [Kind::IntermediateCatchEvent, Kind::IntermediateThrowEvent, Kind::EndEvent, Kind::BoundaryEvent];
        let triggers = || Kind::all().filter(|kind| kind.is(Kind::EventDefinition) && !kind.is_abstract());
        for (event, trigger) in events.into_iter().flat_map(|event| triggers().map(move |trigger| (event, trigger))) {
            let model = Model::parse(sample(&format!("<{0}><{1}/></{0}>", event.tag(), trigger.tag())));
            let acts = camunda7::trigger(model.nodes().next().unwrap()).is_some();
            assert_eq!(acts, takes_trigger(event, Some(trigger)), "{event:?} {trigger:?}");
        }
    }

    #[test]
    fn only_the_standard_waits_for_a_receive_task() {
        let model = Model::parse(sample(r#"<eventBasedGateway/><receiveTask/>"#));
        let (gateway, task) = (model.nodes().next().unwrap(), model.nodes().next_back().unwrap());
        assert_eq!([None, Some(&CAMUNDA_7)].map(|engine| may_follow(gateway, task, engine)), [true, false]);
    }
}
