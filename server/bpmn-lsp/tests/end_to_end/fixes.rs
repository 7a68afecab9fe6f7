//! `check --fix`, `check --diff`, and the same fixes in an editor.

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
    let saved = || project.read("order.bpmn");

    let run = project.run("check --fix --format json");
    let fix = json!({"code": "schema/dangling-reference", "title": "Remove what refers to `Gone`", "element": "Event_OrderPlaced"});
    assert_eq!(run.events()[1], json!({"seq": 1, "type": "file:fixed", "file": "order.bpmn", "fixes": [fix]}));
    assert_eq!((run.code, saved()), (1, unimplemented));

    let run = project.run("check --fix --unsafe-fixes");
    assert_eq!((run.code, saved()), (0, clean));
    expect_test::expect![[r#"
        order.bpmn: fixed[c7/implementation]: Make it an external task (Activity_ChargeCard)

        Checked 1 file: no errors, no warnings. Applied 1 fix. No finding blocks deployment to Camunda 7.
    "#]]
    .assert_eq(&run.stdout);
}

#[test]
fn a_file_that_cannot_be_written_keeps_its_findings() {
    let project = Project::new().with("order.bpmn", with_stale_entry(&fixture("order-c7.bpmn")));
    let mut permissions = project.path("order.bpmn").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("order.bpmn"), permissions).unwrap();
    let run = project.run("check --fix");
    assert_eq!((run.code, run.stderr.as_str()), (2, "error: cannot write order.bpmn: it is read-only\n"));
    assert!(run.stdout.contains("`Gone`") && run.stdout.contains("1 file could not be written"), "{}", run.stdout);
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
    assert_eq!(project.read("order.bpmn"), stale);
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
