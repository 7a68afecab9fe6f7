//! Routes each LSP method to its handler.
//!
//! Handlers start in order, but interleave at every `.await`. So each applies its edit, or takes its snapshot, before
//! the first one.

use std::sync::Arc;

use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;
use tower_lsp::{Client, LanguageServer};

use super::state::State;
use super::{capabilities, code_actions, commands, diagnostics, documents, settings, silence, validation};

pub(super) struct Server(Arc<State>);

impl Server {
    pub(super) fn new(client: Client, allows_validators: bool) -> Self {
        let state = State::new(client);
        if allows_validators {
            state.settings.allow_validators();
        }
        Self(Arc::new(state))
    }
}

#[tower_lsp::async_trait]
impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        settings::initialize(&self.0, &params);
        Ok(capabilities::initialize(&self.0, params))
    }

    async fn initialized(&self, _: InitializedParams) {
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
        validation::show_saved(&self.0, &params.text_document.uri);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        documents::close(&self.0, params);
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        diagnostics::pull(&self.0, params).await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let (state, uri) = (Arc::clone(&self.0), params.text_document.uri.clone());
        let list = move |snapshot: &_| {
            [code_actions::list(snapshot, &params), silence::actions(&state, snapshot, &params)].concat()
        };
        self.0.read(&uri, list).await.map(Some)
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        code_actions::resolve(&self.0, action).await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<Value>> {
        commands::execute(&self.0, params).await.map(Some)
    }
}
