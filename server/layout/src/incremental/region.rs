//! The nesting of a plane: which frame holds a shape, and what else is in there with it.

use super::axis::{Axis, lowest_by};
use super::canvas::Canvas;
use crate::{EdgeId, Point, Rect, ShapeId, ShapeKind, labels, sizes};

/// A part of a plane within which things make room for each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct Region {
    /// The pool or expanded sub-process; none for the plane itself.
    pub(crate) holder: Option<ShapeId>,
    /// The innermost lane of the holder. Columns run through all lanes, but a row belongs to one.
    pub(crate) lane: Option<ShapeId>,
}

impl Region {
    /// The frame that has to grow when the content does along `axis`.
    pub(crate) fn frame(self, axis: Axis) -> Option<ShapeId> {
        if axis == Axis::X { self.holder.or(self.lane) } else { self.lane.or(self.holder) }
    }
}

/// Something that takes up room.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Obstacle {
    pub(crate) rect: Rect,
    pub(crate) owner: Owner,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Owner {
    Shape(ShapeId),
    /// A horizontal or vertical segment of an edge.
    Line(EdgeId),
}

impl Obstacle {
    pub(crate) fn shape(&self) -> Option<ShapeId> {
        if let Owner::Shape(id) = self.owner { Some(id) } else { None }
    }

    /// Whether it blocks a move along `axis`. A shape always does, and a line only if it lies across that axis.
    pub(crate) fn bars(&self, axis: Axis) -> bool {
        self.shape().is_some() || axis.length(self.rect) <= 1.0
    }
}

impl Canvas {
    /// The pool or expanded sub-process directly around a shape. Data and notes count where they are drawn.
    pub(crate) fn holder(&self, shape: ShapeId) -> Option<ShapeId> {
        let kind = self[shape].kind;
        match self.at(shape) {
            _ if kind == ShapeKind::Pool => None,
            Some(bounds) if !kind.is_flow_node() && kind != ShapeKind::Lane => self.holder_around(bounds),
            _ => self.holder_in_model(shape),
        }
    }

    pub(crate) fn holder_in_model(&self, shape: ShapeId) -> Option<ShapeId> {
        let frames = self[shape].parent.filter(|&parent| self[parent].expanded).into_iter().chain(self[shape].pool);
        frames.into_iter().find(|&frame| self.at(frame).is_some())
    }

    fn holder_around(&self, inner: Rect) -> Option<ShapeId> {
        let frames = self.drawn_of(self.links().holders.iter().copied()).filter(|&(id, _)| self[id].is_frame());
        let around = frames.filter(|(_, bounds)| bounds.contains_strictly(inner.centre()) && !inner.encloses(*bounds));
        lowest_by(around, |(_, bounds)| bounds.width * bounds.height).map(|(id, _)| id)
    }

    /// The shape directly in one of `holders` that `shape` is, or travels with.
    pub(crate) fn unit_in(&self, shape: ShapeId, holders: &[Option<ShapeId>]) -> Option<ShapeId> {
        let mut unit = self[shape].host.filter(|&host| self.at(host).is_some()).unwrap_or(shape);
        loop {
            let holder = self.holder(unit);
            if holders.contains(&holder) {
                return Some(unit);
            }
            unit = holder?;
        }
    }

    /// Whether `shape` is `root`, or travels with it.
    pub(crate) fn is_part_of(&self, shape: ShapeId, root: ShapeId) -> bool {
        shape == root || self.unit_in(shape, &[self.holder(root)]) == Some(root)
    }

