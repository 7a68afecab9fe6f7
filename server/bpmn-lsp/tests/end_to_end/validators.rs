//! A project's own checks. They are shell scripts here.

use bpmn_model::sample;
use serde_json::{Value, json};

use crate::support::{Editor, Project};

const LABEL: &str = "lint/label-required";
const OBJECTS_TO_BRIBES: &str = r#"grep -q Bribe && echo '{"message": "Not that"}'; true"#;

fn nameless() -> String {
    sample(r#"<task id="Pay"/>"#)
}

fn adding(name: &str) -> Value {
    json!([{"op": "add", "kind": "task", "after": "Pay", "name": name}])
}

/// Its validator objects to a task without a name.
fn project() -> Project {
    let script =
        r#"touch ran; grep -q '<task id="Pay"/>' && echo '{"code": "name", "message": "No", "element": "Pay"}'; true"#;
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
    assert!(run.found("own/").is_empty() && !project.path("ran").exists());
    assert!(run.stderr.starts_with("note: bpmn-lsp.toml:2:8: validators do not run"), "{}", run.stderr);
    let run = project.run("check --format json --allow-validators");
    assert_eq!((run.found("own/name"), run.code, run.stderr.as_str()), (vec!["a.bpmn error".into()], 1, ""));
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
    for (script, reason) in [(OBJECTS_TO_BRIBES, "Not that"), ("exit 3", "validator/failed")] {
        let project = with_script(script, 60.0);
        let run = project.pipe("apply a.bpmn --ops - --allow-validators", &adding("Bribe").to_string());
        assert!(
            run.code == 1 && run.stderr.starts_with("error[E_VALIDATION]") && run.stderr.contains(reason),
            "{run:?}"
        );
        assert_eq!(project.read("a.bpmn"), nameless());
    }
}

#[test]
fn an_error_that_is_forced_or_was_there_before_blocks_nothing() {
    let project = with_script(OBJECTS_TO_BRIBES, 60.0);
    for (name, flags, is_reported) in [("Ship", "", false), ("Bribe", "--force", true), ("Bill", "", false)] {
        let run = project.pipe(&format!("apply a.bpmn --ops - --allow-validators {flags}"), &adding(name).to_string());
        assert_eq!((run.code, run.stdout.contains("Not that")), (0, is_reported), "{run:?}");
        assert!(project.read("a.bpmn").contains(name));
    }
}

#[test]
fn they_block_an_edit_in_the_editor_too_also_of_a_document_that_is_not_saved() {
    let project = with_script(OBJECTS_TO_BRIBES, 60.0);
    let options = json!({"allowValidators": true});
    let mut editor =
        Editor::start(json!({"rootUri": project.uri(""), "capabilities": {}, "initializationOptions": options}));
    for uri in [&project.uri("a.bpmn"), "untitled:b"] {
        editor.open(uri, &nameless());
        let mut apply = |name| editor.command("bpmn.apply", json!({"uri": uri, "ops": adding(name), "dryRun": true}));
        assert_eq!(apply("Bribe")["error"]["data"]["code"], "E_VALIDATION");
        assert_eq!(apply("Ship")["result"]["report"]["ok"], true);
    }
}

#[test]
fn the_server_runs_them_on_save_if_it_was_started_with_trust() {
    let project = project();
    let document = project.uri("a.bpmn");
    let mut untrusting = Editor::start(json!({"capabilities": {}}));
    untrusting.notify("workspace/didChangeConfiguration", json!({"settings": {"bpmn": {"allowValidators": true}}}));
    untrusting.open(&document, &nameless());
    untrusting.until_pushed(&project.uri("bpmn-lsp.toml"), "validators do not run", true);
    assert!(!project.path("ran").exists());

    let mut editor = Editor::start(json!({"capabilities": {}, "initializationOptions": {"allowValidators": true}}));
    editor.open(&document, &nameless());
    editor.until_pushed(&document, "own/name", true);
    editor.change(&document, [2, 5], [2, 5], " name=\"Pay\"");
    assert!(editor.until_pushed(&document, LABEL, false).to_string().contains("own/name"));
    editor.notify("textDocument/didSave", json!({"textDocument": {"uri": document}}));
    editor.until_pushed(&document, "own/name", false);
}
