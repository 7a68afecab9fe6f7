//! What is thrown, sent or called, and whether it reaches what it is meant for.

use bpmn_edit::Op;
use bpmn_expr::Slips;
use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::events::{self, Catchers, key_attribute, subject};

use super::fixes::set;
use super::workspace::{seen_from, source_set};
use crate::Level;
use crate::context::Context;

rules! {
    /// Finds an error or escalation that nothing catches, also one that a called process throws.
    ///
    /// An error that nothing catches raises an incident under Camunda 8, and silently ends its path under Camunda 7.
    /// It is a warning if nearly the same code is caught, or if an error comes out of a sub-process or a call. It is an
    /// info at the end of a process, since a caller elsewhere may catch it, and for an escalation, which does no harm.
    /// What leaves a process that is called in the workspace is reported at the call.
    UNCAUGHT = "flow/uncaught", Warning,
    wrong: r#"<error id="Thrown" errorCode="NO_STOCK"/><error id="Caught" errorCode="NOSTOCK"/>
<process id="Order" isExecutable="true" camunda:historyTimeToLive="30">
  <subProcess id="Pick" name="Pick"><endEvent id="Empty" name="No stock"><errorEventDefinition errorRef="Thrown"/></endEvent></subProcess>
  <boundaryEvent id="Failed" attachedToRef="Pick"><errorEventDefinition errorRef="Caught"/></boundaryEvent>
</process>"#,
    right: r#"<error id="Thrown" errorCode="NO_STOCK"/>
<process id="Order" isExecutable="true" camunda:historyTimeToLive="30">
  <subProcess id="Pick" name="Pick"><endEvent id="Empty" name="No stock"><errorEventDefinition errorRef="Thrown"/></endEvent></subProcess>
  <boundaryEvent id="Failed" attachedToRef="Pick"><errorEventDefinition errorRef="Thrown"/></boundaryEvent>
</process>"#;

    /// Finds a message or signal whose name is nearly that of another, in this file or in the workspace.
    ///
    /// Engines match them letter by letter. A name that another file has exactly is not reported. Across files it is an
    /// info unless this file sends it, since two receivers may wait for different senders. The fixes rename either.
    SIMILAR_NAME = "flow/similar-name", Warning,
    wrong: r#"<signal id="Sent" name="order-shipped"/><signal id="Awaited" name="order_shipped"/>
<process id="Order" isExecutable="true" camunda:historyTimeToLive="30">
  <intermediateThrowEvent id="Tell" name="Shipped"><signalEventDefinition signalRef="Sent"/></intermediateThrowEvent>
  <intermediateCatchEvent id="Wait" name="Shipped"><signalEventDefinition signalRef="Awaited"/></intermediateCatchEvent>
</process>"#,
    right: r#"<signal id="Sent" name="order-shipped"/>
<process id="Order" isExecutable="true" camunda:historyTimeToLive="30">
  <intermediateThrowEvent id="Tell" name="Shipped"><signalEventDefinition signalRef="Sent"/></intermediateThrowEvent>
  <intermediateCatchEvent id="Wait" name="Shipped"><signalEventDefinition signalRef="Sent"/></intermediateCatchEvent>
</process>"#;

    /// Finds a message flow whose sender and receiver name different messages.
    MESSAGE_MISMATCH = "flow/message-mismatch", Warning,
    wrong: r#"<message id="Paid" name="paid"/><message id="Shipped" name="shipped"/>
<collaboration id="Sale">
  <participant id="Buyer" name="Buyer" processRef="Buy"/><participant id="Seller" name="Seller" processRef="Sell"/>
  <messageFlow id="Money" sourceRef="Pay" targetRef="Collect"/>
</collaboration>
<process id="Buy"><sendTask id="Pay" name="Pay" messageRef="Paid"/></process>
<process id="Sell" isExecutable="true" camunda:historyTimeToLive="30"><receiveTask id="Collect" name="Collect" messageRef="Shipped"/></process>"#,
    right: r#"<message id="Paid" name="paid"/>
<collaboration id="Sale">
  <participant id="Buyer" name="Buyer" processRef="Buy"/><participant id="Seller" name="Seller" processRef="Sell"/>
  <messageFlow id="Money" sourceRef="Pay" targetRef="Collect"/>
</collaboration>
<process id="Buy"><sendTask id="Pay" name="Pay" messageRef="Paid"/></process>
<process id="Sell" isExecutable="true" camunda:historyTimeToLive="30"><receiveTask id="Collect" name="Collect" messageRef="Paid"/></process>"#;

    /// Finds a call of a process that no call can start.
    ///
    /// Camunda 8 needs a start event without a trigger. Camunda 7 also takes a timer start, or a process's only start.
    NOT_CALLABLE = "flow/not-callable", Warning,
    wrong: r#"<signal id="Go" name="go"/>
<process id="Order" isExecutable="true">
  <callActivity id="Call" name="Ship"><extensionElements><zeebe:calledElement processId="Ship"/></extensionElements></callActivity>
</process>
<process id="Ship" isExecutable="true"><startEvent id="Told"><signalEventDefinition signalRef="Go"/></startEvent></process>"#,
    right: r#"<process id="Order" isExecutable="true">
  <callActivity id="Call" name="Ship"><extensionElements><zeebe:calledElement processId="Ship"/></extensionElements></callActivity>
</process>
<process id="Ship" isExecutable="true"><startEvent id="Called"/></process>"#;
}

