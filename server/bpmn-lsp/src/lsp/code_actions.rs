//! Code actions: quick fixes, refactorings and "fix all". An edit is worked out only when its action is chosen.

mod silence;

use std::path::Path;
use std::sync::Arc;

use bpmn_edit::{Cancellation, EditError, FixOp};
use bpmn_ide::preview::Field;
use bpmn_ide::{Action, Safety, automatic_fix, findings_at, fix_all, refactorings};
use bpmn_lint::Fix;
use bpmn_model::Kind;
use bpmn_syntax::TextRange;
use futures_util::future::BoxFuture;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::commands::{self, DRAFT_TESTS, RUN_ACTION, SELECT_LABEL};
use super::refusal::refusal;
use super::snapshot::{Snapshot, workspace_edit};
use super::state::State;
use super::workspace::{key, load};
pub(super) use silence::is_silencer;

const FIX_ALL: &str = "source.fixAll.bpmn";
const DRAFT: &str = "source.draftTests.bpmn";

/// A selection of the whole file would otherwise list, and in some clients work out, thousands of fixes.
const MOST_FINDINGS: usize = 50;
/// A fix that lays out can be refused, so it is tried before it is offered: for this many findings, and in a file up
/// to this size, above which a trial would hold up the list.
const MOST_TRIALS: usize = 10;
const LARGEST_TRIED: usize = 1 << 20;

/// What an action carries to be found again.
#[derive(Serialize, Deserialize)]
struct Ticket {
    uri: Url,
    version: i32,
    choice: Choice,
}

#[derive(Serialize, Deserialize)]
enum Choice {
    /// Not by index: within one version, findings come and go with the other files and the settings.
    Fix {
        range: Range,
        message: String,
        title: String,
    },
    Refactoring {
        range: Range,
        title: String,
    },
    FixAll,
}

pub(super) fn kinds() -> Vec<CodeActionKind> {
    let own = Action::ALL.iter().map(|action| action.kind()).chain([FIX_ALL, DRAFT]);
    [CodeActionKind::QUICKFIX, CodeActionKind::REFACTOR].into_iter().chain(own.map(CodeActionKind::new)).collect()
}

/// The actions at `selection`: all of the kinds in `only`, or without it those that are shown unasked.
pub(super) fn list(
    state: &State,
    snapshot: &Snapshot,
    selection: TextRange,
    only: Option<&[CodeActionKind]>,
) -> Vec<CodeAction> {
    let is_asked_for = |kind: &str| only.is_some_and(|only| only.iter().any(|asked| covers(asked.as_str(), kind)));
    let wants_fixes = only.is_none() || is_asked_for("quickfix");
    let analysis = &snapshot.analysis;
    let mut actions = Vec::new();
    if wants_fixes {
        actions.extend(quick_fixes(state, snapshot, selection));
    }
    if only.is_none() || Action::ALL.iter().any(|action| is_asked_for(action.kind())) {
        let all = refactorings(analysis, selection).into_iter();
        for found in all.filter(|found| is_asked_for(found.action.kind()) || (only.is_none() && found.is_prominent)) {
            let choice = Choice::Refactoring { range: snapshot.range(selection), title: found.title.clone() };
            actions.extend(offer(snapshot, found.title, found.action.kind(), choice));
        }
    }
    if only.is_none() || is_asked_for(DRAFT) {
        actions.extend(draft_tests(snapshot, selection, only.is_some()));
    }
    let has_safe_fix = |finding| automatic_fix(analysis, finding, Safety::SafeOnly).is_some();
    if is_asked_for(FIX_ALL) && analysis.findings().iter().any(has_safe_fix) {
        actions.extend(offer(snapshot, "Apply all safe fixes".to_owned(), FIX_ALL, Choice::FixAll));
    }
    if wants_fixes {
        actions.extend(silence::actions(state, snapshot, selection));
    }
    actions
}

