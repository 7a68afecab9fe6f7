//! What a batch created, changed and removed. It is found by comparing two models, so that it can omit nothing.

use std::collections::BTreeMap;

use bpmn_model::{Element, FlowNode, Kind, Model};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Serialize;

use crate::op::KindName;

/// Each list is in document order, and no element is in two.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Changes {
    pub created: Vec<Change>,
    pub changed: Vec<Change>,
    pub removed: Vec<Change>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[schemars(rename = "ReportedChange")]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Change {
    pub id: String,
    /// The id before the batch, if it was another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub old_id: Option<String>,
    pub kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What changed; for a flow that came or went, its ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

type Origins = FxHashMap<String, String>;

impl Changes {
    /// `origins` has the old id of each renamed element, by its new one.
    pub(super) fn between(before: &Model, after: &Model, origins: &Origins) -> Self {
        let mut changes = Self::default();
        if std::ptr::eq(before, after) {
            return changes;
        }
        let renamed_away: FxHashSet<_> = origins.values().map(String::as_str).collect();
        let mut survivors = FxHashSet::default();
        for (id, now) in reported(after) {
            let origin = origins.get(id).map(String::as_str).or(Some(id).filter(|id| !renamed_away.contains(id)));
            let Some(was) = origin.and_then(|origin| before.by_id(origin)) else {
                changes.created.push(Change::of(id, now, ends(now)));
                continue;
            };
            survivors.insert(was);
            let aspects = differences(was, now, origins);
            if !aspects.is_empty() {
                let old_id = was.id().filter(|old| *old != id).map(str::to_owned);
                changes.changed.push(Change { old_id, ..Change::of(id, now, Some(aspects.join(", "))) });
            }
        }
        let gone = reported(before).filter(|(_, was)| !survivors.contains(was));
        changes.removed = gone.map(|(id, was)| Change::of(id, was, ends(was))).collect();
        changes
    }
}

impl Change {
    fn of(id: &str, element: Element<'_>, detail: Option<String>) -> Self {
        // The drawn reference goes by the name `dataObject`.
        let kind = if element.is(Kind::DataObject) {
            "dataObjectDefinition".into()
        } else {
            KindName::of(element).to_string()
        };
        Self { id: id.to_owned(), old_id: None, kind, name: element.label().map(str::to_owned), detail }
    }
}

fn reported(model: &Model) -> impl Iterator<Item = (&str, Element<'_>)> {
    let all = model.elements().filter(|&element| stands_alone(element));
    all.filter_map(|element| Some((element.id()?, element))).filter(|&(id, element)| model.by_id(id) == Some(element))
}

/// Whether it is reported by itself, and not as a part of its parent.
fn stands_alone(element: Element<'_>) -> bool {
    use Kind::*;
    let kinds = [FlowElement, Artifact, Lane, Participant, MessageFlow, DataAssociation, ConversationNode, Definitions];
    let is_root = element.is(RootElement) && element.parent().is_some_and(|parent| parent.is(Definitions));
    !element.is_foreign() && (is_root || kinds.iter().any(|&kind| element.is(kind)))
}

fn ends(element: Element<'_>) -> Option<String> {
    let (source, target) = element.ends();
    Some(format!("{} -> {}", source?.id()?, target?.id()?))
}

fn differences(was: Element<'_>, now: Element<'_>, origins: &Origins) -> Vec<String> {
    let none = Origins::default();
    let is_untouched = was.model().text()[was.range()] == now.model().text()[now.range()];
    let (was_amid, is_amid) = (surroundings(was, &none), surroundings(now, origins));
    if is_untouched && was_amid == is_amid {
        return Vec::new();
    }
    let (mut old, mut new) = (topics(was_amid), topics(is_amid));
    if !is_untouched {
        add_content(&mut old, was, &none);
        add_content(&mut new, now, origins);
    }
    let mut keys: Vec<_> = new.keys().chain(old.keys()).unique().filter(|key| old.get(*key) != new.get(*key)).collect();
    // A first drawing expands nothing, and only the order of the same things can change.
    keys.retain(|key| **key != "expanded" || (old.contains_key(*key) && new.contains_key(*key)));
    keys.retain(|key| {
        !key.ends_with("order") || old.get(*key).map(|ids| sorted(ids)) == new.get(*key).map(|ids| sorted(ids))
    });
    keys.into_iter().map(|key| key.to_string()).collect()
}

fn sorted(ids: &str) -> Vec<&str> {
    ids.split(' ').sorted().collect()
}

/// What there is to say of an element, by topic. References count by the id that their target had before the batch.
type Aspects<'m> = BTreeMap<&'m str, String>;

/// The aspects that can change while an element's own text does not.
type Surroundings<'a> = [(&'static str, Vec<&'a str>); 7];

fn surroundings<'a>(element: Element<'a>, origins: &'a Origins) -> Surroundings<'a> {
    let origin = |other| origin_of(other, origins);
    let flows = element.cast::<FlowNode<'a>>().into_iter().flat_map(FlowNode::outgoing);
    let shape = element.is(Kind::SubProcess).then(|| element.shape()).flatten();
    let expanded = shape.map(|shape| if shape.flag("isExpanded") == Some(true) { "true" } else { "false" });
    [
        ("scope", Vec::from_iter(element.scope().map(origin))),
        ("lane", Vec::from_iter(element.lane().map(|lane| origin(*lane)))),
        ("lane order", element.lanes().map(|lane| origin(*lane)).collect()),
        ("pool order", element.children_of(Kind::Participant).map(origin).collect()),
        ("flow order", flows.map(|flow| origin(*flow)).collect()),
        ("name", Vec::from_iter(element.is(Kind::Group).then(|| element.label()).flatten())),
        ("expanded", Vec::from_iter(expanded)),
    ]
}

fn topics<'m>(surroundings: Surroundings<'_>) -> Aspects<'m> {
    surroundings.into_iter().filter(|(_, words)| !words.is_empty()).map(|(key, words)| (key, words.join(" "))).collect()
}

fn origin_of<'a>(element: Element<'a>, origins: &'a Origins) -> &'a str {
    element.id().map_or("", |id| origins.get(id).map_or(id, String::as_str))
}

fn add_content<'m>(aspects: &mut Aspects<'m>, element: Element<'m>, origins: &Origins) {
    let origin = |other: Element<'_>| origin_of(other, origins).to_owned();
    aspects.insert("kind", element.kind().tag().to_owned());
    aspects.extend(attributes(element, &origin));
    let listings = [Kind::Incoming, Kind::Outgoing, Kind::FlowNodeRef, Kind::LaneSet, Kind::Diagram];
    for part in element.children().filter(|&child| !stands_alone(child) && !listings.iter().any(|&kind| child.is(kind)))
    {
        let print = |inner: Element<'m>| {
            let text =
                inner.references().find(|found| found.attribute_name().is_none()).and_then(|found| found.target());
            (
                inner.xml().name(),
                attributes(inner, &origin).collect_vec(),
                text.map_or(inner.text().as_str().to_owned(), origin),
            )
        };
        let printed = format!("{:?}", [part].into_iter().chain(part.descendants()).map(print).collect_vec());
        aspects.entry(part.xml().local_name()).or_default().push_str(&printed);
    }
}

fn attributes<'m>(
    element: Element<'m>,
    origin: &impl Fn(Element<'_>) -> String,
) -> impl Iterator<Item = (&'m str, String)> {
    element.attributes().map(move |attribute| {
        (attribute.name(), element.target(attribute.name()).map_or(attribute.as_str().to_owned(), origin))
    })
}
