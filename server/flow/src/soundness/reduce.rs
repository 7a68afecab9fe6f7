//! Shrinks a net, in linear time, by rules that neither add nor hide a fault. A process made of properly nested
//! blocks vanishes; of any other, only the part that needs a search is left.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::net::{ABORT, END, Edge, FIXED_NODES, Mode, Net, Role};
use super::regions::Regions;

/// What is left of a net, and where in the whole net each part comes from.
pub(super) struct Reduced {
    pub(super) net: Net,
    pub(super) origins: Vec<usize>,
    /// Whether each node could send its token to [`ABORT`] by a way that was removed.
    pub(super) can_abort: Vec<bool>,
    pub(super) trails: Vec<Trail>,
    next_on_trail: Vec<usize>,
}

/// The edges of the whole net that a token passes on one edge of the reduced net, as a linked list.
#[derive(Clone, Copy)]
pub(super) struct Trail {
    pub(super) first: usize,
    pub(super) last: usize,
}

pub(super) fn reduce(net: &Net, regions: &Regions) -> Reduced {
    let edges = regions.edges(net);
    let mut reducer = Reducer {
        net,
        nodes: vec![Degrees::default(); net.nodes.len()],
        between: FxHashMap::with_capacity_and_hasher(edges.len() / 2, Default::default()),
        edges: Vec::with_capacity(edges.len()),
        next_on_trail: vec![0; net.edges.len()],
        pending: Vec::new(),
    };
    for (origin, edge) in edges {
        reducer.edges.push(Some((edge, Trail { first: origin, last: origin })));
        reducer.count(reducer.edges.len() - 1, edge, 1);
    }
    // Most nodes are plain steps. Taking them out first keeps their edges out of the table.
    for node in FIXED_NODES..net.nodes.len() {
        reducer.skip_step(node);
    }
    (0..reducer.edges.len()).for_each(|edge| reducer.merge_with_twin(edge));
    reducer.pending = (0..net.nodes.len()).collect();
    while let Some(node) = reducer.pending.pop() {
        reducer.simplify(node);
    }
    reducer.finish()
}

impl Reduced {
    pub(super) fn is_trivial(&self) -> bool {
        self.net.nodes.len() == FIXED_NODES
    }

    pub(super) fn trail(&self, edge: usize) -> impl Iterator<Item = usize> {
        let Trail { first, last } = self.trails[edge];
        std::iter::successors(Some(first), move |&edge| (edge != last).then(|| self.next_on_trail[edge]))
    }
}

struct Reducer<'n> {
    net: &'n Net,
    nodes: Vec<Degrees>,
    edges: Vec<Option<(Edge, Trail)>>,
    /// An edge for each pair of nodes that has any.
    between: FxHashMap<(u32, u32), usize>,
    next_on_trail: Vec<usize>,
    pending: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Degrees {
    incoming: Side,
    outgoing: Side,
    can_abort: bool,
}

#[derive(Clone, Copy, Default)]
struct Side {
    count: i32,
    /// The exclusive or of the edges' indices, which is the edge itself when there is only one.
    sum: usize,
}

impl Side {
    fn only(self) -> Option<usize> {
        (self.count == 1).then_some(self.sum)
    }
}

