//! The cases in `scenarios/`, with their pinned `type:code:element` signatures. `UPDATE_EXPECT=1` captures them.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use expect_test::expect_file;
use serde_json::{Value, json};

use crate::support::{Editor, Project};

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(repository().join(path)).unwrap()).unwrap()
}

fn entries(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// The case's `model`, after its `replace` pairs.
fn model_of(case: &Value) -> String {
    let original = fs::read_to_string(repository().join(text(&case["model"]))).unwrap();
    entries(&case["replace"]).fold(original, |model, pair| {
        assert!(model.contains(text(&pair[0])), "{pair} matches nothing");
        model.replace(text(&pair[0]), text(&pair[1]))
    })
}

fn event_validator() -> impl Fn(&Value) -> Result<(), String> {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:events", read_json("docs/schemas/events.schema.json")).unwrap();
    let schema = compiler.compile("urn:events", &mut schemas).unwrap();
    move |event| schemas.validate(event, schema).map_err(|error| format!("{event}: {error:#}"))
}

#[test]
fn commands_give_their_pinned_events() {
    let (validate, mut pinned) = (event_validator(), String::new());
    for case in entries(&read_json("scenarios/commands.json")) {
        let project = Project::new().with("model.bpmn", model_of(case));
        let run = project.run(&format!("check model.bpmn --no-config --format json {}", text(&case["flags"])));
        assert_eq!((json!(run.code), &*run.stderr), (case["exit"].clone(), ""), "{case}: {}", run.stdout);
        writeln!(pinned, "# {}", text(&case["name"])).unwrap();
        for (seq, event) in run.events().iter().enumerate() {
            assert_eq!((validate(event), &event["seq"]), (Ok(()), &json!(seq)));
            writeln!(pinned, "{}:{}:{}", text(&event["type"]), text(&event["code"]), text(&event["element"])).unwrap();
        }
    }
    expect_file![repository().join("scenarios/pinned/commands.txt")].assert_eq(&pinned);
}

#[test]
fn the_schema_takes_no_stray_or_missing_field() {
    let validate = event_validator();
    assert_eq!(validate(&json!({"seq": 0, "type": "run:started", "version": "1"})), Ok(()));
    assert!(validate(&json!({"seq": 0, "type": "run:started", "version": "1", "files": 1})).is_err());
    assert!(validate(&json!({"seq": 0, "type": "run:started"})).is_err());
}

#[test]
fn transcripts_get_their_pinned_replies() {
    for entry in fs::read_dir(repository().join("scenarios/transcripts")).unwrap() {
        let path = entry.unwrap().path();
        let pinned = repository().join("scenarios/pinned").join(path.file_name().unwrap()).with_extension("txt");
        expect_file![pinned].assert_eq(&replay(&read_json(path)));
    }
}

fn replay(transcript: &Value) -> String {
    let uri = "untitled:model.bpmn";
    let mut editor = Editor::start(json!({"capabilities": transcript["capabilities"]}));
    editor.open(uri, &model_of(transcript));
    let mut pinned = String::new();
    for message in entries(&transcript["messages"]) {
        let mut params = message["params"].clone();
        let (name, reply) = if let Some(command) = message["command"].as_str() {
            params["uri"] = json!(uri);
            (command, editor.command(command, params))
        } else if let Some(method) = message["request"].as_str() {
            params["textDocument"] = json!({"uri": uri});
            (method, editor.call(method, params))
        } else {
            params["textDocument"] = json!({"uri": uri, "version": message["version"]});
            editor.notify(text(&message["notify"]), params);
            continue;
        };
        writeln!(pinned, "# {name}").unwrap();
        pinned.extend(signatures(name, &reply).into_iter().map(|parts| parts.join(":") + "\n"));
    }
    editor.request("shutdown", Value::Null);
    assert_eq!(editor.exit(), 0);
    pinned
}

fn signatures(name: &str, reply: &Value) -> Vec<[String; 3]> {
    let each = |kind: &str, list: &Value, code: &str, element: &str| -> Vec<_> {
        let part = |entry: &Value, at| {
            entry
                .pointer(at)
                .filter(|part| !part.is_null())
                .map(|part| part.as_str().map_or(part.to_string(), str::to_owned))
                .unwrap_or_default()
        };
        entries(list).map(|entry| [kind.to_owned(), part(entry, code), part(entry, element)]).collect()
    };
    let result = &reply["result"];
    match name {
        _ if reply.get("error").is_some() => each("refused", &json!([reply["error"]]), "/data/code", "/data/element"),
        "textDocument/diagnostic" => each("diagnostic", &result["items"], "/code", "/data/element"),
        "textDocument/codeAction" => each("action", result, "/kind", "/title"),
        "textDocument/completion" => each("completion", result.get("items").unwrap_or(result), "/kind", "/label"),
        "textDocument/references" => each("location", result, "/range/start/line", "/range/start/character"),
        "bpmn.apply" => {
            ["created", "changed", "removed"].map(|list| each(list, &result["report"][list], "/kind", "/id")).concat()
        }
        _ => panic!("`{name}` has no signature yet"),
    }
}
