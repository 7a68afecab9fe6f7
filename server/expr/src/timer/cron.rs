//! Cron with six fields, in Spring's dialect, which both engines use.

use std::fmt;

use jiff::civil::{Date, DateTime};

use super::{MONTHS, listed};
use crate::Error;
use crate::error::quoted;

const WEEKDAYS: [&str; 8] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

const MACROS: [(&str, &str); 7] = [
    ("@yearly", "0 0 0 1 1 *"),
    ("@annually", "0 0 0 1 1 *"),
    ("@monthly", "0 0 0 1 * *"),
    ("@weekly", "0 0 0 * * 0"),
    ("@daily", "0 0 0 * * *"),
    ("@midnight", "0 0 0 * * *"),
    ("@hourly", "0 0 * * * *"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Second,
    Minute,
    Hour,
    Day,
    Month,
    Weekday,
}

const FIELDS: [Field; 6] = [Field::Second, Field::Minute, Field::Hour, Field::Day, Field::Month, Field::Weekday];

/// One item of a field's list.
#[derive(Clone, Copy)]
enum Term {
    Any,
    One(u32),
    Between(u32, u32),
    Every {
        step: u32,
        from: Option<u32>,
        to: Option<u32>,
    },
    /// So many days before the last of the month.
    LastDay(u32),
    /// The working day nearest to this day, or to the last.
    WorkingDay(Option<u32>),
    /// The nth such weekday of the month, or the last.
    Nth(u32, Option<u32>),
}

/// Six valid fields.
#[derive(Clone, Debug)]
pub(super) struct Cron<'t>([&'t str; 6]);

pub(super) fn parse(text: &str) -> Result<Cron<'_>, Error> {
    if let Some((_, fields)) = MACROS.iter().find(|(name, _)| *name == text) {
        return parse(fields);
    }
    let count = text.split_ascii_whitespace().count();
    if count != FIELDS.len() {
        let message = match count {
            5 => "This cron has five fields, and needs a sixth for the seconds: put `0 ` in front",
            7 => "This cron has seven fields, but the engine takes none for the year: remove the last",
            _ => "Write a cycle such as `R3/PT10M`, or cron with six fields such as `0 0 9 * * MON-FRI`",
        };
        return Err(Error::new(0..text.len(), message));
    }
    let mut fields = [""; 6];
    for ((slot, field), written) in fields.iter_mut().zip(FIELDS).zip(text.split_ascii_whitespace()) {
        *slot = written;
        if let Some(wrong) = written.split(',').find(|term| field.term(term).is_none()) {
            let wrong = if wrong.is_empty() { written } else { wrong };
            let start = wrong.as_ptr().addr() - text.as_ptr().addr();
            let (name, first, last) = field.values();
            let message =
                format!("{} is no {name} in cron: write {first} to {last}, `*`, a range or a step", quoted(wrong));
            return Err(Error::new(start..start + wrong.len(), message));
        }
    }
    Ok(Cron(fields))
}

impl Field {
    fn values(self) -> (&'static str, u32, u32) {
        match self {
            Self::Second => ("second", 0, 59),
            Self::Minute => ("minute", 0, 59),
            Self::Hour => ("hour", 0, 23),
            Self::Day => ("day", 1, 31),
            Self::Month => ("month", 1, 12),
            Self::Weekday => ("weekday", 0, 7),
        }
    }

