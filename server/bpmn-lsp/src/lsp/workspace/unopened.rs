//! The problems of files that are not open, for users who ask for them. They are pushed, also to a client that pulls:
//! it pulls only for open documents. Validators never run for them.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use bpmn_ide::workspace::Summary;
use bpmn_lint::{Catalog, Severity, Surroundings};
use tower_lsp::lsp_types::{Diagnostic, Url};

use super::key;
use crate::file::SourceFile;
use crate::lsp::background::in_background;
use crate::lsp::state::{Checked, State};

/// Nothing tells of a changed settings file, so all files are looked at again after this long.
const REST: Duration = Duration::from_secs(30);

/// Leaves a document to its own diagnostics. In a client that pulls, those would stand beside the pushed ones.
pub(in crate::lsp) fn opened(state: &State, uri: &Url) {
    let was_shown = state.workspace.unopened.checked.lock().remove(&key(uri)).is_some_and(|checked| checked.is_shown);
    if was_shown && state.peer().pulls_diagnostics() {
        state.publish(uri.clone(), Vec::new());
    }
}

pub(super) async fn run(state: Arc<State>) {
    let unopened = &state.workspace.unopened;
    loop {
        drop(tokio::time::timeout(REST, unopened.changes.notified()).await);
        let is_on = || unopened.is_on.load(Ordering::SeqCst);
        let saved = state.workspace.saved.lock().clone().filter(|_| is_on()).unwrap_or_default();
        let gone: Vec<_> = unopened.checked.lock().extract_if(.., |path, _| !saved.files.contains_key(path)).collect();
        for (path, _) in gone.iter().filter(|(_, checked)| checked.is_shown) {
            publish(&state, path, Vec::new()).await;
        }
        for (path, summary) in saved.files.iter().take_while(|_| is_on()) {
            let (shared, file, summary) = (Arc::clone(&state), Arc::clone(path), Arc::clone(summary));
            let Ok(Some((checked, found))) = in_background(move || check(&shared, file, summary)).await else {
                continue;
            };
            if is_open(&state, path) {
                continue;
            }
            let was_shown = unopened.checked.lock().insert(Arc::clone(path), checked).is_some_and(|old| old.is_shown);
            if was_shown || !found.is_empty() {
                publish(&state, path, found).await;
            }
        }
    }
}

/// None if the file is open, or nothing that matters has changed since it was checked.
fn check(state: &State, path: Arc<Path>, summary: Arc<Summary>) -> Option<(Checked, Vec<Diagnostic>)> {
    let uri = Url::from_file_path(&path).ok().filter(|_| !is_open(state, &path))?;
    let settings = Arc::new(state.settings_for(&uri).0);
    let surroundings = Surroundings { catalog: state.workspace.catalog.lock().clone()?, path: Arc::clone(&path) };
    let catalog = summary.has_loose_ends(&surroundings).then(|| Arc::clone(&surroundings.catalog));
    let is_current = |old: &Checked| {
        let pointer = |catalog: &Option<Arc<Catalog>>| catalog.as_ref().map(Arc::as_ptr);
        Arc::ptr_eq(&old.summary, &summary) && old.settings == settings && pointer(&old.catalog) == pointer(&catalog)
    };
    if state.workspace.unopened.checked.lock().get(&path).is_some_and(is_current) {
        return None;
    }
    let file = SourceFile::read(&path).ok()?;
    if !file.is_claimed() {
        return Some((Checked { summary, settings, catalog, is_shown: false }, Vec::new()));
    }
    let analysis = Arc::new(file.analyse(Arc::clone(&settings)).among(Some(surroundings)));
    let snapshot = state.snapshot_of(uri, analysis);
    // A hint is a mark in the text, which nobody sees in a closed file.
    let findings = snapshot.new_findings().into_iter().filter(|finding| finding.severity != Severity::Hint);
    let found: Vec<_> = findings.map(|finding| snapshot.diagnostic(finding)).collect();
    Some((Checked { summary, settings, catalog, is_shown: !found.is_empty() }, found))
}

fn is_open(state: &State, path: &Path) -> bool {
    state.documents.iter().any(|document| *key(document.key()) == *path)
}

async fn publish(state: &State, path: &Path, found: Vec<Diagnostic>) {
    if let Ok(uri) = Url::from_file_path(path) {
        state.client.publish_diagnostics(uri, found, None).await;
    }
}
