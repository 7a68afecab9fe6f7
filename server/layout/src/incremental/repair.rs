//! The repairs that quick fixes make. Each removes its problem and adds no hard defect, or does nothing.

use std::collections::BTreeSet;

use super::axis::{Axis, greatest, least};
use super::canvas::{Canvas, CanvasOptions, OldProblems};
use super::change::OldLines;
use super::lifted::Lifted;
use super::planes;
use super::trial::HARD_DEFECT;
use crate::metrics::{self, Problem, ProblemKind};
use crate::{Drawing, End, Item, PlaneId, Point, Rect, RouteOptions, Scene, Segment, ShapeId, ShapeKind, Side};

/// Mends a problem that was measured on this drawing, and tells whether that was possible.
pub fn repair(drawing: &mut Drawing, problem: &Problem) -> bool {
    let (key, before) = (problem.key(), metrics::measure(drawing));
    let known = OldProblems::among(before.problems.iter().filter(|other| other.key() != key));
    let Some(&item) = problem.items.first() else { return false };
    let mut changed = drawing.clone();
    let (plane, focus) = match item {
        Item::Shape(id) if drawing[id].bounds.is_none() => {
            if drawing[id].kind == ShapeKind::Pool {
                planes::adopt_pool(&mut changed, id);
            }
            (planes::home(&changed, id, &BTreeSet::new()), Some(id))
        }
        Item::Shape(id) => (drawing[id].plane, Some(id)),
        Item::Edge(id) if drawing[id].waypoints.is_empty() => (drawing.common_plane(id), drawing[id].source.shape()),
        Item::Edge(id) => (drawing[id].plane, drawing[id].source.shape()),
    };
    let options = CanvasOptions { plane, focus, known: known.clone(), keep_sizes: false };
    let may_move_shapes = problem.kind.is_mended_by_moving_shapes() || problem.kind == ProblemKind::Missing;
    match problem.kind {
        _ if let Some(frame) = misflagged_in(drawing, &drawing.misflagged(), problem) => changed[frame].expanded = true,
        ProblemKind::Missing => options.on_canvas(&mut changed, |canvas| canvas.restore(item)),
        ProblemKind::LabelClash
        | ProblemKind::LabelOnLine
        | ProblemKind::LabelOnTitle
        | ProblemKind::LabelOutsideFrame
        | ProblemKind::MessageLabelFar => Scene::new(drawing, plane).place_label(&mut changed, item, None),
        _ => options.on_canvas(&mut changed, |canvas| _ = canvas.mend(problem, HARD_DEFECT, may_move_shapes)),
    }
    if !may_move_shapes {
        undo_shift(&mut changed, drawing, plane);
    }
    let after = metrics::measure(&changed);
    let count = |all: &metrics::Metrics| all.problems.iter().filter(|other| other.kind == problem.kind).count();
    let is_gone = after.problems.iter().all(|other| other.key() != key) && count(&after) < count(&before);
    // A soft problem is not worth a repair that makes the drawing worse as a whole.
    let is_better =
        after.hard().all(|other| known.has(other)) && (problem.kind.is_hard() || after.score() < before.score());
    if is_gone && is_better {
        *drawing = changed;
    }
    is_gone && is_better
}

/// The one of the [`Drawing::misflagged`] sub-processes that `problem` sets against its own content.
pub fn misflagged_in(drawing: &Drawing, misflagged: &BTreeSet<ShapeId>, problem: &Problem) -> Option<ShapeId> {
    let mut parents = problem.items.iter().filter_map(|&item| match item {
        Item::Shape(id) => drawing[id].parent,
        Item::Edge(id) => drawing[drawing[id].source.shape()?].parent,
    });
    parents.find(|&parent| misflagged.contains(&parent) && problem.items.contains(&parent.into()))
}

/// A route with a negative coordinate makes the canvas shift the whole plane. This puts it back.
fn undo_shift(changed: &mut Drawing, original: &Drawing, plane: PlaneId) {
    let shift = |id: ShapeId| Some(original.bounds_on(id, plane)?.origin() - changed[id].bounds?.origin());
    if let Some(by) = original.shape_ids().find_map(shift).filter(|&by| by != Point::default()) {
        changed.items().filter(|&item| original.plane(item) == plane).for_each(|item| changed.translate(item, by));
    }
}

impl Canvas {
    /// Draws a missing shape with its missing edges, or an edge with its missing ends.
    fn restore(&mut self, item: Item) {
        let setting = self.setting.clone();
        let (shapes, mut edges) = match item {
            Item::Shape(id) => (vec![id], Vec::new()),
            Item::Edge(id) => {
                ([self[id].source, self[id].target].into_iter().filter_map(End::shape).collect(), vec![id])
            }
        };
        let around = |id: ShapeId| std::iter::once(id).chain(self[id].host).chain(self.ancestors(id));
        let needed = shapes
            .iter()
            .flat_map(|&id| around(id))
            .filter(|&id| self[id].bounds.is_none() && self[id].plane == self.plane);
        let needed = needed.chain(shapes.iter().copied().filter(|&id| item == id.into())).collect();
        let needed = super::order::of_placing(self, &setting.links, &needed);
        edges.extend(needed.iter().flat_map(|&id| setting.links.edges(id)).filter(|&edge| self[edge].required));
        for edge in edges.into_iter().filter(|&edge| setting.start[edge].waypoints.is_empty()) {
            self.pending.insert(edge, RouteOptions::default());
        }
        needed.into_iter().for_each(|shape| self.restore_shape(shape));
        self.tidy_up();
    }

