//! `bpmn-lsp.toml`. The comments on the fields are the descriptions in the published schema.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use toml::Spanned;

use super::layer::{EngineVersion, Layer, ProfileName, SeverityChoice};
use super::patterns::Patterns;
use super::{DiagnosticsTime, IdSuppression, Settings, SettingsProblem, fault_of_code};
use crate::Validator;

type Rules = BTreeMap<Spanned<String>, SeverityChoice>;

/// The settings of a project, for the BPMN files in the folder of this file and below.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, rename_all = "kebab-case", deny_unknown_fields)]
#[schemars(title = "bpmn-lsp.toml")]
pub struct ProjectSettings {
    /// The engine whose rules apply. By default, each file tells.
    profile: Option<ProfileName>,
    /// The version of that engine, such as "8.7". By default, the one that each file states.
    #[schemars(with = "Option<String>")]
    engine_version: Option<EngineVersion>,
    /// Whether Camunda 7 refuses a process without a history time to live. By default it does.
    enforce_ttl: Option<bool>,
    /// When an editor's diagnostics are brought up to date.
    diagnostics: Option<DiagnosticsTime>,
    /// Whether edits leave the id of a flow alone when it no longer spells the flow's ends.
    keep_flow_ids: Option<bool>,
    /// Whether the plugins that .bpmnlintrc names run as a validator, where validators are allowed. By default they do.
    bpmnlint_plugins: Option<bool>,
    /// Files and folders that are not checked, as patterns like those of .gitignore.
    #[schemars(with = "Vec<String>")]
    ignore: Patterns,
    /// The file that `check --write-baseline` wrote, from this folder. Only findings that it lacks are reported.
    baseline: Option<String>,
    /// More folders with element templates, from this folder. Each .camunda/element-templates is read anyway.
    #[schemars(with = "Vec<String>")]
    template_folders: Vec<Spanned<String>>,
    /// Severities by code, such as "lint/label-required", or by family, such as "layout".
    #[schemars(with = "BTreeMap<String, SeverityChoice>")]
    rules: Rules,
    /// Other settings for some paths. A later one overrules an earlier one.
    overrides: Vec<Override>,
    /// Rules that are silenced for elements with certain ids.
    suppressions: Vec<Suppression>,
    /// Commands that read a file's XML and print findings as JSON. They run only where the user allows it.
    validators: Vec<ValidatorEntry>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case", deny_unknown_fields)]
struct Override {
    /// The files and folders that it is for.
    #[schemars(with = "Vec<String>")]
    paths: Patterns,
    /// The engine whose rules apply.
    profile: Option<ProfileName>,
    /// The version of that engine.
    #[schemars(with = "Option<String>")]
    engine_version: Option<EngineVersion>,
    /// Whether Camunda 7 refuses a process without a history time to live.
    enforce_ttl: Option<bool>,
    /// When an editor's diagnostics are brought up to date.
    diagnostics: Option<DiagnosticsTime>,
    /// Whether edits leave the id of a flow alone.
    keep_flow_ids: Option<bool>,
    /// Severities by code or family.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, SeverityChoice>")]
    rules: Rules,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Suppression {
    /// The files and folders that it is for. By default, all.
    #[schemars(with = "Option<Vec<String>>")]
    paths: Option<Patterns>,
    /// The ids of the elements.
    #[schemars(with = "Vec<String>")]
    elements: Vec<Spanned<String>>,
    /// The codes or families to silence.
    #[schemars(with = "Vec<String>")]
    rules: Vec<Spanned<String>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Validator")]
struct ValidatorEntry {
    /// The family of its findings' codes.
    #[schemars(with = "String", pattern("^[A-Za-z0-9_-]+$"))]
    name: Spanned<String>,
    /// The program and its arguments. It runs in the folder of this file, without a shell.
    #[schemars(with = "Vec<String>", length(min = 1))]
    command: Spanned<Vec<String>>,
    /// How many seconds it may take for one file. By default, 10.
    #[schemars(with = "Option<f64>", range(min = 0.001, max = 3600))]
    timeout: Option<Spanned<f64>>,
    /// The files and folders that it is for. By default, all.
    #[schemars(with = "Option<Vec<String>>")]
    paths: Option<Patterns>,
}

impl ProjectSettings {
    pub const FILE_NAME: &str = "bpmn-lsp.toml";

    pub fn parse(text: &str) -> Result<Self, SettingsProblem> {
        let project: Self = toml::from_str(text).map_err(|error| explained(text, &error))?;
        project.check_validators()?;
        project.check_codes()?;
        Ok(project)
    }

    /// The JSON Schema of the file.
    pub fn schema() -> serde_json::Value {
        SchemaSettings::draft07().into_generator().into_root_schema_for::<Self>().to_value()
    }

    /// Lays these settings, which lie in `folder`, over those of the file at `path` below it.
    pub fn apply(&self, settings: &mut Settings, folder: &Path, path: &Path) {
        let Self { profile, engine_version, enforce_ttl, diagnostics, keep_flow_ids, .. } = *self;
        Layer { profile, engine_version, enforce_ttl, diagnostics, keep_flow_ids, rules: plain(&self.rules) }
            .apply(settings);
        for entry in self.overrides.iter().filter(|entry| entry.paths.matches(path)) {
            let Override { profile, engine_version, enforce_ttl, diagnostics, keep_flow_ids, .. } = *entry;
            Layer { profile, engine_version, enforce_ttl, diagnostics, keep_flow_ids, rules: plain(&entry.rules) }
                .apply(settings);
        }
        settings.baseline = self.baseline.as_ref().map(|path| folder.join(path));
        settings.template_folders.splice(..0, self.template_folders.iter().map(|path| folder.join(path.get_ref())));
        settings.is_ignored = self.ignore.matches(path);
        settings.bpmnlint_plugins = self.bpmnlint_plugins.unwrap_or(true);
        let covers = |paths: &Option<Patterns>| paths.as_ref().is_none_or(|paths| paths.matches(path));
        for entry in self.suppressions.iter().filter(|entry| covers(&entry.paths)) {
            let names_file = entry.paths.as_ref().is_some_and(|paths| paths.is_only(path));
            settings.suppressions.extend(itertools::iproduct!(&entry.elements, &entry.rules).map(|(element, code)| {
                IdSuppression { element: element.get_ref().clone(), code: code.get_ref().clone(), names_file }
            }));
        }
        settings.validators.extend(self.validators.iter().filter(|entry| covers(&entry.paths)).map(|entry| {
            Validator {
                name: entry.name.get_ref().clone(),
                command: entry.command.get_ref().clone(),
                folder: folder.to_owned(),
                timeout: (entry.timeout.as_ref())
                    .map_or(Validator::USUAL_TIMEOUT, |seconds| Duration::from_secs_f64(*seconds.get_ref())),
            }
        }));
    }

    /// The changes to this file's text that let suppressions follow an element of the file at `path` to a new id. An
    /// entry keeps the old id too if it is also for one of `namesakes`, the other files that have it.
    pub fn follow_rename(
        &self,
        path: &Path,
        [old, new]: [&str; 2],
        namesakes: &[&Path],
    ) -> Vec<(Range<usize>, String)> {
        let covers = |entry: &Suppression, path: &Path| entry.paths.as_ref().is_none_or(|paths| paths.matches(path));
        let change = |entry: &Suppression| {
            let place = entry.elements.iter().find(|element| element.get_ref() == old)?.span();
            let new = toml::Value::from(new);
            Some(match namesakes.iter().any(|other| covers(entry, other)) {
                true => (place.end..place.end, format!(", {new}")),
                false => (place, new.to_string()),
            })
        };
        self.suppressions.iter().filter(|entry| covers(entry, path)).filter_map(change).collect()
    }

    /// Says which of the template folders is not there, if any. `exists` is given each as it is written.
    pub fn note_on_template_folders(&self, exists: impl Fn(&str) -> bool) -> Option<SettingsProblem> {
        let absent = self.template_folders.iter().find(|path| !exists(path.get_ref()))?;
        Some(SettingsProblem::new(absent.span(), format!("the template folder `{}` is not there", absent.get_ref())))
    }

    /// Says that the validators do not run, if there are any.
    pub fn note_on_validators(&self) -> Option<SettingsProblem> {
        let message = "validators do not run unless you allow them, with `--allow-validators` or in the editor";
        self.validators.first().map(|first| SettingsProblem::new(first.name.span(), message))
    }

    fn check_validators(&self) -> Result<(), SettingsProblem> {
        for (index, ValidatorEntry { name, command, timeout, .. }) in self.validators.iter().enumerate() {
            let earlier = self.validators[..index].iter().map(|earlier| earlier.name.get_ref().as_str());
            if let Some(fault) = Validator::fault_of_name(name.get_ref(), earlier) {
                return Err(SettingsProblem::new(name.span(), fault));
            }
            if command.get_ref().is_empty() {
                return Err(SettingsProblem::new(command.span(), "the command names no program"));
            }
            if let Some(timeout) = timeout.as_ref().filter(|seconds| !(0.001..=3600.0).contains(seconds.get_ref())) {
                return Err(SettingsProblem::new(timeout.span(), "a timeout is from 0.001 to 3600 seconds"));
            }
        }
        Ok(())
    }

    fn check_codes(&self) -> Result<(), SettingsProblem> {
        let overridden = self.overrides.iter().flat_map(|entry| entry.rules.keys());
        let suppressed = self.suppressions.iter().flat_map(|entry| &entry.rules);
        for code in self.rules.keys().chain(overridden).chain(suppressed) {
            let validators = self.validators.iter().map(|validator| validator.name.get_ref().as_str());
            if let Some(fault) = fault_of_code(code.get_ref(), validators) {
                return Err(SettingsProblem::new(code.span(), fault));
            }
        }
        Ok(())
    }
}

/// The parser's own words, except for the two slips of which they say nothing useful.
fn explained(text: &str, error: &toml::de::Error) -> SettingsProblem {
    const PLAIN_KEYS: [&str; 9] = [
        "profile",
        "engine-version",
        "enforce-ttl",
        "diagnostics",
        "keep-flow-ids",
        "bpmnlint-plugins",
        "ignore",
        "baseline",
        "template-folders",
    ];
    let range = error.span().unwrap_or_default();
    let line = text.get(..range.start).and_then(|before| before.rsplit('\n').next()).unwrap_or_default();
    let key = line.split('=').next().unwrap_or_default().trim();
    let is_among_rules = |table: toml::Table| table.get("rules").is_some_and(|rules| rules.get(key).is_some());
    let message = match error.message() {
        _ if PLAIN_KEYS.contains(&key) && text.parse().is_ok_and(is_among_rules) => {
            format!("`{key}` stands below `[rules]`, so it is read as a rule: move it to the top of the file")
        }
        "missing field `elements`" => {
            "a suppression needs `elements`; to turn rules off for whole files, use `[[overrides]]`".to_owned()
        }
        message => message.to_owned(),
    };
    SettingsProblem::new(range, message)
}

fn plain(rules: &Rules) -> Vec<(String, SeverityChoice)> {
    rules.iter().map(|(code, &choice)| (code.get_ref().clone(), choice)).collect()
}
