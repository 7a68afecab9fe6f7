//! Code actions. Their edits are worked out only when one is chosen, in clients that allow it.

use bpmn_edit::EditError;
use serde::{Deserialize, Serialize};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::commands::refusal;
use super::diagnostics::to_diagnostic;
use super::snapshot::Snapshot;
use super::state::State;

/// What an action carries to be found again.
#[derive(Serialize, Deserialize)]
struct Ticket {
    uri: Url,
    version: i32,
    finding: usize,
    fix: usize,
}

pub(super) fn list(snapshot: &Snapshot, params: &CodeActionParams) -> CodeActionResponse {
    if params.context.only.as_ref().is_some_and(|only| !only.contains(&CodeActionKind::QUICKFIX)) {
        return Vec::new();
    }
    let selection = snapshot.text_range(params.range);
    let findings = snapshot.analysis.findings().iter().enumerate();
    let mut actions = Vec::new();
    for (finding_index, finding) in findings.filter(|(_, finding)| finding.range.intersect(selection).is_some()) {
        for (fix_index, fix) in finding.fixes.iter().enumerate() {
            let ticket =
                Ticket { uri: snapshot.uri.clone(), version: snapshot.version, finding: finding_index, fix: fix_index };
            let mut action = CodeAction {
                title: fix.title.clone(),
                kind: Some(CodeActionKind::QUICKFIX),
                diagnostics: Some(vec![to_diagnostic(snapshot, finding)]),
                is_preferred: Some(fix_index == 0),
                ..Default::default()
            };
            if snapshot.peer.resolves_edits_lazily() {
                action.data = serde_json::to_value(ticket).ok();
            } else {
                let Some(Ok(edit)) = edit_of(snapshot, &ticket) else { continue };
                action.edit = Some(edit);
            }
            actions.push(action.into());
        }
    }
    actions
}

pub(super) async fn resolve(state: &State, action: CodeAction) -> Result<CodeAction> {
    let Some(Ok(ticket)) = action.data.as_ref().map(Ticket::deserialize) else { return Ok(action) };
    let edit = state.read(&ticket.uri.clone(), move |snapshot| edit_of(snapshot, &ticket)).await?;
    let edit = edit.ok_or_else(Error::content_modified)?.map_err(refusal)?;
    Ok(CodeAction { edit: Some(edit), ..action })
}

/// None if the document has changed since the action was offered.
fn edit_of(snapshot: &Snapshot, ticket: &Ticket) -> Option<std::result::Result<WorkspaceEdit, EditError>> {
    let finding = snapshot.analysis.findings().get(ticket.finding).filter(|_| snapshot.version == ticket.version)?;
    Some(snapshot.analysis.fix_edits(finding.fixes.get(ticket.fix)?).map(|edits| snapshot.workspace_edit(edits)))
}
