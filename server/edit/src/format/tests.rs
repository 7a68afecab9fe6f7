//! Each format op, selector and refusal.

mod by_hand;

use expect_test::expect;

use crate::redraw::Mode;
use crate::redraw::sketch::{self, LANES, NESTED, ROW, SPLIT, check};

#[test]
fn place_moves_a_block_led_by_its_first_shape() {
    check(
        ROW,
        "{'op':'place','ids':['B','E'],'below':'A'}",
        expect![[r#"
        B 390,340
        E 520,340
        A > B : 230,240 230,340 340,340
        B > E : 440,340 502,340
    "#]],
    );
}

#[test]
fn others_yield_to_a_placed_shape() {
    check(
        SPLIT,
        "{'op':'place','ids':['B'],'rowOf':'A'}",
        expect![[r#"
        A 505,200
        B 340,200
        J 645,200
        E 745,200
        G > A : 200,225 200,255 505,255 505,240
        A > J : 555,200 620,200
        J > E : 670,200 727,200
        G > B : 225,200 290,200
        B > J : 340,160 340,145 645,145 645,175
    "#]],
    );
    check(
        &format!("task N 230,400{ROW}"),
        "{'op':'place','ids':['N'],'rowOf':'A','after':'A'}",
        expect![[r#"
        N 392,200
        B 554,200
        E 684,200
        A > B : 230,240 230,270 554,270 554,240
        B > E : 604,200 666,200
    "#]],
    );
}

#[test]
fn place_grows_the_lane_for_a_row_under_its_last() {
    check(
        LANES,
        "{'op':'place','ids':['A'],'below':'S'}",
        expect![[r#"
        Shop 0,0 700x435
        Buyer 0,475 700x100
        Sales 30,0 670x285
        Store 30,285 670x150
        A 230,225
        C 390,360
        E 520,360
        C ~ Buyer : 390,400 390,475
        S > A : 100,93 100,225 180,225
        A > B : 230,185 230,75 340,75
        B > C : 390,115 390,320
        C > E : 440,360 502,360
    "#]],
    );
}

#[test]
fn place_keeps_a_node_in_its_lane_and_sub_process() {
    check(
        LANES,
        "{'op':'place','ids':['A'],'rowOf':'C'}",
        expect![[r#"
        E_LEAVES_CONTAINER: Task `A` would leave lane `Sales`
        Format ops keep a node in its lane; `move` with `lane` changes that
    "#]],
    );
    check(
        NESTED,
        "{'op':'place','ids':['A'],'rowOf':'Below'}",
        expect![[r#"
        E_LEAVES_CONTAINER: Task `A` would leave sub-process `Inner`
        Format ops keep a node in its frame; `move` with `in` changes that
    "#]],
    );
}

#[test]
fn place_mirrors_the_path_of_a_boundary_event() {
    check(
        &format!("boundaryEvent T 255,240 on A\nendEvent N 330,320{ROW}\nT > N : 255,258 255,320 312,320"),
        "{'op':'place','ids':['T'],'side':'top'}",
        expect![[r#"
        T 255,160
        N 330,80
        T > N : 255,142 255,80 312,80
    "#]],
    );
}

#[test]
fn place_refuses_what_makes_no_sense() {
    check(
        ROW,
        "{'op':'place','ids':['A']}",
        expect![[r#"
        E_USAGE: `place` needs a place
        Give one of `rowOf`, `below` and `above`, one of `columnOf`, `after` and `before`, or `side`
    "#]],
    );
    check(
        ROW,
        "{'op':'place','ids':['A'],'below':'B','above':'B'}",
        expect![[r#"
        E_USAGE: `place` takes only one of `rowOf`, `below` and `above`

    "#]],
    );
    check(
        ROW,
        "{'op':'place','ids':['A'],'side':'top'}",
        expect![[r#"
        E_WRONG_KIND: Task `A` is no boundary event
        Move it with `above` or `below`
    "#]],
    );
    check(
        ROW,
        "{'op':'place','ids':['S_A'],'below':'B'}",
        expect![[r#"
        E_WRONG_KIND: Sequence flow `S_A` is a line
        Name a shape; `route` changes a line
    "#]],
    );
    check(
        LANES,
        "{'op':'place','ids':['Sales'],'below':'C'}",
        expect![[r#"
        E_WRONG_KIND: Lane `Sales` cannot be moved freely
        `order` rearranges lanes and pools
    "#]],
    );
    check(
        &format!("task N{ROW}"),
        "{'op':'place','ids':['N'],'below':'A'}",
        expect![[r#"
        E_NO_SHAPE: Task `N` is not drawn
        `bpmn-lsp check --fix` draws what a diagram lacks
    "#]],
    );
}

#[test]
fn shapes_of_two_diagrams_cannot_be_arranged_together() {
    check(
        NESTED,
        "{'op':'set','id':'Outer','values':{'expanded':false}},{'op':'align','ids':['S','A'],'axis':'row'}",
        expect![[r#"
        E_DIFFERENT_DIAGRAM: Start event `S` and task `A` are on different diagrams
        Name shapes of one diagram; a collapsed sub-process has its own
    "#]],
    );
}

#[test]
fn align_straightens_a_path() {
    check(
        &ROW.replace("390,200", "390,230"),
        "{'op':'align','path':['S','E'],'axis':'row'}",
        expect![[r#"
        B 390,200
        A > B : 280,200 340,200
        B > E : 440,200 502,200
    "#]],
    );
}

#[test]
fn align_offers_a_space_op_that_works() {
    check(
        SPLIT,
        "{'op':'align','ids':['A','B'],'axis':'row'}",
        expect![[r#"
        E_NO_ROOM: Task `B` would run into task `A`
        Choose another place or side, or move what is in the way with `place` first
    "#]],
    );
    check(
        &format!("task N 170,400{}", ROW.replace("100,200", "60,200")),
        "{'op':'align','ids':['S','N'],'axis':'row'}",
        expect![[r#"
            E_NO_ROOM: Task `N` would run into task `A`
            This op makes the room, if it goes first: {"op":"space","after":"N","by":"1col"}
        "#]],
    );
}

#[test]
fn selectors_pick_a_branch_a_kind_and_a_forced_path() {
    check(
        SPLIT,
        "{'op':'place','branch':'G_B','above':'A'}",
        expect![[r#"
        B 340,70
        G > B : 200,175 200,70 290,70
        B > J : 390,70 480,70 480,175
    "#]],
    );
    check(
        SPLIT,
        "{'op':'align','kind':'endEvent','axis':'row','to':'B'}",
        expect![[r#"
            E 580,330
            J > E : 505,200 580,200 580,312
        "#]],
    );
    check(SPLIT, "{'op':'tidy','path':['S','E'],'via':['G_B']}", expect![[""]]);
}

#[test]
fn a_selector_that_matches_nothing_is_refused() {
    check(
        SPLIT,
        "{'op':'tidy','kind':'userTask'}",
        expect![[r#"
        E_NO_MATCH: The selection matches no shape that the op applies to
        `bpmn-lsp show` lists the elements with their kinds
    "#]],
    );
    check(
        SPLIT,
        "{'op':'color','path':['E','S'],'color':'red'}",
        expect![[r#"
        E_NO_MATCH: No path leads from end event `E` to start event `S`
        A path follows the flows forwards, through those of `via` in their order
    "#]],
    );
}

#[test]
fn route_uses_the_sides_that_it_is_given() {
    check(
        ROW,
        "{'op':'route','id':'A_B','exit':'top','entry':'top'}",
        expect![[r#"
        A > B : 230,160 230,145 390,145 390,160
    "#]],
    );
    check(
        ROW,
        "{'op':'route','id':'A'}",
        expect![[r#"
        E_WRONG_KIND: Task `A` has no route
        Name a flow or an association
    "#]],
    );
}

#[test]
fn label_moves_an_outside_label() {
    check(
        &ROW.replace("520,200", "520,200 \"Done\""),
        "{'op':'label','id':'E','side':'right'}",
        expect![[r#"
        E 520,200 label 544,193
    "#]],
    );
    check(
        ROW,
        "{'op':'label','id':'A','side':'above'}",
        expect![[r#"
        E_NO_LABEL: Task `A` has no label beside it
        Only named events, gateways, data, groups and flows have one
    "#]],
    );
}

#[test]
fn space_opens_columns_and_rows() {
    check(
        ROW,
        "{'op':'space','after':'A','by':'2col'}",
        expect![[r#"
        B 714,200
        E 844,200
        A > B : 280,200 664,200
        B > E : 764,200 826,200
    "#]],
    );
    check(
        LANES,
        "{'op':'space','below':'A','by':50}",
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
}

#[test]
fn negative_space_closes_only_what_is_empty() {
    check(
        ROW,
        "{'op':'space','after':'A','by':-500}",
        expect![[r#"
        B 350,200
        E 480,200
        A > B : 280,200 300,200
        B > E : 400,200 462,200
    "#]],
    );
    check(
        ROW,
        "{'op':'space','after':'E','by':-10}",
        expect![[r#"
        E_NO_ROOM: There is no empty room to close beside end event `E`
        Choose another place or side, or move what is in the way with `place` first
    "#]],
    );
    check(
        ROW,
        "{'op':'space','after':'A','by':'2row'}",
        expect![[r#"
        E_USAGE: `by` is up to 100000 pixels, or a count such as `column`, `2col` or `-1col`

    "#]],
    );
}

#[test]
fn tidy_parts_shapes_to_the_right_and_then_rests() {
    check(
        &ROW.replace("390,200", "300,200"),
        "{'op':'tidy'}",
        expect![[r#"
        B 350,200
        E 570,200
        A > B : 280,200 300,200
        B > E : 400,200 552,200
    "#]],
    );
    check(
        &ROW.replace("390,200", "300,200"),
        "{'op':'tidy'},{'op':'tidy'}",
        expect![[r#"
        B 350,200
        E 570,200
        A > B : 280,200 300,200
        B > E : 400,200 552,200
    "#]],
    );
}

#[test]
fn compact_closes_strips_and_margins() {
    check(
        "pool Shop 0,0 1200x500\n  startEvent S 300,250\n  task A 800,250\nS > A",
        "{'op':'compact'}",
        expect![[r#"
        Shop 0,0 286x140
        S 78,70
        A 206,70
        S > A : 96,70 156,70
    "#]],
    );
    check(LANES, "{'op':'compact','ids':['Store']}", expect![[""]]);
    check(
        ROW,
        "{'op':'compact','ids':['A']}",
        expect![[r#"
        E_WRONG_KIND: Task `A` holds nothing
        Name a pool, a lane or an expanded sub-process
    "#]],
    );
}

#[test]
fn color_writes_both_vocabularies_and_default_clears_them() {
    let paint = "{'op':'color','path':['S','A'],'color':'green'}";
    let (mut draft, outcome) = sketch::apply(ROW, paint, Mode::Incremental).unwrap();
    let painted =
        draft.text().lines().filter(|line| line.contains("#205022")).filter_map(|line| line.split('>').next());
    expect![[r##"
        <bpmndi:BPMNShape id="S_di" bpmnElement="S" bioc:stroke="#205022" bioc:fill="#c8e6c9" color:background-color="#c8e6c9" color:border-color="#205022"
        <bpmndi:BPMNShape id="A_di" bpmnElement="A" bioc:stroke="#205022" bioc:fill="#c8e6c9" color:background-color="#c8e6c9" color:border-color="#205022"
        <bpmndi:BPMNEdge id="S_A_di" bpmnElement="S_A" bioc:stroke="#205022" color:border-color="#205022""##]].assert_eq(&painted.collect::<Vec<_>>().join("\n"));
    assert_eq!(outcome.layout.format[0].ids, ["S".into(), "A".into(), "S_A".into()]);
    sketch::apply_to(&mut draft, &paint.replace("green", "default"), Mode::Incremental).unwrap();
    assert!(!draft.text().contains("=\"#"), "{}", draft.text());
}

#[test]
fn a_file_without_a_diagram_is_drawn_first() {
    let (draft, _) =
        sketch::apply("task A\ntask B\nA > B", "{'op':'place','ids':['B'],'below':'A'}", Mode::None).unwrap();
    expect![[r#"
        A 130,150
        B 290,290
        A > B : 130,190 130,290 240,290
    "#]]
    .assert_eq(&sketch::changes(&draft));
}
