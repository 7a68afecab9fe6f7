//! Breakpoints, steps in both directions, and threads.

use serde_json::json;

use super::{at_start, model, order};
use crate::support::{Debugger, Project, text};

fn fork() -> Project {
    let lines = r#"<startEvent id="Start"/>
        Start > Fork
        <parallelGateway id="Fork"/>
        Fork > Left
        Fork > Right
        job Left
        job Right
        Left > Join
        Right > Join
        <parallelGateway id="Join"/>
        Join > End
        <endEvent id="End"/>"#;
    Project::new().with("order.bpmn", model(lines))
}

#[test]
fn any_line_of_an_element_takes_a_breakpoint() {
    let project = order();
    let mut debugger = Debugger::launch(&project, json!({ "program": "order.bpmn", "variables": { "paid": true } }));
    let lines = ["taskDefinition", "=paid", "<!--", "<error "].map(|line| (line, json!({})));
    let set = debugger.break_at("order.bpmn", &lines);
    let content = project.read("order.bpmn");
    for (breakpoint, id) in set.iter().zip(["Charge", "Paid_Ship", "Ship"]) {
        let line = content.lines().nth(breakpoint["line"].as_u64().unwrap() as usize - 1).unwrap();
        assert!(line.contains(&format!(" id=\"{id}\"")), "{line}");
    }
    assert_eq!(set[3]["verified"], false);
    assert_eq!(debugger.go("configurationDone"), "breakpoint: Service task `Charge`");
    assert_eq!(debugger.bodies("stopped")[0]["hitBreakpointIds"], json!([set[0]["id"]]));
    assert_eq!(debugger.go("continue"), "pause: Service task `Charge` waits for the job `charge-it`");
    assert_eq!(debugger.answer("complete"), "breakpoint: On the flow to `Ship`");
    assert_eq!(debugger.frames()[0]["line"], set[1]["line"]);
    assert_eq!(debugger.go("continue"), "breakpoint: Call activity `Ship`");
    assert_eq!(debugger.go("continue"), "exit 0");
    assert!(debugger.output().contains("`paid` holds for paid = true"), "{}", debugger.output());
    assert_eq!(debugger.request("next", json!({ "threadId": 2 })).unwrap_err(), "The run has ended");
}

#[test]
fn conditions_and_log_points_work_in_a_called_file() {
    let project = order();
    let mut debugger = at_start(&project, json!({ "paid": true }));
    debugger.ask("setExceptionBreakpoints", json!({ "filters": ["incidents"] }));
    let set = debugger.break_at(
        "called/shipping.bpmn",
        &[
            ("ioMapping", json!({ "condition": "weight = 4" })),
            ("zeebe:script", json!({ "condition": "${item > 2}" })),
            ("id=\"Pack\"", json!({ "logMessage": "{item} weighs {{w: weight}.w}" })),
            ("id=\"Begin\"", json!({ "condition": "wieght > 1" })),
            ("id=\"Shipped\"", json!({ "condition": "1 +" })),
        ],
    );
    assert!(text(&set[4]["message"]).starts_with("The condition cannot be read"));
    assert_eq!(debugger.go("continue"), "breakpoint: Instance 2 of script task `Pack`");
    let frames = debugger.frames();
    let stack =
        Vec::from_iter(frames.iter().map(|it| format!("{} {}", text(&it["source"]["name"]), text(&it["name"]))));
    assert_eq!(
        stack[1..],
        [
            "shipping.bpmn Script task `Pack`",
            "shipping.bpmn Process `Shipping`",
            "order.bpmn Call activity `Ship`",
            "order.bpmn Process `Order`"
        ]
    );
    assert_eq!(debugger.go("continue"), "breakpoint: Instance 3 of script task `Pack`");
    let output = debugger.output();
    assert!(output.contains("\n1 weighs 2\n") && output.contains("`wieght > 1` counts as false"), "{output}");
    assert_eq!(debugger.go("reverseContinue"), "breakpoint: Instance 2 of script task `Pack`");
    assert_eq!(debugger.go("reverseContinue"), "entry: Start event `Start`");
}

#[test]
fn a_breakpoint_in_a_file_that_was_saved_since_finds_its_element() {
    let project = order();
    let mut debugger = at_start(&project, json!({}));
    let longer = project.read("order.bpmn").replace("<startEvent", "<task id=\"New\"/>\r\n\r\n\r\n<startEvent");
    std::fs::write(project.path("order.bpmn"), longer).unwrap();
    let set = debugger.break_at("order.bpmn", &[("id=\"Charge\"", json!({})), ("id=\"New\"", json!({}))]);
    assert!(text(&set[1]["message"]).contains("restart"));
    assert_eq!(debugger.go("continue"), "breakpoint: Service task `Charge`");
}

