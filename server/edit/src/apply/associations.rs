//! Associations: to an annotation, and from a boundary event to its compensation handler.

use bpmn_model::{Element, FlowNode, Kind};

use super::Result;
use super::batch::{Round, id_of, refusal};
use crate::ErrorCode;
use crate::xml::{NewElement, Place};

/// Makes `handler` the activity that compensates the host of `event`.
pub(super) fn compensation<'m>(
    round: &mut Round<'_, 'm>,
    event: FlowNode<'m>,
    handler: FlowNode<'m>,
    id: Option<&str>,
) -> Result<String> {
    check_compensation(event, handler)?;
    round.xml.set_attribute(*handler, "isForCompensation", "true");
    association(round, (*event, *handler), *event, id, Some("One"))
}

pub(super) fn check_compensation<'m>(event: FlowNode<'m>, handler: FlowNode<'m>) -> Result {
    let is_in_flow = handler.incoming().len() + handler.outgoing().len() > 0 || event.host() == Some(handler);
    if !handler.is(Kind::Activity) || is_in_flow || handler.scope() != event.scope() {
        let hint = format!("Add a new task with \"after\":\"{}\"", id_of(event));
        return Err(refusal(
            ErrorCode::InvalidTarget,
            handler,
            "cannot compensate: that takes an activity of the same scope, without flows",
            hint,
        ));
    }
    Ok(())
}

/// The association goes into the same parent as `sibling`.
pub(super) fn association<'m>(
    round: &mut Round<'_, 'm>,
    (source, target): (Element<'m>, Element<'m>),
    sibling: Element<'m>,
    id: Option<&str>,
    direction: Option<&str>,
) -> Result<String> {
    check_association(source, target)?;
    let id = round.new_id(id, |style| style.flow_stem(Kind::Association, source, target))?;
    let association =
        NewElement::new(Kind::Association).attribute("id", &id).optional_attribute("associationDirection", direction);
    let association = association.attribute("sourceRef", id_of(source)).attribute("targetRef", id_of(target));
    let place = if sibling.is(Kind::Artifact) { Place::After(sibling) } else { Place::Last };
    round.xml.insert(sibling.parent().unwrap_or(sibling), association, place);
    Ok(id)
}

pub(super) fn check_association<'m>(source: Element<'m>, target: Element<'m>) -> Result {
    check_drawn(ErrorCode::InvalidSource, source)?;
    check_drawn(ErrorCode::InvalidTarget, target)?;
    if source == target {
        return Err(refusal(
            ErrorCode::InvalidTarget,
            target,
            "cannot be tied to itself",
            "Name the element that it is about",
        ));
    }
    Ok(())
}

fn check_drawn(code: ErrorCode, end: Element<'_>) -> Result {
    let kinds = [Kind::FlowElement, Kind::Artifact, Kind::Participant, Kind::Lane, Kind::MessageFlow];
    match kinds.iter().any(|&kind| end.is(kind)) && !end.is(Kind::DataObject) {
        true => Ok(()),
        false => Err(refusal(code, end, "is not drawn, so no line can end at it", "Name a node, flow, pool or lane")),
    }
}
