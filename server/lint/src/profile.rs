//! Which engine's rules apply to a file.

use bpmn_model::{Engine, Model, Version};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Settings;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Profile")]
pub enum ProfileChoice {
    /// Tell the engine from the file.
    #[default]
    Auto,
    /// No engine's rules.
    None,
    /// Camunda 7, CIB seven or Operaton.
    C7,
    /// Camunda 8.
    C8,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    pub engine: Option<Engine>,
    /// None means the newest.
    pub version: Option<Version>,
    /// Whether the user set the version. One that only the file states is often stale.
    pub version_is_set: bool,
}

impl Profile {
    pub fn detect(model: &Model, settings: &Settings) -> Self {
        let platform = model.platform();
        let engine = match settings.profile {
            ProfileChoice::Auto => platform.engine,
            ProfileChoice::None => None,
            ProfileChoice::C7 => Some(Engine::Camunda7),
            ProfileChoice::C8 => Some(Engine::Camunda8),
        };
        // One folder may hold files for both engines, and a version of one says nothing of the other.
        let fits =
            |version: &Version| engine.is_some_and(|engine| (version.major == 7) == (engine == Engine::Camunda7));
        let set = settings.engine_version.filter(fits);
        Self { engine, version: set.or(platform.version.filter(fits)), version_is_set: set.is_some() }
    }

    /// `none`, `c7` or `c8`.
    pub fn name(self) -> &'static str {
        match self.engine {
            None => "none",
            Some(Engine::Camunda7) => "c7",
            Some(Engine::Camunda8) => "c8",
        }
    }
}
