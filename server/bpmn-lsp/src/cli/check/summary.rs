//! The last words of `check` for people: what it found, what that means for deployment, and what fixes would do.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::AddAssign;

use bpmn_ide::{Safety, automatic_fix};
use bpmn_lint::{Finding, Severity};
use itertools::Itertools;

use super::printer::{Checked, Totals};
use crate::baseline;
use crate::cli::printable;
use crate::cli::report::count;

/// A rule floods a run if it has this many findings, and half of all that are as grave.
const FLOOD: usize = 10;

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
    /// How many errors and warnings the baseline accepts, and how many of its findings are gone.
    accepted: usize,
    mended: usize,
    /// How many of the findings that are shown have each code: among errors and warnings, and among the rest.
    by_code: [BTreeMap<String, usize>; 2],
    /// The codes for which an engine refuses a file. Turning them off would only put off the news.
    blockers: BTreeSet<String>,
}

impl Summary {
    pub(super) fn of(file: &Checked<'_>) -> Self {
        let (analysis, findings) = (file.analysis, &file.findings);
        let is_grave = |finding: &&Finding| finding.severity <= Severity::Warning;
        let codes = |grave| file.shown().filter(|it| is_grave(it) == grave).counts_by(|it| &*it.code);
        let fixes = findings.iter().filter_map(|finding| automatic_fix(analysis, finding, Safety::UnsafeToo));
        let engine = analysis.semantics().profile().engine;
        Self {
            infos: findings.iter().filter(|finding| finding.severity == Severity::Info).count(),
            engines: engine.map(|engine| engine.title).into_iter().collect(),
            refused: (analysis.findings().iter().any(|finding| finding.blocks_deploy)
                || analysis.silenced_blockers() > 0)
                .into(),
            fixed: file.fixes.len(),
            safely_fixable: fixes.clone().filter(|fix| fix.is_safe).count(),
            unsafely_fixable: fixes.filter(|fix| !fix.is_safe).count(),
            accepted: analysis.findings().iter().filter(is_grave).count()
                - findings.iter().copied().filter(is_grave).count(),
            mended: baseline::mended(analysis.findings(), &analysis.settings().accepted),
            by_code: [true, false]
                .map(|grave| codes(grave).into_iter().map(|(code, count)| (code.to_owned(), count)).collect()),
            blockers: findings
                .iter()
                .filter(|finding| finding.blocks_deploy)
                .map(|finding| finding.code.to_string())
                .collect(),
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
            (self.accepted > 0).then(|| format!("The baseline accepts {} more.", self.accepted)),
            (self.fixed > 0).then(|| format!("Applied {}.", count(self.fixed, "fix"))),
            of_files(self.refused, "would not deploy"),
            is_deployable.then(|| format!("No finding blocks deployment to {}.", self.engines.iter().join(" or "))),
            of_files(totals.unchecked, "could not be checked"),
            of_files(totals.unwritten, "could not be written"),
        ];
        let first_line = sentences.into_iter().flatten().join(" ");
        let mended = (self.mended > 0).then(|| {
            format!("The baseline has {} too many; --write-baseline renews it.", count(self.mended, "finding"))
        });
        [first_line]
            .into_iter()
            .chain(self.advice())
            .chain(self.flood())
            .chain(mended)
            .map(|line| line + "\n")
            .collect()
    }

    /// The setting that ends the findings of a rule which drowns the others.
    fn flood(&self) -> Option<String> {
        let (code, most, all) = self.by_code.iter().find_map(|counts| {
            let ((code, &most), all) = (counts.iter().max_by_key(|&(_, count)| count)?, counts.values().sum::<usize>());
            (most >= FLOOD && most * 2 >= all).then_some((code, most, all))
        })?;
        let remedy = match &**code {
            "c7/ttl-missing" | "dmn/ttl" => {
                "If your engine does not ask for it, put `enforce-ttl = false` at the top of bpmn-lsp.toml".to_owned()
            }
            _ if self.blockers.contains(code) || code.starts_with("xml/") => return None,
            _ => format!("To turn it off, put `\"{code}\" = \"off\"` under `[rules]` in bpmn-lsp.toml"),
        };
        Some(printable(&format!(
            "{code} has {most} of these {all} findings. {remedy}; --write-baseline accepts only today's."
        )))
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
        self.accepted += other.accepted;
        self.mended += other.mended;
        for (own, other) in self.by_code.iter_mut().zip(other.by_code) {
            other.into_iter().for_each(|(code, count)| *own.entry(code).or_default() += count);
        }
        self.blockers.extend(other.blockers);
    }
}
