//! New diagrams, shapes and edges, and the ids that they need.

use bpmn_layout::{Item, Point, Rect, Shape, ShapeKind};
use bpmn_model::wording::capitalised;
use bpmn_model::{Element, ElementId, Kind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{DiagramWriter, number};
use crate::ids::{DiForm, IdStyle};
use crate::xml::NewElement;

/// The ids made in this round.
#[derive(Default)]
pub(super) struct Ids<'m> {
    forms: FxHashMap<Kind, DiForm<'m>>,
    style: Option<IdStyle>,
    taken: FxHashSet<String>,
    /// For each stem, how many ids were tried.
    tried: FxHashMap<String, usize>,
    given: FxHashMap<ElementId, String>,
}

impl<'m> DiagramWriter<'_, 'm> {
    pub(super) fn new_diagram(&mut self, element: Option<Element<'m>>, content: Vec<NewElement>) -> NewElement {
        let shown = element.map(|element| self.id_of(element));
        let stem = shown.as_deref().unwrap_or("1");
        let plane = NewElement::new(Kind::Plane).attribute("id", self.fresh_id(format!("BPMNPlane_{stem}")));
        let diagram = NewElement::new(Kind::Diagram).attribute("id", self.fresh_id(format!("BPMNDiagram_{stem}")));
        diagram.child(plane.optional_attribute("bpmnElement", shown).children(content))
    }

    /// The DI of an item. It takes over id, colours and extensions from `old`, its DI on another plane.
    pub(super) fn new_di(&mut self, item: Item, old: Option<Element<'m>>) -> Option<NewElement> {
        let drawing = self.drawing;
        let element = self.model.element(drawing.element(item));
        let (kind, geometry, mut flags) = match item {
            Item::Shape(id) if let Some(bounds) = drawing[id].bounds => {
                (Kind::Shape, vec![new_bounds(bounds)], flags(&drawing[id]))
            }
            Item::Edge(id) if !drawing[id].waypoints.is_empty() => {
                (Kind::Edge, drawing[id].waypoints.iter().copied().map(new_waypoint).collect(), Vec::new())
            }
            _ => return old.map(NewElement::copy_of),
        };
        let mut di = NewElement::new(kind);
        if let Some(old) = old {
            di = inherit(di, old, &["isExpanded", "isHorizontal", "sourceElement", "targetElement"]);
        } else {
            let shown = self.id_of(element);
            let stem = self.ids.forms.entry(kind).or_insert_with(|| DiForm::learn(self.model, kind)).id(&shown);
            di = di.attribute("id", self.fresh_id(stem)).attribute("bpmnElement", shown);
            flags.extend(element.is(Kind::ExclusiveGateway).then_some(("isMarkerVisible", true)));
        }
        di = flags.into_iter().fold(di, |di, (name, value)| di.attribute(name, value.to_string()));
        // A label style belongs to the diagram that the label leaves.
        let old_label = old.and_then(|old| old.child(Kind::Label));
        let label = old_label.map(|old| inherit(NewElement::new(Kind::Label), old, &["labelStyle"]));
        let label = match drawing.label(item) {
            Some(bounds) => Some(label.unwrap_or_else(|| NewElement::new(Kind::Label)).child(new_bounds(bounds))),
            None => label,
        };
        Some(di.children(geometry).children(label))
    }

    /// An element's id, which it is given if it has none.
    pub(super) fn id_of(&mut self, element: Element<'m>) -> String {
        if let Some(id) = element.id().or_else(|| self.ids.given.get(&element.key()).map(String::as_str)) {
            return id.to_owned();
        }
        let stem = match element.ends() {
            (Some(source), Some(target)) if element.is(Kind::SequenceFlow) => {
                let style = self.ids.style.get_or_insert_with(|| IdStyle::learn(self.model, None));
                style.flow_stem(Kind::SequenceFlow, source, target).text
            }
            _ => capitalised(element.kind().tag().to_owned()),
        };
        let id = self.fresh_id(stem);
        self.writer.set_attribute(element, "id", &id);
        self.ids.given.insert(element.key(), id.clone());
        id
    }

    fn fresh_id(&mut self, stem: String) -> String {
        let mut id = stem.clone();
        while self.model.by_id(&id).is_some() || !self.ids.taken.insert(id.clone()) {
            let tried = self.ids.tried.entry(stem.clone()).or_insert(1);
            *tried += 1;
            id = format!("{stem}_{tried}");
        }
        id
    }
}

fn flags(shape: &Shape) -> Vec<(&'static str, bool)> {
    match shape.kind {
        ShapeKind::Pool | ShapeKind::Lane => vec![("isHorizontal", shape.horizontal)],
        kind if kind.is_sub_process() => vec![("isExpanded", shape.expanded)],
        _ => Vec::new(),
    }
}

/// Adds the attributes of `old` but for those `left`, and its children but for geometry.
fn inherit(new: NewElement, old: Element<'_>, left: &[&str]) -> NewElement {
    let attributes = old.attributes().filter(|attribute| !left.contains(&attribute.name()));
    let children = old.children().filter(|child| !matches!(child.kind(), Kind::Bounds | Kind::Waypoint | Kind::Label));
    attributes
        .fold(new, |new, attribute| new.attribute(attribute, attribute.as_str()))
        .children(children.map(NewElement::copy_of))
}

pub(super) fn new_bounds(bounds: Rect) -> NewElement {
    let corner = NewElement::new(Kind::Bounds).attribute("x", number(bounds.x)).attribute("y", number(bounds.y));
    corner.attribute("width", number(bounds.width)).attribute("height", number(bounds.height))
}

pub(super) fn new_waypoint(point: Point) -> NewElement {
    NewElement::new(Kind::Waypoint).attribute("x", number(point.x)).attribute("y", number(point.y))
}
