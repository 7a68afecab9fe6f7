//! A scope as tokens see it: nodes that join and split, and the edges between them. It holds no names, so two
//! versions of a file that differ only in text have equal nets.

use bpmn_model::Groups;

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

    /// For each node, the edges that leave it.
    pub(super) fn outgoing(&self) -> Groups<usize> {
        Groups::new(self.nodes.len(), self.edges.iter().enumerate().map(|(index, edge)| (edge.from, index)))
    }

    pub(super) fn incoming(&self) -> Groups<usize> {
        Groups::new(self.nodes.len(), self.edges.iter().enumerate().map(|(index, edge)| (edge.to, index)))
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
