//! The order in which the reads and writes of a process can happen.
//!
//! - A *point* is the moment at which a node is entered, or left. Sub-processes have their own nodes' points between
//!   the two, and a loop leads back to an earlier point.
//! - A point is *before* another if a way leads from it to the other, and none back.
//! - A *branch* is all that can be reached only through one flow out of a parallel or inclusive gateway.
//!
//! In `start → A → fork → (B | C) → join → D`, `A` is before all the others, and `B` and `C` are before `D` but not
//! before each other. They lie in different branches of one fork, so they run at the same time; `D` lies in neither.

mod branches;
mod every_path;

use std::cell::{Cell, OnceCell};

use bpmn_model::query::Steps;
use bpmn_model::{Element, FlowNode, Kind, Model, SequenceFlow};
use bpmn_semantics::Phase;
use bpmn_semantics::variables::Place;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::{FxHashMap, FxHashSet};

use self::branches::Branches;
pub use self::every_path::is_set_on_every_path;

/// How many points all searches of one [`Order`] may visit. Past that, no order is known.
const STEPS: usize = 2_000_000;

pub struct Order<'m> {
    model: &'m Model,
    /// A point's weight is its node, or for the first point of a branch its flow.
    graph: DiGraph<Option<Element<'m>>, ()>,
    /// The point at which each node is entered. It is left at the next.
    entries: FxHashMap<Element<'m>, NodeIndex>,
    /// For each point, a number that no way makes smaller, and that the points of one loop share.
    ranks: OnceCell<Vec<usize>>,
    branches: OnceCell<Branches<'m>>,
    steps_left: Cell<usize>,
}

impl<'m> Order<'m> {
    pub fn of(model: &'m Model) -> Self {
        let count = model.nodes().len();
        let (mut graph, mut entries) = (DiGraph::with_capacity(2 * count + 1, 3 * count), FxHashMap::default());
        graph.add_node(None);
        for node in model.nodes() {
            entries.insert(*node, graph.add_node(Some(*node)));
            graph.add_node(Some(*node));
        }
        let (ranks, branches) = Default::default();
        let mut order = Self { model, graph, entries, ranks, branches, steps_left: STEPS.into() };
        let steps = Steps::new(model);
        model.nodes().for_each(|node| order.connect(node, &steps));
        order
    }

    fn connect(&mut self, node: FlowNode<'m>, steps: &Steps<'m>) {
        let (entry, exit) = self.points(*node);
        self.graph.add_edge(entry, exit, ());
        if node.child(Kind::LoopCharacteristics).is_some() {
            self.graph.add_edge(exit, entry, ());
        }
        for step in steps.from(node) {
            let mut from = exit;
            if let Some(flow) = step.flow.filter(|_| branches::is_fork(node)) {
                from = self.graph.add_node(Some(*flow));
                self.graph.add_edge(exit, from, ());
            }
            self.graph.add_edge(from, self.points(*step.node).0, ());
        }
        let outer = node.parent().filter(|scope| scope.is(Kind::SubProcess)).map(|scope| self.points(scope));
        if steps.to(node).next().is_none() {
            self.graph.add_edge(outer.map_or(root(), |(entry, _)| entry), entry, ());
        }
        // An event sub-process may run at any time, so it leads to nothing that is sure to come later.
        if let Some((_, outer_exit)) = outer.filter(|_| node.outgoing().len() == 0 && !node.is_event_sub_process()) {
            self.graph.add_edge(exit, outer_exit, ());
        }
    }

    fn points(&self, node: Element<'m>) -> (NodeIndex, NodeIndex) {
        let entry = self.entries[&node];
        (entry, NodeIndex::new(entry.index() + 1))
    }

    fn point_of(&self, place: Place<'m>) -> Option<NodeIndex> {
        let source = place.node.cast().and_then(SequenceFlow::source);
        let node = source.map_or(place.node, Element::from);
        let (entry, exit) = self.entries.contains_key(&node).then(|| self.points(node))?;
        Some(if source.is_some() || place.phase >= Phase::Leaving { exit } else { entry })
    }

    /// Whether `first` comes before `second` in every run that has both, in different nodes.
    pub fn is_before(&self, first: Place<'m>, second: Place<'m>) -> bool {
        let Some((from, to)) = self.point_of(first).zip(self.point_of(second)) else { return false };
        let ranks = self.ranks.get_or_init(|| {
            let mut ranks = vec![0; self.graph.node_count()];
            for (rank, points) in kosaraju_scc(&self.graph).into_iter().rev().enumerate() {
                points.into_iter().for_each(|point| ranks[point.index()] = rank);
            }
            ranks
        });
        let last = ranks[to.index()];
        if ranks[from.index()] >= last || self.graph[from] == self.graph[to] {
            return false;
        }
        let (mut open, mut seen) = (vec![from], FxHashSet::default());
        while let Some(point) = open.pop().filter(|_| self.steps_left.get() > 0) {
            if point == to {
                return true;
            }
            self.steps_left.update(|left| left - 1);
            open.extend(self.graph.neighbors(point).filter(|next| ranks[next.index()] <= last && seen.insert(*next)));
        }
        false
    }
}

/// The point before every start.
fn root() -> NodeIndex {
    NodeIndex::new(0)
}
