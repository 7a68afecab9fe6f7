//! Timers.

use bpmn_expr::timer::{self, Form};
use bpmn_model::{Element, Kind};
use bpmn_semantics::camunda7::CIB_SEVEN;

use super::{extensions, triggers};
use crate::context::Context;
use crate::rules::deployment::events::{TimerRules, check_timer};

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
    /// Its value is malformed, or it is a cycle on an event that can fire only once. For CIB seven, it also finds cron
    /// that release 2.0 does not take: that wants `?` for either the day of the month or the weekday.
    TIMER_VALUE = "c7/timer-value", Warning,
    wrong: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>P2H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#,
    right: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>PT2H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#;
}

static RULES: TimerRules = TimerRules { missing: &TIMER_MISSING, start: &TIMER_START, value: &TIMER_VALUE };

fn check(cx: &mut Context<'_>) {
    for (event, timer) in triggers(cx.model, Kind::TimerEventDefinition) {
        check_timer(cx, &RULES, timer, Some(event));
        if cx.engine().is_exactly(&CIB_SEVEN) {
            timer.child(Kind::TimeCycle).inspect(|&cycle| check_old_cron(cx, cycle));
        }
    }
    let timeouts =
        extensions(cx.model, Kind::CamundaTaskListener).filter(|(_, found)| found.value("event") == Some("timeout"));
    for timer in timeouts.filter_map(|(_, listener)| listener.child(Kind::TimerEventDefinition)) {
        check_timer(cx, &RULES, timer, None);
    }
}

/// CIB seven 2.0 reads cron in Quartz's dialect, and Camunda 7.24 in Spring's.
fn check_old_cron<'m>(cx: &mut Context<'m>, cycle: Element<'m>) {
    let text = cycle.text().trimmed();
    let is_cron = !text.starts_with('R') && timer::parse(text, Form::Cycle, CIB_SEVEN.timers).is_ok();
    if let Some(error) = timer::from_quartz(text).err().filter(|_| is_cron) {
        cx.report(&TIMER_VALUE, cycle, format!("CIB seven 2.0 does not take this cron. {}", error.message))
            .at(cycle.text().trimmed_range());
    }
}
