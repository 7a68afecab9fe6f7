//! `workspace/executeCommand`. Each command takes one object that names its document, and has a module here.

mod actions;
mod apply;
mod diff;
mod layout;
mod preview;
mod render;
mod show;

use std::sync::Arc;

use bpmn_edit::{EditError, ErrorCode};
use futures_util::future::BoxFuture;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tower_lsp::jsonrpc::{self, Error, Result};
use tower_lsp::lsp_types::{ExecuteCommandParams, Url, WorkspaceEdit};

use super::snapshot::Snapshot;
use super::state::State;

/// Runs off the server's thread, with the argument less its `uri`.
type Handler = fn(&Snapshot, Value) -> Result<Answer>;

#[rustfmt::skip]
const COMMANDS: &[(&str, Handler)] = &[
    ("bpmn.apply", apply::run),
    ("bpmn.diff", diff::run),
    ("bpmn.layout", layout::run),
    ("bpmn.locate", preview::locate),
    ("bpmn.render", render::run),
    ("bpmn.show", show::run),
    ("bpmn.status", status),
];

/// For a command that needs more of the server than one document's text.
type ServerHandler = fn(Arc<State>, Url, Value) -> BoxFuture<'static, Result<Value>>;

const SERVER_COMMANDS: &[(&str, ServerHandler)] = &[
    ("bpmn.preview", |state, uri, argument| Box::pin(preview::open(state, uri, argument))),
    ("bpmn.previewCursor", |state, uri, argument| Box::pin(preview::move_cursor(state, uri, argument))),
    ("bpmn.previewRequest", |state, uri, argument| Box::pin(preview::request(state, uri, argument))),
    ("bpmn.runAction", |state, uri, argument| Box::pin(actions::run(state, uri, argument))),
    ("bpmn.selectLabel", |state, uri, argument| Box::pin(actions::select_label(state, uri, argument))),
];

/// LSP's code for a request that was valid and still failed.
const REQUEST_FAILED: i64 = -32803;

struct Answer {
    result: Value,
    /// What the client is asked to apply.
    edit: Option<WorkspaceEdit>,
}

pub(super) fn names() -> Vec<String> {
    let names = COMMANDS.iter().map(|&(name, _)| name).chain(SERVER_COMMANDS.iter().map(|&(name, _)| name));
    names.map(str::to_owned).collect()
}

pub(super) async fn execute(state: &Arc<State>, params: ExecuteCommandParams) -> Result<Value> {
    let name = params.command;
    let mut argument = params.arguments.into_iter().next().unwrap_or_default();
    let uri =
        argument.as_object_mut().and_then(|object| object.remove("uri")).and_then(|uri| Url::parse(uri.as_str()?).ok());
    let uri = uri.filter(|uri| state.documents.contains_key(uri));
    let uri =
        uri.ok_or_else(|| usage(format!("`{name}` needs an open document"), "Pass one object, whose `uri` names it"));
    if let Some((_, handler)) = SERVER_COMMANDS.iter().find(|(known, _)| *known == name) {
        return handler(Arc::clone(state), uri?, argument).await;
    }
    let Some(&(_, handler)) = COMMANDS.iter().find(|(known, _)| *known == name) else {
        return Err(usage(format!("There is no command `{name}`"), format!("Use one of {}", names().join(", "))));
    };
    let answer = state.read(&uri?, move |snapshot| handler(snapshot, argument)).await??;
    if let Some(edit) = answer.edit {
        // A handler must never wait for the client, whose answer queues behind the handlers.
        let client = state.client.clone();
        tokio::spawn(async move { client.apply_edit(edit).await });
    }
    Ok(answer.result)
}

/// `bpmn.status`: the document's profile, and whether its engine would deploy it.
fn status(snapshot: &Snapshot, argument: Value) -> Result<Answer> {
    let _: serde::de::IgnoredAny = parse(argument)?;
    let profile = snapshot.analysis.profile();
    let blockers = snapshot.analysis.findings().iter().filter(|finding| finding.blocks_deploy).count();
    let version = profile.version.map(|version| version.to_string());
    Answer::new(serde_json::json!({ "profile": profile.name(), "version": version, "blockers": blockers }))
}

impl Answer {
    fn new(result: impl Serialize) -> Result<Self> {
        Ok(Self { result: serde_json::to_value(result).map_err(|_| Error::internal_error())?, edit: None })
    }
}

fn parse<T: DeserializeOwned>(argument: Value) -> Result<T> {
    serde_json::from_value(argument)
        .map_err(|error| usage(error.to_string(), "See the command's arguments in the manual"))
}

fn usage(message: String, hint: impl Into<String>) -> Error {
    refusal(EditError::new(ErrorCode::Usage, message).with_hint(hint))
}

/// The reply for something that was refused. `error` serialises to `{code, message, hint}`.
pub(super) fn refusal(error: impl Serialize + std::fmt::Display) -> Error {
    Error {
        code: jsonrpc::ErrorCode::ServerError(REQUEST_FAILED),
        message: error.to_string().into(),
        data: serde_json::to_value(error).ok(),
    }
}
