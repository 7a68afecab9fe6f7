//! Definition, references and rename of a variable, in all the files that share it.

use std::sync::Arc;

use bpmn_ide::variables::{self, SharedVariable, SharingFile};
use bpmn_model::TextRange;
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types::*;

use super::Place;
use super::places::Places;
use crate::lsp::refusal::failure;
use crate::lsp::snapshot::{Snapshot, workspace_edit};
use crate::lsp::workspace::{Freshness, index_around, load};

/// The name under the cursor, and where the variable is set. None if nothing sets it, as it may then be a bean.
pub(super) fn definition(place: &Place<'_>) -> Option<(TextRange, Vec<Location>)> {
    let variable = shared(place, Freshness::Recent)?;
    let setters = locations(place, variable.definitions());
    (!setters.is_empty()).then_some((variable.range, setters))
}

pub(super) fn references(place: &Place<'_>, with_writes: bool) -> Vec<Location> {
    let Some(variable) = shared(place, Freshness::Recent) else { return Vec::new() };
    let wanted = variable.occurrences().filter(|(_, found)| with_writes || !found.is_declaration);
    locations(place, wanted.map(|(file, found)| (file, found.range)))
}

/// None if the cursor is not on a variable.
pub(super) fn rename(place: &Place<'_>, new_name: &str) -> Option<Result<WorkspaceEdit>> {
    let (variable, places) = (shared(place, Freshness::Exact)?, Places::new(place.state));
    Some(variable.rename(new_name).map_err(failure).map(|renaming| {
        if let Some(note) = renaming.note {
            place.state.tell(|client| async move { client.show_message(MessageType::WARNING, note).await });
        }
        let documents = renaming.edits.into_iter().filter_map(|(file, edits)| {
            let snapshot = snapshot_of(place, &places, file)?;
            Some((snapshot.uri.clone(), place.version_of(&snapshot.uri), snapshot.text_edits(edits)))
        });
        workspace_edit(&place.snapshot.peer, documents)
    }))
}

fn shared(place: &Place<'_>, freshness: Freshness) -> Option<SharedVariable> {
    // Asking for the index may scan the disk.
    variables::name_at(&place.snapshot.analysis, place.offset)?;
    let (index, path) = index_around(place.state, place.snapshot, freshness);
    let places = Places::new(place.state);
    let read = |path: &_| Some(load(place.state, places.uri(path)?).ok()?.analysis);
    SharedVariable::at((path, Arc::clone(&place.snapshot.analysis)), place.offset, &index, read)
}

fn locations<'v>(place: &Place<'_>, found: impl IntoIterator<Item = (&'v SharingFile, TextRange)>) -> Vec<Location> {
    let places = Places::new(place.state);
    found.into_iter().filter_map(|(file, range)| Some(snapshot_of(place, &places, file)?.location(range))).collect()
}

fn snapshot_of(place: &Place<'_>, places: &Places, file: &SharingFile) -> Option<Snapshot> {
    Some(place.state.snapshot_of(places.uri(&file.path)?, Arc::clone(&file.analysis)))
}
