//! The machine that moves tokens.
//!
//! A *token* is one visit to one node, and tokens form a tree: a process holds its nodes' tokens, a sub-process its
//! own, a call activity the called process. Each token has a list of *tasks*. The *agenda* holds the tokens that can
//! do their next task. A task is done at once, or leaves a *wait* and takes its token off the agenda, or fails: it then
//! stays first in the list behind an incident, and is tried again when that is resolved.
//!
//! A service task with an input mapping has the tasks enter, map, subscribe, work, unsubscribe, route and finish.
//! "Work" leaves a wait for its job. The answer puts the token back on the agenda, "route" picks the outgoing flows,
//! and "finish" makes a new token for each.

mod ad_hoc;
mod answers;
mod calls;
mod catching;
mod clock;
mod compensation;
mod conditions;
mod decisions;
mod evaluation;
mod flows;
mod joins;
mod lifecycle;
mod messages;
mod repetition;
mod scopes;
mod starts;
mod throwing;
mod user_tasks;
mod work;

use std::collections::{BTreeMap, VecDeque};
use std::ops::Index;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use self::ad_hoc::entries;
pub(crate) use self::conditions::event_condition;
pub(crate) use self::evaluation::{beans_called, paths_read};
pub(crate) use self::flows::condition_of;
pub(crate) use self::lifecycle::Task;
pub(crate) use self::messages::Message;
pub use self::starts::Start;
pub(crate) use self::starts::first_nodes;
use crate::{
    Awaited, Event, Happening, Incident, Node, Project, Role, State, Token, TokenId, UserTask, Variables, Wait, WaitId,
};

/// What the clock shows until it is set: 1 January 2025, in UTC.
const START_OF_TIME: i64 = 1_735_689_600_000;
const MOST_TOKENS: usize = 50_000;
/// How many scopes and calls may lie inside each other.
const DEEPEST: usize = 200;
/// The steps of all expressions together, and the values that are stored. The history keeps those, so this bounds memory.
const MOST_EVALUATION_STEPS: usize = 10_000_000;

/// Process instances that share a clock. A copy goes on by itself, so keeping one is a way to step back.
#[derive(Clone)]
pub struct Run<'p> {
    pub(crate) project: &'p Project,
    /// The file from which names are looked up.
    origin: Arc<Path>,
    tokens: Vec<Token<'p>>,
    agenda: VecDeque<TokenId>,
    /// The token that moves, or is answered, just now.
    acting: Option<TokenId>,
    /// The tokens that the present step has made or woken.
    woken: Vec<TokenId>,
    waits: BTreeMap<WaitId, Wait<'p>>,
    wait_count: usize,
    /// A search lowers it, as it makes many runs.
    pub(crate) most_tokens: usize,
    events: Vec<Event<'p>>,
    now: i64,
    random: fastrand::Rng,
    evaluation_steps: usize,
    /// Whether an expression has read the clock or drawn a random number, and so differs on an engine.
    pub(crate) used_clock_or_random: bool,
    user_tasks: BTreeMap<TokenId, user_tasks::Record>,
    /// The changes of variables that conditional events have not seen yet.
    changes: Vec<conditions::Change>,
    /// The waits that have just begun, and may be over at once: for a condition, or for a message that is kept.
    newly_armed: Vec<WaitId>,
    /// Until one is armed, a change of a variable concerns no wait.
    has_conditional_events: bool,
    /// The scopes in which a token has ended since their inclusive joins were looked at.
    scopes_to_reconsider: Vec<TokenId>,
    messages: messages::MessageBuffer,
    /// The processes whose start events count whichever folder they lie in.
    deployed: Vec<Node<'p>>,
    start_timers: Vec<clock::StartTimer<'p>>,
    /// The instances that end after an element, each with its id.
    terminations: Vec<(TokenId, String)>,
    mocked_processes: FxHashMap<String, Variables>,
    mocked_decisions: FxHashMap<String, bpmn_expr::Value>,
}

/// Why the run does not do what it was asked. It is then as it was before.
pub type Refusal = String;

/// How a task ends that does not fail.
enum Next {
    GoOn,
    /// The token leaves the agenda.
    Wait,
    /// The step ends, and the token stays first.
    Pause,
}

type Done<'p, T = Next> = Result<T, Incident<'p>>;

/// One token's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    pub token: TokenId,
    pub moment: Moment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// It has entered its node and has its inputs. The node has not done its work yet.
    Arrived,
    /// It waits, or has ended.
    Rested,
    Incident,
}

/// How things stand when no token can move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Outcome {
    Completed,
    Terminated,
    Waiting,
    Incident,
}

