//! What the BPMN 2.0 schema demands, and references that lead nowhere. Vendor content is not checked here.

mod attributes;
mod children;
mod duplicate_id;
mod flow_list;
mod jbpm;
mod references;
mod required;
mod root;

use bpmn_model::{Element, Model};

pub(crate) use self::jbpm::tolerate_generated_parts;
use crate::rule::Check;

pub(super) static CHECKS: &[&Check] = &[
    &root::CHECK,
    &children::CHECK,
    &attributes::CHECK,
    &required::CHECK,
    &duplicate_id::CHECK,
    &references::CHECK,
    &flow_list::CHECK,
];

/// The elements that the schema has something to say about.
fn standard_elements(model: &Model) -> impl Iterator<Item = Element<'_>> {
    model.elements().filter(|element| element.kind().namespace().is_standard() && !element.is_foreign())
}

/// `base`, or the first of `base_2`, `base_3`, … that no element has as its id.
fn free_id(model: &Model, base: &str) -> String {
    let mut candidates = std::iter::once(base.to_owned()).chain((2..).map(|number| format!("{base}_{number}")));
    candidates.find(|id| model.by_id(id).is_none()).unwrap_or_default()
}
