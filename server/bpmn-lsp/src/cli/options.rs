//! The flags of every command that reads settings.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::Result;
use bpmn_lint::Settings;
use bpmn_semantics::Choice;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use dashmap::DashSet;

use super::report::say;
use crate::settings::{Loader, Search};

pub(super) static LOADER: LazyLock<Loader> = LazyLock::new(Loader::default);

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Settings")]
pub(super) struct SettingsOptions {
    /// The engine whose rules apply [default: as the settings say, else auto]
    #[arg(long, value_parser = profile_names())]
    profile: Option<Choice>,
    /// Read this bpmn-lsp.toml or .bpmnlintrc instead of the nearest ones
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no settings file, and let no other file decide the profile
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
    /// Run the commands that the settings name as validators
    #[arg(long)]
    allow_validators: bool,
}

fn profile_names() -> impl TypedValueParser<Value = Choice> {
    let value = |choice: Choice| {
        let long_name = if let Choice::Engine(engine) = choice { Some(engine.long_name) } else { None };
        let long_name = long_name.filter(|&name| name != choice.name());
        PossibleValue::new(choice.name()).aliases(long_name).help(choice.description())
    };
    PossibleValuesParser::new(Choice::all().map(value)).try_map(|name| name.parse::<Choice>())
}

impl SettingsOptions {
    /// The settings for the file at `path`. What they cannot honour is said on stderr, once.
    pub(super) fn settings_for(&self, path: &Path) -> Result<Arc<Settings>> {
        static SAID: LazyLock<DashSet<String>> = LazyLock::new(DashSet::new);
        let unnamed = if self.no_config { Search::Nothing } else { Search::Nearest };
        let mut settings = Settings::default();
        settings.allows_validators = self.allow_validators;
        for problem in LOADER.load(path, self.config.as_deref().map_or(unnamed, Search::Only), &mut settings) {
            if problem.is_error {
                return Err(problem.into());
            }
            if SAID.insert(problem.to_string()) {
                say("note", &problem.to_string());
            }
        }
        self.profile.inspect(|&choice| settings.choose(choice));
        Ok(Arc::new(settings))
    }
}
