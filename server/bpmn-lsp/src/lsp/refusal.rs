//! The error replies to requests that were understood, and still cannot be done.

use std::fmt::Display;

use bpmn_edit::EditError;
use serde::Serialize;
use tower_lsp::jsonrpc::{Error, ErrorCode};
use tower_lsp::lsp_types::Url;

/// LSP's code for them.
const REQUEST_FAILED: i64 = -32803;

/// `error` serialises to `{code, message, hint}`.
pub(super) fn refusal(error: impl Serialize + Display) -> Error {
    Error { data: serde_json::to_value(&error).ok(), ..failure(error) }
}

pub(super) fn usage(message: String, hint: impl Into<String>) -> Error {
    refusal(EditError::usage(message).with_hint(hint))
}

/// A refusal without a code, for an editor to show as it is.
pub(super) fn failure(reason: impl Display) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: reason.to_string().into(), data: None }
}

pub(super) fn not_open(uri: &Url) -> Error {
    Error::invalid_params(format!("{uri} is not open"))
}
