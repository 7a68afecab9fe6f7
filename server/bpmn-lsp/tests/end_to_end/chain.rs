//! One file's way through several processes and both entry points.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Editor, Project, fixture};

/// Applies edits whose columns are bytes.
fn edited(text: &str, edits: &Value) -> String {
    let offset = |at: &Value| {
        let lines = text.split_inclusive('\n').take(at["line"].as_u64().unwrap() as usize);
        lines.map(str::len).sum::<usize>() + at["character"].as_u64().unwrap() as usize
    };
    let mut result = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        let range = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
        result.replace_range(range, edit["newText"].as_str().unwrap());
    }
    result
}

fn editor() -> Editor {
    let mut capabilities = Editor::usual_capabilities();
    capabilities["general"] = json!({"positionEncodings": ["utf-8"]});
    Editor::start(json!({"capabilities": capabilities}))
}

#[test]
fn a_file_is_started_edited_saved_fixed_reopened_and_exported() {
    let project = Project::new();
    let (path, saved) = (project.path("order.bpmn"), || project.read("order.bpmn"));
    let uri = project.uri("order.bpmn");
    assert_eq!(project.run("new order.bpmn --name Order --target camunda7").code, 0);

    let ops = json!([
        {"op": "add", "kind": "startEvent", "name": "Bestellung erhalten", "as": "$start"},
        {"op": "add", "kind": "serviceTask", "name": "Bonität prüfen", "after": "$start", "as": "$task"},
        {"op": "add", "kind": "endEvent", "name": "Geprüft", "after": "$task"},
    ]);
    let mut first = editor();
    first.open(&uri, &saved());
    let reply = first.command("bpmn.apply", json!({"uri": uri, "ops": ops}));
    let text = edited(&saved(), &reply["result"]["edit"]["changes"][&uri]);
    assert_eq!(text, project.pipe("apply order.bpmn --ops - --layout incremental -o -", &ops.to_string()).stdout);
    fs::write(&path, text).unwrap();
    first.request("shutdown", Value::Null);
    assert_eq!(first.exit(), 0);

    let mut second = editor();
    second.open(&uri, &saved());
    assert_eq!(second.diagnostics(&uri, "")[0]["code"], "c7/implementation");
    second.close(&uri);
    assert_eq!(project.run("check --fix --unsafe-fixes").code, 0);
    second.open(&uri, &saved());
    assert_eq!(second.diagnostics(&uri, ""), [] as [Value; 0]);

    assert_eq!(project.run("render order.bpmn -o order.svg").code, 0);
    let exported = project.read("order.svg");
    assert!(exported.contains("Geprüft"));
    assert_eq!(second.command("bpmn.render", json!({"uri": uri}))["result"]["svg"], exported);
}

#[test]
fn writers_that_race_lose_no_edit() {
    let project = Project::new().with("order.bpmn", fixture("order-c7.bpmn"));
    let write = |writer: &str| {
        for step in 0..5 {
            let ops =
                json!([{"op": "add", "kind": "task", "id": format!("{writer}{step}"), "before": "Event_OrderShipped"}]);
            loop {
                let run = project.pipe("apply order.bpmn --ops -", &ops.to_string());
                if run.code == 0 {
                    break;
                }
                assert!(run.code == 2 && run.stderr.contains("has changed since it was read"), "{run:?}");
            }
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(|| write("Left"));
        write("Right");
    });
    assert_eq!(project.read("order.bpmn").matches("<bpmn:task ").count(), 10);
    assert_eq!(project.run("check").code, 0);
}

#[test]
fn windows_uris_and_line_ends_come_back_as_they_were_sent() {
    let text = fixture("order-c7.bpmn").replace('\n', "\r\n");
    let ops = json!([{"op": "add", "kind": "task", "name": "Label", "after": "Activity_PackGoods"}]);
    let expected =
        Project::new().with("a.bpmn", &text).pipe("apply a.bpmn --ops - --layout incremental -o -", &ops.to_string());
    assert_eq!(expected.stdout.matches('\n').count(), expected.stdout.matches("\r\n").count());
    for uri in ["file:///c%3A/My%20Models/order.bpmn", "file:///D:/Models/Auftr%C3%A4ge/order.bpmn"] {
        let mut editor = editor();
        editor.open(uri, &text);
        assert_eq!(editor.diagnostics(uri, ""), [] as [Value; 0]);
        let reply = editor.command("bpmn.apply", json!({"uri": uri, "ops": ops, "dryRun": true}));
        assert_eq!(edited(&text, &reply["result"]["edit"]["changes"][uri]), expected.stdout);
        let params = json!({"textDocument": {"uri": uri}, "position": {"line": 4, "character": 24}});
        assert!(editor.request("textDocument/definition", params).to_string().contains(uri));
    }
}
