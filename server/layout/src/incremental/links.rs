//! What is tied to each shape. A drawing only records the other direction.

use rustc_hash::FxHashSet;

use crate::{Drawing, EdgeId, EdgeKind, ShapeId, ShapeKind};

pub(crate) struct Links {
    edges: Vec<Vec<EdgeId>>,
    events: Vec<Vec<ShapeId>>,
    /// Pools, sub-processes and call activities.
    pub(crate) holders: Vec<ShapeId>,
    pub(crate) lanes: Vec<ShapeId>,
    pub(crate) groups: Vec<ShapeId>,
}

impl Links {
    pub(crate) fn new(drawing: &Drawing) -> Self {
        let (mut edges, mut events) = (vec![Vec::new(); drawing.shapes.len()], vec![Vec::new(); drawing.shapes.len()]);
        for id in drawing.edge_ids() {
            let (source, target) = (drawing[id].source.shape(), drawing[id].target.shape());
            for end in source.into_iter().chain(target.filter(|_| source != target)) {
                edges[end.index()].push(id);
            }
        }
        for id in drawing.shape_ids() {
            drawing[id].host.into_iter().for_each(|host| events[host.index()].push(id));
        }
        let all = |wanted: fn(ShapeKind) -> bool| drawing.shape_ids().filter(|&id| wanted(drawing[id].kind)).collect();
        Self {
            edges,
            events,
            holders: all(|kind| matches!(kind, ShapeKind::Pool | ShapeKind::CallActivity) || kind.is_sub_process()),
            lanes: all(|kind| kind == ShapeKind::Lane),
            groups: all(|kind| kind == ShapeKind::Group),
        }
    }

    /// The edges of any kind that start or end at a shape.
    pub(crate) fn edges(&self, shape: ShapeId) -> impl Iterator<Item = EdgeId> + Clone + '_ {
        self.edges[shape.index()].iter().copied()
    }

    pub(crate) fn boundary_events(&self, host: ShapeId) -> impl Iterator<Item = ShapeId> + Clone + '_ {
        self.events[host.index()].iter().copied()
    }

    /// The sequence flows that leave a shape, each with its target.
    pub(crate) fn outgoing<'a>(&'a self, drawing: &'a Drawing, shape: ShapeId) -> impl Flows + 'a {
        self.flows(drawing, shape).filter_map(move |(flow, from, to)| (from == shape).then_some((flow, to)))
    }

    /// The sequence flows that enter a shape, each with its source.
    pub(crate) fn incoming<'a>(&'a self, drawing: &'a Drawing, shape: ShapeId) -> impl Flows + 'a {
        self.flows(drawing, shape).filter_map(move |(flow, from, to)| (to == shape).then_some((flow, from)))
    }

    /// Every node that `start` leads to, itself too, by flows and from hosts to their boundary events.
    pub(crate) fn downstream(&self, drawing: &Drawing, start: ShapeId) -> FxHashSet<ShapeId> {
        let (mut reached, mut open) = (FxHashSet::from_iter([start]), vec![start]);
        while let Some(node) = open.pop() {
            let next = self.outgoing(drawing, node).map(|(_, target)| target).chain(self.boundary_events(node));
            open.extend(next.filter(|&next| reached.insert(next)));
        }
        reached
    }

    fn flows<'a>(
        &'a self,
        drawing: &'a Drawing,
        shape: ShapeId,
    ) -> impl Iterator<Item = (EdgeId, ShapeId, ShapeId)> + Clone + 'a {
        let flows = self.edges(shape).filter(|&id| drawing[id].kind == EdgeKind::Sequence && !drawing[id].copy);
        flows.filter_map(|id| drawing[id].shapes().map(|(from, to)| (id, from, to)))
    }
}

/// Sequence flows, each with the node at its other end.
pub(crate) trait Flows: Iterator<Item = (EdgeId, ShapeId)> + Clone {}

impl<T: Iterator<Item = (EdgeId, ShapeId)> + Clone> Flows for T {}
