//! Drafts test cases that together reach a process's nodes and flows.
//!
//! A *move* is one answer to a wait, with all that follows until the tokens rest again. To find the moves at a wait,
//! the answer is first tried bare. The gateways, decisions and failed expressions that this try meets suggest variables,
//! and each suggestion is tried in turn. Answering "Review" may lead to a gateway with `approved` and a default flow: the
//! suggestions are `approved = true` and `approved = false`, which gives two moves.
//!
//! A case is grown by always taking the move that reaches most that is new. The moves that it passes over are the
//! beginnings of later cases. A suggestion that the answer cannot bring about, because an output mapping keeps it out, is
//! a *wish*: the search is run again with it among the start variables.

mod examples;
mod suggestions;

use std::collections::VecDeque;

use bpmn_model::wording::one_line;
use bpmn_model::{Element, Kind, Subject};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::examples::{Example, examples, likely_result, sample_values};
use self::suggestions::Suggestion;
use crate::cases::{self, Case, Instruction, Recording};
use crate::coverage::{reached_by, targets};
use crate::run::entries;
use crate::{Answer, Awaited, Coverage, JobKind, Node, Project, Refusal, Run, Variables, Wait};

/// Bounds the search by the tokens of all the runs that it copies.
const MOST_WORK: usize = 1_000_000;
const MOST_TOKENS_OF_A_MOVE: usize = 1_000;
const MOST_MOVES_OF_A_CASE: usize = 300;
const MOST_TRIES_OF_AN_ANSWER: usize = 80;
const MOST_SEARCHES: usize = 40;

#[non_exhaustive]
pub struct Drafts<'p> {
    pub cases: Vec<Case>,
    /// The nodes and flows that no case reaches.
    pub missed: Vec<Element<'p>>,
}

/// Drafts for what the `known` cases do not reach.
pub fn draft_beyond<'p>(project: &'p Project, process: Node<'p>, known: &[Case]) -> Result<Drafts<'p>, Refusal> {
    let mut coverage = Coverage::default();
    known.iter().for_each(|case| coverage.add(&cases::play(project, process.file.path.clone(), case).run));
    let covered = coverage.processes().find(|covered| covered.process == process).map(|covered| covered.reached);
    draft(project, process, &covered.unwrap_or_default())
}

/// `covered` is what other cases reach already.
pub fn draft<'p>(project: &'p Project, process: Node<'p>, covered: &[Element<'p>]) -> Result<Drafts<'p>, Refusal> {
    let mut search = Search {
        project,
        process,
        missed: targets(process).filter(|target| !covered.contains(target)).collect(),
        found: Vec::new(),
        mocks: Vec::new(),
        wishes: Vec::new(),
        work: 0,
    };
    Recording::new(project, process).start(None, &Variables::default())?;
    let (mut open, mut tried) = (VecDeque::from([Variables::default()]), Vec::new());
    while let Some(variables) = open.pop_front().filter(|_| tried.len() < MOST_SEARCHES && search.goes_on()) {
        let mocks = search.mocks.len();
        search.explore(&variables);
        if search.mocks.len() > mocks {
            open.push_front(variables);
            continue;
        }
        for wish in std::mem::take(&mut search.wishes) {
            let mut next = variables.clone();
            wish.apply(&mut next);
            if wish.flow.is_none_or(|flow| search.missed.contains(&flow.element))
                && next != variables
                && !tried.contains(&next)
                && !open.contains(&next)
            {
                open.push_back(next);
            }
        }
        tried.push(variables);
    }
    let missed = targets(process).filter(|target| search.missed.contains(target)).collect();
    Ok(Drafts { cases: search.into_cases(), missed })
}

struct Search<'p> {
    project: &'p Project,
    process: Node<'p>,
    missed: FxHashSet<Element<'p>>,
    /// Each run that reached something new, with all that it reached.
    found: Vec<(Recording<'p>, Vec<Element<'p>>)>,
    /// For the processes and decisions that no file has.
    mocks: Vec<Instruction>,
    wishes: Vec<Suggestion<'p>>,
    work: usize,
}

/// Where the tokens rest. Two runs that rest alike have much the same future.
type Marking<'p> = Vec<(*const crate::ProcessFile, Element<'p>)>;

