//! `guide`: what a script or coding agent needs to know to edit a file.

use std::path::Path;

use anyhow::Result;

use super::Outcome;
use crate::file;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  bpmn-lsp guide
  bpmn-lsp guide --reference
  bpmn-lsp guide --schema > ops.schema.json")]
pub(super) struct Arguments {
    /// Print the JSON Schema of a batch instead
    #[arg(long)]
    schema: bool,
    /// Print the reference of all ops, fields and refusals instead
    #[arg(long, conflicts_with = "schema")]
    reference: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let text = match arguments {
        Arguments { schema: true, .. } => format!("{:#}\n", bpmn_edit::op::schema()),
        Arguments { reference: true, .. } => include_str!("../../../../docs/ops.md").to_owned(),
        _ => include_str!("../../../../docs/guide.md").to_owned(),
    };
    file::write(Path::new("-"), text.as_bytes()).map(|()| Outcome::Fine)
}
