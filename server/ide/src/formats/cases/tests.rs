use expect_test::expect;

use crate::marked::Files;

const ORDER: &str = r#"<error id="E" errorCode="NO_STOCK"/><message id="M" name="Payment received"/>
<process id="order" isExecutable="true">
<serviceTask id="Check" name="Check stock"><extensionElements><zeebe:taskDefinition type="check-stock"/></extensionElements></serviceTask>
<boundaryEvent id="Empty" attachedToRef="Check"><errorEventDefinition errorRef="E"/></boundaryEvent>
<userTask id="Review" name="Review order"><extensionElements><zeebe:userTask/></extensionElements></userTask>
<receiveTask id="Wait" messageRef="M"/>
<callActivity id="Call"><extensionElements><zeebe:calledElement processId="shipping"/></extensionElements></callActivity>
</process>"#;

const SHIPPING: &str = r#"<process id="shipping" isExecutable="true">
<serviceTask id="Pack"><extensionElements><zeebe:taskDefinition type="pack"/></extensionElements></serviceTask></process>"#;

const CASES: &str = r#"{"testCases": [{"name": "Ships", "instructions": [
{"type": "CREATE_PROCESS_INSTANCE", "processDefinitionSelector": {"processDefinitionId": "order"}},
{"type": "THROW_BPMN_ERROR_FROM_JOB", "jobSelector": {"jobType": "check-stock"}, "errorCode": "NO_STOCK"},
{"type": "COMPLETE_USER_TASK", "userTaskSelector": {"taskName": "Review order"}, "variables": {"elementId": "x"}},
{"type": "PUBLISH_MESSAGE", "name": "Payment received"},
{"type": "COMPLETE_JOB", "jobSelector": {"elementId": "Pack"}},
{"type": "ASSERT_ELEMENT_INSTANCE", "processInstanceSelector": {"processDefinitionId": "order"},
 "elementSelector": {"elementId": "Wait"}, "state": "IS_COMPLETED"}
]}]}"#;

fn files(changes: &[(&str, &str)]) -> Files {
    Files::new(&[("order.bpmn", ORDER), ("shipping.bpmn", SHIPPING), ("a b.json", CASES)], changes)
}

fn findings(changes: &[(&str, &str)]) -> String {
    files(changes).findings(&["test/", "json/"])
}

