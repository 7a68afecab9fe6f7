//! The repairs of single problems that quick fixes ask for.

use bpmn_layout::Drawing;
use bpmn_layout::metrics::{self, ProblemKind};
use expect_test::{Expect, expect};

use crate::redraw::sketch::{self, LANES, NESTED, ROW, SPLIT};
use crate::{Draft, FixOp, apply_fix};

#[track_caller]
fn check(kind: ProblemKind, mut draft: Draft, expected: Expect) {
    let problems = metrics::measure(&Drawing::read(draft.model())).problems;
    let key = problems.iter().find(|problem| problem.kind == kind).unwrap().key();
    let result = apply_fix(&mut draft, &[FixOp::Repair(key)]);
    expected.assert_eq(&result.map_or_else(|error| error.message, |()| sketch::changes(&draft)));
}

/// The sketch without the shape or edge of one element.
fn without(sketch: &str, id: &str) -> Draft {
    let text = sketch::xml(sketch);
    let kept: Vec<_> = text.lines().filter(|line| !line.contains(&format!("bpmnElement=\"{id}\""))).collect();
    Draft::new(bpmn_model::Model::parse(kept.join("\n")).into())
}

#[test]
fn a_missing_shape_is_drawn_where_its_lines_end() {
    check(
        ProblemKind::Missing,
        without(SPLIT, "J"),
        expect![[r#"
        J 480,200
    "#]],
    );
    check(
        ProblemKind::Missing,
        without(&ROW.replace("230,200", "160,170 140x60"), "A"),
        expect![[r#"
        A 160,160 140x80
    "#]],
    );
}

#[test]
fn a_missing_frame_is_drawn_around_its_content() {
    check(
        ProblemKind::Missing,
        without(NESTED, "Inner"),
        expect![[r#"
            Inner 290,115 310x170
        "#]],
    );
    check(
        ProblemKind::Missing,
        without(LANES, "Shop"),
        expect![[r#"
        Shop 0,0 700x300
    "#]],
    );
}

#[test]
fn a_shape_without_lines_is_placed_like_a_new_one_and_gets_them() {
    check(
        ProblemKind::Missing,
        sketch::draft(&ROW.replace(" 520,200", "")),
        expect![[r#"
        E 520,200
        B > E : 440,200 502,200
    "#]],
    );
}

#[test]
fn a_missing_edge_is_routed() {
    check(
        ProblemKind::Missing,
        without(SPLIT, "G_B"),
        expect![[r#"
        G > B : 200,225 200,330 290,330
    "#]],
    );
}

#[test]
fn references_to_a_deleted_shape_do_not_dangle_once_it_is_back() {
    let text = without(ROW, "A").text().replace(r#"bpmnElement="S_A""#, r#"bpmnElement="S_A" targetElement="gone""#);
    let mut draft = Draft::new(bpmn_model::Model::parse(text).into());
    apply_fix(&mut draft, &[FixOp::Repair((ProblemKind::Missing, vec!["A".into()], None))]).unwrap();
    assert!(draft.model().references().all(|reference| reference.target().is_some()), "{}", draft.text());
}

#[test]
fn a_detached_line_keeps_its_bends() {
    check(
        ProblemKind::DetachedEdge,
        sketch::draft(&SPLIT.replace("200,225", "200,625")),
        expect![[r#"
        G > B : 200,225 200,330 290,330
    "#]],
    );
}

#[test]
fn a_line_through_a_shape_goes_around() {
    check(
        ProblemKind::Through,
        sketch::draft(&format!("{ROW}\nS > B")),
        expect![[r#"
        S > B : 100,218 100,255 390,255 390,240
    "#]],
    );
}

#[test]
fn an_overlap_is_cleared_the_short_way() {
    check(
        ProblemKind::Overlaps,
        sketch::draft(&ROW.replace("390,200", "310,200")),
        expect![[r#"
        B 360,200
        A > B : 280,200 310,200
        B > E : 410,200 502,200
    "#]],
    );
}

#[test]
fn a_shape_goes_into_its_lane_or_the_lane_grows_around_it() {
    check(
        ProblemKind::OutsideLane,
        sketch::draft(&LANES.replace("230,75", "230,225")),
        expect![[r#"
        A 230,75
        S > A : 118,75 180,75
        A > B : 280,75 340,75
    "#]],
    );
    check(
        ProblemKind::OutsideLane,
        sketch::draft(&LANES.replace("230,75", "230,115")),
        expect![[r#"
        Shop 0,0 700x325
        Buyer 0,365 700x100
        Sales 30,0 670x175
        Store 30,175 670x150
        C 390,250
        E 520,250
        C ~ Buyer : 390,290 390,365
        B > C : 390,115 390,210
        C > E : 440,250 502,250
    "#]],
    );
}

#[test]
fn a_stranger_leaves_a_sub_process() {
    check(
        ProblemKind::FrameIntrusion,
        sketch::draft(&NESTED.replace("440,400", "440,310")),
        expect![[r#"
        Below 440,385
    "#]],
    );
}

#[test]
fn overlapping_pools_are_parted() {
    check(
        ProblemKind::FrameOverlap,
        sketch::draft(&LANES.replace("0,360", "0,280").replace("390,360", "390,280")),
        expect![[r#"
        Buyer 0,340 700x100
        C ~ Buyer : 390,265 390,340
    "#]],
    );
}

#[test]
fn soft_problems_are_mended_too() {
    check(
        ProblemKind::Diagonal,
        sketch::draft(&SPLIT.replace(" 200,330 ", " ")),
        expect![[r#"
        G > B : 200,225 200,330 290,330
    "#]],
    );
    check(
        ProblemKind::LaneGap,
        sketch::draft(&LANES.replace("30,150 670x150", "30,150 670x130")),
        expect![[r#"
        Store 30,150 670x150
    "#]],
    );
}

#[test]
fn a_repair_that_would_not_help_is_refused() {
    let boxed_in = "task A 100,100\ntask B 500,100\ntask C 300,0\ntask D 300,200\nA > B\nC > D";
    let mut draft = sketch::draft(&format!("pool Shop 0,-50 600x300\n  {}", boxed_in.replace('\n', "\n  ")));
    let key = (ProblemKind::Crossings, vec!["A_B".into(), "C_D".into()], None);
    assert!(
        apply_fix(&mut draft, &[FixOp::Repair(key)]).is_err() && draft.edits().is_empty(),
        "{}",
        sketch::changes(&draft)
    );
}
