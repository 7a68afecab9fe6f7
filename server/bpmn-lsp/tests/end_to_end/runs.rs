//! The run of a `flow/` finding: as related places, and in a picture.

use bpmn_lint::Rule;
use bpmn_model::sample;
use serde_json::json;

use crate::support::{Editor, Project};

fn drawn(is_wrong: bool) -> String {
    let example = Rule::by_code("flow/deadlock").unwrap().example.as_ref().unwrap();
    Project::new().pipe("layout -", &sample(if is_wrong { example.wrong } else { example.right })).stdout
}

#[test]
fn render_tells_a_run_and_draws_its_tokens() {
    let project = Project::new().with("wrong.bpmn", drawn(true)).with("right.bpmn", drawn(false));
    let run = project.run("render wrong.bpmn --run Join -o -");
    assert!(run.stderr.starts_with("flow/deadlock: After \"Paid?\" takes \"yes\", this join waits"), "{}", run.stderr);
    assert!(run.stdout.contains("data-token=\"F4\"") && run.stdout.contains("data-awaited=\"F5\""));
    assert!(project.run("render wrong.bpmn --run Ship -o -").stderr.contains("There are runs for `Join`"));
    assert_eq!(project.run("render right.bpmn -o - --run").code, 1);
}

#[test]
fn an_editor_gets_the_steps_and_the_picture() {
    let mut editor = Editor::pulling();
    editor.open("untitled:a", &drawn(true));
    let finding = editor.diagnostics("untitled:a", "flow/").remove(0);
    let answer =
        &editor.command("bpmn.render", json!({ "uri": "untitled:a", "run": finding["data"]["element"] }))["result"];
    assert_eq!(answer["run"]["steps"][0], "\"Paid?\" takes \"yes\"");
    assert!(answer["svg"].as_str().unwrap().contains("data-halo=\"fault\""));
}
