//! The files of a project that the index reads. They are only ever read as text.

use std::path::Path;

use bpmn_ide::workspace::FileKind;
use ignore::{DirEntry, WalkBuilder};

use crate::file::is_bpmn;

pub(crate) fn kind_of(path: &Path) -> Option<FileKind> {
    let ends_with = |suffix: &str| path.as_os_str().as_encoded_bytes().ends_with(suffix.as_bytes());
    if is_bpmn(path) {
        Some(FileKind::Bpmn)
    } else if ends_with(".dmn") || ends_with(".dmn11.xml") {
        Some(FileKind::Dmn)
    } else {
        ends_with(".form").then_some(FileKind::Form)
    }
}

/// The plain files below `folder` that are neither hidden nor ignored. Links are not followed, so none comes twice.
pub(crate) fn files_below(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    let walk =
        WalkBuilder::new(folder).require_git(false).filter_entry(|entry| entry.file_name() != "node_modules").build();
    walk.filter_map(Result::ok).filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
}
