//! The settings of open documents.

use std::sync::Arc;

use bpmn_lint::Settings;
use tower_lsp::lsp_types::Url;

use super::state::State;

pub(super) fn for_document(_state: &State, _uri: &Url) -> Arc<Settings> {
    Arc::default()
}
