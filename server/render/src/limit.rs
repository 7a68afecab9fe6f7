//! The renderer's own bound on coordinates, which is tighter than that of layout and metrics.

use bpmn_layout::{Drawing, Point, Rect};
use bpmn_model::Model;

/// A shape that strays further than this would shrink the rest of the picture to a dot.
const LEAST_LIMIT: f64 = 1_000_000.0;
/// A drawing of many shapes reaches further by itself. No layout takes this much length for one shape.
const LENGTH_PER_SHAPE: f64 = 1_000.0;

/// The model's drawing, in which whatever lies beyond the limit is broken.
pub(crate) fn read_drawing(model: &Model) -> Drawing {
    let mut drawing = Drawing::read(model);
    let limit = LEAST_LIMIT.max(LENGTH_PER_SHAPE * drawing.shapes.len() as f64);
    let is_far = |point: &Point| point.x.abs().max(point.y.abs()) > limit;
    let is_beyond = |rect: &mut Rect| is_far(&rect.origin()) || rect.width.max(rect.height) > limit;
    for shape in &mut drawing.shapes {
        shape.broken |= shape.bounds.take_if(is_beyond).is_some();
        shape.broken_label |= shape.label.take_if(is_beyond).is_some();
    }
    for edge in &mut drawing.edges {
        edge.broken_label |= edge.label.take_if(is_beyond).is_some();
        if edge.waypoints.iter().any(is_far) {
            (edge.broken, edge.waypoints) = (true, Vec::new());
        }
    }
    drawing
}
