//! Faults of the drawing: a rule for each layout metric.

mod fixes;
mod harmless;
pub(super) mod orphans;

use bpmn_layout::metrics::{Metrics, Problem, ProblemKind};
use bpmn_layout::{Drawing, EdgeKind, Item, ShapeKind};
use bpmn_model::Element;

use self::fixes::Fixes;
use self::harmless::is_harmless;
use crate::context::Context;
use crate::{Level, Rule};

rules! {
    /// Finds two shapes that overlap.
    ///
    /// Move one of them.
    OVERLAPS = "layout/overlaps", Warning, supersedes: ["lint/no-overlapping-elements"];

    /// Finds a shape drawn in a pool, lane or sub-process that it is not part of.
    ///
    /// Readers take the picture for the truth. Move the shape, or change the process to match.
    FRAME_INTRUSION = "layout/frame-intrusion", Warning;

    /// Finds pools, lanes or expanded sub-processes that overlap without being nested.
    ///
    /// Move or resize one of them.
    FRAME_OVERLAP = "layout/frame-overlap", Warning;

    /// Finds an edge with fewer than two usable waypoints, or no length.
    ///
    /// Modelers cannot show it. Route it again.
    DEGENERATE_EDGE = "layout/degenerate-edge", Warning;

    /// Finds an edge that starts or ends more than 10 px away from its shape.
    ///
    /// Route it again.
    DETACHED_EDGE = "layout/detached-edge", Warning;

    /// Finds an element that no diagram shows, or a file without a diagram.
    ///
    /// It runs, but nobody who opens the file in a modeler sees it.
    MISSING = "layout/missing", Warning, supersedes: ["lint/no-bpmndi"];

    /// Finds an edge that runs through a shape that it does not connect.
    ///
    /// It looks connected to that shape. Route it around. Of an annotation, only the text and the bracket count.
    THROUGH = "layout/through", Warning;

    /// Finds a shape that is not wholly inside its pool.
    ///
    /// Move it, or enlarge the pool. A data store may lie wholly outside, since several pools may use it.
    OUTSIDE_POOL = "layout/outside-pool", Warning, supersedes: ["lint/no-overlapping-elements"];

    /// Finds a shape that is not wholly inside its expanded sub-process.
    ///
    /// Move it, or enlarge the sub-process.
    OUTSIDE_SUB = "layout/outside-sub", Warning, supersedes: ["lint/no-overlapping-elements"];

    /// Finds a shape that is not wholly inside the lane that lists it.
    ///
    /// Move it, or list it in the lane where it is drawn.
    OUTSIDE_LANE = "layout/outside-lane", Warning;

    /// Finds two edges that cross.
    ///
    /// Another route, or another order of branches, often avoids it.
    CROSSINGS = "layout/crossings", Hint;

    /// Finds a message flow that runs through a pool that holds neither of its ends.
    ///
    /// Reorder the pools, or lead it around.
    MSG_THROUGH_POOL = "layout/msg-through-pool", Hint;

    /// Finds a sequence flow that leaves its pool or sub-process.
    ///
    /// Route it inside.
    EDGE_OUTSIDE = "layout/edge-outside", Hint;

    /// Finds a sequence or message flow with a slanted segment.
    ///
    /// Flows are easiest to follow when they run level or upright.
    DIAGONAL = "layout/diagonal", Hint;

    /// Finds a flow that leaves a node on the line by which another enters.
    ///
    /// Nobody can tell which way the line goes. Use another side.
    IN_OUT = "layout/in-out", Hint;

    /// Finds a flow that runs against the reading direction without closing a loop.
    ///
    /// Move its target further on.
    BACKWARD_FLOW = "layout/backward-flow", Hint;

    /// Finds a label that overlaps a shape or another label.
    ///
    /// Move the label. Only its text counts, not the box that the file states for it.
    LABEL_CLASH = "layout/label-clash", Hint;

    /// Finds lanes that do not fill their pool.
    ///
    /// Resize the lane or the pool.
    LANE_GAP = "layout/lane-gap", Hint;

    /// Finds two flows into one node that share more than 20 px of line.
    ///
    /// They look like one flow. A common tail into a gateway's top or bottom is fine.
    SEGMENT_OVERLAP = "layout/segment-overlap", Hint;

    /// Finds a label that sticks out of its pool or sub-process.
    ///
    /// Move the label.
    LABEL_OUTSIDE_FRAME = "layout/label-outside-frame", Hint;

    /// Finds a label that covers the title of an expanded sub-process.
    ///
    /// Move the label.
    LABEL_ON_TITLE = "layout/label-on-title", Hint;

    /// Finds a label that an edge runs through.
    ///
    /// Move the label.
    LABEL_ON_LINE = "layout/label-on-line", Hint;

    /// Finds two unrelated edges that share more than 20 px of line.
    ///
    /// Move one of them aside.
    PARALLEL_RUN = "layout/parallel-run", Hint;

    /// Finds a flow that leaves the lane that holds both its ends.
    ///
    /// Route it inside.
    EDGE_LEAVES_LANE = "layout/edge-leaves-lane", Hint;

    /// Finds the label of a message flow more than 50 px from its line.
    ///
    /// Move the label nearer.
    MESSAGE_LABEL_FAR = "layout/message-label-far", Hint;
}

