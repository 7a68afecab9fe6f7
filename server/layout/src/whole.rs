//! Draws everything anew.
//!
//! # Terms
//!
//! - A *node* is a shape that takes a place of its own, and a *link* is a sequence flow between two nodes. A link that
//!   closes a loop is a *back* link. The other links form no cycle, and a node's *rank* is its longest path along them.
//! - A *scope* is what holds nodes: a pool, an expanded sub-process or the bare plane. A *band* is an outermost scope,
//!   and bands are stacked. Lanes cut a scope into *strips*. A *part* is a set of nodes that links connect.
//! - A *chain* is a run of nodes on one row. A chain without nodes is a *track*: the row along which a loop or a bypass
//!   runs. Each chain but the first of a part has a parent, from which it branches. Its *head* is the link that leads
//!   into it, and its *tail* the link that leads out.
//! - *Artifacts* are data and annotations. Each stands by a node, its *owner*.
//! - A *plan* lists the choices that depart from the usual, such as a branch above its parent instead of below.
//!
//! # Example
//!
//! ```text
//! Start ──► Split ──► Pack ──► Join ──► End
//!             │                 ▲
//!             └─────► Bill ─────┘
//! ```
//!
//! 1. [`graph`] reads six nodes and six links, and [`ranks`] gives `Pack` and `Bill` the same rank, 2.
//! 2. [`columns`] sets each x from those of the predecessors, so `Pack` and `Bill` share a column.
//! 3. [`chains`] finds the main chain from `Start` to `End`, and a chain of `Bill` that branches from it.
//! 4. [`rows`] sets the y of each chain, with `Bill` as close under its parent as there is room.
//! 5. [`rough_routes`] gives each flow the best of a few plain forms, and adds up their cost.
//!
//! If a flow crosses a line or a shape, [`search`] changes one choice of the plan, repeats steps 2 to 5, and keeps the
//! change if the cost falls. Here no flow does. [`finish`] then routes the best plan in full, and adds the labels,
//! artifacts and groups.

mod alignment;
mod arrange;
mod artifact_room;
mod artifacts;
mod chains;
mod columns;
mod finish;
mod graph;
mod groups;
mod plain_forms;
mod plan;
mod ranks;
mod rough_routes;
mod rows;
mod search;

#[cfg(test)]
mod tests;

use rustc_hash::FxHashMap;

use self::graph::Graph;
use crate::{Content, Drawing, EdgeId, EdgeKind, End, PlaneId, ShapeKind};

/// Gives every element a new place on the plane where it belongs. Which sub-processes are
/// expanded, and what is in each group, is kept. A further diagram of the same thing is left alone.
pub fn redraw(drawing: &mut Drawing) {
    draw(drawing, PoolOrder::Free);
}

/// [`redraw`] with the pools in the order of the file, however the message flows fare.
pub fn redraw_in_order(drawing: &mut Drawing) {
    draw(drawing, PoolOrder::Declared);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum PoolOrder {
    Free,
    Declared,
}

fn draw(drawing: &mut Drawing, order: PoolOrder) {
    drawing.close_calls();
    let groups = groups::members(drawing);
    let contents = clear(drawing);
    for (plane, content) in drawing.plane_ids().zip(contents) {
        if content.shapes.is_empty() {
            continue;
        }
        let graph = Graph::new(drawing, plane, &content);
        let plan = search::best_plan(drawing, &graph, order);
        finish::draw(drawing, &graph, &plan, &groups);
    }
}

/// Takes all geometry away, and lists what is to be drawn on each plane.
fn clear(drawing: &mut Drawing) -> Vec<Content> {
    let mut contents = vec![Content::default(); drawing.planes.len()];
    let planes = planes_of_shapes(drawing);
    for (id, plane) in drawing.shape_ids().zip(planes) {
        let shape = &mut drawing[id];
        (shape.plane, shape.horizontal) = (plane.unwrap_or(shape.plane), shape.horizontal || plane.is_some());
        if let Some(plane) = plane {
            contents[plane.index()].shapes.push(id);
        }
    }
    // A second shape of an element is removed from a plane that is drawn anew, or it would lie among the new shapes.
    let is_spared = |copy: bool, plane: PlaneId| copy && contents[plane.index()].shapes.is_empty();
    for shape in drawing.shapes.iter_mut().filter(|shape| !is_spared(shape.copy, shape.plane)) {
        (shape.bounds, shape.label, shape.broken, shape.broken_label) = (None, None, false, false);
    }
    for edge in drawing.edges.iter_mut().filter(|edge| !is_spared(edge.copy, edge.plane)) {
        (edge.waypoints, edge.label, edge.broken, edge.broken_label) = (Vec::new(), None, false, false);
    }
    // An edge that ends at another follows it to its plane.
    let ends_at_edge =
        |id: &EdgeId| [drawing[*id].source, drawing[*id].target].iter().any(|end| matches!(end, End::Edge(_)));
    let (late, early): (Vec<_>, Vec<_>) = drawing.edge_ids().filter(|&id| !drawing[id].copy).partition(ends_at_edge);
    for id in early.into_iter().chain(late) {
        drawing[id].plane = drawing.common_plane(id);
        if drawing[id].source != End::Loose && drawing[id].target != End::Loose {
            contents[drawing[id].plane.index()].edges.push(id);
        }
    }
    let is_blank = contents.iter().all(|content| content.shapes.is_empty());
    for (index, plane) in drawing.planes.iter_mut().enumerate() {
        plane.keep = (plane.keep && plane.sub_process.is_some()) || (is_blank && index == 0);
    }
    contents
}

/// The plane of each shape that is to be drawn. On the way, it collapses each empty sub-process that has no shape yet.
fn planes_of_shapes(drawing: &mut Drawing) -> Vec<Option<PlaneId>> {
    let mut planes: FxHashMap<_, _> =
        drawing.plane_ids().rev().filter_map(|id| Some((drawing[id].element?, id))).collect();
    let mut has_content = vec![false; drawing.shapes.len()];
    for parent in drawing.shapes.iter().filter(|shape| !shape.copy).filter_map(|shape| shape.parent) {
        has_content[parent.index()] = true;
    }
    // A process without a pool joins the collaboration that exchanges messages with it.
    for edge in drawing.edges.iter().rev().filter(|edge| edge.kind == EdgeKind::Message) {
        let ends = [edge.source, edge.target].into_iter().filter_map(End::shape).map(|end| &drawing[end]);
        for end in ends.filter(|end| end.pool.is_none() && end.process == Some(end.container)) {
            planes.extend(planes.get(&edge.container).copied().map(|plane| (end.container, plane)));
        }
    }
    let mut found: Vec<Option<PlaneId>> = Vec::with_capacity(drawing.shapes.len());
    for id in drawing.shape_ids() {
        if !drawing[id].copy && drawing[id].di.is_none() && !has_content[id.index()] {
            drawing[id].expanded = false;
        }
        let shape = &drawing[id];
        found.push(match shape.parent {
            _ if shape.copy || (shape.is_process() && shape.kind == ShapeKind::Lane) => None,
            Some(parent) if drawing[parent].expanded => found.get(parent.index()).copied().flatten(),
            Some(parent) => planes.get(&drawing[parent].element).copied(),
            None => planes.get(&drawing[shape.pool.unwrap_or(id)].container).copied(),
        });
    }
    found
}

/// The next multiple of `step`. A shape of even width has its centre on a whole pixel.
fn round_up(length: f64, step: f64) -> f64 {
    (length / step).ceil() * step
}