#[test]
fn steps_go_over_into_and_out_of_a_call_and_back() {
    let project = order();
    let mut debugger = at_start(&project, json!({ "paid": true }));
    assert_eq!(debugger.go("next"), "step: Service task `Charge`");
    assert_eq!(debugger.answer("complete"), "step: Exclusive gateway `Paid`");
    for (command, place) in [
        ("next", "Call activity `Ship`"),
        ("next", "End event `Done`"),
        ("stepBack", "Call activity `Ship`"),
        ("stepIn", "Start event `Begin`"),
        ("next", "Script task `Pack`"),
        ("stepIn", "Instance 1 of script task `Pack`"),
        ("next", "Instance 2 of script task `Pack`"),
        ("stepOut", "End event `Shipped`"),
        ("stepBack", "Script task `Pack`"),
        ("stepBack", "Start event `Begin`"),
        ("stepBack", "Call activity `Ship`"),
        ("stepIn", "Start event `Begin`"),
        ("stepOut", "End event `Done`"),
    ] {
        assert_eq!(debugger.go(command), format!("step: {place}"), "{command}");
    }
    assert_eq!(debugger.go("next"), "exit 0");
}

#[test]
fn going_back_forgets_the_later_answers() {
    let project = order();
    let mut debugger = at_start(&project, json!({}));
    debugger.evaluate("set kept = 1").unwrap();
    debugger.go("next");
    debugger.answer("complete {paid: true}");
    assert_eq!(debugger.go("stepBack"), "step: Service task `Charge`");
    assert_eq!(debugger.evaluate("[kept, paid]").unwrap(), "[1, null]");
    debugger.answer("complete {paid: false}");
    assert_eq!(debugger.go("next"), "step: End event `Refused`");
}

#[test]
fn each_branch_is_a_thread_until_the_join() {
    let project = fork();
    let mut debugger = at_start(&project, json!({}));
    debugger.go("next");
    assert_eq!(debugger.go("next"), "step: Service task `Left`");
    let first = debugger.thread.clone();
    assert_eq!(debugger.threads(), ["Token 1", "Token 2"]);
    assert_eq!(debugger.answer("complete"), "pause: Service task `Right` waits for the job `right-it`");
    assert_ne!(debugger.thread, first);
    let other = debugger.ask("stackTrace", json!({ "threadId": first }));
    assert_eq!(other["stackFrames"][0]["name"], "Parallel gateway `Join` waits for other tokens");
    assert_eq!(debugger.answer("complete"), "step: Parallel gateway `Join`");
    assert_eq!((debugger.threads(), &debugger.thread), (vec!["Token 1".into()], &first));
    assert_eq!(debugger.bodies("thread").last().unwrap()["reason"], "exited");
}

#[test]
fn a_deadlock_is_shown_before_the_run_ends() {
    let project = fork();
    let stuck = project
        .read("order.bpmn")
        .replace(r#"sourceRef="Fork" targetRef="Right""#, r#"sourceRef="Right" targetRef="End""#);
    let project = project.with("order.bpmn", stuck);
    let mut debugger = at_start(&project, json!({}));
    debugger.go("continue");
    assert_eq!(debugger.answer("complete"), "pause: Parallel gateway `Join` waits for other tokens");
    assert!(debugger.output().ends_with("waits for a token from `Right`\nNo answer can move it on.\n"));
    assert_eq!(debugger.go("continue"), "exit 0");
}

#[test]
fn an_endless_loop_can_be_paused_and_ends_at_the_limit() {
    let lines = "<startEvent id=\"Start\"/>\nStart > A\n<task id=\"A\"/>\nA > B\n<task id=\"B\"/>\nB > A";
    let project = Project::new().with("order.bpmn", model(lines));
    let mut debugger = at_start(&project, json!({}));
    debugger.ask("continue", json!({ "threadId": 2 }));
    debugger.ask("pause", json!({ "threadId": 2 }));
    // On a busy machine the limit may come before the pause.
    if debugger.bodies("stopped").len() == 1 && debugger.next_stop().starts_with("pause") {
        assert!(debugger.go("continue").starts_with("exception"));
    }
    assert!(debugger.output().contains("more than 50000 nodes"));
    assert!(debugger.go("stepBack").starts_with("step: Task"));
}

#[test]
fn without_debugging_it_runs_as_run_does() {
    let project = order();
    let launch =
        json!({ "program": "order.bpmn", "noDebug": true, "stopOnEntry": true, "variables": { "paid": true } });
    let mut debugger = Debugger::launch(&project, launch);
    debugger.break_at("order.bpmn", &[("id=\"Charge\"", json!({}))]);
    assert_eq!(debugger.go("configurationDone"), "exit 0");
    let told = project.run("run order.bpmn --vars {\"paid\":true}").stdout;
    assert!(debugger.output().starts_with(told.split("\n\n").next().unwrap()), "{}", debugger.output());
}
