//! Messages and signals.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_expr::{TokenKind, feel};
use bpmn_model::{Element, FlowNode, Kind, Value};
use bpmn_semantics::events::{reference_of, subject};

use super::{as_feel, deployed_nodes, refused_if, triggers};
use crate::Rule;
use crate::context::Context;
use crate::rules::deployment::{filled, place};

rules! {
    /// Finds a message that is missing, has no name, or starts two processes.
    ///
    /// A message is checked as soon as any process of the file uses it, even one that is not executable.
    MESSAGE = "c8/message", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind", "lint/global"],
    wrong: r#"<startEvent id="Start"><messageEventDefinition/></startEvent>"#,
    right: r#"<message id="Ordered" name="order"/>
<process id="Order" isExecutable="true">
  <startEvent id="Start"><messageEventDefinition messageRef="Ordered"/></startEvent>
</process>"#;

    /// Finds a message that a running instance waits for, and that has no correlation key.
    ///
    /// The `zeebe:subscription` belongs on the `message`, not on the event. The fix adds one with a placeholder as
    /// its key, which `c8/placeholder-key` then reports.
    SUBSCRIPTION = "c8/subscription", Refused,
    wrong: r#"<message id="Paid" name="paid"/>
<process id="Order" isExecutable="true"><receiveTask id="Wait" messageRef="Paid"/></process>"#,
    right: r#"<message id="Paid" name="paid">
  <extensionElements><zeebe:subscription correlationKey="=orderId"/></extensionElements>
</message>
<process id="Order" isExecutable="true"><receiveTask id="Wait" messageRef="Paid"/></process>"#;

    /// Finds a signal event without a signal, or with a nameless one.
    SIGNAL = "c8/signal", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind", "lint/global"],
    wrong: r#"<endEvent id="Done"><signalEventDefinition/></endEvent>"#,
    right: r#"<signal id="Shipped" name="shipped"/>
<process id="Order" isExecutable="true">
  <endEvent id="Done"><signalEventDefinition signalRef="Shipped"/></endEvent>
</process>"#;

    /// Finds a start event whose message name, signal name or timer cannot be computed at deployment.
    ///
    /// No instance exists yet, so every variable is null. It is a warning where the expression may cope with that.
    START_NAME = "c8/start-name", Refused,
    wrong: r#"<message id="Ordered" name="=shop"/>
<process id="Order" isExecutable="true">
  <startEvent id="Start"><messageEventDefinition messageRef="Ordered"/></startEvent>
</process>"#,
    right: r#"<message id="Ordered" name="order"/>
<process id="Order" isExecutable="true">
  <startEvent id="Start"><messageEventDefinition messageRef="Ordered"/></startEvent>
</process>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let events = triggers(model, Kind::MessageEventDefinition);
    let tasks = deployed_nodes(model, Kind::ReceiveTask).chain(deployed_nodes(model, Kind::SendTask));
    for (node, holder) in events.chain(tasks.map(|task| (task, *task))) {
        if node.is(Kind::CatchEvent)
            || node.is(Kind::ReceiveTask)
            || holder.extension(Kind::ZeebePublishMessage).is_some()
        {
            check_reference(cx, &MESSAGE, holder);
        }
    }
    triggers(model, Kind::SignalEventDefinition).for_each(|(_, definition)| check_reference(cx, &SIGNAL, definition));
    for (kind, rule, role) in [(Kind::Message, &MESSAGE, "messageRef"), (Kind::Signal, &SIGNAL, "signalRef")] {
        for subject in model.all(kind) {
            let users: Vec<FlowNode<'_>> =
                subject.referrers_as(role).filter_map(|holder| holder.owner().cast()).collect();
            check_name(cx, rule, subject, &users);
            if kind == Kind::Message {
                check_subscription(cx, subject, &users);
            }
        }
    }
    for (_, timer) in triggers(model, Kind::TimerEventDefinition).filter(|&(event, _)| event.starts_process()) {
        timer.children_of(Kind::Expression).for_each(|time| check_constant(cx, time, time.text()));
    }
}