impl Reducer<'_> {
    fn simplify(&mut self, node: usize) {
        if node < FIXED_NODES {
            return;
        }
        if let Some(joined) = self.skip_step(node) {
            self.merge_with_twin(joined);
            self.pending.extend(self.edges[joined].iter().flat_map(|(edge, _)| [edge.from, edge.to]));
        } else if let Some(edge) = self.needless_exit(node).or_else(|| self.needless_return(node)) {
            let Some((Edge { from, to, .. }, _)) = self.remove(edge) else { return };
            self.nodes[from].can_abort |= to == ABORT;
            self.pending.extend([from, to]);
        }
    }

    /// Replaces a node that has one way in and one way out by an edge.
    fn skip_step(&mut self, node: usize) -> Option<usize> {
        let Degrees { incoming, outgoing, can_abort } = self.nodes[node];
        let (first, second) = incoming.only().zip(outgoing.only()).filter(|(first, second)| first != second)?;
        let ((into, before), (out, after)) = self.remove(first).zip(self.remove(second))?;
        let edge = Edge { to: out.to, ..into };
        self.edges[first] = Some((edge, self.chain(before, after)));
        self.count(first, edge, 1);
        self.nodes[into.from].can_abort |= can_abort;
        Some(first)
    }

    /// Makes one of two edges between the same nodes, if the join takes whatever the split gives.
    fn merge_with_twin(&mut self, index: usize) {
        let Some((edge, trail)) = self.edges[index] else { return };
        let twin = match self.between.entry((edge.from as u32, edge.to as u32)) {
            Entry::Occupied(twin) => *twin.get(),
            Entry::Vacant(vacant) => *vacant.insert(index),
        };
        let Some((other, other_trail)) = self.edges[twin].filter(|_| twin != index) else { return };
        let (split, join) = (self.net.nodes[edge.from].split, self.net.nodes[edge.to].join);
        if split != join && join != Mode::Some && edge.to >= FIXED_NODES {
            return;
        }
        self.remove(index);
        let role = if [edge.role, other.role].contains(&Role::Certain) { Role::Certain } else { Role::Plain };
        let trail = if split == Mode::All { self.chain(other_trail, trail) } else { other_trail };
        self.edges[twin] = Some((Edge { role, ..other }, trail));
        self.pending.extend([edge.from, edge.to]);
    }

    /// A parallel branch that just ends is nobody's concern. A choice to abort is harmless, too.
    fn needless_exit(&self, node: usize) -> Option<usize> {
        let exit = match self.net.nodes[node].split {
            _ if self.nodes[node].outgoing.count < 2 => return None,
            Mode::All => END,
            Mode::One => ABORT,
            Mode::Some => return None,
        };
        self.edge_between(node, exit)
    }

    /// The way back from a choice to itself, or to the merge right before it.
    fn needless_return(&self, node: usize) -> Option<usize> {
        let Degrees { incoming, outgoing, .. } = self.nodes[node];
        if self.net.nodes[node].split != Mode::One || outgoing.count < 2 {
            return None;
        }
        let before = incoming.only().and_then(|edge| self.edges[edge]).map(|(edge, _)| edge.from);
        let merge = before.filter(|&before| self.nodes[before].outgoing.count == 1).unwrap_or(node);
        self.edge_between(node, merge).filter(|_| self.net.nodes[merge].join == Mode::One)
    }

    fn edge_between(&self, from: usize, to: usize) -> Option<usize> {
        self.between.get(&(from as u32, to as u32)).copied()
    }

    fn remove(&mut self, index: usize) -> Option<(Edge, Trail)> {
        let (edge, trail) = self.edges[index].take()?;
        self.count(index, edge, -1);
        if !self.between.is_empty()
            && let Entry::Occupied(entry) = self.between.entry((edge.from as u32, edge.to as u32))
            && *entry.get() == index
        {
            entry.remove();
        }
        Some((edge, trail))
    }

    fn count(&mut self, index: usize, edge: Edge, change: i32) {
        let apply = |side: &mut Side| *side = Side { count: side.count + change, sum: side.sum ^ index };
        apply(&mut self.nodes[edge.from].outgoing);
        apply(&mut self.nodes[edge.to].incoming);
    }

    fn chain(&mut self, before: Trail, after: Trail) -> Trail {
        self.next_on_trail[before.last] = after.first;
        Trail { first: before.first, last: after.last }
    }

    fn finish(self) -> Reduced {
        let is_left = |&node: &usize| node < FIXED_NODES || self.nodes[node].incoming.count > 0;
        let origins: Vec<_> = (0..self.nodes.len()).filter(is_left).collect();
        let renumber = |node| origins.partition_point(|&origin| origin < node);
        let renumbered =
            |(edge, trail): (Edge, Trail)| (Edge { from: renumber(edge.from), to: renumber(edge.to), ..edge }, trail);
        let (edges, trails) = self.edges.into_iter().flatten().map(renumbered).unzip();
        let nodes = origins.iter().map(|&node| self.net.nodes[node]).collect();
        Reduced {
            net: Net { nodes, edges, is_interruptible: self.net.is_interruptible },
            can_abort: origins.iter().map(|&node| self.nodes[node].can_abort).collect(),
            origins,
            trails,
            next_on_trail: self.next_on_trail,
        }
    }
}
