//! Shapes that are absent, on top of each other or in the wrong frame.

use rustc_hash::FxHashMap;

use super::{Findings, ProblemKind, View, overlap_centre};
use crate::{Drawing, Item, Point, Rect, ShapeId, ShapeKind};

/// Exporters round sizes and positions apart, so borders that coincide can differ by this much.
const ROUNDING: f64 = 0.01;

pub(super) fn missing(findings: &mut Findings<'_>) {
    let drawing = findings.drawing;
    let shapes = drawing.shape_ids().filter(|&id| drawing[id].required && drawing[id].bounds.is_none());
    let edges = drawing.edge_ids().filter(|&id| {
        let edge = &drawing[id];
        edge.required && edge.waypoints.is_empty() && edge.di.is_none()
    });
    for item in shapes.map(Item::Shape).chain(edges.map(Item::Edge)) {
        findings.add_variant(ProblemKind::Missing, &[item], None, None);
    }
}

pub(super) fn check(view: &View<'_>, findings: &mut Findings<'_>) {
    for &id in &view.content.shapes {
        let shape = &view.drawing[id];
        let Some(bounds) = shape.bounds else { continue };
        if shape.is_leaf() {
            overlaps(view, findings, id, bounds);
        }
        if shape.is_frame() {
            frame_overlaps(view, findings, id, bounds);
        }
        if !matches!(shape.kind, ShapeKind::Pool | ShapeKind::Lane | ShapeKind::Group) && shape.process.is_some() {
            intrusions(view, findings, id, bounds);
            containment(view, findings, id, bounds);
        }
    }
    lane_gaps(view, findings);
}

fn overlaps(view: &View<'_>, findings: &mut Findings<'_>, id: ShapeId, bounds: Rect) {
    if findings.is_full(ProblemKind::Overlaps) {
        return;
    }
    let drawing = view.drawing;
    view.leaves.search(bounds, |&(other, theirs)| {
        if id < other && bounds.overlaps(theirs) && drawing[id].host != Some(other) && drawing[other].host != Some(id) {
            findings.add(ProblemKind::Overlaps, &[id.into(), other.into()], overlap_centre(bounds, theirs));
        }
    });
}

fn frame_overlaps(view: &View<'_>, findings: &mut Findings<'_>, id: ShapeId, bounds: Rect) {
    view.frames.search(bounds, |&(other, theirs)| {
        let Some(common) = bounds.intersection(theirs).filter(|common| common.width > 1.0 && common.height > 1.0)
        else {
            return;
        };
        if id < other && are_rivals(view.drawing, id, other) {
            findings.add(ProblemKind::FrameOverlap, &[id.into(), other.into()], common.centre());
        }
    });
}

/// Whether two frames must stay apart.
fn are_rivals(drawing: &Drawing, a: ShapeId, b: ShapeId) -> bool {
    let holds = |outer, inner| drawing.ancestors(inner).chain(drawing.lanes_of(inner)).any(|id| id == outer);
    let (first, second) = (&drawing[a], &drawing[b]);
    match (first.kind, second.kind) {
        // Two participants may share a process.
        (ShapeKind::Pool, ShapeKind::Pool) => first.process.is_none() || first.process != second.process,
        _ if first.process != second.process || holds(a, b) || holds(b, a) => false,
        (ShapeKind::Lane, ShapeKind::Lane) => first.parent == second.parent,
        _ => first.is_open() && second.is_open(),
    }
}

fn intrusions(view: &View<'_>, findings: &mut Findings<'_>, id: ShapeId, bounds: Rect) {
    let centre = bounds.centre();
    view.frames.search(Rect::at(centre), |&(frame, theirs)| {
        let is_inner = || bounds.encloses(theirs) || view.drawing[frame].parent == Some(id);
        if theirs.contains_strictly(centre) && !is_inner() && !is_own_frame(view.drawing, id, frame) {
            findings.add(ProblemKind::FrameIntrusion, &[id.into(), frame.into()], centre);
        }
    });
}

