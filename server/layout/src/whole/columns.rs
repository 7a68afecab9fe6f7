//! Sets the x of every node: as far left as its predecessors allow, and in a column with others of its rank.

use rustc_hash::FxHashSet;

use super::arrange::Arrangement;
use super::plan::Choice;
use super::round_up;
use crate::{ShapeKind, sizes};

/// Nodes of one rank move this far to share a column.
const COLUMN_PULL: f64 = 70.0;

impl Arrangement<'_> {
    pub(super) fn place_columns(&mut self, scope: usize) {
        let graph = self.graph;
        let same_column = |a: &usize, b: &usize| {
            (graph.nodes[*a].part, graph.nodes[*a].rank) == (graph.nodes[*b].part, graph.nodes[*b].rank)
        };
        let mut column = Vec::new();
        for nodes in graph.scopes[scope].linked.chunk_by(same_column) {
            column.clear();
            column.extend(nodes.iter().map(|&node| (self.leftmost(node), node)));
            column.sort_by(|a, b| b.0.total_cmp(&a.0));
            let mut shared = f64::INFINITY;
            for &(x, node) in &column {
                if shared - x > COLUMN_PULL {
                    shared = x;
                }
                let is_handler = graph.nodes[node].ins.iter().any(|&link| graph.links[link].compensates);
                self.centres[node].x = if is_handler { x } else { shared };
            }
        }
        self.line_up_loose_nodes(scope);
    }

    fn leftmost(&self, node: usize) -> f64 {
        let links = self.graph.nodes[node]
            .ins
            .iter()
            .map(|&link| (link, &self.graph.links[link]))
            .filter(|(_, link)| !link.back);
        links
            .map(|(index, link)| self.centres[link.from].x + self.distance(index))
            .fold(self.sizes[node].width / 2.0, f64::max)
    }

    /// The least distance between the centres of a link's ends.
    pub(super) fn distance(&self, index: usize) -> f64 {
        let link = &self.graph.links[index];
        // Compensation handlers stay close, so that those of neighbours share a row.
        let gap = if link.compensates { 6.0 } else { sizes::GAP.max(round_up(link.label.width, 2.0) + 20.0) };
        let extra = if self.plan.has(Choice::Postpone(index)) { sizes::TASK.width + sizes::GAP } else { 0.0 };
        (self.sizes[link.from].width + self.sizes[link.to].width) / 2.0 + gap + extra
    }

    /// Lines up the nodes without links, in rows as wide as the rest of the scope.
    fn line_up_loose_nodes(&mut self, scope: usize) {
        let scope = &self.graph.scopes[scope];
        let room = |node: usize| self.sizes[node].width.max(round_up(self.graph.nodes[node].label.width, 2.0));
        let area: f64 =
            scope.loose.iter().map(|&node| (room(node) + sizes::GAP) * (self.sizes[node].height + sizes::GAP)).sum();
        let rights = scope.linked.iter().map(|&node| self.centres[node].x + self.sizes[node].width / 2.0);
        let limit = rights.fold((3.0 * area).sqrt(), f64::max) + sizes::GAP;
        let mut cursors = vec![0.0; scope.strips];
        for &node in &scope.loose {
            let cursor = &mut cursors[self.graph.nodes[node].strip];
            if *cursor + room(node) > limit {
                *cursor = 0.0;
            }
            self.centres[node].x = *cursor + room(node) / 2.0;
            *cursor += room(node) + sizes::GAP;
        }
    }

    /// Moves each unbranched run from a start right, up to the node that it leads to. Then it puts single rework steps
    /// on the way back of their loops.
    pub(super) fn tighten(&mut self, scope: usize) {
        let graph = self.graph;
        let linked = &graph.scopes[scope].linked;
        let mut lead_ins = FxHashSet::default();
        for &node in linked.iter().filter(|&&node| !self.aligned[node] && graph.nodes[node].outs.len() == 1) {
            if graph.nodes[node].ins.iter().all(|&link| lead_ins.contains(&graph.links[link].from)) {
                lead_ins.insert(node);
            }
        }
        for &node in linked.iter().rev().filter(|node| lead_ins.contains(node)) {
            let link = graph.nodes[node].outs[0];
            if !graph.links[link].back {
                self.centres[node].x = self.centres[graph.links[link].to].x - self.distance(link);
            }
        }
        linked.iter().for_each(|&node| self.turn_around(node));
    }

    /// If a node is the only step between a split and the earlier node that it loops back to, this moves it between the
    /// two, or right under the split.
    fn turn_around(&mut self, index: usize) {
        let (node, links) = (&self.graph.nodes[index], &self.graph.links);
        let (&[into], &[out]) = (&node.ins[..], &node.outs[..]) else { return };
        let (into, out) = (&links[into], &links[out]);
        let source = &self.graph.nodes[into.from];
        let is_branch = into.event.is_some()
            || source.outs.iter().filter(|&&link| !links[link].back && links[link].event.is_none()).count() > 1;
        if !out.back || out.event.is_some() || !is_branch || self.aligned[index] || node.kind == ShapeKind::Gateway {
            return;
        }
        let half = self.sizes[index].width / 2.0;
        let left = self.centres[out.to].x + half + 25.0_f64.max(out.label.width);
        let right = self.centres[into.from].x - half - 25.0_f64.max(into.label.width);
        let split = self.centres[into.from].x;
        let x = if left <= right {
            ((self.centres[out.to].x + split) / 2.0).clamp(left, right).round()
        } else if left <= split && source.outs.len() == 2 && into.event.is_none() {
            split
        } else {
            return;
        };
        (self.centres[index].x, self.returning[index]) = (x, true);
    }
}
