//! The messages, signals and timers that events wait for.

use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::camunda7::time_of;
use bpmn_semantics::flowable::{is_deployed, setting, trigger};

use super::{is_activiti, of_events, triggers};
use crate::Rule;
use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::events::{TimerRules, check_timer, resolve};
use crate::rules::deployment::{filled, place};
use crate::rules::fixes::set;

rules! {
    /// Finds a message event that refers to no message.
    ///
    /// It needs a `messageRef`, or a `flowable:messageExpression` that gives the name.
    MESSAGE_REF = "flowable/message-ref", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind"],
    wrong: r#"<intermediateCatchEvent id="Wait"><messageEventDefinition/></intermediateCatchEvent>"#,
    right: r#"<message id="Paid" name="paid"/>
<process id="Order">
  <intermediateCatchEvent id="Wait"><messageEventDefinition messageRef="Paid"/></intermediateCatchEvent>
</process>"#;

    /// Finds a signal event that refers to no signal.
    ///
    /// It needs a `signalRef` without a prefix, or a `flowable:signalExpression` that gives the name.
    SIGNAL_REF = "flowable/signal-ref", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind"],
    wrong: r#"<intermediateThrowEvent id="Tell"><signalEventDefinition/></intermediateThrowEvent>"#,
    right: r#"<signal id="Shipped" name="shipped"/>
<process id="Order">
  <intermediateThrowEvent id="Tell"><signalEventDefinition signalRef="Shipped"/></intermediateThrowEvent>
</process>"#;

    /// Finds two start events, or two boundary events of one activity, that wait for the same message.
    MESSAGE_DUPLICATE = "flowable/message-duplicate", Refused,
    wrong: r#"<message id="Ordered" name="order"/>
<process id="Order">
  <startEvent id="ByPhone"><messageEventDefinition messageRef="Ordered"/></startEvent>
  <startEvent id="ByMail"><messageEventDefinition messageRef="Ordered"/></startEvent>
</process>"#,
    right: r#"<message id="Ordered" name="order"/>
<process id="Order">
  <startEvent id="Start"><messageEventDefinition messageRef="Ordered"/></startEvent>
</process>"#;

    /// Finds a timer that does not say when it fires.
    TIMER_MISSING = "flowable/timer-missing", Refused,
    wrong: r#"<intermediateCatchEvent id="Wait"><timerEventDefinition/></intermediateCatchEvent>"#,
    right: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#;

    /// Finds a malformed value on a timer that starts a process.
    ///
    /// The engine schedules this timer at deployment. Its cron is Quartz's: six fields from the second to the weekday,
    /// and perhaps the year, with `?` for either the day of the month or the weekday. A timer with a business calendar
    /// is not checked.
    TIMER_START = "flowable/timer-start", Refused,
    wrong: r#"<startEvent id="Daily"><timerEventDefinition><timeCycle>0 0 9 * * *</timeCycle></timerEventDefinition></startEvent>"#,
    right: r#"<startEvent id="Daily"><timerEventDefinition><timeCycle>0 0 9 * * ?</timeCycle></timerEventDefinition></startEvent>"#;

    /// Finds a timer that fails, or does less than it says, once an instance reaches it.
    ///
    /// Its value is malformed, or it is a cycle on an event that can fire only once.
    TIMER_VALUE = "flowable/timer-value", Warning,
    wrong: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>P2H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#,
    right: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>PT2H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#;
}

static TIMERS: TimerRules = TimerRules { missing: &TIMER_MISSING, start: &TIMER_START, value: &TIMER_VALUE };

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for (_, definition) in of_events(model, Kind::MessageEventDefinition) {
        check_reference(cx, &MESSAGE_REF, definition, Kind::Message);
    }
    for (_, definition) in of_events(model, Kind::SignalEventDefinition) {
        let signal = check_reference(cx, &SIGNAL_REF, definition, Kind::Signal);
        if let Some(id) = signal.and_then(Element::id).filter(|&id| definition.value("signalRef") != Some(id)) {
            cx.report(&SIGNAL_REF, definition, "The engine does not resolve the prefix of a `signalRef`")
                .at(place(definition, "signalRef"))
                .safe_fix("Remove the prefix", [set(definition, "signalRef", id)]);
        }
    }
    check_duplicates(cx);
    for (event, timer) in of_events(model, Kind::TimerEventDefinition) {
        let is_scheduled = is_deployed(timer) && trigger(event) == Some(timer);
        match time_of(timer) {
            Some(time) if time.text().as_str().is_empty() => {
                cx.report(&TIMER_MISSING, time, format!("The timer of {} is empty", event.described()));
            }
            Some(_) if !is_scheduled || setting(timer, "businessCalendarName").is_some() => {}
            _ => check_timer(cx, &TIMERS, timer, Some(event)),
        }
    }
}

fn check_reference<'m>(
    cx: &mut Context<'m>,
    rule: &'static Rule,
    definition: Element<'m>,
    kind: Kind,
) -> Option<Element<'m>> {
    let [reference, expression] =
        if kind == Kind::Message { ["messageRef", "messageExpression"] } else { ["signalRef", "signalExpression"] };
    let is_computed = definition.attribute(reference).is_none() && setting(definition, expression).is_some();
    // Activiti knows no such expression, but lets a signal be thrown without a reference.
    let is_thrown = definition.parent().is_some_and(|event| event.is(Kind::IntermediateThrowEvent));
    if is_computed && (!is_activiti(cx) || (is_thrown && kind == Kind::Signal)) {
        None
    } else {
        resolve(cx, rule, definition, kind)
    }
}

fn check_duplicates(cx: &mut Context<'_>) {
    let waiting = triggers(cx.model, Kind::MessageEventDefinition);
    for (first, second) in
        clashes(waiting.filter_map(|(event, definition)| Some((host_and_message(event, definition)?, event))))
    {
        cx.report(
            &MESSAGE_DUPLICATE,
            second,
            format!("{} waits for the same message as {}", second.title(), first.described()),
        )
        .related(first.tag_range(), "The other is here");
    }
}

/// Boundary events clash by their host and the message's id, and all starts of the file by its name.
fn host_and_message<'m>(event: FlowNode<'m>, definition: Element<'m>) -> Option<(Option<&'m str>, &'m str)> {
    let message = definition.target("messageRef");
    if event.starts_process() && is_deployed(*event) {
        let computed = || setting(definition, "messageExpression").map(|it| it.as_str());
        return Some((None, message.map_or_else(computed, |message| filled(message, "name"))?));
    }
    Some((Some(event.value("attachedToRef")?), message?.id()?))
}
