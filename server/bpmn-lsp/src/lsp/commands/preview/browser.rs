//! An open document, as the threads of its browser preview see it. They are no handlers, so they may wait for the
//! client.

use std::sync::{Arc, Weak};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use bpmn_ide::Analysis;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tower_lsp::jsonrpc::ErrorCode;
use tower_lsp::lsp_types::{DocumentChanges, Url, WorkspaceEdit, request};

use crate::lsp::state::State;
use crate::preview::{EditorCommand, Request, Subject};

/// A client may report a change some time after it has made it: Neovim collects changes for 150 ms.
const ATTEMPTS: usize = 200;
const PAUSE: Duration = Duration::from_millis(10);

pub(super) struct OpenFile {
    pub(super) state: Weak<State>,
    pub(super) uri: Url,
    pub(super) runtime: Handle,
}

/// Asks the client to undo, redo or save, for which LSP has no request. The answer says whether the text changed.
enum EditorRequest {}

impl request::Request for EditorRequest {
    type Params = Value;
    type Result = bool;
    const METHOD: &'static str = "bpmn/editorCommand";
}

impl Subject for OpenFile {
    fn analysis(&self) -> Option<Arc<Analysis>> {
        Some(self.state.upgrade()?.snapshot(&self.uri)?.analysis)
    }

    fn answer(&self, request: Request) -> Result<Value> {
        let state = self.state.upgrade().context("The server has ended")?;
        let version = || state.snapshot(&self.uri).map(|snapshot| snapshot.version);
        let before = version();
        let (answer, has_changed) = self.runtime.block_on(async {
            match request {
                Request::Editor { command } => Ok((Value::Null, self.command(&state, command).await?)),
                _ => self.answer_and_apply(&state, request).await,
            }
        })?;
        // The next gesture must meet the new text.
        for _ in (0..ATTEMPTS).take_while(|_| has_changed && version() == before) {
            std::thread::sleep(PAUSE);
        }
        Ok(answer)
    }
}

impl OpenFile {
    async fn command(&self, state: &State, command: EditorCommand) -> Result<bool> {
        match state.client.send_request::<EditorRequest>(json!({ "uri": self.uri, "command": command })).await {
            Ok(has_changed) => Ok(has_changed),
            Err(error) if error.code == ErrorCode::MethodNotFound => bail!("Undo, redo and save in your editor"),
            Err(error) => bail!(error.message),
        }
    }

    /// The answer, and whether it came with an edit of this document.
    async fn answer_and_apply(&self, state: &Arc<State>, request: Request) -> Result<(Value, bool)> {
        let mut answer = super::answer(state, &self.uri, request).await.map_err(|error| anyhow!(error.message))?;
        let Some(edit) = answer.as_object_mut().and_then(|it| it.remove("edit")).filter(|edit| !edit.is_null()) else {
            return Ok((answer, false));
        };
        let edit = WorkspaceEdit::deserialize(edit)?;
        let changes_text = changes(&edit, &self.uri);
        let reply = state.client.apply_edit(edit).await?;
        ensure!(reply.applied, "The editor did not take the change. Perhaps the text changed meanwhile; try again");
        Ok((answer, changes_text))
    }
}

fn changes(edit: &WorkspaceEdit, uri: &Url) -> bool {
    match &edit.document_changes {
        Some(DocumentChanges::Edits(all)) => all.iter().any(|it| it.text_document.uri == *uri && !it.edits.is_empty()),
        _ => edit.changes.as_ref().and_then(|changes| changes.get(uri)).is_some_and(|edits| !edits.is_empty()),
    }
}