/// A heap of shapes has far more overlaps than anyone would read.
const MOST_PER_KIND: usize = 1000;

fn check(cx: &mut Context<'_>) {
    // In broken XML the parser guesses what holds what, and a drawing cannot be judged by guesses.
    if !cx.model.document().errors().is_empty() {
        return;
    }
    let drawing = Drawing::of(cx.model);
    if !drawing.has_diagram() {
        return no_diagram(cx, drawing);
    }
    let (metrics, fixes) = (Metrics::of(cx.model), Fixes::new(cx.model));
    for problems in metrics.problems.chunk_by(|a, b| a.kind == b.kind) {
        let visible = problems.iter().take(MOST_PER_KIND).filter(|problem| !is_harmless(drawing, problem));
        visible.for_each(|problem| report(cx, drawing, &fixes, problem));
    }
}

fn no_diagram(cx: &mut Context<'_>, drawing: &Drawing) {
    if let Some(shape) = drawing.shapes.iter().find(|shape| shape.required) {
        let (model, message) = (cx.model, "The file has no diagram, so modelers show nothing");
        fixes::offer_first_diagram(cx.report(&MISSING, model.element(shape.container), message), model);
    }
}

fn report(cx: &mut Context<'_>, drawing: &Drawing, fixes: &Fixes<'_>, problem: &Problem) {
    let model = cx.model;
    let element = |item: &Item| model.element(drawing.element(*item));
    let Some(subject) = problem.items.first().map(element) else { return };
    // A second element with the same id cannot be drawn, and has a finding of its own.
    if subject.id().is_some_and(|id| model.by_id(id) != Some(subject)) {
        return;
    }
    let Some((rule, message)) = describe(problem, subject, problem.items.get(1).map(element)) else { return };
    let report = cx.report(rule, subject, message);
    if problem.kind != ProblemKind::Missing && problem.items.iter().any(|&item| is_comment(drawing, item)) {
        report.level(Level::Hint);
    }
    fixes.offer(report, problem);
    for item in &problem.items {
        if let Some(di) = drawing.di(*item) {
            report.related(model.element(di).tag_range(), format!("{} is drawn here", element(item).title()));
        }
    }
}

/// Authors put annotations and associations wherever there is room, and no reader mistakes them for the flow.
fn is_comment(drawing: &Drawing, item: Item) -> bool {
    match item {
        Item::Shape(id) => drawing[id].kind == ShapeKind::Annotation,
        Item::Edge(id) => matches!(drawing[id].kind, EdgeKind::Association | EdgeKind::DataAssociation),
    }
}

fn describe(problem: &Problem, first: Element<'_>, second: Option<Element<'_>>) -> Option<(&'static Rule, String)> {
    let (first, second) = (first.title(), second.map(Element::described).unwrap_or_default());
    let detail = problem.detail.unwrap_or_default();
    let whose = if detail == "label" { "that of " } else { "" };
    Some(match problem.kind {
        ProblemKind::Overlaps => (&OVERLAPS, format!("{first} overlaps {second}")),
        ProblemKind::FrameIntrusion => {
            (&FRAME_INTRUSION, format!("{first} is drawn in {second}, which it is not part of"))
        }
        ProblemKind::FrameOverlap => (&FRAME_OVERLAP, format!("{first} overlaps {second}")),
        ProblemKind::DegenerateEdge => (&DEGENERATE_EDGE, format!("{first} has no line that can be drawn")),
        ProblemKind::DetachedEdge => (&DETACHED_EDGE, format!("{first} does not reach {second}")),
        ProblemKind::Missing => (&MISSING, format!("{first} is not in the diagram")),
        ProblemKind::Through => (&THROUGH, format!("{first} runs through {second}")),
        ProblemKind::OutsidePool => (&OUTSIDE_POOL, format!("{first} is not wholly inside its pool")),
        ProblemKind::OutsideSub => (&OUTSIDE_SUB, format!("{first} is not wholly inside {second}")),
        ProblemKind::OutsideLane => (&OUTSIDE_LANE, format!("{first} is not wholly inside {second}")),
        ProblemKind::Crossings => (&CROSSINGS, format!("{first} crosses {second}")),
        ProblemKind::MsgThroughPool => (&MSG_THROUGH_POOL, format!("{first} runs through {second}")),
        ProblemKind::EdgeOutside => (&EDGE_OUTSIDE, format!("{first} leaves {second}")),
        ProblemKind::Diagonal => (&DIAGONAL, format!("{first} has a slanted segment")),
        ProblemKind::InOut => (&IN_OUT, format!("{first} enters on the line by which {second} leaves")),
        ProblemKind::BackwardFlow => (&BACKWARD_FLOW, format!("{first} runs backwards, but closes no loop")),
        ProblemKind::LabelClash => (&LABEL_CLASH, format!("{first} has its label on {whose}{second}")),
        ProblemKind::LaneGap => (&LANE_GAP, format!("{first} does not meet the {detail} of its pool")),
        ProblemKind::SegmentOverlap => (&SEGMENT_OVERLAP, format!("{first} runs on top of {second}")),
        ProblemKind::LabelOutsideFrame => (&LABEL_OUTSIDE_FRAME, format!("{first} has its label outside {second}")),
        ProblemKind::LabelOnTitle => (&LABEL_ON_TITLE, format!("{first} has its label on the title of {second}")),
        ProblemKind::LabelOnLine => (&LABEL_ON_LINE, format!("{first} has its label on the line of {second}")),
        ProblemKind::ParallelRun => (&PARALLEL_RUN, format!("{first} runs on top of {second}")),
        ProblemKind::EdgeLeavesLane => {
            (&EDGE_LEAVES_LANE, format!("{first} leaves {second}, which holds both its ends"))
        }
        ProblemKind::MessageLabelFar => (&MESSAGE_LABEL_FAR, format!("{first} has its label far from its line")),
        ProblemKind::Failed => return None,
    })
}

