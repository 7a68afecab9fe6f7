//! Which values a list of conditions covers: those of a gateway's flows, or of a decision table's rules.
//!
//! A condition becomes a formula of `and`, `or` and `not` over comparisons of one variable with a constant. Any other
//! part is opaque, and may be true or false. The constants cut a variable's values into classes that no formula can tell
//! apart, so one sample of each class is enough: for `x < 10` and `x > 10`, the samples are 9, 10 and 11.
//!
//! Each question is a search for samples that meet some goals. A gap wants every condition false, whatever the opaque
//! parts are; here it finds `x = 10`. A branch is dead if no samples make it true and all earlier ones false, even with
//! the opaque parts in its favour. So an opaque part can hide a finding, but never cause one.
//!
//! A variable counts as not null in gaps and overlaps. A branch that tests for null is not dead for that.

mod formula;
mod reach;
mod samples;
mod search;

use std::fmt;

use formula::{Formula, Reader, Variable};
use reach::Reach;
use search::{Goal, Search};

use crate::{Surroundings, Tree, Type, Value};

/// Conditions in the order in which the engine tries them.
pub struct Conditions<'a> {
    surroundings: &'a Surroundings<'a>,
    formulas: Vec<Formula>,
    variables: Vec<Variable>,
    /// What the values of an example must meet.
    limits: Vec<Formula>,
}

/// What a search came to.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer<T> {
    Found(T),
    ThereIsNone,
    /// It depends on an opaque part, or the search ran out of steps.
    CannotTell,
}

/// Values of the variables that matter. It prints as `amount = 10, vip = false`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Example {
    /// By path, such as `order.total`.
    pub values: Vec<(String, Value)>,
    /// False if it needs a value that the variable may never have: one with more decimals than the limits around it,
    /// a negative one where no limit is, or one beyond those that the conditions list with `=`.
    pub is_plausible: bool,
}

/// Two conditions that can hold at once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overlap {
    pub earlier: usize,
    pub later: usize,
    pub example: Example,
}

/// A condition that is never the first to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dead {
    pub index: usize,
    /// False if it can hold, but only where an earlier one does.
    pub never_holds: bool,
}

impl<'a> Conditions<'a> {
    /// The known texts of a string are taken as all that it can hold.
    pub fn new(surroundings: &'a Surroundings<'a>) -> Self {
        Self { surroundings, formulas: Vec::new(), variables: Vec::new(), limits: Vec::new() }
    }

    /// Adds a condition in FEEL or JUEL.
    pub fn push(&mut self, condition: &Tree) {
        let formula = Reader::new(condition, self.surroundings, &mut self.variables).condition();
        self.formulas.push(formula);
    }

    /// Adds a rule of a decision table: for each column a name, the type of its input, and the unary tests.
    pub fn push_rule<'t>(&mut self, cells: impl IntoIterator<Item = (&'t str, &'t Type, &'t Tree)>) {
        let cell = |(name, of, tests)| Reader::new(tests, self.surroundings, &mut self.variables).cell(name, of);
        let formula = Formula::All(cells.into_iter().map(cell).collect());
        self.formulas.push(formula);
    }

    /// Takes only the values that pass `tests` as examples for a column of the rules.
    pub fn limit_to(&mut self, column: &str, of: &Type, tests: &Tree) {
        let formula = Reader::new(tests, self.surroundings, &mut self.variables).cell(column, of);
        self.limits.push(formula);
    }

    /// Takes a column of the rules so far to hold no fractions.
    pub fn limit_to_whole_numbers(&mut self, column: &str) {
        self.variables.iter_mut().filter(|variable| variable.path == column).for_each(|it| it.is_whole = true);
    }

    /// Adds a flow without a condition.
    pub fn push_always(&mut self) {
        self.formulas.push(Formula::Constant(true));
    }

    /// Adds a condition that cannot be read, such as a script.
    pub fn push_opaque(&mut self) {
        self.formulas.push(Formula::Opaque);
    }

    /// Values for which no condition holds.
    pub fn gap(&self) -> Answer<Example> {
        self.example(self.formulas.iter().map(|formula| (formula, false)).collect())
    }

    /// Values for which this condition is the first to hold.
    pub fn example_for(&self, index: usize) -> Answer<Example> {
        self.example(self.holding_without(index, 0..index))
    }

    /// For each condition, the first earlier one that surely overlaps it.
    pub fn overlaps(&self) -> Vec<Overlap> {
        self.overlaps_where(|_, _| true)
    }

    /// The same among the pairs, earlier and later, for which an overlap `matters`.
    pub fn overlaps_where(&self, matters: impl Fn(usize, usize) -> bool) -> Vec<Overlap> {
        let mut search = Search::new(&self.variables);
        let reach = Reach::of(&self.formulas, &mut search);
        let mut overlap = |earlier: usize, later: usize| {
            if !reach.may_meet(earlier, later) || !matters(earlier, later) {
                return None;
            }
            let goals = self.within_limits(&[earlier, later].map(|index| (&self.formulas[index], true)));
            let Answer::Found(example) = search.example(&goals) else { return None };
            Some(Overlap { earlier, later, example })
        };
        (1..self.formulas.len()).filter_map(|later| (0..later).find_map(|earlier| overlap(earlier, later))).collect()
    }

    /// The conditions that are surely never the first to hold.
    pub fn dead(&self) -> Vec<Dead> {
        self.dead_where(|_, _| true)
    }

    /// The same if a condition gives way only to those that it `loses_to`, which is asked of earlier and later.
    pub fn dead_where(&self, loses_to: impl Fn(usize, usize) -> bool) -> Vec<Dead> {
        let mut search = Search::new(&self.variables);
        let reach = Reach::of(&self.formulas, &mut search);
        let dead = |index| {
            let rivals = (0..index).filter(|&earlier| loses_to(earlier, index) && reach.may_meet(earlier, index));
            let goals = self.holding_without(index, rivals);
            search
                .is_impossible(&goals, true)
                .then(|| Dead { index, never_holds: search.is_impossible(&goals[..1], true) })
        };
        (0..self.formulas.len()).filter_map(dead).collect()
    }

    fn holding_without(&self, index: usize, others: impl Iterator<Item = usize>) -> Vec<(&Formula, bool)> {
        let others = others.map(|other| (&self.formulas[other], false));
        std::iter::once((&self.formulas[index], true)).chain(others).collect()
    }

    fn within_limits<'f>(&'f self, wanted: &[(&'f Formula, bool)]) -> Vec<Goal<'f>> {
        let limits = self.limits.iter().map(|limit| (limit, true));
        wanted.iter().copied().chain(limits).map(|(formula, truth)| Goal::surely(formula, truth)).collect()
    }

    fn example(&self, wanted: Vec<(&Formula, bool)>) -> Answer<Example> {
        let mut search = Search::new(&self.variables);
        match search.example(&self.within_limits(&wanted)) {
            Answer::ThereIsNone if !search.is_impossible(&wanted, false) => Answer::CannotTell,
            answer => answer,
        }
    }
}

impl fmt::Display for Example {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let values: Vec<_> = self.values.iter().map(|(path, value)| format!("{path} = {value:#}")).collect();
        f.write_str(&values.join(", "))
    }
}
