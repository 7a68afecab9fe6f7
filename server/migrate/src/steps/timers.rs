//! Timers. Camunda 8's rules report the static values that it cannot read.

use bpmn_edit::FixOp;
use bpmn_expr::timer::{self, Dialect, Form};
use bpmn_model::{Element, FlowNode, Kind, marks};
use bpmn_semantics::camunda7::time_of;

use crate::conversion::{Conversion, code};
use crate::expressions::{Slot, advice_to_rewrite};
use crate::{Topic, old};

pub(super) fn convert<'m>(cx: &mut Conversion<'_, 'm>, timer: Element<'m>, event: Option<FlowNode<'m>>) {
    let Some(time) = time_of(timer) else { return };
    // The engines choose differently among several.
    for other in timer.children_of(Kind::Expression).filter(|&other| other != time) {
        cx.write(old::removal(other));
        cx.change(format!("Removed {}, which Camunda 7 did not read", code(&old::text_of(other))));
    }
    let text = time.text().trimmed();
    if marks::is_juel(text) {
        match cx.translate(Slot::text_of(time), text, "the timer") {
            Ok(translation) => cx.write(FixOp::SetText { element: time.key(), text: format!("={}", translation.feel) }),
            Err(why) if time.is_executable() => {
                _ = cx.reported_task(Topic::Expression, advice_to_rewrite("the timer", &why)).with_original(text)
            }
            Err(_) => {}
        }
    } else if let Some((kind, new)) = event.and_then(|event| in_another_form(event, time.kind(), text)) {
        cx.write(FixOp::Rename { element: time.key(), name: kind.into() });
        cx.change(format!("The `{}` {} is now the `{}` {}", time.kind().tag(), code(text), kind.tag(), code(&new)));
        cx.write(FixOp::SetText { element: time.key(), text: new });
    } else if time.is(Kind::TimeCycle) && numbers_weekdays(text) {
        let message = "Name the weekdays of the cron, as in `MON-FRI`: Camunda 8 counts from Monday as 1, and older \
                       releases of Camunda 7 from Sunday";
        cx.task(Topic::Model, message).with_original(text);
    }
}

/// Camunda 7 takes any form of time anywhere, and Camunda 8 only the one that fits the event.
fn in_another_form(event: FlowNode<'_>, kind: Kind, text: &str) -> Option<(Kind, String)> {
    let is_duration =
        |text: &&str| text.starts_with('P') && timer::parse(text, Form::Duration, Dialect::Camunda8).is_ok();
    let duration = match kind {
        Kind::TimeCycle if event.is_interrupting() && !event.starts_process() => {
            text.strip_prefix('R')?.split_once('/')?.1
        }
        Kind::TimeDate => text,
        Kind::TimeDuration if event.starts_process() => text,
        _ => return None,
    };
    let duration = Some(duration).filter(is_duration)?;
    Some(match event.starts_process() {
        true => (Kind::TimeCycle, format!("R1/{duration}")),
        false => (Kind::TimeDuration, duration.to_owned()),
    })
}

fn numbers_weekdays(cron: &str) -> bool {
    let is_numbered = |term: &str| term.starts_with(|c: char| c.is_ascii_digit());
    cron.split_ascii_whitespace().nth(5).is_some_and(|weekdays| weekdays.split([',', '-']).any(is_numbered))
}