fn is_own_frame(drawing: &Drawing, id: ShapeId, frame: ShapeId) -> bool {
    let holders = || std::iter::once(id).chain(drawing[id].host).chain(drawing.ancestors(id));
    match drawing[frame].kind {
        ShapeKind::Pool => holders().any(|holder| drawing[holder].process == drawing[frame].process),
        ShapeKind::Lane => {
            let scope = |shape: ShapeId| (drawing[shape].process, drawing[shape].parent);
            let listing = || holders().filter_map(|it| drawing[it].lane).filter(|&lane| scope(lane) == scope(frame));
            let is_within = |inner, outer| inner == outer || outer_lanes(drawing, inner).any(|lane| lane == outer);
            // A node that only an outer lane lists may stand in any lane inside that.
            let is_free_to = listing().next().is_none_or(|own| is_within(frame, own));
            holders().any(|holder| scope(holder) == scope(frame))
                && (is_free_to || listing().any(|own| is_within(own, frame)))
        }
        _ => holders().any(|holder| holder == frame),
    }
}

fn outer_lanes(drawing: &Drawing, lane: ShapeId) -> impl Iterator<Item = ShapeId> {
    std::iter::successors(drawing[lane].lane, |&outer| drawing[outer].lane)
}

fn containment(view: &View<'_>, findings: &mut Findings<'_>, id: ShapeId, bounds: Rect) {
    let shape = &view.drawing[id];
    let frames = [
        (ProblemKind::OutsidePool, shape.pool.filter(|_| shape.parent.is_none())),
        (ProblemKind::OutsideSub, shape.parent.filter(|&parent| view.drawing[parent].expanded)),
        (ProblemKind::OutsideLane, shape.lane.filter(|_| shape.kind != ShapeKind::BoundaryEvent)),
    ];
    for (kind, frame) in frames {
        if let Some((frame, _)) = view.drawn(frame).filter(|(_, outer)| !outer.grown(ROUNDING).encloses(bounds)) {
            findings.add(kind, &[id.into(), frame.into()], bounds.centre());
        }
    }
}

fn lane_gaps(view: &View<'_>, findings: &mut Findings<'_>) {
    let mut lanes_by_pool = FxHashMap::<_, Vec<_>>::default();
    for &id in &view.content.shapes {
        let lane = &view.drawing[id];
        if let (ShapeKind::Lane, None, None, Some(pool)) = (lane.kind, lane.lane, lane.parent, lane.pool) {
            lanes_by_pool.entry(pool).or_default().extend(view.drawn(Some(id)));
        }
    }
    for (pool, lanes) in lanes_by_pool {
        let Some((_, outer)) = view.drawn(Some(pool)) else { continue };
        let horizontal = view.drawing[pool].horizontal;
        let upright = |rect: Rect| if horizontal { rect } else { rect.transposed() };
        let lanes = lanes.iter().map(|&(id, bounds)| (id, upright(bounds)));
        let first = lanes.clone().min_by(|a, b| a.1.y.total_cmp(&b.1.y)).map(|(id, lane)| (id, lane, lane.y));
        let last =
            lanes.max_by(|a, b| a.1.bottom().total_cmp(&b.1.bottom())).map(|(id, lane)| (id, lane, lane.bottom()));
        for (side, lane, wanted) in [("top", first, upright(outer).y), ("bottom", last, upright(outer).bottom())] {
            let Some((id, lane, border)) = lane.filter(|&(_, _, border)| (border - wanted).abs() > 1.0) else {
                continue;
            };
            let spot = Point::new(lane.centre().x, (border + wanted) / 2.0);
            let spot = if horizontal { spot } else { spot.transposed() };
            findings.add_variant(ProblemKind::LaneGap, &[id.into(), pool.into()], Some(side), Some(spot));
        }
    }
}
