//! Files of test cases, in `check` and in the server.

use serde_json::{Value, json};

use crate::support::{Editor, Project, after};

const ORDER: &str = r#"<process id="order" isExecutable="true"><startEvent id="Start"/>
<serviceTask id="Ship"><extensionElements><zeebe:taskDefinition type="ship-goods"/></extensionElements></serviceTask>
<endEvent id="End"/>
<sequenceFlow id="F1" sourceRef="Start" targetRef="Ship"/><sequenceFlow id="F2" sourceRef="Ship" targetRef="End"/></process>"#;

const CASES: &str = r#"{"testCases": [{"name": "Waits", "instructions": [
{"type": "CREATE_PROCESS_INSTANCE", "processDefinitionSelector": {"processDefinitionId": "order"}},
{"type": "ASSERT_ELEMENT_INSTANCE", "processInstanceSelector": {"processDefinitionId": "order"},
 "elementSelector": {"elementId": "Ship"}, "state": "IS_ACTIVE"},
{"type": "MOCK_JOB_WORKER_THROW_BPMN_ERROR", "jobType": "ship-goods", "errorCode": "LOST"}]}]}"#;
const FILE: &str = "test/my cases.json";

fn project() -> Project {
    Project::new().with("bpmn-lsp.toml", "").with("main/order.bpmn", bpmn_model::sample(ORDER))
}

fn editor_in(project: &Project, open: &[&str]) -> Editor {
    let mut editor = Editor::start(json!({"rootUri": project.uri(""), "capabilities": Editor::usual_capabilities()}));
    open.iter().for_each(|name| editor.open(&project.uri(name), &project.read(name)));
    editor
}

#[test]
fn check_finds_and_mends_a_slip_and_passes_over_other_json() {
    let others = [("package.json", "{,"), ("report.json", r#"{"suite": {"testCases": [1]}}"#)];
    let project = others.iter().fold(project(), |project, (name, text)| project.with(name, text));
    let project = project.with("test/a.json", CASES.replace("ship-goods", "ship_goods"));
    for paths in ["", "test/a.json"] {
        let run = project.run(&format!("check {paths} --format json"));
        assert_eq!(run.found("test/"), ["test/a.json warning"]);
        assert!(others.iter().all(|(name, _)| !run.stdout.contains(name)));
    }
    project.run("check test/a.json --fix --unsafe-fixes");
    assert_eq!(project.read("test/a.json"), CASES);
}

#[test]
fn names_lead_to_the_model_and_follow_a_rename_from_either_side() {
    let project = project().with(FILE, CASES).with("package.json", "{\"a\": ");
    let (order, cases, model) = (project.uri("main/order.bpmn"), project.uri(FILE), project.read("main/order.bpmn"));
    let mut editor = editor_in(&project, &["main/order.bpmn", FILE, "package.json"]);
    for (in_model, in_cases, count) in [("id=\"or", ": \"or", 2), ("id=\"Sh", ": \"Sh", 1), ("\"ship", "\"ship", 1)] {
        let (here, there) = (after(&order, &model, in_model), after(&cases, CASES, in_cases));
        let edit = editor.request("textDocument/rename", here.clone());
        assert_eq!(edit["changes"][&cases].as_array().map(Vec::len), Some(count), "{in_model}");
        assert_eq!(editor.request("textDocument/rename", there.clone()), edit);
        assert_eq!(editor.request("textDocument/definition", there)[0]["uri"], order);
        assert!(editor.request("textDocument/references", here).to_string().contains(&cases));
    }

    assert_eq!(editor.diagnostics(&cases, ""), [] as [Value; 0]);
    editor.change(&order, [0, 0], [99, 0], &model.replace("Ship", "Send"));
    assert_eq!(editor.diagnostics(&cases, "")[0]["message"], "`order` has no element `Ship`");
    assert_eq!(editor.diagnostics(&project.uri("package.json"), ""), [] as [Value; 0]);
}

#[test]
fn an_action_drafts_what_the_test_files_do_not_reach() {
    let draft = |project: &Project, open: &[&str]| {
        let (mut editor, order) = (editor_in(project, open), project.uri("main/order.bpmn"));
        let at = after(&order, &project.read("main/order.bpmn"), "<process")["position"].take();
        let params =
            json!({"textDocument": {"uri": order}, "range": {"start": at, "end": at}, "context": {"diagnostics": []}});
        let actions = editor.request("textDocument/codeAction", params);
        let action = actions.as_array().unwrap().iter().find(|it| it["title"] == "Draft test cases").unwrap();
        editor.request("workspace/executeCommand", action["command"].clone());
        editor
    };
    let message =
        |project: &Project| draft(project, &["main/order.bpmn"]).received("window/showMessage")["message"].take();
    let new = project();
    assert_eq!(message(&new), "Added 1 case to main/order.test.json.");
    assert_eq!(message(&new), "Added 0 cases to main/order.test.json.");
    assert_eq!(new.run("test").code, 0);
    assert_eq!(new.run("check --format json").found("test/"), [""; 0]);

    let old = project().with(FILE, CASES);
    let edit = draft(&old, &["main/order.bpmn", FILE]).received("workspace/applyEdit");
    assert!(edit["edit"]["changes"][old.uri(FILE)].to_string().contains("Ends at End"));
    assert_eq!(message(&old), format!("Added 1 case to {FILE}."));
}
