//! `layout`: draws a whole file anew.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use bpmn_edit::{Draft, diagram};
use bpmn_layout::{Drawing, metrics};
use bpmn_model::Model;

use super::metrics::summary;
use super::report::{Refusal, report_stream};
use super::{Outcome, printable};
use crate::file::{SourceFile, is_stdio};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bpmn-lsp layout order.bpmn
  bpmn-lsp layout order.bpmn -o redrawn.bpmn")]
pub(super) struct Arguments {
    /// The file to draw, or - for stdin
    file: PathBuf,
    /// Write here rather than in place; - is stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let file = SourceFile::read_strictly(&arguments.file)?;
    let mut draft = Draft::new(Arc::new(Model::parse(Arc::clone(&file.text))));
    if let Err(error) = diagram::redraw(&mut draft) {
        error.print();
        return Ok(error.outcome());
    }
    let written = file.save(draft.text(), arguments.output.as_deref())?;
    let target = arguments.output.as_ref().unwrap_or(&arguments.file);
    let verb = if written { "Drew" } else { "Already drawn:" };
    let summary = summary(&metrics::measure(&Drawing::read(draft.model())));
    let shown = if is_stdio(target) { &arguments.file } else { target };
    writeln!(report_stream(is_stdio(target)), "{verb} {}, {summary}", printable(&shown.to_string_lossy()))?;
    Ok(Outcome::Fine)
}
