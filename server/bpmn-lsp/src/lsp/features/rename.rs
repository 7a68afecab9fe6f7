//! Renames an id, a job type or a variable. The id of a process, decision or form changes in its users too, and can be
//! renamed from any of them. Test files and the suppressions in `bpmn-lsp.toml` follow.

use std::collections::BTreeMap;
use std::path::Path;

use bpmn_ide::navigation::{self, RenameError};
use bpmn_ide::test_names::{ModelName, job_type_at, rename_job_type};
use bpmn_ide::workspace::{Found, SharedName, shared_name};
use bpmn_lint::ProjectSettings;
use bpmn_model::{Subject, TextSize};
use bpmn_syntax::{LineIndex, apply_edits, span};
use itertools::Itertools;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::*;

use super::places::Places;
use super::{Place, test_names};
use crate::lsp::project_file::ProjectFile;
use crate::lsp::refusal::failure;
use crate::lsp::snapshot::{Snapshot, to_range, workspace_edit};
use crate::lsp::workspace::{Freshness, index, index_around, key, load};
use crate::paths::folder_of;

pub(in crate::lsp) fn prepare(place: &Place<'_>) -> Option<PrepareRenameResponse> {
    let own = navigation::renamable(place.snapshot.analysis.model(), place.offset);
    let range = own.or_else(|| callee_at(place).map(|callee| callee.range));
    let range = range.or_else(|| job_type_at(place.snapshot.analysis.model(), place.offset).map(|job| job.range));
    let range = range.or_else(|| test_names::home(place).map(|(range, ..)| range));
    let range = bpmn_ide::variables::name_at(&place.snapshot.analysis, place.offset).or(range)?;
    Some(PrepareRenameResponse::Range(place.snapshot.range(range)))
}

pub(in crate::lsp) fn rename(place: &Place<'_>, new_id: &str) -> Result<Option<WorkspaceEdit>> {
    if let Some(edit) = super::variables::rename(place, new_id) {
        return edit.map(Some);
    }
    if let Some((_, model, offset)) = test_names::home(place) {
        return rename(&Place { state: place.state, snapshot: &model, offset }, new_id);
    }
    if let Some(job) = job_type_at(place.snapshot.analysis.model(), place.offset) {
        return job_type(place, &job.name, new_id).map(Some);
    }
    let Some(callee) = callee_at(place) else {
        let edits = navigation::rename(place.snapshot.analysis.model(), place.offset, new_id).map_err(failure)?;
        return Ok(Some(with_settings(place, place.snapshot, edits, Vec::new())));
    };
    let (index, path) = index_around(place.state, place.snapshot, Freshness::Exact);
    let (places, what) = (Places::new(place.state), callee.subject.words());
    let (home, offset) = match index.seen_from(&path).definitions(callee.subject, &callee.name)[..] {
        _ if navigation::renamable(place.snapshot.analysis.model(), place.offset).is_some() => {
            (place.snapshot.clone(), place.offset)
        }
        [only] => places
            .location(only.path, only.entry.span)
            .ok_or_else(Error::internal_error)
            .and_then(|at| load_at(place, at))?,
        [] => return Err(failure(format!("The {what} `{}` is not in the workspace", callee.name))),
        _ => {
            return Err(failure(format!("Several files define `{}`: rename it in the one that is meant", callee.name)));
        }
    };
    let own_edits = navigation::rename(home.analysis.model(), offset, new_id).map_err(failure)?;
    let home_path = key(&home.uri);
    let viewpoint = index.seen_from(&home_path);
    if let Some(other) = viewpoint.definitions(callee.subject, new_id).first().filter(|_| new_id != callee.name) {
        let by = format!("a {what} in {}", viewpoint.show(other.path));
        return Err(failure(RenameError::Taken { id: new_id.to_owned(), by }));
    }
    let callers = viewpoint.sure_users(callee.subject, &callee.name);
    let is_left = |call: &Found<'_>| *call.path != home_path && !callers.iter().any(|sure| sure.path == call.path);
    let left = viewpoint.users(callee.subject, &callee.name).into_iter().filter(is_left);
    let left = left.map(|call| viewpoint.show(call.path)).unique().join(", ");
    if !left.is_empty() && new_id != callee.name {
        let message =
            format!("Another file also defines `{}`, so these callers were left as they are: {left}", callee.name);
        place.state.tell(|client| async move { client.show_message(MessageType::WARNING, message).await });
    }
    let calls =
        places.all(callers).into_iter().map(|Location { uri, range }| (uri, TextEdit::new(range, new_id.to_owned())));
    Ok(Some(with_settings(place, &home, own_edits, calls.collect())))
}

