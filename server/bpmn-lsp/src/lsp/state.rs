//! What the server knows, and the one way in which requests read it.

use std::sync::{Arc, OnceLock};

use bpmn_ide::Analysis;
use dashmap::DashMap;
use serde_json::Value;
use tower_lsp::Client;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{Diagnostic, Range, Registration, ShowDocumentParams, Url};

use super::background::analysing;
use super::documents::OpenDocument;
use super::peer::Peer;
use super::refusal::not_open;
use super::settings::Sources;
use super::snapshot::Snapshot;
use super::workspace::Workspace;

pub(super) struct State {
    pub(super) client: Client,
    pub(super) documents: DashMap<Url, OpenDocument>,
    pub(super) settings: Sources,
    pub(super) workspace: Workspace,
    peer: OnceLock<Arc<Peer>>,
}

impl State {
    pub(super) fn new(client: Client, allows_validators: bool) -> Self {
        Self {
            client,
            documents: DashMap::new(),
            settings: Sources::new(allows_validators),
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
