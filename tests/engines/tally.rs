//! Counts what a test saw on each engine, and keeps the models that show a fault.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use bpmn_ide::Analysis;
use bpmn_semantics::CAMUNDA_8;
use bpmn_walks::step::to_bytes;

use crate::oracle::Answer;
use crate::subject::Subject;

pub(crate) struct Tally {
    folder: PathBuf,
    /// For Camunda 7 and 8.
    counts: BTreeMap<&'static str, [usize; 2]>,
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
        self.counts.entry(row).or_default()[usize::from(subject.engine == &CAMUNDA_8)] += 1;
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
        let rows = self.counts.iter().map(|(row, [c7, c8])| format!("{c7:>6} {c8:>6}  {row}\n"));
        println!("\n{:>6} {:>6}\n{}", "c7", "c8", rows.collect::<String>());
        assert!(self.faults.is_empty(), "{}\nThe models are in {}", self.faults.join("\n"), self.folder.display());
        assert!(self.counts.get(row).is_some_and(|counts| !counts.contains(&0)), "An engine has no case of: {row}");
    }
}
