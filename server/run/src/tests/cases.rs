use expect_test::expect;

use serde_json::{Value, json};

use super::*;

use crate::cases::{Case, append, play, read};

/// The failure of a case. Each instruction is its type and its keys; those that need a process get `P`.
fn failure(project: &Project, instructions: &[(&str, Value)]) -> String {
    let whole = instructions.iter().map(|(kind, keys)| {
        let (mut keys, process) = (keys.clone(), json!({ "processDefinitionId": "P" }));
        (keys["type"], keys["comment"]) = (json!(kind), json!("an extra key"));
        (keys["processInstanceSelector"], keys["processDefinitionSelector"]) = (process.clone(), process);
        keys
    });
    let text = json!({ "testCases": [{ "name": "a case", "instructions": whole.collect_vec() }] }).to_string();
    let verdict = play(project, Path::new("cases.json").into(), &read(&text).unwrap().unwrap()[0]);
    verdict.failure.map(|failure| failure.message + "\n").unwrap_or_default()
}

fn elements(state: &str, ids: &str) -> (&'static str, Value) {
    let selectors = ids.split_whitespace().map(|id| json!({ "elementId": id })).collect_vec();
    ("ASSERT_ELEMENT_INSTANCES", json!({ "state": state, "elementSelectors": selectors }))
}

fn is(state: &str) -> (&'static str, Value) {
    ("ASSERT_PROCESS_INSTANCE", json!({ "state": state }))
}

fn create(variables: Value) -> (&'static str, Value) {
    ("CREATE_PROCESS_INSTANCE", json!({ "variables": variables }))
}

fn order() -> Project {
    let model = format!(
        r#"<message id="M" name="paid"><extensionElements><zeebe:subscription correlationKey="=id"/></extensionElements></message>
        <process id="P" isExecutable="true"><startEvent id="S"/>{}<exclusiveGateway id="G" default="G_Paid"/><endEvent id="Refused"/>
        <receiveTask id="Paid" name="Get paid" messageRef="M"/><endEvent id="Done"/><endEvent id="Reminded"/>
        <boundaryEvent id="Daily" attachedToRef="Paid" cancelActivity="false"><timerEventDefinition><timeCycle>R2/P1D</timeCycle></timerEventDefinition></boundaryEvent>
        S > Check > G [=score &lt; 5]> Refused
        G > Paid > Done
        Daily > Reminded
        </process>"#,
        job(
            "Check",
            r#"<zeebe:properties><zeebe:property name="camundaModeler:exampleOutputJson" value='{"score": 9}'/></zeebe:properties>"#
        )
    );
    project("c8", &[&model])
}

#[test]
fn workers_messages_and_the_clock_drive_an_instance() {
    let waits = |state| {
        (
            "ASSERT_PROCESS_INSTANCE_MESSAGE_SUBSCRIPTION",
            json!({ "messageSelector": { "messageName": "paid", "correlationKey": "7" }, "state": state }),
        )
    };
    let reminders = |amount| {
        (
            "ASSERT_ELEMENT_INSTANCE",
            json!({ "elementSelector": { "elementId": "Reminded" }, "state": "IS_COMPLETED", "amount": amount }),
        )
    };
    let instructions = [
        ("MOCK_JOB_WORKER_COMPLETE_JOB", json!({ "jobType": "Check", "useExampleData": true })),
        create(json!({ "id": 7 })),
        waits("IS_WAITING"),
        ("ASSERT_ELEMENT_INSTANCE", json!({ "elementSelector": { "elementName": "Get paid" }, "state": "IS_ACTIVE" })),
        ("INCREASE_TIME", json!({ "duration": "P1D" })),
        reminders(1),
        ("SET_TIME", json!({ "time": "2030-01-01T00:00:00Z" })),
        ("INCREASE_TIME", json!({ "duration": "P9D" })),
        reminders(2),
        ("PUBLISH_MESSAGE", json!({ "name": "paid", "correlationKey": "8" })),
        elements("IS_ACTIVE_EXACTLY", "Paid"),
        ("CORRELATE_MESSAGE", json!({ "name": "paid", "correlationKey": "7", "variables": { "sum": 1.50 } })),
        waits("IS_CORRELATED"),
        waits("IS_NOT_WAITING"),
        elements("IS_COMPLETED_IN_ORDER", "S Check Done"),
        elements("IS_NOT_ACTIVATED", "Refused"),
        ("ASSERT_VARIABLES", json!({ "variableNames": ["id"], "variables": { "score": 9, "sum": 1.5 } })),
        is("IS_COMPLETED"),
    ];
    assert_eq!(failure(&order(), &instructions), "");
}

