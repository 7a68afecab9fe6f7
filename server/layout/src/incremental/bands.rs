//! Pools and lanes: new ones, removed ones, and their order. Lanes always tile what holds them.

use rustc_hash::{FxHashMap, FxHashSet};

use super::axis::{Axis, greatest, least, lowest_by};
use super::canvas::Canvas;
use super::region::Region;
use super::room::LEAST_GAP;
use super::sweep::Sweep;
use crate::sizes::{BLACK_BOX_HEIGHT, EMPTY_LANE_HEIGHT, HEADER, MARGIN, PADDING, POOL_GAP};
use crate::{Item, Point, Rect, Shape, ShapeId, ShapeKind};

const EMPTY_POOL: Rect = Rect::new(2.0 * MARGIN, MARGIN, 600.0, 250.0);

impl Canvas {
    /// Draws a pool around its process if that is on this plane, else under everything.
    pub(crate) fn draw_pool(&mut self, pool: ShapeId) {
        self[pool].horizontal = true;
        let own = self.content_of(|shape| shape.pool == Some(pool));
        let lanes = own.iter().filter(|&&id| self[id].kind == ShapeKind::Lane && self[id].parent.is_none());
        let lanes = Rect::around(lanes.filter_map(|&lane| self.at(lane)));
        let Some(content) = self.extent_of(&own) else {
            let height = if self[pool].process.is_some() { EMPTY_POOL.height } else { BLACK_BOX_HEIGHT };
            let bounds = Rect { height, ..self.next_pool_place() };
            return self.draw(pool, bounds);
        };
        let body = lanes.map_or_else(|| content.grown(PADDING).rounded(), |lanes| lanes.union(content));
        self.draw_around(pool, body, &own);
    }

    /// Draws a pool or lane with this body around `content`. If it would cover other shapes, it moves with its content
    /// to below the rest of the drawing.
    fn draw_around(&mut self, band: ShapeId, body: Rect, content: &[ShapeId]) {
        let bounds = Axis::X.widened(body, HEADER, 0.0);
        let own: FxHashSet<_> = content.iter().copied().collect();
        let is_foreign = |id: ShapeId| self[id].process.is_some() || self[id].kind == ShapeKind::Pool;
        if !self.drawn().any(|(id, theirs)| !own.contains(&id) && is_foreign(id) && theirs.overlaps(bounds)) {
            return self.draw(band, bounds);
        }
        let lifted = self.lift_exactly(self.plane, content);
        let by = (self.next_pool_place().origin() - bounds.origin()).rounded();
        self.draw(band, bounds.moved(by));
        self.put(&lifted, by);
    }

    /// The drawn shapes that are wanted, with all that is in them.
    fn content_of(&self, is_wanted: impl Fn(&Shape) -> bool) -> Vec<ShapeId> {
        let is_part = |&id: &ShapeId| self.ancestors(id).chain([id]).any(|holder| is_wanted(&self[holder]));
        self.drawn().map(|(id, _)| id).filter(is_part).collect()
    }

    /// Moves a pool's process from a diagram of its own onto this plane, below the rest of the drawing.
    pub(crate) fn fetch_process(&mut self, pool: ShapeId) {
        let is_own = |&id: &ShapeId| self[id].pool == Some(pool) && self[id].bounds.is_some() && !self[id].copy;
        let Some(plane) =
            self.shape_ids().filter(is_own).find(|&id| self[id].parent.is_none()).map(|id| self[id].plane)
        else {
            return;
        };
        if plane != self.plane {
            let own: Vec<_> = self.shape_ids().filter(is_own).collect();
            let lifted = self.lift_exactly(plane, &own);
            let corner = self.next_pool_place().origin() + Point::new(HEADER + PADDING, PADDING);
            self.put(&lifted, (corner - lifted.extent().unwrap_or_default().origin()).rounded());
            self[plane].keep = false;
        }
    }

