//! Changes an id, and everything that names it.

use bpmn_model::Element;

use super::Result;
use super::batch::Round;

pub(super) fn run<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, id: &str) -> Result {
    if element.id() != Some(id) {
        round.claim(id)?;
        write(round, element, id);
    }
    Ok(())
}

/// `id` has been claimed or generated.
pub(super) fn write<'m>(round: &mut Round<'_, 'm>, element: Element<'m>, id: &str) {
    element.id().inspect(|old| round.memory.record_rename(old, id));
    let (model, memory) = (round.model, &mut *round.memory);
    round.xml.change_id(element, id, |drawn_id| model.by_id(drawn_id).is_none() && memory.reserve(drawn_id));
}
