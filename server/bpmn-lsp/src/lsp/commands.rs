//! `workspace/executeCommand`. Each command takes one object that names its document, and has a module here.

mod actions;
mod apply;
mod diff;
mod drafts;
mod layout;
mod preview;
mod render;
mod show;
mod silence;
mod status;

use std::sync::Arc;

use futures_util::future::BoxFuture;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{ExecuteCommandParams, Url, WorkspaceEdit};

use super::refusal::{refusal, usage};
use super::snapshot::Snapshot;
use super::state::State;

/// Each gets the argument less its `uri`.
#[derive(Clone, Copy)]
enum Handler {
    /// Runs off the server's thread.
    Read(fn(&Snapshot, Value) -> Result<Value>),
    /// Does so too, and answers with an edit.
    Edit(fn(&State, &Snapshot, Value) -> Result<Edited>),
    /// Needs more than one version of the document.
    Steer(fn(Arc<State>, Url, Value) -> BoxFuture<'static, Result<Value>>),
}

struct Edited {
    edit: WorkspaceEdit,
    report: Value,
    /// Whether the client is asked to apply it.
    is_wanted: bool,
}

#[rustfmt::skip]
const COMMANDS: &[(&str, Handler)] = &[
    ("bpmn.apply", Handler::Edit(apply::run)),
    ("bpmn.diff", Handler::Read(diff::run)),
    ("bpmn.layout", Handler::Edit(layout::run)),
    ("bpmn.locate", Handler::Read(preview::locate)),
    ("bpmn.render", Handler::Read(render::run)),
    ("bpmn.show", Handler::Read(show::run)),
    ("bpmn.status", Handler::Read(status::run)),
    ("bpmn.preview", Handler::Steer(|state, uri, argument| Box::pin(preview::open(state, uri, argument)))),
    ("bpmn.previewCursor", Handler::Steer(|state, uri, argument| Box::pin(preview::move_cursor(state, uri, argument)))),
    ("bpmn.previewRequest", Handler::Steer(|state, uri, argument| Box::pin(preview::request(state, uri, argument)))),
    (RUN_ACTION, Handler::Steer(|state, _, argument| Box::pin(actions::run(state, argument)))),
    (DRAFT_TESTS, Handler::Steer(|state, uri, argument| Box::pin(drafts::run(state, uri, argument)))),
    (SILENCE, Handler::Steer(|state, uri, argument| Box::pin(silence::run(state, uri, argument)))),
    (SELECT_LABEL, Handler::Steer(|state, uri, argument| Box::pin(actions::select_label(state, uri, argument)))),
];

pub(super) const RUN_ACTION: &str = "bpmn.runAction";
pub(super) const DRAFT_TESTS: &str = "bpmn.draftTests";
pub(super) const SILENCE: &str = "bpmn.silence";
pub(super) const SELECT_LABEL: &str = "bpmn.selectLabel";

pub(super) fn names() -> Vec<String> {
    COMMANDS.iter().map(|&(name, _)| name.to_owned()).collect()
}

pub(super) async fn execute(state: &Arc<State>, params: ExecuteCommandParams) -> Result<Value> {
    let (name, state) = (params.command, Arc::clone(state));
    let Some(&(_, handler)) = COMMANDS.iter().find(|(known, _)| *known == name) else {
        return Err(usage(format!("There is no command `{name}`"), format!("Use one of {}", names().join(", "))));
    };
    let mut argument = params.arguments.into_iter().next().unwrap_or_default();
    let uri = take(&mut argument, "uri").ok().flatten().filter(|uri| state.documents.contains_key(uri));
    let Some(uri) = uri else {
        return Err(usage(format!("`{name}` needs an open document"), "Pass one object, whose `uri` names it"));
    };
    match handler {
        Handler::Read(run) => state.read(&uri, move |snapshot| run(snapshot, argument)).await?,
        Handler::Edit(run) => {
            let shared = Arc::clone(&state);
            let Edited { edit, report, is_wanted } =
                state.read(&uri, move |snapshot| run(&shared, snapshot, argument)).await??;
            let mut result = json!({ "edit": edit });
            result["report"] = report;
            if is_wanted && state.peer().applies_edits() {
                state.tell(|client| async move { client.apply_edit(edit).await });
            }
            Ok(result)
        }
        Handler::Steer(run) => run(state, uri, argument).await,
    }
}

fn parse<T: DeserializeOwned>(argument: Value) -> Result<T> {
    serde_json::from_value(argument)
        .map_err(|error| usage(error.to_string(), "See the command's arguments in the manual"))
}

/// Takes one field out of an argument.
fn take<T: DeserializeOwned>(argument: &mut Value, field: &str) -> Result<Option<T>> {
    argument.as_object_mut().and_then(|object| object.remove(field)).map(parse).transpose()
}
