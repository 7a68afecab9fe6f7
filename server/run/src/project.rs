//! The files that a run can draw on, and which of them a name means.

use std::path::Path;
use std::sync::{Arc, LazyLock, OnceLock};

use bpmn_decision::Decisions;
use bpmn_decision::Dialect::{Camunda7, Camunda8};
use bpmn_model::{Kind, Model};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Engine, Profile, closeness};
use bpmn_syntax::{ColumnUnit, LineIndex};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::Node;
use crate::dialect::{self, Dialect};

pub struct Project {
    at_hand: Indexed,
    others: LazyLock<Indexed, Box<dyn FnOnce() -> Indexed + Send>>,
}

#[derive(Default)]
#[non_exhaustive]
pub struct Files {
    pub processes: Vec<ProcessFile>,
    pub decisions: Vec<DecisionFile>,
    /// The ids of the forms.
    pub forms: Vec<String>,
}

#[non_exhaustive]
pub struct ProcessFile {
    pub path: Arc<Path>,
    pub model: Arc<Model>,
    pub profile: Profile,
}

#[non_exhaustive]
pub struct DecisionFile {
    pub path: Arc<Path>,
    pub decisions: Decisions,
    text: Arc<str>,
    /// A file that names no engine is read by that of its caller.
    for_camunda_7: OnceLock<Decisions>,
}

struct Indexed {
    files: Files,
    /// The files that have a process of this id.
    by_process: FxHashMap<String, Vec<usize>>,
}

impl Project {
    /// `others` is called when a name is first looked for outside its own file. Of two files with one path, the one at
    /// hand counts.
    pub fn new(at_hand: Files, others: impl FnOnce() -> Files + Send + 'static) -> Self {
        let paths =
            at_hand.processes.iter().map(|file| &file.path).chain(at_hand.decisions.iter().map(|file| &file.path));
        let paths = paths.cloned().collect_vec();
        let others = move || {
            let mut files = others();
            files.processes.retain(|file| !paths.contains(&file.path));
            files.decisions.retain(|file| !paths.contains(&file.path));
            Indexed::new(files)
        };
        Self { at_hand: Indexed::new(at_hand), others: LazyLock::new(Box::new(others)) }
    }

    /// A project of these files alone.
    pub fn of(files: Files) -> Self {
        Self::new(files, Files::default)
    }

    pub fn at_hand(&self) -> &Files {
        &self.at_hand.files
    }

    /// The processes of this id that lie nearest to `origin`, and then to their caller. More than one is a tie.
    pub fn processes<'p>(&'p self, id: &str, origin: &Path, caller: Option<&'p ProcessFile>) -> Vec<Node<'p>> {
        let in_origin = || self.at_hand().processes.iter().find(|file| *file.path == *origin)?.process(id);
        if let Some(own) = caller.map_or_else(in_origin, |file| file.process(id).filter(|own| own.is_playable())) {
            return vec![own];
        }
        let files = self
            .parts()
            .flat_map(|part| part.by_process.get(id).into_iter().flatten().map(|&index| &part.files.processes[index]));
        files.filter_map(|file| file.process(id)).max_set_by_key(|process| {
            let is_alike = caller.is_none_or(|caller| caller.profile.engine == process.file.profile.engine);
            (process.is_executable(), is_alike, nearness(&process.file.path, origin, caller))
        })
    }

    /// The same for decisions.
    pub fn decisions(&self, id: &str, origin: &Path, caller: Option<&ProcessFile>) -> Vec<&DecisionFile> {
        if let Some(own) = self.at_hand().decisions.iter().find(|file| *file.path == *origin && file.has(id)) {
            return vec![own];
        }
        let files = self.parts().flat_map(|part| &part.files.decisions).filter(|file| file.has(id));
        files.max_set_by_key(|file| nearness(&file.path, origin, caller))
    }

    pub(crate) fn has_form(&self, id: &str) -> bool {
        self.parts().flat_map(|part| &part.files.forms).any(|form| form == id)
    }

    pub fn process_files(&self) -> impl Iterator<Item = &ProcessFile> {
        self.parts().flat_map(|part| &part.files.processes)
    }

