//! Repairs of single problems, for quick fixes and as the last step of every edit.

use super::axis::{Axis, lowest_by};
use super::canvas::Canvas;
use super::region::Region;
use super::room::{LEAST_GAP, LEAST_MARGIN};
use super::spots::{SpotFinder, Spots};
use super::sweep::Sweep;
use crate::metrics::{Problem, ProblemKind};
use crate::sizes::POOL_GAP;
use crate::{EdgeId, Item, Point, Rect, RouteOptions, ShapeId, ShapeKind, Side};

/// How many of the problems that an edit has caused it tries to repair.
const ROUNDS: usize = 12;

/// One way to go about a problem.
#[derive(Debug, Clone, Copy)]
enum Remedy {
    /// Brings the ends of a line back to their shapes, and keeps its bends.
    Redock(EdgeId),
    /// Makes the slightly slanted segments of a line level or upright.
    Square(EdgeId),
    Reroute(EdgeId),
    RerouteBoth(EdgeId, EdgeId),
    Move(ShapeId),
    /// Grows the frame around a shape that sticks out of it.
    Enclose(ShapeId),
    /// Separates two frames that overlap.
    Part(ShapeId, ShapeId),
    /// Makes a lane reach the border of its pool.
    Tile(ShapeId, ShapeId, Side),
    Straighten(EdgeId),
}

impl Canvas {
    /// Repairs the hard defects and crossings that the drawing did not have, where that makes it better.
    pub(crate) fn tidy_up(&mut self) {
        let mut tried = Vec::new();
        self.settle();
        let mut problems = self.new_problems();
        while tried.len() < ROUNDS {
            let is_worth = |it: &&Problem| it.kind.is_hard() || (it.kind == ProblemKind::Crossings && tried.len() < 3);
            let Some(problem) = problems.iter().filter(is_worth).find(|it| !tried.contains(&it.key())) else { break };
            tried.push(problem.key());
            let price: f64 = problems.iter().map(|problem| self.price(problem)).sum();
            if self.mend(problem, price, true) {
                problems = self.new_problems();
            }
        }
    }

    /// Applies the best remedy that removes a problem and leaves new problems of less than `price`.
    pub(crate) fn mend(&mut self, problem: &Problem, price: f64, may_move_shapes: bool) -> bool {
        let (key, mut best) = (problem.key(), None::<(f64, Self)>);
        for (rank, remedy) in self.remedies(problem, may_move_shapes).into_iter().enumerate() {
            let trial = self.attempt(|canvas| canvas.apply(remedy));
            let is_gone = trial.problems.iter().all(|other| other.key() != key);
            let is_whole = trial.canvas.pending.len() <= self.pending.len();
            let cost = trial.defects + self.disturbance(&trial.canvas) + rank as f64 * 50.0;
            if is_gone && is_whole && trial.defects < price && best.as_ref().is_none_or(|best| cost < best.0) {
                best = Some((cost, trial.canvas));
                if trial.defects == 0.0 && rank == 0 {
                    break;
                }
            }
        }
        best.map(|(_, canvas)| self.adopt(canvas)).is_some()
    }