#[cfg(test)]
mod tests {
    use bpmn_model::{Model, sample, sample_diagram};
    use expect_test::expect;

    use crate::testing::{findings, report};

    #[test]
    fn a_file_without_a_diagram_is_one_finding() {
        expect![[r#"
            layout/missing `process`: The file has no diagram, so modelers show nothing
        "#]]
        .assert_eq(&report("layout/", r#"<task id="A"/><task id="B"/>"#));
    }

    #[test]
    fn a_misplaced_annotation_or_association_is_only_a_hint() {
        let content = r#"<collaboration id="C"><participant id="Shop" processRef="P"/></collaboration>
            <process id="P"><task id="A"/><task id="B"/><task id="Out"/><textAnnotation id="Above"/>
            <textAnnotation id="On"/><association id="L" sourceRef="B" targetRef="Above"/></process>"#;
        let sketch = "Shop 0 100 500 300; A 100 120 100 80; B 100 300 100 80; Out 450 300 100 80;
            Above 100 20 100 30; On 190 310 100 30; L > 150 300 150 50";
        let model = Model::parse(sample(&(content.to_owned() + &sample_diagram("C", sketch))));
        let lines = findings("layout/", &model).into_iter().map(|it| format!("{:?} {}\n", it.severity, it.message));
        expect![[r#"
            Hint Task `B` overlaps text annotation `On`
            Warning Task `Out` is not wholly inside its pool
            Hint Text annotation `Above` is not wholly inside its pool
            Hint Association `L` runs through task `A`
        "#]]
        .assert_eq(&lines.collect::<String>());
    }

    #[test]
    fn an_expanded_call_activity_is_the_frame_of_what_it_shows() {
        for called in [r#"calledElement="Q""#, ""] {
            let content = format!(
                r#"<collaboration id="C"><participant id="Shop" processRef="P"/><participant id="Hidden" processRef="Q"/>
                </collaboration><process id="P"><callActivity id="Call" {called}/></process>
                <process id="Q"><task id="A"/></process>"#
            );
            let diagram = sample_diagram("C", "Shop 0 0 500 300; Call 100 50 300 200; A 150 100 100 80");
            let diagram = diagram.replace(r#"bpmnElement="Call""#, r#"bpmnElement="Call" isExpanded="true""#);
            assert_eq!(report("layout/", &(content + &diagram)), "");
        }
    }

    #[test]
    fn findings_are_on_the_elements_of_the_process() {
        let snippet = r#"<task id="A" name="Pack"/><userTask id="B"/><endEvent id="C"/>
            <bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">
              <bpmndi:BPMNShape bpmnElement="A"><dc:Bounds x="0" y="0" width="100" height="80"/></bpmndi:BPMNShape>
              <bpmndi:BPMNShape bpmnElement="B"><dc:Bounds x="50" y="0" width="100" height="80"/></bpmndi:BPMNShape>
            </bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;
        expect![[r#"
            layout/overlaps `task`: Task "Pack" overlaps user task `B`
            layout/missing `endEvent`: End event `C` is not in the diagram
        "#]]
        .assert_eq(&report("layout/", snippet));
    }
}
