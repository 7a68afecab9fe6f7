//! What is kept of an open document.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use bpmn_ide::Analysis;
use bpmn_lint::DiagnosticsTime;
use tokio::sync::watch;

use crate::preview::Preview;
use crate::preview::play::Neighbours;

pub(in crate::lsp) struct OpenDocument {
    pub(in crate::lsp) version: i32,
    pub(in crate::lsp) analysis: Arc<Analysis>,
    pub(in crate::lsp) saved: Saved,
    /// Wakes the task that pushes its diagnostics, which ends when this is dropped.
    pub(in crate::lsp) publisher: watch::Sender<()>,
    pub(in crate::lsp) preview: Option<Preview>,
    pub(in crate::lsp) neighbours: Arc<Neighbours>,
}

impl OpenDocument {
    pub(in crate::lsp) fn publish_anew(&self) {
        self.publisher.send_replace(());
    }
}

/// A document as it was when it was last opened or saved, or when its settings last changed.
pub(in crate::lsp) struct Saved {
    /// No two have the same.
    pub(in crate::lsp) serial: u64,
    /// The serial that it had before other files changed.
    pub(in crate::lsp) origin: u64,
    /// Its version and analysis, kept only where its diagnostics are the ones to show.
    pub(in crate::lsp) held: Option<(i32, Arc<Analysis>)>,
}

impl Saved {
    pub(in crate::lsp) fn new(version: i32, analysis: &Arc<Analysis>) -> Self {
        static COUNT: AtomicU64 = AtomicU64::new(0);
        let is_held = analysis.settings().diagnostics == DiagnosticsTime::OnSave;
        let serial = COUNT.fetch_add(1, Ordering::Relaxed);
        Self { serial, origin: serial, held: is_held.then(|| (version, Arc::clone(analysis))) }
    }

    /// The same version among other files.
    pub(in crate::lsp) fn among(&self, surroundings: Option<bpmn_lint::Surroundings>) -> Self {
        let Some((version, analysis)) = &self.held else { return Self { held: None, ..*self } };
        Self { origin: self.origin, ..Self::new(*version, &Arc::new(analysis.among(surroundings))) }
    }
}