    fn names(self) -> &'static [&'static str] {
        match self {
            Self::Month => &MONTHS,
            Self::Weekday => &WEEKDAYS,
            _ => &[],
        }
    }

    fn term(self, text: &str) -> Option<Term> {
        let (_, _, last) = self.values();
        if let Some((base, step)) = text.split_once('/') {
            let step = step.parse().ok().filter(|step| (1..=last).contains(step))?;
            return match if base.is_empty() { Term::Any } else { self.plain(base)? } {
                Term::One(from) => Some(Term::Every { step, from: Some(from), to: None }),
                Term::Between(from, to) => Some(Term::Every { step, from: Some(from), to: Some(to) }),
                _ => Some(Term::Every { step, from: None, to: None }),
            };
        }
        self.plain(text).or_else(|| self.special(&text.to_ascii_uppercase()))
    }

    fn plain(self, text: &str) -> Option<Term> {
        let Some((from, to)) = text.split_once('-') else {
            return if text == "*" { Some(Term::Any) } else { self.value(text).map(Term::One) };
        };
        let (from, to) = (self.value(from)?, self.value(to)?);
        // A range of days or months may wrap around; one on the clock may not.
        (from <= to || matches!(self, Self::Day | Self::Month | Self::Weekday)).then_some(Term::Between(from, to))
    }

    fn special(self, text: &str) -> Option<Term> {
        match (self, text) {
            (Self::Day | Self::Weekday, "?") => Some(Term::Any),
            (Self::Day, "L") => Some(Term::LastDay(0)),
            (Self::Day, "LW") => Some(Term::WorkingDay(None)),
            (Self::Day, _) => match text.strip_prefix("L-") {
                Some(days) => self.value(days).map(Term::LastDay),
                None => Some(Term::WorkingDay(Some(self.value(text.strip_suffix('W')?)?))),
            },
            (Self::Weekday, "L") => Some(Term::One(7)),
            (Self::Weekday, _) => match text.split_once('#') {
                Some((day, nth)) => Some(Term::Nth(self.value(day)?, Some(nth.parse().ok().filter(|nth| *nth <= 7)?))),
                None => Some(Term::Nth(self.value(text.strip_suffix('L')?)?, None)),
            },
            _ => None,
        }
    }

    fn value(self, text: &str) -> Option<u32> {
        let (_, first, last) = self.values();
        let named = || (first..).zip(self.names()).find(|(_, name)| name[..3].eq_ignore_ascii_case(text));
        text.parse().ok().filter(|value| (first..=last).contains(value)).or_else(|| Some(named()?.0))
    }

    /// Whether a field's text allows `value`, which is a part of a time on `date`.
    fn allows(self, text: &str, value: u32, date: Date) -> bool {
        let (_, first, last) = self.values();
        let (day, days) = (date.day() as u32, date.days_in_month() as u32);
        let allows = |term, value: u32| match term {
            Term::Any => true,
            Term::One(only) => value == only,
            Term::Between(from, to) if from <= to => (from..=to).contains(&value),
            Term::Between(from, to) => value >= from || value <= to,
            Term::Every { step, from, to } => {
                let from = from.unwrap_or(first);
                (from..=to.unwrap_or(last)).contains(&value) && (value - from).is_multiple_of(step)
            }
            Term::LastDay(before) => day + before == days,
            Term::WorkingDay(near) => nearest_working_day(date, near.unwrap_or(days)) == Some(day),
            Term::Nth(weekday, nth) => value == weekday && nth.map_or(day + 7 > days, |nth| day.div_ceil(7) == nth),
        };
        let is_sunday = self == Self::Weekday && value == 7;
        text.split(',')
            .filter_map(|term| self.term(term))
            .any(|term| allows(term, value) || (is_sunday && allows(term, 0)))
    }

    fn words(self, term: Term) -> String {
        let (unit, first, _) = self.values();
        let name = |value: u32| self.names().get((value - first) as usize).map(|name| (*name).to_owned());
        let bare = |value| name(value).unwrap_or_else(|| value.to_string());
        let one = |value| name(value).unwrap_or_else(|| format!("{unit} {value}"));
        match term {
            Term::Any | Term::Every { step: 1, from: None, .. } => format!("every {unit}"),
            Term::One(value) => one(value),
            Term::Between(from, to) => format!("{} to {}", one(from), bare(to)),
            Term::Every { step, from: Some(from), to: Some(to) } => {
                format!("every {step} {unit}s from {} to {}", one(from), bare(to))
            }
            Term::Every { step, from: Some(from), .. } if from > first => {
                format!("every {step} {unit}s from {}", one(from))
            }
            Term::Every { step, .. } => format!("every {step} {unit}s"),
            Term::LastDay(0) => "the last day".to_owned(),
            Term::LastDay(days) => format!("the day {days} before the last"),
            Term::WorkingDay(None) => "the last working day".to_owned(),
            Term::WorkingDay(Some(day)) => format!("the working day nearest to day {day}"),
            Term::Nth(day, nth) => {
                let ordinals = ["zeroth", "first", "second", "third", "fourth", "fifth", "sixth", "seventh"];
                let nth = nth.and_then(|nth| ordinals.get(nth as usize)).unwrap_or(&"last");
                format!("the {nth} {} of the month", one(day))
            }
        }
    }

    /// The field in words, unless it allows every value.
    fn phrase(self, text: &str) -> Option<String> {
        let terms = text.split(',').filter_map(|term| self.term(term));
        let words = listed(terms.map(|term| self.words(term)));
        match self {
            _ if matches!(text, "*" | "?") => None,
            _ if words.starts_with("every") => Some(words),
            Self::Second | Self::Minute => Some(format!("at {words}")),
            Self::Hour | Self::Month => Some(format!("in {words}")),
            Self::Day => Some(format!("on {words} of the month")),
            Self::Weekday => Some(format!("on {words}")),
        }
    }
}

