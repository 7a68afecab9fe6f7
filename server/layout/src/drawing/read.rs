//! Reads the drawing of a model.

use std::sync::Arc;

use bpmn_model::{Bounds, Element, ElementId, Kind, Model, SequenceFlow};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls;
use super::{Drawing, Edge, EdgeId, EdgeKind, End, Item, Plane, PlaneId, Shape, ShapeId, ShapeKind};
use crate::{Point, Rect};

impl Drawing {
    /// [`Self::read`], once for each model.
    pub fn of(model: &Model) -> &Self {
        model.derived(|| Self::read(model))
    }

    /// Everything in the model that a diagram shows or could show.
    pub fn read(model: &Model) -> Self {
        let mut reader = Reader::new(model);
        reader.existing_planes();
        reader.primary_records();
        reader.relations();
        reader.geometry();
        reader.homes();
        reader.relate_within_planes();
        calls::open(model, &mut reader.drawing);
        reader.drawing
    }
}

struct Reader<'m> {
    model: &'m Model,
    drawing: Drawing,
    /// The primary record of each element, by the element's index.
    records: Vec<Option<Item>>,
    /// The shapes and edges of the file, with their planes and what they draw.
    depictions: Vec<(PlaneId, Element<'m>, Element<'m>)>,
    /// The first plane of each collaboration, process and sub-process.
    planes: FxHashMap<ElementId, PlaneId>,
    copies: FxHashMap<(PlaneId, ElementId), Item>,
    nothing: Arc<str>,
}

impl<'m> Reader<'m> {
    fn new(model: &'m Model) -> Self {
        Self {
            model,
            drawing: Drawing::default(),
            records: vec![None; model.elements().len()],
            depictions: Vec::new(),
            planes: FxHashMap::default(),
            copies: FxHashMap::default(),
            nothing: "".into(),
        }
    }

    fn existing_planes(&mut self) {
        for plane in self.model.planes() {
            let id = self.add_plane(plane.depicted(), Some(plane.key()));
            let drawn = plane.children().filter(|di| di.is(Kind::Shape) || di.is(Kind::Edge));
            self.depictions.extend(drawn.filter_map(|di| Some((id, di, di.depicted()?))));
        }
    }

    fn add_plane(&mut self, element: Option<Element<'_>>, di: Option<ElementId>) -> PlaneId {
        let id = PlaneId::new(self.drawing.planes.len());
        let copy = element.is_some_and(|element| *self.planes.entry(element.key()).or_insert(id) != id);
        let name = self.text(element.and_then(Element::id));
        self.drawing.planes.push(Plane {
            element: element.map(Element::key),
            di,
            id: name,
            sub_process: None,
            copy,
            keep: di.is_some() && element.is_some(),
        });
        id
    }

    fn plane_of(&mut self, element: Element<'_>) -> PlaneId {
        self.planes.get(&element.key()).copied().unwrap_or_else(|| self.add_plane(Some(element), None))
    }

    fn text(&self, text: Option<&str>) -> Arc<str> {
        text.map_or_else(|| self.nothing.clone(), Arc::from)
    }

    fn primary_records(&mut self) {
        const SHAPES: [Kind; 7] = [
            Kind::Participant,
            Kind::Lane,
            Kind::FlowNode,
            Kind::DataObjectReference,
            Kind::DataStoreReference,
            Kind::TextAnnotation,
            Kind::Group,
        ];
        const EDGES: [Kind; 4] = [Kind::SequenceFlow, Kind::MessageFlow, Kind::Association, Kind::DataAssociation];
        let model = self.model;
        let elements = |kinds: &[Kind], depiction: Kind| {
            let mut all: Vec<_> = kinds.iter().flat_map(|&kind| model.all(kind)).collect();
            let drawn = self.depictions.iter().filter(|(_, di, _)| di.is(depiction)).map(|&(_, _, element)| element);
            let is_usual = |element: &Element<'_>| SHAPES.iter().chain(&EDGES).any(|&kind| element.is(kind));
            all.extend(
                drawn.filter(|element| !is_usual(element) && element.namespace() == bpmn_model::Namespace::Bpmn),
            );
            all.sort();
            all.dedup();
            all
        };
        let (shapes, edges) = (elements(&SHAPES, Kind::Shape), elements(&EDGES, Kind::Edge));
        self.drawing.shapes.reserve(shapes.len());
        self.drawing.edges.reserve(edges.len());
        shapes.into_iter().for_each(|element| self.add_shape(element));
        edges.into_iter().for_each(|element| self.add_edge(element));
    }

