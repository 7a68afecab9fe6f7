//! Cuts a scope into chains, each on a row of its own, and orders them from top to bottom.
//!
//! Of two chains on the same side of their parent, the one that branches off later lies nearer to it. So gateway blocks
//! nest, and no flows cross in a well-structured process.

use std::ops::Range;

use super::arrange::Arrangement;
use super::graph::Node;
use super::plan::{ChainKey, Choice};
use crate::Point;

/// Nodes in a row. A chain without nodes is the track that a loop or a bypass runs along.
pub(super) struct Chain {
    pub(super) key: ChainKey,
    pub(super) nodes: Vec<usize>,
    /// The link that leads into it, and the one that leads out of its last node.
    pub(super) head: Option<usize>,
    pub(super) tail: Option<usize>,
    pub(super) parent: Option<usize>,
    pub(super) strip: usize,
    /// Whether it lies above its parent.
    pub(super) above: bool,
    /// Whether it lies above the main row of its strip.
    pub(super) upper: bool,
    pub(super) y: f64,
}

impl Chain {
    /// The link by which it joins another chain. A track is one link from end to end.
    pub(super) fn last_link(&self) -> Option<usize> {
        if self.nodes.is_empty() { self.head } else { self.tail }
    }
}

impl Arrangement<'_> {
    /// Makes the chains of a scope, and returns those of each part in their order from the top.
    pub(super) fn order_chains(&mut self, scope: usize) -> Vec<Vec<usize>> {
        let graph = self.graph;
        let first = self.chains.len();
        let mut parts = Vec::new();
        for roots in graph.scopes[scope].roots.chunk_by(|&a, &b| graph.nodes[a].part == graph.nodes[b].part) {
            let main = self.chains.len();
            for &root in roots {
                if self.chain_of[root].is_none() {
                    self.grow_tree(root, main);
                }
            }
            parts.push(vec![main]);
        }
        parts
            .push(graph.scopes[scope].loose.iter().map(|&node| self.add_chain(vec![node], None, None, node)).collect());
        for &node in &graph.scopes[scope].artifacts {
            let parent = graph.nodes[node].owners.first().and_then(|&owner| self.chain_of[owner]);
            self.add_chain(vec![node], None, parent, node);
        }
        let all = first..self.chains.len();
        all.clone().for_each(|chain| self.choose_side(chain, scope));
        graph.scopes[scope].linked.iter().chain(&graph.scopes[scope].loose).for_each(|&node| self.place_events(node));
        self.reserve_room_for_artifacts(scope, all.clone());
        let children = self.children(all.clone());
        parts.into_iter().map(|roots| self.in_order(&roots, &children, first)).collect()
    }

    fn add_chain(&mut self, nodes: Vec<usize>, head: Option<usize>, parent: Option<usize>, start: usize) -> usize {
        let index = self.chains.len();
        nodes.iter().for_each(|&node| self.chain_of[node] = Some(index));
        if let Some(link) = head {
            self.chain_from_head[link] = Some(index);
        }
        let key = head.map_or(ChainKey::Node(start), ChainKey::Link);
        let strip = self.graph.nodes[start].strip;
        self.chains.push(Chain { key, nodes, head, tail: None, parent, strip, above: false, upper: false, y: 0.0 });
        index
    }

    /// Makes the chain that starts at `root`, and all that branch from it, the latest branches first.
    fn grow_tree(&mut self, root: usize, main: usize) {
        let graph = self.graph;
        let mut branches = Vec::new();
        let chain = self.grow(root, None, &mut branches);
        if chain != main {
            let joined = self.chains[chain].tail.and_then(|link| self.chain_of[graph.links[link].to]);
            self.chains[chain].parent = Some(joined.filter(|&joined| joined < chain).unwrap_or(main));
        }
        while let Some(index) = branches.pop() {
            let link = &graph.links[index];
            let parent = self.chain_of[link.from];
            if !link.back && self.chain_of[link.to].is_none() {
                self.grow(link.to, Some(index), &mut branches);
            } else if parent.is_none_or(|parent| self.chains[parent].tail != Some(index)) {
                let outer = self.branch_within_loop(index).and_then(|branch| self.chains[branch].parent);
                self.add_chain(Vec::new(), Some(index), outer.or(parent), link.from);
            }
        }
    }

    /// If a link leads from a branch back to a node before the start of that branch, this is the outermost such branch.
    /// The link's track has to pass the whole branch, so it takes the branch's parent as its own.
    fn branch_within_loop(&self, link: usize) -> Option<usize> {
        let link = Some(&self.graph.links[link]).filter(|link| link.back)?;
        let (target, strip) = (self.chain_of[link.to], self.graph.nodes[link.to].strip);
        let outwards = std::iter::successors(self.chain_of[link.from], |&chain| self.chains[chain].parent);
        let branch = outwards
            .take_while(|&chain| self.chains[chain].strip == strip)
            .find(|&chain| self.chains[chain].parent == target)?;
        let start = self.graph.links[self.chains[branch].head?].from;
        (self.centres[link.to].x < self.centres[start].x).then_some(branch)
    }

    /// Makes the chain that begins at `start`, and adds the links that leave it to `branches`.
    fn grow(&mut self, start: usize, head: Option<usize>, branches: &mut Vec<usize>) -> usize {
        let graph = self.graph;
        let chain =
            self.add_chain(Vec::new(), head, head.and_then(|link| self.chain_of[graph.links[link].from]), start);
        let mut node = start;
        loop {
            self.chain_of[node] = Some(chain);
            self.chains[chain].nodes.push(node);
            let outs = &graph.nodes[node].outs;
            let ways = || {
                outs.iter().copied().filter(|&link| {
                    graph.links[link].event.is_none() && (!graph.links[link].back || self.returning[node])
                })
            };
            let continues = |&link: &usize| {
                let to = graph.links[link].to;
                self.chain_of[to].is_none() && graph.nodes[to].strip == graph.nodes[node].strip && !self.returning[to]
            };
            let promoted = ways().find(|&link| outs.len() > 1 && self.plan.has(Choice::Promote(link)));
            let next = promoted.map_or_else(|| ways().find(continues), |link| Some(link).filter(continues));
            branches.extend(outs.iter().rev().filter(|&&link| Some(link) != next));
            let Some(next) = next else {
                self.chains[chain].tail =
                    promoted.or_else(|| ways().find(|&link| graph.nodes[graph.links[link].to].ins.len() > 1));
                return chain;
            };
            node = graph.links[next].to;
        }
    }

    fn choose_side(&mut self, index: usize, scope: usize) {
        let chain = &self.chains[index];
        let Some(parent) = chain.parent.map(|parent| &self.chains[parent]) else { return };
        let outward = if self.is_strip_root(parent) { self.plan.has(Choice::Mirror(scope)) } else { parent.above };
        let usual = if chain.strip == parent.strip {
            self.usual_side(chain, parent, outward)
        } else {
            chain.strip < parent.strip
        };
        self.set_side(index, usual != self.plan.has(Choice::Flip(chain.key)));
    }

    /// Whether a chain is the main row of its strip.
    fn is_strip_root(&self, chain: &Chain) -> bool {
        self.parent_in_strip(chain).is_none()
    }

    pub(super) fn parent_in_strip(&self, chain: &Chain) -> Option<&Chain> {
        chain.parent.map(|parent| &self.chains[parent]).filter(|parent| parent.strip == chain.strip)
    }

    pub(super) fn set_side(&mut self, index: usize, above: bool) {
        let parent = self.parent_in_strip(&self.chains[index]);
        let upper = parent.is_some_and(|parent| parent.upper || (above && self.is_strip_root(parent)));
        (self.chains[index].above, self.chains[index].upper) = (above, upper);
    }

    /// Whether a chain in its parent's strip usually lies above the parent. `outward` is the answer for an ordinary
    /// branch.
    fn usual_side(&self, chain: &Chain, parent: &Chain, outward: bool) -> bool {
        let (nodes, links) = (&self.graph.nodes, &self.graph.links);
        let last = chain.nodes.last().map(|&node| &nodes[node]);
        if let Some(branch) = chain.head.filter(|_| last.is_none()).and_then(|link| self.branch_within_loop(link)) {
            return self.chains[branch].above;
        }
        let head = chain.head.map(|link| &links[link]);
        if head.is_some_and(|link| link.event.is_some()) {
            return outward;
        }
        let onward = last.map_or(head, |node| chain.tail.or(node.outs.first().copied()).map(|link| &links[link]));
        let Some(onward) = onward else { return outward };
        if nodes[onward.to].strip != chain.strip {
            return nodes[onward.to].strip < chain.strip;
        }
        // A track to another row runs between the two, unless it passes the start of its own row.
        let Some(target) = self.chain_of[onward.to].filter(|&target| last.is_none() && Some(target) != chain.parent)
        else {
            return outward;
        };
        let passes_start = self.centres[onward.to].x <= self.left(parent);
        match chain.parent.is_some_and(|parent| target > parent) {
            true => self.chains[target].above,
            false if passes_start => outward,
            false => !parent.above,
        }
    }

    /// Places the boundary events of a node from the right. The event whose path rejoins soonest comes first, so that
    /// the paths do not cross.
    fn place_events(&mut self, index: usize) {
        let (node, size) = (&self.graph.nodes[index], self.sizes[index]);
        let path = |event| {
            let link = node.outs.iter().find(|&&link| self.graph.links[link].event == Some(event))?;
            Some(&self.chains[self.chain_from_head[*link]?])
        };
        // A path that loops back comes after all others, even after a dead end.
        let turn = |chain: &Chain| {
            if self.right(chain) < self.centres[index].x { f64::MAX } else { self.right(chain).min(1e9) }
        };
        let mut events: Vec<_> = node
            .events
            .iter()
            .map(|&(event, _)| (event, path(event).map(|chain| (turn(chain), chain.above))))
            .collect();
        events.sort_by_key(|(_, path)| path.map_or(0, |(turn, _)| turn as i64));
        let mut taken = [0.0; 2];
        for (event, path) in events {
            let above = path.is_some_and(|(_, above)| above);
            let x = size.width / 2.0 - Node::EVENT_INSET - taken[usize::from(above)] * node.event_pitch(size.width);
            taken[usize::from(above)] += 1.0;
            self.events.insert(event, Point::new(x, if above { -size.height } else { size.height } / 2.0));
        }
    }

    /// The x at which a link leaves its source.
    pub(super) fn departure(&self, link: usize) -> f64 {
        let link = &self.graph.links[link];
        self.centres[link.from].x + link.event.and_then(|event| self.events.get(&event)).map_or(0.0, |offset| offset.x)
    }

    /// The x at which a chain leaves its parent. For a chain without a head it is the least number.
    fn left(&self, chain: &Chain) -> f64 {
        chain.head.map_or(f64::MIN, |link| self.departure(link))
    }

    /// The x at which a chain joins another. For a dead end it is the greatest number.
    fn right(&self, chain: &Chain) -> f64 {
        chain.last_link().map_or(f64::MAX, |link| self.centres[self.graph.links[link].to].x)
    }

    /// The children of each chain, the nearest first.
    fn children(&self, all: Range<usize>) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); all.len()];
        for index in all.clone() {
            if let Some(parent) = self.chains[index].parent {
                children[parent - all.start].push(index);
            }
        }
        let nearness = |&index: &usize| {
            let chain = &self.chains[index];
            let class = match chain.nodes.first() {
                Some(&node) if !self.graph.nodes[node].owners.is_empty() => 0,
                _ if self.plan.has(Choice::Innermost(chain.key)) => 1,
                _ if self.plan.has(Choice::Outermost(chain.key)) => 3,
                _ => 2,
            };
            let (a, b) = (self.left(chain), self.right(chain));
            (class, std::cmp::Reverse(a.min(b) as i64), a.max(b) as i64)
        };
        children.iter_mut().for_each(|siblings| siblings.sort_by_cached_key(nearness));
        children
    }

    /// The trees of chains from top to bottom: the children above a chain, then the chain, then those below.
    fn in_order(&self, roots: &[usize], children: &[Vec<usize>], first: usize) -> Vec<usize> {
        let mut order = Vec::new();
        let mut pending: Vec<_> = roots.iter().rev().map(|&root| (root, false)).collect();
        while let Some((chain, opened)) = pending.pop() {
            if opened {
                order.push(chain);
                continue;
            }
            let on_side = |above: bool| {
                children[chain - first]
                    .iter()
                    .filter(move |&&child| self.chains[child].above == above)
                    .map(|&child| (child, false))
            };
            pending.extend(on_side(false).rev().chain([(chain, true)]).chain(on_side(true)));
        }
        order
    }
}
