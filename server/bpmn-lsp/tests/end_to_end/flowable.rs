//! A Flowable file from `new` to `run`.

use bpmn_model::sample;
use serde_json::json;

use crate::support::{Project, text};

#[test]
fn a_new_file_is_edited_with_its_engines_names() {
    for prefix in ["flowable", "activiti"] {
        let ops = json!([
            {"op": "add", "kind": "startEvent", "id": "S", "name": "Ordered"},
            {"op": "add", "kind": "userTask", "id": "Pack", "name": "Pack goods", "after": "S"},
            {"op": "set", "id": "Pack", "values": {"flowable:assignee": "kim"}},
        ]);
        let project = Project::new().with("ops.json", ops.to_string());
        assert_eq!(project.run(&format!("new a.bpmn --name Order --target {prefix}")).code, 0);
        let applied = project.run("apply a.bpmn --ops ops.json");
        assert_eq!(applied.code, 0, "{}{}", applied.stdout, applied.stderr);
        let file = project.read("a.bpmn");
        assert!(file.contains(&format!(r#"{prefix}:assignee="kim""#)) && !file.contains("camunda"), "{file}");
        assert!(project.run("check a.bpmn --format json").stdout.contains(r#""profile":"flowable""#));
    }
}

#[test]
fn a_run_has_data_objects_listeners_loops_and_calls_and_names_what_it_passes_over() {
    let file = sample(
        r#"<process id="Order" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
          <dataObject id="Fee" name="fee" itemSubjectRef="xsd:int"><extensionElements><flowable:value>2</flowable:value></extensionElements></dataObject>
          <dataObject id="Lines" name="lines"/>
          <startEvent id="S"/>
          <serviceTask id="Add" flowable:expression="${var:getOrDefault(sum, 0) + line + at}" flowable:resultVariableName="sum">
            <multiInstanceLoopCharacteristics isSequential="true" flowable:collection="lines" flowable:elementVariable="line" flowable:elementIndexVariable="at"/>
          </serviceTask>
          <callActivity id="Call" calledElement="Bill"><extensionElements>
            <flowable:executionListener event="end" expression="${execution.setVariable('billed', true)}"/>
            <flowable:in sourceExpression="${sum + fee}" target="net"/><flowable:out source="gross" target="due"/>
          </extensionElements></callActivity>
          <serviceTask id="Ship" flowable:type="external-worker" flowable:topic="ship" flowable:skipExpression="${late}"/>
          <endEvent id="E"/>
          <sequenceFlow id="F1" sourceRef="S" targetRef="Add"/><sequenceFlow id="F2" sourceRef="Add" targetRef="Call"/>
          <sequenceFlow id="F3" sourceRef="Call" targetRef="Ship"/><sequenceFlow id="F4" sourceRef="Ship" targetRef="E"/>
        </process>
        <process id="Bill">
          <startEvent id="BS"/><scriptTask id="Tax" flowable:resultVariable="gross"><script>${net * 2}</script></scriptTask>
          <sequenceFlow id="F5" sourceRef="BS" targetRef="Tax"/>
        </process>"#,
    );
    let project = Project::new().with("a.bpmn", file);
    let arguments = r#"run a.bpmn --process Order --vars {"lines":[10,20]}"#;
    let end = project.run(&format!("{arguments} --format json")).events().pop().unwrap();
    assert_eq!(text(&end["state"]), "completed", "{end}");
    assert_eq!(end["variables"], json!({"lines": [10, 20], "fee": 2, "sum": 31, "due": 66, "billed": true}));
    let story = project.run(arguments);
    let told = [story.stdout, story.stderr].concat();
    assert!(told.contains("does not play its `flowable:skipExpression`"), "{told}");
}
