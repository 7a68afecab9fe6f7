//! A project of all kinds of file is clean, and a slip in any one of them is found.

use bpmn_decision::sample_table;
use bpmn_model::sample;

use crate::support::{Project, text};

const ORDER: &str = r#"<process id="order" isExecutable="true">
<startEvent id="Start"><extensionElements><zeebe:formDefinition formId="request"/></extensionElements></startEvent>
<businessRuleTask id="Rate"><extensionElements><zeebe:calledDecision decisionId="risk" resultVariable="rating"/></extensionElements></businessRuleTask>
<exclusiveGateway id="Safe" default="No"/>
<callActivity id="Call"><extensionElements><zeebe:calledElement processId="shipping"/></extensionElements></callActivity>
<endEvent id="Sent"/><endEvent id="Refused"/>
<sequenceFlow id="F1" sourceRef="Start" targetRef="Rate"/><sequenceFlow id="F2" sourceRef="Rate" targetRef="Safe"/>
<sequenceFlow id="Yes" sourceRef="Safe" targetRef="Call"><conditionExpression>=rating = "low" and speed = "express"</conditionExpression></sequenceFlow>
<sequenceFlow id="No" sourceRef="Safe" targetRef="Refused"/><sequenceFlow id="F3" sourceRef="Call" targetRef="Sent"/>
</process>"#;

const SHIPPING: &str = r#"<process id="shipping" isExecutable="true"><startEvent id="Start"/><endEvent id="End"/>
<serviceTask id="Book" zeebe:modelerTemplate="shop.rest" zeebe:modelerTemplateVersion="1"><extensionElements>
<zeebe:taskDefinition type="rest:1"/><zeebe:ioMapping>
<zeebe:input source="https://carrier.example/parcels" target="url"/><zeebe:input source="={to: address}" target="body"/>
</zeebe:ioMapping></extensionElements></serviceTask>
<sequenceFlow id="F1" sourceRef="Start" targetRef="Book"/><sequenceFlow id="F2" sourceRef="Book" targetRef="End"/>
</process>"#;

const FORM: &str = r#"{"id": "request", "type": "default", "components": [
{"type": "number", "key": "amount"},
{"type": "radio", "key": "speed", "values": [{"value": "express"}, {"value": "pickup"}]},
{"type": "textarea", "key": "address", "conditional": {"hide": "=speed = \"pickup\""}}]}"#;

const TEMPLATE: &str = r#"{"$schema": "https://unpkg.com/@camunda/zeebe-element-templates-json-schema/resources/schema.json",
"id": "shop.rest", "name": "REST call", "version": 1, "appliesTo": ["bpmn:ServiceTask"], "properties": [
{"type": "Hidden", "value": "rest:1", "binding": {"type": "zeebe:taskDefinition", "property": "type"}},
{"label": "URL", "type": "String", "constraints": {"notEmpty": true}, "binding": {"type": "zeebe:input", "name": "url"}},
{"label": "Body", "type": "Text", "feel": "required", "binding": {"type": "zeebe:input", "name": "body"}}]}"#;
const TEMPLATE_FILE: &str = ".camunda/element-templates/rest.json";

const CASES: &str = r#"{"testCases": [{"name": "A small order is sent", "instructions": [
{"type": "CREATE_PROCESS_INSTANCE", "processDefinitionSelector": {"processDefinitionId": "order"},
 "variables": {"amount": 5, "speed": "express", "address": "Quay 1"}},
{"type": "COMPLETE_JOB", "jobSelector": {"elementId": "Book"}},
{"type": "ASSERT_PROCESS_INSTANCE", "processInstanceSelector": {"processDefinitionId": "order"}, "state": "IS_COMPLETED"}]}]}"#;

fn project() -> Project {
    let risk = sample_table("risk", "UNIQUE", "amount => level\n< 100 => \"low\"\n>= 100 => \"high\"");
    // The models have neither labels nor a drawing.
    Project::new()
        .with("bpmn-lsp.toml", "profile = 'c8'\n[rules]\nlint = 'off'\nlayout = 'off'\n")
        .with("order.bpmn", sample(ORDER))
        .with("shipping.bpmn", sample(SHIPPING))
        .with("risk.dmn", bpmn_decision::sample(&risk))
        .with("request.form", FORM)
        .with(TEMPLATE_FILE, TEMPLATE)
        .with("order.test.json", CASES)
}

fn findings(project: &Project) -> Vec<String> {
    let found = project.run("check --format json").events().into_iter().filter(|event| event["code"].is_string());
    found.map(|it| format!("{} {}", text(&it["file"]).replace('\\', "/"), text(&it["code"]))).collect()
}

#[test]
fn a_sound_project_is_clean_and_passes_its_test() {
    assert_eq!(findings(&project()), [""; 0]);
    assert_eq!(project().run("test").code, 0);
}

#[test]
fn a_slip_in_any_one_file_is_found() {
    let broken_template = format!("{TEMPLATE_FILE} template/broken");
    let slips = [
        ("order.bpmn", "\"request\"", "\"reqest\"", "order.bpmn workspace/missing-form"),
        ("order.bpmn", "\"express\"", "\"Express\"", "order.bpmn data/type"),
        ("shipping.bpmn", "to: address", "to: adress", "order.bpmn data/not-passed"),
        ("shipping.bpmn", "https://carrier.example/parcels", "", "shipping.bpmn template/invalid-value"),
        ("risk.dmn", ">= 100", "> 100", "risk.dmn dmn/gap"),
        ("risk.dmn", "amount", "amuont", "order.bpmn data/unknown-variable"),
        ("request.form", "\"amount\"", "\"amuont\"", "order.bpmn data/unknown-variable"),
        ("request.form", "\"express\"", "\"fast\"", "order.bpmn data/type"),
        ("request.form", "=speed =", "=speed &&", "request.form form/syntax"),
        ("request.form", "\"amount\"}", "\"amount\",}", "request.form json/syntax"),
        (TEMPLATE_FILE, "zeebe:input", "zeebe:inptu", &broken_template),
        ("order.test.json", "Book", "Boko", "order.test.json test/unknown-name"),
    ];
    for (file, right, wrong, expected) in slips {
        let project = project();
        let slipped = project.read(file).replace(right, wrong);
        let found = findings(&project.with(file, slipped));
        assert!(found.iter().any(|it| it == expected), "{wrong} in {file}: {found:?}");
    }
}
