//! The plain value that layout takes and returns: what a file draws, or could draw, and where.
//!
//! Every drawable element has one *primary* [`Shape`] or [`Edge`], with or without geometry. One that
//! is drawn several times has further records, marked `copy`. Records are never removed, so their
//! ids stay valid: to take something out of the diagram, clear its geometry.

mod calls;
mod misflagged;
mod read;

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use bpmn_model::ElementId;
use rustc_hash::FxHashMap;

use crate::geometry::{self, Point, Rect, Segment};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Drawing {
    /// The file's diagrams in their order, then the planes that it could have.
    pub planes: Vec<Plane>,
    /// The primary shapes, in document order; then the copies.
    pub shapes: Vec<Shape>,
    pub edges: Vec<Edge>,
}

/// One diagram. Every collaboration, sub-process and process outside a pool has a plane, which
/// is written to the file once something is drawn on it.
#[derive(Debug, Clone, PartialEq)]
pub struct Plane {
    /// The collaboration, process or sub-process that it shows.
    pub element: Option<ElementId>,
    /// Its `BPMNPlane`, if the file has one.
    pub di: Option<ElementId>,
    /// The id of `element`.
    pub id: Arc<str>,
    /// The shape of `element`, if that is a sub-process.
    pub sub_process: Option<ShapeId>,
    /// Whether an earlier plane shows the same element.
    pub copy: bool,
    /// Whether the file should have it even with nothing drawn on it.
    pub keep: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Shape {
    pub element: ElementId,
    /// Its `BPMNShape`, if the file has one.
    pub di: Option<ElementId>,
    /// The element's id; empty if it has none.
    pub id: Arc<str>,
    /// The text that it shows: a name, an annotation's text or a group's category value.
    pub name: Arc<str>,
    pub kind: ShapeKind,
    /// Where it is drawn, or else where it belongs.
    pub plane: PlaneId,
    /// The process or collaboration that holds it in the file, at any depth.
    pub container: ElementId,
    /// The process that it is part of; for a pool, the one that it shows.
    pub process: Option<ElementId>,
    /// The pool of that process, at any depth. A pool has none.
    pub pool: Option<ShapeId>,
    /// The sub-process directly around it, expanded or not, or the call activity that shows its process.
    pub parent: Option<ShapeId>,
    /// The innermost lane that lists it; for a lane, its parent lane. See also [`Drawing::lane_of`].
    pub lane: Option<ShapeId>,
    /// The activity of a boundary event.
    pub host: Option<ShapeId>,
    /// The first group whose category value it names.
    pub group: Option<ShapeId>,
    /// Whether an activity's content is drawn inside it. Without DI a sub-process's is, unless it has a diagram.
    pub expanded: bool,
    /// False for a vertical pool or lane.
    pub horizontal: bool,
    /// Whether an activity shows a loop, compensation or ad hoc marker.
    pub marked: bool,
    /// Whether a diagram without it is incomplete.
    pub required: bool,
    /// Whether this is a further drawing of an element that has a primary record.
    pub copy: bool,
    /// Whether its DI has bounds that cannot be used. They read as none, and stay until new ones are set.
    pub broken: bool,
    /// The same for its label.
    pub broken_label: bool,
    pub bounds: Option<Rect>,
    /// The bounds of its label, if they are stated.
    pub label: Option<Rect>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ShapeKind {
    /// A participant, or a process that has a shape and no participant.
    Pool,
    /// Also the shape that some exporters give a process inside its pool, which lies around its lanes.
    Lane,
    Task,
    CallActivity,
    /// Also a transaction or an ad hoc sub-process.
    SubProcess,
    EventSubProcess,
    StartEvent,
    IntermediateEvent,
    BoundaryEvent,
    EndEvent,
    Gateway,
    /// A data object reference, data input or data output.
    DataObject,
    DataStore,
    Annotation,
    Group,
    /// Anything else that has a `BPMNShape`.
    Other,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Edge {
    pub element: ElementId,
    /// Its `BPMNEdge`, if the file has one.
    pub di: Option<ElementId>,
    pub id: Arc<str>,
    pub name: Arc<str>,
    pub kind: EdgeKind,
    pub plane: PlaneId,
    /// The process or collaboration that holds it in the file, at any depth.
    pub container: ElementId,
    pub source: End,
    pub target: End,
    /// Whether it is the default flow of its source.
    pub is_default: bool,
    /// These four are as for a [`Shape`].
    pub required: bool,
    pub copy: bool,
    pub broken: bool,
    pub broken_label: bool,
    /// Empty if it is not drawn.
    pub waypoints: Vec<Point>,
    pub label: Option<Rect>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum EdgeKind {
    Sequence,
    Message,
    Association,
    /// Runs the way the data goes: to the activity for an input, from it for an output.
    DataAssociation,
    /// Anything else that has a `BPMNEdge`.
    Other,
}

/// What an edge starts or ends at: the record on the edge's own plane if there is one, else the primary one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum End {
    Shape(ShapeId),
    /// An association may end at a flow.
    Edge(EdgeId),
    /// The reference is absent, dangles, or names something that is never drawn.
    Loose,
}

/// A shape or an edge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Item {
    Shape(ShapeId),
    Edge(EdgeId),
}

macro_rules! record_id {
    ($id:ident, $record:ident, $list:ident, $all:ident) => {
        #[doc = concat!("A position in [`Drawing::", stringify!($list), "`].")]
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(u32);

        impl $id {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Drawing {
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = $id> + Clone + use<> {
                (0..self.$list.len()).map($id::new)
            }
        }

        impl Index<$id> for Drawing {
            type Output = $record;

            fn index(&self, id: $id) -> &$record {
                &self.$list[id.index()]
            }
        }

        impl IndexMut<$id> for Drawing {
            fn index_mut(&mut self, id: $id) -> &mut $record {
                &mut self.$list[id.index()]
            }
        }
    };
}

record_id!(PlaneId, Plane, planes, plane_ids);
record_id!(ShapeId, Shape, shapes, shape_ids);
record_id!(EdgeId, Edge, edges, edge_ids);

/// The shapes and edges that are drawn on one plane.
#[derive(Debug, Clone, Default)]
pub struct Content {
    pub shapes: Vec<ShapeId>,
    pub edges: Vec<EdgeId>,
}

impl Content {
    pub(crate) fn items(&self) -> impl Iterator<Item = Item> {
        self.shapes.iter().map(|&id| id.into()).chain(self.edges.iter().map(|&id| id.into()))
    }
}

impl Drawing {
    /// Every record, drawn or not: the shapes, and then the edges.
    pub fn items(&self) -> impl DoubleEndedIterator<Item = Item> + Clone + use<> {
        self.shape_ids().map(Item::Shape).chain(self.edge_ids().map(Item::Edge))
    }

    /// Whether anything is drawn at all.
    pub fn has_diagram(&self) -> bool {
        self.shapes.iter().any(|shape| shape.bounds.is_some() || shape.broken)
    }

    /// What is drawn on each plane, by the plane's index.
    pub fn contents(&self) -> Vec<Content> {
        let mut contents = vec![Content::default(); self.planes.len()];
        for id in self.shape_ids().filter(|&id| self[id].bounds.is_some()) {
            contents[self[id].plane.index()].shapes.push(id);
        }
        for id in self.edge_ids().filter(|&id| !self[id].waypoints.is_empty()) {
            contents[self[id].plane.index()].edges.push(id);
        }
        contents
    }

    /// The primary record of every element that has an id. This is how two drawings are compared.
    pub fn items_by_id(&self) -> FxHashMap<Arc<str>, Item> {
        let named = self.items().rev().filter(|&item| !self.copy(item) && !self.id(item).is_empty());
        named.map(|item| (self.id(item).clone(), item)).collect()
    }

    /// Gives records the new one of each pair of ids, so that they match those of a later drawing.
    pub fn rename<'a>(&mut self, pairs: impl IntoIterator<Item = (&'a str, &'a str)>) {
        let pairs: FxHashMap<_, _> = pairs.into_iter().collect();
        let ids = (self.planes.iter_mut().map(|plane| &mut plane.id))
            .chain(self.shapes.iter_mut().map(|shape| &mut shape.id))
            .chain(self.edges.iter_mut().map(|edge| &mut edge.id));
        for id in ids {
            if let Some(&new) = pairs.get(&**id) {
                *id = new.into();
            }
        }
    }

    /// The first plane of a collaboration, process or sub-process.
    pub(crate) fn own_plane(&self, element: ElementId) -> Option<PlaneId> {
        self.plane_ids().find(|&plane| self[plane].element == Some(element))
    }

    /// The sub-processes around a shape, from the inside out.
    pub fn ancestors(&self, shape: ShapeId) -> impl Iterator<Item = ShapeId> + '_ {
        std::iter::successors(self[shape].parent, |&parent| self[parent].parent)
    }

    /// The lane that lists the shape, else its host, else a sub-process around it.
    pub(crate) fn lane_of(&self, shape: ShapeId) -> Option<ShapeId> {
        std::iter::once(shape).chain(self[shape].host).chain(self.ancestors(shape)).find_map(|id| self[id].lane)
    }

    /// [`Self::lane_of`] and the lanes around that.
    pub(crate) fn lanes_of(&self, shape: ShapeId) -> impl Iterator<Item = ShapeId> + '_ {
        std::iter::successors(self.lane_of(shape), |&lane| self[lane].lane)
    }

