//! Changes an id, and everything that names it.

use bpmn_model::Element;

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
}

fn follow<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, id: &str) {
    for range in element.mentions() {
        round.xml.replace_value(range, id);
    }
}