    /// The first lane fills what holds it. A further one is added under its siblings.
    pub(crate) fn draw_lane(&mut self, lane: ShapeId) {
        self[lane].horizontal = true;
        let (holder, outer) = (self.holder(lane), self[lane].lane.filter(|&outer| self.at(outer).is_some()));
        let siblings: Vec<_> = self.lanes_for(lane, holder).filter(|&(other, _)| self[other].lane == outer).collect();
        let earlier = siblings.iter().filter(|&&(other, _)| other < lane);
        let border = greatest(earlier.map(|it| it.1.bottom()));
        if let Some(&(last, bounds)) =
            lowest_by(&siblings, |it| (it.1.bottom() - border.unwrap_or(f64::MAX)).abs() - it.1.y * 1e-9)
        {
            let gap = self.gap_among(&siblings, outer.or(holder));
            if gap.is_none() {
                self.extend(last, Axis::Y, EMPTY_LANE_HEIGHT);
                self.end_lanes_at(holder, last, bounds.bottom());
            }
            let (y, height) = gap.unwrap_or((bounds.bottom(), EMPTY_LANE_HEIGHT));
            return self.draw(lane, Rect { y, height, ..bounds });
        }
        let Some(frame) = outer.or(holder) else {
            let own = self.content_of(|shape| shape.process == self[lane].process);
            return match self.extent_of(&own) {
                Some(content) => self.draw_around(lane, content.grown(PADDING).rounded(), &own),
                None => {
                    let bounds = Rect { height: EMPTY_LANE_HEIGHT, ..self.next_pool_place() };
                    self.draw(lane, bounds);
                }
            };
        };
        let indent = if self[frame].is_open() { 0.0 } else { HEADER };
        self.clear_header(Region { holder, lane: outer }, frame, indent + HEADER);
        let bounds = self.at(frame).unwrap_or_default();
        self.draw(lane, Axis::X.widened(bounds, -indent, 0.0));
    }

    /// Gives the band of a removed lane to its neighbour, the one above if there is one.
    pub(crate) fn close_lane(&mut self, band: Rect) {
        let lanes: Vec<_> = self.drawn_of(self.links().lanes.iter().copied()).collect();
        let is_sibling = |lane: Rect| (lane.x - band.x).abs() <= 2.0;
        if lanes.iter().any(|&(_, lane)| lane.x >= band.x - 2.0 && lane.overlaps(band.grown(-2.0))) {
            return;
        }
        let above = |lane: Rect| (lane.bottom() - band.y).abs() <= 2.0;
        let below = |lane: Rect| (lane.y - band.bottom()).abs() <= 2.0;
        let sides: [&dyn Fn(Rect) -> bool; 2] = [&above, &below];
        let Some((successor, touches)) = sides.into_iter().find_map(|touches| {
            lanes
                .iter()
                .find(|&&(_, lane)| is_sibling(lane) && touches(lane))
                .map(|&(successor, _)| (successor, touches))
        }) else {
            return;
        };
        for &(lane, bounds) in &lanes {
            if touches(bounds) && (lane == successor || self.lanes_of(lane).any(|outer| outer == successor)) {
                self.reshape(lane, bounds.union(Rect { x: bounds.x, width: bounds.width, ..band }));
            }
        }
    }

    /// Puts sibling lanes, or pools, into this order from the top, each with its content.
    pub(crate) fn reorder(&mut self, order: &[ShapeId]) {
        let bands: Vec<_> = self.drawn_of(order.iter().copied()).collect();
        let mut slots: Vec<_> = bands.iter().map(|&(_, bounds)| bounds).collect();
        slots.sort_by(|a, b| a.y.total_cmp(&b.y));
        let gaps = slots.array_windows().map(|[upper, lower]| lower.y - upper.bottom()).chain([0.0]);
        let Some(mut top) = slots.first().map(|slot| slot.y) else { return };
        let mut moves = Vec::new();
        for (&(band, bounds), gap) in bands.iter().zip(gaps) {
            moves.push((band, top - bounds.y));
            let overlapped = if self[band].kind == ShapeKind::Pool { POOL_GAP } else { 0.0 };
            top += bounds.height + if gap < -2.0 { overlapped } else { gap };
        }
        let mut content = FxHashMap::<_, Vec<_>>::default();
        for (id, _) in self.drawn() {
            self.band_of(id, &bands).into_iter().for_each(|band| content.entry(band).or_default().push(id));
        }
        moves.retain(|&(_, by)| by != 0.0);
        let lift = |&(band, by): &(ShapeId, f64)| {
            (self.lift_exactly(self.plane, &content.remove(&band).unwrap_or_default()), by)
        };
        let all_lifted: Vec<_> = moves.iter().map(lift).collect();
        all_lifted.iter().for_each(|(lifted, by)| self.put(lifted, Point::new(0.0, *by)));
    }

