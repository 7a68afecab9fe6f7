//! What `run`, `test`, `debug` and the preview share: the files on disk that a run can draw on, those that it has
//! entered, and those that take its test cases.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use bpmn_ide::Analysis;
use bpmn_ide::runs::{add_file, snapshot};
use bpmn_lint::Settings;
use bpmn_model::{Format, Kind};
use bpmn_run::cases::{self, Case};
use bpmn_run::draft::Drafts;
use bpmn_run::{Files, Node, ProcessFile, Project, Run};
use itertools::Itertools;
use rayon::prelude::*;

use crate::file::{self, SourceFile};
use crate::paths::{absolute, folder_of};
use crate::project;

/// A project with this file at hand. The files around it are read only if it names one.
pub(crate) fn project_around(
    path: &Path,
    analysis: &Analysis,
    settings_for: impl Fn(&Path) -> Option<Arc<Settings>> + Send + Sync + 'static,
) -> Result<Project> {
    let root = root_for(path);
    let project = bpmn_ide::runs::project(absolute(path).into(), analysis, move || files_below(&root, settings_for));
    project.at_hand().processes.first().and_then(ProcessFile::fault).map_or(Ok(project), |fault| Err(anyhow!(fault)))
}

/// The runner plays what it can of a file that its engine would refuse, which must not pass for a good sign.
pub(crate) fn blocker(path: &Path, analysis: &Analysis) -> Option<String> {
    let findings = analysis.findings();
    let first = findings.iter().find(|finding| finding.blocks_deploy)?;
    Some(format!("the engine would refuse {}, as `check` tells: {}", path.display(), first.message))
}

/// The process of the file at hand that has this id, or else its main one.
pub(crate) fn process_in<'p>(project: &'p Project, id: Option<&str>) -> Result<Node<'p>> {
    let file = project.at_hand().processes.first().context("the file is not BPMN")?;
    file.chosen_process(id).map_err(anyhow::Error::msg)
}

pub(crate) fn added(drafts: &Drafts<'_>, file: &str) -> String {
    let count = drafts.cases.len();
    format!("Added {count} {} to {file}", if count == 1 { "case" } else { "cases" })
}

/// What is left to do after a draft, in sentences without their full stops.
pub(crate) fn left_after(drafts: &Drafts<'_>) -> impl Iterator<Item = String> {
    let missed = drafts.missed.iter().sorted_by_key(|element| !element.is(Kind::FlowNode));
    let named = missed.map(|element| element.id().map_or_else(|| element.described(), |id| format!("`{id}`")));
    let missed = (!drafts.missed.is_empty()).then(|| format!("No drafted case reaches {}", { named }.join(", ")));
    let failing = match drafts.failing {
        0 => None,
        1 => Some("An older case fails: mend it, or delete it".to_owned()),
        count => Some(format!("{count} older cases fail: mend them, or delete them")),
    };
    missed.into_iter().chain(failing)
}

/// The files in which a run has had a token.
pub(crate) fn files_entered<'p>(run: &Run<'p>) -> impl Iterator<Item = &'p ProcessFile> {
    run.tokens().iter().map(|token| token.node.file).unique_by(|&file| std::ptr::from_ref(file))
}

/// What an editor needs to show a run in the picture of `file`, or to show none there.
pub(crate) fn shown(run: Option<&Run<'_>>, file: &ProcessFile) -> serde_json::Value {
    serde_json::json!({ "path": file.path.display().to_string(), "snapshot": run.map(|run| snapshot(run, file)) })
}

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
    let read = |path: &PathBuf| {
        let (file, mut files) = (SourceFile::read(path).ok()?, Files::default());
        add_file(&mut files, path.as_path().into(), &file.analyse(settings_for(path)?));
        Some(files)
    };
    let mut all = Files::default();
    all.extend(paths_below(root).par_iter().filter_map(read).collect::<Vec<_>>());
    all
}

/// The models and forms below `root`, in order.
pub(crate) fn paths_below(root: &Path) -> Vec<PathBuf> {
    project::files_below(root).map(ignore::DirEntry::into_path).filter(|path| is_deployable(path)).sorted().collect()
}

/// Whether it is a model, a decision or a form.
pub(crate) fn is_deployable(path: &Path) -> bool {
    matches!(Format::of_path(path), Some(Format::Bpmn | Format::Dmn | Format::Form))
}

/// Adds cases to a test file, or makes one.
pub(crate) fn save_cases(path: &Path, cases: &[Case]) -> Result<()> {
    if file::is_stdio(path) || !path.exists() {
        let folder = path.parent().unwrap_or(Path::new(""));
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        return file::write(path, cases::write(cases).as_bytes());
    }
    let file = SourceFile::read_strictly(path)?;
    let text = cases::append(&file.text, cases).map_err(|why| anyhow!("cannot add to {}: {why}", path.display()))?;
    file.save(&text, None).map(drop)
}
