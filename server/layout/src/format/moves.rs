//! Moves shapes to where they are told: as a block, onto one line, or to the other border of a host.

use std::collections::BTreeSet;

use super::{Axis, Refusal, transact};
use crate::incremental::axis::{greatest, least};
use crate::incremental::canvas::Canvas;
use crate::incremental::lifted::Lifted;
use crate::incremental::region::Region;
use crate::incremental::room::{LEAST_GAP, LEAST_MARGIN};
use crate::incremental::sweep::Sweep;
use crate::incremental::trial::HARD_DEFECT;
use crate::{Drawing, Point, Rect, ShapeId, ShapeKind, Side};

/// A place along one axis, told by another shape.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub axis: Axis,
    pub relation: Relation,
    pub to: ShapeId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// One column left of it, or one row above.
    Before,
    /// On its centre line.
    Level,
    After,
}

/// Moves shapes as a block, so that the first is at `positions`. What is in their way yields.
pub fn place(drawing: &mut Drawing, shapes: &[ShapeId], positions: &[Position]) -> Result<(), Refusal> {
    let Some(&lead) = shapes.first() else { return Ok(()) };
    transact(drawing, drawing[lead].plane, Some(lead), |canvas| {
        let positions: Vec<_> =
            positions.iter().map(|it| Position { axis: canvas.turned_axis(it.axis), ..*it }).collect();
        let by =
            positions.iter().filter_map(|&it| canvas.way_to(lead, it)).fold(Point::default(), |sum, way| sum + way);
        if by == Point::default() {
            return Ok(());
        }
        let roots = canvas.roots(shapes);
        let homes = roots.iter().map(|&root| canvas.stay_home(root, by, &positions)).collect::<Result<Vec<_>, _>>()?;
        let block = Block { lifted: canvas.lift(&roots), roots, homes, by, positions };
        let opens = |axis: Axis| block.positions.iter().all(|it| it.axis != axis || it.relation == Relation::After);
        let columns = Axis::BOTH.into_iter().filter(|&axis| opens(axis)).map(|axis| (0.0, Some(axis)));
        canvas.choose(columns.chain([(150.0, None)]).collect(), |canvas, axis| block.land(canvas, axis));
        canvas.refuse_clashes(&block.roots)
    })
}

/// Moves each shape along `axis` onto the centre line of `to`.
pub fn align(drawing: &mut Drawing, shapes: &[ShapeId], axis: Axis, to: ShapeId) -> Result<(), Refusal> {
    transact(drawing, drawing[to].plane, Some(to), |canvas| {
        let position = Position { axis: canvas.turned_axis(axis), relation: Relation::Level, to };
        let is_off = |&shape: &ShapeId| canvas.way_to(shape, position).is_some_and(|way| way != Point::default());
        let badly_placed: Vec<_> = canvas.roots(shapes).into_iter().filter(is_off).collect();
        for &shape in &badly_placed {
            let Some((by, outline)) = canvas.way_to(shape, position).zip(canvas.footprint(shape)) else { continue };
            let home = canvas.stay_home(shape, by, &[position])?;
            let lifted = canvas.lift(&[shape]);
            let admitted = canvas.admit(home, outline.moved(by), 0.0);
            canvas.put(&lifted, admitted.origin() - outline.origin());
        }
        canvas.refuse_clashes(&badly_placed)?;
        canvas.review();
        Ok(())
    })
}

/// Puts a boundary event on the top or bottom border of its host, and mirrors `path`, which only it reaches.
pub fn switch_side(drawing: &mut Drawing, event: ShapeId, side: Side, path: &[ShapeId]) -> Result<(), Refusal> {
    transact(drawing, drawing[event].plane, Some(event), |canvas| {
        // Beside flow that runs downwards, the borders for events are the left and the right one.
        let Some((host, bounds)) = canvas[event].host.and_then(|host| canvas.at(host)).zip(canvas.at(event)) else {
            return Ok(());
        };
        if host.nearest_side(bounds.centre()) == side {
            return Ok(());
        }
        let roots = canvas.roots(path);
        let lifted = canvas.lift(&[event]);
        let all_lifted: Vec<_> = roots.iter().map(|&node| (node, canvas.lift(&[node]))).collect();
        canvas.place_boundary_event(event, &lifted, &[side]);
        canvas.choose(vec![(0.0, true), (200.0, false)], |canvas, mirrors| {
            if !mirrors {
                canvas.place_anew(&all_lifted);
                return 0.0;
            }
            all_lifted.iter().map(|(node, lifted)| canvas.mirror(event, host, *node, lifted)).sum()
        });
        canvas.refuse_clashes(&roots)
    })
}

/// Shapes on their way to a new place.
struct Block {
    lifted: Lifted,
    roots: Vec<ShapeId>,
    homes: Vec<Region>,
    by: Point,
    positions: Vec<Position>,
}

