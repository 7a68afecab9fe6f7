//! Gives an element another id, in every place that names it.

use bpmn_model::Element;

use super::DiForm;
use crate::xml::Writer;

impl<'m> Writer<'m> {
    /// A shape or edge whose id is made from the old one follows, if `claim` grants it the new id.
    pub(crate) fn change_id(&mut self, element: Element<'m>, id: &str, mut claim: impl FnMut(&str) -> bool) {
        self.replace_id(element, id);
        let Some(old) = element.id() else { return };
        for drawn in element.depictions() {
            let renamed = drawn.id().and_then(|drawn_id| DiForm::of(drawn_id, old)).map(|form| form.id(id));
            if let Some(renamed) = renamed.filter(|renamed| claim(renamed)) {
                self.replace_id(drawn, &renamed);
            }
        }
    }

    fn replace_id(&mut self, element: Element<'m>, id: &str) {
        self.set_attribute(element, "id", id);
        element.mentions().into_iter().for_each(|range| self.replace_value(range, id));
    }
}
