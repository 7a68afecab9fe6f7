use std::path::Path;
use std::sync::Arc;

use bpmn_model::sample;
use bpmn_run::{Files, cases};
use itertools::Itertools;
use serde_json::{Value, json};

use super::*;
use crate::Analysis;
use crate::runs::{add_file, project};

const ORDER: &str = r#"<startEvent id="S"/>
<serviceTask id="Check"><extensionElements><zeebe:taskDefinition type="check"/></extensionElements></serviceTask>
<boundaryEvent id="Failed" attachedToRef="Check"><errorEventDefinition/></boundaryEvent>
<exclusiveGateway id="X" default="No"/><userTask id="Pack"/><endEvent id="E"/>
<sequenceFlow id="F1" sourceRef="S" targetRef="Check"/><sequenceFlow id="F2" sourceRef="Check" targetRef="X"/>
<sequenceFlow id="Yes" name="Large" sourceRef="X" targetRef="Pack"><conditionExpression>=total > 100</conditionExpression></sequenceFlow>
<sequenceFlow id="No" sourceRef="X" targetRef="E"/><sequenceFlow id="F3" sourceRef="Pack" targetRef="E"/>"#;

const CALLER: &str = r#"<startEvent id="S"/><sequenceFlow id="F" sourceRef="S" targetRef="Call"/>
<callActivity id="Call"><extensionElements><zeebe:calledElement processId="Called"/></extensionElements></callActivity>"#;

fn analysis(id: &str, nodes: &str) -> Analysis {
    let text = format!(
        r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"
xmlns:m="http://camunda.org/schema/modeler/1.0" m:executionPlatform="Camunda Cloud">
<process id="{id}" isExecutable="true">{nodes}</process></definitions>"#
    );
    Analysis::new(text, Arc::default())
}

fn alone(analysis: &Analysis) -> Project {
    project(Path::new("a.bpmn").into(), analysis, Files::default)
}

fn moves(list: &[(&str, Value, &str)]) -> Vec<Move> {
    let each = list.iter().map(|(at, answer, variables)| json!({ "at": at, "answer": answer, "variables": variables }));
    serde_json::from_value(each.collect()).unwrap()
}

fn go<'a>(at: &'a str, variables: &'a str) -> (&'a str, Value, &'a str) {
    (at, json!({ "do": "proceed" }), variables)
}

