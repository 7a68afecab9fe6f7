//! One variable in all the files that share it, through the calls between their processes.
//!
//! A call passes variables on by name, even through a process that never mentions them. So the search goes from scope
//! to scope, down into what is called and up into the callers, and gathers the variable of that name in each. It
//! also goes into a decision or form that names the variable, and from there to the other processes that use that file.

mod outputs;
mod rename;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use bpmn_model::{Element, ElementId, Kind, Link, Subject, TextRange, TextSize};
use bpmn_semantics::Semantics;
use bpmn_semantics::variables::{Variable, Write};
use itertools::Itertools;

pub(crate) use self::outputs::OutputMention;
pub(crate) use self::rename::is_valid;
pub use self::rename::{Refusal, Renaming};
use crate::Analysis;
use crate::formats::features_of;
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
    /// Whether it is the output of a decision, and so a field of the variables that take the result.
    is_output: bool,
}

#[non_exhaustive]
pub struct SharingFile {
    pub path: Arc<Path>,
    pub analysis: Arc<Analysis>,
    scopes: Vec<ElementId>,
    /// The places of the name that no scope accounts for: in a file that is not BPMN, or as a field.
    found: Vec<Occurrence>,
}

/// How the search comes into a file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Entrance {
    Scope(ElementId),
    Process(String),
    CallsOf(String),
    /// Into the file that defines this decision or form.
    Used(Subject, String),
    UsersOf(Subject, String),
}

/// The range of the name under the cursor, if it is a variable's or that of a decision's output.
pub fn name_at(analysis: &Analysis, offset: TextSize) -> Option<TextRange> {
    start_at(analysis, offset).map(|(_, range, _)| range).or_else(|| Some(outputs::output_at(analysis, offset)?.range))
}

/// Where this file sets and reads the variable under the cursor, in the order of the text.
pub fn occurrences(analysis: &Analysis, offset: TextSize) -> Vec<Occurrence> {
    match start_at(analysis, offset) {
        Some((name, ..)) if features_of(analysis.model()).is_some() => occurrences_in(analysis, &name),
        Some(_) => occurrences_of(analysis.semantics().variables().named_at(offset).map(|(variable, _)| variable)),
        None => outputs::output_at(analysis, offset).map(|it| it.occurrences_in(analysis)).unwrap_or_default(),
    }
}

/// The variable under the cursor, its range there, and the way into its own file.
fn start_at(analysis: &Analysis, offset: TextSize) -> Option<(String, TextRange, Entrance)> {
    if let Some(features) = features_of(analysis.model()) {
        let mut all = features.variables(analysis).into_iter();
        let (name, found) = all.find(|(_, found)| found.range.contains_inclusive(offset))?;
        // Any way into such a file takes in all of it.
        return Some((name.to_owned(), found.range, Entrance::Used(Subject::File, String::new())));
    }
    let semantics = analysis.semantics();
    let (variable, mention) = semantics.variables().named_at(offset)?;
    Some((variable.name.to_owned(), mention.range, Entrance::Scope(variable.scope.key())))
}

/// In a file that is not BPMN, one name is one variable.
fn occurrences_in(analysis: &Analysis, name: &str) -> Vec<Occurrence> {
    let all = features_of(analysis.model()).into_iter().flat_map(|features| features.variables(analysis));
    all.filter(|(own, _)| *own == name).map(|(_, found)| found).collect()
}

