//! Plays a net through, and returns a run for each way in which it goes wrong.

use std::collections::VecDeque;
use std::rc::Rc;

use itertools::Itertools;
use petgraph::Direction;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, EdgeIndex, NodeIndex};
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::game::{Game, Move, Place, Tokens};
use super::net::{ABORT, FIXED_NODES, START};
use super::order::independent;

/// After the first fault, the search for others is short.
const STEPS_AFTER_FAULT: usize = 20_000;
const MOST_FAULTS: usize = 10;

pub(super) struct Outcome {
    pub(super) failures: Vec<Failure>,
    pub(super) is_complete: bool,
}

/// Moves from the start that lead to trouble.
pub(super) struct Failure {
    pub(super) moves: Vec<Move>,
    pub(super) trouble: Trouble,
}

pub(super) enum Trouble {
    /// Tokens are left, and none can move.
    Stuck(Tokens),
    /// The last move puts a token on this edge, where it meets another.
    Collision(usize),
    /// From here on, there are only these moves, over and over.
    Loop(Vec<Move>),
    /// This join has a token now, and passes none on in any run. The scope still ends, because it is aborted.
    Idle(usize),
}

/// `can_abort` tells for each node whether it has a way out that the net does not show.
pub(super) fn search(game: &Game<'_>, can_abort: &[bool]) -> Outcome {
    let mut search = Search {
        game,
        states: DiGraph::new(),
        known: FxHashMap::default(),
        pending: Vec::new(),
        found: Vec::new(),
        blamed: FxHashSet::default(),
        reserve: 0,
        is_complete: true,
    };
    search.state(Game::first_tokens());
    search.explore();
    while search.is_complete && search.leave_loops(can_abort) {
        search.explore();
    }
    if search.is_complete && search.found.is_empty() {
        search.find_idle_join();
    }
    search.finish()
}

struct State {
    tokens: Rc<[Place]>,
    /// Whether a move from here was left out because it fails.
    fails: bool,
}

struct Search<'g> {
    game: &'g Game<'g>,
    states: DiGraph<State, Move>,
    known: FxHashMap<Rc<[Place]>, NodeIndex>,
    pending: Vec<NodeIndex>,
    found: Vec<(NodeIndex, Option<Move>, Trouble)>,
    /// The nodes involved in each fault so far.
    blamed: FxHashSet<Vec<usize>>,
    /// The part of the budget that is not to be used.
    reserve: usize,
    is_complete: bool,
}

