//! What the server knows, and the one way in which requests read it.
//!
//! This module and those below it only hold data. The handlers beside it use them, and never the other way round.

mod disk;
mod document;
mod workspace;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use bpmn_ide::Analysis;
use bpmn_lint::{EditorSettings, Settings};
use dashmap::DashMap;
use parking_lot::Mutex;
use serde_json::Value;
use tower_lsp::Client;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Diagnostic, Range, Registration, ShowDocumentParams, Url};

use super::background::analysing;
use super::peer::Peer;
use super::refusal::not_open;
use super::snapshot::Snapshot;
use crate::settings::{Loader, Problem, Search};
pub(super) use document::{OpenDocument, Saved};
pub(super) use workspace::{Checked, Workspace, key};

pub(super) struct State {
    pub(super) client: Client,
    pub(super) documents: DashMap<Url, OpenDocument>,
    pub(super) settings: Sources,
    pub(super) workspace: Workspace,
    peer: OnceLock<Arc<Peer>>,
}

/// Where the settings of documents come from.
#[derive(Default)]
pub(super) struct Sources {
    pub(super) loader: Loader,
    pub(super) editor: Mutex<EditorSettings>,
    /// The editor's colour theme, for the picture in a hover.
    pub(super) theme: Mutex<bpmn_render::Theme>,
    pub(super) allows_validators: AtomicBool,
    /// What is shown on settings files.
    pub(super) problems: Mutex<Vec<Problem>>,
}

impl State {
    pub(super) fn new(client: Client, allows_validators: bool) -> Self {
        Self {
            client,
            documents: DashMap::new(),
            settings: Sources { allows_validators: allows_validators.into(), ..Sources::default() },
            workspace: Workspace::default(),
            peer: OnceLock::new(),
        }
    }

    pub(super) fn set_peer(&self, peer: Peer) {
        self.peer.get_or_init(|| Arc::new(peer));
    }

    /// What the client said of itself.
    pub(super) fn peer(&self) -> &Arc<Peer> {
        self.peer.get_or_init(Arc::default)
    }

    pub(super) fn snapshot(&self, uri: &Url) -> Option<Snapshot> {
        let document = self.documents.get(uri)?;
        Some(Snapshot { version: document.version, ..self.snapshot_of(uri.clone(), Arc::clone(&document.analysis)) })
    }

    /// A snapshot of a text that need not be open, and so has no version.
    pub(super) fn snapshot_of(&self, uri: Url, analysis: Arc<Analysis>) -> Snapshot {
        Snapshot { uri, version: 0, analysis, peer: Arc::clone(self.peer()) }
    }

    /// The version whose diagnostics are due, and a name for them if they do not follow changes.
    pub(super) fn due(&self, uri: &Url) -> Option<(Snapshot, Option<String>)> {
        let current = self.snapshot(uri)?;
        let Saved { serial, held, .. } = &self.documents.get(uri)?.saved;
        let Some((version, analysis)) = held.clone() else { return Some((current, None)) };
        Some((Snapshot { version, analysis, ..current }, Some(serial.to_string())))
    }

    /// A document's settings as their files are now, and what is wrong with those.
    pub(super) fn settings_for(&self, uri: &Url) -> (Settings, Vec<Problem>) {
        let (sources, mut settings, mut problems) = (&self.settings, Settings::default(), Vec::new());
        sources.editor.lock().apply(&mut settings);
        settings.allows_validators = sources.allows_validators.load(Ordering::SeqCst);
        if let Some(path) = self.workspace.path_of(uri) {
            problems = sources.loader.load(&path, Search::Nearest, &mut settings);
            problems.extend(sources.loader.load_baseline(&path, &mut settings).err());
        }
        (settings, problems)
    }

    /// Has every open document's diagnostics shown anew, after something other than its text has changed.
    pub(super) fn refresh_diagnostics(&self) {
        self.documents.iter().for_each(|document| document.publish_anew());
        if self.peer().pulls_diagnostics() && self.peer().refreshes_diagnostics() {
            self.tell(|client| async move { client.workspace_diagnostic_refresh().await });
        }
    }

    /// Talks to the client without waiting for it: its answer would queue behind the handler that waits.
    pub(super) fn tell<F: Future<Output: Send> + Send + 'static>(&self, talk: impl FnOnce(Client) -> F) {
        tokio::spawn(talk(self.client.clone()));
    }

    /// Asks the client to show a document with `selection` selected.
    pub(super) fn select(&self, uri: Url, selection: Range) {
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: Some(selection) };
        self.tell(|client| async move { client.show_document(params).await });
    }

    /// Pushes diagnostics that belong to no version of an open document.
    pub(super) fn publish(&self, uri: Url, diagnostics: Vec<Diagnostic>) {
        self.tell(|client| async move { client.publish_diagnostics(uri, diagnostics, None).await });
    }

    /// Asks the client to send the notifications of `method`.
    pub(super) fn register(&self, method: &str, register_options: Option<Value>) {
        let registration = Registration { id: method.to_owned(), method: method.to_owned(), register_options };
        self.tell(|client| async move { client.register_capability(vec![registration]).await });
    }

    /// Runs `work` on the document as it is now, off the server's thread.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Result<T> {
        let snapshot = self.snapshot(uri).ok_or_else(|| not_open(uri))?;
        analysing(move || work(&snapshot)).await
    }
}
