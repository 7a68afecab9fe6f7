//! The value of a property.

use std::fmt;

/// A value with its JSON type. The Modeler compares types too, so `true` and `"true"` differ.
#[derive(Debug, Clone, PartialEq)]
pub enum Scalar {
    Text(String),
    Boolean(bool),
    Number(f64),
}

/// What an element has for a binding.
#[derive(Debug, Clone, PartialEq)]
pub enum Stored {
    /// The XML element that would hold the value is not there.
    Absent,
    /// That element is there, without the value.
    Unset,
    Value(Scalar),
}

impl Scalar {
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// Whether it is anything but empty text, `false` or zero.
    pub fn is_filled(&self) -> bool {
        match self {
            Self::Text(text) => !text.is_empty(),
            Self::Boolean(is_on) => *is_on,
            Self::Number(number) => *number != 0.0,
        }
    }

    /// The number that JavaScript makes of it.
    pub(crate) fn to_number(&self) -> Option<f64> {
        match self {
            Self::Text(text) if text.trim().is_empty() => Some(0.0),
            Self::Text(text) => text.trim().parse().ok(),
            Self::Boolean(is_on) => Some(f64::from(*is_on)),
            Self::Number(number) => Some(*number),
        }
    }
}

impl From<&str> for Scalar {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Boolean(is_on) => is_on.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

impl Stored {
    pub fn value(&self) -> Option<&Scalar> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    pub fn is_filled(&self) -> bool {
        self.value().is_some_and(Scalar::is_filled)
    }

    /// The value as it is written; empty if there is none.
    pub fn text(&self) -> String {
        self.value().map(Scalar::to_string).unwrap_or_default()
    }
}

impl From<Option<Scalar>> for Stored {
    fn from(value: Option<Scalar>) -> Self {
        value.map_or(Self::Unset, Self::Value)
    }
}
