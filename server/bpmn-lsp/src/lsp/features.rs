//! The requests that help to read and write a file, and what the server offers for them.

pub(super) mod hierarchy;
pub(super) mod navigation;
mod places;
pub(super) mod reading;
pub(super) mod rename;
pub(super) mod structure;
mod test_names;
mod variables;
pub(super) mod writing;

use std::sync::Arc;

use bpmn_model::TextSize;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::snapshot::Snapshot;
use super::state::State;

/// A request about one place in a document.
pub(super) struct Place<'a> {
    state: &'a Arc<State>,
    snapshot: &'a Snapshot,
    offset: TextSize,
}

impl Place<'_> {
    /// The version of a document that an edit is made for, if it is open.
    fn version_of(&self, uri: &Url) -> Option<i32> {
        if *uri == self.snapshot.uri && self.state.documents.contains_key(uri) {
            Some(self.snapshot.version)
        } else {
            self.state.snapshot(uri).map(|open| open.version)
        }
    }
}

/// Runs `work` on the document as it is now, off the server's thread.
pub(super) async fn at<T: Send + 'static>(
    state: &Arc<State>,
    place: TextDocumentPositionParams,
    work: impl FnOnce(&Place<'_>) -> T + Send + 'static,
) -> Result<T> {
    let shared = Arc::clone(state);
    let work =
        move |snapshot: &Snapshot| work(&Place { state: &shared, snapshot, offset: snapshot.offset(place.position) });
    state.read(&place.text_document.uri, work).await
}

pub(super) fn offer() -> ServerCapabilities {
    let trigger_characters = Some(["<", "/", "\"", ":", "{", "."].map(str::to_owned).into());
    let tokens = SemanticTokensOptions {
        legend: reading::legend(),
        range: Some(true),
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    let folders =
        WorkspaceFoldersServerCapabilities { supported: Some(true), change_notifications: Some(OneOf::Left(true)) };
    let rename = RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
    ServerCapabilities {
        completion_provider: Some(CompletionOptions { trigger_characters, ..Default::default() }),
        signature_help_provider: Some(SignatureHelpOptions {
            trigger_characters: Some(["(", ","].map(str::to_owned).into()),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        declaration_provider: Some(DeclarationCapability::Simple(true)),
        implementation_provider: Some(true.into()),
        references_provider: Some(OneOf::Left(true)),
        document_highlight_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(rename)),
        document_symbol_provider: Some(OneOf::Left(true)),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        linked_editing_range_provider: Some(LinkedEditingRangeServerCapabilities::Simple(true)),
        inlay_hint_provider: Some(OneOf::Left(true)),
        semantic_tokens_provider: Some(tokens.into()),
        document_formatting_provider: Some(OneOf::Left(true)),
        document_range_formatting_provider: Some(OneOf::Left(true)),
        call_hierarchy_provider: Some(true.into()),
        workspace: Some(WorkspaceServerCapabilities { workspace_folders: Some(folders), file_operations: None }),
        ..Default::default()
    }
}
