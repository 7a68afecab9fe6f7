//! Keeps a row in shape when flows change: closes the gap that a node left, and puts a join after its sources.

use rustc_hash::FxHashSet;

use super::axis::{Axis, greatest, least};
use super::canvas::Canvas;
use super::spots::TIGHT_GAP;
use super::sweep::Sweep;
use crate::{EdgeId, Rect, ShapeId, ShapeKind};

/// A gap that is narrower is not worth moving anything for.
const WORTH_CLOSING: f64 = 40.0;

impl Canvas {
    /// Closes the gap that a node left. It narrows the empty column right of `cut` by up to `width`, or else pulls in
    /// the rest of the row after `from`. Nothing happens if the drawing would get worse, or more than `most` nodes
    /// would move.
    pub(crate) fn close_gap(&mut self, from: ShapeId, cut: f64, width: f64, most: usize) {
        if width < WORTH_CLOSING || self.trials_left <= 1 {
            return;
        }
        let holder = self.holder(from);
        let is_taken = |&(id, bounds): &(ShapeId, Rect)| {
            let unit = self.unit_in(id, &[holder]).filter(|_| self[id].kind.is_flow_node());
            unit.is_some() && bounds.centre().x > cut
        };
        let is_modest = self.drawn().filter(is_taken).count() <= most;
        let column = self.empty_width(holder, cut).min(width).floor();
        let tail = self.row_after(from);
        let area = holder.and_then(|holder| self.at(holder)).map(|bounds| bounds.grown(-1.0));
        let mut closings = Vec::new();
        closings.extend(
            (column >= WORTH_CLOSING && is_modest).then(|| (Sweep { area, ..Sweep::new(Axis::X, cut, -column) }, None)),
        );
        closings.extend((1..=most).contains(&tail.len()).then(|| (Sweep::pull(Axis::X, -width.floor()), Some(&tail))));
        if closings.is_empty() {
            return;
        }
        let open = self.attempt(|_| {});
        for (sweep, only) in closings {
            let closed = self.attempt(|canvas| {
                canvas.sweep(&[holder], sweep, |canvas, id, bounds| match only {
                    Some(only) => only.contains(&id),
                    None => canvas[id].kind != ShapeKind::Lane && bounds.centre().x > cut,
                });
            });
            let is_crowded = only.into_iter().flatten().any(|&id| closed.canvas.clashes(id).next().is_some());
            if closed.defects <= open.defects && closed.canvas.bends() <= open.canvas.bends() && !is_crowded {
                return self.adopt(closed.canvas);
            }
        }
    }

    /// Moves the target of a new flow, with what follows it, if the flow would run backwards and is no loop.
    pub(crate) fn straighten(&mut self, flow: EdgeId) {
        let Some((source, target)) = self[flow].shapes() else { return };
        let Some((from, to)) = self.at(source).zip(self.at(target)).filter(|(from, to)| to.centre().x < from.x) else {
            return;
        };
        let downstream = self.links().downstream(self, target);
        if downstream.contains(&source) {
            return;
        }
        let region = self.region_of(target);
        let sweep = Sweep::new(Axis::X, to.x - 1.0, (from.right() + self.conventions().gap - to.x).ceil());
        let reach =
            greatest(self.drawn_of(downstream.iter().copied()).map(|(_, bounds)| bounds.right())).unwrap_or(to.right());
        // Staying has a penalty that offsets the usual price of moving nodes, because a backward flow is worse.
        self.choose(vec![(0.0, true), (400.0, false)], |canvas, moves| {
            if moves {
                canvas.admit(region, Rect { x: reach + sweep.by - to.width, ..to }, 0.0);
                canvas.sweep(&[region.holder], Sweep::pull(Axis::X, sweep.by), |_, id, bounds| {
                    downstream.contains(&id) && bounds.centre().x > sweep.cut
                });
            }
            0.0
        });
    }

    /// How much of the column at `cut` can go before shapes on its two sides come too near.
    fn empty_width(&self, holder: Option<ShapeId>, cut: f64) -> f64 {
        let shapes =
            self.obstacles(holder).into_iter().filter(|it| it.shape().is_some_and(|id| self[id].kind.is_flow_node()));
        let (after, before): (Vec<_>, Vec<_>) = shapes.map(|it| it.rect).partition(|rect| rect.centre().x > cut);
        let walls = least(after.iter().map(|rect| rect.x)).zip(greatest(before.iter().map(|rect| rect.right())));
        walls.map_or(0.0, |(after, before)| after - before - TIGHT_GAP)
    }

    /// The nodes that follow `from` in its row, if they lead nowhere else and end it.
    fn row_after(&self, mut from: ShapeId) -> FxHashSet<ShapeId> {
        let (links, mut row) = (self.links(), FxHashSet::default());
        loop {
            let ahead = self.at(from).unwrap_or_default();
            let is_in_row = |(_, to): &(ShapeId, Rect)| to.x > ahead.x && Axis::Y.spans(ahead, to.centre().y);
            let targets = links.outgoing(self, from).map(|(_, target)| target);
            let Some((next, _)) = self.drawn_of(targets.clone()).find(is_in_row) else {
                return if targets.count() == 0 { row } else { FxHashSet::default() };
            };
            let is_plain = links.incoming(self, next).count() == 1 && links.outgoing(self, next).count() <= 1;
            if !is_plain || links.boundary_events(next).next().is_some() {
                return FxHashSet::default();
            }
            row.insert(next);
            from = next;
        }
    }
}
