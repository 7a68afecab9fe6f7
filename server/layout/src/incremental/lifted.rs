//! A shape that is lifted off the drawing with all that travels with it, to be put down elsewhere.

use rustc_hash::FxHashSet;

use super::canvas::Canvas;
use crate::{EdgeId, End, Item, PlaneId, Point, Rect, ShapeId, ShapeKind};

#[derive(Debug, Clone, Default)]
pub(crate) struct Lifted {
    /// Each shape with its bounds and label. The first is the one that the others move with.
    shapes: Vec<(ShapeId, Rect, Option<Rect>)>,
    edges: Vec<(EdgeId, Vec<Point>, Option<Rect>)>,
}

impl Lifted {
    /// A shape that was not drawn before.
    pub(crate) fn of_new(shape: ShapeId, bounds: Rect) -> Self {
        Self { shapes: vec![(shape, bounds, None)], edges: Vec::new() }
    }

    /// Where its first shape was.
    pub(crate) fn lead(&self) -> Rect {
        self.shapes.first().map(|&(_, bounds, _)| bounds).unwrap_or_default()
    }

    /// The box around its shapes.
    pub(crate) fn outline(&self) -> Option<Rect> {
        Rect::around(self.shapes.iter().map(|&(_, bounds, _)| bounds))
    }

    /// The box around everything in it: labels and lines too.
    pub(crate) fn extent(&self) -> Option<Rect> {
        let labels = self.shapes.iter().map(|shape| shape.2).chain(self.edges.iter().map(|edge| edge.2));
        let points = self.edges.iter().flat_map(|edge| &edge.1).copied().map(Rect::at);
        Rect::around(self.outline().into_iter().chain(labels.flatten()).chain(points))
    }

    pub(crate) fn shapes(&self) -> impl Iterator<Item = (ShapeId, Rect)> + Clone + '_ {
        self.shapes.iter().map(|&(id, bounds, _)| (id, bounds))
    }

    /// The same content with the axes swapped.
    pub(crate) fn turned(mut self) -> Self {
        for (_, bounds, label) in &mut self.shapes {
            (*bounds, *label) = (bounds.transposed(), label.map(Rect::transposed));
        }
        for (_, points, label) in &mut self.edges {
            points.iter_mut().for_each(|point| *point = point.transposed());
            *label = label.map(Rect::transposed);
        }
        self
    }
}

impl Canvas {
    /// Lifts shapes with their content and boundary events. The edges between them and other shapes become pending.
    pub(crate) fn lift(&mut self, roots: &[ShapeId]) -> Lifted {
        let wanted: FxHashSet<_> = roots.iter().copied().collect();
        let travels = |id: ShapeId| {
            let mut holders = std::iter::successors(self.holder(id), |&holder| self.holder(holder));
            self[id].host.is_some_and(|host| wanted.contains(&host)) || holders.any(|holder| wanted.contains(&holder))
        };
        let others = self.drawn().map(|(id, _)| id).filter(|id| !wanted.contains(id) && travels(*id));
        let shapes: Vec<_> = roots.iter().copied().chain(others).collect();
        self.lift_exactly(self.plane, &shapes)
    }

    /// Lifts these shapes, and the edges between them, off any plane.
    pub(crate) fn lift_exactly(&mut self, plane: PlaneId, shapes: &[ShapeId]) -> Lifted {
        let wanted: FxHashSet<_> = shapes.iter().copied().filter(|&id| self.bounds_on(id, plane).is_some()).collect();
        let holds_shape =
            |end: End| end.shape().and_then(|it| self.visible(it, plane)).is_some_and(|it| wanted.contains(&it));
        let holds = |end: End| match end {
            End::Edge(flow) => holds_shape(self[flow].source) && holds_shape(self[flow].target),
            _ => holds_shape(end),
        };
        let drawn = self.edge_ids().filter(|&id| self[id].plane == plane && !self[id].waypoints.is_empty());
        let held: Vec<_> = drawn.map(|id| (id, holds(self[id].source), holds(self[id].target))).collect();
        let mut lifted = Lifted::default();
        for (id, source, target) in held {
            if source && target {
                lifted.edges.push((id, std::mem::take(&mut self[id].waypoints), self[id].label.take()));
            } else if source || target {
                self.queue_route(id);
            }
        }
        for &id in shapes.iter().filter(|id| wanted.contains(id)) {
            let (bounds, label) = (self[id].bounds.take(), self[id].label.take());
            lifted.shapes.extend(bounds.map(|bounds| (id, bounds, label)));
        }
        lifted
    }

    /// Puts lifted shapes down, moved by `by`, and queues the edges that they now block for new routes.
    pub(crate) fn put(&mut self, lifted: &Lifted, by: Point) {
        self.put_on(self.plane, lifted, by);
        let inner: FxHashSet<_> = lifted.shapes().map(|(id, _)| id).collect();
        for (id, _) in lifted.shapes() {
            let is_solid = !matches!(self[id].kind, ShapeKind::Pool | ShapeKind::Lane | ShapeKind::Group);
            if is_solid && self.holder(id).is_none_or(|holder| !inner.contains(&holder)) {
                self.unblock(id);
            }
        }
    }

    pub(crate) fn put_on(&mut self, plane: PlaneId, lifted: &Lifted, by: Point) {
        for &(id, bounds, label) in &lifted.shapes {
            let shape = &mut self[id];
            (shape.plane, shape.bounds, shape.label, shape.broken) = (plane, Some(bounds), label, false);
            self.translate(Item::Shape(id), by);
        }
        for (id, points, label) in &lifted.edges {
            let edge = &mut self[*id];
            (edge.plane, edge.waypoints, edge.label) = (plane, points.clone(), *label);
            self.translate(Item::Edge(*id), by);
        }
    }

    /// Puts lifted shapes down with the first at `spot`, and grows the region around them. The result is the price of
    /// the shapes that they overlap.
    pub(crate) fn land(&mut self, lifted: &Lifted, region: super::region::Region, spot: Rect, below: f64) -> f64 {
        let by = spot.origin() - lifted.lead().origin();
        let outline = lifted.outline().unwrap_or_default().moved(by);
        let wanted = outline.union(Rect { height: spot.height + below, ..spot });
        let admitted = self.admit(region, wanted, super::room::LEAST_MARGIN);
        self.put(lifted, by + (admitted.origin() - wanted.origin()));
        let outer = lifted.shapes().filter(|&(id, _)| self.holder(id) == region.holder);
        outer.map(|(id, _)| self.clashes(id).count()).sum::<usize>() as f64 * super::trial::HARD_DEFECT
    }
}
