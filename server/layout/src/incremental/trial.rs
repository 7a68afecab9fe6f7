//! Chooses between ways to make a change, by making each on a copy and measuring the result.

use super::canvas::Canvas;
use crate::metrics::{self, Problem, ProblemKind};
use crate::{Item, Segment};

/// The most options that are tried for one decision.
const TRIALS: usize = 8;
/// What any placement costs at the least, so that an option can be ruled out untried.
const LEAST_COST: f64 = 60.0;

pub(crate) const HARD_DEFECT: f64 = 10_000.0;
pub(crate) const CROSSING: f64 = 600.0;
const BEND: f64 = 60.0;
/// The cost of moving any node at all, and the further cost of moving all of them.
const DISTURBANCE: (f64, f64) = (80.0, 400.0);

/// A change that was made on a copy.
pub(crate) struct Trial {
    pub(crate) canvas: Canvas,
    /// The price of the problems that the drawing did not have before the edit.
    pub(crate) defects: f64,
    pub(crate) problems: Vec<Problem>,
}

impl Canvas {
    /// Applies the cheapest of `options`. Each comes with a penalty, and `apply` may name a further cost.
    pub(crate) fn choose<T>(&mut self, mut options: Vec<(f64, T)>, apply: impl Fn(&mut Self, T) -> f64) {
        options.sort_by(|a, b| a.0.total_cmp(&b.0));
        options.truncate(TRIALS.min(self.trials_left));
        let mut options = options.into_iter();
        let mut best: Option<(f64, Self)> = None;
        for (penalty, option) in options.by_ref() {
            if best.as_ref().is_some_and(|best| best.0 <= penalty + LEAST_COST) {
                break;
            }
            let mut extra = 0.0;
            let trial = self.attempt(|canvas| extra = apply(canvas, option));
            let cost = penalty + extra + trial.defects + trial.canvas.line_cost() - self.line_cost()
                + self.disturbance(&trial.canvas);
            if best.as_ref().is_none_or(|best| cost < best.0) {
                best = Some((cost, trial.canvas));
            }
        }
        best.into_iter().for_each(|(_, canvas)| self.adopt(canvas));
    }

    /// Makes a change on a copy, and reroutes the edges that it cut through.
    pub(crate) fn attempt(&mut self, change: impl FnOnce(&mut Self)) -> Trial {
        self.trials_left = self.trials_left.saturating_sub(1).max(1);
        let mut canvas = self.clone();
        change(&mut canvas);
        let problems = canvas.review();
        Trial { defects: problems.iter().map(|problem| canvas.price(problem)).sum(), problems, canvas }
    }

    pub(crate) fn adopt(&mut self, canvas: Self) {
        *self = Self { trials_left: self.trials_left, ..canvas };
    }

    /// Routes what is pending or broken, and lists the new problems that remain.
    pub(crate) fn review(&mut self) -> Vec<Problem> {
        self.settle();
        let problems = self.new_problems();
        let is_broken = |problem: &&Problem| {
            matches!(problem.kind, ProblemKind::Through | ProblemKind::DetachedEdge | ProblemKind::DegenerateEdge)
        };
        for problem in problems.iter().filter(is_broken) {
            if let Some(&Item::Edge(edge)) = problem.items.first() {
                self.queue_route(edge);
            }
        }
        if !problems.iter().any(|problem| is_broken(&problem)) {
            return problems;
        }
        self.settle();
        self.new_problems()
    }

    /// The problems that the drawing did not have before the edit. Those of labels are left out, because labels are
    /// placed last.
    pub(crate) fn new_problems(&self) -> Vec<Problem> {
        let mut problems = metrics::measure_shapes_and_lines(self, self.plane, &self.content()).problems;
        problems.retain(|problem| !self.setting.known.has(problem));
        problems
    }

    pub(crate) fn price(&self, problem: &Problem) -> f64 {
        let is_flow = |item: &Item| matches!(item, &Item::Edge(edge) if self[edge].kind.is_flow());
        match problem.kind {
            ProblemKind::Crossings if problem.items.iter().all(is_flow) => CROSSING,
            kind if kind.is_hard() => HARD_DEFECT,
            kind => f64::from(kind.weight()) * 60.0,
        }
    }

    pub(crate) fn bends(&self) -> usize {
        self.lines().map(|edge| self[edge].waypoints.len().saturating_sub(2)).sum()
    }

    /// The cost of the bends and the length of all lines.
    fn line_cost(&self) -> f64 {
        let length: f64 = self.lines().flat_map(|edge| self[edge].segments()).map(Segment::length).sum();
        BEND * self.bends() as f64 + length / 10.0
    }

    /// The cost of the nodes that `other` has moved and the edges that it has rerouted.
    pub(crate) fn disturbance(&self, other: &Self) -> f64 {
        let nodes = self.drawn().filter(|&(id, _)| self[id].kind.is_flow_node());
        let moved = nodes.clone().filter(|&(id, old)| other.at(id).is_some_and(|new| new.origin() != old.origin()));
        let is_rerouted = |edge: crate::EdgeId| other[edge].waypoints.len() != self[edge].waypoints.len();
        let rerouted = self.lines().filter(|&edge| is_rerouted(edge)).count() as f64 * BEND;
        match moved.count() {
            0 => rerouted,
            moved => rerouted + DISTURBANCE.0 + DISTURBANCE.1 * moved as f64 / nodes.count() as f64,
        }
    }
}
