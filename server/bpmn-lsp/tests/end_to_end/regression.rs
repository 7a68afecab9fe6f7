//! The cases in `scenarios/commands.json`, with their pinned `type:code:element` signatures. `UPDATE_EXPECT=1` captures them.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use expect_test::expect_file;
use serde_json::{Value, json};

use crate::support::{Project, entries, repository, text};

fn read_json(path: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(repository().join(path)).unwrap()).unwrap()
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
