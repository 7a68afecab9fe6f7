use bpmn_model::sample;
use serde_json::{Value, json};
use tower_lsp::lsp_types::Url;

use crate::support::{Editor, Project, Run};

const LABEL: &str = "lint/label-required";

fn nameless() -> String {
    sample(r#"<task id="Pay"/>"#)
}

/// The file and severity of each finding whose code starts with `prefix`.
fn found(run: &Run, prefix: &str) -> Vec<String> {
    let events =
        run.events().into_iter().filter(|event| event["code"].as_str().is_some_and(|it| it.starts_with(prefix)));
    events.map(|it| format!("{} {}", it["file"].as_str().unwrap(), it["severity"].as_str().unwrap())).collect()
}

fn uri(project: &Project, name: &str) -> String {
    Url::from_file_path(project.path(name)).unwrap().into()
}

/// Waits until the diagnostics pushed for `uri` hold `code` or do not.
fn until_pushed(editor: &mut Editor, uri: &str, code: &str, is_wanted: bool) -> Value {
    loop {
        let pushed = editor.received("textDocument/publishDiagnostics");
        if pushed["uri"] == uri && pushed["diagnostics"].to_string().contains(code) == is_wanted {
            return pushed;
        }
    }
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
    let mut findings = found(&run, LABEL);
    findings.iter_mut().for_each(|finding| *finding = finding.replace('\\', "/"));
    assert_eq!(findings, ["a.bpmn error", "b/b.bpmn warning", "c/c.bpmn info"]);
    assert_eq!(run.events().last().unwrap()["files"], 3);
    assert_eq!(found(&project.run("check a.bpmn --format json --no-config"), LABEL), ["a.bpmn info"]);
    assert_eq!(found(&project.run("check a.bpmn --format json --config b/bpmn-lsp.toml"), LABEL), ["a.bpmn warning"]);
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
    let (document, settings) = (uri(&project, "a.bpmn"), uri(&project, "bpmn-lsp.toml"));
    let mut editor = Editor::start(json!({"capabilities": {}}));
    editor.open(&document, &nameless());
    until_pushed(&mut editor, &document, LABEL, true);
    let project = project.with("bpmn-lsp.toml", "rules.lint = \"off\"");
    until_pushed(&mut editor, &document, LABEL, false);
    let project = project.with("bpmn-lsp.toml", "\nrules.lint = \"of\"");
    let pushed = until_pushed(&mut editor, &settings, "unknown variant", true);
    assert_eq!(pushed["diagnostics"][0]["range"]["start"]["line"], 1);
    std::fs::remove_file(project.path("bpmn-lsp.toml")).unwrap();
    until_pushed(&mut editor, &document, LABEL, true);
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
fn a_finding_can_be_ignored_or_its_rule_disabled() {
    let project = Project::new().with(".git", "");
    let document = uri(&project, "models/a.bpmn");
    let workspace = json!({"workspaceEdit": {"documentChanges": true, "resourceOperations": ["create"]}});
    let mut editor =
        Editor::start(json!({"capabilities": {"workspace": workspace, "textDocument": {"diagnostic": {}}}}));
    editor.open(&document, &nameless());
    let range = editor.diagnostics(&document, LABEL)[0]["range"].clone();
    let mut edit_of = |title: &str| {
        let params = json!({"textDocument": {"uri": document}, "range": range, "context": {"diagnostics": []}});
        let actions = editor.request("textDocument/codeAction", params);
        actions.as_array().unwrap().iter().find(|action| action["title"] == title).unwrap()["edit"].clone()
    };
    let comment = edit_of("Ignore lint/label-required here");
    assert_eq!(comment["documentChanges"][0]["edits"][0]["newText"], "<!-- bpmn-lsp-ignore lint/label-required -->\n");
    let creation = edit_of("Disable lint/label-required in this project");
    assert_eq!(creation["documentChanges"][0]["uri"], uri(&project, "bpmn-lsp.toml"));
    assert_eq!(creation["documentChanges"][1]["edits"][0]["newText"], "[rules]\n\"lint/label-required\" = \"off\"\n");

    let project = project.with("bpmn-lsp.toml", "# Ours\nprofile = \"none\"\n");
    let entry =
        &edit_of("Ignore lint/label-required for Pay in bpmn-lsp.toml")["changes"][uri(&project, "bpmn-lsp.toml")][0];
    assert_eq!(entry["range"]["start"], json!({"line": 2, "character": 0}));
    assert!(entry["newText"].as_str().unwrap().contains(r#"paths = ["/models/a.bpmn"]"#));
}

#[cfg(unix)]
mod validators {
    use super::*;

    /// Its validator objects to a task without a name.
    fn project() -> Project {
        let script = r#"touch ran; grep -q '<task id="Pay"/>' && echo '{"code": "name", "message": "No", "element": "Pay"}'; true"#;
        with_script(script, 60.0)
    }

    fn with_script(script: &str, timeout: f64) -> Project {
        let settings = format!("[[validators]]\nname = \"own\"\ncommand = [\"sh\", \"own.sh\"]\ntimeout = {timeout}");
        Project::new().with("bpmn-lsp.toml", settings).with("own.sh", script).with("a.bpmn", nameless())
    }

    #[test]
    fn they_run_only_with_the_flag() {
        let project = project();
        let run = project.run("check --format json");
        assert!(found(&run, "own/").is_empty() && !project.path("ran").exists());
        assert!(run.stderr.starts_with("note: bpmn-lsp.toml:2:8: validators do not run"), "{}", run.stderr);
        let run = project.run("check --format json --allow-validators");
        assert_eq!((found(&run, "own/name"), run.code, run.stderr.as_str()), (vec!["a.bpmn error".into()], 1, ""));
    }

    #[test]
    fn one_that_gives_no_answer_is_an_error() {
        let cases = [
            ("sleep 600", 0.05, "took more than 0.05 s"),
            ("echo broken >&2; exit 3", 60.0, "3): broken"),
            ("echo hello", 60.0, "is not findings"),
            ("head -c 20000000 /dev/zero", 60.0, "more than 16 MB"),
        ];
        for (script, timeout, expected) in cases {
            let run = with_script(script, timeout).run("check --allow-validators");
            assert!(run.code == 1 && run.stdout.contains(expected), "{}", run.stdout);
        }
    }

    #[test]
    fn a_new_error_or_no_answer_blocks_an_edit() {
        let objects = r#"grep -q Bribe && echo '{"message": "Not that"}'; true"#;
        for (script, name, code) in [(objects, "Ship", 0), (objects, "Bribe", 1), ("exit 3", "Ship", 1)] {
            let ops = json!([{"op": "add", "kind": "task", "after": "Pay", "name": name}]).to_string();
            let run = with_script(script, 60.0).pipe("apply a.bpmn --ops - --allow-validators", &ops);
            assert_eq!(run.code, code, "{run:?}");
        }
    }

    #[test]
    fn the_server_runs_them_on_save_if_it_was_started_with_trust() {
        let project = project();
        let document = uri(&project, "a.bpmn");
        let mut untrusting = Editor::start(json!({"capabilities": {}}));
        untrusting.notify("workspace/didChangeConfiguration", json!({"settings": {"bpmn": {"allowValidators": true}}}));
        untrusting.open(&document, &nameless());
        until_pushed(&mut untrusting, &uri(&project, "bpmn-lsp.toml"), "validators do not run", true);
        assert!(!project.path("ran").exists());

        let mut editor = Editor::start(json!({"capabilities": {}, "initializationOptions": {"allowValidators": true}}));
        editor.open(&document, &nameless());
        until_pushed(&mut editor, &document, "own/name", true);
        editor.change(&document, [2, 5], [2, 5], " name=\"Pay\"");
        assert!(until_pushed(&mut editor, &document, LABEL, false).to_string().contains("own/name"));
        editor.notify("textDocument/didSave", json!({"textDocument": {"uri": document}}));
        until_pushed(&mut editor, &document, "own/name", false);
    }
}
