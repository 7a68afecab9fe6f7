//! The files to migrate, those around them that they call or that call them, and the project's test cases.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use bpmn_ide::Analysis;
use bpmn_lint::{Catalog, Surroundings};
use bpmn_model::{Kind, Subject};
use bpmn_run::cases::{self, Case};
use rayon::prelude::*;

use crate::cli::options::SettingsOptions;
use crate::file::{SourceFile, is_stdio};
use crate::project;
use crate::runs::is_deployable;

/// So many entries of the folders around are looked at.
const MOST_ENTRIES: usize = 20_000;

pub(super) struct Inputs {
    /// In a stable order.
    pub(super) chosen: Vec<Input>,
    /// They are read, and never written.
    pub(super) related: Vec<Input>,
    pub(super) tests: Vec<TestFile>,
    /// What could not be listed or read.
    pub(super) failures: Vec<anyhow::Error>,
}

pub(super) struct Input {
    pub(super) file: SourceFile,
    /// The same for all the ways to spell its path.
    pub(super) key: Arc<Path>,
    pub(super) analysis: Analysis,
}

pub(super) struct TestFile {
    pub(super) key: Arc<Path>,
    pub(super) cases: Vec<Case>,
}

impl Inputs {
    pub(super) fn find(path: &Path, options: &SettingsOptions) -> Result<Self> {
        let (mut chosen, mut failures) = (Vec::new(), Vec::new());
        if path.is_dir() {
            let entries = project::walk(path).sort_by_file_name(Ord::cmp).build();
            let is_known = |entry: &ignore::DirEntry| {
                is_deployable(entry.path()) && entry.path().is_file() && !entry.path_is_symlink()
            };
            let entries: Vec<_> = entries.filter(|entry| entry.as_ref().map_or(true, is_known)).collect();
            let read =
                |entry: Result<ignore::DirEntry, _>| Input::read(SourceFile::read_strictly(entry?.path())?, options);
            for input in entries.into_par_iter().map(read).collect::<Vec<Result<_>>>() {
                match input {
                    Ok(input) if input.analysis.settings().is_ignored || !input.file.is_claimed() => {}
                    Ok(input) => chosen.push(input),
                    Err(error) => failures.push(error),
                }
            }
        } else {
            chosen.push(Input::read(SourceFile::read_strictly(path)?, options)?);
        }
        let paths = paths_around(path);
        let own = path.canonicalize().unwrap_or_default();
        let models = paths.par_iter().filter(|other| is_deployable(other) && !other.starts_with(&own));
        let around = models.filter_map(|path| SourceFile::read_strictly(path).ok()).collect();
        let mut related = related(&chosen, around, options);
        let tests = paths.par_iter().filter_map(|path| TestFile::read(path)).collect();
        let all = || chosen.iter().chain(&related);
        all().par_bridge().for_each(|input| _ = input.analysis.summary());
        let definitions = all().flat_map(|input| input.analysis.summary().definitions(&input.key)).collect();
        let details = all().map(|input| (Arc::clone(&input.key), Arc::clone(input.analysis.summary().details())));
        let catalog = Arc::new(Catalog::new(definitions, Vec::new()).with_details(details));
        for input in chosen.iter_mut().chain(&mut related) {
            let surroundings = Surroundings { catalog: Arc::clone(&catalog), path: Arc::clone(&input.key) };
            input.analysis = input.analysis.among(Some(surroundings));
        }
        Ok(Self { chosen, related, tests, failures })
    }
}

impl Input {
    fn read(file: SourceFile, options: &SettingsOptions) -> Result<Self> {
        let key = file.path.canonicalize().unwrap_or_else(|_| file.path.clone()).into();
        Ok(Self { analysis: file.analyse(options.settings_for(&file.path)?), key, file })
    }

    /// The ids of what it calls.
    fn calls(&self) -> impl Iterator<Item = String> {
        self.analysis.model().calls().into_iter().map(|call| call.name.to_owned())
    }
}

impl TestFile {
    fn read(path: &Path) -> Option<Self> {
        path.extension().filter(|&extension| extension == "json")?;
        let cases = cases::read(&SourceFile::read_strictly(path).ok()?.text)?.ok()?;
        Some(Self { key: path.into(), cases })
    }
}

/// The files of the project that `path` lies in. Outside a project, the folder of a file may be anything, such as the
/// user's home, so only its nearest neighbours count.
fn paths_around(path: &Path) -> Vec<PathBuf> {
    let Some(path) = path.canonicalize().ok().filter(|_| !is_stdio(path)) else { return Vec::new() };
    let file = if path.is_dir() { path.join("any") } else { path.clone() };
    let root = project::root_of(&file);
    let mut walk = project::walk(root.or(file.parent()).unwrap_or(&path));
    walk.max_depth((root.is_none() && !path.is_dir()).then_some(2)).sort_by_file_name(Ord::cmp);
    let entries = walk.build().flatten().take(MOST_ENTRIES);
    entries
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(ignore::DirEntry::into_path)
        .collect()
}

/// Those of `around` that spell the id of a chosen process or of something that is called, and the forms that are
/// named by their file.
fn related(chosen: &[Input], mut around: Vec<SourceFile>, options: &SettingsOptions) -> Vec<Input> {
    let mut wanted = HashSet::new();
    for input in chosen.iter().filter(|_| !around.is_empty()) {
        let model = input.analysis.model();
        let files =
            model.all(Kind::FlowNode).flat_map(|node| node.links()).filter(|link| link.subject == Subject::File);
        let ids = model.all(Kind::Process).filter_map(|process| process.id());
        wanted.extend(ids.chain(files.filter_map(|link| link.name.rsplit('/').next())).map(str::to_owned));
        wanted.extend(input.calls());
    }
    let mut related = Vec::new();
    while !wanted.is_empty() {
        let is_wanted = |file: &mut SourceFile| {
            let name = file.path.file_name().and_then(|name| name.to_str());
            name.into_iter().chain(file.text.split(['"', '\''])).any(|word| wanted.contains(word))
        };
        let found: Vec<_> =
            around.extract_if(.., is_wanted).filter_map(|file| Input::read(file, options).ok()).collect();
        wanted = found.iter().flat_map(Input::calls).collect();
        related.extend(found);
    }
    related
}
