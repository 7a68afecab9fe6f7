//! A run as a row of points, along which the debugger goes forwards and backwards.
//!
//! A *point* is a moment at which the debugger can stop, and its *position* is how many came before it. An *act* is
//! what the user does to the run at a position. The runner is deterministic, so the start and the acts are the whole
//! history: to go back to position 7, a copy of the start advances seven times and repeats the acts on its way. That
//! keeps two runs in memory, however many steps were taken.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::ops::Range;

use bpmn_expr::Value;
use bpmn_run::cases::{Case, Fault, Instruction, Player};
use bpmn_run::{Answer, Happening, Moment, Refusal, Role, Run, State, Step, TokenId, Variables, WaitId};

use super::threads::{Thread, Threads};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Point {
    /// The token has its inputs, and its node has not done its work.
    Arrived(TokenId),
    OnFlow(TokenId),
    Waits(TokenId),
    Incident(TokenId),
    /// This instruction of the test case comes next.
    Instruction(usize),
    /// The test case has failed.
    Failure,
    /// No token can move until the user acts.
    Idle,
    End,
}

impl Point {
    pub(super) fn token(self) -> Option<TokenId> {
        match self {
            Self::Arrived(token) | Self::OnFlow(token) | Self::Waits(token) | Self::Incident(token) => Some(token),
            _ => None,
        }
    }
}

pub(super) enum Act {
    Answer(WaitId, Answer),
    Perform(Box<Instruction>),
    Set { scope: TokenId, name: String, value: Value },
}

pub(super) struct Timeline<'p> {
    start: Playback<'p>,
    pub(super) now: Playback<'p>,
    /// Each with its position, the earliest first.
    acts: Vec<(usize, Act)>,
}

/// A run at one point.
#[derive(Clone)]
pub(super) struct Playback<'p> {
    player: Player<'p>,
    case: Option<&'p Case>,
    pub(super) threads: Threads,
    pub(super) position: usize,
    pub(super) point: Point,
    pub(super) failure: Option<Fault>,
    /// The further points of the last move: a fork puts several tokens on their flows at once.
    pending: VecDeque<Point>,
    events_seen: usize,
    /// The events that led to this point, but for the user's own changes of variables.
    new_events: Range<usize>,
    /// The position at which each token arrived, and at which each instruction so far came next.
    arrivals: HashMap<TokenId, usize>,
    instructions: Vec<usize>,
    performed: usize,
    /// The incidents that see a variable which the user has changed. The next move tries them again.
    incidents_to_retry: Vec<WaitId>,
}

impl<'p> Timeline<'p> {
    pub(super) fn new(player: Player<'p>, case: Option<&'p Case>) -> Self {
        let (threads, pending, arrivals, instructions, incidents_to_retry) = Default::default();
        let mut start = Playback {
            player,
            case,
            threads,
            position: 0,
            point: Point::Idle,
            failure: None,
            pending,
            events_seen: 0,
            new_events: 0..0,
            arrivals,
            instructions,
            performed: 0,
            incidents_to_retry,
        };
        start.observe(None);
        Self { now: start.clone(), start, acts: Vec::new() }
    }

    pub(super) fn act(&mut self, act: Act) -> Result<(), Refusal> {
        self.now.act(&act)?;
        self.acts.push((self.now.position, act));
        Ok(())
    }

    /// Acts at a later point, if there is one. The run goes there only if the act succeeds.
    pub(super) fn act_at(&mut self, later: Option<Playback<'p>>, act: Act) -> Result<(), Refusal> {
        let before = later.map(|later| std::mem::replace(&mut self.now, later));
        let result = self.act(act);
        if let (Err(_), Some(before)) = (&result, before) {
            self.now = before;
        }
        result
    }

    /// Goes to an earlier position, and forgets what the user did there and later.
    pub(super) fn go_back(&mut self, position: usize) {
        self.acts.retain(|&(at, _)| at < position);
        self.now = self.replay(position, |_| {});
    }

