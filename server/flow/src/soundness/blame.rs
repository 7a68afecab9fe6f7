//! Finds the node at fault in a failed run and the step that led to it, and restates the run for the whole net.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Flaw;
use super::game::{Game, Move, Place};
use super::net::{ABORT, END, FIXED_NODES, Mode, START};
use super::reduce::Reduced;
use super::search::{Failure, Trouble};

/// Nodes and edges are those of the whole net.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) flaw: Flaw,
    pub(super) node: usize,
    /// The choices and forks of the run.
    pub(super) steps: Vec<Move>,
    /// The step that made the fault certain.
    pub(super) cause: Option<Move>,
    /// Every edge that a token took.
    pub(super) trail: Vec<usize>,
    /// The edges on which tokens lie in the end.
    pub(super) tokens: Vec<usize>,
    /// The empty edges of the join that waits, or the two edges whose tokens meet, or those of the loop.
    pub(super) edges: Vec<usize>,
    /// The gateways that would mend it by taking another type.
    pub(super) repairs: Vec<(usize, Mode)>,
}

pub(super) fn blame(game: &Game<'_>, reduced: &Reduced, failure: &Failure) -> Fault {
    let replay = Replay::of(game, &failure.moves);
    let last = |edge: usize| reduced.trails[edge].last;
    let waiting = |flaw, join| {
        let missing = replay.missing_at(join);
        (flaw, join, replay.choice_against(join, &missing), missing.into_iter().map(last).collect())
    };
    let (flaw, node, cause, edges) = match &failure.trouble {
        Trouble::Stuck(tokens) => waiting(Flaw::Deadlock, replay.first_to_stick(tokens)),
        Trouble::Idle(join) => waiting(Flaw::DeadActivity, *join),
        Trouble::Collision(edge) => {
            let (node, fork, edges) = replay.collision(*edge);
            (Flaw::LackOfSynchronization, node, fork, edges.into_iter().map(last).collect())
        }
        Trouble::Loop(moves) => {
            let node = moves.iter().map(|played| played.node).min().unwrap_or(START);
            let edges = moves.iter().flat_map(|played| &played.edges).sorted().dedup();
            (Flaw::Livelock, node, None, edges.flat_map(|&edge| reduced.trail(edge)).collect())
        }
    };
    let restate = |played: &Move| Move {
        node: reduced.origins[played.node],
        edges: played.edges.iter().map(|&edge| reduced.trails[edge].first).collect(),
    };
    let steps = failure.moves.iter().filter(|played| game.outgoing[played.node].len() > 1);
    let taken = failure.moves.iter().flat_map(|played| &played.edges).unique();
    Fault {
        flaw,
        node: reduced.origins[node],
        steps: steps.map(restate).collect(),
        cause: cause.as_ref().map(restate),
        trail: taken.flat_map(|&edge| reduced.trail(edge)).collect(),
        tokens: replay.tokens.values().flatten().map(|token| last(token.edge)).sorted().collect(),
        edges,
        repairs: Vec::new(),
    }
}

#[derive(Clone, Copy)]
struct Token {
    edge: usize,
    /// The index of the move that made it.
    maker: usize,
}

/// A run, played again with tokens that know where they come from.
struct Replay<'a> {
    game: &'a Game<'a>,
    moves: &'a [Move],
    tokens: FxHashMap<Place, Vec<Token>>,
    /// The tokens that each move took.
    taken: Vec<Vec<Token>>,
}

impl<'a> Replay<'a> {
    fn of(game: &'a Game<'a>, moves: &'a [Move]) -> Self {
        let (mut tokens, mut taken) = (FxHashMap::<Place, Vec<Token>>::default(), Vec::new());
        for (maker, played) in moves.iter().enumerate() {
            taken.push(game.places(played.node).filter_map(|place| tokens.remove(&place)).flatten().collect());
            for &edge in played.edges.iter().filter(|&&edge| ![END, ABORT].contains(&game.net.edges[edge].to)) {
                tokens.entry(game.place_of_edge[edge]).or_default().push(Token { edge, maker });
            }
        }
        Self { game, moves, tokens, taken }
    }

    fn missing_at(&self, join: usize) -> Vec<usize> {
        let is_empty = |edge: &usize| !self.tokens.contains_key(&self.game.place_of_edge[*edge]);
        self.game.incoming[join].iter().copied().filter(is_empty).collect()
    }

    /// A join that waits for another waiting join is only a victim. In a loop each waits for the other, and the victim
    /// is the one that follows the other more closely.
    fn first_to_stick(&self, tokens: &[Place]) -> usize {
        const MOST_COMPARED: usize = 16;
        let stuck = self.game.holders(tokens).map(|(node, _)| node).take(MOST_COMPARED).collect_vec();
        let distance_to_others = |&join: &usize| {
            let distance = |edge| self.game.sources_of(edge).iter().position(|node| stuck.contains(node));
            self.missing_at(join).into_iter().take(MOST_COMPARED).map(|edge| distance(edge).unwrap_or(usize::MAX)).max()
        };
        stuck.iter().copied().rev().max_by_key(distance_to_others).unwrap_or(START)
    }

    /// The last choice that turned away from the first of the `missing` edges.
    fn choice_against(&self, join: usize, missing: &[usize]) -> Option<Move> {
        let wanted = *missing.first()?;
        let sources: FxHashSet<_> = self.game.sources_of(wanted).into_iter().collect();
        let leads_there = |&edge: &usize| edge == wanted || sources.contains(&self.game.net.edges[edge].to);
        let turns_away = |played: &&Move| {
            played.node != join && sources.contains(&played.node) && !played.edges.iter().any(leads_there)
        };
        self.moves.iter().rfind(turns_away).cloned()
    }

    /// The node at fault, the fork that made both tokens with the two edges that they left it by, and the edges on which
    /// they meet.
    fn collision(&self, edge: usize) -> (usize, Option<Move>, Vec<usize>) {
        let meeting = self.game.net.edges[edge].to;
        let Some([first, second, ..]) = self.tokens.get(&self.game.place_of_edge[edge]).map(Vec::as_slice) else {
            return (meeting, None, vec![edge]);
        };
        let (left, right) = (self.ancestry(*first), self.ancestry(*second));
        let fork = left.keys().filter(|maker| right.contains_key(maker)).max().map(|maker| Move {
            node: self.moves[*maker].node,
            edges: [left[maker], right[maker]].into_iter().sorted().dedup().collect(),
        });
        // Tokens that come the same way did not miss a join: a fork in a loop keeps sending them.
        let culprit =
            fork.as_ref().map(|fork| fork.node).filter(|&fork| first.edge == second.edge && fork >= FIXED_NODES);
        (culprit.unwrap_or(meeting), fork, vec![first.edge, second.edge])
    }

    /// The moves that led to `token`, each with the edge by which it did.
    fn ancestry(&self, token: Token) -> FxHashMap<usize, usize> {
        let (mut found, mut pending) = (FxHashMap::default(), vec![token]);
        while let Some(Token { edge, maker }) = pending.pop() {
            if found.insert(maker, edge).is_none() {
                pending.extend(&self.taken[maker]);
            }
        }
        found
    }
}
