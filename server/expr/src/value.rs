//! The values that expressions take and give, in both languages. All are immutable, and cheap to clone.

mod display;
mod json;
mod kind;
mod number;
mod temporal;

use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use kind::Kind;
pub(crate) use kind::Kinds;
pub use number::Number;
pub(crate) use number::Rounding;
pub(crate) use temporal::{Moment, Zone};
pub use temporal::{Temporal, Zones};

use crate::feel::Closure;

/// `==` is FEEL's `=` where that gives a boolean: `1.0` equals `1`, and the order of a context's keys does not count.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Number(Number),
    String(Arc<str>),
    List(List),
    Context(Context),
    Temporal(Temporal),
    Range(Arc<ValueRange>),
    Function(Closure),
}

impl Value {
    pub fn kind(&self) -> Kind {
        match self {
            Self::Null => Kind::Null,
            Self::Boolean(_) => Kind::Boolean,
            Self::Number(_) => Kind::Number,
            Self::String(_) => Kind::String,
            Self::List(_) => Kind::List,
            Self::Context(_) => Kind::Context,
            Self::Temporal(temporal) => temporal.kind(),
            Self::Range(_) => Kind::Range,
            Self::Function(_) => Kind::Function,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Boolean(boolean) = self { Some(*boolean) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(string) = self { Some(string) } else { None }
    }

    pub(crate) fn size(&self) -> Size {
        match self {
            Self::String(string) => Size { weight: Size::of_bytes(string.len()), depth: 0 },
            Self::Number(number) => Size { weight: number.weight(), depth: 0 },
            Self::List(list) => list.0.size,
            Self::Context(context) => context.0.size,
            Self::Function(function) => Size { weight: 1, depth: function.depth() },
            _ => Size { weight: 1, depth: 0 },
        }
    }
}

/// How much work it is to go through a value. Lists share their items, so a short text can make a huge one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Size {
    /// One for each item at any depth, and one for every 16 bytes of a string.
    pub(crate) weight: usize,
    pub(crate) depth: usize,
}

impl Size {
    pub(crate) fn of_bytes(bytes: usize) -> usize {
        1 + bytes / 16
    }

    pub(crate) fn around(parts: impl Iterator<Item = Self>) -> Self {
        parts.fold(Self { weight: 1, depth: 1 }, |all, part| Self {
            weight: all.weight.saturating_add(part.weight),
            depth: all.depth.max(part.depth + 1),
        })
    }
}

/// The items of a list, as a slice.
#[derive(Clone, Debug)]
pub struct List(Arc<Items>);

#[derive(Debug)]
struct Items {
    items: Vec<Value>,
    size: Size,
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0.items
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

pub(crate) type Entries = IndexMap<Arc<str>, Value, FxBuildHasher>;

/// Values by key, in the order in which the keys were first given. Collect pairs to make one.
#[derive(Clone, Debug, Default)]
pub struct Context(Arc<Members>);

#[derive(Debug, Default)]
struct Members {
    entries: Entries,
    /// Only a context that FEEL writes in braces has these. They can be called, but are no entries.
    functions: Option<Entries>,
    size: Size,
}

impl Context {
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.entries.get(key)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.0.entries.iter().map(|(key, value)| (&**key, value))
    }

    pub(crate) fn new(entries: Entries, functions: Option<Entries>) -> Self {
        let sizes = entries.iter().chain(functions.iter().flatten()).map(|(key, value)| {
            let size = value.size();
            Size { weight: size.weight.saturating_add(key.len() / 16), ..size }
        });
        Self(Arc::new(Members { size: Size::around(sizes), entries, functions }))
    }

    pub(crate) fn entries(&self) -> &Entries {
        &self.0.entries
    }

    pub(crate) fn function(&self, name: &str) -> Option<&Value> {
        self.0.functions.as_ref()?.get(name)
    }

    pub(crate) fn is_written_out(&self) -> bool {
        self.0.functions.is_some()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl PartialEq for Context {
    fn eq(&self, other: &Self) -> bool {
        self.0.entries == other.0.entries
    }
}

impl<K: Into<Arc<str>>> FromIterator<(K, Value)> for Context {
    fn from_iter<I: IntoIterator<Item = (K, Value)>>(entries: I) -> Self {
        Self::new(entries.into_iter().map(|(key, value)| (key.into(), value)).collect(), None)
    }
}

/// FEEL's `[low..high]`.
#[derive(Clone, Debug, PartialEq)]
pub struct ValueRange {
    pub low: Value,
    pub high: Value,
    pub includes_low: bool,
    pub includes_high: bool,
}

/// Makes a list.
impl FromIterator<Self> for Value {
    fn from_iter<I: IntoIterator<Item = Self>>(items: I) -> Self {
        items.into_iter().collect::<Vec<_>>().into()
    }
}

impl From<Vec<Self>> for Value {
    fn from(items: Vec<Self>) -> Self {
        Self::List(List(Arc::new(Items { size: Size::around(items.iter().map(Self::size)), items })))
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Boolean, i64 => Number, Number => Number, &str => String, String => String);
value_from!(Context => Context, Temporal => Temporal, Moment => Temporal);

impl<T: Into<Self>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
