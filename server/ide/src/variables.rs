//! One variable in all the files that share it, through the calls between their processes.
//!
//! A call passes variables on by name, even through a process that never mentions them. So the search goes from scope
//! to scope, down into what is called and up into the callers, and gathers the variable of that name in each.

mod rename;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bpmn_model::{Element, ElementId, Kind, Subject, TextRange, TextSize};
use bpmn_semantics::Semantics;
use bpmn_semantics::variables::Variable;
use itertools::Itertools;

pub use self::rename::{Refusal, Renaming};
use crate::Analysis;
use crate::navigation::Occurrence;
use crate::workspace::Index;

/// More files than this that share one variable are not followed.
const MOST_FILES: usize = 200;

#[non_exhaustive]
pub struct SharedVariable {
    pub name: String,
    /// The name under the cursor.
    pub range: TextRange,
    /// The file of the cursor comes first.
    pub files: Vec<SharingFile>,
    /// The called processes and files that could not be read.
    unread: Vec<String>,
}

#[non_exhaustive]
pub struct SharingFile {
    pub path: Arc<Path>,
    pub analysis: Arc<Analysis>,
    scopes: Vec<ElementId>,
}

/// How the search comes into a file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Entrance {
    Scope(ElementId),
    Process(String),
    CallsOf(String),
}

/// The range of the variable's name under the cursor.
pub fn name_at(analysis: &Analysis, offset: TextSize) -> Option<TextRange> {
    analysis.semantics().variables().named_at(offset).map(|(_, mention)| mention.range)
}

/// Where this file sets and reads the variable under the cursor, in the order of the text.
pub fn occurrences(analysis: &Analysis, offset: TextSize) -> Vec<Occurrence> {
    occurrences_of(analysis.semantics().variables().named_at(offset).map(|(variable, _)| variable))
}

impl SharedVariable {
    /// The variable under the cursor of the file at `path`. `read` gives another file as it is now.
    pub fn at(
        (path, analysis): (Arc<Path>, Arc<Analysis>),
        offset: TextSize,
        index: &Index,
        read: impl Fn(&Path) -> Option<Arc<Analysis>>,
    ) -> Option<Self> {
        let semantics = analysis.semantics();
        let (variable, mention) = semantics.variables().named_at(offset)?;
        let own = SharingFile { path: Arc::clone(&path), analysis: Arc::clone(&analysis), scopes: Vec::new() };
        let mut shared =
            Self { name: variable.name.to_owned(), range: mention.range, files: vec![own], unread: Vec::new() };
        let mut open = BTreeMap::from([(path, vec![Entrance::Scope(variable.scope.key())])]);
        while let Some((path, entrances)) = open.pop_first() {
            let known = shared.files.iter().position(|file| file.path == path);
            let added = || {
                let analysis = (shared.files.len() < MOST_FILES).then(|| read(&path))??;
                shared.files.push(SharingFile { path: Arc::clone(&path), analysis, scopes: Vec::new() });
                Some(shared.files.len() - 1)
            };
            let Some(file) = known.or_else(added) else {
                shared.unread.push(index.seen_from(&path).show(&path));
                continue;
            };
            let viewpoint = index.seen_from(&path);
            for exit in shared.files[file].enter(entrances, &shared.name) {
                let others = match &exit {
                    Entrance::Process(id) => viewpoint.definitions(Subject::Process, id),
                    Entrance::CallsOf(id) => viewpoint.sure_callers(id),
                    Entrance::Scope(_) => Vec::new(),
                };
                if let (Entrance::Process(id), true) = (&exit, others.len() != 1) {
                    shared.unread.push(format!("the process `{id}`"));
                    continue;
                }
                others.into_iter().for_each(|other| open.entry(Arc::clone(other.path)).or_default().push(exit.clone()));
            }
        }
        Some(shared)
    }

    /// Where each file sets and reads it, in the order of the text.
    pub fn occurrences(&self) -> impl Iterator<Item = (&SharingFile, Occurrence)> {
        self.files.iter().flat_map(|file| {
            let found = occurrences_of(file.variables(&file.analysis.semantics(), &self.name));
            found.into_iter().map(move |occurrence| (file, occurrence))
        })
    }

    /// Where it is set. For a field of a form in another file, that is the link to the form.
    pub fn definitions(&self) -> Vec<(&SharingFile, TextRange)> {
        let named: Vec<_> =
            self.occurrences().filter(|(_, it)| it.is_declaration).map(|(file, it)| (file, it.range)).collect();
        if !named.is_empty() {
            return named;
        }
        let (own, semantics) = (&self.files[0], self.files[0].analysis.semantics());
        let writes = own.variables(&semantics, &self.name).flat_map(|variable| &variable.writes);
        writes.map(|write| (own, write.place.holder.tag_range())).collect()
    }
}

impl SharingFile {
    /// Takes in the scopes that the entrances lead to, and gives the ways on into other files.
    fn enter(&mut self, mut open: Vec<Entrance>, name: &str) -> Vec<Entrance> {
        let (semantics, mut exits) = (self.analysis.semantics(), Vec::new());
        let (model, variables) = (semantics.model(), semantics.variables());
        let shared = |call| variables.scopes_shared(call, name).map(Element::key);
        while let Some(entrance) = open.pop() {
            match entrance {
                Entrance::Scope(scope) if self.scopes.contains(&scope) => {}
                Entrance::Scope(scope) => {
                    self.scopes.push(scope);
                    let calls = variables.calls().iter().filter(|&&call| shared(call).contains(&scope));
                    open.extend(calls.map(|call| Entrance::Process(call.callee.name.to_owned())));
                    if let Some(id) = Some(model.element(scope)).filter(|it| it.is(Kind::Process)).and_then(Element::id)
                    {
                        open.push(Entrance::CallsOf(id.to_owned()));
                        exits.push(Entrance::CallsOf(id.to_owned()));
                    }
                }
                Entrance::Process(ref id) => match model.by_id(id).filter(|found| found.is(Kind::Process)) {
                    Some(process) => open.push(Entrance::Scope(process.key())),
                    None => exits.push(entrance),
                },
                Entrance::CallsOf(id) => {
                    let calls = variables.calls().iter().filter(|call| call.callee.name == id);
                    open.extend(calls.flat_map(|&call| shared(call)).map(Entrance::Scope));
                }
            }
        }
        exits
    }

    fn variables<'s, 'm>(&self, semantics: &'s Semantics<'m>, name: &str) -> impl Iterator<Item = &'s Variable<'m>> {
        self.scopes
            .iter()
            .filter_map(move |&scope| semantics.variables().in_scope(semantics.model().element(scope), name))
    }
}

fn occurrences_of<'s, 'm: 's>(variables: impl IntoIterator<Item = &'s Variable<'m>>) -> Vec<Occurrence> {
    let mentions = variables.into_iter().flat_map(Variable::mentions).unique_by(|mention| mention.range);
    let found = mentions.map(|mention| Occurrence { range: mention.range, is_declaration: mention.is_write });
    found.sorted_by_key(|occurrence| occurrence.range.start()).collect()
}
