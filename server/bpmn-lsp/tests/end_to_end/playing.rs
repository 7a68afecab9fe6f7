//! `run` and `test`.

use bpmn_model::{sample, sample_flows};
use expect_test::expect;
use serde_json::json;

use crate::support::{Project, fixture};

/// A process whose decision and called process lie in other folders, and no test yet.
fn project() -> Project {
    let order = format!(
        r#"<process id="order" isExecutable="true"><startEvent id="Start"/><exclusiveGateway id="Risky" name="Risky?" default="Risky_Ship"/><endEvent id="Refused"/><endEvent id="Done"/>
        <businessRuleTask id="Rate"><extensionElements><zeebe:calledDecision decisionId="risk" resultVariable="risk"/></extensionElements></businessRuleTask>
        <callActivity id="Ship"><extensionElements><zeebe:calledElement processId="ship"/></extensionElements></callActivity>{}{}</process>"#,
        sample_flows(r#"Start > Rate > Risky [=risk = "high"]> Refused"#),
        sample_flows("Risky > Ship > Done"),
    );
    let ship = format!(
        r#"<process id="ship" isExecutable="true"><startEvent id="Begin"/>
        <serviceTask id="Send"><extensionElements><zeebe:taskDefinition type="send"/></extensionElements></serviceTask>{}</process>"#,
        sample_flows("Begin > Send"),
    );
    let risk = bpmn_decision::sample_table("risk", "UNIQUE", "total => risk\n< 100 => \"low\"\n>= 100 => \"high\"");
    (Project::new().with("main/order.bpmn", sample(&order)).with("main/parts/ship.bpmn", sample(&ship)))
        .with("rules/risk.dmn", bpmn_decision::sample(&risk))
}

#[test]
fn run_tells_the_path_across_files() {
    let run = project().run(r#"run main/order.bpmn --vars {"total":5} --result send={"parcel":7}"#);
    assert_eq!((run.code, &*run.stderr), (0, ""));
    expect![[r#"
        Process `order`
          total = 5
          Start event `Start`
          Business rule task `Rate`
            decision `risk` gives "low" for total = 5, by rule 1
            risk = "low"
          Exclusive gateway "Risky?" (Risky)
            takes the flow to `Ship`: no condition holds for risk = "low"
          Call activity `Ship`
            Process `ship`
              Start event `Begin`
              Service task `Send`
                the job `send` is completed
                parcel = 7
          Call activity `Ship`: parcel = 7
          End event `Done`

        The process completes.
        Variables:
          total = 5
          risk = "low"
          parcel = 7
    "#]]
    .assert_eq(&run.stdout);
}

#[test]
fn a_saved_decision_keeps_the_time_of_its_run() {
    let year = bpmn_decision::sample("<literalExpression><text>today().year</text></literalExpression>");
    let project = Project::new().with("year.dmn", year);
    let run = project.run("run year.dmn --now 2030-06-01T00:00:00Z --save year.json");
    assert!(run.stdout.contains("gives 2030"), "{}", run.stdout);
    let test = project.run("test year.json");
    assert_eq!(test.code, 0, "{}", test.stdout);
}

#[test]
fn an_incident_is_the_answer_no_and_a_decision_runs_by_itself() {
    let project = project();
    let failed = project.run("run main/order.bpmn --error send=lost --format json");
    let events = failed.events();
    assert_eq!((failed.code, &events.last().unwrap()["state"]), (1, &json!("incident")));
    assert!(events.iter().any(|event| event["type"] == "incident" && event["element"] == "Send"), "{events:?}");

    let events = project.run(r#"run rules/risk.dmn --vars {"total":100} --format json --save risk.json"#).events();
    assert_eq!(
        events[1],
        json!({ "seq": 1, "type": "decision:evaluated", "decision": "risk", "value": "high", "rules": ["risk_2"] })
    );
    assert!(project.run("test").stdout.ends_with("1 passed, 0 failed\n"));
}

#[test]
fn drafts_cover_what_the_saved_cases_leave_and_a_changed_model_fails_them() {
    let project = project().with("tests/other.json", "[1]");
    assert_eq!(project.run("test").code, 2);
    project.run(r#"run main/order.bpmn --vars {"total":5} --save cases.json --name Small"#);
    expect![[r#"
        cases.json
          ok   Small

        order (main/order.bpmn) 81%: 5 of 6 nodes, 4 of 5 flows
          not reached: end event `Refused`
          not reached: sequence flow `Risky_Refused`
        ship (main/parts/ship.bpmn) 100%: 2 of 2 nodes, 1 of 1 flows
        1 passed, 0 failed; coverage 85%: 7 of 8 nodes, 5 of 6 flows
    "#]]
    .assert_eq(&project.run("test --coverage").stdout);
    let draft = || project.run("test --draft main/order.bpmn -o cases.json").stdout;
    assert_eq!([draft(), draft()], ["Added 1 case to cases.json\n", "Added 0 cases to cases.json\n"]);

    std::fs::rename(project.path("cases.json"), project.path("tests/my cases.json")).unwrap();
    let changed = project.read("rules/risk.dmn").replace("100", "1000");
    let project = project.with("rules/risk.dmn", changed);
    let run = project.run("test tests");
    assert_eq!(run.code, 1);
    expect![[r#"
        tests/my cases.json
          ok   Small
          FAIL Ends at Refused (tests/my cases.json:73)
               Instruction 2, ASSERT_ELEMENT_INSTANCES: Expected `Refused` to be completed, but it was not reached
               Where the tokens are:
                 Service task `Send` waits for the job `send`
               Why:
                 Decision `risk` gives "low" for total = 100, by rule 1
                 Exclusive gateway "Risky?" took the flow to `Ship`: no condition holds for risk = "low"

        1 passed, 1 failed; coverage 85%: 7 of 8 nodes, 5 of 6 flows
    "#]]
    .assert_eq(&run.stdout.replace('\\', "/"));
    let junit = project.run("test --format junit").stdout;
    assert!(junit.contains(r#"tests="2""#) && junit.contains("<failure message=\"Instruction 2"), "{junit}");
}

#[test]
fn a_run_and_the_coverage_are_drawn() {
    let project = Project::new().with("order.bpmn", fixture("order-c7.bpmn"));
    project.run("run order.bpmn --hold Activity_PackGoods --render run.svg --save cases.json");
    assert!(project.read("run.svg").contains(r#"data-token="Activity_PackGoods""#));
    project.run("test --render pictures");
    assert!(project.read("pictures/Process_Order.svg").contains("Order shipped"));
}

#[test]
fn broken_files_are_refused_by_name() {
    let project = project().with(
        "main/parts/ship.bpmn",
        sample(r#"<process id="ship" isExecutable="true"><startEvent id="Begin></process>"#),
    );
    let [direct, called] = ["main/parts/ship.bpmn", "main/order.bpmn"].map(|file| project.run(&format!("run {file}")));
    assert_eq!((direct.code, called.code), (2, 1));
    assert!([direct.stderr, called.stdout].iter().all(|text| text.contains("ship.bpmn is not well-formed in line 2")));
    let run = project.with("cases.json", r#"{"testCases": [{"name": "#).run("test");
    assert!(run.code == 1 && run.stdout.contains("The file is not JSON"), "{run:?}");
}

#[test]
fn drafts_take_the_place_of_failing_cases_under_names_of_their_own() {
    let project = project();
    let draft = "test --draft main/order.bpmn -o new/folder/cases.json";
    assert_eq!(project.run(draft).code, 0);
    let changed = project.read("rules/risk.dmn").replace("100", "1000");
    let project = project.with("rules/risk.dmn", changed);
    assert_eq!(project.run(draft).stderr, "note: An older case fails: mend it, or delete it\n");
    let output = project.run("test").stdout;
    assert!(output.contains("ok   Ends at Refused") && output.contains("1 failed; coverage 100%"), "{output}");

    for _ in 0..2 {
        project.run(r#"run main/order.bpmn --vars {"total":5} --save saved.json --name Small"#);
    }
    assert!(project.run("test saved.json").stdout.contains("ok   Small\n  ok   Small 2\n"));
    assert!(project.run("test main/order.bpmn").stderr.contains("is a model"));
}

#[test]
fn a_run_that_lacks_a_variable_tells_how_to_give_it() {
    let nodes = r#"<startEvent id="S"/><exclusiveGateway id="G"/><endEvent id="E"/>"#;
    let model = sample(&format!("{nodes}{}", sample_flows("S > G [${order.paid}]> E")));
    let output = Project::new().with("a.bpmn", model).run("run a.bpmn --profile c7").stdout;
    assert!(output.contains(r#"Start with `--vars '{"order": {"paid": …}}'`"#), "{output}");
}
