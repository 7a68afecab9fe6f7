//! What the other files of a workspace define: all that the rules know of them.

mod offered;
mod tested;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use bpmn_expr::Slips;
use bpmn_migrate::{DecisionShape, Neighbours};
use bpmn_model::{Kind, Subject};
use bpmn_run::cases::Contents;
use bpmn_semantics::closeness;
use bpmn_semantics::variables::{Interface, Outside};
use itertools::Itertools;

pub use self::offered::Offer;
pub use self::tested::Reach;

/// A process, decision or form in some file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Definition {
    pub subject: Subject,
    pub name: Arc<str>,
    pub path: Arc<Path>,
    pub label: Option<Arc<str>>,
    pub is_executable: bool,
}

/// What a file tells beyond its definitions.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Details {
    /// Those of its processes, decisions and forms, by id.
    pub interfaces: Vec<(Arc<str>, Interface)>,
    /// Those of its decisions, by id.
    pub decisions: Vec<(Arc<str>, DecisionShape)>,
    /// For each use of a decision or form, its id and the variables that it meets there.
    pub offers: Vec<(Subject, Arc<str>, Interface)>,
    /// The ids of the processes that it calls.
    pub calls: Vec<Arc<str>>,
    pub events: Vec<NamedEvent>,
    /// The ids of the processes that its test cases name.
    pub tested: Vec<Arc<str>>,
    /// Whether it is a test file, even one too broken to name a process.
    pub has_tests: bool,
}

/// A message or a signal.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedEvent {
    pub kind: Kind,
    pub id: Arc<str>,
    pub name: Arc<str>,
}

impl Eq for Details {}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Catalog {
    /// Sorted.
    definitions: Vec<Definition>,
    /// Each definition's index, by its name.
    slips: Slips<Arc<str>, usize>,
    details: BTreeMap<Arc<Path>, Arc<Details>>,
    contents: BTreeMap<Arc<Path>, Arc<[Contents]>>,
    called: BTreeSet<Arc<str>>,
    /// The files that have a message or signal, by its name.
    events: BTreeMap<Arc<str>, Vec<Arc<Path>>>,
    event_slips: Slips<Arc<str>, Arc<str>>,
    /// The folders whose files were all read. Of a file outside them, the catalog cannot say what it lacks.
    folders: Vec<Arc<Path>>,
}

/// A catalog, as one file sees it: without what the catalog says of that file, which may be out of date.
#[derive(Debug, Clone)]
pub struct Surroundings {
    pub catalog: Arc<Catalog>,
    pub path: Arc<Path>,
}

impl Catalog {
    pub fn new(mut definitions: Vec<Definition>, folders: Vec<Arc<Path>>) -> Self {
        definitions.sort_unstable();
        let slips = Slips::among(definitions.iter().map(|definition| Arc::clone(&definition.name)).zip(0..));
        Self { definitions, slips, folders, ..Self::default() }
    }

    pub fn with_details(mut self, details: impl IntoIterator<Item = (Arc<Path>, Arc<Details>)>) -> Self {
        self.details = details.into_iter().filter(|(_, details)| **details != Details::default()).collect();
        for (path, details) in &self.details {
            self.called.extend(details.calls.iter().cloned());
            for event in &details.events {
                self.events.entry(Arc::clone(&event.name)).or_default().push(Arc::clone(path));
            }
        }
        self.event_slips = Slips::among(self.events.keys().map(|name| (Arc::clone(name), Arc::clone(name))));
        self
    }

    /// Adds all that test cases can name in each file. It changes with most edits, so it is kept only if the details
    /// tell of a test file.
    pub fn with_contents(mut self, contents: impl IntoIterator<Item = (Arc<Path>, Arc<[Contents]>)>) -> Self {
        if self.details.values().any(|details| details.has_tests) {
            self.contents = contents.into_iter().filter(|(_, all)| !all.is_empty()).collect();
        }
        self
    }
}

impl Surroundings {
    pub fn definitions(&self, subject: Subject) -> impl Iterator<Item = &Definition> {
        self.others().filter(move |found| found.subject == subject)
    }

    pub fn definitions_of<'a>(&'a self, subject: Subject, name: &'a str) -> impl Iterator<Item = &'a Definition> {
        let all = &self.catalog.definitions;
        let from_first = &all[all.partition_point(|found| (found.subject, &*found.name) < (subject, name))..];
        let namesakes = from_first.iter().take_while(move |found| found.subject == subject && &*found.name == name);
        namesakes.filter(|found| found.path != self.path)
    }

