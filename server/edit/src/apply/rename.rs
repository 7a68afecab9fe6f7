//! Changes an id, and everything that names it.

use bpmn_model::{Element, Kind, Namespace};

use super::Result;
use super::batch::{Round, id_of};
use crate::ids::DiForm;

pub(super) fn run<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, id: &str) -> Result {
    if element.id() != Some(id) {
        round.claim(id)?;
        write(round, element, id);
    }
    Ok(())
}

/// `id` has been claimed or generated.
pub(super) fn write<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, id: &str) {
    round.xml.set_attribute(element, "id", id);
    let Some(old) = element.id() else { return };
    round.memory.record_rename(old, id);
    follow(round, element, id);
    for di in element.depictions() {
        let renamed = DiForm::of(id_of(di), old).map(|form| form.id(id));
        if let Some(di_id) = renamed.filter(|di_id| round.claim(di_id).is_ok()) {
            round.xml.set_attribute(di, "id", &di_id);
            follow(round, di, &di_id);
        }
    }
    follow_unknown_references(round, old, id);
}

fn follow<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, id: &str) {
    for reference in element.referrers() {
        round.xml.replace_value(reference.range(), id);
    }
}

/// Of vendors whose schema is not known, only an attribute such as `elementRef` is taken for a reference.
fn follow_unknown_references(round: &mut Round<'_, '_>, old: &str, id: &str) {
    for element in round.model.elements() {
        let is_unknown = element.kind() == Kind::Unknown && element.namespace().vocabulary() != Namespace::Camunda;
        for attribute in element.attributes().filter(|attribute| attribute.as_str() == old) {
            if (is_unknown || attribute.namespace() == Namespace::Other) && attribute.local_name().ends_with("Ref") {
                round.xml.set_attribute(element, attribute, id);
            }
        }
    }
}
