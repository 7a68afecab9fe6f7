//! Values as text.

use std::fmt::{self, Display, Formatter};

use super::Value;
use crate::feel;

/// `{}` is what FEEL's `string()` gives for the value inside a list. `{:#}` is FEEL that gives the value again.
impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_source = f.alternate();
        match self {
            Self::Null => f.write_str("null"),
            Self::Boolean(boolean) => boolean.fmt(f),
            Self::Number(number) if is_source => f.write_str(&number.to_plain_string()),
            Self::Number(number) => number.fmt(f),
            Self::String(string) if is_source => f.write_str(&feel::string_literal(string)),
            Self::String(string) => write!(f, "\"{string}\""),
            Self::Temporal(temporal) if is_source => write!(f, "@\"{temporal}\""),
            Self::Temporal(temporal) => temporal.fmt(f),
            Self::Function(function) => function.fmt(f),
            Self::List(list) => enclosed(f, ["[", ", ", "]"], list.iter(), |f, item| item.fmt(f)),
            Self::Context(context) => enclosed(f, ["{", ", ", "}"], context.iter(), |f, (key, value)| {
                match (is_source, feel::is_plain_name(key)) {
                    (false, _) => write!(f, "{key}:"),
                    (true, true) => write!(f, "{key}: "),
                    (true, false) => write!(f, "{}: ", feel::string_literal(key)),
                }?;
                value.fmt(f)
            }),
            Self::Range(range) => {
                let signs =
                    [if range.includes_low { "[" } else { "(" }, "..", if range.includes_high { "]" } else { ")" }];
                enclosed(f, signs, [&range.low, &range.high].into_iter(), |f, end| end.fmt(f))
            }
        }
    }
}

fn enclosed<T>(
    f: &mut Formatter<'_>,
    [opener, separator, closer]: [&str; 3],
    items: impl Iterator<Item = T>,
    write: impl Fn(&mut Formatter<'_>, T) -> fmt::Result,
) -> fmt::Result {
    f.write_str(opener)?;
    for (index, item) in items.enumerate() {
        f.write_str(if index == 0 { "" } else { separator })?;
        write(f, item)?;
    }
    f.write_str(closer)
}
