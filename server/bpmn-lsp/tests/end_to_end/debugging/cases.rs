//! Stepping through a test case, and what the Test Explorer asks of `test`.

use serde_json::{Value, json};

use super::order;
use crate::support::{Debugger, Project, text};

const CASES: &str = r#"{ "testCases": [
  { "name": "Pays", "instructions": [
    { "type": "MOCK_JOB_WORKER_COMPLETE_JOB", "jobType": "charge-it", "variables": { "paid": true } },
    { "type": "CREATE_PROCESS_INSTANCE", "processDefinitionSelector": { "processDefinitionId": "Order" } },
    { "type": "ASSERT_PROCESS_INSTANCE", "processInstanceSelector": { "processDefinitionId": "Order" },
      "state": "IS_COMPLETED" }
  ] },
  { "name": "Pays not", "instructions": [
    { "type": "CREATE_PROCESS_INSTANCE", "processDefinitionSelector": { "processDefinitionId": "Order" }, "variables": {} },
    { "type": "COMPLETE_JOB", "jobSelector": { "elementId": "Charge" }, "variables": { "paid": false } },
    { "type": "ASSERT_VARIABLES", "processInstanceSelector": { "processDefinitionId": "Order" }, "variables": { "paid": true } }
  ] },
  { "name": "Is broken", "instructions": [{ "type": "COMPLETE_JOBS" }] }
] }"#;

fn project() -> Project {
    order().with("tests/order.json", format!("\u{feff}{}", CASES.replace('\n', "\r\n")))
}

#[test]
fn steps_go_through_the_instructions_and_into_the_process() {
    let project = project();
    let mut debugger = Debugger::launch(&project, json!({ "program": "tests/order.json", "stopOnEntry": true }));
    assert_eq!(debugger.go("configurationDone"), "entry: Instruction 1, MOCK_JOB_WORKER_COMPLETE_JOB");
    assert_eq!(debugger.threads(), ["Case \"Pays\""]);
    for (command, place) in [
        ("next", "Instruction 2, CREATE_PROCESS_INSTANCE"),
        ("next", "Instruction 3, ASSERT_PROCESS_INSTANCE"),
        ("stepBack", "Instruction 2, CREATE_PROCESS_INSTANCE"),
        ("stepIn", "Start event `Start`"),
        ("next", "Service task `Charge`"),
        ("next", "Exclusive gateway `Paid`"),
    ] {
        assert_eq!(debugger.go(command), format!("step: {place}"), "{command}");
    }
    assert_eq!(debugger.frames().last().unwrap()["line"], 4);
    assert_eq!(debugger.go("stepOut"), "step: Instruction 3, ASSERT_PROCESS_INSTANCE");
    assert_eq!(debugger.evaluate("paid").unwrap(), "true");
    assert_eq!(debugger.go("continue"), "exit 0");
    assert!(debugger.output().ends_with("The case passes.\n"));
}

#[test]
fn it_stops_at_breakpoints_in_both_files_and_at_the_failure() {
    let project = project();
    let mut debugger = Debugger::launch(&project, json!({ "program": "tests/order.json", "line": 10 }));
    let set = debugger.break_at("tests/order.json", &[("elementId", json!({})), ("IS_COMPLETED", json!({}))]);
    assert_eq!((&set[0]["verified"], &set[1]["verified"]), (&json!(true), &json!(false)));
    debugger.break_at("order.bpmn", &[("id=\"Paid\"", json!({}))]);
    assert_eq!(debugger.go("configurationDone"), "breakpoint: Instruction 2, COMPLETE_JOB");
    assert_eq!(debugger.go("continue"), "breakpoint: Exclusive gateway `Paid`");
    assert_eq!(debugger.go("continue"), "exception: Instruction 3, ASSERT_VARIABLES");
    assert_eq!(debugger.frames()[0]["line"], 11);
    let reported = project.run("test --format json --filter not").events().remove(1);
    assert_eq!(
        debugger.ask("exceptionInfo", json!({ "threadId": debugger.thread }))["description"],
        reported["message"]
    );
    assert!(debugger.evaluate("waits").unwrap().ends_with("Step back to try another way."));
    assert_eq!(debugger.go("reverseContinue"), "breakpoint: Exclusive gateway `Paid`");
    debugger.evaluate("set paid = true").unwrap();
    assert_eq!(debugger.go("continue"), "exit 0");
}

#[test]
fn a_case_is_chosen_by_name_and_must_be_readable() {
    let project = project();
    let mut debugger = Debugger::new(&project);
    let mut launch = |case| debugger.request("launch", json!({ "program": "tests/order.json", "case": case }));
    assert!(launch("Pay").unwrap_err().ends_with("has no case `Pay`; it has `Pays`, `Pays not`, `Is broken`"));
    assert!(launch("Is broken").unwrap_err().ends_with("order.json:13)"));
    launch("Pays not").unwrap();
    debugger.go("configurationDone");
    assert_eq!(debugger.go("continue"), "exit 1");
}

#[test]
fn test_lists_cases_and_runs_some_by_name() {
    let project = project();
    let listed = project.run("test --list").stdout.replace('\\', "/");
    assert_eq!(listed, "tests/order.json:2: Pays\ntests/order.json:8: Pays not\ntests/order.json:13: Is broken\n");
    assert_eq!(project.run("test --list --format json").events()[2]["line"], 7);
    assert_eq!(project.run("test --list called").code, 0);
    assert_eq!(project.run("test --case Pay").code, 2);
    let events = project.run("test --format json --case Pays").events();
    assert_eq!((&events[1]["passed"], text(&events[2]["type"])), (&json!(true), "process:covered"));
    let content = project.read("order.bpmn");
    let first_missed = content.lines().nth(events[2]["missedLines"][0].as_u64().unwrap() as usize).unwrap();
    assert!(first_missed.contains(&format!("id=\"{}\"", text(&events[2]["missed"][0]))));
}

#[test]
fn a_failed_case_has_its_run_on_request() {
    let project = project();
    assert_eq!(project.run("test --format json").events()[2]["runs"], Value::Null);
    let events = project.run("test --format json --snapshots").events();
    assert_eq!(events[1]["runs"], Value::Null);
    assert!(text(&events[2]["runs"][0]["path"]).ends_with("order.bpmn"));
    assert_eq!(events[2]["runs"][0]["snapshot"]["state"], "completed");
}
