//! `check`: diagnostics for files and folders.

mod baseline;
mod fix;
mod github;
mod inputs;
mod json;
mod printer;
mod sarif;
mod summary;
mod text;

use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use bpmn_ide::fix_all;
use bpmn_lint::Severity;
use indicatif::{ProgressBar, ProgressDrawTarget};
use itertools::Itertools;
use rayon::prelude::*;

use super::options::SettingsOptions;
use super::report::{report_stream, say};
use super::{Outcome, print_error};
use crate::file::is_stdio;
use crate::validators;
use inputs::{Input, Inputs};
use printer::{Checked, Printer, Totals};

#[derive(clap::Args)]
#[command(after_help = "It exits with 1 if there is an error. `bpmn-lsp rule CODE` explains a finding.

Examples:
  bpmn-lsp check                          # every model, form and test file below this folder
  bpmn-lsp check order.bpmn --profile c7  # as Camunda 7 would see it
  bpmn-lsp check --fix                    # apply the safe fixes
  bpmn-lsp check --write-baseline bpmn-baseline.json
  bpmn-lsp check --format short --min-severity warning
  bpmn-lsp check processes --format json --max-warnings 0")]
pub(super) struct Arguments {
    /// Files and folders, or - for stdin [default: .]
    paths: Vec<PathBuf>,
    /// How to print the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Print only findings that are this grave; the others still count
    #[arg(long, value_enum, value_name = "SEVERITY")]
    min_severity: Option<Level>,
    /// Exit with 1 if there are more warnings than this
    #[arg(long, value_name = "N")]
    max_warnings: Option<usize>,
    #[command(flatten)]
    fixing: fix::FixOptions,
    #[command(flatten)]
    baseline: baseline::BaselineOptions,
    #[command(flatten)]
    settings: SettingsOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// For people, with source snippets
    Text,
    /// For people and for grep, one finding a line
    Short,
    /// One event a line
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Level {
    Error,
    Warning,
    Info,
    Hint,
}

/// What came of one file.
struct Turn<P> {
    /// None for a file that settings ignore, or that could not be checked.
    prepared: Option<P>,
    totals: Totals,
    failure: Option<anyhow::Error>,
}

/// So many files are checked between two writes, which bounds memory and lets output flow.
const BATCH: usize = 256;

/// A run that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    if arguments.fixing.diff {
        return fix::print_diffs(arguments);
    }
    if let Some(path) = &arguments.baseline.write_baseline {
        let totals = check_all(arguments, baseline::Recorder { path, files: Vec::new() })?;
        return Ok(if totals.has_failures() { Outcome::Failed } else { Outcome::Fine });
    }
    let totals = match arguments.format {
        Format::Text => check_all(arguments, text::Text::with_snippets())?,
        Format::Short => check_all(arguments, text::Text::default())?,
        Format::Json => check_all(arguments, json::Events::default())?,
        Format::Sarif => check_all(arguments, sarif::Log::default())?,
        Format::Github => check_all(arguments, github::Annotations)?,
    };
    let has_too_many_warnings = arguments.max_warnings.is_some_and(|most| totals.warnings > most);
    Ok(match totals.errors > 0 || has_too_many_warnings {
        _ if totals.has_failures() => Outcome::Failed,
        true => Outcome::No,
        false => Outcome::Fine,
    })
}

fn check_all(arguments: &Arguments, mut printer: impl Printer) -> Result<Totals> {
    let Inputs { files, failures } = Inputs::find(&arguments.paths, &arguments.settings);
    failures.iter().for_each(print_error);
    if files.is_empty() && failures.is_empty() {
        say("warning", "found no BPMN file; hidden folders and what .gitignore names are passed over");
    }
    let mut totals = Totals { unchecked: failures.len(), ..Totals::default() };
    // A fixed stdin goes to stdout, which then carries nothing else.
    let mut out = BufWriter::new(report_stream(arguments.fixing.fix && files.iter().any(|file| is_stdio(&file.path))));
    let progress = ProgressBar::with_draw_target(Some(files.len() as u64), ProgressDrawTarget::hidden());
    let mut said = HashSet::new();
    printer.begin(&mut out)?;
    for batch in &files.into_iter().chunks(BATCH) {
        let turns = in_parallel(batch.collect(), |input| check_file(arguments, &printer, input));
        progress.inc(turns.len() as u64);
        progress.suspend(|| {
            for turn in turns {
                totals += turn.totals;
                // One bad settings file fails every file below it.
                turn.failure.iter().filter(|failure| said.insert(failure.to_string())).for_each(print_error);
                turn.prepared.map_or(Ok(()), |prepared| printer.write(&mut out, prepared))?;
            }
            out.flush()
        })?;
        if progress.is_hidden() && progress.elapsed() > PATIENCE && io::stderr().is_terminal() {
            progress.set_draw_target(ProgressDrawTarget::stderr());
        }
    }
    progress.finish_and_clear();
    printer.end(&mut out, &totals)?;
    out.flush()?;
    Ok(totals)
}

/// One file, as on every save, is done before a thread pool would have started.
fn in_parallel<T: Send>(files: Vec<Input>, work: impl Fn(Input) -> T + Send + Sync) -> Vec<T> {
    if files.len() == 1 {
        files.into_iter().map(work).collect()
    } else {
        files.into_par_iter().with_max_len(1).map(work).collect()
    }
}

fn check_file<P: Printer>(arguments: &Arguments, printer: &P, input: Input) -> Turn<P::Prepared> {
    let (file, mut analysis) = match input.accepting(&arguments.baseline).open() {
        Ok(Some(opened)) => opened,
        other => {
            let totals = Totals { unchecked: other.is_err().into(), ..Totals::default() };
            return Turn { prepared: None, totals, failure: other.err() };
        }
    };
    let (mut fixes, mut failure) = (Vec::new(), None);
    if arguments.fixing.fix {
        let fixed = fix_all(&analysis, arguments.fixing.safety());
        match file.save(fixed.analysis.text(), None) {
            Ok(_) => (analysis, fixes) = (fixed.analysis, fixed.applied),
            Err(error) => failure = Some(error),
        }
    }
    let validate = || validators::run(analysis.settings(), &file.path, analysis.text());
    let remarks = if analysis.takes_validators() { validate() } else { Vec::new() };
    if !remarks.is_empty() {
        analysis = analysis.with_remarks(remarks.into());
    }
    let findings = crate::baseline::new_findings(analysis.findings(), &analysis.settings().accepted);
    let checked =
        Checked { path: &file.path, analysis: &analysis, findings, fixes, min_severity: arguments.min_severity() };
    let totals = Totals { unwritten: failure.is_some().into(), ..Totals::of(&checked) };
    Turn { prepared: Some(printer.prepare(checked)), totals, failure }
}

impl Arguments {
    fn min_severity(&self) -> Option<Severity> {
        match self.min_severity {
            Some(Level::Error) => Some(Severity::Error),
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Info) => Some(Severity::Info),
            Some(Level::Hint) => Some(Severity::Hint),
            None => matches!(self.format, Format::Json).then_some(Severity::Hint),
        }
    }
}
