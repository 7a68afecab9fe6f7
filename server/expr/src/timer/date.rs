//! ISO 8601 dates. Camunda 7 takes nearly any precision; Camunda 8 wants an exact instant.

use std::fmt;

use jiff::Timestamp;
use jiff::civil::{self, ISOWeekDate, Weekday};
use jiff::tz::{Offset, TimeZone};

use super::{Cursor, Dialect, MONTHS};
use crate::Error;

#[derive(Clone, Debug)]
pub(super) struct Date<'t> {
    year: u32,
    day: Day,
    time: Option<[u32; 3]>,
    offset: &'t str,
    zone: Option<&'t str>,
}

#[derive(Clone, Debug)]
enum Day {
    Calendar { month: u32, day: u32 },
    Week { week: u32, day: u32 },
    Ordinal(u32),
}

pub(super) fn parse<'t>(cursor: &mut Cursor<'t>, dialect: Dialect) -> Result<Date<'t>, Error> {
    let is_exact = dialect == Dialect::Camunda8;
    let start = cursor.at;
    let year = cursor.number("year", if is_exact { 4..=4 } else { 1..=9 }, 0..=292_278_993);
    if year.is_err() || !(cursor.rest().is_empty() || cursor.rest().starts_with(['-', 'T', '/'])) {
        cursor.at = start;
        return Err(cursor.here("Write an ISO 8601 date and time, such as `2030-01-31T09:00:00Z`"));
    }
    let year = year?;
    let mut date = Date { year, day: day(cursor, year, is_exact)?, time: None, offset: "", zone: None };
    if !cursor.eat_cased("T", true) {
        if is_exact || cursor.rest().starts_with(' ') {
            return Err(cursor.here("Add the time after a `T`, as in `2030-01-31T09:00:00Z`"));
        }
        return Ok(date);
    }
    if is_exact || cursor.rest().starts_with(|c: char| c.is_ascii_digit()) {
        date.time = Some(time(cursor, is_exact)?);
    }
    date.offset = offset(cursor, is_exact)?;
    if is_exact && cursor.eat("[") {
        let is_zone = |zone: &&str| !zone.is_empty() && !zone.contains(' ');
        let zone = cursor.rest().split_once(']').map(|(zone, _)| zone).filter(is_zone);
        let zone = zone.ok_or_else(|| cursor.here("Write the time zone as in `[Europe/Berlin]`"))?;
        cursor.at += zone.len() + 1;
        date.zone = Some(zone);
    }
    Ok(date)
}

fn day(cursor: &mut Cursor<'_>, year: u32, is_exact: bool) -> Result<Day, Error> {
    let is_leap = year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400));
    let part = |cursor: &mut Cursor<'_>, what, last| match cursor.eat("-") {
        true => cursor.number(what, if is_exact { 2..=2 } else { 1..=2 }, 1..=last),
        false if is_exact => Err(cursor.here(format!("Add the {what}, as in `2030-01-31T09:00:00Z`"))),
        false => Ok(1),
    };
    if !is_exact && cursor.eat("-W") {
        return Ok(Day::Week { week: cursor.number("week", 1..=2, 1..=53)?, day: part(cursor, "weekday", 7)? });
    }
    let is_ordinal = cursor.rest().get(1..4).is_some_and(|three| three.bytes().all(|byte| byte.is_ascii_digit()));
    if !is_exact && is_ordinal && cursor.eat("-") {
        return cursor.number("day of the year", 3..=3, 1..=365 + u32::from(is_leap)).map(Day::Ordinal);
    }
    let month = part(cursor, "month", 12)?;
    let last = match month {
        2 => 28 + u32::from(is_leap),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    Ok(Day::Calendar { month, day: part(cursor, "day", last)? })
}