fn check_reference<'m>(cx: &mut Context<'m>, rule: &'static Rule, holder: Element<'m>) {
    let Some((attribute, kind)) = reference_of(holder).filter(|_| subject(holder).is_none()) else { return };
    let message = match holder.value(attribute) {
        Some(id) => format!("No {} has the id `{id}`", kind.tag()),
        None => format!("{} needs a `{attribute}`", holder.owner().title()),
    };
    cx.report(rule, holder, message).at(place(holder, attribute));
}

fn check_name<'m>(cx: &mut Context<'m>, rule: &'static Rule, subject: Element<'m>, users: &[FlowNode<'m>]) {
    let Some(user) = users.first() else { return };
    if filled(subject, "name").is_none() {
        cx.report(rule, subject, format!("{} needs a `name`", subject.title()))
            .related(user.tag_range(), "It is used here");
    } else if let Some(name) =
        subject.attribute("name").filter(|_| users.iter().any(|&user| user.starts_process() && user.is_executable()))
    {
        check_constant(cx, subject, name.value());
    }
}

fn check_subscription<'m>(cx: &mut Context<'m>, message: Element<'m>, users: &[FlowNode<'m>]) {
    let (starts, others): (Vec<FlowNode<'_>>, Vec<_>) = users.iter().partition(|&&user| user.starts_process());
    let waiters: Vec<_> =
        others.iter().filter(|user| user.is(Kind::CatchEvent) || user.is(Kind::ReceiveTask)).collect();
    // Of event sub-processes, the engine's validator sees only a single one directly in a process.
    let is_outermost = |start: &&&FlowNode<'_>| start.ancestors().nth(1) == start.process();
    let is_noticed =
        waiters.iter().any(|user| !user.is(Kind::StartEvent)) || waiters.iter().filter(is_outermost).count() == 1;
    if let [first, second, ..] = starts[..] {
        cx.report(&MESSAGE, second, format!("{} can be the trigger of only one start event", message.title()))
            .level(refused_if(!is_noticed && others.len() == waiters.len()))
            .related(first.tag_range(), "The other is here");
    }
    let Some(waiter) = waiters.first() else { return };
    let mut subscriptions = message.extensions().filter(|extension| extension.is(Kind::ZeebeSubscription));
    match (subscriptions.next(), subscriptions.next()) {
        (None, _) => {
            let key = format!("={}", bpmn_migrate::PLACEHOLDER_KEY);
            let child = NewElement::new(Kind::ZeebeSubscription).attribute("correlationKey", key);
            cx.report(
                &SUBSCRIPTION,
                message,
                format!("{} needs a `zeebe:subscription` with a correlation key", message.title()),
            )
            .level(refused_if(is_noticed))
            .related(waiter.tag_range(), "This waits for it")
            .unsafe_fix("Add a subscription", [FixOp::AddExtension { host: message.key(), child }]);
        }
        (Some(first), Some(second)) => {
            cx.report(&SUBSCRIPTION, second, format!("{} has two subscriptions: keep one", message.title()))
                .level(refused_if(is_noticed))
                .related(first.tag_range(), "The other is here");
        }
        _ => {}
    }
}

fn check_constant<'m>(cx: &mut Context<'m>, element: Element<'m>, value: Value<'m>) {
    let Some(expression) = as_feel(value.trimmed()).filter(|expression| feel::check(expression).is_ok()) else {
        return;
    };
    let tokens = feel::tokens(expression);
    let may_cope = tokens.iter().any(|token| matches!(token.kind, TokenKind::Keyword | TokenKind::Function));
    // The engine itself supplies `camunda.vars`.
    if let Some(variable) = feel::variables(expression).into_iter().find(|variable| variable.name != "camunda") {
        cx.report(
            &START_NAME,
            element,
            format!("This is computed at deployment, when there is no variable `{}`", variable.name),
        )
        .at(value.range_of(variable.name))
        .level(refused_if(!may_cope));
    } else if tokens
        .iter()
        .all(|token| matches!(token.kind, TokenKind::Number | TokenKind::Constant | TokenKind::Operator))
    {
        cx.report(&START_NAME, element, "This expression must yield a string").at(value.trimmed_range());
    }
}