#[test]
fn a_message_is_kept_for_its_time_to_live() {
    let after = |duration, state| {
        let instructions = [
            ("PUBLISH_MESSAGE", json!({ "name": "paid", "correlationKey": "7", "timeToLive": 60_000 })),
            ("INCREASE_TIME", json!({ "duration": duration })),
            create(json!({ "id": "7" })),
            ("COMPLETE_JOB", json!({ "jobSelector": { "jobType": "Check" }, "useExampleData": true })),
            is(state),
        ];
        failure(&order(), &instructions)
    };
    assert_eq!([after("PT59S", "IS_COMPLETED"), after("PT61S", "IS_ACTIVE")], ["", ""]);
}

#[test]
fn an_incident_is_resolved_and_its_step_is_tried_again() {
    let instructions = [
        ("MOCK_JOB_WORKER_THROW_BPMN_ERROR", json!({ "jobType": "Check", "errorCode": "down" })),
        create(json!({})),
        ("ASSERT_PROCESS_INSTANCE", json!({ "hasActiveIncidents": true })),
        ("MOCK_JOB_WORKER_COMPLETE_JOB", json!({ "jobType": "Check" })),
        ("RESOLVE_INCIDENT", json!({ "incidentSelector": { "elementId": "Check" } })),
        elements("IS_ACTIVE_EXACTLY", "G"),
        ("UPDATE_VARIABLES", json!({ "variables": { "score": 1 } })),
        ("RESOLVE_INCIDENT", json!({ "incidentSelector": { "processDefinitionId": "P" } })),
        elements("IS_COMPLETED", "Refused"),
    ];
    assert_eq!(failure(&order(), &instructions), "");
}

#[test]
fn an_instance_starts_and_ends_where_it_is_told() {
    let keys = json!({
        "variables": { "score": 9 },
        "startInstructions": [{ "elementId": "G" }],
        "runtimeInstructions": [{ "type": "TERMINATE_PROCESS_INSTANCE", "afterElementId": "G" }],
    });
    assert_eq!(
        failure(
            &order(),
            &[("CREATE_PROCESS_INSTANCE", keys), elements("IS_NOT_ACTIVATED", "Check Paid"), is("IS_TERMINATED")]
        ),
        ""
    );
}

#[test]
fn listeners_correct_and_deny_a_user_task() {
    let model = r#"<startEvent id="S"/><userTask id="Review" name="Review it"><extensionElements><zeebe:userTask/>
        <zeebe:assignmentDefinition assignee="=owner" candidateGroups="sales, legal"/><zeebe:taskSchedule dueDate='=now() + @"P1D"'/>
        <zeebe:taskListeners><zeebe:taskListener eventType="assigning" type="assign"/><zeebe:taskListener eventType="completing" type="verify"/></zeebe:taskListeners>
        <zeebe:executionListeners><zeebe:executionListener eventType="start" type="prepare"/></zeebe:executionListeners>
        </extensionElements></userTask>
        S > Review"#;
    let task = json!({ "taskName": "Review it" });
    let complete = ("COMPLETE_USER_TASK", json!({ "userTaskSelector": task, "variables": { "ok": true } }));
    let instructions = [
        create(json!({})),
        ("COMPLETE_JOB", json!({ "jobSelector": { "jobType": "prepare" }, "variables": { "owner": "clerk" } })),
        (
            "ASSERT_VARIABLES",
            json!({ "elementSelector": { "elementId": "Review" }, "variables": { "owner": "clerk" } }),
        ),
        (
            "COMPLETE_JOB_USER_TASK_LISTENER",
            json!({ "jobSelector": { "jobType": "assign" }, "corrections": { "priority": 80 } }),
        ),
        complete.clone(),
        ("COMPLETE_JOB_USER_TASK_LISTENER", json!({ "jobSelector": { "elementId": "Review" }, "denied": true })),
        (
            "ASSERT_USER_TASK",
            json!({ "userTaskSelector": task, "state": "IS_CREATED", "assignee": "clerk", "priority": 80, "candidateGroups": ["legal"], "dueDate": "2025-01-02T01:00:00+01:00" }),
        ),
        complete,
        ("COMPLETE_JOB_USER_TASK_LISTENER", json!({ "jobSelector": { "jobType": "verify" } })),
        ("ASSERT_USER_TASK", json!({ "userTaskSelector": task, "state": "IS_COMPLETED" })),
        ("ASSERT_VARIABLES", json!({ "variables": { "ok": true } })),
    ];
    assert_eq!(failure(&project("c8", &[model]), &instructions), "");
}

