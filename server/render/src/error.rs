//! Why there is no picture.

use bpmn_model::{Element, Model};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct RenderError {
    pub code: ErrorCode,
    pub message: String,
    /// What to do instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum ErrorCode {
    /// The options are wrong.
    Usage,
    /// The text is not BPMN.
    Syntax,
    NotFound,
    WrongKind,
    /// A crop has nothing to draw.
    NoMatch,
    /// Every coordinate is broken, or the rasteriser failed.
    Render,
}

impl From<ErrorCode> for &'static str {
    fn from(code: ErrorCode) -> Self {
        match code {
            ErrorCode::Usage => "E_USAGE",
            ErrorCode::Syntax => "E_SYNTAX",
            ErrorCode::NotFound => "E_NOT_FOUND",
            ErrorCode::WrongKind => "E_WRONG_KIND",
            ErrorCode::NoMatch => "E_NO_MATCH",
            ErrorCode::Render => "E_RENDER",
        }
    }
}

impl ErrorCode {
    pub fn because(self, message: impl Into<String>) -> RenderError {
        RenderError { code: self, message: message.into(), hint: None }
    }
}

impl RenderError {
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

/// The element of this id, or an error that suggests a near one.
pub(crate) fn find<'m>(model: &'m Model, id: &str) -> Result<Element<'m>, RenderError> {
    model.by_id(id).ok_or_else(|| {
        let near = bpmn_model::closest(id, model.all(bpmn_model::Kind::BaseElement).filter_map(Element::id));
        let hint = near.map(|near| format!("Did you mean `{near}`?"));
        RenderError { hint, ..ErrorCode::NotFound.because(format!("No element has the id `{id}`")) }
    })
}
