//! What the front end must know of each drawn element to let it be picked, dragged and named.

use bpmn_layout::format::is_resizable;
use bpmn_layout::sizes::HEADER;
use bpmn_layout::{Drawing, Item, PlaneId, Point, Rect, Shape, ShapeKind, Side, Size, geometry, labels};
use bpmn_model::Model;
use itertools::Itertools;
use serde::Serialize;

use super::field::Field;

/// The room for typing a name that has none in its shape.
const TEXT_BOX: Size = Size::new(110.0, 20.0);

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Figure {
    pub id: String,
    /// Its kind and name in words.
    pub title: String,
    pub form: Form,
    pub bounds: Rect,
    /// Its label, if it can have one.
    pub text: Option<String>,
    /// Where the label is typed.
    pub text_box: Rect,
    /// The label that stands beside it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<Rect>,
    /// The part of a frame by which it is dragged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub grip: Option<Rect>,
    /// The figure that takes this one along when it moves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub carrier: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Point>,
    /// The ids of a line's source and target.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ends: Vec<String>,
    pub moves: bool,
    pub resizes: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Form {
    Solid,
    /// It holds other figures.
    Frame,
    /// Only its border counts.
    Outline,
    Line,
}

/// The figures on the plane that a picture names `plane`.
pub(super) fn on_plane(model: &Model, plane: &str) -> Vec<Figure> {
    let drawing = Drawing::of(model);
    let is_shown = |&id: &PlaneId| {
        let di = drawing[id].di.map(|di| model.element(di));
        *drawing[id].id == *plane
            || di.into_iter().flat_map(|di| di.parent().into_iter().chain([di])).any(|it| it.id() == Some(plane))
    };
    let shown = drawing.plane_ids().find(is_shown);
    let items = drawing.items().filter(|&item| Some(drawing.plane(item)) == shown && !drawing.id(item).is_empty());
    items.filter_map(|item| figure(model, drawing, item)).unique_by(|figure| figure.id.clone()).collect()
}

fn figure(model: &Model, drawing: &Drawing, item: Item) -> Option<Figure> {
    let (element, bounds) = (model.element(drawing.element(item)), drawing.extent(item)?);
    let label = labels::outside(drawing, item).map(|label| label.bounds);
    let mut figure = Figure {
        id: drawing.id(item).to_string(),
        title: element.title(),
        form: Form::Line,
        bounds,
        text: Field::label_of(element).map(|field| field.text),
        text_box: bounds,
        label,
        grip: None,
        carrier: None,
        points: Vec::new(),
        ends: Vec::new(),
        moves: false,
        resizes: false,
    };
    // Ops act on an element's first drawing, so a further one cannot be dragged.
    let is_own = !drawing.copy(item);
    match item {
        Item::Shape(id) => {
            let shape = &drawing[id];
            figure.form = match shape.kind {
                ShapeKind::Group => Form::Outline,
                _ if shape.is_frame() => Form::Frame,
                _ => Form::Solid,
            };
            figure.grip = shape.is_frame().then(|| grip(shape, bounds));
            figure.text_box = text_box(shape, bounds);
            figure.carrier = shape.host.or_else(|| drawing.frame_of(item)).map(|it| drawing[it].id.to_string());
            figure.moves = is_own && shape.kind != ShapeKind::Lane;
            figure.resizes = is_own && is_resizable(shape.kind);
        }
        Item::Edge(id) => {
            let edge = &drawing[id];
            figure.text_box = Rect::centred(geometry::halfway(&edge.waypoints)?.towards(Side::Top, 15.0), TEXT_BOX);
            figure.points.clone_from(&edge.waypoints);
            let ends = [edge.source, edge.target].map(|end| end.item().map(|end| drawing.id(end).to_string()));
            figure.ends = ends.map(Option::unwrap_or_default).into();
            figure.moves = is_own;
        }
    }
    if let Some(label) = label {
        figure.text_box = label.union(Rect::centred(label.centre(), TEXT_BOX));
    }
    Some(figure)
}

fn grip(shape: &Shape, bounds: Rect) -> Rect {
    match shape.kind {
        ShapeKind::Pool if shape.process.is_none() => bounds,
        ShapeKind::Pool | ShapeKind::Lane if shape.horizontal => Rect { width: HEADER, ..bounds },
        _ => Rect { height: HEADER, ..bounds },
    }
}

fn text_box(shape: &Shape, bounds: Rect) -> Rect {
    match shape.kind {
        ShapeKind::Group => Rect::centred(bounds.port(Side::Top).towards(Side::Bottom, 15.0), TEXT_BOX),
        kind if kind.has_outside_label() => {
            Rect::centred(bounds.port(Side::Bottom).towards(Side::Bottom, 15.0), TEXT_BOX)
        }
        _ if shape.is_frame() => {
            let area = Rect::centred(grip(shape, bounds).centre(), TEXT_BOX).grown_by(20.0, 2.0);
            Rect { x: area.x.max(bounds.x + 4.0), ..area }
        }
        _ => bounds,
    }
}
