//! What rules report.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use bpmn_edit::FixOp;
use bpmn_model::{Element, ElementId, TextRange};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Finding {
    pub code: Cow<'static, str>,
    pub severity: Severity,
    pub message: String,
    pub range: TextRange,
    /// The id of the element concerned, or of the nearest one around it that has an id.
    pub element: Option<String>,
    /// The element that the rule reported on.
    pub subject: Option<ElementId>,
    /// Whether the file's engine would refuse the file for this.
    pub blocks_deploy: bool,
    pub related: Vec<Related>,
    /// The best comes first.
    pub fixes: Vec<Fix>,
    /// For a `flow/` finding, the run that shows it. Its steps are the related places.
    pub run: Option<Box<Run>>,
}

/// The gravest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    #[serde(alias = "warn")]
    Warning,
    Info,
    Hint,
}

/// Another place that explains a finding.
#[derive(Debug, Clone)]
pub struct Related {
    pub range: TextRange,
    pub message: String,
}

/// A run of a process, to be shown on its diagram.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Run {
    /// The flows that tokens take.
    pub path: Vec<ElementId>,
    /// Where the tokens are in the end: at the end of a flow, or on a node.
    pub tokens: Vec<ElementId>,
    /// The flows on which a token or message is awaited in vain.
    pub awaited: Vec<ElementId>,
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fix {
    pub title: String,
    /// Whether the process runs as before, and nothing that the author wrote is lost.
    pub is_safe: bool,
    /// Whether it is one of several equal answers. Only a person can pick it, so fixing in bulk passes it over.
    pub is_arbitrary: bool,
    pub ops: Vec<FixOp>,
    /// The file that the ops change, if it is not the one with the finding. They then name elements by id.
    pub file: Option<Arc<Path>>,
}

/// The element, or the nearest around it, that has a BPMN id.
pub(crate) fn nearest_with_id(element: Element<'_>) -> Option<Element<'_>> {
    std::iter::once(element).chain(element.ancestors()).find(|found| !found.is_foreign() && found.id().is_some())
}
