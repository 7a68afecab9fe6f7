//! What a file does not draw: all of it, the inside of a collapsed sub-process, or one of its processes. The preview
//! lays that out in memory, and the first gesture on it writes the drawing.

use std::sync::Arc;

use bpmn_edit::{Draft, EditError, diagram};
use bpmn_layout::Drawing;
use bpmn_model::{Element, Kind, Model};

use crate::Analysis;

/// The file, with the plane of this id drawn. Without any diagram, every plane is.
pub(super) fn draft_showing(analysis: &Analysis, plane: Option<&str>) -> Result<Draft, EditError> {
    let (mut draft, drawing) = (analysis.draft(), Drawing::of(analysis.model()));
    if !drawing.has_diagram() && !drawing.shapes.is_empty() {
        diagram::redraw(&mut draft)?;
    }
    let model = Arc::clone(draft.model());
    if let Some(wanted) = plane.and_then(|id| model.by_id(id)).filter(|&wanted| lacks_plane(wanted)) {
        diagram::write(&mut draft, &with_plane_of(wanted))?;
    }
    Ok(draft)
}

/// The processes and collapsed sub-processes that have no plane.
pub(super) fn planes(model: &Model) -> impl Iterator<Item = Element<'_>> {
    model.all(Kind::Process).chain(model.all(Kind::SubProcess)).filter(|&scope| lacks_plane(scope))
}

/// The plane that would draw an element which has no shape or edge.
pub(super) fn plane_for(element: Element<'_>) -> Option<Element<'_>> {
    let scope = element.ancestors().find(|&outer| outer.is(Kind::Process) || is_collapsed(outer))?;
    let pool = scope.pool().filter(|_| scope.is(Kind::Process) && !lacks_plane(scope) && scope.own_plane().is_none());
    pool.map_or(Some(scope), |pool| pool.parent())
}

fn lacks_plane(scope: Element<'_>) -> bool {
    let is_hidden_process = || {
        let has_diagram = scope.model().all(Kind::Shape).len() > 0;
        let is_drawn = |element: Element<'_>| element.shape().is_some();
        let mut content = scope.nodes().map(Element::from).chain(scope.pool().map(Element::from));
        has_diagram && scope.nodes().next().is_some() && !content.any(is_drawn)
    };
    scope.own_plane().is_none() && if scope.is(Kind::Process) { is_hidden_process() } else { is_collapsed(scope) }
}

fn is_collapsed(element: Element<'_>) -> bool {
    let Some(shape) = element.shape().filter(|_| element.is(Kind::SubProcess)) else { return false };
    let shows_content = || element.nodes().filter_map(|node| node.shape()).any(|it| it.parent() == shape.parent());
    !shape.flag("isExpanded").unwrap_or_else(shows_content)
}

/// The model's drawing, with what is in `scope` where a whole new layout puts it.
fn with_plane_of(scope: Element<'_>) -> Drawing {
    let model = scope.model();
    let (mut drawing, mut whole) = (Drawing::of(model).clone(), Drawing::of(model).clone());
    bpmn_layout::redraw(&mut whole);
    let is_inside = |element| element != scope.key() && scope.contains(model.element(element));
    let Some(plane) = drawing.plane_ids().find(|&plane| drawing[plane].element == Some(scope.key())) else {
        return drawing;
    };
    let home = whole.shapes.iter().find(|it| is_inside(it.element) && it.bounds.is_some()).map(|it| it.plane);
    for (own, laid) in drawing.shapes.iter_mut().zip(whole.shapes) {
        if is_inside(own.element) && own.di.is_none() && Some(laid.plane) == home {
            *own = bpmn_layout::Shape { plane, ..laid };
        }
    }
    for (own, laid) in drawing.edges.iter_mut().zip(whole.edges) {
        if is_inside(own.element) && own.di.is_none() && Some(laid.plane) == home {
            *own = bpmn_layout::Edge { plane, ..laid };
        }
    }
    drawing[plane].keep = true;
    drawing
}
