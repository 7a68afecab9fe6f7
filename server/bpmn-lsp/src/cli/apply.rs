//! `apply`: runs one batch of edit ops on a file.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bpmn_edit::redraw::Mode;
use bpmn_edit::{EditError, ErrorCode, Op, op};
use bpmn_ide::batch::{self, Applied, BatchOptions};
use clap::ValueEnum;
use serde_json::json;

use super::options::SettingsOptions;
use super::report::Reporter;
use super::{Format, Outcome, render};
use crate::file::{self, SourceFile, is_stdio};
use crate::validators;

#[derive(clap::Args)]
#[command(
    after_help = r#"A batch is all or nothing: it exits with 1 if it is refused. `bpmn-lsp guide` explains the ops.

Examples:
  bpmn-lsp apply order.bpmn --ops ops.json --dry-run --render changes.svg
  bpmn-lsp apply order.bpmn --ops '[{"op":"add","kind":"task","after":"Activity_ChargeCard"}]'
  bpmn-lsp apply order.bpmn --ops - --format json < ops.json"#
)]
pub(super) struct Arguments {
    /// The file to edit, or - for stdin
    file: PathBuf,
    /// The batch, as JSON: a file, - for stdin, or the JSON itself
    #[arg(long, value_name = "OPS")]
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
    /// Write here rather than in place; - is stdout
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

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let target = arguments.output.as_deref().unwrap_or(&arguments.file);
    let reporter = Reporter { format: arguments.format, is_stdout_taken: is_stdio(target) };
    let picture_format = arguments.render.as_deref().map(render::format_of).transpose()?;
    let ops = match read_ops(arguments)? {
        Ok(ops) => ops,
        Err(error) => return reporter.refuse(&error),
    };
    let file = SourceFile::read(&arguments.file)?;
    if let Some(limit) = file.decode_error().filter(|_| file.is_too_large()) {
        return reporter.refuse(&EditError::new(ErrorCode::Syntax, limit.to_string()));
    }
    let settings = arguments.settings.settings_for(&arguments.file)?;
    let validate = |text: &str| validators::run(&settings, &arguments.file, text);
    let mut applied = match batch::run(&file.analyse(settings.clone()), &ops, arguments.options(), &validate) {
        Ok(applied) => applied,
        Err(error) => return reporter.refuse(&error),
    };
    applied.report.written = !arguments.dry_run && file.save(applied.draft.text(), arguments.output.as_deref())?;
    if let Some((path, format)) = arguments.render.as_deref().zip(picture_format) {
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
    let text = match arguments.ops.to_str().filter(|ops| ops.trim_start().starts_with(['[', '{'])) {
        Some(batch) if !arguments.ops.exists() => batch.into(),
        _ => SourceFile::read_strictly(&arguments.ops)?.text,
    };
    let not_json =
        |error| EditError::usage(format!("The ops are not JSON: {error}")).with_hint("`bpmn-lsp guide` shows a batch");
    Ok(serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(not_json)
        .and_then(|batch| op::read_ops(&batch)))
}

/// Writes the picture, and returns notes on it.
fn draw(applied: &Applied, path: &Path, format: bpmn_render::Format) -> Result<Vec<String>> {
    let options = bpmn_render::Options { format, changes: Some(applied.report.halos()), ..Default::default() };
    let picture = bpmn_render::render(applied.draft.model(), &options)?;
    file::write(path, &picture.image.bytes)?;
    let legend = render::problem_lines(&picture).map(|problem| format!("Layout problem {problem}"));
    Ok(picture.notes.iter().cloned().chain(legend).collect())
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
