//! The settings that an editor sends.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::Settings;
use super::layer::Layer;

/// A user's own preferences. What a project says overrules them.
#[derive(Debug, Clone, Default)]
pub struct EditorSettings {
    layer: Layer,
    template_folders: Vec<PathBuf>,
}

impl EditorSettings {
    /// Reads the section `bpmn`. Keys that it does not know are the client's own, and an empty value is an unset one.
    pub fn parse(section: &Value) -> Result<Self, String> {
        let rules: Option<BTreeMap<_, _>> = field(section, "rules", "rules")?;
        let layer = Layer {
            profile: field(section, "profile", "profile")?,
            engine_version: field(section, "engineVersion", "engine-version")?,
            enforce_ttl: field(section, "enforceTtl", "enforce-ttl")?,
            diagnostics: field(section, "diagnostics", "diagnostics")?,
            keep_flow_ids: field(section, "keepFlowIds", "keep-flow-ids")?,
            rules: rules.into_iter().flatten().collect(),
        };
        Ok(Self { layer, template_folders: field(section, "templateFolders", "template-folders")?.unwrap_or_default() })
    }

    /// Whether an object has any key that [`Self::parse`] reads. One that has none may be meant for another server.
    pub fn has_keys(section: &Value) -> bool {
        let keys = ["profile", "engineVersion", "engine-version", "enforceTtl", "enforce-ttl", "diagnostics"];
        keys.iter()
            .chain(&["keepFlowIds", "keep-flow-ids", "rules", "templateFolders", "template-folders"])
            .any(|key| section.get(key).is_some())
    }

    pub fn apply(&self, settings: &mut Settings) {
        self.layer.apply(settings);
        settings.template_folders.extend_from_slice(&self.template_folders);
    }
}

fn field<T: DeserializeOwned>(section: &Value, name: &str, toml_name: &str) -> Result<Option<T>, String> {
    // Lua writes an empty table as a list.
    let is_set = |value: &&Value| !value.is_null() && *value != "" && value.as_array().is_none_or(|it| !it.is_empty());
    let value = section.get(name).or(section.get(toml_name)).filter(is_set);
    value.map(T::deserialize).transpose().map_err(|error| format!("`bpmn.{name}`: {error}"))
}
