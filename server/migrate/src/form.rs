//! `.form` files. Both engines read the same fields, so only the platform changes.

use bpmn_model::Version;
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8};
use bpmn_syntax::TextEdit;
use bpmn_syntax::json::Json;

use crate::{Change, platform};

/// The edits, in order, for a form that states Camunda 7. One that states nothing runs on both.
pub fn convert(form: &Json, version: Version) -> Option<(Vec<TextEdit>, Change)> {
    let stated = form.get("executionPlatform").filter(|it| it.as_str() == Some(CAMUNDA_7.signature.platform))?;
    let mut edits = vec![TextEdit::replace(stated.range, format!("\"{}\"", CAMUNDA_8.signature.platform))];
    edits
        .extend(form.get("executionPlatformVersion").map(|it| TextEdit::replace(it.range, format!("\"{version}.0\""))));
    edits.sort_by_key(|edit| edit.range.start());
    Some((edits, platform::stated(version)))
}
