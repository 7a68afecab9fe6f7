//! What Java does with strings and doubles, since both engines hand these jobs to it.

use std::cmp::Ordering;

/// `1.0`, `0.001`, `1.0E-4`, `1.0E7`.
pub(crate) fn double_to_string(double: f64) -> String {
    if double.is_infinite() {
        return if double > 0.0 { "Infinity" } else { "-Infinity" }.into();
    }
    if double.is_nan() || double == 0.0 || (1e-3..1e7).contains(&double.abs()) {
        return format!("{double:?}");
    }
    let text = format!("{double:E}");
    if text.contains('.') { text } else { text.replace('E', ".0E") }
}

/// In UTF-16 units, so an emoji counts twice.
pub(crate) fn length(text: &str) -> i64 {
    text.encode_utf16().count() as i64
}

/// `None` unless both places lie in the text, in order.
pub(crate) fn substring(text: &str, start: i64, end: i64) -> Option<String> {
    let units: Vec<_> = text.encode_utf16().collect();
    units.get(usize::try_from(start).ok()?..usize::try_from(end).ok()?).map(String::from_utf16_lossy)
}

pub(crate) fn compare(left: &str, right: &str) -> Ordering {
    left.encode_utf16().cmp(right.encode_utf16())
}

pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|c| c <= ' ')
}

/// It leaves out the spaces that do not break.
pub(crate) fn is_whitespace(c: char) -> bool {
    c.is_whitespace() && !matches!(c, '\u{85}' | '\u{a0}' | '\u{2007}' | '\u{202f}')
}
