//! What rules report.

use std::borrow::Cow;

use bpmn_edit::FixOp;
use bpmn_model::{ElementId, TextRange};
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
}

/// The gravest comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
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

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fix {
    pub title: String,
    /// Whether the process runs as before, and nothing that the author wrote is lost.
    pub is_safe: bool,
    pub ops: Vec<FixOp>,
}
