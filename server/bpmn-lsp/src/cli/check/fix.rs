//! `check --fix` and `check --diff`.

use std::io::{self, Write};

use anyhow::Result;
use bpmn_ide::{Safety, fix_all};

use super::inputs::{Input, Inputs};
use super::{Arguments, in_parallel};
use crate::cli::report::printable_diff;
use crate::cli::{Outcome, print_error};

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("fixing").args(["fix", "diff"]).multiple(true)))]
pub(super) struct FixOptions {
    /// Apply the safe fixes, and report what is left
    #[arg(long)]
    pub(super) fix: bool,
    /// Print what --fix would change, and write nothing; exit with 1 if there is a change
    #[arg(long)]
    pub(super) diff: bool,
    /// Also apply fixes that may change how the process runs
    #[arg(long, requires = "fixing")]
    unsafe_fixes: bool,
}

impl FixOptions {
    pub(super) fn safety(&self) -> Safety {
        if self.unsafe_fixes { Safety::UnsafeToo } else { Safety::SafeOnly }
    }
}

pub(super) fn print_diffs(arguments: &Arguments) -> Result<Outcome> {
    let Inputs { files, failures } = Inputs::find(&arguments.paths, &arguments.settings);
    let diffs = in_parallel(files, |input| diff(input, arguments.fixing.safety()));
    let (mut outcome, mut out) = (Outcome::Fine, io::stdout().lock());
    for result in failures.into_iter().map(Err).chain(diffs) {
        match result {
            Ok(diff) if diff.is_empty() => {}
            Ok(diff) => {
                out.write_all(diff.as_bytes())?;
                outcome = outcome.max(Outcome::No);
            }
            Err(error) => {
                print_error(&error);
                outcome = Outcome::Failed;
            }
        }
    }
    Ok(outcome)
}

fn diff(input: Input, safety: Safety) -> Result<String> {
    let Some((file, analysis)) = input.open()? else { return Ok(String::new()) };
    file.ensure_decoded()?;
    Ok(printable_diff(analysis.text(), fix_all(&analysis, safety).analysis.text(), &file.path))
}
