//! The sorts of value, and sets of them.

use std::fmt;

/// What sort of value something is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    List,
    Context,
    Date,
    Time,
    DateTime,
    DaysTimeDuration,
    YearsMonthsDuration,
    Range,
    Function,
}

impl Kind {
    /// As FEEL's `instance of` spells it.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Boolean => "boolean",
            Self::Number => "number",
            Self::String => "string",
            Self::List => "list",
            Self::Context => "context",
            Self::Date => "date",
            Self::Time => "time",
            Self::DateTime => "date and time",
            Self::DaysTimeDuration => "days and time duration",
            Self::YearsMonthsDuration => "years and months duration",
            Self::Range => "range",
            Self::Function => "function",
        }
    }

    /// As JSON output spells it.
    pub fn code(self) -> &'static str {
        match self {
            Self::DateTime => "date-time",
            Self::DaysTimeDuration => "days-time-duration",
            Self::YearsMonthsDuration => "years-months-duration",
            other => other.name(),
        }
    }
}

/// As it stands in a sentence: `a number`, `null`.
impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if *self == Self::Null { "" } else { "a " }, self.name())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kinds(u16);

impl Kinds {
    pub(crate) const ALL: Self = Self(u16::MAX);
    /// What `<` can compare.
    pub(crate) const ORDERED: Self = Self::of(&[Kind::Number, Kind::String, Kind::Date, Kind::Time, Kind::DateTime])
        .or(Self::of(&[Kind::DaysTimeDuration, Kind::YearsMonthsDuration]));

    pub(crate) const fn of(kinds: &[Kind]) -> Self {
        match kinds {
            [] => Self(0),
            [first, others @ ..] => Self(1 << *first as u16).or(Self::of(others)),
        }
    }

    pub(crate) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) const fn is_only(self, kind: Kind) -> bool {
        self.0 == 1 << kind as u16
    }

    pub(crate) fn contains(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u16 != 0
    }
}

/// As they stand in a sentence: `a string or a list`. It leaves null out.
impl fmt::Display for Kinds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Kind::*;
        let all = [Boolean, Number, String, List, Context, Date, Time, DateTime, DaysTimeDuration, YearsMonthsDuration];
        let kinds: Vec<_> = all.into_iter().chain([Range, Function]).filter(|&kind| self.contains(kind)).collect();
        kinds.iter().enumerate().try_for_each(|(index, kind)| match index {
            0 => write!(f, "{kind}"),
            _ if index + 1 == kinds.len() => write!(f, " or {kind}"),
            _ => write!(f, ", {kind}"),
        })
    }
}