fn played(project: &Project, list: &[(&str, Value, &str)]) -> Value {
    json!(play(project, &moves(list)).unwrap())
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

#[test]
fn the_start_suggests_the_inputs_and_a_job_the_variables_for_each_branch() {
    let project = alone(&analysis("P", ORDER));
    let before = played(&project, &[]);
    assert_eq!((&before["snapshot"], each(&before["offers"], "key")), (&Value::Null, json!(["start S"])));
    assert_eq!(before["offers"][0]["inputs"], json!([["total", "101"]]));
    let job = &played(&project, &[go("start S", "")])["offers"][0];
    assert_eq!(each(&job["actions"], "title"), json!(["Complete", "Throw an error"]));
    assert_eq!(each(&job["actions"], "elements"), json!([["Check"], ["Failed"]]));
    for example in job["examples"].as_array().unwrap() {
        let after = played(&project, &[go("start S", ""), go("work Check 0", example["variables"].as_str().unwrap())]);
        assert_eq!(after["snapshot"]["branches"][0]["id"], if example["title"] == "Large" { "Yes" } else { "No" });
    }
    assert_eq!(job["examples"].as_array().unwrap().len(), 2);
}

#[test]
fn suggestions_keep_what_is_set_and_look_past_a_missing_process() {
    let call = CALLER.lines().last().unwrap();
    let nodes = ORDER
        .replace("=total", "=order.total")
        .replace(r#"sourceRef="X" targetRef="E""#, r#"sourceRef="X" targetRef="Call""#);
    let job = |nodes: &str| {
        played(&alone(&analysis("P", nodes)), &[go("start S", r#"{"order": {"id": 7, "total": 5}}"#)])["offers"][0]
            .take()
    };
    let calling = job(&format!("{nodes}{call}"));
    assert_eq!(each(&calling["examples"], "title"), json!(["→ Call", "Large"]));
    assert_eq!(calling["examples"][1]["variables"], "{\n  \"order\": {\"id\":7,\"total\":101}\n}");
    // Without its default flow, the gateway fails for these variables.
    let failing = job(&nodes.replace(r#" default="No""#, "").replace(r#"id="No" sourceRef="X""#, r#"id="No""#));
    assert_eq!((&calling["variables"], &failing["variables"]), (&json!("{}"), &json!("{}")));
}

#[test]
fn moves_outlive_an_edit_and_one_that_fits_no_more_is_skipped() {
    let list = [go("start S", r#"{"total": 120}"#), go("work Check 0", ""), go("work Pack 0", "")];
    let timer = r#"<boundaryEvent id="Late" attachedToRef="Check">
<timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition></boundaryEvent>"#;
    let with_timer = played(&alone(&analysis("P", &format!("{ORDER}{timer}"))), &list);
    assert_eq!((&with_timer["snapshot"]["state"], &with_timer["skipped"]), (&json!("completed"), &json!([])));
    let without_job = ORDER.replace(r#"sourceRef="S" targetRef="Check""#, r#"sourceRef="S" targetRef="X""#);
    let without_job = played(&alone(&analysis("P", &without_job)), &list);
    assert_eq!(
        (&without_job["snapshot"]["state"], each(&without_job["skipped"], "index")),
        (&json!("completed"), json!([1]))
    );
}

#[test]
fn variables_that_are_no_json_object_are_refused_with_the_reason() {
    for (text, reason) in [("{total: 1}", "line 1 column 2"), ("[]", "a JSON object")] {
        let refused = played(&alone(&analysis("P", ORDER)), &[go("start S", text)]);
        assert!(refused["skipped"][0]["reason"].as_str().unwrap().contains(reason), "{refused}");
        assert_eq!(refused["snapshot"], Value::Null);
    }
}

#[test]
fn what_waits_in_another_file_shows_at_its_call_activity() {
    let mut others = Files::default();
    add_file(&mut others, Path::new("b.bpmn").into(), &analysis("Called", ORDER));
    let project = project(Path::new("a.bpmn").into(), &analysis("P", CALLER), || others);
    let after = played(&project, &[go("start S", "")]);
    assert_eq!((&after["offers"][0]["file"], &after["offers"][0]["elements"]), (&json!("b.bpmn"), &json!(["Call"])));
    assert_eq!(after["snapshot"]["path"], json!(["S", "F", "Call"]));
}

#[test]
fn a_missing_process_is_mocked_and_the_saved_case_passes() {
    let project = alone(&analysis("P", CALLER));
    assert_eq!(played(&project, &[go("start S", "")])["offers"][0]["actions"][0]["answer"], json!({ "do": "mock" }));
    let list = [go("start S", ""), ("incident Call 0", json!({ "do": "mock" }), r#"{"paid": true}"#)];
    assert_eq!(played(&project, &list)["snapshot"]["state"], "completed");
    let case = test_case(&project, &moves(&list), " Paid ").unwrap();
    assert_eq!((&*case.name, cases::play(&project, Path::new("t.json").into(), &case).failure), ("Paid", None));
}

#[test]
fn a_run_that_cannot_be_played_again_makes_no_case() {
    let project = alone(&analysis("P", &ORDER.replace(r#"<zeebe:taskDefinition type="check"/>"#, "")));
    let refusal = test_case(&project, &moves(&[go("start S", "")]), "").unwrap_err();
    assert!(refusal.ends_with("The runner cannot play service task `Check`"), "{refusal}");
}

#[test]
fn parallel_branches_move_side_by_side_and_a_join_waits_for_the_longer() {
    let flows = [("S", "A"), ("A", "G"), ("G", "J"), ("A", "J"), ("J", "E")];
    let flows = flows
        .iter()
        .map(|(from, to)| format!(r#"<sequenceFlow id="{from}{to}" sourceRef="{from}" targetRef="{to}"/>"#));
    let nodes = r#"<startEvent id="S"/><parallelGateway id="A"/><exclusiveGateway id="G"/><parallelGateway id="J"/><endEvent id="E"/>"#;
    let analysis = Analysis::new(sample(&format!("{nodes}{}", flows.format(""))), Arc::default());
    let journey = play(&alone(&analysis), &moves(&[go("start S", "")])).unwrap().journey;
    let stops =
        json!(journey).as_array().unwrap().iter().map(|stop| format!("{} {}", stop["beat"], stop["id"])).collect_vec();
    assert_eq!(
        stops.iter().sorted().join(", ").replace('"', ""),
        "0 S, 0 SA, 1 A, 1 AG, 1 AJ, 2 G, 2 GJ, 3 J, 3 JE, 4 E"
    );
}
