use expect_test::{Expect, expect};

use super::*;
use crate::marked::Project;

#[track_caller]
fn check_in(project: &Project, markup: Markup, expected: Expect) {
    let found = hover(&project.analysis, project.viewpoint(), project.offset, markup);
    expected.assert_eq(&found.map(|found| found.text).unwrap_or_default());
}

#[track_caller]
fn check(content: &str, expected: Expect) {
    check_in(&Project::new(content, &[]), Markup::Markdown, expected);
}

#[test]
fn a_reference_shows_the_card_of_its_target() {
    let content = r#"<laneSet><lane name="Billing"><flowNodeRef>Pay</flowNodeRef></lane></laneSet>
        <startEvent id="S" name="Ordered"/>
        <serviceTask id="Pay" name="Charge card" camunda:topic="charge"><documentation>Once only.</documentation></serviceTask>
        <boundaryEvent id="Late" attachedToRef="Pay"/><endEvent id="E" name="Paid"/>
        <sequenceFlow sourceRef="S" targetRef="P$0ay"/><sequenceFlow name="ok" sourceRef="Pay" targetRef="E"/>"#;
    check(
        content,
        expect![[r#"
        Service task **Charge card** `Pay`

        - Lane: Billing
        - After: Ordered
        - Next: Paid (ok)
        - Boundary events: boundary event Late
        - Topic: `charge`

        Once only."#]],
    );
    check_in(
        &Project::new(content, &[]),
        Markup::Plain,
        expect![[r#"
        Service task Charge card (Pay)

        - Lane: Billing
        - After: Ordered
        - Next: Paid (ok)
        - Boundary events: boundary event Late
        - Topic: charge

        Once only."#]],
    );
}

#[test]
fn an_error_event_shows_the_code_that_it_catches() {
    let content = r#"<error id="E" name="Declined" errorCode="402"/>
        <process><boundaryEvent id="B$0"><errorEventDefinition errorRef="E"/></boundaryEvent></process>"#;
    check(
        content,
        expect![[r#"
        Error boundary event `B`

        - Error: Declined
        - Code: `402`"#]],
    );
}

#[test]
fn a_timer_is_told_in_plain_words() {
    let timer = r#"<timerEventDefinition><timeDuration>PT90M</timeDuration></timerEventDefinition>"#;
    check(
        &format!(r#"<boundary$0Event id="B" cancelActivity="false">{timer}</boundaryEvent>"#),
        expect![[r#"
        Non-interrupting timer boundary event `B`

        - Timer: after 90 minutes

        Reacts to its trigger while its host runs, and stops the host unless `cancelActivity` is false."#]],
    );
    check(&format!("<startEvent>{}</startEvent>", timer.replace("PT", "PT$0")), expect!["**After 90 minutes**"]);
}

#[test]
fn the_users_text_stays_text() {
    let content = r#"<task id="A$0" name="![x](http://e/x) &lt;img> *a* _b_ c_d" camunda:class="a`b">
        <documentation># One

        [run](command:x)</documentation></task>"#;
    check(
        content,
        expect![[r#"
        Task **!\[x\](http://e/x) \<img\> \*a\* \_b\_ c_d** `A`

        - Class: `` a`b ``

        \# One \[run\](command:x)"#]],
    );
}

#[test]
fn attributes_explain_themselves() {
    check(
        r#"<boundaryEvent attached$0ToRef="A"/>"#,
        expect![[r#"
        `attachedToRef`: activity id (required)

        The activity whose border the event sits on."#]],
    );
    check(
        r#"<task camunda:async$0Before="true"/>"#,
        expect![[r#"
        `asyncBefore`: `true` or `false`

        Commits before the element runs, and lets a job go on from there."#]],
    );
    check(r#"<task col$0our="red"/>"#, expect![""]);
}

#[test]
fn functions_and_variables_in_expressions() {
    let content = r#"<scriptTask name="Add up"><extensionElements><zeebe:script resultVariable="total"/></extensionElements></scriptTask>
        <sequenceFlow><conditionExpression>=abs(total)</conditionExpression></sequenceFlow>"#;
    check(
        &content.replace("=abs", "=a$0bs"),
        expect![[r#"
        `abs(n): Any`

        A number or duration without its sign."#]],
    );
    check(
        &content.replace("(total", "(to$0tal"),
        expect![[r#"
            Variable **total**

            - Set by: Add up (result)
            - Read by: sequence flow"#]],
    );
}

#[test]
fn a_call_shows_what_the_workspace_knows() {
    let others = [("flows/ship.bpmn", r#"<process id="Ship" name="Ship goods"/>"#)];
    let call = r#"<callActivity name="Send off" calledElement="Sh$0ip"/>"#;
    check_in(
        &Project::new(call, &others),
        Markup::Markdown,
        expect![[r#"
        Process **Ship goods** `Ship`

        - File: flows/ship.bpmn
        - Used by: Send off (own.bpmn)"#]],
    );
    check(call, expect!["No process of this id is in the workspace."]);
}
