//! The handshake: what the client can do, and what the server offers.

use bpmn_syntax::ColumnUnit;
use tower_lsp::lsp_types::*;

use super::commands;
use super::state::State;

/// The client.
#[derive(Default)]
pub(super) struct Peer {
    pub(super) capabilities: ClientCapabilities,
    pub(super) unit: ColumnUnit,
}

pub(super) fn initialize(state: &State, params: InitializeParams) -> InitializeResult {
    state.workspace.set_folders(&params);
    let offered = params.capabilities.general.as_ref().and_then(|general| general.position_encodings.as_ref());
    let unit = if offered.is_some_and(|offered| offered.contains(&PositionEncodingKind::UTF8)) {
        ColumnUnit::Utf8
    } else {
        ColumnUnit::Utf16
    };
    let peer = Peer { capabilities: params.capabilities, unit };
    let capabilities = offer(&peer);
    state.set_peer(peer);
    let server_info = ServerInfo { name: "bpmn-lsp".to_owned(), version: Some(env!("CARGO_PKG_VERSION").to_owned()) };
    InitializeResult { capabilities, server_info: Some(server_info) }
}

fn offer(peer: &Peer) -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::INCREMENTAL),
        save: Some(TextDocumentSyncSaveOptions::Supported(true)),
        ..Default::default()
    };
    let diagnostics =
        DiagnosticOptions { identifier: Some("bpmn".to_owned()), inter_file_dependencies: true, ..Default::default() };
    let code_actions = CodeActionOptions {
        code_action_kinds: Some(super::code_actions::kinds()),
        resolve_provider: Some(true),
        ..Default::default()
    };
    ServerCapabilities {
        position_encoding: Some(if peer.unit == ColumnUnit::Utf8 {
            PositionEncodingKind::UTF8
        } else {
            PositionEncodingKind::UTF16
        }),
        text_document_sync: Some(TextDocumentSyncCapability::Options(sync)),
        diagnostic_provider: peer.pulls_diagnostics().then_some(DiagnosticServerCapabilities::Options(diagnostics)),
        code_action_provider: Some(CodeActionProviderCapability::Options(code_actions)),
        execute_command_provider: Some(ExecuteCommandOptions { commands: commands::names(), ..Default::default() }),
        ..super::features::offer()
    }
}

impl Peer {
    /// A client that pulls gets nothing pushed, or it would show each diagnostic twice.
    pub(super) fn pulls_diagnostics(&self) -> bool {
        self.capabilities.text_document.as_ref().is_some_and(|document| document.diagnostic.is_some())
    }

    pub(super) fn refreshes_diagnostics(&self) -> bool {
        let refresh = || self.capabilities.workspace.as_ref()?.diagnostic.as_ref()?.refresh_support;
        refresh() == Some(true)
    }

    pub(super) fn takes_versioned_edits(&self) -> bool {
        let document_changes = || self.capabilities.workspace.as_ref()?.workspace_edit.as_ref()?.document_changes;
        document_changes() == Some(true)
    }

    pub(super) fn creates_files(&self) -> bool {
        let operations = || self.capabilities.workspace.as_ref()?.workspace_edit.as_ref()?.resource_operations.as_ref();
        operations().is_some_and(|operations| operations.contains(&ResourceOperationKind::Create))
    }

    pub(super) fn answers_configuration(&self) -> bool {
        self.capabilities.workspace.as_ref().is_some_and(|workspace| workspace.configuration == Some(true))
    }

    pub(super) fn shows_documents(&self) -> bool {
        self.capabilities
            .window
            .as_ref()
            .and_then(|window| window.show_document.as_ref())
            .is_some_and(|show| show.support)
    }

    pub(super) fn resolves_edits_lazily(&self) -> bool {
        let actions = self.capabilities.text_document.as_ref().and_then(|document| document.code_action.as_ref());
        let support = actions
            .filter(|actions| actions.data_support == Some(true))
            .and_then(|actions| actions.resolve_support.as_ref());
        support.is_some_and(|support| support.properties.iter().any(|property| property == "edit"))
    }
}
