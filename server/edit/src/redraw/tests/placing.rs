//! Where new nodes go, and what makes room for them.

use expect_test::expect;

use crate::redraw::sketch::{LANES, NESTED, ROW, SPLIT, check};

const LOOP: &str = "
startEvent S 100,200
task A 230,200
task B 390,200
exclusiveGateway G 525,200
endEvent E 630,200
S > A > B > G > E
G > A : 525,225 525,280 230,280 230,240";

const VERTICAL: &str = "
pool Shop 0,0 400x500 vertical
  lane Sales 0,30 200x470 vertical
    startEvent S 100,100
    task A 100,220
    endEvent E 100,340
  lane Store 200,30 200x470 vertical
S > A > E";

#[test]
fn a_splice_shifts_only_what_is_right_of_it() {
    check(
        ROW,
        "{'op':'add','kind':'task','id':'N','after':'A'}",
        expect![[r#"
        N 392,200
        B 554,200
        E 684,200
        A > N : 280,200 342,200
        N > B : 442,200 504,200
        B > E : 604,200 666,200
    "#]],
    );
}

#[test]
fn a_splice_into_a_wide_gap_moves_nothing() {
    check(
        &ROW.replace("520,200", "660,200"),
        "{'op':'add','kind':'task','id':'N','after':'B'}",
        expect![[r#"
        N 541,200
        B > N : 440,200 491,200
        N > E : 591,200 642,200
    "#]],
    );
}

#[test]
fn a_splice_after_a_split_takes_the_row_of_its_branch() {
    check(
        SPLIT,
        "{'op':'add','kind':'task','id':'N','flow':'G_B'}",
        expect![[r#"
        N 340,330
        A 505,200
        B 505,330
        J 645,200
        E 745,200
        G > A : 225,200 455,200
        A > J : 555,200 620,200
        J > E : 670,200 727,200
        G > N : 200,225 200,330 290,330
        N > B : 390,330 455,330
        B > J : 555,330 645,330 645,225
    "#]],
    );
}

#[test]
fn a_splice_into_a_loop_stays_off_the_main_row() {
    check(
        LOOP,
        "{'op':'add','kind':'task','id':'N','flow':'G_A'}",
        expect![[r#"
        N 413,305
        G > N : 525,225 525,305 463,305
        N > A : 363,305 230,305 230,240
    "#]],
    );
}

#[test]
fn a_chain_in_a_loop_runs_backwards_in_one_row() {
    check(
        LOOP,
        "{'op':'add','kind':'task','id':'N','flow':'G_A'},
         {'op':'add','kind':'intermediateThrowEvent','id':'M','after':'N'}",
        expect![[r#"
             N 413,305
             M 283,305
             G > N : 525,225 525,305 463,305
             N > M : 363,305 301,305
             M > A : 265,305 230,305 230,240
         "#]],
    );
}

#[test]
fn a_gateway_block_in_a_loop_reads_from_right_to_left() {
    let branches = "[{'nodes':[{'kind':'task','id':'X'}]},{'nodes':[{'kind':'task','id':'Y'}]}]";
    let ops = format!(
        "{{'op':'add','kind':'task','id':'N','flow':'G_A'}},
         {{'op':'split','after':'N','kind':'parallelGateway','id':'Split','joinId':'Join','branches':{branches}}}"
    );
    check(
        LOOP,
        &ops,
        expect![[r#"
        B 673,200
        G 808,200
        N 696,305
        Split 559,305
        Y 422,305
        X 422,410
        Join 285,305
        E 913,200
        A > B : 280,200 623,200
        B > G : 723,200 783,200
        G > E : 833,200 895,200
        G > N : 808,225 808,305 746,305
        N > Split : 646,305 584,305
        Split > X : 559,330 559,410 472,410
        Split > Y : 534,305 472,305
        Join > A : 260,305 230,305 230,240
        Y > Join : 372,305 310,305
        X > Join : 372,410 285,410 285,330
    "#]],
    );
}

#[test]
fn a_splice_widens_the_pool_and_keeps_the_message_flow_straight() {
    check(
        &LANES.replace("700x", "570x").replace("670x", "540x"),
        "{'op':'add','kind':'task','id':'N','after':'A'}",
        expect![[r#"
            Shop 0,0 734x300
            Buyer 0,360 732x100
            Sales 30,0 704x150
            Store 30,150 704x150
            N 392,75
            B 554,75
            C 554,225
            E 684,225
            C ~ Buyer : 554,265 554,360
            A > N : 280,75 342,75
            N > B : 442,75 504,75
            B > C : 554,115 554,185
            C > E : 604,225 666,225
        "#]],
    );
}

#[test]
fn a_splice_in_a_nested_sub_process_grows_both() {
    check(
        NESTED,
        "{'op':'add','kind':'task','id':'N','after':'A'}",
        expect![[r#"
        Outer 180,80 657x240
        Inner 290,130 447x140
        N 582,200
        E2 692,200
        E1 792,200
        E 897,200
        A > N : 490,200 532,200
        N > E2 : 632,200 674,200
        Inner > E1 : 737,200 774,200
        Outer > E : 837,200 879,200
    "#]],
    );
}

#[test]
fn a_node_is_appended_and_prepended_in_the_row() {
    check(
        "task A 400,200",
        "{'op':'add','kind':'endEvent','id':'E','after':'A'},
         {'op':'add','kind':'startEvent','id':'S','before':'A'}",
        expect![[r#"
             S 272,200
             E 528,200
             A > E : 450,200 510,200
             S > A : 290,200 350,200
         "#]],
    );
}

#[test]
fn prepending_at_the_border_of_a_pool_shifts_its_content() {
    check(
        "pool Shop 0,0 300x200\n  task A 120,100",
        "{'op':'add','kind':'startEvent','id':'S','before':'A'}",
        expect![[r#"
            Shop 0,0 326x200
            S 78,100
            A 206,100
            S > A : 96,100 156,100
        "#]],
    );
}

#[test]
fn a_branch_goes_under_the_others() {
    check(
        SPLIT,
        "{'op':'add','kind':'task','id':'N','after':'G','flowName':'other'},
         {'op':'add','kind':'endEvent','id':'M','after':'N'}",
        expect![[r#"
            N 340,460
            M 473,460
            G > N : 200,225 200,460 290,460 label 214,442
            N > M : 390,460 455,460
        "#]],
    );
}

#[test]
fn a_branch_keeps_clear_of_a_loop_line() {
    check(
        LOOP,
        "{'op':'add','kind':'endEvent','id':'N','after':'G'}",
        expect![[r#"
            N 630,340
            G > N : 525,225 525,340 612,340
        "#]],
    );
}

#[test]
fn a_gateway_block_is_drawn_in_one_op() {
    check(ROW, "{'op':'split','after':'A','id':'G','joinId':'J','branches':[
         {'nodes':[{'kind':'task','id':'X'}]},{'nodes':[{'kind':'task','id':'Y'},{'kind':'task','id':'Z'}]},{'nodes':[]}]}", expect![[r#"
             G 367,200
             Y 504,200
             Z 666,200
             X 504,340
             J 803,200
             B 940,200
             E 1070,200
             A > G : 280,200 342,200
             G > X : 367,225 367,340 454,340
             G > Y : 392,200 454,200
             G > J : 367,175 367,130 803,130 803,175
             Y > Z : 554,200 616,200
             J > B : 828,200 890,200
             Z > J : 716,200 778,200
             X > J : 554,340 803,340 803,225
             B > E : 990,200 1052,200
         "#]]);
}

#[test]
fn a_handler_hangs_under_its_host() {
    check(
        ROW,
        "{'op':'add','kind':'boundaryEvent:timer','id':'T','on':'A','name':'Late','timer':'PT1H'},
         {'op':'add','kind':'endEvent','id':'N','after':'T'}",
        expect![[r#"
             T 255,240 label 262,260
             N 333,340
             T > N : 255,258 255,340 315,340
         "#]],
    );
}

#[test]
fn boundary_events_fill_the_bottom_from_the_right_and_then_the_top() {
    check(
        ROW,
        "{'op':'add','kind':'boundaryEvent:error','id':'T','on':'A'},
         {'op':'add','kind':'boundaryEvent:error','id':'U','on':'A'},
         {'op':'add','kind':'boundaryEvent:error','id':'V','on':'A'}",
        expect![[r#"
             V 255,160
             U 215,240
             T 255,240
         "#]],
    );
}

#[test]
fn a_handler_in_nested_sub_processes_grows_both_and_pushes_what_is_below() {
    check(
        NESTED,
        "{'op':'add','kind':'boundaryEvent:error','id':'T','on':'A'},
         {'op':'add','kind':'task','id':'N','after':'T'}",
        expect![[r#"
             Outer 180,80 553x350
             Inner 290,130 343x270
             T 465,240
             N 563,340
             E1 688,200
             E 798,200
             Below 440,510
             T > N : 465,258 465,340 513,340
             Inner > E1 : 633,200 670,200
             Outer > E : 733,200 780,200
         "#]],
    );
}

#[test]
fn a_handler_grows_its_lane_and_pushes_lanes_and_pools() {
    check(
        LANES,
        "{'op':'add','kind':'boundaryEvent:error','id':'T','on':'A'},
         {'op':'add','kind':'task','id':'N','after':'T'}",
        expect![[r#"
             Shop 0,0 700x435
             Buyer 0,475 700x100
             Sales 30,0 670x285
             Store 30,285 670x150
             T 255,115
             N 365,225
             C 390,360
             E 520,360
             C ~ Buyer : 390,400 390,475
             B > C : 428,115 428,320
             C > E : 440,360 502,360
             T > N : 255,133 255,225 315,225
         "#]],
    );
}

#[test]
fn an_unconnected_node_goes_under_the_content() {
    check(
        ROW,
        "{'op':'add','kind':'task','id':'N','in':'P'}",
        expect![[r#"
        N 132,320
    "#]],
    );
}

#[test]
fn data_is_fetched_to_its_task_and_a_note_that_is_near_enough_stays() {
    check(
        ROW,
        "{'op':'add','kind':'note','id':'N','text':'Why?'},
         {'op':'add','kind':'dataStore','id':'Files','in':'P'},
         {'op':'connect','source':'A','target':'N'},
         {'op':'connect','source':'B','target':'Files'}",
        expect![[r#"
            Files 455,305
            N 132,295
            B - Files : 415,240 440,280
            A - N : 188,240 145,280
        "#]],
    );
}

#[test]
fn a_join_moves_behind_a_new_source() {
    check(
        &format!("{SPLIT}\ntask C 600,460\nG > C : 200,225 200,460 550,460"),
        "{'op':'connect','source':'C','target':'J'}",
        expect![[r#"
            J 740,200
            E 840,200
            A > J : 390,200 715,200
            J > E : 765,200 822,200
            B > J : 390,330 740,330 740,225
            C > J : 650,460 740,460 740,225
        "#]],
    );
}

#[test]
fn a_new_loop_moves_nothing() {
    check(
        ROW,
        "{'op':'connect','source':'B','target':'A'}",
        expect![[r#"
        B > A : 390,240 390,255 230,255 230,240
    "#]],
    );
}

#[test]
fn a_vertical_pool_takes_edits_with_the_axes_swapped() {
    check(
        VERTICAL,
        "{'op':'add','kind':'task','id':'N','after':'A'}",
        expect![[r#"
            Shop 0,0 400x570
            Sales 0,30 200x540
            Store 200,30 200x540
            N 100,362
            E 100,482
            A > N : 100,260 100,322
            N > E : 100,402 100,464
        "#]],
    );
    check(
        VERTICAL,
        "{'op':'move','ids':['A'],'lane':'Store'}",
        expect![[r#"
        A 300,220
        S > A : 100,118 100,220 250,220
        A > E : 300,260 300,340 118,340
    "#]],
    );
}

#[test]
fn fractional_coordinates_keep_the_row_straight() {
    check(
        "startEvent S 100.333,200.127\nendEvent E 200.5,200.127\nS > E",
        "{'op':'add','kind':'exclusiveGateway','id':'G','after':'S'},
         {'op':'add','kind':'intermediateThrowEvent','id':'N','after':'G','before':'E'}",
        expect![[r#"
             G 203,200.13
             N 306,200.13
             E 402.5,200.127
             S > G : 118.333,200.127 178,200.127
             G > N : 228,200.13 288,200.13
             N > E : 324,200.13 384.5,200.13
         "#]],
    );
}

#[test]
fn a_group_grows_around_a_node_between_its_members() {
    check(
        &format!("group Both 165,140 290x120{ROW}"),
        "{'op':'add','kind':'task','id':'N','after':'A'}",
        expect![[r#"
        N 392,200
        B 554,200
        E 684,200
        Both 165,140 454x120
        A > N : 280,200 342,200
        N > B : 442,200 504,200
        B > E : 604,200 666,200
    "#]],
    );
}

#[test]
fn a_new_group_is_drawn_around_its_members() {
    check(
        ROW,
        "{'op':'add','kind':'group','id':'N','members':['A','B']}",
        expect![[r#"
        N 160,140 300x120
    "#]],
    );
}

#[test]
fn a_note_stays_with_its_task() {
    check(
        &format!("textAnnotation Why 360,100{ROW}\nA - Why : 260,160 320,115"),
        "{'op':'add','kind':'task','id':'N','after':'A'}",
        expect![[r#"
        N 392,200
        B 554,200
        E 684,200
        A > N : 280,200 342,200
        N > B : 442,200 504,200
        B > E : 604,200 666,200
    "#]],
    );
}
