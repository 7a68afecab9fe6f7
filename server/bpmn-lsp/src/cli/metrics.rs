//! `metrics`: measures the drawing of a file.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, bail};
use bpmn_ide::reports;
use bpmn_layout::metrics::Metrics;
use bpmn_model::Model;

use super::report::say;
use super::{Format, Outcome, printable};
use crate::file::SourceFile;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bpmn-lsp metrics order.bpmn
  bpmn-lsp metrics order.bpmn --format json")]
pub(super) struct Arguments {
    /// The file to measure, or `-` for stdin
    file: PathBuf,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let model = Model::parse(SourceFile::read_strictly(&arguments.file)?.text);
    if let Some(limit) = model.document().exceeded_limit() {
        say("note", &format!("{limit}, so the rest is not measured"));
    }
    let Some(metrics) = reports::measure(&model) else {
        bail!("cannot measure {}: it is not a BPMN file", arguments.file.display());
    };
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    match arguments.format {
        Format::Text => write_text(&mut out, &metrics)?,
        Format::Json => writeln!(out, "{:#}", reports::metrics_json(&metrics))?,
    }
    out.flush()?;
    Ok(Outcome::Fine)
}

/// Such as `score 13: 2 problems, 1 hard`.
pub(super) fn summary(metrics: &Metrics) -> String {
    match (metrics.score(), metrics.problems.len(), metrics.hard().count()) {
        (_, 0, _) => "score 0: no problems".to_owned(),
        (score, 1, hard) => format!("score {score}: 1 problem, {hard} hard"),
        (score, count, hard) => format!("score {score}: {count} problems, {hard} hard"),
    }
}

/// The problems have the numbers of `render --problems`.
fn write_text(out: &mut impl Write, metrics: &Metrics) -> std::io::Result<()> {
    for (problem, number) in metrics.problems.iter().zip(1..) {
        let ids: Vec<_> = problem.ids.iter().map(|id| if id.is_empty() { "(no id)" } else { id }).collect();
        let detail = problem.detail.map(|detail| format!(" ({detail})")).unwrap_or_default();
        let grade = if problem.kind.is_hard() { "hard" } else { "soft" };
        let line = format!("{number:>3}  {grade}  {:<17}  {}{detail}", problem.kind.name(), ids.join(", "));
        writeln!(out, "{}", printable(line.trim_end()))?;
    }
    writeln!(out, "{}", summary(metrics))
}