    /// Whether it tells no more than having no surroundings would.
    pub fn is_empty(&self) -> bool {
        self.others().next().is_none() && self.other_details().next().is_none() && !self.is_whole()
    }

    /// Whether the two differ in nothing but the file's own definitions.
    pub fn looks_like(&self, other: &Self) -> bool {
        let has_tests = self.catalog.details.get(&self.path).is_some_and(|own| own.has_tests);
        self.is_whole() == other.is_whole()
            && (!has_tests || self.catalog.contents == other.catalog.contents)
            && self.others().eq(other.others())
            && self.other_details().eq(other.other_details())
    }

    fn others(&self) -> impl Iterator<Item = &Definition> {
        self.catalog.definitions.iter().filter(|found| found.path != self.path)
    }

    fn other_details(&self) -> impl Iterator<Item = (&Arc<Path>, &Arc<Details>)> {
        self.catalog.details.iter().filter(|(path, _)| **path != self.path)
    }

    fn details_of(&self, subject: Subject, id: &str) -> Option<&Details> {
        self.catalog.details.get(&self.nearest(self.definitions_of(subject, id))?.path).map(|details| &**details)
    }

    /// Of namesakes, the nearest in the folder tree is meant. If two are equally near, nothing is known.
    fn nearest<'d>(&self, namesakes: impl Iterator<Item = &'d Definition>) -> Option<&'d Definition> {
        namesakes.max_set_by_key(|found| closeness(&found.path, &self.path)).into_iter().exactly_one().ok()
    }

    /// Whether any file calls the process of this id.
    pub(crate) fn calls(&self, id: &str) -> bool {
        self.catalog.called.contains(id)
    }

    /// The messages or signals of other files that `name` may be a slip of, unless one of them has this very name.
    pub(crate) fn event_meant_by(&self, kind: Kind, name: &str) -> impl Iterator<Item = (&Arc<Path>, &NamedEvent)> {
        let named = move |name: Arc<str>| {
            let paths = self.catalog.events.get(&name).into_iter().flatten().filter(|path| **path != self.path);
            let events =
                paths.flat_map(|path| self.catalog.details[path].events.iter().map(move |event| (path, event)));
            events.filter(move |(_, event)| event.kind == kind && event.name == name)
        };
        let is_alone = named(name.into()).next().is_none();
        is_alone.then(|| self.catalog.event_slips.of(name)).into_iter().flatten().flat_map(named)
    }

    /// Whether every file near this one was read.
    pub(crate) fn is_whole(&self) -> bool {
        self.catalog.folders.iter().any(|folder| self.path.starts_with(folder))
    }

    /// The definition that `name` is almost certainly a slip of.
    pub(crate) fn meant_by(&self, subject: Subject, name: &str) -> Option<&Definition> {
        let mut near = self.catalog.slips.of(name).map(|index| &self.catalog.definitions[index]);
        near.find(|found| found.subject == subject && found.path != self.path)
    }
}

impl Outside for Surroundings {
    fn interface(&self, subject: Subject, id: &str) -> Option<&Interface> {
        self.details_of(subject, id)?.interfaces.iter().find(|(own, _)| **own == *id).map(|(_, interface)| interface)
    }
}

impl Neighbours for Surroundings {
    fn decision(&self, id: &str) -> Option<DecisionShape> {
        self.details_of(Subject::Decision, id)?
            .decisions
            .iter()
            .find(|(own, _)| **own == *id)
            .map(|(_, shape)| shape.clone())
    }

    fn form_in(&self, path: &str) -> Option<String> {
        let forms = self.definitions(Subject::Form).filter(|form| form.path.ends_with(path.trim_start_matches('/')));
        self.nearest(forms).map(|form| form.name.to_string())
    }

    fn is_called(&self, process: &str) -> bool {
        self.calls(process)
    }

    fn has_messages(&self, process: &str) -> bool {
        self.details_of(Subject::Process, process).is_some_and(|it| it.events.iter().any(|it| it.kind == Kind::Message))
    }

    fn throws(&self, process: &str) -> Option<bool> {
        self.interface(Subject::Process, process).map(|interface| !interface.throws.is_empty())
    }
}
