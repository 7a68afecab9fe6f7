//! Crops: which elements they name, and what else is drawn so that those make sense.

use bpmn_layout::{Drawing, End, Item, PlaneId, Point, Rect, ShapeKind, geometry};
use bpmn_model::{Element, ElementId, FlowNode, Kind, Model, SequenceFlow, Typed, query};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::display_list::{DisplayList, MARGIN, Part, Role, drawn_items, view_on};
use crate::error::find;
use crate::{Around, ErrorCode, Options, Path, RenderError, notes, planes};

/// How much of an edge that leaves the crop widens the view.
const STUB: f64 = 40.0;

pub(crate) enum Crop<'m> {
    /// These, and the edges between them.
    Elements(Vec<Element<'m>>),
    /// These, of whose sequence flows only the listed ones are drawn in full.
    Way(Vec<Element<'m>>),
    /// A frame, and each shape centred in it.
    Frame([Element<'m>; 1]),
    Plane(PlaneId),
}

pub(crate) fn resolve<'m>(
    model: &'m Model,
    drawing: &Drawing,
    options: &Options,
) -> Result<Option<Crop<'m>>, RenderError> {
    let crop = match options {
        Options { around: Some(around), .. } => Crop::Elements(neighbourhood(model, around)?),
        Options { path: Some(path), .. } => Crop::Way(way(model, path)?),
        Options { scope: Some(id), .. } => scope(drawing, find(model, id)?)?,
        Options { ids: Some(ids), .. } => Crop::Elements(ids.iter().map(|id| find(model, id)).try_collect()?),
        _ => return Ok(None),
    };
    Ok(Some(crop))
}

impl<'m> Crop<'m> {
    pub(crate) fn elements(&self) -> &[Element<'m>] {
        match self {
            Self::Elements(elements) | Self::Way(elements) => elements,
            Self::Frame(frame) => frame,
            Self::Plane(_) => &[],
        }
    }

    /// Takes the rest off the display list. Returns a note if part of the crop lies on other planes.
    pub(crate) fn narrow(&self, display: &mut DisplayList<'_>) -> Result<Option<String>, RenderError> {
        if matches!(self, Self::Plane(_)) {
            return Ok(None);
        }
        let drawing = display.drawing;
        let named: FxHashSet<_> = self.elements().iter().map(|element| element.key()).collect();
        let full = self.in_full(display, &named);
        let shapes = display.parts.iter().filter(|part| full.contains(&part.item)).filter_map(Part::shape);
        let enclosing: FxHashSet<_> = shapes.flat_map(|shape| drawing.ancestors(shape)).collect();
        let mut boxes = Vec::new();
        display.parts.retain_mut(|part| {
            part.role = match part.item {
                item if full.contains(&item) => Role::Full,
                Item::Shape(id) if is_context(drawing[id].kind) || enclosing.contains(&id) => Role::Context,
                Item::Shape(_) => return false,
                Item::Edge(id) => {
                    let edge = &drawing[id];
                    match (is_in(&full, edge.source), is_in(&full, edge.target)) {
                        (false, false) => return false,
                        (true, _) => boxes.extend(stub(edge.waypoints.clone())),
                        (false, true) => boxes.extend(stub(edge.waypoints.iter().rev().copied().collect())),
                    }
                    Role::Faded
                }
            };
            boxes.extend((part.role == Role::Full).then(|| part.extent()));
            true
        });
        let elsewhere = other_planes(display, &named);
        let Some(view) = view_on(boxes, MARGIN) else {
            let error = ErrorCode::NoMatch.because("Nothing of the crop is drawn on this plane");
            return Err(error.with_hint(elsewhere.unwrap_or_else(|| "Its elements have no shape or edge.".into())));
        };
        (display.view, display.is_cropped) = (view, true);
        Ok(elsewhere)
    }

    fn in_full(&self, display: &DisplayList<'_>, named: &FxHashSet<ElementId>) -> FxHashSet<Item> {
        let is_named = |part: &&Part<'_>| named.contains(&part.element.key());
        let mut full: FxHashSet<_> = display.parts.iter().filter(is_named).map(|part| part.item).collect();
        if let (Self::Frame(_), Some(frame)) = (self, display.parts.iter().find(is_named)) {
            let is_inside = |part: &&Part<'_>| match part.shape().map(|id| &display.drawing[id]) {
                // The pool around a lane can have its centre in that lane.
                Some(shape) if !shape.is_leaf() => frame.bounds.grown(2.0).encloses(part.bounds),
                Some(_) => frame.bounds.grown(1.0).contains(part.bounds.centre()),
                None => false,
            };
            full.extend(display.parts.iter().filter(is_inside).map(|part| part.item));
        }
        // Associations can end at flows, so flows are settled first.
        for flows in [true, false] {
            for part in &display.parts {
                let Item::Edge(id) = part.item else { continue };
                let edge = &display.drawing[id];
                let is_off_the_way = matches!(self, Self::Way(_)) && part.element.is(Kind::SequenceFlow);
                let is_between = is_in(&full, edge.source) && is_in(&full, edge.target);
                if edge.kind.is_flow() == flows && is_between && !is_off_the_way {
                    full.insert(part.item);
                }
            }
        }
        full
    }
}

