//! `migrate`: turns files for Camunda 7 into files for Camunda 8.

mod comparison;
mod inputs;
mod report;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use bpmn_edit::{EditError, ErrorCode};
use bpmn_expr::feel;
use bpmn_ide::migration::{Migration, NewFile, Request, migrate};
use bpmn_model::Format as FileFormat;
use bpmn_semantics::CAMUNDA_7;
use rayon::prelude::*;

use self::inputs::{Input, Inputs};
use self::report::Report;
use super::options::SettingsOptions;
use super::report::{Format, Refusal, Reporter, printable_diff, say};
use super::{Outcome, print_error};
use crate::file::{self, is_stdio};

#[derive(clap::Args)]
#[command(after_help = "It exits with 0 also where tasks are left. `check` shows them until they are done.

Examples:
  bpmn-lsp migrate order.bpmn --correlation-key orderId
  bpmn-lsp migrate processes -o processes-8
  bpmn-lsp migrate . --summary --dry-run  # size the work, and write nothing")]
pub(super) struct Arguments {
    /// A model, a decision, a form or a folder of them, or - for stdin
    path: PathBuf,
    /// Write here rather than in place: a folder for a folder; - is stdout
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// The value by which each message finds its instance, in FEEL without =
    #[arg(long, value_name = "FEEL", value_parser = correlation_key)]
    correlation_key: Option<String>,
    /// Print the changes as a patch, and write nothing; the report goes to stderr
    #[arg(long, conflicts_with_all = ["output", "dry_run"])]
    diff: bool,
    /// Report, and write nothing
    #[arg(long, conflicts_with = "output")]
    dry_run: bool,
    /// Do not play the old and the new files side by side
    #[arg(long)]
    no_compare: bool,
    /// Print only the summary, and not each change and task
    #[arg(long)]
    summary: bool,
    /// How to print the report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    settings: SettingsOptions,
}

fn correlation_key(text: &str) -> Result<String, String> {
    let feel = text.trim().strip_prefix('=').unwrap_or(text).trim();
    feel::check(feel).map(|()| feel.to_owned()).map_err(|error| error.message)
}

/// A file, and what has become of it.
struct Migrated<'i> {
    input: &'i Input,
    migration: Migration,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let target = arguments.output.as_deref().unwrap_or(&arguments.path);
    let (is_folder, writes) = (arguments.path.is_dir(), !arguments.diff && !arguments.dry_run);
    if is_folder && (is_stdio(target) || target.is_file()) {
        bail!("the output for a folder must be a folder");
    }
    let reporter =
        Reporter { format: arguments.format, is_stdout_taken: arguments.diff || (writes && is_stdio(target)) };
    let Inputs { chosen, related, tests, failures } = Inputs::find(&arguments.path, &arguments.settings)?;
    let mut outcome = if failures.is_empty() { Outcome::Fine } else { Outcome::Failed };
    failures.iter().for_each(print_error);

    let has_old_models = chosen.iter().any(|input| input.analysis.semantics().profile().is(&CAMUNDA_7));
    let migrate_one = |input: &Input| {
        let mut request = Request::default();
        request.correlation_key = arguments.correlation_key.as_deref();
        request.adds_files = !is_stdio(target);
        // Decisions often name no engine.
        request.takes_unmarked = has_old_models && input.analysis.format() == FileFormat::Dmn;
        migrate(&input.analysis, request)
    };
    let results: Vec<_> = chosen.par_iter().map(migrate_one).collect();
    let (mut done, mut skipped) = (Vec::new(), Vec::new());
    for (input, result) in chosen.iter().zip(results) {
        match result {
            Ok(Some(migration)) => done.push(Migrated { input, migration }),
            Ok(None) if is_folder => skipped.push(input),
            Ok(None) => return reporter.refuse(&not_for_camunda_7()),
            Err(error) if !is_folder => return reporter.refuse(&error),
            Err(error) => {
                say("error", &format!("{} is not migrated: {error}", input.file.path.display()));
                outcome = outcome.max(error.outcome());
            }
        }
    }

    let mut played = None;
    if !arguments.no_compare && done.iter().any(|migrated| migrated.migration.has_changed()) {
        let in_memory = |input| Some(Migrated { input, migration: migrate_one(input).ok()?? });
        let related: Vec<_> = related.par_iter().filter_map(in_memory).collect();
        played = Some(comparison::run(&mut done, &related, &tests)?);
    }

    for migrated in &done {
        let stored = match arguments.diff {
            true => print_diff(migrated),
            false if writes => store(arguments, migrated),
            false => Ok(()),
        };
        match stored {
            Err(error) if is_folder && !arguments.diff => {
                print_error(&error);
                outcome = Outcome::Failed;
            }
            other => other?,
        }
    }
    let report = Report { arguments, done: &done, skipped: &skipped, played: played.as_deref(), is_written: writes };
    reporter.print(&report.json(), &report.text())?;
    Ok(outcome)
}

fn not_for_camunda_7() -> EditError {
    EditError::new(ErrorCode::WrongKind, "The file does not say that it is for Camunda 7")
        .with_hint("If it is, pass `--profile c7`")
}

impl Arguments {
    /// Where the result for a file goes.
    fn destination(&self, file: &Path) -> PathBuf {
        match (&self.output, file.strip_prefix(&self.path)) {
            (None, _) => file.to_owned(),
            (Some(folder), Ok(inner)) if self.path.is_dir() => folder.join(inner),
            (Some(folder), _) if folder.is_dir() => folder.join(file.file_name().unwrap_or_default()),
            (Some(output), _) => output.clone(),
        }
    }
}

/// The forms go first, since a model that is written no longer has their fields.
fn store(arguments: &Arguments, Migrated { input, migration }: &Migrated<'_>) -> Result<()> {
    let destination = arguments.destination(&input.file.path);
    if let Some(folder) = destination.parent().filter(|_| arguments.path.is_dir()) {
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    }
    for new in &migration.files {
        file::write(&place_for(new, &destination), new.text.as_bytes())?;
    }
    let output = arguments.output.is_some().then_some(&*destination);
    input.file.save(migration.analysis.text(), output).map(drop)
}

/// Beside the model, under a name that no other file has.
fn place_for(new: &NewFile, model: &Path) -> PathBuf {
    let wanted = model.with_file_name(&new.name);
    let is_free = |path: &PathBuf| {
        !path.is_symlink() && (!path.exists() || fs::read(path).is_ok_and(|it| it == new.text.as_bytes()))
    };
    let numbered = (2..).map(|number: u32| wanted.with_extension(format!("{number}.form")));
    std::iter::once(wanted.clone()).chain(numbered).find(is_free).unwrap_or_default()
}

fn print_diff(Migrated { input, migration }: &Migrated<'_>) -> Result<()> {
    let path = &input.file.path;
    let mut patch = printable_diff(input.analysis.text(), migration.analysis.text(), path);
    for new in &migration.files {
        patch += &printable_diff("", &new.text, &place_for(new, path));
    }
    Ok(io::stdout().write_all(patch.as_bytes())?)
}