/// Workers subscribe to a job type by name, so other processes keep theirs.
fn job_type(place: &Place<'_>, old: &str, new: &str) -> Result<WorkspaceEdit> {
    let edits = rename_job_type(place.snapshot.analysis.model(), old, new).map_err(failure)?;
    if old != new {
        let message = format!("Not changed, and may still use `{old}`: its workers, and the processes in other files.");
        place.state.tell(|client| async move { client.show_message(MessageType::WARNING, message).await });
    }
    let tests = test_names::following(place, place.snapshot, &[(ModelName::job_type(old), new)]);
    Ok(with_settings(place, place.snapshot, edits, tests))
}

/// The edits of `home`, which has the id, of the other files, and of the test files and settings.
fn with_settings(
    place: &Place<'_>,
    home: &Snapshot,
    edits: Vec<bpmn_syntax::TextEdit>,
    others: Vec<(Url, TextEdit)>,
) -> WorkspaceEdit {
    let (before, after) = (home.analysis.model(), home.analysis.model().edited(&edits));
    let ids = before.elements().zip(after.elements()).filter_map(|(old, new)| Some([old.id()?, new.id()?]));
    let ids = ids.filter(|[old, new]| old != new).collect_vec();
    let renamed = ids.iter().map(|&[old, new]| (ModelName::id(old), new)).collect_vec();
    let others = others.into_iter().chain(test_names::following(place, home, &renamed));
    let mut changes = BTreeMap::from_iter(suppression_edits(place, home, &ids));
    changes.insert(home.uri.clone(), home.text_edits(edits));
    others.for_each(|(uri, edit)| changes.entry(uri).or_default().push(edit));
    workspace_edit(
        &place.snapshot.peer,
        changes.into_iter().map(|(uri, edits)| (uri.clone(), place.version_of(&uri), edits)),
    )
}

/// Each replaces a whole line. The editor may hold an earlier rename of that line unsaved, and columns would miss then.
fn suppression_edits(place: &Place<'_>, home: &Snapshot, ids: &[[&str; 2]]) -> Option<(Url, Vec<TextEdit>)> {
    let project = ProjectFile::of(place.state, &home.uri)?;
    let (text, document) = (project.read().ok()??.text, Path::new(project.document.as_ref()?));
    let settings = ProjectSettings::parse(&text).ok()?;
    let mut changes = Vec::new();
    for ids @ [old, _] in ids.iter().copied().filter(|[old, _]| text.contains(old)) {
        let index = index(place.state, Freshness::Recent);
        let files = index.files_with(old).filter_map(|path| path.strip_prefix(folder_of(&project.path)).ok());
        changes.extend(settings.follow_rename(document, ids, &files.filter(|&path| path != document).collect_vec()));
    }
    let lines = LineIndex::new(&text);
    let changes =
        changes.into_iter().map(|(range, new)| bpmn_syntax::TextEdit::replace(span(range.start, range.end), new));
    let new = apply_edits(&text, &changes.sorted_by_key(|edit| edit.range.start()).collect_vec());
    let changed = (0..).zip(text.lines().zip(new.lines())).filter(|(_, (old, new))| old != new);
    let edit = |(number, (_, new)): (u32, (&str, &str))| {
        Some(TextEdit::new(to_range(&lines, lines.line(number)?, home.peer.unit), new.to_owned()))
    };
    Some((Url::from_file_path(&project.path).ok()?, changed.filter_map(edit).collect_vec()))
        .filter(|(_, edits)| !edits.is_empty())
}

fn callee_at(place: &Place<'_>) -> Option<SharedName> {
    shared_name(place.snapshot.analysis.model(), place.offset)
        .filter(|name| matches!(name.subject, Subject::Process | Subject::Decision | Subject::Form))
}

/// The document of a location, open or not, and the offset of its start.
fn load_at(place: &Place<'_>, location: Location) -> Result<(Snapshot, TextSize)> {
    let snapshot = load(place.state, location.uri).map_err(|error| failure(format!("{error:#}")))?;
    let offset = snapshot.offset(location.range.start);
    Ok((snapshot, offset))
}
