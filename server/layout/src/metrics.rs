//! Measures what is wrong with a drawing. `docs/layout.md` defines every kind.

mod edges;
mod kind;
mod labels;
mod shapes;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use bpmn_model::Model;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

pub use self::kind::ProblemKind;
use crate::{Content, Drawing, EdgeId, Item, PlaneId, Point, Rect, Segment, ShapeId, SpatialIndex};

/// Beyond this many problems of a kind, no more are listed: a heap of shapes has quadratically many.
const LIMIT_PER_KIND: usize = 50_000;

/// The problems of a drawing: by kind, the heaviest first, and then in document order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Metrics {
    pub problems: Vec<Problem>,
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "LayoutProblem")]
pub struct Problem {
    pub kind: ProblemKind,
    pub ids: Vec<Arc<str>>,
    /// Tells apart problems of the same kind and ids. It never holds a measured length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<&'static str>,
    /// The records that `ids` name.
    #[serde(skip)]
    pub items: Vec<Item>,
    /// The point on the defect that an overlay marks, on the plane of the first item.
    #[serde(skip)]
    pub spot: Option<Point>,
}

/// What identifies a problem across two drawings.
pub type ProblemKey<Id = Arc<str>> = (ProblemKind, Vec<Id>, Option<&'static str>);

/// Measures every plane.
pub fn measure(drawing: &Drawing) -> Metrics {
    let mut findings = Findings::new(drawing);
    shapes::missing(&mut findings);
    edges::backward_flows(&mut findings);
    edges::without_waypoints(&mut findings);
    for (plane, content) in drawing.plane_ids().zip(drawing.contents()) {
        check(&mut findings, plane, &content);
    }
    findings.finish()
}

/// Measures some shapes and edges of a plane as if there were no others, to judge a trial quickly. It leaves out
/// labels, which are placed last, and `missing` and `backwardFlow`, which depend on the whole drawing.
pub(crate) fn measure_shapes_and_lines(drawing: &Drawing, plane: PlaneId, content: &Content) -> Metrics {
    let (view, mut findings) = (View::new(drawing, plane, content), Findings::new(drawing));
    shapes::check(&view, &mut findings);
    edges::check(&view, &mut findings);
    findings.finish()
}

impl Metrics {
    /// The measure of a model's drawing, taken once.
    pub fn of(model: &Model) -> &Self {
        model.derived(|| measure(Drawing::of(model)))
    }

    /// The same problems, under the ids that their records have in `drawing`.
    pub fn renamed(&self, drawing: &Drawing) -> Self {
        let ids = |problem: &Problem| problem.items.iter().map(|&item| drawing.id(item).clone()).collect();
        Self {
            problems: self.problems.iter().map(|problem| Problem { ids: ids(problem), ..problem.clone() }).collect(),
        }
    }

    /// The sum of the weights; 0 is clean.
    pub fn score(&self) -> u32 {
        self.problems.iter().map(|problem| problem.kind.weight()).sum()
    }

    pub fn hard(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().filter(|problem| problem.kind.is_hard())
    }

    /// How many problems there are of each kind that occurs.
    pub fn counts(&self) -> impl Iterator<Item = (ProblemKind, usize)> {
        self.problems.iter().map(|problem| problem.kind).dedup_with_count().map(|(count, kind)| (kind, count))
    }

    /// The problems that `other` lacks: `after.beyond(&before)` were added, `before.beyond(&after)` resolved.
    pub fn beyond<'a>(&'a self, other: &Self) -> impl Iterator<Item = &'a Problem> + use<'a> {
        let known: FxHashSet<_> = other.problems.iter().map(Problem::key).collect();
        self.problems.iter().filter(move |problem| !known.contains(&problem.key()))
    }

    /// Records that the file has read problems, which a drawing cannot tell.
    pub fn add_failed(&mut self) {
        self.problems.push(Problem {
            kind: ProblemKind::Failed,
            ids: Vec::new(),
            detail: None,
            items: Vec::new(),
            spot: None,
        });
    }
}

impl Problem {
    pub fn key(&self) -> ProblemKey {
        let mut ids = self.ids.clone();
        if let Some(pair) = ids.get_mut(..2).filter(|_| self.kind.is_symmetric() || self.detail == Some("label")) {
            pair.sort();
        }
        (self.kind, ids, self.detail)
    }
}

fn check(findings: &mut Findings<'_>, plane: PlaneId, content: &Content) {
    if content.shapes.is_empty() && content.edges.is_empty() {
        return;
    }
    let view = View::new(findings.drawing, plane, content);
    shapes::check(&view, findings);
    edges::check(&view, findings);
    labels::check(&view, findings);
}

/// One plane, indexed.
struct View<'a> {
    drawing: &'a Drawing,
    plane: PlaneId,
    content: &'a Content,
    leaves: SpatialIndex<(ShapeId, Rect)>,
    frames: SpatialIndex<(ShapeId, Rect)>,
    lines: SpatialIndex<(EdgeId, Segment)>,
}

impl<'a> View<'a> {
    fn new(drawing: &'a Drawing, plane: PlaneId, content: &'a Content) -> Self {
        let shapes = |wanted: fn(&crate::Shape) -> bool| {
            let ids = content.shapes.iter().filter(|&&id| wanted(&drawing[id]));
            SpatialIndex::new(ids.filter_map(|&id| drawing[id].bounds.map(|bounds| (bounds, (id, bounds)))))
        };
        let lines =
            content.edges.iter().flat_map(|&id| drawing[id].segments().map(move |line| (line.bounds(), (id, line))));
        let (leaves, frames) = (shapes(crate::Shape::is_leaf), shapes(crate::Shape::is_frame));
        Self { drawing, plane, content, leaves, frames, lines: SpatialIndex::new(lines) }
    }

    /// A related shape with its bounds, if it is drawn on this plane.
    fn drawn(&self, shape: Option<ShapeId>) -> Option<(ShapeId, Rect)> {
        shape.and_then(|id| Some((id, self.drawing.bounds_on(id, self.plane)?)))
    }
}

struct Findings<'a> {
    drawing: &'a Drawing,
    found: FxHashMap<ProblemKey<Item>, Option<Point>>,
    counts: [usize; ProblemKind::ALL.len()],
}

impl<'a> Findings<'a> {
    fn new(drawing: &'a Drawing) -> Self {
        Self { drawing, found: FxHashMap::default(), counts: Default::default() }
    }

    fn add(&mut self, kind: ProblemKind, items: &[Item], spot: Point) {
        self.add_variant(kind, items, None, Some(spot));
    }

    fn add_variant(&mut self, kind: ProblemKind, items: &[Item], detail: Option<&'static str>, spot: Option<Point>) {
        if self.is_full(kind) {
            return;
        }
        self.found.entry((kind, items.to_vec(), detail)).or_insert_with(|| {
            self.counts[kind as usize] += 1;
            spot
        });
    }

    fn is_full(&self, kind: ProblemKind) -> bool {
        self.counts[kind as usize] >= LIMIT_PER_KIND
    }

    fn finish(self) -> Metrics {
        let sorted = self.found.into_iter().sorted_unstable_by(|a, b| a.0.cmp(&b.0));
        let problems = sorted.map(|((kind, items, detail), spot)| {
            let ids = items.iter().map(|&item| self.drawing.id(item).clone()).collect();
            Problem { kind, ids, detail, items, spot }
        });
        Metrics { problems: problems.collect() }
    }
}

/// The middle of what two boxes that meet have in common.
fn overlap_centre(a: Rect, b: Rect) -> Point {
    a.intersection(b).unwrap_or(a).centre()
}
