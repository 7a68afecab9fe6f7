//! Keeps room for data and annotations beside the row of their owner, between the lines that
//! leave that row.

use std::collections::BTreeSet;
use std::ops::Range;

use super::arrange::Arrangement;
use crate::ShapeKind;

/// Offsets from the wanted x, the nearest first.
const OFFSETS: [f64; 17] = [
    0.0, 20.0, -20.0, 45.0, -45.0, 70.0, -70.0, 100.0, -100.0, 130.0, -130.0, 160.0, -160.0, 200.0, -200.0, 250.0,
    -250.0,
];
/// How much further a satellite goes to stay on its usual side: above for annotations, below for data.
const SIDE_LOYALTY: f64 = 75.0;
const CLEARANCE: f64 = 15.0;

/// What is taken beside the rows: a chain, whether above it, and an x.
type Taken = BTreeSet<(Option<usize>, bool, i64)>;

impl Arrangement<'_> {
    pub(super) fn place_satellites(&mut self, scope: usize, chains: Range<usize>) {
        let sheet = self.sheet;
        if sheet.scopes[scope].satellites.is_empty() {
            return;
        }
        let mut taken = self.upright_lines(scope, chains);
        for &index in &sheet.scopes[scope].satellites {
            let (node, Some(chain)) = (&sheet.nodes[index], self.chain_of[index]) else { continue };
            let row = self.chains[chain].parent;
            let half = (node.size.width.max(node.label.width) / 2.0).ceil();
            let (wanted, usual) = (self.wanted_x(index), node.kind == ShapeKind::Annotation);
            let nearest = |above: bool| {
                let span =
                    |x: f64| (row, above, (x - half - CLEARANCE) as i64)..=(row, above, (x + half + CLEARANCE) as i64);
                let offset = OFFSETS.into_iter().find(|offset| taken.range(span(wanted + offset)).next().is_none())?;
                Some((offset.abs() + if above == usual { 0.0 } else { SIDE_LOYALTY }, wanted + offset, above))
            };
            // Where all is taken it starts a second row.
            let (_, x, above) = [usual, !usual]
                .into_iter()
                .filter_map(nearest)
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap_or((0.0, wanted, usual));
            let edges = ((x - half - 5.0) as i64, (x + half + 5.0) as i64);
            taken.extend((edges.0..edges.1).step_by(30).chain([edges.1]).map(|x| (row, above, x)));
            self.centres[index].x = x;
            self.set_side(chain, above);
        }
    }

    /// Data stands under its owner, or between it and the next; an annotation starts over its owner.
    fn wanted_x(&self, index: usize) -> f64 {
        let node = &self.sheet.nodes[index];
        let mut owners = node.owners.iter().map(|&owner| self.centres[owner].x);
        let first = owners.next().unwrap_or_default();
        match owners.next() {
            _ if node.kind == ShapeKind::Annotation => first + node.size.width / 2.0,
            Some(second) if (second - first).abs() < 400.0 => ((first + second) / 2.0).round(),
            _ => first,
        }
    }

    /// Where branches, loops and message flows are likely to leave or meet each row.
    fn upright_lines(&self, scope: usize, chains: Range<usize>) -> Taken {
        let sheet = self.sheet;
        let mut taken = Taken::new();
        for index in chains {
            let chain = &self.chains[index];
            let ends = chain.head.map(|link| (sheet.links[link].from, self.departure(link)));
            let last = if chain.nodes.is_empty() { chain.head } else { chain.tail };
            for (node, x) in
                ends.into_iter().chain(last.map(|link| sheet.links[link].to).map(|to| (to, self.centres[to].x)))
            {
                let strip = sheet.nodes[node].strip;
                let above = if strip == chain.strip { chain.above } else { chain.strip < strip };
                taken.extend([(self.chain_of[node], above, x as i64), (Some(index), !above, x as i64)]);
            }
        }
        for message in &sheet.messages {
            for end in 0..2 {
                let Some(&node) =
                    sheet.node_of.get(&message.shapes[end]).filter(|&&node| sheet.nodes[node].scope == scope)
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
