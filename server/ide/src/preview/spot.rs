//! The ways between a place in the text and an element of the picture.

use bpmn_lint::Finding;
use bpmn_model::{Element, Kind, Model, TextRange, TextSize};
use serde::Serialize;

use super::undrawn;
use crate::cursor::{element_from, id_range};

/// A place in the text, as the picture knows it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Spot {
    /// The ids of the element there and of those around it that can be drawn, innermost first.
    pub elements: Vec<String>,
    /// The plane that draws the first of them, or would.
    pub plane: Option<String>,
    /// What the first shows, and the key of the `set` op that changes that.
    pub label: String,
    pub label_key: &'static str,
    /// Where the first one's id is written.
    #[serde(skip)]
    pub range: Option<TextRange>,
}

pub fn spot_at(model: &Model, offset: TextSize) -> Spot {
    element_from(model, offset).map(spot).unwrap_or_default()
}

pub fn spot_of_id(model: &Model, id: &str) -> Spot {
    model.by_id(id).map(spot).unwrap_or_default()
}

/// Where an element's name, or an annotation's text, is written.
pub fn label_range(model: &Model, id: &str) -> Option<TextRange> {
    let element = model.by_id(id)?;
    let text = || Some(element.child(Kind::Text)?.text());
    Some(element.attribute("name").map(|name| name.value()).or_else(text)?.trimmed_range())
}

pub fn spot_of_finding(model: &Model, finding: &Finding) -> Spot {
    finding.subject.map_or_else(|| spot_at(model, finding.range.start()), |subject| spot(model.element(subject)))
}

pub(crate) fn spot(element: Element<'_>) -> Spot {
    let element = with_ancestors(element)
        .find(|di| di.is(Kind::Shape) || di.is(Kind::Edge))
        .and_then(Element::depicted)
        .unwrap_or(element);
    let drawable = || {
        with_ancestors(element).filter_map(|outer| {
            if outer.is(Kind::Process) { outer.pool().map(Element::from) } else { is_drawable(outer).then_some(outer) }
        })
    };
    let Some(first) = drawable().find(|element| element.id().is_some()) else { return Spot::default() };
    Spot {
        elements: drawable().filter_map(Element::id).map(str::to_owned).collect(),
        plane: plane_showing(first).or_else(|| undrawn::plane_for(first)).and_then(Element::id).map(str::to_owned),
        label: first.label().unwrap_or_default().to_owned(),
        label_key: if first.is(Kind::TextAnnotation) { "text" } else { "name" },
        range: id_range(first),
    }
}

fn with_ancestors(element: Element<'_>) -> impl Iterator<Item = Element<'_>> {
    std::iter::once(element).chain(element.ancestors())
}

pub(super) fn is_drawable(element: Element<'_>) -> bool {
    use Kind::*;
    !element.is_foreign()
        && [FlowElement, Artifact, Participant, Lane, MessageFlow, DataAssociation].iter().any(|&kind| element.is(kind))
        || element.shape().is_some()
}

/// The process, collaboration or sub-process on whose plane `element` is drawn.
pub(super) fn plane_showing(element: Element<'_>) -> Option<Element<'_>> {
    element.depictions().find(|di| !di.is(Kind::Plane))?.parent()?.depicted()
}
