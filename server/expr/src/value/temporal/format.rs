//! Dates, times and durations as text: FEEL's own form, and the ISO 8601 of Java.

use std::fmt;

use jiff::civil::Date;
use jiff::tz::Offset;

use super::{Moment, Temporal, Zone, days_to_seconds};

impl fmt::Display for Temporal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Moment::Months(0) => f.write_str("P0Y"),
            Moment::Months(months) => {
                let (sign, months) = (if *months < 0 { "-" } else { "" }, months.abs());
                write!(f, "{sign}P{}", units(&[(months / 12, 'Y'), (months % 12, 'M')]))
            }
            Moment::DaysTime(duration) => {
                let [days, hours, minutes, seconds] = days_to_seconds(*duration).map(i64::abs);
                let sign = if duration.is_negative() { "-" } else { "" };
                match units(&[(hours, 'H'), (minutes, 'M'), (seconds, 'S')]).as_str() {
                    "" => write!(f, "{sign}P{days}D"),
                    time => write!(f, "{sign}P{}T{time}", units(&[(days, 'D')])),
                }
            }
            moment => {
                let zone = moment.time().and_then(|(_, zone)| zone);
                let zone = zone.map(|zone| zone.name().map_or_else(|| offset(zone.offset), |name| format!("@{name}")));
                write!(f, "{}{}", local(moment), zone.unwrap_or_default())
            }
        }
    }
}

impl Temporal {
    /// As Java prints it, which is how Camunda 8 stores it in a variable: `PT26H`, `…+01:00[Europe/Berlin]`.
    pub fn to_iso_string(&self) -> String {
        match &self.0 {
            Moment::Months(0) => "P0D".into(),
            Moment::Months(months) => format!("P{}", units(&[(months / 12, 'Y'), (months % 12, 'M')])),
            Moment::DaysTime(duration) => {
                let whole = units(&[(duration.as_hours(), 'H'), (duration.as_mins() % 60, 'M')]);
                let (seconds, nanos) = ((duration.as_secs() % 60).abs(), duration.subsec_nanos().abs());
                if (seconds, nanos) == (0, 0) && !whole.is_empty() {
                    return format!("PT{whole}");
                }
                let (sign, fraction) = (if duration.is_negative() { "-" } else { "" }, format!(".{nanos:09}"));
                format!("PT{whole}{sign}{seconds}{}S", fraction.trim_end_matches('0').trim_end_matches('.'))
            }
            moment => {
                let zone = moment.time().and_then(|(_, zone)| zone);
                let region = zone.and_then(Zone::name).filter(|_| moment.date().is_some());
                let region = region.map(|name| format!("[{name}]")).unwrap_or_default();
                local(moment) + &zone.map(|zone| offset(zone.offset)).unwrap_or_default() + &region
            }
        }
    }
}

fn local(moment: &Moment) -> String {
    let date = |it: Date| {
        format!("{}{:04}-{:02}-{:02}", if it.year() < 0 { "-" } else { "" }, it.year().abs(), it.month(), it.day())
    };
    let parts = [moment.date().map(date), moment.time().map(|(time, _)| time.to_string())];
    parts.into_iter().flatten().collect::<Vec<_>>().join("T")
}

fn offset(offset: Offset) -> String {
    let (sign, all) = (if offset.is_negative() { '-' } else { '+' }, offset.seconds().abs());
    match (all / 3_600, all / 60 % 60, all % 60) {
        (0, 0, 0) => "Z".into(),
        (hours, minutes, 0) => format!("{sign}{hours:02}:{minutes:02}"),
        (hours, minutes, seconds) => format!("{sign}{hours:02}:{minutes:02}:{seconds:02}"),
    }
}

/// Such as `1Y2M`, without the amounts that are zero.
fn units(amounts: &[(i64, char)]) -> String {
    amounts.iter().filter(|(amount, _)| *amount != 0).map(|(amount, unit)| format!("{amount}{unit}")).collect()
}