#[test]
fn what_the_processes_lack_is_reported() {
    assert_eq!(findings(&[]), "");
    let slips = [
        (r#": "Pack""#, r#": "Gone""#),
        (r#": "Wait""#, r#": "Pack""#),
        (r#": "check-stock""#, r#": "check_stock""#),
        (r#": "NO_STOCK""#, r#": "NO_STOKC""#),
        (r#": "Payment received""#, r#": "Payment Received""#),
        (r#": "order"}}"#, r#": "oder"}}"#),
        ("IS_COMPLETED", "IS_COMPLETE"),
        (r#""errorCode""#, r#""errorcode""#),
        ("PUBLISH_MESSAGE", "SET_TIME"),
    ];
    expect![[r#"
        a b.json test/unknown-name «Gone»: None of `order`, `shipping` has the element `Gone` []
        a b.json test/unknown-name «Pack»: `order` has no element `Pack` []
        a b.json test/unknown-name «check_stock»: None of `order`, `shipping` has the job type `check_stock`; did you mean `check-stock`? [Change to `check-stock`]
        a b.json test/unknown-name «NO_STOKC»: None of `order`, `shipping` has the error code `NO_STOKC`; did you mean `NO_STOCK`? [Change to `NO_STOCK`]
        a b.json test/unknown-name «Payment Received»: None of `order`, `shipping` has the message `Payment Received`; did you mean `Payment received`? [Change to `Payment received`]
        a b.json test/unknown-name «oder»: The process `oder` is not in the workspace; did you mean `order`? [Change to `order`]
        a b.json test/instruction «IS_COMPLETE»: ASSERT_ELEMENT_INSTANCE cannot be read: there is no `IS_COMPLETE`, expected one of `IS_ACTIVE`, `IS_COMPLETED`, `IS_TERMINATED`, `IS_NOT_ACTIVE`, `IS_NOT_ACTIVATED`, `IS_ACTIVE_EXACTLY`, `IS_COMPLETED_IN_ORDER` [Change to `IS_COMPLETED`]
        a b.json test/instruction «errorcode»: THROW_BPMN_ERROR_FROM_JOB cannot be read: missing field `errorCode` [Change to `errorCode`]
        a b.json test/instruction «"SET_TIME"»: SET_TIME cannot be read: missing field `time` []
    "#]].assert_eq(&slips.map(|slip| findings(&[slip])).concat());
}

#[test]
fn nothing_is_reported_where_another_process_may_have_the_name() {
    let gone = (r#": "Pack""#, r#": "Gone""#);
    let reasons = [
        (r#"Id="shipping""#, r#"Id="=next""#),
        (r#"Id="shipping""#, r#"Id="elsewhere""#),
        (r#": "order""#, r#": "unknown""#),
        (r#": "Payment received""#, r#": "Start another""#),
    ];
    assert_eq!(reasons.map(|reason| findings(&[gone, reason])).concat(), "");
    assert_eq!(findings(&[(r#"type="pack""#, r#"type="=kind""#), (r#": "check-stock""#, r#": "any""#)]), "");
    assert_eq!(findings(&[(r#"{"testCases""#, r#"{"report": {"testCases""#)]), "");
}

#[test]
fn names_keys_and_instructions_complete_while_half_typed() {
    let cursors = [
        (r#": "Pack""#, r#": "$0""#),
        (r#": "Wait""#, r#": "W$0"#),
        (r#": "Review order""#, ": $0"),
        (r#": "check-stock""#, r#": "ch$0eck""#),
        (r#": "NO_STOCK""#, r#": "$0""#),
        (r#"{"elementId": "Pack"}"#, r#"{"elementId": "Pack", "$0"}"#),
        (r#"{"elementId": "x"}"#, r#"{"elementId": "$0"}"#),
        ("IS_COMPLETED", "$0"),
        (r#""PUBLISH_MESSAGE", "name": "Payment received""#, r#""$0""#),
        ("\n]}]}", ",\nCO$0\n]}]}"),
    ];
    expect![[r#"
        «""» "Check" (Check stock)
        «""» "Empty" (boundary event)

        «"W» "Check" (Check stock)
        «"W» "Empty" (boundary event)

        «» "Review order" (Review)

        «"check"» "check-stock" (Check stock)
        «"check"» "pack" (service task)

        «""» "NO_STOCK" (boundary event)

        «""» "jobType": "$1" ()
        «""» "processDefinitionId": "${1:order}" ()


        «""» "IS_COMPLETED" ()
        «""» "IS_ACTIVE" ()

        «""» "CREATE_PROCESS_INSTANCE", "processDefinitionSelector": { "processDefinitionId": "${1:order}" } ()
        «""» "COMPLETE_JOB", "jobSelector": { "elementId": "$1" } ()

        «CO» { "type": "CREATE_PROCESS_INSTANCE", "processDefinitionSelector": { "processDefinitionId": "${1:order}" } } ()
        «CO» { "type": "COMPLETE_JOB", "jobSelector": { "elementId": "$1" } } ()
    "#]].assert_eq(&cursors.map(|cursor| files(&[cursor]).completions(2)).join("\n"));
}

#[test]
fn hover_tells_what_a_name_or_a_word_is() {
    let cursors =
        [(r#": "Review"#, r#": "$0Review"#), (r#": "check"#, r#": "$0check"#), ("COMPLETE_JOB", "$0COMPLETE_JOB")];
    expect![[r#"
        User task Review order (Review)

        - File: order.bpmn
        ---
        Job type (check-stock)

        - At: Check stock
        - File: order.bpmn
        ---
        Completes a job."#]]
    .assert_eq(&cursors.map(|cursor| files(&[cursor]).hover()).join("\n---\n"));
}
