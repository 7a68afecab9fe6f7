//! Definition, declaration, implementation, references and highlights.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};

use bpmn_edit::Cancellation;
use bpmn_ide::navigation::{self, Target};
use bpmn_ide::workspace::{CodeQuery, SharedName, Span, bean_name, closeness, shared_name, shared_names_of_node};
use bpmn_model::{Role, Subject, TextRange};
use bpmn_syntax::LineIndex;
use bpmn_template::Link;
use itertools::Itertools;
use rayon::prelude::*;
use tower_lsp::lsp_types::*;

use super::Place;
use super::places::Places;
use crate::file::SourceFile;
use crate::lsp::workspace::{Freshness, index_around, key};
use crate::project::{are_in_one_project, files_below};

/// A larger source file is generated, and holds nobody's worker.
const LARGEST_SOURCE: u64 = 1 << 20;

pub(in crate::lsp) fn definition(place: &Place<'_>) -> Option<GotoDefinitionResponse> {
    let (analysis, offset) = (&place.snapshot.analysis, place.offset);
    let local =
        || navigation::definition(analysis.model(), offset).map(|(origin, targets)| (origin, here(place, targets)));
    let in_model = || super::test_names::definition(place);
    let (origin, locations) =
        match super::variables::definition(place).or_else(in_model).or_else(local).or_else(|| template(place)) {
            Some(found) => found,
            None => {
                let name = shared_name(analysis.model(), offset).filter(|name| name.role == Role::Uses);
                let name = name.or_else(|| bean_name(analysis, offset))?;
                (name.range, behind(place, &name))
            }
        };
    let takes_links = place.snapshot.peer.can(|document| document.definition?.link_support);
    answer(locations, takes_links.then(|| place.snapshot.range(origin)))
}

/// Switches between an element and its shape or edge.
pub(in crate::lsp) fn declaration(place: &Place<'_>) -> Option<GotoDefinitionResponse> {
    answer(here(place, navigation::counterparts(place.snapshot.analysis.model(), place.offset)), None)
}

/// What stands behind the name under the cursor, else behind the node that the cursor is in.
pub(in crate::lsp) fn implementation(place: &Place<'_>) -> Option<GotoDefinitionResponse> {
    let model = place.snapshot.analysis.model();
    let names =
        shared_name(model, place.offset).map_or_else(|| shared_names_of_node(model, place.offset), |name| vec![name]);
    answer(names.iter().flat_map(|name| behind(place, name)).collect(), None)
}

pub(in crate::lsp) fn references(place: &Place<'_>, with_declaration: bool) -> Option<Vec<Location>> {
    let (snapshot, model) = (place.snapshot, place.snapshot.analysis.model());
    let local = navigation::occurrences(model, place.offset)
        .into_iter()
        .filter(|found| with_declaration || !found.is_declaration);
    let mut locations: Vec<_> = local.map(|found| snapshot.location(found.range)).collect();
    locations.extend(super::variables::references(place, with_declaration));
    if let Some(name) = shared_name(model, place.offset) {
        let (index, path) = index_around(place.state, snapshot, Freshness::Recent);
        let viewpoint = index.seen_from(&path);
        let mut found = viewpoint.users(name.subject, &name.name);
        if with_declaration && !matches!(name.subject, Subject::Message | Subject::Signal) {
            found.splice(..0, viewpoint.definitions(name.subject, &name.name));
        }
        locations.extend(Places::new(place.state).all(found));
    }
    locations.extend(super::test_names::references(place));
    let unique = locations
        .into_iter()
        .unique_by(|found| (found.uri.clone(), found.range.start.line, found.range.start.character));
    Some(unique.collect_vec()).filter(|locations| !locations.is_empty())
}

pub(in crate::lsp) fn highlights(place: &Place<'_>) -> Option<Vec<DocumentHighlight>> {
    let model = place.snapshot.analysis.model();
    let mark = |range: TextRange, kind| DocumentHighlight { range: place.snapshot.range(range), kind: Some(kind) };
    if let Some(names) = navigation::tag_pair(model, place.offset) {
        return Some(names.map(|name| mark(name, DocumentHighlightKind::TEXT)).into());
    }
    let kind = |is_declaration| if is_declaration { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ };
    let mut found = navigation::occurrences(model, place.offset);
    found.extend(bpmn_ide::variables::occurrences(&place.snapshot.analysis, place.offset));
    Some(found.iter().map(|found| mark(found.range, kind(found.is_declaration))).collect())
}

