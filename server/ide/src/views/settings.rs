//! What an element is set to, under the keys that the `set` and `ext` ops take.

use std::fmt::{self, Display};

use bpmn_model::{Attribute, Element, FlowNode, Kind, Namespace};
use bpmn_template::Link;
use itertools::Itertools;
use serde::Serialize;

use super::{Pairs, indented, quoted};

/// Attributes that an entry shows in another way.
const SHOWN_ELSEWHERE: &[&str] = &[
    "id",
    "name",
    "sourceRef",
    "targetRef",
    "attachedToRef",
    "processRef",
    "default",
    "triggeredByEvent",
    "cancelActivity",
    "isInterrupting",
    "isSequential",
    "messageRef",
    "signalRef",
    "errorRef",
    "escalationRef",
    "categoryValueRef",
];
/// Attributes that exporters write on everything, or that only matter to a modeler.
const NOISE: &[&str] = &[
    "startQuantity",
    "completionQuantity",
    "gatewayDirection",
    "isImmediate",
    "processType",
    "textFormat",
    "behavior",
    "dataObjectRef",
    "dataStoreRef",
    "itemSubjectRef",
    "diagramRelationId",
    "modelerTemplateIcon",
    "modelerTemplateVersion",
];
/// Children that are settings, with their keys.
const TEXTS: &[(Kind, &str)] = &[
    (Kind::ConditionExpression, "condition"),
    (Kind::TimeDate, "timer"),
    (Kind::TimeDuration, "timer"),
    (Kind::TimeCycle, "timer"),
    (Kind::Condition, "when"),
    (Kind::LoopCardinality, "cardinality"),
    (Kind::CompletionCondition, "completion"),
    (Kind::Script, "script"),
];
/// In characters, for all but the full view.
const LONGEST_VALUE: usize = 80;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// What an engine reads, as far as it fits in about this many bytes.
    Within(usize),
    Full,
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Settings {
    #[serde(skip_serializing_if = "Pairs::is_empty")]
    pub(super) settings: Pairs,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) extensions: Vec<Part>,
    /// Children that no key stands for, such as an `ioSpecification`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) parts: Vec<Part>,
    /// How many settings and extensions did not fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) omitted: Option<usize>,
}

/// An XML element as it is written.
#[derive(Debug, Serialize)]
pub(super) struct Part {
    r#type: String,
    #[serde(skip_serializing_if = "Pairs::is_empty")]
    attrs: Pairs,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    children: Vec<Part>,
    /// The nested element that holds it.
    #[serde(skip_serializing_if = "Option::is_none")]
    slot: Option<String>,
}

impl Settings {
    pub(super) fn of(element: Element<'_>, detail: Detail) -> Self {
        let mut all = Self::default();
        let node = element.cast::<FlowNode<'_>>();
        all.settings.switch("nonInterrupting", node.is_some_and(|node| !node.is_interrupting()));
        all.read(element, "", detail);
        let definitions: Vec<_> = node.into_iter().flat_map(FlowNode::event_definitions).collect();
        for (index, &definition) in definitions.iter().enumerate() {
            let slot = if definitions.len() == 1 { "definition".to_owned() } else { format!("definition[{index}]") };
            all.read(definition, &slot, detail);
        }
        if let Some(characteristics) = element.child(Kind::LoopCharacteristics) {
            all.settings.put("loop", loop_name(characteristics));
            all.read(characteristics, "loop", detail);
        }
        if let Some(condition) = element.child(Kind::ConditionExpression) {
            all.read(condition, "condition", detail);
        }
        match detail {
            Detail::Within(bytes) => all.fit(bytes),
            Detail::Full => all.settings.put("doc", element.child(Kind::Documentation).and_then(body)),
        }
        all
    }

    /// Reads an element, or what is nested in it as `slot`.
    fn read(&mut self, element: Element<'_>, slot: &str, detail: Detail) {
        let prefixed = |key: &str| if slot.is_empty() { key.to_owned() } else { format!("{slot}.{key}") };
        // With several definitions, the short keys would clash.
        let short = |key: &str| if slot.ends_with(']') { prefixed(key) } else { key.to_owned() };
        for key in ["message", "signal", "error", "escalation"] {
            let (reference, code) = (format!("{key}Ref"), format!("{key}Code"));
            let root = element.target(&reference);
            self.settings.put(short(key), root.and_then(Element::name).or(element.value(&reference)));
            self.settings.put(short(&code), root.and_then(|root| root.value(&code)));
        }
        self.settings.put(short("link"), element.name().filter(|_| element.is(Kind::LinkEventDefinition)));
        for &(kind, key) in TEXTS {
            self.settings.put(short(key), element.children().find(|child| child.kind() == kind).and_then(body));
        }
        for attribute in element.attributes().filter(|&attribute| is_shown(attribute, detail)) {
            let mut value = attribute.as_str().to_owned();
            // An icon is pages of Base64.
            if attribute.local_name() == Link::ICON {
                shorten(&mut value);
            }
            self.settings.put(prefixed(attribute.name()), value);
        }
        let in_slot = |part| Part { slot: Some(slot.to_owned()).filter(|slot| !slot.is_empty()), ..Part::of(part) };
        let extensions = element.extensions().filter(|it| detail == Detail::Full || is_read_by_engines(it.namespace()));
        self.extensions.extend(extensions.map(in_slot));
        if detail == Detail::Full {
            self.parts.extend(element.children().filter(|&child| is_a_part(child)).map(in_slot));
        }
    }

