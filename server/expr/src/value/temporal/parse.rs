//! Reads the forms of ISO 8601 that the FEEL engine reads, which are fewer than a date library takes.

use jiff::SignedDuration;
use jiff::civil::{Date, Time, date};
use jiff::tz::{Offset, TimeZone};

use super::{Moment, Zone};

/// Finds a region by its name.
type Regions<'a> = &'a dyn Fn(&str) -> Option<TimeZone>;

impl Moment {
    pub(crate) fn parse(text: &str, regions: Regions<'_>) -> Option<Self> {
        (Self::parse_date(text).or_else(|| Self::parse_date_time(text, regions)))
            .or_else(|| Self::parse_time(text, regions))
            .or_else(|| Self::parse_duration(text))
    }

    /// `2024-02-29`
    pub(crate) fn parse_date(text: &str) -> Option<Self> {
        let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |unsigned| (-1, unsigned));
        let [year, month, day] = numbers(unsigned, "dddd-dd-dd")?;
        Date::new(sign * year, month as i8, day as i8).ok().map(Self::Date)
    }

    /// `09:30`, `T09:30:00.5`, `09:30:00+01:00` or `09:30:00@Europe/Berlin`
    pub(crate) fn parse_time(text: &str, regions: Regions<'_>) -> Option<Self> {
        let (clock, zone) = split_zone(text.strip_prefix('T').unwrap_or(text));
        let zone = match zone.strip_prefix('@') {
            _ if zone.is_empty() => None,
            _ if clock.len() < "00:00:00".len() => return None,
            Some(name) => Some(Zone::parse(name, regions)?),
            None => Some(Zone::fixed(offset(zone)?)),
        };
        Some(Self::Time(if clock == "24:00:00" { Time::midnight() } else { time(clock)? }, zone))
    }

    /// A date, or a date and a time with `T` between, which may end in `+01:00[Europe/Berlin]`.
    pub(crate) fn parse_date_time(text: &str, regions: Regions<'_>) -> Option<Self> {
        let (day, rest) = text.split_once('T').unwrap_or((text, "00:00"));
        let (clock, zone) = split_zone(rest);
        let local = Self::parse_date(day)?.date()?.to_datetime(time(clock)?);
        if let Some(name) = zone.strip_prefix('@') {
            return Self::in_zone(local, Zone::parse(name, regions)?, None);
        }
        match zone.strip_suffix(']').and_then(|zone| zone.split_once('[')) {
            Some((written, name)) => {
                Some(Self::at(offset(written)?.to_timestamp(local).ok()?, Zone::parse(name, regions)?))
            }
            None if zone.is_empty() => Some(Self::DateTime(local, None)),
            None => Some(Self::DateTime(local, Some(Zone::fixed(offset(zone)?)))),
        }
    }

    /// The engine reads the literal in `duration("pt5m")` with another parser, which takes small letters for these units.
    pub(crate) fn parse_duration_literal(text: &str) -> Option<Self> {
        let in_capitals = || Self::parse_duration(&text.to_ascii_uppercase());
        Self::parse_duration(text).or_else(|| in_capitals().filter(|duration| matches!(duration, Self::DaysTime(_))))
    }

    /// `P1Y2M` or `-P1DT2H3M4.5S`. Weeks, and years beside days, are no duration.
    pub(crate) fn parse_duration(text: &str) -> Option<Self> {
        let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |unsigned| (-1, unsigned));
        let body = unsigned.strip_prefix('P').filter(|body| !body.is_empty() && !body.ends_with('T'))?;
        if let Some(months) = total(body, &[('Y', 12), ('M', 1)]) {
            return Self::months(i64::try_from(months).ok()?)?.times(sign);
        }
        const SECOND: i128 = 1_000_000_000;
        let (days, time) = body.split_once('T').unwrap_or((body, ""));
        let nanos = total(days, &[('D', 86_400 * SECOND)])?
            + total(time, &[('H', 3_600 * SECOND), ('M', 60 * SECOND), ('S', SECOND)])?;
        let duration = SignedDuration::new(i64::try_from(nanos / SECOND).ok()?, (nanos % SECOND) as i32);
        Self::DaysTime(duration).times(sign)
    }
}

impl Zone {
    /// An offset, or a region with the offset that it has outside its summer time.
    pub(crate) fn parse(text: &str, regions: Regions<'_>) -> Option<Self> {
        if let Some(offset) = offset(text) {
            return Some(Self::fixed(offset));
        }
        let region = regions(text)?;
        let offset_in = |month| Some(region.to_offset(Offset::UTC.to_timestamp(date(2026, month, 1).into()).ok()?));
        Some(Self { offset: offset_in(1).min(offset_in(7))?, region: Some(region) })
    }
}

fn split_zone(text: &str) -> (&str, &str) {
    text.split_at(text.find(['Z', '+', '-', '@']).unwrap_or(text.len()))
}

fn time(text: &str) -> Option<Time> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let [hour, minute, second] = numbers(whole, "dd:dd:dd").or_else(|| numbers(whole, "dd:dd"))?;
    Time::new(hour as i8, minute as i8, second as i8, nanos(fraction)?).ok()
}

fn offset(text: &str) -> Option<Offset> {
    let sign = match text.as_bytes() {
        b"Z" => return Some(Offset::UTC),
        [b'+', ..] => 1,
        [b'-', ..] => -1,
        _ => return None,
    };
    let [hours, minutes, _] = numbers(&text[1..], "dd:dd")?.map(i32::from);
    let seconds = hours * 3_600 + minutes * 60;
    (minutes < 60 && seconds <= 18 * 3_600).then(|| Offset::from_seconds(sign * seconds).ok())?
}

/// Up to three numbers, if the text has a digit wherever `form` has a `d`, and is the same elsewhere.
fn numbers(text: &str, form: &str) -> Option<[i16; 3]> {
    let fits = |(byte, wanted): (u8, u8)| if wanted == b'd' { byte.is_ascii_digit() } else { byte == wanted };
    let mut numbers = text.split(['-', ':']).map(|digits| digits.parse().unwrap_or_default());
    (text.len() == form.len() && text.bytes().zip(form.bytes()).all(fits))
        .then(|| std::array::from_fn(|_| numbers.next().unwrap_or_default()))
}

fn nanos(fraction: &str) -> Option<i32> {
    let is_fraction = fraction.len() <= 9 && fraction.bytes().all(|byte| byte.is_ascii_digit());
    is_fraction.then(|| format!("{fraction:0<9}").parse().ok())?
}

/// The sum of amounts such as `2H30M`. Each unit may come once, in the given order, and `S` may have a fraction.
fn total(mut text: &str, units: &[(char, i128)]) -> Option<i128> {
    let mut total = 0;
    for &(unit, size) in units {
        let Some((amount, rest)) = text.split_once(unit) else { continue };
        let (whole, fraction) = amount.split_once(['.', ',']).filter(|_| unit == 'S').unwrap_or((amount, ""));
        let fraction = i128::from(nanos(fraction)?) * if whole.starts_with('-') { -1 } else { 1 };
        total += i128::from(whole.parse::<i64>().ok()?) * size + fraction;
        text = rest;
    }
    text.is_empty().then_some(total)
}
