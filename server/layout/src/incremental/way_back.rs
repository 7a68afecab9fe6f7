//! Spots for a block of gateways and branches on the stretch of a loop that runs back. The block reads from right to
//! left, so each of its nodes goes left of its sources and right of the node that the loop returns to.

use super::axis::{Axis, lowest_by};
use super::spots::{Spot, SpotFinder, Spots, TIGHT_GAP};
use super::sweep::Sweep;
use crate::{Rect, ShapeId, ShapeKind};

/// The usual spots remain as a last resort, at this penalty.
const USUAL_SPOT: f64 = 1500.0;

impl SpotFinder<'_> {
    /// Turns the `usual` spots into those of a block, if the shape is part of one that leads back to `target`.
    pub(super) fn on_way_back(&self, sources: &[(ShapeId, Rect)], target: Rect, usual: Spots) -> Spots {
        let Some(&(source, from)) = lowest_by(sources, |(_, bounds)| bounds.x) else { return usual };
        let canvas = self.canvas;
        let splits = |node: ShapeId| {
            canvas[node].kind == ShapeKind::Gateway && canvas.links().outgoing(canvas, node).count() > 1
        };
        let follows_new_node = canvas.setting.start[source].bounds.is_none();
        let reads_backwards = self.runs_back(source, from) && follows_new_node;
        if target.centre().x >= from.x || !(reads_backwards || splits(self.shape)) {
            return usual;
        }
        let left = from.x - self.gap() - self.size.width;
        let in_row = |row: f64| self.spot(self.rect(left, row), self.region(row));
        let siblings = canvas.drawn_of(canvas.links().outgoing(canvas, source).map(|(_, node)| node));
        let block: Spots = match siblings.map(|(_, bounds)| bounds).find(|sibling| sibling.right() < from.x) {
            _ if !reads_backwards => usual.clone(),
            Some(sibling) => self.branches(from, sibling.x, None, from.centre().y >= target.centre().y),
            None => {
                sources.iter().enumerate().map(|(rank, it)| (rank as f64 * 250.0, in_row(it.1.centre().y))).collect()
            }
        };
        let between = block.into_iter().filter_map(|(penalty, spot)| Some((penalty, right_of(target, from, spot)?)));
        between.chain(usual.into_iter().map(|(penalty, spot)| (penalty + USUAL_SPOT, spot))).collect()
    }

    /// Whether the flow reaches a node from its right.
    fn runs_back(&self, node: ShapeId, bounds: Rect) -> bool {
        let sources = self.canvas.links().incoming(self.canvas, node).map(|(_, source)| source);
        self.canvas.drawn_of(sources).any(|(_, source)| source.centre().x > bounds.right())
    }
}

/// A spot left of `source`, with a column opened if it would not be right of `target` otherwise.
fn right_of(target: Rect, source: Rect, spot: Spot) -> Option<Spot> {
    let missing = (target.centre().x + TIGHT_GAP - spot.rect.x).ceil();
    let opened = Spot {
        rect: spot.rect.moved(Axis::X.step(missing)),
        column: Some(Sweep::new(Axis::X, source.x - 1.0, missing)),
        ..spot
    };
    let is_left_of_source = spot.column.is_none() && spot.rect.right() < source.centre().x;
    is_left_of_source.then_some(if missing > 0.0 { opened } else { spot })
}
