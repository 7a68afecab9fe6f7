//! Which edges get a new route, and how much of the old one it keeps.

use itertools::Itertools;

use super::axis::Axis;
use super::canvas::Canvas;
use crate::geometry::segments;
use crate::{EdgeId, EdgeKind, End, Point, Rect, RouteOptions, Scene, Segment, ShapeId, Side};

/// How much dearer a route may be for leaving and entering by the sides that the author chose.
const OTHER_SIDES: f64 = 80.0;
/// Centres that are no further out of line than this get a straight flow.
const SKEW: f64 = 4.0;

/// The sides by which a line leaves its source and enters its target, and the area that it covers.
pub(crate) fn wish_of(points: &[Point]) -> RouteOptions {
    let mut lines = segments(points).filter(|line| line.length() > 0.0);
    let side = |line: Segment| (line.bounds().width.min(line.bounds().height) <= 5.0).then(|| line.heading());
    RouteOptions {
        exit: lines.clone().next().and_then(side),
        entry: lines.next_back().and_then(side).map(Side::opposite),
        area: Rect::around(points.iter().copied().map(Rect::at)),
    }
}

impl Canvas {
    /// Takes an edge's line away until [`Self::settle`] gives it a new one.
    pub(crate) fn queue_route(&mut self, edge: EdgeId) {
        let wish = wish_of(&std::mem::take(&mut self[edge].waypoints));
        self.pending.entry(edge).or_insert(wish);
    }

    /// Queues for new routes the edges that run through a shape which they do not connect.
    pub(crate) fn unblock(&mut self, shape: ShapeId) {
        let Some(bounds) = self.at(shape) else { return };
        let is_own =
            |end: End| end.shape().is_some_and(|end| self[end].host != Some(shape) && self.is_part_of(end, shape));
        let crosses = |edge: EdgeId, area: Rect| self[edge].segments().any(|line| line.clipped(area).is_some());
        let is_blocked = |&edge: &EdgeId| {
            let is_handler = self[edge].source.shape().is_some_and(|source| self[source].host == Some(shape));
            crosses(edge, bounds.grown(if is_handler { -2.0 } else { 3.0 }))
                && !is_own(self[edge].source)
                && !is_own(self[edge].target)
        };
        self.lines().filter(is_blocked).collect::<Vec<_>>().into_iter().for_each(|edge| self.queue_route(edge));
    }

    /// Routes the pending edges whose ends are drawn: flows before associations, and short ones first.
    pub(crate) fn settle(&mut self) {
        self.route_ready();
        let adrift: Vec<_> = self.lines().filter(|&edge| self.has_lost_its_flow(edge)).collect();
        adrift.into_iter().for_each(|edge| self.queue_route(edge));
        self.route_ready();
    }

    fn route_ready(&mut self) {
        let span = |edge: EdgeId| {
            let [from, to] = [self[edge].source, self[edge].target].map(|end| self.end_at(end));
            let span = from?.centre().manhattan(to?.centre());
            (self.common_plane(edge) == self.plane).then_some((self[edge].kind as u8, span as u64, edge))
        };
        let mut ready: Vec<_> = self.pending.keys().filter_map(|&edge| span(edge)).collect();
        if ready.is_empty() {
            return;
        }
        ready.sort_unstable();
        let (mut scene, plane) = (Scene::new(self, self.plane), self.plane);
        for (.., edge) in ready {
            let wish = self.pending.remove(&edge).unwrap_or_default();
            if let Some(points) = self.best_route(&scene, edge, wish) {
                let record = &mut self[edge];
                (record.plane, record.waypoints, record.broken) = (plane, points, false);
                scene.update(self, edge.into());
            }
        }
    }

    /// The bounds of an edge's end. A lifted node has none; its expanded sub-process must not stand in for it.
    fn end_at(&self, end: End) -> Option<Rect> {
        let shown = end.shape().and_then(|shape| self.visible(shape, self.plane).filter(|&shown| shown != shape));
        self.end_bounds(end, self.plane).filter(|_| shown.is_none_or(|shown| !self[shown].expanded))
    }

