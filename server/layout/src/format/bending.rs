//! Leads a line through given points, and docks it at the outlines of its ends.

use super::{Refusal, transact};
use crate::geometry::simplify;
use crate::{Drawing, EdgeId, End, Point, Rect, Segment, ShapeKind};

/// A line docks no nearer to a corner than this.
const CORNER: f64 = 5.0;

/// Makes an edge run from its source through `via` to its target. A point inside an end tells where the line docks.
///
/// For example, a straight flow between two tasks of one row is given the points (150, 300) and (350, 300) under their
/// centres. It then leaves the first by its bottom, runs along y = 300, and enters the second from below.
pub fn bend(drawing: &mut Drawing, edge: EdgeId, via: &[Point]) -> Result<(), Refusal> {
    let (plane, record) = (drawing[edge].plane, &drawing[edge]);
    let mut points = via.to_vec();
    for end in [record.source, record.target] {
        let bounds = drawing.end_bounds(end, plane).ok_or(Refusal::NoRoom(edge.into(), None))?;
        let outline = Outline { bounds, kind: shown_kind(drawing, edge, end) };
        outline.lead_out(&mut points, record.kind.is_flow());
        points.reverse();
    }
    simplify(&mut points);
    if points.len() < 2 {
        return Err(Refusal::NoRoom(edge.into(), None));
    }
    transact(drawing, plane, drawing[edge].source.shape(), |canvas| {
        let points = points.iter().map(|&point| canvas.turned_rect(Rect::at(point)).origin()).collect();
        (canvas[edge].waypoints, canvas[edge].broken) = (points, false);
        Ok(())
    })
}

fn shown_kind(drawing: &Drawing, edge: EdgeId, end: End) -> ShapeKind {
    let shown = end.shape().and_then(|shape| drawing.visible(shape, drawing[edge].plane));
    shown.map_or(ShapeKind::Other, |shape| drawing[shape].kind)
}

struct Outline {
    bounds: Rect,
    kind: ShapeKind,
}

impl Outline {
    /// Makes `points` begin on the outline. A flow gets a corner where it would else be slanted.
    fn lead_out(&self, points: &mut Vec<Point>, is_square: bool) {
        let inside = points.iter().take_while(|&&point| self.bounds.contains(point)).count();
        if inside == 0 {
            let lead = if is_square { self.square_way_to(points) } else { vec![self.bounds.centre()] };
            points.splice(..0, lead);
            simplify(points);
        }
        let inside = points.iter().take_while(|&&point| self.bounds.contains(point)).count();
        points.drain(..inside.saturating_sub(1));
        if let [first, next, ..] = &mut points[..] {
            *first = self.crossing(Segment::new(*first, *next));
        }
    }

    /// The points that lead from inside to the first of `points`, level or upright.
    fn square_way_to(&self, points: &[Point]) -> Vec<Point> {
        let (centre, core) = (self.bounds.centre(), self.bounds.grown(-CORNER));
        let Some(&first) = points.first() else { return vec![centre] };
        let goes_on_upright = points.get(1).is_some_and(|&next| Segment::new(first, next).is_vertical());
        match ((core.x..=core.right()).contains(&first.x), (core.y..=core.bottom()).contains(&first.y)) {
            (true, _) => vec![Point::new(first.x, centre.y)],
            (_, true) => vec![Point::new(centre.x, first.y)],
            _ if goes_on_upright => vec![centre, Point::new(first.x, centre.y)],
            _ => vec![centre, Point::new(centre.x, first.y)],
        }
    }

    /// Where a segment that starts within the bounds crosses the outline.
    fn crossing(&self, line: Segment) -> Point {
        let (centre, bounds) = (self.bounds.centre(), self.bounds);
        // `off` is how far the line passes from the centre, as a share of the way to the border.
        let reach = |off: f64| match self.kind {
            ShapeKind::Gateway => 1.0 - off.abs().min(1.0),
            kind if kind.is_event() => (1.0 - off * off).max(0.0).sqrt(),
            _ => 1.0,
        };
        if line.is_horizontal() && bounds.height > 0.0 {
            let half = reach(2.0 * (line.from.y - centre.y) / bounds.height) * bounds.width / 2.0;
            Point::new(centre.x + ((half * 2.0).round() / 2.0).copysign(line.to.x - line.from.x), line.from.y)
        } else if line.is_vertical() && bounds.width > 0.0 {
            let half = reach(2.0 * (line.from.x - centre.x) / bounds.width) * bounds.height / 2.0;
            Point::new(line.from.x, centre.y + ((half * 2.0).round() / 2.0).copysign(line.to.y - line.from.y))
        } else {
            line.clipped(bounds).map_or(line.from, |inner| inner.to.rounded())
        }
    }
}
