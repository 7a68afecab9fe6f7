//! The flags of every command that reads settings.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use bpmn_lint::{ProfileChoice, Settings};
use clap::ValueEnum;

#[derive(clap::Args)]
pub(super) struct SettingsOptions {
    /// The engine whose rules apply
    #[arg(long, value_enum)]
    profile: Option<Profile>,
    /// Read no settings file
    #[arg(long)]
    no_config: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Profile {
    /// Tell it from each file
    Auto,
    /// No engine
    None,
    /// Camunda 7, CIB seven or Operaton
    C7,
    /// Camunda 8
    C8,
}

impl SettingsOptions {
    /// The settings for the file at `_path`.
    pub(super) fn settings_for(&self, _path: &Path) -> Result<Arc<Settings>> {
        let mut settings = Settings::default();
        settings.profile = match self.profile {
            None | Some(Profile::Auto) => ProfileChoice::Auto,
            Some(Profile::None) => ProfileChoice::None,
            Some(Profile::C7) => ProfileChoice::C7,
            Some(Profile::C8) => ProfileChoice::C8,
        };
        Ok(Arc::new(settings))
    }
}
