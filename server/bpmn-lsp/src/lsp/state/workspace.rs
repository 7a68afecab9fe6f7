//! What is kept of the workspace: its folders, and the index of their files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bpmn_ide::workspace::{Index, Summary};
use bpmn_lint::{Catalog, Settings, Surroundings};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tower_lsp::lsp_types::{InitializeParams, Url, WorkspaceFoldersChangeEvent};

use super::disk::Disk;

#[derive(Default)]
pub(in crate::lsp) struct Workspace {
    folders: Mutex<Vec<Arc<Path>>>,
    /// Held for the whole of a scan.
    pub(in crate::lsp) disk: Mutex<Disk>,
    /// What the last scan found.
    pub(in crate::lsp) saved: Mutex<Option<Arc<Index>>>,
    pub(in crate::lsp) layers: Mutex<Layers>,
    /// None until the first scan has ended. Never held for long, as the server's own thread reads it.
    pub(in crate::lsp) catalog: Mutex<Option<Arc<Catalog>>>,
    /// Whether the client has hinted at a change on disk since the last scan began.
    pub(in crate::lsp) is_stale: AtomicBool,
    /// Whether a document has been closed since the buffers were last laid over the saved files.
    pub(in crate::lsp) has_lost_buffer: AtomicBool,
    pub(in crate::lsp) changes: Notify,
    pub(in crate::lsp) unopened: Unopened,
}

#[derive(Default)]
pub(in crate::lsp) struct Layers {
    pub(in crate::lsp) buffers: BTreeMap<Arc<Path>, Arc<Summary>>,
    /// None after the saved files have changed.
    pub(in crate::lsp) merged: Option<Arc<Index>>,
}

impl Workspace {
    #[allow(deprecated)]
    pub(in crate::lsp) fn set_folders(&self, params: &InitializeParams) {
        let folders: Vec<_> = params.workspace_folders.iter().flatten().map(|folder| &folder.uri).collect();
        let uris = if folders.is_empty() { params.root_uri.iter().collect() } else { folders };
        let root_path = params.root_path.as_deref().map(Path::new).filter(|path| uris.is_empty() && path.is_absolute());
        *self.folders.lock() = uris.into_iter().filter_map(file_path).chain(root_path.map(Arc::from)).collect();
    }

    pub(in crate::lsp) fn change_folders(&self, event: &WorkspaceFoldersChangeEvent) {
        let mut folders = self.folders.lock();
        folders.retain(|folder| !event.removed.iter().any(|gone| file_path(&gone.uri).as_ref() == Some(folder)));
        folders.extend(event.added.iter().filter_map(|folder| file_path(&folder.uri)));
        self.files_changed();
    }

    pub(in crate::lsp) fn folders(&self) -> Vec<Arc<Path>> {
        self.folders.lock().clone()
    }

    /// Where a document's settings are looked for. One without a path counts as lying in the first folder.
    pub(in crate::lsp) fn path_of(&self, uri: &Url) -> Option<PathBuf> {
        file_path(uri)
            .map(|path| path.to_path_buf())
            .or_else(|| Some(self.folders.lock().first()?.join("untitled.bpmn")))
    }

    /// An editor closes a file that it has renamed or deleted. It must not clash with its successor until the next scan.
    pub(in crate::lsp) fn closed(&self, uri: &Url) {
        if let Some(path) = file_path(uri).filter(|path| !path.exists())
            && let Some(saved) = &mut *self.saved.lock()
        {
            Arc::make_mut(saved).files.remove(&path);
        }
        self.has_lost_buffer.store(true, Ordering::SeqCst);
        self.files_changed();
    }

    pub(in crate::lsp) fn has_lost_buffer(&self) -> bool {
        self.has_lost_buffer.load(Ordering::SeqCst)
    }

    pub(in crate::lsp) fn buffer_changed(&self) {
        self.changes.notify_one();
    }

    pub(in crate::lsp) fn files_changed(&self) {
        self.is_stale.store(true, Ordering::SeqCst);
        self.changes.notify_one();
    }

    pub(in crate::lsp) fn surroundings(&self, uri: &Url) -> Option<Surroundings> {
        let path = self.member(uri)?;
        Some(Surroundings { catalog: self.catalog.lock().clone()?, path })
    }

    /// The path of a document that is part of the workspace. Others, such as the old side of a diff, would be taken
    /// for a second definition of all that they hold. Without folders, the open files are the workspace.
    pub(in crate::lsp) fn member(&self, uri: &Url) -> Option<Arc<Path>> {
        let (path, folders) = (file_path(uri)?, self.folders.lock());
        (folders.is_empty() || folders.iter().any(|folder| path.starts_with(folder))).then_some(path)
    }
}

/// What is known of the problems of files that are not open.
#[derive(Default)]
pub(in crate::lsp) struct Unopened {
    pub(in crate::lsp) is_on: AtomicBool,
    pub(in crate::lsp) checked: Mutex<BTreeMap<Arc<Path>, Checked>>,
    pub(in crate::lsp) changes: Notify,
}

/// What a file's findings were made from.
pub(in crate::lsp) struct Checked {
    pub(in crate::lsp) summary: Arc<Summary>,
    pub(in crate::lsp) settings: Arc<Settings>,
    /// None if the other files had no bearing on it.
    pub(in crate::lsp) catalog: Option<Arc<Catalog>>,
    pub(in crate::lsp) is_shown: bool,
}

impl Unopened {
    pub(in crate::lsp) fn turn(&self, is_on: bool) {
        self.is_on.store(is_on, Ordering::SeqCst);
        self.wake();
    }

    pub(in crate::lsp) fn wake(&self) {
        self.changes.notify_one();
    }
}

/// What a document goes by in the index.
pub(in crate::lsp) fn key(uri: &Url) -> Arc<Path> {
    file_path(uri).unwrap_or_else(|| Path::new(uri.as_str()).into())
}

fn file_path(uri: &Url) -> Option<Arc<Path>> {
    (uri.scheme() == "file").then(|| uri.to_file_path().ok().map(Arc::from)).flatten()
}
