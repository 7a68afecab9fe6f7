//! `merge`: a three-way merge of files, also as git's merge driver.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use bpmn_edit::merge::{Merged, merge};
use bpmn_model::Model;

use super::{Outcome, report};
use crate::file::{self, SourceFile};

#[derive(clap::Args)]
#[command(after_help = "On a conflict it exits with 1, and leaves both sides between git's markers.

Examples:
  bpmn-lsp merge base.bpmn ours.bpmn theirs.bpmn -o merged.bpmn")]
pub(super) struct Arguments {
    /// The version that both sides started from
    base: PathBuf,
    /// Our version, which the result replaces
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// Write here rather than to OURS; - is stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// What to call the file in messages [default: OURS]
    #[arg(long, value_name = "PATH")]
    name: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let Arguments { base, ours, theirs, output, name } = arguments;
    file::ensure_one_stdin([base, ours, theirs])?;
    let files = [SourceFile::read(base)?, SourceFile::read(ours)?, SourceFile::read(theirs)?];
    let say =
        |kind, message: &str| report::say(kind, &format!("{}: {message}", name.as_ref().unwrap_or(ours).display()));
    let (bytes, has_conflicts) = match merge_models(&files) {
        Ok(merged) => {
            merged.notes.iter().for_each(|note| say("note", note));
            merged.conflicts.iter().for_each(|conflict| say("conflict", conflict));
            // Their text as a whole comes with their encoding.
            let source = if merged.text == *files[2].text && files[0].bytes() == files[1].bytes() {
                &files[2]
            } else {
                &files[1]
            };
            (source.encoded(&merged.text), !merged.conflicts.is_empty())
        }
        Err(reason) => {
            say("warning", &format!("{reason}, so git merges its lines instead"));
            merge_lines(&files)?
        }
    };
    files[1].save_bytes(&bytes, output.as_deref())?;
    Ok(if has_conflicts { Outcome::No } else { Outcome::Fine })
}

fn merge_models(files: &[SourceFile; 3]) -> Result<Merged> {
    if let Some(error) = files.iter().find_map(SourceFile::decode_error) {
        bail!("One version cannot be read ({error})");
    }
    let [base, ours, theirs] = files.each_ref().map(|file| Arc::new(Model::parse(Arc::clone(&file.text))));
    Ok(merge(&base, &ours, &theirs)?)
}

/// The result of `git merge-file`, and whether it has conflicts.
fn merge_lines(files: &[SourceFile; 3]) -> Result<(Vec<u8>, bool)> {
    if files.iter().any(|file| file.bytes().len() > bpmn_syntax::MAX_FILE_SIZE) {
        bail!("one version is too large to merge; nothing was written");
    }
    let folder = tempfile::tempdir().context("cannot create a temporary folder")?;
    for (file, name) in files.iter().zip(["base", "ours", "theirs"]) {
        std::fs::write(folder.path().join(name), file.bytes()).context("cannot write a temporary file")?;
    }
    let mut command = Command::new("git");
    command.args(["merge-file", "--stdout", "-L", "ours", "-L", "base", "-L", "theirs"]);
    let result = command
        .args(["ours", "base", "theirs"].map(|name| folder.path().join(name)))
        .output()
        .context("cannot run git")?;
    // The exit code counts the conflicts, up to 127.
    match result.status.code() {
        Some(conflicts @ 0..=127) => Ok((result.stdout, conflicts > 0)),
        _ => bail!("git cannot merge the lines either: {}", String::from_utf8_lossy(&result.stderr).trim()),
    }
}
