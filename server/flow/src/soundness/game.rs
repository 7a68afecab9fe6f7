//! The token game: where tokens wait, which nodes can move, and what a move does.

use std::cell::Cell;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use bpmn_model::Groups;

use super::net::{ABORT, END, Mode, Net, Role, START};

/// An inclusive split with more optional flows than this is only sampled.
const MOST_OPTIONS: usize = 10;

/// Where a token waits: before a merge, or on one edge into a join. The places of one node are neighbours, and those of
/// the fixed nodes have their numbers.
pub(super) type Place = usize;

/// The places that hold a token, in order.
pub(super) type Tokens = Vec<Place>;

/// A node takes its tokens and puts one on each of these edges.
#[derive(Debug, Clone)]
pub(super) struct Move {
    pub(super) node: usize,
    pub(super) edges: Vec<usize>,
}

/// The steps that a search may still take.
pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub(super) fn new(steps: usize) -> Self {
        Self(Cell::new(steps))
    }

    pub(super) fn spend(&self, steps: usize) {
        self.0.set(self.0.get().saturating_sub(steps));
    }

    pub(super) fn left(&self) -> usize {
        self.0.get()
    }

    pub(super) fn is_spent(&self) -> bool {
        self.left() == 0
    }
}

pub(super) struct Game<'n> {
    pub(super) net: &'n Net,
    pub(super) outgoing: Groups<usize>,
    pub(super) incoming: Groups<usize>,
    pub(super) budget: &'n Budget,
    pub(super) place_of_edge: Vec<Place>,
    pub(super) node_of_place: Vec<usize>,
    first_places: Vec<Place>,
    /// For each place of an inclusive join, the nodes that have a path to it which avoids the join.
    upstream: FxHashMap<Place, FxHashSet<usize>>,
}

impl<'n> Game<'n> {
    pub(super) fn new(net: &'n Net, budget: &'n Budget) -> Self {
        let (outgoing, incoming) = (net.outgoing(), net.incoming());
        let (mut place_of_edge, mut node_of_place, mut first_places) = (vec![0; net.edges.len()], vec![], vec![]);
        for (index, node) in net.nodes.iter().enumerate() {
            first_places.push(node_of_place.len());
            node_of_place.push(index);
            for (position, &edge) in incoming[index].iter().enumerate() {
                if position > 0 && node.join != Mode::One {
                    node_of_place.push(index);
                }
                place_of_edge[edge] = node_of_place.len() - 1;
            }
        }
        first_places.push(node_of_place.len());
        let upstream = FxHashMap::default();
        let mut game = Self { net, outgoing, incoming, budget, place_of_edge, node_of_place, first_places, upstream };
        for (index, edge) in net.edges.iter().enumerate() {
            if game.is_inclusive_join(edge.to) && !budget.is_spent() {
                game.upstream.insert(game.place_of_edge[index], game.sources_of(index).into_iter().collect());
            }
        }
        game
    }

    pub(super) fn first_tokens() -> Tokens {
        vec![START]
    }

    pub(super) fn places(&self, node: usize) -> Range<Place> {
        self.first_places[node]..self.first_places[node + 1]
    }

    pub(super) fn is_inclusive_join(&self, node: usize) -> bool {
        self.net.nodes[node].join == Mode::Some && self.incoming[node].len() > 1
    }

    /// Whether `node` has a path to `place`, which is that of an inclusive join.
    pub(super) fn feeds(&self, node: usize, place: Place) -> bool {
        self.upstream.get(&place).is_some_and(|nodes| nodes.contains(&node))
    }

    /// The nodes with a path to `edge` that avoids its target, nearest first.
    pub(super) fn sources_of(&self, edge: usize) -> Vec<usize> {
        let mut seen = FxHashSet::from_iter([self.net.edges[edge].to]);
        let mut found = Vec::from_iter(Some(self.net.edges[edge].from).filter(|&from| seen.insert(from)));
        let mut next = 0;
        while let Some(&node) = found.get(next) {
            self.budget.spend(self.incoming[node].len());
            found.extend(
                self.incoming[node].iter().map(|&edge| self.net.edges[edge].from).filter(|&from| seen.insert(from)),
            );
            next += 1;
        }
        found
    }

