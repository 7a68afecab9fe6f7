//! The types of binding, and the place in the XML that each stands for.

use bpmn_model::Kind::{self, *};
use bpmn_model::Namespace;
use bpmn_semantics::CAMUNDA_8;
use bpmn_syntax::is_nc_name;
use bpmn_syntax::json::Json;

use super::Reader;
use super::fields::{head, quoted};
use crate::binding::{standard_attribute, vendor_attribute};
use crate::{Binding, Host, Spot, Step};

/// What a property of a Camunda 7 template is about.
#[derive(Clone, Copy)]
pub(super) enum Scope<'j> {
    Element,
    Connector,
    /// The error that a `camunda:errorEventDefinition` binding names so.
    Error(&'j str),
}

/// The bindings whose `property` is an attribute of one extension element.
const EXTENSIONS: [(&str, Kind); 11] = [
    ("zeebe:taskDefinition", ZeebeTaskDefinition),
    ("zeebe:calledElement", ZeebeCalledElement),
    ("zeebe:calledDecision", ZeebeCalledDecision),
    ("zeebe:formDefinition", ZeebeFormDefinition),
    ("zeebe:script", ZeebeScript),
    ("zeebe:assignmentDefinition", ZeebeAssignmentDefinition),
    ("zeebe:priorityDefinition", ZeebePriorityDefinition),
    ("zeebe:jobPriorityDefinition", ZeebeJobPriorityDefinition),
    ("zeebe:adHoc", ZeebeAdHoc),
    ("zeebe:agentDefinition", ZeebeAgentDefinition),
    ("zeebe:taskSchedule", ZeebeTaskSchedule),
];

/// Reads the rest of a binding, and gives the name that it goes by.
type Read = for<'j> fn(&mut Reader, &'j Json, Scope<'_>) -> Option<(&'j str, Binding)>;

const CAMUNDA_8_TYPES: &[(&str, Read)] = &[
    ("property", Reader::own_property),
    ("zeebe:input", |it, json, _| it.entry(json, "name", [ZeebeIoMapping, ZeebeInput], ["target", "source"])),
    ("zeebe:output", |it, json, _| it.entry(json, "source", [ZeebeIoMapping, ZeebeOutput], ["source", "target"])),
    ("zeebe:taskHeader", |it, json, _| it.entry(json, "key", [ZeebeTaskHeaders, ZeebeHeader], ["key", "value"])),
    ("zeebe:property", |it, json, _| it.entry(json, "name", [ZeebeProperties, ZeebeProperty], ["name", "value"])),
    ("zeebe:taskDefinition:type", |_, _, _| Some(("type", extension([Step::new(ZeebeTaskDefinition)], plain("type"))))),
    ("zeebe:userTask", |_, _, _| Some(("userTask", extension([Step::new(ZeebeUserTask)], Spot::Presence)))),
    ("zeebe:linkedResource", |it, json, _| {
        let resource = Step::new(ZeebeLinkedResource).with("linkName", it.name(json, "linkName")?);
        it.attribute_of(json, "property", Host::Element, vec![Step::new(ZeebeLinkedResources), resource])
    }),
    ("zeebe:executionListener", |it, json, _| {
        it.zeebe_listener(json, [ZeebeExecutionListeners, ZeebeExecutionListener])
    }),
    ("zeebe:taskListener", |it, json, _| it.zeebe_listener(json, [ZeebeTaskListeners, ZeebeTaskListener])),
    ("bpmn:Message#property", |it, json, _| it.attribute_on(json, Host::Root(Message))),
    ("bpmn:Message#zeebe:subscription#property", |it, json, _| {
        it.attribute_of(json, "name", Host::Root(Message), vec![Step::new(ZeebeSubscription)])
    }),
    ("bpmn:Signal#property", |it, json, _| it.attribute_on(json, Host::Root(Signal))),
    ("bpmn:TimerEventDefinition#property", |it, json, _| it.expression_of(json, TimerEventDefinition)),
    ("bpmn:ConditionalEventDefinition#property", |it, json, _| it.expression_of(json, ConditionalEventDefinition)),
    ("bpmn:ConditionalEventDefinition#zeebe:conditionalFilter#property", |it, json, _| {
        let host = Host::Definition(ConditionalEventDefinition);
        it.attribute_of(json, "name", host, vec![Step::new(ZeebeConditionalFilter)])
    }),
];

