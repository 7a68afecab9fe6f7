//! One plane while it is being changed. A plane whose flow runs downwards is turned over its
//! diagonal for that time, so that everything else here knows only flow from left to right.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, DerefMut};
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::axis::Axis;
use super::conventions::{Conventions, runs_down};
use super::labelling;
use super::links::Links;
use crate::metrics::{self, Problem, ProblemKey};
use crate::{Content, Drawing, EdgeId, Item, PlaneId, Point, Rect, RouteOptions, ShapeId, ShapeKind, Side, Size};

/// The number of trials for one edit, times the shapes in the drawing. Once they are used up, the first option is
/// taken.
const EFFORT: usize = 60_000;

#[derive(Clone)]
pub(crate) struct Canvas {
    pub(crate) drawing: Drawing,
    pub(crate) plane: PlaneId,
    pub(crate) setting: Rc<Constants>,
    /// Edges without waypoints that get a route as soon as both their ends are drawn.
    pub(crate) pending: BTreeMap<EdgeId, RouteOptions>,
    /// Items with a new name. Their label moves if anything covers it, whereas others move only if the edit made that
    /// worse.
    pub(crate) suspect_labels: BTreeSet<Item>,
    pub(crate) trials_left: usize,
}

/// What stays the same while a plane is changed.
pub(crate) struct Constants {
    pub(crate) links: Links,
    pub(crate) conventions: Conventions,
    pub(crate) turned: bool,
    pub(crate) keep_sizes: bool,
    /// The drawing as the canvas first had it.
    pub(crate) start: Drawing,
    pub(crate) known: Rc<OldProblems>,
}

/// The problems that a drawing had before an edit, which are not the edit's to mend.
pub(crate) struct OldProblems(FxHashSet<ProblemKey>);

impl OldProblems {
    pub(crate) fn of(drawing: &Drawing) -> Rc<Self> {
        Self::among(&metrics::measure(drawing).problems)
    }

    pub(crate) fn among<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> Rc<Self> {
        Rc::new(Self(problems.into_iter().map(Problem::key).collect()))
    }

    pub(crate) fn has(&self, problem: &Problem) -> bool {
        self.0.contains(&problem.key())
    }
}

/// The plane to change, and the options for its canvas.
pub(crate) struct CanvasOptions {
    pub(crate) plane: PlaneId,
    /// A shape that the change is about. Its pool tells which way flow runs.
    pub(crate) focus: Option<ShapeId>,
    pub(crate) known: Rc<OldProblems>,
    pub(crate) keep_sizes: bool,
}

impl CanvasOptions {
    /// Lets `change` work on the plane, then routes what is pending and finds room for disturbed labels.
    pub(crate) fn on_canvas<T>(self, drawing: &mut Drawing, change: impl FnOnce(&mut Canvas) -> T) -> T {
        let Self { plane, focus, known, keep_sizes } = self;
        let turned = runs_down(drawing, plane, focus.map(|id| &drawing[id]));
        let unstated = labelling::state_defaults(drawing, plane);
        turn(drawing, turned);
        let misflagged = misflagged_bands(drawing, plane, focus);
        misflagged.iter().for_each(|&band| drawing[band].horizontal = true);
        let (links, conventions) = (Links::new(drawing), Conventions::of(drawing, plane));
        let mut canvas = Canvas {
            setting: Rc::new(Constants { links, conventions, turned, keep_sizes, start: drawing.clone(), known }),
            trials_left: (EFFORT / drawing.shapes.len().max(1)).max(8),
            drawing: std::mem::take(drawing),
            plane,
            pending: BTreeMap::new(),
            suspect_labels: BTreeSet::new(),
        };
        let result = change(&mut canvas);
        canvas.settle();
        canvas.stay_positive();
        *drawing = canvas.drawing;
        misflagged.iter().for_each(|&band| drawing[band].horizontal = false);
        turn(drawing, turned);
        let mut start = Rc::try_unwrap(canvas.setting).map_or_else(|shared| shared.start.clone(), |own| own.start);
        turn(&mut start, turned);
        labelling::settle(drawing, &start, plane, &unstated, &canvas.suspect_labels);
        result
    }
}

impl Canvas {
    pub(crate) fn links(&self) -> &Links {
        &self.setting.links
    }

    pub(crate) fn conventions(&self) -> Conventions {
        self.setting.conventions
    }

    /// The bounds of a shape, if it is drawn on this plane.
    pub(crate) fn at(&self, shape: ShapeId) -> Option<Rect> {
        self.bounds_on(shape, self.plane)
    }

