//! Moves some shapes along one axis, as the space tool of a modeler does: lines stretch, and content,
//! boundary events, labels, notes and groups go along.

use super::axis::{Axis, lowest_by};
use super::canvas::Canvas;
use crate::{EdgeId, EdgeKind, End, Point, Rect, ShapeId, ShapeKind};

#[derive(Debug, Clone, Copy)]
pub(crate) struct Sweep {
    pub(crate) axis: Axis,
    /// Bends beyond this move.
    pub(crate) cut: f64,
    pub(crate) by: f64,
    /// Bends outside this stay.
    pub(crate) area: Option<Rect>,
    /// The place that the room is made for. No data or annotation may stay behind in it.
    pub(crate) spot: Option<Rect>,
    /// A shape that stays although it is beyond the cut.
    pub(crate) spared: Option<ShapeId>,
}

impl Sweep {
    pub(crate) fn new(axis: Axis, cut: f64, by: f64) -> Self {
        Self { axis, cut, by, area: None, spot: None, spared: None }
    }

    /// A sweep without a cut. Only the bends that are in line with a moved end go along.
    pub(crate) fn pull(axis: Axis, by: f64) -> Self {
        Self::new(axis, f64::INFINITY, by)
    }

    pub(crate) fn takes(&self, point: Point) -> bool {
        self.axis.of(point) > self.cut && self.area.is_none_or(|area| area.contains(point))
    }

    fn step(&self) -> Point {
        self.axis.step(self.by)
    }
}

impl Canvas {
    /// Moves those shapes directly in `holders` that `is_taken` picks.
    pub(crate) fn sweep(
        &mut self,
        holders: &[Option<ShapeId>],
        sweep: Sweep,
        is_taken: impl Fn(&Self, ShapeId, Rect) -> bool,
    ) {
        let mut moving = vec![false; self.shapes.len()];
        for (id, _) in self.drawn().filter(|&(id, _)| self[id].kind != ShapeKind::Group) {
            let unit = self.unit_in(id, holders).and_then(|unit| Some((unit, self.at(unit)?)));
            moving[id.index()] = unit.is_some_and(|(unit, bounds)| is_taken(self, unit, bounds));
        }
        if sweep.axis == Axis::X {
            self.keep_notes_with_partners(&mut moving, holders, sweep);
        }
        self.sweep_groups(&moving, sweep);
        let lines: Vec<_> = self.lines().map(|edge| (edge, self.is_within_unit(edge, holders))).collect();
        let ends: Vec<_> = lines.iter().map(|&(edge, _)| self.moving_ends(edge, &moving, sweep)).collect();
        for id in self.shape_ids().filter(|id| moving[id.index()]) {
            self.translate(id.into(), sweep.step());
        }
        for ((edge, is_inside), ends) in lines.into_iter().zip(ends) {
            match (is_inside, ends) {
                (true, [true, true]) => self.translate(edge.into(), sweep.step()),
                (true, [false, false]) => {}
                _ => self.stretch(edge, ends, sweep),
            }
        }
    }

    /// Lets an edge follow those of its `ends` that have moved. One that would lose its form is routed anew.
    pub(crate) fn stretch(&mut self, edge: EdgeId, ends: [bool; 2], sweep: Sweep) {
        let Some(moves) = self.moving_points(edge, ends, sweep) else { return self.queue_route(edge) };
        if !moves.contains(&true) {
            return;
        }
        let old = &self[edge].waypoints;
        let shifted = |(&point, &moves): (&Point, &bool)| if moves { point + sweep.step() } else { point };
        let new: Vec<_> = old.iter().zip(&moves).map(shifted).collect();
        let reach = |[from, to]: &[Point; 2]| sweep.axis.of(*to - *from);
        let is_crushed = |(old, new): (f64, f64)| old != new && (old * new <= 0.0 || new.abs() < old.abs().min(12.0));
        if old.array_windows().map(reach).zip(new.array_windows().map(reach)).any(is_crushed) {
            return self.queue_route(edge);
        }
        if let Some(label) = self[edge].label.filter(|label| label_moves(old, &moves, label.centre())) {
            self[edge].label = Some(label.moved(sweep.step()));
        }
        self[edge].waypoints = new;
    }

    fn moving_ends(&self, edge: EdgeId, moving: &[bool], sweep: Sweep) -> [bool; 2] {
        let record = &self[edge];
        [(record.source, record.waypoints.first()), (record.target, record.waypoints.last())].map(|end| match end {
            (End::Shape(shape), _) => self.visible(shape, self.plane).is_some_and(|shape| moving[shape.index()]),
            (_, point) => point.is_some_and(|&point| sweep.takes(point)),
        })
    }

