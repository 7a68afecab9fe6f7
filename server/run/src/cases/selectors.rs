//! How an instruction names what it is about. Where several things fit, the oldest is meant.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{Run, Token, UserTask, Wait};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ProcessSelector {
    pub process_definition_id: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ElementSelector {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_name: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct JobSelector {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process_definition_id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UserTaskSelector {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub task_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process_definition_id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct IncidentSelector {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub process_definition_id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MessageSelector {
    pub message_name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correlation_key: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DecisionSelector {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision_definition_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decision_definition_name: Option<String>,
}

/// The keys of a selector, each with what it wants and what a candidate has.
type Keys<'k> = [(&'static str, &'k Option<String>, &'k str)];

/// A selector without any key selects nothing.
fn fit(keys: &Keys<'_>) -> bool {
    keys.iter().any(|(_, wanted, _)| wanted.is_some())
        && keys.iter().all(|(_, wanted, own)| wanted.as_ref().is_none_or(|wanted| wanted == own))
}

fn describe(f: &mut fmt::Formatter<'_>, keys: &Keys<'_>) -> fmt::Result {
    match keys.iter().filter_map(|(key, wanted, _)| Some(format!("the {key} `{}`", wanted.as_ref()?))).join(" and ") {
        words if words.is_empty() => f.write_str("an empty selector"),
        words => f.write_str(&words),
    }
}

impl ProcessSelector {
    pub fn of(id: &str) -> Self {
        Self { process_definition_id: id.into() }
    }

    pub(super) fn find<'r, 'p>(&self, run: &'r Run<'p>) -> Result<&'r Token<'p>, String> {
        let id = &self.process_definition_id;
        let instances = run.tokens().iter().filter(|token| token.process == token.id);
        instances.clone().find(|token| token.element_id() == id).ok_or_else(|| {
            let started = instances.map(Token::element_id).unique().join("`, `");
            format!(
                "No instance of `{id}` was started{}",
                if started.is_empty() { started } else { format!(", only of `{started}`") }
            )
        })
    }
}

impl ElementSelector {
    pub fn of(id: &str) -> Self {
        Self { element_id: Some(id.into()), element_name: None }
    }

    /// The id counts, and the name only without one.
    pub fn selects(&self, element: bpmn_model::Element<'_>) -> bool {
        match (&self.element_id, &self.element_name) {
            (Some(id), _) => element.id() == Some(id),
            (None, name) => name.is_some() && element.value("name") == name.as_deref(),
        }
    }
}

impl fmt::Display for ElementSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.element_id, &self.element_name) {
            (Some(id), _) => write!(f, "`{id}`"),
            (None, name) => write!(f, "\"{}\"", name.as_deref().unwrap_or_default()),
        }
    }
}

impl JobSelector {
    pub(super) fn selects(&self, run: &Run<'_>, wait: &Wait<'_>) -> bool {
        let process = run[run[wait.token].process].element_id();
        wait.job().is_some_and(|job| fit(&self.keys(&job.r#type, wait.node.id_or_empty(), process)))
    }

    fn keys<'k>(
        &'k self,
        r#type: &'k str,
        element: &'k str,
        process: &'k str,
    ) -> [(&'static str, &'k Option<String>, &'k str); 3] {
        [
            ("type", &self.job_type, r#type),
            ("element", &self.element_id, element),
            ("process", &self.process_definition_id, process),
        ]
    }
}

impl fmt::Display for JobSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, &self.keys("", "", ""))
    }
}

impl UserTaskSelector {
    pub(super) fn selects(&self, run: &Run<'_>, token: &Token<'_>, task: Option<&UserTask>) -> bool {
        let name = task.map_or(token.node.name().unwrap_or_default(), |task| &task.name);
        fit(&self.keys(token.element_id(), name, run[token.process].element_id()))
    }

    fn keys<'k>(
        &'k self,
        element: &'k str,
        name: &'k str,
        process: &'k str,
    ) -> [(&'static str, &'k Option<String>, &'k str); 3] {
        [
            ("id", &self.element_id, element),
            ("name", &self.task_name, name),
            ("process", &self.process_definition_id, process),
        ]
    }
}

impl fmt::Display for UserTaskSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, &self.keys("", "", ""))
    }
}

impl IncidentSelector {
    pub(super) fn selects(&self, run: &Run<'_>, wait: &Wait<'_>) -> bool {
        let process = run[run[wait.token].process].element_id();
        wait.incident().is_some()
            && fit(&[("", &self.element_id, wait.node.id_or_empty()), ("", &self.process_definition_id, process)])
    }
}

impl fmt::Display for IncidentSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, &[("element", &self.element_id, ""), ("process", &self.process_definition_id, "")])
    }
}

impl MessageSelector {
    /// A wait without a key is one of an engine that needs none.
    pub(super) fn selects(&self, name: &str, key: Option<&String>) -> bool {
        self.message_name == name && self.correlation_key.as_ref().zip(key).is_none_or(|(wanted, key)| wanted == key)
    }
}

impl fmt::Display for MessageSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the message `{}`", self.message_name)?;
        self.correlation_key.iter().try_for_each(|key| write!(f, " with the key `{key}`"))
    }
}

impl DecisionSelector {
    pub(super) fn selects(&self, decision: &bpmn_decision::Outcome) -> bool {
        let name = decision.name.as_deref().unwrap_or_default();
        fit(&[("", &self.decision_definition_id, &decision.id), ("", &self.decision_definition_name, name)])
    }
}

impl fmt::Display for DecisionSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, &[("id", &self.decision_definition_id, ""), ("name", &self.decision_definition_name, "")])
    }
}
