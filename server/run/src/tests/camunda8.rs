use expect_test::expect;

use super::*;

#[test]
fn output_mappings_pick_from_the_result_and_merge_into_fields() {
    let project = project(
        "c8",
        &[&format!(
            r#"<startEvent id="S"/>{}<endEvent id="E"/>
    S > Pay > E"#,
            job(
                "Pay",
                r#"<zeebe:ioMapping><zeebe:input source="=order.total" target="request.amount"/><zeebe:input source="EUR" target="request.unit"/><zeebe:output source="=receipt" target="order.receipt"/><zeebe:output source="=today()" target="paidOn"/></zeebe:ioMapping>"#
            )
        )],
    );
    check_story(
        &project,
        r#"{"order": {"total": 5}}"#,
        |plan| plan.results.push(given("Pay", r#"{"receipt": 7, "noise": 1}"#)),
        expect![[r#"
            Process `P`
              order = {total: 5}
              Start event `S`
              Service task `Pay`
                request = {amount: 5} (local)
                request = {amount: 5, unit: "EUR"} (local)
                the job `Pay` is completed
                receipt = 7 (local)
                noise = 1 (local)
                order = {total: 5, receipt: 7}
                paidOn = "2025-01-01"
              End event `E`
            Completed: order = {total: 5, receipt: 7}, paidOn = "2025-01-01"
        "#]],
    );
}

#[test]
fn a_condition_on_a_missing_variable_is_an_incident() {
    let project = project(
        "c8",
        &[r#"<startEvent id="S"/><exclusiveGateway id="G" default="G_B"/><task id="A"/><task id="B"/>
    S > G [=amount &gt; 5]> A
    G > B"#],
    );
    check_story(
        &project,
        "{}",
        |_| (),
        expect![[r#"
        Process `P`
          Start event `S`
          Exclusive gateway `G`
            incident: `amount > 5` gives null, not a boolean; `amount` is not set
        Incident:
        Exclusive gateway `G` has an incident: `amount > 5` gives null, not a boolean; `amount` is not set
    "#]],
    );
}

#[test]
fn instances_collect_their_outputs_in_order() {
    let project = project(
        "c8",
        &[
            r#"<startEvent id="S"/><scriptTask id="Double"><extensionElements><zeebe:script expression="=n * 2 + loopCounter" resultVariable="r"/></extensionElements>
    <multiInstanceLoopCharacteristics isSequential="true"><extensionElements><zeebe:loopCharacteristics inputCollection="=[10, 20, 30]" inputElement="n" outputCollection="all" outputElement="=r"/></extensionElements>
    <completionCondition>=numberOfCompletedInstances = 2</completionCondition></multiInstanceLoopCharacteristics></scriptTask>
    S > Double"#,
        ],
    );
    check_story(
        &project,
        "{}",
        |_| (),
        expect![[r#"
            Process `P`
              Start event `S`
              Script task `Double`
                Instance 1 of script task `Double`
                  r = 21 (local)
                Instance 2 of script task `Double`
                  r = 42 (local)
              Script task `Double`: all = [21, 42, null]
            Completed: all = [21, 42, null]
        "#]],
    );
}

#[test]
fn an_inclusive_join_fires_when_its_other_token_turns_away() {
    let project = project(
        "c8",
        &[&format!(
            r#"<startEvent id="S"/><parallelGateway id="Fork"/><task id="Bill"/>{}<inclusiveGateway id="Join"/><endEvent id="Done"/><endEvent id="Dropped"/>
    <boundaryEvent id="Late" attachedToRef="Pack"><timerEventDefinition><timeDuration>=duration("PT1H") * 2</timeDuration></timerEventDefinition></boundaryEvent>
    S > Fork > Bill > Join > Done
    Fork > Pack > Join
    Late > Dropped"#,
            job("Pack", "")
        )],
    );
    check_story(
        &project,
        "{}",
        |plan| (plan.held, plan.advances) = (vec!["Pack".into()], true),
        expect![[r#"
            Process `P`
              Start event `S`
              Parallel gateway `Fork`
              Task `Bill`
              Service task `Pack`
            The clock moves to 2025-01-01T02:00:00Z
              Service task `Pack`: boundary event `Late` is due, at 2025-01-01T02:00:00Z
                cancelled
              Boundary event `Late`
              Inclusive gateway `Join`
              End event `Dropped`
              End event `Done`
            Completed:
        "#]],
    );
}

#[test]
fn an_error_leaves_a_called_process_and_starts_a_compensation() {
    let project = project(
        "c8",
        &[
            &format!(
                r#"<error id="Lost" errorCode="lost"/><process id="Order" isExecutable="true"><startEvent id="S"/>{}
    <boundaryEvent id="Undone" attachedToRef="Pay"><compensateEventDefinition/></boundaryEvent><task id="Refund" isForCompensation="true"/><association id="A" sourceRef="Undone" targetRef="Refund"/>
    <callActivity id="Call"><extensionElements><zeebe:calledElement processId="Ship"/></extensionElements></callActivity>
    <subProcess id="Handler" triggeredByEvent="true"><startEvent id="Failed"><errorEventDefinition errorRef="Lost"/></startEvent><endEvent id="Undo"><compensateEventDefinition/></endEvent>
    Failed > Undo
    </subProcess>
    S > Pay > Call
    </process>"#,
                job("Pay", "")
            ),
            &format!(
                r#"<process id="Ship" isExecutable="true"><startEvent id="Begin"/>{}
    Begin > Send
    </process>"#,
                job("Send", "")
            ),
        ],
    );
    check_story(
        &project,
        "{}",
        |plan| plan.errors.push(("Send".into(), "lost".into())),
        expect![[r#"
            Process `Order`
              Start event `S`
              Service task `Pay`
                the job `Pay` is completed
              Call activity `Call`
                Process `Ship`
                  Start event `Begin`
                  Service task `Send`
                    the job `Send` throws the error `lost`
                    cancelled
                Process `Ship`: cancelled
              Call activity `Call`: cancelled
              Sub-process `Handler`
                Start event `Failed`
                End event `Undo`
                  Task `Refund`
            Completed:
        "#]],
    );
}

#[test]
fn an_agent_activates_its_tools_and_collects_their_results() {
    let project = project(
        "c8",
        &[&format!(
            r#"<startEvent id="S"/><adHocSubProcess id="Agent"><extensionElements><zeebe:taskDefinition type="agent"/><zeebe:adHoc outputCollection="results" outputElement="=answer"/></extensionElements>
    {}<task id="Other"/></adHocSubProcess>
    S > Agent"#,
            job("Search", "")
        )],
    );
    check_story(
        &project,
        "{}",
        |plan| (plan.choices, plan.results) = (vec!["Search".into()], vec![given("Search", r#"{"answer": 42}"#)]),
        expect![[r#"
            Process `P`
              Start event `S`
              Ad-hoc sub-process `Agent`
                the job `agent` is completed
                Service task `Search`
                  the job `Search` is completed
                  answer = 42
              Ad-hoc sub-process `Agent`: results = [42] (local)
              Ad-hoc sub-process `Agent`: the job `agent` is completed
                results = [42]
            Completed: answer = 42, results = [42]
        "#]],
    );
}

#[test]
fn the_completion_condition_of_an_ad_hoc_sub_process_cancels_the_rest() {
    let project = project(
        "c8",
        &[&format!(
            r#"<startEvent id="S"/><adHocSubProcess id="Checks"><extensionElements><zeebe:adHoc activeElementsCollection='=["A", "B"]'/></extensionElements>
    {}{}<completionCondition>=found</completionCondition></adHocSubProcess>
    S > Checks"#,
            job("A", ""),
            job("B", "")
        )],
    );
    check_story(
        &project,
        "{}",
        |plan| plan.results.push(given("A", r#"{"found": true}"#)),
        expect![[r#"
            Process `P`
              Start event `S`
              Ad-hoc sub-process `Checks`
                Service task `A`
                Service task `B`
                Service task `A`: the job `A` is completed
                  found = true
                Service task `B`: cancelled
            Completed: found = true
        "#]],
    );
}

#[test]
fn a_decision_gives_its_value_and_a_conditional_event_sees_it() {
    let project = project(
        "c8",
        &[
            r#"<startEvent id="S"/><parallelGateway id="Fork"/>
    <intermediateCatchEvent id="High"><conditionalEventDefinition><condition>=risk = "high"</condition></conditionalEventDefinition></intermediateCatchEvent>
    <businessRuleTask id="Rate"><extensionElements><zeebe:calledDecision decisionId="rate" resultVariable="risk"/></extensionElements></businessRuleTask>
    S > Fork > High
    Fork > Rate"#,
            &bpmn_decision::sample_table("rate", "FIRST", "amount => risk\n< 5 => \"low\"\n- => \"high\""),
        ],
    );
    check_story(
        &project,
        r#"{"amount": 9}"#,
        |_| (),
        expect![[r#"
            Process `P`
              amount = 9
              Start event `S`
              Parallel gateway `Fork`
              Intermediate catch event `High`
              Business rule task `Rate`
                decision `rate` gives "high" for amount = 9, by rule 2
                risk = "high"
            Completed: amount = 9, risk = "high"
        "#]],
    );
}

#[test]
fn a_loop_that_nothing_ends_is_left_waiting() {
    let project = project(
        "c8",
        &[&format!(
            r#"<startEvent id="S"/>{}<exclusiveGateway id="Again"/>
    S > Poll > Again > Poll"#,
            job("Poll", "")
        )],
    );
    check_story(
        &project,
        "{}",
        |_| (),
        expect![[r#"
            Waiting:
            Service task `Poll` waits for the job `Poll`
        "#]],
    );
}

#[test]
fn a_loop_that_never_waits_stops_at_the_limit() {
    let project = project(
        "c8",
        &[r#"<startEvent id="S"/><task id="A"/><task id="B"/>
    S > A > B > A"#],
    );
    check_story(
        &project,
        "{}",
        |_| (),
        expect![[r#"
            Incident:
            Task `A` cannot be played: The run has visited more than 50000 nodes
        "#]],
    );
}

#[test]
fn a_process_that_calls_itself_stops_at_the_limit() {
    let project = project(
        "c8",
        &[
            r#"<startEvent id="S"/><callActivity id="Call"><extensionElements><zeebe:calledElement processId="P"/></extensionElements></callActivity>
    S > Call"#,
        ],
    );
    check_story(
        &project,
        "{}",
        |_| (),
        expect![[r#"
            Incident:
            Start event `S` cannot be played: Calls and scopes are nested more than 200 deep
        "#]],
    );
}

#[test]
fn a_value_that_grows_for_ever_stops_at_a_limit() {
    let model = r#"<startEvent id="S"/><task id="A"><extensionElements><zeebe:ioMapping><zeebe:output source="=a" target="a.b"/></zeebe:ioMapping></extensionElements></task>
        S > A > A"#;
    let project = project("c8", &[model]);
    let mut recording = Recording::new(&project, project.at_hand().processes[0].main_process().unwrap());
    recording.start(None, &Default::default()).unwrap();
    recording.run.settle();
    assert_eq!(
        story::waiting(&recording.run),
        ["Task `A` cannot be played: `a`: The value is nested more than 200 deep"]
    );
}