    pub(crate) fn drawn(&self) -> impl Iterator<Item = (ShapeId, Rect)> + Clone + '_ {
        self.drawn_of(self.shape_ids())
    }

    pub(crate) fn drawn_of<'a>(
        &'a self,
        shapes: impl Iterator<Item = ShapeId> + Clone + 'a,
    ) -> impl Iterator<Item = (ShapeId, Rect)> + Clone + 'a {
        shapes.filter_map(|id| Some((id, self.at(id)?)))
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = EdgeId> + Clone + '_ {
        self.edge_ids().filter(|&id| self.has_line(id))
    }

    pub(crate) fn has_line(&self, edge: EdgeId) -> bool {
        self[edge].plane == self.plane && !self[edge].waypoints.is_empty()
    }

    pub(crate) fn content(&self) -> Content {
        Content { shapes: self.drawn().map(|(id, _)| id).collect(), edges: self.lines().collect() }
    }

    /// A shape's bounds together with its boundary events.
    pub(crate) fn footprint(&self, shape: ShapeId) -> Option<Rect> {
        let events = self.links().boundary_events(shape).filter_map(|event| self.at(event));
        Some(events.fold(self.at(shape)?, Rect::union))
    }

    /// Draws a shape on this plane, and changes nothing else.
    pub(crate) fn draw(&mut self, shape: ShapeId, bounds: Rect) {
        let plane = self.plane;
        let record = &mut self[shape];
        (record.plane, record.bounds, record.broken) = (plane, Some(bounds), false);
    }

    /// Converts a size between the file's orientation and the canvas's.
    pub(crate) fn turned_size(&self, size: Size) -> Size {
        if self.setting.turned { Size::new(size.height, size.width) } else { size }
    }

    pub(crate) fn turned_rect(&self, rect: Rect) -> Rect {
        if self.setting.turned { rect.transposed() } else { rect }
    }

    pub(crate) fn turned_side(&self, side: Side) -> Side {
        if self.setting.turned { side.transposed() } else { side }
    }

    pub(crate) fn turned_axis(&self, axis: Axis) -> Axis {
        if self.setting.turned { axis.across() } else { axis }
    }

    /// BPMN DI wants positive coordinates, and some viewers cut off the rest.
    fn stay_positive(&mut self) {
        let corner = |drawing: &Drawing| {
            let items = drawing.items().filter(|&it| drawing.plane(it) == self.plane);
            Rect::around(items.filter_map(|item| drawing.extent(item))).map_or(Point::default(), Rect::origin)
        };
        let (old, new) = (corner(&self.setting.start), corner(&self.drawing));
        let back = |old: f64, new: f64| if new < 0.0 && old >= 0.0 { (old.min(20.0) - new).ceil() } else { 0.0 };
        let by = Point::new(back(old.x, new.x), back(old.y, new.y));
        if by != Point::default() {
            self.content().items().for_each(|item| self.translate(item, by));
        }
    }
}

impl Deref for Canvas {
    type Target = Drawing;

    fn deref(&self) -> &Drawing {
        &self.drawing
    }
}

impl DerefMut for Canvas {
    fn deref_mut(&mut self) -> &mut Drawing {
        &mut self.drawing
    }
}

/// The pool and lanes of `focus` whose DI says that they are vertical, although the flow in them runs to the right.
fn misflagged_bands(drawing: &Drawing, plane: PlaneId, focus: Option<ShapeId>) -> Vec<ShapeId> {
    let process = focus.and_then(|focus| drawing[focus].process);
    let is_misflagged = |&id: &ShapeId| {
        let is_band = matches!(drawing[id].kind, ShapeKind::Pool | ShapeKind::Lane) && drawing[id].process == process;
        is_band && !drawing[id].horizontal && drawing.bounds_on(id, plane).is_some()
    };
    drawing.shape_ids().filter(is_misflagged).collect()
}

/// Swaps the axes of every plane, so that content may change planes while it is turned.
fn turn(drawing: &mut Drawing, wanted: bool) {
    if !wanted {
        return;
    }
    for shape in &mut drawing.shapes {
        (shape.bounds, shape.label) = (shape.bounds.map(Rect::transposed), shape.label.map(Rect::transposed));
        shape.horizontal = !shape.horizontal;
    }
    for edge in &mut drawing.edges {
        edge.waypoints.iter_mut().for_each(|point| *point = point.transposed());
        edge.label = edge.label.map(Rect::transposed);
    }
}
