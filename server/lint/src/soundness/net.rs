//! A scope as tokens see it: nodes that join and split, and the edges between them. It holds no names, so two
//! versions of a file that differ only in text have equal nets.

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Net {
    /// The four fixed nodes, then the scope's own.
    pub(super) nodes: Vec<Node>,
    pub(super) edges: Vec<Edge>,
    /// Whether an event can stop the whole scope, which makes an endless loop in it a legitimate design.
    pub(super) is_interruptible: bool,
}

/// Holds the first token, and chooses among the start events.
pub(super) const START: usize = 0;
/// Swallows any number of tokens.
pub(super) const END: usize = 1;
/// Ends the scope, whatever other tokens there are.
pub(super) const ABORT: usize = 2;
/// The source of edges that no token takes.
pub(super) const NEVER: usize = 3;
pub(super) const FIXED_NODES: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Node {
    pub(super) join: Mode,
    pub(super) split: Mode,
    /// Whether it is a gateway whose type a fix may change.
    pub(super) can_retype: bool,
}

/// How many of its edges a node takes tokens from, or puts tokens on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Mode {
    One,
    All,
    Some,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) role: Role,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Plain,
    /// An inclusive split always takes it.
    Certain,
    /// An inclusive split takes it only when it takes no other.
    Fallback,
    /// From an activity to a boundary event that does not interrupt it.
    Aside,
    /// From [`START`] to a node that nothing leads to, though it is no start event.
    Orphan,
}

impl Net {
    pub(super) fn new(is_interruptible: bool) -> Self {
        Self { nodes: vec![Node::new(Mode::One, Mode::One); FIXED_NODES], edges: Vec::new(), is_interruptible }
    }

    pub(super) fn outgoing(&self) -> Lists {
        Lists::new(self.nodes.len(), self.edges.iter().map(|edge| edge.from))
    }

    pub(super) fn incoming(&self) -> Lists {
        Lists::new(self.nodes.len(), self.edges.iter().map(|edge| edge.to))
    }

    pub(super) fn size(&self) -> usize {
        self.nodes.len() + self.edges.len()
    }
}

impl Node {
    pub(super) fn new(join: Mode, split: Mode) -> Self {
        Self { join, split, can_retype: false }
    }
}

/// The edges at each node, in their order.
pub(super) struct Lists {
    starts: Vec<usize>,
    edges: Vec<usize>,
}

impl Lists {
    fn new(nodes: usize, owners: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator + Clone) -> Self {
        let mut starts = vec![0; nodes + 1];
        owners.clone().for_each(|node| starts[node] += 1);
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        let mut edges = vec![0; owners.len()];
        for (edge, node) in owners.enumerate().rev() {
            starts[node] -= 1;
            edges[starts[node]] = edge;
        }
        Self { starts, edges }
    }
}

impl std::ops::Index<usize> for Lists {
    type Output = [usize];

    fn index(&self, node: usize) -> &[usize] {
        &self.edges[self.starts[node]..self.starts[node + 1]]
    }
}
