//! Opens and closes room: on request, between shapes that are too near, and where nothing is.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::{Axis, Refusal, transact};
use crate::incremental::canvas::Canvas;
use crate::incremental::region::Region;
use crate::incremental::room::LEAST_GAP;
use crate::incremental::sweep::Sweep;
use crate::sizes::{self, PADDING};
use crate::{Drawing, Item, PlaneId, Rect, ShapeId, ShapeKind, SpatialIndex, labels, metrics};

/// How many pairs of shapes one `tidy` parts on a plane.
const PAIR_LIMIT: usize = 1_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Amount {
    Pixels(f64),
    /// Columns or rows, as wide as the drawing has them.
    Steps(f64),
}

/// Opens room right of or under a shape. A negative amount closes as much of it as is empty.
pub fn space(drawing: &mut Drawing, shape: ShapeId, axis: Axis, amount: Amount) -> Result<(), Refusal> {
    transact(drawing, drawing[shape].plane, Some(shape), |canvas| {
        let (axis, conventions) = (canvas.turned_axis(axis), canvas.conventions());
        let by = match amount {
            Amount::Pixels(pixels) => pixels,
            Amount::Steps(steps) if axis == Axis::X => steps * (sizes::TASK.width + conventions.gap),
            Amount::Steps(steps) => steps * conventions.pitch,
        };
        let anchor = canvas[shape].host.filter(|&host| canvas.at(host).is_some()).unwrap_or(shape);
        let (Some(bounds), by) = (canvas.at(anchor), by.round()) else { return Ok(()) };
        let (region, cut) = match canvas[anchor].kind {
            ShapeKind::Lane => (canvas.region_at(canvas.holder(anchor), bounds.bottom() - 1.0), axis.end(bounds) - 1.0),
            ShapeKind::Pool if axis == Axis::X && canvas.pools().all(|(_, other)| other.x < bounds.right()) => {
                (canvas.region_at(Some(anchor), bounds.centre().y), bounds.right() - 1.0)
            }
            ShapeKind::Pool => (Region::default(), axis.end(bounds)),
            _ => (canvas.region_of(anchor), axis.end(bounds)),
        };
        if by > 0.0 {
            region.frame(axis).into_iter().for_each(|frame| canvas.extend(frame, axis, by));
            canvas.shift(region, Sweep::new(axis, cut, by));
        } else if by < 0.0 {
            let strip = canvas.strips(region, axis).into_iter().find(|&(_, end)| end > cut);
            let spare = strip.map(|(start, end)| (start, (end - start - LEAST_GAP).floor())).filter(|it| it.1 > 0.0);
            let (start, spare) = spare.ok_or(Refusal::NoRoom(shape.into(), None))?;
            canvas.close(region, axis, start + 1.0, spare.min(-by));
        }
        canvas.review();
        Ok(())
    })
}

/// Parts shapes that overlap or nearly do, to the right and downwards. With `only`, one of each pair is among those.
pub fn tidy(drawing: &mut Drawing, only: Option<&[ShapeId]>) -> Result<(), Refusal> {
    let only: Option<BTreeSet<_>> = only.map(|shapes| shapes.iter().copied().collect());
    let is_wanted = |shape: ShapeId| only.as_ref().is_none_or(|only| only.contains(&shape));
    let planes = drawing.shape_ids().filter(|&id| is_wanted(id) && drawing[id].bounds.is_some() && !drawing[id].copy);
    let mut changed = drawing.clone();
    for plane in planes.map(|id| drawing[id].plane).unique() {
        transact(&mut changed, plane, None, |canvas| {
            let mut parted = BTreeSet::new();
            while let Some(pair) = canvas.crowded_pair(&is_wanted, &parted).filter(|_| parted.len() < PAIR_LIMIT) {
                parted.insert(pair);
                canvas.part_pair(pair);
            }
            canvas.tidy_up();
            Ok(())
        })?;
    }
    *drawing = changed;
    Ok(())
}

