//! Functions that make dates, times and durations.

use std::cell::Cell;

use jiff::civil::{Date, Time};
use jiff::tz::{Offset, TimeZone};

use super::{Arguments, Outcome, null};
use crate::error::quoted;
use crate::evaluation::{Fault, Run};
use crate::value::{Kind, Moment, Number, Temporal, Value, Zone};

/// `@"text"`
pub(in crate::feel) fn literal(run: &mut Run<'_>, text: &str) -> Outcome {
    parse(run, text, "date, time or duration", Moment::parse).map(Value::from)
}

pub(super) fn date(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let date = match arguments.0 {
        [Value::String(text)] => parse(run, text, "date", |text, _| Moment::parse_date(text)?.date())?,
        [_] => arguments.date(0)?,
        _ => {
            let (year, month, day) = (arguments.int(0)?, arguments.int(1)?, arguments.int(2)?);
            let date = || Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok();
            date().map_or_else(|| null(format!("There is no day {day} in month {month} of {year}")), Ok)?
        }
    };
    Ok(Moment::Date(date).into())
}

pub(super) fn time(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    match arguments.0 {
        [Value::String(text)] => parse(run, text, "time", Moment::parse_time).map(Value::from),
        [_] => {
            let midnight = (Time::midnight(), Some(&Zone::fixed(Offset::UTC)));
            let (time, zone) = arguments.moment(0)?.time().unwrap_or(midnight);
            Ok(Moment::Time(time, zone.cloned()).into())
        }
        _ => time_of_parts(arguments).map_or_else(|| null("There is no such time"), |time| Ok(time.into())),
    }
}

fn time_of_parts(arguments: Arguments<'_>) -> Option<Moment> {
    let part = |index| i8::try_from(arguments.int(index).ok()?).ok();
    let nanos = arguments.number(2).ok()?.remainder(&1.into())?.times(&Number::from(1_000_000_000))?.to_int();
    let zone = match arguments.moment(3) {
        Ok(Moment::DaysTime(offset)) if offset.as_secs().abs_diff(0) > 18 * 3_600 => return None,
        Ok(Moment::DaysTime(offset)) => Some(Zone::fixed(Offset::from_seconds(offset.as_secs() as i32).ok()?)),
        _ => None,
    };
    Some(Moment::Time(Time::new(part(0)?, part(1)?, part(2)?, nanos as i32).ok()?, zone))
}

pub(super) fn date_and_time(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let moment = match arguments.0 {
        [Value::String(text)] => Some(parse(run, text, "date and time", Moment::parse_date_time)?),
        [Value::Temporal(Temporal(from @ Moment::DateTime(local, _))), Value::String(name)] => {
            let zone = parse(run, name, "time zone", Zone::parse).map_err(Fault::into_failed)?;
            from.instant()
                .map_or_else(|| Moment::in_zone(*local, zone.clone(), None), |it| Some(Moment::at(it, zone.clone())))
        }
        [_, Value::Temporal(Temporal(Moment::Time(time, zone)))] => {
            let local = arguments.date(0)?.to_datetime(*time);
            zone.clone().map_or(Some(Moment::DateTime(local, None)), |zone| Moment::in_zone(local, zone, None))
        }
        _ => return arguments.wrong(1, Kind::Time),
    };
    Ok(moment.into())
}

pub(super) fn duration(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    parse(run, arguments.string(0)?, "duration", |text, _| Moment::parse_duration(text)).map(Value::from)
}

pub(super) fn months_between(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    // A month has fewer than 32 days, so the division drops a month that is not full.
    let place = |date: Date| (i64::from(date.year()) * 12 + i64::from(date.month())) * 32 + i64::from(date.day());
    Ok(Moment::Months((place(arguments.date(1)?) - place(arguments.date(0)?)) / 32).into())
}

pub(super) fn last_day_of_month(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(Moment::Date(arguments.date(0)?.last_of_month()).into())
}

pub(super) fn now(run: &mut Run<'_>, _: Arguments<'_>) -> Outcome {
    run.host.now().map(Value::from).ok_or_else(|| Fault::Refused("The value depends on the clock".into()))
}

pub(super) fn today(run: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    Ok(Moment::Date(Arguments(&[now(run, arguments)?]).date(0)?).into())
}

pub(super) fn cycle(_: &mut Run<'_>, arguments: Arguments<'_>) -> Outcome {
    let repetitions = arguments.int(0).map(|count| count.to_string()).unwrap_or_default();
    let duration = Temporal(arguments.moment(arguments.0.len() - 1)?.clone());
    Ok(format!("R{repetitions}/{}", duration.to_iso_string()).into())
}

/// Reads a text that may name a region.
fn parse<T>(
    run: &Run<'_>,
    text: &str,
    wanted: &str,
    read: impl Fn(&str, &dyn Fn(&str) -> Option<TimeZone>) -> Option<T>,
) -> Outcome<T> {
    let (zones, names_region) = (run.host.zones().0, Cell::new(false));
    let regions = |name: &str| {
        names_region.set(true);
        zones?(name)
    };
    read(text, &regions).ok_or_else(|| match zones {
        None if names_region.get() => Fault::Refused("The value depends on the rules of a time zone".into()),
        _ => Fault::Null(format!("{} is no {wanted}", quoted(text))),
    })
}
