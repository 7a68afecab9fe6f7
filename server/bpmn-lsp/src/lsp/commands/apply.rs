//! `bpmn.apply`: runs a batch of edit ops on a document, and keeps its drawing.

use bpmn_edit::op::read_ops;
use bpmn_edit::redraw::Mode;
use bpmn_ide::batch::{self, Applied, BatchOptions};
use serde::Deserialize;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::{Edited, Snapshot, State, parse, refusal};
use crate::validators;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Argument {
    ops: Value,
    dry_run: Option<bool>,
    force: Option<bool>,
    keep_flow_ids: Option<bool>,
}

pub(super) fn run(state: &State, snapshot: &Snapshot, argument: Value) -> Result<Edited> {
    let Argument { ops, dry_run, force, keep_flow_ids } = parse(argument)?;
    let options = BatchOptions { layout: Mode::Incremental, force: force == Some(true), strict: false, keep_flow_ids };
    let path = state.workspace.path_of(&snapshot.uri);
    let validate =
        |text: &str| path.iter().flat_map(|path| validators::run(snapshot.analysis.settings(), path, text)).collect();
    let applied = read_ops(&ops).and_then(|ops| batch::run(&snapshot.analysis, &ops, options, &validate));
    let Applied { draft, report } = applied.map_err(refusal)?;
    let is_wanted = !report.unchanged && dry_run != Some(true);
    Ok(Edited { edit: snapshot.workspace_edit(draft.edits()), report: json!(report), is_wanted })
}