    fn add_shape(&mut self, element: Element<'_>) {
        let kind = shape_kind(element);
        let container = container(element);
        let process = match element.kind() {
            Kind::Participant => element.target("processRef").filter(|process| process.is(Kind::Process)),
            _ => Some(container).filter(|container| container.is(Kind::Process)),
        };
        let marked = kind.is_activity()
            && (element.is(Kind::AdHocSubProcess)
                || element.child(Kind::LoopCharacteristics).is_some()
                || element.flag("isForCompensation") == Some(true));
        self.records[element.key().index()] = Some(ShapeId::new(self.drawing.shapes.len()).into());
        self.drawing.shapes.push(Shape {
            element: element.key(),
            di: None,
            id: self.text(element.id()),
            name: self.text(element.label()),
            kind,
            plane: PlaneId::new(0),
            container: container.key(),
            process: process.map(Element::key),
            pool: None,
            parent: self.shape(element.scope()).filter(|&parent| self.drawing[parent].kind.is_sub_process()),
            lane: None,
            host: None,
            group: None,
            expanded: kind.is_sub_process() && !self.planes.contains_key(&element.key()),
            horizontal: true,
            marked,
            required: false,
            copy: false,
            broken: false,
            broken_label: false,
            bounds: None,
            label: None,
        });
    }

    fn add_edge(&mut self, element: Element<'_>) {
        if self.records[element.key().index()].is_some() {
            return;
        }
        let kind = match element.kind() {
            Kind::SequenceFlow => EdgeKind::Sequence,
            Kind::MessageFlow => EdgeKind::Message,
            Kind::Association => EdgeKind::Association,
            _ if element.is(Kind::DataAssociation) => EdgeKind::DataAssociation,
            _ => EdgeKind::Other,
        };
        self.records[element.key().index()] = Some(EdgeId::new(self.drawing.edges.len()).into());
        self.drawing.edges.push(Edge {
            element: element.key(),
            di: None,
            id: self.text(element.id()),
            name: self.text(element.label()),
            kind,
            plane: PlaneId::new(0),
            container: container(element).key(),
            source: End::Loose,
            target: End::Loose,
            is_default: element.cast().is_some_and(SequenceFlow::is_default),
            required: false,
            copy: false,
            broken: false,
            broken_label: false,
            waypoints: Vec::new(),
            label: None,
        });
    }

    fn shape(&self, element: Option<Element<'_>>) -> Option<ShapeId> {
        self.end(element).shape()
    }

    fn end(&self, element: Option<Element<'_>>) -> End {
        match element.and_then(|element| self.records[element.key().index()]) {
            Some(Item::Shape(id)) => End::Shape(id),
            Some(Item::Edge(id)) => End::Edge(id),
            None => End::Loose,
        }
    }

