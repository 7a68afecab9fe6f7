//! Messages, signals and conditions that events wait for.

use bpmn_model::{Element, FlowNode, Kind, marks};
use bpmn_semantics::camunda7::is_multi_instance;

use super::{deployed_nodes, triggers};
use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::events::resolve;
use crate::rules::deployment::{filled, place};

rules! {
    /// Finds an event that waits for a message without saying which.
    ///
    /// It must refer to a `message` that has a name, as that is what gets correlated. A receive task may go without.
    MESSAGE_REF = "c7/message-ref", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind"],
    wrong: r#"<intermediateCatchEvent id="Wait"><messageEventDefinition/></intermediateCatchEvent>"#,
    right: r#"<message id="Paid" name="paid"/>
<process id="Order" isExecutable="true">
  <intermediateCatchEvent id="Wait"><messageEventDefinition messageRef="Paid"/></intermediateCatchEvent>
</process>"#;

    /// Finds a message that cannot start a process.
    ///
    /// Its name must be plain text, and can start only one process of the engine.
    MESSAGE_START = "c7/message-start", Refused,
    wrong: r#"<message id="Ordered" name="order-${shop}"/>
<process id="Order" isExecutable="true">
  <startEvent id="Start"><messageEventDefinition messageRef="Ordered"/></startEvent>
</process>"#,
    right: r#"<message id="Ordered" name="order"/>
<process id="Order" isExecutable="true">
  <startEvent id="Start"><messageEventDefinition messageRef="Ordered"/></startEvent>
</process>"#;

    /// Finds a signal event that refers to no signal.
    SIGNAL_REF = "c7/signal-ref", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind"],
    wrong: r#"<endEvent id="Done"><signalEventDefinition/></endEvent>"#,
    right: r#"<signal id="Shipped" name="shipped"/>
<process id="Order" isExecutable="true">
  <endEvent id="Done"><signalEventDefinition signalRef="Shipped"/></endEvent>
</process>"#;

    /// Finds two events that wait for one message or signal in the same place.
    ///
    /// Such a place is the start of a process, an event-based gateway, or an activity or process with its boundary
    /// events, its event sub-processes and the message that it receives itself.
    SUBSCRIPTION_DUPLICATE = "c7/subscription-duplicate", Refused,
    wrong: r#"<message id="Paid" name="paid"/>
<process id="Order" isExecutable="true">
  <receiveTask id="Wait" messageRef="Paid"/>
  <boundaryEvent id="Early" attachedToRef="Wait"><messageEventDefinition messageRef="Paid"/></boundaryEvent>
</process>"#,
    right: r#"<message id="Paid" name="paid"/>
<process id="Order" isExecutable="true">
  <receiveTask id="Wait" messageRef="Paid"/>
</process>"#;

    /// Finds two conditional start events of a process with the same condition.
    CONDITIONAL_DUPLICATE = "c7/conditional-duplicate", Refused,
    wrong: r#"<startEvent id="Hot"><conditionalEventDefinition><condition>${degrees > 30}</condition></conditionalEventDefinition></startEvent>
<startEvent id="Cold"><conditionalEventDefinition><condition>${degrees > 30}</condition></conditionalEventDefinition></startEvent>"#,
    right: r#"<startEvent id="Hot"><conditionalEventDefinition><condition>${degrees > 30}</condition></conditionalEventDefinition></startEvent>
<startEvent id="Cold"><conditionalEventDefinition><condition>${degrees lt 0}</condition></conditionalEventDefinition></startEvent>"#;
}

/// A node that waits, the element of it that refers, and the message or signal.
#[derive(Clone, Copy)]
struct Subscription<'m> {
    node: FlowNode<'m>,
    holder: Element<'m>,
    subject: Element<'m>,
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let catches = triggers(model, Kind::MessageEventDefinition).filter(|(event, _)| event.is(Kind::CatchEvent));
    let tasks = deployed_nodes(model, Kind::ReceiveTask).filter(|task| task.value("messageRef").is_some());
    let mut all = Vec::new();
    for (node, holder) in catches.chain(tasks.map(|task| (task, *task))) {
        all.extend(resolve(cx, &MESSAGE_REF, holder, Kind::Message).map(|subject| Subscription {
            node,
            holder,
            subject,
        }));
    }
    check_message_names(cx, &all);
    for (node, holder) in triggers(model, Kind::SignalEventDefinition) {
        let signal = resolve(cx, &SIGNAL_REF, holder, Kind::Signal).filter(|_| node.is(Kind::CatchEvent));
        all.extend(signal.map(|subject| Subscription { node, holder, subject }));
    }
    let keyed =
        all.iter().filter_map(|one| Some(((group(one.node)?, one.subject.kind(), filled(one.subject, "name")?), one)));
    for (first, second) in clashes(keyed) {
        let message =
            format!("{} waits for {} where another does already", second.node.title(), second.subject.described());
        cx.report(&SUBSCRIPTION_DUPLICATE, second.holder, message)
            .related(first.holder.tag_range(), "The other is here");
    }
    check_conditional_starts(cx);
}

fn check_message_names<'m>(cx: &mut Context<'m>, all: &[Subscription<'m>]) {
    for &Subscription { node, holder, subject } in all {
        let (rule, message) = match subject.value("name").filter(|name| !name.trim().is_empty()) {
            None => (&MESSAGE_REF, format!("{} needs a `name`, as {} waits for it", subject.title(), node.described())),
            Some(name) if node.starts_process() && marks::is_juel(name) => {
                (&MESSAGE_START, "The name of a message that starts a process cannot hold an expression".to_owned())
            }
            Some(_) => continue,
        };
        cx.report(rule, subject, message)
            .at(place(subject, "name"))
            .related(holder.tag_range(), "It is used here")
            .once_per_subject();
    }
    let starts = all.iter().filter(|one| one.node.starts_process());
    for (first, second) in clashes(starts.filter_map(|one| Some((filled(one.subject, "name")?, one)))) {
        if first.node.parent() != second.node.parent() {
            cx.report(
                &MESSAGE_START,
                second.holder,
                format!("{} starts another process already", second.subject.title()),
            )
            .related(first.holder.tag_range(), "It does so here");
        }
    }
}

/// Where a node's subscription lives: an element, and whether it is the outside of it. The outside of a process is its
/// start, and that of a multi-instance activity is its body.
fn group(node: FlowNode<'_>) -> Option<(Element<'_>, bool)> {
    match node.kind() {
        Kind::StartEvent if node.starts_process() => Some((node.parent()?, true)),
        Kind::StartEvent => Some((node.parent()?.parent()?, false)),
        Kind::BoundaryEvent => node.host().map(|host| (*host, is_multi_instance(*host))),
        Kind::ReceiveTask => Some((*node, false)),
        _ => node.predecessors().find(|before| before.is(Kind::EventBasedGateway)).map(|gateway| (*gateway, false)),
    }
}

fn check_conditional_starts(cx: &mut Context<'_>) {
    let starts = triggers(cx.model, Kind::ConditionalEventDefinition).filter(|&(event, _)| event.starts_process());
    let conditions =
        starts.filter_map(|(event, definition)| Some((event.parent(), definition.child(Kind::Condition)?)));
    for (first, second) in clashes(conditions.map(|(process, found)| ((process, found.text().trimmed()), found))) {
        cx.report(&CONDITIONAL_DUPLICATE, second, "Another start event of this process has the same condition")
            .related(first.tag_range(), "The other is here");
    }
}
