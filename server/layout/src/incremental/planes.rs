//! Which plane things belong on after an edit, and which of them are to be drawn at all.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::change::Comparison;
use crate::{Drawing, EdgeId, Plane, PlaneId, Shape, ShapeId, ShapeKind};

/// Takes the lines that no longer show their edge out of further diagrams of the same process.
fn prune(drawing: &mut Drawing, comparison: &Comparison<'_>) {
    for id in drawing.edge_ids() {
        if drawing[id].copy && comparison.is_rewired(drawing, id) {
            let edge = &mut drawing[id];
            (edge.waypoints, edge.label, edge.broken) = (Vec::new(), None, false);
        }
    }
}

/// Keeps each diagram on the right element. When a process gets its first pool, its diagram shows the new
/// collaboration, and when the collaboration goes, the process again.
pub(super) fn adopt(drawing: &mut Drawing, comparison: &Comparison<'_>) {
    prune(drawing, comparison);
    release_called(drawing, comparison);
    let is_new_pool = |&id: &ShapeId| {
        drawing[id].kind == ShapeKind::Pool
            && comparison.earlier_shape(drawing, id).is_none()
            && drawing[id].di.is_none()
    };
    let (pools, tops): (Vec<_>, _) = (drawing.shape_ids().filter(is_new_pool).collect(), tops(drawing));
    let shows_own = |plane: &&PlaneId| pools.iter().any(|&pool| drawing[pool].process == drawing[**plane].element);
    if let Some((&pool, &successor)) = pools.first().zip(tops.iter().find(shows_own).or(tops.first())) {
        hand_over(drawing, pool, successor);
    }
    // The collaboration is gone, and its process is still drawn.
    for plane in tops.into_iter().filter(|&plane| drawing[plane].element.is_none()).collect::<Vec<_>>() {
        let content = drawing.shapes.iter().find(|shape| shape.plane == plane && shape.bounds.is_some());
        let was_whole = comparison.before.planes.get(plane.index()).is_some_and(|old| old.element.is_some());
        drawing[plane].element = content.filter(|_| was_whole).map(|shape| shape.container);
    }
}

/// A sub-process that was collapsed stays so. Without a flag, it would count as expanded once a drawn node moves into it.
pub(super) fn keep_collapsed(drawing: &mut Drawing, comparison: &Comparison<'_>) {
    let has_come = |&id: &ShapeId| {
        let old = comparison.earlier_shape(drawing, id);
        old.is_none_or(|old| comparison.differ(drawing, old.parent, drawing[id].parent))
    };
    let children = drawing.shape_ids().filter(|&id| drawing[id].parent.is_some());
    let growing: BTreeSet<_> = children.filter(has_come).filter_map(|id| drawing[id].parent).collect();
    for id in growing {
        let shape = &drawing[id];
        let was_closed = |old: &Shape| old.kind.is_sub_process() && !old.expanded && old.bounds == shape.bounds;
        if shape.bounds.is_some() && comparison.earlier_shape(drawing, id).is_some_and(was_closed) {
            drawing[id].expanded = false;
        }
    }
}

/// Lets a pool that no diagram shows take over the diagram of its process.
pub(super) fn adopt_pool(drawing: &mut Drawing, pool: ShapeId) {
    let shows_own =
        |&plane: &PlaneId| drawing[plane].element.is_some() && drawing[plane].element == drawing[pool].process;
    if let Some(successor) = tops(drawing).into_iter().find(shows_own) {
        hand_over(drawing, pool, successor);
    }
}

/// The file's diagrams of processes and collaborations.
fn tops(drawing: &Drawing) -> Vec<PlaneId> {
    let is_top = |plane: &Plane| plane.di.is_some() && plane.sub_process.is_none() && !plane.copy;
    drawing.plane_ids().filter(|&id| is_top(&drawing[id])).collect()
}

/// Makes `successor` the diagram of a pool's collaboration, unless that has one.
fn hand_over(drawing: &mut Drawing, pool: ShapeId, successor: PlaneId) {
    let unwritten = drawing[pool].plane;
    if drawing[unwritten].di.is_none() {
        (drawing[successor].element, drawing[successor].keep) = (drawing[unwritten].element, true);
        rehome(drawing, unwritten, successor);
    }
}

