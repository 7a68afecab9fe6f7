//! The names that ops give to kinds of elements, such as `userTask`, `xor` and `boundaryEvent:timer`.

use std::fmt;
use std::str::FromStr;

use bpmn_model::{Element, FlowNode, Kind, closest};
use bpmn_semantics::legality::takes_trigger;
use itertools::Itertools;

use crate::EditError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KindName {
    pub kind: Kind,
    pub is_event_sub_process: bool,
    /// What follows the colon, if anything: a kind of event definition, or `None` for `:none`.
    pub trigger: Option<Option<Kind>>,
}

const EVENT_SUB_PROCESS: &str = "eventSubProcess";

/// Each kind with its name, and then its other names.
const KINDS: &[(Kind, &[&str])] = &[
    (Kind::Task, &["task"]),
    (Kind::UserTask, &["userTask", "user"]),
    (Kind::ServiceTask, &["serviceTask", "service"]),
    (Kind::ScriptTask, &["scriptTask", "script"]),
    (Kind::SendTask, &["sendTask", "send"]),
    (Kind::ReceiveTask, &["receiveTask", "receive"]),
    (Kind::ManualTask, &["manualTask", "manual"]),
    (Kind::BusinessRuleTask, &["businessRuleTask", "rule"]),
    (Kind::CallActivity, &["callActivity", "call"]),
    (Kind::SubProcess, &["subProcess", "sub", EVENT_SUB_PROCESS]),
    (Kind::AdHocSubProcess, &["adHocSubProcess"]),
    (Kind::Transaction, &["transaction"]),
    (Kind::ExclusiveGateway, &["exclusiveGateway", "xor", "exclusive"]),
    (Kind::ParallelGateway, &["parallelGateway", "and", "parallel"]),
    (Kind::InclusiveGateway, &["inclusiveGateway", "or", "inclusive"]),
    (Kind::EventBasedGateway, &["eventBasedGateway", "eventBased"]),
    (Kind::ComplexGateway, &["complexGateway", "complex"]),
    (Kind::StartEvent, &["startEvent", "start"]),
    (Kind::EndEvent, &["endEvent", "end"]),
    (Kind::IntermediateCatchEvent, &["intermediateCatchEvent", "catch"]),
    (Kind::IntermediateThrowEvent, &["intermediateThrowEvent", "throw"]),
    (Kind::BoundaryEvent, &["boundaryEvent", "boundary"]),
    (Kind::Participant, &["participant", "pool"]),
    (Kind::Lane, &["lane"]),
    (Kind::DataObjectReference, &["dataObject", "data", "dataObjectReference"]),
    (Kind::DataStoreReference, &["dataStore", "dataStoreReference"]),
    (Kind::TextAnnotation, &["textAnnotation", "note"]),
    (Kind::Group, &["group"]),
];

const TRIGGERS: &[(&str, Option<Kind>)] = &[
    ("none", None),
    ("message", Some(Kind::MessageEventDefinition)),
    ("timer", Some(Kind::TimerEventDefinition)),
    ("signal", Some(Kind::SignalEventDefinition)),
    ("conditional", Some(Kind::ConditionalEventDefinition)),
    ("error", Some(Kind::ErrorEventDefinition)),
    ("escalation", Some(Kind::EscalationEventDefinition)),
    ("compensate", Some(Kind::CompensateEventDefinition)),
    ("terminate", Some(Kind::TerminateEventDefinition)),
    ("cancel", Some(Kind::CancelEventDefinition)),
    ("link", Some(Kind::LinkEventDefinition)),
];