fn neighbourhood<'m>(model: &'m Model, around: &Around) -> Result<Vec<Element<'m>>, RenderError> {
    let centre = find(model, &around.id)?;
    let anchors = query::anchors(centre);
    if anchors.is_empty() {
        let error = ErrorCode::WrongKind.because(format!("{} is not part of the flow", centre.title()));
        return Err(error.with_hint("`around` takes a node or flow; for a pool, lane or process use `scope`."));
    }
    let nodes = query::around(&anchors, around.depth, around.inner);
    Ok(with_attachments(std::iter::once(centre).chain(nodes.into_iter().map(Element::from)).collect()))
}

fn way<'m>(model: &'m Model, path: &Path) -> Result<Vec<Element<'m>>, RenderError> {
    let (from, to): (FlowNode<'_>, FlowNode<'_>) = (typed(model, &path.from)?, typed(model, &path.to)?);
    let via: Vec<SequenceFlow<'_>> = path.via.iter().map(|id| typed(model, id)).try_collect()?;
    let found = query::path(from, to, &via).ok_or_else(|| {
        let through = if via.is_empty() { "" } else { " through those flows" };
        let message = format!("No path leads from {} to {}{through}", from.described(), to.described());
        ErrorCode::NoMatch.because(message).with_hint("A path follows the flow within one process or sub-process.")
    })?;
    let nodes = found.nodes.into_iter().map(Element::from);
    Ok(with_attachments(nodes.chain(found.flows.into_iter().map(Element::from)).collect()))
}

fn scope<'m>(drawing: &Drawing, element: Element<'m>) -> Result<Crop<'m>, RenderError> {
    let frames = || drawing.shapes.iter().filter(|shape| shape.is_frame() && shape.bounds.is_some());
    let is_pool = |shape: &&bpmn_layout::Shape| shape.kind == ShapeKind::Pool && shape.process == Some(element.key());
    if let Some(frame) = frames().find(|shape| shape.element == element.key()).or_else(|| frames().find(is_pool)) {
        return Ok(Crop::Frame([element.model().element(frame.element)]));
    }
    let kinds = [Kind::Process, Kind::Collaboration, Kind::SubProcess, Kind::Participant, Kind::Lane];
    if !kinds.into_iter().any(|kind| element.is(kind)) {
        let error = ErrorCode::WrongKind.because(format!("{} is not a scope", element.title()));
        return Err(error.with_hint("`scope` takes a pool, lane, sub-process or process; for a node use `around`."));
    }
    let plane = planes::of(drawing, element).map(Crop::Plane);
    plane.ok_or_else(|| ErrorCode::NoMatch.because(format!("The content of {} is not drawn", element.described())))
}

fn typed<'m, T: Typed<'m>>(model: &'m Model, id: &str) -> Result<T, RenderError> {
    let element = find(model, id)?;
    let expected = if T::KIND == Kind::SequenceFlow { "a sequence flow" } else { "an event, activity or gateway" };
    element.cast().ok_or_else(|| ErrorCode::WrongKind.because(format!("{} is not {expected}", element.title())))
}

fn with_attachments(mut elements: Vec<Element<'_>>) -> Vec<Element<'_>> {
    elements.extend(query::attachments(elements.iter().copied()));
    elements
}

fn is_context(kind: ShapeKind) -> bool {
    matches!(kind, ShapeKind::Pool | ShapeKind::Lane | ShapeKind::Group)
}

fn is_in(items: &FxHashSet<Item>, end: End) -> bool {
    match end {
        End::Shape(id) => items.contains(&id.into()),
        End::Edge(id) => items.contains(&id.into()),
        End::Loose => false,
    }
}

/// The box around the first stretch of a line.
fn stub(points: Vec<Point>) -> Option<Rect> {
    let stretches = geometry::segments(&points).scan(STUB, |left, segment| {
        let share = (*left > 0.0).then(|| (*left / segment.length()).min(1.0))?;
        *left -= segment.length();
        Some(Rect::spanning(segment.from, segment.at(share)))
    });
    Rect::around(stretches)
}

fn other_planes(display: &DisplayList<'_>, named: &FxHashSet<ElementId>) -> Option<String> {
    let drawing = display.drawing;
    let here: FxHashSet<_> = display.parts.iter().map(|part| part.element.key()).collect();
    let absent: FxHashSet<_> = named.difference(&here).collect();
    let items = drawn_items(drawing).filter(|&item| absent.contains(&drawing.element(item)));
    let others = items.map(|item| drawing.plane(item)).unique();
    let list = notes::list(others.map(|plane| planes::id(display.model, drawing, Some(plane))))?;
    Some(format!("Part of the crop is on another plane: {list}."))
}
