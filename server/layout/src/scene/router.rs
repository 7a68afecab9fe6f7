//! The orthogonal router: the cheapest way between any two ports, by length, bends and hazards.

use super::Scene;
use super::grid::Grid;
use super::hazards::{BEND, RoutedEdge, Zone};
use super::ports::Port;
use crate::geometry::{segments, simplify};
use crate::{Drawing, EdgeId, Point, Rect, Segment, Side};

/// How far beyond its ends a route is sought: first near them, then further if that was blocked.
const REACHES: [f64; 2] = [130.0, 600.0];

/// What the caller asks of a route.
#[derive(Debug, Clone, Copy, Default)]
pub struct RouteOptions {
    /// The side of the source to leave by.
    pub exit: Option<Side>,
    /// The side of the target to enter by.
    pub entry: Option<Side>,
    /// An area to search as well as the surroundings of the ends.
    pub area: Option<Rect>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Route {
    /// At least two distinct points, and no redundant one.
    pub(crate) points: Vec<Point>,
    /// The length, plus a price for each bend, crossing, overlap and awkward port.
    pub(crate) cost: f64,
    /// The work that the search took, for callers that bound theirs.
    pub(crate) steps: usize,
}

impl Scene {
    /// The best route for an edge, whatever waypoints it has now; none if an end is not drawn on
    /// this plane. It runs through a shape only where there is no way around. An association is one
    /// straight line where that is clear.
    pub(crate) fn route(&self, drawing: &Drawing, edge: EdgeId, wish: RouteOptions) -> Option<Route> {
        let routed = RoutedEdge::new(self, drawing, edge)?;
        let direct = direct_line(&routed, wish);
        let direct_cost = |line: Segment| line.length() + slant(line) + routed.penalty(self, &[line.from, line.to]);
        if let Some(line) =
            direct.filter(|&line| slant(line) == 0.0 && routed.penalty(self, &[line.from, line.to]) == 0.0)
        {
            return Some(Route { points: vec![line.from, line.to], cost: line.length(), steps: 1 });
        }
        let (exits, entries) = (routed.ports(self, 0, wish.exit), routed.ports(self, 1, wish.entry));
        let mut best: Option<Route> = None;
        let mut steps = 0;
        for reach in REACHES {
            let area = Rect::around(surroundings(&routed).into_iter().chain(wish.area))?.grown(reach);
            let Some(route) =
                Grid::new(self, &routed, area, &exits, &entries).and_then(|grid| grid.search(&exits, &entries))
            else {
                break;
            };
            steps += route.steps;
            let length: f64 = segments(&route.points).map(Segment::length).sum();
            let blocked = route.cost - length >= Zone::Shape.cost().0;
            best = Some(route);
            if !blocked {
                break;
            }
        }
        let mut route = best.filter(|route| route.points.len() >= 2).or_else(|| unchecked_route(&exits, &entries))?;
        // A slanted association that crosses no more than a winding one is easier to follow.
        if let Some(line) = direct.filter(|_| !routed.kind.is_flow()) {
            let cost = direct_cost(line);
            if cost <= route.cost {
                route = Route { points: vec![line.from, line.to], cost, steps };
            }
        }
        Some(Route { steps, ..route })
    }

    /// What these points would cost an edge beyond their length and bends: 0 if they keep clear of
    /// shapes, labels and other lines, and stay in the edge's frame.
    pub(crate) fn penalty(&self, drawing: &Drawing, edge: EdgeId, points: &[Point]) -> f64 {
        RoutedEdge::new(self, drawing, edge).map_or(0.0, |routed| routed.penalty(self, points))
    }

    /// The penalty that these points are likely to have once they are led around shapes; if that
    /// is above `limit`, perhaps only a part of it.
    pub(crate) fn forecast(&self, drawing: &Drawing, edge: EdgeId, points: &[Point], limit: f64) -> f64 {
        RoutedEdge::new(self, drawing, edge).map_or(0.0, |routed| routed.forecast(self, points, limit))
    }

    /// An association as one straight line, and its forecast.
    pub(crate) fn straight(&self, drawing: &Drawing, edge: EdgeId) -> Option<(Segment, f64)> {
        let routed = RoutedEdge::new(self, drawing, edge)?;
        let line = direct_line(&routed, RouteOptions::default())?;
        Some((line, slant(line) + routed.forecast(self, &[line.from, line.to], f64::MAX)))
    }

