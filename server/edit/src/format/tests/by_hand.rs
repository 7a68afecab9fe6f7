//! The ops that count in pixels.

use bpmn_model::Model;
use expect_test::expect;

use crate::redraw::Mode;
use crate::redraw::sketch::{LANES, NESTED, ROW, SPLIT, apply, check};

const GUARDED: &str = r#"
startEvent S 100,200 "Ordered"
task A 230,200
task B 390,200
boundaryEvent T 250,240 on A
endEvent E 520,330
task Loose 390,400
S > A > B
T > E : 250,258 250,330 502,330"#;

#[test]
fn a_drag_makes_the_process_say_where_a_shape_is() {
    let dragged = |sketch, ops| apply(sketch, ops, Mode::Incremental).unwrap().0.model().clone();
    let around = |model: &Model, id| model.by_id(id).and_then(|it| it.parent()?.id()).unwrap().to_owned();
    let model = dragged(LANES, "{'op':'drag','ids':['A'],'dy':150}");
    assert_eq!(model.by_id("A").unwrap().lane().unwrap().id(), Some("Store"));
    assert_eq!(around(&dragged(LANES, "{'op':'drag','ids':['A'],'dy':335}"), "A"), "BuyerProcess");
    assert_eq!(around(&dragged(NESTED, "{'op':'drag','ids':['A'],'dx':300,'dy':200}"), "A"), "P");
    let model = dragged(GUARDED, "{'op':'drag','ids':['T'],'dx':160}");
    assert_eq!(model.by_id("T").unwrap().value("attachedToRef"), Some("B"));
}

