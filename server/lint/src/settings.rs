//! The settings in effect for one file.

use std::collections::BTreeMap;

use bpmn_model::Version;

use crate::{ProfileChoice, Severity};

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    pub profile: ProfileChoice,
    pub engine_version: Option<Version>,
    /// Whether Camunda 7 refuses a process without a history time to live, as it does by default since 7.20.
    pub enforce_ttl: bool,
    /// By code or family. `None` turns it off.
    pub severities: BTreeMap<String, Option<Severity>>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { profile: ProfileChoice::Auto, engine_version: None, enforce_ttl: true, severities: BTreeMap::new() }
    }
}

impl Settings {
    /// What the user chose for this code, if anything: a severity, or `None` for off.
    pub fn severity_of(&self, code: &str) -> Option<Option<Severity>> {
        self.severities.get(code).or_else(|| self.severities.get(code.split('/').next()?)).copied()
    }
}
