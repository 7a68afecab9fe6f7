//! Tells cheaply that two conditions never hold at once, which is true of most pairs in a large table.

use super::formula::Formula;
use super::search::Search;

/// With fewer conditions, searching each pair costs less.
const FEWEST: usize = 16;
/// The most pairs of a condition and a sample that are tried.
const MOST_TRIALS: usize = 4_000_000;

/// For each condition and variable, a bit for each sample with which the condition may hold.
pub(super) struct Reach(Vec<Vec<Vec<u64>>>);

impl Reach {
    pub(super) fn of(formulas: &[Formula], search: &mut Search<'_>) -> Self {
        let counts = search.sample_counts();
        if formulas.len() < FEWEST || formulas.len() * counts.iter().sum::<usize>() > MOST_TRIALS {
            return Self(Vec::new());
        }
        let mut bits = |formula, (variable, &count): (usize, &usize)| {
            let mut words = vec![0; count.div_ceil(64)];
            for sample in (0..count).filter(|&sample| search.may_hold(formula, variable, sample)) {
                words[sample / 64] |= 1 << (sample % 64);
            }
            words
        };
        Self(formulas.iter().map(|formula| counts.iter().enumerate().map(|it| bits(formula, it)).collect()).collect())
    }

    /// False only if the two surely exclude each other.
    pub(super) fn may_meet(&self, one: usize, other: usize) -> bool {
        let (Some(one), Some(other)) = (self.0.get(one), self.0.get(other)) else { return true };
        let share_a_sample = |(one, other): (&Vec<u64>, &Vec<u64>)| {
            one.is_empty() || one.iter().zip(other).any(|(one, other)| one & other != 0)
        };
        one.iter().zip(other).all(share_a_sample)
    }
}