/// Closes the empty strips in frames, by default in all and between them, where the drawing is no worse for it.
pub fn compact(drawing: &mut Drawing, only: Option<&[ShapeId]>) {
    let is_drawn_frame = |&id: &ShapeId| drawing[id].is_frame() && drawing[id].bounds.is_some() && !drawing[id].copy;
    let is_wanted = |id: ShapeId| {
        let mut around = drawing.ancestors(id).chain(drawing.lanes_of(id)).chain(drawing[id].pool).chain([id]);
        only.is_none_or(|only| around.any(|frame| only.contains(&frame)))
    };
    let frames = drawing.shape_ids().filter(is_drawn_frame).filter(|&id| is_wanted(id));
    let inside_out = |&id: &ShapeId| {
        (std::cmp::Reverse(drawing.ancestors(id).count()), !drawing[id].is_open(), drawing[id].kind == ShapeKind::Pool)
    };
    let mut jobs: Vec<(PlaneId, _)> =
        frames.sorted_by_key(inside_out).map(|id| (drawing[id].plane, Some(id))).collect();
    let planes =
        drawing.plane_ids().filter(|&plane| only.is_none() && drawing[plane].di.is_some() && !drawing[plane].copy);
    jobs.extend(planes.map(|plane| (plane, None)));
    let mut score = metrics::measure(drawing).score();
    for ((plane, frame), axis) in jobs.into_iter().cartesian_product(Axis::BOTH) {
        let mut changed = drawing.clone();
        let closed = transact(&mut changed, plane, frame, |canvas| {
            canvas.compact(frame, axis);
            Ok(())
        });
        if let Some(now) = closed.ok().map(|()| metrics::measure(&changed).score()).filter(|&now| now <= score) {
            (*drawing, score) = (changed, now);
        }
    }
}

impl Canvas {
    fn compact(&mut self, frame: Option<ShapeId>, axis: Axis) {
        let is_lane = frame.is_some_and(|frame| self[frame].kind == ShapeKind::Lane);
        let region = match frame {
            Some(lane) if is_lane => Region { holder: self.holder(lane), lane: Some(lane) },
            holder => Region { holder, lane: None },
        };
        let is_divided = self.lanes_in(region.holder).any(|(lane, _)| !is_lane || self[lane].lane == frame);
        if if axis == Axis::X { is_lane } else { is_divided } {
            return;
        }
        let (body, strips) = (self.body(region), self.strips(region, axis));
        let has_pools = frame.is_none() && self.pools().next().is_some();
        let gap = if has_pools { sizes::POOL_GAP } else { self.conventions().gap.min(sizes::GAP) };
        let mut price = self.attempt(|_| {}).defects;
        for (start, end) in strips.into_iter().rev() {
            let is_margin = body.is_some_and(|body| start <= axis.start(body) || end >= axis.end(body));
            let is_empty = body.is_some_and(|body| end - start >= axis.length(body));
            let least = if axis == Axis::X { f64::INFINITY } else { sizes::EMPTY_LANE_HEIGHT };
            let by = (end
                - start
                - if is_empty {
                    least
                } else if is_margin {
                    PADDING
                } else {
                    gap
                })
            .floor();
            if by < LEAST_GAP / 2.0 {
                continue;
            }
            let trial = self.attempt(|canvas| canvas.close(region, axis, start + 1.0, by));
            if trial.defects <= price {
                price = trial.defects;
                self.adopt(trial.canvas);
            }
        }
    }

    /// The stretches of an axis that nothing in a region covers, with its margins.
    fn strips(&self, region: Region, axis: Axis) -> Vec<(f64, f64)> {
        let body = self.body(if axis == Axis::X { self.region_at(region.holder, 0.0) } else { region });
        let band = region.lane.filter(|_| axis == Axis::Y).and_then(|lane| self.at(lane));
        let obstacles = self.obstacles(region.holder).into_iter().filter(|it| it.bars(axis));
        let label = |item: Item| self.label(item).filter(|_| labels::has_outside(self, item));
        let taken =
            obstacles.flat_map(|it| [Some(it.rect), it.shape().and_then(|shape| label(shape.into()))]).flatten();
        let area = region.holder.and_then(|holder| self.at(holder));
        let names =
            self.lines().filter_map(|edge| label(edge.into())).filter(|it| area.is_none_or(|area| area.overlaps(*it)));
        let groups = self.drawn_of(self.links().groups.iter().copied()).map(|(_, group)| group);
        let groups = groups.filter(|it| area.is_none_or(|area| area.overlaps(*it)));
        let borders =
            groups.flat_map(|it| [axis.widened(it, 0.0, -axis.length(it)), axis.widened(it, -axis.length(it), 0.0)]);
        // A name needs its own room, and no gap around it.
        let names = names.map(|name| name.grown(-(LEAST_GAP / 4.0)));
        let taken = taken.chain(names).chain(borders).filter(|rect| band.is_none_or(|band| Axis::Y.meets(band, *rect)));
        let spans =
            taken.map(|rect| (axis.start(rect), axis.end(rect))).chain(body.map(|it| (axis.end(it), f64::INFINITY)));
        let mut reach = body.map(|body| axis.start(body));
        let mut strips = Vec::new();
        for (start, end) in spans.sorted_by(|a, b| a.0.total_cmp(&b.0)) {
            strips.extend(reach.filter(|&reach| reach < start).map(|reach| (reach, start)));
            reach = Some(reach.map_or(end, |reach| reach.max(end)));
        }
        strips
    }

