//! Settings from files and from the editor, and the actions that write them.

use bpmn_model::sample;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::support::{Editor, Project};

const LABEL: &str = "lint/label-required";

fn nameless() -> String {
    sample(r#"<task id="Pay"/>"#)
}

#[test]
fn the_nearest_files_count_up_to_the_repositorys_root() {
    let project = Project::new()
        .with(".bpmnlintrc", "\u{feff}{\"extends\": \"bpmnlint:recommended\"}")
        .with("a.bpmn", nameless())
        .with("b/bpmn-lsp.toml", "ignore = [\"old\"]\r\nrules.lint = \"warning\"\r\n")
        .with("b/b.bpmn", nameless())
        .with("b/old/b.bpmn", nameless())
        .with("c/.git", "")
        .with("c/c.bpmn", nameless());
    let run = project.run("check --format json");
    assert_eq!(run.found(LABEL), ["a.bpmn error", "b/b.bpmn warning", "c/c.bpmn info"]);
    assert_eq!(run.events().last().unwrap()["files"], 3);
    assert_eq!(project.run("check a.bpmn --format json --no-config").found(LABEL), ["a.bpmn info"]);
    assert_eq!(project.run("check a.bpmn --format json --config b/bpmn-lsp.toml").found(LABEL), ["a.bpmn warning"]);
}

#[test]
fn a_file_that_tells_no_engine_takes_that_of_its_folder() {
    let (plain, flowable) = (sample(r#"<serviceTask id="Pay"/>"#), sample(r#"<task flowable:async="true"/>"#));
    let project = Project::new()
        .with("one/plain.bpmn", &plain)
        .with("one/other.bpmn20.xml", &flowable)
        .with("two/plain.bpmn", &plain)
        .with("two/other.bpmn", &flowable)
        .with("two/third.bpmn", sample(r#"<task camunda:async="true"/>"#));
    let found = |arguments| project.run(&format!("check --format json {arguments}")).found("flowable/implementation");
    assert_eq!([found("."), found("one/plain.bpmn")].map(|it| it.len()), [1, 1]);
    assert!(found("one --no-config").is_empty());
    let platform = |file| project.run(&format!("show {file}")).stdout.lines().next().unwrap().to_owned();
    assert_eq!(
        platform("one/plain.bpmn"),
        r#"platform: profile=flowable because="the other files in its folder are for it""#
    );
    assert_eq!(platform("two/plain.bpmn"), r#"platform: profile=none because="nothing in the file tells an engine""#);
}

#[test]
fn a_bad_setting_is_said_once_with_its_line() {
    let project = Project::new().with("bpmn-lsp.toml", "[rules]\nlnit = \"off\"").with("a.bpmn", "").with("b.bpmn", "");
    let run = project.run("check");
    let expected = "error: bpmn-lsp.toml:2:1: `lnit` is no rule or family; did you mean `lint`?\n";
    assert_eq!((run.code, run.stderr.as_str()), (2, expected));
    assert_eq!(project.run("check --config missing.toml").code, 2);
}

#[test]
fn sarif_and_annotations_keep_users_text_as_text() {
    let text = sample("<task id=\"A\" name=\"50% [a](b) {0}&#10;::error::\"/>");
    let project = Project::new().with("a,b#.bpmn", text).with(".bpmnlintrc", r#"{"rules": {"no-disconnected": 2}}"#);
    let annotations = project.run("check --format github").stdout;
    let expected = "::error file=a%2Cb#.bpmn,line=3,endLine=3,col=2,endColumn=6,title=lint/no-disconnected::a,b#.bpmn:3:2: \
        Task \"50%25 [a](b) {0} ::error::\" is not connected to anything [lint/no-disconnected]";
    assert!(annotations.lines().any(|line| line == expected), "{annotations}");

    let log: Value = serde_json::from_str(&project.run("check --format sarif").stdout).unwrap();
    let results = log["runs"][0]["results"].as_array().unwrap();
    let result = results.iter().find(|result| result["ruleId"] == "lint/no-disconnected").unwrap();
    assert_eq!(result["message"]["text"], r#"Task "50% \[a\](b) {{0}} ::error::" is not connected to anything"#);
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "a%2Cb%23.bpmn");
}

#[test]
fn rule_explains_lists_and_suggests() {
    let project = Project::new();
    assert!(project.run("rule lint/fake-join").stdout.starts_with("# lint/fake-join\n\nFinds an activity"));
    assert_eq!(project.run("rule lint").stdout.lines().count(), 28);
    let run = project.run("rule fake-join");
    assert!(run.code == 2 && run.stderr.contains("did you mean `lint/fake-join`?"));
}

#[test]
fn the_server_follows_a_settings_file_that_nobody_watches() {
    let project = Project::new();
    let (document, settings) = (project.uri("a.bpmn"), project.uri("bpmn-lsp.toml"));
    let mut editor = Editor::start(json!({"capabilities": {}}));
    editor.open(&document, &nameless());
    editor.until_pushed(&document, LABEL, true);
    let project = project.with("bpmn-lsp.toml", "rules.lint = \"off\"");
    editor.until_pushed(&document, LABEL, false);
    let project = project.with("bpmn-lsp.toml", "\nrules.lint = \"of\"");
    let pushed = editor.until_pushed(&settings, "unknown variant", true);
    assert_eq!(pushed["diagnostics"][0]["range"]["start"]["line"], 1);
    std::fs::remove_file(project.path("bpmn-lsp.toml")).unwrap();
    editor.until_pushed(&document, LABEL, true);
}

#[test]
fn a_document_without_a_path_follows_the_first_workspace_folder() {
    let (project, document) = (Project::new().with("bpmn-lsp.toml", "rules.lint = \"off\""), "untitled:a.bpmn");
    let mut editor = Editor::pulling();
    editor.open(document, &nameless());
    assert_eq!(editor.diagnostics(document, LABEL).len(), 1);
    let event = json!({"added": [{"uri": project.uri(""), "name": "project"}], "removed": []});
    editor.notify("workspace/didChangeWorkspaceFolders", json!({"event": event}));
    assert_eq!(editor.diagnostics(document, LABEL).len(), 0);
}

#[test]
fn an_editor_can_hold_diagnostics_back_until_a_save() {
    let document = "untitled:a.bpmn";
    let capabilities = json!({"textDocument": {"diagnostic": {}}});
    let mut editor =
        Editor::start(json!({"capabilities": capabilities, "initializationOptions": {"diagnostics": "on-save"}}));
    editor.open(document, &nameless());
    editor.change(document, [2, 5], [2, 5], " name=\"Pay\"");
    let page = editor.diagnostics(document, LABEL)[0]["codeDescription"]["href"].as_str().map(Url::parse).unwrap();
    assert!(
        std::fs::read_to_string(page.unwrap().to_file_path().unwrap()).unwrap().starts_with("# lint/label-required")
    );
    editor.notify("textDocument/didSave", json!({"textDocument": {"uri": document}}));
    assert_eq!(editor.diagnostics(document, LABEL).len(), 0);
    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"bpmn": {"rules": {"lint": "off"}}}}));
    assert_eq!(editor.diagnostics(document, "lint/").len(), 0);
}

#[test]
fn a_finding_is_ignored_or_its_rule_disabled_at_once_and_any_number_of_times() {
    let project = Project::new().with(".git", "");
    let document = project.uri("models/a.bpmn");
    let mut editor = Editor::pulling();
    editor.open(&document, &sample(r#"<task id="Pay"/><task id="Ship"/>"#));
    let range = editor.diagnostics(&document, LABEL)[0]["range"].clone();
    let params = json!({"textDocument": {"uri": document}, "range": range, "context": {"diagnostics": []}});
    let actions = editor.request("textDocument/codeAction", params);
    let action = |title: &str| actions.as_array().unwrap().iter().find(|action| action["title"] == title).unwrap();
    let comment = &action("Ignore lint/label-required here")["edit"];
    assert_eq!(comment["changes"][&document][0]["newText"], "<!-- bpmn-lsp-ignore lint/label-required -->\n");

    let (ignore, disable) =
        ("Ignore lint/label-required for Pay in bpmn-lsp.toml", "Disable lint/label-required in this project");
    for (title, left) in [(ignore, 1), (ignore, 1), (disable, 0), (disable, 0)] {
        editor.request("workspace/executeCommand", action(title)["command"].clone());
        assert_eq!(editor.diagnostics(&document, LABEL).len(), left);
    }
    expect_test::expect![[r#"
        [[suppressions]]
        paths = ["/models/a.bpmn"]
        elements = ["Pay"]
        rules = ["lint/label-required"]

        [rules]
        "lint/label-required" = "off"
    "#]]
    .assert_eq(&project.read("bpmn-lsp.toml"));
}

#[test]
fn another_servers_settings_leave_ours_alone() {
    let options = json!({"rules": {"lint": "off"}});
    let mut editor =
        Editor::start(json!({"capabilities": Editor::usual_capabilities(), "initializationOptions": options}));
    editor.open("untitled:a", &nameless());
    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"python": {"venv": "env"}}}));
    assert_eq!(editor.diagnostics("untitled:a", LABEL).len(), 0);
    editor.notify("workspace/didChangeConfiguration", json!({"settings": {"rules": {}}}));
    assert_eq!(editor.diagnostics("untitled:a", LABEL).len(), 1);
}

#[test]
fn a_bpmnlintrc_may_have_null_for_its_rules() {
    let project = Project::new().with(".bpmnlintrc", r#"{"extends": "bpmnlint:recommended", "rules": null}"#);
    assert_eq!(project.with("a.bpmn", nameless()).run("check --format json").found(LABEL), ["a.bpmn error"]);
}

#[test]
fn a_baseline_leaves_only_new_findings_also_in_the_editor() {
    let old = sample(r#"<task id="Pay"/><sequenceFlow id="F" sourceRef="Pay" targetRef="Gone"/>"#);
    let project = Project::new().with("models/a.bpmn", &old).with("models/b.bpmn", &old);
    assert_eq!(["check", "check --baseline ci/known.json"].map(|call| project.run(call).code), [1, 2]);
    let project = project.with("ci/known.json", "");
    assert_eq!(project.run("check --write-baseline ci/known.json").code, 0);
    assert_eq!(project.run("check --write-baseline ci/known.json models/a.bpmn").code, 0);
    assert_eq!(project.run("check --write-baseline models/a.bpmn").code, 2);

    let new = old.replace("<task ", "\n\n<task id=\"Ship\"/><task ").replace("Gone", "Lost");
    let project = project.with("models/a.bpmn", &new);
    let run = project.run("check --baseline ci/known.json --format json");
    assert_eq!((run.code, run.found(LABEL), run.found("schema/").len()), (0, vec!["models/a.bpmn info".to_owned()], 0));
    let project = project.with("bpmn-lsp.toml", "baseline = \"ci/known.json\"");
    assert_eq!(["check", "check --no-baseline"].map(|call| project.run(call).code), [0, 1]);

    let (mut editor, document) = (Editor::pulling(), project.uri("models/a.bpmn"));
    editor.open(&document, &new);
    assert_eq!([LABEL, "schema/"].map(|code| editor.diagnostics(&document, code).len()), [1, 0]);
}
