//! One element as every view shows it: kind, id, name, settings, and where it leads.

use std::fmt::{self, Display};

use bpmn_edit::op::KindName;
use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use serde::Serialize;

use super::settings::{Detail, Part, Settings};
use super::{Pairs, indented, quoted, word};

#[derive(Debug, Default, Serialize)]
pub(super) struct Entry {
    #[serde(skip_serializing_if = "String::is_empty")]
    kind: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// How it stands to other elements, such as `lane` and `on`.
    #[serde(flatten)]
    pub(super) links: Pairs,
    #[serde(flatten)]
    settings: Settings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    out: Vec<Flow>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) content: Vec<Entry>,
    /// Whether each setting prints on a line of its own.
    #[serde(skip)]
    is_spread: bool,
}

/// A sequence flow, seen from its source.
#[derive(Debug, Serialize)]
struct Flow {
    to: String,
    #[serde(flatten)]
    flow: Entry,
}

impl Entry {
    /// Kind, id and name.
    pub(super) fn named(element: Element<'_>) -> Self {
        let name = element.label().map(str::to_owned);
        Self { kind: kind_name(element), id: element.id().map(str::to_owned), name, ..Self::default() }
    }

    /// Also its links and settings.
    pub(super) fn new(element: Element<'_>, detail: Detail) -> Self {
        let (links, settings) = (links(element), Settings::of(element, detail));
        Self { links, settings, is_spread: detail == Detail::Full, ..Self::named(element) }
    }

    /// Also the flows that leave it.
    pub(super) fn with_flows(element: Element<'_>, detail: Detail) -> Self {
        let flows = element.cast().into_iter().flat_map(FlowNode::outgoing).map(|flow| {
            let mut entry = Self { kind: String::new(), is_spread: false, ..Self::new(*flow, detail) };
            entry.links.0.retain(|key, _| key != "source" && key != "target");
            Flow { to: flow.value("targetRef").unwrap_or_default().trim().to_owned(), flow: entry }
        });
        Self { out: flows.collect(), ..Self::new(element, detail) }
    }

    pub(super) fn example(kind: String, id: String) -> Self {
        Self { kind, id: Some(id), ..Self::default() }
    }

    /// Adds a link to `other`, if there is one.
    pub(super) fn linked(mut self, key: &str, other: Option<Element<'_>>) -> Self {
        self.links.put(key, other.and_then(Element::id));
        self
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Settings { settings, extensions, parts, omitted } = &self.settings;
        let mut words = vec![self.kind.clone()];
        words.extend(self.id.as_deref().map(word).into_iter().chain(self.name.as_deref().map(quoted)));
        words.push(self.links.to_string());
        let settings =
            settings.0.iter().map(|(key, value)| Pairs([(key.clone(), value.clone())].into_iter().collect()));
        let settings = settings.map(|pair| pair.to_string());
        let mut lines = Vec::new();
        match self.is_spread {
            true => lines.extend(settings.chain(extensions.iter().chain(parts).map(Part::spread))),
            false => words.extend(settings.chain(extensions.iter().chain(parts).map(Part::to_string))),
        }
        words.extend(omitted.map(|count| format!("+{count} more")));
        let flows = self.out.iter().map(|Flow { to, flow }| match flow.to_string() {
            flow if flow.is_empty() => format!("-> {}", word(to)),
            flow => format!("-> {} ({flow})", word(to)),
        });
        if self.out.len() == 1 && lines.is_empty() {
            words.extend(flows)
        } else {
            lines.extend(flows)
        }
        words.retain(|word| !word.is_empty());
        f.write_str(&words.join(" "))?;
        lines.iter().map(indented).chain(self.content.iter().map(indented)).try_for_each(|line| f.write_str(&line))
    }
}

/// The kind as the edit ops spell it.
pub(super) fn kind_name(element: Element<'_>) -> String {
    match element.kind() {
        Kind::Unknown => element.xml().name().to_owned(),
        _ => KindName::of(element).to_string(),
    }
}

fn links(element: Element<'_>) -> Pairs {
    let mut links = Pairs::default();
    links.put("lane", element.lane().and_then(|lane| lane.id()));
    links.put("on", element.value("attachedToRef"));
    links.put("process", element.value("processRef"));
    links.switch("blackBox", element.is(Kind::Participant) && element.value("processRef").is_none());
    let (source, target) = element.ends();
    links.put("source", source.and_then(Element::id).or(element.value("sourceRef")));
    links.put("target", target.and_then(Element::id).or(element.value("targetRef")));
    links.switch("default", element.cast().is_some_and(SequenceFlow::is_default));
    if element.is(Kind::FlowNode) {
        return links;
    }
    for (key, kind) in [
        ("readBy", Kind::DataInputAssociation),
        ("writtenBy", Kind::DataOutputAssociation),
        ("about", Kind::Association),
    ] {
        let tied = bpmn_model::query::ties(element).filter(|(tie, _)| tie.is(kind)).map(|(_, other)| other);
        let tied = tied.filter(|other| !other.is(Kind::TextAnnotation));
        let ids: Vec<_> = tied.filter_map(Element::id).collect();
        links.put(key, Some(ids).filter(|ids| !ids.is_empty()));
    }
    links
}
