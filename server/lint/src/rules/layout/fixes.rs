//! The fixes for faults of the drawing. Those that move or resize a shape are unsafe: its place is the author's.

use std::collections::BTreeSet;

use bpmn_edit::{FixOp, Op, op};
use bpmn_layout::incremental::misflagged_in;
use bpmn_layout::metrics::{Metrics, Problem, ProblemKind};
use bpmn_layout::{Drawing, Item, ShapeId, ShapeKind};
use bpmn_model::wording::one_line;
use bpmn_model::{Element, Kind, Model};
use itertools::Itertools;

use super::orphans::{Orphans, repointing};
use crate::context::Report;

/// Fewer overlaps than this are mended one by one, however few shapes there are.
const FEWEST_IN_HEAP: usize = 100;

pub(super) struct Fixes<'m> {
    drawing: &'m Drawing,
    lanes: Vec<ShapeId>,
    misflagged: BTreeSet<ShapeId>,
    is_heap: bool,
}

impl<'m> Fixes<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        let drawing = Drawing::of(model);
        let is_lane = |&id: &ShapeId| drawing[id].kind == ShapeKind::Lane && !drawing[id].is_process();
        let lanes = drawing.shape_ids().filter(is_lane).collect();
        Self { drawing, lanes, misflagged: drawing.misflagged(), is_heap: is_heap(drawing, Metrics::of(model)) }
    }

    pub(super) fn offer(&self, report: &mut Report<'_>, problem: &Problem) {
        if self.is_heap {
            report.unsafe_fix("Draw the whole diagram anew", [FixOp::Redraw]);
            return;
        }
        let missing = report.subject.filter(|_| problem.kind == ProblemKind::Missing);
        let may_have_drawing = missing.is_some_and(|element| offer_old_drawing(report, element));
        if misflagged_in(self.drawing, &self.misflagged, problem).is_some() {
            report.unsafe_fix("Mark the sub-process as expanded", [FixOp::Repair(problem.key())]);
        } else if let Some(title) = self.title(problem) {
            let is_safe = !problem.kind.is_mended_by_moving_shapes() && !may_have_drawing;
            report.fix(title, is_safe, [FixOp::Repair(problem.key())]);
        }
        if let Some((node, lane)) = self.drawn_in_other_lane(problem) {
            let (node, lane) = (&self.drawing[node], &self.drawing[lane]);
            let name = if lane.name.is_empty() { &lane.id } else { &lane.name };
            let title = format!("List it in lane \"{}\", where it is drawn", one_line(name, usize::MAX));
            let change =
                op::Move { ids: vec![node.id.to_string()], lane: Some(lane.id.to_string()), ..Default::default() };
            report.unsafe_fix(title, [Op::Move(change).into()]);
        }
    }

    fn title(&self, problem: &Problem) -> Option<&'static str> {
        let is_lane = |item: &Item| matches!(item, &Item::Shape(shape) if self.drawing[shape].kind == ShapeKind::Lane);
        Some(match problem.kind {
            ProblemKind::Missing => "Draw it",
            ProblemKind::Overlaps | ProblemKind::FrameOverlap => "Move them apart",
            ProblemKind::FrameIntrusion if problem.items.get(1).is_some_and(is_lane) => "Move it into its own lane",
            ProblemKind::FrameIntrusion => "Move it out",
            ProblemKind::OutsidePool => "Bring it inside its pool",
            ProblemKind::OutsideSub => "Bring it inside its sub-process",
            ProblemKind::OutsideLane => "Bring it inside its lane",
            ProblemKind::DegenerateEdge => "Route it",
            ProblemKind::DetachedEdge => "Reattach the line",
            ProblemKind::Through | ProblemKind::MsgThroughPool => "Route it around",
            ProblemKind::EdgeOutside | ProblemKind::EdgeLeavesLane => "Route it inside",
            ProblemKind::Crossings => "Look for a route without the crossing",
            ProblemKind::Diagonal => "Route it at right angles",
            ProblemKind::InOut | ProblemKind::SegmentOverlap | ProblemKind::ParallelRun => "Route the lines apart",
            ProblemKind::BackwardFlow => "Move its target further on",
            ProblemKind::LaneGap => "Make the lane meet the pool's border",
            ProblemKind::LabelClash
            | ProblemKind::LabelOnLine
            | ProblemKind::LabelOnTitle
            | ProblemKind::LabelOutsideFrame
            | ProblemKind::MessageLabelFar => "Move the label",
            ProblemKind::Failed => return None,
        })
    }

    /// A node that one lane lists, and the innermost other lane of its scope that wholly holds it.
    fn drawn_in_other_lane(&self, problem: &Problem) -> Option<(ShapeId, ShapeId)> {
        let (ProblemKind::OutsideLane | ProblemKind::FrameIntrusion, &[Item::Shape(id), Item::Shape(frame)]) =
            (problem.kind, problem.items.as_slice())
        else {
            return None;
        };
        let (drawing, node) = (self.drawing, &self.drawing[id]);
        let bounds =
            node.bounds.filter(|_| node.kind.is_flow_node() && node.host.is_none() && self.lanes.contains(&frame))?;
        let is_peer = |lane: ShapeId| (drawing[lane].process, drawing[lane].parent) == (node.process, node.parent);
        let lanes = self.lanes.iter().filter_map(|&lane| Some((lane, drawing.bounds_on(lane, node.plane)?)));
        let around = lanes.filter(|&(lane, band)| is_peer(lane) && band.encloses(bounds));
        let (lane, _) = around.min_by(|(_, a), (_, b)| (a.width * a.height).total_cmp(&(b.width * b.height)))?;
        (node.lane != Some(lane)).then_some((id, lane))
    }
}

