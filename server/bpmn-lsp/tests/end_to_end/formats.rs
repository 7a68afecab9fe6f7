//! Files that are not BPMN go through `check` and the server as BPMN does.

use bpmn_model::sample;
use serde_json::{Value, json};

use crate::support::{Editor, Project, after};

const MISSPELT: &str = r#"<definitions xmlns="urn:dmn" id="Fees" name="Fees" namespace="urn:fees"/>"#;
const FORM: &str = r#"{"id": "ask", "components": [{"type": "number", "key": "amount"}]}"#;

fn project() -> Project {
    Project::new()
        .with("fees.dmn", MISSPELT)
        .with("ask.form", FORM.replace("}]", "},]"))
        .with("window.form", "<form/>")
        .with(".hidden/fees.dmn", MISSPELT)
}

#[test]
fn check_takes_each_format_and_passes_over_other_tools_files() {
    let project = project();
    let run = project.run("check --format json");
    assert_eq!([run.found("dmn/root"), run.found("json/syntax")], [["fees.dmn error"], ["ask.form error"]]);
    assert_eq!((run.code, &run.events().last().unwrap()["files"]), (1, &json!(2)));
    assert_eq!(project.pipe("check - --format json", &bpmn_decision::sample("")).found("schema/"), [""; 0]);
}

#[test]
fn fixes_settings_comments_and_the_baseline_apply() {
    let project = project();
    assert_eq!(project.run("check --write-baseline known.json").code, 0);
    assert_eq!(project.run("check --baseline known.json").code, 0);
    let project = project.with("bpmn-lsp.toml", "[rules]\njson = \"off\"\n\"dmn/root\" = \"info\"");
    assert_eq!(project.run("check --format json").found(""), ["fees.dmn info"]);
    let project = project.with("quiet.dmn", format!("<!-- bpmn-lsp-ignore-file dmn/root -->{MISSPELT}"));
    assert_eq!(project.run("check quiet.dmn --format json").found(""), [""; 0]);
    assert_eq!(project.run("check fees.dmn --no-config --fix --unsafe-fixes").code, 0);
    assert!(project.read("fees.dmn").contains("DMN/20191111"));
}

#[test]
fn one_named_file_sees_what_it_uses_up_to_the_root_of_its_project() {
    let task = r#"<userTask id="Ask" camunda:formRef="ask"/>"#;
    let project = Project::new().with("flows/order.bpmn", sample(task)).with("forms/ask.form", FORM);
    let knows_the_field =
        |project: &Project| project.run("show flows/order.bpmn --variables").stdout.contains("amount");
    assert!(!knows_the_field(&project));
    assert!(knows_the_field(&project.with("bpmn-lsp.toml", "")));
}

#[test]
fn the_server_checks_and_fixes_them_and_leaves_json_to_the_editor() {
    let project = project();
    let (fees, ask, window) = (project.uri("fees.dmn"), project.uri("ask.form"), project.uri("window.form"));
    let mut editor = Editor::pulling();
    for (uri, name) in [(&fees, "fees.dmn"), (&ask, "ask.form"), (&window, "window.form")] {
        editor.open(uri, &project.read(name));
    }
    let counts =
        [(&fees, "dmn/root"), (&ask, "json/"), (&window, "")].map(|(uri, code)| editor.diagnostics(uri, code).len());
    assert_eq!(counts, [1, 1, 0]);

    let range = editor.diagnostics(&fees, "")[0]["range"].take();
    let asked = json!({"textDocument": {"uri": fees}, "range": range, "context": {"diagnostics": []}});
    assert_eq!(editor.request("textDocument/codeAction", asked)[0]["title"], "Use the DMN namespace");

    let asked = json!({"textDocument": {"uri": ask}, "options": {"tabSize": 2, "insertSpaces": true}});
    assert_eq!(editor.request("textDocument/formatting", asked.clone()), Value::Null);
    assert_eq!(editor.request("textDocument/foldingRange", asked), Value::Null);
    assert_eq!(editor.request("textDocument/completion", after(&ask, FORM, "{")), json!([]));
}
