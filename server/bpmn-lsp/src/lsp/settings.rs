//! The settings of open documents, kept current as settings files and the editor's settings change.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bpmn_lint::{EditorSettings, Settings};
use bpmn_syntax::LineIndex;
use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::state::{State, in_background};
use super::{diagnostics, to_range, validation};
use crate::settings::{Loader, Problem, Search};

const SECTION: &str = "bpmn";

/// Many clients watch no files, and none watches above its workspace. Looking costs a few `stat` calls a document.
const POLL: Duration = Duration::from_millis(700);

#[derive(Default)]
pub(super) struct Sources {
    loader: Loader,
    user: Mutex<User>,
    /// What is shown on settings files.
    problems: Mutex<Vec<Problem>>,
}

/// What comes from the user and not from a project's files.
#[derive(Default)]
struct User {
    editor: EditorSettings,
    allows_validators: bool,
    folders: Vec<PathBuf>,
}

impl Sources {
    pub(super) fn allow_validators(&self) {
        lock(&self.user).allows_validators = true;
    }

    /// The workspace folders.
    pub(super) fn folders(&self) -> Vec<PathBuf> {
        lock(&self.user).folders.clone()
    }

    /// The document's path. One that has none counts as lying in the first workspace folder.
    pub(super) fn path_of(&self, uri: &Url) -> Option<PathBuf> {
        let own = uri.to_file_path().ok().filter(|_| uri.scheme() == "file");
        own.or_else(|| Some(lock(&self.user).folders.first()?.join("untitled.bpmn")))
    }

    fn load(&self, uri: &Url) -> (Settings, Vec<Problem>) {
        let mut settings = Settings::default();
        let user = lock(&self.user);
        user.editor.apply(&mut settings);
        settings.allows_validators = user.allows_validators;
        drop(user);
        let problems = self.path_of(uri).map(|path| self.loader.load(&path, Search::Nearest, &mut settings));
        (settings, problems.unwrap_or_default())
    }
}

pub(super) fn initialize(state: &Arc<State>, params: &InitializeParams) {
    let folders = params.workspace_folders.iter().flatten().map(|folder| &folder.uri).chain(&params.root_uri);
    lock(&state.settings.user).folders = folders.filter_map(|uri| uri.to_file_path().ok()).collect();
    let Some(options) = &params.initialization_options else { return };
    // Only here does it count: an editor's later settings may come from a file in the repository.
    if [options, &options[SECTION]].iter().any(|section| section["allowValidators"] == true) {
        state.settings.allow_validators();
    }
    adopt(state, options.get(SECTION).unwrap_or(options));
}

/// Asks for the editor's settings, and looks at the settings files from now on.
pub(super) fn watch(state: &Arc<State>) {
    ask_editor(state);
    let state = Arc::clone(state);
    tokio::spawn(async move {
        let registers = || state.peer().capabilities.workspace.as_ref()?.did_change_configuration?.dynamic_registration;
        if registers() == Some(true) {
            let (client, method) = (state.client.clone(), "workspace/didChangeConfiguration".to_owned());
            let registration = Registration { id: method.clone(), method, register_options: None };
            tokio::spawn(async move { client.register_capability(vec![registration]).await });
        }
        loop {
            tokio::time::sleep(POLL).await;
            let state = Arc::clone(&state);
            drop(in_background(move || reload_all(&state)).await);
        }
    });
}

pub(super) fn editor_changed(state: &Arc<State>, params: &DidChangeConfigurationParams) {
    match params.settings.get(SECTION) {
        Some(section) => adopt(state, section),
        None if state.peer().answers_configuration() => ask_editor(state),
        None => adopt(state, &params.settings),
    }
}

fn ask_editor(state: &Arc<State>) {
    if !state.peer().answers_configuration() {
        return;
    }
    let state = Arc::clone(state);
    tokio::spawn(async move {
        let item = ConfigurationItem { scope_uri: None, section: Some(SECTION.to_owned()) };
        if let Some(section) = state.client.configuration(vec![item]).await.unwrap_or_default().first() {
            adopt(&state, section);
        }
    });
}

/// A client that has nothing to say sends null or `{}`, which leaves the earlier settings in force.
fn adopt(state: &Arc<State>, section: &Value) {
    if section.as_object().is_none_or(|section| section.is_empty()) {
        return;
    }
    match EditorSettings::parse(section) {
        Ok(editor) => lock(&state.settings.user).editor = editor,
        Err(message) => return complain(state, format!("Bad setting {message}")),
    }
    state.workspace.unopened.turn(section["checkUnopenedFiles"] == true);
    reload_all(state);
}

pub(super) fn for_document(state: &State, uri: &Url) -> Arc<Settings> {
    Arc::new(state.settings.load(uri).0)
}

/// Brings one document's settings up to date, and returns what is wrong with their files.
pub(super) fn reload(state: &Arc<State>, uri: &Url) -> Vec<Problem> {
    let Some(mut document) = state.documents.get_mut(uri) else { return Vec::new() };
    let (settings, problems) = state.settings.load(uri);
    if **document.analysis.settings() != settings {
        document.analysis = Arc::new(document.analysis.with_settings(Arc::new(settings)));
        drop(document);
        validation::show_saved(state, uri);
        diagnostics::refresh(state);
    }
    problems
}

fn reload_all(state: &Arc<State>) {
    let uris: BTreeSet<_> = state.documents.iter().map(|document| document.key().clone()).collect();
    let mut problems = Vec::new();
    for problem in uris.iter().flat_map(|uri| reload(state, uri)) {
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }
    let earlier = std::mem::replace(&mut *lock(&state.settings.problems), problems.clone());
    if earlier != problems {
        show(state, &earlier, &problems);
    }
}

/// Pushes problems as diagnostics of the settings files. No client pulls those, since they are not BPMN.
fn show(state: &State, earlier: &[Problem], problems: &[Problem]) {
    let mut by_file: BTreeMap<_, Vec<_>> = earlier.iter().map(|problem| (&problem.path, Vec::new())).collect();
    for problem in problems {
        if problem.is_error && !earlier.iter().any(|it| (&it.path, &it.message) == (&problem.path, &problem.message)) {
            complain(state, problem.to_string());
        }
        by_file.entry(&problem.path).or_default().push(Diagnostic {
            range: to_range(&LineIndex::new(&problem.text), problem.range, state.peer().unit),
            severity: Some(if problem.is_error { DiagnosticSeverity::ERROR } else { DiagnosticSeverity::INFORMATION }),
            source: Some("bpmn".to_owned()),
            message: problem.message.clone(),
            ..Default::default()
        });
    }
    for (path, found) in by_file {
        let (Ok(uri), client) = (Url::from_file_path(path), state.client.clone()) else { continue };
        tokio::spawn(async move { client.publish_diagnostics(uri, found, None).await });
    }
}

fn complain(state: &State, message: String) {
    let client = state.client.clone();
    tokio::spawn(async move { client.show_message(MessageType::ERROR, message).await });
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
