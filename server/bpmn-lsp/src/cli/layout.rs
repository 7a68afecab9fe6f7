//! `layout`: draws a whole file anew.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use bpmn_edit::{Draft, diagram};
use bpmn_layout::{Drawing, metrics};
use bpmn_model::Model;

use super::{Outcome, metrics::summary, printable};
use crate::file::{SourceFile, is_stdio};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The file to draw, or `-` for stdin
    file: PathBuf,
    /// Write here rather than in place; `-` is stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let file = SourceFile::read_strictly(&arguments.file)?;
    let mut draft = Draft::new(Arc::new(Model::parse(Arc::clone(&file.text))));
    if let Err(error) = diagram::redraw(&mut draft) {
        return Ok(refuse(&error));
    }
    let written = file.save(draft.text(), arguments.output.as_deref())?;
    let target = arguments.output.as_ref().unwrap_or(&arguments.file);
    let verb = if written { "Drew" } else { "Already drawn:" };
    let summary = summary(&metrics::measure(&Drawing::read(draft.model())));
    if is_stdio(target) {
        anstream::eprintln!("{verb} {}, {summary}", printable(&arguments.file.to_string_lossy()));
    } else {
        anstream::println!("{verb} {}, {summary}", printable(&target.to_string_lossy()));
    }
    Ok(Outcome::Fine)
}

fn refuse(error: &bpmn_edit::EditError) -> Outcome {
    anstream::eprintln!("error: {}", printable(&error.message));
    error.hint.iter().for_each(|hint| anstream::eprintln!("hint: {}", printable(hint)));
    Outcome::No
}
