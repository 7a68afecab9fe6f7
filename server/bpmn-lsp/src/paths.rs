//! Paths, as they are compared and shown.

use std::path::{Component, Path, PathBuf};

use itertools::Itertools;

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The absolute path without `..`. Symlinks stay, so that paths read as the user wrote them.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in std::path::absolute(path).as_deref().unwrap_or(path).components() {
        match component {
            Component::ParentDir => _ = plain.pop(),
            _ => plain.push(component),
        }
    }
    plain
}

/// The way from a folder to `path`, with forward slashes and, where needed, `..`.
pub(crate) fn relative(folder: &Path, path: &Path) -> String {
    let (folder, path) = (absolute(folder), absolute(path));
    let shared = folder.iter().zip(&path).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    up.chain(path.iter().skip(shared).map(|part| part.to_string_lossy())).join("/")
}

/// The path from the working directory, if it lies below that.
pub(crate) fn from_here(path: &Path) -> PathBuf {
    let path = absolute(path);
    std::env::current_dir().ok().and_then(|here| Some(path.strip_prefix(here).ok()?.to_owned())).unwrap_or(path)
}
