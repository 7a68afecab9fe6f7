//! Dates, times and durations, which behave as those of `java.time` do. Years go from -9999 to 9999.

mod format;
mod parse;

use std::cmp::Ordering;

use jiff::civil::{Date, DateTime, Time};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{SignedDuration, Span, Timestamp};

use super::{Kind, Value};

/// A date, a time, both, or a duration. It prints as FEEL's `string()` does.
#[derive(Clone, Debug, PartialEq)]
pub struct Temporal(pub(crate) Moment);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Moment {
    Date(Date),
    /// Without a zone it is local.
    Time(Time, Option<Zone>),
    DateTime(DateTime, Option<Zone>),
    DaysTime(SignedDuration),
    Months(i64),
}

/// The offset from UTC at one moment, and the region that it comes from, if any.
#[derive(Clone, Debug)]
pub(crate) struct Zone {
    pub(crate) offset: Offset,
    pub(crate) region: Option<TimeZone>,
}

/// Where the rules of regions such as `Europe/Berlin` come from.
#[derive(Clone, Copy, Debug)]
pub struct Zones(pub(crate) Option<fn(&str) -> Option<TimeZone>>);

impl Zones {
    /// The IANA database, which is built in. A program that never names this constant links without it.
    pub const BUNDLED: Self =
        Self(Some(|name| TimeZone::get(name).ok().filter(|region| region.iana_name() == Some(name))));
    /// An evaluation that needs a region is refused.
    pub const NONE: Self = Self(None);
}

impl From<Moment> for Temporal {
    fn from(moment: Moment) -> Self {
        Self(moment)
    }
}

impl Temporal {
    /// Reads what may stand in FEEL's `@"…"`.
    pub fn parse(text: &str, zones: Zones) -> Option<Self> {
        Moment::parse(text, &|name| zones.0?(name)).map(Self)
    }

    /// The date and time in UTC that many milliseconds after the start of 1970.
    pub fn from_unix_millis(millis: i64) -> Option<Self> {
        Some(Self(Moment::at(Timestamp::from_millisecond(millis).ok()?, Zone::fixed(Offset::UTC))))
    }

    /// `None` unless it is a date and time with an offset or a region.
    pub fn unix_millis(&self) -> Option<i64> {
        self.0.instant().map(Timestamp::as_millisecond)
    }

    /// This date or time, a duration later. `None` if FEEL cannot add the two.
    pub fn plus(&self, duration: &Self) -> Option<Self> {
        self.0.plus(&duration.0).map(Self)
    }

    pub fn kind(&self) -> Kind {
        match self.0 {
            Moment::Date(_) => Kind::Date,
            Moment::Time(..) => Kind::Time,
            Moment::DateTime(..) => Kind::DateTime,
            Moment::DaysTime(_) => Kind::DaysTimeDuration,
            Moment::Months(_) => Kind::YearsMonthsDuration,
        }
    }
}

impl Zone {
    pub(crate) fn fixed(offset: Offset) -> Self {
        Self { offset, region: None }
    }

    pub(crate) fn name(&self) -> Option<&str> {
        self.region.as_ref()?.iana_name()
    }
}

impl PartialEq for Zone {
    fn eq(&self, other: &Self) -> bool {
        (self.offset, self.name()) == (other.offset, other.name())
    }
}

impl Moment {
    /// What the clocks of a zone show at an instant.
    pub(crate) fn at(instant: Timestamp, zone: Zone) -> Self {
        let offset = zone.region.as_ref().map_or(zone.offset, |region| region.to_offset(instant));
        Self::DateTime(offset.to_datetime(instant), Some(Zone { offset, ..zone }))
    }

    /// A time that a change of clocks skips moves forward. Of a time that comes twice, the first is taken unless the
    /// second has the offset `preferred`.
    pub(crate) fn in_zone(local: DateTime, zone: Zone, preferred: Option<Offset>) -> Option<Self> {
        let offset = match zone.region.as_ref().map(|region| region.to_ambiguous_timestamp(local).offset()) {
            None => zone.offset,
            Some(AmbiguousOffset::Unambiguous { offset }) => offset,
            Some(AmbiguousOffset::Fold { after, .. }) if Some(after) == preferred => after,
            Some(AmbiguousOffset::Fold { before, .. }) => before,
            Some(AmbiguousOffset::Gap { before, .. }) => return Some(Self::at(before.to_timestamp(local).ok()?, zone)),
        };
        Some(Self::DateTime(local, Some(Zone { offset, ..zone })))
    }

    pub(crate) fn instant(&self) -> Option<Timestamp> {
        let Self::DateTime(local, Some(zone)) = self else { return None };
        zone.offset.to_timestamp(*local).ok()
    }

    pub(crate) fn date(&self) -> Option<Date> {
        match self {
            Self::Date(date) => Some(*date),
            Self::DateTime(local, _) => Some(local.date()),
            _ => None,
        }
    }

    pub(crate) fn time(&self) -> Option<(Time, Option<&Zone>)> {
        match self {
            Self::Time(time, zone) => Some((*time, zone.as_ref())),
            Self::DateTime(local, zone) => Some((local.time(), zone.as_ref())),
            _ => None,
        }
    }

