//! What real editors said, played to the server. Its replies are pinned as `type:code:element` signatures, which
//! `UPDATE_EXPECT=1` captures.

use std::fmt::Write;
use std::fs;

use expect_test::expect_file;
use serde_json::{Value, json};

use crate::support::{Editor, Project, entries, repository, text};

/// What a transcript has in place of the folder that it was recorded in.
const FOLDER: &str = "file:///project";

#[test]
fn transcripts_get_their_pinned_replies() {
    for entry in fs::read_dir(repository().join("scenarios/transcripts")).unwrap() {
        let path = entry.unwrap().path();
        let pinned = repository().join("scenarios/pinned").join(path.file_name().unwrap()).with_extension("txt");
        expect_file![pinned].assert_eq(&replay(&fs::read_to_string(path).unwrap()));
    }
}

fn replay(transcript: &str) -> String {
    let project = Project::new();
    let transcript = transcript.replace(FOLDER, project.uri("").trim_end_matches('/'));
    let mut messages = transcript.lines().map(|line| line.parse::<Value>().unwrap());
    let mut editor = Editor::start(messages.next().unwrap()["params"].take());
    let (mut pinned, mut actions) = (String::new(), Value::Null);
    for message in messages {
        let (method, mut params) = (text(&message["method"]), message["params"].clone());
        match method {
            "initialized" => {}
            "exit" => break,
            _ if message.get("id").is_none() => editor.notify(method, params),
            _ => {
                // An action's `data` is the server's own affair, and may have changed since the recording.
                if method == "codeAction/resolve" {
                    params = entries(&actions)
                        .find(|action| action["title"] == params["title"])
                        .expect("it is offered")
                        .clone();
                }
                let name = params["command"].as_str().unwrap_or(method).to_owned();
                let reply = editor.call(method, params);
                writeln!(pinned, "# {name}").unwrap();
                pinned.extend(signatures(&name, &reply));
                if method == "textDocument/codeAction" {
                    actions = reply["result"].clone();
                }
            }
        }
    }
    assert_eq!(editor.exit(), 0);
    pinned
}

fn signatures(name: &str, reply: &Value) -> Vec<String> {
    let each = |kind: &str, list: &Value, code: &str, element: &str| -> Vec<_> {
        let part = |entry: &Value, at| match entry.pointer(at) {
            None | Some(Value::Null) => String::new(),
            Some(Value::String(text)) => text.lines().next().unwrap_or_default().to_owned(),
            Some(other) => other.to_string(),
        };
        entries(list).map(|entry| format!("{kind}:{}:{}\n", part(entry, code), part(entry, element))).collect()
    };
    let (result, only_result) = (&reply["result"], json!([reply["result"]]));
    match name {
        _ if reply.get("error").is_some() => each("refused", &json!([reply["error"]]), "/code", "/message"),
        _ if result.is_null() => Vec::new(),
        "textDocument/diagnostic" => each("diagnostic", &result["items"], "/code", "/data/element"),
        "textDocument/codeAction" => each("action", result, "/kind", "/title"),
        "textDocument/completion" => each("completion", result, "/kind", "/label"),
        "textDocument/hover" => each("hover", &only_result, "/contents/kind", "/contents/value"),
        "textDocument/references" => each("location", result, "/range/start/line", "/range/start/character"),
        "textDocument/rename" => each("edit", edits(result), "/range/start/line", "/newText"),
        "codeAction/resolve" if edits(&result["edit"]).is_array() => {
            each("resolved", &only_result, "/command/command", "/title")
        }
        "bpmn.locate" => each("located", &only_result, "/labelKey", "/elements/0"),
        "bpmn.apply" => {
            ["created", "changed", "removed"].map(|list| each(list, &result["report"][list], "/kind", "/id")).concat()
        }
        _ => vec!["answered::\n".to_owned()],
    }
}

/// Those of the first document that an edit changes.
fn edits(edit: &Value) -> &Value {
    edit["changes"]
        .as_object()
        .and_then(|changes| changes.values().next())
        .unwrap_or(&edit["documentChanges"][0]["edits"])
}