    fn parts(&self) -> impl Iterator<Item = &Indexed> {
        std::iter::once(&self.at_hand).chain(std::iter::once_with(|| &*self.others))
    }
}

fn nearness(path: &Path, origin: &Path, caller: Option<&ProcessFile>) -> (usize, usize) {
    (closeness(path, origin), caller.map_or(0, |caller| closeness(path, &caller.path)))
}

impl Extend<Self> for Files {
    fn extend<I: IntoIterator<Item = Self>>(&mut self, others: I) {
        for other in others {
            self.processes.extend(other.processes);
            self.decisions.extend(other.decisions);
            self.forms.extend(other.forms);
        }
    }
}

impl Indexed {
    fn new(files: Files) -> Self {
        let mut by_process = FxHashMap::<_, Vec<_>>::default();
        for (index, file) in files.processes.iter().enumerate() {
            for id in file.processes().filter_map(|process| process.id()) {
                by_process.entry(id.to_owned()).or_default().push(index);
            }
        }
        Self { files, by_process }
    }
}

impl ProcessFile {
    pub fn new(path: Arc<Path>, model: Arc<Model>, profile: Profile) -> Self {
        Self { path, model, profile }
    }

    pub fn processes(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        self.model.all(Kind::Process).map(|element| Node { file: self, element })
    }

    pub fn process(&self, id: &str) -> Option<Node<'_>> {
        self.processes().find(|process| process.id() == Some(id))
    }

    /// The process that a user means who names only the file: an executable one, and of those one that the file does
    /// not call and that no message of another pool starts.
    pub fn main_process(&self) -> Option<Node<'_>> {
        let calls = self.model.calls();
        let rank = |process: &Node<'_>| {
            let is_called = calls.iter().any(|call| Some(call.name) == process.id());
            let has_plain_start = process.nodes().any(|node| node.is(Kind::StartEvent) && node.trigger().is_none());
            (!process.is_executable(), is_called, !has_plain_start)
        };
        self.processes().filter(|process| process.nodes().next().is_some()).min_by_key(rank)
    }

    /// The process with this id, or without one the main process.
    pub fn chosen_process(&self, id: Option<&str>) -> Result<Node<'_>, String> {
        let Some(id) = id else {
            return self.main_process().ok_or_else(|| format!("{} has no process to play", self.name()));
        };
        let ids = || self.processes().map(Node::id_or_empty).join("`, `");
        self.process(id).ok_or_else(|| format!("{} has no process `{id}`; it has `{}`", self.name(), ids()))
    }

    /// Why no engine would read the file. The parser's guess at what broken XML means is not played.
    pub fn fault(&self) -> Option<String> {
        let error = self.model.document().errors().first()?;
        let line = LineIndex::new(self.model.text()).position(error.range.start(), ColumnUnit::Utf8).line + 1;
        Some(format!("{} is not well-formed in line {line}: {}", self.name(), error.fault))
    }

    /// The last part of its path.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().display().to_string()
    }

    pub(crate) fn dialect(&self) -> &'static dyn Dialect {
        dialect::of(self.profile)
    }
}

impl DecisionFile {
    /// Without an `engine`, the text tells.
    pub fn new(path: Arc<Path>, text: Arc<str>, engine: Option<&Engine>) -> Self {
        let dialect = engine.map(|engine| if *engine == CAMUNDA_8 { Camunda8 } else { Camunda7 });
        Self { path, decisions: Decisions::parse_for(&text, dialect), text, for_camunda_7: OnceLock::new() }
    }

    pub(crate) fn as_read_by(&self, caller: Option<&ProcessFile>) -> &Decisions {
        match self.decisions.dialect.is_none() && caller.is_some_and(|caller| caller.profile.is(&CAMUNDA_7)) {
            true => self.for_camunda_7.get_or_init(|| Decisions::parse_for(&self.text, Some(Camunda7))),
            false => &self.decisions,
        }
    }

    fn has(&self, id: &str) -> bool {
        self.decisions.ids().any(|own| own == id)
    }
}
