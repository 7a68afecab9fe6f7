//! Making room, only by what is missing. A frame that grows first makes room one level further out.

use super::axis::{Axis, greatest, least};
use super::canvas::Canvas;
use super::region::{Obstacle, Owner, Region};
use super::sweep::Sweep;
use crate::sizes::PADDING;
use crate::{End, Rect, ShapeId, ShapeKind};

/// Shapes nearer than this look crowded.
pub(crate) const LEAST_GAP: f64 = 20.0;
/// The least distance between a shape and a line or border that is not its own.
pub(crate) const LEAST_MARGIN: f64 = 10.0;
/// What a growing pool leaves of the gap to the next, for message flows and their names.
const LEAST_POOL_GAP: f64 = 40.0;
/// Up to this much between a pool's last node and its border is a margin. Any more is room for new nodes.
const WIDEST_POOL_MARGIN: f64 = 70.0;

impl Canvas {
    /// Makes a change, and then widens the pool by what the change took from its right margin.
    pub(crate) fn keeping_pool_margin(&mut self, pool: Option<ShapeId>, change: impl FnOnce(&mut Self)) {
        let margin = |canvas: &Self| {
            let nodes = canvas.drawn().filter(|&(id, _)| canvas[id].pool == pool && canvas[id].kind.is_flow_node());
            Some(canvas.at(pool?)?.right() - greatest(nodes.map(|(_, bounds)| bounds.right()))?)
        };
        let before = margin(self);
        change(self);
        let lost = before.zip(margin(self)).map_or(0.0, |(before, after)| before.min(WIDEST_POOL_MARGIN) - after);
        if let Some(pool) = pool.filter(|_| lost >= 1.0) {
            self.extend(pool, Axis::X, lost.round());
        }
    }

    /// Shifts everything in a region that lies beyond the cut. The region grows if it has to.
    pub(crate) fn open(&mut self, region: Region, sweep: Sweep) {
        self.grow_for(region, sweep);
        self.shift(region, sweep);
    }

    /// Shifts everything in a region that lies beyond the cut, and leaves its frame as it is.
    pub(crate) fn shift(&mut self, region: Region, sweep: Sweep) {
        let area = self.swept_area(region, sweep.axis);
        self.sweep(&[region.holder], Sweep { area, ..sweep }, |canvas, id, bounds| {
            canvas.is_beyond(region, sweep, id, bounds)
        });
    }

    /// Opens a column in all pools at once, which keeps the message flows between them as they are.
    pub(crate) fn open_everywhere(&mut self, sweep: Sweep) {
        let pools: Vec<_> = self.pools().map(|(pool, _)| Some(pool)).chain([None]).collect();
        pools.iter().for_each(|&holder| self.grow_for(Region { holder, lane: None }, sweep));
        self.sweep(&pools, sweep, |canvas, id, bounds| {
            canvas[id].kind != ShapeKind::Pool && canvas.is_beyond(Region::default(), sweep, id, bounds)
        });
    }

