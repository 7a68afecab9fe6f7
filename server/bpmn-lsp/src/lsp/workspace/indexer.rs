//! The task that keeps the index fresh: after a pause in typing, when the client tells of changed files, and now and
//! then by itself, since not every client watches files and none reports every change.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use bpmn_lint::ProjectSettings;
use bpmn_model::Format;
use itertools::Itertools;
use serde_json::json;
use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};
use tower_lsp::Client;
use tower_lsp::lsp_types::notification::Progress;
use tower_lsp::lsp_types::request::WorkDoneProgressCreate;
use tower_lsp::lsp_types::*;

use super::{Freshness, merge, scan};
use crate::lsp::background::in_background;
use crate::lsp::state::State;

/// A burst of changes has ended after this long without one.
const PAUSE: Duration = Duration::from_millis(250);

/// The shortest time between two scans that nobody asked for, in a client that watches files and in one that does not.
const WATCHED_REST: Duration = Duration::from_secs(30);
const UNWATCHED_REST: Duration = Duration::from_secs(2);

/// In a large repository the rest is this many times as long as a scan, so that an idle server stays idle.
const REST_PER_SCAN: u32 = 100;

pub(in crate::lsp) fn start(state: &Arc<State>) {
    if state.peer().watches_files() {
        // Builds write much JSON, and no other file's findings rest on a test file, so the scans are enough for those.
        let watched = Format::ALL.iter().filter(|&&format| format != Format::Tests);
        let names = watched.flat_map(|format| format.suffixes()).unique().map(|suffix| format!("*{suffix}"));
        let names =
            names.chain([ProjectSettings::FILE_NAME.to_owned(), format!("{}/**/*.json", Format::TEMPLATE_FOLDER)]);
        let watchers: Vec<_> = names.map(|name| json!({ "globPattern": format!("**/{name}") })).collect();
        state.register("workspace/didChangeWatchedFiles", Some(json!({ "watchers": watchers })));
    }
    tokio::spawn(super::unopened::run(Arc::clone(state)));
    tokio::spawn(run(Arc::clone(state)));
}

async fn run(state: Arc<State>) {
    let (progress, reports) = watch::channel((0, 0));
    if state.peer().shows_progress() && !state.workspace.folders().is_empty() {
        state.tell(|client| show_progress(client, reports));
    }
    let mut next_scan = rescan(&state, move |done, total| _ = progress.send((done, total))).await;
    loop {
        if timeout_at(next_scan, state.workspace.changes.notified()).await.is_ok() {
            while timeout(PAUSE, state.workspace.changes.notified()).await.is_ok() {}
        }
        if Instant::now() >= next_scan || state.workspace.is_stale.load(Ordering::SeqCst) {
            next_scan = rescan(&state, |_, _| {}).await;
        } else {
            let state = Arc::clone(&state);
            drop(in_background(move || merge(&state, None)).await);
        }
    }
}

/// Returns when the next scan is due.
async fn rescan(state: &Arc<State>, progress: impl FnMut(usize, usize) + Send + 'static) -> Instant {
    let rest = if state.peer().watches_files() { WATCHED_REST } else { UNWATCHED_REST };
    let state = Arc::clone(state);
    let cost = in_background(move || {
        // Progress ends when its sender is dropped, which must be after the files can be found.
        let mut progress = progress;
        scan(&state, Freshness::Exact, &mut progress);
        merge(&state, None);
        state.workspace.disk.lock().cost
    });
    let cost = cost.await.unwrap_or_default();
    Instant::now() + rest.max(cost * REST_PER_SCAN)
}

async fn show_progress(client: Client, mut reports: watch::Receiver<(usize, usize)>) {
    let token = NumberOrString::String("bpmn/index".to_owned());
    if client
        .send_request::<WorkDoneProgressCreate>(WorkDoneProgressCreateParams { token: token.clone() })
        .await
        .is_err()
    {
        return;
    }
    let send = |step| {
        client.send_notification::<Progress>(ProgressParams {
            token: token.clone(),
            value: ProgressParamsValue::WorkDone(step),
        })
    };
    let title = "Indexing BPMN files".to_owned();
    send(WorkDoneProgress::Begin(WorkDoneProgressBegin { title, percentage: Some(0), ..Default::default() })).await;
    while reports.changed().await.is_ok() {
        let (done, total) = *reports.borrow();
        let (message, percentage) = (Some(format!("{done}/{total}")), Some((done * 100 / total.max(1)) as u32));
        send(WorkDoneProgress::Report(WorkDoneProgressReport { message, percentage, cancellable: None })).await;
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    send(WorkDoneProgress::End(WorkDoneProgressEnd::default())).await;
}
