//! The file as a reader of the diagram sees it: pools, their lanes, and the nodes in each.

use bpmn_model::{Element, Kind, Model, Participant};
use rustc_hash::FxHashMap;

use super::Target;
use crate::formats::features_of;
use crate::wording::{display_name, kind_words};

#[derive(Debug)]
pub struct OutlineEntry {
    pub name: String,
    pub detail: String,
    pub kind: Kind,
    pub target: Target,
    /// A lane's nodes are written outside it, so these need not lie within the entry's range.
    pub children: Vec<OutlineEntry>,
}

pub fn outline(model: &Model) -> Vec<OutlineEntry> {
    if let Some(features) = features_of(model) {
        return features.outline(model);
    }
    let roots = model.definitions().into_iter().flat_map(Element::children);
    roots.flat_map(root_entries).collect()
}

fn root_entries(root: Element<'_>) -> Vec<OutlineEntry> {
    match root.kind() {
        Kind::Process => vec![process_entry(root)],
        Kind::Choreography => vec![entry(root, content(root))],
        // A pool that shows a process is listed where that process is.
        Kind::Collaboration => (root.children())
            .filter(|child| match child.cast::<Participant<'_>>() {
                Some(pool) => pool.process().is_none(),
                None => is_listed(*child),
            })
            .map(|child| entry(child, Vec::new()))
            .collect(),
        Kind::Diagram => {
            let shown = root.child(Kind::Plane).and_then(Element::depicted).filter(|_| root.name().is_none());
            vec![OutlineEntry { name: display_name(shown.unwrap_or(root)), ..entry(root, Vec::new()) }]
        }
        Kind::Message | Kind::Signal | Kind::Error | Kind::Escalation | Kind::DataStore | Kind::Interface => {
            vec![entry(root, Vec::new())]
        }
        kind if kind.is(Kind::GlobalTask) => vec![entry(root, Vec::new())],
        _ => Vec::new(),
    }
}

fn process_entry(process: Element<'_>) -> OutlineEntry {
    let found = entry(process, content(process));
    match process.pool() {
        Some(pool) => {
            let name = if pool.name().is_some() { display_name(*pool) } else { found.name };
            OutlineEntry { name, detail: "pool".to_owned(), kind: Kind::Participant, ..found }
        }
        None => found,
    }
}

/// The lanes of a scope with their nodes, then whatever is in none of them.
fn content(scope: Element<'_>) -> Vec<OutlineEntry> {
    let mut by_lane: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for child in scope.children().filter(|&child| is_listed(child)) {
        let lane = child.lane().map(Element::from).filter(|lane| lane.scope() == Some(scope));
        by_lane.entry(lane).or_default().push(entry(child, content(child)));
    }
    let mut entries: Vec<_> = scope.lanes().map(|lane| lane_entry(*lane, &mut by_lane)).collect();
    // A lane in the wrong place is not reached above, and its nodes must not be lost with it.
    let mut rest: Vec<_> = by_lane.into_values().flatten().collect();
    rest.sort_by_key(|entry| entry.target.range.start());
    entries.extend(rest);
    entries
}

fn lane_entry<'m>(lane: Element<'m>, by_lane: &mut FxHashMap<Option<Element<'m>>, Vec<OutlineEntry>>) -> OutlineEntry {
    let mut children: Vec<_> = lane.lanes().map(|inner| lane_entry(*inner, by_lane)).collect();
    children.extend(by_lane.remove(&Some(lane)).into_iter().flatten());
    entry(lane, children)
}

fn is_listed(element: Element<'_>) -> bool {
    match element.kind() {
        Kind::DataObjectReference | Kind::DataStoreReference | Kind::TextAnnotation | Kind::MessageFlow => {
            element.label().is_some()
        }
        kind => kind.is(Kind::FlowNode) || kind.is(Kind::ConversationNode),
    }
}

fn entry(element: Element<'_>, children: Vec<OutlineEntry>) -> OutlineEntry {
    let (name, detail) = (display_name(element), kind_words(element));
    OutlineEntry { name, detail, kind: element.kind(), target: Target::of(element), children }
}
