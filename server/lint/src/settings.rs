//! The settings in effect for one file, and the sources that they are made from.
//!
//! Each source is parsed from text and laid over the settings so far. Finding and reading the files is the binary's job.

mod amend;
mod bpmnlintrc;
mod editor;
mod layer;
mod patterns;
mod project;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use bpmn_model::{Model, Version};
use bpmn_semantics::{Choice, Engine, Profile};
use bpmn_template::Library;
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::amend::Amendment;
pub use self::bpmnlintrc::Bpmnlintrc;
pub use self::editor::EditorSettings;
pub use self::project::ProjectSettings;
use crate::rule::family_of;
use crate::{Rule, Severity, Validator};

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    #[deprecated = "use `Settings::choice` and `Settings::choose`"]
    #[allow(deprecated)]
    pub profile: crate::ProfileChoice,
    pub(crate) choice: Choice,
    pub engine_version: Option<Version>,
    /// The engine of the other files in the file's folder. It counts where neither a setting nor the file names one.
    pub neighbours: Option<&'static Engine>,
    /// Whether Camunda 7 refuses a process without a history time to live, as it does by default since 7.20.
    pub enforce_ttl: bool,
    /// By code or family. `None` turns it off.
    pub severities: BTreeMap<String, Option<Severity>>,
    /// Whether the file is not checked at all.
    pub is_ignored: bool,
    pub diagnostics: DiagnosticsTime,
    /// Whether a flow keeps an id that spells ends which it no longer has.
    pub keep_flow_ids: bool,
    /// The options of `@miragon/rules/element-id-naming` as they are written, if that rule is on.
    pub id_naming: Option<serde_json::Value>,
    pub validators: Vec<Validator>,
    /// Whether the user lets validators run. No source in this module sets it, since a repository may write them all.
    pub allows_validators: bool,
    /// Whether the plugins that `.bpmnlintrc` names are a validator.
    pub bpmnlint_plugins: bool,
    /// The file that lists the findings which the project has accepted.
    pub baseline: Option<PathBuf>,
    /// What that file has of this one. Rules do not ask: it is for those who show their findings.
    pub accepted: AcceptedFindings,
    /// The folders with element templates, besides those that the Modeler reads.
    pub template_folders: Vec<PathBuf>,
    /// The element templates that the file can use.
    pub templates: Library,
    pub(crate) suppressions: Vec<IdSuppression>,
    /// Whether a `bpmn-lsp-ignore` comment silences anything.
    pub(crate) honours_comments: bool,
    /// The options of `lint/standard-size`, by bpmnlint's name for a kind.
    pub(crate) standard_sizes: BTreeMap<String, StandardSize>,
}

/// How many findings there are, by code and by the id of their element, which is empty if they have none.
pub type AcceptedFindings = BTreeMap<String, BTreeMap<String, usize>>;

/// When an editor's diagnostics are brought up to date.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum DiagnosticsTime {
    /// With every change.
    #[default]
    OnType,
    /// When the file is opened or saved.
    OnSave,
}

/// Something wrong in a settings file, or that cannot be honoured.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SettingsProblem {
    /// In bytes of the file's text.
    pub range: Range<usize>,
    pub message: String,
}

/// A code or family that is silenced for the element with this id.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct IdSuppression {
    pub(crate) element: String,
    pub(crate) code: String,
    /// Whether it names this very file, so that it cannot be meant for another.
    pub(crate) names_file: bool,
}

/// A side that is left out may have any length.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct StandardSize {
    pub(crate) width: Option<f64>,
    pub(crate) height: Option<f64>,
}

impl Default for Settings {
    #[allow(deprecated)]
    fn default() -> Self {
        Self {
            profile: Default::default(),
            choice: Choice::Auto,
            engine_version: None,
            neighbours: None,
            enforce_ttl: true,
            severities: BTreeMap::new(),
            is_ignored: false,
            diagnostics: DiagnosticsTime::OnType,
            keep_flow_ids: false,
            id_naming: None,
            validators: Vec::new(),
            allows_validators: false,
            bpmnlint_plugins: true,
            baseline: None,
            accepted: AcceptedFindings::new(),
            template_folders: Vec::new(),
            templates: Library::default(),
            suppressions: Vec::new(),
            honours_comments: true,
            standard_sizes: BTreeMap::new(),
        }
    }
}

impl Settings {
    /// The engine that `model` is for under these settings, and its version.
    pub fn profile_of(&self, model: &Model) -> Profile {
        Profile::among(model, self.choice(), self.engine_version, self.neighbours)
    }

    /// What the user chose for this code, if anything: a severity, or `None` for off.
    pub fn severity_of(&self, code: &str) -> Option<Option<Severity>> {
        self.severities.get(code).or_else(|| self.severities.get(family_of(code))).copied()
    }

    /// The validators that are to run on the file.
    pub fn active_validators(&self) -> impl Iterator<Item = &Validator> {
        let may_run = self.allows_validators && !self.is_ignored;
        self.validators.iter().filter(move |validator| may_run && self.severities.get(&validator.name) != Some(&None))
    }

    /// Whether shapes must keep the standard size of their kind.
    pub fn enforces_standard_size(&self) -> bool {
        self.is_asked_for("lint/standard-size")
    }

    /// The same engine, with every rule as it is by default.
    pub(crate) fn silencing_nothing(&self) -> Self {
        let mut plain = Self {
            engine_version: self.engine_version,
            neighbours: self.neighbours,
            enforce_ttl: self.enforce_ttl,
            honours_comments: false,
            ..Self::default()
        };
        plain.choose(self.choice());
        plain
    }

    /// Whether settings turn this code on by its own name.
    pub(crate) fn is_asked_for(&self, code: &str) -> bool {
        self.severities.get(code).is_some_and(Option::is_some)
    }

    /// The severity of a finding of `rule` that is `usual` unless settings say otherwise.
    pub(crate) fn severity(&self, rule: &Rule, usual: Option<Severity>) -> Option<Severity> {
        match usual {
            // A family's severity does not turn on what is off.
            None => self.severities.get(rule.code).copied().flatten(),
            Some(_) => self.severity_of(rule.code).unwrap_or(usual),
        }
    }
}

impl SettingsProblem {
    fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { range, message: message.into() }
    }
}

/// Why `code` names no rule, family or finding of a validator, if it does not.
pub fn fault_of_code<'a>(code: &str, mut validators: impl Iterator<Item = &'a str>) -> Option<String> {
    let family = family_of(code);
    let is_external = Validator::RESERVED_NAMES.contains(&family) || validators.any(|name| name == family);
    if is_external || Rule::all().any(|rule| rule.code == code || rule.family() == code) {
        return None;
    }
    Some(match Rule::similar_to(code) {
        Some(similar) => format!("`{code}` is no rule or family; did you mean `{similar}`?"),
        None => format!("`{code}` is no rule or family; `bpmn-lsp rule` lists them"),
    })
}