    fn remedies(&self, problem: &Problem, may_move_shapes: bool) -> Vec<Remedy> {
        use {Item::Edge, Item::Shape, ProblemKind as Kind, Remedy::*};
        let is_new = |shape: ShapeId| self.setting.start[shape].bounds.is_none();
        match (problem.kind, problem.items.as_slice()) {
            (Kind::DetachedEdge, &[Edge(edge), ..]) => vec![Redock(edge), Reroute(edge)],
            (Kind::Diagonal, &[Edge(edge)]) => vec![Square(edge), Reroute(edge)],
            (Kind::Through, &[Edge(edge), Shape(shape)]) if may_move_shapes => vec![Reroute(edge), Move(shape)],
            (Kind::BackwardFlow, &[Edge(edge), ..]) => vec![Straighten(edge)],
            (_, &[Edge(first), Edge(second), ..]) => vec![Reroute(second), Reroute(first), RerouteBoth(first, second)],
            (_, &[Edge(edge), ..]) => vec![Reroute(edge)],
            (Kind::Overlaps, &[Shape(first), Shape(second)]) => {
                let is_lighter = is_new(first) || (!self[first].kind.is_flow_node() && !is_new(second));
                if is_lighter { vec![Move(first), Move(second)] } else { vec![Move(second), Move(first)] }
            }
            (Kind::FrameOverlap, &[Shape(first), Shape(second)]) if self[first].is_open() => {
                vec![Move(second), Move(first)]
            }
            (Kind::FrameOverlap, &[Shape(first), Shape(second)]) => vec![Part(first, second)],
            (Kind::LaneGap, &[Shape(lane), Shape(pool)]) => {
                vec![Tile(lane, pool, if problem.detail == Some("top") { Side::Top } else { Side::Bottom })]
            }
            (Kind::FrameIntrusion, &[Shape(shape), _]) => vec![Move(shape)],
            (Kind::OutsidePool | Kind::OutsideSub | Kind::OutsideLane, &[Shape(shape), Shape(frame)]) => {
                let is_near = self.at(shape).zip(self.at(frame)).is_some_and(|(a, b)| b.grown(2.0).overlaps(a));
                if is_near { vec![Enclose(shape), Move(shape)] } else { vec![Move(shape)] }
            }
            _ => Vec::new(),
        }
    }

    fn apply(&mut self, remedy: Remedy) {
        match remedy {
            Remedy::Redock(edge) => self.redock(edge),
            Remedy::Square(edge) => self.square(edge),
            Remedy::Reroute(edge) => self.reroute(edge),
            Remedy::RerouteBoth(first, second) => [first, second].into_iter().for_each(|edge| self.reroute(edge)),
            Remedy::Move(shape) => self.move_clear(shape),
            Remedy::Enclose(shape) => self.enclose(shape),
            Remedy::Part(first, second) => self.part(first, second),
            Remedy::Tile(lane, pool, side) => self.tile(lane, pool, side),
            Remedy::Straighten(edge) => self.straighten(edge),
        }
    }

    pub(crate) fn reroute(&mut self, edge: EdgeId) {
        self[edge].waypoints.clear();
        self.pending.insert(edge, RouteOptions::default());
    }

    fn redock(&mut self, edge: EdgeId) {
        let ends = [self[edge].source, self[edge].target].map(|end| self.end_bounds(end, self.plane));
        let mut points = self[edge].waypoints.clone();
        for bounds in ends {
            if let (Some(bounds), [end, next, ..]) = (bounds, points.as_mut_slice())
                && !bounds.grown(LEAST_MARGIN).contains(*end)
            {
                *end = bounds.clamp(*next);
                if end == next || (end.x != next.x && end.y != next.y) {
                    return;
                }
            }
            points.reverse();
        }
        self[edge].waypoints = points;
    }

    fn square(&mut self, edge: EdgeId) {
        let mut points = self[edge].waypoints.clone();
        for index in 1..points.len() {
            let (from, to) = (points[index - 1], points[index]);
            let axis = if (to.x - from.x).abs() < (to.y - from.y).abs() { Axis::X } else { Axis::Y };
            if axis.of(to - from).abs() <= 5.0 {
                points[index] = if axis == Axis::X { Point::new(from.x, to.y) } else { Point::new(to.x, from.y) };
            }
        }
        self[edge].waypoints = points;
    }

    /// Moves a shape to the nearest free place in its own frame.
    pub(crate) fn move_clear(&mut self, shape: ShapeId) {
        let Some(old) = self.at(shape) else { return };
        if let Some(host) = self[shape].host.and_then(|host| self.at(host)) {
            let side = if host.nearest_side(old.centre()) == Side::Top { Side::Top } else { Side::Bottom };
            let lifted = self.lift(&[shape]);
            return self.place_boundary_event(shape, &lifted, &[side, side.opposite()]);
        }
        let lifted = self.lift(&[shape]);
        let finder = SpotFinder::new(self, shape, &lifted);
        let (spots, below) = (finder.near(old), finder.below);
        self.put_on_best_spot(&lifted, below, spots);
    }

