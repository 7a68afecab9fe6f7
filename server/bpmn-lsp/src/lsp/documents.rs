//! Keeps the open documents in step with the editor. Nothing here parses or waits.

use std::sync::Arc;

use bpmn_ide::Analysis;
use bpmn_lint::DiagnosticsTime;
use bpmn_syntax::{TextEdit, apply_edits};
use tower_lsp::lsp_types::{DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams};

use super::snapshot::from_range;
use super::state::State;
use super::validation::{self, Saved};
use super::workspace::unopened;
use super::{diagnostics, settings};
use crate::preview::Preview;

pub(super) struct OpenDocument {
    pub(super) version: i32,
    pub(super) analysis: Arc<Analysis>,
    pub(super) saved: Saved,
    pub(super) publisher: diagnostics::Publisher,
    pub(super) preview: Option<Preview>,
}

pub(super) fn open(state: &Arc<State>, params: DidOpenTextDocumentParams) {
    let item = params.text_document;
    let analysis = Arc::new(
        Analysis::new(item.text, settings::for_document(state, &item.uri))
            .among(state.workspace.surroundings(&item.uri)),
    );
    let publisher = diagnostics::Publisher::start(state, item.uri.clone());
    let saved = Saved::new(item.version, &analysis);
    state
        .documents
        .insert(item.uri.clone(), OpenDocument { version: item.version, analysis, saved, publisher, preview: None });
    validation::start_validators(state, &item.uri);
    unopened::opened(state, &item.uri);
    state.workspace.buffer_changed();
}

pub(super) fn change(state: &Arc<State>, params: DidChangeTextDocumentParams) {
    let Some(mut document) = state.documents.get_mut(&params.text_document.uri) else { return };
    for change in params.content_changes {
        let old = &document.analysis;
        let text = match change.range {
            Some(range) => apply_edits(
                old.text(),
                &[TextEdit::replace(from_range(old.lines(), range, state.peer().unit), change.text)],
            ),
            None => change.text,
        };
        document.analysis = Arc::new(old.with_text(text));
    }
    document.version = params.text_document.version;
    if document.analysis.settings().diagnostics == DiagnosticsTime::OnType {
        document.publisher.wake();
    }
    state.workspace.buffer_changed();
}

pub(super) fn close(state: &Arc<State>, params: DidCloseTextDocumentParams) {
    state.documents.remove(&params.text_document.uri);
    state.workspace.files_changed();
}
