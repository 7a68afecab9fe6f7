//! Seeded walks over the scenarios.

use std::collections::BTreeSet;

use bpmn_ide::Action;
use fastrand::Rng;
use serde_json::json;

use super::scenario;
use crate::generate::{self, GENERATORS};
use crate::minimise::minimise;
use crate::reading::Reading;
use crate::step::{Driver, Step};
use crate::walk::{Walker, take};

#[track_caller]
fn walk(text: &str, seed: u64, length: usize, only: &str) -> usize {
    let only = only.split_whitespace().map(str::to_owned).collect();
    let walk = Walker { driver: Driver::InProcess, length, only }.walk(text, seed);
    if let Some(failure) = walk.failures.first().map(|failure| minimise(&Driver::InProcess, text, failure)) {
        panic!("{}\n{}", failure.violation, json!(failure.steps));
    }
    walk.counts.values().map(|count| count.changes).sum()
}

macro_rules! walks {
    ($($name:ident: $scenario:literal, $seed:literal, $only:literal;)*) => {$(
        #[test]
        fn $name() {
            assert!(walk(&scenario($scenario).text, $seed, 8, $only) >= 3, "too few steps changed the file");
        }
    )*};
}

walks! {
    adding: "password-reset", 1, "add";
    branching: "leave-request", 2, "branch split";
    boundary_events: "payment-retry", 3, "boundary place";
    data_and_notes: "expense-claim", 4, "artifact add";
    pools_and_lanes: "leave-request", 5, "frame order move";
    connecting: "number-porting", 6, "connect";
    removing: "pizza-delivery", 7, "remove";
    moving: "expense-claim", 8, "move";
    retyping: "order-saga", 9, "retype";
    properties: "warehouse-picking", 10, "set ext";
    wrapping: "two-step-newsletter", 11, "wrap set";
    arranging: "expense-claim", 12, "place align space tidy compact";
    dragging: "support-ticket", 21, "drag shift";
    dragging_in_sub_processes: "order-saga", 22, "drag";
    reshaping: "expense-claim", 23, "resize bend";
    styling: "payment-retry", 13, "color route label";
    batches: "leave-request", 14, "several";
    redrawing: "grant-with-long-names", 15, "layout add boundary";
    fixing: "password-reset", 16, "remove add fix fixAll";
    refactoring: "leave-request", 17, "refactor";
    anything_in_lanes: "support-ticket", 18, "";
    anything_in_sub_processes: "order-saga", 19, "";
}

#[test]
fn anything_with_crlf_and_tabs() {
    assert!(walk(&scenario("leave-request").text.replace('\n', "\r\n").replace("  ", "\t"), 20, 10, "") >= 3);
}

/// A model with lanes, a sub-process, an id to mend and a finding to fix.
fn rich() -> String {
    let ops = json!([{"op": "add", "kind": "subProcess", "id": "Activity_0x7f3k1", "name": "Archive", "after": "Gateway_ClaimInOrder"}]);
    take(&Driver::InProcess, &scenario("expense-claim").text, &Step::batch(ops)).0
}

