//! Counts what a test saw on each engine, and keeps the models that show a fault.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use bpmn_ide::Analysis;
use bpmn_semantics::Engine;
use bpmn_walks::step::to_bytes;

use crate::oracle::Answer;
use crate::subject::Subject;

pub(crate) struct Tally {
    folder: PathBuf,
    /// For each of [`Engine::ALL`].
    counts: BTreeMap<&'static str, [usize; Engine::ALL.len()]>,
    faults: Vec<String>,
}

/// Two versions of a model, and what led from one to the other.
pub(crate) struct Change<'a> {
    pub(crate) subject: &'a Subject,
    pub(crate) before: &'a Analysis,
    pub(crate) after: &'a Analysis,
    pub(crate) cause: &'a str,
}

impl Tally {
    pub(crate) fn new(test: &str) -> Self {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("engines").join(test);
        fs::remove_dir_all(&folder).ok();
        fs::create_dir_all(&folder).unwrap();
        Self { folder, counts: BTreeMap::new(), faults: Vec::new() }
    }

    pub(crate) fn count(&mut self, subject: &Subject, row: &'static str) {
        let column = Engine::ALL.iter().position(|&engine| engine == subject.engine).unwrap();
        self.counts.entry(row).or_default()[column] += 1;
    }

    /// Whether the changed model deploys. A refusal is a fault.
    pub(crate) fn must_deploy(&mut self, change: &Change<'_>, row: &'static str) -> bool {
        match change.subject.deploy(change.after) {
            Answer::Valid(_) => {
                self.count(change.subject, row);
                return true;
            }
            Answer::Invalid(reason) => self.fault(change, &format!("the engine refuses it: {reason}")),
            Answer::Withheld => self.count(change.subject, "no verdict, as deployment evaluates an expression"),
        }
        false
    }

    pub(crate) fn fault(&mut self, change: &Change<'_>, fault: &str) {
        let (number, Change { subject, cause, .. }) = (self.faults.len() + 1, change);
        for (side, version) in [("before", change.before), ("after", change.after)] {
            fs::write(self.folder.join(format!("{number}-{side}.bpmn")), to_bytes(version.text())).unwrap();
        }
        self.count(subject, "faults");
        self.faults.push(format!("{number}. {} on {:?}, after {cause}: {fault}", subject.name, subject.engine));
    }

    /// Prints the counts, and fails if there is a fault or if `row` shows that an engine was never asked.
    pub(crate) fn finish(self, row: &str) {
        let rows = self
            .counts
            .iter()
            .map(|(row, counts)| format!("{}  {row}\n", counts.map(|it| format!("{it:>9}")).concat()));
        let heading: String = Engine::ALL.iter().map(|engine| format!("{:>9}", engine.name)).collect();
        println!("\n{heading}\n{}", rows.collect::<String>());
        assert!(self.faults.is_empty(), "{}\nThe models are in {}", self.faults.join("\n"), self.folder.display());
        assert!(self.counts.get(row).is_some_and(|counts| !counts.contains(&0)), "An engine has no case of: {row}");
    }
}
