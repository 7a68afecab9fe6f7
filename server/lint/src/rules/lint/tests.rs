use bpmn_model::{Model, sample, sample_diagram};
use expect_test::expect;

use crate::testing::check_fix;
use crate::{Bpmnlintrc, Settings};

/// The codes and elements reported by default, or under `bpmnlint:all`, apart from labels and the drawing.
fn found(is_configured: bool, snippet: &str) -> String {
    let mut settings = Settings::default();
    if is_configured {
        Bpmnlintrc::parse(r#"{"extends": "bpmnlint:all"}"#).unwrap().apply(&mut settings);
    }
    settings.severities.extend(["lint/label-required", "lint/no-bpmndi", "flow"].map(|code| (code.to_owned(), None)));
    let findings = crate::check(&Model::parse(sample(snippet)), &settings).into_iter();
    findings.filter_map(|it| Some(format!("{} {}\n", it.code.strip_prefix("lint/")?, it.element?))).collect()
}

const PATH: &str = r#"<startEvent id="S"/><task id="T"/><endEvent id="E"/>
    <sequenceFlow id="F1" sourceRef="S" targetRef="T"/><sequenceFlow id="F2" sourceRef="T" targetRef="E"/>"#;

#[test]
fn legal_oddities_pass() {
    let oddities = [
        r#"<boundaryEvent id="B" attachedToRef="T"><compensateEventDefinition/></boundaryEvent>
           <task id="Undo" isForCompensation="true"/><association id="A" sourceRef="B" targetRef="Undo"/>"#,
        r#"<subProcess id="X" triggeredByEvent="true">
             <startEvent id="XS"><timerEventDefinition/></startEvent><endEvent id="XE"/>
             <sequenceFlow id="XF" sourceRef="XS" targetRef="XE"/></subProcess>"#,
        r#"<adHocSubProcess id="X" isForCompensation="true"><task id="Loose"/></adHocSubProcess>"#,
        r#"<intermediateCatchEvent id="In"><linkEventDefinition name="l"/></intermediateCatchEvent>
           <intermediateThrowEvent id="Out"><linkEventDefinition name="l"/></intermediateThrowEvent>
           <sequenceFlow id="L" sourceRef="In" targetRef="Out"/>"#,
    ];
    for oddity in oddities {
        assert_eq!(found(true, &format!("{PATH}{oddity}")), "", "{oddity}");
    }
    let nested = format!(r#"<subProcess id="Outer">{PATH}{}</subProcess>"#, oddities[0]);
    assert!(!found(true, &nested).contains(" B\n"));
}

#[test]
fn one_fault_is_one_finding_unless_a_configuration_asks_for_all() {
    let faults = [
        format!(r#"{PATH}<task id="Lone"/>"#),
        format!(r#"{PATH}<callActivity id="Lone"/>"#),
        format!(r#"{PATH}<sequenceFlow id="Again" sourceRef="T" targetRef="E"/>"#),
        PATH.replace(r#"<startEvent id="S"/>"#, r#"<task id="S"/>"#),
        r#"<process id="Empty"/>"#.to_owned(),
    ];
    assert!(faults.iter().all(|fault| found(false, fault).lines().count() == 1));
    expect![[r#"
        no-disconnected Lone
        no-implicit-start Lone
        no-implicit-end Lone

        no-implicit-start Lone
        no-implicit-end Lone

        no-implicit-split T
        no-duplicate-sequence-flows T
        fake-join E
        no-duplicate-sequence-flows E
        no-duplicate-sequence-flows Again

        start-event-required P
        no-implicit-start S

        start-event-required Empty
        end-event-required Empty
    "#]]
    .assert_eq(&faults.map(|fault| found(true, &fault)).join("\n"));
}

#[test]
fn a_mistyped_flow_end_leaves_no_node_unconnected() {
    assert_eq!(found(false, &PATH.replace(r#"targetRef="T""#, r#"targetRef="Typo""#)), "");
}

#[test]
fn an_error_that_only_an_extension_uses_is_used() {
    let snippet = r#"<error id="Failed" name="failed"/><process id="P"><serviceTask id="T"><extensionElements>
        <camunda:errorEventDefinition errorRef="Failed" expression="${true}"/></extensionElements></serviceTask></process>"#;
    assert!(!found(true, snippet).contains("global"));
}

#[test]
fn shapes_that_touch_overlap_but_a_boundary_event_may_sit_on_its_host() {
    let diagram = sample_diagram("P", "A 0 0 100 80; B 30 62 36 36; C 200 0 100 80; D2 300 0 100 80");
    let snippet =
        format!(r#"<task id="A"/><boundaryEvent id="B" attachedToRef="A"/><task id="C"/><task id="D2"/>{diagram}"#);
    let found = found(true, &snippet);
    assert_eq!(
        found.lines().filter_map(|it| it.strip_prefix("no-overlapping-elements ")).collect::<Vec<_>>(),
        ["C", "D2"]
    );
}

#[test]
fn a_duplicate_flow_goes_with_its_list_entries() {
    check_fix(
        "lint/no-duplicate",
        r#"<task id="A"><outgoing>F</outgoing><outgoing>G</outgoing></task><task id="B"/><sequenceFlow id="F" sourceRef="A" targetRef="B"/><sequenceFlow id="G" sourceRef="A" targetRef="B"/>"#,
        r#"<task id="A"><outgoing>F</outgoing></task><task id="B"/><sequenceFlow id="F" sourceRef="A" targetRef="B"/>"#,
    );
}
