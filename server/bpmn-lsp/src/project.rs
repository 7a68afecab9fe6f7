//! Which files of a project count, and what their names say of them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use bpmn_lint::ProjectSettings;
use bpmn_model::Format;
use ignore::{DirEntry, WalkBuilder};

#[rustfmt::skip]
const BUILD_FILES: [&str; 10] = [
    "pom.xml", "build.gradle", "build.gradle.kts", "package.json", "go.mod", "Cargo.toml", "pyproject.toml",
    "requirements.txt", "composer.json", "Gemfile",
];

pub(crate) fn is_bpmn(path: &Path) -> bool {
    Format::of_path(path) == Some(Format::Bpmn)
}

/// The format of a file that a search has come upon. Most JSON is something else, so only its beginning is looked at.
pub(crate) fn format_of(path: &Path) -> Option<Format> {
    const BYTES_READ: usize = 64 << 10;
    let begins_as = |format: Format| {
        let mut bytes = Vec::with_capacity(BYTES_READ);
        let read = |file: File| file.take(BYTES_READ as u64).read_to_end(&mut bytes);
        path.is_file() && File::open(path).and_then(read).is_ok() && format.claims(&bpmn_syntax::decode(&bytes).text)
    };
    Format::of_path(path).filter(|&format| format != Format::Tests || begins_as(format))
}

/// A walk that passes over what git ignores, installed packages, and all that is hidden but the modeler's `.camunda`.
pub(crate) fn walk(folder: &Path) -> WalkBuilder {
    walk_without(folder, PathBuf::new())
}

/// A [`walk`] that also passes over one file or folder.
pub(crate) fn walk_without(folder: &Path, excluded: PathBuf) -> WalkBuilder {
    let mut walk = WalkBuilder::new(folder);
    walk.require_git(false).hidden(false).filter_entry(move |entry| {
        let name = entry.file_name();
        let is_hidden = name.as_encoded_bytes().starts_with(b".") && name != ".camunda";
        !is_hidden && name != "node_modules" && entry.path() != excluded
    });
    walk
}

/// The nearest folder above `file` that has our settings or is a repository, else the nearest with a build file.
pub(crate) fn root_of(file: &Path) -> Option<&Path> {
    let nearest_with =
        |names: &[&str]| file.ancestors().skip(1).find(|folder| names.iter().any(|name| folder.join(name).exists()));
    nearest_with(&[ProjectSettings::FILE_NAME, ".git"]).or_else(|| nearest_with(&BUILD_FILES))
}

/// The plain files of a [`walk`]. Links are not followed, so none comes twice.
pub(crate) fn files_below(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    walk(folder).build().filter_map(Result::ok).filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
}

/// Whether two files belong to one program: the nearest folder with a build file above one of them holds the other too.
pub(crate) fn are_in_one_project(model: &Path, source: &Path) -> bool {
    let is_build_file = |path: &Path| {
        BUILD_FILES.iter().any(|name| path.ends_with(name)) || path.extension().is_some_and(|it| it == "csproj")
    };
    let is_root =
        |folder: &&Path| folder.read_dir().into_iter().flatten().flatten().any(|entry| is_build_file(&entry.path()));
    let roots = [model, source].map(|file| file.ancestors().skip(1).find(is_root));
    roots[1].is_none_or(|root| model.starts_with(root)) || roots[0].is_some_and(|root| source.starts_with(root))
}
