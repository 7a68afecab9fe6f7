//! Activities that change size: for a long name, or as sub-processes that open, close or form around nodes.

use super::axis::{Axis, lowest_by};
use super::canvas::Canvas;
use super::lifted::Lifted;
use super::room::LEAST_GAP;
use crate::sizes::{self, MARGIN, PADDING};
use crate::{Point, Rect, ShapeId, ShapeKind, Side, Size};

impl Canvas {
    /// Grows an activity or annotation about its centre until its text fits.
    pub(crate) fn fit_name(&mut self, shape: ShapeId) {
        let Some(bounds) = self.at(shape) else { return };
        let (record, old) = (&self[shape], self.turned_size(bounds.size()));
        let size = match record.kind {
            ShapeKind::Annotation => {
                let needed = sizes::text_height(&record.name, old.width) + 2.0 * crate::labels::PADDING;
                let standard = sizes::standard(record.kind, &record.name);
                let wide = Size::new(standard.width.max(old.width), standard.height.max(old.height));
                if needed <= old.height + 5.0 { old } else { wide }
            }
            _ => self.size_for_name(shape, old),
        };
        if size != old {
            self.grow_to(shape, Rect::centred(bounds.centre(), self.turned_size(size)), LEAST_GAP);
        }
    }

    /// The size that holds an activity's name. It is higher than usual if a wider one would not fit between the
    /// neighbours.
    fn size_for_name(&self, shape: ShapeId, old: Size) -> Size {
        const STEP: f64 = 20.0;
        let fitting = |size| sizes::fitting(&self[shape].name, size, self.is_crowded(shape));
        let [wider, higher] = Axis::BOTH.map(|axis| self.room_around(shape, self.turned_axis(axis), LEAST_GAP));
        let fits = |size: &Size| {
            let [x, y] = [size.width - old.width, size.height - old.height];
            let (along, across, room) =
                if self.setting.turned { (y, x, [higher, wider]) } else { (x, y, [wider, higher]) };
            along <= room[0][0].floor() + room[0][1] && across / 2.0 <= room[1][0].min(room[1][1])
        };
        let sizes = [0.0, STEP, 2.0 * STEP].map(|more| fitting(Size::new(old.width, old.height + more)));
        sizes.into_iter().find(fits).unwrap_or(sizes[0])
    }

    /// Opens a sub-process where it stands, with the content of its own diagram.
    pub(crate) fn expand(&mut self, sub_process: ShapeId) {
        let Some(seed) = self.at(sub_process) else { return };
        let own = self.own_plane(self[sub_process].element);
        let content: Vec<_> = self.shape_ids().filter(|&id| Some(self[id].plane) == own && !self[id].copy).collect();
        let lifted = own.map(|plane| self.lift_exactly(plane, &content)).unwrap_or_default();
        self[sub_process].expanded = true;
        let plane = self.plane;
        content.iter().for_each(|&id| self[id].plane = plane);
        self.queue_routes_into(sub_process);
        let empty = Rect::centred(Point::default(), self.turned_size(sizes::EMPTY_SUB_PROCESS));
        let frame = self.frame_around(sub_process, &lifted).unwrap_or(empty);
        let by = Point::new(seed.x - frame.x, seed.centre().y - frame.centre().y);
        self.inflate(sub_process, &lifted, frame, by);
    }

    /// The children of a new sub-process that are drawn in another lane, and so have to be placed anew. It is empty if
    /// no node would be left to draw the frame around.
    pub(crate) fn children_in_other_lanes(&self, sub_process: ShapeId) -> Vec<ShapeId> {
        let Some(lane) = self[sub_process].lane.and_then(|lane| self.at(lane)) else { return Vec::new() };
        let children = self.drawn().filter(|&(id, _)| self[id].parent == Some(sub_process) && self[id].host.is_none());
        let (near, far): (Vec<_>, Vec<_>) = children.partition(|(_, bounds)| Axis::Y.spans(lane, bounds.centre().y));
        let keeps_a_node = near.iter().any(|&(id, _)| self[id].kind.is_flow_node());
        far.into_iter().filter(|_| keeps_a_node).map(|(id, _)| id).collect()
    }

    /// Draws a new sub-process around the nodes that were put into it.
    pub(crate) fn wrap(&mut self, sub_process: ShapeId) {
        let is_child = |&id: &ShapeId| self[id].parent == Some(sub_process) && self[id].host.is_none();
        let children: Vec<_> = self.drawn().map(|(id, _)| id).filter(is_child).collect();
        let inner: Vec<_> =
            self.drawn().map(|(id, _)| id).filter(|&id| self.ancestors(id).any(|it| it == sub_process)).collect();
        let nodes = self.drawn_of(children.iter().copied()).filter(|&(id, _)| self[id].kind.is_flow_node());
        let Some((_, first)) = lowest_by(nodes, |(_, bounds)| bounds.x) else { return };
        let lifted = self.lift_exactly(self.plane, &inner);
        let Some(frame) = self.frame_around(sub_process, &lifted) else { return };
        self[sub_process].expanded = true;
        // The frame starts tiny, on the first node's row, so that growing it pushes all other shapes out.
        let seed = Rect::centred(first.centre(), Size::new(first.width.min(20.0), first.height.min(20.0)));
        self.draw(sub_process, seed);
        self.inflate(sub_process, &lifted, frame, Point::default());
    }