/// A process that a call activity showed, and no longer does, goes to a diagram of its own.
fn release_called(drawing: &mut Drawing, comparison: &Comparison<'_>) {
    let before = comparison.before;
    let was_called = |old: &&Shape| old.parent.is_some_and(|parent| before[parent].kind == ShapeKind::CallActivity);
    let if_released = |old: &Shape| {
        let new = &drawing[comparison.shape(&old.id)?];
        let (was, now) = (before.own_plane(old.container)?, drawing.own_plane(new.container)?);
        (new.parent.is_none() && before[was].id == drawing[now].id).then_some((new.container, new.plane, now))
    };
    let released: BTreeSet<_> = before.shapes.iter().filter(was_called).filter_map(if_released).collect();
    for (process, from, to) in released {
        // If the process has a diagram of its own already, the shapes from inside the call activity are dropped.
        let is_spare = drawing.shapes.iter().any(|shape| shape.plane == to && shape.bounds.is_some());
        for shape in drawing.shapes.iter_mut().filter(|shape| (shape.container, shape.plane) == (process, from)) {
            (shape.plane, shape.bounds) = (to, shape.bounds.filter(|_| !is_spare));
        }
        for edge in drawing.edges.iter_mut().filter(|edge| (edge.container, edge.plane) == (process, from)) {
            edge.plane = to;
            edge.waypoints.retain(|_| !is_spare);
        }
    }
}

fn rehome(drawing: &mut Drawing, from: PlaneId, to: PlaneId) {
    let planes = drawing.shapes.iter_mut().map(|shape| &mut shape.plane);
    let planes = planes.chain(drawing.edges.iter_mut().map(|edge| &mut edge.plane));
    planes.filter(|plane| **plane == from).for_each(|plane| *plane = to);
}

/// The shapes to draw: new ones, those that a diagram now must show, and the ends of `edges`. What was
/// left out before stays so, and so does a process whose nodes no diagram shows.
pub(super) fn undrawn(
    drawing: &Drawing,
    comparison: &Comparison<'_>,
    edges: impl Iterator<Item = EdgeId>,
) -> BTreeSet<ShapeId> {
    let shown: FxHashSet<_> =
        drawing.shapes.iter().filter(|it| it.bounds.is_some()).filter_map(|it| it.process).collect();
    let old_nodes = drawing.shape_ids().filter(|&id| drawing[id].kind.is_flow_node());
    let old_nodes = old_nodes.filter(|&id| comparison.earlier_shape(drawing, id).is_some());
    let left_out: FxHashSet<_> =
        old_nodes.filter_map(|id| drawing[id].process).filter(|it| !shown.contains(it)).collect();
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
        shape.required || is_pooled || shape.process.is_none_or(|it| !left_out.contains(&it))
    };
    due.flat_map(holders).filter(|&id| drawing[id].bounds.is_none() && !drawing[id].copy && is_showable(id)).collect()
}

/// The plane that a shape belongs on: that of the frame around it, or of the peers that are not `unplaced` too.
pub(super) fn home(drawing: &Drawing, id: ShapeId, unplaced: &BTreeSet<ShapeId>) -> PlaneId {
    let shape = &drawing[id];
    if let Some(parent) = shape.parent {
        let own = drawing.own_plane(drawing[parent].element).unwrap_or(shape.plane);
        return if drawing[parent].expanded { drawing[parent].plane } else { own };
    }
    let is_peer = |other: &&Shape| {
        other.container == shape.container && other.parent.is_none() && other.bounds.is_some() && !other.copy
    };
    let settled = drawing.shape_ids().filter(|other| !unplaced.contains(other)).map(|other| &drawing[other]);
    let mut peers = settled.filter(is_peer).map(|other| other.plane);
    let pool = shape.pool.filter(|&pool| drawing[pool].bounds.is_some()).map(|pool| drawing[pool].plane);
    match pool {
        Some(plane) if peers.clone().any(|other| other == plane) => plane,
        None if shape.bounds.is_none() && shape.process.is_none() => shape.plane,
        None if shape.kind == ShapeKind::Pool => shape.plane,
        _ => peers.next().or(pool).or_else(|| drawing.own_plane(shape.container)).unwrap_or(shape.plane),
    }
}
