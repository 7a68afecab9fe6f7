//! When a timer fires. Instants are milliseconds since the start of 1970, and cron and bare dates are read in UTC.

use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Interval, Schedule, Timer};

impl Timer<'_> {
    /// How often it fires, if there is an end to that.
    pub fn times(&self) -> Option<u32> {
        match self.0 {
            Schedule::At(_) | Schedule::Once(_) => Some(1),
            Schedule::Repeated(count, _) => count.map(i32::unsigned_abs),
            Schedule::Cron(_) => None,
        }
    }

    /// When a timer that was set at `since` fires first, or else next after it has fired at `fired`. None if that is
    /// never, or beyond the year 9999.
    pub fn due(&self, since: i64, fired: Option<i64>) -> Option<i64> {
        let since = Timestamp::from_millisecond(since).ok()?;
        let fired = fired.map(Timestamp::from_millisecond).transpose().ok()?;
        let due = match &self.0 {
            Schedule::At(_) | Schedule::Once(_) if fired.is_some() => return None,
            Schedule::At(date) | Schedule::Once(Interval { end: Some(date), .. }) => date.instant()?,
            Schedule::Once(interval) => interval.length.as_ref()?.after(interval.origin(since)?, 1)?,
            Schedule::Repeated(_, interval) => interval.repetition(since, fired)?,
            Schedule::Cron(cron) => {
                TimeZone::UTC.to_timestamp(cron.next(TimeZone::UTC.to_datetime(fired.unwrap_or(since)))?).ok()?
            }
        };
        Some(due.as_millisecond())
    }
}

impl Interval<'_> {
    fn origin(&self, since: Timestamp) -> Option<Timestamp> {
        self.start.as_ref().map_or(Some(since), |start| start.instant())
    }

    /// A cycle with a start date fires at that date first, and one without after its first interval.
    fn repetition(&self, since: Timestamp, fired: Option<Timestamp>) -> Option<Timestamp> {
        let origin = self.origin(since)?;
        let end = self.end.as_ref().and_then(|end| end.instant());
        let nth = |times: i64| match &self.length {
            Some(length) => length.after(origin, times),
            None => origin.checked_add(end?.duration_since(origin).checked_mul(times.try_into().ok()?)?).ok(),
        };
        let Some(fired) = fired else { return nth(self.start.is_none().into()) };
        // The clock may have jumped over billions of repetitions, so the next is found by halving.
        let (mut past, mut ahead) = (0, 1 << 48);
        while ahead - past > 1 {
            let middle = (past + ahead) / 2;
            *if nth(middle).is_some_and(|due| due <= fired) { &mut past } else { &mut ahead } = middle;
        }
        nth(ahead).filter(|&due| due > fired && (self.length.is_none() || end.is_none_or(|end| due <= end)))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;

    use super::super::{Dialect, Form, parse};
    use super::*;

    /// The first three times of a timer that is set on Friday, 31 January 2025.
    fn times(form: Form, text: &str) -> String {
        let since = "2025-01-31T10:00:00Z".parse::<Timestamp>().unwrap().as_millisecond();
        let timer = parse(text, form, Dialect::Camunda7).unwrap();
        let dues = std::iter::successors(timer.due(since, None), |&due| timer.due(since, Some(due))).take(3);
        let dues = dues.map(|due| format!(" {}", Timestamp::from_millisecond(due).unwrap()));
        format!("{text}:{}\n", dues.collect::<String>())
    }

    #[test]
    fn timers_are_due_by_the_calendar() {
        let dates = ["2025-03-01T09:00:00+01:30", "2025-W10-2"].map(|text| times(Form::Date, text));
        let durations = ["P1M", "P1DT0.5S"].map(|text| times(Form::Duration, text));
        let cycles = [
            "R/PT12H",
            "R/2025-02-01T00:00:00Z/P1M",
            "R/PT1H/2025-01-31T12:30:00Z",
            "R/PT0S",
            "0 0 9 * * MON-FRI",
            "0 */20 10 L * ?",
            "0 0 0 1W * ?",
            "0 0 0 ? * 0#2",
            "0 0 0 30 2 ?",
        ];
        expect![[r#"
            2025-03-01T09:00:00+01:30: 2025-03-01T07:30:00Z
            2025-W10-2: 2025-03-04T00:00:00Z
            P1M: 2025-02-28T10:00:00Z
            P1DT0.5S: 2025-02-01T10:00:00.5Z
            R/PT12H: 2025-01-31T22:00:00Z 2025-02-01T10:00:00Z 2025-02-01T22:00:00Z
            R/2025-02-01T00:00:00Z/P1M: 2025-02-01T00:00:00Z 2025-03-01T00:00:00Z 2025-04-01T00:00:00Z
            R/PT1H/2025-01-31T12:30:00Z: 2025-01-31T11:00:00Z 2025-01-31T12:00:00Z
            R/PT0S: 2025-01-31T10:00:00Z
            0 0 9 * * MON-FRI: 2025-02-03T09:00:00Z 2025-02-04T09:00:00Z 2025-02-05T09:00:00Z
            0 */20 10 L * ?: 2025-01-31T10:20:00Z 2025-01-31T10:40:00Z 2025-02-28T10:00:00Z
            0 0 0 1W * ?: 2025-02-03T00:00:00Z 2025-03-03T00:00:00Z 2025-04-01T00:00:00Z
            0 0 0 ? * 0#2: 2025-02-09T00:00:00Z 2025-03-09T00:00:00Z 2025-04-13T00:00:00Z
            0 0 0 30 2 ?:
        "#]]
        .assert_eq(
            &[dates.concat(), durations.concat(), cycles.map(|text| times(Form::Cycle, text)).concat()].concat(),
        );
    }
}