    fn restore_shape(&mut self, shape: ShapeId) {
        let plane = self.plane;
        self[shape].plane = plane;
        if self[shape].kind == ShapeKind::Pool {
            let ends = self.docks(shape);
            self.fetch_process(shape);
            self.draw_pool(shape);
            return self.reach_for(shape, &ends);
        }
        let inner: Vec<_> =
            self.drawn().map(|(id, _)| id).filter(|&id| self.ancestors(id).any(|it| it == shape)).collect();
        if self[shape].kind.is_sub_process() {
            self[shape].expanded = !inner.is_empty();
        }
        let lifted = self.new_shape(shape);
        let content = self.clone().lift_exactly(plane, &inner);
        let least = self.frame_around(shape, &content);
        let places = self.places_between_lines(shape, lifted.lead(), least);
        let options = places.into_iter().map(Some).chain(least.is_none().then_some(None)).enumerate();
        self.choose(options.map(|(rank, it)| (rank as f64 * 100.0, it)).collect(), |canvas, place| {
            match place {
                Some(bounds) => canvas.put(&Lifted::of_new(shape, bounds), Point::default()),
                None => {
                    canvas.setting.clone().links.edges(shape).for_each(|edge| canvas.queue_route_if_drawn(edge));
                    canvas.place(shape, &lifted, &OldLines::default(), None);
                }
            }
            canvas.reattach_loose_events(shape);
            canvas.clashes(shape).count() as f64 * HARD_DEFECT / 2.0 + if place.is_some() { 0.0 } else { 1000.0 }
        });
    }

    /// Where the lines of a shape end, each with the side of the shape that it must have docked at.
    fn docks(&self, shape: ShapeId) -> Vec<(Point, Side)> {
        let mut docks = Vec::new();
        for edge in self.links().edges(shape).filter(|&edge| self.has_line(edge)) {
            let mut lines = self[edge].segments().filter(|line| line.length() > 0.0);
            let leaving = lines.clone().next().filter(|_| self[edge].source == End::Shape(shape));
            let entering = lines.next_back().filter(|_| self[edge].target == End::Shape(shape));
            let outward = leaving.into_iter().chain(entering.map(|line| Segment::new(line.to, line.from)));
            docks.extend(outward.map(|line| (line.from, line.heading())));
        }
        docks
    }

    /// Bounds at which a shape meets the ends of its lines and its boundary events, the likeliest first.
    fn places_between_lines(&self, shape: ShapeId, standard: Rect, least: Option<Rect>) -> Vec<Rect> {
        let docks = self.docks(shape);
        let events: Vec<_> = self.drawn_of(self.links().boundary_events(shape)).map(|(_, it)| it.centre()).collect();
        let behind = |&(point, side): &(Point, Side)| standard.moved(point - standard.port(side));
        let mut places: Vec<_> = least.into_iter().chain(docks.iter().map(behind)).collect();
        places.extend(events.first().map(|&event| behind(&(event, Side::Bottom))));
        let Some(&guess) = places.first().filter(|_| self[shape].kind.is_activity()) else { return places };
        let fitted = Axis::BOTH.into_iter().fold(guess, |rect, axis| {
            let on = |side: Side| docks.iter().filter(move |dock| dock.1 == side).map(move |dock| axis.of(dock.0));
            let (near, far) = if axis == Axis::X { (Side::Left, Side::Right) } else { (Side::Top, Side::Bottom) };
            let length = axis.length(rect);
            let (start, end) = match (greatest(on(near)), self::least(on(far))) {
                (Some(start), Some(end)) if end - start >= 20.0 => (start, end),
                (Some(start), _) => (start, if least.is_some() { axis.end(rect) } else { start + length }),
                (_, Some(end)) => (if least.is_some() { axis.start(rect) } else { end - length }, end),
                _ => (axis.start(rect), axis.end(rect)),
            };
            axis.widened(rect, axis.start(rect) - start, end - axis.end(rect))
        });
        let reaching = events.iter().fold(fitted, |rect, &event| rect.union(Rect::at(event)));
        let content = least.map(|least| least.grown(-crate::sizes::PADDING));
        let whole = [reaching, fitted].map(|rect| content.map_or(rect, |content| rect.union(content)));
        whole.into_iter().chain(places).filter(|rect| rect.width > 0.0 && rect.height > 0.0).collect()
    }

    /// Moves a pool that was drawn anywhere to where its message flows end, if it holds nothing.
    fn reach_for(&mut self, pool: ShapeId, ends: &[(Point, Side)]) {
        let (Some(bounds), Some(&(point, side))) = (self.at(pool), ends.first()) else { return };
        if self.drawn().all(|(id, _)| self[id].pool != Some(pool)) && !side.faces_sideways() {
            let moved = bounds.moved(Axis::Y.step(point.y - bounds.port(side).y));
            if self.drawn().all(|(id, theirs)| id == pool || !theirs.overlaps(moved)) {
                self.draw(pool, moved);
            }
        }
    }

    fn reattach_loose_events(&mut self, host: ShapeId) {
        let Some(bounds) = self.at(host) else { return };
        let events = self.drawn_of(self.links().boundary_events(host));
        let loose: Vec<_> = events.filter(|&(_, event)| !event.overlaps(bounds) || bounds.encloses(event)).collect();
        loose.into_iter().for_each(|(event, _)| self.move_clear(event));
    }
}