    fn relations(&mut self) {
        let pools = self.pools();
        let shown = self.shown_processes();
        let mut groups = FxHashMap::default();
        for group in self.model.all(Kind::Group).rev() {
            groups.extend(group.target("categoryValueRef").zip(self.shape(Some(group))));
        }
        for id in self.drawing.shape_ids() {
            let element = self.model.element(self.drawing[id].element);
            let (kind, process) = (self.drawing[id].kind, self.drawing[id].process);
            let lane = match kind {
                ShapeKind::Lane => element.parent().and_then(Element::parent),
                _ => element.lane().map(Element::from),
            };
            let lane = self.shape(lane).filter(|&lane| self.drawing[lane].kind == ShapeKind::Lane);
            let host =
                self.shape((kind == ShapeKind::BoundaryEvent).then(|| element.target("attachedToRef")).flatten());
            let host = host.filter(|&host| self.drawing[host].kind.is_activity());
            // Visual Paradigm writes the boundary events of a sub-process inside it. It writes some intermediate
            // events in the same way, but a flow enters those.
            let is_entered = || element.referrers_as("targetRef").any(|flow| flow.is(Kind::SequenceFlow));
            if let Some(host) = host.filter(|_| host == self.drawing[id].parent && !is_entered()) {
                self.drawing[id].parent = self.drawing[host].parent;
            }
            let shape = &mut self.drawing[id];
            (shape.lane, shape.host) = (lane, host);
            if !groups.is_empty() && kind != ShapeKind::Group {
                shape.group = element.targets(Kind::CategoryValueRef).find_map(|value| groups.get(&value).copied());
            }
            shape.pool = process.and_then(|process| pools.get(&process).copied()).filter(|_| kind != ShapeKind::Pool);
            let counted = process.is_none_or(|process| shape.pool.is_some() || shown.contains(&process));
            shape.required = match element.kind() {
                Kind::Participant => true,
                Kind::DataObjectReference | Kind::DataStoreReference | Kind::TextAnnotation => counted,
                _ => counted && kind.is_flow_node(),
            };
        }
        for id in self.drawing.edge_ids() {
            let (source, target) = self.model.element(self.drawing[id].element).ends();
            let ends = [self.end(source), self.end(target)];
            let is_required = |end: &End| match *end {
                End::Shape(shape) => self.drawing[shape].required,
                End::Edge(other) => other < id && self.drawing[other].required,
                End::Loose => false,
            };
            let required = self.drawing[id].kind != EdgeKind::Other && ends.iter().all(is_required);
            let edge = &mut self.drawing[id];
            (edge.source, edge.target, edge.required) = (ends[0], ends[1], required);
        }
    }

    /// The processes that are to be drawn whole even without a pool: those drawn in part, and the first of a file without pools.
    fn shown_processes(&self) -> FxHashSet<ElementId> {
        let nodes = self.depictions.iter().filter(|(.., element)| element.is(Kind::FlowNode));
        let drawn = nodes.filter_map(|&(.., node)| self.drawing[self.shape(Some(node))?].process);
        let first = self.model.all(Kind::Process).next().filter(|_| self.model.all(Kind::Participant).len() == 0);
        drawn.dedup().chain(first.map(Element::key)).collect()
    }

    /// The pool of each process: a drawn one, and then the first.
    fn pools(&self) -> FxHashMap<ElementId, ShapeId> {
        let mut pools: Vec<_> =
            self.drawing.shape_ids().filter(|&id| self.drawing[id].kind == ShapeKind::Pool).collect();
        pools.sort_by_cached_key(|&id| self.model.element(self.drawing[id].element).shape().is_none());
        pools.into_iter().rev().filter_map(|id| Some((self.drawing[id].process?, id))).collect()
    }

    /// Gives each record its first DI, but for DI on a plane that only repeats content, which comes last.
    fn geometry(&mut self) {
        for id in self.drawing.plane_ids() {
            self.drawing[id].sub_process = self.sub_process(self.drawing[id].element);
        }
        let mut depictions = std::mem::take(&mut self.depictions);
        let rank = |plane: &Plane| match plane.element.map(|element| self.model.element(element).kind()) {
            _ if plane.copy => 3,
            Some(Kind::Collaboration) | None => 0,
            Some(Kind::Process) => 1,
            Some(_) => 2,
        };
        if self.drawing.planes.len() > 1 {
            depictions.sort_by_key(|&(plane, ..)| rank(&self.drawing[plane]));
        }
        for (plane, di, element) in depictions {
            match self.records[element.key().index()] {
                Some(Item::Shape(id)) if di.is(Kind::Shape) => self.read_shape(id, plane, di),
                Some(Item::Edge(id)) if di.is(Kind::Edge) => self.read_edge(id, plane, di),
                _ => {}
            }
        }
    }

