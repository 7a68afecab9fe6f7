//! Tells a drawing that `layout` made from one that somebody has arranged.

use bpmn_layout::{Drawing, Point, Rect, sizes};

/// How far a shape or waypoint may be from where a whole layout puts it.
const TOLERANCE: f64 = 2.0;

/// Whether drawing everything anew gives this drawing again, so that nobody's work is lost by it.
pub(crate) fn is_generated(drawing: &Drawing) -> bool {
    if !looks_generated(drawing) {
        return false;
    }
    let mut anew = drawing.clone();
    bpmn_layout::redraw(&mut anew);
    let same_shapes =
        drawing.shapes.iter().zip(&anew.shapes).all(|(old, new)| are_near(corners(old.bounds), corners(new.bounds)));
    same_shapes && drawing.edges.iter().zip(&anew.edges).all(|(old, new)| are_near(&old.waypoints, &new.waypoints))
}

/// What rules out most hand-made drawings, at far less than the cost of a layout.
fn looks_generated(drawing: &Drawing) -> bool {
    let own = || drawing.shapes.iter().filter(|shape| !shape.copy);
    let has_standard_size = own()
        .filter(|shape| shape.kind.is_event())
        .all(|shape| shape.bounds.is_some_and(|bounds| (bounds.width - sizes::EVENT.width).abs() <= 2.0 * TOLERANCE));
    let lines = drawing.edges.iter().flat_map(|edge| edge.waypoints.iter().copied().map(Rect::at).chain(edge.label));
    let all = Rect::around(own().flat_map(|shape| [shape.bounds, shape.label]).flatten().chain(lines));
    has_standard_size
        && all.is_some_and(|all| all.x <= sizes::MARGIN + sizes::GAP && all.y <= sizes::MARGIN + sizes::GAP)
}

fn corners(bounds: Option<Rect>) -> Vec<Point> {
    bounds.into_iter().flat_map(|bounds| [bounds.origin(), Point::new(bounds.right(), bounds.bottom())]).collect()
}

fn are_near(old: impl AsRef<[Point]>, new: impl AsRef<[Point]>) -> bool {
    let (old, new) = (old.as_ref(), new.as_ref());
    old.len() == new.len() && old.iter().zip(new).all(|(a, b)| (a.x - b.x).abs().max((a.y - b.y).abs()) <= TOLERANCE)
}
