//! What the files of one run define, for the `workspace/` rules.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bpmn_ide::workspace::{FileKind, Summary};
use bpmn_lint::{Catalog, Surroundings};
use itertools::Itertools;
use rayon::prelude::*;

use crate::file::SourceFile;
use crate::project::{files_below, kind_of};

/// None for a run over one named file, which has no neighbours and must not wait for any.
pub(super) struct Neighbours(Option<Arc<Catalog>>);

impl Neighbours {
    /// Reads `files`, and the decisions and forms in the folders among `arguments`.
    pub(super) fn read(arguments: &[PathBuf], files: &[PathBuf]) -> Self {
        let here = arguments.is_empty().then_some(Path::new("."));
        let folders: Vec<_> =
            arguments.iter().map(PathBuf::as_path).chain(here).filter(|path| path.is_dir()).filter_map(key).collect();
        if folders.is_empty() && files.len() < 2 {
            return Self(None);
        }
        let below = folders.iter().flat_map(|folder| files_below(folder)).map(|entry| entry.into_path());
        let others = below.filter(|path| kind_of(path).is_some_and(|kind| kind != FileKind::Bpmn));
        // Stdin, or any other pipe, can be read only once.
        let paths: Vec<_> = files.iter().filter(|path| path.is_file()).cloned().chain(others).collect();
        let read = |path: &PathBuf| {
            let summary =
                Summary::read_definitions(kind_of(path).unwrap_or(FileKind::Bpmn), &SourceFile::read(path).ok()?.text);
            Some(summary.definitions(&key(path)?).collect_vec())
        };
        let definitions = paths.par_iter().filter_map(read).flatten_iter().collect();
        Self(Some(Arc::new(Catalog::new(definitions, folders))))
    }

    pub(super) fn of(&self, path: &Path) -> Option<Surroundings> {
        Some(Surroundings { catalog: Arc::clone(self.0.as_ref()?), path: key(path)? })
    }
}

/// The same for all the ways to spell a path, or a file would clash with itself.
fn key(path: &Path) -> Option<Arc<Path>> {
    path.canonicalize().ok().map(Arc::from)
}