    /// Where a loop runs back through nodes, flows leave them on the left and enter on the right.
    fn against_the_flow(&self, edge: EdgeId, wish: RouteOptions) -> Option<RouteOptions> {
        let (source, target) = self[edge].shapes().filter(|_| self[edge].kind == EdgeKind::Sequence)?;
        let (from, to) = self.at(source).zip(self.at(target)).filter(|(from, to)| to.centre().x < from.x)?;
        let earlier = self.drawn_of(self.links().incoming(self, source).map(|(_, node)| node));
        let later = self.drawn_of(self.links().outgoing(self, target).map(|(_, node)| node));
        let comes_back = earlier.map(|(_, node)| node.centre().x > from.right()).all_equal_value() == Ok(true);
        let goes_back = later.map(|(_, node)| node.centre().x < to.x).all_equal_value() == Ok(true);
        let (exit, entry) = (comes_back.then_some(Side::Left), goes_back.then_some(Side::Right));
        Some(RouteOptions { exit: wish.exit.or(exit), entry: wish.entry.or(entry), ..wish })
    }

    fn best_route(&self, scene: &Scene, edge: EdgeId, wish: RouteOptions) -> Option<Vec<Point>> {
        let wish = self.against_the_flow(edge, wish).unwrap_or(wish);
        if let Some(line) = self.nearly_straight(edge, wish).filter(|line| scene.penalty(self, edge, line) < 300.0) {
            return Some(line.to_vec());
        }
        let route = |wish| scene.route(self, edge, wish).map(|route| route.points);
        let free = RouteOptions { area: wish.area, ..RouteOptions::default() };
        if !self[edge].kind.is_flow() || (wish.exit.is_none() && wish.entry.is_none()) {
            return route(free);
        }
        let as_wished = route(wish)?;
        if as_wished.len() <= 3 && scene.penalty(self, edge, &as_wished) == 0.0 {
            return Some(as_wished);
        }
        let is_better =
            |other: &Vec<Point>| scene.cost(self, edge, other) + OTHER_SIDES < scene.cost(self, edge, &as_wished);
        route(free).filter(is_better).or(Some(as_wished))
    }

    /// Hand-drawn rows are often a pixel or two out of line, which is no reason for two bends.
    fn nearly_straight(&self, edge: EdgeId, wish: RouteOptions) -> Option<[Point; 2]> {
        let (source, target) = self[edge].shapes().filter(|_| self[edge].kind == EdgeKind::Sequence)?;
        let (from, to) = self.at(source).zip(self.at(target)).filter(|_| self[source].host.is_none())?;
        let side = Segment::new(from.centre(), to.centre()).heading();
        let across = if side.faces_sideways() { Axis::Y } else { Axis::X };
        let (exit, entry) = (from.port(side), to.port(side.opposite()));
        let skew = across.of(entry - exit);
        let is_wanted = side == Side::Right || wish.exit == Some(side) || wish.entry == Some(side.opposite());
        let line = match across.length(from) <= across.length(to) {
            true => [exit, entry - across.step(skew)],
            false => [exit + across.step(skew), entry],
        };
        // Both points take one and the same number, which sums of fractions need not give.
        let level = |point: Point| match across {
            Axis::X => Point::new(line[0].x, point.y),
            Axis::Y => Point::new(point.x, line[0].y),
        };
        (is_wanted && skew.abs() <= SKEW && !from.grown(2.0).overlaps(to)).then(|| line.map(level))
    }

    /// Whether the edge is an association that ends at a flow, and that flow was rerouted away from it.
    fn has_lost_its_flow(&self, edge: EdgeId) -> bool {
        let record = &self[edge];
        let ends = [(record.source, record.waypoints.first()), (record.target, record.waypoints.last())];
        ends.into_iter().any(|end| match end {
            (End::Edge(flow), Some(&point)) if self.has_line(flow) => {
                self[flow].waypoints != self.setting.start[flow].waypoints
                    && self[flow].segments().all(|line| line.nearest(point).distance(point) > 5.0)
            }
            _ => false,
        })
    }
}
