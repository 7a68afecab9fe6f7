//! `apply`: runs one batch of edit ops on a file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use bpmn_edit::redraw::Mode;
use bpmn_edit::{EditError, ErrorCode, Op, op};
use bpmn_ide::batch::{self, Applied, BatchOptions};
use clap::ValueEnum;
use serde_json::{Value, json};

use super::options::SettingsOptions;
use super::{Outcome, printable, render};
use crate::file::{self, SourceFile, is_stdio};
use crate::validators;

#[derive(clap::Args)]
#[command(after_help = "`bpmn-lsp guide` explains the ops.")]
pub(super) struct Arguments {
    /// The file to edit, or `-` for stdin
    file: PathBuf,
    /// The batch, as JSON; `-` is stdin
    #[arg(long, value_name = "FILE")]
    ops: PathBuf,
    /// What becomes of the diagram
    #[arg(long, value_enum, default_value = "auto")]
    layout: Layout,
    /// Report what would change, and write no BPMN
    #[arg(long)]
    dry_run: bool,
    /// Accept new errors in the file's structure, and the loss of content
    #[arg(long)]
    force: bool,
    /// Refuse the batch if it adds a warning
    #[arg(long)]
    strict: bool,
    /// Keep the id of a flow that spells ends which it no longer has
    #[arg(long)]
    keep_flow_ids: bool,
    /// Also draw the result with its changes marked, as .svg or .png
    #[arg(long, value_name = "FILE")]
    render: Option<PathBuf>,
    /// Write here rather than in place; `-` is stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A short summary, or the whole report
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    #[command(flatten)]
    settings: SettingsOptions,
}

#[derive(Clone, Copy, ValueEnum)]
enum Layout {
    /// `full` for a file without a diagram or with a generated one, else `incremental`
    Auto,
    /// Keep the drawing, and make room for what is new
    Incremental,
    /// Draw everything anew
    Full,
    /// Only take out what was removed
    None,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

/// Where a report goes, and in which form.
#[derive(Clone, Copy)]
pub(super) struct Reporter {
    pub(super) format: Format,
    /// Whether stdout carries the file.
    pub(super) is_stdout_taken: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let target = arguments.output.as_deref().unwrap_or(&arguments.file);
    let reporter = Reporter { format: arguments.format, is_stdout_taken: is_stdio(target) };
    let picture =
        arguments.render.as_deref().map(|path| Ok::<_, anyhow::Error>((path, render::format_of(path)?))).transpose()?;
    let ops = match read_ops(arguments)? {
        Ok(ops) => ops,
        Err(error) => return reporter.refuse(&error),
    };
    let file = SourceFile::read(&arguments.file)?;
    let settings = arguments.settings.settings_for(&arguments.file)?;
    let validate = |text: &str| validators::run(&settings, &arguments.file, text);
    let mut applied = match batch::run(&file.analyse(settings.clone()), &ops, arguments.options(), &validate) {
        Ok(applied) => applied,
        Err(error) => return reporter.refuse(&error),
    };
    applied.report.written = !arguments.dry_run && file.save(applied.draft.text(), arguments.output.as_deref())?;
    if let Some((path, format)) = picture {
        let notes =
            draw(&applied, path, format).unwrap_or_else(|error| vec![format!("There is no picture: {error:#}")]);
        applied.report.notes.extend(notes);
    }
    let verb = match (applied.report.unchanged, arguments.dry_run) {
        (true, _) => "Nothing to change in",
        (false, true) => "Would change",
        (false, false) => "Changed",
    };
    let shown = if is_stdio(target) { &arguments.file } else { target };
    reporter.print(&json!(applied.report), &format!("{verb} {}\n{}", shown.display(), applied.report))?;
    Ok(Outcome::Fine)
}

fn read_ops(arguments: &Arguments) -> Result<Result<Vec<Op>, EditError>> {
    if is_stdio(&arguments.ops) && is_stdio(&arguments.file) {
        return Ok(Err(EditError::usage("The file and the ops cannot both come from stdin")
            .with_hint("Put one of them into a file")));
    }
    let text = SourceFile::read_strictly(&arguments.ops)?.text;
    let not_json =
        |error| EditError::usage(format!("The ops are not JSON: {error}")).with_hint("`bpmn-lsp guide` shows a batch");
    Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(not_json)
        .and_then(|batch| op::read_ops(&batch)))
}

/// Writes the picture, and returns the renderer's notes.
fn draw(applied: &Applied, path: &Path, format: bpmn_render::Format) -> Result<Vec<String>> {
    let options = bpmn_render::Options { format, changes: Some(applied.report.halos()), ..Default::default() };
    let picture = bpmn_render::render(applied.draft.model(), &options)?;
    file::write(path, &picture.image.bytes)?;
    Ok(picture.notes)
}

impl Arguments {
    fn options(&self) -> BatchOptions {
        let layout = match self.layout {
            Layout::Auto => Mode::Auto,
            Layout::Incremental => Mode::Incremental,
            Layout::Full => Mode::Full,
            Layout::None => Mode::None,
        };
        BatchOptions {
            layout,
            force: self.force,
            strict: self.strict,
            keep_flow_ids: self.keep_flow_ids.then_some(true),
        }
    }
}

impl Reporter {
    pub(super) fn print(self, json: &Value, text: &str) -> Result<()> {
        let report = if self.format == Format::Json { format!("{json}\n") } else { printable(text) };
        let mut stream: Box<dyn Write> =
            if self.is_stdout_taken { Box::new(io::stderr()) } else { Box::new(io::stdout()) };
        Ok(stream.write_all(report.as_bytes())?)
    }

    pub(super) fn refuse(self, error: &EditError) -> Result<Outcome> {
        let op = error.op.map(|index| format!("op {index}: ")).unwrap_or_default();
        let hint = error.hint.as_ref().map(|hint| format!("hint: {hint}\n")).unwrap_or_default();
        let to_stream = Self { is_stdout_taken: self.is_stdout_taken || self.format == Format::Text, ..self };
        to_stream.print(
            &json!({ "ok": false, "written": false, "error": error }),
            &format!("error[{}]: {op}{error}\n{hint}", error.code),
        )?;
        Ok(if error.code == ErrorCode::Usage { Outcome::Failed } else { Outcome::No })
    }
}
