//! Finds the links that close loops, ranks the nodes, and orders the outgoing links of each.

use std::cmp::Reverse;

use petgraph::unionfind::UnionFind;

use super::graph::Graph;
use crate::{Drawing, ShapeKind};

/// How far the flow goes on from a node: whether it reaches an end rather than only a loop, and over how many links.
type Reach = (bool, usize);

pub(super) fn analyse(graph: &mut Graph, drawing: &Drawing) {
    for node in &mut graph.nodes {
        node.outs.sort_by_key(|&link| graph.links[link].event.is_some());
    }
    let (roots, finished) = break_loops(graph);
    let mut reach = vec![(true, 0); graph.nodes.len()];
    for &node in &finished {
        reach[node] = order_outgoing(graph, drawing, node, &reach);
    }
    let mut parts = UnionFind::new(graph.nodes.len());
    for link in &graph.links {
        parts.union(link.from, link.to);
    }
    let mut first_roots = vec![usize::MAX; graph.nodes.len()];
    for (index, &root) in roots.iter().enumerate().rev() {
        first_roots[parts.find_mut(root)] = index;
    }
    for &index in finished.iter().rev() {
        let before = graph.nodes[index].ins.iter().map(|&link| &graph.links[link]).filter(|link| !link.back);
        let rank = before.map(|link| graph.nodes[link.from].rank + 1).max().unwrap_or(0);
        let node = &mut graph.nodes[index];
        (node.rank, node.part) = (rank, first_roots[parts.find_mut(index)]);
        graph.scopes[node.scope].linked.push(index);
    }
    roots.into_iter().for_each(|root| graph.scopes[graph.nodes[root].scope].roots.push(root));
    let nodes = &graph.nodes;
    for scope in &mut graph.scopes {
        scope.linked.sort_by_key(|&node| (nodes[node].part, nodes[node].rank));
        scope
            .roots
            .sort_by_key(|&node| (nodes[node].part, nodes[node].kind != ShapeKind::StartEvent, Reverse(reach[node])));
    }
}

/// Marks the links that lead back to where a depth-first walk came from. Returns the nodes that
/// the walks began at, and all linked nodes, each after those that it leads to.
fn break_loops(graph: &mut Graph) -> (Vec<usize>, Vec<usize>) {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let Graph { nodes, links, .. } = graph;
    let mut starts: Vec<_> = (0..nodes.len()).filter(|&node| !nodes[node].outs.is_empty()).collect();
    starts.sort_by_key(|&node| (!nodes[node].ins.is_empty(), nodes[node].kind != ShapeKind::StartEvent));
    let mut states = vec![State::New; nodes.len()];
    let (mut roots, mut finished, mut path) = (Vec::new(), Vec::new(), Vec::new());
    for start in starts {
        if states[start] != State::New {
            continue;
        }
        roots.push(start);
        states[start] = State::Open;
        path.push((start, nodes[start].outs.iter()));
        while let Some((node, ways)) = path.last_mut() {
            let Some(link) = ways.next().map(|&link| &mut links[link]) else {
                states[*node] = State::Done;
                finished.push(*node);
                path.pop();
                continue;
            };
            link.back = states[link.to] == State::Open;
            if states[link.to] == State::New {
                states[link.to] = State::Open;
                path.push((link.to, nodes[link.to].outs.iter()));
            }
        }
    }
    (roots, finished)
}

/// Puts first the link that should continue the row. That is the default flow, unless its path ends much sooner than
/// the longest.
fn order_outgoing(graph: &mut Graph, drawing: &Drawing, node: usize, reach: &[Reach]) -> Reach {
    let (outs, links) = (&mut graph.nodes[node].outs, &graph.links);
    let ways = || outs.iter().map(|&link| &links[link]).enumerate().filter(|(_, link)| link.event.is_none());
    let forward = || ways().filter(|(_, link)| !link.back);
    let Some((farthest, best)) =
        forward().map(|(index, link)| (index, reach[link.to])).min_by_key(|way| Reverse(way.1))
    else {
        return (ways().next().is_none(), 0);
    };
    let is_near_best = |(ends, length): Reach| ends == best.0 && 3 * length >= 2 * best.1;
    let default = forward().find(|(_, link)| drawing[link.edge].is_default && is_near_best(reach[link.to]));
    let main = default.map_or(farthest, |(index, _)| index);
    outs[..=main].rotate_right(1);
    (best.0, best.1 + 1)
}
