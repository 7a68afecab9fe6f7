//! The settings of open documents, kept current as settings files and the editor's settings change.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use bpmn_lint::EditorSettings;
use bpmn_syntax::LineIndex;
use serde_json::Value;
use tower_lsp::lsp_types::*;

use super::background::in_background;
use super::saving;
use super::snapshot::to_range;
use super::state::State;
use crate::settings::Problem;

const SECTION: &str = "bpmn";
const UNOPENED: &str = "checkUnopenedFiles";

/// Many clients watch no files, and none watches above its workspace. Looking costs a few `stat` calls a document.
const POLL: Duration = Duration::from_millis(700);

pub(super) fn initialize(state: &Arc<State>, options: &Value) {
    // Only here does it count: an editor's later settings may come from a file in the repository.
    if [options, &options[SECTION]].iter().any(|section| section["allowValidators"] == true) {
        state.settings.allows_validators.store(true, Ordering::SeqCst);
    }
    adopt(state, options.get(SECTION).unwrap_or(options));
}

/// Asks for the editor's settings, and looks at the settings files from now on.
pub(super) fn watch(state: &Arc<State>) {
    ask_editor(state);
    if state.peer().registers_for_configuration() {
        state.register("workspace/didChangeConfiguration", None);
    }
    let state = Arc::clone(state);
    tokio::spawn(async move {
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
        // A client may send every server the settings of any.
        None if EditorSettings::has_keys(&params.settings) || params.settings.get(UNOPENED).is_some() => {
            adopt(state, &params.settings)
        }
        None => {}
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
        Ok(editor) => *state.settings.editor.lock() = editor,
        Err(message) => return complain(state, format!("Bad setting {message}")),
    }
    *state.settings.theme.lock() = serde_json::from_value(section["theme"].clone()).unwrap_or_default();
    state.workspace.unopened.turn(section[UNOPENED] == true);
    reload_all(state);
}

/// Brings one document's settings up to date, and returns what is wrong with their files.
pub(super) fn reload(state: &Arc<State>, uri: &Url) -> Vec<Problem> {
    let Some(mut document) = state.documents.get_mut(uri) else { return Vec::new() };
    let (settings, problems) = state.settings_for(uri);
    if **document.analysis.settings() != settings {
        document.analysis = Arc::new(document.analysis.with_settings(Arc::new(settings)));
        drop(document);
        saving::mark_saved(state, uri);
        state.refresh_diagnostics();
        // They may ignore other files now.
        state.workspace.files_changed();
    }
    problems
}

pub(super) fn reload_all(state: &Arc<State>) {
    let uris: BTreeSet<_> = state.documents.iter().map(|document| document.key().clone()).collect();
    let mut problems = Vec::new();
    for problem in uris.iter().flat_map(|uri| reload(state, uri)) {
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }
    let earlier = std::mem::replace(&mut *state.settings.problems.lock(), problems.clone());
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
        if let Ok(uri) = Url::from_file_path(path) {
            state.publish(uri, found);
        }
    }
}

fn complain(state: &State, message: String) {
    state.tell(|client| async move { client.show_message(MessageType::ERROR, message).await });
}
