//! Finding one's way in one file: ids and their references, the outline, and the shape of the XML.

mod outline;
mod rename;
mod structure;

#[cfg(test)]
mod tests;

use bpmn_model::query::Steps;
use bpmn_model::{Element, Kind, Mention, Model, TextRange, TextSize};

use crate::Analysis;
use crate::cursor::{Cursor, Part, id_range};
use crate::formats::features_of;
pub use outline::{OutlineEntry, outline};
pub use rename::{RenameError, renamable, rename};
pub use structure::{Fold, folds, selection_ranges, tag_pair};

/// A place to jump to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Target {
    /// The whole element.
    pub range: TextRange,
    /// Where the cursor lands: on the id, else on the tag.
    pub focus: TextRange,
}

/// One place where an id or a variable is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Occurrence {
    pub range: TextRange,
    pub is_declaration: bool,
}

/// Where the name under the cursor leads, and the range of that name. A reference leads to its element, an element's
/// own id to its drawing and back, and a link event to its other half.
pub fn definition(model: &Model, offset: TextSize) -> Option<(TextRange, Vec<Target>)> {
    if let Some(features) = features_of(model) {
        let all = features.occurrences(model, offset);
        let declared = all.iter().filter(|it| it.is_declaration).map(|it| Target { range: it.range, focus: it.range });
        return Some((all.iter().find(|it| it.range.contains_inclusive(offset))?.range, declared.collect()));
    }
    let cursor = Cursor::at(model, offset)?;
    let (origin, elements) = match cursor.id() {
        Some(Mention { element, range }) if id_range(element) == Some(range) => {
            let counterparts = counterparts_of(element);
            (range, if counterparts.is_empty() { vec![element] } else { counterparts })
        }
        Some(Mention { element, range }) => (range, vec![element]),
        None => (cursor.value()?.trimmed_range(), named_by(cursor)),
    };
    (!elements.is_empty()).then(|| (origin, elements.into_iter().map(Target::of).collect()))
}

/// The variable under the cursor, and the places where this file sets it.
pub fn variable_definition(analysis: &Analysis, offset: TextSize) -> Option<(TextRange, Vec<Target>)> {
    let semantics = analysis.semantics();
    let (variable, mention) = semantics.variables().named_at(offset)?;
    let writes = variable.mentions().filter(|mention| mention.is_write);
    let targets: Vec<_> = writes.map(|write| Target { range: write.place.node.range(), focus: write.range }).collect();
    (!targets.is_empty()).then_some((mention.range, targets))
}

/// From anywhere in an element to its shapes or edges, and from anywhere in those back.
pub fn counterparts(model: &Model, offset: TextSize) -> Vec<Target> {
    let around = std::iter::successors(model.element_at(offset), |element| element.parent());
    let found = around.map(counterparts_of).find(|counterparts| !counterparts.is_empty());
    found.into_iter().flatten().map(Target::of).collect()
}

/// Every place where the id under the cursor is written, in the order of the text.
pub fn occurrences(model: &Model, offset: TextSize) -> Vec<Occurrence> {
    if let Some(features) = features_of(model) {
        return features.occurrences(model, offset);
    }
    let Some(Mention { element, .. }) = Cursor::at(model, offset).and_then(Cursor::id) else { return Vec::new() };
    let declaration = id_range(element).map(|range| Occurrence { range, is_declaration: true });
    let mut all: Vec<_> =
        element.mentions().into_iter().map(|range| Occurrence { range, is_declaration: false }).collect();
    all.extend(declaration);
    all.sort_by_key(|occurrence| occurrence.range.start());
    all
}

impl Target {
    pub(crate) fn of(element: Element<'_>) -> Self {
        Self { range: element.range(), focus: id_range(element).unwrap_or(element.tag_range()) }
    }
}

fn counterparts_of(element: Element<'_>) -> Vec<Element<'_>> {
    element.depicted().into_iter().chain(element.depictions()).collect()
}

/// What a value leads to that is not an id of the model.
fn named_by(cursor: Cursor<'_>) -> Vec<Element<'_>> {
    let (element, Part::AttributeValue(attribute)) = (cursor.element, cursor.part) else { return Vec::new() };
    match (element.kind(), attribute.name()) {
        (Kind::LinkEventDefinition, "name") => {
            let steps = Steps::new(element.model());
            element.owner().cast().into_iter().flat_map(|event| steps.link_partners(event)).map(Element::from).collect()
        }
        (Kind::ZeebeFormDefinition, "formKey") => {
            let id = attribute.as_str().strip_prefix("camunda-forms:bpmn:");
            element.model().all(Kind::ZeebeUserTaskForm).filter(|form| id.is_some() && form.id() == id).collect()
        }
        _ => Vec::new(),
    }
}