    /// The expanded sub-process, else the pool, that must hold the item, if that is drawn on its plane.
    pub fn frame_of(&self, item: Item) -> Option<ShapeId> {
        let shape = match item {
            Item::Shape(id) => &self[id],
            Item::Edge(id) if self[id].kind == EdgeKind::Sequence => &self[self[id].source.shape()?],
            Item::Edge(_) => return None,
        };
        let frames = shape.parent.filter(|&parent| self[parent].expanded).into_iter().chain(shape.pool);
        frames.into_iter().find(|&frame| self.bounds_on(frame, self.plane(item)).is_some())
    }

    /// The bounds of a shape, if it is drawn on that plane.
    pub fn bounds_on(&self, shape: ShapeId, plane: PlaneId) -> Option<Rect> {
        self[shape].bounds.filter(|_| self[shape].plane == plane)
    }

    /// The shape that stands for an end on a plane: itself, or the collapsed sub-process that hides it.
    pub fn visible(&self, shape: ShapeId, plane: PlaneId) -> Option<ShapeId> {
        std::iter::once(shape).chain(self.ancestors(shape)).find(|&id| self.bounds_on(id, plane).is_some())
    }

    /// The plane that an edge belongs on: the innermost that shows both ends, or what hides them.
    pub fn common_plane(&self, edge: EdgeId) -> PlaneId {
        let planes = |end: End| {
            let shapes = end.shape().into_iter().flat_map(|shape| std::iter::once(shape).chain(self.ancestors(shape)));
            let of_edge = if let End::Edge(other) = end { Some(self[other].plane) } else { None };
            shapes.map(|shape| self[shape].plane).chain(of_edge)
        };
        let (source, target) = (self[edge].source, self[edge].target);
        let common = planes(source).find(|&plane| planes(target).any(|other| other == plane));
        common.or_else(|| planes(source).chain(planes(target)).next()).unwrap_or(self[edge].plane)
    }

