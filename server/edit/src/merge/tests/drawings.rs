use expect_test::{Expect, expect};
use serde_json::json;

use super::{edited, model};
use crate::Draft;
use crate::merge::merge;
use crate::redraw::sketch;

const ROW: &str = "
    startEvent S 100,200
    task A 220,200
    task B 380,200
    endEvent E 500,200
    S > A > B > E";

/// Shows what the merge draws otherwise than our side.
#[track_caller]
fn check(ours: &str, theirs: &str, expected: Expect) -> String {
    let merged = merge(&model(&sketch::xml(ROW)), &model(ours), &model(theirs)).unwrap();
    assert_eq!(merged.conflicts, [""; 0]);
    let mut draft = Draft::new(model(ours));
    let whole = bpmn_syntax::TextEdit::replace(bpmn_syntax::span(0, ours.len()), &merged.text);
    crate::apply_fix(&mut draft, &[crate::FixOp::Text(whole)]).unwrap();
    expected.assert_eq(
        &merged.notes.iter().map(|note| format!("{note}\n")).chain([sketch::changes(&draft)]).collect::<String>(),
    );
    merged.text
}

fn inserted(text: &str, id: &str, after: &str) -> String {
    edited(text, &json!([{ "op": "add", "kind": "task", "id": id, "after": after }])).unwrap()
}

fn dragged(old: &str, new: &str) -> String {
    sketch::xml(&ROW.replace(old, new))
}

#[test]
fn their_drawing_is_taken_where_ours_is_untouched() {
    let theirs = sketch::xml(
        "startEvent S 100,200\ntask A 220,200\ntask B 380,200\nendEvent E 500,200\ntask N 333,444\nS > A > B > E",
    );
    check(
        &edited(&sketch::xml(ROW), &json!([{ "op": "set", "id": "A", "values": { "name": "a" } }])).unwrap(),
        &theirs,
        expect![[r#"
            N 333,444
        "#]],
    );
}

#[test]
fn a_flow_between_shapes_that_each_side_moved_is_routed_anew() {
    check(
        &dragged("220,200", "220,100"),
        &dragged("380,200", "380,300"),
        expect![[r#"
            To suit both sides, `A_B` had to be drawn otherwise than one of them did
            B 380,300
            A > B : 220,140 220,300 330,300
            B > E : 430,300 482,200
        "#]],
    );
}

#[test]
fn a_shape_that_both_moved_stays_where_we_put_it() {
    check(
        &dragged("220,200", "220,100"),
        &dragged("220,200", "220,300"),
        expect![[r#"
            The two drawings did not fit together, so ours was adapted to their changes
        "#]],
    );
}

#[test]
fn room_that_both_sides_made_adds_up_and_their_colours_survive() {
    let base = sketch::xml(ROW);
    let theirs = inserted(&base, "Theirs", "B")
        .replace(r#"bpmnElement="Theirs""#, r#"bpmnElement="Theirs" bioc:fill="red""#)
        .replacen(" id=", r#" xmlns:bioc="http://bpmn.io/schema/bpmn/biocolor/1.0" id="#, 1);
    let merged = check(
        &inserted(&base, "Ours", "S"),
        &theirs,
        expect![[r#"
            The two drawings did not fit together, so ours was adapted to their changes
            Theirs 708,200
            E 836,200
            B > Theirs : 598,200 658,200
            Theirs > E : 758,200 818,200
        "#]],
    );
    assert!(merged.contains(r#"bpmnElement="Theirs" bioc:fill="red""#), "{merged}");
}

#[test]
fn a_move_that_does_no_harm_is_kept_when_the_rest_is_placed_anew() {
    let theirs = inserted(&dragged("100,200", "100,100"), "Theirs", "B");
    check(
        &inserted(&sketch::xml(ROW), "Ours", "A"),
        &theirs,
        expect![[r#"
            The two drawings did not fit together, so ours was adapted to their changes
            S 100,100
            Theirs 676,200
            E 796,200
            S > A : 118,100 170,200
            B > Theirs : 574,200 626,200
            Theirs > E : 726,200 778,200
        "#]],
    );
}

#[test]
fn two_diagrams_of_one_process_stay_apart_without_ids() {
    let text = |x: u32, name: &str| {
        let diagram = |id: &str| {
            let bounds = format!(r#"<dc:Bounds x="{x}" y="0" width="100" height="80"/>"#);
            let shape = format!(r#"<bpmndi:BPMNShape bpmnElement="{id}">{bounds}</bpmndi:BPMNShape>"#);
            format!(
                r#"<bpmndi:BPMNDiagram><bpmndi:BPMNPlane bpmnElement="P">{shape}</bpmndi:BPMNPlane></bpmndi:BPMNDiagram>"#
            )
        };
        bpmn_model::sample(&format!(r#"<task id="A" name="{name}"/><task id="B"/>{}{}"#, diagram("A"), diagram("B")))
    };
    let merged = merge(&model(&text(0, "a")), &model(&text(0, "b")), &model(&text(50, "a"))).unwrap();
    assert_eq!(merged.text, text(50, "b"));
}

#[test]
fn two_generated_drawings_merge_into_a_generated_one() {
    let drawn = |text: &str| {
        let mut draft = Draft::new(model(text));
        crate::diagram::redraw(&mut draft).unwrap();
        draft.text().to_owned()
    };
    let base = drawn(&sketch::xml(ROW));
    let [ours, theirs] = [("M", "A"), ("N", "B")].map(|(id, after)| drawn(&inserted(&base, id, after)));
    let merged = merge(&model(&base), &model(&ours), &model(&theirs)).unwrap();
    assert_eq!((drawn(&merged.text), merged.notes), (merged.text, vec![]));
}

#[test]
fn a_plane_without_an_id_follows_their_first_pool() {
    let diagram = bpmn_model::sample_diagram("P", "A 200 100 100 80");
    let base = bpmn_model::sample(&format!(r#"<task id="A" name="a"/>{diagram}"#));
    let theirs = edited(&base, &json!([{ "op": "add", "kind": "pool", "name": "Shop" }])).unwrap();
    let renamed = |text: &str| text.replace(r#"name="a""#, r#"name="b""#);
    let merged = merge(&model(&base), &model(&renamed(&base)), &model(&theirs)).unwrap();
    assert_eq!((merged.text, merged.conflicts), (renamed(&theirs), vec![]));
}
