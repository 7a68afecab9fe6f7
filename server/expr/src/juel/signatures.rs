//! The methods that `methods` implements, with what each takes and gives.

use crate::Type;
use crate::value::Kind::{self, Boolean, Number, String};

/// A name, its parameters, and the kind of its result if that is always the same.
type Signature = (&'static str, &'static str, Option<Kind>);

const OF_ALL: &[Signature] = &[("equals", "other", Some(Boolean)), ("toString", "", Some(String))];

const OF_STRINGS: &[Signature] = &[
    ("length", "", Some(Number)),
    ("isEmpty", "", Some(Boolean)),
    ("isBlank", "", Some(Boolean)),
    ("contains", "part", Some(Boolean)),
    ("startsWith", "part", Some(Boolean)),
    ("endsWith", "part", Some(Boolean)),
    ("equalsIgnoreCase", "other", Some(Boolean)),
    ("compareTo", "other", Some(Number)),
    ("indexOf", "part, from?", Some(Number)),
    ("lastIndexOf", "part", Some(Number)),
    ("charAt", "index", None),
    ("substring", "start, end?", Some(String)),
    ("concat", "other", Some(String)),
    ("trim", "", Some(String)),
    ("strip", "", Some(String)),
    ("toUpperCase", "", Some(String)),
    ("toLowerCase", "", Some(String)),
    ("replace", "old, new", Some(String)),
    ("replaceAll", "pattern, replacement", Some(String)),
    ("replaceFirst", "pattern, replacement", Some(String)),
    ("matches", "pattern", Some(Boolean)),
    ("split", "pattern", Some(Kind::List)),
];

const OF_LISTS: &[Signature] = &[
    ("size", "", Some(Number)),
    ("isEmpty", "", Some(Boolean)),
    ("get", "index", None),
    ("contains", "item", Some(Boolean)),
    ("indexOf", "item", Some(Number)),
    ("lastIndexOf", "item", Some(Number)),
    ("subList", "start, end", Some(Kind::List)),
];

const OF_MAPS: &[Signature] = &[
    ("size", "", Some(Number)),
    ("isEmpty", "", Some(Boolean)),
    ("get", "key", None),
    ("getOrDefault", "key, default", None),
    ("containsKey", "key", Some(Boolean)),
    ("containsValue", "value", Some(Boolean)),
    ("keySet", "", Some(Kind::List)),
    ("values", "", Some(Kind::List)),
];

const OF_NUMBERS: &[Signature] =
    &[("intValue", "", Some(Number)), ("longValue", "", Some(Number)), ("doubleValue", "", Some(Number))];

/// None for an unknown type, since a bean may give the same names other meanings.
pub(crate) fn methods_of(receiver: &Type) -> impl Iterator<Item = (&'static str, &'static str, Type)> {
    let (own, common) = match receiver.kind() {
        Some(String) => (OF_STRINGS, OF_ALL),
        Some(Kind::List) => (OF_LISTS, OF_ALL),
        Some(Kind::Context) => (OF_MAPS, OF_ALL),
        Some(Number) => (OF_NUMBERS, OF_ALL),
        Some(_) => (&[][..], OF_ALL),
        None => Default::default(),
    };
    let typed = |&(name, parameters, gives): &Signature| {
        (
            name,
            parameters,
            gives.map_or_else(|| if name == "get" { receiver.item() } else { Type::Unknown }, Type::from),
        )
    };
    own.iter().chain(common).map(typed)
}