    /// The cost of these points, to compare them with other points for the same edge.
    pub(crate) fn cost(&self, drawing: &Drawing, edge: EdgeId, points: &[Point]) -> f64 {
        let length: f64 = segments(points).map(Segment::length).sum();
        length + BEND * points.len().saturating_sub(2) as f64 + self.penalty(drawing, edge, points)
    }
}

/// A short slanted association is usual, but a long one cuts across the picture.
fn slant(line: Segment) -> f64 {
    const SHORT: f64 = 180.0;
    if line.is_horizontal() || line.is_vertical() { 0.0 } else { 2.0 * (line.length() - SHORT).max(0.0) }
}

/// The areas around the two ends that a search has to cover. Of a pool, which is long, it is only the point that faces
/// the other end.
fn surroundings(routed: &RoutedEdge<'_>) -> [Rect; 2] {
    [0, 1].map(|end| {
        let (own, other) = (routed.ends[end], routed.ends[1 - end]);
        let is_pool = routed.shapes[end].is_some_and(|shape| routed.drawing[shape].kind == crate::ShapeKind::Pool);
        if is_pool { Rect::at(own.clamp(other.centre())) } else { own }
    })
}

/// The single segment that would be best if nothing were in its way.
fn direct_line(routed: &RoutedEdge<'_>, wish: RouteOptions) -> Option<Segment> {
    let [from, to] = routed.ends;
    if from.intersection(to).is_some() {
        return None;
    }
    let on_host = routed.shapes.iter().flatten().any(|&shape| routed.drawing[shape].host.is_some());
    let line = if routed.kind.is_flow() {
        let side = routed.upright(Side::Right);
        let line = Segment::new(from.port(side), to.port(side.opposite()));
        let straight = (line.is_horizontal() || line.is_vertical()) && line.heading() == side;
        Some(line).filter(|_| straight && routed.kind == crate::EdgeKind::Sequence)?
    } else {
        slanted_line(routed)
    };
    let granted = wish.exit.is_none_or(|side| side == line.heading())
        && wish.entry.is_none_or(|side| side.opposite() == line.heading());
    let handler = on_host && routed.shapes.iter().flatten().all(|&shape| routed.drawing[shape].kind.is_flow_node());
    (granted && !handler && line.from != line.to).then_some(line)
}

/// A line between the borders that is level or upright where the boxes face each other.
fn slanted_line(routed: &RoutedEdge<'_>) -> Segment {
    let dock = |end: usize, towards: Point| {
        let bounds = routed.ends[end];
        let kind = routed.shapes[end].map(|shape| routed.drawing[shape].kind);
        let offset = towards - bounds.centre();
        let (x, y) = (offset.x.abs() / (bounds.width / 2.0), offset.y.abs() / (bounds.height / 2.0));
        let reach = match kind {
            Some(crate::ShapeKind::Gateway) => x + y,
            Some(kind) if kind.is_event() => x.hypot(y),
            // The bracket of an annotation is on its left, and the rest of its border is unseen.
            Some(crate::ShapeKind::Annotation) if towards.x < bounds.right() => {
                return Rect { width: bounds.width.min(10.0), ..bounds }.clamp(towards).rounded();
            }
            _ if towards.x < bounds.x + 10.0 || towards.x > bounds.right() - 10.0 || bounds.width <= 50.0 => x.max(y),
            _ => return bounds.clamp(towards).rounded(),
        };
        if reach.is_normal() {
            Segment::new(bounds.centre(), towards).at(1.0 / reach).rounded()
        } else {
            bounds.centre()
        }
    };
    let small = usize::from(routed.ends[1].width < routed.ends[0].width);
    let is_note =
        |end: usize| routed.shapes[end].is_some_and(|shape| routed.drawing[shape].kind == crate::ShapeKind::Annotation);
    let first = (0..2).find(|&end| is_note(end)).unwrap_or(small);
    let aim = dock(first, routed.ends[1 - first].grown(-10.0).clamp(routed.ends[first].centre()));
    let far = dock(1 - first, if is_note(first) { aim } else { routed.ends[first].centre() });
    let near = if is_note(first) { aim } else { dock(first, far) };
    if first == 0 { Segment::new(near, far) } else { Segment::new(far, near) }
}

/// A plain route between the best ports, for an area too crowded to search.
fn unchecked_route(exits: &[Port], entries: &[Port]) -> Option<Route> {
    let pairs = exits.iter().flat_map(|exit| entries.iter().map(move |entry| (exit, entry)));
    let priced = pairs.filter(|(exit, entry)| exit.point != entry.point);
    let priced =
        priced.map(|(exit, entry)| (exit.cost + entry.cost + exit.stub().manhattan(entry.stub()), exit, entry));
    let (cost, exit, entry) = priced.min_by(|a, b| a.0.total_cmp(&b.0))?;
    let mut points =
        vec![exit.point, exit.stub(), Point::new(exit.stub().x, entry.stub().y), entry.stub(), entry.point];
    simplify(&mut points);
    Some(Route { points, cost, steps: 1 })
}
