//! `check --baseline` and `check --write-baseline`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use bpmn_lint::{AcceptedFindings, Settings};

use super::printer::{Checked, Printer, Totals};
use crate::baseline;
use crate::cli::options::LOADER;
use crate::cli::printable;
use crate::cli::report::count;

#[derive(clap::Args)]
#[group(multiple = false)]
pub(super) struct BaselineOptions {
    /// Report only the findings that this baseline does not have [default: as the settings say]
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Report the findings of the baseline too
    #[arg(long)]
    no_baseline: bool,
    /// Accept all findings: write them to this baseline rather than report them
    #[arg(long, value_name = "FILE", conflicts_with_all = ["diff", "format"])]
    pub(super) write_baseline: Option<PathBuf>,
}

impl BaselineOptions {
    /// The settings of `file`, with the findings that are accepted in it.
    pub(super) fn apply(&self, file: &Path, mut settings: Arc<Settings>) -> Result<Arc<Settings>> {
        if !self.no_baseline && self.write_baseline.is_none() {
            let settings = Arc::make_mut(&mut settings);
            settings.baseline = self.baseline.clone().or(settings.baseline.take());
            LOADER.load_baseline(file, settings)?;
        }
        Ok(settings)
    }
}

pub(super) struct Recorder<'a> {
    pub(super) path: &'a Path,
    pub(super) files: Vec<(PathBuf, AcceptedFindings)>,
}

impl Printer for Recorder<'_> {
    type Prepared = (PathBuf, AcceptedFindings);

    fn prepare(&self, file: Checked<'_>) -> Self::Prepared {
        (file.path.to_owned(), baseline::count(file.analysis.findings()))
    }

    fn write(&mut self, _: &mut dyn Write, file: Self::Prepared) -> io::Result<()> {
        self.files.push(file);
        Ok(())
    }

    fn end(&mut self, out: &mut dyn Write, totals: &Totals) -> io::Result<()> {
        baseline::write(self.path, std::mem::take(&mut self.files))
            .map_err(|error| io::Error::other(format!("{error:#}")))?;
        let [errors, warnings, files] =
            [(totals.errors, "error"), (totals.warnings, "warning"), (totals.files, "file")]
                .map(|(number, noun)| count(number, noun));
        let path = printable(&self.path.to_string_lossy());
        writeln!(out, "Wrote {path}, which accepts {errors} and {warnings} in {files}.")?;
        writeln!(out, "Use it with --baseline, or with `baseline = {path:?}` at the top of bpmn-lsp.toml.")
    }
}
