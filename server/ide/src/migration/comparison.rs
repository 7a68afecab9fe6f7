//! Plays the old and the new files side by side, and tells where they diverge.
//!
//! A *case* is one of the project's test cases, or one that is drafted for the old model. Its actions are done to the
//! old run and mirrored on the new one, and its assertions are not looked at. After each action the two runs must have
//! taken the same flows, wait for the same things, and hold the same variables.

mod decisions;
mod mirror;
mod observation;

use std::path::Path;
use std::sync::Arc;

use bpmn_edit::{FixOp, text_edits};
use bpmn_lint::Settings;
use bpmn_model::{Element, Kind, Model};
use bpmn_run::cases::Case;
use bpmn_run::{Files, Node, ProcessFile, Project, draft};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Choice};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Migration, Topic};
use crate::Analysis;
use crate::runs::add_file;

/// What every message is correlated by. The old cases know no keys, so those are not put to the test.
const KEY: &str = "key";

/// One file, before and after.
#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub path: &'a Arc<Path>,
    pub old: &'a Analysis,
    pub new: &'a Migration,
    /// False for a file that is only there to be called.
    pub is_compared: bool,
}

pub struct Comparison {
    old: Project,
    new: Project,
    compared: FxHashSet<Arc<Path>>,
    /// By file, the elements with a task that keeps them from running as they should.
    unfinished: FxHashMap<Arc<Path>, FxHashSet<String>>,
}

/// A case that has been played on both sides.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Played {
    /// The file that it counts for.
    pub path: Arc<Path>,
    pub is_drafted: bool,
    pub verdict: Verdict,
}

#[derive(Debug, Clone)]
pub enum Verdict {
    Alike,
    /// An open task, or code that the runner lacks, keeps it from being played to its end on both sides.
    Undecided,
    Differs(Difference),
}

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Difference {
    pub element: Option<String>,
    pub message: String,
    /// Whether a drafted case has met an expression with a value that is missing or of another type. The changes have
    /// warned of that already, so it is no task.
    pub needs_odd_values: bool,
}

impl Comparison {
    pub fn new<'a>(pairs: impl IntoIterator<Item = Pair<'a>>) -> Self {
        let (mut old, mut new) = (Files::default(), Files::default());
        let (mut compared, mut unfinished) = (FxHashSet::default(), FxHashMap::default());
        for pair @ Pair { path, .. } in pairs {
            let mut settings = Settings::default();
            settings.choose(Choice::Engine(if pair.new.was_old { &CAMUNDA_7 } else { &CAMUNDA_8 }));
            add_file(&mut old, Arc::clone(path), &with_one_key(&pair.old.with_settings(Arc::new(settings))));
            add_file(&mut new, Arc::clone(path), &with_one_key(&pair.new.analysis));
            compared.extend((pair.is_compared && pair.new.was_old).then(|| Arc::clone(path)));
            unfinished.insert(Arc::clone(path), unfinished_in(pair.new));
        }
        Self { old: Project::of(old), new: Project::of(new), compared, unfinished }
    }

    /// Plays cases that together reach the flows of the file's processes, or the rules of its decisions.
    pub fn drafted(&self, path: &Arc<Path>) -> Vec<Played> {
        if !self.compared.contains(path) {
            return Vec::new();
        }
        let files = self.old.at_hand().processes.iter().filter(|file| file.path == *path);
        let processes = files.flat_map(ProcessFile::processes).filter(|process| process.is_executable());
        let cases = processes.filter_map(|process| draft::draft(&self.old, process, &[]).ok()).flat_map(|it| it.cases);
        let verdicts = cases.map(|case| mirror::play(self, path, &case, true).map_or(Verdict::Undecided, |it| it.1));
        let played = |verdict| Played { path: Arc::clone(path), is_drafted: true, verdict };
        verdicts.chain(decisions::compare(self, path)).map(played).collect()
    }

    /// Plays a case of the test file `origin`, if it reaches a file that is compared.
    pub fn case(&self, origin: &Arc<Path>, case: &Case) -> Option<Played> {
        let (path, verdict) = mirror::play(self, origin, case, false)?;
        Some(Played { path, is_drafted: false, verdict })
    }

    fn is_unfinished(&self, path: &Path, id: &str) -> bool {
        self.unfinished.get(path).is_some_and(|ids| ids.contains(id))
    }

    /// The id of a node on either side, unless the migration has had to make it up.
    fn shared_id<'p>(&self, node: Node<'p>) -> Option<&'p str> {
        self.old_node(node).and(node.element.id())
    }

    fn old_node(&self, node: Node<'_>) -> Option<Element<'_>> {
        let old = self.old.at_hand().processes.iter().find(|file| file.path == node.file.path)?;
        old.model.by_id(node.element.id()?)
    }
}

/// A job stands in for Java code and for a script task on both sides, so those tasks are no obstacle.
fn unfinished_in(migration: &Migration) -> FxHashSet<String> {
    let model = migration.analysis.model();
    let hinders = |id: &str, topic| match topic {
        Topic::Expression | Topic::Model | Topic::Decision => true,
        Topic::Script => model.by_id(id).is_none_or(|element| !element.is(Kind::ScriptTask)),
        Topic::Code => model.by_id(id).is_some_and(|element| element.is(Kind::CallActivity)),
        _ => false,
    };
    migration.tasks.iter().filter_map(|task| task.element.clone().filter(|id| hinders(id, task.topic))).collect()
}

fn with_one_key(analysis: &Analysis) -> Analysis {
    let model: &Model = analysis.model();
    let set = |subscription: Element<'_>| FixOp::SetAttribute {
        element: subscription.key(),
        name: "correlationKey".into(),
        value: format!("=\"{KEY}\""),
    };
    match text_edits(model, &Vec::from_iter(model.all(Kind::ZeebeSubscription).map(set))) {
        Ok(edits) if !edits.is_empty() => analysis.with_model(Arc::new(model.edited(&edits))),
        _ => analysis.unchecked(),
    }
}
