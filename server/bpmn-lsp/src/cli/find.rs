//! `find`: the elements that hold a text, or are of a kind.

use std::path::PathBuf;

use anyhow::Result;
use bpmn_ide::views::{self, View};
use bpmn_model::Model;

use super::show::print;
use super::{Format, Outcome};
use crate::file::SourceFile;

#[derive(clap::Args)]
#[command(after_help = "It exits with 1 if nothing matches.

Examples:
  bpmn-lsp find order.bpmn warehouse
  bpmn-lsp find order.bpmn --kind serviceTask")]
pub(super) struct Arguments {
    /// The file to search, or - for stdin
    file: PathBuf,
    /// A part of an id, name or setting, in any case
    #[arg(required_unless_present = "kind")]
    text: Option<String>,
    /// Only this kind, such as userTask, boundaryEvent:timer or gateway
    #[arg(long)]
    kind: Option<String>,
    /// How to print them
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let model = Model::parse(SourceFile::read_strictly(&arguments.file)?.text);
    let found = views::find(&model, arguments.text.as_deref().unwrap_or_default(), arguments.kind.as_deref());
    let is_empty = found.as_ref().is_ok_and(View::is_empty);
    if is_empty {
        anstream::eprintln!("Nothing matches.");
    }
    print(found, arguments.format).map(|outcome| if is_empty { Outcome::No } else { outcome })
}
