//! Which plane things belong on after an edit, and which of them are to be drawn at all.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::change::Comparison;
use crate::{Drawing, EdgeId, PlaneId, ShapeId, ShapeKind};

/// Takes the lines that no longer show their edge out of further diagrams of the same process.
fn prune(drawing: &mut Drawing, comparison: &Comparison<'_>) {
    for id in drawing.edge_ids() {
        if drawing[id].copy && comparison.is_rewired(drawing, id) {
            let edge = &mut drawing[id];
            (edge.waypoints, edge.label, edge.broken) = (Vec::new(), None, false);
        }
    }
}

/// The diagram of a process becomes that of the collaboration that forms around it, and back.
pub(super) fn adopt(drawing: &mut Drawing, comparison: &Comparison<'_>) {
    prune(drawing, comparison);
    let is_new_pool = |&id: &ShapeId| {
        drawing[id].kind == ShapeKind::Pool
            && comparison.earlier_shape(drawing, id).is_none()
            && drawing[id].di.is_none()
    };
    let pools: Vec<_> = drawing.shape_ids().filter(is_new_pool).collect();
    let is_top =
        |plane: PlaneId| drawing[plane].di.is_some() && drawing[plane].sub_process.is_none() && !drawing[plane].copy;
    let tops: Vec<_> = drawing.plane_ids().filter(|&plane| is_top(plane)).collect();
    let shows_own = |plane: &&PlaneId| pools.iter().any(|&pool| drawing[pool].process == drawing[**plane].element);
    let heir = tops.iter().find(shows_own).or(tops.first()).copied();
    if let Some((unborn, heir)) =
        pools.first().map(|&pool| drawing[pool].plane).filter(|&it| drawing[it].di.is_none()).zip(heir)
    {
        (drawing[heir].element, drawing[heir].keep) = (drawing[unborn].element, true);
        rehome(drawing, unborn, heir);
    }
    // The collaboration is gone, and its process is still drawn.
    for plane in tops.into_iter().filter(|&plane| drawing[plane].element.is_none()).collect::<Vec<_>>() {
        let content = drawing.shapes.iter().find(|shape| shape.plane == plane && shape.bounds.is_some());
        let was_whole = comparison.before.planes.get(plane.index()).is_some_and(|old| old.element.is_some());
        drawing[plane].element = content.filter(|_| was_whole).map(|shape| shape.container);
    }
}

fn rehome(drawing: &mut Drawing, from: PlaneId, to: PlaneId) {
    let planes = drawing.shapes.iter_mut().map(|shape| &mut shape.plane);
    let planes = planes.chain(drawing.edges.iter_mut().map(|edge| &mut edge.plane));
    planes.filter(|plane| **plane == from).for_each(|plane| *plane = to);
}

/// The shapes to draw: new ones, those that a diagram now must show, and the ends of `edges`. What was
/// left out before stays so, and so does a process that no diagram shows.
pub(super) fn undrawn(
    drawing: &Drawing,
    comparison: &Comparison<'_>,
    edges: impl Iterator<Item = EdgeId>,
) -> BTreeSet<ShapeId> {
    let shown: FxHashSet<_> =
        drawing.shapes.iter().filter(|it| it.bounds.is_some()).filter_map(|it| it.process).collect();
    let is_due = |&id: &ShapeId| {
        let shape = &drawing[id];
        match comparison.earlier_shape(drawing, id) {
            Some(old) => !old.required && shape.required,
            None => !shape.id.is_empty(),
        }
    };
    let ends = edges.filter_map(|edge| drawing[edge].shapes()).flat_map(|(source, target)| [source, target]);
    let due = drawing.shape_ids().filter(is_due).chain(ends);
    let holders = |id: ShapeId| std::iter::once(id).chain(drawing[id].host).chain(drawing.ancestors(id));
    let is_showable = |id: ShapeId| {
        let shape = &drawing[id];
        let is_pooled = shape.pool.is_some_and(|pool| drawing[pool].required);
        shape.required
            || is_pooled
            || shape.process.is_none_or(|it| shown.contains(&it))
            || drawing[shape.plane].di.is_some()
    };
    due.flat_map(holders).filter(|&id| drawing[id].bounds.is_none() && !drawing[id].copy && is_showable(id)).collect()
}

/// The plane that a shape belongs on, given where the frames around it are.
pub(super) fn home(drawing: &Drawing, id: ShapeId) -> PlaneId {
    let shape = &drawing[id];
    let own_plane =
        |of: ShapeId| drawing.plane_ids().find(|&it| drawing[it].sub_process == Some(of) && !drawing[it].copy);
    let beside = || {
        let is_peer = |other: &&crate::Shape| other.container == shape.container && other.parent.is_none();
        let peers = drawing.shapes.iter().filter(is_peer).filter(|other| other.bounds.is_some() && !other.copy);
        peers.map(|other| other.plane).find(|&plane| drawing[plane].sub_process.is_none())
    };
    match (shape.parent, shape.pool.filter(|&pool| drawing[pool].bounds.is_some())) {
        (Some(parent), _) if drawing[parent].expanded => drawing[parent].plane,
        (Some(parent), _) => own_plane(parent).unwrap_or(shape.plane),
        (None, Some(pool)) => drawing[pool].plane,
        (None, None) if shape.bounds.is_some() => beside().unwrap_or(shape.plane),
        (None, None) => shape.plane,
    }
}
