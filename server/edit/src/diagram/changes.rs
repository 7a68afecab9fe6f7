//! Changes to DI that stays on its plane. A value that is right keeps its spelling.

use bpmn_layout::{Edge, End, Item, Point, Rect, Shape, ShapeKind};
use bpmn_model::{Element, Kind};

use super::creation::{new_bounds, new_waypoint};
use super::{DiagramWriter, number};
use crate::xml::{NewElement, Place};

impl<'m> DiagramWriter<'_, 'm> {
    pub(super) fn update(&mut self, item: Item, di: Element<'m>) {
        let drawing = self.drawing;
        match item {
            Item::Shape(id) => self.update_shape(&drawing[id], di),
            Item::Edge(id) => self.update_edge(&drawing[id], di),
        }
        match (drawing.label(item), di.child(Kind::Label)) {
            (Some(bounds), Some(label)) => drop(self.set_bounds(label, bounds)),
            (Some(bounds), None) => {
                self.writer.insert(di, NewElement::new(Kind::Label).child(new_bounds(bounds)), Place::Last)
            }
            (None, Some(label)) if !drawing.broken_label(item) => self.clear_label(label),
            (None, _) => {}
        }
    }

    fn update_shape(&mut self, shape: &Shape, di: Element<'m>) {
        let Some(bounds) = shape.bounds else { return };
        let reshaped = self.set_bounds(di, bounds);
        // Without the flag, a sub-process counts as expanded if its content is on its plane.
        let misstated = di.flag("isExpanded").map_or(shape.expanded && reshaped, |flag| flag != shape.expanded);
        if shape.kind.is_sub_process() && misstated {
            self.writer.set_attribute(di, "isExpanded", shape.expanded.to_string());
        }
        if matches!(shape.kind, ShapeKind::Pool | ShapeKind::Lane)
            && di.flag("isHorizontal").unwrap_or(true) != shape.horizontal
        {
            self.writer.set_attribute(di, "isHorizontal", shape.horizontal.to_string());
        }
    }

    fn update_edge(&mut self, edge: &Edge, di: Element<'m>) {
        let rerouted = !edge.waypoints.is_empty() && self.set_waypoints(di, &edge.waypoints);
        for (name, end) in [("sourceElement", edge.source), ("targetElement", edge.target)] {
            if di.attribute(name).is_some() && (rerouted || di.target(name).is_none_or(super::is_stale)) {
                self.repoint(di, name, end);
            }
        }
    }

    /// Some exporters name the DI of an edge's ends too.
    fn repoint(&mut self, di: Element<'m>, name: &str, end: End) {
        match end.item().filter(|&item| self.drawing.extent(item).is_some()).and_then(|item| self.di(item)) {
            Some(end) if di.target(name) == Some(end) => {}
            Some(end) if let Some(id) = end.id() => self.writer.set_attribute(di, name, id),
            _ => self.writer.remove_attribute(di, name),
        }
    }

    /// Tells whether anything changed.
    fn set_waypoints(&mut self, di: Element<'m>, points: &[Point]) -> bool {
        let old: Vec<_> = di.children_of(Kind::Waypoint).collect();
        let is_same =
            |(old, new): &(&Element<'_>, &Point)| old.number("x") == Some(new.x) && old.number("y") == Some(new.y);
        let kept_at_end = old.iter().rev().zip(points.iter().rev()).take_while(is_same).count();
        let (old, points) = (&old[..old.len() - kept_at_end], &points[..points.len() - kept_at_end]);
        for (&element, point) in old.iter().zip(points) {
            self.set_numbers(element, &[("x", point.x), ("y", point.y)]);
        }
        for &surplus in old.iter().skip(points.len()) {
            self.writer.remove(surplus);
        }
        for &point in points.iter().skip(old.len()) {
            self.writer.insert(di, new_waypoint(point), old.last().map_or(Place::First, |&last| Place::After(last)));
        }
        !old.is_empty() || !points.is_empty()
    }

    /// Tells whether anything changed.
    fn set_bounds(&mut self, owner: Element<'m>, bounds: Rect) -> bool {
        let Some(old) = owner.child(Kind::Bounds) else {
            self.writer.insert(owner, new_bounds(bounds), Place::First);
            return true;
        };
        self.set_numbers(old, &[("x", bounds.x), ("y", bounds.y), ("width", bounds.width), ("height", bounds.height)])
    }

    fn set_numbers(&mut self, element: Element<'m>, numbers: &[(&str, f64)]) -> bool {
        let mut changed = false;
        for &(name, value) in numbers {
            if element.number(name).is_none_or(|old| old.is_nan() || (old - value).abs() > 0.005) {
                self.writer.set_attribute(element, name, number(value));
                changed = true;
            }
        }
        changed
    }

    /// A label that carries a colour or a style only loses its bounds.
    fn clear_label(&mut self, label: Element<'m>) {
        let Some(bounds) = label.child(Kind::Bounds) else { return };
        let is_plain = label.attributes().next().is_none() && label.children().count() == 1;
        self.writer.remove(if is_plain { label } else { bounds });
    }
}
