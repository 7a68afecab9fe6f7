//! `render` and `bpmn.render`.

use serde_json::{Value, json};

use crate::support::{Editor, Project, fixture};

fn project() -> Project {
    Project::new().with("long.bpmn", fixture("long.bpmn"))
}

#[test]
fn the_format_follows_the_name_of_the_output() {
    let project = project();
    for (name, start) in [("a.svg", &b"<svg"[..]), ("a.PNG", b"\x89PNG")] {
        let run = project.run(&format!("render long.bpmn --around Event_Signed -o {name}"));
        assert_eq!((run.code, run.stdout.trim()), (0, name));
        assert!(std::fs::read(project.path(name)).unwrap().starts_with(start));
    }
    assert_eq!(project.run("render long.bpmn -o a.jpg").code, 2);
    assert_eq!(project.run("render long.bpmn --format svg -o long.bpmn").code, 2);
    assert_eq!(project.read("long.bpmn"), fixture("long.bpmn"));
}

#[test]
fn without_an_output_it_writes_a_temporary_png() {
    let path = project().run("render long.bpmn --ids Event_Signed").stdout;
    assert!(std::fs::read(path.trim()).unwrap().starts_with(b"\x89PNG"));
    std::fs::remove_file(path.trim()).unwrap();
}

#[test]
fn tiles_are_numbered_files() {
    let project = project();
    let report: Value = serde_json::from_str(&project.run("render long.bpmn --tiles --json -o t.svg").stdout).unwrap();
    let files: Vec<_> = report["tiles"].as_array().unwrap().iter().map(|tile| tile["file"].as_str().unwrap()).collect();
    assert_eq!(files, ["t-1.svg", "t-2.svg", "t-3.svg", "t-4.svg"]);
    assert!(files.iter().all(|file| project.path(file).is_file()));
    assert_eq!(project.run("render long.bpmn --tiles -o -").code, 2);
}

#[test]
fn a_refusal_writes_nothing() {
    let project = project();
    let run = project.run("render long.bpmn --around Event_Singed -o a.svg");
    assert!(run.code == 1 && run.stderr.contains("E_NOT_FOUND") && run.stderr.contains("Event_Signed"), "{run:?}");
    assert_eq!(project.run("render long.bpmn --scope Process_House --ids Event_Signed -o a.svg").code, 2);
    assert!(!project.path("a.svg").exists());
}

#[test]
fn the_preview_is_the_picture_of_the_command_line() {
    let (mut editor, uri) = (Editor::pulling(), "untitled:long");
    editor.open(uri, &fixture("long.bpmn"));
    let run = project().run("render long.bpmn -o -");
    assert!(run.stderr.starts_with("note: At scale"), "{run:?}");
    assert_eq!(editor.command("bpmn.render", json!({ "uri": uri, "plane": null }))["result"]["svg"], run.stdout);
    let png = editor.command("bpmn.render", json!({ "uri": uri, "format": "png", "ids": ["Event_Signed"] }));
    assert!(png["result"]["png"].as_str().unwrap().starts_with("iVBOR"));
    assert_eq!(
        editor.command("bpmn.render", json!({ "uri": uri, "plane": "X" }))["error"]["data"]["code"],
        "E_NOT_FOUND"
    );
}