/// A code that is thrown at a node, or that comes out of the process which it calls.
struct Throw<'a, 'm> {
    node: FlowNode<'m>,
    trigger: Kind,
    code: &'a str,
    /// The error or escalation, if it is in this file.
    subject: Option<Element<'m>>,
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    if cx.profile.engine.is_none() {
        return;
    }
    let catchers = std::cell::LazyCell::new(|| Catchers::new(model));
    for throw in events::coded_throws(model) {
        check_throw(
            cx,
            &catchers,
            Throw { node: throw.node, trigger: throw.trigger, code: throw.code, subject: Some(throw.subject) },
        );
    }
    for call in cx.semantics.variables().calls() {
        let (Some(callee), Some(node)) = (cx.semantics.callee(call.callee.name), call.inside.node.cast()) else {
            continue;
        };
        for (trigger, code) in &callee.throws {
            check_throw(cx, &catchers, Throw { node, trigger: *trigger, code, subject: None });
        }
        if callee.refuses_calls {
            let message =
                format!("`{}` has no start event without a trigger, so this call cannot start it", call.callee.name);
            cx.report(&NOT_CALLABLE, call.callee.holder, message).at(call.callee.range());
        }
    }
    [Kind::Message, Kind::Signal].into_iter().for_each(|kind| check_names(cx, kind));
    model.all(Kind::MessageFlow).for_each(|flow| check_message_flow(cx, flow));
}

fn check_throw<'m>(
    cx: &mut Context<'m>,
    catchers: &Catchers<'m>,
    Throw { node, trigger, code, subject }: Throw<'_, 'm>,
) {
    if catchers.nearest(*node, trigger, Some(code)).is_some() {
        return;
    }
    let what = if trigger == Kind::ErrorEventDefinition { "error" } else { "escalation" };
    let thrown = match subject {
        Some(_) => format!("Nothing catches the {what} `{code}`"),
        None => format!("Nothing catches the {what} `{code}` of the called process"),
    };
    let caught =
        catchers.around(*node, trigger).filter_map(|(key, definition)| Some((key, events::subject(definition)?)));
    if let Some(near) = Slips::among(caught).of(code).next() {
        let attribute = key_attribute(near.kind());
        let near_code = near.value(attribute).unwrap_or_default();
        let report = cx.report(&UNCAUGHT, node, format!("{thrown}; did you mean `{near_code}`?"));
        report.related(near.tag_range(), format!("`{near_code}` is caught"));
        subject.inspect(|&subject| {
            _ = report.unsafe_fix(format!("Throw `{near_code}`"), [set(subject, attribute, near_code)])
        });
        report.unsafe_fix(format!("Catch `{code}`"), [set(near, attribute, code)]);
        return;
    }
    let id = node.process().and_then(Element::id).unwrap_or_default();
    let is_called_here = cx.semantics.variables().calls().iter().any(|call| call.callee.name == id);
    if is_called_here || cx.source.surroundings.is_some_and(|around| around.calls(id)) {
        return;
    }
    let is_inner = subject.is_none()
        || node.parent().is_some_and(|scope| scope.is(Kind::SubProcess) && !scope.is_event_sub_process());
    let outcome = match trigger {
        Kind::ErrorEventDefinition => format!(", so it {} unless a caller does", cx.engine().uncaught_error),
        _ => String::new(),
    };
    let level = if is_inner && trigger == Kind::ErrorEventDefinition { Level::Warning } else { Level::Info };
    cx.report(&UNCAUGHT, node, format!("{thrown}{outcome}")).level(level);
}

