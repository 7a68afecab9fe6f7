//! The `bpmn-lsp.toml` that actions on a document change.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bpmn_lint::ProjectSettings;
use tower_lsp::lsp_types::Url;

use super::state::State;
use crate::file::SourceFile;
use crate::paths::{folder_of, relative};
use crate::settings::nearest;

pub(super) struct ProjectFile {
    /// It need not exist yet.
    pub(super) path: PathBuf,
    /// The document's path from there, if it has one.
    pub(super) document: Option<String>,
}

impl ProjectFile {
    /// The nearest one; else one in the nearest workspace folder or repository root, or beside the document.
    pub(super) fn of(state: &State, uri: &Url) -> Option<Self> {
        let (file, folders) = (state.workspace.path_of(uri)?, state.workspace.folders());
        let is_root = |folder: &&Path| folders.iter().any(|root| **root == **folder) || folder.join(".git").exists();
        let root = || file.ancestors().skip(1).find(is_root).unwrap_or(folder_of(&file));
        let path =
            nearest(&file, ProjectSettings::FILE_NAME).unwrap_or_else(|| root().join(ProjectSettings::FILE_NAME));
        Some(Self { document: (uri.scheme() == "file").then(|| relative(folder_of(&path), &file)), path })
    }

    pub(super) fn read(&self) -> Result<Option<SourceFile>> {
        self.path.exists().then(|| SourceFile::read_strictly(&self.path)).transpose()
    }
}