#[test]
fn calls_and_decisions_are_mocked_or_evaluated() {
    let model = r#"<startEvent id="S"/><callActivity id="Call"><extensionElements><zeebe:calledElement processId="Child"/></extensionElements></callActivity>
        <businessRuleTask id="Rate"><extensionElements><zeebe:calledDecision decisionId="other" resultVariable="rating"/></extensionElements></businessRuleTask>
        <adHocSubProcess id="Agent"><extensionElements><zeebe:taskDefinition type="agent"/></extensionElements><receiveTask id="Idle"/><task id="Tool"/></adHocSubProcess>
        S > Call > Rate > Agent"#;
    let agent = json!({ "jobType": "agent" });
    let instructions = [
        ("MOCK_CHILD_PROCESS", json!({ "processDefinitionId": "Child", "variables": { "a": 1 } })),
        ("MOCK_DMN_DECISION", json!({ "decisionDefinitionId": "other", "variables": { "b": 2 } })),
        create(json!({})),
        (
            "COMPLETE_JOB_AD_HOC_SUB_PROCESS",
            json!({ "jobSelector": agent, "activateElements": [{ "elementId": "Tool", "variables": { "c": 3 } }] }),
        ),
        ("COMPLETE_JOB_AD_HOC_SUB_PROCESS", json!({ "jobSelector": agent, "completionConditionFulfilled": true })),
        elements("IS_COMPLETED", "Tool Agent"),
        ("ASSERT_VARIABLES", json!({ "variables": { "a": 1, "rating": { "b": 2 } } })),
        (
            "EVALUATE_DECISION",
            json!({ "decisionDefinitionSelector": { "decisionDefinitionId": "d" }, "variables": { "n": 9 } }),
        ),
        (
            "ASSERT_DECISION",
            json!({ "decisionSelector": { "decisionDefinitionName": "Decide d" }, "output": 2, "matchedRules": [2], "notMatchedRules": [1] }),
        ),
        ("ASSERT_DECISION", json!({ "decisionSelector": { "decisionDefinitionId": "d" }, "noMatchedRules": true })),
    ];
    let table = bpmn_decision::sample_table("d", "UNIQUE", "n => m\n< 5 => 1\n>= 5 => 2");
    expect![[r#"
        Instruction 10, ASSERT_DECISION: Expected no rule to match, but decision `d` gives 2 for n = 9, by rule 2
        Why:
          Decision `other` gives {b: 2}
    "#]]
    .assert_eq(&failure(&project("c8", &[model, &table]), &instructions));
}

#[test]
fn events_start_instances() {
    let start = |definition| {
        let model = format!(
            r#"<signal id="G" name="go"/><message id="M" name="go"/><process id="P" isExecutable="true"><startEvent id="S">{definition}</startEvent></process>"#
        );
        project("c8", &[&model])
    };
    let starts = [
        (r#"<signalEventDefinition signalRef="G"/>"#, ("BROADCAST_SIGNAL", json!({ "signalName": "go" }))),
        (r#"<messageEventDefinition messageRef="M"/>"#, ("PUBLISH_MESSAGE", json!({ "name": "go" }))),
        (
            "<timerEventDefinition><timeCycle>0 0 9 * * MON</timeCycle></timerEventDefinition>",
            ("INCREASE_TIME", json!({ "duration": "P7D" })),
        ),
        (
            "<conditionalEventDefinition><condition>=n = 1</condition></conditionalEventDefinition>",
            ("EVALUATE_CONDITIONAL_START_EVENT", json!({ "variables": { "n": 1 } })),
        ),
    ];
    for (definition, instruction) in starts {
        assert_eq!(failure(&start(definition), &[instruction, is("IS_COMPLETED")]), "");
        assert!(failure(&start(definition), &[is("IS_COMPLETED")]).contains("No instance of `P` was started"));
    }
}

#[test]
fn a_failure_says_what_was_expected_where_the_tokens_are_and_why() {
    let checked = [
        create(json!({ "id": 7 })),
        ("COMPLETE_JOB", json!({ "jobSelector": { "elementId": "Check" }, "variables": { "score": 6 } })),
    ];
    let last = |instruction| failure(&order(), &[&checked[..], &[instruction]].concat());
    expect![[r#"
        Instruction 3, ASSERT_ELEMENT_INSTANCES: Expected `Refused` to be completed, but it was not reached
        Where the tokens are:
          Receive task "Get paid" waits for the message `paid` with the key `7`
          Boundary event `Daily` waits for its timer, at 2025-01-02T00:00:00Z
        Why:
          Exclusive gateway `G` took the flow to "Get paid": no condition holds for score = 6
    "#]]
    .assert_eq(&last(elements("IS_COMPLETED", "Refused")));
    let others = [
        elements("IS_NOT_ACTIVE", "Payd"),
        elements("IS_COMPLETED_IN_ORDER", "Check S"),
        elements("IS_ACTIVE_EXACTLY", ""),
        ("ASSERT_VARIABLES", json!({ "variables": { "score": "6" } })),
        ("THROW_BPMN_ERROR_FROM_JOB", json!({ "jobSelector": { "jobType": "Check" }, "errorCode": "late" })),
        ("CORRELATE_MESSAGE", json!({ "name": "paid" })),
        ("COMPLETE_JOBS", json!({})),
        ("COMPLETE_JOB", json!({})),
        is("IS_DONE"),
    ];
    expect![[r#"
        Instruction 3, ASSERT_ELEMENT_INSTANCES: The process `P` has no element `Payd`; did you mean `Paid`?
        Instruction 3, ASSERT_ELEMENT_INSTANCES: Expected `Check`, `S` to be completed in this order, but the order is `S`, `Check`
        Instruction 3, ASSERT_ELEMENT_INSTANCES: Expected nothing to be active, but `Paid` is
        Instruction 3, ASSERT_VARIABLES: Expected `score` to be "6", but it is 6
        Instruction 3, THROW_BPMN_ERROR_FROM_JOB: No job is open with the type `Check`
        Instruction 3, CORRELATE_MESSAGE: Nothing waits for the message `paid`
        Instruction 3: There is no instruction `COMPLETE_JOBS`; did you mean `COMPLETE_JOB`?
        Instruction 3: COMPLETE_JOB cannot be read: missing field `jobSelector`
        Instruction 3: ASSERT_PROCESS_INSTANCE cannot be read: there is no `IS_DONE`, expected one of `IS_ACTIVE`, `IS_COMPLETED`, `IS_CREATED`, `IS_TERMINATED`
    "#]]
        .assert_eq(&others.map(|instruction| last(instruction).lines().next().unwrap().to_owned() + "\n").concat());
}

#[test]
fn only_a_file_with_test_cases_counts_and_a_broken_one_says_so() {
    assert!(read(r#"{"scripts": {"testCases": []}}"#).is_none());
    assert!(read(r#"{"testCases": [{"name": "a", "#).unwrap().unwrap_err().message.starts_with("The file is not JSON"));
}

#[test]
fn a_case_is_added_in_the_files_own_style() {
    let added = append("{\r\n\t\"testCases\": [],\r\n\t\"z\": 1\r\n}", &[Case::new("a", Vec::new())]).unwrap();
    let case = |name| format!("\r\n\t\t{{\r\n\t\t\t\"name\": \"{name}\",\r\n\t\t\t\"instructions\": []\r\n\t\t}}");
    let expected = format!("{{\r\n\t\"testCases\": [{},{}\r\n\t],\r\n\t\"z\": 1\r\n}}", case("a"), case("b"));
    assert_eq!(append(&added, &[Case::new("b", Vec::new())]), Ok(expected));
    assert!(append("[]", &[]).is_err());
}