fn time(cursor: &mut Cursor<'_>, is_exact: bool) -> Result<[u32; 3], Error> {
    let width = if is_exact { 2..=2 } else { 1..=2 };
    let mut time = [cursor.number("hour", width.clone(), 0..=23)?, 0, 0];
    if cursor.eat(":") {
        time[1] = cursor.number("minute", width.clone(), 0..=59)?;
    } else if is_exact {
        return Err(cursor.here("Add the minutes, as in `09:00`"));
    }
    let has_seconds = cursor.eat(":");
    if has_seconds {
        time[2] = cursor.number("second", width, 0..=59)?;
    }
    if ((has_seconds || !is_exact) && cursor.eat(".")) || (!is_exact && cursor.eat(",")) {
        cursor.digits();
    }
    Ok(time)
}

fn offset<'t>(cursor: &mut Cursor<'t>, is_exact: bool) -> Result<&'t str, Error> {
    let start = cursor.at;
    if cursor.eat_cased("Z", true) {
        return Ok("Z");
    }
    if cursor.signed_digits().is_empty() {
        return if is_exact { Err(cursor.here("Add `Z` for UTC, or an offset such as `+01:00`")) } else { Ok("") };
    }
    while cursor.eat(":") {
        cursor.digits();
    }
    let written = cursor.read(start);
    let amount = written.get(1..).unwrap_or_default();
    let packed: u32 = format!("{:0<6}", amount.replace(':', "")).parse().unwrap_or(u32::MAX);
    let is_spelt_well =
        amount.split(':').all(|part| part.len() == 2) || (!is_exact && amount.len() == 4 && !amount.contains(':'));
    let is_in_range =
        packed <= if is_exact { 180_000 } else { 235_959 } && packed / 100 % 100 < 60 && packed % 100 < 60;
    if !(written.starts_with(['+', '-']) && is_spelt_well && is_in_range) {
        return Err(cursor.since(start, "Write the offset as in `+01:00`, with at most 18 hours"));
    }
    Ok(written)
}

impl Date<'_> {
    /// A date without an offset is taken to be in UTC.
    pub(super) fn instant(&self) -> Option<Timestamp> {
        let year = self.year.try_into().ok()?;
        let date = match self.day {
            Day::Calendar { month, day } => civil::Date::new(year, month as i8, day as i8),
            Day::Week { week, day } => {
                ISOWeekDate::new(year, week as i8, Weekday::from_monday_one_offset(day as i8).ok()?).map(Into::into)
            }
            Day::Ordinal(day) => civil::Date::new(year, 1, 1).ok()?.with().day_of_year(day as i16).build(),
        };
        let [hour, minute, second] = self.time.unwrap_or_default().map(|part| part as i8);
        let packed: i32 = format!("{:0<6}", self.offset.replace(['Z', 'z', '+', '-', ':'], "")).parse().ok()?;
        let seconds = packed / 10_000 * 3600 + packed / 100 % 100 * 60 + packed % 100;
        let offset = Offset::from_seconds(if self.offset.starts_with('-') { -seconds } else { seconds }).ok()?;
        TimeZone::fixed(offset).to_timestamp(date.ok()?.at(hour, minute, second, 0)).ok()
    }
}

impl fmt::Display for Date<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.day {
            Day::Calendar { month, day } => write!(f, "{day} {} {}", MONTHS[month as usize - 1], self.year)?,
            Day::Week { week, day } => write!(f, "day {day} of week {week} of {}", self.year)?,
            Day::Ordinal(day) => write!(f, "day {day} of {}", self.year)?,
        }
        match self.time {
            Some([hour, minute, 0]) => write!(f, " at {hour:02}:{minute:02}")?,
            Some([hour, minute, second]) => write!(f, " at {hour:02}:{minute:02}:{second:02}")?,
            None => {}
        }
        match (self.zone, self.offset) {
            (Some(zone), _) => write!(f, " ({zone})"),
            (None, "") => f.write_str(" (the engine's time zone)"),
            (None, offset) => write!(f, " UTC{}", offset.trim_start_matches('Z')),
        }
    }
}
