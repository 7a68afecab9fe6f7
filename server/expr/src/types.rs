//! What is known of a value before the process runs.
//!
//! A type says what a value is when it is not null. So null joined with a number is a number, and [`Type::Null`] alone
//! tells as little as [`Type::Unknown`]: a variable that starts as null is set by someone later.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::value::{Kind, Size, Value};
use crate::{feel, juel};

/// A part of a type that is larger or deeper than this is taken as unknown.
const LARGEST: Size = Size { weight: 4_096, depth: 32 };
/// A string that may hold more texts than this may hold any.
const MOST_TEXTS: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    #[default]
    Unknown,
    Null,
    Boolean,
    Number,
    /// With all the texts that it may hold, if those are known.
    String(Option<Arc<[Arc<str>]>>),
    Date,
    Time,
    DateTime,
    DaysTimeDuration,
    YearsMonthsDuration,
    /// With the type of its items. Make one with [`Type::list`].
    List(Arc<Type>),
    /// Make one with [`Type::closed`] or [`Type::open`].
    Context(Fields),
    Function,
    Range,
}

/// The known fields of a context, in order.
#[derive(Clone, Debug)]
pub struct Fields {
    types: Arc<IndexMap<Arc<str>, Type, FxBuildHasher>>,
    is_closed: bool,
    size: Size,
}

impl Fields {
    pub fn get(&self, name: &str) -> Option<&Type> {
        self.types.get(name)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Type)> {
        self.types.iter().map(|(name, of)| (&**name, of))
    }

    /// Whether the context has no other fields.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }
}

impl PartialEq for Fields {
    fn eq(&self, other: &Self) -> bool {
        (self.is_closed, &self.types) == (other.is_closed, &other.types)
    }
}

impl Eq for Fields {}

impl Type {
    /// A string that may hold any text.
    pub const STRING: Self = Self::String(None);

    /// A string that holds one of these texts.
    pub fn one_of<T: Into<Arc<str>>>(texts: impl IntoIterator<Item = T>) -> Self {
        let mut distinct = Vec::new();
        for text in texts.into_iter().map(Into::into) {
            if distinct.len() == MOST_TEXTS {
                return Self::STRING;
            }
            if !distinct.contains(&text) {
                distinct.push(text);
            }
        }
        Self::String((!distinct.is_empty()).then(|| distinct.into()))
    }

    pub fn list(item: Self) -> Self {
        Self::List(Arc::new(item.bounded()))
    }

    /// A context with these fields and no others.
    pub fn closed<K: Into<Arc<str>>>(fields: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::context(fields, true)
    }

    /// A context with these fields, and perhaps others.
    pub fn open<K: Into<Arc<str>>>(fields: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::context(fields, false)
    }

    /// The type of an example: its contexts are closed, and its strings may hold any text.
    pub fn of(example: &Value) -> Self {
        match example {
            Value::List(items) => Self::list(items.iter().fold(Self::Null, |all, item| all.join(&Self::of(item)))),
            Value::Context(context) => Self::closed(context.iter().map(|(key, value)| (key, Self::of(value)))),
            other => other.kind().into(),
        }
    }

    /// `None` if it is unknown or null.
    pub fn kind(&self) -> Option<Kind> {
        Some(match self {
            Self::Unknown | Self::Null => return None,
            Self::Boolean => Kind::Boolean,
            Self::Number => Kind::Number,
            Self::String(_) => Kind::String,
            Self::Date => Kind::Date,
            Self::Time => Kind::Time,
            Self::DateTime => Kind::DateTime,
            Self::DaysTimeDuration => Kind::DaysTimeDuration,
            Self::YearsMonthsDuration => Kind::YearsMonthsDuration,
            Self::List(_) => Kind::List,
            Self::Context(_) => Kind::Context,
            Self::Function => Kind::Function,
            Self::Range => Kind::Range,
        })
    }

    /// The type of a value that is of this type or of the other.
    pub fn join(&self, other: &Self) -> Self {
        match (self, other) {
            (Self::Null, only) | (only, Self::Null) => only.clone(),
            (Self::String(Some(left)), Self::String(Some(right))) => Self::one_of(left.iter().chain(&**right).cloned()),
            (Self::List(left), Self::List(right)) => Self::list(left.join(right)),
            (Self::Context(left), Self::Context(right)) => {
                let in_fields = |fields: &Fields, name| match fields.get(name) {
                    Some(known) => known.clone(),
                    None if fields.is_closed => Self::Null,
                    None => Self::Unknown,
                };
                let names = left.types.keys().chain(right.types.keys().filter(|name| left.get(name).is_none()));
                let fields = names.map(|name| (name.clone(), in_fields(left, name).join(&in_fields(right, name))));
                Self::context(fields, left.is_closed && right.is_closed)
            }
            _ => self.kind().filter(|&kind| other.kind() == Some(kind)).map_or(Self::Unknown, Self::from),
        }
    }

    /// The type of a list's items.
    pub fn item(&self) -> Self {
        if let Self::List(item) = self { Self::clone(item) } else { Self::Unknown }
    }

    /// The type of FEEL's `value.name`. Of a list, that is the list of each item's field.
    pub fn field(&self, name: &str) -> Self {
        match self {
            Self::Context(fields) => fields.get(name).cloned().unwrap_or_default(),
            Self::List(item) => Self::list(item.field(name)),
            _ => self.properties().find(|(known, _)| *known == name).map_or(Self::Unknown, |(_, of)| of),
        }
    }

    /// All that is known to follow a dot in FEEL: fields, or the parts of a date, time or duration.
    pub fn fields(&self) -> Vec<(&str, Self)> {
        match self {
            Self::Context(fields) => fields.iter().map(|(name, of)| (name, of.clone())).collect(),
            Self::List(item) => item.fields().into_iter().map(|(name, of)| (name, Self::list(of))).collect(),
            _ => self.properties().collect(),
        }
    }

