//! Call activities that some modelers expand, with the called process drawn inside as if it were a sub-process.

use bpmn_model::{Element, ElementId, Model};
use itertools::Itertools;

use super::{Drawing, ShapeId, ShapeKind};

/// Makes each such activity the parent of what it shows.
pub(super) fn open(model: &Model, drawing: &mut Drawing) {
    let called = |id: ShapeId| {
        let shape = Some(&drawing[id]).filter(|shape| shape.kind == ShapeKind::CallActivity && !shape.copy)?;
        model.element(shape.di?).flag("isExpanded").filter(|&is_expanded| is_expanded)?;
        Some((id, model.element(shape.element).target("calledElement").map(Element::key)))
    };
    let calls: Vec<_> = drawing.shape_ids().filter_map(called).collect();
    if calls.is_empty() {
        return;
    }
    // Some exporters give the called process a participant, which they do not draw.
    let is_free = |&id: &ShapeId| {
        let shape = &drawing[id];
        shape.parent.is_none() && !shape.copy && shape.pool.is_none_or(|pool| drawing[pool].di.is_none())
    };
    let mut contents = drawing.shape_ids().filter(is_free).into_group_map_by(|&id| drawing[id].container);
    for (call, called) in calls {
        let (plane, Some(frame)) = (drawing[call].plane, drawing[call].bounds) else { continue };
        let is_inside = |&id: &ShapeId| drawing.bounds_on(id, plane).is_some_and(|bounds| frame.encloses(bounds));
        let is_shown = |process: &ElementId| {
            let is_recursive = drawing.ancestors(call).chain([call]).any(|id| drawing[id].container == *process);
            let mut nodes = contents.get(process).into_iter().flatten().filter(|&&id| drawing[id].kind.is_flow_node());
            !is_recursive && nodes.any(is_inside)
        };
        // Others leave out `calledElement`, so that only the drawing tells which process it is.
        let Some(process) = called.filter(is_shown).or_else(|| contents.keys().copied().filter(is_shown).min()) else {
            continue;
        };
        drawing[call].expanded = true;
        for id in contents.remove(&process).unwrap_or_default() {
            drawing[id].parent = Some(call);
            drawing[id].pool.into_iter().for_each(|pool| drawing[pool].required = false);
        }
    }
}

impl Drawing {
    /// Makes every call activity a plain box, so that a called process goes on a diagram of its own.
    pub(crate) fn close_calls(&mut self) {
        for id in self.shape_ids() {
            if let Some(call) = self[id].parent.filter(|&parent| self[parent].kind == ShapeKind::CallActivity) {
                (self[id].parent, self[call].expanded) = (None, false);
            }
        }
    }
}
