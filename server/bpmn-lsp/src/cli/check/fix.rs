//! `check --fix` and `check --diff`.

use std::io::{self, Write};

use anyhow::Result;
use bpmn_ide::{Safety, fix_all};
use itertools::Itertools;
use similar::TextDiff;

use super::inputs::{Input, Inputs};
use super::{Arguments, in_parallel};
use crate::cli::report::say;
use crate::cli::{Outcome, print_error, printable, printable_lines};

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
                let shown = diff.split("\r\n").map(printable_lines).join("\r\n");
                if shown != diff {
                    say(
                        "note",
                        "characters that a terminal or log would obey are escaped, so use --fix, not this patch",
                    );
                }
                out.write_all(shown.as_bytes())?;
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
    let (fixed, name) = (fix_all(&analysis, safety).analysis, printable(&file.path.to_string_lossy()));
    Ok(TextDiff::from_lines(analysis.text(), fixed.text()).unified_diff().header(&name, &name).to_string())
}