/// For a file in which no element has a shape. It may still have shapes that name other ids, which drawing deletes.
pub(super) fn offer_first_diagram(report: &mut Report<'_>, model: &Model) {
    report.fix("Draw the diagram", model.all(Kind::Shape).len() == 0, [FixOp::Redraw]);
}

/// Offers the shape or edge that a renamed element had. Tells whether the element has such a drawing, or may have.
fn offer_old_drawing(report: &mut Report<'_>, element: Element<'_>) -> bool {
    let (model, orphans) = (element.model(), Orphans::of(element.model()));
    let Some((old, new)) = orphans.old_id(element).zip(element.id()) else { return orphans.is_undecided(element) };
    report.safe_fix(format!("Change `{old}` to `{new}`, and keep its drawing"), repointing(model, old, new));
    true
}

/// Whether most shapes lie on top of several others, as when a generator gives all the same bounds.
fn is_heap(drawing: &Drawing, metrics: &Metrics) -> bool {
    let overlaps = metrics.problems.iter().filter(|problem| problem.kind == ProblemKind::Overlaps);
    let leaves = drawing.shapes.iter().filter(|shape| shape.is_leaf() && shape.bounds.is_some()).count();
    overlaps.clone().count() >= FEWEST_IN_HEAP.max(2 * leaves)
        && 2 * overlaps.flat_map(|problem| &problem.items).unique().count() > leaves
}

#[cfg(test)]
mod tests {
    use bpmn_model::sample_diagram;

    use crate::testing::check_fix;

    #[test]
    fn an_overlap_is_cleared() {
        let with_b_at = |x| {
            r#"<task id="A"/><task id="B"/>"#.to_owned()
                + &sample_diagram("P", &format!("A 0 0 100 80; B {x} 0 100 80"))
        };
        check_fix("layout/overlaps", &with_b_at(80), &with_b_at(130));
    }

    #[test]
    fn a_node_in_the_wrong_lane_can_be_moved_or_listed_there() {
        let lanes = r#"<laneSet><lane id="Upper"><flowNodeRef>A</flowNodeRef></lane><lane id="Lower"/></laneSet><task id="A"/>"#;
        let with_a_at = |y| {
            lanes.to_owned()
                + &sample_diagram("P", &format!("Upper 0 0 400 120; Lower 0 120 400 120; A 100 {y} 100 80"))
        };
        check_fix("layout/outside-lane", &with_a_at(140), &with_a_at(20));
        let model = bpmn_model::Model::parse(bpmn_model::sample(&with_a_at(140)));
        let fixes = crate::testing::findings("layout/outside-lane", &model).remove(0).fixes;
        let mut draft = bpmn_edit::Draft::new(model.into());
        bpmn_edit::apply_fix(&mut draft, &fixes[1].ops).unwrap();
        let task = draft.model().by_id("A").unwrap();
        assert_eq!((task.lane().unwrap().id(), task.shape().unwrap().bounds().unwrap().y), (Some("Lower"), 140.0));
    }
}