    pub(crate) fn pools(&self) -> impl Iterator<Item = (ShapeId, Rect)> + Clone + '_ {
        self.drawn_of(self.links().holders.iter().copied()).filter(|&(id, _)| self[id].kind == ShapeKind::Pool)
    }

    /// Grows a region until it holds `rect` with `margin` to spare. Growing at the left or top shifts the content, so
    /// the result is `rect` shifted alike.
    pub(crate) fn admit(&mut self, region: Region, mut rect: Rect, margin: f64) -> Rect {
        for axis in Axis::BOTH {
            let Some((frame, body)) = region.frame(axis).zip(self.body(region)) else { break };
            let missing = axis.start(body) + margin - axis.start(rect);
            if missing > 0.0 {
                let by = (missing + (LEAST_GAP - margin).max(0.0)).ceil();
                self.open(region, Sweep::new(axis, f64::NEG_INFINITY, by));
                rect = rect.moved(axis.step(by));
            }
            let missing = self.body(region).map_or(0.0, |body| axis.end(rect) + margin - axis.end(body));
            if missing > 0.0 {
                self.extend(frame, axis, (missing + (LEAST_GAP - margin).max(0.0)).ceil());
            }
        }
        rect
    }

    /// Moves the right or bottom border of a frame outwards.
    pub(crate) fn extend(&mut self, frame: ShapeId, axis: Axis, by: f64) {
        let is_lane = self[frame].kind == ShapeKind::Lane;
        let holder = if is_lane { self.holder(frame) } else { Some(frame) };
        let lanes: Vec<_> = self.lanes_in(holder).collect();
        let border =
            if is_lane { self.at(frame).map(Rect::bottom) } else { greatest(lanes.iter().map(|it| it.1.bottom())) };
        if let Some(holder) = holder {
            self.push_border(holder, axis, by, self.conventions().gap);
        }
        match (axis, border) {
            (Axis::Y, Some(border)) => self.part_lanes(holder, border, by),
            _ => lanes.into_iter().for_each(|(lane, bounds)| self.reshape(lane, axis.widened(bounds, 0.0, by))),
        }
    }

    /// Grows a shape to the size of `wanted`, as near to that place as it can, and pushes neighbours that would come
    /// nearer than `gap`. The result is the bounds that the shape got.
    pub(crate) fn grow_to(&mut self, shape: ShapeId, mut wanted: Rect, gap: f64) -> Rect {
        for axis in Axis::BOTH {
            let Some(bounds) = self.at(shape) else { break };
            let total = (axis.length(wanted) - axis.length(bounds)).max(0.0);
            let mut before = (axis.start(bounds) - axis.start(wanted)).clamp(0.0, total);
            let [room_before, room_after] = self.room_around(shape, axis, gap);
            if axis == Axis::X {
                // Along the row a shape may be off its old centre, and flows stay straight.
                before = before.max((total - room_after).ceil()).min(room_before.floor()).clamp(0.0, total);
            } else if before > room_before {
                let region = self.region_of(shape);
                self.open(region, Sweep::new(axis, axis.start(bounds), (before - room_before).ceil()));
            }
            if total > before {
                self.push_border(shape, axis, total - before, gap);
            }
            let Some(bounds) = self.at(shape).map(|bounds| axis.widened(bounds, before, 0.0)) else { break };
            self.reshape(shape, bounds);
            wanted = wanted.moved(axis.step(axis.start(bounds) - axis.start(wanted)));
        }
        self.unblock(shape);
        wanted
    }

    /// Sets a shape's bounds. Boundary events and the ends of lines stay on the border that they are on.
    pub(crate) fn reshape(&mut self, shape: ShapeId, new: Rect) {
        let Some(old) = self.at(shape).filter(|&old| old != new) else { return };
        self.draw(shape, new);
        let setting = self.setting.clone();
        let pull = |point| {
            let side = old.nearest_side(point);
            let axis = if side.faces_sideways() { Axis::X } else { Axis::Y };
            Some(Sweep::pull(axis, axis.of(new.port(side) - old.port(side)))).filter(|pull| pull.by.abs() > 0.001)
        };
        for event in setting.links.boundary_events(shape) {
            let Some(pull) = self.at(event).and_then(|bounds| pull(bounds.centre())) else { continue };
            self.translate(event.into(), pull.axis.step(pull.by));
            for edge in setting.links.edges(event).filter(|&edge| self.has_line(edge)).collect::<Vec<_>>() {
                self.stretch(edge, [self[edge].source, self[edge].target].map(|end| end == End::Shape(event)), pull);
            }
        }
        for (edge, at_source) in setting.links.edges(shape).flat_map(|edge| [(edge, true), (edge, false)]) {
            let (record, points) = (&self[edge], &self[edge].waypoints);
            let (end, point) = if at_source { (record.source, points.first()) } else { (record.target, points.last()) };
            if let Some(pull) =
                point.filter(|_| end == End::Shape(shape) && self.has_line(edge)).and_then(|&it| pull(it))
            {
                self.stretch(edge, [at_source, !at_source], pull);
            }
        }
    }

    pub(crate) fn is_beyond(&self, region: Region, sweep: Sweep, unit: ShapeId, bounds: Rect) -> bool {
        let band = region.lane.filter(|_| sweep.axis == Axis::Y).and_then(|lane| self.at(lane));
        if self[unit].kind == ShapeKind::Lane {
            // Lanes without a pool make way for a pool as one would.
            let is_free = region == Region::default() && self.holder(unit).is_none();
            return is_free && sweep.cut.is_finite() && sweep.axis.start(bounds) >= sweep.cut - 2.0;
        }
        sweep.spared != Some(unit)
            && sweep.axis.middle(bounds) > sweep.cut
            && band.is_none_or(|band| Axis::Y.spans(band, bounds.centre().y))
    }

    fn swept_area(&self, region: Region, axis: Axis) -> Option<Rect> {
        let frame = if axis == Axis::X { region.holder } else { region.frame(axis) };
        frame.and_then(|frame| self.at(frame)).map(|bounds| bounds.grown(-1.0))
    }

    /// Grows a region so that what a sweep takes keeps its distance from the far border.
    fn grow_for(&mut self, region: Region, sweep: Sweep) {
        let axis = sweep.axis;
        let Some((frame, bounds)) = region.frame(axis).and_then(|frame| Some((frame, self.at(frame)?))) else { return };
        let units =
            self.drawn().filter(|&(id, _)| self[id].kind != ShapeKind::Group && self.holder(id) == region.holder);
        let taken = units.filter(|&(id, bounds)| self.is_beyond(region, sweep, id, bounds));
        let shapes = taken.flat_map(|(id, bounds)| {
            [Some(axis.end(bounds) + PADDING), self[id].label.map(|label| axis.end(label) + LEAST_MARGIN)]
        });
        let inside = Sweep { area: self.swept_area(region, axis), ..sweep };
        let bends = self.lines().flat_map(|edge| &self[edge].waypoints).filter(|&&point| inside.takes(point));
        let reach = greatest(shapes.flatten().chain(bends.map(|&point| axis.of(point) + LEAST_GAP)));
        let missing = reach.map_or(0.0, |reach| (reach + sweep.by - axis.end(bounds)).min(sweep.by));
        if missing > 0.0 {
            self.extend(frame, axis, missing.ceil());
        }
    }

    /// Makes the lanes that end at `border` higher, and moves those below down with their content.
    pub(crate) fn part_lanes(&mut self, holder: Option<ShapeId>, border: f64, by: f64) {
        let growing: Vec<_> =
            self.lanes_in(holder).filter(|(_, lane)| lane.y < border - 2.0 && lane.bottom() >= border - 2.0).collect();
        let area = holder.and_then(|holder| self.at(holder)).map(|bounds| bounds.grown(-1.0));
        self.sweep(&[holder], Sweep { area, ..Sweep::new(Axis::Y, border, by) }, |canvas, id, bounds| {
            if canvas[id].kind == ShapeKind::Lane { bounds.y >= border - 2.0 } else { bounds.centre().y > border }
        });
        growing.into_iter().for_each(|(lane, bounds)| self.reshape(lane, Axis::Y.widened(bounds, 0.0, by)));
    }

    /// Moves the right or bottom border of any shape outwards, after making room for that around it.
    pub(crate) fn push_border(&mut self, shape: ShapeId, axis: Axis, by: f64, gap: f64) {
        let Some((bounds, outline)) = self.at(shape).zip(self.footprint(shape)) else { return };
        let is_pool = self[shape].kind == ShapeKind::Pool;
        let row = if axis == Axis::X { bounds.centre().y } else { bounds.centre().y.max(bounds.bottom() - LEAST_GAP) };
        let region = if is_pool { Region::default() } else { self.region_at(self.holder(shape), row) };
        let [_, room] = self.room_between(shape, region, axis, if is_pool { LEAST_POOL_GAP } else { gap });
        if by > room {
            self.open(region, Sweep::new(axis, axis.end(bounds), (by - room).ceil()));
        }
        if let Some((frame, body)) = region.frame(axis).zip(self.body(region)) {
            let margin = (axis.end(body) - axis.end(outline)).clamp(0.0, gap.min(PADDING));
            let missing = (axis.end(outline) + by + margin - axis.end(body)).min(by);
            if missing > 0.0 {
                self.extend(frame, axis, missing.ceil());
            }
        }
        self.reshape(shape, axis.widened(bounds, 0.0, by));
        if is_pool && axis == Axis::X {
            self.keep_pools_flush(bounds.right(), by);
        }
    }

    /// Pools that ended where a widened one did are widened too, if nothing is in their way.
    fn keep_pools_flush(&mut self, border: f64, by: f64) {
        let flush: Vec<_> = self.pools().filter(|(_, pool)| by > 3.0 && (pool.right() - border).abs() <= 3.0).collect();
        for (pool, bounds) in flush {
            if self.room_between(pool, Region::default(), Axis::X, LEAST_GAP)[1] >= by {
                let lanes: Vec<_> = self.lanes_in(Some(pool)).chain([(pool, bounds)]).collect();
                lanes.into_iter().for_each(|(frame, bounds)| self.reshape(frame, Axis::X.widened(bounds, 0.0, by)));
            }
        }
    }

    /// How far a shape can grow to either side before it meets a neighbour or its frame.
    pub(crate) fn room_around(&self, shape: ShapeId, axis: Axis, gap: f64) -> [f64; 2] {
        let region = self.region_of(shape);
        let [before, after] = self.room_between(shape, region, axis, gap);
        let Some((body, outline)) = self.body(region).zip(self.footprint(shape)) else { return [before, after] };
        let margin = gap.min(PADDING) / 2.0;
        [
            before.min(axis.start(outline) - axis.start(body) - margin).max(0.0),
            after.min(axis.end(body) - axis.end(outline) - margin).max(0.0),
        ]
    }

    /// How far a shape can grow to either side before it comes within `gap` of a neighbour in the region.
    fn room_between(&self, shape: ShapeId, region: Region, axis: Axis, gap: f64) -> [f64; 2] {
        let Some((bounds, outline)) = self.at(shape).zip(self.footprint(shape)) else { return [0.0; 2] };
        let band = region.lane.filter(|_| axis == Axis::Y).and_then(|lane| self.at(lane));
        let (mut before, mut after) = (Vec::new(), Vec::new());
        let free_lanes = self.lanes_in(None).filter(|_| self[shape].kind == ShapeKind::Pool);
        let free_lanes = free_lanes.map(|(lane, rect)| Obstacle { rect, owner: Owner::Shape(lane) });
        for obstacle in self.obstacles(region.holder).into_iter().chain(free_lanes) {
            let rect = obstacle.rect;
            let gap = match obstacle.owner {
                Owner::Shape(other) if other == shape || self[other].host == Some(shape) => continue,
                Owner::Shape(other) if self[other].kind == ShapeKind::Annotation => LEAST_MARGIN,
                Owner::Shape(_) => gap,
                // The shape's own lines keep their bends, and need room for an arrowhead after them.
                Owner::Line(edge) if self[edge].touches(shape) => LEAST_GAP,
                Owner::Line(_) => gap.min(LEAST_GAP + 10.0) / 2.0,
            };
            let is_in_band = band.is_none_or(|band| Axis::Y.spans(band, rect.centre().y));
            if !obstacle.bars(axis) || !is_in_band || !axis.across().meets(rect, outline.grown(3.0)) {
                continue;
            }
            if axis.middle(rect) > axis.end(bounds) {
                after.push(axis.start(rect) - axis.end(outline) - gap);
            } else if axis.middle(rect) < axis.start(bounds) {
                before.push(axis.start(outline) - axis.end(rect) - gap);
            }
        }
        let names =
            self.links().incoming(self, shape).filter_map(|(flow, _)| self[flow].label.filter(|_| self.has_line(flow)));
        let names = names.filter(|&name| axis == Axis::X && name.right() <= bounds.x && Axis::Y.meets(name, bounds));
        before.extend(names.map(|name| bounds.x - name.right() - LEAST_MARGIN));
        [before, after].map(|rooms| least(rooms).map_or(f64::INFINITY, |room| room.max(0.0)))
    }
}
