//! The commands behind the live preview, for a client's own web view and for a browser.

mod browser;
mod play;

use std::sync::Arc;

use bpmn_ide::Action;
use bpmn_ide::preview::{self, Field, Performed, Spot};
use bpmn_lint::Finding;
use bpmn_syntax::TextRange;
use itertools::Itertools;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::runtime::Handle;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use self::browser::OpenFile;
use super::{RUN_ACTION, SELECT_LABEL, parse, refusal, usage};
use crate::lsp::code_actions::{self, is_silencer};
use crate::lsp::snapshot::Snapshot;
use crate::lsp::state::State;
use crate::preview::{Preview, Request};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Place {
    Position(Position),
    Id(String),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OpenOptions {
    /// Whether to have the client open a browser.
    open: Option<bool>,
}

/// `bpmn.locate`: the element at a position or with an id.
pub(super) fn locate(snapshot: &Snapshot, argument: Value) -> Result<Value> {
    let spot = spot(snapshot, &parse(argument)?);
    let mut located = json!(spot);
    located["range"] = json!(spot.range.map(|range| snapshot.range(range)));
    Ok(located)
}

/// `bpmn.preview`: serves the document to a browser until it is closed.
pub(super) async fn open(state: Arc<State>, uri: Url, argument: Value) -> Result<Value> {
    let options: OpenOptions = parse(argument)?;
    let mut document = state.documents.get_mut(&uri).ok_or_else(Error::content_modified)?;
    let url = match &document.preview {
        Some(preview) => preview.url(),
        None => {
            let subject = OpenFile { state: Arc::downgrade(&state), uri: uri.clone(), runtime: Handle::current() };
            let preview = Preview::start(Box::new(subject))
                .map_err(|error| usage(error.to_string(), "Use `bpmn.render` instead"))?;
            document.preview.insert(preview).url()
        }
    };
    if let (true, Ok(uri)) = (options.open != Some(false), Url::parse(&url)) {
        state.tell(|client| async move {
            let address = format!("The BPMN preview is at {uri}");
            let page = ShowDocumentParams { uri, external: Some(true), take_focus: None, selection: None };
            if client.show_document(page).await != Ok(true) {
                client.show_message(MessageType::INFO, address).await;
            }
        });
    }
    Ok(json!({ "url": url }))
}

/// `bpmn.previewCursor`: moves the halo in the document's browser preview.
pub(super) async fn move_cursor(state: Arc<State>, uri: Url, argument: Value) -> Result<Value> {
    let place = parse(argument)?;
    let spot = state.read(&uri, move |snapshot| spot(snapshot, &place)).await?;
    if let Some(preview) = state.documents.get(&uri).as_ref().and_then(|document| document.preview.as_ref()) {
        preview.move_cursor(spot);
    }
    Ok(Value::Null)
}

/// `bpmn.previewRequest`: answers what the front end asks. The host applies the `edit` of an answer before it passes
/// the answer on, so that the next gesture meets the new text.
pub(super) async fn request(state: Arc<State>, uri: Url, argument: Value) -> Result<Value> {
    answer(&state, &uri, parse(argument)?).await
}

async fn answer(state: &Arc<State>, uri: &Url, request: Request) -> Result<Value> {
    match request {
        Request::Frame(view) => state.read(uri, move |snapshot| json!(preview::frame(&snapshot.analysis, view))).await,
        Request::Actions { id } => Ok(actions(state, uri, id).await?.iter().map(menu_item).collect()),
        Request::Reveal { id } => {
            let place = move |snapshot: &Snapshot| {
                Some(snapshot.range(TextRange::empty(spot(snapshot, &Place::Id(id)).range?.start())))
            };
            if let Some(range) = state.read(uri, place).await? {
                state.select(uri.clone(), range);
            }
            Ok(Value::Null)
        }
        Request::Run { id, title } => {
            code_actions::carry_out(Arc::clone(state), action(state, uri, id, &title).await?).await?;
            Ok(Value::Null)
        }
        Request::Act { id, title } => act(state, action(state, uri, id, &title).await?).await,
        Request::Question { question } => {
            state.read(uri, move |snapshot| preview::answer(&snapshot.analysis, &question)).await
        }
        Request::Gesture { plane, gesture } => {
            let perform = move |snapshot: &Snapshot| {
                let mut performed = preview::perform(&snapshot.analysis, &plane, &gesture).map_err(refusal)?;
                let edits = Some(std::mem::take(&mut performed.edits)).filter(|edits| !edits.is_empty());
                Ok(with_edit(&performed, edits.map(|edits| snapshot.workspace_edit(edits))))
            };
            state.read(uri, perform).await?
        }
        Request::Play { moves } => play::play(state, uri, moves).await,
        Request::Record { moves, name } => play::record(state, uri, moves, name).await,
        Request::Editor { .. } => {
            Err(usage("Only the editor can undo, redo and save".to_owned(), "Its host does that"))
        }
    }
}

/// Answers with an action's edit. The text to type next goes to the picture, so the editor keeps its cursor.
async fn act(state: &Arc<State>, mut action: CodeAction) -> Result<Value> {
    if let Some(command) = action.command.take_if(|command| command.command == RUN_ACTION) {
        action.data = command.arguments.and_then(|arguments| arguments.first()?.get("ticket").cloned());
    }
    let (action, mut performed) = (code_actions::resolve(state, action).await?, Performed::default());
    match &action.command {
        Some(Command { command, arguments, .. }) if command == SELECT_LABEL => {
            performed.field = arguments.iter().flatten().find_map(|argument| Field::deserialize(argument).ok());
            performed.select = performed.field.as_ref().map(|field| field.id.clone());
        }
        Some(_) => {
            code_actions::carry_out(Arc::clone(state), action).await?;
            return Ok(with_edit(&performed, None));
        }
        None => {}
    }
    Ok(with_edit(&performed, action.edit))
}

fn with_edit(performed: &Performed, edit: Option<WorkspaceEdit>) -> Value {
    let mut answer = json!(performed);
    answer["edit"] = json!(edit);
    answer
}

async fn action(state: &Arc<State>, uri: &Url, id: String, title: &str) -> Result<CodeAction> {
    actions(state, uri, id).await?.into_iter().find(|action| action.title == title).ok_or_else(Error::content_modified)
}

/// A menu shows the items of one group behind one entry.
fn menu_item(action: &CodeAction) -> Value {
    let kind = action.kind.as_ref().map(CodeActionKind::as_str);
    let group = Action::ALL.iter().find(|known| Some(known.kind()) == kind).map(|known| known.heading());
    json!({ "title": action.title, "group": group.or(is_silencer(action).then_some("Silence")) })
}

/// The fixes for the element's findings, then what can be done at its id.
async fn actions(state: &Arc<State>, uri: &Url, id: String) -> Result<Vec<CodeAction>> {
    let shared = Arc::clone(state);
    let list = move |snapshot: &Snapshot| {
        let model = snapshot.analysis.model();
        let is_own = |finding: &&Finding| preview::spot_of_finding(model, finding).elements.first() == Some(&id);
        let own = snapshot.analysis.findings().iter().filter(is_own);
        let fixes = own.map(|finding| (finding.range, CodeActionKind::QUICKFIX));
        let at_id = preview::spot_of_id(model, &id).range.map(|range| TextRange::empty(range.start()));
        let places = fixes.chain(at_id.map(|range| (range, CodeActionKind::REFACTOR))).dedup();
        let actions = places.flat_map(|(range, kind)| code_actions::list(&shared, snapshot, range, Some(&[kind])));
        actions.unique_by(|action| action.title.clone()).sorted_by_key(is_silencer).collect()
    };
    state.read(uri, list).await
}

fn spot(snapshot: &Snapshot, place: &Place) -> Spot {
    let model = snapshot.analysis.model();
    match place {
        Place::Position(position) => preview::spot_at(model, snapshot.offset(*position)),
        Place::Id(id) => preview::spot_of_id(model, id),
    }
}
