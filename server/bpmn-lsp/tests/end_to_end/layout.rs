//! `layout`, `metrics` and `bpmn.layout`.

use bpmn_model::sample;
use serde_json::{Value, json};

use crate::support::{Editor, Project};

fn bare() -> String {
    sample(r#"<startEvent id="S"/><task id="A"/><sequenceFlow id="F" sourceRef="S" targetRef="A"/>"#)
}

#[test]
fn layout_draws_what_metrics_misses_and_then_changes_nothing() {
    let project = Project::new().with("a.bpmn", bare());
    let before: Value = serde_json::from_str(&project.run("metrics a.bpmn --format json").stdout).unwrap();
    assert_eq!((&before["score"], &before["counts"]), (&json!(30), &json!({ "missing": 3 })));
    assert_eq!(project.run("layout a.bpmn").stdout, "Drew a.bpmn, score 0: no problems\n");
    assert_eq!(project.run("metrics a.bpmn").stdout, "score 0: no problems\n");
    assert_eq!(project.run("layout a.bpmn").stdout, "Already drawn: a.bpmn, score 0: no problems\n");
}

#[test]
fn layout_refuses_broken_xml() {
    let run = Project::new().pipe("layout -", &bare().replace("<task id=\"A\"/>", "<task id=\"A\""));
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert!(run.stderr.contains("not well-formed"), "{}", run.stderr);
}

#[test]
fn the_command_answers_with_an_edit_and_a_report() {
    let mut editor = Editor::pulling();
    editor.open("untitled:a", &bare());
    assert_eq!(editor.diagnostics("untitled:a", "layout/").len(), 1);
    let answer = editor.command("bpmn.layout", json!({ "uri": "untitled:a", "dryRun": true })).to_string();
    assert!(answer.contains("BPMNShape") && answer.contains(r#""placed":["S","A","F"]"#), "{answer}");
}
