//! Nodes that go, move or change their size.

use expect_test::expect;

use crate::redraw::sketch::{LANES, NESTED, ROW, SPLIT, check};

#[test]
fn a_removal_closes_the_empty_column() {
    check(
        ROW,
        "{'op':'remove','ids':['A']}",
        expect![[r#"
        B 230,200
        E 360,200
        S > B : 118,200 180,200
        B > E : 280,200 342,200
    "#]],
    );
}

#[test]
fn a_removal_leaves_a_column_that_another_row_needs() {
    check(
        SPLIT,
        "{'op':'remove','ids':['A']}",
        expect![[r#"
        G > J : 225,200 455,200
    "#]],
    );
}

#[test]
fn a_moved_node_closes_its_old_gap_and_takes_its_event_along() {
    check(
        &format!("boundaryEvent T 255,240 on A{ROW}"),
        "{'op':'move','ids':['A'],'after':'B'}",
        expect![[r#"
            T 415,240
            A 390,200
            B 230,200
            E 518,200
            S > B : 118,200 180,200
            B > A : 280,200 340,200
            A > E : 440,200 500,200
        "#]],
    );
}

#[test]
fn a_lane_change_keeps_the_column() {
    check(
        LANES,
        "{'op':'move','ids':['A'],'lane':'Store'}",
        expect![[r#"
        A 230,225
        S > A : 100,93 100,225 180,225
        A > B : 230,185 230,75 340,75
    "#]],
    );
}

#[test]
fn a_lane_change_opens_a_row_if_none_is_free() {
    check(
        LANES,
        "{'op':'move','ids':['B'],'lane':'Store'}",
        expect![[r#"
        Shop 0,0 700x390
        Buyer 0,430 700x100
        Store 30,150 670x240
        B 390,330
        C ~ Buyer : 440,245 470,245 470,430
        A > B : 230,115 230,350 340,350
        B > C : 340,330 325,330 325,225 340,225
    "#]],
    );
}

#[test]
fn a_node_that_is_drawn_in_its_new_lane_already_stays() {
    check(
        &LANES.replace(
            "    task B 390,75\n  lane Store 30,150 670x150",
            "  lane Store 30,150 670x150\n    task B 390,75",
        ),
        "{'op':'move','ids':['B'],'lane':'Sales'}",
        expect![[""]],
    );
}

#[test]
fn a_long_name_widens_a_task_about_its_centre() {
    check(
        ROW,
        "{'op':'set','id':'A','values':{'name':
         'Check the supplier invoice against the purchase order and the goods receipt before paying it'}}",
        expect![[r#"
             A 170,160 120x80
             S > A : 118,200 170,200
             A > B : 290,200 340,200
         "#]],
    );
}

#[test]
fn a_long_name_pushes_neighbours_where_it_has_no_room_either_way() {
    check(
        "pool Shop 0,150 600x100\n  startEvent S 140,200\n  task A 230,200\n  task B 355,200\nS > A > B",
        "{'op':'set','id':'A','values':{'name':
         'Check the supplier invoice against the purchase order and the goods receipt before paying it'}}",
        expect![[r#"
            A 178,160 120x80
            B 368,200
            S > A : 158,200 178,200
            A > B : 298,200 318,200
        "#]],
    );
}

#[test]
fn a_long_name_heightens_a_task_rather_than_push_its_neighbours() {
    check(
        &ROW.replace("100,200", "140,200").replace("390,200", "355,200"),
        "{'op':'set','id':'A','values':{'name':
         'Check the supplier invoice against the purchase order and the goods receipt before paying it'}}",
        expect![[r#"
            A 180,140 100x120
        "#]],
    );
}

#[test]
fn a_short_name_changes_no_geometry() {
    check(
        ROW,
        "{'op':'set','id':'A','values':{'name':'Pay','id':'Pay'}},{'op':'set','id':'Pay','values':{'id':'A'}}",
        expect![[""]],
    );
}

#[test]
fn a_node_moves_into_a_sub_process() {
    check(
        NESTED,
        "{'op':'move','ids':['Below'],'after':'S1'}",
        expect![[r#"
        Outer 180,80 672x240
        Inner 442,130 310x140
        S2 482,200
        A 592,200
        E2 707,200
        Below 345,200
        E1 807,200
        E 917,200
        S2 > A : 500,200 542,200
        A > E2 : 642,200 689,200
        S1 > Below : 248,200 295,200
        Below > Inner : 395,200 442,200
        Inner > E1 : 752,200 789,200
        Outer > E : 852,200 899,200
    "#]],
    );
}

#[test]
fn collapsing_moves_the_content_to_its_own_plane_and_closes_the_gap() {
    check(
        NESTED,
        "{'op':'set','id':'Inner','values':{'expanded':false}}",
        expect![[r#"
        Inner 340,200
        S2 178,120 in Inner
        A 288,120 in Inner
        E2 403,120 in Inner
        E1 445,200
        S2 > A : 196,120 238,120 in Inner
        A > E2 : 338,120 385,120 in Inner
        Inner > E1 : 390,200 427,200
    "#]],
    );
}

#[test]
fn expanding_brings_the_content_back() {
    check(
        NESTED,
        "{'op':'set','id':'Outer','values':{'expanded':false}},{'op':'set','id':'Outer','values':{'expanded':true}}",
        expect![[r#"
            Outer 158,85 521x230
            S1 206,200
            Inner 266,130 310x140
            S2 306,200
            A 416,200
            E2 531,200
            E1 631,200
            E 737,200
            Below 397,400
            S2 > A : 324,200 366,200
            A > E2 : 466,200 513,200
            S1 > Inner : 224,200 266,200
            Inner > E1 : 576,200 613,200
            S > Outer : 118,200 158,200
            Outer > E : 679,200 719,200
        "#]],
    );
}

#[test]
fn a_node_added_to_a_collapsed_sub_process_is_on_its_plane() {
    check(
        ROW,
        "{'op':'add','kind':'subProcess','id':'Sub','after':'A','collapsed':true},
         {'op':'add','kind':'task','id':'N','in':'Sub'}",
        expect![[r#"
             Sub 392,200
             N 210,120 in Sub
             B 554,200
             E 684,200
             A > Sub : 280,200 342,200
             Sub > B : 442,200 504,200
             B > E : 604,200 666,200
         "#]],
    );
}

#[test]
fn a_message_flow_into_a_collapsed_sub_process_ends_at_its_border() {
    check(
        "pool Shop 0,0 500x260\n  subProcess Sub 100,40 300x180\n    task A 300,130\npool Buyer 0,320 500x60\nA ~ Buyer : 300,170 300,320",
        "{'op':'set','id':'Sub','values':{'expanded':false}}",
        expect![[r#"
        Sub 150,130
        A 210,120 in Sub
        A ~ Buyer : 150,170 150,320
    "#]],
    );
}

#[test]
fn wrapping_draws_a_sub_process_around_the_run() {
    check(
        ROW,
        "{'op':'wrap','ids':['A','B'],'id':'Sub'}",
        expect![[r#"
        Sub 158,115 462x170
        Event_Start 206,200
        A 314,200
        B 474,200
        Event_End 582,200
        E 678,200
        A > B : 364,200 424,200
        Event_Start > A : 224,200 264,200
        B > Event_End : 524,200 564,200
        S > Sub : 118,200 158,200
        Sub > E : 620,200 660,200
    "#]],
    );
}

#[test]
fn wrapping_pushes_other_rows_out() {
    check(
        SPLIT,
        "{'op':'wrap','ids':['A'],'id':'Sub'}",
        expect![[r#"
        Sub 265,115 336x170
        Event_Start 313,200
        A 438,200
        Event_End 563,200
        B 340,365
        J 666,200
        E 766,200
        Event_Start > A : 331,200 388,200
        A > Event_End : 488,200 545,200
        G > Sub : 225,200 265,200
        Sub > J : 601,200 641,200
        J > E : 691,200 748,200
        G > B : 200,225 200,365 290,365
        B > J : 390,365 666,365 666,225
    "#]],
    );
}

#[test]
fn a_long_name_leaves_room_for_the_bend_before_a_task() {
    check(
        &SPLIT.replace("340,330", "275,330").replace("290,330", "225,330").replace("390,330", "325,330"),
        "{'op':'set','id':'B','values':{'name':
         'Check the supplier invoice against the purchase order and the goods receipt before paying it'}}",
        expect![[r#"
            B 220,290 120x80
            G > B : 200,225 200,330 220,330
            B > J : 340,330 480,330 480,225
        "#]],
    );
}
