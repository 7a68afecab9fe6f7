//! What an edit did, as far as the drawing is concerned: the difference between two drawings' models.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::canvas::Canvas;
use super::lines::wish_of;
use crate::{Drawing, EdgeId, EdgeKind, End, Item, Point, Rect, RouteOptions, Shape, ShapeId};

/// Two drawings whose records are matched by id.
pub(super) struct Comparison<'a> {
    pub(super) before: &'a Drawing,
    old: FxHashMap<Arc<str>, Item>,
    new: FxHashMap<Arc<str>, Item>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(before: &'a Drawing, after: &Drawing) -> Self {
        Self { before, old: before.items_by_id(), new: after.items_by_id() }
    }

    /// The record that an element of the later drawing had in the earlier one.
    pub(super) fn earlier(&self, after: &Drawing, item: Item) -> Option<Item> {
        let found = self.old.get(after.id(item)).copied();
        found.filter(|found| std::mem::discriminant(found) == std::mem::discriminant(&item))
    }

    pub(super) fn earlier_shape(&self, after: &Drawing, shape: ShapeId) -> Option<&'a Shape> {
        Some(&self.before[self.earlier(after, shape.into())?.shape()?])
    }

    /// The shape of the later drawing with this id.
    pub(super) fn shape(&self, id: &str) -> Option<ShapeId> {
        self.new.get(id)?.shape()
    }

    /// What a shape of the earlier drawing is in the later one.
    pub(super) fn later(&self, old: ShapeId) -> Option<ShapeId> {
        self.shape(&self.before[old].id)
    }

    /// Whether two related shapes, of the earlier and the later drawing, are other elements.
    pub(super) fn differ(&self, after: &Drawing, old: Option<ShapeId>, new: Option<ShapeId>) -> bool {
        old.map(|old| &self.before[old].id) != new.map(|new| &after[new].id)
    }

    /// Whether an edge that was there before now joins other elements.
    pub(super) fn is_rewired(&self, after: &Drawing, edge: EdgeId) -> bool {
        let Some(Item::Edge(old)) = self.earlier(after, edge.into()) else { return false };
        end_ids(self.before, old) != end_ids(after, edge)
    }

    /// The edges that need a route: new ones, and drawn ones with other ends. Each prefers the sides that were used by
    /// the lines it replaces.
    pub(super) fn open_edges(&self, after: &Drawing, old_lines: &OldLines) -> BTreeMap<EdgeId, RouteOptions> {
        let is_open = |&id: &EdgeId| {
            let edge = &after[id];
            let is_due = match self.earlier(after, id.into()) {
                None => edge.waypoints.is_empty() && !edge.id.is_empty() && edge.kind != EdgeKind::Other,
                Some(old) => {
                    self.is_rewired(after, id) || (edge.required && !self.before.required(old) && edge.di.is_none())
                }
            };
            is_due && !edge.copy && edge.source != End::Loose && edge.target != End::Loose
        };
        after.edge_ids().filter(is_open).map(|id| (id, old_lines.wish(after, id))).collect()
    }

    /// The drawn sequence flows that are gone, or now join other nodes.
    pub(super) fn old_lines(&self, after: &Drawing, moved: &BTreeSet<ShapeId>) -> OldLines {
        let mut old_lines = OldLines::default();
        for (old, edge) in self.before.edge_ids().zip(&self.before.edges) {
            let Some((source, target)) = edge.shapes().filter(|_| edge.kind == EdgeKind::Sequence && !edge.copy) else {
                continue;
            };
            let is_kept = matches!(self.new.get(&edge.id), Some(&Item::Edge(new)) if end_ids(self.before, old) == end_ids(after, new));
            let Some((from, to)) = self.before[source].bounds.zip(self.before[target].bounds).filter(|_| !is_kept)
            else {
                continue;
            };
            let [source, target] = [source, target].map(|end| self.later(end).filter(|end| !moved.contains(end)));
            let index = old_lines.all.len();
            source.into_iter().for_each(|source| old_lines.leaving.entry(source).or_default().push(index));
            target.into_iter().for_each(|target| old_lines.entering.entry(target).or_default().push(index));
            old_lines.all.push(OldLine {
                id: edge.id.clone(),
                source,
                target,
                from,
                to,
                points: edge.waypoints.clone(),
            });
        }
        old_lines
    }
}

fn end_ids(drawing: &Drawing, edge: EdgeId) -> [Option<&Arc<str>>; 2] {
    [drawing[edge].source, drawing[edge].target].map(|end| Some(drawing.id(end.item()?)))
}

/// The lines of sequence flows that are gone or have new ends. New nodes are put onto these lines, and new flows follow
/// them.
#[derive(Default)]
pub(crate) struct OldLines {
    pub(super) all: Vec<OldLine>,
    leaving: FxHashMap<ShapeId, Vec<usize>>,
    entering: FxHashMap<ShapeId, Vec<usize>>,
}

pub(super) struct OldLine {
    id: Arc<str>,
    /// Its ends, if they are still where they were.
    pub(super) source: Option<ShapeId>,
    pub(super) target: Option<ShapeId>,
    /// The bounds that its ends had.
    from: Rect,
    pub(super) to: Rect,
    points: Vec<Point>,
}

impl OldLines {
    /// The old line from `source` to `target`, or else the first from `source`. It is shifted by as much as the source
    /// has moved since.
    pub(super) fn between(&self, canvas: &Canvas, source: ShapeId, target: Option<ShapeId>) -> Option<Vec<Point>> {
        let mut leaving = self.at(&self.leaving, source);
        let old_line = leaving.clone().find(|old_line| old_line.target == target).or_else(|| leaving.next())?;
        let turned = |point: Point| canvas.turned_rect(Rect::at(point)).origin();
        let by = canvas.at(source)?.centre() - turned(old_line.from.centre());
        Some(old_line.points.iter().map(|&point| turned(point) + by).collect()).filter(|line: &Vec<_>| line.len() >= 2)
    }

    /// Whether a line that is gone started or ended at the shape.
    pub(super) fn touch(&self, shape: ShapeId) -> bool {
        self.leaving.contains_key(&shape) || self.entering.contains_key(&shape)
    }

    fn wish(&self, drawing: &Drawing, id: EdgeId) -> RouteOptions {
        let edge = &drawing[id];
        let Some((source, target)) = edge.shapes().filter(|_| edge.kind == EdgeKind::Sequence) else {
            return RouteOptions::default();
        };
        let pick = |index, end| {
            let mut old_lines = self.at(index, end);
            old_lines
                .clone()
                .find(|old_line| old_line.id == edge.id)
                .or_else(|| old_lines.next())
                .map(|it| wish_of(&it.points))
        };
        let (leaving, entering) = (pick(&self.leaving, source), pick(&self.entering, target));
        let area = Rect::around(leaving.into_iter().chain(entering).filter_map(|wish| wish.area));
        RouteOptions { exit: leaving.and_then(|wish| wish.exit), entry: entering.and_then(|wish| wish.entry), area }
    }

    fn at<'t>(
        &'t self,
        index: &'t FxHashMap<ShapeId, Vec<usize>>,
        end: ShapeId,
    ) -> impl Iterator<Item = &'t OldLine> + Clone {
        index.get(&end).into_iter().flatten().map(|&index| &self.all[index])
    }
}