    /// The nodes that hold tokens, each with its own.
    pub(super) fn holders<'t>(&self, tokens: &'t [Place]) -> impl Iterator<Item = (usize, &'t [Place])> {
        let groups = tokens.chunk_by(|&a, &b| self.node_of_place[a] == self.node_of_place[b]);
        groups.map(|own| (self.node_of_place[own[0]], own))
    }

    pub(super) fn enabled(&self, tokens: &[Place]) -> Vec<usize> {
        let can_move = |&(node, own): &(usize, &[Place])| match self.net.nodes[node].join {
            _ if own.len() == self.places(node).len() => node != ABORT,
            Mode::Some => !self.expects_more(node, own, tokens),
            Mode::One | Mode::All => false,
        };
        self.holders(tokens).filter(can_move).map(|(node, _)| node).collect()
    }

    /// An inclusive join waits for each token that can reach one of its empty edges and none of the full ones.
    fn expects_more(&self, join: usize, own: &[Place], tokens: &[Place]) -> bool {
        self.budget.spend(tokens.len() * self.places(join).len());
        self.holders(tokens).any(|(other, _)| {
            let feeds = |place| self.feeds(other, place);
            self.places(join).any(feeds) && !own.iter().copied().any(feeds)
        })
    }

    /// Whether [`Self::moves`] lists all the moves of `node`.
    pub(super) fn has_few_moves(&self, node: usize) -> bool {
        self.net.nodes[node].split != Mode::Some || self.with_role(node, Role::Plain).count() <= MOST_OPTIONS
    }

    pub(super) fn moves(&self, node: usize) -> Vec<Move> {
        let all = &self.outgoing[node];
        let choices = match self.net.nodes[node].split {
            Mode::One => all.iter().map(|&edge| vec![edge]).collect(),
            Mode::All => vec![all.to_vec()],
            Mode::Some => self.inclusive_choices(node),
        };
        choices.into_iter().map(|edges| Move { node, edges }).collect()
    }

    fn inclusive_choices(&self, node: usize) -> Vec<Vec<usize>> {
        let [certain, optional, fallback] =
            [Role::Certain, Role::Plain, Role::Fallback].map(|role| self.with_role(node, role).collect_vec());
        let subsets = match self.has_few_moves(node) {
            true => optional.into_iter().powerset().collect(),
            false => optional.iter().map(|&edge| vec![edge]).chain([vec![], optional.clone()]).collect_vec(),
        };
        let choices = subsets.into_iter().map(|subset| [certain.clone(), subset].concat());
        choices
            .map(|edges| if edges.is_empty() { fallback.clone() } else { edges })
            .filter(|edges| !edges.is_empty())
            .collect()
    }

    fn with_role(&self, node: usize, role: Role) -> impl Iterator<Item = usize> {
        self.outgoing[node].iter().copied().filter(move |&edge| self.net.edges[edge].role == role)
    }

    /// The tokens after a move, or else the edge whose token meets another.
    pub(super) fn play(&self, tokens: &[Place], played: &Move) -> Result<Tokens, usize> {
        self.budget.spend(tokens.len() + played.edges.len());
        let mut after: Tokens =
            tokens.iter().copied().filter(|&place| self.node_of_place[place] != played.node).collect();
        for &edge in &played.edges {
            let place = self.place_of_edge[edge];
            match after.binary_search(&place) {
                Err(_) if place == END => {}
                Err(position) => after.insert(position, place),
                Ok(_) if place == ABORT => {}
                Ok(_) => return Err(edge),
            }
        }
        Ok(after)
    }
}
