//! What an element says, free of how it is spelled, and what tells it from its siblings.
//!
//! Every difference counts, unless this file or [`order`](super::order) names it as one that does not.

use std::hash::BuildHasher;

use bpmn_model::schema::ValueType;
use bpmn_model::{Attribute, Element, Kind, Namespace};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::order;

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

/// Whether it is an element of a diagram, or vendor content in one.
pub(crate) fn is_diagram_part(element: Element<'_>) -> bool {
    let host = std::iter::successors(Some(element), |inner| inner.parent()).find(|around| !around.is_foreign());
    host.is_some_and(|host| matches!(host.namespace(), Namespace::BpmnDi | Namespace::Di | Namespace::Dc))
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

/// Whether an attribute says how or by which tool the file was written, and nothing about the model.
pub(crate) fn is_bookkeeping(element: Element<'_>, name: FullName<'_>) -> bool {
    match name {
        _ if element.is_foreign() => false,
        ("", "exporter" | "exporterVersion") => element.is(Kind::Definitions),
        ("", "labelStyle") => element.is(Kind::Label),
        (uri, "schemaLocation") => uri == Namespace::Xsi.uri(),
        (uri, "type") if uri == Namespace::Xsi.uri() => {
            matches!(stated(element, name, &Renames::default()), None | Some("tFormalExpression" | "Point"))
        }
        _ => false,
    }
}

/// The prefixes that a value of `element` may use, such as the `w` of `w:Order`, each with the URI that it has there.
pub(crate) fn prefixes_in<'m>(element: Element<'m>, value: &'m str) -> impl Iterator<Item = (&'m str, &'m str)> {
    let words = value.split(|c: char| !c.is_alphanumeric() && !"_-.:".contains(c));
    let prefixes = words.filter_map(|word| Some(word.split_once(':').filter(|(_, local)| !local.is_empty())?.0));
    prefixes
        .filter(|prefix| !prefix.is_empty())
        .filter_map(move |prefix| Some((prefix, element.xml().uri_of_prefix(prefix)?)))
}

/// Each value that an element states: of its attributes, and of its text, which has no name.
pub(crate) fn values(element: Element<'_>) -> impl Iterator<Item = (Option<FullName<'_>>, &str)> {
    let text = Some(text(element, &Renames::default())).filter(|text| !text.is_empty());
    let stated = move |name| Some((Some(name), stated(element, name, &Renames::default())?));
    element.attributes().map(name_of).filter_map(stated).chain(text.map(|text| (None, text)))
}

fn value<'m>(element: Element<'m>, attribute: Attribute<'m>, renames: &Renames<'m>) -> &'m str {
    if attribute.namespace() == Namespace::Xsi && attribute.local_name() == "type" {
        let written = attribute.value().trimmed();
        let (prefix, local) = written.split_once(':').unwrap_or(("", written));
        let namespace = element.xml().uri_of_prefix(prefix).and_then(Namespace::from_uri);
        return if namespace.is_some_and(Namespace::is_standard) { local } else { written };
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
    let (whole, trimmed) = (element.text().as_str(), element.text().trimmed());
    let is_indentation = trimmed.is_empty() && (whole.contains('\n') || element.children().next().is_some());
    let is_free_text = element.kind() == Kind::Unknown || element.kind().text_type() == Some(ValueType::String);
    match referred_id(element, None, renames) {
        _ if is_mixed(element) => &element.model().text()[element.xml().content_range()],
        Some(id) => id,
        None if is_free_text && !is_indentation => whole,
        None => trimmed,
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
    let reference = element.references().find(|reference| reference.attribute_name() == attribute)?;
    // An engine reads a key such as `calledElement` as it is written, prefix and all.
    let is_read_as =
        |id: &&str| !matches!(reference.value_type(), ValueType::Key(_)) || reference.value().as_str() == *id;
    let id = reference.target()?.id().filter(is_read_as)?;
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
        None => !kind.hosts().is_empty() && !kind.is_repeatable(),
    }
}

/// Equal for elements that say the same.
pub(crate) fn digest<'m>(element: Element<'m>, renames: &Renames<'m>) -> u64 {
    let ordered = order::sequences(element).into_iter().filter(|members| order::order_counts(members));
    let places: FxHashMap<_, _> = ordered.flat_map(|members| members.into_iter().zip(1_usize..)).collect();
    let parts = children(element).map(|child| FxBuildHasher.hash_one((places.get(&child), digest(child, renames))));
    FxBuildHasher.hash_one((tag(element), own_digests(element, renames).chain(parts).sorted().collect_vec()))
}

/// A digest of each of its values.
pub(crate) fn own_digests<'m>(element: Element<'m>, renames: &Renames<'m>) -> impl Iterator<Item = u64> {
    let attributes = element.attributes().filter(move |attribute| element.is_foreign() || attribute.name() != "id");
    let values = attributes.map(move |attribute| (name_of(attribute), value(element, attribute, renames)));
    let text = Some(text(element, renames)).filter(|text| !text.is_empty());
    values.chain(text.map(|text| (("", ""), text))).map(|value| FxBuildHasher.hash_one(value))
}
