//! `bpmn.show`: a reading view of a document.

use bpmn_ide::views;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::{Snapshot, refusal};

pub(super) fn run(snapshot: &Snapshot, argument: Value) -> Result<Value> {
    let view = views::show_json(&snapshot.analysis, argument).map_err(refusal)?;
    let mut result = json!(view);
    result["text"] = json!(view.to_string());
    Ok(result)
}
