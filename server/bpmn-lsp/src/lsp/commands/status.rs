//! `bpmn.status`: a document's profile, why it has it, and whether its engine would deploy it.

use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;

use super::Snapshot;

pub(super) fn run(snapshot: &Snapshot, _: Value) -> Result<Value> {
    let profile = snapshot.analysis.semantics().profile();
    let blockers = snapshot.analysis.findings().iter().filter(|finding| finding.blocks_deploy).count();
    let version = profile.version.map(|version| version.to_string());
    Ok(json!({
        "profile": profile.name(),
        "engine": profile.engine.map(|engine| engine.title),
        "reason": profile.reason.to_string(),
        "version": version,
        "blockers": blockers,
        "silenced": snapshot.analysis.silenced_blockers(),
    }))
}