const CAMUNDA_7_TYPES: &[(&str, Read)] = &[
    ("property", Reader::own_property),
    ("camunda:property", |it, json, scope| {
        let (name, binding) = it.entry(json, "name", [CamundaProperties, CamundaProperty], ["name", "value"])?;
        Some((name, scope.around(binding)))
    }),
    ("camunda:inputParameter", |it, json, scope| {
        let name = it.name(json, "name")?;
        let steps = [Step::new(CamundaInputOutput), Step::new(CamundaInputParameter).with("name", name)];
        Some((name, scope.around(extension(steps.into_iter().chain(it.script(json)), Spot::Text))))
    }),
    ("camunda:outputParameter", |it, json, scope| {
        let (source, mut parameter) = (it.name(json, "source")?, Step::new(CamundaOutputParameter));
        parameter.children.extend(it.script(json));
        match parameter.children.first_mut() {
            Some(script) => script.text = Some(source.to_owned()),
            None => parameter.text = Some(source.to_owned()),
        }
        Some((source, scope.around(extension([Step::new(CamundaInputOutput), parameter], plain("name")))))
    }),
    ("camunda:in", |it, json, _| it.variable_mapping(json, CamundaIn)),
    ("camunda:out", |it, json, _| it.variable_mapping(json, CamundaOut)),
    ("camunda:in:businessKey", |_, _, _| {
        let mapping = Step::new(CamundaIn).with("target", "").with("variables", "");
        Some(("businessKey", Binding { host: Host::SignalOrElement, ..extension([mapping], plain("businessKey")) }))
    }),
    ("camunda:executionListener", |it, json, _| it.camunda_listener(json)),
    ("camunda:field", |it, json, _| {
        let name = it.name(json, "name")?;
        let value = if it.flag(json, "expression") == Some(true) { CamundaExpression } else { CamundaString };
        Some((name, extension([Step::new(CamundaField).with("name", name), Step::new(value)], Spot::Text)))
    }),
    ("camunda:errorEventDefinition", |it, json, _| {
        let name = it.name(json, "errorRef")?;
        Some((name, Binding::new(Host::ErrorDefinition(error_prefix(name)), [], plain("expression"))))
    }),
];

