//! Error and escalation codes, and handlers that compete.

use bpmn_model::{Element, FlowNode, Kind, marks};
use bpmn_semantics::events::{reference_of, subject};

use super::{deployed_nodes, triggers};
use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::{filled, place};

rules! {
    /// Finds an error or escalation that is thrown without a code.
    THROW_CODE = "c8/throw-code", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind"],
    wrong: r#"<endEvent id="Failed"><errorEventDefinition/></endEvent>"#,
    right: r#"<error id="Declined" errorCode="DECLINED"/>
<process id="Order" isExecutable="true">
  <endEvent id="Failed"><errorEventDefinition errorRef="Declined"/></endEvent>
</process>"#;

    /// Finds a caught error or escalation whose code is an expression.
    ///
    /// Only a thrown code may be computed. To catch every code, refer to no error at all.
    CATCH_CODE = "c8/catch-code", Refused, supersedes: ["schema/reference-kind"],
    wrong: r#"<error id="Declined" errorCode="=reason"/>
<process id="Order" isExecutable="true">
  <task id="Pay"/>
  <boundaryEvent id="Failed" attachedToRef="Pay"><errorEventDefinition errorRef="Declined"/></boundaryEvent>
</process>"#,
    right: r#"<error id="Declined" errorCode="DECLINED"/>
<process id="Order" isExecutable="true">
  <task id="Pay"/>
  <boundaryEvent id="Failed" attachedToRef="Pay"><errorEventDefinition errorRef="Declined"/></boundaryEvent>
</process>"#;

    /// Finds two events that wait for the same thing in the same place.
    ///
    /// Such a place is the start of a process, an event-based gateway, the event sub-processes of a scope, or the
    /// boundary of an activity together with the message that the activity receives.
    DUPLICATE_CATCH = "c8/duplicate-catch", Refused,
    wrong: r#"<task id="Pay"/>
<boundaryEvent id="Failed" attachedToRef="Pay"><errorEventDefinition/></boundaryEvent>
<boundaryEvent id="Broken" attachedToRef="Pay"><errorEventDefinition/></boundaryEvent>"#,
    right: r#"<task id="Pay"/>
<boundaryEvent id="Failed" attachedToRef="Pay"><errorEventDefinition/></boundaryEvent>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for (kind, code) in [(Kind::ErrorEventDefinition, "errorCode"), (Kind::EscalationEventDefinition, "escalationCode")]
    {
        for (event, definition) in triggers(model, kind) {
            check_code(cx, event, definition, code);
        }
    }
    let catches = triggers(model, Kind::EventDefinition).filter(|(event, _)| event.is(Kind::CatchEvent));
    let all = deployed_nodes(model, Kind::ReceiveTask).map(|task| (task, *task)).chain(catches);
    for (first, second) in
        clashes(all.filter_map(|(node, holder)| Some(((group(node)?, awaited(node, holder)?), holder))))
    {
        // Two starts on one message element are a fault of that message.
        let is_start = second.owner().cast().is_some_and(FlowNode::starts_process);
        if !(is_start && second.is(Kind::MessageEventDefinition) && subject(first) == subject(second)) {
            let what = subject(second).map_or("the same".to_owned(), Element::described);
            cx.report(
                &DUPLICATE_CATCH,
                second,
                format!("{} and {} both wait for {what}", second.owner().title(), first.owner().mention()),
            )
            .related(first.tag_range(), "The other is here");
        }
    }
}

fn check_code<'m>(cx: &mut Context<'m>, event: FlowNode<'m>, definition: Element<'m>, code: &str) {
    let Some((attribute, kind)) = reference_of(definition) else { return };
    let is_throw = event.is(Kind::ThrowEvent);
    let Some(subject) = subject(definition) else {
        // A catch may name nothing, but not an element of another kind.
        if is_throw || definition.target(attribute).is_some() {
            cx.report(
                if is_throw { &THROW_CODE } else { &CATCH_CODE },
                definition,
                format!("{} must refer to an {}", event.title(), kind.tag()),
            )
            .at(place(definition, attribute));
        }
        return;
    };
    let (rule, message) = match filled(subject, code) {
        None if is_throw => (&THROW_CODE, format!("{} needs an `{code}`, as it is thrown", subject.title())),
        Some(text) if !is_throw && marks::feel_in(text).is_some() => {
            (&CATCH_CODE, format!("{} is caught, so its code cannot be an expression", subject.title()))
        }
        _ => return,
    };
    cx.report(rule, subject, message)
        .at(place(subject, code))
        .related(definition.tag_range(), "It is used here")
        .once_per_subject();
}

#[derive(PartialEq, Eq, Hash)]
enum Group<'m> {
    Starts(Element<'m>),
    EventSubProcesses(Element<'m>),
    /// The boundary of an activity, or what follows a gateway.
    Around(FlowNode<'m>),
}

fn group(node: FlowNode<'_>) -> Option<Group<'_>> {
    match node.kind() {
        Kind::StartEvent if node.starts_process() => node.parent().map(Group::Starts),
        Kind::StartEvent => {
            node.parent().filter(|scope| scope.is_event_sub_process())?.parent().map(Group::EventSubProcesses)
        }
        Kind::BoundaryEvent => node.host().map(Group::Around),
        Kind::ReceiveTask => Some(Group::Around(node)),
        _ => node.predecessors().find(|before| before.is(Kind::EventBasedGateway)).map(Group::Around),
    }
}

/// What tells two catches apart. An error without a code is not the same as none at all, though both catch everything.
fn awaited<'m>(node: FlowNode<'m>, holder: Element<'m>) -> Option<(Kind, Option<&'m str>)> {
    if holder.is(Kind::ConditionalEventDefinition) && node.is(Kind::IntermediateCatchEvent) {
        return Some((holder.kind(), Some(holder.child(Kind::Condition)?.text().trimmed())));
    }
    let (_, kind) = reference_of(holder)?;
    let code = match kind {
        Kind::Message | Kind::Signal => return Some((kind, Some(filled(subject(holder)?, "name")?))),
        _ if node.starts_process() => return None,
        Kind::Error => "errorCode",
        _ => "escalationCode",
    };
    Some((kind, subject(holder).map(|subject| subject.value(code).unwrap_or_default())))
}