impl SharedVariable {
    /// The variable under the cursor of the file at `path`. `read` gives another file as it is now.
    pub fn at(
        (path, analysis): (Arc<Path>, Arc<Analysis>),
        offset: TextSize,
        index: &Index,
        read: impl Fn(&Path) -> Option<Arc<Analysis>>,
    ) -> Option<Self> {
        let Some((name, range, entrance)) = start_at(&analysis, offset) else {
            return outputs::shared_output((path, analysis), offset, index, read);
        };
        let own = SharingFile::new(Arc::clone(&path), analysis);
        let mut shared = Self { name, range, files: vec![own], unread: Vec::new(), is_output: false };
        let mut open = BTreeMap::from([(path, vec![entrance])]);
        while let Some((path, entrances)) = open.pop_first() {
            let known = shared.files.iter().position(|file| file.path == path);
            let added = || {
                let analysis = (shared.files.len() < MOST_FILES).then(|| read(&path))??;
                shared.files.push(SharingFile::new(Arc::clone(&path), analysis));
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
                    Entrance::Used(subject, id) => viewpoint.definitions(*subject, id),
                    Entrance::UsersOf(subject, id) => viewpoint.sure_users(*subject, id),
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
            found.into_iter().chain(file.found.iter().copied()).map(move |occurrence| (file, occurrence))
        })
    }

    /// Where it is set. If no file writes the name there, that is the element which sets it.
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
    fn new(path: Arc<Path>, analysis: Arc<Analysis>) -> Self {
        Self { path, analysis, scopes: Vec::new(), found: Vec::new() }
    }

    /// Takes in the scopes that the entrances lead to, and gives the ways on into other files.
    fn enter(&mut self, mut open: Vec<Entrance>, name: &str) -> Vec<Entrance> {
        if features_of(self.analysis.model()).is_some() {
            return self.enter_whole(name);
        }
        let (semantics, mut exits) = (self.analysis.semantics(), Vec::new());
        let (model, variables) = (semantics.model(), semantics.variables());
        let shared = |call| variables.scopes_shared(call, name).map(Element::key);
        while let Some(entrance) = open.pop() {
            match entrance {
                Entrance::Scope(scope) if self.scopes.contains(&scope) => {}
                Entrance::Scope(scope) => {
                    self.scopes.push(scope);
                    let links = variables.in_scope(model.element(scope), name).into_iter().flat_map(links_naming);
                    exits.extend(links.map(|link| Entrance::Used(link.subject, link.name.to_owned())));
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
                Entrance::UsersOf(subject, id) => {
                    let is_it = |link: Link<'_>| (link.subject, link.name) == (subject, &id);
                    let read = variables.all().iter().filter(|it| it.name == name && links_naming(it).any(is_it));
                    open.extend(read.map(|variable| Entrance::Scope(variable.scope.key())));
                }
                Entrance::Used(..) => {}
            }
        }
        exits
    }

    /// For a file that is not BPMN. The ways on lead to the users of all that it defines and that has the variable.
    fn enter_whole(&mut self, name: &str) -> Vec<Entrance> {
        if !self.found.is_empty() {
            return Vec::new();
        }
        self.found = occurrences_in(&self.analysis, name);
        let summary = self.analysis.summary();
        let reading =
            summary.details().interfaces.iter().filter(|(_, it)| it.inputs.iter().any(|input| *input.name == *name));
        let reading: Vec<_> = reading.map(|(id, _)| id).collect();
        let defined =
            summary.definitions(&self.path).filter(|it| !self.found.is_empty() && reading.contains(&&it.name));
        defined.map(|it| Entrance::UsersOf(it.subject, it.name.to_string())).collect()
    }

    fn variables<'s, 'm>(&self, semantics: &'s Semantics<'m>, name: &str) -> impl Iterator<Item = &'s Variable<'m>> {
        self.scopes
            .iter()
            .filter_map(move |&scope| semantics.variables().in_scope(semantics.model().element(scope), name))
    }
}

/// The links to the decisions and forms that read or set it in their own files.
fn links_naming<'m>(variable: &Variable<'m>) -> impl Iterator<Item = Link<'m>> {
    variable.reads.iter().filter_map(|read| read.through).chain(variable.writes.iter().filter_map(Write::through))
}

fn occurrences_of<'s, 'm: 's>(variables: impl IntoIterator<Item = &'s Variable<'m>>) -> Vec<Occurrence> {
    let mentions = variables.into_iter().flat_map(Variable::mentions).unique_by(|mention| mention.range);
    let found = mentions.map(|mention| Occurrence { range: mention.range, is_declaration: mention.is_write });
    found.sorted_by_key(|occurrence| occurrence.range.start()).collect()
}
