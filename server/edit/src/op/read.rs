//! Reads a batch from JSON. It is checked against the published schema first, so that a refusal names its field.

use std::sync::LazyLock;

use itertools::Itertools;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::Op;
use super::kind::unknown;
use crate::EditError;

pub const MAX_OPS: usize = 10_000;

/// The schema of each op.
static OPS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let mut ops = Vec::new();
    collect_variants(settings.into_generator().into_root_schema_for::<Op>().to_value(), &mut ops);
    ops.iter_mut().for_each(close);
    ops
});

/// Reads an array of ops, or `{"ops": […]}`.
pub fn read_ops(batch: &Value) -> Result<Vec<Op>, EditError> {
    let wrapped = batch.as_object().filter(|fields| fields.keys().all(|key| key == "ops" || key == "$schema"));
    let Some(ops) = wrapped.and_then(|fields| fields.get("ops")).unwrap_or(batch).as_array() else {
        let error = EditError::usage("A batch is an array of ops, or an object with such an array as `ops`");
        let list =
            batch.as_object().filter(|_| batch.get("op").is_none()).into_iter().flatten().find(|it| it.1.is_array());
        return Err(error.with_hint(match list {
            Some((key, _)) if key != "ops" => format!("Write `ops` in place of `{key}`"),
            Some(_) => "Leave out all fields but `ops`".to_owned(),
            None => r#"Put even a single op in brackets: [{"op":…}]"#.to_owned(),
        }));
    };
    if ops.len() > MAX_OPS {
        let error = EditError::usage(format!("The batch has {} ops, and the limit is {MAX_OPS}", ops.len()));
        return Err(error.with_hint("Send them as several batches").in_op(MAX_OPS));
    }
    ops.iter().enumerate().map(|(index, op)| read_op(op.clone()).map_err(|error| error.in_op(index))).collect()
}

/// The JSON Schema of a batch.
pub fn schema() -> Value {
    let ops = json!({ "$ref": "#/definitions/ops" });
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A batch of edit ops for bpmn-lsp",
        "oneOf": [ops, {
            "type": "object",
            "properties": { "$schema": { "type": "string" }, "ops": ops },
            "required": ["ops"],
            "additionalProperties": false,
        }],
        "definitions": { "ops": { "type": "array", "maxItems": MAX_OPS, "items": { "oneOf": *OPS } } },
    })
}

fn read_op(mut op: Value) -> Result<Op, EditError> {
    let names = OPS.iter().filter_map(|schema| schema["properties"]["op"]["const"].as_str());
    let Some(name) = op["op"].as_str() else {
        let error = EditError::usage("An op is an object that names its kind in the field `op`");
        return Err(error.with_hint(format!("Use one of: {}", { names }.join(", "))));
    };
    let (_, schema) =
        names.clone().zip(&*OPS).find(|(known, _)| *known == name).ok_or_else(|| unknown("op", name, names))?;
    check(&mut op, schema, "")?;
    serde_json::from_value(op).map_err(|error| EditError::usage(error.to_string()))
}

/// Checks the value at `path`, and drops its null fields. It knows as much of JSON Schema as the ops need.
fn check(value: &mut Value, schema: &Value, path: &str) -> Result<(), EditError> {
    let types = types_of(schema);
    let length = schema["minItems"].as_u64().map(|length| length as usize);
    let is_fitting = |name: &&str| match value {
        Value::Number(number) if *name == "integer" => number.is_u64() || (number.is_i64() && schema["minimum"] != 0),
        Value::Number(_) => *name == "number",
        Value::String(_) => *name == "string",
        Value::Bool(_) => *name == "boolean",
        Value::Array(items) => *name == "array" && length.is_none_or(|length| length == items.len()),
        Value::Object(_) => *name == "object",
        Value::Null => false,
    };
    if !types.iter().any(is_fitting) {
        let wanted = types.iter().map(|name| type_in_words(name, length)).join(" or ");
        return Err(EditError::usage(format!("`{path}` has the wrong type")).with_hint(format!("Make it {wanted}")));
    }
    match value {
        Value::String(text) => match schema["enum"].as_array().map(|all| all.iter().filter_map(Value::as_str)) {
            Some(allowed) if !allowed.clone().contains(&text.as_str()) => Err(unknown(path, text, allowed)),
            _ => Ok(()),
        },
        Value::Array(items) => {
            (0..).zip(items).try_for_each(|(index, item)| check(item, &schema["items"], &format!("{path}[{index}]")))
        }
        Value::Object(fields) => check_fields(fields, schema, path),
        _ => Ok(()),
    }
}

fn check_fields(fields: &mut serde_json::Map<String, Value>, schema: &Value, path: &str) -> Result<(), EditError> {
    let inner = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    fields.retain(|_, value| !value.is_null());
    for (key, value) in &mut *fields {
        let Some(field) =
            schema["properties"].get(key).or(Some(&schema["additionalProperties"]).filter(|any| any.is_object()))
        else {
            let known = schema["properties"].as_object().into_iter().flat_map(|known| known.keys().map(String::as_str));
            return Err(unknown("field", key, known));
        };
        check(value, field, &inner(key))?;
    }
    let mut required = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    required.find(|key| !fields.contains_key(*key)).map_or(Ok(()), |key| {
        Err(EditError::usage(format!("The field `{}` is missing", inner(key))).with_hint(format!("Add `{key}`")))
    })
}

