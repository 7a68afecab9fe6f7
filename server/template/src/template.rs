//! A template and its properties.

use std::path::Path;
use std::sync::Arc;

use bpmn_model::wording::one_line;
use bpmn_model::{Element, Kind, TextRange, Version, marks};
use bpmn_semantics::{CAMUNDA_8, Engine};

use crate::constraints::Constraints;
use crate::engines::Versions;
use crate::{Binding, Condition, Scalar, Stored};

#[derive(Debug)]
#[non_exhaustive]
pub struct Template {
    pub engine: &'static Engine,
    pub id: String,
    /// One without a version is older than any other.
    pub version: Option<i64>,
    pub name: String,
    pub description: Option<String>,
    pub documentation_url: Option<String>,
    /// If it is deprecated, its author's message, which may be empty.
    pub deprecation: Option<String>,
    pub applies_to: Vec<Kind>,
    /// The kind that it gives an element.
    pub kind: Option<Kind>,
    /// The event definition that goes with that kind.
    pub trigger: Option<Kind>,
    pub icon: Option<String>,
    /// On Camunda 7, followed by those of its scopes.
    pub properties: Vec<Property>,
    pub path: Arc<Path>,
    /// Where its id is written in that file.
    pub range: TextRange,
    pub(crate) engine_versions: Option<Versions>,
    /// Whether the output mappings are the user's own.
    pub(crate) leaves_outputs: bool,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Property {
    /// What the op's `values` call it: its id, or without one the name in its binding.
    pub key: String,
    pub label: Option<String>,
    pub description: Option<String>,
    pub input: Input,
    pub binding: Binding,
    /// As it is written into the XML.
    pub default: Option<Scalar>,
    pub feel: Option<Feel>,
    pub choices: Vec<Choice>,
    pub condition: Option<Condition>,
    /// Whether an empty value is left out of the XML.
    pub is_optional: bool,
    pub is_editable: bool,
    pub(crate) has_id: bool,
    /// Whether it starts as a fresh UUID.
    pub(crate) is_generated: bool,
    pub(crate) constraints: Constraints,
}

/// How the Modeler lets a user enter a value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    Text,
    Dropdown,
    Boolean,
    Number,
    Hidden,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feel {
    Optional,
    Required,
    /// A number or boolean, which is written as FEEL.
    Static,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Choice {
    pub name: String,
    pub value: String,
    pub condition: Option<Condition>,
}

impl Template {
    /// How a message names it: `template "REST"`.
    pub fn mention(&self) -> String {
        format!("template \"{}\"", one_line(&self.name, 60))
    }

    /// Whether the Modeler offers it for this element.
    pub fn applies_to(&self, element: Element<'_>) -> bool {
        self.applies_to.iter().any(|&kind| element.is(kind)) && self.has_fitting_timer(element)
    }

    /// Whether it is for this version of its engine. An unknown version will do.
    pub fn runs_on(&self, version: Option<Version>) -> bool {
        self.engine_versions.as_ref().zip(version).is_none_or(|(wanted, version)| wanted.admit(version))
    }

    /// The versions of the engine that it is for, as it spells them.
    pub fn engine_versions(&self) -> Option<&str> {
        self.engine_versions.as_ref().map(Versions::as_str)
    }

    pub(crate) fn is_for_camunda_8(&self) -> bool {
        *self.engine == CAMUNDA_8
    }

    /// A message that starts a process has no correlation key, and only the engine's own user tasks have listeners.
    pub(crate) fn can_use(&self, property: &Property, element: Element<'_>) -> bool {
        match property.binding.holder_kind() {
            Some(Kind::ZeebeSubscription) => !starts_process(element),
            Some(Kind::ZeebeTaskListener) if self.kind == Some(Kind::UserTask) => self.binds(Kind::ZeebeUserTask),
            Some(Kind::ZeebeTaskListener) => {
                self.binds(Kind::ZeebeUserTask) || element.extension(Kind::ZeebeUserTask).is_some()
            }
            _ => true,
        }
    }

    /// Whether any property has its value in an element of this kind.
    pub(crate) fn binds(&self, holder: Kind) -> bool {
        self.properties.iter().any(|property| property.binding.holder_kind() == Some(holder))
    }

    /// Camunda 8 takes no duration at the start of a process, and no cycle in the middle of a flow.
    fn has_fitting_timer(&self, event: Element<'_>) -> bool {
        self.properties.iter().all(|property| match property.binding.holder_kind() {
            Some(Kind::TimeCycle) => event.is(Kind::StartEvent) || event.is(Kind::BoundaryEvent),
            Some(Kind::TimeDuration) => !starts_process(event),
            _ => true,
        })
    }
}

impl Property {
    /// How a message names it: its label, else its key.
    pub fn mention(&self) -> String {
        match &self.label {
            Some(label) => format!("\"{}\"", one_line(label, 60)),
            None => format!("`{}`", one_line(&self.key, 60)),
        }
    }

    pub fn is_required(&self) -> bool {
        self.constraints.not_empty
    }

    /// Its constraints other than [`Self::is_required`], in words.
    pub fn limits(&self) -> impl Iterator<Item = String> {
        self.constraints.limits()
    }

    /// How `true` or `false` is written for it.
    pub fn written_flag(&self, is_on: bool) -> String {
        self.written(Scalar::Boolean(is_on)).to_string()
    }

    /// Whether each value is written as FEEL.
    pub(crate) fn is_written_as_feel(&self) -> bool {
        let is_mapping = matches!(self.binding.holder_kind(), Some(Kind::ZeebeInput | Kind::ZeebeOutput));
        self.feel == Some(Feel::Required)
            || (matches!(self.input, Input::Boolean | Input::Number) && (self.feel.is_some() || is_mapping))
    }

    /// `value` as it goes into the XML.
    pub(crate) fn written(&self, value: Scalar) -> Scalar {
        match value {
            _ if !self.is_written_as_feel() => value,
            Scalar::Text(text) if marks::feel_in(&text).is_some() => Scalar::Text(text),
            _ if self.input == Input::Boolean => {
                Scalar::Text(format!("={}", value.is_filled() && value.as_str() != Some("false")))
            }
            _ => Scalar::Text(format!("={value}")),
        }
    }

    /// What the Modeler's field for it shows. It tells an absent holder, which reads as empty text, from an unset value.
    pub(crate) fn shown(&self, stored: &Stored) -> Option<Scalar> {
        let value = match stored {
            Stored::Absent => "".into(),
            Stored::Unset => self.binding.implied().or_else(|| self.binding.is_on_host().then(|| "".into()))?,
            Stored::Value(value) => value.clone(),
        };
        let flag = value.as_str().filter(|_| self.input == Input::Boolean).and_then(|text| text.parse().ok());
        Some(flag.map_or(value, Scalar::Boolean))
    }
}

fn starts_process(event: Element<'_>) -> bool {
    event.is(Kind::StartEvent) && !event.parent().is_some_and(Element::is_event_sub_process)
}
