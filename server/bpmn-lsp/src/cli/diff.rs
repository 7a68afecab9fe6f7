//! `diff`: what changed between two versions of a file, also as git's diff driver.

mod revisions;

use std::ffi::OsString;
use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result, bail};
use bpmn_edit::diff::{diff, ensure_comparable};
use bpmn_model::Model;
use clap::ValueEnum;
use clap::builder::styling::{AnsiColor, Style};
use serde_json::json;

use super::report::{Refusal, say};
use super::{Outcome, print_error, printable, printable_lines};
use crate::file::{self, SourceFile};
use crate::git;
use crate::project::is_bpmn;
use revisions::{Compared, Versions};

#[derive(clap::Args)]
#[command(override_usage = "bpmn-lsp diff [OPTIONS] <OLD> <NEW>
       bpmn-lsp diff [OPTIONS] <REVISION> [REVISION] [PATH]...")]
#[command(after_help = "It exits with 1 if the process differs, and with 0 if nothing or only the layout does.

Examples:
  bpmn-lsp diff old.bpmn new.bpmn
  bpmn-lsp diff HEAD order.bpmn -o changes.svg  # what is not committed yet
  bpmn-lsp diff main...HEAD                     # every file that this branch changes")]
pub(super) struct Arguments {
    /// Two files, each a path, - for stdin, or REVISION:PATH; or git revisions and paths, as for `git diff`
    #[arg(required = true, value_name = "VERSION")]
    versions: Vec<OsString>,
    /// A list of the changes, or a picture of both versions [default: by the output's name, else text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write here rather than to stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The process, collaboration or collapsed sub-process to draw [default: each that has changed]
    #[arg(long, value_name = "ID")]
    plane: Option<String>,
    /// Take the arguments that git gives an external diff, and exit with 0
    #[arg(long, conflicts_with_all = ["format", "output", "plane"])]
    git: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Text,
    Json,
    Svg,
    Png,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    if arguments.git {
        return for_git(&arguments.versions);
    }
    let output = arguments.output.as_deref().unwrap_or(Path::new("-"));
    if is_bpmn(output) {
        bail!("{} is a name for a model, not for a diff", output.display());
    }
    let by_name = || Format::from_str(output.extension()?.to_str()?, true).ok();
    let format = arguments.format.or_else(by_name).unwrap_or(Format::Text);
    match revisions::read(&arguments.versions)? {
        Compared::One(versions) => compare_one(&versions, format, output, arguments.plane.clone()),
        Compared::Many(files) => compare_many(&files, format, output),
    }
}

fn compare_one([old, new]: &Versions, format: Format, output: &Path, plane: Option<String>) -> Result<Outcome> {
    let (old, new) = (read(old)?, read(new)?);
    let diff = diff(&old, &new);
    match format {
        Format::Text => write_text(output, &diff.to_string())?,
        Format::Json => file::write(output, format!("{:#}\n", json!(diff)).as_bytes())?,
        picture => {
            let format = if picture == Format::Png { bpmn_render::Format::Png } else { bpmn_render::Format::Svg };
            let options = bpmn_render::Options { format, plane, ..Default::default() };
            let (image, notes) = match bpmn_ide::pictures::comparison(&old, &new, &diff, &options) {
                Ok(drawn) => drawn,
                Err(error) => {
                    error.print();
                    // Exit code 1 would say that the files differ.
                    return Ok(Outcome::Failed);
                }
            };
            notes.iter().for_each(|note| say("note", note));
            file::write(output, &image.bytes)?;
        }
    }
    Ok(if diff.changes.is_empty() { Outcome::Fine } else { Outcome::No })
}

/// A file that cannot be read is named, and the others are still compared.
fn compare_many(files: &[Versions], format: Format, output: &Path) -> Result<Outcome> {
    if matches!(format, Format::Svg | Format::Png) {
        bail!("a picture shows one file; name it after the revisions");
    }
    let (mut outcome, mut text, mut entries) = (Outcome::Fine, String::new(), Vec::new());
    for [old, new] in files {
        match read(old).and_then(|old| Ok(diff(&old, &read(new)?))) {
            Ok(diff) => {
                outcome = outcome.max(if diff.changes.is_empty() { Outcome::Fine } else { Outcome::No });
                text += &format!("{}{diff}", heading(&old.path, &new.path));
                entries.push(
                    json!({ "file": new.path, "oldFile": old.path, "changes": diff.changes, "layout": diff.layout }),
                );
            }
            Err(error) => {
                print_error(&error);
                outcome = Outcome::Failed;
            }
        }
    }
    match format {
        Format::Json => file::write(output, format!("{:#}\n", json!({ "files": entries })).as_bytes())?,
        _ if files.is_empty() => write_text(output, "No BPMN file has changed\n")?,
        _ => write_text(output, &text)?,
    }
    Ok(outcome)
}