/// Names that BPMN or other tools suggest for an op, kind or field, and what does that here.
const ADVICE: &[(&str, &[&str], &str)] = &[
    ("op", &["rename"], r#"Use `set`, with "values":{"name":…} or {"id":…}"#),
    ("op", &["update", "edit"], "Use `set`, with `id` and `values`"),
    ("op", &["delete"], "Use `remove`, with `ids`"),
    ("op", &["create", "insert"], "Use `add`"),
    ("kind", &["sequenceFlow", "messageFlow", "association", "flow"], CONNECT),
    ("field", &["source", "target", "sourceRef", "targetRef"], CONNECT),
    ("field", &["type"], "An element's type is its `kind`"),
    ("field", &["attachedToRef"], "A boundary event's activity is given with `on`"),
];
const CONNECT: &str = "Flows and associations are made by the op `connect`, with `source` and `target`";

impl KindName {
    /// The name of what `element` is, with its trigger if it has one.
    pub fn of(element: Element<'_>) -> Self {
        let trigger = element.cast().and_then(FlowNode::trigger).map(Some);
        Self { kind: element.kind(), is_event_sub_process: element.is_event_sub_process(), trigger }
    }

    /// Whether `element` is of this kind. Without a trigger, any will do.
    pub fn matches(self, element: Element<'_>) -> bool {
        let other = Self::of(element);
        (self.kind, self.is_event_sub_process) == (other.kind, other.is_event_sub_process)
            && self.trigger.is_none_or(|trigger| trigger == other.trigger.flatten())
    }

    /// The triggers that this kind takes; for an event sub-process, those of its start event.
    pub(crate) fn triggers(self) -> impl Iterator<Item = Option<Kind>> + Clone {
        let event = if self.is_event_sub_process { Kind::StartEvent } else { self.kind };
        let taken = TRIGGERS.iter().map(|&(_, trigger)| trigger).filter(move |&trigger| takes_trigger(event, trigger));
        taken.filter(move |trigger| trigger.is_some() || !self.is_event_sub_process)
    }

    pub(crate) fn with_trigger(self, trigger: Option<Kind>) -> Result<Self, EditError> {
        if self.triggers().contains(&trigger) {
            return Ok(Self { trigger: Some(trigger), ..self });
        }
        let plain = Self { trigger: None, ..self };
        let hint = match self.triggers().filter(Option::is_some).map(trigger_name).join(", ") {
            names if names.is_empty() => format!("Write `{plain}`"),
            names => format!("Write `{plain}:` and one of: {names}"),
        };
        let message = match trigger {
            None if self.triggers().next().is_some() => format!("`{plain}` needs a trigger"),
            _ => format!("`{plain}` does not take the trigger `{}`", trigger_name(trigger)),
        };
        Err(EditError::usage(message).with_hint(hint))
    }
}

pub(crate) fn trigger_name(trigger: Option<Kind>) -> &'static str {
    match trigger {
        // These are extension elements, which only the op `ext` writes.
        Some(kind) if kind.is(Kind::FlowableTrigger) => kind.tag().trim_end_matches("EventDefinition"),
        _ => TRIGGERS.iter().find(|(_, kind)| *kind == trigger).map_or("none", |(name, ..)| name),
    }
}

pub(crate) fn trigger_named(name: &str) -> Result<Option<Kind>, EditError> {
    let name = if name.eq_ignore_ascii_case("compensation") { "compensate" } else { name };
    let found = TRIGGERS.iter().find(|(known, ..)| known.eq_ignore_ascii_case(name));
    found.map(|&(_, kind)| kind).ok_or_else(|| unknown("trigger", name, TRIGGERS.iter().map(|(name, ..)| *name)))
}

/// The refusal of a name that is none of `known`.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> EditError {
    let advice = ADVICE.iter().find(|(about, names, _)| *about == what && names.contains(&name));
    let hint = match closest(name, known.clone()) {
        _ if let Some((.., advice)) = advice => (*advice).to_owned(),
        Some(near) => format!("Did you mean `{near}`?"),
        None => format!("Use one of: {}", { known }.join(", ")),
    };
    EditError::usage(format!("Unknown {what} `{name}`")).with_hint(hint)
}

impl From<Kind> for KindName {
    fn from(kind: Kind) -> Self {
        Self { kind, is_event_sub_process: false, trigger: None }
    }
}

impl FromStr for KindName {
    type Err = EditError;

    fn from_str(text: &str) -> Result<Self, EditError> {
        let text =
            text.split_once(':').filter(|(prefix, _)| prefix.eq_ignore_ascii_case("bpmn")).map_or(text, |cut| cut.1);
        let (name, trigger) = text.split_once(':').map_or((text, None), |(name, trigger)| (name, Some(trigger)));
        let Some(&(kind, _)) =
            KINDS.iter().find(|(_, names)| names.iter().any(|known| known.eq_ignore_ascii_case(name)))
        else {
            return Err(unknown("kind", name, KINDS.iter().map(|(_, names)| names[0]).chain([EVENT_SUB_PROCESS])));
        };
        let plain = Self { kind, is_event_sub_process: name.eq_ignore_ascii_case(EVENT_SUB_PROCESS), trigger: None };
        trigger.map_or(Ok(plain), |trigger| plain.with_trigger(trigger_named(trigger)?))
    }
}

impl fmt::Display for KindName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = KINDS.iter().find(|(kind, _)| *kind == self.kind).map_or(self.kind.tag(), |(_, names)| names[0]);
        f.write_str(if self.is_event_sub_process { EVENT_SUB_PROCESS } else { name })?;
        self.trigger.map_or(Ok(()), |trigger| write!(f, ":{}", trigger_name(trigger)))
    }
}
