//! Sub-processes that are flagged as collapsed, and have their content drawn inside them. Activiti's modeler writes these.

use std::collections::{BTreeMap, BTreeSet};

use super::{Drawing, ShapeId};

impl Drawing {
    /// The collapsed sub-processes that share their plane with their nodes, and hold them all.
    pub fn misflagged(&self) -> BTreeSet<ShapeId> {
        let mut holds_all = BTreeMap::new();
        for node in self.shapes.iter().filter(|shape| shape.kind.is_flow_node() && shape.host.is_none()) {
            if let Some(parent) = node.parent.filter(|&parent| !self[parent].expanded)
                && let Some((frame, bounds)) = self.bounds_on(parent, node.plane).zip(node.bounds)
            {
                *holds_all.entry(parent).or_insert(true) &= frame.encloses(bounds);
            }
        }
        holds_all.into_iter().filter_map(|(id, holds)| holds.then_some(id)).collect()
    }

    /// Does `work` with these sub-processes expanded, so that each stays together with its content. One in which nothing
    /// changed is collapsed again, and so keeps its flag.
    pub fn while_expanded<T>(&mut self, misflagged: &BTreeSet<ShapeId>, work: impl FnOnce(&mut Self) -> T) -> T {
        if misflagged.is_empty() {
            return work(self);
        }
        let start = self.clone();
        misflagged.iter().for_each(|&id| self[id].expanded = true);
        let result = work(self);
        let shapes = start.shape_ids().filter(|&id| start[id].bounds != self[id].bounds);
        let lines = start.edge_ids().filter(|&id| start[id].waypoints != self[id].waypoints);
        let inner_ends = lines.filter_map(|id| start[start[id].source.shape()?].parent);
        let changed: BTreeSet<_> =
            shapes.chain(inner_ends).flat_map(|id| std::iter::once(id).chain(start.ancestors(id))).collect();
        misflagged.difference(&changed).for_each(|&id| self[id].expanded = false);
        result
    }
}
