//! `merge`: a three-way merge of files, also as git's merge driver.

use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use bpmn_edit::merge::{Merged, Options, Side, merge_with};
use bpmn_model::{Format, Model};
use bpmn_run::cases;
use clap::ValueEnum;

use super::{Outcome, printable, report};
use crate::file::{self, SourceFile};
use crate::git;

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
    /// Settle each conflict for this side [default: git's setting bpmn.prefer]
    #[arg(long, value_enum, value_name = "SIDE")]
    prefer: Option<Preference>,
    /// With diff3, the markers hold the base too [default: git's setting merge.conflictStyle]
    #[arg(long, value_enum, value_name = "STYLE")]
    conflict_style: Option<ConflictStyle>,
    /// How many characters a marker has
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u8).range(1..))]
    marker_size: u8,
    /// What the markers call ours; given again, the base; and then theirs
    #[arg(short = 'L', long, value_name = "TEXT")]
    label: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Preference {
    Ours,
    Theirs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum ConflictStyle {
    Merge,
    #[value(alias = "zdiff3")]
    Diff3,
}

impl Arguments {
    fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        options.prefer =
            self.prefer.map_or_else(|| from_git("bpmn.prefer"), |side| Ok(Some(side)))?.map(|side| match side {
                Preference::Ours => Side::Ours,
                Preference::Theirs => Side::Theirs,
            });
        let style = self.conflict_style.or_else(|| from_git("merge.conflictStyle").ok()?);
        options.shows_base = style == Some(ConflictStyle::Diff3);
        options.marker_size = self.marker_size.into();
        // Before 2.44, git knows no labels and passes their placeholders on as they are.
        let labels =
            [1, 0, 2].into_iter().zip(&self.label).filter(|(_, label)| !["%X", "%S", "%Y"].contains(&label.as_str()));
        labels.for_each(|(version, label)| options.labels[version] = printable(label));
        Ok(options)
    }
}

fn from_git<T: ValueEnum>(key: &str) -> Result<Option<T>> {
    let read =
        |value: String| T::from_str(&value, true).map_err(|_| anyhow!("git's setting {key} cannot be `{value}`"));
    git::setting(key).map(read).transpose()
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let Arguments { base, ours, theirs, output, name, .. } = arguments;
    let options = arguments.options()?;
    file::ensure_one_stdin([base, ours, theirs])?;
    let files = [SourceFile::read(base)?, SourceFile::read(ours)?, SourceFile::read(theirs)?];
    for file in files.iter().filter(|file| file.is_too_large()) {
        file.ensure_decoded()?;
    }
    let say =
        |kind, message: &str| report::say(kind, &format!("{}: {message}", name.as_ref().unwrap_or(ours).display()));
    let (bytes, has_conflicts) = match merge_texts(&files, &options) {
        Ok(merged) => {
            merged.notes.iter().for_each(|note| say("note", note));
            merged.conflicts.iter().for_each(|conflict| say("conflict", conflict));
            if name.is_some() && !merged.conflicts.is_empty() && options.prefer.is_none() {
                report::say(
                    "hint",
                    "git does not pass -X ours or -X theirs on to a driver; use `git -c bpmn.prefer=theirs …`",
                );
            }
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
            merge_lines(&files, &options)?
        }
    };
    files[1].save_bytes(&bytes, output.as_deref())?;
    Ok(if has_conflicts { Outcome::No } else { Outcome::Fine })
}

fn merge_texts(files: &[SourceFile; 3], options: &Options) -> Result<Merged> {
    if let Some(error) = files.iter().find_map(SourceFile::decode_error) {
        bail!("One version cannot be read ({error})");
    }
    if Format::Tests.claims(&files[1].text) {
        let text = cases::merge(files.each_ref().map(|file| &*file.text)).map_err(anyhow::Error::msg)?;
        return Ok(Merged::clean(text));
    }
    let [base, ours, theirs] = files.each_ref().map(|file| Arc::new(Model::parse(Arc::clone(&file.text))));
    Ok(merge_with([&base, &ours, &theirs], options)?)
}

/// The result of `git merge-file`, and whether it has conflicts.
fn merge_lines(files: &[SourceFile; 3], options: &Options) -> Result<(Vec<u8>, bool)> {
    let folder = tempfile::tempdir().context("cannot create a temporary folder")?;
    for (file, name) in files.iter().zip(["base", "ours", "theirs"]) {
        std::fs::write(folder.path().join(name), file.bytes()).context("cannot write a temporary file")?;
    }
    let mut command = Command::new("git");
    let [base, ours, theirs] = &options.labels;
    command.args(["merge-file", "--stdout", &format!("--marker-size={}", options.marker_size)]);
    command.args(["-L", ours, "-L", base, "-L", theirs, if options.shows_base { "--diff3" } else { "--no-diff3" }]);
    command.args(options.prefer.map(|side| if side == Side::Ours { "--ours" } else { "--theirs" }));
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
