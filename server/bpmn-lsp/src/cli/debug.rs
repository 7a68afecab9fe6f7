//! `debug`: the debug adapter.

use anyhow::Result;

use super::Outcome;
use super::options::SettingsOptions;

#[derive(clap::Args)]
#[command(after_help = "An editor starts it, and names the BPMN file or the test case in its `launch` request.

Examples:
  bpmn-lsp debug
  bpmn-lsp debug --profile c8  # play every file by the rules of Camunda 8")]
pub(super) struct Arguments {
    #[command(flatten)]
    settings: SettingsOptions,
}

pub(super) fn run(arguments: Arguments) -> Result<Outcome> {
    crate::debug::serve(move |path| arguments.settings.settings_for(path)).map(|()| Outcome::Fine)
}
