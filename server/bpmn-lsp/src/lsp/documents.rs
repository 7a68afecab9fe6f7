//! Keeps the open documents in step with the editor. Nothing here parses or waits.

use std::iter::Peekable;
use std::path::Path;
use std::sync::Arc;

use bpmn_ide::Analysis;
use bpmn_lint::DiagnosticsTime;
use bpmn_model::Format;
use bpmn_syntax::{ColumnUnit, TextEdit, apply_edits};
use tower_lsp::lsp_types::{
    DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams, TextDocumentContentChangeEvent,
};

use super::snapshot::from_range;
use super::state::{OpenDocument, Saved, State};
use super::workspace::unopened;
use super::{diagnostics, saving};

pub(super) fn open(state: &Arc<State>, params: DidOpenTextDocumentParams) {
    let item = params.text_document;
    let by_language = if item.language_id == "dmn" { Format::Dmn } else { Format::Bpmn };
    let format = Format::of_path(Path::new(item.uri.path())).unwrap_or(by_language);
    let analysis = Arc::new(
        Analysis::of(format, item.text, Arc::new(state.settings_for(&item.uri).0))
            .among(state.workspace.surroundings(&item.uri)),
    );
    let publisher = diagnostics::start_publisher(state, item.uri.clone());
    let saved = Saved::new(item.version, &analysis);
    state.documents.insert(
        item.uri.clone(),
        OpenDocument { version: item.version, analysis, saved, publisher, preview: None, neighbours: Arc::default() },
    );
    saving::start_validators(state, &item.uri);
    unopened::opened(state, &item.uri);
    state.workspace.buffer_changed();
}

pub(super) fn change(state: &Arc<State>, params: DidChangeTextDocumentParams) {
    let Some(mut document) = state.documents.get_mut(&params.text_document.uri) else { return };
    let (mut changes, unit) = (params.content_changes.into_iter().peekable(), state.peer().unit);
    while changes.peek().is_some() {
        document.analysis = Arc::new(document.analysis.with_text(apply_run(&document.analysis, &mut changes, unit)));
    }
    document.version = params.text_document.version;
    if document.analysis.settings().diagnostics == DiagnosticsTime::OnType {
        document.publish_anew();
    }
    state.workspace.buffer_changed();
}

/// The text after the next change, and after those that follow it while each lies before the last. Their positions all
/// hold in the old text, so the thousands of changes of a new layout, which editors send from the end, take one pass.
fn apply_run(
    old: &Analysis,
    changes: &mut Peekable<impl Iterator<Item = TextDocumentContentChangeEvent>>,
    unit: ColumnUnit,
) -> String {
    if let Some(whole) = changes.next_if(|change| change.range.is_none()) {
        return whole.text;
    }
    let mut edits = Vec::<TextEdit>::new();
    while let Some(range) = changes.peek().and_then(|change| change.range).map(|it| from_range(old.lines(), it, unit))
        && edits.last().is_none_or(|last| range.end() < last.range.start())
    {
        edits.extend(changes.next().map(|change| TextEdit::replace(range, change.text)));
    }
    edits.reverse();
    apply_edits(old.text(), &edits)
}

pub(super) fn close(state: &Arc<State>, params: DidCloseTextDocumentParams) {
    state.documents.remove(&params.text_document.uri);
    state.workspace.closed(&params.text_document.uri);
}
