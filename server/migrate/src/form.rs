//! `.form` files. Both engines read the same fields, so only the platform changes.

use bpmn_edit::FixOp;
use bpmn_model::{Model, Version};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8};
use bpmn_syntax::TextEdit;

use crate::{Plan, platform};

/// The plan for a form that states Camunda 7. One that states nothing runs on both.
pub fn convert(model: &Model, version: Version) -> Plan {
    let member = |key| model.json().root.as_ref()?.get(key);
    if member("executionPlatform").and_then(|it| it.as_str()) != Some(CAMUNDA_7.signature.platform) {
        return Plan::default();
    }
    let values = [
        ("executionPlatform", CAMUNDA_8.signature.platform.into()),
        ("executionPlatformVersion", format!("{version}.0")),
    ];
    let set =
        |(key, value): (_, String)| Some(FixOp::Text(TextEdit::replace(member(key)?.range, format!("\"{value}\""))));
    Plan {
        ops: values.into_iter().filter_map(set).collect(),
        changes: vec![platform::stated(version)],
        ..Plan::default()
    }
}
