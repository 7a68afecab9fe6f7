//! Reserves room for each data element and annotation above or below the row of its owner, between the lines that leave
//! that row. `artifacts` may move it once the real routes are known.

use std::collections::BTreeSet;
use std::ops::Range;

use super::arrange::Arrangement;
use crate::ShapeKind;

/// Offsets from the wanted x, the nearest first.
const OFFSETS: [f64; 17] = [
    0.0, 20.0, -20.0, 45.0, -45.0, 70.0, -70.0, 100.0, -100.0, 130.0, -130.0, 160.0, -160.0, 200.0, -200.0, 250.0,
    -250.0,
];
/// The penalty, as a distance, for the unusual side. Annotations usually stand above their owner, and data below.
const UNUSUAL_SIDE: f64 = 75.0;
const CLEARANCE: f64 = 15.0;

/// The occupied places beside the rows. Each is the chain of the row, whether the place is above it, and an x.
type Taken = BTreeSet<(Option<usize>, bool, i64)>;

impl Arrangement<'_> {
    pub(super) fn reserve_room_for_artifacts(&mut self, scope: usize, chains: Range<usize>) {
        let graph = self.graph;
        if graph.scopes[scope].artifacts.is_empty() {
            return;
        }
        let mut taken = self.vertical_lines(scope, chains);
        for &index in &graph.scopes[scope].artifacts {
            let (node, Some(chain)) = (&graph.nodes[index], self.chain_of[index]) else { continue };
            let row = self.chains[chain].parent;
            let half = (node.size.width.max(node.label.width) / 2.0).ceil();
            let (wanted, usually_above) = (self.wanted_x(index), node.kind == ShapeKind::Annotation);
            let nearest = |above: bool| {
                let span =
                    |x: f64| (row, above, (x - half - CLEARANCE) as i64)..=(row, above, (x + half + CLEARANCE) as i64);
                let offset = OFFSETS.into_iter().find(|offset| taken.range(span(wanted + offset)).next().is_none())?;
                Some((offset.abs() + if above == usually_above { 0.0 } else { UNUSUAL_SIDE }, wanted + offset, above))
            };
            // If both sides are full, the artifact starts a second row.
            let (_, x, above) = [usually_above, !usually_above]
                .into_iter()
                .filter_map(nearest)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap_or((0.0, wanted, usually_above));
            let edges = ((x - half - 5.0) as i64, (x + half + 5.0) as i64);
            taken.extend((edges.0..edges.1).step_by(30).chain([edges.1]).map(|x| (row, above, x)));
            self.centres[index].x = x;
            self.set_side(chain, above);
        }
    }

    /// The x that an artifact should have. Data is centred under its owner, or between two owners that are near each
    /// other. An annotation has its left edge over the middle of its owner.
    fn wanted_x(&self, index: usize) -> f64 {
        let node = &self.graph.nodes[index];
        let mut owners = node.owners.iter().map(|&owner| self.centres[owner].x);
        let first = owners.next().unwrap_or_default();
        match owners.next() {
            _ if node.kind == ShapeKind::Annotation => first + node.size.width / 2.0,
            Some(second) if (second - first).abs() < 400.0 => ((first + second) / 2.0).round(),
            _ => first,
        }
    }

    /// Where branches, loops and message flows are likely to leave or meet each row.
    fn vertical_lines(&self, scope: usize, chains: Range<usize>) -> Taken {
        let graph = self.graph;
        let mut taken = Taken::new();
        for index in chains {
            let chain = &self.chains[index];
            let start = chain.head.map(|link| (graph.links[link].from, self.departure(link)));
            let end = chain.last_link().map(|link| graph.links[link].to).map(|to| (to, self.centres[to].x));
            for (node, x) in start.into_iter().chain(end) {
                let strip = graph.nodes[node].strip;
                let above = if strip == chain.strip { chain.above } else { chain.strip < strip };
                taken.extend([(self.chain_of[node], above, x as i64), (Some(index), !above, x as i64)]);
            }
        }
        for message in &graph.messages {
            for end in 0..2 {
                let Some(&node) =
                    graph.node_of.get(&message.shapes[end]).filter(|&&node| graph.nodes[node].scope == scope)
                else {
                    continue;
                };
                let above = self.places[message.bands[1 - end]] < self.places[message.bands[end]];
                taken.insert((self.chain_of[node], above, self.centres[node].x as i64));
            }
        }
        taken
    }
}