    fn enclose(&mut self, shape: ShapeId) {
        let Some(bounds) = self.at(shape) else { return };
        let region = self.home_of(self[shape].host.unwrap_or(shape), bounds.centre().y);
        let Some(body) = self.body(region) else { return };
        for axis in Axis::BOTH {
            let missing = axis.end(bounds) - axis.end(body);
            if let Some(frame) = region.frame(axis).filter(|_| missing > 0.0 && axis.middle(bounds) <= axis.end(body)) {
                self.extend(frame, axis, (missing + LEAST_GAP).ceil());
            }
        }
    }

    fn part(&mut self, first: ShapeId, second: ShapeId) {
        let Some((a, b)) = self.at(first).zip(self.at(second)) else { return };
        let Some(common) = a.intersection(b) else { return };
        let axis = if common.width < common.height { Axis::X } else { Axis::Y };
        let ((upper, above), (lower, below)) =
            if axis.middle(a) <= axis.middle(b) { ((first, a), (second, b)) } else { ((second, b), (first, a)) };
        let depth = axis.end(above) - axis.start(below);
        if self[lower].kind == ShapeKind::Lane {
            return self.reshape(upper, axis.widened(above, 0.0, -depth.min(axis.length(above) - 1.0)));
        }
        let sweep = Sweep::new(axis, axis.end(above), (depth + POOL_GAP / 2.0).ceil());
        self.sweep(&[None], sweep, |_, id, bounds| {
            id == lower || (id != upper && axis.start(bounds) >= axis.start(below))
        });
    }

    fn tile(&mut self, lane: ShapeId, pool: ShapeId, side: Side) {
        let Some((old, outer)) = self.at(lane).zip(self.at(pool)) else { return };
        let (from, by) = (old.port(side).y, outer.port(side).y - old.port(side).y);
        for (id, bounds) in self.lanes_in(Some(pool)).collect::<Vec<_>>() {
            let (before, after) = if side == Side::Top { (-by, 0.0) } else { (0.0, by) };
            if (bounds.port(side).y - from).abs() <= 1.0 && bounds.height + before + after > 0.0 {
                self.reshape(id, Axis::Y.widened(bounds, before, after));
            }
        }
    }
}

impl SpotFinder<'_> {
    /// Places in the shape's own frame near `old`: above and below, to either side, and with room made.
    pub(crate) fn near(&self, old: Rect) -> Spots {
        let region: Region = self.region(old.centre().y);
        let body = self.canvas.body(region);
        let left = body.map_or(old.x, |body| old.x.min(body.right() - LEAST_GAP - old.width).max(body.x + LEAST_GAP));
        let (first, last) = self.row_limits(region);
        let row = if body.is_some() { old.centre().y.min(last).max(first) } else { old.centre().y };
        let mut spots = if self.is_at_home(old.centre().y) { Spots::new() } else { self.in_own_lane(left, row) };
        let mut add = |rect: Rect, penalty: f64| {
            spots.push((
                penalty + rect.centre().manhattan(Point::new(left + old.width / 2.0, row)) / 2.0,
                self.spot(rect, region),
            ));
        };
        for down in [true, false] {
            add(self.rect(left, self.free_row_in(region, left, 0.0, row, down)), 40.0);
        }
        for sign in [1.0, -1.0] {
            let along = (1..40).map(|step| left + sign * 10.0 * f64::from(step));
            let mut inside = along.filter(|&left| body.is_none_or(|body| left >= body.x + LEAST_MARGIN));
            inside
                .find(|&left| self.is_clear_of_shapes(self.rect(left, row)))
                .into_iter()
                .for_each(|left| add(self.rect(left, row), 0.0));
        }
        let covered = self.obstacles.iter().filter(|it| it.shape().is_some() && it.rect.overlaps(self.rect(left, row)));
        let behind = lowest_by(covered, |it| -it.rect.right()).map(|it| it.rect);
        spots.extend(behind.map(|behind| (100.0, self.in_row(behind, 0.0, row))));
        spots
    }

    fn is_clear_of_shapes(&self, rect: Rect) -> bool {
        !self
            .obstacles
            .iter()
            .any(|it| it.shape().is_some() && it.rect.overlaps(rect.grown_by(LEAST_GAP + 10.0, LEAST_MARGIN)))
    }
}
