//! `check`: diagnostics for files and folders.

mod fix;
mod github;
mod json;
mod neighbours;
mod sarif;
mod text;
mod walk;

use std::collections::HashSet;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use bpmn_ide::{Analysis, AppliedFix, fix_all};
use bpmn_lint::{Finding, Severity};
use indicatif::{ProgressBar, ProgressDrawTarget};
use rayon::prelude::*;

use super::options::SettingsOptions;
use super::{Outcome, print_error};
use crate::file::{SourceFile, is_stdio};
use crate::validators;
use neighbours::Neighbours;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bpmn-lsp check
  bpmn-lsp check order.bpmn --profile c8
  bpmn-lsp check processes --format json --max-warnings 0
  bpmn-lsp check --fix")]
pub(super) struct Arguments {
    /// Files and folders, or - for stdin [default: .]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = FormatName::Text)]
    format: FormatName,
    /// Exit with 1 if there are more warnings than this
    #[arg(long, value_name = "N")]
    max_warnings: Option<usize>,
    #[command(flatten)]
    fixing: fix::FixOptions,
    #[command(flatten)]
    settings: SettingsOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    /// For people, with source snippets
    Text,
    /// One event a line
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// A way to print findings. Files are prepared in parallel, and written in order.
trait Format: Sync {
    type Prepared: Send;

    fn prepare(&self, path: &Path, analysis: &Analysis) -> Self::Prepared;

    /// Adds what `--fix` did to a file.
    fn note_fixes(&self, _prepared: &mut Self::Prepared, _path: &Path, _fixes: Vec<AppliedFix>) {}

    fn begin(&mut self, _out: &mut dyn Write) -> io::Result<()> {
        Ok(())
    }

    fn write(&mut self, out: &mut dyn Write, prepared: Self::Prepared) -> io::Result<()>;

    fn end(&mut self, out: &mut dyn Write, totals: &Totals) -> io::Result<()>;
}

#[derive(Debug, Clone, Copy, Default)]
struct Totals {
    files: usize,
    errors: usize,
    warnings: usize,
    /// How many files their engine would refuse.
    refused: usize,
    /// How many files could not be checked.
    failed: usize,
    fixes: usize,
}

/// So many files are checked between two writes, which bounds memory and lets output flow.
const BATCH: usize = 64;

/// A run that ends sooner shows no progress bar.
const PATIENCE: Duration = Duration::from_millis(500);

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    if arguments.fixing.diff {
        return fix::print_diffs(arguments);
    }
    let totals = match arguments.format {
        FormatName::Text => check_all(arguments, text::Text::for_stdout())?,
        FormatName::Json => check_all(arguments, json::Events::default())?,
        FormatName::Sarif => check_all(arguments, sarif::Log::default())?,
        FormatName::Github => check_all(arguments, github::Annotations)?,
    };
    Ok(match totals {
        Totals { failed: 1.., .. } => Outcome::Failed,
        Totals { errors: 1.., .. } => Outcome::No,
        Totals { warnings, .. } if arguments.max_warnings.is_some_and(|most| warnings > most) => Outcome::No,
        _ => Outcome::Fine,
    })
}

fn check_all<F: Format>(arguments: &Arguments, mut format: F) -> Result<Totals> {
    let (paths, failures) = walk::files(&arguments.paths);
    failures.iter().for_each(print_error);
    let neighbours = Neighbours::read(&arguments.paths, &paths);
    let mut totals = Totals { failed: failures.len(), ..Totals::default() };
    // A fixed stdin goes to stdout, which then carries nothing else.
    let is_stdout_taken = arguments.fixing.fix && paths.iter().any(|path| is_stdio(path));
    let mut out =
        BufWriter::<Box<dyn Write>>::new(if is_stdout_taken { Box::new(io::stderr()) } else { Box::new(io::stdout()) });
    let progress = ProgressBar::with_draw_target(Some(paths.len() as u64), ProgressDrawTarget::hidden());
    let mut said = HashSet::new();
    format.begin(&mut out)?;
    for batch in paths.chunks(BATCH) {
        let check = |path: &PathBuf| check_file(arguments, &format, &neighbours, path);
        // One file, as on every save, is done before a thread pool would have started.
        let results: Vec<_> =
            if let [path] = batch { vec![check(path)] } else { batch.par_iter().map(check).collect() };
        progress.suspend(|| {
            for result in results {
                match result {
                    Ok(None) => {}
                    Ok(Some((prepared, counted))) => {
                        format.write(&mut out, prepared)?;
                        totals += counted;
                    }
                    Err(error) => {
                        // One bad settings file fails every file below it.
                        if said.insert(error.to_string()) {
                            print_error(&error);
                        }
                        totals.failed += 1;
                    }
                }
            }
            out.flush()
        })?;
        if progress.is_hidden() && progress.elapsed() > PATIENCE && io::stderr().is_terminal() {
            progress.set_draw_target(ProgressDrawTarget::stderr());
        }
        progress.inc(batch.len() as u64);
    }
    progress.finish_and_clear();
    format.end(&mut out, &totals)?;
    out.flush()?;
    Ok(totals)
}

/// None for a file that settings ignore.
fn check_file<F: Format>(
    arguments: &Arguments,
    format: &F,
    neighbours: &Neighbours,
    path: &Path,
) -> Result<Option<(F::Prepared, Totals)>> {
    let settings = arguments.settings.settings_for(path)?;
    if settings.is_ignored {
        return Ok(None);
    }
    let file = SourceFile::read(path)?;
    let (mut analysis, mut fixes) = (file.analyse(settings), Vec::new());
    if arguments.fixing.fix {
        let fixed = fix_all(&analysis, arguments.fixing.safety());
        file.save(fixed.analysis.text(), None)?;
        (analysis, fixes) = (fixed.analysis, fixed.applied);
    }
    let remarks = validators::run(analysis.settings(), path, analysis.text());
    let analysis = analysis.with_remarks(remarks.into()).among(neighbours.of(path));
    let findings = analysis.findings();
    let count = |severity| findings.iter().filter(|finding| finding.severity == severity).count();
    let refused = usize::from(findings.iter().any(|finding| finding.blocks_deploy));
    let totals = Totals {
        files: 1,
        errors: count(Severity::Error),
        warnings: count(Severity::Warning),
        refused,
        failed: 0,
        fixes: fixes.len(),
    };
    let mut prepared = format.prepare(path, &analysis);
    format.note_fixes(&mut prepared, path, fixes);
    Ok(Some((prepared, totals)))
}

/// The findings that people are shown: a hint only where settings ask for it.
fn shown(analysis: &Analysis) -> impl Iterator<Item = &Finding> {
    let is_chosen = |finding: &Finding| analysis.settings().severity_of(&finding.code).is_some();
    analysis.findings().iter().filter(move |finding| finding.severity < Severity::Hint || is_chosen(finding))
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.files += other.files;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.refused += other.refused;
        self.failed += other.failed;
        self.fixes += other.fixes;
    }
}