    /// Pulls what lies beyond the cut in by `by`, and the region's far border with it.
    fn close(&mut self, region: Region, axis: Axis, cut: f64, by: f64) {
        self.shift(region, Sweep::new(axis, cut, -by));
        match region.lane.and_then(|lane| self.at(lane)).filter(|_| axis == Axis::Y) {
            Some(lane) => self.part_lanes(region.holder, lane.bottom(), -by),
            None if axis == Axis::X => {
                let lanes: Vec<_> = self.lanes_in(region.holder).collect();
                lanes.into_iter().for_each(|(lane, bounds)| self.reshape(lane, axis.widened(bounds, 0.0, -by)));
            }
            None => {}
        }
        if let Some((holder, bounds)) = region.holder.and_then(|holder| Some((holder, self.at(holder)?))) {
            self.reshape(holder, axis.widened(bounds, 0.0, -by));
            self.reseat_adrift_events(holder);
        }
    }

    /// Brings back the boundary events that a shrunk host no longer reaches.
    pub(super) fn reseat_adrift_events(&mut self, host: ShapeId) {
        let Some(bounds) = self.at(host) else { return };
        let events = self.drawn_of(self.links().boundary_events(host));
        let adrift: Vec<_> = events.filter(|(_, event)| !bounds.grown(2.0).contains(event.centre())).collect();
        adrift.into_iter().for_each(|(event, _)| self.move_clear(event));
    }

    /// The leftmost two shapes of one frame that are too near, the earlier first.
    fn crowded_pair(
        &self,
        is_wanted: &impl Fn(ShapeId) -> bool,
        parted: &BTreeSet<[ShapeId; 2]>,
    ) -> Option<[ShapeId; 2]> {
        let solids = self.drawn().filter(|&(id, _)| !matches!(self[id].kind, ShapeKind::Lane | ShapeKind::Group));
        let solids: Vec<_> = solids.sorted_by(|a, b| a.1.centre().x.total_cmp(&b.1.centre().x)).collect();
        let index = SpatialIndex::new(solids.iter().enumerate().map(|(rank, &(_, bounds))| (bounds, rank)));
        solids.iter().enumerate().find_map(|(rank, &(first, bounds))| {
            let mut near = Vec::new();
            index.search(bounds.grown(LEAST_GAP), |&other| near.extend((other > rank).then_some(other)));
            let pairs = near.into_iter().sorted().map(|other| [first, solids[other].0]);
            pairs
                .filter(|pair| pair.iter().any(|&it| is_wanted(it)) && !parted.contains(pair))
                .find(|&it| self.is_crowded_pair(it))
        })
    }

    fn is_crowded_pair(&self, [first, second]: [ShapeId; 2]) -> bool {
        let Some((a, b)) = self.at(first).zip(self.at(second)) else { return false };
        let [unit, other] = [first, second].map(|shape| self[shape].host.unwrap_or(shape));
        let is_row_or_column = Axis::BOTH.into_iter().any(|axis| axis.meets(a, b));
        match (self[first].host, self[second].host) {
            (Some(host), Some(same)) if host == same => a.overlaps(b),
            _ if self[first].kind == ShapeKind::Pool || self[second].kind == ShapeKind::Pool => {
                self[first].kind == self[second].kind && a.grown(-1.0).overlaps(b)
            }
            _ => {
                unit != other
                    && self.holder(first) == self.holder(second)
                    && is_row_or_column
                    && a.grown(LEAST_GAP - 0.5).overlaps(b)
            }
        }
    }

    /// Pushes the later shape on, the shorter way, with all that is beyond it.
    fn part_pair(&mut self, [first, second]: [ShapeId; 2]) {
        let Some((a, b)) = self.at(first).zip(self.at(second)) else { return };
        if self[first].host.is_some() && self[first].host == self[second].host {
            return self.move_clear(first);
        }
        let ways = Axis::BOTH.map(|axis| {
            let is_in_order = axis.middle(a) <= axis.middle(b);
            let ((stays, from), (goes, to)): ((ShapeId, Rect), _) =
                if is_in_order { ((first, a), (second, b)) } else { ((second, b), (first, a)) };
            (axis, stays, goes, (axis.end(from) + LEAST_GAP - axis.start(to)).ceil())
        });
        let [sideways, downwards] = ways;
        let is_one_row = (a.centre().y - b.centre().y).abs() < LEAST_GAP;
        let (axis, stays, goes, by) = if is_one_row || sideways.3 <= downwards.3 { sideways } else { downwards };
        let [stays, goes] = [stays, goes].map(|shape| self[shape].host.unwrap_or(shape));
        let Some(bounds) = self.at(goes) else { return };
        let region = if self[goes].kind == ShapeKind::Pool { Region::default() } else { self.region_of(goes) };
        self.open(region, Sweep { spared: Some(stays), ..Sweep::new(axis, axis.middle(bounds) - 0.5, by) });
        self.unblock(goes);
    }
}
