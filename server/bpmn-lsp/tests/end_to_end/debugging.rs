//! The debugger, driven by its protocol.

mod cases;
mod console;
mod inspecting;
mod moving;

use bpmn_model::sample;
use serde_json::{Value, json};

use crate::support::{Debugger, Project};

/// Each line is an element. `A > B` stands for a flow with the id `A_B`, and `A > B ? C` gives it a condition.
fn model(lines: &str) -> String {
    let spelt = |line: &str| {
        let Some((source, rest)) = line.split_once(" > ").filter(|_| !line.contains('<')) else {
            return line.to_owned();
        };
        let (target, condition) = rest.split_once(" ? ").map_or((rest, None), |(target, it)| (target, Some(it)));
        let condition = condition.map(|it| format!("\n  <conditionExpression>{it}</conditionExpression>\n"));
        let ends = format!(r#"id="{source}_{target}" sourceRef="{source}" targetRef="{target}""#);
        format!("<sequenceFlow {ends}>{}</sequenceFlow>", condition.unwrap_or_default())
    };
    let with_job = |line: String| {
        let Some(id) = line.strip_prefix("job ") else { return line };
        let definition = format!(r#"<zeebe:taskDefinition type="{}-it"/>"#, id.to_lowercase());
        format!("<serviceTask id=\"{id}\">\n  <extensionElements>{definition}</extensionElements>\n</serviceTask>")
    };
    sample(&Vec::from_iter(lines.lines().map(str::trim).map(spelt).map(with_job)).join("\n"))
}

/// For Camunda 8: a job, a decision on its result, and a call of another file.
fn order() -> Project {
    let order = model(
        r#"<error id="Declined" errorCode="DECLINED"/>
        <process id="Order" isExecutable="true">
        <startEvent id="Start"/>
        Start > Charge
        job Charge
        <boundaryEvent id="Failed" attachedToRef="Charge"><errorEventDefinition errorRef="Declined"/></boundaryEvent>
        Failed > Refused
        Charge > Paid
        <exclusiveGateway id="Paid" default="Paid_Refused"/>
        Paid > Ship ? =paid
        Paid > Refused
        <!-- Another file has the process. -->
        <callActivity id="Ship"><extensionElements><zeebe:calledElement processId="Shipping"/></extensionElements></callActivity>
        Ship > Done
        <endEvent id="Done"/>
        <endEvent id="Refused"/>
        </process>"#,
    );
    let shipping = model(
        r#"<process id="Shipping" isExecutable="true">
        <startEvent id="Begin"/>
        Begin > Pack
        <scriptTask id="Pack"><extensionElements>
          <zeebe:ioMapping><zeebe:input source="=item * 2" target="weight"/></zeebe:ioMapping>
          <zeebe:script expression="=weight" resultVariable="packed"/>
        </extensionElements>
        <multiInstanceLoopCharacteristics isSequential="true"><extensionElements>
          <zeebe:loopCharacteristics inputCollection="=[1, 2, 3]" inputElement="item"/>
        </extensionElements></multiInstanceLoopCharacteristics></scriptTask>
        Pack > Shipped
        <endEvent id="Shipped"/>
        </process>"#,
    );
    Project::new().with("order.bpmn", order).with("called/shipping.bpmn", shipping)
}

/// At the start event of `order.bpmn`.
fn at_start(project: &Project, variables: Value) -> Debugger<'_> {
    let mut debugger =
        Debugger::launch(project, json!({ "program": "order.bpmn", "variables": variables, "stopOnEntry": true }));
    assert_eq!(debugger.go("configurationDone"), "entry: Start event `Start`");
    debugger
}

#[test]
fn a_launch_that_cannot_work_names_the_cause() {
    let project = order().with("torn.bpmn", "<definitions><process id=").with("notes.json", "{}");
    let mut debugger = Debugger::new(&project);
    for (arguments, cause) in [
        (json!({}), "missing field `program`"),
        (json!({ "program": "gone.bpmn" }), "Cannot read"),
        (json!({ "program": "torn.bpmn" }), "is not well-formed in line 1"),
        (json!({ "program": "notes.json" }), "is neither BPMN nor a file of test cases"),
        (json!({ "program": "order.bpmn", "process": "Other" }), "has no process `Other`; it has `Order`"),
        (json!({ "program": "order.bpmn", "startEvent": "Done" }), "has no start event `Done`"),
        (json!({ "program": "order.bpmn", "variables": [1] }), "the variables must be a JSON object"),
        (json!({ "program": "order.bpmn", "now": "noon" }), "`noon` is no time"),
        (json!({ "program": "order.bpmn", "case": "A" }), "`case` is for a test file"),
    ] {
        let message = debugger.request("launch", arguments).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn bad_messages_are_survived_and_a_disconnect_ends_the_process() {
    let project = order();
    let mut debugger = at_start(&project, json!({}));
    debugger.write("{ torn");
    assert_eq!(debugger.request("readMemory", json!({})).unwrap_err(), "The debugger does not answer `readMemory`");
    assert!(debugger.request("next", json!({ "threadId": "one" })).unwrap_err().contains("threadId"));
    assert_eq!(debugger.ask("stackTrace", json!({ "threadId": 99 }))["stackFrames"], json!([]));
    let stale = debugger.frames()[0]["id"].take();
    debugger.go("next");
    assert_eq!(debugger.request("scopes", json!({ "frameId": stale })).unwrap_err(), "The run has moved on since");
    debugger.ask("disconnect", Value::Null);
    assert_eq!(debugger.bodies("bpmn/run").last().unwrap()["snapshot"], Value::Null);
    assert_eq!(debugger.exit_code(), Some(0));
}

#[cfg(unix)]
#[test]
fn validators_do_not_run() {
    let project = order().with("bpmn-lsp.toml", "[[validators]]\nname = \"mark\"\ncommand = [\"touch\", \"ran\"]\n");
    at_start(&project, json!({}));
    assert!(!project.path("ran").exists());
    project.run("check --allow-validators order.bpmn");
    assert!(project.path("ran").exists());
}
