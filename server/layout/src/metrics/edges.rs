//! Edges that miss their ends, run through things, or cross and cover each other.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashMap;

use super::{Findings, ProblemKind, View};
use crate::geometry::halfway;
use crate::{Drawing, Edge, EdgeId, EdgeKind, End, Item, Point, Rect, Segment, ShapeId, ShapeKind};

/// Edges may share this much before it is hard to tell them apart.
const TOLERATED_RUN: f64 = 20.0;

/// New coordinates are written with two decimals, beside old ones that may have more.
const ROUNDING: f64 = 0.01;

/// How many pairs of segments on a plane are tested for crossings and shared runs, and how many more for each edge.
/// The branches of a gateway all share one trunk, so their pairs grow quadratically.
const MOST_PAIRS: (usize, usize) = (1_000_000, 20);

pub(super) fn check(view: &View<'_>, findings: &mut Findings<'_>) {
    let mut pairs_left = MOST_PAIRS.0 + MOST_PAIRS.1 * view.content.edges.len();
    let mut runs = FxHashMap::<_, Vec<Segment>>::default();
    for &id in &view.content.edges {
        let edge = &view.drawing[id];
        ends(view, findings, id);
        containment(view, findings, id);
        for line in edge.segments() {
            obstacles(view, findings, id, line);
            if edge.kind.is_flow() && line.bounds().width.min(line.bounds().height) > ROUNDING {
                findings.add(ProblemKind::Diagonal, &[id.into()], line.middle());
            }
            if findings.is_full(ProblemKind::Crossings) || pairs_left == 0 {
                continue;
            }
            view.lines.search(line.bounds(), |&(other, theirs)| {
                pairs_left = pairs_left.saturating_sub(1);
                if other <= id {
                    return;
                }
                if let Some(spot) = line.crossing(theirs) {
                    findings.add(ProblemKind::Crossings, &[id.into(), other.into()], spot);
                } else if let Some(run) = line.shared_run(theirs)
                    && counts_as_run(view.drawing, edge, &view.drawing[other], run)
                    && runs.len() < super::LIMIT_PER_KIND
                {
                    runs.entry((id, other)).or_default().push(run);
                }
            });
        }
    }
    for ((a, b), runs) in runs {
        shared_runs(findings, a, b, &runs);
    }
}

pub(super) fn without_waypoints(findings: &mut Findings<'_>) {
    let drawing = findings.drawing;
    for id in drawing.edge_ids().filter(|&id| drawing[id].broken && drawing[id].waypoints.is_empty()) {
        let spot = drawing.end_bounds(drawing[id].source, drawing[id].plane).map(Rect::centre);
        findings.add_variant(ProblemKind::DegenerateEdge, &[id.into()], None, spot);
    }
}

pub(super) fn backward_flows(findings: &mut Findings<'_>) {
    let drawing = findings.drawing;
    let mut components = None;
    for id in drawing.edge_ids().filter(|&id| drawing[id].kind == EdgeKind::Sequence) {
        let edge = &drawing[id];
        let Some((source, target)) = edge.shapes() else { continue };
        let Some((from, to)) = drawing.bounds_on(source, edge.plane).zip(drawing.bounds_on(target, edge.plane)) else {
            continue;
        };
        let vertical = drawing[source].pool.is_some_and(|pool| !drawing[pool].horizontal);
        if if vertical { to.centre().y >= from.y } else { to.centre().x >= from.x } {
            continue;
        }
        let components = components.get_or_insert_with(|| strong_components(drawing));
        if let Some(spot) =
            halfway(&edge.waypoints).filter(|_| components[source.index()] != components[target.index()])
        {
            findings.add(ProblemKind::BackwardFlow, &[id.into(), source.into(), target.into()], spot);
        }
    }
}

/// A number for each shape that is the same for shapes that reach each other.
fn strong_components(drawing: &Drawing) -> Vec<usize> {
    let flows = drawing.edges.iter().filter(|edge| edge.kind == EdgeKind::Sequence).filter_map(Edge::shapes);
    let attachments = drawing.shape_ids().filter_map(|id| Some((drawing[id].host?, id)));
    let node = |id: ShapeId| NodeIndex::<u32>::new(id.index());
    let graph = DiGraph::<(), ()>::from_edges(flows.chain(attachments).map(|(from, to)| (node(from), node(to))));
    let mut numbers = vec![0; drawing.shapes.len()];
    for (number, component) in kosaraju_scc(&graph).into_iter().enumerate() {
        component.into_iter().for_each(|node| numbers[node.index()] = number);
    }
    numbers
}

fn ends(view: &View<'_>, findings: &mut Findings<'_>, id: EdgeId) {
    let edge = &view.drawing[id];
    let (Some(&first), Some(&last)) = (edge.waypoints.first(), edge.waypoints.last()) else { return };
    if edge.waypoints.iter().all(|&point| point == first) {
        return findings.add(ProblemKind::DegenerateEdge, &[id.into()], first);
    }
    let loose = |end: End, point: Point| {
        view.drawn(end.shape()).filter(|(_, bounds)| !bounds.grown(10.0).contains(point)).map(|(id, _)| (id, point))
    };
    let loose = [loose(edge.source, first), loose(edge.target, last)];
    if let Some(&(_, spot)) = loose.iter().flatten().next() {
        let items: Vec<Item> =
            std::iter::once(id.into()).chain(loose.iter().flatten().map(|&(end, _)| end.into())).collect();
        findings.add(ProblemKind::DetachedEdge, &items, spot);
    }
}

