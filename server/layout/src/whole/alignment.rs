//! Moves nodes right until they are in line with the other end of their message flow.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::arrange::Arrangement;
use super::graph::Node;
use super::plan::Choice;
use crate::ShapeId;

/// How many moves may be spent on aligning message flows, for each node.
const ALIGNMENT_STEPS: usize = 40;

/// For each aligned node, the nodes that move with it, each with its distance in x.
type Ties = FxHashMap<usize, Vec<(usize, f64)>>;

impl Arrangement<'_> {
    /// Moves nodes right so that message flows can run straight. It takes the flows from left to right, and skips one
    /// that would pull an earlier one out of line.
    pub(super) fn align_messages(&mut self) {
        let graph = self.graph;
        let wanted =
            graph.messages.iter().enumerate().filter(|(index, message)| {
                message.bands[0] != message.bands[1] && !self.plan.has(Choice::Unalign(*index))
            });
        let mut pairs: Vec<_> = wanted
            .filter_map(|(_, message)| {
                Some((message, [self.anchor(message.shapes[0])?, self.anchor(message.shapes[1])?]))
            })
            .collect();
        pairs.sort_by_key(|(_, ends)| {
            ends.iter().map(|&(node, offset)| (self.centres[node].x + offset) as i64).sum::<i64>()
        });
        let mut ties = Ties::default();
        let mut taken = FxHashSet::default();
        let mut steps = ALIGNMENT_STEPS * graph.nodes.len();
        for (message, [(a, a_offset), (b, b_offset)]) in pairs {
            let downwards = self.places[message.bands[0]] < self.places[message.bands[1]];
            let ports = [(message.shapes[0], downwards), (message.shapes[1], !downwards)];
            let lead = self.centres[a].x + a_offset - self.centres[b].x - b_offset;
            let (behind, ahead) = if lead > 0.0 { (b, a) } else { (a, b) };
            if ports.iter().any(|port| taken.contains(port))
                || !self.push_right(behind, lead.abs(), ahead, &ties, &mut steps)
            {
                continue;
            }
            taken.extend(ports);
            ties.entry(a).or_default().push((b, a_offset - b_offset));
            ties.entry(b).or_default().push((a, b_offset - a_offset));
            self.aligned[a] = true;
            self.aligned[b] = true;
        }
    }

    /// The node in a band that holds a shape, and how far right of its centre the shape is.
    fn anchor(&self, shape: ShapeId) -> Option<(usize, f64)> {
        let graph = self.graph;
        let mut node = *graph.node_of.get(&shape)?;
        let mut offset =
            if graph.nodes[node].shape == shape { 0.0 } else { self.sizes[node].width / 2.0 - Node::EVENT_INSET };
        while let Some(outer) = graph.scopes[graph.nodes[node].scope].node {
            offset +=
                self.centres[node].x + self.frames[graph.nodes[node].scope].origin.x - self.sizes[outer].width / 2.0;
            node = outer;
        }
        Some((node, offset))
    }

    /// Moves a node right, with its successors and the nodes that are in line with it. If `fixed` would have to move
    /// too, nothing moves and the result is false.
    fn push_right(&mut self, node: usize, by: f64, fixed: usize, ties: &Ties, steps: &mut usize) -> bool {
        let mut moved = Vec::new();
        // A move shrinks as it passes along links with room to spare. Taking the largest first moves most nodes only
        // once.
        let mut due = BinaryHeap::from([(by as i64, Reverse(node), (self.centres[node].x + by) as i64)]);
        while let Some((_, Reverse(node), x)) = due.pop() {
            let x = x as f64;
            if x <= self.centres[node].x {
                continue;
            }
            if node == fixed || *steps == 0 {
                moved.into_iter().rev().for_each(|(node, x): (usize, f64)| self.centres[node].x = x);
                return false;
            }
            *steps -= 1;
            moved.push((node, std::mem::replace(&mut self.centres[node].x, x)));
            let outs = self.graph.nodes[node].outs.iter().filter(|&&link| !self.graph.links[link].back);
            let followers = outs.map(|&link| (self.graph.links[link].to, self.distance(link)));
            for (next, distance) in followers.chain(ties.get(&node).into_iter().flatten().copied()) {
                due.push(((x + distance - self.centres[next].x) as i64, Reverse(next), (x + distance) as i64));
            }
        }
        true
    }
}
