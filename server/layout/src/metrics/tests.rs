use expect_test::{Expect, expect};

use super::measure;
use crate::testing::{drawn, flow, problems};

fn check(content: &str, geometry: &str, expected: Expect) {
    expected.assert_eq(&problems(&drawn(content, geometry)));
}

fn pools(first: &str, rest: &str) -> String {
    format!(
        "<collaboration id='C'><participant id='A' processRef='P'/>{rest}</collaboration><process id='P'>{first}</process>"
    )
}

#[test]
fn shapes_may_touch_and_a_boundary_event_may_overlap_its_host() {
    check(
        &flow("t1^b t2 t3 t4"),
        "t1 0,0 100,80; b 20,62 36,36; t2 100,0 100,80; t3 180,60 100,80",
        expect![[r#"
        overlaps t2 t3 at 190,70
        missing t4
    "#]],
    );
}

#[test]
fn shapes_belong_in_their_own_frames() {
    let lanes = "<laneSet><lane id='L1'><flowNodeRef>t1</flowNodeRef></lane><lane id='L2'/></laneSet>";
    let content = format!("{lanes}{}<subProcess id='S'>{}</subProcess>", flow("t1 t2"), flow("t3"));
    check(
        &pools(&content, "<participant id='B'/>"),
        "A 0,0 900,300; B 0,290 900,60; L1 30,10 870,140; L2 30,150 870,150; t1 50,160 100,80; t2 850,20 100,80; S 300,20 200,120; t3 460,40 100,80",
        expect![[r#"
            frameIntrusion t1 L2 at 100,200
            frameOverlap A B at 450,295
            outsidePool t2 A at 900,60
            outsideSub t3 S at 510,80
            outsideLane t1 L1 at 100,200
            laneGap L1 A at 465,5
        "#]],
    );
}

#[test]
fn edges_must_reach_their_ends_and_miss_other_shapes() {
    check(
        &flow("t1>t3 t2>t4 t4>t1"),
        "t1 0,0 100,80; t2 200,0 100,80; t3 400,0 100,80; t4 0,200 100,80; t1-t3 100,40 380,40; t2-t4 250,80 100,240; t4-t1 50,200",
        expect![[r#"
            degenerateEdge t4-t1 at 50,200
            detachedEdge t1-t3 t3 at 380,40
            through t1-t3 t2 at 250,40
            diagonal t2-t4 at 175,160
            backwardFlow t2-t4 t2 t4 at 175,160
        "#]],
    );
}

#[test]
fn a_loop_may_run_backwards_but_not_along_the_way_in() {
    check(
        &flow("t1>t2>t1"),
        "t1 0,0 100,80; t2 200,0 100,80; t1-t2 100,40 200,40; t2-t1 200,40 100,40",
        expect![[r#"
        inOut t1-t2 t2-t1 t2 at 150,40
        inOut t2-t1 t1-t2 t1 at 150,40
    "#]],
    );
}

#[test]
fn flows_may_share_a_tail_into_the_bottom_of_a_gateway_only() {
    let geometry =
        "t1 0,100 100,80; t2 0,200 100,80; J 200,0 50,50; t1-J 100,140 225,140 225,50; t2-J 100,240 225,240 225,50";
    check(&flow("t1>x t2>x"), &geometry.replace('J', "x"), expect![[r#""#]]);
    check(
        &flow("t1>e t2>e"),
        &geometry.replace('J', "e"),
        expect![[r#"
        segmentOverlap t1-e t2-e e at 225,95
    "#]],
    );
}

#[test]
fn unrelated_edges_should_neither_cross_nor_coincide() {
    check(
        &flow("s1>e1 s2>e2 s3>e3"),
        "s1 0,82 36,36; e1 400,82 36,36; s1-e1 36,100 400,100; s2 82,0 36,36; e2 82,200 36,36; s2-e2 100,36 100,200;
         s3 182,0 36,36; e3 282,0 36,36; s3-e3 200,36 200,100 300,100 300,36",
        expect![[r#"
            crossings s1-e1 s2-e2 at 100,100
            parallelRun s1-e1 s3-e3 at 250,100
        "#]],
    );
}

#[test]
fn flows_keep_to_their_pool_and_messages_out_of_others() {
    let content = format!(
        "<laneSet><lane id='L'><flowNodeRef>t1</flowNodeRef><flowNodeRef>t2</flowNodeRef></lane></laneSet>{}",
        flow("t1>t2")
    );
    check(
        &pools(
            &content,
            "<participant id='B'/><participant id='D2'/><messageFlow id='M' name='Hi' sourceRef='t1' targetRef='D2'/>",
        ),
        "A 0,0 500,120; L 30,0 470,120; B 0,200 500,60; D2 0,300 500,60; t1 50,20 100,80; t2 250,20 100,80;
         t1-t2 100,20 100,-20 300,-20 300,20; M 100,100 100,300; M:label 300,150 20,14",
        expect![[r#"
            msgThroughPool M B at 100,230
            edgeOutside t1-t2 A at 100,-20
            edgeLeavesLane t1-t2 L at 100,-20
            messageLabelFar M at 310,157
        "#]],
    );
}

#[test]
fn labels_keep_off_shapes_lines_titles_and_each_other() {
    check(
        &format!("<subProcess id='S' name='Title'>{}</subProcess>", flow("s>e x1 x2")),
        "S 0,0 400,200; s 20,60 36,36; e 200,60 36,36; s-e 56,78 200,78; s:label 170,70 40,14; e:label 180,5 40,14;
         x1 20,120 50,50; x2 120,120 50,50; x1:label 60,190 40,14; x2:label 80,180 40,14",
        expect![[r#"
            labelClash s e at 205,77
            labelClash x1 x2 at 90,192
            labelOutsideFrame x1 S at 80,197
            labelOnTitle e S at 200,13
            labelOnLine s s-e at 186,78
        "#]],
    );
}

#[test]
fn a_problem_is_the_same_whichever_element_comes_first() {
    let geometry = "t1 0,0 100,80; t2 50,0 100,80; t3 300,0 100,80";
    let before = measure(&drawn(&flow("t1 t2 t3"), geometry));
    let after = measure(&drawn(&flow("t2 t1 t3 t4"), geometry));
    assert_eq!(after.beyond(&before).map(|problem| problem.kind.name()).collect::<Vec<_>>(), ["missing"]);
    assert_eq!((before.beyond(&after).count(), after.score()), (0, 20));
}

#[test]
fn a_process_may_have_a_shape_inside_its_pool() {
    let shape = "<bpmndi:BPMNShape bpmnElement='P'><dc:Bounds x='0' y='0' width='1' height='1'/></bpmndi:BPMNShape>";
    let diagram = format!(
        "<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement='C'>{shape}</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"
    );
    check(&(pools(&flow("t1"), "") + &diagram), "A 0,0 400,200; P 30,0 370,200; t1 100,50 100,80", expect![""]);
}

#[test]
fn a_rounding_error_is_no_slant() {
    let slants = |y: &str| {
        let content = "<task id='a'/><task id='b'/><sequenceFlow id='f' sourceRef='a' targetRef='b'/>";
        problems(&drawn(content, &format!("a 0,0 100,80; b 200,0 100,80; f 100,40 200,{y}"))).contains("diagonal")
    };
    assert_eq!(["40.004", "41"].map(slants), [false, true]);
}
