//! Moves shapes and labels by pixels, as a hand does. Unlike with `place`, nothing yields: a shape ends up where it is
//! put, or the move is refused.

use std::collections::BTreeSet;

use super::{Axis, Refusal, transact};
use crate::incremental::axis::{greatest, lowest_by};
use crate::incremental::canvas::Canvas;
use crate::incremental::region::Region;
use crate::incremental::room::{LEAST_GAP, LEAST_MARGIN};
use crate::incremental::sweep::Sweep;
use crate::{Drawing, End, Item, Point, Rect, ShapeId, ShapeKind, labels};

/// Moves shapes with their content and boundary events. Lines keep their bends where they can. A shape that would stick
/// out of its frame at the top or left stops short; at the bottom or right, the frame grows.
pub fn shift(drawing: &mut Drawing, shapes: &[ShapeId], by: Point) -> Result<(), Refusal> {
    let Some(&lead) = shapes.first().filter(|_| by != Point::default()) else { return Ok(()) };
    transact(drawing, drawing[lead].plane, Some(lead), |canvas| {
        let by = canvas.turned_rect(Rect::at(by)).origin();
        let roots = canvas.roots(shapes);
        let rides = |shape: ShapeId| roots.iter().any(|&root| canvas.is_part_of(shape, root));
        let events: Vec<_> = shapes.iter().copied().filter(|&it| canvas[it].host.is_some() && !rides(it)).collect();
        let fitted = canvas.fit_into_frames(&roots, by)?;
        canvas.carry(&roots, fitted);
        events.iter().for_each(|&event| canvas.slide_along_host(event, by));
        canvas.refuse_clashes(&[roots, events].concat())?;
        canvas.review();
        Ok(())
    })
}

/// Moves the label that stands beside an item.
pub fn shift_label(drawing: &mut Drawing, item: Item, by: Point) {
    let shown = || {
        let Rect { x, y, width, height } = labels::outside(drawing, item)?.bounds;
        Some(Rect::new(x.round(), y.round(), width.ceil(), height.ceil()))
    };
    if let Some(bounds) = drawing.label(item).or_else(shown).filter(|_| by != Point::default()) {
        drawing.set_label(item, Some(bounds.moved(by)));
    }
}

impl Canvas {
    /// Makes the frames of `roots` hold them after a move. The result is the way that they then have to go.
    fn fit_into_frames(&mut self, roots: &[ShapeId], mut by: Point) -> Result<Point, Refusal> {
        let mut arrivals = Vec::new();
        for &root in roots {
            let Some((bounds, outline)) = self.at(root).zip(self.footprint(root)) else { continue };
            arrivals.push((root, self.home_at(root, bounds.centre() + by)?, outline));
        }
        for axis in Axis::BOTH {
            let overhang = |&(_, home, outline): &(ShapeId, Region, Rect)| {
                let overhang = axis.start(self.body(home)?) - axis.start(outline.moved(by));
                (overhang > 0.0).then_some((overhang + LEAST_MARGIN).ceil())
            };
            by = by + axis.step(greatest(arrivals.iter().filter_map(overhang)).unwrap_or(0.0));
            for &(_, home, outline) in &arrivals {
                let Some((frame, body)) = home.frame(axis).zip(self.body(home)) else { continue };
                let overhang = axis.end(outline.moved(by)) - axis.end(body);
                // A shape that is moved to the right keeps a margin. A row may fill its lane.
                if overhang > if axis == Axis::X && by.x > 0.0 { -LEAST_MARGIN } else { 0.0 } {
                    self.extend(frame, axis, (overhang + LEAST_GAP).ceil());
                }
            }
        }
        // A frame that grew may have pushed the shapes on from where they started.
        let pushed = arrivals.first().and_then(|&(root, _, old)| Some(self.footprint(root)?.origin() - old.origin()));
        Ok(by - pushed.unwrap_or_default())
    }

    /// The region that must hold a shape whose centre comes to `centre`. Only a pool or lane widens to reach it.
    fn home_at(&self, shape: ShapeId, centre: Point) -> Result<Region, Refusal> {
        if !self[shape].kind.is_flow_node() {
            let holds = |&holder: &ShapeId| self.at(holder).is_some_and(|bounds| bounds.contains(centre));
            let holder = self.holder_in_model(shape).filter(holds).filter(|_| self[shape].kind != ShapeKind::Group);
            return Ok(Region { holder, lane: None });
        }
        let home = self.home_of(shape, centre.y);
        for axis in Axis::BOTH {
            let Some((frame, bounds)) = home.frame(axis).and_then(|frame| Some((frame, self.at(frame)?))) else {
                continue;
            };
            let may_widen = axis == Axis::X && !self[frame].is_open() && centre.x > bounds.x;
            if !axis.spans(bounds, axis.of(centre)) && !may_widen {
                return Err(Refusal::LeavesFrame { shape, frame });
            }
        }
        Ok(home)
    }

    /// Moves shapes with all that travels with them, one axis after the other, so that their lines can stretch.
    fn carry(&mut self, roots: &[ShapeId], by: Point) {
        let moving: BTreeSet<_> = self.clone().lift(roots).shapes().map(|(id, _)| id).collect();
        let moves =
            |end: End| end.shape().and_then(|it| self.visible(it, self.plane)).is_some_and(|it| moving.contains(&it));
        let follows = |end: End| match end {
            End::Edge(flow) => moves(self[flow].source) && moves(self[flow].target),
            _ => moves(end),
        };
        let lines: Vec<_> =
            self.lines().map(|edge| (edge, [self[edge].source, self[edge].target].map(follows))).collect();
        for axis in Axis::BOTH.into_iter().filter(|axis| axis.of(by) != 0.0) {
            let step = axis.step(axis.of(by));
            moving.iter().for_each(|&shape| self.translate(shape.into(), step));
            for &(edge, ends) in &lines {
                match ends {
                    [true, true] => self.translate(edge.into(), step),
                    [false, false] => {}
                    _ if self.has_line(edge) => self.stretch(edge, ends, Sweep::pull(axis, axis.of(by))),
                    _ => {}
                }
            }
        }
        for &root in roots {
            if !matches!(self[root].kind, ShapeKind::Pool | ShapeKind::Group) {
                self.unblock(root);
            }
        }
    }

    /// Puts a boundary event on the point of its host's border that is nearest to where `by` leads.
    fn slide_along_host(&mut self, event: ShapeId, by: Point) {
        let Some((bounds, host)) = self.at(event).zip(self[event].host.and_then(|host| self.at(host))) else { return };
        let wanted = host.clamp(bounds.centre() + by);
        let on_borders = [
            Point::new(wanted.x, host.bottom()),
            Point::new(wanted.x, host.y),
            Point::new(host.right(), wanted.y),
            Point::new(host.x, wanted.y),
        ];
        let seat = lowest_by(on_borders, |point| point.distance(wanted)).unwrap_or(wanted);
        let keeps_side =
            host.grown(2.0).contains(bounds.centre()) && host.nearest_side(seat) == host.nearest_side(bounds.centre());
        if !keeps_side {
            let lines: Vec<_> = self.links().edges(event).filter(|&edge| self.has_line(edge)).collect();
            lines.into_iter().for_each(|edge| self.reroute(edge));
        }
        self.carry(&[event], (seat - bounds.centre()).rounded());
    }
}
