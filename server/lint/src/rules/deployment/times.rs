//! The static text of a timer, and the fixes for a cron in another dialect.

use bpmn_edit::FixOp;
use bpmn_expr::timer::{self, Form};
use bpmn_model::{Element, Kind};

use super::report_inside;
use crate::Rule;
use crate::context::{Context, Report};

/// Reports what is wrong with the static text of a `timeDate`, `timeDuration` or `timeCycle`, if anything is.
pub(in crate::rules) fn check_time<'c, 'm>(
    cx: &'c mut Context<'m>,
    rule: &'static Rule,
    time: Element<'m>,
) -> Option<&'c mut Report<'m>> {
    let form = match time.kind() {
        Kind::TimeDate => Form::Date,
        Kind::TimeCycle => Form::Cycle,
        _ => Form::Duration,
    };
    let (text, engine) = (time.text().trimmed(), cx.engine());
    let fault = |text: &str| {
        engine.timer_text(text, form).and_then(|it| timer::parse(&it, form, engine.timers).map(drop)).err()
    };
    let report = report_inside(cx, rule, (time, time.text()), text, fault(text)?);
    let rewrite = |text: &str| [FixOp::SetText { element: time.key(), text: text.to_owned() }];
    let has_surplus_year = form == Form::Cycle && !engine.has_quartz_cron && timer::is_cron_with_year(text);
    if let Some((six, year)) = text.rsplit_once(' ').filter(|_| has_surplus_year) {
        report.fix("Remove the year", year == "*", rewrite(six.trim_end()));
    } else if form == Form::Cycle {
        let with_seconds = format!("0 {text}");
        let mended = [
            ("Add the seconds", Some(with_seconds.clone())),
            ("Write `?` for the day that does not matter", with_open_day(text)),
            ("Add the seconds, and `?` for the day that does not matter", with_open_day(&with_seconds)),
        ];
        let mut valid =
            mended.into_iter().filter_map(|(title, cron)| Some((title, cron.filter(|it| fault(it).is_none())?)));
        if let Some((title, cron)) = valid.next() {
            report.unsafe_fix(title, rewrite(&cron));
        }
    }
    Some(report)
}

/// The cron with `?` in place of a `*` for the weekday, or else for the day of the month.
fn with_open_day(cron: &str) -> Option<String> {
    let mut fields: Vec<_> = cron.split_ascii_whitespace().collect();
    let open = [5, 3].into_iter().find(|&index| fields.get(index) == Some(&"*"))?;
    fields[open] = "?";
    Some(fields.join(" "))
}
