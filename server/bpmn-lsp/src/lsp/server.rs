//! Routes each LSP method to its handler.
//!
//! Handlers start in order, but interleave at every `.await`. So each applies its edit, or takes its snapshot, before
//! the first one.

use std::sync::Arc;

use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::background::in_background;
use super::features::{at, hierarchy, navigation, reading, rename, structure, writing};
use super::peer::Peer;
use super::snapshot::Snapshot;
use super::state::State;
use super::{
    capabilities, client_process, code_actions, commands, diagnostics, documents, saving, settings, workspace,
};

pub(super) struct Server(Arc<State>);

impl Server {
    pub(super) fn new(client: Client, allows_validators: bool) -> Self {
        Self(Arc::new(State::new(client, allows_validators)))
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        params.process_id.into_iter().for_each(client_process::exit_with);
        self.0.workspace.set_folders(&params);
        let peer = Peer::new(params.capabilities);
        let capabilities = capabilities::offer(&peer);
        self.0.set_peer(peer);
        settings::initialize(&self.0, &params.initialization_options.unwrap_or_default());
        let server_info =
            ServerInfo { name: "bpmn-lsp".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
        Ok(InitializeResult { capabilities, server_info: Some(server_info) })
    }

    async fn initialized(&self, _: InitializedParams) {
        workspace::start(&self.0);
        settings::watch(&self.0);
    }

    async fn did_change_configuration(&self, params: DidChangeConfigurationParams) {
        settings::editor_changed(&self.0, &params);
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        documents::open(&self.0, params);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        documents::change(&self.0, params);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        saving::mark_saved(&self.0, &params.text_document.uri);
        self.0.workspace.files_changed();
    }

    async fn did_change_watched_files(&self, _: DidChangeWatchedFilesParams) {
        self.0.workspace.files_changed();
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.0.workspace.change_folders(&params.event);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        documents::close(&self.0, params);
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        diagnostics::pull(&self.0, params).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let state = Arc::clone(&self.0);
        let list = move |snapshot: &Snapshot| {
            let actions =
                code_actions::list(&state, snapshot, snapshot.text_range(params.range), params.context.only.as_deref());
            actions.into_iter().filter_map(|action| code_actions::for_client(snapshot, action)).collect()
        };
        self.0.read(&params.text_document.uri, list).await.map(Some)
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        code_actions::resolve(&self.0, action).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.0, params).await.map(Some)
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        at(&self.0, params.text_document_position, writing::complete).await
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        at(&self.0, params.text_document_position_params, writing::signature_help).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        at(&self.0, params.text_document_position_params, reading::hover).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        at(&self.0, params.text_document_position_params, navigation::definition).await
    }

    async fn goto_declaration(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        at(&self.0, params.text_document_position_params, navigation::declaration).await
    }

    async fn goto_implementation(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        at(&self.0, params.text_document_position_params, navigation::implementation).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        at(&self.0, params.text_document_position, move |place| {
            navigation::references(place, params.context.include_declaration)
        })
        .await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        at(&self.0, params.text_document_position_params, navigation::highlights).await
    }

    async fn prepare_rename(&self, params: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        at(&self.0, params, rename::prepare).await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        at(&self.0, params.text_document_position, move |place| rename::rename(place, &params.new_name)).await?
    }

    async fn linked_editing_range(&self, params: LinkedEditingRangeParams) -> Result<Option<LinkedEditingRanges>> {
        at(&self.0, params.text_document_position_params, writing::linked_ranges).await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        at(&self.0, params.text_document_position_params, hierarchy::prepare).await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        let state = Arc::clone(&self.0);
        in_background(move || hierarchy::incoming(&state, &params.item)).await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        let state = Arc::clone(&self.0);
        in_background(move || hierarchy::outgoing(&state, &params.item)).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<Vec<SymbolInformation>>> {
        let state = Arc::clone(&self.0);
        in_background(move || structure::workspace_symbols(&state, &params.query)).await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.0.read(&params.text_document.uri, structure::document_symbols).await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.0.read(&params.text_document.uri, structure::folds).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        self.0
            .read(&params.text_document.uri, move |snapshot| structure::selection_ranges(snapshot, &params.positions))
            .await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.0.read(&params.text_document.uri, move |snapshot| reading::inlay_hints(snapshot, params.range)).await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.0.read(&params.text_document.uri, |snapshot| Some(reading::semantic_tokens(snapshot, None).into())).await
    }

    async fn semantic_tokens_range(
        &self,
        params: SemanticTokensRangeParams,
    ) -> Result<Option<SemanticTokensRangeResult>> {
        self.0
            .read(&params.text_document.uri, move |snapshot| {
                Some(reading::semantic_tokens(snapshot, Some(params.range)).into())
            })
            .await
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.0.read(&params.text_document.uri, move |snapshot| writing::format(snapshot, &params.options, None)).await
    }

    async fn range_formatting(&self, params: DocumentRangeFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.0
            .read(&params.text_document.uri, move |snapshot| {
                writing::format(snapshot, &params.options, Some(params.range))
            })
            .await
    }
}