#[test]
fn every_op_has_a_generator_and_every_generator_makes_a_step() {
    let text = rich();
    let (model, mut rng, mut made) = (Reading::of(&text).unwrap(), Rng::with_seed(0), BTreeSet::new());
    for (name, ..) in GENERATORS {
        if let Step::Batch { ops } = generate::step(&mut rng, &model, &[name.to_string()]).expect(name).1 {
            bpmn_edit::op::read_ops(&json!(ops)).expect(name);
            made.extend(ops.iter().map(|op| op["op"].to_string()));
        }
    }
    let schema = json!(bpmn_edit::op::schema()).to_string();
    let after_tag = schema.split(r#""op":{"#).skip(1).filter_map(|rest| rest.split_once(r#""const":"#));
    let known = after_tag.filter_map(|(_, rest)| rest.split([',', '}']).next()).map(str::to_owned).collect();
    assert_eq!(made, known);
}

#[test]
fn every_kind_of_refactoring_keeps_the_invariants() {
    let (plain, mut rng) = (rich(), Rng::with_seed(0));
    for &action in Action::ALL {
        let text = if action == Action::Migrate { include_str!("../../../../fixtures/order-c7.bpmn") } else { &plain };
        let model = Reading::of(text).unwrap();
        let step = generate::refactoring(&mut rng, &model, action).unwrap_or_else(|| panic!("no {action:?}"));
        assert_eq!(take(&Driver::InProcess, text, &step).1, [], "{step:?}");
    }
}

#[test]
fn a_flow_that_led_nowhere_before_is_not_held_against_a_step() {
    let text = scenario("leave-request").text;
    let target = Reading::of(&text).unwrap().flows().next().unwrap().reference("targetRef").to_owned();
    let text = text.replacen(&format!(r#" id="{target}""#), r#" id="Other""#, 1);
    let rename = Step::batch(json!({"op": "set", "id": "Other", "values": {"name": "Review"}}));
    assert_eq!(take(&Driver::InProcess, &text, &rename).1, []);
}

#[test]
fn a_flow_that_left_its_scope_before_is_not_held_against_a_step() {
    let text = model(
        r#"<subProcess id="Sub"><task id="A"/></subProcess><task id="B"/><sequenceFlow id="F" sourceRef="A" targetRef="B"/>"#,
        "Sub 0 0 300 160 isExpanded='true'; A 100 40 100 80; B 400 40 100 80; F > 200 80 400 80",
    );
    assert_clean_change(&text, json!({"op": "set", "id": "Sub", "values": {"expanded": false}}));
}

#[test]
fn a_new_node_is_not_blamed_for_the_place_of_its_sub_process() {
    let text = model(
        r#"<laneSet><lane id="Own"><flowNodeRef>Sub</flowNodeRef></lane><lane id="Other"/></laneSet><subProcess id="Sub"/>"#,
        "Own 0 0 600 300; Other 0 0 600 400; Sub 100 50 350 200 isExpanded='true'",
    );
    assert_clean_change(&text, json!({"op": "add", "kind": "task", "in": "Sub"}));
}

#[test]
fn a_comment_may_go_with_a_trigger_if_the_report_says_so() {
    let text = model("<startEvent id='S'>\n<timerEventDefinition/> <!-- Daily -->\n</startEvent>", "S 0 0 36 36");
    assert_clean_change(&text, json!({"op": "retype", "id": "S", "kind": "startEvent:none"}));
}

#[test]
fn a_flow_that_leads_nowhere_goes_with_its_node_into_another_scope() {
    let text = model(
        r#"<subProcess id="Sub"/><task id="A"/><sequenceFlow id="F" sourceRef="A" targetRef="Gone"/>"#,
        "Sub 0 0 300 160 isExpanded='true'; A 400 40 100 80",
    );
    assert_clean_change(&text, json!({"op": "move", "ids": ["A"], "in": "Sub"}));
}

#[test]
fn an_annotation_goes_with_its_node_onto_another_diagram() {
    let text = bpmn_model::sample(&format!(
        r#"<process id="P"><task id="A"/><textAnnotation id="N"/><association id="T" sourceRef="A" targetRef="N"/></process>
        <process id="Q"><task id="B"/></process>{}{}"#,
        bpmn_model::sample_diagram("P", "A 0 100 100 80; N 100 0 100 30; T > 80 100 120 30"),
        bpmn_model::sample_diagram("Q", "B 0 0 100 80"),
    ));
    assert_clean_change(&text, json!({"op": "move", "ids": ["A"], "after": "B"}));
}

fn model(process: &str, sketch: &str) -> String {
    bpmn_model::sample(&format!("{process}{}", bpmn_model::sample_diagram("P", sketch)))
}

#[track_caller]
fn assert_clean_change(text: &str, op: serde_json::Value) {
    let (after, violations) = take(&Driver::InProcess, text, &Step::batch(op));
    assert_eq!(violations, []);
    assert_ne!(after, text);
}