    /// Where an edge on `plane` docks: the bounds of the visible shape, or the middle of a flow.
    pub fn end_bounds(&self, end: End, plane: PlaneId) -> Option<Rect> {
        match end {
            End::Shape(id) => self[self.visible(id, plane)?].bounds,
            End::Edge(id) if self[id].plane == plane => {
                Some(Rect::at(geometry::halfway(&self[id].waypoints)?.rounded()))
            }
            End::Edge(_) | End::Loose => None,
        }
    }

    /// The box around a shape or along an edge, without the label.
    pub fn extent(&self, item: Item) -> Option<Rect> {
        match item {
            Item::Shape(id) => self[id].bounds,
            Item::Edge(id) => Rect::around(self[id].waypoints.iter().copied().map(Rect::at)),
        }
    }

    /// Moves an item with its label.
    pub fn translate(&mut self, item: Item, by: Point) {
        match item {
            Item::Shape(id) => self[id].bounds = self[id].bounds.map(|bounds| bounds.moved(by)),
            Item::Edge(id) => self[id].waypoints.iter_mut().for_each(|point| *point = *point + by),
        }
        self.set_label(item, self.label(item).map(|label| label.moved(by)));
    }

    pub fn set_label(&mut self, item: Item, label: Option<Rect>) {
        match item {
            Item::Shape(id) => self[id].label = label,
            Item::Edge(id) => self[id].label = label,
        }
    }
}

