//! The index of the workspace: the files on disk, with the open buffers laid over them.
//!
//! A keystroke only wakes the indexer. An open document carries the catalog that it was last given, so its
//! diagnostics never wait for the disk; when the catalog changes, it gets the new one and is shown anew.

mod indexer;
pub(super) mod unopened;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use bpmn_ide::Analysis;
use bpmn_ide::workspace::Index;
use bpmn_lint::Catalog;
use tower_lsp::lsp_types::Url;

use super::snapshot::Snapshot;
use super::state::State;
pub(super) use super::state::key;
use crate::file::SourceFile;
pub(super) use indexer::start;

/// How long a request may wait for the disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Freshness {
    /// Not at all: for what is asked in passing, such as a hover.
    Known,
    /// For a scan, unless one has only just ended.
    Recent,
    /// For a scan of its own: edits to other files must fit them.
    Exact,
}

/// The index, with every change to a buffer in it. This may block, so it is not for the server's own thread.
pub(super) fn index(state: &Arc<State>, freshness: Freshness) -> Arc<Index> {
    if freshness != Freshness::Known {
        scan(state, freshness, |_, _| {});
    }
    merge(state, None)
}

/// [`index`], with the snapshot's own text in it even if that is no part of the workspace, and its path there.
pub(super) fn index_around(state: &Arc<State>, snapshot: &Snapshot, freshness: Freshness) -> (Arc<Index>, Arc<Path>) {
    let (mut index, path) = (index(state, freshness), key(&snapshot.uri));
    if !index.files.get(&path).is_some_and(|known| Arc::ptr_eq(known, snapshot.analysis.summary())) {
        Arc::make_mut(&mut index).files.insert(Arc::clone(&path), Arc::clone(snapshot.analysis.summary()));
    }
    (index, path)
}

/// The snapshot, among the other open documents as they are now: a report reflects every change before it.
pub(super) fn settled(state: &Arc<State>, snapshot: Snapshot) -> Snapshot {
    if state.documents.len() > 1 || state.workspace.has_lost_buffer() {
        merge(state, Some(&snapshot.uri));
    }
    state.due(&snapshot.uri).map(|(now, _)| now).filter(|now| now.version == snapshot.version).unwrap_or(snapshot)
}

fn scan(state: &State, freshness: Freshness, progress: impl FnMut(usize, usize)) {
    let workspace = &state.workspace;
    let mut disk = workspace.disk.lock();
    let is_stale = workspace.is_stale.swap(false, Ordering::SeqCst);
    if !is_stale && freshness != Freshness::Exact && disk.is_recent() {
        return;
    }
    disk.scan(workspace.folders(), &state.settings.loader, progress);
    let mut saved = workspace.saved.lock();
    if !saved.as_ref().is_some_and(|saved| Arc::ptr_eq(saved, &disk.index)) {
        *saved = Some(Arc::clone(&disk.index));
        drop(saved);
        workspace.layers.lock().merged = None;
    }
}

/// Lays the buffers over the saved files. The document `resting` is not read again, as it is being typed in.
fn merge(state: &Arc<State>, resting: Option<&Url>) -> Arc<Index> {
    let workspace = &state.workspace;
    let open = || -> Vec<(Arc<Path>, Arc<Analysis>)> {
        let documents = state.documents.iter().filter(|document| Some(document.key()) != resting);
        documents
            .filter_map(|document| Some((workspace.member(document.key())?, Arc::clone(&document.analysis))))
            .collect()
    };
    // The work is done before the lock is taken, and found done under it.
    for (_, analysis) in open() {
        analysis.summary();
    }
    let mut layers = workspace.layers.lock();
    let has_lost_buffer = workspace.has_lost_buffer.swap(false, Ordering::SeqCst);
    let mut buffers: BTreeMap<_, _> =
        open().into_iter().map(|(path, analysis)| (path, Arc::clone(analysis.summary()))).collect();
    buffers.extend(
        resting.and_then(|uri| layers.buffers.get_key_value(&key(uri))).map(|(path, old)| (path.clone(), old.clone())),
    );
    let is_same = buffers.values().map(Arc::as_ptr).eq(layers.buffers.values().map(Arc::as_ptr));
    if let Some(merged) = layers.merged.as_ref().filter(|_| is_same && !has_lost_buffer) {
        return Arc::clone(merged);
    }
    let saved = workspace.saved.lock().clone();
    let mut index = saved.as_deref().cloned().unwrap_or_default();
    index.files.extend(buffers.clone());
    if saved.is_some() && (hand_out(state, index.catalog()) || layers.merged.is_none() || has_lost_buffer) {
        workspace.unopened.wake();
    }
    layers.buffers = buffers;
    Arc::clone(layers.merged.insert(Arc::new(index)))
}

/// Gives the catalog to the open documents that lack it, and has them shown anew if it can matter to them. Tells
/// whether the catalog is a new one.
fn hand_out(state: &Arc<State>, catalog: Catalog) -> bool {
    let workspace = &state.workspace;
    let old = workspace.catalog.lock().clone();
    let is_new = old.as_deref() != Some(&catalog);
    if is_new {
        *workspace.catalog.lock() = Some(Arc::new(catalog));
    }
    let mut has_news = false;
    for mut document in state.documents.iter_mut() {
        let (now, before) = (workspace.surroundings(document.key()), document.analysis.surroundings());
        let is_same = match (&now, before) {
            (Some(now), Some(before)) => Arc::ptr_eq(&now.catalog, &before.catalog) || now.looks_like(before),
            (Some(now), None) => now.is_empty(),
            (None, before) => before.is_none(),
        };
        if !is_same {
            document.saved = document.saved.among(now.clone());
            document.analysis = Arc::new(document.analysis.among(now));
            has_news = true;
        }
    }
    if has_news {
        state.refresh_diagnostics();
    }
    is_new
}

/// A document as it is now: the editor's if it is open, and else the disk's.
pub(super) fn load(state: &State, uri: Url) -> anyhow::Result<Snapshot> {
    if let Some(open) = state.snapshot(&uri) {
        return Ok(open);
    }
    let analysis = SourceFile::read_strictly(&key(&uri))?.analyse(Arc::new(state.settings_for(&uri).0));
    let analysis = Arc::new(analysis.among(state.workspace.surroundings(&uri)));
    Ok(state.snapshot_of(uri, analysis))
}
