//! Has the old and the new files played side by side, on all cores.

use std::fmt;

use anyhow::Result;
use bpmn_ide::migration::comparison::{Comparison, Pair, Played, Verdict};
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::Migrated;
use super::inputs::TestFile;
use crate::cli::report::count;

/// Adds the differences to `done`, and gives every case that was played.
pub(super) fn run(done: &mut [Migrated<'_>], related: &[Migrated<'_>], tests: &[TestFile]) -> Result<Vec<Played>> {
    let all = done.iter().map(|it| (it, true)).chain(related.iter().map(|it| (it, false)));
    let comparison = Comparison::new(all.map(|(Migrated { input, migration }, is_compared)| Pair {
        path: &input.key,
        old: &input.analysis,
        new: migration,
        is_compared,
    }));
    let cases = tests.iter().flat_map(|file| file.cases.iter().map(move |case| (&file.key, case))).collect_vec();
    let mut played: Vec<_> = cases.par_iter().filter_map(|(origin, case)| comparison.case(origin, case)).collect();
    played.par_extend(done.par_iter().flat_map_iter(|migrated| comparison.drafted(&migrated.input.key)));

    let differences = played
        .iter()
        .filter_map(|it| if let Verdict::Differs(how) = &it.verdict { Some((&it.path, how)) } else { None });
    let mut by_file = differences.into_group_map();
    for Migrated { input, migration } in done {
        if let Some(differences) = by_file.remove(&input.key) {
            migration.add_differences(differences.into_iter())?;
        }
    }
    Ok(played)
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Tally {
    test_cases: usize,
    drafted: usize,
    alike: usize,
    different: usize,
    different_on_odd_values: usize,
    undecided: usize,
}

impl Tally {
    pub(super) fn of(played: &[Played]) -> Self {
        let mut tally = Self::default();
        for case in played {
            *(if case.is_drafted { &mut tally.drafted } else { &mut tally.test_cases }) += 1;
            *match &case.verdict {
                Verdict::Alike => &mut tally.alike,
                Verdict::Undecided => &mut tally.undecided,
                Verdict::Differs(how) if how.needs_odd_values => &mut tally.different_on_odd_values,
                Verdict::Differs(_) => &mut tally.different,
            } += 1;
        }
        tally
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdicts = [
            (self.alike, "alike"),
            (self.different, "different"),
            (self.different_on_odd_values, "different on odd values"),
            (self.undecided, "undecided"),
        ];
        match verdicts.iter().filter(|(cases, _)| *cases > 0).map(|(cases, how)| format!("{cases} {how}")).join(", ") {
            verdicts if verdicts.is_empty() => f.write_str("Found no case to play old and new on"),
            verdicts => {
                let (own, drafted) = (count(self.test_cases, "test case"), count(self.drafted, "drafted case"));
                write!(f, "Played old and new on {own} and {drafted}: {verdicts}")
            }
        }
    }
}
