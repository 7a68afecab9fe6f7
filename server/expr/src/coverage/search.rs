//! Looks for samples that meet goals. It picks a sample only for a variable that some goal is waiting for.

use super::formula::{Formula, Variable};
use super::samples::{Sample, samples};
use super::{Answer, Example};
use crate::feel::operators;
use crate::value::Value;

/// The most parts of formulas that one question may look at.
const STEPS: usize = 500_000;

/// A formula that is to come out as `truth`.
pub(super) struct Goal<'f> {
    formula: &'f Formula,
    truth: bool,
    /// Whether it must do so whatever its opaque parts are, or only may.
    is_sure: bool,
}

impl<'f> Goal<'f> {
    pub(super) fn surely(formula: &'f Formula, truth: bool) -> Self {
        Self { formula, truth, is_sure: true }
    }
}

pub(super) struct Search<'v> {
    variables: &'v [Variable],
    samples: Vec<Option<Vec<Sample>>>,
    /// For each variable, the index of its sample.
    picked: Vec<Option<usize>>,
    steps_left: usize,
}

/// Why a formula has no truth yet: it needs a sample for this variable.
struct Waits(usize);

impl<'v> Search<'v> {
    pub(super) fn new(variables: &'v [Variable]) -> Self {
        let samples = variables.iter().map(samples).collect();
        Self { variables, samples, picked: vec![None; variables.len()], steps_left: STEPS }
    }

    /// It prefers plausible samples, and never takes null.
    pub(super) fn example(&mut self, goals: &[Goal<'_>]) -> Answer<Example> {
        let is_plausible = match self.solve(goals, |sample| sample.is_plausible && sample.value != Value::Null) {
            Some(true) => true,
            Some(false) => match self.solve(goals, |sample| sample.value != Value::Null) {
                Some(true) => false,
                Some(false) => return Answer::ThereIsNone,
                None => return Answer::CannotTell,
            },
            None => return Answer::CannotTell,
        };
        let value = |(index, variable): (usize, &Variable)| Some((variable.path.clone(), self.value(index)?.clone()));
        Answer::Found(Example { values: self.variables.iter().enumerate().filter_map(value).collect(), is_plausible })
    }

    /// Whether the formulas can never have these truths at once, even with the opaque parts in their favour.
    pub(super) fn is_impossible(&mut self, wanted: &[(&Formula, bool)], may_be_null: bool) -> bool {
        let goals: Vec<_> = wanted.iter().map(|&(formula, truth)| Goal { formula, truth, is_sure: false }).collect();
        self.solve(&goals, |sample| may_be_null || sample.value != Value::Null) == Some(false)
    }

    /// How many samples each variable has.
    pub(super) fn sample_counts(&self) -> Vec<usize> {
        self.samples.iter().map(|samples| samples.as_ref().map_or(0, Vec::len)).collect()
    }

    /// Whether the formula may hold with this sample, whatever the other variables are. It takes none of the steps.
    pub(super) fn may_hold(&mut self, formula: &Formula, variable: usize, sample: usize) -> bool {
        let steps_left = self.steps_left;
        self.picked[variable] = Some(sample);
        let truth = self.truth(formula, true);
        (self.picked[variable], self.steps_left) = (None, steps_left);
        truth.unwrap_or(true)
    }

    /// `None` if the steps run out. On success the samples stay picked.
    fn solve(&mut self, goals: &[Goal<'_>], allows: impl Fn(&Sample) -> bool) -> Option<bool> {
        self.steps_left = self.steps_left.checked_sub(self.picked.len())?;
        self.picked.fill(None);
        let mut order = Vec::new();
        while self.steps_left > 0 {
            match self.are_met(goals) {
                Ok(true) => return Some(true),
                Ok(false) => {}
                Err(Waits(variable)) => order.push(variable),
            }
            // The variable that was picked last moves to its next sample. One that has none left is given up.
            loop {
                let Some(&variable) = order.last() else { return Some(false) };
                let (samples, next) =
                    (self.samples[variable].as_deref()?, self.picked[variable].map_or(0, |at| at + 1));
                self.picked[variable] = (next..samples.len()).find(|&at| allows(&samples[at]));
                if self.picked[variable].is_some() {
                    break;
                }
                order.pop();
            }
        }
        None
    }

    fn are_met(&mut self, goals: &[Goal<'_>]) -> Result<bool, Waits> {
        all(goals.iter().map(|goal| self.truth(goal.formula, goal.truth != goal.is_sure).map(|it| it == goal.truth)))
    }

    /// An opaque part counts as `opaque`, and as the opposite under a `not`, so that all of them pull one way.
    fn truth(&mut self, formula: &Formula, opaque: bool) -> Result<bool, Waits> {
        self.steps_left = self.steps_left.saturating_sub(1);
        match formula {
            Formula::Constant(truth) => Ok(*truth),
            Formula::Opaque => Ok(opaque),
            Formula::Not(inner) => self.truth(inner, !opaque).map(|truth| !truth),
            Formula::All(parts) => all(parts.iter().map(|part| self.truth(part, opaque))),
            Formula::Any(parts) => all(parts.iter().map(|part| self.truth(part, opaque).map(|it| !it))).map(|it| !it),
            Formula::Compare { variable, .. } if self.samples[*variable].is_none() => Ok(opaque),
            Formula::Compare { variable, comparison, constant } => {
                match self.value(*variable).ok_or(Waits(*variable))? {
                    // The two languages disagree on `null < 1` and on `not(null)`.
                    Value::Null if !comparison.is_equality() || constant.as_bool().is_some() => Ok(opaque),
                    value => Ok(operators::compare(value, *comparison, constant).unwrap_or(opaque)),
                }
            }
        }
    }

    fn value(&self, variable: usize) -> Option<&Value> {
        Some(&self.samples[variable].as_ref()?[self.picked[variable]?].value)
    }
}

/// One false part decides, even while others wait.
fn all(parts: impl Iterator<Item = Result<bool, Waits>>) -> Result<bool, Waits> {
    let mut result = Ok(true);
    for part in parts {
        match part {
            Ok(false) => return Ok(false),
            part => result = result.and(part),
        }
    }
    result
}
