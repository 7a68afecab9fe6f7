//! What happens when a document is opened or saved, rather than on every change: validators run, and diagnostics
//! catch up where settings hold them back until then.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bpmn_ide::Analysis;
use bpmn_lint::DiagnosticsTime;
use tower_lsp::lsp_types::Url;

use super::background::in_background;
use super::diagnostics;
use super::snapshot::Snapshot;
use super::state::State;
use crate::validators;

/// A document as it was when it was last opened or saved, or when its settings last changed.
pub(super) struct Saved {
    /// No two have the same.
    serial: u64,
    /// The serial that it had before other files changed.
    origin: u64,
    /// Its version and analysis, kept only where its diagnostics are the ones to show.
    held: Option<(i32, Arc<Analysis>)>,
}

impl Saved {
    pub(super) fn new(version: i32, analysis: &Arc<Analysis>) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let is_held = analysis.settings().diagnostics == DiagnosticsTime::OnSave;
        let serial = COUNT.fetch_add(1, Ordering::Relaxed);
        Self { serial, origin: serial, held: is_held.then(|| (version, Arc::clone(analysis))) }
    }

    /// The same version among other files.
    pub(super) fn among(&self, surroundings: Option<bpmn_lint::Surroundings>) -> Self {
        let Some((version, analysis)) = &self.held else { return Self { held: None, ..*self } };
        Self { origin: self.origin, ..Self::new(*version, &Arc::new(analysis.among(surroundings))) }
    }
}

/// The version whose diagnostics are due, and a name for them if they do not follow changes.
pub(super) fn due(state: &State, uri: &Url) -> Option<(Snapshot, Option<String>)> {
    let current = state.snapshot(uri)?;
    let Saved { serial, held, .. } = &state.documents.get(uri)?.saved;
    let Some((version, analysis)) = held.clone() else { return Some((current, None)) };
    Some((Snapshot { version, analysis, ..current }, Some(serial.to_string())))
}

/// Takes the document as it is now for the saved one.
pub(super) fn mark_saved(state: &Arc<State>, uri: &Url) {
    let Some(mut document) = state.documents.get_mut(uri) else { return };
    document.saved = Saved::new(document.version, &document.analysis);
    let is_held_back = document.saved.held.is_some();
    drop(document);
    if is_held_back {
        diagnostics::refresh(state);
    }
    start_validators(state, uri);
}

pub(super) fn start_validators(state: &Arc<State>, uri: &Url) {
    let saved = state.documents.get(uri).map(|document| (document.saved.origin, Arc::clone(&document.analysis)));
    let (Some((serial, analysis)), Some(path)) = (saved, state.workspace.path_of(uri)) else { return };
    let settings = analysis.settings();
    if (!settings.allows_validators || settings.validators.is_empty()) && analysis.remarks().is_empty() {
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
        diagnostics::refresh(&state);
    });
}
