//! `run` and `test`, and the requests of the preview's Play button.
//!
//! The first file of a call is its subject. The others are those that it may name, and `paths` says where each lies.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bpmn_ide::runs::{add_file, project};
use bpmn_ide::{Analysis, preview};
use bpmn_lint::Settings;
use bpmn_model::{Format, Kind};
use bpmn_run::cases::{self, Instruction, Recording};
use bpmn_run::unattended::{self, Plan};
use bpmn_run::{Coverage, Covered, Files, Project, Variables, story};
use bpmn_syntax::{ColumnUnit, LineIndex};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use crate::Result;
use crate::options::{Options, usage};
use crate::source::Source;

pub(crate) fn play(source: &Source, others: &[Source], mut options: Options) -> Result {
    let moves: Vec<_> = options.required("moves")?;
    Ok(json!(preview::play(&project_of(source, others, options)?, &moves).map_err(usage)?).into())
}

pub(crate) fn record(source: &Source, others: &[Source], mut options: Options) -> Result {
    let (moves, name): (Vec<_>, String) = (options.required("moves")?, options.or_default("name")?);
    let case = preview::test_case(&project_of(source, others, options)?, &moves, &name).map_err(usage)?;
    Ok(json!({ "text": cases::write(&[case]) }).into())
}

pub(crate) fn run(source: &Source, others: &[Source], mut options: Options) -> Result {
    let mut plan = Plan::default();
    (plan.results, plan.events) = (keyed(&mut options, "results")?, keyed(&mut options, "send")?);
    (plan.errors, plan.choices) = (keyed(&mut options, "errors")?, options.or_default("take")?);
    (plan.held, plan.advances) = (options.or_default("hold")?, options.or_default("advance")?);
    let (id, now): (Option<String>, _) = (options.optional("process")?, options.optional("now")?);
    let variables: Variables = options.or_default("variables")?;
    let project = project_of(source, others, options)?;
    let file = project.at_hand().processes.first().ok_or_else(|| usage("Only a BPMN file can be played".into()))?;
    let mut recording = Recording::new(&project, file.chosen_process(id.as_deref()).map_err(usage)?);
    now.map_or(Ok(()), |time| recording.perform(Instruction::SetTime { time })).map_err(usage)?;
    unattended::play(&mut recording, &variables, &plan).map_err(usage)?;
    let run = &recording.run;
    let result = json!({
        "state": run.outcome(),
        "variables": run.tokens().first().map(|process| process.variables.clone()).unwrap_or_default(),
        "waiting": story::waiting(run),
        "notes": story::notes(run),
        "events": run.events().iter().map(|event| event.to_json(run)).collect_vec(),
        "story": story::lines(run, run.events()),
        "testCase": recording.to_case(recording.ending()),
    });
    Ok(result.into())
}

pub(crate) fn test(source: &Source, others: &[Source], mut options: Options) -> Result {
    let filter: String = options.or_default("filter")?;
    let (origin, _, files) = read(others, options)?;
    let (project, text) = (Project::of(files), source.text()?);
    let lines = LineIndex::new(text);
    let line = |range: bpmn_syntax::TextRange| lines.position(range.start(), ColumnUnit::Utf16).line;
    let all = cases::read(text).ok_or_else(|| usage("The file has no `testCases` at its top".into()))?;
    let all = all.map_err(|fault| usage(format!("Line {}: {}", line(fault.range) + 1, fault.message)))?;
    let mut coverage = Coverage::default();
    let finished = all.iter().filter(|case| case.name.contains(&filter)).map(|case| {
        let verdict = cases::play(&project, Arc::clone(&origin), case);
        coverage.add(&verdict.run);
        json!({
            "name": case.name,
            "passed": verdict.failure.is_none(),
            "line": line(verdict.failure.as_ref().map_or(case.range, |failure| failure.range)),
            "message": verdict.failure.as_ref().map(|failure| &failure.message),
            "notes": verdict.notes(),
        })
    });
    let finished = finished.collect_vec();
    if finished.is_empty() {
        return Err(usage("There is no test case to run".into()));
    }
    let passed = finished.iter().filter(|case| case["passed"] == true).count();
    let coverage = coverage.processes().map(|covered| coverage_of(&covered)).collect_vec();
    Ok(json!({ "passed": passed, "failed": finished.len() - passed, "cases": finished, "coverage": coverage }).into())
}

fn coverage_of(covered: &Covered<'_>) -> Value {
    let count = |(reached, total)| json!({ "reached": reached, "total": total });
    json!({
        "process": covered.process.id(),
        "path": covered.process.file.path.display().to_string(),
        "nodes": count(covered.count(Kind::FlowNode)),
        "flows": count(covered.count(Kind::SequenceFlow)),
        "missed": covered.missed.iter().filter_map(|element| element.id()).collect_vec(),
    })
}

/// An object's entries. A list stands for several of one key.
fn keyed<T: serde::de::DeserializeOwned>(options: &mut Options, name: &str) -> Result<Vec<(String, T)>> {
    let entries = options.or_default::<Map<_, _>>(name)?.into_iter().flat_map(|(key, value)| {
        let values = if let Value::Array(values) = value { values } else { vec![value] };
        values.into_iter().map(move |value| Ok((key.clone(), serde_json::from_value(value)?)))
    });
    entries.try_collect().map_err(|error: serde_json::Error| usage(format!("`{name}`: {error}")))
}

fn project_of(source: &Source, others: &[Source], options: Options) -> Result<Project> {
    let (path, settings, others) = read(others, options)?;
    let analysis = source.analyse_as(Format::of_path(&path).unwrap_or_default(), settings)?;
    Ok(project(path, &analysis, move || others))
}

/// The subject's path and settings, and the other files.
fn read(others: &[Source], mut options: Options) -> Result<(Arc<Path>, Arc<Settings>, Files)> {
    let (paths, mut files): (Vec<PathBuf>, _) = (options.or_default("paths")?, Files::default());
    for (path, source) in paths.iter().zip(others) {
        let format = Format::of_path(path).filter(|&format| format != Format::Tests);
        let format = format.ok_or_else(|| usage(format!("{} is no model or form", path.display())))?;
        let settings = options.for_path(path).into_project()?.settings;
        add_file(&mut files, path.as_path().into(), &Analysis::of(format, Arc::clone(source.text()?), settings));
    }
    let path: PathBuf = options.optional("path")?.unwrap_or_else(|| "The file".into());
    Ok((path.as_path().into(), options.for_path(&path).into_project()?.settings, files))
}
