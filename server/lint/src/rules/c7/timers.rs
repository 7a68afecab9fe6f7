//! Timers.

use bpmn_expr::timer::is_cron_with_year;
use bpmn_model::{Element, FlowNode, Kind, marks};
use bpmn_semantics::camunda7::time_of;

use super::{extensions, triggers};
use crate::Level;
use crate::context::Context;
use crate::rules::deployment::check_time;

rules! {
    /// Finds a timer that does not say when it fires.
    TIMER_MISSING = "c7/timer-missing", Refused,
    wrong: r#"<intermediateCatchEvent id="Wait"><timerEventDefinition/></intermediateCatchEvent>"#,
    right: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#;

    /// Finds a malformed value on the timer that starts a process.
    ///
    /// The engine schedules this timer at deployment. Cron with a seventh field for the year is only a warning, since
    /// older releases take it.
    TIMER_START = "c7/timer-start", Refused,
    wrong: r#"<startEvent id="Daily"><timerEventDefinition><timeCycle>0 9 * * *</timeCycle></timerEventDefinition></startEvent>"#,
    right: r#"<startEvent id="Daily"><timerEventDefinition><timeCycle>0 0 9 * * *</timeCycle></timerEventDefinition></startEvent>"#;

    /// Finds a timer that fails, or does less than it says, once an instance reaches it.
    ///
    /// Its value is malformed, or it is a cycle on an event that can fire only once.
    TIMER_VALUE = "c7/timer-value", Warning,
    wrong: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>P2H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#,
    right: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>PT2H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#;
}

fn check(cx: &mut Context<'_>) {
    for (event, timer) in triggers(cx.model, Kind::TimerEventDefinition) {
        check_timer(cx, timer, Some(event));
    }
    let timeouts =
        extensions(cx.model, Kind::CamundaTaskListener).filter(|(_, found)| found.value("event") == Some("timeout"));
    for timer in timeouts.filter_map(|(_, listener)| listener.child(Kind::TimerEventDefinition)) {
        check_timer(cx, timer, None);
    }
}

fn check_timer<'m>(cx: &mut Context<'m>, timer: Element<'m>, event: Option<FlowNode<'m>>) {
    let Some(time) = time_of(timer) else {
        let message =
            format!("The timer of {} needs a `timeDuration`, `timeDate` or `timeCycle`", timer.owner().described());
        cx.report(&TIMER_MISSING, timer, message);
        return;
    };
    let (text, is_start) = (time.text().trimmed(), event.is_some_and(FlowNode::starts_process));
    let rule = if is_start { &TIMER_START } else { &TIMER_VALUE };
    if !marks::is_juel(text)
        && let Some(report) = check_time(cx, rule, time)
    {
        if is_cron_with_year(text) {
            report.level(Level::Warning);
        }
    } else if time.is(Kind::TimeCycle) && !is_start && event.is_some_and(FlowNode::is_interrupting) && repeats(text) {
        cx.report(&TIMER_VALUE, time, "This event fires only once, so its cycle never repeats: use a `timeDuration`");
    }
}

/// Cron is the only way to wait for a time of day, so it is no mistake on an event that fires once.
fn repeats(cycle: &str) -> bool {
    cycle.starts_with('R') && !cycle.starts_with("R1/")
}
