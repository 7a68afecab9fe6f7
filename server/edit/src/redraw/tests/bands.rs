//! Pools and lanes.

use expect_test::expect;

use crate::redraw::sketch::{LANES, ROW, check};

#[test]
fn the_first_pool_is_drawn_around_the_process() {
    check(
        ROW,
        "{'op':'add','kind':'pool','id':'N','name':'Shop'}",
        expect![[r#"
        N 22,130 546x140
    "#]],
    );
}

#[test]
fn the_first_lane_is_drawn_around_a_process_without_a_pool() {
    check(
        ROW,
        "{'op':'add','kind':'lane','id':'N','name':'Sales'}",
        expect![[r#"
        N 22,130 546x140
    "#]],
    );
}

#[test]
fn the_first_lane_fills_its_pool_and_clears_its_header() {
    check(
        "pool Shop 0,0 300x200\n  task A 100,100",
        "{'op':'add','kind':'lane','id':'N','in':'Shop'}",
        expect![[r#"
        N 30,0 270x200
        A 130,100
    "#]],
    );
}

#[test]
fn a_further_lane_goes_under_the_others_and_takes_its_members() {
    check(
        LANES,
        "{'op':'add','kind':'lane','id':'N','in':'Shop','members':['E']}",
        expect![[r#"
        Shop 0,0 700x420
        Buyer 0,460 700x100
        N 30,300 670x120
        E 520,360
        C ~ Buyer : 390,265 390,460
        C > E : 440,225 520,225 520,342
    "#]],
    );
}

#[test]
fn a_nested_lane_fills_its_parent() {
    check(
        LANES,
        "{'op':'add','kind':'lane','id':'N','in':'Sales'},
         {'op':'add','kind':'lane','id':'M','in':'Sales'}",
        expect![[r#"
             Shop 0,0 700x420
             Buyer 0,460 700x100
             Sales 30,0 670x270
             N 60,0 640x150
             M 60,150 640x120
             Store 30,270 670x150
             S 128,75
             A 258,75
             B 418,75
             C 418,345
             E 548,345
             C ~ Buyer : 418,385 418,460
             S > A : 146,75 208,75
             A > B : 308,75 368,75
             B > C : 418,115 418,305
             C > E : 468,345 530,345
         "#]],
    );
}

#[test]
fn a_further_pool_goes_under_everything() {
    check(
        LANES,
        "{'op':'add','kind':'pool','id':'N','blackBox':true},
         {'op':'add','kind':'pool','id':'M','name':'Bank'},
         {'op':'add','kind':'startEvent','id':'Go','in':'M'}",
        expect![[r#"
             N 0,540 700x60
             M 0,680 700x250
             Go 88,805
         "#]],
    );
}

#[test]
fn a_removed_lane_leaves_its_band_to_a_neighbour() {
    check(
        LANES,
        "{'op':'remove','ids':['Store']}",
        expect![[r#"
        Sales 30,0 670x300
    "#]],
    );
}

#[test]
fn lanes_change_places_with_their_content() {
    check(
        LANES,
        "{'op':'order','id':'Shop','lanes':['Store']}",
        expect![[r#"
        Store 30,0 670x150
        Sales 30,150 670x150
        S 100,225
        A 230,225
        B 390,225
        C 390,75
        E 520,75
        C ~ Buyer : 415,115 415,130 470,130 470,360
        S > A : 118,225 180,225
        A > B : 280,225 340,225
        B > C : 390,185 390,115
        C > E : 440,75 502,75
    "#]],
    );
}

#[test]
fn pools_change_places_with_their_content() {
    check(
        LANES,
        "{'op':'order','id':'Collaboration','pools':['Buyer']}",
        expect![[r#"
        Buyer 0,0 700x100
        Shop 0,160 700x300
        Sales 30,160 670x150
        Store 30,310 670x150
        S 100,235
        A 230,235
        B 390,235
        C 390,385
        E 520,385
        C ~ Buyer : 415,345 415,330 470,330 470,100
        S > A : 118,235 180,235
        A > B : 280,235 340,235
        B > C : 390,275 390,345
        C > E : 440,385 502,385
    "#]],
    );
}

#[test]
fn a_node_that_no_lane_of_its_sub_process_lists_may_stand_in_any() {
    let sketch = "pool Shop 0,0 500x300\n  lane Sales 30,0 470x300\n    subProcess Sub 100,50 350x200
      lane Desk 100,50 350x200\n      task A 300,150";
    check(
        sketch,
        "{'op':'add','kind':'lane','id':'N','in':'Desk'}",
        expect![[r#"
        N 130,50 320x200
    "#]],
    );
}

#[test]
fn nodes_that_are_wrapped_come_together_in_one_lane() {
    check(
        LANES,
        "{'op':'wrap','ids':['B','C'],'id':'N'}",
        expect![[r#"
            Shop 0,0 898x365
            Buyer 0,405 898x100
            Sales 30,0 868x215
            Store 30,215 868x150
            S 100,100
            A 230,100
            N 320,15 508x170
            Event_Start 368,100
            B 498,100
            C 660,100
            Event_End 790,100
            E 520,290
            C ~ Buyer : 660,140 660,405
            B > C : 548,100 610,100
            Event_Start > B : 386,100 448,100
            C > Event_End : 710,100 772,100
            S > A : 118,100 180,100
            A > N : 280,100 320,100
            N > E : 420,185 420,290 502,290
        "#]],
    );
}
