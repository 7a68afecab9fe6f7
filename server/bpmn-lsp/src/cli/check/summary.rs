//! The last words of `check` for people: what it found, what that means for deployment, and what fixes would do.

use std::collections::BTreeSet;
use std::ops::AddAssign;

use bpmn_ide::{Safety, automatic_fix};
use bpmn_lint::Severity;
use itertools::Itertools;

use super::printer::{Checked, Totals};

#[derive(Default)]
pub(super) struct Summary {
    infos: usize,
    engines: BTreeSet<&'static str>,
    /// How many files their engine would refuse.
    refused: usize,
    fixed: usize,
    /// How many findings `--fix` would take on, and how many more with `--unsafe-fixes`.
    safely_fixable: usize,
    unsafely_fixable: usize,
}

impl Summary {
    pub(super) fn of(file: &Checked<'_>) -> Self {
        let (analysis, findings) = (file.analysis, file.analysis.findings());
        let fixes = findings.iter().filter_map(|finding| automatic_fix(analysis, finding, Safety::UnsafeToo));
        let engine = analysis.semantics().profile().engine;
        Self {
            infos: findings.iter().filter(|finding| finding.severity == Severity::Info).count(),
            engines: engine.map(|engine| engine.title).into_iter().collect(),
            refused: findings.iter().any(|finding| finding.blocks_deploy).into(),
            fixed: file.fixes.len(),
            safely_fixable: fixes.clone().filter(|fix| fix.is_safe).count(),
            unsafely_fixable: fixes.filter(|fix| !fix.is_safe).count(),
        }
    }

    pub(super) fn in_words(&self, totals: &Totals) -> String {
        let infos = (self.infos > 0).then(|| count(self.infos, "info"));
        let found =
            [count(totals.errors, "error"), count(totals.warnings, "warning")].into_iter().chain(infos).join(", ");
        let of_files = |number, what| (number > 0).then(|| format!("{} {what}.", count(number, "file")));
        let is_deployable = self.refused == 0 && !self.engines.is_empty();
        let sentences = [
            Some(format!("Checked {}: {found}.", count(totals.files, "file"))),
            (self.fixed > 0).then(|| format!("Applied {}.", count(self.fixed, "fix"))),
            of_files(self.refused, "would not deploy"),
            is_deployable.then(|| format!("No finding blocks deployment to {}.", self.engines.iter().join(" or "))),
            of_files(totals.unchecked, "could not be checked"),
            of_files(totals.unwritten, "could not be written"),
        ];
        let first_line = sentences.into_iter().flatten().join(" ");
        [first_line].into_iter().chain(self.advice()).map(|line| line + "\n").collect()
    }

    fn advice(&self) -> Option<String> {
        let findings = |number| count(number, "finding");
        Some(match (self.safely_fixable, self.unsafely_fixable) {
            (0, 0) => return None,
            (safe, 0) => format!("--fix has a safe fix for {}.", findings(safe)),
            (0, more) => format!("--fix --unsafe-fixes has a fix for {}; see it first with --diff.", findings(more)),
            (safe, more) => {
                format!("--fix has a safe fix for {}, and with --unsafe-fixes a fix for {more} more.", findings(safe))
            }
        })
    }
}

impl AddAssign for Summary {
    fn add_assign(&mut self, other: Self) {
        self.infos += other.infos;
        self.engines.extend(other.engines);
        self.refused += other.refused;
        self.fixed += other.fixed;
        self.safely_fixable += other.safely_fixable;
        self.unsafely_fixable += other.unsafely_fixable;
    }
}

fn count(number: usize, noun: &str) -> String {
    let ending = if noun.ends_with('x') { "es" } else { "s" };
    match number {
        0 => format!("no {noun}{ending}"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}{ending}"),
    }
}
