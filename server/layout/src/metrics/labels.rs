//! Outside labels that cover something or stray from their owner. Only stated bounds are measured.

use super::{Findings, ProblemKind, View, overlap_centre};
use crate::{EdgeKind, Item, Rect, ShapeKind, SpatialIndex, labels};

pub(super) fn check(view: &View<'_>, findings: &mut Findings<'_>) {
    let (drawing, content) = (view.drawing, view.content);
    let stated = |item| drawing.label(item).filter(|_| labels::has_outside(drawing, item)).map(|bounds| (item, bounds));
    let all: Vec<_> = content.items().filter_map(stated).collect();
    if all.is_empty() {
        return;
    }
    let index = SpatialIndex::new(all.iter().map(|&(item, bounds)| (bounds, (item, bounds))));
    let titles = content.shapes.iter().filter_map(|&id| labels::title(&drawing[id]).map(|title| (title, (id, title))));
    let titles = SpatialIndex::new(titles);
    for (owner, bounds) in all {
        clashes(view, findings, &index, owner, bounds);
        on_lines(view, findings, owner, bounds);
        if matches!(owner, Item::Shape(id) if drawing[id].kind == ShapeKind::Group) {
            continue;
        }
        strays(view, findings, owner, bounds);
        titles.search(bounds, |&(sub_process, title)| {
            if title.overlaps(bounds) {
                findings.add(ProblemKind::LabelOnTitle, &[owner, sub_process.into()], overlap_centre(bounds, title));
            }
        });
    }
}

fn clashes(
    view: &View<'_>,
    findings: &mut Findings<'_>,
    labels: &SpatialIndex<(Item, Rect)>,
    owner: Item,
    bounds: Rect,
) {
    if findings.is_full(ProblemKind::LabelClash) {
        return;
    }
    let mut report = |other: Item, theirs: Rect, variant| {
        if other != owner && bounds.overlaps(theirs) {
            findings.add_variant(
                ProblemKind::LabelClash,
                &[owner, other],
                Some(variant),
                Some(overlap_centre(bounds, theirs)),
            );
        }
    };
    view.leaves.search(bounds, |&(leaf, theirs)| report(leaf.into(), theirs, "shape"));
    labels.search(bounds, |&(other, theirs)| {
        if owner < other {
            report(other, theirs, "label");
        }
    });
}

fn on_lines(view: &View<'_>, findings: &mut Findings<'_>, owner: Item, bounds: Rect) {
    if findings.is_full(ProblemKind::LabelOnLine) {
        return;
    }
    let text = labels::estimated_box(view.drawing.name(owner), bounds);
    view.lines.search(text, |&(edge, line)| {
        if line.bounds().overlaps(text) {
            findings.add(ProblemKind::LabelOnLine, &[owner, edge.into()], overlap_centre(text, line.bounds()));
        }
    });
}

fn strays(view: &View<'_>, findings: &mut Findings<'_>, owner: Item, bounds: Rect) {
    let centre = bounds.centre();
    if let Some((frame, _)) =
        view.drawn(view.drawing.frame_of(owner)).filter(|(_, frame)| !frame.grown(2.0).encloses(bounds))
    {
        findings.add(ProblemKind::LabelOutsideFrame, &[owner, frame.into()], centre);
    }
    let Item::Edge(id) = owner else { return };
    let edge = &view.drawing[id];
    let mut nearest = edge.segments().map(|line| line.nearest(centre));
    if edge.kind == EdgeKind::Message
        && nearest.len() > 0
        && nearest.all(|point| point.distance(bounds.clamp(point)) > 50.0)
    {
        findings.add(ProblemKind::MessageLabelFar, &[owner], centre);
    }
}
