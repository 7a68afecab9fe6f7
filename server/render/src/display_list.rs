//! What a picture shows: the shapes and edges of one plane in the order of painting, and the area in view.

use std::sync::Arc;

use bpmn_layout::labels::{self, INSIDE_FONT_SIZE, Label};
use bpmn_layout::sizes::HEADER;
use bpmn_layout::{Drawing, EdgeKind, Item, PlaneId, Point, Rect, ShapeId, ShapeKind, Size, geometry, text};
use bpmn_model::{Element, Model};

use crate::halos::Halo;
use crate::icon;
use crate::run::Token;

/// The free space around a picture's content.
pub(crate) const MARGIN: f64 = 20.0;
const BLANK: Rect = Rect::new(0.0, 0.0, 200.0, 100.0);
pub(crate) const ENVELOPE: Size = Size::new(21.0, 14.0);
const MESSAGE_NAME_WIDTH: f64 = 150.0;

pub(crate) struct DisplayList<'a> {
    pub(crate) model: &'a Model,
    pub(crate) drawing: &'a Drawing,
    /// None if the file has nothing that could be drawn.
    pub(crate) plane: Option<PlaneId>,
    /// In the order that they are painted in.
    pub(crate) parts: Vec<Part<'a>>,
    pub(crate) view: Rect,
    pub(crate) is_cropped: bool,
    pub(crate) tokens: Vec<Token>,
}

pub(crate) struct Part<'a> {
    pub(crate) item: Item,
    pub(crate) element: Element<'a>,
    pub(crate) di: Option<Element<'a>>,
    /// The box of the shape or line alone.
    pub(crate) bounds: Rect,
    /// The text beside it.
    pub(crate) label: Option<Label>,
    /// The text in it, unless it is a pool or lane.
    pub(crate) caption: Option<Label>,
    pub(crate) message: Option<Message>,
    /// The icon of its element template, as a data URL.
    pub(crate) icon: Option<String>,
    pub(crate) role: Role,
    pub(crate) halo: Option<Halo>,
}

/// The envelope on a message flow.
pub(crate) struct Message {
    pub(crate) centre: Point,
    pub(crate) name: Option<Label>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Full,
    /// A frame around a crop.
    Context,
    /// An edge that leaves a crop.
    Faded,
}

impl<'a> DisplayList<'a> {
    pub(crate) fn new(model: &'a Model, drawing: &'a Drawing, plane: Option<PlaneId>) -> Self {
        let items = drawn_items(drawing).filter(|&item| Some(drawing.plane(item)) == plane);
        let mut parts: Vec<_> = items.filter_map(|item| Part::new(model, drawing, item)).collect();
        parts.sort_by_cached_key(|part| part.layer(drawing));
        let view = view_on(parts.iter().map(Part::extent), MARGIN).unwrap_or(BLANK);
        Self { model, drawing, plane, parts, view, is_cropped: false, tokens: Vec::new() }
    }

    /// The parts that show in `view`.
    pub(crate) fn within(&self, view: Rect) -> impl Iterator<Item = &Part<'a>> + Clone {
        self.parts.iter().filter(move |part| part.extent().overlaps(view))
    }

    /// The ids of the flow nodes that are drawn in full, in document order.
    pub(crate) fn nodes(&self) -> Vec<Arc<str>> {
        let is_node = |part: &&Part<'_>| part.role == Role::Full && part.element.is(bpmn_model::Kind::FlowNode);
        let mut nodes: Vec<_> = self.parts.iter().filter(is_node).collect();
        nodes.sort_by_key(|part| part.element);
        nodes.dedup_by_key(|part| part.element);
        nodes.into_iter().map(|part| self.drawing.id(part.item).clone()).collect()
    }
}

impl<'a> Part<'a> {
    fn new(model: &'a Model, drawing: &Drawing, item: Item) -> Option<Self> {
        let mut part = Self {
            item,
            element: model.element(drawing.element(item)),
            di: drawing.di(item).map(|di| model.element(di)),
            bounds: drawing.extent(item)?,
            label: labels::outside(drawing, item).filter(|_| !has_broken_label(drawing, item)),
            caption: None,
            message: None,
            icon: None,
            role: Role::Full,
            halo: None,
        };
        match item {
            Item::Shape(id) => {
                part.caption = part.caption_in(&drawing[id]);
                part.icon = icon::stated(part.element).and_then(icon::vetted);
            }
            Item::Edge(id) if drawing[id].kind == EdgeKind::Message => {
                part.message = Message::on(part.element, &drawing[id].waypoints);
            }
            Item::Edge(_) => {}
        }
        Some(part)
    }

