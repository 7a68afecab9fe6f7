//! Renames an id. That of a process changes in its callers too, and can be renamed from any of them.

use std::collections::BTreeMap;
use std::sync::Arc;

use bpmn_ide::navigation::{self, RenameError};
use bpmn_ide::workspace::{SharedName, shared_name};
use bpmn_model::{Subject, TextSize};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::Place;
use super::places::Places;
use crate::file::SourceFile;
use crate::lsp::refusal::failure;
use crate::lsp::snapshot::{Snapshot, workspace_edit};
use crate::lsp::workspace::{Freshness, index_around, key};

pub(in crate::lsp) fn prepare(place: &Place<'_>) -> Option<PrepareRenameResponse> {
    let own = navigation::renamable(place.snapshot.analysis.model(), place.offset);
    let range = own.or_else(|| process_at(place).map(|process| process.range))?;
    Some(PrepareRenameResponse::Range(place.snapshot.range(range)))
}

pub(in crate::lsp) fn rename(place: &Place<'_>, new_id: &str) -> Result<Option<WorkspaceEdit>> {
    let Some(process) = process_at(place) else {
        let edits = navigation::rename(place.snapshot.analysis.model(), place.offset, new_id).map_err(failure)?;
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
        [] => return Err(failure(format!("The process `{}` is not in the workspace", process.name))),
        _ => {
            return Err(failure(format!(
                "Several files define `{}`: rename it in the one that is meant",
                process.name
            )));
        }
    };
    let own_edits = navigation::rename(home.analysis.model(), offset, new_id).map_err(failure)?;
    let home_path = key(&home.uri);
    let viewpoint = index.seen_from(&home_path);
    if let Some(other) = viewpoint.definitions(Subject::Process, new_id).first().filter(|_| new_id != process.name) {
        let by = format!("a process in {}", viewpoint.show(other.path));
        return Err(failure(RenameError::Taken { id: new_id.to_owned(), by }));
    }
    let mut changes = BTreeMap::from([(home.uri.clone(), home.text_edits(own_edits))]);
    for Location { uri, range } in places.all(viewpoint.sure_callers(&process.name)) {
        changes.entry(uri).or_default().push(TextEdit::new(range, new_id.to_owned()));
    }
    let version = |uri: &Url| match *uri == place.snapshot.uri {
        true => Some(place.snapshot.version),
        false => place.state.snapshot(uri).map(|open| open.version),
    };
    let documents = changes.into_iter().map(|(uri, edits)| (uri.clone(), version(&uri), edits));
    Ok(Some(workspace_edit(&place.snapshot.peer, documents)))
}

fn process_at(place: &Place<'_>) -> Option<SharedName> {
    shared_name(place.snapshot.analysis.model(), place.offset).filter(|name| name.subject == Subject::Process)
}

/// The document of a location, open or not, and the offset of its start.
fn load(place: &Place<'_>, location: Location) -> Result<(Snapshot, TextSize)> {
    let snapshot = match place.state.snapshot(&location.uri) {
        Some(open) => open,
        None => {
            let file = SourceFile::read_strictly(&key(&location.uri)).map_err(|error| failure(format!("{error:#}")))?;
            place.state.snapshot_of(location.uri, Arc::new(file.analyse(Arc::default())))
        }
    };
    let offset = snapshot.offset(location.range.start);
    Ok((snapshot, offset))
}
