//! What the server offers a client.

use bpmn_syntax::ColumnUnit;
use tower_lsp::lsp_types::*;

use super::commands;
use super::peer::Peer;

pub(super) fn offer(peer: &Peer) -> ServerCapabilities {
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
        code_action_provider: Some(if peer.takes_action_literals() { code_actions.into() } else { true.into() }),
        execute_command_provider: Some(ExecuteCommandOptions { commands: commands::names(), ..Default::default() }),
        ..super::features::offer()
    }
}
