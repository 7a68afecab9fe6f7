//! The host's validators. They may be asynchronous, and the module cannot wait for them. So a call notes the texts
//! that it wants judged and stops; the host then repeats it with the verdicts.

use std::cell::RefCell;

use bpmn_lint::{Remark, Settings, Validator};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::options::usage;
use crate::{Result, Stop};

pub(crate) struct Validators {
    names: Vec<String>,
    verdicts: Vec<Verdict>,
    wanted: RefCell<Vec<Value>>,
}

/// What one validator said of one text.
#[derive(Deserialize)]
pub(crate) struct Verdict {
    validator: String,
    text: String,
    /// What a command would have printed.
    #[serde(default)]
    output: String,
    /// Why there is no output. It goes on from the validator's name.
    failure: Option<String>,
}

impl Validators {
    pub(crate) fn new(names: Vec<String>, verdicts: Vec<Verdict>) -> Result<Self> {
        for (index, name) in names.iter().enumerate() {
            if let Some(fault) = Validator::fault_of_name(name, names.iter().take(index).map(String::as_str)) {
                return Err(usage(format!("`validators`: {fault}")));
            }
        }
        Ok(Self { names, verdicts, wanted: RefCell::default() })
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(String::as_str)
    }

    /// Puts these in place of the commands that the settings name, with a note on each that is thus left out.
    pub(crate) fn replace_those_of(&self, settings: &mut Settings) -> Vec<String> {
        let left_out = settings.active_validators().filter(|declared| !self.names.contains(&declared.name));
        let note = |Validator { name, .. }: &Validator| {
            format!("the validator `{name}` is a command, and does not run here; give one of that name in `validators`")
        };
        let notes = left_out.map(note).collect();
        let hosted = |name: &String| Validator {
            name: name.clone(),
            command: Vec::new(),
            folder: Default::default(),
            timeout: Validator::USUAL_TIMEOUT,
        };
        settings.validators = self.names.iter().map(hosted).collect();
        notes
    }

    /// What the validators find in `text`. It counts only if [`Self::ensure_all_heard`] agrees.
    pub(crate) fn remarks(&self, settings: &Settings, text: &str) -> Vec<Remark> {
        let remarks = |validator: &Validator| {
            let is_it = |verdict: &&Verdict| verdict.validator == validator.name && verdict.text == text;
            let Some(verdict) = self.verdicts.iter().find(is_it) else {
                self.wanted.borrow_mut().push(json!({ "validator": validator.name, "text": text }));
                return Vec::new();
            };
            let read =
                || validator.read(&verdict.output).map_err(|why| format!("gave something that is not findings: {why}"));
            verdict.failure.clone().map_or_else(read, Err).unwrap_or_else(|why| vec![validator.failure(&why)])
        };
        settings.active_validators().flat_map(remarks).collect()
    }

    pub(crate) fn ensure_all_heard(self) -> Result<()> {
        let wanted = self.wanted.into_inner();
        if wanted.is_empty() { Ok(()) } else { Err(Stop::Validate(wanted.into())) }
    }
}