    /// `None` unless both are of one kind, and both or neither have a zone.
    pub(crate) fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::DaysTime(left), Self::DaysTime(right)) => Some(left.cmp(right)),
            (Self::Months(left), Self::Months(right)) => Some(left.cmp(right)),
            // One instant in two zones is not equal: the earlier clock comes first.
            (Self::DateTime(left, Some(left_zone)), Self::DateTime(right, Some(right_zone))) => {
                let by_clock = (left, left_zone.name()).cmp(&(right, right_zone.name()));
                Some(self.since(other)?.cmp(&SignedDuration::ZERO).then(by_clock))
            }
            _ => Some(self.since(other)?.cmp(&SignedDuration::ZERO)),
        }
    }

    pub(crate) fn plus(&self, duration: &Self) -> Option<Self> {
        let months = |months: &i64| Span::new().try_months(*months).ok();
        Some(match (self, duration) {
            (Self::DaysTime(left), Self::DaysTime(right)) => Self::DaysTime(left.checked_add(*right)?),
            (Self::Months(left), Self::Months(right)) => Self::months(left.checked_add(*right)?)?,
            (Self::Date(date), Self::DaysTime(by)) => Self::Date(DateTime::from(*date).checked_add(*by).ok()?.date()),
            (Self::Date(date), Self::Months(by)) => Self::Date(date.checked_add(months(by)?).ok()?),
            (Self::Time(time, zone), Self::DaysTime(by)) => Self::Time(time.wrapping_add(*by), zone.clone()),
            (Self::DateTime(local, None), Self::DaysTime(by)) => Self::DateTime(local.checked_add(*by).ok()?, None),
            (Self::DateTime(_, Some(zone)), Self::DaysTime(by)) => {
                Self::at(self.instant()?.checked_add(*by).ok()?, zone.clone())
            }
            (Self::DateTime(local, zone), Self::Months(by)) => {
                let local = local.checked_add(months(by)?).ok()?;
                let Some(zone) = zone else { return Some(Self::DateTime(local, None)) };
                Self::in_zone(local, zone.clone(), Some(zone.offset))?
            }
            _ => return None,
        })
    }

    pub(crate) fn minus(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (_, Self::DaysTime(_) | Self::Months(_)) => self.plus(&other.times(-1)?),
            // The engine drops the sign here.
            (Self::Time(_, Some(_)), _) => Some(Self::DaysTime(self.since(other)?.abs())),
            _ => self.since(other).map(Self::DaysTime),
        }
    }

    /// A multiple of a duration.
    pub(crate) fn times(&self, factor: i64) -> Option<Self> {
        match self {
            Self::DaysTime(duration) => Some(Self::DaysTime(duration.checked_mul(factor.try_into().ok()?)?)),
            Self::Months(months) => Self::months(months.checked_mul(factor)?),
            _ => None,
        }
    }

    /// `None` if the years do not fit Java's `int`.
    fn months(months: i64) -> Option<Self> {
        i32::try_from(months / 12).ok().map(|_| Self::Months(months))
    }

    fn since(&self, earlier: &Self) -> Option<SignedDuration> {
        let (on_the_clock, zones) = match (self, earlier) {
            (Self::Date(left), Self::Date(right)) => return Some(left.duration_since(*right)),
            (Self::Time(left, first), Self::Time(right, second)) => (left.duration_since(*right), (first, second)),
            (Self::DateTime(left, first), Self::DateTime(right, second)) => {
                (left.duration_since(*right), (first, second))
            }
            _ => return None,
        };
        match zones {
            (None, None) => Some(on_the_clock),
            (Some(left), Some(right)) => Some(on_the_clock - left.offset.duration_since(right.offset)),
            _ => None,
        }
    }

    /// What `.year`, `.time offset` and the like read.
    pub(crate) fn property(&self, name: &str) -> Option<Value> {
        let number = match (self, name) {
            (_, "year") => self.date()?.year().into(),
            (_, "month") => self.date()?.month().into(),
            (_, "day") => self.date()?.day().into(),
            (_, "weekday") => self.date()?.weekday().to_monday_one_offset().into(),
            (_, "hour") => self.time()?.0.hour().into(),
            (_, "minute") => self.time()?.0.minute().into(),
            (_, "second") => self.time()?.0.second().into(),
            (_, "timezone") => return Some(self.time()?.1.and_then(Zone::name).into()),
            (_, "time offset") => {
                return Some(self.time()?.1.map(|zone| Self::DaysTime(zone.offset.duration_since(Offset::UTC))).into());
            }
            (Self::Months(months), "years") => months / 12,
            (Self::Months(months), "months") => months % 12,
            (Self::DaysTime(duration), _) => {
                let unit = ["days", "hours", "minutes", "seconds"].iter().position(|unit| *unit == name)?;
                days_to_seconds(*duration)[unit]
            }
            _ => return None,
        };
        Some(Value::from(number))
    }
}

/// The days, hours, minutes and seconds of a duration, each with its sign. A fraction of a second is rounded down.
fn days_to_seconds(duration: SignedDuration) -> [i64; 4] {
    let seconds = duration.as_secs().saturating_sub(i64::from(duration.subsec_nanos() < 0));
    [seconds / 86_400, seconds / 3_600 % 24, seconds / 60 % 60, seconds % 60]
}
