//! Sets the y of every chain. Each lies as close to the earlier ones as its outline allows, so chains share a row where
//! there is room.

use super::arrange::Arrangement;
use super::chains::Chain;
use crate::{Rect, ShapeKind, sizes};

/// Half the room between two rows.
const ROW_MARGIN: f64 = 25.0;
/// Half the room between two parallel lines, and between neighbours in a row.
pub(super) const MARGIN: f64 = 10.0;
const SKYLINE_STEP: f64 = 10.0;

/// The room that a chain needs, with y measured from its centre line.
type Footprint = Vec<Rect>;

impl Arrangement<'_> {
    /// Sets the y of a scope's nodes and tracks, its strips' heights and its extent in x.
    pub(super) fn place_rows(&mut self, index: usize) {
        let scope = &self.graph.scopes[index];
        let first = self.chains.len();
        let mut heights = vec![0.0; scope.strips];
        let mut extent: Option<Rect> = None;
        for mut part in self.order_chains(index) {
            part.sort_by_key(|&chain| self.chains[chain].strip);
            let strips: Vec<_> = part.chunk_by(|&a, &b| self.chains[a].strip == self.chains[b].strip).collect();
            for chains in strips {
                let Some(filled) = self.stack(chains) else { continue };
                let height = &mut heights[self.chains[chains[0]].strip];
                chains.iter().for_each(|&chain| self.chains[chain].y += *height - filled.y);
                *height += filled.height;
                extent = Some(extent.map_or(filled, |extent| extent.union(filled)));
            }
        }
        let mut tops = Vec::with_capacity(scope.strips);
        let mut bottom = 0.0;
        for (strip, height) in heights.iter_mut().enumerate() {
            let lane = scope.lanes.iter().rfind(|lane| lane.strips.contains(&strip));
            let least = lane.map_or(0.0, |lane| sizes::EMPTY_LANE_HEIGHT.max(self.header_length(lane.shape)));
            let outer = least.max(*height + 2.0 * (sizes::PADDING - ROW_MARGIN));
            tops.push(bottom + ((outer - *height) / 2.0).round());
            *height = outer;
            bottom += outer;
        }
        for chain in &mut self.chains[first..] {
            chain.y += tops[chain.strip];
            chain.nodes.iter().for_each(|&node| self.centres[node].y = chain.y);
        }
        self.frames[index].heights = heights;
        self.frames[index].span = extent.map(|extent| (extent.x.floor(), extent.right().ceil()));
    }

    /// Stacks the chains of one part in one strip around the main row, and returns what they fill.
    fn stack(&mut self, chains: &[usize]) -> Option<Rect> {
        let footprints: Vec<_> = chains.iter().map(|&chain| self.footprint(&self.chains[chain])).collect();
        let mut skyline = Skyline::new(Rect::around(footprints.iter().flatten().copied())?);
        let mut filled = None;
        let (upper, lower): (Vec<_>, Vec<_>) =
            chains.iter().zip(&footprints).partition(|(chain, _)| self.chains[**chain].upper);
        for (&index, footprint) in lower.into_iter().chain(upper.into_iter().rev()) {
            let chain = &self.chains[index];
            let y = match self.parent_in_strip(chain) {
                Some(parent) if chain.upper => {
                    skyline.above(footprint).min(if chain.above { parent.y - sizes::LOOP_GAP } else { 0.0 }).floor()
                }
                Some(parent) if !chain.above => skyline.below(footprint).max(parent.y + sizes::LOOP_GAP).ceil(),
                _ => skyline.below(footprint).max(0.0).ceil(),
            };
            self.chains[index].y = y;
            for rect in footprint.iter().map(|&rect| Rect { y: rect.y + y, ..rect }) {
                skyline.add(rect);
                filled = Some(filled.map_or(rect, |filled: Rect| filled.union(rect)));
            }
        }
        filled.map(|filled| Rect { y: filled.y.floor(), height: filled.bottom().ceil() - filled.y.floor(), ..filled })
    }

    fn footprint(&self, chain: &Chain) -> Footprint {
        let links = &self.graph.links;
        let mut footprint = Vec::with_capacity(2 * chain.nodes.len() + 2);
        let line = |from: f64, to: f64, label: f64| {
            let above = MARGIN.max(label + 6.0);
            Rect::new(from.min(to) - MARGIN, -above, (from - to).abs() + 2.0 * MARGIN, above + MARGIN)
        };
        let along = |link: usize| line(self.departure(link), self.centres[links[link].to].x, links[link].label.height);
        // A link that leaves the last node of the parent runs along the parent's row, and needs no room in this one.
        let head = chain.head.filter(|&link| chain.parent.is_none_or(|parent| self.chains[parent].tail != Some(link)));
        footprint.extend(head.into_iter().chain(chain.tail).map(along));
        for pair in chain.nodes.windows(2) {
            footprint.extend(
                self.graph.nodes[pair[1]].ins.iter().copied().find(|&link| links[link].from == pair[0]).map(along),
            );
        }
        chain.nodes.iter().for_each(|&node| self.add_node_room(node, &mut footprint));
        footprint
    }

    fn add_node_room(&self, index: usize, footprint: &mut Footprint) {
        let (node, size, x) = (&self.graph.nodes[index], self.sizes[index], self.centres[index].x);
        let is_step = node.kind.is_flow_node();
        let half = if is_step {
            size.height.max(sizes::TASK.height) / 2.0 + ROW_MARGIN
        } else {
            size.height / 2.0 + 1.5 * MARGIN
        };
        let labelled = half.max(size.height / 2.0 + node.label.height + 12.0);
        let (above, below) = if node.kind == ShapeKind::Gateway { (labelled, half) } else { (half, labelled) };
        let width = size.width.max(node.label.width) + 2.0 * MARGIN;
        footprint.push(Rect::new(x - width / 2.0, -above, width, above + below));
        for (event, label) in &node.events {
            let Some(offset) = self.events.get(event) else { continue };
            let reach = offset.y.abs() + sizes::EVENT.height / 2.0 + (label.height + 8.0).max(1.5 * MARGIN);
            let aside = label.width + MARGIN + 6.0;
            let left = if node.events.len() > 1 { aside } else { 0.0 }.max(sizes::EVENT.width / 2.0);
            footprint.push(Rect::new(
                x + offset.x - left,
                if offset.y < 0.0 { -reach } else { 0.0 },
                left + aside,
                reach,
            ));
        }
    }
}

