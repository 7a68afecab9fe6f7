//! Places, messages and fixes. Verdicts are tested in `tests/engines`, where an engine can check them.

use bpmn_model::{Model, sample};
use expect_test::expect;

use crate::Settings;
use crate::testing::{check_fix, report, settings_for};

fn condition(text: &str) -> String {
    format!(
        r#"<startEvent id="S"/><exclusiveGateway id="G"/>
        <sequenceFlow id="F" sourceRef="G" targetRef="G"><conditionExpression>{text}</conditionExpression></sequenceFlow>"#
    )
}

#[test]
fn an_expression_error_is_placed_through_entities_and_cdata() {
    let texts = ["\n  =größe &gt; 1 &amp;&amp; b ", "<![CDATA[=a < 1 and b == 2]]>", "a > 1", "="];
    expect![[r#"
        c8/feel-syntax `&amp;&amp;`: Write `and` to join conditions
        c8/feel-syntax `==`: FEEL compares with a single `=`
        c8/feel-required `a > 1`: This must be a FEEL expression, which starts with `=`
        c8/feel-required `conditionExpression`: Sequence flow `F` has an empty expression: write one after a `=`
    "#]]
    .assert_eq(&texts.map(|text| report("c8/", &condition(text))).concat());
}

#[test]
fn habits_from_other_languages_are_rewritten() {
    check_fix(
        "c8/feel",
        &condition("${kind == 'gold' &amp;&amp; !late}"),
        &condition(r#"=kind = "gold" and not(late)"#),
    );
    check_fix("c8/feel", &condition("=kind = 'gold'"), &condition(r#"=kind = "gold""#));
    check_fix("c8/feel", &condition("total &lt; 1"), &condition("=total &lt; 1"));
}

#[test]
fn a_newer_element_blocks_only_if_the_user_set_the_version() {
    let process =
        r#"<startEvent id="S"/><adHocSubProcess id="A"><userTask id="B"/><userTask id="C"/></adHocSubProcess>"#;
    let stated = sample(process).replacen(
        ' ',
        r#" xmlns:m="http://camunda.org/schema/modeler/1.0" m:executionPlatformVersion="8.6.0" "#,
        1,
    );
    let verdict = |version: &str| {
        let settings = Settings { engine_version: version.parse().ok(), ..settings_for("c8") };
        let found = crate::check(&Model::parse(stated.as_str()), &settings);
        found.into_iter().find(|finding| finding.code == "c8/version").map(|finding| finding.blocks_deploy)
    };
    assert_eq!([verdict(""), verdict("8.6"), verdict("8.10")], [Some(false), Some(true), None]);
}

#[test]
fn what_is_ignored_is_named_once() {
    let snippet = r#"<startEvent id="S" camunda:asyncBefore="true"/>
        <userTask id="A" camunda:assignee="me"><extensionElements>
          <zeebe:ioMaping><zeebe:input target="a"/></zeebe:ioMaping><zeebe:taskSchedule dueData=""/><zeebe:script/>
        </extensionElements></userTask>"#;
    expect![[r#"
        c8/ignored `camunda:asyncBefore`: Camunda 8 ignores `camunda:asyncBefore`, like all `camunda:` content
        c8/ignored `camunda:assignee`: Camunda 8 ignores `camunda:assignee`, like all `camunda:` content
        c8/ignored `zeebe:ioMaping`: Camunda 8 ignores the unknown `zeebe:ioMaping`: did you mean `ioMapping`?
        c8/ignored `dueData`: Camunda 8 ignores `dueData` on `zeebe:taskSchedule`: did you mean `dueDate`?
        c8/ignored `zeebe:script`: Camunda 8 ignores `zeebe:script` in `userTask`
    "#]]
    .assert_eq(&report("c8/ignored", snippet));
}

#[test]
fn an_attribute_with_the_engines_prefix_is_ignored_unless_it_is_a_modelers() {
    let snippet = r#"<userTask id="A" zeebe:assignee="me" zeebe:colour="red" zeebe:modelerTemplate="t"/>"#;
    expect![[r#"
        c8/ignored `zeebe:assignee`: Camunda 8 ignores the attribute `zeebe:assignee`: set `assignee` on a `zeebe:assignmentDefinition`
        c8/ignored `zeebe:colour`: Camunda 8 ignores the attribute `zeebe:colour`
    "#]]
    .assert_eq(&report("c8/ignored", snippet));
}

#[test]
fn a_call_is_named_after_its_activity() {
    let check = |code, tag: &str, extension: &str| {
        let with = |content: &str| {
            format!(
                r#"<{tag} id="A" name="Rate risk"><extensionElements><zeebe:properties/>{content}</extensionElements></{tag}>"#
            )
        };
        check_fix(code, &with(""), &with(extension));
    };
    check(
        "c8/implementation",
        "businessRuleTask",
        r#"<zeebe:calledDecision decisionId="rate-risk" resultVariable="result"/>"#,
    );
    check("c8/called-element", "callActivity", r#"<zeebe:calledElement processId="rate-risk"/>"#);
}

#[test]
fn a_loop_is_one_finding() {
    let snippet = r#"<startEvent id="S"/><task id="A"/><task id="B"/><intermediateThrowEvent id="C"/>
        <sequenceFlow id="F" sourceRef="A" targetRef="B"/><sequenceFlow id="G" sourceRef="B" targetRef="A"/>
        <sequenceFlow id="H" sourceRef="B" targetRef="C"/><sequenceFlow id="I" sourceRef="C" targetRef="A"/>"#;
    expect![[r#"
        c8/straight-loop `task`: Task `A` lies on a loop that never waits: add a step that waits, such as a user or service task
    "#]].assert_eq(&report("c8/", snippet));
}

#[test]
fn each_version_keeps_its_own_verdict() {
    let blocks = |version: &str, content: &str| {
        let settings = Settings { engine_version: version.parse().ok(), ..settings_for("c8") };
        let found = crate::check(&Model::parse(sample(&format!(r#"<startEvent id="S"/>{content}"#))), &settings);
        found.iter().any(|finding| finding.blocks_deploy)
    };
    let script_loop = r#"<scriptTask id="A"><extensionElements><zeebe:script expression="=1" resultVariable="n"/>
        </extensionElements></scriptTask><sequenceFlow id="F" sourceRef="A" targetRef="A"/>"#;
    assert_eq!(["8.4", "8.5"].map(|version| blocks(version, script_loop)), [false, true]);
    let priority =
        r#"<task id="A"><extensionElements><zeebe:jobPriorityDefinition priority="high"/></extensionElements></task>"#;
    assert_eq!(["8.9", "8.10"].map(|version| blocks(version, priority)), [false, true]);
}

/// The oracle cannot hold this case: its validators never ask for the target of this flow.
#[test]
fn a_listed_flow_into_a_data_object_blocks_deployment() {
    let content = r#"<task id="A"><outgoing>F</outgoing></task><dataObject id="B"/>
        <sequenceFlow id="F" sourceRef="A" targetRef="B"/>"#;
    let model = bpmn_model::Model::parse(bpmn_model::sample(content));
    assert!(crate::testing::findings("c8/flow-forbidden", &model)[0].blocks_deploy);
}

#[test]
fn a_fix_converts_the_settings_for_camunda_7_and_invents_none() {
    crate::testing::check_fix(
        "c8/implementation",
        r#"<serviceTask id="A" name="Charge" camunda:type="external" camunda:topic="pay"><documentation/></serviceTask>"#,
        r#"<serviceTask id="A" name="Charge"><documentation/><extensionElements><zeebe:taskDefinition type="pay"/></extensionElements></serviceTask>"#,
    );
}

#[test]
fn a_key_named_like_the_placeholder_is_meant_if_the_model_sets_it() {
    let waiting = |mapping: &str| {
        format!(
            r#"<message id="M" name="m"><extensionElements><zeebe:subscription correlationKey="=correlationKey"/></extensionElements></message>
            <process id="P" isExecutable="true">
              <receiveTask id="A" messageRef="M"><extensionElements><zeebe:ioMapping>{mapping}</zeebe:ioMapping></extensionElements></receiveTask>
            </process>"#
        )
    };
    let count = |mapping| report("c8/placeholder-key", &waiting(mapping)).lines().count();
    assert_eq!([count(""), count(r#"<zeebe:input source="=id" target="correlationKey"/>"#)], [1, 0]);
}
