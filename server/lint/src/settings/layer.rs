//! The settings that every source can give, and how one source overrules those before it.

use std::borrow::Cow;

use bpmn_model::Version;
use bpmn_semantics::{Choice, Engine};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{DiagnosticsTime, Settings};
use crate::Severity;
use crate::rule::family_of;

#[derive(Debug, Clone, Default)]
pub(super) struct Layer {
    pub(super) profile: Option<ProfileName>,
    pub(super) engine_version: Option<EngineVersion>,
    pub(super) enforce_ttl: Option<bool>,
    pub(super) diagnostics: Option<DiagnosticsTime>,
    pub(super) keep_flow_ids: Option<bool>,
    /// By code or family. Of two for the same, the later counts.
    pub(super) rules: Vec<(String, SeverityChoice)>,
}

/// How grave a rule's findings are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "Severity")]
pub(super) enum SeverityChoice {
    Off,
    Hint,
    Info,
    #[serde(alias = "warn")]
    Warning,
    Error,
}

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct ProfileName(pub(super) Choice);

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct EngineVersion(pub(super) Version);

impl Layer {
    pub(super) fn apply(&self, settings: &mut Settings) {
        self.profile.inspect(|name| settings.choose(name.0));
        settings.engine_version = self.engine_version.map(|version| version.0).or(settings.engine_version);
        settings.enforce_ttl = self.enforce_ttl.unwrap_or(settings.enforce_ttl);
        settings.diagnostics = self.diagnostics.unwrap_or(settings.diagnostics);
        settings.keep_flow_ids = self.keep_flow_ids.unwrap_or(settings.keep_flow_ids);
        for (family, choice) in self.rules.iter().filter(|(name, _)| !name.contains('/')) {
            overrule_family(settings, family, choice.severity());
        }
        settings.severities.extend(self.rules.iter().map(|(name, choice)| (name.clone(), choice.severity())));
    }
}

/// A family overrules what earlier sources said of its codes, except that what they turned off stays off.
fn overrule_family(settings: &mut Settings, family: &str, severity: Option<Severity>) {
    settings.severities.retain(|code, earlier| {
        if family_of(code) != family || earlier.is_none() {
            return true;
        }
        *earlier = severity;
        severity.is_some()
    });
}

impl SeverityChoice {
    fn severity(self) -> Option<Severity> {
        match self {
            Self::Off => None,
            Self::Hint => Some(Severity::Hint),
            Self::Info => Some(Severity::Info),
            Self::Warning => Some(Severity::Warning),
            Self::Error => Some(Severity::Error),
        }
    }
}

impl TryFrom<String> for ProfileName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse().map(Self)
    }
}

impl JsonSchema for ProfileName {
    fn schema_name() -> Cow<'static, str> {
        "Profile".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let one = |choice: Choice| json!({ "type": "string", "const": choice.name(), "description": format!("{}.", choice.description()) });
        json_schema!({ "oneOf": Choice::all().map(one).collect::<Value>() })
    }
}

impl TryFrom<Value> for EngineVersion {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        // As a number, 8.10 would be 8.1.
        let text = value.as_str().ok_or("write the version in quotes, as in \"8.7\"")?;
        let version: Version = text.parse()?;
        match Engine::ALL.iter().any(|engine| engine.majors.contains(&version.major)) {
            true => Ok(Self(version)),
            false => {
                Err(format!("`{text}` is no version of Camunda 7 or 8; for a fork, give the one that it is based on"))
            }
        }
    }
}
