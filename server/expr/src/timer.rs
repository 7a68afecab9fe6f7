//! The static values of timers: ISO 8601 durations, dates and cycles, and cron.

mod cron;
mod cursor;
mod date;
mod due;
mod duration;
mod quartz;

use std::fmt;

use cron::Cron;
use cursor::Cursor;
use date::Date;
use duration::{Duration, Grammar};

pub use self::quartz::from_quartz;
use crate::Error;

/// Whose reading of ISO 8601 applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Camunda7,
    Camunda8,
}

/// The child of the timer definition that holds the value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Date,
    Duration,
    Cycle,
}

/// A valid timer. It displays in plain words, such as `3 times, every 10 minutes`.
#[derive(Clone, Debug)]
pub struct Timer<'t>(Schedule<'t>);

#[derive(Clone, Debug)]
enum Schedule<'t> {
    At(Date<'t>),
    Once(Interval<'t>),
    /// No count means without end.
    Repeated(Option<i32>, Interval<'t>),
    Cron(Cron<'t>),
}

#[derive(Clone, Debug, Default)]
struct Interval<'t> {
    start: Option<Date<'t>>,
    length: Option<Duration<'t>>,
    end: Option<Date<'t>>,
}

/// Reads a static value, which has been trimmed.
pub fn parse(text: &str, form: Form, dialect: Dialect) -> Result<Timer<'_>, Error> {
    let mut cursor = Cursor::new(text);
    let is_c7 = dialect == Dialect::Camunda7;
    let schedule = match form {
        Form::Cycle if text.starts_with('R') => repeated(&mut cursor, dialect)?,
        Form::Cycle if text.starts_with('P') => {
            return Err(Error::new(0..text.len(), "A cycle starts with `R/`, or `R3/` for three times: add it"));
        }
        Form::Cycle => return cron::parse(text).map(|cron| Timer(Schedule::Cron(cron))),
        Form::Duration if is_c7 && text.starts_with('R') => repeated(&mut cursor, dialect)?,
        Form::Duration => Schedule::Once(interval(&mut cursor, dialect)?),
        Form::Date if is_c7 && text.starts_with('P') => {
            let length = Some(duration::parse(&mut cursor, Grammar::Joda)?);
            Schedule::Once(Interval { length, ..Interval::default() })
        }
        Form::Date => Schedule::At(date::parse(&mut cursor, dialect)?),
    };
    cursor.finish()?;
    Ok(Timer(schedule))
}

/// For an engine whose durations have no weeks, about the `W` at this offset.
pub fn refusal_of_weeks(at: usize) -> Error {
    Error::new(at..at + 1, "The engine counts no weeks: write days, such as `P14D`")
}

/// Whether the text is cron with a seventh field for the year, which older releases of Camunda 7 take.
pub fn is_cron_with_year(text: &str) -> bool {
    let is_year = |field: &str| field.bytes().all(|byte| byte.is_ascii_digit() || b"*,-/".contains(&byte));
    text.rsplit_once(' ').is_some_and(|(six, year)| is_year(year) && cron::parse(six).is_ok())
}

fn repeated<'t>(cursor: &mut Cursor<'t>, dialect: Dialect) -> Result<Schedule<'t>, Error> {
    cursor.eat("R");
    let start = cursor.at;
    let count = match cursor.signed_digits() {
        "" => None,
        count => Some(count.parse().map_err(|_| cursor.since(start, "Write a count below two billion, or none"))?),
    };
    if !cursor.eat("/") {
        return Err(cursor.here("Write a cycle as `R/PT10M`, or `R3/PT10M` for three times"));
    }
    match interval(cursor, dialect)? {
        Interval { start: Some(_), length: Some(_), end: Some(_) } => {
            Err(cursor.since(start, "A cycle takes two of start, duration and end: remove one"))
        }
        interval => Ok(Schedule::Repeated(count.filter(|&count| count >= 0), interval)),
    }
}

fn interval<'t>(cursor: &mut Cursor<'t>, dialect: Dialect) -> Result<Interval<'t>, Error> {
    let is_c7 = dialect == Dialect::Camunda7;
    let has_start = cursor.rest().starts_with(|c: char| c.is_ascii_digit()) && cursor.rest().contains('/');
    let mut interval = Interval::default();
    if has_start {
        interval.start = Some(date::parse(cursor, dialect)?);
        if !cursor.eat("/") {
            return Err(cursor.here("Expected `/` and a duration after the date"));
        }
    }
    if is_c7 && has_start && !cursor.rest().starts_with('P') {
        interval.end = Some(date::parse(cursor, dialect)?);
        return Ok(interval);
    }
    interval.length = Some(duration::parse(cursor, if is_c7 { Grammar::XmlSchema } else { Grammar::Java })?);
    if is_c7 && cursor.eat("/") && !cursor.rest().is_empty() {
        interval.end = Some(date::parse(cursor, dialect)?);
    }
    Ok(interval)
}

impl fmt::Display for Timer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Schedule::Cron(cron) => cron.fmt(f),
            Schedule::At(date) | Schedule::Once(Interval { end: Some(date), .. }) => write!(f, "on {date}"),
            Schedule::Once(Interval { start, length, .. }) => {
                length.iter().try_for_each(|length| write!(f, "after {length}"))?;
                start.iter().try_for_each(|start| write!(f, ", counted from {start}"))
            }
            Schedule::Repeated(count, Interval { start, length, end }) => {
                let count = count.map(|count| if count == 1 { "once".to_owned() } else { format!("{count} times") });
                let every = length.as_ref().map(|length| match length.to_string() {
                    words if words.matches(' ').count() == 1 => format!("every {}", words.trim_start_matches("1 ")),
                    words => format!("every {words}"),
                });
                let from = start.as_ref().map(|start| format!("from {start}"));
                let link = if length.is_some() { "until" } else { "at intervals as long as from then to" };
                let until = end.as_ref().map(|end| format!("{link} {end}"));
                f.write_str(&[count, every, from, until].into_iter().flatten().collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// `a`, `a and b`, or `a, b and c`.
fn listed(items: impl IntoIterator<Item = String>) -> String {
    match items.into_iter().collect::<Vec<_>>().as_slice() {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        few => few.concat(),
    }
}

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