fn containment(view: &View<'_>, findings: &mut Findings<'_>, id: EdgeId) {
    let (drawing, edge) = (view.drawing, &view.drawing[id]);
    let Some((source, target)) = edge.shapes().filter(|_| edge.kind == EdgeKind::Sequence) else { return };
    let lane = drawing.lane_of(source).filter(|&lane| drawing.lane_of(target) == Some(lane));
    for (kind, frame) in [(ProblemKind::EdgeOutside, drawing.frame_of(id.into())), (ProblemKind::EdgeLeavesLane, lane)]
    {
        let Some((frame, bounds)) = view.drawn(frame) else { continue };
        if let Some(&spot) = edge.waypoints.iter().find(|&&point| !bounds.contains(point)) {
            findings.add(kind, &[id.into(), frame.into()], spot);
        }
    }
}

fn obstacles(view: &View<'_>, findings: &mut Findings<'_>, id: EdgeId, line: Segment) {
    let (drawing, edge) = (view.drawing, &view.drawing[id]);
    if findings.is_full(ProblemKind::Through) {
        return;
    }
    view.leaves.search(line.bounds(), |&(leaf, bounds)| {
        if edge.touches(leaf) || drawing[leaf].host.is_some_and(|host| edge.touches(host)) {
            return;
        }
        if let Some(inside) = line.clipped(bounds.grown(-2.0)) {
            findings.add(ProblemKind::Through, &[id.into(), leaf.into()], inside.middle());
        }
    });
    if edge.kind != EdgeKind::Message {
        return;
    }
    view.frames.search(line.bounds(), |&(pool, bounds)| {
        let is_in_pool = |shape: ShapeId| shape == pool || drawing[shape].pool == Some(pool);
        let holds = |end: End| end.shape().is_some_and(|end| drawing.ancestors(end).chain([end]).any(is_in_pool));
        let foreign = drawing[pool].kind == ShapeKind::Pool && !holds(edge.source) && !holds(edge.target);
        if let Some(inside) = line.bounds().intersection(bounds.grown(-2.0)).filter(|_| foreign) {
            findings.add(ProblemKind::MsgThroughPool, &[id.into(), pool.into()], inside.centre());
        }
    });
}

/// The node that `incoming` enters and `outgoing` leaves.
fn passed_node(incoming: &Edge, outgoing: &Edge) -> Option<ShapeId> {
    incoming.target.shape().filter(|_| incoming.target == outgoing.source && are_sequence_flows(incoming, outgoing))
}

fn merge_target(a: &Edge, b: &Edge) -> Option<ShapeId> {
    a.target.shape().filter(|_| a.target == b.target && are_sequence_flows(a, b))
}

fn are_sequence_flows(a: &Edge, b: &Edge) -> bool {
    a.kind == EdgeKind::Sequence && b.kind == EdgeKind::Sequence
}

fn are_strangers(a: &Edge, b: &Edge) -> bool {
    ![a.source, a.target].iter().any(|&end| end != End::Loose && (end == b.source || end == b.target))
}

fn counts_as_run(drawing: &Drawing, a: &Edge, b: &Edge, run: Segment) -> bool {
    if passed_node(a, b).or(passed_node(b, a)).is_some() || are_strangers(a, b) {
        return true;
    }
    let Some(target) = merge_target(a, b) else { return false };
    let is_tail = drawing[target].kind == ShapeKind::Gateway && a.waypoints != b.waypoints && {
        let vertical_pool = drawing[target].pool.is_some_and(|pool| !drawing[pool].horizontal);
        let sides = crate::Side::ALL.into_iter().filter(|side| side.faces_sideways() == vertical_pool);
        let mut vertices = sides.filter_map(|side| Some(drawing[target].bounds?.port(side)));
        run.is_horizontal() == vertical_pool && vertices.any(|vertex| run.nearest(vertex).distance(vertex) <= 2.0)
    };
    !is_tail
}

fn shared_runs(findings: &mut Findings<'_>, a: EdgeId, b: EdgeId, runs: &[Segment]) {
    let drawing = findings.drawing;
    let Some(spot) = runs.first().map(|run| run.middle()) else { return };
    for (incoming, outgoing) in [(a, b), (b, a)] {
        if let Some(node) = passed_node(&drawing[incoming], &drawing[outgoing]) {
            findings.add(ProblemKind::InOut, &[incoming.into(), outgoing.into(), node.into()], spot);
        }
    }
    if runs.iter().map(|run| run.length()).sum::<f64>() <= TOLERATED_RUN {
        return;
    }
    if let Some(target) = merge_target(&drawing[a], &drawing[b]) {
        findings.add(ProblemKind::SegmentOverlap, &[a.into(), b.into(), target.into()], spot);
    } else if are_strangers(&drawing[a], &drawing[b]) {
        findings.add(ProblemKind::ParallelRun, &[a.into(), b.into()], spot);
    }
}
