//! `bpmn.layout`: draws a whole document anew.

use std::sync::Arc;

use bpmn_edit::redraw::{Mode, Redraw};
use bpmn_edit::{Draft, diagram};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::{Edited, Snapshot, State, parse, refusal};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Argument {
    dry_run: Option<bool>,
}

pub(super) fn run(_: &State, snapshot: &Snapshot, argument: Value) -> Result<Edited> {
    let Argument { dry_run } = parse(argument)?;
    let mut draft = Draft::new(Arc::clone(snapshot.analysis.model()));
    let redraw = Redraw::new(&draft, Mode::Full);
    diagram::redraw(&mut draft).map_err(refusal)?;
    let edits = draft.edits();
    let unchanged = edits.is_empty();
    let report = json!({ "ok": true, "unchanged": unchanged, "layout": redraw.report(&draft) });
    Ok(Edited { edit: snapshot.workspace_edit(edits), report, is_wanted: !unchanged && dry_run != Some(true) })
}
