//! The files on disk that a run can draw on.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bpmn_ide::runs::add_file;
use bpmn_lint::Settings;
use bpmn_model::Format;
use bpmn_run::Files;
use itertools::Itertools;
use rayon::prelude::*;

use crate::file::SourceFile;
use crate::paths::{absolute, folder_of};
use crate::project;

/// The folder in which the processes, decisions and forms lie that a file may name: its project, else the working
/// directory if that is above it, else its own folder.
pub(crate) fn root_for(file: &Path) -> PathBuf {
    let file = absolute(file);
    let is_near = |here: &PathBuf| {
        file.starts_with(here) && here.parent().is_some() && Some(here) != std::env::home_dir().as_ref()
    };
    let here = || std::env::current_dir().ok().filter(is_near);
    project::root_of(&file).map(Path::to_owned).or_else(here).unwrap_or_else(|| folder_of(&file).into())
}

/// Reads all below `root`. A file is left out if `settings_for` gives nothing for it, or if it cannot be read.
pub(crate) fn files_below(root: &Path, settings_for: impl Fn(&Path) -> Option<Arc<Settings>> + Sync) -> Files {
    let is_used = |path: &PathBuf| matches!(Format::of_path(path), Some(Format::Bpmn | Format::Dmn | Format::Form));
    let paths = project::files_below(root).map(ignore::DirEntry::into_path).filter(is_used).sorted().collect_vec();
    let read = |path: &PathBuf| {
        let (file, mut files) = (SourceFile::read_strictly(path).ok()?, Files::default());
        add_file(&mut files, path.as_path().into(), &file.analyse(settings_for(path)?));
        Some(files)
    };
    let mut all = Files::default();
    all.extend(paths.par_iter().filter_map(read).collect::<Vec<_>>());
    all
}
