//! What the files of a workspace say of each other.
//!
//! Each file is boiled down to a [`Summary`], and an [`Index`] is a map of those: cheap to copy, and never changed
//! while a request reads it.

mod code;
mod hierarchy;
mod summary;

#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bpmn_lint::Catalog;
pub use bpmn_lint::closeness;
use bpmn_model::{Element, Kind, Link, Model, Role, Subject, TextRange, TextSize};
use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

use crate::Analysis;
use crate::cursor::Cursor;
use crate::formats::features_of;
pub use code::CodeQuery;
pub use hierarchy::Call;
pub use summary::{Entry, Span, Summary, Symbol};

#[allow(deprecated)]
pub use crate::released::FileKind;

#[derive(Clone, Default)]
pub struct Index {
    pub files: BTreeMap<Arc<Path>, Arc<Summary>>,
    /// The folders whose files are all in it.
    pub folders: Vec<Arc<Path>>,
}

/// The index as seen from one file, which decides between namesakes.
#[derive(Clone, Copy)]
pub struct Viewpoint<'i> {
    index: &'i Index,
    path: &'i Path,
}

#[derive(Clone, Copy)]
pub struct Found<'i> {
    pub path: &'i Arc<Path>,
    pub entry: &'i Entry,
}

/// A name under the cursor that other files may share.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SharedName {
    pub subject: Subject,
    pub role: Role,
    pub name: String,
    pub range: TextRange,
}

/// The link under the cursor, or that of the process, message or signal whose id is.
pub fn shared_name(model: &Model, offset: TextSize) -> Option<SharedName> {
    if let Some(features) = features_of(model) {
        return features.shared_name(model, offset);
    }
    let cursor = Cursor::at(model, offset)?;
    let (link, range) = cursor.link().map(|link| (link, link.range())).or_else(|| {
        let id = cursor.id()?;
        Some((id.element.links().find(|link| link.role == Role::Defines)?, id.range))
    })?;
    // A call of a global task is a plain reference.
    let is_global_task =
        link.subject == Subject::Process && model.by_id(link.name).is_some_and(|found| found.is(Kind::GlobalTask));
    (!is_global_task).then(|| SharedName { range, ..link.into() })
}

/// The bean under the cursor, in any expression.
pub fn bean_name(analysis: &Analysis, offset: TextSize) -> Option<SharedName> {
    let semantics = analysis.semantics();
    let (bean, mention) = semantics.variables().named_at(offset).filter(|(variable, _)| variable.is_bean())?;
    Some(SharedName { subject: Subject::Bean, role: Role::Uses, name: bean.name.to_owned(), range: mention.range })
}

/// The links of the node or flow that the cursor is in, or whose id it is on.
pub fn shared_names_of_node(model: &Model, offset: TextSize) -> Vec<SharedName> {
    let named = Cursor::at(model, offset).and_then(Cursor::id).map(|id| id.element).or(model.element_at(offset));
    let node = std::iter::successors(named, |element| element.parent()).find(|element| element.is(Kind::FlowElement));
    let links = node.into_iter().chain(node.into_iter().flat_map(Element::descendants)).flat_map(Element::links);
    links.filter(|link| Some(link.owner()) == node).map(SharedName::from).collect()
}

impl From<Link<'_>> for SharedName {
    fn from(link: Link<'_>) -> Self {
        Self { subject: link.subject, role: link.role, name: link.name.to_owned(), range: link.range() }
    }
}

impl Index {
    /// What the rules need of it. It changes when a definition does, or what a process reads, sets or throws.
    pub fn catalog(&self) -> Catalog {
        let definitions = self.files.iter().flat_map(|(path, summary)| summary.definitions(path));
        let details = self.files.iter().map(|(path, summary)| (Arc::clone(path), Arc::clone(summary.details())));
        let contents = self.files.iter().map(|(path, summary)| (Arc::clone(path), Arc::clone(summary.contents())));
        Catalog::new(definitions.collect(), self.folders.clone()).with_details(details).with_contents(contents)
    }

