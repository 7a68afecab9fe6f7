//! What an edge has to avoid on a plane, and what it costs to meet each such thing.

use super::{Scene, Thing};
use crate::geometry::segments;
use crate::{Drawing, EdgeId, EdgeKind, End, Item, Point, Rect, Segment, ShapeId, ShapeKind, Side, sizes};

/// How far a route keeps from shapes, and runs straight at each end.
pub(super) const CLEARANCE: f64 = 15.0;
/// Parallel lines nearer than this read as one.
pub(super) const LINE_SPACING: f64 = 9.0;

/// How much of its last segment a flow may share with another into the same gateway or event.
pub(crate) const HOOK: f64 = 20.0;

pub(crate) const BEND: f64 = 150.0;
/// The price of running through a shape.
pub(crate) const BLOCKED: f64 = 6000.0;
/// What the way around a shape is guessed to cost.
const DETOUR: f64 = 500.0;
/// The price of crossing a line. It is more than the two bends of a detour.
pub(super) const CROSSING: f64 = 450.0;

/// A kind of area that a route would rather not be in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Zone {
    Shape,
    /// A pool that holds neither end.
    ForeignPool,
    /// Outside the edge's pool or sub-process, or on the name of a pool or lane.
    OutsideFrame,
    /// On or beside another line, or a frame's border, in its direction.
    Overlap,
    /// Within [`CLEARANCE`] of a shape.
    Near,
    OutsideLane,
    Text,
    /// Within twice [`CLEARANCE`] of a shape; it only draws routes to the middle of a gap.
    Close,
}

impl Zone {
    pub(super) const ALL: [Self; 8] = [
        Self::Shape,
        Self::ForeignPool,
        Self::OutsideFrame,
        Self::Overlap,
        Self::Near,
        Self::OutsideLane,
        Self::Text,
        Self::Close,
    ];

    pub(super) const fn bit(self) -> u8 {
        1 << self as u8
    }