impl Search<'_> {
    fn explore(&mut self) {
        while let Some(state) = self.pending.pop() {
            if self.game.budget.left() <= self.reserve || self.found.len() >= MOST_FAULTS {
                self.is_complete = false;
                return;
            }
            let tokens = Rc::clone(&self.states[state].tokens);
            let enabled = self.game.enabled(&tokens);
            if enabled.is_empty() && !tokens.is_empty() && !tokens.contains(&ABORT) {
                let stuck = self.game.holders(&tokens).map(|(node, _)| node).collect();
                self.report(stuck, state, None, Trouble::Stuck(tokens.to_vec()));
            }
            match independent(self.game, &tokens, &enabled) {
                Some(node) => self.expand(state, node),
                None => enabled.into_iter().for_each(|node| self.expand(state, node)),
            }
        }
    }

    fn expand(&mut self, state: NodeIndex, node: usize) {
        self.is_complete &= self.game.has_few_moves(node);
        // The search is depth first, so the first choice goes on top.
        for played in self.game.moves(node).into_iter().rev() {
            if self.game.budget.is_spent() {
                self.is_complete = false;
                return;
            }
            match self.game.play(&self.states[state].tokens, &played) {
                Ok(tokens) => {
                    let next = self.state(tokens);
                    self.states.add_edge(state, next, played);
                }
                Err(edge) => {
                    self.states[state].fails = true;
                    self.report(
                        vec![START, self.game.net.edges[edge].to],
                        state,
                        Some(played),
                        Trouble::Collision(edge),
                    );
                }
            }
        }
    }

    fn state(&mut self, tokens: Tokens) -> NodeIndex {
        *self.known.entry(tokens.into()).or_insert_with_key(|tokens| {
            let state = self.states.add_node(State { tokens: Rc::clone(tokens), fails: false });
            self.pending.push(state);
            state
        })
    }

    fn report(&mut self, nodes: Vec<usize>, state: NodeIndex, last: Option<Move>, trouble: Trouble) {
        if self.found.is_empty() {
            self.reserve = self.game.budget.left().saturating_sub(STEPS_AFTER_FAULT);
        }
        if self.blamed.insert(nodes) {
            self.found.push((state, last, trouble));
        }
    }

    /// Looks at each set of states that no move leaves. Where that is only because the search has put off some token
    /// for ever, it moves the others too, and returns true.
    fn leave_loops(&mut self, can_abort: &[bool]) -> bool {
        self.game.budget.spend(self.states.node_count() + self.states.edge_count());
        let mut has_grown = false;
        for states in self.closed_loops() {
            let Some(&first) = states.iter().min() else { continue };
            let moves = states.iter().flat_map(|&state| self.states.edges(state)).map(|arc| arc.weight().clone());
            let moves = moves.collect_vec();
            let moving: FxHashSet<_> = moves.iter().map(|played| played.node).collect();
            let enabled = |state: NodeIndex| self.game.enabled(&self.states[state].tokens);
            let neglected = states.iter().find(|&&state| enabled(state).iter().any(|node| !moving.contains(node)));
            if let Some(&state) = neglected {
                enabled(state).into_iter().for_each(|node| self.expand(state, node));
                has_grown = true;
            } else if !self.game.net.is_interruptible
                && !self.states[first].tokens.contains(&ABORT)
                && !moving.iter().any(|&node| can_abort[node])
            {
                self.report(moving.into_iter().sorted().collect(), first, None, Trouble::Loop(moves));
            }
        }
        has_grown
    }

    fn closed_loops(&self) -> Vec<Vec<NodeIndex>> {
        let mut components = kosaraju_scc(&self.states);
        let mut component_of = vec![0; self.states.node_count()];
        for (index, states) in components.iter().enumerate() {
            states.iter().for_each(|state| component_of[state.index()] = index);
        }
        let stays = |&state: &NodeIndex| {
            let mut next = self.states.neighbors(state).peekable();
            let is_inside = |next: NodeIndex| component_of[next.index()] == component_of[state.index()];
            !self.states[state].fails && next.peek().is_some() && next.all(is_inside)
        };
        components.retain(|states| states.iter().all(stays));
        components
    }

    fn find_idle_join(&mut self) {
        let moving: FxHashSet<_> = self.states.edge_weights().map(|played| played.node).collect();
        let is_idle = |node: &usize| *node >= FIXED_NODES && !moving.contains(node);
        let idle_in = |state: NodeIndex| {
            Some((state, self.game.holders(&self.states[state].tokens).map(|(node, _)| node).find(is_idle)?))
        };
        if let Some((state, join)) = self.states.node_indices().find_map(idle_in) {
            self.found.push((state, None, Trouble::Idle(join)));
        }
    }

    fn finish(self) -> Outcome {
        let arrivals = if self.found.is_empty() { Vec::new() } else { self.shortest_arrivals() };
        let failure = |(state, last, trouble): (NodeIndex, Option<Move>, Trouble)| {
            let back = |arc: &EdgeIndex| arrivals[self.states.edge_endpoints(*arc)?.0.index()];
            let arcs = std::iter::successors(arrivals[state.index()], back);
            let mut moves = last.into_iter().chain(arcs.map(|arc| self.states[arc].clone())).collect_vec();
            moves.reverse();
            Failure { moves, trouble }
        };
        Outcome { failures: self.found.into_iter().map(failure).collect(), is_complete: self.is_complete }
    }

    /// For each state but the first, the last move of a shortest run to it.
    fn shortest_arrivals(&self) -> Vec<Option<EdgeIndex>> {
        let mut arrivals = vec![None; self.states.node_count()];
        let mut pending = VecDeque::from([NodeIndex::new(0)]);
        while let Some(state) = pending.pop_front() {
            for arc in self.states.edges_directed(state, Direction::Outgoing) {
                if arrivals[arc.target().index()].is_none() {
                    arrivals[arc.target().index()] = Some(arc.id());
                    pending.push_back(arc.target());
                }
            }
        }
        arrivals
    }
}