    /// Shortens long values, and keeps what fits. The first setting always does.
    fn fit(&mut self, bytes: usize) {
        self.settings.shorten();
        self.extensions.iter_mut().for_each(Part::shorten);
        let (mut used, mut omitted) = (0, 0);
        let mut fits = |length: usize| {
            let fits = used + length <= bytes || used == 0 && length <= 2 * bytes;
            if fits {
                used += length
            } else {
                omitted += 1
            }
            fits
        };
        self.settings.0.retain(|key, value| fits(key.len() + value.as_str().map_or(0, str::len) + 2));
        self.extensions.retain(|part| fits(part.to_string().len() + 1));
        self.omitted = Some(omitted).filter(|&count| count > 0);
    }
}

impl Part {
    fn of(element: Element<'_>) -> Self {
        let mut attrs = Pairs::default();
        element.attributes().for_each(|attribute| attrs.put(attribute.name(), attribute.as_str()));
        let children = element.children().map(Self::of).collect();
        Self {
            r#type: element.xml().name().to_owned(),
            attrs,
            body: body(element).map(str::to_owned),
            children,
            slot: None,
        }
    }

    /// With each child on a line of its own.
    pub(super) fn spread(&self) -> String {
        self.children.iter().fold(self.printed(&[]), |text, child| text + &indented(child.spread()))
    }

    fn printed(&self, children: &[Self]) -> String {
        let attrs = Some(self.attrs.to_string()).filter(|attrs| !attrs.is_empty());
        let inside = attrs.into_iter().chain(self.body.as_deref().map(quoted));
        let inside = inside.chain(children.iter().map(Self::to_string)).join(" ");
        let name = self.slot.iter().chain([&self.r#type]).join(".");
        if inside.is_empty() { name } else { format!("{name}({inside})") }
    }

    fn shorten(&mut self) {
        self.attrs.shorten();
        self.body.iter_mut().for_each(shorten);
        self.children.iter_mut().for_each(Self::shorten);
    }
}

impl Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.printed(&self.children))
    }
}

impl Pairs {
    fn shorten(&mut self) {
        for value in self.0.values_mut() {
            if let serde_json::Value::String(text) = value {
                shorten(text);
            }
        }
    }
}

fn shorten(text: &mut String) {
    if let Some((end, _)) = text.char_indices().nth(LONGEST_VALUE) {
        text.replace_range(end.., "…");
    }
}

pub(super) fn body(element: Element<'_>) -> Option<&str> {
    Some(element.text().trimmed()).filter(|text| !text.is_empty())
}

fn is_shown(attribute: Attribute<'_>, detail: Detail) -> bool {
    let (namespace, name, value) = (attribute.namespace(), attribute.local_name(), attribute.as_str());
    if namespace == Namespace::Xsi || namespace == Namespace::None && SHOWN_ELSEWHERE.contains(&name) {
        return false;
    }
    let is_default = value.is_empty() || value.starts_with("##") || value == "false" && namespace == Namespace::None;
    let matters = namespace == Namespace::None || is_read_by_engines(namespace);
    detail == Detail::Full || matters && !is_default && !NOISE.contains(&name)
}

fn is_read_by_engines(namespace: Namespace) -> bool {
    matches!(namespace.vocabulary(), Namespace::Camunda | Namespace::Zeebe | Namespace::Flowable)
}

/// Whether nothing else in a view stands for this child.
fn is_a_part(child: Element<'_>) -> bool {
    use Kind::*;
    let elsewhere = [
        Documentation,
        ExtensionElements,
        Incoming,
        Outgoing,
        FlowElement,
        Artifact,
        LaneSet,
        FlowNodeRef,
        RootElement,
        LoopCharacteristics,
        Participant,
        MessageFlow,
        Text,
        Diagram,
        DiagramElement,
    ];
    !elsewhere.into_iter().any(|kind| child.is(kind)) && !TEXTS.iter().any(|&(kind, _)| child.kind() == kind)
}

fn loop_name(characteristics: Element<'_>) -> &'static str {
    match characteristics.flag("isSequential") {
        _ if characteristics.is(Kind::StandardLoopCharacteristics) => "standard",
        Some(true) => "sequential",
        _ => "parallel",
    }
}
