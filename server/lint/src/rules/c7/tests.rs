//! Places, messages and fixes. Verdicts are tested in `tests/engines`, where an engine can check them.

use bpmn_model::{Model, sample};
use expect_test::expect;

use crate::Settings;
use crate::testing::{check_fix, findings, report};

fn in_process(content: &str) -> String {
    format!(
        r#"<process id="P" isExecutable="true" camunda:historyTimeToLive="1"><startEvent id="S"/>{content}</process>"#
    )
}

#[test]
fn an_expression_error_is_placed_through_entities_and_cdata() {
    let snippet = in_process(
        r#"<userTask id="A" camunda:candidateGroups="sales, ${a &amp;&amp; &quot;ü&quot; = b}"/>
        <sequenceFlow id="F" sourceRef="S" targetRef="A"><conditionExpression>
          <![CDATA[${a < 1 & b}]]></conditionExpression></sequenceFlow>
        <intermediateCatchEvent id="T"><timerEventDefinition><timeDate> 2030-02-30 </timeDate></timerEventDefinition></intermediateCatchEvent>"#,
    );
    expect![[r#"
        c7/juel-syntax `=`: JUEL compares with `==`, and cannot assign
        c7/juel-syntax `&`: Write `&&` or `and` to join conditions
        c7/timer-value `30`: The day must be from 1 to 28
    "#]]
    .assert_eq(&report("c7/", &snippet));
}

#[test]
fn one_fault_is_one_finding() {
    let nameless = r#"<message id="M"/>"#.to_owned()
        + &in_process(
            r#"<receiveTask id="A" messageRef="M"/><receiveTask id="B" messageRef="M"/><complexGateway id="G"/>
            <sequenceFlow id="F" sourceRef="A" targetRef="G"/><sequenceFlow id="H" sourceRef="G" targetRef="B"/>"#,
        );
    expect![[r#"
        c7/message-ref `message`: Message `M` needs a `name`, as receive task `A` waits for it
        c7/flow-end `complexGateway`: Camunda 7 does not support complex gateway `G`, so no flow can connect to it
    "#]]
    .assert_eq(&report("c7/", &nameless));
}

#[test]
fn a_schema_error_is_not_repeated() {
    let snippet = in_process(
        r#"<serviceTask id="A" class="C"/><exclusiveGateway id="A"/>
        <intermediateCatchEvent id="B"><timerEventDefiniton/></intermediateCatchEvent>"#,
    );
    assert_eq!(report("c7/", &snippet), "");
}

#[test]
fn a_missing_time_to_live_blocks_only_where_it_is_known_to_be_enforced() {
    let blocks = |version: &str, enforce_ttl| {
        let text = sample(r#"<startEvent id="S" camunda:initiator="me"/>"#);
        let settings = Settings { engine_version: version.parse().ok(), enforce_ttl, ..Settings::default() };
        let found = crate::check(&Model::parse(text), &settings);
        found.iter().find(|finding| finding.code == "c7/ttl-missing").map(|finding| finding.blocks_deploy)
    };
    let all = [blocks("", true), blocks("7.19", true), blocks("7.20", true), blocks("7.20", false)];
    assert_eq!(all, [Some(false), Some(false), Some(true), None]);
}

#[test]
fn setting_the_default_is_safe_only_for_the_last_flow() {
    let bare = r#"<sequenceFlow id="No" sourceRef="G" targetRef="G"/>"#;
    let conditional =
        r#"<sequenceFlow sourceRef="G" targetRef="G"><conditionExpression>${a}</conditionExpression></sequenceFlow>"#;
    let is_safe = |first, second| {
        let model = Model::parse(sample(&format!(r#"<exclusiveGateway id="G"/>{first}{second}"#)));
        findings("c7/implicit-default", &model)[0].fixes[0].is_safe
    };
    assert_eq!((is_safe(conditional, bare), is_safe(bare, conditional)), (true, false));
}

#[test]
fn of_two_flows_without_a_condition_neither_is_the_likelier_default() {
    let is_arbitrary = |code, other: &str| {
        let flow =
            |id, content| format!(r#"<sequenceFlow id="{id}" sourceRef="G" targetRef="G">{content}</sequenceFlow>"#);
        let model =
            Model::parse(sample(&format!(r#"<exclusiveGateway id="G"/>{}{}"#, flow("A", ""), flow("B", other))));
        findings(code, &model)[0].fixes[0].is_arbitrary
    };
    assert!(is_arbitrary("c7/exclusive-condition", ""));
    assert!(!is_arbitrary("c7/implicit-default", "<conditionExpression>${a}</conditionExpression>"));
}

#[test]
fn cron_is_brought_to_six_fields() {
    let start = |cron| {
        format!(
            r#"<startEvent id="S"><timerEventDefinition><timeCycle>{cron}</timeCycle></timerEventDefinition></startEvent>"#
        )
    };
    check_fix("c7/timer", &start("0 0 1 ? * * *"), &start("0 0 1 ? * *"));
    check_fix("c7/timer", &start("30 9 * * *"), &start("0 30 9 * * *"));
    let is_safe = |cron| findings("c7/timer", &Model::parse(sample(&start(cron))))[0].fixes[0].is_safe;
    assert_eq!([is_safe("0 0 1 ? * * *"), is_safe("0 0 1 ? * * 2030")], [true, false]);
}

#[test]
fn a_condition_is_wrapped_with_its_escapes() {
    let flow = |text| {
        format!(
            r#"<task id="A"/><sequenceFlow sourceRef="A" targetRef="A"><conditionExpression>{text}</conditionExpression></sequenceFlow>"#
        )
    };
    check_fix("c7/condition-literal", &flow("a &lt; 1"), &flow("${a &lt; 1}"));
}

#[test]
fn an_inclusive_join_is_no_fix_where_the_awaited_token_ends_elsewhere() {
    let fixes = |after_timer| {
        let ends = [("S", "Fork"), ("Fork", "J"), ("Fork", "Pack"), ("Pack", "J"), ("Late", after_timer)];
        let flows = ends.map(|(from, to)| format!(r#"<sequenceFlow sourceRef="{from}" targetRef="{to}"/>"#)).concat();
        let model = Model::parse(sample(&format!(
            r#"<startEvent id="S" camunda:initiator="me"/><parallelGateway id="Fork"/><parallelGateway id="J"/>
            <userTask id="Pack"/><boundaryEvent id="Late" attachedToRef="Pack"><timerEventDefinition/></boundaryEvent>
            <endEvent id="Dropped"/>{flows}"#
        )));
        findings("flow/deadlock", &model).remove(0).fixes.iter().filter(|fix| fix.title.contains("inclusive")).count()
    };
    assert_eq!((fixes("J"), fixes("Dropped")), (1, 0));
}
