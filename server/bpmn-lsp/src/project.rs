//! Which files of a project count, and what their names say of them.

use std::path::Path;

use bpmn_ide::workspace::FileKind;
use ignore::{DirEntry, WalkBuilder};

pub(crate) const BPMN_SUFFIXES: [&str; 3] = [".bpmn", ".bpmn2", ".bpmn20.xml"];

pub(crate) fn is_bpmn(path: &Path) -> bool {
    kind_of(path) == Some(FileKind::Bpmn)
}

pub(crate) fn kind_of(path: &Path) -> Option<FileKind> {
    let kinds =
        [(FileKind::Bpmn, &BPMN_SUFFIXES[..]), (FileKind::Dmn, &[".dmn", ".dmn11.xml"]), (FileKind::Form, &[".form"])];
    let is_suffix = |suffix: &&str| path.as_os_str().as_encoded_bytes().ends_with(suffix.as_bytes());
    kinds.into_iter().find(|(_, suffixes)| suffixes.iter().any(is_suffix)).map(|(kind, _)| kind)
}

/// A walk that passes over what is hidden, what git ignores, and installed packages.
pub(crate) fn walk(folder: &Path) -> WalkBuilder {
    let mut walk = WalkBuilder::new(folder);
    walk.require_git(false).filter_entry(|entry| entry.file_name() != "node_modules");
    walk
}

/// The plain files of a [`walk`]. Links are not followed, so none comes twice.
pub(crate) fn files_below(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    walk(folder).build().filter_map(Result::ok).filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
}

/// Whether two files belong to one program: the nearest folder with a build file above one of them holds the other too.
pub(crate) fn are_in_one_project(model: &Path, source: &Path) -> bool {
    const BUILD_FILES: [&str; 10] = [
        "pom.xml",
        "build.gradle",
        "build.gradle.kts",
        "package.json",
        "go.mod",
        "Cargo.toml",
        "pyproject.toml",
        "requirements.txt",
        "composer.json",
        "Gemfile",
    ];
    let is_build_file = |path: &Path| {
        BUILD_FILES.iter().any(|name| path.ends_with(name)) || path.extension().is_some_and(|it| it == "csproj")
    };
    let is_root =
        |folder: &&Path| folder.read_dir().into_iter().flatten().flatten().any(|entry| is_build_file(&entry.path()));
    let roots = [model, source].map(|file| file.ancestors().skip(1).find(is_root));
    roots[1].is_none_or(|root| model.starts_with(root)) || roots[0].is_some_and(|root| source.starts_with(root))
}
