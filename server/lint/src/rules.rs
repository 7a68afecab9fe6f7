//! The rules, a module for each family.

mod c7;
mod c8;
mod deployment;
mod flow;
mod layout;
mod lint;
mod rewiring;
pub(crate) mod schema;
pub(crate) mod suppression;
mod workspace;
mod xml;

use bpmn_model::Element;

pub(crate) use self::deployment::follows_from_schema_error;
use crate::rule::Check;

#[rustfmt::skip]
static FAMILIES: &[&[&Check]] = &[
    &[&xml::CHECK],
    schema::CHECKS,
    c7::CHECKS,
    c8::CHECKS,
    lint::CHECKS,
    &[&layout::CHECK],
    &[&flow::CHECK],
    &[&workspace::CHECK],
    &[&suppression::CHECK],
];

pub(crate) fn checks() -> impl Iterator<Item = &'static Check> {
    FAMILIES.iter().copied().flatten().copied()
}

/// A topic or job type made from an element's name, such as `charge-card`.
fn job_name(element: Element<'_>) -> String {
    let name = element.name().or(element.id()).unwrap_or_default().to_lowercase();
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "work".to_owned() } else { words.join("-") }
}