/// Reads a field that shapes and edges both have.
macro_rules! common_field {
    ($field:ident: $type:ty $(, $borrow:tt)?) => {
        impl Drawing {
            pub fn $field(&self, item: Item) -> $($borrow)? $type {
                match item {
                    Item::Shape(id) => $($borrow)? self[id].$field,
                    Item::Edge(id) => $($borrow)? self[id].$field,
                }
            }
        }
    };
}

common_field!(element: ElementId);
common_field!(di: Option<ElementId>);
common_field!(id: Arc<str>, &);
common_field!(name: Arc<str>, &);
common_field!(plane: PlaneId);
common_field!(label: Option<Rect>);
common_field!(required: bool);
common_field!(copy: bool);
common_field!(broken_label: bool);

impl Shape {
    /// A pool, lane or expanded sub-process.
    pub fn is_frame(&self) -> bool {
        matches!(self.kind, ShapeKind::Pool | ShapeKind::Lane) || self.is_open()
    }

    /// An expanded sub-process, or a call activity with the called process drawn inside.
    pub fn is_open(&self) -> bool {
        self.kind.is_activity() && self.expanded
    }

    /// Whether it is the shape of a process itself.
    pub fn is_process(&self) -> bool {
        self.process == Some(self.element)
    }

    /// Any shape but a frame or group.
    pub fn is_leaf(&self) -> bool {
        !self.is_frame() && self.kind != ShapeKind::Group
    }
}

impl ShapeKind {
    pub fn is_sub_process(self) -> bool {
        matches!(self, Self::SubProcess | Self::EventSubProcess)
    }

    pub fn is_activity(self) -> bool {
        matches!(self, Self::Task | Self::CallActivity) || self.is_sub_process()
    }

    pub fn is_event(self) -> bool {
        matches!(self, Self::StartEvent | Self::IntermediateEvent | Self::BoundaryEvent | Self::EndEvent)
    }

    pub fn is_flow_node(self) -> bool {
        self.is_activity() || self.is_event() || self == Self::Gateway
    }

    pub fn is_data(self) -> bool {
        matches!(self, Self::DataObject | Self::DataStore)
    }

    /// Whether its name stands beside it rather than in it.
    pub fn has_outside_label(self) -> bool {
        self.is_event() || self.is_data() || matches!(self, Self::Gateway | Self::Group)
    }
}

impl Edge {
    pub fn segments(&self) -> impl DoubleEndedIterator<Item = Segment> + ExactSizeIterator + Clone + '_ {
        geometry::segments(&self.waypoints)
    }

    /// The source and the target, if both are shapes.
    pub fn shapes(&self) -> Option<(ShapeId, ShapeId)> {
        self.source.shape().zip(self.target.shape())
    }

    pub fn touches(&self, shape: ShapeId) -> bool {
        self.source == End::Shape(shape) || self.target == End::Shape(shape)
    }
}

impl EdgeKind {
    /// A sequence or message flow.
    pub fn is_flow(self) -> bool {
        matches!(self, Self::Sequence | Self::Message)
    }
}

impl End {
    pub fn item(self) -> Option<Item> {
        match self {
            Self::Shape(id) => Some(id.into()),
            Self::Edge(id) => Some(id.into()),
            Self::Loose => None,
        }
    }

    pub fn shape(self) -> Option<ShapeId> {
        match self {
            Self::Shape(id) => Some(id),
            Self::Edge(_) | Self::Loose => None,
        }
    }
}

impl Item {
    pub fn shape(self) -> Option<ShapeId> {
        match self {
            Self::Shape(id) => Some(id),
            Self::Edge(_) => None,
        }
    }
}

impl From<ShapeId> for Item {
    fn from(id: ShapeId) -> Self {
        Self::Shape(id)
    }
}

impl From<EdgeId> for Item {
    fn from(id: EdgeId) -> Self {
        Self::Edge(id)
    }
}
