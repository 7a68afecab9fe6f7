//! What the BPMN 2.0 schema demands, and references that lead nowhere. Vendor content is not checked here.

mod attributes;
mod children;
mod duplicate_id;
mod flow_list;
mod jbpm;
mod references;
mod required;
mod root;

use bpmn_edit::FixOp;
use bpmn_model::{Element, Model};

pub(crate) use self::jbpm::tolerate_generated_parts;
use super::fixes::unset;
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

/// How to take out an attribute of `element`, or else the element itself, if the schema can do without it.
fn removal_if_optional(element: Element<'_>, attribute: Option<&str>) -> Option<FixOp> {
    match attribute {
        Some(name) => (!element.kind().attribute(name)?.is_required).then(|| unset(element, name)),
        None => {
            let parent = element.parent()?.kind();
            (parent.slots()[parent.slot_for(element.kind())?].min == 0).then_some(FixOp::Remove(element.key()))
        }
    }
}
