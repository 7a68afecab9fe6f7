//! What an element says, free of how it is spelled, and what tells it from its siblings.

use std::hash::BuildHasher;

use bpmn_model::schema::ValueType;
use bpmn_model::{Attribute, Element, Kind, Namespace};
use rustc_hash::{FxBuildHasher, FxHashMap};

/// The ids that have changed, so that a reference to the old one can equal a reference to the new one.
pub(crate) type Renames<'m> = FxHashMap<&'m str, &'m str>;

/// A namespace URI and a local name.
pub(crate) type FullName<'m> = (&'m str, &'m str);

/// The attributes that name a part of an element among its siblings, the most telling first.
const KEYS: [&str; 7] = ["id", "name", "key", "target", "variables", "event", "eventType"];

/// What the schema assumes of an attribute that is absent. Some exporters write them all out.
const DEFAULTS: [(&str, &[&str]); 8] = [
    ("true", &["cancelActivity", "isInterrupting", "cancelRemainingInstances"]),
    ("false", &["isForCompensation", "triggeredByEvent", "parallelMultiple", "instantiate", "isSequential"]),
    ("false", &["isClosed", "isCollection", "testBefore"]),
    ("1", &["startQuantity", "completionQuantity"]),
    ("None", &["processType", "associationDirection"]),
    ("Unspecified", &["gatewayDirection"]),
    ("Exclusive", &["eventGatewayType"]),
    ("", &["name"]),
];

/// Whether it is a thing of its own to a modeler. All else is a part of the unit around it, or belongs to a diagram.
pub(crate) fn is_unit(element: Element<'_>) -> bool {
    const UNITS: [Kind; 9] = [
        Kind::FlowElement,
        Kind::Artifact,
        Kind::Participant,
        Kind::Lane,
        Kind::MessageFlow,
        Kind::DataAssociation,
        Kind::ConversationNode,
        Kind::ConversationLink,
        Kind::Definitions,
    ];
    let is_root =
        || element.is(Kind::RootElement) && element.parent().is_some_and(|parent| parent.is(Kind::Definitions));
    !element.is_foreign() && (UNITS.iter().any(|&kind| element.is(kind)) || is_root())
}

/// Whether it is known by its two ends more than by its id.
pub(crate) fn is_connection(element: Element<'_>) -> bool {
    [Kind::SequenceFlow, Kind::MessageFlow, Kind::Association, Kind::DataAssociation]
        .iter()
        .any(|&kind| element.is(kind))
}

/// Whether it only repeats where a flow leads, or lists a node in a lane.
pub(crate) fn is_list_entry(element: Element<'_>) -> bool {
    matches!(element.kind(), Kind::Incoming | Kind::Outgoing | Kind::FlowNodeRef)
}

pub(crate) fn is_diagram_part(element: Element<'_>) -> bool {
    matches!(element.namespace(), Namespace::BpmnDi | Namespace::Di | Namespace::Dc)
}

/// Its id, if references by that id lead to it.
pub(crate) fn own_id(element: Element<'_>) -> Option<&str> {
    element.id().filter(|id| element.model().by_id(id) == Some(element))
}

pub(crate) fn tag(element: Element<'_>) -> FullName<'_> {
    (element.xml().namespace_uri(), element.xml().local_name())
}

pub(crate) fn name_of(attribute: Attribute<'_>) -> FullName<'_> {
    (attribute.namespace_uri(), attribute.local_name())
}

pub(crate) fn find_attribute<'m>(element: Element<'m>, name: FullName<'_>) -> Option<Attribute<'m>> {
    element.attributes().find(|&attribute| name_of(attribute) == name)
}

/// The value of an attribute, unless it is absent or says what goes without saying.
pub(crate) fn stated<'m>(element: Element<'m>, name: FullName<'_>, renames: &Renames<'m>) -> Option<&'m str> {
    let value = value(element, find_attribute(element, name)?, renames);
    let is_default = |(default, names): &(&str, &[&str])| *default == value && names.contains(&name.1);
    (element.is_foreign() || !name.0.is_empty() || !DEFAULTS.iter().any(is_default)).then_some(value)
}