    /// Points on one line across the axis move together, which keeps every segment's direction.
    fn moving_points(&self, edge: EdgeId, [source, target]: [bool; 2], sweep: Sweep) -> Option<Vec<bool>> {
        let points = &self[edge].waypoints;
        let mut moves = Vec::with_capacity(points.len());
        for run in points.chunk_by(|a, b| sweep.axis.of(*a - *b).abs() <= 1.0) {
            let moved = match (moves.is_empty(), moves.len() + run.len() == points.len()) {
                (true, true) if source != target => self.slides(edge, source, sweep)?,
                (true, _) => source,
                (_, true) => target,
                _ if source && target => sweep.cut.is_infinite() || run.iter().any(|&it| sweep.axis.of(it) > sweep.cut),
                _ => run.iter().any(|&point| sweep.takes(point)),
            };
            moves.extend(run.iter().map(|_| moved));
        }
        Some(moves)
    }

    /// A straight line between a moved and an unmoved shape can stay straight by sliding along the side of one. This
    /// tells whether the line then moves (true) or stays (false), and is none if neither side is long enough.
    fn slides(&self, edge: EdgeId, source_moved: bool, sweep: Sweep) -> Option<bool> {
        let record = &self[edge];
        let (moved, still) = if source_moved { (record.source, record.target) } else { (record.target, record.source) };
        let at = sweep.axis.of(*record.waypoints.first()?);
        let holds = |end: End, at: f64| {
            let Some((shape, bounds)) = end.shape().and_then(|shape| Some((shape, self.at(shape)?))) else {
                return false;
            };
            let is_box =
                self[shape].is_frame() || (self[shape].kind.is_activity() && record.kind != EdgeKind::Sequence);
            is_box && sweep.axis.spans(bounds.grown(-12.0), at)
        };
        (holds(still, at + sweep.by).then_some(true)).or_else(|| holds(moved, at).then_some(false))
    }

    /// Lets data and annotations move or stay with the elements that they are associated with, where there is room for
    /// that.
    fn keep_notes_with_partners(&self, moving: &mut [bool], holders: &[Option<ShapeId>], sweep: Sweep) {
        let is_note = |id: ShapeId| self[id].kind.is_data() || self[id].kind == ShapeKind::Annotation;
        for (note, bounds) in self.drawn().filter(|&(id, _)| is_note(id)) {
            let ends = self.links().edges(note).filter_map(|edge| self[edge].shapes());
            let mut partners = ends.map(|(source, target)| if source == note { target } else { source }).peekable();
            let wanted = !moving[note.index()];
            if partners.peek().is_none() || partners.any(|partner| moving[partner.index()] != wanted) {
                continue;
            }
            let after = |bounds: Rect, moves: bool| if moves { bounds.moved(sweep.step()) } else { bounds };
            let (place, holder) = (after(bounds, wanted), self.holder(note));
            let fits = match holder.and_then(|holder| self.at(holder)) {
                Some(frame) => holders.contains(&holder) && frame.encloses(place),
                None => true,
            };
            let is_taken = |(other, theirs): (ShapeId, Rect)| {
                let is_rival = other != note && !theirs.encloses(bounds) && self[other].kind != ShapeKind::Group;
                is_rival && after(theirs, moving[other.index()]).overlaps(place.grown(5.0))
            };
            if fits && !sweep.spot.is_some_and(|spot| spot.overlaps(place.grown(10.0))) && !self.drawn().any(is_taken) {
                moving[note.index()] = wanted;
            }
        }
    }

    /// A group goes with its members, or stretches if only some of them move.
    fn sweep_groups(&mut self, moving: &[bool], sweep: Sweep) {
        let groups: Vec<_> = self.drawn_of(self.links().groups.iter().copied()).collect();
        for (group, bounds) in groups {
            let is_member = |&(id, theirs): &(ShapeId, Rect)| self[id].is_leaf() && bounds.contains(theirs.centre());
            let moves: Vec<_> = self.drawn().filter(is_member).map(|(id, _)| moving[id.index()]).collect();
            let is_whole = if moves.is_empty() { sweep.takes(bounds.centre()) } else { !moves.contains(&false) };
            if is_whole {
                self.translate(group.into(), sweep.step());
            } else if moves.contains(&true) && sweep.cut.is_finite() && sweep.axis.length(bounds) + sweep.by > 40.0 {
                self.reshape(group, sweep.axis.widened(bounds, 0.0, sweep.by));
            }
        }
    }
}

/// A label goes with the nearer end of the segment that it is beside.
fn label_moves(points: &[Point], moves: &[bool], label: Point) -> bool {
    let lines = crate::geometry::segments(points).zip(moves.array_windows());
    let nearest = lowest_by(lines, |(line, _)| line.nearest(label).distance(label));
    nearest
        .is_some_and(|(line, &[from, to])| if line.from.distance(label) <= line.to.distance(label) { from } else { to })
}
