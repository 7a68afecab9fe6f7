//! What the server knows, and the one way in which requests read it.

use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{Range, ShowDocumentParams, Url};

use super::capabilities::Peer;
use super::documents::OpenDocument;
use super::settings::Sources;
use super::snapshot::Snapshot;

pub(super) struct State {
    pub(super) client: Client,
    pub(super) documents: DashMap<Url, OpenDocument>,
    pub(super) settings: Sources,
    pub(super) workspace: super::workspace::Workspace,
    peer: OnceLock<Arc<Peer>>,
}

impl State {
    pub(super) fn new(client: Client) -> Self {
        Self {
            client,
            documents: DashMap::new(),
            settings: Sources::default(),
            workspace: Default::default(),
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
        Some(Snapshot {
            uri: uri.clone(),
            version: document.version,
            analysis: Arc::clone(&document.analysis),
            peer: Arc::clone(self.peer()),
        })
    }

    /// Asks the client to show a document with `selection` selected.
    pub(super) fn select(&self, uri: Url, selection: Range) {
        let client = self.client.clone();
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: Some(selection) };
        tokio::spawn(async move { client.show_document(params).await });
    }

    /// Runs `work` on the document as it is now, off the server's thread.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        uri: &Url,
        work: impl FnOnce(&Snapshot) -> T + Send + 'static,
    ) -> Result<T> {
        let snapshot = self.snapshot(uri).ok_or_else(|| Error::invalid_params(format!("{uri} is not open")))?;
        in_background(move || work(&snapshot)).await
    }
}

/// Runs `work` on another thread. It is skipped if the request is cancelled first, and a panic is an error reply.
pub(super) async fn in_background<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let (sender, receiver) = tokio::sync::oneshot::channel();
    tokio::task::spawn_blocking(move || {
        if !sender.is_closed() {
            drop(sender.send(work()));
        }
    });
    receiver.await.map_err(|_| Error::internal_error())
}