/// The day from Monday to Friday that is nearest to `day`, within the month of `date`.
fn nearest_working_day(date: Date, day: u32) -> Option<u32> {
    Some(match date.with().day(day as i8).build().ok()?.weekday().to_monday_one_offset() {
        6 if day == 1 => 3,
        6 => day - 1,
        7 if day == date.days_in_month() as u32 => day - 2,
        7 => day + 1,
        _ => day,
    })
}

impl Cron<'_> {
    /// The first time after `now` that all six fields allow.
    pub(super) fn next(&self, now: DateTime) -> Option<DateTime> {
        /// A weekday comes back to the 29th of February within 40 years.
        const MOST_DAYS: usize = 41 * 366;
        let allows = |field: usize, value: i8, date| FIELDS[field].allows(self.0[field], value as u32, date);
        let [seconds, minutes, hours] = [(0, 60), (1, 60), (2, 24)]
            .map(|(field, end)| (0..end).filter(|&value| allows(field, value, now.date())).collect::<Vec<_>>());
        let days = std::iter::successors(Some(now.date()), |day| day.tomorrow().ok()).take(MOST_DAYS);
        days.filter(|&date| {
            allows(4, date.month(), date)
                && allows(3, date.day(), date)
                && allows(5, date.weekday().to_monday_one_offset(), date)
        })
        .find_map(|date| {
            let is_ahead = |time: DateTime| (time > now).then_some(time);
            let in_hour = |&hour: &i8| {
                let in_minute =
                    |&minute: &i8| seconds.iter().find_map(|&second| is_ahead(date.at(hour, minute, second, 0)));
                is_ahead(date.at(hour, 59, 59, 0)).and_then(|_| minutes.iter().find_map(in_minute))
            };
            hours.iter().find_map(in_hour)
        })
    }
}

impl fmt::Display for Cron<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [second, minute, hour, day, month, weekday] = std::array::from_fn(|i| FIELDS[i].phrase(self.0[i]));
        let exact: [_; 3] = std::array::from_fn(|i| FIELDS[i].value(self.0[i]));
        let every = |unit: &str| Some(format!("every {unit}"));
        let any_day = (day.is_none() && weekday.is_none()).then(|| "every day".to_owned());
        let clock = match exact {
            [Some(0), Some(minute), Some(hour)] => [Some(format!("at {hour:02}:{minute:02}")), any_day, None],
            [Some(s), Some(minute), Some(hour)] => [Some(format!("at {hour:02}:{minute:02}:{s:02}")), any_day, None],
            [Some(0), Some(_), _] => [minute, hour.or(every("hour")), None],
            [Some(0), ..] => [minute.or(every("minute")), hour, None],
            _ => [second.or(every("second")), minute, hour],
        };
        f.write_str(&clock.into_iter().chain([day, weekday, month]).flatten().collect::<Vec<_>>().join(", "))
    }
}