/// The template that the id under the cursor names, in its file.
fn template(place: &Place<'_>) -> Option<(TextRange, Vec<Location>)> {
    let analysis = &place.snapshot.analysis;
    let link = Link::of(analysis.model().element_at(place.offset)?)?;
    let origin = Some(link.id_attribute.value().range()).filter(|range| range.contains_inclusive(place.offset))?;
    let template = analysis.settings().templates.linked(link)?;
    let text = SourceFile::read(&template.path).ok()?.text;
    // The file may have changed since it was read.
    let range =
        if text.get(std::ops::Range::from(template.range)).is_some() { template.range } else { TextRange::default() };
    Some((
        origin,
        Vec::from_iter(Places::new(place.state).location(&template.path, Span::new(range, &LineIndex::new(&text)))),
    ))
}

fn here(place: &Place<'_>, targets: Vec<Target>) -> Vec<Location> {
    targets.iter().map(|target| place.snapshot.location(target.focus)).collect()
}

/// The code or the model that a name stands for; for a message or signal, the other side.
fn behind(place: &Place<'_>, name: &SharedName) -> Vec<Location> {
    if let Some(query) = CodeQuery::new(name) {
        return in_code(place, &query);
    }
    let (index, path) = index_around(place.state, place.snapshot, Freshness::Recent);
    let viewpoint = index.seen_from(&path);
    Places::new(place.state).all(match name.subject {
        Subject::Message | Subject::Signal => viewpoint.partners(name),
        _ => viewpoint.definitions(name.subject, &name.name),
    })
}

/// Source files are not indexed: they are many, and wanted seldom. Those of the model's own project win
/// over others that are as good, and the nearest place comes first.
fn in_code(place: &Place<'_>, query: &CodeQuery) -> Vec<Location> {
    let (folders, own_path) = (place.state.workspace.folders(), key(&place.snapshot.uri));
    let entries = folders.iter().flat_map(|folder| files_below(folder)).filter(|entry| query.wants(entry.path()));
    let is_small = |entry: &ignore::DirEntry| entry.metadata().is_ok_and(|metadata| metadata.len() <= LARGEST_SOURCE);
    let paths: Vec<PathBuf> = entries.filter(is_small).map(|entry| entry.into_path()).unique().collect();
    let cancellation = Cancellation::current();
    let search = |path: &Path| {
        std::fs::read(path).map(|bytes| query.search(&bpmn_syntax::decode(&bytes).text)).unwrap_or_default()
    };
    let found: Vec<_> = paths
        .par_iter()
        .filter(|_| !cancellation.is_cancelled())
        .flat_map_iter(|path| search(path).into_iter().map(move |(rank, span)| (rank, path, span)))
        .collect();
    let placed = found.into_iter().map(|(rank, path, span)| ((rank, !are_in_one_project(&own_path, path)), path, span));
    let plausible = placed.filter(|&((rank, is_elsewhere), ..)| !(is_elsewhere && query.is_guess(rank)));
    let mut best = plausible.min_set_by_key(|&(rank, ..)| rank);
    best.sort_by_key(|&(_, path, _)| (Reverse(closeness(path, &own_path)), path));
    let places = Places::new(place.state);
    best.into_iter().filter_map(|(_, path, span)| places.location(path, span)).collect()
}

/// With an origin, the editor underlines the whole id, even one with a dash or a dot in it.
fn answer(locations: Vec<Location>, origin: Option<Range>) -> Option<GotoDefinitionResponse> {
    let link = |Location { uri, range }| LocationLink {
        origin_selection_range: origin,
        target_uri: uri,
        target_range: range,
        target_selection_range: range,
    };
    match origin {
        _ if locations.is_empty() => None,
        Some(_) => Some(GotoDefinitionResponse::Link(locations.into_iter().map(link).collect())),
        None => Some(GotoDefinitionResponse::Array(locations)),
    }
}
