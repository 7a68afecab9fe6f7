//! Where on its host a boundary event sits.

use super::axis::{Axis, least};
use super::canvas::Canvas;
use super::parcel::Parcel;
use super::region::Obstacle;
use super::sweep::Sweep;
use super::trial::{CROSSING, HARD_DEFECT};
use crate::{Point, Rect, ShapeId, Side};

/// Between an event and a sibling, a docked line or a neighbour of the host.
const CLEARANCE: f64 = 4.0;
/// How far from the host the path of an event is expected to turn.
const PATH_DEPTH: f64 = 85.0;

impl Canvas {
    /// Seats an event on the bottom border, from the right; on top if that is full or its path would cross a line.
    pub(crate) fn place_boundary_event(&mut self, event: ShapeId, parcel: &Parcel, sides: &[Side]) {
        let Some(host) = self[event].host.filter(|&host| self.at(host).is_some()) else { return };
        let mut seats = self.seats(host, parcel.lead(), sides);
        if let (true, Some(bounds)) = (seats.is_empty(), self.at(host)) {
            let wider = Axis::X.widened(bounds, 0.0, parcel.lead().width + 4.0 * CLEARANCE);
            self.grow_to(host, wider, super::room::LEAST_GAP);
            seats = self.seats(host, parcel.lead(), sides);
        }
        if let (true, Some(bounds)) = (seats.is_empty(), self.at(host)) {
            seats.push((0.0, Rect::centred(bounds.port(Side::Bottom), parcel.lead().size())));
        }
        self.choose(seats, |canvas, seat| canvas.seat(event, host, parcel, seat));
    }

    fn seats(&self, host: ShapeId, event: Rect, sides: &[Side]) -> Vec<(f64, Rect)> {
        let Some(bounds) = self.at(host) else { return Vec::new() };
        let obstacles = self.obstacles(self.holder(host));
        let near: Vec<_> = obstacles.into_iter().filter(|it| it.rect.overlaps(bounds.grown(250.0))).collect();
        let is_fixed = |it: &&Obstacle| match it.shape() {
            Some(other) => self[other].host == Some(host),
            None => it.rect.overlaps(bounds.grown(3.0)),
        };
        let inset = (event.width / 2.0 + 7.0).min(bounds.width / 2.0);
        let steps = ((bounds.width - 2.0 * inset + 14.0) / 5.0).clamp(0.0, 400.0) as u32;
        let mut seats = Vec::new();
        for (rank, &side) in sides.iter().enumerate() {
            let y = bounds.port(side).y;
            let along = (0..=steps).map(|step| (bounds.right() - inset).round() - 5.0 * f64::from(step));
            let all = along.map(|x| Rect::centred(Point::new(x, y), event.size()));
            let is_clear = |seat: &Rect, gap: f64| {
                !near
                    .iter()
                    .filter(is_fixed)
                    .any(|it| it.rect.overlaps(seat.grown(it.shape().map_or(CLEARANCE, |_| gap))))
            };
            // Siblings keep room for their names where the host is wide enough.
            let roomy = all.clone().find(|seat| is_clear(seat, 45.0)).filter(|_| bounds.width > 200.0);
            let seat = roomy.or_else(|| all.clone().find(|seat| is_clear(seat, CLEARANCE)));
            seats.extend(seat.map(|seat| (rank as f64 * 250.0 + path_cost(&near, host, seat, side), seat)));
        }
        seats
    }

    /// Puts the event down, and opens a row if it reaches into a neighbour.
    fn seat(&mut self, event: ShapeId, host: ShapeId, parcel: &Parcel, seat: Rect) -> f64 {
        let Some(before) = self.at(host) else { return HARD_DEFECT };
        let (region, is_below) = (self.region_of(host), seat.centre().y > before.centre().y);
        let reached = self.obstacles(region.holder).into_iter().filter(|it| {
            it.shape().is_some_and(|other| other != host && self[other].host != Some(host))
                && it.rect.overlaps(seat.grown(CLEARANCE))
        });
        let depth = |it: Obstacle| if is_below { it.rect.y - seat.bottom() } else { seat.y - it.rect.bottom() };
        if let Some(depth) = least(reached.map(depth)) {
            let cut = if is_below { before.bottom() } else { before.y };
            self.open(region, Sweep::new(Axis::Y, cut, (super::site::TIGHT_GAP - depth).ceil()));
        }
        let followed = |canvas: &Self| seat.moved(canvas.at(host).unwrap_or(before).origin() - before.origin());
        self.admit(region, followed(self), 2.0);
        self.put(parcel, followed(self).origin() - parcel.lead().origin());
        self.clashes(event).count() as f64 * HARD_DEFECT
    }
}

/// What a path from this seat would meet on its way out.
fn path_cost(obstacles: &[Obstacle], host: ShapeId, seat: Rect, side: Side) -> f64 {
    let turn = seat.centre().towards(side, PATH_DEPTH);
    let (out, on) = (Rect::spanning(seat.centre(), turn), Rect::spanning(turn, turn.towards(Side::Right, 90.0)));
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
