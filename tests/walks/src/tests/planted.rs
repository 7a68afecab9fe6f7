//! Spoils a good result in one way at a time, to show that each check can fail.

use serde_json::json;

use crate::corpus::repository;
use crate::invariants::{Invariant, check};
use crate::step::{Done, Driver, Outcome, Step};

const START_SHAPE: &str = r#"bpmnElement="Event_OrderPlaced">"#;
const START_BOUNDS: &str = r#"x="152" y="102" width="36""#;

fn good() -> (String, Step, Done) {
    let text = std::fs::read_to_string(repository().join("fixtures/order-c7.bpmn")).unwrap();
    let text = text.replace("<bpmn:process ", "<!-- kept -->\n  <bpmn:process ");
    let step = Step::batch(json!({"op": "add", "kind": "task", "name": "Label", "after": "Activity_PackGoods"}));
    let Outcome::Done(done) = Driver::InProcess.run(&text, &step) else { panic!("the step was not taken") };
    (text, step, done)
}

#[track_caller]
fn assert_caught(invariant: Invariant, detail: &str, spoil: impl FnOnce(Done) -> Outcome) {
    let (text, step, done) = good();
    let outcome = spoil(done);
    let found = check(&text, &step, &outcome, &outcome);
    assert!(found.iter().any(|it| it.invariant == invariant && it.detail.contains(detail)), "{detail}: {found:?}");
}

#[test]
fn a_good_result_passes_unless_a_second_run_differs() {
    let (text, step, done) = good();
    let (outcome, other) = (Outcome::Done(done.clone()), Outcome::Done(Done { text: done.text + " ", ..done }));
    assert_eq!(check(&text, &step, &outcome, &outcome), []);
    assert_eq!(check(&text, &step, &outcome, &other)[0].invariant, Invariant::Repeatable);
}

#[test]
fn a_spoilt_text_is_caught() {
    use Invariant::*;
    let start_shape = format!(r#"<bpmndi:BPMNShape id="Event_OrderPlaced_di" {START_SHAPE}"#);
    let other_plane = format!(
        r#"<bpmndi:BPMNPlane>{start_shape}<dc:Bounds {START_BOUNDS} height="36"/></bpmndi:BPMNShape></bpmndi:BPMNPlane>"#
    );
    let moved_away = |text: &str| {
        text.replacen(START_SHAPE, ">", 1).replace("</bpmndi:BPMNPlane>", &format!("</bpmndi:BPMNPlane>{other_plane}"))
    };
    assert_caught(Diagram, "wrong plane", |done| Outcome::Done(Done { text: moved_away(&done.text), ..done }));
    for (invariant, detail, old, new) in [
        (Readable, "", "</bpmn:userTask>", "</bpmn:task>"),
        (Readable, "", "Pack goods", "Pack & ship"),
        (Readable, "", "camunda:topic", "other:topic"),
        (References, "dangling", r#"sourceRef="Event_OrderPlaced""#, r#"sourceRef="Gone""#),
        (References, "doubled id", "Diagram_Order", "Plane_Order"),
        (Diagram, "stale", START_SHAPE, r#"bpmnElement="Gone">"#),
        (Diagram, "drawn twice", r#"bpmnElement="Activity_PackGoods">"#, START_SHAPE),
        (Diagram, "not drawn", "</bpmn:process>", r#"<bpmn:task id="Hidden"/></bpmn:process>"#),
        (Diagram, "no extent", START_BOUNDS, r#"x="152" y="102" width="0""#),
        (NoHardDefect, "overlaps", START_BOUNDS, r#"x="240" y="102" width="36""#),
        (TrueReport, "metrics", START_BOUNDS, r#"x="240" y="102" width="36""#),
        (EveryMoveReported, "Event_OrderPlaced", START_BOUNDS, r#"x="151" y="102" width="36""#),
        (EveryMoveReported, "Flow_OrderPlacedToChargeCard", r#"x="188""#, r#"x="187""#),
        (UntouchedText, "rewritten", r#"name="Charge card""#, "name='Charge card'"),
        (UntouchedText, "comment", "<!-- kept -->", ""),
        (UntouchedText, "prolog", "UTF-8", "utf-8"),
        (Renders, "", "bpmn:definitions", "bpmn:definition"),
        (EditsAgree, "", "</bpmn:process>", "</bpmn:process> "),
    ] {
        assert_caught(invariant, detail, |done| Outcome::Done(Done { text: done.text.replace(old, new), ..done }));
    }
}

#[test]
fn a_false_report_is_caught() {
    for (invariant, pointer, value) in [
        (Invariant::TrueReport, "/created", json!([])),
        (Invariant::TrueReport, "/unchanged", json!(true)),
        (Invariant::EveryMoveReported, "/layout/moved", json!([])),
    ] {
        assert_caught(invariant, "", |mut done| {
            *done.report.as_mut().unwrap().pointer_mut(pointer).unwrap() = value;
            Outcome::Done(done)
        });
    }
}

#[test]
fn a_bad_failure_is_caught() {
    let refused = |code: &str, text| Outcome::Refused { code: code.into(), message: "No".into(), text };
    assert_caught(Invariant::CleanRefusal, "", |done| refused("E_NO_ROOM", done.text));
    assert_caught(Invariant::CleanRefusal, "", |_| refused("oops", good().0));
    assert_caught(Invariant::NoCrash, "planted", |_| {
        Outcome::Crashed(crate::step::guarded::<()>(|| panic!("planted")).unwrap_err())
    });
}