    /// The files whose test cases name a process.
    pub fn test_files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|(_, summary)| !summary.details().tested.is_empty()).map(|(path, _)| &**path)
    }

    /// Those of them that test the process of this id in the file at `model`.
    pub fn tests_of(&self, model: &Path, process: &str) -> Vec<&Path> {
        let means_it = |path: &&Path| {
            self.files[*path].details().tested.iter().any(|id| **id == *process)
                && self.seen_from(path).definitions(Subject::Process, process).iter().any(|it| **it.path == *model)
        };
        self.test_files().filter(means_it).collect()
    }

    pub fn seen_from<'i>(&'i self, path: &'i Path) -> Viewpoint<'i> {
        Viewpoint { index: self, path }
    }

    /// The best `limit` symbols whose name or id has the letters of `query` in order.
    pub fn symbols(&self, query: &str, limit: usize) -> Vec<(&Arc<Path>, &Symbol)> {
        let query = query.split_whitespace().collect::<String>().to_lowercase();
        let matcher = SkimMatcherV2::default().respect_case();
        // Of two that match as well, the shorter is nearer to what was typed.
        let rank = |text: &str| {
            let score = matcher.fuzzy_match(&text.to_lowercase(), &query)?;
            Some((Reverse(score), if query.is_empty() { 0 } else { text.len() }))
        };
        let all =
            self.files.iter().flat_map(|(path, summary)| summary.symbols.iter().map(move |symbol| (path, symbol)));
        let mut ranked: Vec<_> = all
            .filter_map(|(path, symbol)| {
                let best = rank(&symbol.name).into_iter().chain(rank(&symbol.id)).min()?;
                Some(((best.0, symbol.container.is_some(), best.1), (path, symbol)))
            })
            .collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        ranked.into_iter().take(limit).map(|(_, found)| found).collect()
    }

    /// The files that have a node, pool or process with this id.
    pub fn files_with(&self, id: &str) -> impl Iterator<Item = &Path> {
        let has_it = move |summary: &Summary| summary.symbols.iter().any(|symbol| *symbol.id == *id);
        self.files.iter().filter(move |(_, summary)| has_it(summary)).map(|(path, _)| &**path)
    }

    fn named(&self, subject: Subject, name: &str) -> Vec<Found<'_>> {
        let in_file =
            |(path, summary)| Summary::named(summary, subject, name).iter().map(move |entry| Found { path, entry });
        self.files.iter().map(|(path, summary)| (path, &**summary)).flat_map(in_file).collect()
    }
}

impl<'i> Viewpoint<'i> {
    /// Where a process, decision or form is defined. Of namesakes, only the nearest in the folder tree count.
    pub fn definitions(self, subject: Subject, name: &str) -> Vec<Found<'i>> {
        let mut all = self.index.named(subject, name);
        all.retain(|found| found.entry.role == Role::Defines);
        nearest(&all, self.path)
    }

    /// The calls that lead to the same definition as one from here would, or all senders and receivers.
    pub fn users(self, subject: Subject, name: &str) -> Vec<Found<'i>> {
        let (definitions, mut users): (Vec<_>, Vec<_>) =
            self.index.named(subject, name).into_iter().partition(|found| found.entry.role == Role::Defines);
        if definitions.len() > 1 && !matches!(subject, Subject::Message | Subject::Signal) {
            let meant = nearest(&definitions, self.path);
            let is_meant = |found: &Found<'_>| meant.iter().any(|meant| meant.path == found.path);
            users.retain(|user| nearest(&definitions, user.path).iter().any(is_meant));
        }
        users
    }

    /// The calls in other files that can mean no other process than the one of this id here.
    pub fn sure_callers(self, process: &str) -> Vec<Found<'i>> {
        self.sure_users(Subject::Process, process)
    }

    /// The same for a process, decision or form.
    pub fn sure_users(self, subject: Subject, id: &str) -> Vec<Found<'i>> {
        let mut callers = self.users(subject, id);
        callers.retain(|call| {
            **call.path != *self.path && self.index.seen_from(call.path).definitions(subject, id).len() == 1
        });
        callers
    }

    /// Where a name leads other than to its declaration: from a sender to the receivers, and back.
    pub fn partners(self, name: &SharedName) -> Vec<Found<'i>> {
        let mut users = self.users(name.subject, &name.name);
        users.retain(|found| found.entry.role != name.role);
        users
    }

    /// A path as the user knows it: from its workspace folder.
    pub fn show(self, path: &Path) -> String {
        let inside = self.index.folders.iter().find_map(|folder| path.strip_prefix(folder).ok());
        inside.or(path.file_name().map(Path::new)).unwrap_or(path).display().to_string().replace('\\', "/")
    }
}

fn nearest<'i>(definitions: &[Found<'i>], from: &Path) -> Vec<Found<'i>> {
    let closeness = |found: &Found<'_>| closeness(found.path, from);
    let best = definitions.iter().map(closeness).max();
    definitions.iter().copied().filter(|found| Some(closeness(found)) == best).collect()
}
