//! Where an edge may dock at each of its ends, and how much each place is disliked.

use super::hazards::{CLEARANCE, RoutedEdge};
use super::{Scene, Thing};
use crate::{EdgeKind, Point, Rect, ShapeKind, Side};

const OCCUPIED_SIDE: f64 = 100.0;
/// The penalty for a point where another flow already runs the other way.
const OPPOSED: f64 = 900.0;
const OFF_CENTRE: f64 = 70.0;

#[derive(Debug, Clone, Copy)]
pub(super) struct Port {
    pub(super) point: Point,
    pub(super) side: Side,
    pub(super) cost: f64,
}

impl Port {
    /// Where a route may first turn.
    pub(super) fn stub(self) -> Point {
        self.point.towards(self.side, CLEARANCE)
    }
}

impl RoutedEdge<'_> {
    /// The ports at the source (`end` 0) or the target (1), on the `wanted` side only if one is given.
    pub(super) fn ports(&self, scene: &Scene, end: usize, wanted: Option<Side>) -> Vec<Port> {
        let bounds = self.ends[end];
        let docked = self.docked(scene, end);
        let mut ports = Vec::new();
        for side in Side::ALL.into_iter().filter(|&side| wanted.is_none_or(|wanted| wanted == side)) {
            let is_pool = self.kind_at(end) == Some(ShapeKind::Pool);
            let occupied = !is_pool && docked.iter().any(|&(point, _)| bounds.nearest_side(point) == side);
            let cost = self.side_cost(end, side) + if occupied { OCCUPIED_SIDE } else { 0.0 };
            for (point, extra) in self.points_on(end, side) {
                let opposed =
                    docked.iter().any(|&(theirs, their_end)| their_end != end && theirs.manhattan(point) < 4.0);
                ports.push(Port { point, side, cost: cost + extra + if opposed { OPPOSED } else { 0.0 } });
            }
        }
        ports
    }

    fn kind_at(&self, end: usize) -> Option<ShapeKind> {
        self.shapes[end].map(|shape| self.drawing[shape].kind)
    }

    /// Where other edges dock at this end's shape, and with which of their ends.
    fn docked(&self, scene: &Scene, end: usize) -> Vec<(Point, usize)> {
        let mut docked = Vec::new();
        let Some(shape) = self.shapes[end].filter(|_| self.kind_at(end) != Some(ShapeKind::Pool)) else {
            return docked;
        };
        scene.search(self.ends[end].grown(2.0), |thing| {
            let Thing::Line(other, line) = thing else { return };
            let edge = &self.drawing[other];
            if other != self.id && edge.source.shape() == Some(shape) && edge.waypoints.first() == Some(&line.from) {
                docked.push((line.from, 0));
            }
            if other != self.id && edge.target.shape() == Some(shape) && edge.waypoints.last() == Some(&line.to) {
                docked.push((line.to, 1));
            }
        });
        docked
    }

    fn side_cost(&self, end: usize, side: Side) -> f64 {
        let host = self.shapes[end].and_then(|shape| self.drawing[self.drawing[shape].host?].bounds);
        if let Some(host) = host {
            return if host.nearest_side(self.ends[end].centre()) == side { 0.0 } else { 500.0 };
        }
        let along = if end == 0 { Side::Right } else { Side::Left };
        match (self.kind, self.upright(side)) {
            (EdgeKind::Message, Side::Left | Side::Right) => 200.0,
            (EdgeKind::Sequence, side) if side == along => 0.0,
            (EdgeKind::Sequence, side) if side == along.opposite() => 260.0,
            (EdgeKind::Sequence, side) => {
                let unusual = if self.kind_at(end) == Some(ShapeKind::Gateway) { 0.0 } else { 60.0 };
                unusual + if side == Side::Top { 10.0 } else { 0.0 }
            }
            _ => 0.0,
        }
    }

    /// Round and pointed shapes have one port a side. Boxes also dock off the middle, best in line with the other end.
    fn points_on(&self, end: usize, side: Side) -> Vec<(Point, f64)> {
        let (bounds, kind) = (self.ends[end], self.kind_at(end));
        let middle = bounds.port(side);
        if kind.is_none_or(|kind| kind.is_event() || kind == ShapeKind::Gateway) {
            return vec![(middle, 0.0)];
        }
        let flat = |rect: Rect| if side.faces_sideways() { rect.transposed() } else { rect };
        let (own, other) = (flat(bounds), flat(self.ends[1 - end]));
        let is_pool = kind == Some(ShapeKind::Pool);
        let step = (own.width / 4.0).min(30.0).round();
        let (centre, facing) = (own.centre().x, other.centre().x);
        let mut places = vec![(centre, 0.0), (facing, if is_pool { 0.0 } else { OFF_CENTRE })];
        if own.width > 200.0 {
            let around = other.width / 2.0 + 2.0 * CLEARANCE;
            places.extend(
                [-around, -25.0, 25.0, around].map(|offset| (facing + offset, if is_pool { 0.0 } else { OFF_CENTRE })),
            );
            places.extend([own.x + 45.0, own.right() - 20.0].map(|place| (place, OFF_CENTRE)));
        }
        places.extend([-step, step].map(|offset| (centre + offset, OFF_CENTRE)));
        if own.width >= 100.0 {
            places.extend([own.x + 12.0, own.right() - 12.0].map(|place| (place, 2.0 * OFF_CENTRE)));
        }
        let on_side = places
            .into_iter()
            .filter(|&(place, _)| place == centre || (own.x + 10.0..=own.right() - 10.0).contains(&place));
        let point =
            |place| if side.faces_sideways() { Point::new(middle.x, place) } else { Point::new(place, middle.y) };
        on_side.map(|(place, cost)| (point(place), cost)).collect()
    }
}