fn read(file: &SourceFile) -> Result<Model> {
    file.ensure_decoded()?;
    let model = Model::parse(file.text.clone());
    ensure_comparable(&file.path.to_string_lossy(), &model)?;
    Ok(model)
}

fn heading(old: &Path, new: &Path) -> String {
    printable(&format!("diff --bpmn a/{} b/{}", old.display(), new.display())) + "\n"
}

/// Git passes a path alone for an unmerged file; else the path, then file, hash and mode of each side, and after a
/// rename the new path and a message.
fn for_git(arguments: &[OsString]) -> Result<Outcome> {
    // `git difftool` works as an external diff too, and git lets a driver win over it.
    if std::env::var_os("GIT_EXTERNAL_DIFF").is_some_and(|program| program == "git-difftool--helper") {
        let status = Command::new("git").arg("difftool--helper").args(arguments).status().context("cannot run git")?;
        return Ok(if status.success() { Outcome::Fine } else { Outcome::Failed });
    }
    let text = match arguments.iter().map(Path::new).collect::<Vec<_>>()[..] {
        [path] => format!("* Unmerged path {}\n", printable(&path.to_string_lossy())),
        [path, old, _, _, new, _, _, ref rest @ ..] => {
            heading(path, rest.first().unwrap_or(&path)) + &body_for_git(old, new)?
        }
        _ => bail!("--git takes the arguments that git gives an external diff; run `bpmn-lsp git-setup`"),
    };
    // Git's pager shows colours, though it is no terminal.
    let is_shown = std::io::stdout().is_terminal() || std::env::var_os("GIT_PAGER_IN_USE").is_some();
    let wish = git::text(Path::new("."), ["config", "--get-colorbool", "color.diff", &is_shown.to_string()]);
    let is_coloured = wish.is_ok_and(|wish| wish == "true") && std::env::var_os("NO_COLOR").is_none();
    print_coloured(&text, if is_coloured { ColorChoice::Always } else { ColorChoice::Never }).map(|()| Outcome::Fine)
}

fn body_for_git(old: &Path, new: &Path) -> Result<String> {
    // Git says /dev/null on every system.
    let side =
        |path: &Path| if path == Path::new("/dev/null") { Ok(SourceFile::empty(path)) } else { SourceFile::read(path) };
    let (old, new) = (side(old)?, side(new)?);
    if let Some(limit) = [&old, &new].into_iter().find(|side| side.is_too_large()).and_then(SourceFile::decode_error) {
        return Ok(format!("{limit}; `git diff --no-ext-diff` shows its lines\n"));
    }
    let models = [&old, &new].map(|side| Model::parse(side.text.clone()));
    Ok(match models.iter().try_for_each(|model| ensure_comparable("One side", model)) {
        Ok(()) => diff(&models[0], &models[1]).to_string(),
        Err(reason) => {
            let lines = similar::TextDiff::from_lines(&*old.text, &*new.text).unified_diff().to_string();
            format!("{reason}, so these are its lines:\n{}", lines.replace("\r\n", "\n"))
        }
    })
}

fn write_text(output: &Path, text: &str) -> Result<()> {
    if file::is_stdio(output) {
        print_coloured(text, ColorChoice::Auto)
    } else {
        file::write(output, printable_lines(text).as_bytes())
    }
}

fn print_coloured(text: &str, choice: ColorChoice) -> Result<()> {
    let mut out = AutoStream::new(std::io::stdout().lock(), choice);
    for line in text.lines() {
        let style = match line.trim_start().chars().next() {
            Some('+') => AnsiColor::Green.on_default(),
            Some('-') => AnsiColor::Red.on_default(),
            Some('~' | '>') => AnsiColor::Yellow.on_default(),
            _ if line.starts_with("diff ") => Style::new().bold(),
            _ => Style::new(),
        };
        writeln!(out, "{style}{}{style:#}", printable(&line.replace('\t', "    ")))?;
    }
    Ok(())
}
