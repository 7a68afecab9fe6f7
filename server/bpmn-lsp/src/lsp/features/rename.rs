//! Renames an id. That of a process changes in its callers too, and can be renamed from any of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bpmn_ide::navigation::{self, RenameError};
use bpmn_ide::workspace::{SharedName, shared_name};
use bpmn_model::{Subject, TextSize};
use tower_lsp::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp::lsp_types::*;

use super::Place;
use super::places::Places;
use crate::file::SourceFile;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::workspace::{Freshness, index_around, key};

/// LSP's code for a request that was understood and refused.
const REQUEST_FAILED: i64 = -32803;

pub(in crate::lsp) fn prepare(place: &Place<'_>) -> Option<PrepareRenameResponse> {
    let own = navigation::renamable(place.snapshot.analysis.model(), place.offset);
    let range = own.or_else(|| process_at(place).map(|process| process.range))?;
    Some(PrepareRenameResponse::Range(place.snapshot.range(range)))
}

pub(in crate::lsp) fn rename(place: &Place<'_>, new_id: &str) -> Result<Option<WorkspaceEdit>> {
    let Some(process) = process_at(place) else {
        let edits = navigation::rename(place.snapshot.analysis.model(), place.offset, new_id).map_err(refusal)?;
        return Ok(Some(place.snapshot.workspace_edit(edits)));
    };
    let (index, path) = index_around(place.state, place.snapshot, Freshness::Exact);
    let places = Places::new(place.state);
    let (home, offset) = match index.seen_from(&path).definitions(Subject::Process, &process.name)[..] {
        _ if navigation::renamable(place.snapshot.analysis.model(), place.offset).is_some() => {
            (place.snapshot.clone(), place.offset)
        }
        [only] => places
            .location(only.path, only.entry.span)
            .ok_or_else(Error::internal_error)
            .and_then(|at| load(place, at))?,
        [] => return Err(refusal(format!("The process `{}` is not in the workspace", process.name))),
        _ => {
            return Err(refusal(format!(
                "Several files define `{}`: rename it in the one that is meant",
                process.name
            )));
        }
    };
    let own_edits = navigation::rename(home.analysis.model(), offset, new_id).map_err(refusal)?;
    let home_path = key(&home.uri);
    let viewpoint = index.seen_from(&home_path);
    if let Some(other) = viewpoint.definitions(Subject::Process, new_id).first().filter(|_| new_id != process.name) {
        let by = format!("a process in {}", viewpoint.show(other.path));
        return Err(refusal(RenameError::Taken { id: new_id.to_owned(), by }));
    }
    let mut changes = BTreeMap::from([(home.uri.clone(), home.text_edits(own_edits))]);
    for Location { uri, range } in places.all(viewpoint.sure_callers(&process.name)) {
        changes.entry(uri).or_default().push(TextEdit::new(range, new_id.to_owned()));
    }
    Ok(Some(workspace_edit(place, changes)))
}

fn process_at(place: &Place<'_>) -> Option<SharedName> {
    shared_name(place.snapshot.analysis.model(), place.offset).filter(|name| name.subject == Subject::Process)
}

/// The document of a location, open or not, and the offset of its start.
fn load(place: &Place<'_>, location: Location) -> Result<(Snapshot, TextSize)> {
    let snapshot = match place.state.snapshot(&location.uri) {
        Some(open) => open,
        None => {
            let file = SourceFile::read_strictly(&key(&location.uri)).map_err(|error| refusal(format!("{error:#}")))?;
            Snapshot { uri: location.uri, analysis: Arc::new(file.analyse(Arc::default())), ..place.snapshot.clone() }
        }
    };
    let offset = snapshot.offset(location.range.start);
    Ok((snapshot, offset))
}

fn workspace_edit(place: &Place<'_>, changes: BTreeMap<Url, Vec<TextEdit>>) -> WorkspaceEdit {
    if !place.snapshot.peer.takes_versioned_edits() {
        return WorkspaceEdit::new(changes.into_iter().collect());
    }
    let documents = changes.into_iter().map(|(uri, edits)| {
        let open = if uri == place.snapshot.uri { Some(place.snapshot.clone()) } else { place.state.snapshot(&uri) };
        let text_document = OptionalVersionedTextDocumentIdentifier { uri, version: open.map(|open| open.version) };
        TextDocumentEdit { text_document, edits: edits.into_iter().map(OneOf::Left).collect() }
    });
    WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(documents.collect())), ..WorkspaceEdit::default() }
}

fn refusal(reason: impl ToString) -> Error {
    Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: reason.to_string().into(), data: None }
}
