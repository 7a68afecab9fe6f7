//! Which planes a file has, and which one to draw.

use bpmn_layout::{Drawing, PlaneId};
use bpmn_model::{Element, ElementId, Model};
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::crop::Crop;
use crate::display_list::drawn_items;
use crate::{Changes, ErrorCode, Options, PlaneName, RenderError};

/// The plane that is named, else one that shows the crop or the changes, else the first.
pub(crate) fn choose(
    model: &Model,
    drawing: &Drawing,
    options: &Options,
    crop: Option<&Crop<'_>>,
) -> Result<Option<PlaneId>, RenderError> {
    if let Some(id) = &options.plane {
        return named(model, drawing, id).map(Some);
    }
    let changes = options.changes.iter().flat_map(Changes::halos);
    let plane = match crop {
        Some(Crop::Plane(plane)) => Some(*plane),
        Some(crop) => first_showing(drawing, crop.elements().iter().copied()),
        None if let Some(run) = &options.run => first_showing(drawing, std::iter::once(model.element(run.fault))),
        None => first_showing(drawing, changes.filter_map(|(id, _)| model.by_id(id))),
    };
    Ok(plane.or_else(|| existing(drawing).next()))
}

/// The planes that can be drawn, in the file's order.
pub(crate) fn all<'a>(model: &'a Model, drawing: &'a Drawing) -> impl Iterator<Item = (PlaneId, PlaneName)> + 'a {
    existing(drawing).map(|plane| {
        let diagram = drawing[plane].di.and_then(|di| model.element(di).parent());
        let name = drawing[plane].element.and_then(|key| model.element(key).name()).or_else(|| diagram?.name());
        (plane, PlaneName { id: id(model, drawing, Some(plane)), name: name.map(str::to_owned) })
    })
}

/// The id that selects a plane: that of its element, or its own where that would be ambiguous.
pub(crate) fn id(model: &Model, drawing: &Drawing, plane: Option<PlaneId>) -> String {
    let Some(plane) = plane.map(|plane| &drawing[plane]) else { return String::new() };
    let di = plane.di.map(|di| model.element(di)).filter(|_| plane.copy || plane.id.is_empty());
    di.and_then(|di| di.id().or_else(|| di.parent()?.id())).unwrap_or(&plane.id).to_owned()
}

/// The first plane that is of this element, or that is this plane or diagram.
pub(crate) fn of(drawing: &Drawing, element: Element<'_>) -> Option<PlaneId> {
    let is_di = |di: ElementId| di == element.key() || element.children().any(|child| child.key() == di);
    let is_diagram = element.namespace() == bpmn_model::Namespace::BpmnDi;
    existing(drawing).find(|&plane| match is_diagram {
        true => drawing[plane].di.is_some_and(is_di),
        false => drawing[plane].element == Some(element.key()),
    })
}

fn named(model: &Model, drawing: &Drawing, id: &str) -> Result<PlaneId, RenderError> {
    let element = model.by_id(id);
    element.and_then(|element| of(drawing, element)).ok_or_else(|| {
        let error = match element {
            Some(element) => ErrorCode::WrongKind.because(format!("{} has no plane of its own", element.title())),
            None => ErrorCode::NotFound.because(format!("No plane has the id `{id}`")),
        };
        match all(model, drawing).map(|(_, name)| format!("`{}`", name.id)).join(", ") {
            list if list.is_empty() => error.with_hint("The file has no planes."),
            list => error.with_hint(format!("The planes are: {list}.")),
        }
    })
}

/// The planes that the file has, or that a layout in memory has filled.
fn existing(drawing: &Drawing) -> impl Iterator<Item = PlaneId> {
    let contents = drawing.contents();
    drawing.plane_ids().filter(move |&plane| drawing[plane].di.is_some() || !contents[plane.index()].shapes.is_empty())
}

fn first_showing<'m>(drawing: &Drawing, elements: impl Iterator<Item = Element<'m>>) -> Option<PlaneId> {
    let mut elements = elements.peekable();
    elements.peek()?;
    let homes = drawn_items(drawing).rev().map(|item| (drawing.element(item), drawing.plane(item)));
    let homes: FxHashMap<_, _> = homes.collect();
    elements.find_map(|element| homes.get(&element.key()).copied())
}
