//! The Play button of an open document. Other open documents count as they are in the editor.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, ensure};
use bpmn_ide::preview::{self, Move};
use bpmn_run::Project;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::Url;

use crate::file::SourceFile;
use crate::lsp::background::in_background;
use crate::lsp::refusal::{failure, not_open};
use crate::lsp::state::{State, key};
use crate::lsp::workspace::{self, Freshness};
use crate::preview::play::{save, test_file_of};
use crate::runs;

pub(super) async fn play(state: &Arc<State>, uri: &Url, moves: Vec<Move>) -> Result<Value> {
    let project = project_of(state, uri)?;
    in_background(move || preview::play(&project(), &moves).map(|played| json!(played))).await?.map_err(failure)
}

/// The server writes the test file itself: an editor would leave it in a buffer that nobody sees or saves.
pub(super) async fn record(state: &Arc<State>, uri: &Url, moves: Vec<Move>, name: String) -> Result<Value> {
    let (project, state, uri) = (project_of(state, uri)?, Arc::clone(state), uri.clone());
    let work = move || {
        let model = Some(key(&uri)).filter(|_| uri.scheme() == "file").context("Save the model first")?;
        let path = test_file_of(&model);
        if let (Some(open), Ok(saved)) = (open_documents(&state).get(&path), SourceFile::read(&path)) {
            let is_saved = open.text().lines().eq(saved.text.lines());
            ensure!(is_saved, "Save {} first", path.file_name().unwrap_or_default().display());
        }
        save(&model, preview::test_case(&project(), &moves, &name).map_err(Error::msg)?)
    };
    in_background(work).await?.map_err(|error| failure(format!("{error:#}")))
}

/// Takes the document as it is now. The result parses it, and so is for another thread.
fn project_of(state: &Arc<State>, uri: &Url) -> Result<impl FnOnce() -> Project + Send + use<>> {
    let document = state.documents.get(uri).ok_or_else(|| not_open(uri))?;
    let (analysis, neighbours) = (Arc::clone(&document.analysis), Arc::clone(&document.neighbours));
    let (state, uri, played) = (Arc::clone(state), uri.clone(), Arc::clone(&analysis));
    let path = state.workspace.path_of(&uri).map_or_else(|| key(&uri), Arc::from);
    let others = move || {
        let settings_for = |path: &Path| Some(Arc::new(state.settings_for(&Url::from_file_path(path).ok()?).0));
        neighbours.files(&played, saved_paths(&state, &uri), &open_documents(&state), settings_for)
    };
    Ok(move || bpmn_ide::runs::project(path, &analysis, others))
}

/// The index knows those of the workspace. A file outside it has the same neighbours as on the command line.
fn saved_paths(state: &Arc<State>, uri: &Url) -> Vec<PathBuf> {
    let workspace = &state.workspace;
    if uri.scheme() == "file" && (workspace.folders().is_empty() || workspace.member(uri).is_none()) {
        return runs::paths_below(&runs::root_for(&key(uri)));
    }
    let is_known = workspace.saved.lock().is_some();
    let index = workspace::index(state, if is_known { Freshness::Known } else { Freshness::Recent });
    index.files.keys().filter(|path| runs::is_deployable(path)).map(|path| path.to_path_buf()).collect()
}

fn open_documents(state: &State) -> HashMap<PathBuf, Arc<bpmn_ide::Analysis>> {
    let files = state.documents.iter().filter(|document| document.key().scheme() == "file");
    files.map(|document| (key(document.key()).to_path_buf(), Arc::clone(&document.analysis))).collect()
}
