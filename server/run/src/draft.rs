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
mod moves;
mod suggestions;

use std::collections::VecDeque;

use bpmn_model::wording::one_line;
use bpmn_model::{Element, Kind};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::examples::{Example, examples, likely_result, sample_values};
use self::suggestions::Suggestion;
use crate::cases::{self, Case, Instruction, Names, Recording};
use crate::coverage::targets;
use crate::run::condition_of;
use crate::{Answer, Coverage, Node, Project, Refusal, Run, Variables, Wait};

/// Bounds the search by the tokens of all the runs that it copies.
const MOST_WORK: usize = 1_000_000;
const MOST_MOVES_OF_A_CASE: usize = 300;
const MOST_SEARCHES: usize = 40;

#[non_exhaustive]
pub struct Drafts<'p> {
    pub cases: Vec<Case>,
    /// The nodes and flows that no case reaches.
    pub missed: Vec<Element<'p>>,
    /// How many of the known cases fail.
    pub failing: usize,
}

/// Drafts for what the `known` cases do not reach. One that fails reaches nothing.
pub fn draft_beyond<'p>(project: &'p Project, process: Node<'p>, known: &[Case]) -> Result<Drafts<'p>, Refusal> {
    let (mut coverage, mut failing) = (Coverage::default(), 0);
    for verdict in known.iter().map(|case| cases::play(project, process.file.path.clone(), case)) {
        match verdict.failure {
            Some(_) => failing += 1,
            None => coverage.add(&verdict.run),
        }
    }
    let covered = coverage.processes().find(|covered| covered.process == process).map(|covered| covered.reached);
    Ok(Drafts { failing, ..draft(project, process, &covered.unwrap_or_default())? })
}

/// `covered` is what other cases reach already.
pub fn draft<'p>(project: &'p Project, process: Node<'p>, covered: &[Element<'p>]) -> Result<Drafts<'p>, Refusal> {
    let mut search = Search::new(project, process);
    search.missed = targets(process).filter(|target| !covered.contains(target)).collect();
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
            if wish.flow().is_none_or(|flow| search.missed.contains(&flow.element))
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
    Ok(Drafts { cases: search.into_cases(), missed, failing: 0 })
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
    fn new(project: &'p Project, process: Node<'p>) -> Self {
        let (missed, found, mocks, wishes) = Default::default();
        Self { project, process, missed, found, mocks, wishes, work: 0 }
    }

    /// `recording` with all the mocks that have turned out to be needed.
    fn with_mocks(&self, mut recording: Recording<'p>) -> Recording<'p> {
        self.mocks.iter().for_each(|mock| _ = recording.perform(mock.clone()));
        recording
    }

    fn goes_on(&self) -> bool {
        !self.missed.is_empty() && self.work < MOST_WORK
    }

    /// Grows cases from these start variables. It stops when it finds that a mock is needed, to be called again.
    fn explore(&mut self, variables: &Variables) {
        let before = self.with_mocks(Recording::new(self.project, self.process));
        let events = self.process.start_events().map(Some).collect_vec();
        let mut open = VecDeque::new();
        for event in if events.is_empty() { vec![None] } else { events } {
            let variants = self.variants(&before, variables, |recording, variables| recording.start(event, variables));
            open.extend(variants.into_iter().map(|(_, next)| next));
        }
        let (mut seen, mocks) = (FxHashSet::default(), self.mocks.len());
        while let Some(beginning) = open.pop_front().filter(|_| self.goes_on() && self.mocks.len() == mocks) {
            if seen.insert(marking(&beginning.run)) || self.count_new(&beginning.run) > 0 {
                let whole = self.grow(beginning, &mut open, &mut seen);
                let reached = self.reached(&whole.run);
                if self.mocks.len() == mocks && reached.iter().any(|element| self.missed.contains(element)) {
                    reached.iter().for_each(|element| _ = self.missed.remove(element));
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
                let bare = answer.variables().cloned().unwrap_or_default();
                let variants = self.variants(&case, &bare, |recording, variables| {
                    recording.answer(wait, &answer.clone().with_variables(variables))
                });
                // A case follows the flow. What diverts it starts a case of its own, unless nothing else is left.
                let diverts = matches!(answer, Answer::Throw { .. })
                    || case.run.wait(wait).is_some_and(|wait| diverts(&case.run, wait));
                moves.extend(variants.into_iter().map(|(_, next)| (diverts, index, next)));
            }
            let count = |next: &Recording<'p>| visits.get(&marking(&next.run)).copied().unwrap_or_default();
            let rank = |(diverts, index, next): &(bool, usize, Recording<'p>)| {
                (*diverts, std::cmp::Reverse(self.count_new(&next.run)), count(next), *index)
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

    fn reached(&self, run: &Run<'p>) -> Vec<Element<'p>> {
        run.reached()
            .filter(|node| std::ptr::eq(node.file, self.process.file))
            .map(|node| node.element)
            .unique()
            .collect()
    }

    fn count_new(&self, run: &Run<'p>) -> usize {
        self.reached(run).iter().filter(|element| self.missed.contains(element)).count()
    }

    /// Drops the cases that later ones have made needless, and names each of the others by what only it reaches.
    fn into_cases(mut self) -> Vec<Case> {
        let mut counts = self.found.iter().flat_map(|(_, reached)| reached.clone()).counts();
        self.found.retain(|(_, reached)| {
            let is_needed = reached.iter().any(|element| counts[element] == 1);
            if !is_needed {
                reached.iter().for_each(|element| *counts.entry(*element).or_default() -= 1);
            }
            is_needed
        });
        let mut names = Names::default();
        let cases = self.found.iter().map(|(recording, reached)| {
            let is_only_here =
                |element: &&Element<'p>| counts[*element] == 1 && !element.is(Kind::EndEvent) && self.found.len() > 1;
            let mut only_here = reached.iter().filter(is_only_here).copied();
            let condition = |flow| Some(condition_of(self.process.to(flow))?.source().to_owned());
            let by = only_here.clone().find_map(words_for).or_else(|| only_here.find_map(condition));
            let name = recording.ending() + &by.map(|by| format!(" ({})", one_line(&by, 80))).unwrap_or_default();
            recording.to_case(names.claim(&name))
        });
        cases.collect()
    }
}

/// An element's name; for a flow, after the question that it answers.
fn words_for(element: Element<'_>) -> Option<String> {
    match element.target("sourceRef").and_then(Element::name) {
        Some(question) => Some(format!("{question} {}", element.name()?)),
        None => element.name().map(str::to_owned),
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
