//! Many changes at once, with no hints.

use bpmn_syntax::{TextEdit, span};
use expect_test::{Expect, expect};

use crate::redraw::{Hints, follow, sketch};

fn check(before: &str, after: &str, expected: Expect) {
    let mut draft = sketch::draft(before);
    let (before, whole) = (draft.model().clone(), span(0, draft.text().len()));
    let replace = TextEdit::replace(whole, sketch::xml(after));
    crate::apply_fix(&mut draft, &[crate::FixOp::Text(replace)]).unwrap();
    follow(&mut draft, &before, &Hints::default()).unwrap();
    expected.assert_eq(&sketch::changes(&draft));
}

const NODES: &str = "
startEvent S 100,100
task A 230,100
endEvent E 360,100
";

#[test]
fn a_chain_a_branch_and_a_handler_arrive_together() {
    let new = "
task B
exclusiveGateway G
task C
endEvent Other
boundaryEvent Late on A
endEvent Out
S > A > B > G > E
G > C > Other
Late > Out";
    check(
        &format!("{NODES}S > A > E"),
        &format!("{NODES}{new}"),
        expect![[r#"
        E 634,100
        B 392,100
        G 529,100
        C 634,240
        Other 764,240
        Late 255,140
        Out 333,240
        A > B : 280,100 342,100
        B > G : 442,100 504,100
        G > E : 554,100 616,100
        G > C : 529,125 529,240 584,240
        C > Other : 684,240 746,240
        Late > Out : 255,158 255,240 315,240
    "#]],
    );
}

#[test]
fn a_shape_that_arrives_on_top_of_another_is_moved_clear() {
    check(
        &format!("{NODES}S > A > E"),
        &format!("{NODES}task B 250,120\nS > A > E"),
        expect![[r#"
            B 250,205
        "#]],
    );
}

#[test]
fn lines_follow_a_shape_that_the_other_side_moved() {
    let moved = NODES.replace("230,100", "230,260");
    let lines = "S > A : 118,100 180,100\nA > E : 280,100 342,100";
    check(
        &format!("{NODES}{lines}"),
        &format!("{moved}{lines}"),
        expect![[r#"
        A 230,260
        S > A : 100,118 100,260 180,260
        A > E : 280,260 360,260 360,118
    "#]],
    );
}

#[test]
fn a_new_loop_is_placed_from_where_it_is_entered() {
    let new = "task Redo\nexclusiveGateway Split\nexclusiveGateway Join\ntask B\nS > A > Join > B > Split > E\nSplit > Redo > Join";
    check(
        &format!("{NODES}S > A > E"),
        &format!("{NODES}{new}"),
        expect![[r#"
            E 746,100
            Redo 504,240
            Split 641,100
            Join 367,100
            B 504,100
            A > Join : 280,100 342,100
            Join > B : 392,100 454,100
            B > Split : 554,100 616,100
            Split > E : 666,100 728,100
            Split > Redo : 641,125 641,240 554,240
            Redo > Join : 454,240 367,240 367,125
        "#]],
    );
}
