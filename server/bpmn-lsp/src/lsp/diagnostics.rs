//! Diagnostics, pulled by the clients that can and pushed to the others.

use std::sync::Arc;

use bpmn_lint::{Finding, Severity};
use serde_json::json;
use tokio::sync::watch;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::background::analysing;
use super::refusal::not_open;
use super::saving::due;
use super::snapshot::Snapshot;
use super::state::State;
use super::{rule_pages, settings, workspace};

pub(super) async fn pull(
    state: &Arc<State>,
    params: DocumentDiagnosticParams,
) -> Result<DocumentDiagnosticReportResult> {
    let uri = params.text_document.uri;
    settings::reload(state, &uri);
    let (snapshot, result_id) = due(state, &uri).ok_or_else(|| not_open(&uri))?;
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

/// Has every open document's diagnostics shown anew, after something other than its text has changed.
pub(super) fn refresh(state: &Arc<State>) {
    state.documents.iter().for_each(|document| document.publisher.wake());
    if state.peer().pulls_diagnostics() && state.peer().refreshes_diagnostics() {
        state.tell(|client| async move { client.workspace_diagnostic_refresh().await });
    }
}

/// Pushes one document's diagnostics until it is dropped. A burst of changes is checked once, at its newest version.
pub(super) struct Publisher(watch::Sender<()>);

impl Publisher {
    pub(super) fn start(state: &Arc<State>, uri: Url) -> Self {
        let (sender, changes) = watch::channel(());
        if !state.peer().pulls_diagnostics() {
            tokio::spawn(publish(Arc::clone(state), uri, changes));
        }
        let publisher = Self(sender);
        publisher.wake();
        publisher
    }

    pub(super) fn wake(&self) {
        self.0.send_replace(());
    }
}

async fn publish(state: Arc<State>, uri: Url, mut changes: watch::Receiver<()>) {
    while changes.changed().await.is_ok() {
        let Some((snapshot, _)) = due(&state, &uri) else { break };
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
    snapshot.analysis.findings().iter().map(|finding| to_diagnostic(snapshot, finding)).collect()
}

pub(super) fn to_diagnostic(snapshot: &Snapshot, finding: &Finding) -> Diagnostic {
    let severity = match finding.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
        Severity::Info => DiagnosticSeverity::INFORMATION,
        Severity::Hint => DiagnosticSeverity::HINT,
    };
    let related = finding.related.iter().map(|related| DiagnosticRelatedInformation {
        location: snapshot.location(related.range),
        message: related.message.clone(),
    });
    Diagnostic {
        range: snapshot.range(finding.range),
        severity: Some(severity),
        code: Some(NumberOrString::String(finding.code.to_string())),
        code_description: rule_pages::link(&finding.code),
        source: Some("bpmn".to_owned()),
        message: finding.message.clone(),
        related_information: (!finding.related.is_empty()).then(|| related.collect()),
        data: Some(json!({ "element": finding.element, "blocksDeploy": finding.blocks_deploy })),
        ..Default::default()
    }
}