impl<'p> Search<'p> {
    fn goes_on(&self) -> bool {
        !self.missed.is_empty() && self.work < MOST_WORK
    }

    fn explore(&mut self, variables: &Variables) {
        let mut before = Recording::new(self.project, self.process);
        self.mocks.iter().for_each(|mock| drop(before.perform(mock.clone())));
        let events = self
            .process
            .nodes()
            .filter(|node| node.is(Kind::StartEvent))
            .map(|start| Some(self.process.to(start)))
            .collect_vec();
        let mut open = VecDeque::new();
        for event in if events.is_empty() { vec![None] } else { events } {
            let variants = self.variants(&before, variables, |recording, variables| recording.start(event, variables));
            open.extend(variants.into_iter().map(|(_, next)| next));
        }
        let (mut seen, mocks) = (FxHashSet::default(), self.mocks.len());
        while let Some(beginning) = open.pop_front().filter(|_| self.goes_on() && self.mocks.len() == mocks) {
            if seen.insert(marking(&beginning.run)) || self.novelty(&beginning.run) > 0 {
                let whole = self.grow(beginning, &mut open, &mut seen);
                let reached = self.reached(&whole.run);
                if self.mocks.len() == mocks && reached.iter().filter(|element| self.missed.remove(element)).count() > 0
                {
                    self.found.push((whole, reached));
                }
            }
        }
    }

