mod json;
mod positions;
mod properties;
mod reading;
mod recovery;

use crate::{Document, XmlElement};

/// The nesting and attributes that were understood, as in `a(b[id=1] c)`.
fn outline(document: &Document) -> String {
    fn write(element: XmlElement<'_>) -> String {
        let wrap = |open: &str, parts: Vec<String>, close: &str| match parts.is_empty() {
            true => String::new(),
            false => format!("{open}{}{close}", parts.join(" ")),
        };
        let attributes = element.attributes().map(|a| format!("{}={}", a.name(), a.value().as_str())).collect();
        format!(
            "{}{}{}",
            element.name(),
            wrap("[", attributes, "]"),
            wrap("(", element.children().map(write).collect(), ")")
        )
    }
    document.root().map(write).unwrap_or_default()
}
