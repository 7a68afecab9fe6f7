use serde_json::json;

use crate::support::{Editor, Project, fixture};

const URI: &str = "untitled:order.bpmn";

fn with_stale_entry(text: &str) -> String {
    text.replacen("</bpmn:outgoing>", "</bpmn:outgoing>\n      <bpmn:outgoing>Gone</bpmn:outgoing>", 1)
}

#[test]
fn fix_applies_safe_fixes_and_reports_what_is_left() {
    let clean = fixture("order-c7.bpmn");
    let unimplemented = clean.replace(r#" camunda:type="external" camunda:topic="charge-card""#, "");
    let project = Project::new().with("order.bpmn", with_stale_entry(&unimplemented));
    let saved = || std::fs::read_to_string(project.path("order.bpmn")).unwrap();

    let run = project.run("check --fix --format json");
    let fix = json!({"code": "schema/dangling-reference", "title": "Remove what refers to `Gone`", "element": "Event_OrderPlaced"});
    assert_eq!(run.events()[1], json!({"seq": 1, "type": "file:fixed", "file": "order.bpmn", "fixes": [fix]}));
    assert_eq!((run.code, saved()), (1, unimplemented));

    let run = project.run("check --fix --unsafe-fixes");
    assert_eq!(
        (run.code, run.stdout.as_str(), saved()),
        (0, "Checked 1 file: no errors, no warnings. Applied 1 fix.\n", clean)
    );
}

#[test]
fn diff_shows_the_change_and_writes_nothing() {
    let stale = with_stale_entry(&fixture("order-c7.bpmn"));
    let project = Project::new().with("order.bpmn", &stale);
    let run = project.run("check --diff");
    let changed: Vec<_> = run.stdout.lines().filter(|line| line.starts_with(['+', '-'])).collect();
    assert_eq!(
        (run.code, changed),
        (1, vec!["--- order.bpmn", "+++ order.bpmn", "-      <bpmn:outgoing>Gone</bpmn:outgoing>"])
    );
    assert_eq!(std::fs::read_to_string(project.path("order.bpmn")).unwrap(), stale);
}

#[test]
fn fixing_stdin_leaves_stdout_to_the_file() {
    let run = Project::new().pipe("check - --fix", &with_stale_entry(&fixture("order-c7.bpmn")));
    assert_eq!(run.stdout, fixture("order-c7.bpmn"));
    assert!(run.stderr.contains("Applied 1 fix"), "{}", run.stderr);
}

#[test]
fn a_client_that_cannot_resolve_gets_fix_all_as_an_edit_and_refactorings_as_commands() {
    let mut editor = Editor::pulling();
    editor.open(URI, &with_stale_entry(&fixture("order-c7.bpmn")));
    let at_task = json!({"line": 7, "character": 8});
    let mut ask = |kind: &str| {
        let context = json!({"diagnostics": [], "only": [kind]});
        let params =
            json!({"textDocument": {"uri": URI}, "range": {"start": at_task, "end": at_task}, "context": context});
        editor.request("textDocument/codeAction", params)[0].take()
    };
    assert_eq!(ask("source.fixAll")["edit"]["changes"][URI][0]["newText"], "");

    let command = ask("refactor.rewrite.type")["command"].take();
    editor.command(command["command"].as_str().unwrap(), command["arguments"][0].clone());
    assert!(editor.received("workspace/applyEdit").to_string().contains("bpmn:userTask"));
}
