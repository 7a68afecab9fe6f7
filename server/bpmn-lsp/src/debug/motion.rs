//! How far the run goes, and where it stops.

use anyhow::{Result, bail};
use bpmn_model::Kind;
use bpmn_run::{Answer, Awaited, JobKind, Role, TokenId, Wait};
use dapts::{OutputEventCategory, StoppedEventReason as Reason};

use super::answers::completion_of;
use super::breakpoints::Hits;
use super::filter::Filter;
use super::session::Session;
use super::threads::Thread;
use super::timeline::{Act, Playback, Point};

/// So many points are passed between two looks for a request.
const POINTS_AT_A_TIME: usize = 500;

#[derive(Clone, Copy)]
pub(super) enum Motion {
    Configuring,
    /// `from` is the token that had the focus, and the position.
    Running {
        goal: Goal,
        from: (Option<TokenId>, usize),
    },
    /// With the goal that a wait or an incident has kept the run from.
    Stopped {
        unmet: Option<Goal>,
    },
    Ended,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    Continue,
    /// The first node or instruction.
    Entry,
    /// The next instruction, or the next node of the thread with at most so many tokens in its chain. Once the thread
    /// has ended, any will do.
    Step {
        thread: Thread,
        deepest: usize,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Stride {
    Into,
    Over,
    Out,
}

impl<'p> Session<'p> {
    pub(super) fn resume(&mut self, goal: Goal) -> Result<()> {
        self.ensure_under_way()?;
        let now = &self.timeline.now;
        self.motion = Motion::Running { goal, from: (now.top(self.focus), now.position) };
        Ok(())
    }

    /// Goes on after an answer, which counts as a move even if the same token then waits again.
    pub(super) fn resume_after_answer(&mut self, goal: Goal) {
        self.motion = Motion::Running { goal, from: (None, self.timeline.now.position) };
    }

    pub(super) fn ensure_under_way(&self) -> Result<()> {
        if let Motion::Ended = self.motion { bail!("the run has ended") } else { Ok(()) }
    }

    pub(super) fn step(&mut self, thread: u64, stride: Stride) -> Result<()> {
        self.resume(Goal::step(&self.timeline.now, Thread::with_id(thread), stride))
    }

    pub(super) fn pause(&mut self) -> Result<()> {
        self.ensure_under_way()?;
        if let Motion::Running { .. } = self.motion {
            self.stop_here(Reason::Pause, Vec::new());
        }
        Ok(())
    }

    pub(super) fn step_back(&mut self, thread: u64) -> Result<()> {
        self.go_back(self.timeline.now.position_before(Thread::with_id(thread)))?;
        self.stop_here(Reason::Step, Vec::new());
        Ok(())
    }

    pub(super) fn reverse_continue(&mut self) -> Result<()> {
        let (breakpoints, filters) = (&mut self.breakpoints, &self.filters);
        let found = self.timeline.last(|then| match then.point {
            Point::Incident(_) => filters.contains(&Filter::Incidents),
            _ => !breakpoints.hits(then).ids.is_empty(),
        });
        self.go_back(found.unwrap_or_else(|| self.timeline.now.first_position()))?;
        let hits = self.breakpoints.hits(&self.timeline.now);
        let reason = match self.timeline.now.point {
            Point::Incident(_) => Reason::Exception,
            _ if hits.ids.is_empty() => Reason::Entry,
            _ => hits.reason(),
        };
        self.stop_here(reason, hits.ids);
        Ok(())
    }

    fn go_back(&mut self, position: usize) -> Result<()> {
        self.ensure_under_way()?;
        self.timeline.go_back(position);
        let now = &self.timeline.now;
        self.told_events = now.run().events().len();
        let place = match (now.point.token(), now.instruction()) {
            (Some(token), _) => now.run()[token].described(),
            (None, Some(index)) => format!("instruction {}", index + 1),
            (None, None) => "an earlier wait".into(),
        };
        self.client.say(OutputEventCategory::Console, &format!("Back at {place}"));
        Ok(())
    }

    pub(super) fn run_a_while(&mut self) {
        for _ in 0..POINTS_AT_A_TIME {
            let Motion::Running { goal, from } = self.motion else { return };
            let is_debugged = !self.program.launch.no_debug;
            let point = self.timeline.now.advance();
            let hits = if is_debugged { self.breakpoints.hits(&self.timeline.now) } else { Hits::default() };
            for line in &hits.output {
                self.tell_story();
                self.client.say(OutputEventCategory::Console, line);
            }
            let is_met = point.token().is_some_and(|token| goal.is_met_by(&self.timeline.now, token));
            let step_reason = if goal == Goal::Entry { Reason::Entry } else { Reason::Step };
            match point {
                Point::End => self.end(),
                Point::Failure if is_debugged => self.stop_here(Reason::Exception, Vec::new()),
                Point::Incident(_) if self.filters.contains(&Filter::Incidents) => {
                    self.stop_here(Reason::Exception, Vec::new());
                    self.motion = Motion::Stopped { unmet: Some(goal) };
                }
                _ if !hits.ids.is_empty() => self.stop_here(hits.reason(), hits.ids),
                Point::Idle => self.come_to_rest(goal, from),
                Point::Waits(token) if is_met && self.needs_the_user(token) => self.stop_at_wait(token, goal, from.0),
                Point::Arrived(_) if is_met => self.stop_here(step_reason, Vec::new()),
                Point::Instruction(_) if goal != Goal::Continue => self.stop_here(step_reason, Vec::new()),
                _ => {}
            }
        }
    }

    /// No token can move.
    fn come_to_rest(&mut self, goal: Goal, from: (Option<TokenId>, usize)) {
        let act = |wait: &Wait<'_>| Some(Act::Answer(wait.id, self.unattended_answer(wait)?));
        let unattended = self.timeline.now.run().waits().find_map(act);
        if unattended.is_some_and(|act| self.timeline.act(act).is_ok()) {
            return;
        }
        let (now, run) = (&self.timeline.now, self.timeline.now.run());
        let followed = if let Goal::Step { thread, .. } = goal { thread } else { self.focus };
        let rank = |wait: &&Wait<'_>| (!run.is_own(wait), now.threads.of(wait.token) != followed);
        let waiting =
            run.waits().filter(|wait| run[wait.token].is_leaf() || wait.incident().is_some()).min_by_key(rank);
        let token = waiting.map(|wait| wait.token).or_else(|| now.top(now.threads.active(run).next()?));
        // A deadlock is shown once, so that the user can look around and step back.
        let is_shown_deadlock = run.waits().next().is_none() && now.position == from.1 + 1 && token == from.0;
        match token.filter(|_| !is_shown_deadlock && !self.program.launch.no_debug) {
            Some(token) => self.stop_at_wait(token, goal, from.0),
            None => self.end(),
        }
    }

    fn needs_the_user(&self, token: TokenId) -> bool {
        let mut waits = self.timeline.now.run().waits().filter(|wait| wait.token == token);
        self.program.test.is_none() && waits.all(|wait| self.unattended_answer(wait).is_none())
    }

    fn unattended_answer(&self, wait: &Wait<'_>) -> Option<Answer> {
        let filter = match &wait.on {
            Awaited::UserTask => Filter::UserTasks,
            Awaited::Job(job) if job.kind == JobKind::Task && wait.node.is(Kind::UserTask) => Filter::UserTasks,
            Awaited::Job(_) => Filter::Jobs,
            _ => return None,
        };
        (!self.filters.contains(&filter)).then(|| completion_of(wait, wait.example_data()))
    }
}

impl Goal {
    pub(super) fn step(now: &Playback<'_>, thread: Thread, stride: Stride) -> Self {
        // A process is no node, and its start event is the next step.
        let depth = |token| now.run().chain(token).count() + usize::from(now.run()[token].role == Role::Process);
        let depth = now.top(thread).map_or(0, depth);
        let deepest = match stride {
            Stride::Into => usize::MAX,
            Stride::Over => depth,
            Stride::Out => depth.saturating_sub(1),
        };
        Self::Step { thread, deepest }
    }

    fn is_met_by(self, now: &Playback<'_>, token: TokenId) -> bool {
        let (run, threads) = (now.run(), &now.threads);
        run[token].role != Role::Process
            && match self {
                Self::Continue => false,
                Self::Entry => true,
                Self::Step { thread, deepest } => {
                    run.chain(token).count() <= deepest
                        && (threads.of(token) == thread || threads.token(run, thread).is_none())
                }
            }
    }
}