    fn sub_process(&self, element: Option<ElementId>) -> Option<ShapeId> {
        self.shape(element.map(|key| self.model.element(key))).filter(|&id| self.drawing[id].kind.is_sub_process())
    }

    fn read_shape(&mut self, mut id: ShapeId, plane: PlaneId, di: Element<'_>) {
        if self.drawing[id].di.is_some() {
            let copy = Shape { copy: true, required: false, ..self.drawing[id].clone() };
            id = ShapeId::new(self.drawing.shapes.len());
            self.copies.entry((plane, copy.element)).or_insert(id.into());
            self.drawing.shapes.push(copy);
        }
        let element = self.model.element(self.drawing[id].element);
        let shape = &mut self.drawing[id];
        (shape.di, shape.plane) = (Some(di.key()), plane);
        shape.bounds = di.bounds().map(rect).filter(|bounds| bounds.is_sound());
        shape.broken = shape.bounds.is_none();
        (shape.label, shape.broken_label) = label(di);
        if shape.kind.is_sub_process() {
            // Its data associations and boundary events are drawn beside it even if it is collapsed.
            let content = element.children().filter(|child| !child.is(Kind::BoundaryEvent));
            let is_shown = |child: Element<'_>| child.is(Kind::Shape) && child.parent() == di.parent();
            let shows_content = || content.flat_map(Element::depictions).any(is_shown);
            shape.expanded = di.flag("isExpanded").unwrap_or_else(shows_content);
        }
        if matches!(shape.kind, ShapeKind::Pool | ShapeKind::Lane) {
            shape.horizontal = di.flag("isHorizontal") != Some(false);
        }
    }

    fn read_edge(&mut self, mut id: EdgeId, plane: PlaneId, di: Element<'_>) {
        if self.drawing[id].di.is_some() {
            let copy = Edge { copy: true, required: false, ..self.drawing[id].clone() };
            id = EdgeId::new(self.drawing.edges.len());
            self.copies.entry((plane, copy.element)).or_insert(id.into());
            self.drawing.edges.push(copy);
        }
        let edge = &mut self.drawing[id];
        (edge.di, edge.plane) = (Some(di.key()), plane);
        let points = di.cast::<bpmn_model::Edge<'_>>().into_iter().flat_map(bpmn_model::Edge::waypoints);
        edge.waypoints = points.map(|(x, y)| Point::new(x, y)).collect();
        edge.broken = edge.waypoints.is_empty() || !edge.waypoints.iter().all(|point| point.is_sound());
        if edge.broken {
            edge.waypoints.clear();
        }
        (edge.label, edge.broken_label) = label(di);
    }

    /// Adds the planes that the file lacks, and puts what has no DI where its neighbours are drawn.
    fn homes(&mut self) {
        let mut drawn_on = FxHashMap::default();
        for shape in self.drawing.shapes.iter().rev().filter(|shape| shape.di.is_some() && !shape.copy) {
            drawn_on.insert((shape.container, shape.parent), shape.plane);
        }
        let (pools, others): (Vec<_>, Vec<_>) =
            self.drawing.shape_ids().partition(|&id| self.drawing[id].kind == ShapeKind::Pool);
        for id in pools.into_iter().chain(others) {
            let shape = &self.drawing[id];
            let (element, container, parent, pool) = (shape.element, shape.container, shape.parent, shape.pool);
            let home = match (parent, pool) {
                (Some(parent), _) if self.drawing[parent].expanded => self.drawing[parent].plane,
                (Some(parent), _) => self.plane_of(self.model.element(self.drawing[parent].element)),
                (None, Some(pool)) => self.drawing[pool].plane,
                (None, None) => self.plane_of(self.model.element(container)),
            };
            if self.drawing[id].di.is_none() {
                let beside = drawn_on.get(&(container, parent)).filter(|_| parent.is_none());
                self.drawing[id].plane = beside.copied().unwrap_or(home);
            }
            if self.drawing[id].kind.is_sub_process() && !self.drawing[id].copy {
                let plane = self.plane_of(self.model.element(element));
                self.drawing[plane].sub_process = Some(id);
            }
        }
        for flow in self.model.all(Kind::MessageFlow) {
            self.plane_of(container(flow));
        }
        if self.drawing.planes.is_empty() {
            let top = self.model.all(Kind::Process).chain(self.model.all(Kind::Collaboration)).next();
            if top.is_some() || !self.drawing.edges.is_empty() {
                self.add_plane(top, None);
            }
        }
        for id in self.drawing.edge_ids() {
            if self.drawing[id].di.is_none() {
                self.drawing[id].plane = self.drawing.common_plane(id);
            }
        }
    }

