//! `bpmn.layout`: draws a whole document anew.

use std::sync::Arc;

use bpmn_edit::redraw::{Mode, Redraw};
use bpmn_edit::{Draft, diagram};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::{Answer, Snapshot, parse, refusal};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Argument {
    dry_run: Option<bool>,
}

pub(super) fn run(snapshot: &Snapshot, argument: Value) -> Result<Answer> {
    let Argument { dry_run } = parse(argument)?;
    let mut draft = Draft::new(Arc::clone(snapshot.analysis.model()));
    let redraw = Redraw::new(&draft, Mode::Full);
    diagram::redraw(&mut draft).map_err(refusal)?;
    let edits = draft.edits();
    let unchanged = edits.is_empty();
    let edit = snapshot.workspace_edit(edits);
    let report = json!({ "ok": true, "unchanged": unchanged, "layout": redraw.report(&draft) });
    let result = json!({ "edit": edit, "report": report });
    Ok(Answer { result, edit: Some(edit).filter(|_| !unchanged && dry_run != Some(true)) })
}