    /// The methods that JUEL can call on it, each with its parameters and the type of its result.
    pub fn methods(&self) -> impl Iterator<Item = (&'static str, &'static str, Self)> {
        juel::methods_of(self)
    }

    /// The type after `value` is set at a path of fields, as the target `order.total` of a mapping does.
    pub fn with_field(&self, path: &[&str], value: Self) -> Self {
        let Some((&name, deeper)) = path.split_first() else { return value };
        if path.len() > LARGEST.depth {
            return Self::Unknown;
        }
        let Self::Context(fields) = self else {
            return Self::context([(name, self.with_field(deeper, value))], *self != Self::Unknown);
        };
        let absent = if fields.is_closed { &Self::Null } else { &Self::Unknown };
        let set = (name, fields.get(name).unwrap_or(absent).with_field(deeper, value));
        Self::context(fields.iter().map(|(name, of)| (name, of.clone())).chain([set]), fields.is_closed)
    }

    /// The type of the variable that Camunda 8 makes of the value. It stores JSON, so a date becomes a string.
    pub fn as_stored(&self) -> Self {
        self.map_leaves(|leaf| match leaf {
            Self::Date | Self::Time | Self::DateTime | Self::DaysTimeDuration | Self::YearsMonthsDuration => {
                Self::STRING
            }
            Self::Function | Self::Range => Self::Unknown,
            other => other.clone(),
        })
    }

    /// The same type, but its strings may hold any text.
    pub fn without_texts(&self) -> Self {
        self.map_leaves(|leaf| if let Self::String(_) = leaf { Self::STRING } else { leaf.clone() })
    }

    fn map_leaves(&self, map: fn(&Self) -> Self) -> Self {
        match self {
            Self::List(item) => Self::list(item.map_leaves(map)),
            Self::Context(fields) => Self::context(
                fields.types.iter().map(|(name, of)| (name.clone(), of.map_leaves(map))),
                fields.is_closed,
            ),
            leaf => map(leaf),
        }
    }

    fn properties(&self) -> impl Iterator<Item = (&'static str, Self)> {
        const OF_DATE_AND_TIME: &[&str] =
            &["year", "month", "day", "weekday", "hour", "minute", "second", "time offset", "timezone"];
        let names = match self {
            Self::Date => &OF_DATE_AND_TIME[..4],
            Self::Time => &OF_DATE_AND_TIME[4..],
            Self::DateTime => OF_DATE_AND_TIME,
            Self::DaysTimeDuration => &["days", "hours", "minutes", "seconds"],
            Self::YearsMonthsDuration => &["years", "months"],
            _ => &[],
        };
        names.iter().map(|&name| match name {
            "time offset" => (name, Self::DaysTimeDuration),
            "timezone" => (name, Self::STRING),
            _ => (name, Self::Number),
        })
    }

    fn context<K: Into<Arc<str>>>(fields: impl IntoIterator<Item = (K, Self)>, is_closed: bool) -> Self {
        let types: IndexMap<_, _, _> = fields.into_iter().map(|(name, of)| (name.into(), of.bounded())).collect();
        Self::Context(Fields { size: Size::around(types.values().map(Self::size)), types: Arc::new(types), is_closed })
    }

    fn size(&self) -> Size {
        match self {
            Self::List(item) => Size::around(std::iter::once(item.size())),
            Self::Context(fields) => fields.size,
            _ => Size { weight: 1, depth: 0 },
        }
    }

    fn bounded(self) -> Self {
        let size = self.size();
        if size.weight > LARGEST.weight || size.depth > LARGEST.depth { Self::Unknown } else { self }
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, depth: usize) -> fmt::Result {
        const SHOWN: usize = 8;
        match self {
            Self::Unknown => f.write_str("unknown"),
            Self::String(Some(texts)) => {
                let shown: Vec<_> = texts.iter().take(SHOWN).map(|text| feel::string_literal(text)).collect();
                write!(f, "{}{}", shown.join(" | "), if texts.len() > SHOWN { " | …" } else { "" })
            }
            Self::List(item) if item.kind().is_some() => {
                f.write_str("list<")?;
                item.write(f, depth)?;
                f.write_str(">")
            }
            Self::Context(fields) if depth < 2 && !fields.types.is_empty() => {
                for (index, (name, of)) in fields.iter().take(SHOWN).enumerate() {
                    write!(f, "{}{name}: ", if index == 0 { "{" } else { ", " })?;
                    of.write(f, depth + 1)?;
                }
                f.write_str(if fields.types.len() > SHOWN || !fields.is_closed { ", …}" } else { "}" })
            }
            other => f.write_str(other.kind().unwrap_or(Kind::Null).name()),
        }
    }
}

/// Any value of this kind.
impl From<Kind> for Type {
    fn from(kind: Kind) -> Self {
        match kind {
            Kind::Null => Self::Null,
            Kind::Boolean => Self::Boolean,
            Kind::Number => Self::Number,
            Kind::String => Self::STRING,
            Kind::List => Self::list(Self::Unknown),
            Kind::Context => Self::open::<&str>([]),
            Kind::Date => Self::Date,
            Kind::Time => Self::Time,
            Kind::DateTime => Self::DateTime,
            Kind::DaysTimeDuration => Self::DaysTimeDuration,
            Kind::YearsMonthsDuration => Self::YearsMonthsDuration,
            Kind::Range => Self::Range,
            Kind::Function => Self::Function,
        }
    }
}

/// Short enough for a line: `list<{price: number, tier: "gold" | "silver"}>`.
impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write(f, 0)
    }
}
