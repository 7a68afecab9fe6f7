//! Which thread a token belongs to.
//!
//! The runner makes a new token for each node, but a person follows one token along its path. So a token takes over the
//! thread of its *predecessor*: the token that it follows, the host of its boundary event, or else the scope around it.
//! If another token is still on that thread, it gets a new one. After a fork the first branch keeps thread 1 and the
//! second gets thread 2, and a join goes on with the lowest of those that it merges.

use std::collections::HashMap;

use bpmn_model::{ElementId, Kind};
use bpmn_run::{Moment, Run, State, Step, Token, TokenId};

/// Those of tokens count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Thread(pub(super) usize);

impl Thread {
    /// The thread of a test case's instructions. It never has a token.
    pub(super) const CASE: Self = Self(0);

    /// Clients take an id of 0 for none.
    pub(super) fn id(self) -> u64 {
        self.0 as u64 + 1
    }

    pub(super) fn with_id(id: u64) -> Self {
        Self(id.saturating_sub(1) as usize)
    }
}

#[derive(Clone, Default)]
pub(super) struct Threads {
    /// For each token, its thread and its predecessor.
    origins: Vec<(Thread, Option<TokenId>)>,
    /// For each thread from 1, the last token that it was given to.
    latest: Vec<TokenId>,
    /// The tokens that have waited before each join of each scope.
    joining: HashMap<(Option<TokenId>, ElementId), Vec<TokenId>>,
}

impl Threads {
    pub(super) fn of(&self, token: TokenId) -> Thread {
        self.origins[token.0].0
    }

    pub(super) fn predecessor(&self, token: TokenId) -> Option<TokenId> {
        self.origins[token.0].1
    }

    /// The innermost token of a thread that has not ended.
    pub(super) fn token(&self, run: &Run<'_>, thread: Thread) -> Option<TokenId> {
        let latest = *self.latest.get(thread.0.checked_sub(1)?)?;
        run.chain(latest).find(|token| token.is_alive() && self.of(token.id) == thread).map(|token| token.id)
    }

    /// Those whose token is not just the scope around others.
    pub(super) fn active(&self, run: &Run<'_>) -> impl Iterator<Item = Thread> {
        let all = (1..=self.latest.len()).map(Thread);
        all.filter(|&thread| self.token(run, thread).is_some_and(|token| run[token].is_leaf()))
    }

    /// Takes in the tokens that a step or an answer has made, and returns them.
    pub(super) fn follow<'r, 'p>(&mut self, run: &'r Run<'p>, step: Option<Step>) -> &'r [Token<'p>] {
        let new = &run.tokens()[self.origins.len()..];
        for token in new {
            let predecessor = predecessor(run, token, step.map(|step| &run[step.token]));
            let is_free = |&thread: &Thread| {
                self.token(run, thread).is_none_or(|holder| run.chain(token.id).any(|scope| scope.id == holder))
            };
            let inherited = predecessor.map(|predecessor| self.of(predecessor)).filter(is_free);
            match inherited {
                Some(thread) => self.latest[thread.0 - 1] = token.id,
                None => self.latest.push(token.id),
            }
            self.origins.push((inherited.unwrap_or(Thread(self.latest.len())), predecessor));
        }
        if let Some(step) = step {
            self.merge(run, step);
        }
        new
    }

    fn merge(&mut self, run: &Run<'_>, step: Step) {
        let token = &run[step.token];
        let join = (token.parent, token.node.key());
        if token.state == State::Joining {
            self.joining.entry(join).or_default().push(token.id);
        } else if let Some(waited) = self.joining.get_mut(&join).filter(|_| step.moment == Moment::Arrived) {
            let merged = waited.extract_if(.., |other| run[*other].state != State::Joining);
            let lowest = merged.chain([token.id]).map(|other| self.origins[other.0].0).min();
            if let Some(thread) = lowest {
                (self.origins[token.id.0].0, self.latest[thread.0 - 1]) = (thread, token.id);
            }
        }
    }
}

fn predecessor(run: &Run<'_>, token: &Token<'_>, mover: Option<&Token<'_>>) -> Option<TokenId> {
    let parent = token.parent?;
    let is_earlier_sibling = |other: &&Token<'_>| other.parent == token.parent && other.id < token.id;
    let sibling = match token.node.target("attachedToRef").filter(|_| token.node.is(Kind::BoundaryEvent)) {
        Some(host) => run.tokens().iter().filter(is_earlier_sibling).rfind(|other| other.node.element == host),
        None => mover.filter(is_earlier_sibling).filter(|mover| !mover.is_alive()),
    };
    Some(sibling.map_or(parent, |sibling| sibling.id))
}
