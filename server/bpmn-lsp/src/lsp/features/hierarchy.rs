//! The call hierarchy of processes, decisions and forms.

use std::sync::Arc;

use bpmn_ide::workspace::{Call, Found, Viewpoint};
use bpmn_model::Subject;
use serde_json::json;
use tower_lsp::lsp_types::*;

use super::Place;
use super::places::Places;
use crate::lsp::state::State;
use crate::lsp::workspace::{Freshness, index, index_around, key};

const KINDS: [(Subject, SymbolKind); 3] = [
    (Subject::Process, SymbolKind::CLASS),
    (Subject::Decision, SymbolKind::FUNCTION),
    (Subject::Form, SymbolKind::STRUCT),
];

pub(in crate::lsp) fn prepare(place: &Place<'_>) -> Option<Vec<CallHierarchyItem>> {
    let (index, path) = index_around(place.state, place.snapshot, Freshness::Recent);
    let (viewpoint, places) = (index.seen_from(&path), Places::new(place.state));
    let found = viewpoint.callable_at(place.snapshot.analysis.model(), place.offset);
    found.first()?;
    found.into_iter().map(|found| item(found, viewpoint, &places)).collect()
}

pub(in crate::lsp) fn incoming(state: &Arc<State>, of: &CallHierarchyItem) -> Option<Vec<CallHierarchyIncomingCall>> {
    let calls = calls(state, of, |viewpoint, subject, name| viewpoint.incoming_calls(subject, name))?;
    Some(calls.into_iter().map(|(from, from_ranges)| CallHierarchyIncomingCall { from, from_ranges }).collect())
}

pub(in crate::lsp) fn outgoing(state: &Arc<State>, of: &CallHierarchyItem) -> Option<Vec<CallHierarchyOutgoingCall>> {
    let calls = calls(state, of, |viewpoint, _, name| viewpoint.outgoing_calls(name))?;
    Some(calls.into_iter().map(|(to, from_ranges)| CallHierarchyOutgoingCall { to, from_ranges }).collect())
}

fn calls(
    state: &Arc<State>,
    of: &CallHierarchyItem,
    find: impl for<'i> Fn(Viewpoint<'i>, Subject, &str) -> Vec<Call<'i>>,
) -> Option<Vec<(CallHierarchyItem, Vec<Range>)>> {
    let (index, path) = match state.snapshot(&of.uri) {
        Some(open) => index_around(state, &open, Freshness::Recent),
        None => (index(state, Freshness::Recent), key(&of.uri)),
    };
    let (viewpoint, places) = (index.seen_from(&path), Places::new(state));
    let &(subject, _) = KINDS.iter().find(|&&(_, kind)| kind == of.kind)?;
    let convert = |call: Call<'_>| {
        Some((item(call.other, viewpoint, &places)?, call.sites.iter().map(|&site| places.range(site)).collect()))
    };
    Some(find(viewpoint, subject, of.data.as_ref()?.as_str()?).into_iter().filter_map(convert).collect())
}

fn item(found: Found<'_>, viewpoint: Viewpoint<'_>, places: &Places) -> Option<CallHierarchyItem> {
    let Location { uri, range } = places.location(found.path, found.entry.span)?;
    Some(CallHierarchyItem {
        name: found.entry.title().to_owned(),
        kind: KINDS.iter().find(|&&(subject, _)| subject == found.entry.subject)?.1,
        tags: None,
        detail: Some(viewpoint.show(found.path)),
        uri,
        range,
        selection_range: range,
        data: Some(json!(&*found.entry.name)),
    })
}
