//! A project's own checks: what to run, and how its output becomes findings. The binary does the running.

use std::path::PathBuf;
use std::time::Duration;

use bpmn_model::{Element, Model, TextRange, TextSize};
use bpmn_syntax::{ColumnUnit, LineIndex, Position};
use serde::Deserialize;
use serde_json::Value;

use crate::finding::nearest_with_id;
use crate::suppression::Suppressions;
use crate::{Finding, Rule, Settings, Severity};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Validator {
    /// The family of its codes.
    pub name: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// Where it runs.
    pub folder: PathBuf,
    pub timeout: Duration,
}

/// What a validator found. It names elements by id, so it can be shown on a later version of the text too.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
pub struct Remark {
    message: String,
    #[serde(default)]
    code: String,
    severity: Option<Severity>,
    element: Option<String>,
    /// From 1.
    line: Option<u32>,
    /// From 1, in UTF-16 units.
    column: Option<u32>,
}

impl Validator {
    pub const USUAL_TIMEOUT: Duration = Duration::from_secs(10);

    /// The name of the validator that runs bpmnlint's plugins.
    pub const BPMNLINT: &str = "bpmnlint";

    /// The code for a run that gave no answer.
    pub const FAILED: &str = "validator/failed";

    /// Families that no declared rule has, and that no project's validator may take.
    pub(crate) const RESERVED_NAMES: [&str; 3] = [Self::BPMNLINT, "validator", "internal"];

    /// Why a validator cannot have this name beside `others`, if it cannot.
    pub fn fault_of_name<'a>(name: &str, mut others: impl Iterator<Item = &'a str>) -> Option<String> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c)) {
            return Some("a name is made of letters, digits, `-` and `_`".to_owned());
        }
        let is_taken = Self::RESERVED_NAMES.contains(&name)
            // A validator named `data` is older than that family of rules, and keeps its name.
            || Rule::all().any(|rule| rule.family() == name && name != "data")
            || others.any(|other| other == name);
        is_taken.then(|| format!("the name `{name}` is taken"))
    }

    /// Reads what it printed: findings, or lists of them, one after another.
    pub fn read(&self, output: &str) -> Result<Vec<Remark>, serde_json::Error> {
        let mut remarks = Vec::new();
        for value in serde_json::Deserializer::from_str(output.trim_start_matches('\u{feff}')).into_iter() {
            match value? {
                list @ Value::Array(_) => remarks.extend(Vec::<Remark>::deserialize(list)?),
                one => remarks.push(Remark::deserialize(one)?),
            }
        }
        for Remark { code, .. } in &mut remarks {
            *code = format!("{}/{}", self.name, if code.is_empty() { "finding" } else { code.as_str() });
        }
        Ok(remarks)
    }

    /// An error for a run that gave no answer. `what` goes on from the validator's name.
    pub fn failure(&self, what: &str) -> Remark {
        let message = format!("The validator `{}` {what}", self.name);
        Remark { message, code: Self::FAILED.to_owned(), severity: None, element: None, line: None, column: None }
    }
}

impl Remark {
    /// Places remarks in `model`, with the severities and suppressions that apply to any finding.
    pub fn findings<'m>(remarks: &'m [Self], model: &'m Model, settings: &'m Settings) -> Vec<Finding> {
        if remarks.is_empty() {
            return Vec::new();
        }
        let (lines, mut suppressions) = (LineIndex::new(model.text()), Suppressions::read(model, settings));
        let finding = |remark: &'m Self| {
            let severity = settings.severity_of(&remark.code).unwrap_or(remark.severity.or(Some(Severity::Error)))?;
            let (range, subject) = remark.place(model, &lines);
            let element = remark.element.as_deref().or(subject.and_then(nearest_with_id).and_then(Element::id));
            (!suppressions.silence(&remark.code, subject)).then(|| Finding {
                code: remark.code.clone().into(),
                severity,
                message: remark.message.clone(),
                range,
                element: element.map(str::to_owned),
                subject: subject.map(Element::key),
                blocks_deploy: false,
                related: Vec::new(),
                fixes: Vec::new(),
                run: None,
            })
        };
        remarks.iter().filter_map(finding).collect()
    }

    fn place<'m>(&self, model: &'m Model, lines: &LineIndex) -> (TextRange, Option<Element<'m>>) {
        if let Some(element) = self.element.as_ref().and_then(|id| model.by_id(id)) {
            return (element.tag_range(), Some(element));
        }
        let Some(line) = self.line else { return (model.root().map(Element::tag_range).unwrap_or_default(), None) };
        let at = |character| lines.offset(Position { line: line.saturating_sub(1), character }, ColumnUnit::Utf16);
        let rest = TextRange::new(at(self.column.unwrap_or(1).saturating_sub(1)), at(u32::MAX));
        let start = rest.end() - TextSize::of(model.text()[rest].trim_start());
        (TextRange::new(start, rest.end()), model.element_at(start))
    }
}
