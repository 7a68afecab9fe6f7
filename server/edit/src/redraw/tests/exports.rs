//! Drawings as other modelers export them.

use bpmn_layout::Drawing;
use bpmn_layout::metrics::{self, ProblemKind};
use bpmn_model::Model;
use expect_test::{Expect, expect};

use crate::redraw::{Mode, sketch};
use crate::{Draft, FixOp, apply_fix};

/// A sketch with further root elements, and shapes for them.
fn export(sketch: &str, roots: &str, shapes: &[(&str, [u32; 4])]) -> String {
    let shape = |(id, [x, y, width, height]): &(&str, [u32; 4])| {
        let bounds = format!(r#"<dc:Bounds x="{x}" y="{y}" width="{width}" height="{height}"/>"#);
        format!(r#"<bpmndi:BPMNShape bpmnElement="{id}">{bounds}</bpmndi:BPMNShape>"#)
    };
    let shapes: String = shapes.iter().map(shape).collect();
    sketch::xml(sketch)
        .replace("</bpmndi:BPMNPlane>", &format!("{shapes}</bpmndi:BPMNPlane>"))
        .replace("<bpmndi:BPMNDiagram", &format!("{roots}<bpmndi:BPMNDiagram"))
}

fn draft(text: &str) -> Draft {
    Draft::new(Model::parse(text).into())
}

#[track_caller]
fn check(text: &str, ops: &str, expected: Expect) {
    let mut draft = draft(text);
    sketch::apply_to(&mut draft, ops, Mode::Incremental).unwrap();
    expected.assert_eq(&sketch::changes(&draft));
}

fn with_missing_drawn(text: &str) -> Draft {
    let mut draft = draft(text);
    let problems = metrics::measure(&Drawing::read(draft.model())).problems;
    let missing = problems.iter().find(|problem| problem.kind == ProblemKind::Missing).unwrap();
    apply_fix(&mut draft, &[FixOp::Repair(missing.key())]).unwrap();
    draft
}

fn open_call() -> String {
    let sketch = "pool Shop 0,0 700x300\n  startEvent S 100,150\n  callActivity Call 180,70 300x160\nS > Call";
    export(sketch, r#"<process id="Called"><task id="A"/></process>"#, &[("A", [210, 110, 100, 80])])
        .replace(r#"<callActivity id="Call""#, r#"<callActivity id="Call" calledElement="Called""#)
        .replace(r#"bpmnElement="Call""#, r#"bpmnElement="Call" isExpanded="true""#)
}

#[test]
fn the_shape_of_a_process_grows_with_its_pool() {
    let sketch = "pool Shop 0,0 400x140\n  task A 150,70\n  task B 310,70\nA > B";
    let text = export(sketch, "", &[("ShopProcess", [50, 0, 350, 140])]);
    check(
        &text,
        "{'op':'add','kind':'task','id':'N','after':'A'}",
        expect![[r#"
            Shop 0,0 560x140
            ShopProcess 50,0 510x140
            N 310,70
            B 470,70
            A > N : 200,70 260,70
            N > B : 360,70 420,70
        "#]],
    );
    check(
        &text,
        "{'op':'add','kind':'task','id':'N','in':'Shop'}",
        expect![[r#"
        Shop 0,0 400x250
        ShopProcess 50,0 350x250
        N 170,190
    "#]],
    );
}

#[test]
fn an_expanded_call_activity_is_a_frame_for_the_called_process() {
    assert_eq!(metrics::measure(&Drawing::read(&Model::parse(open_call()))).problems, []);
    check(
        &open_call(),
        "{'op':'add','kind':'task','id':'N','after':'S'}",
        expect![[r#"
            Shop 0,0 708x300
            N 228,150
            Call 338,70 300x160
            A 418,150
            S > N : 118,150 178,150
            N > Call : 278,150 338,150
        "#]],
    );
    check(
        &open_call(),
        "{'op':'add','kind':'task','id':'N','after':'A'}",
        expect![[r#"
        Call 180,70 312x160
        N 422,150
        A > N : 310,150 372,150
    "#]],
    );
}

#[test]
fn a_process_that_is_no_longer_called_gets_a_diagram_of_its_own() {
    for ops in ["{'op':'remove','ids':['Call']}", "{'op':'retype','id':'Call','kind':'task'}"] {
        for mode in [Mode::Incremental, Mode::Full] {
            let mut draft = draft(&open_call());
            let outcome = sketch::apply_to(&mut draft, ops, mode).unwrap();
            let plane = draft.model().by_id("A").unwrap().shape().unwrap().parent().unwrap();
            assert_eq!((plane.value("bpmnElement"), outcome.layout.metrics.after.hard), (Some("Called"), 0));
        }
    }
}

#[test]
fn a_process_beside_a_pool_is_drawn_whole_if_it_is_drawn_at_all() {
    let free = r#"<process id="Free"><task id="B"/><task id="C"/><sequenceFlow id="F" sourceRef="B" targetRef="C"/></process>"#;
    let pool = "pool Shop 0,0 400x140\n  task A 150,70";
    assert_eq!(metrics::measure(&Drawing::read(&Model::parse(export(pool, free, &[])))).problems, []);
    let draft = with_missing_drawn(&export(pool, free, &[("B", [100, 200, 100, 80])]));
    expect![[r#"
        C 310,240
        B > C : 200,240 260,240
    "#]]
    .assert_eq(&sketch::changes(&draft));
}

const UNSEEN_POOL: &str = r#"<collaboration id="C"><participant id="Shop" processRef="P"/></collaboration>"#;

#[test]
fn a_pool_that_no_diagram_shows_is_drawn_around_its_process() {
    let draft = with_missing_drawn(&export(sketch::ROW, UNSEEN_POOL, &[]));
    expect![[r#"
        Shop 22,130 546x140
    "#]]
    .assert_eq(&sketch::changes(&draft));
    assert_eq!(Vec::from_iter(draft.model().planes().map(|plane| plane.value("bpmnElement"))), [Some("C")]);
}

#[test]
fn a_new_node_joins_its_process_even_if_the_pool_is_on_another_diagram() {
    let pool = r#"<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="C"><bpmndi:BPMNShape bpmnElement="Shop">
        <dc:Bounds x="0" y="0" width="600" height="250"/></bpmndi:BPMNShape></bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#;
    let text = export(sketch::ROW, &format!("{UNSEEN_POOL}{pool}"), &[]);
    check(
        &text,
        "{'op':'add','kind':'task','id':'N','after':'B'}",
        expect![[r#"
        N 552,200
        E 682,200
        B > N : 440,200 502,200
        N > E : 602,200 664,200
    "#]],
    );
}

#[test]
fn lanes_that_stand_side_by_side_are_vertical_whatever_their_flag_says() {
    let sketch = "pool Shop 0,0 400x400\n  lane Left 0,30 200x370\n    task A 100,120\n    task B 100,260
  lane Right 200,30 200x370\n    task C 300,120\nA > B";
    let ops = "{'op':'add','kind':'boundaryEvent:timer','id':'Late','on':'A'},{'op':'add','kind':'task','id':'N','after':'Late'}";
    check(
        &sketch::xml(sketch),
        ops,
        expect![[r#"
        Shop 0,0 520x400
        Left 0,30 320x370
        Right 320,30 200x370
        Late 150,135
        N 250,233
        C 420,120
        Late > N : 168,135 250,135 250,193
    "#]],
    );
}

const FREE_LANE: &str = r#"<process id="Free"><laneSet><lane id="Desk"><flowNodeRef>B</flowNodeRef></lane></laneSet>
    <task id="B"/></process>"#;

#[test]
fn lanes_without_a_pool_make_way_for_one_that_grows() {
    let text = export(
        "pool Shop 0,0 400x140\n  task A 150,70",
        FREE_LANE,
        &[("Desk", [30, 180, 370, 140]), ("B", [100, 210, 100, 80])],
    );
    check(
        &text,
        "{'op':'add','kind':'task','id':'N','in':'Shop'}",
        expect![[r#"
        Shop 0,0 400x250
        N 120,190
        Desk 30,290 370x140
        B 150,360
    "#]],
    );
}

#[test]
fn a_first_lane_takes_in_no_node_of_another_process() {
    let text = export(
        "task A 100,100\ntask C 500,100",
        r#"<process id="Q"><task id="B"/></process>"#,
        &[("B", [250, 60, 100, 80])],
    );
    check(
        &text,
        "{'op':'add','kind':'lane','id':'N','in':'P'}",
        expect![[r#"
        N 250,220 590x140
        A 360,290
        C 760,290
    "#]],
    );
}

#[test]
fn a_sub_process_without_a_flag_stays_collapsed_when_a_node_moves_in() {
    let text = sketch::xml("task A 100,100\nsubProcess Sub 300,100 collapsed").replace(r#" isExpanded="false""#, "");
    check(
        &text,
        "{'op':'move','ids':['A'],'in':'Sub'}",
        expect![[r#"
        A 210,120 in Sub
    "#]],
    );
}

#[test]
fn the_content_of_a_sub_process_leaves_the_lanes_that_list_it() {
    let sketch =
        "pool Shop 0,0 400x200\n  lane Desk 30,0 370x200\n    subProcess Sub 100,30 200x140\n      task A 200,100
pool Bank 0,260 400x200";
    let text = sketch::xml(sketch).replace("</lane>", "<flowNodeRef>A</flowNodeRef></lane>");
    check(
        &text,
        "{'op':'move','ids':['Sub'],'in':'Bank'}",
        expect![[r#"
        Sub 70,290 200x140
        A 170,360
    "#]],
    );
}

#[test]
fn a_flow_that_takes_over_the_id_of_a_removed_one_does_not_inherit_its_edge() {
    let text = sketch::xml(
        "exclusiveGateway G 100,100\ntask A 240,100\ntask B 240,240\nG > A\nG > B : 100,125 100,240 190,240",
    )
    .replace("G_A", "Flow_GToA")
    .replace("G_B", "Flow_GToB");
    let mut draft = draft(&text);
    sketch::apply_to(&mut draft, "{'op':'move','ids':['A'],'flow':'Flow_GToB'}", Mode::Incremental).unwrap();
    assert_eq!(draft.model().by_id("Flow_GToA").unwrap().depictions().count(), 1);
    expect![[r#"
        A 235,240
        B 395,240
        G > A : 100,125 100,240 185,240
        A > B : 285,240 345,240
    "#]]
    .assert_eq(&sketch::changes(&draft));
}

#[test]
fn a_process_that_no_diagram_shows_gets_one_only_if_it_was_empty() {
    let planes = |process: &str| {
        let mut draft = draft(&export(sketch::ROW, process, &[]));
        sketch::apply_to(&mut draft, "{'op':'add','kind':'task','in':'Q'}", Mode::Incremental).unwrap();
        draft.model().planes().len()
    };
    assert_eq!([r#"<process id="Q"/>"#, r#"<process id="Q"><task id="T"/></process>"#].map(planes), [2, 1]);
}

#[test]
fn a_sub_process_that_shows_its_content_against_its_flag_takes_a_new_node_there() {
    let text = sketch::xml("subProcess Sub 0,0 400x160 collapsed\n  task A 100,80");
    check(
        &text,
        "{'op':'add','kind':'task','id':'N','after':'A'}",
        expect![[r#"
        N 260,80
        A > N : 150,80 210,80
    "#]],
    );
}

#[test]
fn a_sub_process_that_shows_its_content_against_its_flag_moves_with_it() {
    let text =
        sketch::xml("subProcess Sub 0,0 400x160 collapsed\n  task A 100,80\ntask B 600,80\ntask C 800,80\nB > C");
    check(
        &text,
        "{'op':'move','ids':['Sub'],'after':'C'}",
        expect![[r#"
        Sub 950,0 400x160
        A 1050,80
        C > Sub : 850,80 950,80
    "#]],
    );
    check(
        &text,
        "{'op':'drag','ids':['Sub'],'dx':0,'dy':200}",
        expect![[r#"
        Sub 0,200 400x160
        A 100,280
    "#]],
    );
}

#[test]
fn a_node_that_is_dragged_within_such_a_sub_process_stays_in_it() {
    let mut draft = draft(&sketch::xml("subProcess Sub 0,0 400x160 collapsed\n  task A 100,80"));
    sketch::apply_to(&mut draft, "{'op':'drag','ids':['A'],'dx':50,'dy':0}", Mode::Incremental).unwrap();
    assert_eq!(draft.model().by_id("A").unwrap().parent().unwrap().id(), Some("Sub"));
}

#[test]
fn an_edit_elsewhere_leaves_the_flag_of_such_a_sub_process() {
    let mut draft = draft(&sketch::xml("subProcess Sub 0,0 400x160 collapsed\n  task A 100,80\ntask B 600,80"));
    sketch::apply_to(&mut draft, "{'op':'add','kind':'task','after':'B'}", Mode::Incremental).unwrap();
    sketch::apply_to(&mut draft, "{'op':'drag','ids':['B'],'dx':0,'dy':50}", Mode::Incremental).unwrap();
    assert!(draft.text().contains(r#"isExpanded="false""#));
}

#[test]
fn each_fix_for_such_a_sub_process_corrects_its_flag() {
    let text = sketch::xml("subProcess Sub 0,0 400x160 collapsed\n  task A 100,80\n  task B 300,80\nA > B");
    let problems = metrics::measure(Drawing::of(draft(&text).model())).problems;
    assert_eq!(problems.len(), 3);
    for problem in problems {
        let mut draft = draft(&text);
        apply_fix(&mut draft, &[FixOp::Repair(problem.key())]).unwrap();
        assert_eq!(draft.text(), text.replace(r#"isExpanded="false""#, r#"isExpanded="true""#));
    }
}

#[test]
fn a_sub_process_does_not_intrude_into_its_own_lane_by_rounding() {
    let mut draft = sketch::draft("subProcess Sub 0.236,0.276 400.996x160.996\n  task A 200,80");
    let outcome = sketch::apply_to(&mut draft, "{'op':'add','kind':'lane','in':'Sub'}", Mode::Incremental).unwrap();
    assert_eq!(outcome.layout.metrics.added, []);
}

#[test]
fn an_op_that_changes_nothing_leaves_stale_shapes_too() {
    let mut draft = draft(&export(sketch::ROW, "", &[("Gone", [0, 0, 100, 80])]));
    sketch::apply_to(&mut draft, "{'op':'set','id':'A','unset':['name']}", Mode::Incremental).unwrap();
    assert_eq!(draft.edits(), []);
}

#[test]
fn a_boundary_event_that_is_written_inside_its_host_stays_on_it_unless_a_flow_enters_it() {
    let planes = |event: &str| {
        let mut draft = draft(&sketch::xml(&format!("subProcess Sub 100,100 300x160\n  task A 200,170\n  {event}")));
        sketch::apply_to(&mut draft, "{'op':'set','id':'Sub','values':{'expanded':false}}", Mode::Incremental).unwrap();
        let drawing = Drawing::read(draft.model());
        drawing.shapes.iter().map(|shape| format!("{} on {}; ", shape.id, drawing[shape.plane].id)).collect::<String>()
    };
    assert_eq!(planes("boundaryEvent Late 350,260 on Sub"), "Sub on P; A on Sub; Late on P; ");
    assert_eq!(planes("boundaryEvent Late 350,170 on Sub\nA > Late"), "Sub on P; A on Sub; Late on Sub; ");
}

#[test]
fn what_is_drawn_beside_a_sub_process_does_not_make_it_expanded() {
    let sketch = "subProcess Sub 150,100\n  boundaryEvent Late 150,140 on Sub\n  task A 320,220\nLate > A";
    let text = sketch::xml(sketch).replace(r#" isExpanded="true""#, "");
    let is_expanded = |text: &str| Drawing::read(&Model::parse(text)).shapes[0].expanded;
    assert!(is_expanded(&text));
    assert!(!is_expanded(&text.lines().filter(|line| !line.contains(r#""A_di""#)).collect::<String>()));
}
