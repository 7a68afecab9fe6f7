//! Diagnostics, pulled by the clients that can and pushed to the others.

use std::sync::Arc;

use bpmn_layout::metrics::Metrics;
use tokio::sync::watch;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::background::{ahead, analysing};
use super::refusal::not_open;
use super::snapshot::Snapshot;
use super::state::State;
use super::{settings, workspace};

pub(super) async fn pull(
    state: &Arc<State>,
    params: DocumentDiagnosticParams,
) -> Result<DocumentDiagnosticReportResult> {
    let uri = params.text_document.uri;
    settings::reload(state, &uri);
    let (snapshot, result_id) = state.due(&uri).ok_or_else(|| not_open(&uri))?;
    // The client then keeps its own diagnostics, which it has moved along with the text.
    if let Some(result_id) = params.previous_result_id.filter(|previous| Some(previous) == result_id.as_ref()) {
        let unchanged_document_diagnostic_report = UnchangedDocumentDiagnosticReport { result_id };
        let report =
            RelatedUnchangedDocumentDiagnosticReport { related_documents: None, unchanged_document_diagnostic_report };
        return Ok(DocumentDiagnosticReport::Unchanged(report).into());
    }
    let state = Arc::clone(state);
    let items = analysing(move || all(&workspace::settled(&state, snapshot))).await?;
    let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id, items };
    let report = RelatedFullDocumentDiagnosticReport { related_documents: None, full_document_diagnostic_report };
    Ok(DocumentDiagnosticReport::Full(report).into())
}

/// Pushes one document's diagnostics after each signal. A burst of changes is checked once, at its newest version.
pub(super) fn start_publisher(state: &Arc<State>, uri: Url) -> watch::Sender<()> {
    let (sender, changes) = watch::channel(());
    if !state.peer().pulls_diagnostics() {
        tokio::spawn(publish(Arc::clone(state), uri, changes));
    }
    sender.send_replace(());
    sender
}

async fn publish(state: Arc<State>, uri: Url, mut changes: watch::Receiver<()>) {
    while changes.changed().await.is_ok() {
        let Some((snapshot, _)) = state.due(&uri) else { break };
        let (version, shared) = (snapshot.version, Arc::clone(&state));
        // Other buffers' changes can wait for the indexer, but a clash with a file that is gone must not flash up.
        let check = move || {
            all(&if shared.workspace.has_lost_buffer() { workspace::settled(&shared, snapshot) } else { snapshot })
        };
        let Ok(found) = analysing(check).await else { continue };
        if matches!(changes.has_changed(), Ok(false)) {
            state.client.publish_diagnostics(uri.clone(), found, Some(version)).await;
        }
    }
    if !state.documents.contains_key(&uri) {
        state.client.publish_diagnostics(uri, Vec::new(), None).await;
    }
}

fn all(snapshot: &Snapshot) -> Vec<Diagnostic> {
    let (analysis, model) = (Arc::clone(&snapshot.analysis), snapshot.analysis.model());
    let is_drawing_judged = model.document().errors().is_empty()
        && model.definitions().is_some()
        && analysis.settings().severity_of("layout") != Some(None);
    // Another core works out what the last rules and the ranges need, which is a fifth of the whole.
    ahead(move || {
        if is_drawing_judged {
            Metrics::of(analysis.model());
        }
        analysis.lines();
    });
    snapshot.new_findings().into_iter().map(|finding| snapshot.diagnostic(finding)).collect()
}
