//! `check --fix` and `check --diff`.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bpmn_ide::{Safety, fix_all};
use rayon::prelude::*;
use similar::TextDiff;

use super::{Arguments, walk};
use crate::cli::{Outcome, print_error, printable};
use crate::file::SourceFile;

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
    let (paths, failures) = walk::files(&arguments.paths);
    let diffs: Vec<_> = paths.par_iter().map(|path: &PathBuf| diff(arguments, path)).collect();
    let (mut outcome, mut out) = (Outcome::Fine, io::stdout().lock());
    for result in failures.into_iter().map(Err).chain(diffs) {
        match result {
            Ok(diff) if diff.is_empty() => {}
            Ok(diff) => {
                // A patch must keep every byte, and a terminal must not obey them.
                let lines = || diff.lines().map(|line| printable(&line.replace('\t', "    ")) + "\n");
                out.write_all(if out.is_terminal() { lines().collect() } else { diff.clone() }.as_bytes())?;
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

fn diff(arguments: &Arguments, path: &Path) -> Result<String> {
    let analysis = SourceFile::read_strictly(path)?.analyse(arguments.settings.settings_for(path)?);
    let fixed = fix_all(&analysis, arguments.fixing.safety()).analysis;
    let name = path.display().to_string();
    Ok(TextDiff::from_lines(analysis.text(), fixed.text()).unified_diff().header(&name, &name).to_string())
}