impl<'p> Run<'p> {
    /// A run without instances, in which names mean what lies nearest to the file `origin`.
    pub fn new(project: &'p Project, origin: Arc<Path>) -> Self {
        Self {
            project,
            origin,
            tokens: Vec::new(),
            agenda: VecDeque::new(),
            acting: None,
            woken: Vec::new(),
            waits: BTreeMap::new(),
            wait_count: 0,
            most_tokens: MOST_TOKENS,
            events: Vec::new(),
            now: START_OF_TIME,
            random: fastrand::Rng::with_seed(0),
            evaluation_steps: 0,
            used_clock_or_random: false,
            user_tasks: BTreeMap::new(),
            changes: Vec::new(),
            newly_armed: Vec::new(),
            has_conditional_events: false,
            scopes_to_reconsider: Vec::new(),
            messages: messages::MessageBuffer::default(),
            deployed: Vec::new(),
            start_timers: Vec::new(),
            terminations: Vec::new(),
            mocked_processes: FxHashMap::default(),
            mocked_decisions: FxHashMap::default(),
        }
    }

    /// Moves tokens until all of them wait.
    pub fn settle(&mut self) {
        while self.step().is_some() {}
    }

    /// Moves one token: into its node, or on until it waits or ends. None if no token can move.
    pub fn step(&mut self) -> Option<Step> {
        let token = self.next_token()?;
        self.acting = Some(token);
        let moment = loop {
            let task = self.tokens[token.0].tasks.pop_front().filter(|_| self[token].is_alive());
            let Some(task) = task else { break Moment::Rested };
            match self.perform(token, &task) {
                Ok(Next::GoOn) => {}
                Ok(Next::Wait) => break Moment::Rested,
                Ok(Next::Pause) => break Moment::Arrived,
                Err(incident) => {
                    self.token_mut(token).tasks.push_front(task);
                    self.raise(token, incident);
                    break Moment::Incident;
                }
            }
        };
        self.react();
        if moment == Moment::Arrived {
            self.agenda.push_front(token);
        }
        Some(Step { token, moment })
    }

    pub fn tokens(&self) -> &[Token<'p>] {
        &self.tokens
    }