    pub(crate) fn shape(&self) -> Option<ShapeId> {
        match self.item {
            Item::Shape(id) => Some(id),
            Item::Edge(_) => None,
        }
    }

    /// The box around all of it, with its text.
    pub(crate) fn extent(&self) -> Rect {
        self.texts().map(|text| text.bounds).fold(self.bounds, Rect::union)
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &Label> {
        self.label.iter().chain(&self.caption).chain(self.message.iter().flat_map(|message| &message.name))
    }

    /// Whether it is an activity with its content drawn inside. Some modelers open call activities too.
    pub(crate) fn is_open(&self, shape: &bpmn_layout::Shape) -> bool {
        shape.is_open() || shape.kind == ShapeKind::CallActivity && self.di_flag("isExpanded") && self.has_room_inside()
    }

    pub(crate) fn di_flag(&self, name: &str) -> bool {
        self.di.and_then(|di| di.flag(name)) == Some(true)
    }

    /// Some exporters mark every call activity as expanded.
    fn has_room_inside(&self) -> bool {
        self.bounds.width >= 200.0 && self.bounds.height >= 120.0
    }

    fn caption_in(&self, shape: &bpmn_layout::Shape) -> Option<Label> {
        let is_band = matches!(shape.kind, ShapeKind::Pool | ShapeKind::Lane);
        let is_shown = !is_band && !shape.kind.has_outside_label() && !shape.name.trim().is_empty();
        is_shown.then(|| labels::inside(&shape.name, shape.kind, self.is_open(shape), self.bounds))
    }

    /// Sorts what lies further back first.
    fn layer(&self, drawing: &Drawing) -> (u8, usize) {
        let Item::Shape(id) = self.item else { return (6, 0) };
        let depth = 2 * drawing.ancestors(id).count();
        match drawing[id].kind {
            ShapeKind::Pool => (0, 0),
            ShapeKind::Lane if depth == 0 => (1, 0),
            // A lane in a sub-process lies on that, and under the sub-processes in it.
            ShapeKind::Lane => (2, depth - 1),
            _ if self.is_open(&drawing[id]) => (2, depth),
            ShapeKind::Group => (4, 0),
            ShapeKind::BoundaryEvent => (5, 0),
            _ => (3, 0),
        }
    }
}

impl Message {
    fn on(flow: Element<'_>, waypoints: &[Point]) -> Option<Self> {
        let (message, centre) = (flow.target("messageRef")?, geometry::halfway(waypoints)?);
        let name = message.name().map(|name| {
            let block = text::wrap_whole_words(name, INSIDE_FONT_SIZE, MESSAGE_NAME_WIDTH);
            let size = block.size();
            Label { block, bounds: Rect::new(centre.x + 3.0, centre.y + 10.0, size.width, size.height) }
        });
        Some(Self { centre, name })
    }
}

/// The shapes and edges of all planes that have something to paint.
pub(crate) fn drawn_items(drawing: &Drawing) -> impl DoubleEndedIterator<Item = Item> {
    let shapes = drawing.shape_ids().filter(|&id| drawing[id].bounds.is_some()).map(Item::Shape);
    shapes.chain(drawing.edge_ids().filter(|&id| drawing[id].waypoints.len() > 1).map(Item::Edge))
}

pub(crate) fn has_broken_label(drawing: &Drawing, item: Item) -> bool {
    match item {
        Item::Shape(id) => drawing[id].broken_label,
        Item::Edge(id) => drawing[id].broken_label,
    }
}

/// The strip with the name of a pool or lane; all of a black-box pool.
pub(crate) fn header(shape: &bpmn_layout::Shape, bounds: Rect) -> Rect {
    match shape.horizontal {
        _ if is_black_box(shape) => bounds,
        true => Rect { width: HEADER.min(bounds.width), ..bounds },
        false => Rect { height: HEADER.min(bounds.height), ..bounds },
    }
}

pub(crate) fn is_black_box(shape: &bpmn_layout::Shape) -> bool {
    shape.kind == ShapeKind::Pool && shape.process.is_none()
}

/// The box around `boxes` with a margin, on whole pixels so that lines stay sharp.
pub(crate) fn view_on(boxes: impl IntoIterator<Item = Rect>, margin: f64) -> Option<Rect> {
    let view = Rect::around(boxes)?.grown(margin);
    Some(Rect::spanning(
        Point::new(view.x.floor(), view.y.floor()),
        Point::new(view.right().ceil(), view.bottom().ceil()),
    ))
}