impl Block {
    /// Puts it down after opening room along an axis, or else moves aside each shape that it covers.
    fn land(&self, canvas: &mut Canvas, opening: Option<Axis>) -> f64 {
        let Some(&home) = self.homes.first() else { return 0.0 };
        let places = |by: Point| {
            let lifted = self.lifted.shapes().take(self.roots.len());
            lifted.map(move |(_, bounds)| bounds.moved(by))
        };
        let mut by = self.by;
        if let Some(axis) = opening {
            let is_covered = |rect: &Rect| places(by).any(|place| place.grown(LEAST_GAP - 1.0).overlaps(*rect));
            let shapes = canvas.obstacles(home.holder).into_iter().filter(|it| it.shape().is_some());
            let wall = least(shapes.map(|it| it.rect).filter(is_covered).map(|rect| axis.start(rect)));
            if let Some((wall, end)) = wall.zip(greatest(places(by).map(|place| axis.end(place)))) {
                let gap = if axis == Axis::X { canvas.conventions().gap } else { 2.0 * LEAST_GAP };
                let spared = self.positions.iter().find(|it| it.axis == axis).map(|it| it.to);
                canvas.open(home, Sweep { spared, ..Sweep::new(axis, wall, (end + gap - wall).ceil()) });
            }
        }
        for (index, &home) in self.homes.iter().enumerate() {
            let Some(place) = places(by).nth(index) else { break };
            by = by + (canvas.admit(home, place, LEAST_MARGIN).origin() - place.origin());
        }
        canvas.put(&self.lifted, by);
        let covered: BTreeSet<_> = self.roots.iter().flat_map(|&root| canvas.clashes(root)).collect();
        let may_yield = |id: &ShapeId| !self.roots.contains(id) && self.positions.iter().all(|it| it.to != *id);
        for shape in covered.into_iter().filter(may_yield) {
            if canvas[shape].kind != ShapeKind::Pool && canvas.clashes(shape).next().is_some() {
                canvas.move_clear(shape);
            }
        }
        if canvas.refuse_clashes(&self.roots).is_ok() { 0.0 } else { HARD_DEFECT }
    }
}

impl Canvas {
    /// The drawn shapes that do not travel with another of them anyway.
    pub(super) fn roots(&self, shapes: &[ShapeId]) -> Vec<ShapeId> {
        let all: BTreeSet<_> = shapes.iter().copied().collect();
        let is_carried = |id: ShapeId| self[id].host.is_some() || self.ancestors(id).any(|it| all.contains(&it));
        self.drawn_of(shapes.iter().copied()).map(|(id, _)| id).filter(|&id| !is_carried(id)).collect()
    }

    fn way_to(&self, shape: ShapeId, Position { axis, relation, to }: Position) -> Option<Point> {
        let (own, other) = self.at(shape).zip(self.at(to))?;
        let reach = (axis.length(own) + axis.length(other)) / 2.0;
        let step = if axis == Axis::X {
            reach + self.conventions().gap
        } else {
            self.conventions().pitch.max(reach + 2.0 * LEAST_GAP)
        };
        let offset = match relation {
            Relation::Before => -step,
            Relation::Level => 0.0,
            Relation::After => step,
        };
        Some(axis.step(axis.middle(other) + offset - axis.middle(own)))
    }

    /// The region that holds a shape after a move. Its frame grows for a place told by something in it, and for no other.
    fn stay_home(&self, shape: ShapeId, by: Point, positions: &[Position]) -> Result<Region, Refusal> {
        let centre = self.at(shape).unwrap_or_default().centre() + by;
        if !self[shape].kind.is_flow_node() {
            let is_free = self[shape].process.is_none() || self[shape].kind == ShapeKind::Group;
            let holder = if is_free { None } else { self.holder_in_model(shape) };
            return Ok(self.region_at(holder, centre.y));
        }
        let home = self.home_of(shape, centre.y);
        for &Position { axis, to, .. } in positions {
            let Some((frame, bounds)) = home.frame(axis).and_then(|frame| Some((frame, self.at(frame)?))) else {
                continue;
            };
            let is_told_from_inside = self.at(to).is_some_and(|to| axis.spans(bounds, axis.middle(to)));
            let may_widen = axis == Axis::X && !self[frame].is_open();
            if !axis.spans(bounds, axis.of(centre)) && !is_told_from_inside && !may_widen {
                return Err(Refusal::LeavesFrame { shape, frame });
            }
        }
        Ok(home)
    }

    pub(super) fn refuse_clashes(&self, shapes: &[ShapeId]) -> Result<(), Refusal> {
        let solid = shapes.iter().copied().filter(|&shape| self[shape].kind != ShapeKind::Group);
        let is_loose_note =
            |shape: ShapeId, other: ShapeId| !self[shape].kind.is_flow_node() && self[other].kind == ShapeKind::Pool;
        let clash = |shape| self.clashes(shape).find(|&other| !is_loose_note(shape, other)).map(|other| (shape, other));
        solid
            .into_iter()
            .find_map(clash)
            .map_or(Ok(()), |(shape, other)| Err(Refusal::NoRoom(shape.into(), Some(other.into()))))
    }

    /// Puts a node down on the other side of the row of an event's host, which was at `old_host`.
    fn mirror(&mut self, event: ShapeId, old_host: Rect, node: ShapeId, lifted: &Lifted) -> f64 {
        let (old, Some(host)) = (lifted.lead(), self[event].host.and_then(|host| self.at(host))) else { return 0.0 };
        let centre =
            Point::new(old.centre().x + host.x - old_host.x, host.centre().y + old_host.centre().y - old.centre().y);
        let home = self.home_of(node, host.centre().y);
        let is_beside_host =
            home.lane.and_then(|lane| self.at(lane)).is_none_or(|lane| Axis::Y.spans(lane, host.centre().y));
        self.land(lifted, home, if is_beside_host { Rect::centred(centre, old.size()) } else { old }, 0.0)
    }
}
