//! `guide`: what a script or coding agent needs to know to edit a file.

use std::path::Path;

use anyhow::Result;

use super::Outcome;
use crate::file;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Print the JSON Schema of a batch instead
    #[arg(long)]
    schema: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let text = match arguments.schema {
        true => format!("{:#}\n", bpmn_edit::op::schema()),
        false => include_str!("../../../../docs/guide.md").to_owned(),
    };
    file::write(Path::new("-"), text.as_bytes()).map(|()| Outcome::Fine)
}