/// Unasked, it is shown only on the tag of a process.
fn draft_tests(snapshot: &Snapshot, selection: TextRange, is_asked_for: bool) -> Option<CodeAction> {
    let model = snapshot.analysis.model();
    let mut processes = model.all(Kind::Process).filter(|process| process.nodes().next().is_some());
    (snapshot.uri.scheme() == "file" && model.document().errors().is_empty()).then_some(())?;
    processes.clone().next()?;
    let process = processes.find(|process| process.range().contains(selection.start()));
    (is_asked_for || process?.xml().start_tag_range().contains(selection.start())).then_some(())?;
    let (title, argument) =
        ("Draft test cases", json!({ "uri": snapshot.uri, "process": process.and_then(|it| it.id()) }));
    Some(CodeAction {
        title: title.to_owned(),
        kind: Some(CodeActionKind::new(DRAFT)),
        command: Some(Command::new(title.to_owned(), DRAFT_TESTS.to_owned(), Some(vec![argument]))),
        ..Default::default()
    })
}

/// An action in a form that the client takes, if there is one.
pub(super) fn for_client(snapshot: &Snapshot, mut action: CodeAction) -> Option<CodeActionOrCommand> {
    if snapshot.peer.takes_action_literals() {
        action.is_preferred = action.is_preferred.filter(|_| !snapshot.peer.declines_preferred_actions());
        return Some(action.into());
    }
    match action {
        CodeAction { title, edit: None, command: Some(command), .. } => Some(Command { title, ..command }.into()),
        _ if snapshot.peer.applies_edits() => {
            let argument = json!({ "uri": snapshot.uri, "action": CodeAction { diagnostics: None, ..action.clone() } });
            Some(Command::new(action.title, RUN_ACTION.to_owned(), Some(vec![argument])).into())
        }
        _ => None,
    }
}

