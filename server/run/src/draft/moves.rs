//! The moves at a wait: which answers are worth a try, and with which variables.

use std::collections::VecDeque;

use bpmn_model::Subject;
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::suggestions::{self, Aim, Suggestion};
use super::{MOST_WORK, Search};
use crate::cases::{Instruction, Recording};
use crate::coverage::reached_by;
use crate::run::entries;
use crate::{Answer, Awaited, JobKind, Refusal, Run, Variables, Wait};

const MOST_TOKENS_OF_A_MOVE: usize = 1_000;
const MOST_TRIES_OF_AN_ANSWER: usize = 80;

impl<'p> Search<'p> {
    /// The answers that are worth a try. Of the work, only the oldest is done, as its order rarely matters.
    pub(super) fn answers(&self, run: &Run<'p>, wait: &Wait<'p>) -> Vec<Answer> {
        let variables = wait.example_data();
        match &wait.on {
            _ if wait.is_work()
                && run.waits().find(|other| other.is_work()).is_some_and(|first| first.id != wait.id) =>
            {
                Vec::new()
            }
            Awaited::Job(job) if job.kind == JobKind::AdHoc => {
                let reached = self.reached(run);
                let untried = entries(wait.node).filter(|node| self.missed.contains(node) && !reached.contains(node));
                let next = untried.take(1).map(|node| Some(node.id_or_empty().to_owned()));
                next.chain([None]).map(|id| Answer::activating(id, variables.clone())).collect()
            }
            Awaited::Job(job) if job.kind == JobKind::Task => {
                let throw = |(code, _): (Option<&str>, _)| Answer::Throw {
                    code: code.unwrap_or("any").into(),
                    message: None,
                    variables: Variables::default(),
                };
                [Answer::proceed(variables)]
                    .into_iter()
                    .chain(run.caught_errors(wait.token).into_iter().map(throw))
                    .collect()
            }
            Awaited::Choice { options, .. } => {
                options.iter().map(|option| Answer::Choose { ids: vec![option.id_or_empty().into()] }).collect()
            }
            Awaited::Condition => suggestions::meeting(wait.node).into_iter().map(Answer::proceed).collect(),
            Awaited::Incident(_) => Vec::new(),
            _ => vec![Answer::proceed(variables)],
        }
    }

    /// The different ways in which one answer can go on without an incident, each with its variables.
    pub(super) fn variants(
        &mut self,
        before: &Recording<'p>,
        bare: &Variables,
        act: impl Fn(&mut Recording<'p>, &Variables) -> Result<(), Refusal>,
    ) -> Vec<(Variables, Recording<'p>)> {
        // Each set of variables to try comes with the suggestion that led to it.
        let (mut open, mut tried) = (VecDeque::from([(bare.clone(), None::<Suggestion<'p>>)]), vec![bare.clone()]);
        // The path of each variant, and all the flows and nodes that some try has reached without an incident.
        let (mut variants, mut paths, mut taken) = (Vec::new(), Vec::new(), FxHashSet::default());
        let (mut lacks_inputs, mut lacks_repair) = (true, true);
        for _ in 0..MOST_TRIES_OF_AN_ANSWER {
            let Some((variables, cause)) = open.pop_front().filter(|_| self.work < MOST_WORK) else { break };
            if cause.as_ref().and_then(Suggestion::flow).is_some_and(|flow| taken.contains(&flow)) {
                continue;
            }
            let mut next = before.clone();
            next.run.most_tokens = before.run.tokens().len() + MOST_TOKENS_OF_A_MOVE;
            if act(&mut next, &variables).is_err() {
                continue;
            }
            next.run.settle();
            self.work += next.run.tokens().len();
            let (run, events) = (&next.run, &next.run.events()[before.run.events().len()..]);
            let path = events.iter().filter_map(|event| reached_by(run, event)).collect_vec();
            let incidents = run.waits().filter_map(Wait::incident).collect_vec();
            incidents.iter().filter_map(|incident| incident.lacks.as_ref()).for_each(|lacked| self.mock(lacked));
            let is_for_a_rule = cause.as_ref().is_some_and(|cause| cause.aim == Aim::Rule);
            let has_failed =
                |cause: &Suggestion<'p>| cause.flow().map_or(!incidents.is_empty(), |flow| !path.contains(&flow));
            if let Some(mut wish) = cause.filter(has_failed) {
                // A wish for a flow lapses once any case reaches that flow. One must stay to get past the incident.
                if !incidents.is_empty() && std::mem::take(&mut lacks_repair) {
                    wish.aim = Aim::Repair;
                }
                self.wishes.push(wish);
            }
            let is_new = !paths.contains(&path);
            if incidents.is_empty() {
                taken.extend(path.iter().copied());
            }
            for suggestion in suggestions::after(run, events, is_new) {
                let mut changed = variables.clone();
                suggestion.apply(&mut changed);
                if !tried.contains(&changed) {
                    tried.push(changed.clone());
                    open.push_back((changed, Some(suggestion)));
                }
            }
            if incidents.is_empty() && is_new {
                paths.push(path);
                variants.push((variables, next));
            } else if incidents.is_empty() && is_for_a_rule && paths[0] == path && std::mem::take(&mut lacks_inputs) {
                // A decision takes a missing input for null, which makes a poor example.
                variants[0] = (variables, next);
            }
        }
        variants
    }

    fn mock(&mut self, (subject, id): &(Subject, String)) {
        let (id, variables) = (id.clone(), Variables::default());
        let mock = match subject {
            Subject::Process => Instruction::MockChildProcess { process_definition_id: id, variables },
            _ => Instruction::MockDmnDecision { decision_definition_id: id, variables, decision_output: None },
        };
        if !self.mocks.contains(&mock) {
            self.mocks.push(mock);
        }
    }
}
