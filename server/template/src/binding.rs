//! Where in the XML a property's value is. Every type of binding is read into one form, so that reading, checking and
//! writing need not know the types.
//!
//! A binding starts at a *host*, goes down some *steps* to the *holder*, and ends at a *spot* there. For
//! `{"type":"zeebe:input","name":"url"}` the host is the element, the steps are `extensionElements`, `ioMapping` and
//! `input[target=url]`, and the spot is the attribute `source`.

use bpmn_model::schema::{AttributeSpec, VENDOR_ATTRIBUTES, ValueType};
use bpmn_model::{Element, Kind, Namespace, Value};

use crate::{Scalar, Stored};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Binding {
    pub host: Host,
    pub steps: Vec<Step>,
    pub spot: Spot,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Host {
    Element,
    /// The event's definition of this kind.
    Definition(Kind),
    /// The definition of a signal event, and any other element itself.
    SignalOrElement,
    /// The message or signal that the element refers to.
    Root(Kind),
    /// The `camunda:errorEventDefinition` whose error has an id that starts with this.
    ErrorDefinition(String),
    /// That error.
    Error(String),
}

/// A child to look for, and to create just so if there is none.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Step {
    pub kind: Kind,
    /// An empty value stands for an attribute that must not be there.
    pub attributes: Vec<(&'static str, String)>,
    pub text: Option<String>,
    pub children: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Spot {
    Attribute(Namespace, String),
    Text,
    /// The holder is all there is to it.
    Presence,
}

/// The children of one kind at some place, such as all input mappings.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct List {
    host: Host,
    steps: Vec<Step>,
    kind: Kind,
}

impl Binding {
    pub(crate) fn new(host: Host, steps: impl Into<Vec<Step>>, spot: Spot) -> Self {
        Self { host, steps: steps.into(), spot }
    }

    pub fn holder<'m>(&self, element: Element<'m>) -> Option<Element<'m>> {
        let Some((last, outer)) = self.steps.split_last() else { return self.host.find(element) };
        let candidates = descend(&self.host, outer, element)?.children().filter(|&child| last.matches(child));
        // The Modeler leaves an empty `camunda:in` before the one with the business key.
        let holder = candidates.min_by_key(|&child| self.value_in(child).is_none())?;
        // A parameter that holds a list or a script is another thing than one that holds text.
        (self.spot != Spot::Text || holder.children().next().is_none()).then_some(holder)
    }

    /// The value in `holder`, as it is written.
    pub fn value_in<'m>(&self, holder: Element<'m>) -> Option<Value<'m>> {
        match &self.spot {
            Spot::Attribute(Namespace::None, name) => holder.attribute(name).map(|found| found.value()),
            Spot::Attribute(namespace, name) => holder.vendor_attribute(*namespace, name).map(|found| found.value()),
            Spot::Text => Some(holder.text()).filter(|text| !text.trimmed().is_empty()),
            Spot::Presence => None,
        }
    }

    pub fn read(&self, element: Element<'_>) -> Stored {
        let Some(holder) = self.holder(element) else { return Stored::Absent };
        let typed = |value: Value<'_>| match (self.value_type(), value.trimmed()) {
            (Some(ValueType::Boolean), "true" | "1") => Scalar::Boolean(true),
            (Some(ValueType::Boolean), "false" | "0") => Scalar::Boolean(false),
            (Some(ValueType::Integer), digits) if let Ok(number) = digits.parse() => Scalar::Number(number),
            _ => value.as_str().into(),
        };
        self.value_in(holder).map(typed).into()
    }

    /// The value that leaving the attribute out stands for. The Modeler does not write it.
    pub fn implied(&self) -> Option<Scalar> {
        const ON: [&str; 6] = [
            "cancelActivity",
            "isInterrupting",
            "cancelRemainingInstances",
            "exclusive",
            "isStartableInTasklist",
            "propagateAllParentVariables",
        ];
        match self.attribute()? {
            "bindingType" | "calledElementBinding" | "decisionRefBinding" | "caseBinding" => Some("latest".into()),
            "async" | "asyncBefore" | "asyncAfter" | "isForCompensation" => Some(Scalar::Boolean(false)),
            name => ON.contains(&name).then_some(Scalar::Boolean(true)),
        }
    }

    /// The name of the attribute that has the value.
    pub fn attribute(&self) -> Option<&str> {
        if let Spot::Attribute(_, name) = &self.spot { Some(name) } else { None }
    }

    /// The kind of the holder, unless that is the host.
    pub(crate) fn holder_kind(&self) -> Option<Kind> {
        self.steps.last().map(|step| step.kind)
    }

    /// Whether the holder exists for this one value, as an input mapping does, and not for several.
    pub fn has_own_holder(&self) -> bool {
        let is_keyed = |step: &Step| !step.attributes.is_empty() && step.kind != Kind::ZeebeLinkedResource;
        self.steps.last().is_some_and(|step| self.attribute().is_none() || is_keyed(step))
    }

    /// Whether the value is an attribute of a BPMN element.
    pub(crate) fn is_on_host(&self) -> bool {
        self.steps.is_empty() && !matches!(self.host, Host::ErrorDefinition(_))
    }

    /// The binding of another attribute of the same holder.
    pub(crate) fn beside(&self, name: &str) -> Self {
        let namespace = if let Spot::Attribute(namespace, _) = self.spot { namespace } else { Namespace::None };
        Self { spot: Spot::Attribute(namespace, name.to_owned()), ..self.clone() }
    }

    pub(crate) fn value_type(&self) -> Option<ValueType> {
        let Spot::Attribute(namespace, name) = &self.spot else { return None };
        let spec = match (self.holder_kind(), namespace) {
            (Some(kind), _) => kind.attribute(name),
            (None, Namespace::None) => standard_attribute(name),
            (None, _) => vendor_attribute(*namespace, name),
        };
        spec.map(|spec| spec.value_type)
    }
}

