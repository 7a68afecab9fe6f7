//! The options of a call. A function takes out those that it knows, and refuses the rest.

use std::path::Path;
use std::sync::Arc;

use bpmn_edit::EditError;
use bpmn_lint::{Bpmnlintrc, EditorSettings, ProjectSettings, Settings, SettingsProblem, fault_of_code};
use bpmn_model::Format;
use bpmn_syntax::{ColumnUnit, LineIndex, TextSize};
use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::validators::Validators;
use crate::{Result, Stop, templates};

/// The settings that are options of their own.
const DIRECT: [&str; 5] = ["profile", "engineVersion", "enforceTtl", "keepFlowIds", "rules"];

pub(crate) struct Options(Map<String, Value>);

/// All that the options say of the project.
pub(crate) struct Project {
    pub(crate) settings: Arc<Settings>,
    /// What the file's `path` says that it is.
    pub(crate) format: Format,
    pub(crate) validators: Validators,
    /// What the settings ask for in vain.
    pub(crate) notes: Vec<String>,
}

impl Options {
    pub(crate) fn parse(json: &[u8]) -> Result<Self> {
        let mut options: Map<_, _> =
            serde_json::from_slice(json).map_err(|error| usage(format!("The options cannot be read: {error}")))?;
        options.retain(|_, value| !value.is_null());
        Ok(Self(options))
    }

    pub(crate) fn optional<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        let value = self.0.shift_remove(key).map(serde_json::from_value);
        value.transpose().map_err(|error| usage(format!("`{key}`: {error}")))
    }

    pub(crate) fn or_default<T: DeserializeOwned + Default>(&mut self, key: &str) -> Result<T> {
        Ok(self.optional(key)?.unwrap_or_default())
    }

    pub(crate) fn required<T: DeserializeOwned>(&mut self, key: &str) -> Result<T> {
        self.optional(key)?.ok_or_else(|| usage(format!("`{key}` is missing")))
    }

    /// The same for the file at another path.
    pub(crate) fn for_path(&self, path: &Path) -> Self {
        let mut options = self.0.clone();
        options.insert("path".into(), path.to_string_lossy().into());
        Self(options)
    }

    /// All that are left, as one type.
    pub(crate) fn rest<T: DeserializeOwned>(self) -> Result<T> {
        serde_json::from_value(Value::Object(self.0)).map_err(|error| usage(error.to_string()))
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.0.keys().next().map_or(Ok(()), |key| Err(usage(format!("Unknown option `{key}`"))))
    }

    /// The settings, for a function that has taken out its other options.
    pub(crate) fn into_project(mut self) -> Result<Project> {
        let project = self.project()?;
        self.finish().map(|()| project)
    }

    /// Each source overrules those before it, as on the command line.
    pub(crate) fn project(&mut self) -> Result<Project> {
        let (mut settings, mut notes) = (Settings::default(), Vec::new());
        let validators = Validators::new(self.or_default("validators")?, self.or_default("verdicts")?)?;
        settings.allows_validators = true;
        if let Some(text) = self.optional::<String>("bpmnlintrc")? {
            let config = read(Bpmnlintrc::FILE_NAME, &text, Bpmnlintrc::parse)?;
            config.apply(&mut settings);
            notes.extend(config.note(&settings).map(|note| note.message));
            notes.extend(config.needs_bpmnlint().then(|| "the plugins of .bpmnlintrc do not run here".to_owned()));
        }
        let path: String = self.or_default("path")?;
        if let Some(text) = self.optional::<String>("config")? {
            apply_config(&mut settings, &text, &path)?;
        }
        let (library, faults) = templates::library(self.or_default("templates")?);
        settings.templates = library;
        notes.extend(faults);
        self.apply_direct(&mut settings, &validators)?;
        notes.extend(validators.replace_those_of(&mut settings));
        let format = Format::of_path(Path::new(&path)).unwrap_or_default();
        Ok(Project { settings: Arc::new(settings), format, validators, notes })
    }

    fn apply_direct(&mut self, settings: &mut Settings, validators: &Validators) -> Result<()> {
        let direct: Value = DIRECT.iter().filter_map(|&key| self.0.shift_remove_entry(key)).collect();
        let declared = settings.validators.iter().map(|validator| validator.name.as_str());
        let names = validators.names().chain(declared).collect_vec();
        let mut codes = direct["rules"].as_object().into_iter().flat_map(Map::keys);
        if let Some(fault) = codes.find_map(|code| fault_of_code(code, names.iter().copied())) {
            return Err(usage(format!("`rules`: {fault}")));
        }
        // In an editor, these keys are in the section `bpmn`.
        EditorSettings::parse(&direct).map_err(|fault| usage(fault.replacen("`bpmn.", "`", 1)))?.apply(settings);
        Ok(())
    }
}

pub(crate) fn usage(message: String) -> Stop {
    EditError::usage(message).into()
}

#[inline(never)] // `scripts/left-out.ts` names it.
fn apply_config(settings: &mut Settings, text: &str, path: &str) -> Result<()> {
    let config = read(ProjectSettings::FILE_NAME, text, ProjectSettings::parse)?;
    config.apply(settings, Path::new(""), Path::new(path.replace('\\', "/").trim_start_matches("./")));
    Ok(())
}

fn read<T>(name: &str, text: &str, parse: fn(&str) -> std::result::Result<T, SettingsProblem>) -> Result<T> {
    let text = text.trim_start_matches('\u{feff}');
    parse(text).map_err(|problem| {
        let start = TextSize::new(text.floor_char_boundary(problem.range.start) as u32);
        let at = LineIndex::new(text).position(start, ColumnUnit::Utf16);
        usage(format!("{name}:{}:{}: {}", at.line + 1, at.character + 1, problem.message))
    })
}
