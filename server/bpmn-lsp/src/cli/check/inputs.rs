//! The files that the paths of a call stand for, each with its settings and what the others define.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use bpmn_ide::Analysis;
use bpmn_ide::workspace::Summary;
use bpmn_lint::{Catalog, Definition, Settings, Surroundings};
use bpmn_model::Format;
use itertools::Itertools;
use rayon::prelude::*;

use super::baseline::BaselineOptions;
use crate::cli::neighbours::among_neighbours;
use crate::cli::options::SettingsOptions;
use crate::file::{SourceFile, is_stdio};
use crate::paths::absolute;
use crate::project;

/// So many bytes of files wait in memory for their turn, parsed. Those that do not fit are read again.
const MOST_KEPT: usize = 32 << 20;

pub(super) struct Inputs {
    /// In a stable order.
    pub(super) files: Vec<Input>,
    /// What could not be listed.
    pub(super) failures: Vec<anyhow::Error>,
}

pub(super) struct Input {
    pub(super) path: PathBuf,
    /// Whether the user named it, and not only its folder.
    is_named: bool,
    settings: Result<Arc<Settings>>,
    kept: Option<(SourceFile, Analysis)>,
    /// The same for all the ways to spell its path, or it would clash with itself. None for stdin.
    key: Option<Arc<Path>>,
    catalog: Option<Arc<Catalog>>,
}

impl Inputs {
    /// A file that is named itself is never passed over.
    pub(super) fn find(paths: &[PathBuf], options: &SettingsOptions) -> Self {
        let (mut found, mut folders, mut failures) = (Vec::new(), Vec::new(), Vec::new());
        let mut other_json = Vec::new();
        let here = paths.is_empty().then_some(Path::new("."));
        for path in paths.iter().map(PathBuf::as_path).chain(here) {
            if !path.is_dir() {
                found.push((path.to_owned(), true));
                continue;
            }
            folders.extend(key_of(path));
            for entry in project::walk(path).sort_by_file_name(Ord::cmp).build() {
                match entry.map(ignore::DirEntry::into_path) {
                    Err(error) => failures.push(error.into()),
                    Ok(file) if Format::of_path(&file).is_none() || !file.is_file() => {}
                    Ok(file) => {
                        let shown: PathBuf = here.and_then(|here| file.strip_prefix(here).ok()).unwrap_or(&file).into();
                        if project::format_of(&file).is_some() {
                            found.push((shown, false))
                        } else {
                            other_json.push(shown)
                        }
                    }
                }
            }
        }
        let found = found.into_iter().unique_by(|(path, _)| path.clone()).collect_vec();
        // One named file, as on every save, must not wait for a thread pool.
        let mut files = match folders.is_empty() && found.len() < 2 {
            true => found.into_iter().map(|file| Input::new(file, options)).collect(),
            false => among_each_other(found, folders, options),
        };
        let named_templates = templates_among(other_json, &files);
        files.extend(named_templates.into_iter().map(|path| Input::new((path, true), options)));
        Self { files, failures }
    }
}

impl Input {
    fn new((path, is_named): (PathBuf, bool), options: &SettingsOptions) -> Self {
        Self { settings: options.settings_for(&path), path, is_named, kept: None, key: None, catalog: None }
    }

    pub(super) fn accepting(self, baseline: &BaselineOptions) -> Self {
        Self { settings: self.settings.and_then(|settings| baseline.apply(&self.path, settings)), ..self }
    }

    /// None for a file that settings ignore, or that is another tool's.
    pub(super) fn open(self) -> Result<Option<(SourceFile, Analysis)>> {
        let settings = self.settings?;
        if settings.is_ignored {
            return Ok(None);
        }
        let (file, analysis) = self.kept.map_or_else(|| read(&self.path, Arc::clone(&settings)), Ok)?;
        if !self.is_named && !file.is_claimed() {
            return Ok(None);
        }
        // A baseline may have added to them since.
        let analysis =
            if Arc::ptr_eq(analysis.settings(), &settings) { analysis } else { analysis.with_settings(settings) };
        let analysis = match self.catalog {
            Some(catalog) => analysis.among(self.key.map(|path| Surroundings { catalog, path })),
            None => among_neighbours(analysis, &self.path),
        };
        Ok(Some((file, analysis)))
    }

