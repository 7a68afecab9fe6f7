//! `diff`: what changed between two versions of a file, also as git's diff driver.

use std::io::Write;
use std::path::{Path, PathBuf};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Result, bail, ensure};
use bpmn_edit::diff::{diff, ensure_comparable};
use bpmn_model::Model;
use clap::ValueEnum;
use clap::builder::styling::{AnsiColor, Style};

use super::report::{Refusal, say};
use super::{Outcome, printable};
use crate::file::{self, SourceFile};
use crate::project::is_bpmn;

#[derive(clap::Args)]
#[command(override_usage = "bpmn-lsp diff [OPTIONS] <OLD> <NEW>")]
#[command(after_help = "It exits with 1 if the process differs, and with 0 if nothing or only the layout does.

Examples:
  bpmn-lsp diff old.bpmn new.bpmn
  bpmn-lsp diff old.bpmn new.bpmn -o changes.svg")]
pub(super) struct Arguments {
    /// The older version, or - for stdin
    old: PathBuf,
    /// The newer version, or - for stdin
    #[arg(required_unless_present = "git")]
    new: Option<PathBuf>,
    /// The rest of what git passes.
    #[arg(hide = true)]
    rest: Vec<PathBuf>,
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
    let (old, Some(new), false) = (&arguments.old, &arguments.new, arguments.git) else {
        let from_git: Vec<_> = [&arguments.old].into_iter().chain(&arguments.new).chain(&arguments.rest).collect();
        return for_git(&from_git).map(|()| Outcome::Fine);
    };
    ensure!(arguments.rest.is_empty(), "give two files, the old and the new");
    file::ensure_one_stdin([old, new])?;
    let output = arguments.output.as_deref().unwrap_or(Path::new("-"));
    if is_bpmn(output) {
        bail!("{} is a name for a model, not for a diff", output.display());
    }
    let (old, new) = (read(&SourceFile::read_strictly(old)?)?, read(&SourceFile::read_strictly(new)?)?);
    let diff = diff(&old, &new);
    let by_name = || Format::from_str(output.extension()?.to_str()?, true).ok();
    match arguments.format.or_else(by_name).unwrap_or(Format::Text) {
        Format::Text if file::is_stdio(output) => print_coloured(&diff.to_string())?,
        Format::Text => file::write(output, diff.to_string().as_bytes())?,
        Format::Json => file::write(output, format!("{:#}\n", serde_json::json!(diff)).as_bytes())?,
        picture => {
            let format = if picture == Format::Png { bpmn_render::Format::Png } else { bpmn_render::Format::Svg };
            let options = bpmn_render::Options { format, plane: arguments.plane.clone(), ..Default::default() };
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

fn read(file: &SourceFile) -> Result<Model> {
    let model = Model::parse(file.text.clone());
    ensure_comparable(&file.path.to_string_lossy(), &model)?;
    Ok(model)
}

/// Git passes a path alone for an unmerged file; else the path, then file, hash and mode of each side, and after a
/// rename the new path and a message.
fn for_git(arguments: &[&PathBuf]) -> Result<()> {
    let (path, old, new, renamed) = match arguments {
        [path] => return print_coloured(&format!("* Unmerged path {}\n", path.display())),
        [path, old, _, _, new, _, _, rest @ ..] => (path, old, new, rest.first().unwrap_or(path)),
        _ => bail!("--git takes the arguments that git gives an external diff; run `bpmn-lsp git-setup`"),
    };
    // Git says /dev/null on every system.
    let side =
        |path: &Path| if path == Path::new("/dev/null") { Ok(SourceFile::empty(path)) } else { SourceFile::read(path) };
    let (old, new) = (side(old)?, side(new)?);
    let body = match (read(&old), read(&new)) {
        (Ok(old), Ok(new)) => diff(&old, &new).to_string(),
        _ => {
            let lines = similar::TextDiff::from_lines(&*old.text, &*new.text).unified_diff().to_string();
            format!("One side is not well-formed BPMN, so these are its lines:\n{}", lines.replace("\r\n", "\n"))
        }
    };
    print_coloured(&format!("diff --bpmn a/{} b/{}\n{body}", path.display(), renamed.display()))
}

fn print_coloured(text: &str) -> Result<()> {
    // Git's pager shows colours, though it is no terminal.
    let is_paged = std::env::var_os("GIT_PAGER_IN_USE").is_some() && std::env::var_os("NO_COLOR").is_none();
    let mut out =
        AutoStream::new(std::io::stdout().lock(), if is_paged { ColorChoice::AlwaysAnsi } else { ColorChoice::Auto });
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
