//! Refactorings: the edit ops that fit the element at the cursor.
//!
//! Listing them reads only that element's surroundings. Their edits are worked out when one is chosen.

mod camunda8;
mod catalogue;
mod change;
mod drawing;
mod grow;
mod readable_ids;
mod template;

#[cfg(test)]
mod tests;

use bpmn_edit::{EditError, FixOp, Op, apply_fix_with};
use bpmn_model::{Element, ElementId, Kind, TextRange};
use bpmn_syntax::TextEdit;

use crate::preview::{self, Field};
use crate::{Analysis, migration};
pub use catalogue::Action;
pub(crate) use change::retypes;
pub(crate) use template::templates;

/// In a plan's ops, the alias of the element whose name is a placeholder.
pub(crate) const PLACEHOLDER: &str = "$new";

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Refactoring {
    pub action: Action,
    pub title: String,
    /// Whether it is one of the few that are shown without being asked for.
    pub is_prominent: bool,
    plan: Plan,
}

#[derive(Debug, Clone)]
enum Plan {
    Ops(Vec<Op>),
    /// Writes a text, unless it is there already, and leaves the cursor in it.
    Write(Field),
    ReadableIds(Vec<ElementId>),
    Redraw,
    /// Converts one element to Camunda 8.
    Convert(ElementId),
    Migrate,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Refactored {
    pub edits: Vec<TextEdit>,
    /// The id of a new element whose name the user will want to type over.
    pub placeholder: Option<String>,
    /// The text that the cursor goes to: that name, or a condition.
    pub field: Option<Field>,
}

/// What can be done at `selection`, best first. Ops need well-formed text, so there is nothing for any other.
pub fn refactorings(analysis: &Analysis, selection: TextRange) -> Vec<Refactoring> {
    let model = analysis.model();
    let mut offers = Offers(Vec::new());
    let at_cursor = model.element_at(selection.start());
    if !model.document().errors().is_empty() {
        return offers.0;
    }
    if model.definitions().is_none() {
        camunda8::offer(&mut offers, analysis, at_cursor);
        return offers.0;
    }
    change::wrap_selection(&mut offers, model, selection);
    let is_in_diagram = at_cursor
        .is_some_and(|element| element.is(Kind::Diagram) || element.ancestors().any(|outer| outer.is(Kind::Diagram)));
    let spot = preview::spot_at(model, selection.start());
    match spot.elements.first().and_then(|id| Some((model.by_id(id)?, id))) {
        Some((element, id)) => {
            let subject = Subject { element, id, is_in_diagram };
            let profile = analysis.semantics().profile();
            grow::offer(&mut offers, subject, profile.engine);
            change::offer(&mut offers, subject);
            template::offer(&mut offers, analysis, subject);
            change::offer_condition(&mut offers, element, profile);
            readable_ids::offer_for_one(&mut offers, element);
            drawing::offer(&mut offers, subject);
        }
        None => {
            grow::offer_for_process(&mut offers, at_cursor.and_then(Element::process));
            readable_ids::offer_for_all(&mut offers, model);
        }
    }
    drawing::offer_for_file(&mut offers, model, spot.elements.is_empty());
    camunda8::offer(&mut offers, analysis, at_cursor);
    offers.0
}

impl Refactoring {
    pub fn apply(&self, analysis: &Analysis) -> Result<Refactored, EditError> {
        let mut draft = analysis.draft();
        let options = analysis.edit_options();
        let (mut placeholder, mut field) = (None, None);
        match &self.plan {
            Plan::Ops(batch) => {
                let mut outcome = bpmn_edit::apply(&mut draft, batch, &options)?;
                placeholder = outcome.aliases.remove(PLACEHOLDER);
                field = placeholder.as_ref().and_then(|id| Field::label_of(draft.model().by_id(id)?));
            }
            Plan::Write(text) => {
                if text.range(draft.model()).is_none() {
                    apply_fix_with(&mut draft, &[text.as_op().into()], &options)?;
                }
                field = Some(text.clone());
            }
            Plan::ReadableIds(elements) => readable_ids::rename(&mut draft, elements, &options)?,
            Plan::Redraw => apply_fix_with(&mut draft, &[FixOp::Redraw], &options)?,
            Plan::Convert(key) => {
                let edits = migration::convert_element(analysis, analysis.model().element(*key))?;
                return Ok(Refactored { edits, placeholder, field });
            }
            Plan::Migrate => {
                let edits =
                    migration::migrate(analysis, Default::default())?.map(|done| done.edits()).unwrap_or_default();
                return Ok(Refactored { edits, placeholder, field });
            }
        }
        Ok(Refactored { edits: draft.edits(), placeholder, field })
    }
}

/// The element at the cursor.
#[derive(Clone, Copy)]
struct Subject<'m> {
    element: Element<'m>,
    id: &'m str,
    /// Whether the cursor is on its shape or edge.
    is_in_diagram: bool,
}

struct Offers(Vec<Refactoring>);

impl Offers {
    fn add(&mut self, action: Action, title: impl Into<String>, ops: impl Into<Vec<Op>>) -> &mut Refactoring {
        self.add_plan(action, title, Plan::Ops(ops.into()))
    }

    fn add_plan(&mut self, action: Action, title: impl Into<String>, plan: Plan) -> &mut Refactoring {
        self.0.push_mut(Refactoring { action, title: title.into(), is_prominent: true, plan })
    }
}

impl Refactoring {
    fn prominent_if(&mut self, is_prominent: bool) {
        self.is_prominent = is_prominent;
    }
}