    /// The lanes of a holder, at any depth, that are drawn.
    pub(crate) fn lanes_in(&self, holder: Option<ShapeId>) -> impl Iterator<Item = (ShapeId, Rect)> + Clone + '_ {
        self.drawn_of(self.links().lanes.iter().copied()).filter(move |&(lane, _)| self.holder(lane) == holder)
    }

    /// The region of a holder at a height.
    pub(crate) fn region_at(&self, holder: Option<ShapeId>, y: f64) -> Region {
        Region { holder, lane: nearest_band(self.lanes_in(holder), y) }
    }

    /// The region that a shape is drawn in.
    pub(crate) fn region_of(&self, shape: ShapeId) -> Region {
        let y = self.at(shape).map_or(0.0, |bounds| bounds.centre().y);
        let holder = self.holder(shape);
        Region { holder, lane: nearest_band(self.lanes_for(shape, holder), y) }
    }

    /// [`Self::lanes_in`] without those of other processes, which may share a plane if they have no pools.
    pub(crate) fn lanes_for(&self, shape: ShapeId, holder: Option<ShapeId>) -> impl Iterator<Item = (ShapeId, Rect)> {
        let process = self[shape].process.filter(|_| holder.is_none());
        self.lanes_in(holder).filter(move |&(lane, _)| process.is_none() || self[lane].process == process)
    }

    /// The region that the model wants a shape in; where that leaves a choice of lanes, the one nearest to `y`.
    pub(crate) fn home_of(&self, shape: ShapeId, y: f64) -> Region {
        let holder = self.holder_in_model(shape);
        let listed = self.lanes_of(shape).find(|&lane| self.at(lane).is_some() && self.holder(lane) == holder);
        let is_allowed = |lane| listed.is_none_or(|own| own == lane || self.lanes_of(lane).any(|outer| outer == own));
        Region { holder, lane: nearest_band(self.lanes_for(shape, holder).filter(|&(lane, _)| is_allowed(lane)), y) }
    }

    /// The part of a region that content may cover: no header, and no title.
    pub(crate) fn body(&self, region: Region) -> Option<Rect> {
        let inner = |frame: ShapeId| {
            let bounds = self.at(frame)?;
            if !self[frame].is_open() {
                return Some(Axis::X.widened(bounds, -sizes::HEADER, 0.0));
            }
            let real = self.turned_rect(bounds);
            let has_title = !self[frame].name.trim().is_empty();
            let title =
                if has_title { sizes::text_height(&self[frame].name, real.width) + labels::PADDING } else { 0.0 };
            Some(self.turned_axis(Axis::Y).widened(bounds, -title.ceil(), 0.0))
        };
        match (region.holder.and_then(inner), region.lane.and_then(inner)) {
            (Some(holder), Some(lane)) => holder.intersection(lane).or(Some(lane)),
            (holder, lane) => holder.or(lane),
        }
    }

    /// The shapes directly in a holder with their boundary events, and the lines between them.
    pub(crate) fn obstacles(&self, holder: Option<ShapeId>) -> Vec<Obstacle> {
        let is_solid = |id: ShapeId| !matches!(self[id].kind, ShapeKind::Lane | ShapeKind::Group);
        let shapes = self.drawn().filter(|&(id, _)| is_solid(id) && self.holder(id) == holder);
        let mut obstacles: Vec<_> = shapes.map(|(id, rect)| Obstacle { rect, owner: Owner::Shape(id) }).collect();
        let area = holder.and_then(|holder| self.at(holder)).map(|bounds| bounds.grown(-2.0));
        for edge in self.lines().filter(|&edge| !self.is_within_unit(edge, &[holder])) {
            let lines = self[edge].segments().map(|line| line.bounds());
            let straight = lines.filter(|rect| rect.width.min(rect.height) <= 1.0);
            let inside = straight.filter_map(|rect| area.map_or(Some(rect), |area| area.intersection(rect)));
            obstacles.extend(inside.map(|rect| Obstacle { rect, owner: Owner::Line(edge) }));
        }
        obstacles
    }

    /// Whether both ends of an edge are content of one frame in `holders`.
    pub(crate) fn is_within_unit(&self, edge: EdgeId, holders: &[Option<ShapeId>]) -> bool {
        let Some((source, target)) = self[edge].shapes() else { return false };
        let around =
            |end: ShapeId| self.unit_in(end, holders).filter(|&unit| unit != end && self[end].host != Some(unit));
        around(source).is_some_and(|unit| around(target) == Some(unit))
    }

    /// The shapes that a shape must keep clear of and does not. Unlike the metrics, this also counts
    /// one that only reaches into a foreign frame.
    pub(crate) fn clashes(&self, shape: ShapeId) -> impl Iterator<Item = ShapeId> + '_ {
        let bounds = self.at(shape).unwrap_or(Rect::at(Point::new(f64::MAX, f64::MAX)));
        let is_near = move |&(other, theirs): &(ShapeId, Rect)| {
            other != shape && !matches!(self[other].kind, ShapeKind::Lane | ShapeKind::Group) && theirs.overlaps(bounds)
        };
        let near = self.drawn().filter(is_near).map(|(other, _)| other);
        near.filter(move |&other| {
            let is_sibling_event = self[shape].host.is_some() && self[shape].host == self[other].host;
            is_sibling_event || !(self.is_part_of(other, shape) || self.is_part_of(shape, other))
        })
    }
}

/// The narrowest lane at a height, else the nearest.
fn nearest_band(lanes: impl Iterator<Item = (ShapeId, Rect)>, y: f64) -> Option<ShapeId> {
    let key = |(_, lane): &(ShapeId, Rect)| {
        (lane.y - y).max(y - lane.bottom()).max(0.0) * 1e7 + lane.height + lane.width / 1e4
    };
    lowest_by(lanes, key).map(|(lane, _)| lane)
}