    /// Reads what the file defines, and keeps it if there is room.
    fn read_ahead(&mut self, bytes_kept: &AtomicUsize) -> Option<(Arc<Path>, Arc<Summary>)> {
        // A pipe can be read only once.
        self.key = key_of(&self.path).filter(|key| !is_stdio(&self.path) && key.is_file());
        let key = Arc::clone(self.key.as_ref()?);
        let (file, analysis) = self.read_for_others()?;
        let summary = Summary::at_first_look(&analysis);
        let has_room = || bytes_kept.fetch_add(file.text.len(), Ordering::Relaxed) < MOST_KEPT;
        self.kept = (!analysis.settings().is_ignored && has_room()).then_some((file, analysis));
        Some((key, summary))
    }

    fn may_link_a_form(&self) -> bool {
        self.kept.as_ref().is_none_or(|(file, _)| file.text.contains("formId") || file.text.contains("formRef"))
    }

    /// The whole summary, with what the file's processes need and give.
    fn whole_summary(&self) -> Option<Arc<Summary>> {
        let summary = |(_, analysis): &(_, Analysis)| Arc::clone(analysis.summary());
        self.kept.as_ref().map(summary).or_else(|| self.read_for_others().as_ref().map(summary))
    }

    /// Other files can use it even if its settings are broken.
    fn read_for_others(&self) -> Option<(SourceFile, Analysis)> {
        read(&self.path, self.settings.as_ref().cloned().unwrap_or_default()).ok()
    }
}

fn read(path: &Path, settings: Arc<Settings>) -> Result<(SourceFile, Analysis)> {
    let file = SourceFile::read(path)?;
    let analysis = file.analyse(settings);
    Ok((file, analysis))
}

fn among_each_other(found: Vec<(PathBuf, bool)>, folders: Vec<Arc<Path>>, options: &SettingsOptions) -> Vec<Input> {
    let mut files: Vec<_> = found.into_par_iter().map(|file| Input::new(file, options)).collect();
    let bytes_kept = AtomicUsize::new(0);
    let first_looks: Vec<_> = files.par_iter_mut().with_max_len(1).map(|input| input.read_ahead(&bytes_kept)).collect();
    let details = || first_looks.iter().flatten().map(|(_, summary)| summary.details());
    let called: HashSet<_> = details().flat_map(|it| it.calls.iter().chain(&it.tested)).cloned().collect();
    let has_forms = files.iter().any(|input| Format::of_path(&input.path) == Some(Format::Form));
    let summaries = first_looks.into_par_iter().zip(&files).filter_map(|(look, input)| {
        let (path, summary) = look?;
        let is_called = summary.definitions(&path).any(|definition| called.contains(&definition.name));
        let whole = (is_called || (has_forms && input.may_link_a_form())).then(|| input.whole_summary()).flatten();
        let told = whole.as_ref().unwrap_or(&summary);
        let told = ((Arc::clone(&path), Arc::clone(told.details())), (Arc::clone(&path), Arc::clone(told.contents())));
        Some((summary.definitions(&path).collect_vec(), told))
    });
    let (definitions, (details, contents)): (Vec<Vec<Definition>>, (Vec<_>, Vec<_>)) = summaries.unzip();
    let catalog = Arc::new(Catalog::new(definitions.concat(), folders).with_details(details).with_contents(contents));
    files.iter_mut().for_each(|input| input.catalog = Some(Arc::clone(&catalog)));
    files
}

/// Those of `paths` that are templates in a folder which the settings of one of `files` name.
fn templates_among(mut paths: Vec<PathBuf>, files: &[Input]) -> Vec<PathBuf> {
    let folders = files.iter().flat_map(|input| &input.settings).flat_map(|settings| &settings.template_folders);
    let folders = folders.unique().map(|folder| absolute(folder)).collect_vec();
    let is_template = |path: &Path| SourceFile::read(path).is_ok_and(|file| file.format() == Format::Template);
    paths.retain(|path| {
        folders.iter().any(|folder| absolute(path).starts_with(folder))
            && is_template(path)
            && files.iter().all(|input| input.path != *path)
    });
    paths
}

fn key_of(path: &Path) -> Option<Arc<Path>> {
    path.canonicalize().ok().map(Arc::from)
}
