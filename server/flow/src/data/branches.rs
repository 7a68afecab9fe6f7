//! Which nodes run at the same time, and which inclusive joins wait for a token that may go elsewhere.

use bpmn_model::query::Steps;
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use bpmn_semantics::variables::Place;
use petgraph::algo::dominators::simple_fast;
use petgraph::graph::NodeIndex;
use petgraph::visit::Bfs;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Order, root};

/// For each point, the flow that begins the innermost branch around it.
pub(super) struct Branches<'m>(Vec<Option<SequenceFlow<'m>>>);

pub(super) fn is_fork(node: FlowNode<'_>) -> bool {
    matches!(node.kind(), Kind::ParallelGateway | Kind::InclusiveGateway) && node.outgoing().len() > 1
}

impl<'m> Order<'m> {
    /// Two of `places` that lie in different branches of one parallel gateway, by their indices, and that gateway.
    pub fn parallel_pair(&self, places: &[Place<'m>]) -> Option<(usize, usize, FlowNode<'m>)> {
        let mut first_by_fork = FxHashMap::default();
        for (index, point) in
            places.iter().enumerate().filter_map(|(index, &place)| Some((index, self.point_of(place)?)))
        {
            for flow in self.branches_around(point) {
                let Some(fork) = flow.source().filter(|fork| fork.is(Kind::ParallelGateway)) else { continue };
                let &mut (first, first_flow) = first_by_fork.entry(fork).or_insert((index, flow));
                if first_flow != flow {
                    return Some((first, index, fork));
                }
            }
        }
        None
    }

    /// A node at which a token that `join` waits for can turn away for good, while another has reached it already.
    pub fn token_lost_before(&self, join: FlowNode<'m>) -> Option<FlowNode<'m>> {
        let around = |node: FlowNode<'m>| self.branches_around(self.points(*node).0);
        let outer: FxHashSet<_> = around(join).collect();
        let is_awaited = |node: FlowNode<'m>| node != join && around(node).any(|flow| !outer.contains(&flow));
        let steps = Steps::new(self.model);
        let (mut open, mut before) = (Vec::from_iter(join.predecessors()), FxHashSet::default());
        while let Some(node) = open.pop().filter(|_| self.steps_left.get() > 0) {
            self.steps_left.update(|left| left - 1);
            if is_awaited(node) && before.insert(node) {
                open.extend(steps.to(node).map(|step| step.node));
            }
        }
        let own_branch = |flow: SequenceFlow<'m>| {
            flow.source().and_then(|source| around(source).filter(|it| !outer.contains(it)).last()).unwrap_or(flow)
        };
        if join.incoming().map(own_branch).collect::<FxHashSet<_>>().len() < 2 {
            return None;
        }
        // A token that ends the whole scope leaves no join behind.
        let ends_quietly = |node: FlowNode<'m>| {
            let beyond = steps.reach([node], |_| true);
            let is_quiet = |end: &FlowNode<'m>| {
                !matches!(
                    end.trigger(),
                    Some(Kind::TerminateEventDefinition | Kind::ErrorEventDefinition | Kind::CancelEventDefinition)
                )
            };
            !beyond.contains(&join) && beyond.iter().filter(|it| it.is(Kind::EndEvent)).any(is_quiet)
        };
        let mut before = Vec::from_iter(before);
        before.sort();
        before.iter().find_map(|&node| {
            let chooses = matches!(node.kind(), Kind::ExclusiveGateway | Kind::EventBasedGateway);
            let mut ways = (node.successors().filter(|_| chooses))
                .chain(node.boundary_events().filter(|it| it.is_interrupting() && !it.is_compensation_boundary()));
            let way = ways.find(|&way| way != join && before.binary_search(&way).is_err() && ends_quietly(way))?;
            Some(if chooses { node } else { way })
        })
    }

    /// The flows that begin the branches around a point, innermost first.
    fn branches_around(&self, point: NodeIndex) -> impl Iterator<Item = SequenceFlow<'m>> {
        let Branches(innermost) = self.branches.get_or_init(|| self.find_branches());
        let outer = |flow: &SequenceFlow<'m>| innermost[self.points(*flow.source()?).0.index()];
        std::iter::successors(innermost[point.index()], outer)
    }

    fn find_branches(&self) -> Branches<'m> {
        let dominators = simple_fast(&self.graph, root());
        let (mut innermost, mut search) = (vec![None; self.graph.node_count()], Bfs::new(&self.graph, root()));
        // A point is never nearer to the root than one that dominates it, so that one has its branch already.
        while let Some(point) = search.next(&self.graph) {
            let inherited = || innermost[dominators.immediate_dominator(point)?.index()];
            innermost[point.index()] = self.graph[point].and_then(Element::cast).or_else(inherited);
        }
        Branches(innermost)
    }
}
