//! ISO 8601 durations, in the three readings that the engines' libraries have.

use std::fmt;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Span, Timestamp};

use super::{Cursor, listed};
use crate::Error;

const UNITS: [(&str, &str); 7] =
    [("Y", "year"), ("M", "month"), ("W", "week"), ("D", "day"), ("H", "hour"), ("M", "minute"), ("S", "second")];
const WEEKS: usize = 2;
const HOURS: usize = 4;
const SECONDS: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grammar {
    /// Camunda 7's durations and cycles: capitals, no signs, and weeks only alone.
    XmlSchema,
    /// Camunda 7's dates: any case, and an amount may be negative.
    Joda,
    /// Camunda 8: any case but for the `T`, and signs anywhere.
    Java,
}

#[derive(Clone, Debug)]
pub(super) struct Duration<'t> {
    is_negative: bool,
    /// As written, by unit; empty if absent.
    amounts: [&'t str; 7],
}

pub(super) fn parse<'t>(cursor: &mut Cursor<'t>, grammar: Grammar) -> Result<Duration<'t>, Error> {
    let start = cursor.at;
    let is_negative = grammar == Grammar::Java && !cursor.eat("+") && cursor.eat("-");
    if !cursor.eat_cased("P", grammar == Grammar::Java) {
        return Err(cursor.here("Write an ISO 8601 duration, such as `PT15M`, `PT2H` or `P3D`"));
    }
    let mut amounts = [""; 7];
    half(cursor, grammar, &mut amounts, 0..HOURS)?;
    let has_time = cursor.eat_cased("T", grammar == Grammar::Joda);
    if has_time {
        half(cursor, grammar, &mut amounts, HOURS..UNITS.len())?;
    }
    let given = |from: usize| amounts[from..].iter().filter(|amount| !amount.is_empty()).count();
    if given(if has_time { HOURS } else { 0 }) == 0 && grammar != Grammar::Joda {
        return Err(cursor.here("Expected a number and a capital unit, as in `P3D` or `PT15M`"));
    }
    if grammar == Grammar::XmlSchema && !amounts[WEEKS].is_empty() && given(0) > 1 {
        return Err(cursor.since(start, "Camunda 7 takes weeks only on their own: write them as days"));
    }
    Ok(Duration { is_negative, amounts })
}

/// Reads the amounts before or after the `T`.
fn half<'t>(
    cursor: &mut Cursor<'t>,
    grammar: Grammar,
    amounts: &mut [&'t str; 7],
    mut units: std::ops::Range<usize>,
) -> Result<(), Error> {
    let is_strict = grammar == Grammar::XmlSchema;
    let is_date = units.start == 0;
    loop {
        let start = cursor.at;
        let whole = if is_strict { cursor.digits() } else { cursor.signed_digits() };
        if whole.is_empty() {
            return Ok(());
        }
        let has_fraction = cursor.eat(".") || (!is_strict && cursor.eat(","));
        cursor.digits();
        let amount = cursor.read(start);
        let Some(unit) = units.find(|&unit| cursor.eat_cased(UNITS[unit].0, !is_strict)) else {
            let message = match (is_date, cursor.rest().starts_with(['H', 'S'])) {
                (true, true) => "Hours, minutes and seconds come after a `T`, as in `PT2H`",
                (true, false) => "Expected a unit: `Y`, `M`, `W` or `D`, in this order",
                (false, _) => "Expected a unit: after the `T` come `H`, `M` and `S`, in this order",
            };
            cursor.at = start;
            return Err(cursor.here(message));
        };
        if has_fraction && unit != SECONDS {
            return Err(cursor.since(start, "Only seconds take a fraction: use a smaller unit"));
        }
        let fits = if is_date && !is_strict { whole.parse::<i32>().is_ok() } else { whole.parse::<i64>().is_ok() };
        if !fits {
            return Err(cursor.since(start, "The amount is missing or too large"));
        }
        amounts[unit] = amount;
    }
}

impl Duration<'_> {
    /// The instant that lies this duration, so many times over, after `start`. Months are those of the calendar in UTC.
    pub(super) fn after(&self, start: Timestamp, times: i64) -> Option<Timestamp> {
        let factor = times as f64 * if self.is_negative { -1.0 } else { 1.0 };
        let [years, months, weeks, days, hours, minutes, seconds] =
            self.amounts.map(|amount| amount.replace(',', ".").parse::<f64>().unwrap_or_default() * factor);
        let months = Span::new().try_months((years * 12.0 + months) as i64).ok()?;
        let rest = SignedDuration::try_from_secs_f64(
            (((weeks * 7.0 + days) * 24.0 + hours) * 60.0 + minutes) * 60.0 + seconds,
        );
        let local = TimeZone::UTC.to_datetime(start).checked_add(months).ok()?;
        TimeZone::UTC.to_timestamp(local).ok()?.checked_add(rest.ok()?).ok()
    }
}

impl fmt::Display for Duration<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = self.amounts.iter().zip(UNITS).filter_map(|(amount, (_, unit))| {
            let amount: f64 = amount.replace(',', ".").parse().ok().filter(|&amount| amount != 0.0)?;
            Some(format!("{amount} {unit}{}", if amount.abs() == 1.0 { "" } else { "s" }))
        });
        match listed(words) {
            words if words.is_empty() => f.write_str("0 seconds"),
            words => write!(f, "{}{words}", if self.is_negative { "minus " } else { "" }),
        }
    }
}
