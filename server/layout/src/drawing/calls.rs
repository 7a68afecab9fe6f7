//! Call activities that some modelers expand, with the called process drawn inside as if it were a sub-process.

use bpmn_model::Model;
use itertools::Itertools;

use super::{Drawing, ShapeId, ShapeKind};

/// Makes each such activity the parent of what it shows.
pub(super) fn open(model: &Model, drawing: &mut Drawing) {
    let called = |id: ShapeId| {
        let shape = Some(&drawing[id]).filter(|shape| shape.kind == ShapeKind::CallActivity && !shape.copy)?;
        model.element(shape.di?).flag("isExpanded").filter(|&is_expanded| is_expanded)?;
        Some((id, model.element(shape.element).target("calledElement")?.key()))
    };
    let calls: Vec<_> = drawing.shape_ids().filter_map(called).collect();
    if calls.is_empty() {
        return;
    }
    let is_free = |&id: &ShapeId| drawing[id].parent.is_none() && drawing[id].pool.is_none() && !drawing[id].copy;
    let mut contents = drawing.shape_ids().filter(is_free).into_group_map_by(|&id| drawing[id].container);
    for (call, process) in calls {
        let (plane, Some(frame)) = (drawing[call].plane, drawing[call].bounds) else { continue };
        let is_inside = |&id: &ShapeId| drawing.bounds_on(id, plane).is_some_and(|bounds| frame.encloses(bounds));
        let is_recursive = drawing.ancestors(call).chain([call]).any(|id| drawing[id].container == process);
        if is_recursive || !contents.get(&process).is_some_and(|content| content.iter().any(is_inside)) {
            continue;
        }
        drawing[call].expanded = true;
        contents.remove(&process).into_iter().flatten().for_each(|id| drawing[id].parent = Some(call));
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
