use expect_test::expect;

use super::*;

/// The names and actions of the drafted cases, which must pass, and what they miss.
fn check_drafts(project: &Project, expected: Expect) {
    let process = project.at_hand().processes[0].main_process().unwrap();
    let (drafts, mut text) = (crate::draft::draft(project, process, &[]).unwrap(), String::new());
    for case in &drafts.cases {
        assert_eq!(crate::cases::play(project, Path::new("0.bpmn").into(), case).failure, None);
        text += &format!("{}\n", case.name);
        for action in case.instructions.iter().filter(|instruction| !instruction.is_assertion()) {
            let json = serde_json::to_value(action).unwrap();
            text +=
                format!("  {} {}", action.kind(), json.get("variables").map(|it| it.to_string()).unwrap_or_default())
                    .trim_end();
            text += "\n";
        }
    }
    expected.assert_eq(&format!("{text}missed: {:?}\n", drafts.missed));
}

#[test]
fn inputs_are_solved_from_conditions_decisions_and_mappings() {
    let model = format!(
        r#"<message id="M" name="paid"><extensionElements><zeebe:subscription correlationKey="=order.id"/></extensionElements></message>
        <process id="P" isExecutable="true"><startEvent id="S"/><exclusiveGateway id="Risky" default="Risky_Paid"/><exclusiveGateway id="Fine" default="Fine_Refused"/>
        <businessRuleTask id="Rate"><extensionElements><zeebe:calledDecision decisionId="rate" resultVariable="risk"/></extensionElements></businessRuleTask>
        {}<receiveTask id="Paid" messageRef="M"/><endEvent id="Done"/><endEvent id="Refused"/><endEvent id="Failed"/><endEvent id="Never"/>
        <boundaryEvent id="Error" attachedToRef="Review"><errorEventDefinition/></boundaryEvent>
        S > Rate > Risky [=risk = "high"]> Review > Fine [=score &gt;= 7 and vip]> Paid > Done
        Risky > Paid
        Fine [=1 = 2]> Never
        Fine > Refused
        Error > Failed
        </process>"#,
        job("Review", r#"<zeebe:ioMapping><zeebe:output source="=body.points" target="score"/></zeebe:ioMapping>"#)
    );
    let table = bpmn_decision::sample_table("rate", "FIRST", "amount => risk\n< 500 => \"low\"\n>= 500 => \"high\"");
    check_drafts(
        &project("c8", &[&model, &table]),
        expect![[r#"
            Ends at Refused
              CREATE_PROCESS_INSTANCE {"order":{"id":"id-1"},"amount":500}
              COMPLETE_JOB {"body":{"points":1},"vip":1}
            Ends at Done
              CREATE_PROCESS_INSTANCE {"order":{"id":"id-1"}}
              CORRELATE_MESSAGE
            Ends at Failed
              CREATE_PROCESS_INSTANCE {"order":{"id":"id-1"},"amount":500}
              THROW_BPMN_ERROR_FROM_JOB
            Ends at Done (score >= 7 and vip)
              CREATE_PROCESS_INSTANCE {"vip":true,"body":{"points":7},"order":{"id":"id-1"},"amount":500}
              COMPLETE_JOB
              CORRELATE_MESSAGE
            missed: [EndEvent(Never), SequenceFlow(Fine_Never)]
        "#]],
    );
}

#[test]
fn a_missing_process_is_mocked_and_a_loop_is_left() {
    let model = r#"<startEvent id="S"/><callActivity id="Call" calledElement="Elsewhere"/><userTask id="Check"/><exclusiveGateway id="G"/><endEvent id="Done"/>
        <userTask id="Each"><multiInstanceLoopCharacteristics camunda:collection="items"/></userTask>
        S > Call > Check > G [${state == 'open'}]> Check
        G [${state == 'closed'}]> Each > Done"#;
    check_drafts(
        &project("c7", &[model]),
        expect![[r#"
            Ends at Done
              MOCK_CHILD_PROCESS
              CREATE_PROCESS_INSTANCE
              COMPLETE_USER_TASK {"state":"open"}
              COMPLETE_USER_TASK {"state":"closed","items":["items-1"]}
              COMPLETE_USER_TASK
            missed: []
        "#]],
    );
}

#[test]
fn a_bean_gets_no_value_and_each_flow_of_its_choice_is_taken() {
    let model = r#"<startEvent id="S"/><userTask id="Ask"/><exclusiveGateway id="Large" default="Large_Fine"/><userTask id="Sign"/>
        <exclusiveGateway id="Fine" default="Fine_Refused"/><endEvent id="Done"/><endEvent id="Refused"/>
        S > Ask > Large [${policy.isLarge(total)}]> Sign > Fine [${verdict == 'yes'}]> Done
        Large > Fine > Refused"#;
    check_drafts(
        &project("flowable", &[model]),
        expect![[r#"
            Ends at Refused (${policy.isLarge(total)})
              CREATE_PROCESS_INSTANCE
              COMPLETE_USER_TASK {"total":1}
              CHOOSE_PATH
              COMPLETE_USER_TASK {"verdict":"other"}
            Ends at Done (${verdict == 'yes'})
              CREATE_PROCESS_INSTANCE {"verdict":"yes"}
              COMPLETE_USER_TASK {"total":1}
              CHOOSE_PATH
            missed: []
        "#]],
    );
}