    /// Goes on until the instance ends, or no move leads anywhere new.
    fn grow(
        &mut self,
        mut case: Recording<'p>,
        open: &mut VecDeque<Recording<'p>>,
        seen: &mut FxHashSet<Marking<'p>>,
    ) -> Recording<'p> {
        const MOST_VISITS: usize = 6;
        let mut visits = FxHashMap::<_, usize>::default();
        for _ in 0..MOST_MOVES_OF_A_CASE {
            let is_first_here = seen.insert(marking(&case.run)) || visits.is_empty();
            *visits.entry(marking(&case.run)).or_default() += 1;
            let answers = case
                .run
                .waits()
                .flat_map(|wait| self.answers(&case.run, wait).into_iter().map(|answer| (wait.id, answer)))
                .collect_vec();
            let mut moves = Vec::new();
            for (index, (wait, answer)) in answers.into_iter().enumerate() {
                let bare = variables_of(&mut answer.clone()).cloned().unwrap_or_default();
                let variants = self.variants(&case, &bare, |recording, variables| {
                    let mut answer = answer.clone();
                    if let Some(own) = variables_of(&mut answer) {
                        *own = variables.clone();
                    }
                    recording.answer(wait, &answer)
                });
                // A case follows the flow. What diverts it starts a case of its own, unless nothing else is left.
                let diverts = matches!(answer, Answer::Throw { .. })
                    || case.run.wait(wait).is_some_and(|wait| diverts(&case.run, wait));
                moves.extend(variants.into_iter().map(|(_, next)| (diverts, index, next)));
            }
            let count = |next: &Recording<'p>| visits.get(&marking(&next.run)).copied().unwrap_or_default();
            let rank = |(diverts, index, next): &(bool, usize, Recording<'p>)| {
                (*diverts, std::cmp::Reverse(self.novelty(&next.run)), count(next), *index)
            };
            let best = moves
                .iter()
                .enumerate()
                .filter(|(_, (.., next))| count(next) < MOST_VISITS)
                .min_by_key(|(_, next)| rank(next));
            let Some((best, _)) = best.filter(|_| self.work < MOST_WORK) else { break };
            case = moves.remove(best).2;
            open.extend(moves.into_iter().map(|(.., other)| other).filter(|_| is_first_here));
        }
        case
    }

    /// The answers that are worth a try. Of the work, only the oldest is done, as its order rarely matters.
    fn answers(&self, run: &Run<'p>, wait: &Wait<'p>) -> Vec<Answer> {
        let variables = wait.example_data();
        let steer = |activate: Vec<_>| Answer::Steer {
            variables: variables.clone(),
            is_done: activate.is_empty(),
            activate,
            cancels_remaining: false,
        };
        match &wait.on {
            _ if wait.is_work()
                && run.waits().find(|other| other.is_work()).is_some_and(|first| first.id != wait.id) =>
            {
                Vec::new()
            }
            Awaited::Job(job) if job.kind == JobKind::AdHoc => {
                let reached = self.reached(run);
                let untried = entries(wait.node).filter(|node| self.missed.contains(node) && !reached.contains(node));
                untried
                    .take(1)
                    .map(|node| steer(vec![(node.id_or_empty().into(), Variables::default())]))
                    .chain([steer(Vec::new())])
                    .collect()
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
    fn variants(
        &mut self,
        before: &Recording<'p>,
        bare: &Variables,
        act: impl Fn(&mut Recording<'p>, &Variables) -> Result<(), Refusal>,
    ) -> Vec<(Variables, Recording<'p>)> {
        let (mut open, mut tried) = (VecDeque::from([(bare.clone(), None::<Suggestion<'p>>)]), vec![bare.clone()]);
        let (mut variants, mut paths, mut taken) = (Vec::new(), Vec::new(), FxHashSet::default());
        let mut is_first_bare = true;
        for _ in 0..MOST_TRIES_OF_AN_ANSWER {
            let Some((variables, cause)) = open.pop_front().filter(|_| self.work < MOST_WORK) else { break };
            if cause.as_ref().and_then(|cause| cause.flow).is_some_and(|flow| taken.contains(&flow)) {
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
            let is_for_a_rule = cause.as_ref().is_some_and(|cause| cause.flow.is_none());
            self.wishes
                .extend(cause.filter(|cause| cause.flow.map_or(!incidents.is_empty(), |flow| !path.contains(&flow))));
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
            } else if incidents.is_empty() && is_for_a_rule && paths[0] == path && std::mem::take(&mut is_first_bare) {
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

    fn reached(&self, run: &Run<'p>) -> Vec<Element<'p>> {
        let all = run.events().iter().filter_map(|event| reached_by(run, event));
        all.filter(|node| std::ptr::eq(node.file, self.process.file)).map(|node| node.element).unique().collect()
    }

    fn novelty(&self, run: &Run<'p>) -> usize {
        self.reached(run).iter().filter(|element| self.missed.contains(element)).count()
    }

    /// Drops the cases that later ones have made needless, and names each of the others by what only it reaches.
    fn into_cases(mut self) -> Vec<Case> {
        let mut counts = self.found.iter().flat_map(|(_, reached)| reached.clone()).counts();
        self.found.retain(|(_, reached)| {
            let is_needed = reached.iter().any(|element| counts[element] == 1);
            reached.iter().filter(|_| !is_needed).for_each(|element| *counts.entry(*element).or_default() -= 1);
            is_needed
        });
        let mut names = FxHashMap::<String, usize>::default();
        let cases = self.found.iter().map(|(recording, reached)| {
            let is_telling =
                |element: &&Element<'p>| counts[*element] == 1 && !element.is(Kind::EndEvent) && self.found.len() > 1;
            let by = reached.iter().filter(is_telling).find_map(|element| {
                match element.target("sourceRef").and_then(Element::name) {
                    Some(question) => Some(format!("{question} {}", element.name()?)),
                    None => element.name().map(str::to_owned),
                }
            });
            let name = recording.ending() + &by.map(|by| format!(" ({})", one_line(&by, 80))).unwrap_or_default();
            let count = names.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
            recording.to_case(if *count > 1 { format!("{name} {count}") } else { name })
        });
        cases.collect()
    }
}

fn marking<'p>(run: &Run<'p>) -> Marking<'p> {
    let leaves = run.tokens().iter().filter(|token| token.is_leaf()).map(|token| token.node);
    let waits = run.waits().map(|wait| wait.node);
    leaves.chain(waits).map(|node| (std::ptr::from_ref(node.file), node.element)).sorted().dedup().collect()
}

/// Whether it would lead a token off its way, as a boundary event or an event sub-process does.
pub fn diverts(run: &Run<'_>, wait: &Wait<'_>) -> bool {
    wait.node.is(Kind::BoundaryEvent) || (wait.node.is(Kind::StartEvent) && !run[wait.token].is(Kind::StartEvent))
}

fn variables_of(answer: &mut Answer) -> Option<&mut Variables> {
    match answer {
        Answer::Proceed { variables } | Answer::Throw { variables, .. } | Answer::Steer { variables, .. } => {
            Some(variables)
        }
        _ => None,
    }
}