fn check_names(cx: &mut Context<'_>, kind: Kind) {
    let is_used = |root: &Element<'_>| root.referrers().any(|user| user.holder().is_executable());
    let named = cx
        .model
        .all(kind)
        .filter(is_used)
        .filter_map(|root| Some((root.name().filter(|name| !bpmn_model::marks::is_expression(name))?, root)));
    let own: Vec<_> = named.collect();
    let slips = Slips::among(own.iter().copied());
    for &(name, root) in &own {
        let range = root.attribute("name").map_or(root.tag_range(), |name| name.value().range());
        let rename = |name: &str| [set(root, "name", name)];
        if let Some(other) = slips.of(name).find(|&other| other < root) {
            let other_name = other.name().unwrap_or_default();
            cx.report(
                &SIMILAR_NAME,
                root,
                format!("The {} `{name}` is nearly `{other_name}`, but does not match it", kind.tag()),
            )
            .at(range)
            .related(other.tag_range(), "The other is here")
            .unsafe_fix(format!("Change to `{other_name}`"), rename(other_name));
        } else if let Some(around) = cx.source.surroundings {
            let is_near = |path: &std::path::Path| source_set(path) == source_set(&around.path);
            let Some((path, other)) = around.event_meant_by(kind, name).find(|(path, _)| is_near(path)) else {
                continue;
            };
            let file = seen_from(&around.path, path);
            let message =
                format!("The {} `{name}` is nearly `{}` in {file}, but does not match it", kind.tag(), other.name);
            let there = Op::set(&other.id, "name", name);
            let sends = |node: Element<'_>| node.is(Kind::ThrowEvent) || node.is(Kind::SendTask);
            let is_sent = root.referrers().any(|user| sends(user.holder().owner()));
            cx.report(&SIMILAR_NAME, root, message)
                .level(if is_sent { Level::Warning } else { Level::Info })
                .at(range)
                .unsafe_fix(format!("Change to `{}`", other.name), rename(&other.name))
                .fix_in(path, format!("Change to `{name}` in {file}"), [there]);
        }
    }
}

fn check_message_flow<'m>(cx: &mut Context<'m>, flow: Element<'m>) {
    let message_of = |end: Option<Element<'m>>| {
        let end = end?;
        let holder = end.child(Kind::MessageEventDefinition).unwrap_or(end);
        let message = subject(holder)?;
        Some((holder, message, message.name().filter(|name| !bpmn_model::marks::is_expression(name))?))
    };
    let (source, target) = flow.ends();
    let (Some((sender, sent, sent_name)), Some((receiver, awaited, awaited_name))) =
        (message_of(source), message_of(target))
    else {
        return;
    };
    if sent_name != awaited_name && receiver.is_executable() {
        let message = format!(
            "{} sends `{sent_name}`, but {} waits for `{awaited_name}`",
            sender.owner().title(),
            receiver.owner().described()
        );
        let report = cx.report(&MESSAGE_MISMATCH, flow, message);
        report.related(sent.tag_range(), "This is sent").related(awaited.tag_range(), "This is awaited");
        awaited
            .id()
            .inspect(|&id| _ = report.unsafe_fix(format!("Send `{awaited_name}`"), [set(sender, "messageRef", id)]));
    }
}