fn value<'m>(element: Element<'m>, attribute: Attribute<'m>, renames: &Renames<'m>) -> &'m str {
    if attribute.namespace() == Namespace::Xsi && attribute.local_name() == "type" {
        return attribute.value().trimmed().rsplit(':').next().unwrap_or_default();
    }
    match element.kind().attribute(attribute.name()).map(|spec| spec.value_type) {
        Some(ValueType::Boolean) if let Some(flag) = attribute.as_bool() => {
            if flag {
                "true"
            } else {
                "false"
            }
        }
        Some(_) if let Some(id) = referred_id(element, Some(attribute.name()), renames) => id,
        _ => attribute.as_str(),
    }
}

/// The character data. Where it is mixed with elements, as in a formatted documentation, it is all the content.
pub(crate) fn text<'m>(element: Element<'m>, renames: &Renames<'m>) -> &'m str {
    match element.text().trimmed() {
        _ if is_mixed(element) => element.model().text()[element.xml().content_range()].trim_ascii(),
        written => referred_id(element, None, renames).unwrap_or(written),
    }
}

pub(crate) fn is_mixed(element: Element<'_>) -> bool {
    let may_be = element.is_foreign() || element.kind().text_type().is_some();
    may_be && element.children().next().is_some() && !element.text().trimmed().is_empty()
}

/// Its children, unless they are part of its [`text`].
pub(crate) fn children(element: Element<'_>) -> impl Iterator<Item = Element<'_>> + Clone {
    element.children().take(if is_mixed(element) { 0 } else { usize::MAX })
}

fn referred_id<'m>(element: Element<'m>, attribute: Option<&str>, renames: &Renames<'m>) -> Option<&'m str> {
    let id = element.references().find(|reference| reference.attribute_name() == attribute)?.target()?.id()?;
    Some(renames.get(id).copied().unwrap_or(id))
}

/// What tells a part from others of its tag, if anything does.
pub(crate) fn key<'m>(element: Element<'m>, renames: &Renames<'m>) -> Option<&'m str> {
    if element.kind().text_type().is_some_and(|text| text.target().is_some()) && !is_single(element) {
        return Some(text(element, renames));
    }
    if element.is(Kind::Shape) || element.is(Kind::Edge) {
        return referred_id(element, Some("bpmnElement"), renames);
    }
    // Modelers make up the ids of BPMN's parts anew at a whim. A vendor's ids, such as a form field's, are chosen.
    let keys = &KEYS[usize::from(!element.is_foreign() && element.kind() != Kind::LabelStyle)..];
    keys.iter().find_map(|name| element.value(name)).filter(|_| !is_single(element))
}

/// Whether its parent has only one of its kind, by the schema or by custom.
pub(crate) fn is_single(element: Element<'_>) -> bool {
    let (kind, Some(parent)) = (element.kind(), element.parent().map(Element::kind)) else { return true };
    let is_customary = [Kind::EventDefinition, Kind::Documentation, Kind::LaneSet].iter().any(|&one| kind.is(one));
    match parent.slot_for(kind) {
        Some(slot) => parent.slots()[slot].max == 1 || (is_customary && parent != Kind::Definitions),
        None => !kind.hosts().is_empty() && !is_repeatable(kind),
    }
}

/// Whether an engine reads several extension elements of this kind on one host.
pub(crate) fn is_repeatable(kind: Kind) -> bool {
    matches!(
        kind,
        Kind::CamundaExecutionListener
            | Kind::CamundaTaskListener
            | Kind::CamundaIn
            | Kind::CamundaOut
            | Kind::CamundaField
            | Kind::CamundaFormProperty
            | Kind::CamundaErrorEventDefinition
            | Kind::CamundaPotentialStarter
            | Kind::ZeebeUserTaskForm
    )
}

/// Equal for elements that say the same, in whatever order.
pub(crate) fn digest<'m>(element: Element<'m>, renames: &Renames<'m>) -> u64 {
    let attributes = element.attributes().filter(|attribute| element.is_foreign() || attribute.name() != "id");
    let values =
        attributes.map(|attribute| FxBuildHasher.hash_one((name_of(attribute), value(element, attribute, renames))));
    let parts = values.chain(children(element).map(|child| digest(child, renames)));
    // The hash is nearly linear, so in a plain sum two values could trade places unnoticed.
    let sum = parts.fold(0_u64, |sum, part| sum.wrapping_add(part.wrapping_mul(part.rotate_left(32) | 1)));
    FxBuildHasher.hash_one((tag(element), text(element, renames), sum))
}
