//! Timers.

use bpmn_model::Kind;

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
    /// Its value is malformed, or it is a cycle on an event that can fire only once.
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
    }
    let timeouts =
        extensions(cx.model, Kind::CamundaTaskListener).filter(|(_, found)| found.value("event") == Some("timeout"));
    for timer in timeouts.filter_map(|(_, listener)| listener.child(Kind::TimerEventDefinition)) {
        check_timer(cx, &RULES, timer, None);
    }
}