#[test]
fn a_shifted_shape_takes_its_lines_along() {
    check(
        ROW,
        "{'op':'shift','ids':['A'],'dx':10}",
        expect![[r#"
        A 240,200
        S > A : 118,200 190,200
        A > B : 290,200 340,200
    "#]],
    );
    check(
        ROW,
        "{'op':'shift','ids':['B','E'],'dx':20,'dy':100}",
        expect![[r#"
        B 410,300
        E 540,300
        A > B : 230,240 230,300 360,300
        B > E : 460,300 522,300
    "#]],
    );
    check(
        SPLIT,
        "{'op':'shift','ids':['B'],'dx':15,'dy':40}",
        expect![[r#"
        B 355,370
        G > B : 200,225 200,370 305,370
        B > J : 405,370 480,370 480,225
    "#]],
    );
}

#[test]
fn a_shift_neither_covers_a_shape_nor_leaves_a_lane() {
    check(
        ROW,
        "{'op':'shift','ids':['A'],'dx':100}",
        expect![[r#"
        E_NO_ROOM: Task `A` would run into task `B`
        Choose another place or side, or move what is in the way with `place` first
    "#]],
    );
    check(
        LANES,
        "{'op':'shift','ids':['A'],'dy':150}",
        expect![[r#"
        E_LEAVES_CONTAINER: Task `A` would leave lane `Sales`
        Format ops keep a node in its lane; `move` with `lane` changes that
    "#]],
    );
}

#[test]
fn a_frame_stops_a_shape_at_its_top_and_grows_at_its_right() {
    check(
        LANES,
        "{'op':'shift','ids':['A'],'dy':-60}",
        expect![[r#"
        A 230,50
        A > B : 280,50 340,50
    "#]],
    );
    check(
        LANES,
        "{'op':'shift','ids':['E'],'dx':200}",
        expect![[r#"
        Shop 0,0 758x300
        Buyer 0,360 758x100
        Sales 30,0 728x150
        Store 30,150 728x150
        E 720,225
        C > E : 440,225 702,225
    "#]],
    );
}

#[test]
fn a_boundary_event_slides_along_its_host_or_changes_it() {
    check(
        GUARDED,
        "{'op':'drag','ids':['T'],'dx':-30,'dy':12}",
        expect![[r#"
        T 220,240
        T > E : 220,258 220,330 502,330
    "#]],
    );
    check(
        GUARDED,
        "{'op':'drag','ids':['T'],'dx':160}",
        expect![[r#"
        T 410,240
        T > E : 410,258 410,330 502,330
    "#]],
    );
}

#[test]
fn a_label_moves_alone() {
    check(
        GUARDED,
        "{'op':'shift','ids':['S'],'dy':-60,'label':true}",
        expect![[r#"
        S 100,200 label 80,158
    "#]],
    );
}

#[test]
fn a_dragged_node_stays_where_it_lands() {
    check(
        LANES,
        "{'op':'drag','ids':['A'],'dy':150}",
        expect![[r#"
        A 230,225
        S > A : 100,93 100,225 180,225
        A > B : 230,185 230,75 340,75
    "#]],
    );
    check(
        NESTED,
        "{'op':'drag','ids':['Below'],'dx':400,'dy':-20},{'op':'drag','ids':['A'],'dy':200}",
        expect![[r#"
        A 440,400
        Below 840,380
        S2 > E2 : 348,200 537,200
    "#]],
    );
}

#[test]
fn a_loose_node_goes_into_the_flow_that_it_is_dropped_on() {
    check(
        GUARDED,
        "{'op':'drag','ids':['Loose'],'dx':-80,'dy':-200}",
        expect![[r#"
        B 554,200
        E 684,330
        Loose 392,200
        A > Loose : 280,200 342,200
        Loose > B : 442,200 504,200
        T > E : 250,258 250,330 666,330
    "#]],
    );
}

#[test]
fn lanes_keep_filling_their_pool() {
    check(
        LANES,
        "{'op':'resize','id':'Sales','height':200}",
        expect![[r#"
        Shop 0,0 700x350
        Buyer 0,390 700x100
        Sales 30,0 670x200
        Store 30,200 670x150
        C 390,275
        E 520,275
        C ~ Buyer : 390,315 390,390
        B > C : 390,115 390,235
        C > E : 440,275 502,275
    "#]],
    );
    check(
        LANES,
        "{'op':'resize','id':'Store','y':170,'height':130}",
        expect![[r#"
        Sales 30,0 670x170
        Store 30,170 670x130
    "#]],
    );
    check(
        LANES,
        "{'op':'resize','id':'Shop','x':-40,'width':640}",
        expect![[r#"
        Shop 0,0 640x300
        Buyer 40,360 700x100
        Sales 30,0 610x150
        Store 30,150 610x150
        S 140,75
        A 270,75
        B 430,75
        C 430,225
        E 560,225
        C ~ Buyer : 430,265 430,360
        S > A : 158,75 220,75
        A > B : 320,75 380,75
        B > C : 430,115 430,185
        C > E : 480,225 542,225
    "#]],
    );
}

#[test]
fn a_frame_shrinks_no_further_than_its_content() {
    check(
        LANES,
        "{'op':'resize','id':'Sales','height':10}",
        expect![[r#"
        Shop 0,0 700x275
        Sales 30,0 670x125
        Store 30,125 670x150
        C 390,200
        E 520,200
        C ~ Buyer : 390,240 390,360
        B > C : 390,115 390,160
        C > E : 440,200 502,200
    "#]],
    );
    check(
        NESTED,
        "{'op':'resize','id':'Outer','width':10,'height':10}",
        expect![[r#"
        Outer 180,80 503x200
        Outer > E : 683,200 762,200
    "#]],
    );
    check(
        ROW,
        "{'op':'resize','id':'S','width':90}",
        expect![[r#"
        E_WRONG_KIND: Start event `S` has a fixed size
        Name a pool, lane, activity, annotation or group
    "#]],
    );
}

#[test]
fn a_bent_line_is_docked_at_the_outlines() {
    check(
        ROW,
        "{'op':'bend','id':'A_B','via':[[280,300],[340,300]]}",
        expect![[r#"
        A > B : 230,240 230,300 390,300 390,240
    "#]],
    );
    check(
        ROW,
        "{'op':'bend','id':'S_A','via':[[118,210],[180,210]]}",
        expect![[r#"
        S > A : 115,210 180,210
    "#]],
    );
    check(
        SPLIT,
        "{'op':'bend','id':'G_B','via':[[200,225],[200,200],[600,200]]}",
        expect![[r#"
        E_NO_ROOM: Sequence flow `G_B` would run into task `A`
        Choose another place or side, or move what is in the way with `place` first
    "#]],
    );
}