impl Host {
    pub fn find<'m>(&self, element: Element<'m>) -> Option<Element<'m>> {
        match self {
            Self::Element => Some(element),
            Self::Definition(kind) => element.child(*kind),
            Self::SignalOrElement => element.child(Kind::SignalEventDefinition).or(Some(element)),
            Self::Root(kind) => Self::referrer(element, *kind).and_then(|(holder, name)| holder.target(name)),
            Self::ErrorDefinition(prefix) => element.extensions().find(|found| {
                found.is(Kind::CamundaErrorEventDefinition)
                    && found.value("errorRef").is_some_and(|id| id.starts_with(prefix))
            }),
            Self::Error(prefix) => {
                let id = Self::ErrorDefinition(prefix.clone()).find(element)?.value("errorRef")?;
                element.model().by_id(id)
            }
        }
    }

    /// The element or its event definition, and the attribute, by which it can refer to a message or signal.
    pub fn referrer(element: Element<'_>, root: Kind) -> Option<(Element<'_>, &'static str)> {
        let name = if root == Kind::Signal { "signalRef" } else { "messageRef" };
        let mut holders = std::iter::once(element).chain(element.children_of(Kind::EventDefinition));
        holders.find(|holder| holder.kind().attribute(name).is_some()).map(|holder| (holder, name))
    }
}

impl Step {
    pub(crate) fn new(kind: Kind) -> Self {
        Self { kind, attributes: Vec::new(), text: None, children: Vec::new() }
    }

    pub(crate) fn with(mut self, name: &'static str, value: &str) -> Self {
        self.attributes.push((name, value.to_owned()));
        self
    }

    pub fn find<'m>(&self, parent: Element<'m>) -> Option<Element<'m>> {
        parent.children().find(|&child| self.matches(child))
    }

    fn matches(&self, element: Element<'_>) -> bool {
        let has = |(name, value): &(&str, String)| match element.value(name).unwrap_or_default() {
            "false" if *name == "local" => value.is_empty(),
            found => found == value,
        };
        element.kind() == self.kind
            && self.attributes.iter().all(has)
            && self.text.as_ref().is_none_or(|text| element.text().trimmed() == text.trim_ascii())
            && self.children.iter().all(|child| child.find(element).is_some())
    }
}

impl List {
    pub(crate) fn new(host: Host, steps: impl Into<Vec<Step>>, kind: Kind) -> Self {
        Self { host, steps: steps.into(), kind }
    }

    pub fn items<'m>(&self, element: Element<'m>) -> impl Iterator<Item = Element<'m>> + use<'m> {
        let kind = self.kind;
        descend(&self.host, &self.steps, element).into_iter().flat_map(move |parent| parent.children_of(kind))
    }
}

fn descend<'m>(host: &Host, steps: &[Step], element: Element<'m>) -> Option<Element<'m>> {
    steps.iter().try_fold(host.find(element)?, |parent, step| step.find(parent))
}

/// The attribute of this name on whichever element can have a template.
pub(crate) fn standard_attribute(name: &str) -> Option<&'static AttributeSpec> {
    let can_have_template = |kind: &Kind| kind.is(Kind::FlowElement) || kind.is(Kind::RootElement);
    Kind::all().filter(can_have_template).find_map(|kind| kind.attribute(name))
}

pub(crate) fn vendor_attribute(namespace: Namespace, name: &str) -> Option<&'static AttributeSpec> {
    let groups = VENDOR_ATTRIBUTES.iter().filter(|group| group.namespace == namespace);
    groups.flat_map(|group| group.attributes).find(|spec| spec.name == name)
}
