//! `bpmn.draftTests`: drafts test cases for a process, into its test file or a new one beside the model.
//!
//! An open test file gets an edit. Any other is written by the server, so that `test` finds it at once.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use bpmn_lint::closeness;
use bpmn_run::cases;
use bpmn_syntax::{TextEdit, span};
use itertools::Itertools;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::{MessageType, ShowDocumentParams, Url, WorkspaceEdit};

use super::parse;
use crate::lsp::background::in_background;
use crate::lsp::refusal::{failure, not_open};
use crate::lsp::snapshot::Snapshot;
use crate::lsp::state::State;
use crate::lsp::workspace::{Freshness, index_around, key, load};
use crate::preview::play::test_file_of;
use crate::runs;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Argument {
    process: Option<String>,
}

struct Drafted {
    uri: Url,
    edit: Option<WorkspaceEdit>,
    message: String,
}

pub(super) async fn run(state: Arc<State>, uri: Url, argument: Value) -> Result<Value> {
    let (argument, shared) = (parse::<Argument>(argument)?, Arc::clone(&state));
    let model = state.snapshot(&uri).ok_or_else(|| not_open(&uri))?;
    let drafted = in_background(move || draft(&shared, &model, argument.process.as_deref())).await?;
    let Drafted { uri, edit, message } = drafted.map_err(|error| failure(format!("{error:#}")))?;
    let (shows, result) = (state.peer().shows_documents(), Value::from(uri.as_str()));
    state.tell(|client| async move {
        if let Some(edit) = edit {
            client.apply_edit(edit).await?;
        }
        client.show_message(MessageType::INFO, message).await;
        let params = ShowDocumentParams { uri, external: None, take_focus: Some(true), selection: None };
        if shows { client.show_document(params).await } else { Ok(false) }
    });
    Ok(result)
}

fn draft(state: &Arc<State>, model: &Snapshot, process: Option<&str>) -> anyhow::Result<Drafted> {
    // Of two at once, the second must see what the first wrote.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let path =
        model.uri.to_file_path().ok().filter(|_| model.uri.scheme() == "file").context("Save the model first")?;
    let shared = Arc::clone(state);
    let settings_for = move |path: &Path| Some(Arc::new(shared.settings_for(&Url::from_file_path(path).ok()?).0));
    let project = runs::project_around(&path, &model.analysis, settings_for)?;
    let process = runs::process_in(&project, process)?;

    let (index, _) = index_around(state, model, Freshness::Exact);
    let testing = index.tests_of(&path, process.id_or_empty());
    let beside = test_file_of(&path);
    let target = testing.iter().copied().rev().max_by_key(|other| (**other == *beside, closeness(other, &path)));
    let target = target.unwrap_or(&beside);
    let open = |path: &Path| state.documents.iter().map(|it| it.key().clone()).find(|uri| *key(uri) == *path);
    let uri_of = |path: &Path| open(path).or_else(|| Url::from_file_path(path).ok());
    let files = testing.iter().copied().chain([target]).unique().filter_map(|it| load(state, uri_of(it)?).ok());
    let known = files.filter_map(|file| cases::read(file.analysis.text())?.ok()).flatten().collect_vec();
    let drafts = bpmn_run::draft::draft_beyond(&project, process, &known).map_err(anyhow::Error::msg)?;

    let (uri, name) = (uri_of(target).context("The test file has no address")?, index.seen_from(&path).show(target));
    let edit = match state.snapshot(&uri).filter(|_| state.peer().applies_edits()) {
        _ if drafts.cases.is_empty() => None,
        Some(tests) => {
            let old = tests.analysis.text();
            let new = cases::append(old, &drafts.cases).map_err(|why| anyhow!("Cannot add to {name}: {why}"))?;
            Some(tests.workspace_edit(vec![difference(old, &new)]))
        }
        None => runs::save_cases(target, &drafts.cases).map(|()| None)?,
    };
    state.workspace.files_changed();
    let left = runs::left_after(&drafts).map(|note| format!(" {note}.")).join("");
    Ok(Drafted { uri, edit, message: format!("{}.{left}", runs::added(&drafts, &name)) })
}

/// One edit, from the first line that differs.
fn difference(old: &str, new: &str) -> TextEdit {
    let lines = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
    let same = lines.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum();
    TextEdit::replace(span(same, old.len()), &new[same..])
}