    /// Closes a sub-process, or the task that it became. Its content goes to a diagram of its own.
    pub(crate) fn collapse(&mut self, shape: ShapeId) {
        let Some(old) = self.at(shape) else { return };
        let inner: Vec<_> = self.shape_ids().filter(|&id| self.ancestors(id).any(|it| it == shape)).collect();
        let inner: Vec<_> = inner.into_iter().filter(|&id| self[id].plane == self.plane).collect();
        let lifted = self.lift_exactly(self.plane, &inner);
        self[shape].expanded = false;
        if let Some(plane) = self.own_plane(self[shape].element).filter(|_| self[shape].kind.is_sub_process()) {
            let corner = lifted.extent().unwrap_or_default().origin();
            inner.iter().for_each(|&id| self[id].plane = plane);
            self.put_on(plane, &lifted, (Point::new(2.0 * MARGIN, MARGIN) - corner).rounded());
            self[plane].keep = true;
        }
        let size = self.new_shape(shape).lead().size();
        let size = Size::new(size.width.min(old.width), size.height.min(old.height));
        let docks = self.links().incoming(self, shape).filter_map(|(flow, _)| self[flow].waypoints.last());
        let row =
            docks.copied().find(|&dock| old.nearest_side(dock) == Side::Left).map_or(old.centre().y, |dock| dock.y);
        let top = (row - size.height / 2.0).min(old.bottom() - size.height).max(old.y);
        let new = Rect::new(old.x, top, size.width, size.height);
        let events = self.lift_events(shape);
        self.draw(shape, new);
        self.setting.clone().links.edges(shape).for_each(|edge| self.queue_route_if_drawn(edge));
        self.put_events_back(events);
        self.close_gap(shape, new.right(), old.right() - new.right(), usize::MAX);
    }

    /// The bounds that a sub-process needs for its content and title, where the content is now.
    pub(crate) fn frame_around(&self, sub_process: ShapeId, content: &Lifted) -> Option<Rect> {
        let body = content.outline()?.grown(PADDING).union(content.extent()?.grown(LEAST_GAP / 2.0));
        let title = sizes::title_padding(&self[sub_process].name, self.turned_rect(body).width) - PADDING;
        let frame = self.turned_axis(Axis::Y).widened(body, title, 0.0);
        let least = self.turned_size(sizes::SMALLEST_SUB_PROCESS);
        let spare = |least: f64, length: f64| ((least - length) / 2.0).max(0.0);
        let frame = frame.grown_by(spare(least.width, frame.width), spare(least.height, frame.height)).rounded();
        // The row that the content starts on is best in the middle, where flows from outside dock.
        let nodes = content.shapes().filter(|&(id, _)| self[id].kind.is_flow_node());
        let row = lowest_by(nodes, |(_, bounds)| bounds.x).map_or(frame.centre().y, |(_, bounds)| bounds.centre().y);
        let skew = 2.0 * (row - frame.centre().y);
        Some(if skew.abs() <= PADDING + 10.0 { Axis::Y.widened(frame, (-skew).max(0.0), skew.max(0.0)) } else { frame })
    }

    /// Grows a sub-process to `frame` moved by `by`, and puts its content in.
    fn inflate(&mut self, sub_process: ShapeId, content: &Lifted, frame: Rect, by: Point) {
        let Some(seed) = self.at(sub_process) else { return };
        let wanted = frame.moved(by.rounded()).union(seed);
        let granted = self.grow_to(sub_process, wanted, self.conventions().gap.min(2.0 * LEAST_GAP));
        self.put(content, by.rounded() + (granted.origin() - wanted.origin()));
    }

    /// Queues the edges that end inside a sub-process for new routes. While it was collapsed, they ended at its border.
    fn queue_routes_into(&mut self, sub_process: ShapeId) {
        let is_inside = |end: crate::End| end.shape().is_some_and(|it| self.ancestors(it).any(|it| it == sub_process));
        let across: Vec<_> =
            self.lines().filter(|&edge| is_inside(self[edge].source) || is_inside(self[edge].target)).collect();
        across.into_iter().for_each(|edge| self.queue_route(edge));
    }

    pub(crate) fn queue_route_if_drawn(&mut self, edge: crate::EdgeId) {
        if self.has_line(edge) {
            self.queue_route(edge);
        }
    }

    /// Lifts the boundary events of a host, rightmost first, each with the side that it was on.
    fn lift_events(&mut self, host: ShapeId) -> Vec<(ShapeId, Lifted, Side)> {
        let mut events: Vec<_> = self.drawn_of(self.links().boundary_events(host)).collect();
        events.sort_by(|a, b| b.1.x.total_cmp(&a.1.x));
        let middle = self.at(host).unwrap_or_default();
        let side =
            |event: Rect| if middle.nearest_side(event.centre()) == Side::Top { Side::Top } else { Side::Bottom };
        events.into_iter().map(|(event, bounds)| (event, self.lift(&[event]), side(bounds))).collect()
    }

    fn put_events_back(&mut self, events: Vec<(ShapeId, Lifted, Side)>) {
        for (event, lifted, side) in events {
            self.place_boundary_event(event, &lifted, &[side, side.opposite()]);
        }
    }
}
