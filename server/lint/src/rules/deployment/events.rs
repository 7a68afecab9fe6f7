//! Timers, messages, signals and cancel events, as Camunda 7 and Flowable both judge them.

use bpmn_expr::timer::is_cron_with_year;
use bpmn_model::{Element, FlowNode, Kind, marks};
use bpmn_semantics::camunda7::time_of;

use super::place;
use super::times::check_time;
use crate::context::Context;
use crate::rules::clashes;
use crate::{Level, Rule};

/// The rule under which an engine reports each fault of a timer.
pub(in crate::rules) struct TimerRules {
    pub(in crate::rules) missing: &'static Rule,
    /// The value is wrong, and the timer starts a process.
    pub(in crate::rules) start: &'static Rule,
    pub(in crate::rules) value: &'static Rule,
}

pub(in crate::rules) fn check_timer<'m>(
    cx: &mut Context<'m>,
    rules: &TimerRules,
    timer: Element<'m>,
    event: Option<FlowNode<'m>>,
) {
    let Some(time) = time_of(timer) else {
        let message =
            format!("The timer of {} needs a `timeDuration`, `timeDate` or `timeCycle`", timer.owner().described());
        cx.report(rules.missing, timer, message);
        return;
    };
    let (text, is_start) = (time.text().trimmed(), event.is_some_and(FlowNode::starts_process));
    let was_valid_in_old_releases = !cx.engine().has_quartz_cron && is_cron_with_year(text);
    let rule = if is_start { rules.start } else { rules.value };
    if !marks::is_juel(text)
        && let Some(report) = check_time(cx, rule, time)
    {
        if was_valid_in_old_releases {
            report.level(Level::Warning);
        }
    } else if time.is(Kind::TimeCycle) && !is_start && event.is_some_and(FlowNode::is_interrupting) && repeats(text) {
        cx.report(rules.value, time, "This event fires only once, so its cycle never repeats: use a `timeDuration`");
    }
}

/// Cron is the only way to wait for a time of day, so it is no mistake on an event that fires once.
fn repeats(cycle: &str) -> bool {
    cycle.starts_with('R') && !cycle.starts_with("R1/")
}

/// The message or signal that `holder` refers to. If there is none, that is reported.
pub(in crate::rules) fn resolve<'m>(
    cx: &mut Context<'m>,
    rule: &'static Rule,
    holder: Element<'m>,
    kind: Kind,
) -> Option<Element<'m>> {
    let attribute = if kind == Kind::Message { "messageRef" } else { "signalRef" };
    let Some(written) = holder.value(attribute) else {
        cx.report(rule, holder, format!("{} needs a `{attribute}`", holder.owner().title()));
        return None;
    };
    let is_local = written
        .split_once(':')
        .is_none_or(|(prefix, _)| holder.xml().uri_of_prefix(prefix) == cx.model.target_namespace());
    let subject = holder.target(attribute).filter(|subject| subject.is(kind) && is_local);
    if subject.is_none() {
        cx.report(rule, holder, format!("No {} has the id `{written}`", kind.tag())).at(place(holder, attribute));
    }
    subject
}

pub(in crate::rules) fn check_signal_names(cx: &mut Context<'_>, rule: &'static Rule) {
    let signals = cx.model.all(Kind::Signal);
    for signal in signals.clone().filter(|signal| signal.value("name").is_none() && signal.id().is_some()) {
        cx.report(rule, signal, format!("{} needs a `name`", signal.title()));
    }
    for (first, signal) in clashes(signals.filter_map(|signal| Some((signal.value("name")?, signal)))) {
        cx.report(rule, signal, format!("Two signals are named {}: use one for both", signal.mention()))
            .at(place(signal, "name"))
            .related(place(first, "name"), "The other is here");
    }
}

/// Checks that cancel events, each with its definition, belong to a transaction.
pub(in crate::rules) fn check_cancels<'m>(
    cx: &mut Context<'m>,
    rule: &'static Rule,
    cancels: impl Iterator<Item = (FlowNode<'m>, Element<'m>)>,
) {
    let mut catches = Vec::new();
    for (event, cancel) in cancels {
        if event.is(Kind::EndEvent) && !event.parent().is_some_and(|scope| scope.is(Kind::Transaction)) {
            cx.report(rule, cancel, "A cancel end event must lie directly in a transaction");
        }
        match event.host() {
            Some(host) if host.is(Kind::Transaction) => catches.push((host, cancel)),
            Some(_) => {
                cx.report(rule, cancel, "A cancel boundary event must sit on a transaction");
            }
            None => {}
        }
    }
    for (first, cancel) in clashes(catches) {
        cx.report(rule, cancel, "A transaction can have only one cancel boundary event")
            .related(first.tag_range(), "The other is here");
    }
}
