//! What version 0.1 exported, and only programs written against it still use.
#![allow(deprecated)]

use bpmn_model::{Engine, Model, Version};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Choice};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Rule, Settings};

#[deprecated = "use `bpmn_semantics::Choice`"]
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Profile")]
pub enum ProfileChoice {
    #[default]
    Auto,
    None,
    C7,
    C8,
}

#[deprecated = "use `bpmn_semantics::Profile`"]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Profile {
    pub engine: Option<Engine>,
    pub version: Option<Version>,
    pub version_is_set: bool,
}

impl Profile {
    pub fn detect(model: &Model, settings: &Settings) -> Self {
        let profile = settings.profile_of(model);
        Self { engine: engine_named(profile.name()), version: profile.version, version_is_set: profile.version_is_set }
    }

    pub fn name(self) -> &'static str {
        match self.engine {
            None => "none",
            Some(Engine::Camunda7) => CAMUNDA_7.name,
            Some(Engine::Camunda8) => CAMUNDA_8.name,
        }
    }
}

impl Rule {
    #[deprecated = "use `Rule::required_engine`"]
    pub fn engine(&self) -> Option<Engine> {
        engine_named(self.family())
    }
}

fn engine_named(name: &str) -> Option<Engine> {
    [(CAMUNDA_7.name, Engine::Camunda7), (CAMUNDA_8.name, Engine::Camunda8)]
        .into_iter()
        .find_map(|(known, engine)| (known == name).then_some(engine))
}

/// These two keep the public field `profile` in step with the choice.
impl Settings {
    /// What the setting `profile` says.
    pub fn choice(&self) -> Choice {
        match self.profile {
            old if old == ProfileChoice::nearest_to(self.choice) => self.choice,
            ProfileChoice::Auto => Choice::Auto,
            ProfileChoice::None => Choice::None,
            ProfileChoice::C7 => Choice::Engine(&CAMUNDA_7),
            ProfileChoice::C8 => Choice::Engine(&CAMUNDA_8),
        }
    }

    pub fn choose(&mut self, choice: Choice) {
        (self.choice, self.profile) = (choice, ProfileChoice::nearest_to(choice));
    }
}

impl ProfileChoice {
    fn nearest_to(choice: Choice) -> Self {
        let profile = if let Choice::Engine(engine) = choice { engine.name } else { choice.name() };
        match engine_named(profile) {
            Some(Engine::Camunda7) => Self::C7,
            Some(Engine::Camunda8) => Self::C8,
            None if choice == Choice::Auto => Self::Auto,
            None => Self::None,
        }
    }
}

#[test]
fn the_old_field_and_the_choice_follow_each_other() {
    let mut settings = Settings::default();
    settings.choose(Choice::Engine(&CAMUNDA_8));
    assert_eq!(settings.profile, ProfileChoice::C8);
    settings.profile = ProfileChoice::C7;
    assert_eq!(settings.choice(), Choice::Engine(&CAMUNDA_7));
    assert_eq!(Profile::detect(&Model::parse(""), &settings).engine, Some(Engine::Camunda7));
}
