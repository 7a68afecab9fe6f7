//! Moves the borders of a shape. Lanes keep tiling their pool, and a frame never gets too small for its content.

use super::{Axis, Refusal, transact};
use crate::incremental::axis::least;
use crate::incremental::canvas::Canvas;
use crate::incremental::room::{LEAST_GAP, LEAST_MARGIN};
use crate::sizes::HEADER;
use crate::{Drawing, Rect, ShapeId, ShapeKind, Side};

/// No shape is made narrower or lower than this.
const SMALLEST: f64 = 50.0;
/// Borders that are no further apart than this are one.
const FLUSH: f64 = 2.0;

/// Events, gateways and data have a size that the notation fixes.
pub fn is_resizable(kind: ShapeKind) -> bool {
    kind.is_activity() || matches!(kind, ShapeKind::Pool | ShapeKind::Lane | ShapeKind::Annotation | ShapeKind::Group)
}

/// Gives a shape these bounds, or the nearest that hold its content. What lies to the right or below makes room.
pub fn resize(drawing: &mut Drawing, shape: ShapeId, wanted: Rect) -> Result<(), Refusal> {
    transact(drawing, drawing[shape].plane, Some(shape), |canvas| {
        let (Some(old), wanted) = (canvas.at(shape), canvas.turned_rect(wanted)) else { return Ok(()) };
        let growth = |side: Side| outwards(side) * (border(wanted, side) - border(old, side));
        // Growing comes first, so that a shape which is moved as a whole does not meet its smallest size on the way.
        let mut sides = Side::ALL;
        sides.sort_by_key(|&side| growth(side) < 0.0);
        for side in sides.into_iter().filter(|&side| growth(side).abs() >= 0.5) {
            canvas.move_border(shape, side, growth(side));
        }
        canvas.reseat_adrift_events(shape);
        if !matches!(canvas[shape].kind, ShapeKind::Pool | ShapeKind::Lane | ShapeKind::Group) {
            canvas.unblock(shape);
        }
        canvas.review();
        Ok(())
    })
}

impl Canvas {
    /// Moves one border outwards by `growth`, and with it the borders of the pool and lanes that lie on the same line.
    fn move_border(&mut self, shape: ShapeId, side: Side, growth: f64) {
        let Some(bounds) = self.at(shape) else { return };
        let (axis, line, kind) = (axis_of(side), border(bounds, side), self[shape].kind);
        let makes_room = !matches!(kind, ShapeKind::Group | ShapeKind::Annotation);
        if makes_room && growth > 0.0 && outwards(side) > 0.0 {
            return self.extend(shape, axis, growth);
        }
        let holder = if kind == ShapeKind::Lane { self.holder(shape) } else { Some(shape) };
        let family: Vec<_> = self.drawn_of(holder.into_iter()).chain(self.lanes_in(holder)).collect();
        let on_line =
            |side: Side| family.iter().copied().filter(move |&(_, it)| (border(it, side) - line).abs() <= FLUSH);
        // Nested lanes begin at different places, each after the header of the one around it.
        let own: Vec<_> = if side == Side::Left { family.clone() } else { on_line(side).collect() };
        let above: Vec<_> = on_line(Side::Bottom).filter(|_| side == Side::Top).collect();
        let spare = |frames: &[(ShapeId, Rect)], side| {
            least(frames.iter().map(|&(frame, bounds)| self.spare(frame, bounds, side))).unwrap_or(f64::INFINITY)
        };
        let growth = growth.clamp(-spare(&own, side), spare(&above, Side::Bottom));
        if side == Side::Bottom && kind == ShapeKind::Lane {
            self.part_lanes(holder, line, growth);
            let frame = holder.and_then(|holder| Some((holder, self.at(holder)?)));
            return frame.into_iter().for_each(|(holder, it)| self.reshape(holder, grown(it, side, growth)));
        }
        own.into_iter().for_each(|(frame, bounds)| self.reshape(frame, grown(bounds, side, growth)));
        above.into_iter().for_each(|(lane, bounds)| self.reshape(lane, grown(bounds, Side::Bottom, -growth)));
    }

    /// How far a border can move inwards before it meets the content, or the shape is at its smallest.
    fn spare(&self, shape: ShapeId, bounds: Rect, side: Side) -> f64 {
        let is_band = matches!(self[shape].kind, ShapeKind::Pool | ShapeKind::Lane);
        let header = if is_band && side == Side::Left { HEADER } else { 0.0 };
        let holder = if self[shape].kind == ShapeKind::Lane { self.holder(shape) } else { Some(shape) };
        let is_content = |&(id, it): &(ShapeId, Rect)| {
            let is_solid = !matches!(self[id].kind, ShapeKind::Lane | ShapeKind::Group);
            is_solid && self.holder(id) == holder && bounds.contains(it.centre())
        };
        let content: Vec<_> = self.drawn().filter(is_content).collect();
        let flows = content.iter().flat_map(|&(id, _)| self.links().outgoing(self, id)).map(|(flow, _)| flow);
        let bends = flows.flat_map(|flow| self[flow].waypoints.iter().copied().map(Rect::at));
        let labels = content.iter().filter_map(|&(id, _)| self[id].label);
        let thin = bends.chain(labels).filter(|&it| bounds.encloses(it)).map(|it| it.grown(LEAST_MARGIN / 2.0));
        let taken = content.iter().map(|(_, it)| it.grown(LEAST_GAP / 2.0)).chain(thin);
        let gaps = taken.map(|it| outwards(side) * (border(bounds, side) - border(it, side)) - header);
        let smallest = if self[shape].kind == ShapeKind::Annotation { LEAST_GAP } else { SMALLEST + header };
        least(gaps.chain([axis_of(side).length(bounds) - smallest])).unwrap_or(0.0).floor().max(0.0)
    }
}

fn axis_of(side: Side) -> Axis {
    if side.faces_sideways() { Axis::X } else { Axis::Y }
}

/// The sign of a step that leaves a box by this side.
fn outwards(side: Side) -> f64 {
    if matches!(side, Side::Right | Side::Bottom) { 1.0 } else { -1.0 }
}

fn border(bounds: Rect, side: Side) -> f64 {
    axis_of(side).of(bounds.port(side))
}

fn grown(bounds: Rect, side: Side, by: f64) -> Rect {
    let (before, after) = if outwards(side) > 0.0 { (0.0, by) } else { (by, 0.0) };
    axis_of(side).widened(bounds, before, after)
}