fn types_of(schema: &Value) -> Vec<&str> {
    let listed = schema["type"].as_array().into_iter().flatten().chain([&schema["type"]]).filter_map(Value::as_str);
    let alternatives = schema["anyOf"].as_array().into_iter().flatten().flat_map(types_of);
    listed.chain(alternatives).filter(|name| *name != "null").collect()
}

fn type_in_words(name: &str, length: Option<usize>) -> String {
    match (name, length) {
        ("array", Some(length)) => format!("a list of {length}"),
        ("array", None) => "a list".to_owned(),
        ("boolean", _) => "true or false, without quotes".to_owned(),
        ("integer", _) => "a whole number from 0".to_owned(),
        ("object", _) => "an object".to_owned(),
        _ => format!("a {name}"),
    }
}

fn collect_variants(mut schema: Value, variants: &mut Vec<Value>) {
    match ["oneOf", "anyOf"].into_iter().find_map(|key| schema.get_mut(key).map(Value::take)) {
        Some(Value::Array(inner)) => inner.into_iter().for_each(|variant| collect_variants(variant, variants)),
        _ => variants.push(schema),
    }
}

/// Forbids unknown fields, which serde cannot do for flattened ones.
fn close(schema: &mut Value) {
    if let Some(items) = schema.get_mut("items") {
        close(items);
    }
    if let Some(Value::Object(fields)) = schema.get_mut("properties") {
        fields.values_mut().for_each(close);
        schema["additionalProperties"] = false.into();
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{expect, expect_file};

    use super::*;

    #[test]
    fn the_published_schema_is_current() {
        expect_file!["../../../../docs/schemas/ops.schema.json"].assert_eq(&format!("{:#}\n", schema()));
    }

    #[test]
    fn ops_survive_a_round_trip() {
        let ops = read_ops(&json!({ "ops": [
            { "op": "add", "kind": "user", "after": "A", "name": null, "default": null, "set": { "a": 1, "b": true } },
            { "op": "split", "after": "A", "branches": [{ "default": true }, { "nodes": [{ "kind": "end" }] }] },
            { "op": "space", "after": "A", "by": "2col" },
            { "op": "template", "id": "A", "template": "T", "version": -1 },
            { "op": "color", "path": ["A", "B"], "color": "red" },
        ] }))
        .unwrap();
        assert!(matches!(&ops[0], Op::Add(add) if add.node.set == [("a", "1"), ("b", "true")].into_iter().collect()));
        assert_eq!(read_ops(&json!(ops)).unwrap(), ops);
    }

    #[test]
    fn a_refusal_names_the_field() {
        let refusals = [
            json!({ "op": "add" }),
            json!({ "operations": [] }),
            json!([3]),
            json!([{ "op": "delete" }]),
            json!([{ "op": "add", "kind": "sequenceFlow", "source": "A" }]),
            json!([{ "op": "conect" }]),
            json!([{ "op": "remove" }]),
            json!([{ "op": "remove", "ids": "A" }]),
            json!([{ "op": "remove", "ids": ["A"], "bridge": "false" }]),
            json!([{ "op": "add", "kind": "task", "flowname": "x" }]),
            json!([{ "op": "add", "kind": "catch", "timerKind": "cron" }]),
            json!([{ "op": "set", "id": "A", "values": { "name": [] } }]),
            json!([{ "op": "split", "after": "A", "branches": [{ "nodes": [{}] }] }]),
            json!([{ "op": "tidy" }, { "op": "tidy", "path": ["A"] }]),
            json!([{ "op": "space", "by": true }]),
            json!(vec![json!({ "op": "tidy" }); MAX_OPS + 1]),
        ];
        let line = |error: EditError| format!("{:?} {error}. {}\n", error.op, error.hint.as_deref().unwrap());
        expect![[r#"
            None A batch is an array of ops, or an object with such an array as `ops`. Put even a single op in brackets: [{"op":…}]
            None A batch is an array of ops, or an object with such an array as `ops`. Write `ops` in place of `operations`
            Some(0) An op is an object that names its kind in the field `op`. Use one of: add, connect, remove, move, retype, set, ext, template, split, wrap, order, drag, place, align, color, route, label, space, tidy, compact, shift, resize, bend
            Some(0) Unknown op `delete`. Use `remove`, with `ids`
            Some(0) Unknown field `source`. Flows and associations are made by the op `connect`, with `source` and `target`
            Some(0) Unknown op `conect`. Did you mean `connect`?
            Some(0) The field `ids` is missing. Add `ids`
            Some(0) `ids` has the wrong type. Make it a list
            Some(0) `bridge` has the wrong type. Make it true or false, without quotes
            Some(0) Unknown field `flowname`. Did you mean `flowName`?
            Some(0) Unknown timerKind `cron`. Use one of: date, duration, cycle
            Some(0) `values.name` has the wrong type. Make it a string or a number or true or false, without quotes
            Some(0) The field `branches[0].nodes[0].kind` is missing. Add `kind`
            Some(1) `path` has the wrong type. Make it a list of 2
            Some(0) `by` has the wrong type. Make it a number or a string
            Some(10000) The batch has 10001 ops, and the limit is 10000. Send them as several batches
        "#]].assert_eq(&refusals.iter().map(|batch| line(read_ops(batch).unwrap_err())).join(""));
    }
}
