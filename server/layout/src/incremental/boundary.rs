//! Where on its host a boundary event sits.

use super::axis::{Axis, least};
use super::canvas::Canvas;
use super::lifted::Lifted;
use super::region::Obstacle;
use super::sweep::Sweep;
use super::trial::{CROSSING, HARD_DEFECT};
use crate::{Point, Rect, ShapeId, Side};

/// The least distance from an event to another event, a line at the host, or a neighbour of the host.
const CLEARANCE: f64 = 4.0;
/// How far from the host the path of an event is expected to turn.
const PATH_DEPTH: f64 = 85.0;

impl Canvas {
    /// Puts an event on the bottom border, from the right; on top if that is full or its path would cross a line.
    pub(crate) fn place_boundary_event(&mut self, event: ShapeId, lifted: &Lifted, sides: &[Side]) {
        let Some(host) = self[event].host.filter(|&host| self.at(host).is_some()) else { return };
        let mut positions = self.positions(host, lifted.lead(), sides);
        if let (true, Some(bounds)) = (positions.is_empty(), self.at(host)) {
            let wider = Axis::X.widened(bounds, 0.0, lifted.lead().width + 4.0 * CLEARANCE);
            self.grow_to(host, wider, super::room::LEAST_GAP);
            positions = self.positions(host, lifted.lead(), sides);
        }
        if let (true, Some(bounds)) = (positions.is_empty(), self.at(host)) {
            positions.push((0.0, Rect::centred(bounds.port(Side::Bottom), lifted.lead().size())));
        }
        self.choose(positions, |canvas, position| canvas.position(event, host, lifted, position));
    }

    fn positions(&self, host: ShapeId, event: Rect, sides: &[Side]) -> Vec<(f64, Rect)> {
        let Some(bounds) = self.at(host) else { return Vec::new() };
        let obstacles = self.obstacles(self.holder(host));
        let near: Vec<_> = obstacles.into_iter().filter(|it| it.rect.overlaps(bounds.grown(250.0))).collect();
        let is_fixed = |it: &&Obstacle| match it.shape() {
            Some(other) => self[other].host == Some(host),
            None => it.rect.overlaps(bounds.grown(3.0)),
        };
        let inset = (event.width / 2.0 + 7.0).min(bounds.width / 2.0);
        let steps = ((bounds.width - 2.0 * inset + 14.0) / 5.0).clamp(0.0, 400.0) as u32;
        let mut positions = Vec::new();
        for (rank, &side) in sides.iter().enumerate() {
            let y = bounds.port(side).y;
            let along = (0..=steps).map(|step| (bounds.right() - inset).round() - 5.0 * f64::from(step));
            let all = along.map(|x| Rect::centred(Point::new(x, y), event.size()));
            let is_clear = |position: &Rect, gap: f64| {
                !near
                    .iter()
                    .filter(is_fixed)
                    .any(|it| it.rect.overlaps(position.grown(it.shape().map_or(CLEARANCE, |_| gap))))
            };
            // Siblings keep room for their names where the host is wide enough.
            let roomy = all.clone().find(|position| is_clear(position, 45.0)).filter(|_| bounds.width > 200.0);
            let position = roomy.or_else(|| all.clone().find(|position| is_clear(position, CLEARANCE)));
            positions.extend(
                position.map(|position| (rank as f64 * 250.0 + path_cost(&near, host, position, side), position)),
            );
        }
        positions
    }

    /// Puts the event down, and opens a row if it reaches into a neighbour.
    fn position(&mut self, event: ShapeId, host: ShapeId, lifted: &Lifted, position: Rect) -> f64 {
        let Some(before) = self.at(host) else { return HARD_DEFECT };
        let (region, is_below) = (self.region_of(host), position.centre().y > before.centre().y);
        let reached = self.obstacles(region.holder).into_iter().filter(|it| {
            it.shape().is_some_and(|other| other != host && self[other].host != Some(host))
                && it.rect.overlaps(position.grown(CLEARANCE))
        });
        let depth = |it: Obstacle| if is_below { it.rect.y - position.bottom() } else { position.y - it.rect.bottom() };
        if let Some(depth) = least(reached.map(depth)) {
            let cut = if is_below { before.bottom() } else { before.y };
            self.open(region, Sweep::new(Axis::Y, cut, (super::spots::TIGHT_GAP - depth).ceil()));
        }
        let followed = |canvas: &Self| position.moved(canvas.at(host).unwrap_or(before).origin() - before.origin());
        self.admit(region, followed(self), 2.0);
        self.put(lifted, followed(self).origin() - lifted.lead().origin());
        self.clashes(event).count() as f64 * HARD_DEFECT
    }
}

/// The cost of the shapes and lines that a flow from this place is likely to meet.
fn path_cost(obstacles: &[Obstacle], host: ShapeId, position: Rect, side: Side) -> f64 {
    let turn = position.centre().towards(side, PATH_DEPTH);
    let (out, on) = (Rect::spanning(position.centre(), turn), Rect::spanning(turn, turn.towards(Side::Right, 90.0)));
    let cost = |it: &Obstacle| match it.shape() {
        Some(shape) if shape != host && (it.rect.overlaps(out.grown(10.0)) || it.rect.overlaps(on.grown(20.0))) => {
            130.0
        }
        None if it.rect.overlaps(out.grown_by(1.0, 0.0))
            || (it.bars(Axis::X) && it.rect.overlaps(on.grown_by(0.0, 1.0))) =>
        {
            CROSSING / 2.0
        }
        _ => 0.0,
    };
    obstacles.iter().map(cost).sum()
}