    /// The last position before the present one that passes a test.
    pub(super) fn last(&self, mut is_wanted: impl FnMut(&Playback<'p>) -> bool) -> Option<usize> {
        let mut last = None;
        self.replay(self.now.position.saturating_sub(1), |then| {
            last = is_wanted(then).then_some(then.position).or(last)
        });
        last
    }

    fn replay(&self, position: usize, mut visit: impl FnMut(&Playback<'p>)) -> Playback<'p> {
        let (mut playback, mut acts) = (self.start.clone(), self.acts.iter().peekable());
        while playback.position < position {
            while let Some((_, act)) = acts.next_if(|&&(at, _)| at == playback.position) {
                _ = playback.act(act);
            }
            playback.advance();
            visit(&playback);
        }
        playback
    }
}

impl<'p> Playback<'p> {
    pub(super) fn run(&self) -> &Run<'p> {
        &self.player.run
    }

    pub(super) fn advance(&mut self) -> Point {
        self.position += 1;
        self.point = loop {
            match self.pending.pop_front() {
                Some(point) if point.token().is_none_or(|token| self.run()[token].is_alive()) => break point,
                Some(_) => {}
                None => self.make_move(),
            }
        };
        self.new_events = self.new_events.end..self.events_seen;
        match self.point {
            Point::Arrived(token) if self.run()[token].role != Role::Process => {
                self.arrivals.insert(token, self.position);
            }
            Point::Instruction(_) => self.instructions.push(self.position),
            _ => {}
        }
        self.point
    }

    /// The run as the user sees it. At a task's breakpoint its job is not open yet, but to the user it is there. So if
    /// the token that has just arrived begins to wait at the next point, this is that point.
    pub(super) fn with_open_wait(&self) -> Cow<'_, Self> {
        let Point::Arrived(token) = self.point else { return Cow::Borrowed(self) };
        let mut next = self.clone();
        if next.advance() == Point::Waits(token) { Cow::Owned(next) } else { Cow::Borrowed(self) }
    }

    /// The names of the variables that the run has changed on its way to this point.
    pub(super) fn changed_variables(&self) -> impl Iterator<Item = &str> {
        self.run().events()[self.new_events.clone()].iter().filter_map(|event| match &event.what {
            Happening::VariableSet { name, .. } => Some(&**name),
            _ => None,
        })
    }

    /// The token at the top of a thread's stack.
    pub(super) fn top(&self, thread: Thread) -> Option<TokenId> {
        let own = self.point.token().filter(|&token| self.threads.of(token) == thread && self.run()[token].is_alive());
        own.or_else(|| self.threads.token(self.run(), thread))
    }

    /// The token whose variables a test case sees.
    pub(super) fn first_instance(&self) -> Option<TokenId> {
        self.run().tokens().first().map(|token| token.id)
    }

    /// The index of the instruction that comes next, or whose tokens are moving.
    pub(super) fn instruction(&self) -> Option<usize> {
        self.instructions.len().checked_sub(1)
    }

    /// Where a thread was one step earlier: at its last node, or at the last instruction.
    pub(super) fn position_before(&self, thread: Thread) -> usize {
        let path = std::iter::successors(self.top(thread), |&token| self.threads.predecessor(token));
        let nodes = path.filter_map(|token| self.arrivals.get(&token));
        let mut earlier = nodes.chain(self.instructions.iter().rev()).filter(|&&position| position < self.position);
        earlier.next().copied().unwrap_or_else(|| self.first_position())
    }

    /// That of the first instruction, or else of the first node.
    pub(super) fn first_position(&self) -> usize {
        self.instructions.first().or_else(|| self.arrivals.values().min()).copied().unwrap_or(self.position)
    }

    fn act(&mut self, act: &Act) -> Result<(), Refusal> {
        let run = &mut self.player.run;
        match act {
            Act::Answer(wait, answer) => run.answer(*wait, answer)?,
            Act::Perform(instruction) => self.player.perform(instruction)?,
            Act::Set { scope, name, value } => {
                run.set_local(*scope, name, value);
                let incidents = run.incidents();
                let concerned = incidents.filter(|wait| run.scopes(wait.token).any(|around| around.id == *scope));
                self.incidents_to_retry.extend(concerned.map(|wait| wait.id));
                self.new_events = run.events().len()..run.events().len();
            }
        }
        self.observe(None);
        Ok(())
    }

    fn make_move(&mut self) {
        if self.failure.is_some() {
            return self.pending.push_back(Point::End);
        }
        for incident in std::mem::take(&mut self.incidents_to_retry) {
            // The user may have resolved it since.
            _ = self.player.run.answer(incident, &Answer::proceed(Variables::default()));
        }
        let moved = self.player.step().and_then(|step| {
            self.observe(step);
            if step.is_none() { self.go_on_at_rest() } else { Ok(()) }
        });
        if let (Err(why), Some(case)) = (moved, self.case) {
            self.observe(None);
            self.failure = Some(case.failure(self.instruction().unwrap_or_default(), &why, self.run()));
            self.pending = [Point::Failure].into();
        }
    }

    /// No token can move, so it is the turn of the test case or of the user.
    fn go_on_at_rest(&mut self) -> Result<(), Refusal> {
        let Some(case) = self.case else {
            let is_over = self.run().tokens().iter().all(|token| !token.is_alive());
            self.pending.push_back(if is_over { Point::End } else { Point::Idle });
            return Ok(());
        };
        self.player.settle()?;
        match case.instructions.get(self.performed) {
            None => self.pending.push_back(Point::End),
            Some(_) if self.instructions.len() == self.performed => {
                self.pending.push_back(Point::Instruction(self.performed));
            }
            Some(instruction) => {
                self.performed += 1;
                self.player.perform(instruction)?;
                self.observe(None);
            }
        }
        Ok(())
    }

    /// Notes the points that a step or an act has brought.
    fn observe(&mut self, step: Option<Step>) {
        let run = &self.player.run;
        let on_flows = self.threads.follow(run, step).iter().filter(|token| token.came_by.is_some());
        self.pending.extend(on_flows.map(|token| Point::OnFlow(token.id)));
        let incidents =
            run.events()[self.events_seen..].iter().filter(|it| matches!(it.what, Happening::Incident { .. }));
        self.pending.extend(incidents.filter_map(|event| event.token).map(Point::Incident));
        self.events_seen = run.events().len();
        let Some(Step { token, moment, .. }) = step else { return };
        let has_begun_to_wait = run[token].state == State::Active
            && run[token].is_leaf()
            && run.waits().next_back().is_some_and(|wait| wait.token == token && wait.incident().is_none());
        match moment {
            Moment::Arrived => self.pending.push_back(Point::Arrived(token)),
            Moment::Rested if has_begun_to_wait => self.pending.push_back(Point::Waits(token)),
            _ => {}
        }
    }
}
