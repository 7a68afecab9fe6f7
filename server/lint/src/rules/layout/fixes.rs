//! The fixes for faults of the drawing. All are safe but the one that changes a node's lane.

use bpmn_edit::{FixOp, Op, op};
use bpmn_layout::metrics::{Problem, ProblemKind};
use bpmn_layout::{Drawing, Item, ShapeId, ShapeKind};
use bpmn_model::wording::one_line;

use crate::context::Report;

pub(super) struct Fixes<'d> {
    drawing: &'d Drawing,
    lanes: Vec<ShapeId>,
}

impl<'d> Fixes<'d> {
    pub(super) fn new(drawing: &'d Drawing) -> Self {
        let is_lane = |&id: &ShapeId| drawing[id].kind == ShapeKind::Lane && !drawing[id].is_process();
        Self { drawing, lanes: drawing.shape_ids().filter(is_lane).collect() }
    }

    pub(super) fn offer(&self, report: &mut Report<'_>, problem: &Problem) {
        if let Some(title) = self.title(problem) {
            report.safe_fix(title, [FixOp::Repair(problem.key())]);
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
