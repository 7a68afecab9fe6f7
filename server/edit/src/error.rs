//! Why an edit was refused.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct EditError {
    pub code: ErrorCode,
    pub message: String,
    /// What to do instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The id of the element concerned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    /// The index of the op in its batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub op: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub enum ErrorCode {
    /// The request itself is wrong.
    #[serde(rename = "E_USAGE")]
    Usage,
    #[serde(rename = "E_NOT_FOUND")]
    NotFound,
    /// The text is not well-formed XML, or not BPMN.
    #[serde(rename = "E_SYNTAX")]
    Syntax,
}

impl EditError {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), hint: None, element: None, op: None }
    }

    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}