/// The highest and the lowest y that is taken, at each step of x.
struct Skyline {
    left: f64,
    taken: Vec<(f64, f64)>,
}

impl Skyline {
    fn new(extent: Rect) -> Self {
        Self { left: extent.x, taken: vec![(f64::MAX, f64::MIN); (extent.width / SKYLINE_STEP) as usize + 2] }
    }

    fn steps(&self, rect: Rect) -> std::ops::Range<usize> {
        ((rect.x - self.left) / SKYLINE_STEP) as usize..((rect.right() - self.left) / SKYLINE_STEP).ceil() as usize
    }

    /// The least y at which a footprint is below all that is taken.
    fn below(&self, footprint: &[Rect]) -> f64 {
        footprint
            .iter()
            .flat_map(|&rect| self.taken[self.steps(rect)].iter().map(move |taken| taken.1 - rect.y))
            .fold(f64::MIN, f64::max)
    }

    fn above(&self, footprint: &[Rect]) -> f64 {
        footprint
            .iter()
            .flat_map(|&rect| self.taken[self.steps(rect)].iter().map(move |taken| taken.0 - rect.bottom()))
            .fold(f64::MAX, f64::min)
    }

    fn add(&mut self, rect: Rect) {
        let steps = self.steps(rect);
        self.taken[steps].iter_mut().for_each(|taken| *taken = (taken.0.min(rect.y), taken.1.max(rect.bottom())));
    }
}
