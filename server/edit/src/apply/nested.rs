//! What the ops `set` and `ext` share: prefixes, and the nested elements that keys and slots reach (`definition`,
//! `definition[n]`, `loop` and `condition`).

use bpmn_model::{Element, FlowNode, Kind, Namespace, closest};

use super::Result;
use super::batch::{Round, refusal};
use crate::op::unknown;
use crate::xml::{NewElement, Place};
use crate::{EditError, ErrorCode, WarningCode};

const SLOTS: [&str; 3] = ["definition", "loop", "condition"];

pub(super) fn is_slot(name: &str) -> bool {
    SLOTS.contains(&name) || name.starts_with("definition[")
}

pub(super) fn nested<'m>(element: Element<'m>, slot: &str) -> Result<Element<'m>> {
    let definitions = || {
        element
            .cast::<FlowNode<'m>>()
            .filter(|node| node.is(Kind::Event))
            .into_iter()
            .flat_map(FlowNode::event_definitions)
    };
    let index = slot.strip_prefix("definition[").and_then(|rest| rest.strip_suffix(']')?.parse().ok());
    let (found, hint) = match (slot, index) {
        ("definition", _) | (_, Some(_)) => (definitions().nth(index.unwrap_or(0)), "Set an event's `trigger` too"),
        ("loop", _) => {
            (element.child(Kind::LoopCharacteristics), "Set an activity's `loop` too, such as to `parallel`")
        }
        ("condition", _) => {
            let of_event = || definitions().find_map(|definition| definition.child(Kind::Condition));
            (element.child(Kind::ConditionExpression).or_else(of_event), "Set a flow's `condition` too")
        }
        _ => return Err(unknown("slot", slot, SLOTS.into_iter())),
    };
    found.ok_or_else(|| refusal(ErrorCode::NotFound, element, &format!("has no `{slot}`"), hint))
}

/// Where near `element` there is one of `hosts`: the name of a slot, or else the id of something that it refers to.
pub(super) fn slot_for_host<'m>(
    element: Element<'m>,
    hosts: &[Kind],
) -> std::result::Result<&'static str, Option<&'m str>> {
    let is_host = |found: &Element<'m>| hosts.iter().any(|&host| found.is(host));
    SLOTS.into_iter().find(|slot| nested(element, slot).is_ok_and(|found| is_host(&found))).ok_or_else(|| {
        let parts = [element].into_iter().chain(element.children_of(Kind::EventDefinition));
        let related = parts.flat_map(Element::references).filter_map(|reference| reference.target());
        related
            .chain(element.pool().filter(|pool| **pool == element).and_then(|pool| pool.process()))
            .find(is_host)
            .and_then(Element::id)
    })
}

pub(super) fn set_loop<'m>(round: &mut Round<'_, 'm>, activity: Element<'m>, value: &str) -> Result {
    let kind = match value {
        "" | "none" => None,
        "standard" => Some(Kind::StandardLoopCharacteristics),
        "parallel" | "sequential" => Some(Kind::MultiInstanceLoopCharacteristics),
        _ => return Err(unknown("loop", value, ["none", "standard", "parallel", "sequential"].into_iter())),
    };
    let is_sequential = value == "sequential";
    match activity.child(Kind::LoopCharacteristics) {
        Some(old) if Some(old.kind()) == kind => {
            if is_sequential != (old.flag("isSequential") == Some(true)) {
                round.put(old, "isSequential", if is_sequential { "true" } else { "" });
            }
            return Ok(());
        }
        Some(old) => {
            round.xml.remove(old);
            if kind.is_some() && old.children().next().is_some() {
                round.warn(
                    WarningCode::PropertyDropped,
                    activity,
                    format!("{} lost the settings of its old loop", activity.title()),
                );
            }
        }
        None => {}
    }
    if let Some(kind) = kind {
        round.xml.insert(
            activity,
            NewElement::new(kind).optional_attribute("isSequential", is_sequential.then_some("true")),
            Place::Last,
        );
    }
    Ok(())
}

/// The URI that `prefix` has in the file, else the one that it usually has.
pub(super) fn namespace_of<'m>(scope: Element<'m>, prefix: &str) -> Result<&'m str> {
    scope.xml().uri_of_prefix(prefix).or_else(|| Namespace::from_prefix(prefix).map(Namespace::uri)).ok_or_else(|| {
        let hint = match closest(prefix, Namespace::KNOWN.map(Namespace::prefix)) {
            Some(near) => format!("Did you mean `{near}`?"),
            None => format!("Declare `xmlns:{prefix}` in the file, or in the `xml` of an `ext` op"),
        };
        EditError::new(ErrorCode::UnknownNamespace, format!("The prefix `{prefix}` is not declared")).with_hint(hint)
    })
}