fn covers(asked: &str, kind: &str) -> bool {
    asked.is_empty() || kind.strip_prefix(asked).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

fn quick_fixes(state: &State, snapshot: &Snapshot, selection: TextRange) -> Vec<CodeAction> {
    let mut actions = Vec::new();
    let findings = findings_at(&snapshot.analysis, selection).into_iter().take(MOST_FINDINGS);
    for (rank, finding) in findings.take_while(|_| !Cancellation::current().is_cancelled()).enumerate() {
        for (fix_index, fix) in finding.fixes.iter().enumerate() {
            if let Some(path) = &fix.file {
                actions.extend(
                    fix_elsewhere(state, path, fix)
                        .map(|action| CodeAction { diagnostics: Some(vec![snapshot.diagnostic(finding)]), ..action }),
                );
                continue;
            }
            let may_fail = fix.ops.iter().any(|op| matches!(op, FixOp::Repair(_) | FixOp::Op(_)));
            let is_tried = may_fail && snapshot.analysis.text().len() <= LARGEST_TRIED;
            if is_tried && (rank >= MOST_TRIALS || snapshot.analysis.fix_edits(fix).is_err()) {
                continue;
            }
            let (range, message) = (snapshot.range(finding.range), finding.message.clone());
            let choice = Choice::Fix { range, message, title: fix.title.clone() };
            actions.extend(offer(snapshot, fix.title.clone(), "quickfix", choice).map(|action| CodeAction {
                diagnostics: Some(vec![snapshot.diagnostic(finding)]),
                is_preferred: Some(fix_index == 0),
                ..action
            }));
        }
    }
    actions
}

/// Such fixes are few, so each comes with its edit.
fn fix_elsewhere(state: &State, path: &Path, fix: &Fix) -> Option<CodeAction> {
    let open = state.documents.iter().map(|document| document.key().clone()).find(|uri| *key(uri) == *path);
    let other = load(state, open.clone().or_else(|| Url::from_file_path(path).ok())?).ok()?;
    let edits = other.text_edits(other.analysis.fix_edits(fix).ok()?);
    let edit = workspace_edit(&other.peer, [(other.uri.clone(), open.map(|_| other.version), edits)]);
    Some(CodeAction {
        title: fix.title.clone(),
        kind: Some(CodeActionKind::QUICKFIX),
        edit: Some(edit),
        ..Default::default()
    })
}

/// A client that cannot resolve gets a fix with its edit, and a refactoring, of which there are many, as a command
/// if it lets the server apply edits.
fn offer(snapshot: &Snapshot, title: String, kind: &'static str, choice: Choice) -> Option<CodeAction> {
    let ticket = Ticket { uri: snapshot.uri.clone(), version: snapshot.version, choice };
    let action = CodeAction { title, kind: Some(CodeActionKind::new(kind)), ..Default::default() };
    match ticket.choice {
        _ if snapshot.peer.resolves_edits_lazily() => Some(CodeAction { data: Some(json!(ticket)), ..action }),
        Choice::Refactoring { .. } if snapshot.peer.applies_edits() => {
            let command = Command::new(
                action.title.clone(),
                RUN_ACTION.to_owned(),
                Some(vec![json!({ "uri": ticket.uri, "ticket": ticket })]),
            );
            Some(CodeAction { command: Some(command), ..action })
        }
        _ => complete(snapshot, &ticket, action)?.ok(),
    }
}

pub(super) async fn resolve(state: &State, action: CodeAction) -> Result<CodeAction> {
    let Some(Ok(ticket)) = action.data.as_ref().map(Ticket::deserialize) else { return Ok(action) };
    let completed = state.read(&ticket.uri.clone(), move |snapshot| complete(snapshot, &ticket, action)).await?;
    completed.ok_or_else(Error::content_modified)?.map_err(refusal)
}

/// The action with its edit; none if the document has changed since it was offered.
fn complete(
    snapshot: &Snapshot,
    ticket: &Ticket,
    action: CodeAction,
) -> Option<std::result::Result<CodeAction, EditError>> {
    let analysis = Some(&snapshot.analysis).filter(|_| snapshot.version == ticket.version)?;
    let done = match &ticket.choice {
        Choice::Fix { range, message, title } => {
            let findings =
                analysis.findings().iter().filter(|it| it.message == *message && snapshot.range(it.range) == *range);
            let fix = findings.flat_map(|finding| &finding.fixes).find(|fix| fix.title == *title)?;
            analysis.fix_edits(fix).map(|edits| (edits, Field::condition_in(fix)))
        }
        Choice::Refactoring { range, title } => {
            let found =
                refactorings(analysis, snapshot.text_range(*range)).into_iter().find(|found| found.title == *title)?;
            found.apply(analysis).map(|done| (done.edits, done.field))
        }
        Choice::FixAll => Ok((fix_all(analysis, Safety::SafeOnly).edits, None)),
    };
    Some(done.map(|(edits, field)| {
        let select = |Field { id, key, text, marks, .. }| {
            Command::new(
                "Select the text".to_owned(),
                SELECT_LABEL.to_owned(),
                Some(vec![json!({ "uri": ticket.uri, "id": id, "key": key, "text": text, "marks": marks })]),
            )
        };
        let command = field.filter(|_| snapshot.peer.shows_documents()).map(select);
        CodeAction { edit: Some(snapshot.workspace_edit(edits)), command, ..action }
    }))
}

/// Does what a client does with a chosen action: resolves it, applies its edit, and runs its command.
pub(super) fn carry_out(state: Arc<State>, action: CodeAction) -> BoxFuture<'static, Result<()>> {
    Box::pin(async move {
        let CodeAction { edit, command, .. } = resolve(&state, action).await?;
        Arc::clone(&state).tell(|client| async move {
            if let Some(edit) = edit
                && !(state.peer().applies_edits() && client.apply_edit(edit).await?.applied)
            {
                return Ok(());
            }
            let Some(Command { command, arguments, .. }) = command else { return Ok(()) };
            let params =
                ExecuteCommandParams { command, arguments: arguments.unwrap_or_default(), ..Default::default() };
            commands::execute(&state, params).await.map(drop)
        });
        Ok(())
    })
}