impl Reader {
    pub(super) fn binding<'j>(&mut self, json: &'j Json, scope: Scope<'_>) -> Option<(&'j str, Binding)> {
        self.object(json, "A binding")?;
        let name = self.name(json, "type")?;
        let is_for_camunda_8 = *self.engine == CAMUNDA_8;
        let (types, extensions) =
            if is_for_camunda_8 { (CAMUNDA_8_TYPES, &EXTENSIONS[..]) } else { (CAMUNDA_7_TYPES, &[][..]) };
        if let Some((_, read)) = types.iter().find(|(known, _)| *known == name) {
            return read(self, json, scope);
        }
        if let Some((_, kind)) = extensions.iter().find(|(known, _)| *known == name) {
            return self.attribute_of(json, "property", Host::Element, vec![Step::new(*kind)]);
        }
        if !is_for_camunda_8 && (name.starts_with("zeebe:") || CAMUNDA_8_TYPES.iter().any(|(known, _)| *known == name))
        {
            let message =
                "This is for Camunda 8, so `$schema` must name `@camunda/zeebe-element-templates-json-schema`";
            if self.faults.iter().all(|fault| fault.message != message) {
                self.refuse(json.get("type")?.range, message);
            }
        } else {
            self.refuse_name(json.get("type")?, types.iter().map(|it| it.0).chain(extensions.iter().map(|it| it.0)));
        }
        None
    }

    fn name<'j>(&mut self, json: &'j Json, key: &str) -> Option<&'j str> {
        let field = self.required(json, key)?;
        self.string(field)
    }

    /// An item of a list, which one attribute names and another gives its value.
    fn entry<'j>(
        &mut self,
        json: &'j Json,
        key: &str,
        [list, item]: [Kind; 2],
        [named_by, value]: [&'static str; 2],
    ) -> Option<(&'j str, Binding)> {
        let name = self.name(json, key)?;
        Some((name, extension([Step::new(list), Step::new(item).with(named_by, name)], plain(value))))
    }

    /// The attribute, named at `key`, of the extension element that `steps` lead to.
    fn attribute_of<'j>(
        &mut self,
        json: &'j Json,
        key: &str,
        host: Host,
        steps: Vec<Step>,
    ) -> Option<(&'j str, Binding)> {
        let (name, kind) = (self.name(json, key)?, steps.last()?.kind);
        if kind.attribute(name).is_none() {
            self.refuse_name(json.get(key)?, kind.attributes().iter().map(|spec| spec.name));
        }
        Some((name, Binding { host, ..extension(steps, plain(name)) }))
    }

    fn expression_of<'j>(&mut self, json: &'j Json, definition: Kind) -> Option<(&'j str, Binding)> {
        let kinds = definition.slots().iter().map(|slot| slot.kind).filter(|kind| kind.is(Expression));
        let name = self.name(json, "name")?;
        let kind = self.one_of(json, "name", &kinds.map(|kind| (kind.tag(), kind)).collect::<Vec<_>>())?;
        Some((name, Binding::new(Host::Definition(definition), [Step::new(kind)], Spot::Text)))
    }

    /// An attribute of the element, or one of the few children that the Modeler treats as one.
    fn own_property<'j>(&mut self, json: &'j Json, scope: Scope<'_>) -> Option<(&'j str, Binding)> {
        let name = self.name(json, "name")?;
        let local = name.rsplit(':').next()?;
        let child = [ConditionExpression, CompletionCondition, ActivationCondition, Script];
        let steps = match (scope, child.into_iter().find(|kind| kind.tag() == local)) {
            (Scope::Error(error), _) => return self.attribute_on(json, Host::Error(error_prefix(error))),
            (Scope::Connector, _) if local == CamundaConnectorId.tag() => {
                [ExtensionElements, CamundaConnector, CamundaConnectorId].map(Step::new).into()
            }
            (Scope::Connector, _) => {
                self.refuse_name(json.get("name")?, [CamundaConnectorId.tag()].into_iter());
                return None;
            }
            (_, Some(kind)) => {
                let language = self.text(json, "scriptFormat");
                vec![language.into_iter().fold(Step::new(kind), |step, language| step.with("language", language))]
            }
            (_, None) => return self.attribute_on(json, Host::Element),
        };
        Some((name, Binding::new(Host::Element, steps, Spot::Text)))
    }

    /// The Modeler also finds an engine's attribute without its prefix.
    fn attribute_on<'j>(&mut self, json: &'j Json, host: Host) -> Option<(&'j str, Binding)> {
        let (name, own) = (self.name(json, "name")?, self.engine.namespace);
        let (namespace, local) = match name.split_once(':') {
            Some(("bpmn", local)) => (Some(Namespace::None), local),
            Some((prefix, local)) => (Namespace::from_prefix(prefix), local),
            None if standard_attribute(name).is_none() && vendor_attribute(own, name).is_some() => (Some(own), name),
            None => (Some(Namespace::None), name),
        };
        let Some(namespace) = namespace.filter(|_| is_nc_name(local)) else {
            self.refuse(json.get("name")?.range, format!("{} cannot be the name of an attribute", quoted(name)));
            return None;
        };
        if namespace == Namespace::None && standard_attribute(local).is_none() {
            let message = format!("BPMN has no attribute {}, so engines refuse an element with it", quoted(local));
            self.warn(json.get("name")?.range, message);
        }
        Some((name, Binding::new(host, [], Spot::Attribute(namespace, local.to_owned()))))
    }

    fn zeebe_listener<'j>(&mut self, json: &'j Json, [list, kind]: [Kind; 2]) -> Option<(&'j str, Binding)> {
        let event = self.name(json, "eventType")?;
        let retries = self.text(json, "retries").unwrap_or_default();
        let mut listener = Step::new(kind).with("eventType", event).with("retries", retries);
        let header = |reader: &mut Self, json: &Json| {
            let (key, value) = (reader.name(json, "key")?, reader.text(json, "value").unwrap_or_default());
            Some(Step::new(ZeebeHeader).with("key", key).with("value", value))
        };
        let headers: Vec<_> = self.items(json.get("headers")).iter().filter_map(|json| header(self, json)).collect();
        listener
            .children
            .extend((!headers.is_empty()).then(|| Step { children: headers, ..Step::new(ZeebeTaskHeaders) }));
        Some((event, extension([Step::new(list), listener], plain("type"))))
    }

    fn camunda_listener<'j>(&mut self, json: &'j Json) -> Option<(&'j str, Binding)> {
        const KINDS: [&str; 3] = ["class", "expression", "delegateExpression"];
        let event = self.text(json, "event").unwrap_or_default();
        let listener = Step::new(CamundaExecutionListener).with("event", event);
        let binding = match (self.script(json), self.text(json, "implementationType")) {
            (Some(script), _) => extension([Step { children: vec![script], ..listener }], Spot::Text),
            (None, Some(own)) if KINDS.contains(&own) => extension([listener], plain(own)),
            _ => {
                let message = "A listener needs `scriptFormat`, or `class`, `expression` or `delegateExpression` as its \
                               `implementationType`";
                self.refuse(head(json), message);
                return None;
            }
        };
        Some((event, binding))
    }

    fn script(&mut self, json: &Json) -> Option<Step> {
        self.text(json, "scriptFormat").map(|format| Step::new(CamundaScript).with("scriptFormat", format))
    }

    /// A `camunda:in` or `camunda:out`: of one variable, or of all.
    fn variable_mapping<'j>(&mut self, json: &'j Json, kind: Kind) -> Option<(&'j str, Binding)> {
        let keys: &[&'static str] = if kind == CamundaIn { &["target"] } else { &["source", "sourceExpression"] };
        let named = keys.iter().find_map(|&key| Some((key, self.text(json, key)?)));
        let local = self.one_of(json, "variables", &[("all", ""), ("local", "true")]);
        let is_expression = self.flag(json, "expression") == Some(true);
        let (name, step, spot) = match (named, local) {
            (Some((key, name)), _) => {
                let source = if is_expression { "sourceExpression" } else { "source" };
                (name, Step::new(kind).with(key, name), plain(if kind == CamundaIn { source } else { "target" }))
            }
            (None, Some(_)) => ("variables", Step::new(kind).with("variables", "all"), Spot::Presence),
            (None, None) => {
                self.refuse(head(json), format!("This binding needs `{}` or `variables`", keys.join("`, `")));
                return None;
            }
        };
        let step = step.with("local", local.unwrap_or_default());
        Some((name, Binding { host: Host::SignalOrElement, ..extension([step], spot) }))
    }
}

impl Scope<'_> {
    /// Moves a binding in the element's extensions into this scope.
    fn around(self, mut binding: Binding) -> Binding {
        match self {
            Self::Element => {}
            Self::Connector => binding.steps.insert(1, Step::new(CamundaConnector)),
            Self::Error(name) => binding.host = Host::Error(error_prefix(name)),
        }
        binding
    }
}

fn extension(steps: impl IntoIterator<Item = Step>, spot: Spot) -> Binding {
    Binding::new(Host::Element, Vec::from_iter([Step::new(ExtensionElements)].into_iter().chain(steps)), spot)
}

fn plain(attribute: &str) -> Spot {
    Spot::Attribute(Namespace::None, attribute.to_owned())
}

/// The Modeler finds a template's error again by the start of its id.
fn error_prefix(name: &str) -> String {
    format!("Error_{name}_")
}
