use expect_test::expect;

use super::*;

#[test]
fn java_and_foreign_scripts_are_jobs_and_plain_expressions_are_not() {
    let project = project(
        "c7",
        &[r#"<startEvent id="S"/><serviceTask id="Count" camunda:expression="${execution.setVariable('n', n + 1)}"/>
    <serviceTask id="Bill" camunda:expression="${billing.charge(execution)}" camunda:resultVariable="receipt"><extensionElements><camunda:executionListener event="start" class="shop.Audit"/>
    <camunda:inputOutput><camunda:inputParameter name="at"><camunda:script scriptFormat="groovy">new Date()</camunda:script></camunda:inputParameter></camunda:inputOutput></extensionElements></serviceTask>
    <exclusiveGateway id="G"/><task id="A"/><task id="B"/><sequenceFlow id="Yes" sourceRef="G" targetRef="A"><conditionExpression language="groovy">ok</conditionExpression></sequenceFlow>
    S > Count > Bill > G > B"#],
    );
    check_story(
        &project,
        r#"{"n": 1}"#,
        |plan| {
            (plan.results, plan.choices) =
                (vec![given("billing", r#"{"receipt": 3}"#), given("Bil", "{}")], vec!["Yes".into()])
        },
        expect![[r#"
            Process `P`
              n = 1
              Start event `S`
              Service task `Count`
                n = 2
              Service task `Bill`
                the job `groovy` is completed
                note: The job did not give `at`, so that is null
                at = null (local)
                the listener `shop.Audit` is completed
                the job `billing` is completed
                receipt = 3
              Exclusive gateway `G`
                note: It waits for a choice, as a condition cannot be evaluated. Only the engine can run a script in groovy
                takes the flow to `A`: it was chosen
              Task `A`
            Note: Nothing in this run waited for what was given for `Bil`
            Completed: n = 2, receipt = 3
        "#]],
    );
}

#[test]
fn a_missing_variable_is_an_incident() {
    let project = project(
        "c7",
        &[r#"<startEvent id="S"/><task id="A"/>
    S [${approved}]> A"#],
    );
    check_story(
        &project,
        "{}",
        |_| (),
        expect![[r#"
        Process `P`
          Start event `S`
            incident: `${approved}`: There is no variable `approved`
        Incident:
        Start event `S` has an incident: `${approved}`: There is no variable `approved`
    "#]],
    );
}

#[test]
fn the_result_of_a_decision_has_the_shape_that_the_task_asks_for() {
    let project = project(
        "c7",
        &[
            r#"<startEvent id="S"/><businessRuleTask id="All" camunda:decisionRef="d" camunda:resultVariable="rows"/>
    <businessRuleTask id="Entries" camunda:decisionRef="d" camunda:resultVariable="tags" camunda:mapDecisionResult="collectEntries"/>
    <businessRuleTask id="One" camunda:decisionRef="d" camunda:resultVariable="tag" camunda:mapDecisionResult="singleEntry"/>
    S > All > Entries > One"#,
            &bpmn_decision::sample_table("d", "COLLECT", "n => tag\n> 1 => \"a\"\n> 2 => \"b\""),
        ],
    );
    check_story(
        &project,
        r#"{"n": 3}"#,
        |_| (),
        expect![[r#"
            Process `P`
              n = 3
              Start event `S`
              Business rule task `All`
                decision `d` gives ["a", "b"] for n = 3, by rules 1, 2
                rows = [{tag: "a"}, {tag: "b"}]
              Business rule task `Entries`
                decision `d` gives ["a", "b"] for n = 3, by rules 1, 2
                tags = ["a", "b"]
              Business rule task `One`
                decision `d` gives ["a", "b"] for n = 3, by rules 1, 2
                incident: The decision gives several results, and `singleEntry` takes one
            Incident: n = 3, rows = [{tag: "a"}, {tag: "b"}], tags = ["a", "b"]
            Business rule task `One` has an incident: The decision gives several results, and `singleEntry` takes one
        "#]],
    );
}

#[test]
fn the_initiator_is_null_unless_it_is_given() {
    let model = r#"<startEvent id="S" camunda:initiator="author"/><userTask id="Revise" camunda:assignee="${author}"/>
        S > Revise"#;
    for (profile, given, ending) in
        [("c7", "{}", "null"), ("flowable", "{}", "null"), ("c7", r#"{"author": "ada"}"#, r#""ada""#)]
    {
        let project = project(profile, &[model]);
        let mut recording = Recording::new(&project, project.at_hand().processes[0].main_process().unwrap());
        unattended::play(&mut recording, &given.parse().unwrap(), &Plan::default()).unwrap();
        assert_eq!(recording.run.outcome(), crate::Outcome::Completed, "{profile}");
        assert_eq!(recording.run.tokens()[0].variables.get("author").unwrap().to_string(), ending);
    }
}
