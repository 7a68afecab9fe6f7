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

/// The keys of a selector: what a message calls each, and the value that it asks for.
type Keys<'k, const N: usize> = [(&'static str, &'k Option<String>); N];

/// Whether a candidate has the `values` that are asked for. A selector without any key selects nothing.
fn fit<const N: usize>(keys: Keys<'_, N>, values: [&str; N]) -> bool {
    keys.iter().any(|(_, wanted)| wanted.is_some())
        && keys.iter().zip(values).all(|((_, wanted), own)| wanted.as_ref().is_none_or(|wanted| wanted == own))
}

fn describe<const N: usize>(f: &mut fmt::Formatter<'_>, keys: Keys<'_, N>) -> fmt::Result {
    match keys.iter().filter_map(|(key, wanted)| Some(format!("the {key} `{}`", wanted.as_ref()?))).join(" and ") {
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
        let instances = run.instances();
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
        wait.job()
            .is_some_and(|job| fit(self.keys(), [&job.r#type, wait.node.id_or_empty(), run.process_id(wait.token)]))
    }

    fn keys(&self) -> Keys<'_, 3> {
        [("type", &self.job_type), ("element", &self.element_id), ("process", &self.process_definition_id)]
    }
}

impl fmt::Display for JobSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, self.keys())
    }
}

impl UserTaskSelector {
    pub(super) fn selects(&self, run: &Run<'_>, token: &Token<'_>, task: Option<&UserTask>) -> bool {
        let name = task.map_or(token.node.name().unwrap_or_default(), |task| &task.name);
        fit(self.keys(), [token.element_id(), name, run.process_id(token.id)])
    }

    fn keys(&self) -> Keys<'_, 3> {
        [("id", &self.element_id), ("name", &self.task_name), ("process", &self.process_definition_id)]
    }
}

impl fmt::Display for UserTaskSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, self.keys())
    }
}

impl IncidentSelector {
    pub(super) fn selects(&self, run: &Run<'_>, wait: &Wait<'_>) -> bool {
        wait.incident().is_some() && fit(self.keys(), [wait.node.id_or_empty(), run.process_id(wait.token)])
    }

    fn keys(&self) -> Keys<'_, 2> {
        [("element", &self.element_id), ("process", &self.process_definition_id)]
    }
}

impl fmt::Display for IncidentSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, self.keys())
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
        fit(self.keys(), [&decision.id, decision.name.as_deref().unwrap_or_default()])
    }

    fn keys(&self) -> Keys<'_, 2> {
        [("id", &self.decision_definition_id), ("name", &self.decision_definition_name)]
    }
}

impl fmt::Display for DecisionSelector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, self.keys())
    }
}