    /// The cost of entering, and of each pixel inside.
    pub(super) const fn cost(self) -> (f64, f64) {
        match self {
            Self::Shape => (BLOCKED, 20.0),
            Self::ForeignPool => (900.0, 1.0),
            Self::OutsideFrame => (1500.0, 2.0),
            Self::Overlap => (600.0, 2.0),
            Self::Near => (160.0, 2.0),
            Self::OutsideLane => (120.0, 0.2),
            Self::Text => (120.0, 0.5),
            Self::Close => (0.0, 0.125),
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Hazard {
    /// A shape to go around.
    Solid(Rect),
    Area(Zone, Rect),
    /// A border, which may be crossed but not followed.
    Border(Segment),
    /// Another edge, and what it costs to cross it.
    Line(Segment, f64),
}

/// An edge that is being routed.
pub(super) struct RoutedEdge<'a> {
    pub(super) drawing: &'a Drawing,
    pub(super) id: EdgeId,
    pub(super) kind: EdgeKind,
    /// The visible shapes at its source and its target.
    pub(super) shapes: [Option<ShapeId>; 2],
    pub(super) ends: [Rect; 2],
    /// Whether flow runs downwards here.
    pub(super) vertical: bool,
    /// The frame and the lane that the edge should stay in, each with the zone that it enters by leaving.
    pub(super) confines: [Option<(Zone, Rect)>; 2],
}

impl<'a> RoutedEdge<'a> {
    pub(super) fn new(scene: &Scene, drawing: &'a Drawing, id: EdgeId) -> Option<Self> {
        let (edge, plane) = (&drawing[id], scene.plane);
        let ends = [drawing.end_bounds(edge.source, plane)?, drawing.end_bounds(edge.target, plane)?];
        let shapes = [edge.source, edge.target].map(|end| drawing.visible(end.shape()?, plane));
        let vertical = shapes.iter().flatten().any(|&shape| !drawing[drawing[shape].pool.unwrap_or(shape)].horizontal);
        let mut confines = [None; 2];
        if let [Some(source), Some(target)] = shapes {
            let common =
                |of: &dyn Fn(ShapeId) -> Option<ShapeId>| of(source).filter(|&frame| of(target) == Some(frame));
            let frame = common(&|shape| drawing.frame_of(shape.into()));
            let lane = common(&|shape| drawing.lane_of(shape));
            confines = [(Zone::OutsideFrame, frame), (Zone::OutsideLane, lane)]
                .map(|(zone, frame)| Some((zone, drawing.bounds_on(frame?, plane)?)));
        }
        Some(Self { drawing, id, kind: edge.kind, shapes, ends, vertical, confines })
    }

    pub(super) fn hazards(&self, scene: &Scene, area: Rect, mut visit: impl FnMut(Hazard)) {
        let mut borders = 0;
        scene.search(area, |thing| match thing {
            Thing::Shape(id, bounds) => self.shape_hazards(id, bounds, &mut |hazard| {
                borders += usize::from(matches!(hazard, Hazard::Border(_)));
                visit(hazard);
            }),
            Thing::Line(other, line) if other != self.id && !self.may_share(other, line) => {
                let line = self.off_the_trunk(other, line);
                // A dotted line is easily told from the flow that it crosses.
                let both_flows = self.kind.is_flow() && self.drawing[other].kind.is_flow();
                visit(Hazard::Line(
                    self.without_hook(other, line),
                    if both_flows { CROSSING } else { CROSSING * 0.75 },
                ));
            }
            Thing::Text(owner, bounds) if owner != Item::Edge(self.id) => {
                visit(Hazard::Area(Zone::Text, bounds.grown(2.0)))
            }
            Thing::Line(..) | Thing::Text(..) => {}
        });
        scene.count_steps(borders);
    }

    fn shape_hazards(&self, id: ShapeId, bounds: Rect, visit: &mut impl FnMut(Hazard)) {
        let (drawing, shape) = (self.drawing, &self.drawing[id]);
        let holds = |end: Rect| end != bounds && bounds.contains_strictly(end.centre());
        let holds_end = (0..2).any(|end| {
            holds(self.ends[end]) && self.shapes[end].is_none_or(|end| drawing[end].host != Some(id) && end != id)
        });
        match shape.kind {
            ShapeKind::Lane | ShapeKind::Group => {}
            ShapeKind::Pool if !holds_end && !self.shapes.contains(&Some(id)) => {
                visit(Hazard::Area(Zone::ForeignPool, bounds))
            }
            _ if shape.is_frame() && holds_end => {}
            _ => return visit(Hazard::Solid(bounds)),
        }
        if matches!(shape.kind, ShapeKind::Pool | ShapeKind::Lane) {
            let header = if shape.horizontal {
                Rect { width: sizes::HEADER, ..bounds }
            } else {
                Rect { height: sizes::HEADER, ..bounds }
            };
            visit(Hazard::Area(Zone::OutsideFrame, header.grown(1.0)));
        }
        let (near, far) = (bounds.origin(), bounds.origin() + Point::new(bounds.width, bounds.height));
        for corner in [Point::new(near.x, far.y), Point::new(far.x, near.y)] {
            visit(Hazard::Border(Segment::new(near, corner)));
            visit(Hazard::Border(Segment::new(corner, far)));
        }
    }

    /// Branches share a trunk at their gateway, and each turns off it at a corner. This shortens the line at that
    /// corner, so that passing it on the trunk does not count as a crossing.
    fn off_the_trunk(&self, other: EdgeId, mut line: Segment) -> Segment {
        const CORNER: f64 = 2.0;
        let mut lines = self.drawing[other].segments();
        if lines.len() < 2 || line.length() <= 2.0 * CORNER {
            return line;
        }
        if lines.next().is_some_and(|trunk| trunk.to == line.from && self.may_share(other, trunk)) {
            line.from = line.from.towards(line.heading(), CORNER);
        }
        if lines.next_back().is_some_and(|trunk| trunk.from == line.to && self.may_share(other, trunk)) {
            line.to = line.to.towards(line.heading(), -CORNER);
        }
        line
    }

    /// Whether the line is the trunk that branches share at a gateway's top or bottom.
    fn may_share(&self, other: EdgeId, line: Segment) -> bool {
        let (ours, theirs) = (&self.drawing[self.id], &self.drawing[other]);
        let across = if self.vertical { line.is_horizontal() } else { line.is_vertical() };
        if !across || ours.kind != EdgeKind::Sequence || theirs.kind != EdgeKind::Sequence {
            return false;
        }
        let at_gateway = |end: End| end.shape().is_some_and(|shape| self.drawing[shape].kind == ShapeKind::Gateway);
        let splits = ours.source == theirs.source
            && ours.target != theirs.target
            && at_gateway(ours.source)
            && theirs.waypoints.first() == Some(&line.from);
        let joins =
            ours.target == theirs.target && at_gateway(ours.target) && theirs.waypoints.last() == Some(&line.to);
        splits || joins
    }

    /// Gateways and events have few ports, so two flows may enter one on a short common stretch. This takes that
    /// stretch off the other flow's line.
    fn without_hook(&self, other: EdgeId, line: Segment) -> Segment {
        let (ours, theirs) = (&self.drawing[self.id], &self.drawing[other]);
        let merges =
            ours.target == theirs.target && ours.kind == EdgeKind::Sequence && theirs.kind == EdgeKind::Sequence;
        let is_box = || self.shapes[1].is_none_or(|target| self.drawing[target].kind.is_activity());
        if !merges || theirs.waypoints.last() != Some(&line.to) || line.length() <= 2.0 * HOOK || is_box() {
            return line;
        }
        Segment::new(line.from, line.to.towards(line.heading(), -HOOK))
    }

    /// The side in this edge's orientation that is `side` in a horizontal pool.
    pub(super) fn upright(&self, side: Side) -> Side {
        if self.vertical { side.transposed() } else { side }
    }

    /// What a polyline costs beyond its length and bends.
    pub(super) fn penalty(&self, scene: &Scene, points: &[Point]) -> f64 {
        self.price(scene, points, f64::MAX, |zone, length| zone.cost().0 + zone.cost().1 * length)
    }

    /// What it is likely to cost once the router has led it around shapes. Stops adding up past `limit`.
    pub(super) fn forecast(&self, scene: &Scene, points: &[Point], limit: f64) -> f64 {
        self.price(scene, points, limit, |zone, _| if zone == Zone::Shape { DETOUR } else { zone.cost().0 })
    }

    fn price(&self, scene: &Scene, points: &[Point], limit: f64, charge: impl Fn(Zone, f64) -> f64) -> f64 {
        let left =
            self.confines.iter().flatten().filter(|(_, bounds)| points.iter().any(|&point| !bounds.contains(point)));
        let mut total: f64 = left.map(|&(zone, _)| charge(zone, 0.0)).sum();
        let last = points.len().saturating_sub(2);
        for (index, line) in segments(points).enumerate() {
            if total > limit {
                break;
            }
            let docks = [(index == 0).then_some(line.from), (index == last).then_some(line.to)];
            self.hazards(scene, line.bounds().grown(CLEARANCE), |hazard| {
                total += match hazard {
                    Hazard::Line(other, cost) if line.crossing(other).is_some() => cost,
                    _ => self.meeting(line, docks, hazard).map_or(0.0, |(zone, inside)| charge(zone, inside.length())),
                };
            });
        }
        total
    }

    /// The zone that a hazard puts a line in, and the part of the line there. Where the line
    /// `docks`, it cannot help being near shapes.
    fn meeting(&self, line: Segment, docks: [Option<Point>; 2], hazard: Hazard) -> Option<(Zone, Segment)> {
        let within = |zone: Zone, area: Rect| line.clipped(area).map(|inside| (zone, inside));
        match hazard {
            Hazard::Solid(bounds)
                if docks.iter().flatten().any(|&dock| bounds.grown(CLEARANCE + 5.0).contains(dock)) =>
            {
                let is_end = self.ends.contains(&bounds);
                let is_slanted = !line.is_horizontal() && !line.is_vertical();
                within(Zone::Shape, bounds.grown(if is_end { -1.0 } else { 3.0 })).filter(|_| !(is_end && is_slanted))
            }
            Hazard::Solid(bounds) => {
                within(Zone::Shape, bounds.grown(3.0)).or_else(|| within(Zone::Near, bounds.grown(CLEARANCE - 1.0)))
            }
            Hazard::Area(zone, area) => within(zone, area),
            Hazard::Line(other, _) | Hazard::Border(other) => {
                let parallel =
                    (line.is_horizontal() && other.is_horizontal()) || (line.is_vertical() && other.is_vertical());
                parallel.then(|| within(Zone::Overlap, beside(other))).flatten()
            }
        }
    }
}

/// The strip on both sides of a horizontal or vertical line.
pub(super) fn beside(line: Segment) -> Rect {
    if line.is_horizontal() {
        line.bounds().grown_by(0.0, LINE_SPACING)
    } else {
        line.bounds().grown_by(LINE_SPACING, 0.0)
    }
}
