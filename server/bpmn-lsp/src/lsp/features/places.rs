//! From the paths and spans of the index to LSP's locations.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use bpmn_ide::workspace::{Found, Span};
use bpmn_syntax::ColumnUnit;
use tower_lsp::lsp_types::{Location, Position, Range, Url};

use crate::lsp::state::State;
use crate::lsp::workspace::key;

pub(super) struct Places {
    /// Clients differ in how they escape a path, and know an open document only by their own spelling.
    open: HashMap<Arc<Path>, Url>,
    unit: ColumnUnit,
}

impl Places {
    pub(super) fn new(state: &State) -> Self {
        let open = state.documents.iter().map(|document| (key(document.key()), document.key().clone())).collect();
        Self { open, unit: state.peer().unit }
    }

    pub(super) fn uri(&self, path: &Path) -> Option<Url> {
        self.open.get(path).cloned().or_else(|| Url::from_file_path(path).ok())
    }

    pub(super) fn range(&self, span: Span) -> Range {
        let [start, end] = span.ends(self.unit).map(|end| Position::new(end.line, end.character));
        Range::new(start, end)
    }

    pub(super) fn location(&self, path: &Path, span: Span) -> Option<Location> {
        Some(Location::new(self.uri(path)?, self.range(span)))
    }

    pub(super) fn all<'i>(&self, found: impl IntoIterator<Item = Found<'i>>) -> Vec<Location> {
        found.into_iter().filter_map(|found| self.location(found.path, found.entry.span)).collect()
    }
}
