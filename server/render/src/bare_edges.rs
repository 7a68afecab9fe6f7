//! Edges that the diagram lists without waypoints. As in a modeler, they run straight from centre to centre.

use bpmn_layout::{Drawing, EdgeId, End, Point, Segment, ShapeKind};
use bpmn_model::{Kind, Model};

/// Gives each such edge a line, if both its ends are drawn.
pub(crate) fn connect(model: &Model, drawing: &mut Drawing) {
    for id in drawing.edge_ids() {
        let is_bare = drawing[id].di.is_some_and(|di| model.element(di).children_of(Kind::Waypoint).nth(1).is_none());
        if let Some(line) = is_bare.then(|| line_between_ends(drawing, id)).flatten() {
            (drawing[id].waypoints, drawing[id].broken) = (line.to_vec(), false);
        }
    }
}

/// The line stops at each outline, so that its arrowhead shows and it covers no text.
fn line_between_ends(drawing: &Drawing, id: EdgeId) -> Option<[Point; 2]> {
    let edge = &drawing[id];
    let on_outline = |own: End, other: End| {
        let (bounds, towards) = (drawing.end_bounds(own, edge.plane)?, drawing.end_bounds(other, edge.plane)?.centre());
        let offset = towards - bounds.centre();
        let (x, y) = (2.0 * offset.x.abs() / bounds.width, 2.0 * offset.y.abs() / bounds.height);
        // How many times as far the other centre is as the outline in that direction.
        let ratio = match own.shape().and_then(|shape| drawing.visible(shape, edge.plane)).map(|it| drawing[it].kind) {
            Some(ShapeKind::Gateway) => x + y,
            Some(kind) if kind.is_event() => x.hypot(y),
            _ => x.max(y),
        };
        Some(if ratio > 1.0 { Segment::new(bounds.centre(), towards).at(1.0 / ratio) } else { bounds.centre() })
    };
    Some([on_outline(edge.source, edge.target)?, on_outline(edge.target, edge.source)?]).filter(|[from, to]| from != to)
}
