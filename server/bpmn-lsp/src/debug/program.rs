//! What a session plays: a process, or one case of a test file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use bpmn_lint::Settings;
use bpmn_model::Format;
use bpmn_run::cases::{self, Case, Fault, Instruction, Player, Recording};
use bpmn_run::{Project, Run, Variables};
use bpmn_syntax::{ColumnUnit, LineIndex};
use itertools::Itertools;
use serde::Deserialize;

use super::client::arguments;
use super::timeline::Timeline;
use crate::file::SourceFile;
use crate::paths::absolute;
use crate::runs;

/// The arguments of `launch`. Editors add keys of their own.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Launch {
    program: PathBuf,
    process: Option<String>,
    start_event: Option<String>,
    #[serde(default)]
    variables: Variables,
    now: Option<String>,
    case: Option<String>,
    /// From 1. The case is meant that this line is in, or follows.
    line: Option<u32>,
    #[serde(default)]
    pub(super) stop_on_entry: bool,
    #[serde(default)]
    pub(super) no_debug: bool,
}

pub(super) struct Program {
    pub(super) launch: Launch,
    pub(super) path: PathBuf,
    pub(super) project: Project,
    pub(super) test: Option<Test>,
    /// Why the engine would not deploy the file.
    pub(super) warning: Option<String>,
}

pub(super) struct Test {
    pub(super) case: Case,
    pub(super) text: Arc<str>,
    pub(super) lines: LineIndex,
}

impl Program {
    pub(super) fn open(
        json: &serde_json::Value,
        settings_for: impl Fn(&Path) -> Result<Arc<Settings>> + Send + Sync + 'static,
    ) -> Result<Self> {
        let launch: Launch = arguments(json)?;
        // Being absolute, it is never `-`: stdin carries the protocol.
        let path = absolute(&launch.program);
        let (file, settings) = (SourceFile::read_strictly(&path)?, settings_for(&path)?);
        if file.format() == Format::Bpmn && path.extension().is_none_or(|extension| extension != "json") {
            ensure!(launch.case.is_none(), "`case` is for a test file, and {} is none", path.display());
            let analysis = file.analyse(settings);
            let project = runs::project_around(&path, &analysis, move |path| settings_for(path).ok())?;
            return Ok(Self { launch, warning: runs::blocker(&path, &analysis), path, project, test: None });
        }
        let test = Test::read(&file, &launch)?;
        let project = Project::of(runs::files_below(&runs::root_for(&path), |path| settings_for(path).ok()));
        Ok(Self { launch, path, project, test: Some(test), warning: None })
    }

    pub(super) fn start(&self) -> Result<Timeline<'_>> {
        if let Some(Test { case, .. }) = &self.test {
            let run = Run::new(&self.project, self.path.as_path().into());
            return Ok(Timeline::new(Player::for_case(run, case), Some(case)));
        }
        let process = runs::process_in(&self.project, self.launch.process.as_deref())?;
        let start_event = |id: &String| {
            let event = process.start_events().find(|event| event.id() == Some(id));
            event.with_context(|| format!("{} has no start event `{id}`", process.title()))
        };
        let event = self.launch.start_event.as_ref().map(start_event).transpose()?;
        let mut recording = Recording::new(&self.project, process);
        if let Some(time) = self.launch.now.clone() {
            recording.perform(Instruction::SetTime { time }).map_err(Error::msg)?;
        }
        recording.start(event, &self.launch.variables).map_err(Error::msg)?;
        Ok(Timeline::new(Player::new(recording.run), None))
    }
}

impl Test {
    fn read(file: &SourceFile, launch: &Launch) -> Result<Self> {
        let (name, lines) = (file.path.display(), LineIndex::new(&file.text));
        let line_of = |offset| lines.position(offset, ColumnUnit::Utf16).line + 1;
        let located = |fault: &Fault| anyhow!("{} ({name}:{})", fault.message, line_of(fault.range.start()));
        let Some(cases) = cases::read(&file.text) else { bail!("{name} is neither BPMN nor a file of test cases") };
        let cases = cases.map_err(|fault| located(&fault))?;
        let is_for_a_process = launch.process.is_some() || launch.start_event.is_some() || launch.now.is_some();
        ensure!(
            !is_for_a_process && launch.variables.is_empty(),
            "a test case starts its own process: leave out `process`, `startEvent`, `variables` and `now`"
        );
        let case = match (&launch.case, launch.line) {
            (Some(wanted), _) => cases.iter().find(|case| case.name == *wanted).with_context(|| {
                format!("{name} has no case `{wanted}`; it has `{}`", cases.iter().map(|case| &case.name).join("`, `"))
            })?,
            (None, line) => {
                let around = cases.iter().rfind(|case| line.is_some_and(|line| line_of(case.range.start()) <= line));
                around.or(cases.first()).with_context(|| format!("{name} has no test case"))?
            }
        };
        case.fault.as_ref().map_or(Ok(()), |fault| Err(located(fault)))?;
        Ok(Self { case: case.clone(), text: Arc::clone(&file.text), lines })
    }
}