    /// Where an element is drawn on several planes, points each record at those on its own.
    fn relate_within_planes(&mut self) {
        if self.copies.is_empty() {
            return;
        }
        let local = |drawing: &Drawing, plane: PlaneId, end: End| {
            let Some(item) = end.item() else { return end };
            match self.copies.get(&(plane, drawing.element(item))).filter(|_| drawing.plane(item) != plane) {
                Some(&Item::Shape(id)) => End::Shape(id),
                Some(&Item::Edge(id)) => End::Edge(id),
                None => end,
            }
        };
        for id in self.drawing.shape_ids() {
            let shape = &self.drawing[id];
            let related = [shape.pool, shape.parent, shape.lane, shape.host, shape.group];
            let related = related.map(|other| local(&self.drawing, shape.plane, End::Shape(other?)).shape());
            let shape = &mut self.drawing[id];
            [shape.pool, shape.parent, shape.lane, shape.host, shape.group] = related;
        }
        for id in self.drawing.edge_ids() {
            let edge = &self.drawing[id];
            let ends = [edge.source, edge.target].map(|end| local(&self.drawing, edge.plane, end));
            let edge = &mut self.drawing[id];
            [edge.source, edge.target] = ends;
        }
    }
}

/// The root element that holds `element`.
fn container(element: Element<'_>) -> Element<'_> {
    element.ancestors().take_while(|ancestor| ancestor.parent().is_some()).last().unwrap_or(element)
}

fn shape_kind(element: Element<'_>) -> ShapeKind {
    match element.kind() {
        Kind::Process if element.pool().is_some() => ShapeKind::Lane,
        Kind::Participant | Kind::Process => ShapeKind::Pool,
        Kind::Lane => ShapeKind::Lane,
        Kind::CallActivity => ShapeKind::CallActivity,
        Kind::StartEvent => ShapeKind::StartEvent,
        Kind::EndEvent => ShapeKind::EndEvent,
        Kind::BoundaryEvent => ShapeKind::BoundaryEvent,
        Kind::DataObjectReference | Kind::DataObject | Kind::DataInput | Kind::DataOutput => ShapeKind::DataObject,
        Kind::DataStoreReference | Kind::DataStore => ShapeKind::DataStore,
        Kind::TextAnnotation => ShapeKind::Annotation,
        Kind::Group => ShapeKind::Group,
        _ if element.is_event_sub_process() => ShapeKind::EventSubProcess,
        _ if element.is(Kind::SubProcess) => ShapeKind::SubProcess,
        _ if element.is(Kind::Activity) => ShapeKind::Task,
        _ if element.is(Kind::Gateway) => ShapeKind::Gateway,
        _ if element.is(Kind::Event) => ShapeKind::IntermediateEvent,
        _ => ShapeKind::Other,
    }
}

fn rect(Bounds { x, y, width, height }: Bounds) -> Rect {
    Rect::new(x, y, width, height)
}

/// The label's bounds, and whether it has some that are broken.
fn label(di: Element<'_>) -> (Option<Rect>, bool) {
    let bounds = di.label_bounds().map(rect);
    (bounds.filter(|bounds| bounds.is_sound()), bounds.is_some_and(|bounds| !bounds.is_sound()))
}
