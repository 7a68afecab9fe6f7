//! Data, annotations and groups, which have no place in the flow and keep near what they are about.

use super::axis::{Axis, lowest_by};
use super::canvas::Canvas;
use super::lifted::Lifted;
use super::region::Region;
use super::room::LEAST_MARGIN;
use super::spots::{SpotFinder, Spots};
use crate::sizes::GROUP_PADDING;
use crate::{End, Point, Rect, ShapeId, ShapeKind};

/// The size of a group without members.
const EMPTY_GROUP: Rect = Rect::new(0.0, 0.0, 300.0, 200.0);

impl Canvas {
    /// Places an annotation above and right of its element, and data below; one without an element in `frame`.
    pub(crate) fn place_artifact(&mut self, shape: ShapeId, lifted: &Lifted, frame: Option<ShapeId>) {
        let mut finder = SpotFinder::new(self, shape, lifted);
        let (partner, frame) = (self.partner(shape), frame.filter(|&frame| self.at(frame).is_some()));
        // What belongs to a collaboration may be drawn in any pool.
        if self[shape].process.is_none() {
            let end = partner.and_then(|(end, _)| end).filter(|&end| self[end].kind != ShapeKind::Pool);
            finder.move_to(end.or(frame).and_then(|it| self[it].pool.or(Some(it))).filter(|&it| self[it].is_frame()));
        }
        let spots = match (partner, frame.map(|frame| (frame, self[frame].kind))) {
            (Some((end, bounds)), _) => {
                let unit = end.and_then(|end| self.unit_in(end, &[finder.holder])).and_then(|unit| self.at(unit));
                finder.beside(unit.filter(|unit| !unit.encloses(bounds.grown(20.0))).unwrap_or(bounds), unit)
            }
            (None, Some((lane, ShapeKind::Lane))) => {
                finder.alone_in(Region { holder: self.holder(lane), lane: Some(lane) })
            }
            (None, _) => finder.alone(),
        };
        let below = finder.below;
        self.put_on_best_spot(lifted, below, spots);
    }

    /// The first drawn element that an artifact is associated with: its shape, unless it is a flow, and its bounds.
    pub(crate) fn partner(&self, shape: ShapeId) -> Option<(Option<ShapeId>, Rect)> {
        self.links().edges(shape).find_map(|edge| {
            let other = if self[edge].source == End::Shape(shape) { self[edge].target } else { self[edge].source };
            Some((other.shape().and_then(|it| self.visible(it, self.plane)), self.end_bounds(other, self.plane)?))
        })
    }

    /// Draws a group around its members, or by itself if it has none.
    pub(crate) fn draw_group(&mut self, group: ShapeId, members: &[ShapeId]) {
        let shown = members.iter().filter_map(|&member| self.visible(member, self.plane));
        let Some(content) = Rect::around(shown.filter_map(|member| self.with_label(member))) else {
            if self.at(group).is_none() {
                self.place_artifact(group, &Lifted::of_new(group, self.turned_rect(EMPTY_GROUP)), None);
            }
            return;
        };
        let title = if self[group].name.trim().is_empty() { 0.0 } else { GROUP_PADDING };
        let bounds = self.turned_axis(Axis::Y).widened(content.grown(GROUP_PADDING), title, 0.0).rounded();
        self[group].label = None;
        self.reshape(group, bounds);
        self.draw(group, bounds);
    }

    /// Grows the groups that a new node belongs to: by the model, by where it is, or by its neighbours in the flow.
    pub(crate) fn grow_groups_around(&mut self, node: ShapeId) {
        let Some((own, outline)) = self.at(node).zip(self.with_label(node)) else { return };
        let groups: Vec<_> = self.drawn_of(self.links().groups.iter().copied()).collect();
        for (group, bounds) in groups {
            let is_inside = |(_, other)| self.at(other).is_some_and(|other: Rect| bounds.contains(other.centre()));
            let links = self.links();
            let is_between = links.incoming(self, node).any(is_inside) && links.outgoing(self, node).any(is_inside);
            let is_member = self[node].group == Some(group) || is_between || bounds.contains(own.centre());
            if is_member && !bounds.encloses(own) {
                self.reshape(group, bounds.union(outline.grown(GROUP_PADDING).rounded()));
            }
        }
    }

    fn with_label(&self, shape: ShapeId) -> Option<Rect> {
        let outline = self.footprint(shape)?;
        Some(self[shape].label.filter(|_| self[shape].kind.has_outside_label()).map_or(outline, |it| outline.union(it)))
    }
}

impl SpotFinder<'_> {
    fn move_to(&mut self, holder: Option<ShapeId>) {
        self.holder = holder.filter(|&holder| self.canvas.at(holder).is_some());
        self.obstacles = self.canvas.obstacles(self.holder);
    }

    /// Free spots around `partner`. If the partner is in a sub-process that the artifact is not in, `around` has its
    /// bounds, and the spots lie outside it.
    fn beside(&self, partner: Rect, around: Option<Rect>) -> Spots {
        let canvas = self.canvas;
        let outer = around.unwrap_or(partner);
        let region = canvas.region_at(self.holder, partner.centre().y);
        let body = canvas.body(region);
        let prefers_down = canvas[self.shape].kind != ShapeKind::Annotation;
        let right = partner.centre().x + partner.width.min(100.0) / 2.0 - 10.0;
        let lefts =
            [right, partner.centre().x - self.size.width / 2.0, 2.0 * partner.centre().x - right - self.size.width];
        let mut spots = Spots::new();
        for down in [true, false] {
            let reach = self.size.height / 2.0 + 40.0;
            let start = if down { outer.bottom() + reach } else { outer.y - reach - self.below };
            // The partner may be in another pool, which is no reason to grow this one up to it.
            let start = body.map_or(start, |body| start.min(body.bottom() + reach).max(body.y - reach)).round();
            let options = lefts.iter().enumerate().map(|(rank, &left)| {
                let left = body.map_or(left, |body| left.min(body.right()).max(body.x + LEAST_MARGIN));
                let row = self.free_row_in(region, left, 0.0, start, down);
                let is_cut = self.past_lines(left, row) != left;
                let penalty = rank as f64 * 30.0 + (row - start).abs() + 300.0 * f64::from(is_cut);
                (penalty + 90.0 * f64::from(down != prefers_down), self.spot(self.rect(left, row), region))
            });
            spots.extend(options);
        }
        let level = Point::new(outer.right() + 50.0, partner.centre().y);
        let is_beside =
            around.is_some() && self.is_free(level.x, level.y) && self.past_lines(level.x, level.y) == level.x;
        spots.extend(is_beside.then(|| (200.0, self.spot(self.rect(level.x, level.y), region))));
        let best = lowest_by(spots.iter(), |(penalty, _)| *penalty).map_or(0.0, |(penalty, _)| *penalty);
        spots.into_iter().map(|(penalty, spot)| (penalty - best, spot)).collect()
    }
}
