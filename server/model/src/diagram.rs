//! The diagram interchange (DI) of a file, as it is written. Numbers are passed on unchecked.

use crate::{Element, Kind, Model};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Bounds {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Model {
    pub fn planes(&self) -> impl ExactSizeIterator<Item = Plane<'_>> + DoubleEndedIterator + Clone {
        self.typed()
    }
}

impl<'m> Element<'m> {
    /// The element that this plane, shape or edge draws.
    #[inline]
    pub fn depicted(self) -> Option<Self> {
        self.target("bpmnElement")
    }

    /// The planes, shapes and edges that draw this element, in document order.
    pub fn depictions(self) -> impl Iterator<Item = Self> + Clone {
        self.referrers_as("bpmnElement")
    }

    /// The first shape that draws it.
    pub fn shape(self) -> Option<Shape<'m>> {
        self.depictions().find_map(Element::cast)
    }

    /// The first edge that draws it.
    pub fn edge(self) -> Option<Edge<'m>> {
        self.depictions().find_map(Element::cast)
    }

    /// The first plane that shows this process, collaboration or sub-process.
    pub fn own_plane(self) -> Option<Plane<'m>> {
        self.depictions().find_map(Element::cast)
    }

    /// The bounds of this shape or label. A coordinate that is missing or no number is NaN.
    pub fn bounds(self) -> Option<Bounds> {
        let bounds = self.child(Kind::Bounds)?;
        let (x, y) = (coordinate(bounds, "x"), coordinate(bounds, "y"));
        Some(Bounds { x, y, width: coordinate(bounds, "width"), height: coordinate(bounds, "height") })
    }

    /// The bounds of the label of this shape or edge.
    pub fn label_bounds(self) -> Option<Bounds> {
        self.child(Kind::Label)?.bounds()
    }
}

typed_element! {
    Plane: Plane
}

impl<'m> Plane<'m> {
    pub fn shapes(self) -> impl Iterator<Item = Shape<'m>> + Clone {
        self.0.children().filter_map(Element::cast)
    }

    pub fn edges(self) -> impl Iterator<Item = Edge<'m>> + Clone {
        self.0.children().filter_map(Element::cast)
    }
}

typed_element! {
    Shape: Shape
}

typed_element! {
    Edge: Edge
}

impl Edge<'_> {
    /// The points as `(x, y)`. A coordinate that is missing or no number is NaN.
    pub fn waypoints(self) -> impl Iterator<Item = (f64, f64)> + Clone {
        self.0.children_of(Kind::Waypoint).map(|point| (coordinate(point, "x"), coordinate(point, "y")))
    }
}

#[inline(always)]
fn coordinate(element: Element<'_>, name: &str) -> f64 {
    element.number(name).unwrap_or(f64::NAN)
}
