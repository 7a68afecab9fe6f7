//! Writes a drawing back: the difference between the file's DI and a [`Drawing`], as the smallest edits.

mod changes;
mod creation;
#[cfg(test)]
mod tests;

use bpmn_layout::{Drawing, Item, PlaneId};
use bpmn_model::{Element, Kind, Model};

use self::creation::Ids;
use crate::xml::{NewElement, Place, Writer};
use crate::{Draft, EditError, ErrorCode};

/// Makes the draft's diagrams show `drawing`, which was read from the draft's current model.
///
/// DI is pruned if its element is gone or its record has no geometry; the result has the ids of
/// those elements. A plane shows whatever `element` its record names, and goes once it is empty,
/// unless it is to be kept.
pub fn write(draft: &mut Draft, drawing: &Drawing) -> Result<Vec<String>, EditError> {
    write_with(draft, drawing, Orphans::Prune)
}

/// What becomes of the shapes and edges whose element is gone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Orphans {
    Prune,
    Keep,
}

pub(crate) fn write_with(draft: &mut Draft, drawing: &Drawing, orphans: Orphans) -> Result<Vec<String>, EditError> {
    draft.write(|writer| {
        let model = writer.model();
        let Some(definitions) = model.definitions() else { return Ok(Vec::new()) };
        let mut diagrams = DiagramWriter { writer, model, drawing, ids: Ids::default(), pruned: Vec::new() };
        if orphans == Orphans::Prune {
            diagrams.prune_stale();
        }
        for (plane, items) in drawing.plane_ids().zip(diagrams.prune_and_list()) {
            diagrams.write_plane(definitions, plane, items);
        }
        Ok(diagrams.pruned)
    })
}

/// Draws the whole file anew. Refuses text that is not well-formed BPMN.
pub fn redraw(draft: &mut Draft) -> Result<(), EditError> {
    EditError::unless_within_limits(draft.model())?;
    if !draft.model().document().errors().is_empty() || draft.model().definitions().is_none() {
        let error = EditError::new(ErrorCode::Syntax, "The file is not well-formed BPMN, so it cannot be drawn");
        return Err(error.with_hint("`bpmn-lsp check` shows where it is broken"));
    }
    let mut drawing = Drawing::read(draft.model());
    bpmn_layout::redraw(&mut drawing);
    write(draft, &drawing).map(drop)
}

struct DiagramWriter<'w, 'm> {
    writer: &'w mut Writer<'m>,
    model: &'m Model,
    drawing: &'w Drawing,
    ids: Ids<'m>,
    pruned: Vec<String>,
}

impl<'m> DiagramWriter<'_, 'm> {
    fn prune_stale(&mut self) {
        for di in self.model.planes().flat_map(|plane| plane.children()).filter(|&di| is_stale(di)) {
            self.prune(di);
        }
    }

    fn prune(&mut self, di: Element<'m>) {
        self.pruned.extend(di.value("bpmnElement").map(str::to_owned));
        self.writer.remove(di);
    }

    /// Prunes what is no longer drawn, and lists the rest by plane: frames first, and edges last.
    fn prune_and_list(&mut self) -> Vec<Vec<Item>> {
        let drawing = self.drawing;
        let (frames, others): (Vec<_>, Vec<_>) =
            drawing.shape_ids().partition(|&id| drawing[id].is_frame() && !drawing[id].is_open());
        let shapes = frames.into_iter().chain(others).map(|id| (Item::Shape(id), drawing[id].broken));
        let edges = drawing.edge_ids().map(|id| (Item::Edge(id), drawing[id].broken));
        let mut planes = vec![Vec::new(); drawing.planes.len()];
        for (item, broken) in shapes.chain(edges) {
            match (drawing.extent(item).is_some() || broken, self.di(item)) {
                (false, Some(di)) => self.prune(di),
                (true, di) if di.is_some() || self.can_be_named(item) => planes[drawing.plane(item).index()].push(item),
                _ => {}
            }
        }
        planes
    }

    /// A reference to an id that is used twice would mean the other element.
    fn can_be_named(&self, item: Item) -> bool {
        let element = self.model.element(self.drawing.element(item));
        element.id().is_none_or(|id| self.model.by_id(id) == Some(element))
    }

    fn di(&self, item: Item) -> Option<Element<'m>> {
        self.drawing.di(item).map(|key| self.model.element(key))
    }

    fn write_plane(&mut self, definitions: Element<'m>, id: PlaneId, items: Vec<Item>) {
        let record = &self.drawing[id];
        let plane = record.di.map(|key| self.model.element(key));
        let opened = record
            .sub_process
            .is_some_and(|shape| self.drawing[shape].expanded && self.drawing[shape].bounds.is_some());
        if items.is_empty() && (!record.keep || opened) {
            if let Some(diagram) = plane.filter(|&plane| !shows_imports(plane)).and_then(Element::parent) {
                self.writer.remove(diagram);
            }
            return;
        }
        let additions = items.into_iter().filter_map(|item| self.write_item(item, plane)).collect::<Vec<_>>();
        let element = record.element.map(|key| self.model.element(key));
        let Some(plane) = plane else {
            let diagram = self.new_diagram(element, additions);
            return self.writer.insert(definitions, diagram, Place::Last);
        };
        if let Some(element) = element.filter(|&element| plane.depicted() != Some(element)) {
            let id = self.id_of(element);
            self.writer.set_attribute(plane, "bpmnElement", id);
        }
        let after_shapes = plane.children_of(Kind::Shape).last().map_or(Place::First, Place::After);
        for addition in additions {
            let place = if addition.kind() == Kind::Shape { after_shapes } else { Place::Last };
            self.writer.insert(plane, addition, place);
        }
    }

    /// Updates DI that is on `plane` already, or else returns the DI to put there.
    fn write_item(&mut self, item: Item, plane: Option<Element<'m>>) -> Option<NewElement> {
        match self.di(item) {
            Some(di) if di.parent() == plane => {
                self.update(item, di);
                None
            }
            old => {
                old.map(|di| self.writer.remove(di));
                self.new_di(item, old)
            }
        }
    }
}

/// Whether it draws an element that this file should have, and has not.
fn is_stale(di: Element<'_>) -> bool {
    depiction(di).is_some_and(|reference| reference.target().is_none() && !reference.is_imported())
}

fn shows_imports(plane: Element<'_>) -> bool {
    plane.children().filter_map(depiction).any(|reference| reference.target().is_none() && reference.is_imported())
}

fn depiction(di: Element<'_>) -> Option<bpmn_model::Reference<'_>> {
    di.references().find(|reference| reference.role() == "bpmnElement")
}

/// A coordinate as text, to two decimals at most.
fn number(value: f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}
