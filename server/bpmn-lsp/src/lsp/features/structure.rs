//! Symbols, folds and selection ranges.

use std::sync::Arc;

use bpmn_ide::navigation::{self, OutlineEntry};
use bpmn_model::Kind;
use tower_lsp::lsp_types::*;

use super::places::Places;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::state::State;
use crate::lsp::workspace::{Freshness, index};

/// Editors ask again as the query grows.
const MOST_SYMBOLS: usize = 256;

pub(in crate::lsp) fn document_symbols(snapshot: &Snapshot) -> Option<DocumentSymbolResponse> {
    as_xml(snapshot)?;
    let outline = navigation::outline(snapshot.analysis.model());
    if snapshot.peer.can(|document| document.document_symbol.as_ref()?.hierarchical_document_symbol_support) {
        return Some(DocumentSymbolResponse::Nested(nested(snapshot, outline)));
    }
    let mut symbols = Vec::new();
    flatten(snapshot, &outline, None, &mut symbols);
    Some(DocumentSymbolResponse::Flat(symbols))
}

pub(in crate::lsp) fn workspace_symbols(state: &Arc<State>, query: &str) -> Option<Vec<SymbolInformation>> {
    let (index, places) = (index(state, Freshness::Recent), Places::new(state));
    let symbols = index.symbols(query, MOST_SYMBOLS).into_iter().filter_map(|(path, symbol)| {
        // Editors filter the answer by name once more, which would drop what was found by its id.
        let name = if symbol.id.is_empty() || symbol.id == symbol.name {
            symbol.name.to_string()
        } else {
            format!("{} ({})", symbol.name, symbol.id)
        };
        let kind = symbol_kind(symbol.kind, state.peer().workspace_symbol_kinds());
        Some(information(name, kind, places.location(path, symbol.span)?, symbol.container.as_deref()))
    });
    Some(symbols.collect())
}

pub(in crate::lsp) fn folds(snapshot: &Snapshot) -> Option<Vec<FoldingRange>> {
    as_xml(snapshot)?;
    let folds = navigation::folds(snapshot.analysis.model(), snapshot.analysis.lines(), snapshot.peer.most_folds());
    let convert = |fold: navigation::Fold| FoldingRange {
        start_line: fold.first_line,
        end_line: fold.last_line,
        kind: fold
            .is_comment
            .then_some(FoldingRangeKind::Comment)
            .or(fold.is_diagram.then_some(FoldingRangeKind::Region)),
        ..Default::default()
    };
    Some(folds.into_iter().map(convert).collect())
}

pub(in crate::lsp) fn selection_ranges(snapshot: &Snapshot, positions: &[Position]) -> Option<Vec<SelectionRange>> {
    as_xml(snapshot)?;
    let offsets: Vec<_> = positions.iter().map(|&position| snapshot.offset(position)).collect();
    let chains = navigation::selection_ranges(snapshot.analysis.model(), &offsets).into_iter().zip(positions);
    let chain = |(ranges, &position): (Vec<_>, _)| {
        let link = |parent: Option<_>, range| {
            Some(SelectionRange { range: snapshot.range(range), parent: parent.map(Box::new) })
        };
        ranges
            .into_iter()
            .rfold(None, link)
            .unwrap_or(SelectionRange { range: Range::new(position, position), parent: None })
    };
    Some(chains.map(chain).collect())
}

/// An editor's own support for JSON takes over where the answer is null, and not where it is empty.
fn as_xml(snapshot: &Snapshot) -> Option<()> {
    snapshot.analysis.format().is_xml().then_some(())
}

#[allow(deprecated)]
fn nested(snapshot: &Snapshot, entries: Vec<OutlineEntry>) -> Vec<DocumentSymbol> {
    let symbol = |entry: OutlineEntry| DocumentSymbol {
        name: entry.name,
        detail: Some(entry.detail),
        kind: symbol_kind(entry.kind, snapshot.peer.document_symbol_kinds()),
        tags: None,
        deprecated: None,
        range: snapshot.range(entry.target.range),
        selection_range: snapshot.range(entry.target.focus),
        children: Some(nested(snapshot, entry.children)).filter(|children| !children.is_empty()),
    };
    entries.into_iter().map(symbol).collect()
}

fn flatten(
    snapshot: &Snapshot,
    entries: &[OutlineEntry],
    container: Option<&str>,
    symbols: &mut Vec<SymbolInformation>,
) {
    for entry in entries {
        let kind = symbol_kind(entry.kind, snapshot.peer.document_symbol_kinds());
        symbols.push(information(entry.name.clone(), kind, snapshot.location(entry.target.range), container));
        flatten(snapshot, &entry.children, Some(&entry.name), symbols);
    }
}

#[allow(deprecated)]
fn information(name: String, kind: SymbolKind, location: Location, container: Option<&str>) -> SymbolInformation {
    let container_name = container.map(str::to_owned);
    SymbolInformation { name, kind, tags: None, deprecated: None, location, container_name }
}

/// `known` are the kinds that the client names. One that names none has only those of LSP's first version.
fn symbol_kind(kind: Kind, known: Option<&[SymbolKind]>) -> SymbolKind {
    const KINDS: [(Kind, SymbolKind); 10] = [
        (Kind::Participant, SymbolKind::MODULE),
        (Kind::Process, SymbolKind::CLASS),
        (Kind::Lane, SymbolKind::NAMESPACE),
        (Kind::SubProcess, SymbolKind::STRUCT),
        (Kind::Activity, SymbolKind::FUNCTION),
        (Kind::Gateway, SymbolKind::OPERATOR),
        (Kind::Event, SymbolKind::EVENT),
        (Kind::FlowElement, SymbolKind::VARIABLE),
        (Kind::RootElement, SymbolKind::CONSTANT),
        (Kind::TextAnnotation, SymbolKind::STRING),
    ];
    match KINDS.iter().find(|&&(base, _)| kind.is(base)).map_or(SymbolKind::OBJECT, |&(_, symbol)| symbol) {
        best if known.is_some_and(|known| known.contains(&best)) => best,
        SymbolKind::STRUCT => SymbolKind::PACKAGE,
        SymbolKind::OPERATOR => SymbolKind::BOOLEAN,
        SymbolKind::EVENT => SymbolKind::PROPERTY,
        SymbolKind::OBJECT => SymbolKind::FIELD,
        old => old,
    }
}
