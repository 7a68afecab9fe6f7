//! What the client can do.

use bpmn_syntax::ColumnUnit;
use tower_lsp::lsp_types::*;

#[derive(Default)]
pub(super) struct Peer {
    capabilities: ClientCapabilities,
    pub(super) unit: ColumnUnit,
}

impl Peer {
    pub(super) fn new(capabilities: ClientCapabilities) -> Self {
        let offered = capabilities.general.as_ref().and_then(|general| general.position_encodings.as_ref());
        let counts_bytes = offered.is_some_and(|offered| offered.contains(&PositionEncodingKind::UTF8));
        Self { capabilities, unit: if counts_bytes { ColumnUnit::Utf8 } else { ColumnUnit::Utf16 } }
    }

    /// A client that pulls gets nothing pushed, or it would show each diagnostic twice.
    pub(super) fn pulls_diagnostics(&self) -> bool {
        self.can(|document| Some(document.diagnostic.is_some()))
    }

    pub(super) fn refreshes_diagnostics(&self) -> bool {
        self.workspace_can(|workspace| workspace.diagnostic.as_ref()?.refresh_support)
    }

    pub(super) fn resolves_edits_lazily(&self) -> bool {
        self.can(|document| {
            let actions = document.code_action.as_ref()?;
            Some(actions.data_support? && actions.resolve_support.as_ref()?.properties.iter().any(|it| it == "edit"))
        })
    }

    /// Other clients know a code action only as a command.
    pub(super) fn takes_action_literals(&self) -> bool {
        self.resolves_edits_lazily()
            || self.can(|document| Some(document.code_action.as_ref()?.code_action_literal_support.is_some()))
    }

    pub(super) fn declines_preferred_actions(&self) -> bool {
        self.can(|document| Some(!document.code_action.as_ref()?.is_preferred_support?))
    }

    /// Whether the server may ask it to apply an edit.
    pub(super) fn applies_edits(&self) -> bool {
        self.workspace_can(|workspace| workspace.apply_edit)
    }

    /// The kinds of symbols in a document's outline that it names, if it names any.
    pub(super) fn document_symbol_kinds(&self) -> Option<&[SymbolKind]> {
        self.capabilities.text_document.as_ref()?.document_symbol.as_ref()?.symbol_kind.as_ref()?.value_set.as_deref()
    }

    pub(super) fn workspace_symbol_kinds(&self) -> Option<&[SymbolKind]> {
        self.capabilities.workspace.as_ref()?.symbol.as_ref()?.symbol_kind.as_ref()?.value_set.as_deref()
    }

    pub(super) fn takes_versioned_edits(&self) -> bool {
        self.workspace_can(|workspace| workspace.workspace_edit.as_ref()?.document_changes)
    }

    pub(super) fn answers_configuration(&self) -> bool {
        self.workspace_can(|workspace| workspace.configuration)
    }

    /// Whether it must be asked to tell of changed settings.
    pub(super) fn registers_for_configuration(&self) -> bool {
        self.workspace_can(|workspace| workspace.did_change_configuration?.dynamic_registration)
    }

    pub(super) fn watches_files(&self) -> bool {
        self.workspace_can(|workspace| workspace.did_change_watched_files?.dynamic_registration)
    }

    pub(super) fn shows_documents(&self) -> bool {
        self.capabilities.window.as_ref().and_then(|window| Some(window.show_document.as_ref()?.support)) == Some(true)
    }

    pub(super) fn shows_progress(&self) -> bool {
        self.capabilities.window.as_ref().and_then(|window| window.work_done_progress) == Some(true)
    }

    /// LSP has no capability for this. VS Code and its kin name their Markdown parser, which makes HTML; a terminal
    /// would show a picture as a screenful of letters.
    pub(super) fn shows_pictures(&self) -> bool {
        let markdown = self.capabilities.general.as_ref().and_then(|general| general.markdown.as_ref());
        markdown.is_some_and(|markdown| markdown.parser == "marked")
    }

    pub(super) fn most_folds(&self) -> usize {
        let limit = || self.capabilities.text_document.as_ref()?.folding_range.as_ref()?.range_limit;
        limit().map_or(usize::MAX, |limit| limit as usize)
    }

    /// Whether the flag that `pick` finds among the capabilities for documents is set.
    pub(super) fn can(&self, pick: impl FnOnce(&TextDocumentClientCapabilities) -> Option<bool>) -> bool {
        self.capabilities.text_document.as_ref().and_then(pick) == Some(true)
    }

    fn workspace_can(&self, pick: impl FnOnce(&WorkspaceClientCapabilities) -> Option<bool>) -> bool {
        self.capabilities.workspace.as_ref().and_then(pick) == Some(true)
    }
}
