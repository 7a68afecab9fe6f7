//! What happens when a document is opened or saved, rather than on every change: validators run, and diagnostics
//! catch up where settings hold them back until then.

use std::sync::Arc;

use bpmn_ide::Analysis;
use tower_lsp::lsp_types::Url;

use super::background::in_background;
use super::state::{Saved, State};
use crate::validators;

/// Takes the document as it is now for the saved one.
pub(super) fn mark_saved(state: &Arc<State>, uri: &Url) {
    let Some(mut document) = state.documents.get_mut(uri) else { return };
    document.saved = Saved::new(document.version, &document.analysis);
    let is_held_back = document.saved.held.is_some();
    drop(document);
    if is_held_back {
        state.refresh_diagnostics();
    }
    start_validators(state, uri);
}

pub(super) fn start_validators(state: &Arc<State>, uri: &Url) {
    let saved = state.documents.get(uri).map(|document| (document.saved.origin, Arc::clone(&document.analysis)));
    let (Some((serial, analysis)), Some(path)) = (saved, state.workspace.path_of(uri)) else { return };
    let settings = analysis.settings();
    let has_validators = settings.allows_validators && !settings.validators.is_empty() && analysis.takes_validators();
    if !has_validators && analysis.remarks().is_empty() {
        return;
    }
    let (state, uri) = (Arc::clone(state), uri.clone());
    tokio::spawn(async move {
        let run = move || validators::run(analysis.settings(), &path, analysis.text());
        let Ok(remarks) = in_background(run).await.map(Arc::<[_]>::from) else { return };
        // A later save has started a run of its own.
        let Some(mut document) = state.documents.get_mut(&uri).filter(|it| it.saved.origin == serial) else { return };
        if *remarks == **document.analysis.remarks() {
            return;
        }
        let with_remarks = |analysis: &Analysis| Arc::new(analysis.with_remarks(Arc::clone(&remarks)));
        document.analysis = with_remarks(&document.analysis);
        if let Some((version, held)) = document.saved.held.clone() {
            document.saved = Saved::new(version, &with_remarks(&held));
        }
        drop(document);
        state.refresh_diagnostics();
    });
}
