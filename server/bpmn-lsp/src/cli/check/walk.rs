//! Finds the files that the paths of a call stand for.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use itertools::Itertools;

use crate::file::is_bpmn;

/// The files, in a stable order, and what could not be listed. A file that is named itself is never passed over.
pub(super) fn files(paths: &[PathBuf]) -> (Vec<PathBuf>, Vec<anyhow::Error>) {
    let found: Vec<_> = match paths {
        [] => below(Path::new(".")).map_ok(|path| path.strip_prefix(".").unwrap_or(&path).to_owned()).collect(),
        _ => paths
            .iter()
            .flat_map(|path| if path.is_dir() { below(path).collect() } else { vec![Ok(path.clone())] })
            .collect(),
    };
    let (files, failures): (Vec<_>, Vec<_>) = found.into_iter().partition_result();
    (files.into_iter().unique().collect(), failures)
}

fn below(folder: &Path) -> impl Iterator<Item = anyhow::Result<PathBuf>> {
    let entries = WalkBuilder::new(folder).require_git(false).sort_by_file_name(Ord::cmp).build();
    entries.map(|entry| Ok(entry?.into_path())).filter_ok(|path| is_bpmn(path) && path.is_file())
}