    /// The tokens of the process instances, called ones too.
    pub fn instances(&self) -> impl Iterator<Item = &Token<'p>> + Clone {
        self.tokens.iter().filter(|token| token.role == Role::Process)
    }

    pub fn events(&self) -> &[Event<'p>] {
        &self.events
    }

    /// The oldest first.
    pub fn waits(&self) -> impl DoubleEndedIterator<Item = &Wait<'p>> + Clone {
        self.waits.values()
    }

    /// The waits that are for an incident to be resolved.
    pub fn incidents(&self) -> impl Iterator<Item = &Wait<'p>> + Clone {
        self.waits().filter(|wait| wait.incident().is_some())
    }

    pub fn wait(&self, id: WaitId) -> Option<&Wait<'p>> {
        self.waits.get(&id)
    }

    /// Whether a wait is at its token's own node, and not at an event that could divert the token.
    pub fn is_own(&self, wait: &Wait<'p>) -> bool {
        wait.node == self[wait.token].node
    }

    /// The tokens that have entered their nodes, in the order in which they did.
    pub(crate) fn entered(&self) -> impl DoubleEndedIterator<Item = &Token<'p>> {
        let events = self.events.iter().filter(|event| matches!(event.what, Happening::Entered));
        events.filter_map(|event| Some(&self[event.token?]))
    }

    pub fn user_task(&self, token: TokenId) -> Option<&UserTask> {
        self.user_tasks.get(&token).map(|record| &record.task)
    }

    pub fn user_tasks(&self) -> impl Iterator<Item = (&Token<'p>, &UserTask)> {
        self.user_tasks.iter().map(|(&token, record)| (&self[token], &record.task))
    }

    /// In milliseconds since the start of 1970.
    pub fn now(&self) -> i64 {
        self.now
    }

    /// An incident or a token in any instance counts. Otherwise it is how the first one has ended.
    pub fn outcome(&self) -> Outcome {
        let has_failed = |event: &Event<'_>| event.token.is_none() && matches!(event.what, Happening::Incident { .. });
        match self.tokens.first().map(|first| first.state) {
            _ if self.waits().any(|wait| wait.incident().is_some()) => Outcome::Incident,
            None if self.events.iter().any(has_failed) => Outcome::Incident,
            _ if self.tokens.iter().any(Token::is_alive) => Outcome::Waiting,
            None | Some(State::Completed) => Outcome::Completed,
            Some(_) => Outcome::Terminated,
        }
    }

    /// The token and those around it, the innermost first. It goes on through call activities.
    pub fn chain(&self, token: TokenId) -> impl Iterator<Item = &Token<'p>> + Clone {
        std::iter::successors(Some(&self[token]), |token| Some(&self[token.parent?]))
    }

    /// The id of the process that the token is in.
    pub(crate) fn process_id(&self, token: TokenId) -> &str {
        self[self[token].process].element_id()
    }

    fn next_token(&mut self) -> Option<TokenId> {
        loop {
            self.react();
            match self.agenda.pop_front() {
                Some(token) if self[token].is_alive() => return Some(token),
                Some(_) => {}
                None if self.fire_due_timer() => {}
                None => return None,
            }
        }
    }

    /// Sees to what follows from a step or an answer, and puts the tokens that it has woken on the agenda.
    fn react(&mut self) {
        let armed = std::mem::take(&mut self.newly_armed);
        self.test_conditions(&armed);
        armed.into_iter().for_each(|id| self.deliver_kept_messages(id));
        self.reconsider_joins();
        self.acting = None;
        let woken = std::mem::take(&mut self.woken);
        let (first, last): (Vec<_>, Vec<_>) = woken.into_iter().partition(|&token| {
            let token = &self[token];
            let is_put_off = token.state == State::Arriving && token.node.file.dialect().starts_later(token.node);
            token.rules().is_depth_first && !is_put_off
        });
        first.into_iter().rev().for_each(|token| self.agenda.push_front(token));
        self.agenda.extend(last);
    }

    fn wake(&mut self, token: TokenId) {
        self.woken.push(token);
    }

    fn token_mut(&mut self, token: TokenId) -> &mut Token<'p> {
        &mut self.tokens[token.0]
    }

    /// Makes a token, which is to enter `node`.
    fn spawn(&mut self, node: Node<'p>, role: Role, parent: Option<TokenId>) -> TokenId {
        let id = TokenId(self.tokens.len());
        let mut token = Token::new(id, node, role, parent.map(|parent| &self[parent]));
        token.tasks.push_back(Task::Arrive);
        self.tokens.push(token);
        if let Some(parent) = parent {
            self.token_mut(parent).children.insert(id);
        }
        self.wake(id);
        id
    }

    fn ensure_within_limits(&self, token: TokenId) -> Done<'p, ()> {
        if self.tokens.len() > self.most_tokens {
            return Err(Incident::unplayable(format!("The run has visited more than {} nodes", self.most_tokens)));
        }
        if self.evaluation_steps > MOST_EVALUATION_STEPS {
            return Err(Incident::unplayable(format!(
                "The run's expressions take more than {MOST_EVALUATION_STEPS} steps"
            )));
        }
        if self[token].depth > DEEPEST {
            return Err(Incident::unplayable(format!("Calls and scopes are nested more than {DEEPEST} deep")));
        }
        Ok(())
    }

    fn begin_wait(&mut self, token: TokenId, node: Node<'p>, on: Awaited<'p>) -> WaitId {
        let id = WaitId(self.wait_count);
        self.wait_count += 1;
        self.waits.insert(id, Wait { id, token, node, on });
        self.token_mut(token).waits.push(id);
        id
    }

    fn end_wait(&mut self, id: WaitId) -> Option<Wait<'p>> {
        let wait = self.waits.remove(&id)?;
        self.token_mut(wait.token).waits.retain(|&other| other != id);
        Some(wait)
    }

    fn end_waits(&mut self, token: TokenId, is_ended: impl Fn(&Wait<'p>) -> bool) {
        for id in self[token].waits.clone() {
            if is_ended(&self.waits[&id]) {
                self.end_wait(id);
            }
        }
    }

    fn raise(&mut self, token: TokenId, incident: Incident<'p>) {
        if self.tokens.len() > self.most_tokens {
            // One incident says it for all the tokens that are under way.
            self.agenda.clear();
            self.woken.clear();
        }
        let Incident { message, is_unplayable, .. } = incident.clone();
        self.record(token, Happening::Incident { message, is_unplayable });
        self.begin_wait(token, self[token].node, Awaited::Incident(incident));
    }

    fn record(&mut self, token: impl Into<Option<TokenId>>, what: Happening<'p>) {
        self.events.push(Event { token: token.into(), what });
    }

    pub(crate) fn note(&mut self, token: impl Into<Option<TokenId>>, message: impl Into<String>) {
        self.record(token, Happening::Note(message.into()));
    }
}

impl<'p> Index<TokenId> for Run<'p> {
    type Output = Token<'p>;

    fn index(&self, token: TokenId) -> &Token<'p> {
        &self.tokens[token.0]
    }
}

impl Incident<'_> {
    /// The engine would fail here too.
    fn failed(message: impl Into<String>) -> Self {
        Self { message: message.into(), is_unplayable: false, needs: None, timer: None, lacks: None }
    }

    fn unplayable(message: impl Into<String>) -> Self {
        Self { is_unplayable: true, ..Self::failed(message) }
    }
}