    /// The one of `bands` that a shape travels with.
    fn band_of(&self, shape: ShapeId, bands: &[(ShapeId, Rect)]) -> Option<ShapeId> {
        let &(first, _) = bands.first()?;
        let unit = self.unit_in(shape, &[self.holder(first)]).filter(|_| self[shape].kind != ShapeKind::Group);
        let unit = unit.or((self[shape].kind == ShapeKind::Group).then_some(shape))?;
        let bounds = self.at(unit)?;
        let holds = |&&(band, area): &&(ShapeId, Rect)| match self[unit].kind {
            _ if unit == band => true,
            ShapeKind::Pool => false,
            ShapeKind::Lane => self.lanes_of(unit).any(|outer| outer == band),
            ShapeKind::Group => area.grown(LEAST_GAP).encloses(bounds),
            _ => area.contains(bounds.centre()),
        };
        bands.iter().find(holds).map(|&(band, _)| band)
    }

    /// The top and height of a stretch of `frame` that no lane covers. A lane whose shape was deleted leaves one.
    fn gap_among(&self, lanes: &[(ShapeId, Rect)], frame: Option<ShapeId>) -> Option<(f64, f64)> {
        let frame = self.at(frame?)?;
        let tops = || lanes.iter().map(|it| it.1.y).chain([frame.bottom()]);
        let bottoms = lanes.iter().map(|it| it.1.bottom()).chain([frame.y]);
        let mut gaps = bottoms.filter_map(|y| Some((y, least(tops().filter(|&top| top >= y - 2.0))? - y)));
        gaps.find(|&(_, height)| height >= BLACK_BOX_HEIGHT)
    }

    /// Shortens a lane and its child lanes so that they end at `border`.
    fn end_lanes_at(&mut self, holder: Option<ShapeId>, lane: ShapeId, border: f64) {
        let inner = self.lanes_in(holder).filter(|&(id, _)| id == lane || self.lanes_of(id).any(|outer| outer == lane));
        for (id, bounds) in inner.filter(|(_, bounds)| bounds.bottom() > border).collect::<Vec<_>>() {
            self.reshape(id, Rect { height: border - bounds.y, ..bounds });
        }
    }

    /// Shifts a region's content out of the strip that the headers of a frame and its new lane need.
    fn clear_header(&mut self, region: Region, frame: ShapeId, width: f64) {
        let Some(bounds) = self.at(frame) else { return };
        let content =
            self.obstacles(region.holder).into_iter().filter(|it| it.shape().is_some() && it.rect.overlaps(bounds));
        let missing = least(content.map(|it| it.rect.x)).map_or(0.0, |left| bounds.x + width + LEAST_GAP - left);
        if missing > LEAST_GAP / 2.0 {
            self.open(region, Sweep::new(Axis::X, f64::NEG_INFINITY, missing.ceil()));
        }
    }

    /// The box around some shapes with their labels, and the flows between them.
    fn extent_of(&self, shapes: &[ShapeId]) -> Option<Rect> {
        let flows = shapes.iter().flat_map(|&shape| self.links().outgoing(self, shape)).map(|(flow, _)| flow);
        let items = shapes.iter().map(|&id| Item::Shape(id)).chain(flows.map(Item::Edge));
        let label = |item| self.label(item).filter(|_| crate::labels::has_outside(self, item));
        Rect::around(
            items.flat_map(|item| [self.extent(item), label(item).map(|it| it.grown(-LEAST_GAP / 4.0))]).flatten(),
        )
    }

    /// The place for a new pool: below the rest of the drawing, and flush with the lowest pool.
    fn next_pool_place(&self) -> Rect {
        let Some(all) = Rect::around(self.drawn().map(|(_, bounds)| bounds)) else { return EMPTY_POOL };
        let model = lowest_by(self.pools(), |(_, pool)| -pool.bottom()).map(|(_, pool)| pool);
        let model = model.unwrap_or(Rect { width: all.width.max(EMPTY_POOL.width), ..all });
        Rect { y: (all.bottom() + POOL_GAP).round(), ..model }
    }
}
