//! Finds and reads the settings files of a BPMN file.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bpmn_lint::{Bpmnlintrc, ProjectSettings, Settings, SettingsProblem};
use bpmn_semantics::Choice;
use bpmn_syntax::{ColumnUnit, LineIndex, TextRange, span};
use dashmap::DashMap;

use crate::baseline::Baselines;
use crate::file::SourceFile;
use crate::folder_engines::FolderEngines;
use crate::paths::{absolute, folder_of, from_here};
use crate::{templates, validators};

/// Reads the settings files anew on every call, so nothing is ever stale, but parses each text only once.
#[derive(Default)]
pub(crate) struct Loader {
    projects: Parsed<ProjectSettings>,
    bpmnlintrcs: Parsed<Bpmnlintrc>,
    baselines: Baselines,
    engines: FolderEngines,
    templates: templates::Folders,
}

/// Which settings files count.
#[derive(Clone, Copy)]
pub(crate) enum Search<'a> {
    Nearest,
    Only(&'a Path),
    Nothing,
}

/// An error in a settings file, or a note on what is not honoured.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Problem {
    pub(crate) path: PathBuf,
    pub(crate) text: Arc<str>,
    pub(crate) range: TextRange,
    pub(crate) message: String,
    pub(crate) is_error: bool,
}

struct Parsed<T>(DashMap<PathBuf, Version<T>>);

struct Version<T> {
    text: Arc<str>,
    /// While the text has an error, this is from the last text that had none.
    value: Option<Arc<T>>,
    error: Option<SettingsProblem>,
}

/// A settings file that was read.
struct Source<T> {
    path: PathBuf,
    text: Arc<str>,
    value: Arc<T>,
}

impl Loader {
    /// Lays the settings files of `file` over `settings`.
    pub(crate) fn load(&self, file: &Path, search: Search<'_>, settings: &mut Settings) -> Vec<Problem> {
        let file = absolute(file);
        let (project, bpmnlintrc) = match search {
            Search::Nearest => (nearest(&file, ProjectSettings::FILE_NAME), nearest(&file, Bpmnlintrc::FILE_NAME)),
            Search::Only(path) if path.extension().is_some_and(|it| it == "toml") => (Some(absolute(path)), None),
            Search::Only(path) => (None, Some(absolute(path))),
            Search::Nothing => (None, None),
        };
        let mut problems = Vec::new();
        let bpmnlintrc = bpmnlintrc.and_then(|path| self.bpmnlintrcs.read(path, Bpmnlintrc::parse, &mut problems));
        let project = project.and_then(|path| self.projects.read(path, ProjectSettings::parse, &mut problems));
        if let Some(source) = &bpmnlintrc {
            source.value.apply(settings);
        }
        if let Some(source) = &project {
            source.apply(settings, &file);
            let exists = |folder: &str| folder_of(&source.path).join(folder).exists();
            problems.extend(source.note(source.value.note_on_template_folders(exists)));
            problems.extend(source.note(source.value.note_on_validators().filter(|_| !settings.allows_validators)));
        }
        if let Some(source) = &bpmnlintrc {
            if settings.bpmnlint_plugins && source.value.needs_bpmnlint() {
                settings.validators.push(validators::bpmnlint(&source.path, &source.value));
            }
            problems.extend(source.note(source.value.note(settings)));
        }
        if settings.choice() == Choice::Auto && !matches!(search, Search::Nothing) {
            settings.neighbours = self.engines.around(&file);
        }
        settings.templates = self.templates.library(&file, &settings.template_folders);
        problems
    }

    /// Adds what the baseline that `settings` name accepts of `file`.
    pub(crate) fn load_baseline(&self, file: &Path, settings: &mut Settings) -> Result<(), Problem> {
        let Some(path) = &settings.baseline else { return Ok(()) };
        settings.accepted = self.baselines.accepted(path, file).map_err(|error| {
            let message =
                format!("cannot be read as a baseline: {}; `check --write-baseline` writes one", error.root_cause());
            Problem { path: absolute(path), text: "".into(), range: TextRange::default(), message, is_error: true }
        })?;
        Ok(())
    }

    /// A test for whether the nearest settings ignore a file. It looks for them only once a folder.
    pub(crate) fn ignore_test(&self) -> impl FnMut(&Path) -> bool {
        let mut by_folder = HashMap::new();
        move |file| {
            let read = |path| self.projects.read(path, ProjectSettings::parse, &mut Vec::new());
            let project = by_folder.entry(folder_of(file).to_owned());
            let project = project.or_insert_with(|| nearest(file, ProjectSettings::FILE_NAME).and_then(read));
            project.as_ref().is_some_and(|project| {
                let mut settings = Settings::default();
                project.apply(&mut settings, file);
                settings.is_ignored
            })
        }
    }
}

/// The file of this name in the folder of `file` or above, within its git repository.
pub(crate) fn nearest(file: &Path, name: &str) -> Option<PathBuf> {
    for folder in file.ancestors().skip(1) {
        if folder.join(name).is_file() {
            return Some(folder.join(name));
        }
        if folder.join(".git").exists() {
            break;
        }
    }
    None
}

impl<T> Parsed<T> {
    fn read(
        &self,
        path: PathBuf,
        parse: fn(&str) -> Result<T, SettingsProblem>,
        problems: &mut Vec<Problem>,
    ) -> Option<Source<T>> {
        let text = match SourceFile::read_strictly(&path) {
            Ok(file) => file.text,
            Err(error) => {
                let message = format!("cannot be read: {}", error.root_cause());
                problems.push(Problem { path, text: "".into(), range: TextRange::default(), message, is_error: true });
                return None;
            }
        };
        let version_of = |earlier: Option<Arc<T>>| match parse(&text) {
            Ok(value) => Version { text: Arc::clone(&text), value: Some(Arc::new(value)), error: None },
            Err(error) => Version { text: Arc::clone(&text), value: earlier, error: Some(error) },
        };
        let mut version = self.0.entry(path.clone()).or_insert_with(|| version_of(None));
        if version.text != text {
            *version = version_of(version.value.take());
        }
        problems.extend(version.error.clone().map(|error| Problem::new(&path, &text, error, true)));
        Some(Source { value: version.value.clone()?, path, text })
    }
}

impl<T> Default for Parsed<T> {
    fn default() -> Self {
        Self(DashMap::new())
    }
}

impl Source<ProjectSettings> {
    fn apply(&self, settings: &mut Settings, file: &Path) {
        let folder = folder_of(&self.path);
        // Of a file elsewhere, only the name can be meant by a pattern.
        let relative = file.strip_prefix(folder).or(file.strip_prefix(folder_of(file))).unwrap_or(file);
        self.value.apply(settings, folder, relative);
    }
}

impl<T> Source<T> {
    fn note(&self, note: Option<SettingsProblem>) -> Option<Problem> {
        note.map(|note| Problem::new(&self.path, &self.text, note, false))
    }
}

impl Problem {
    fn new(path: &Path, text: &Arc<str>, problem: SettingsProblem, is_error: bool) -> Self {
        // A note on the last good text may point past the end of this one.
        let [start, end] = [problem.range.start, problem.range.end].map(|offset| text.floor_char_boundary(offset));
        let SettingsProblem { message, .. } = problem;
        Self { path: path.to_owned(), text: Arc::clone(text), range: span(start, end), message, is_error }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", from_here(&self.path).display())?;
        if !self.text.is_empty() {
            let at = LineIndex::new(&self.text).position(self.range.start(), ColumnUnit::Utf16);
            write!(f, ":{}:{}", at.line + 1, at.character + 1)?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for Problem {}
