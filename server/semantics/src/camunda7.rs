//! Camunda 7, and its forks CIB seven, Operaton and Fluxnova.

mod implementation;
pub(crate) mod sites;
mod variables;

use bpmn_expr::Language;
use bpmn_expr::timer::Dialect;
use bpmn_model::{Attribute, Element, FlowNode, Kind, Namespace, SequenceFlow, Signature, Version, marks};
use itertools::Itertools;

pub use self::implementation::{code_attribute, in_effect, is_external, is_injected, takes_fields};
use crate::{Engine, Function, Spelling};

pub static CAMUNDA_7: Engine = Engine {
    name: "c7",
    long_name: "camunda7",
    title: "Camunda 7",
    description: "Camunda 7, or the fork that the file names",
    signature: Signature { platform: "Camunda Platform", namespaces: &[Namespace::Camunda, Namespace::Operaton] },
    namespace: Namespace::Camunda,
    reads: &[Namespace::Camunda, Namespace::Activiti],
    is_variant: false,
    reads_only_extensions: false,
    majors: &[7],
    current_version: Version::new(7, 24),
    language: Language::Juel,
    has_lambdas: false,
    functions: FUNCTIONS,
    timers: Dialect::Camunda7,
    has_quartz_cron: false,
    has_weeks: true,
    refuses_lone_conditions: true,
    uncaught_error: "only ends this path",
    unsupported: &[Kind::AdHocSubProcess, Kind::ComplexGateway],
    awaits_receive_tasks: false,
    reconsiders_inclusive_joins: false,
    called_process: Spelling::Attribute(Namespace::None, "calledElement"),
    called_decision: Spelling::Attribute(Namespace::Camunda, "decisionRef"),
    user_task_mark: None,
    process_defaults: &[("historyTimeToLive", "180")],
    is_deployed: |element| matches!(element.kind(), Kind::Message | Kind::Signal | Kind::Error) || is_deployed(element),
    attribute_usage: sites::attribute_usage,
    text_usage: sites::text_usage,
    collect_variables: variables::collect,
    start_of_call: initial_start,
};

pub static OPERATON: Engine = Engine {
    long_name: "operaton",
    title: "Operaton",
    description: "Operaton, a fork of Camunda 7",
    signature: Signature { platform: "Operaton", namespaces: &[Namespace::Operaton] },
    reads: &[Namespace::Operaton, Namespace::Camunda],
    is_variant: true,
    ..CAMUNDA_7
};

pub static CIB_SEVEN: Engine = Engine {
    long_name: "cibseven",
    title: "CIB seven",
    description: "CIB seven, a fork of Camunda 7",
    is_variant: true,
    ..CAMUNDA_7
};

pub static FLUXNOVA: Engine = Engine {
    long_name: "fluxnova",
    title: "Fluxnova",
    description: "Fluxnova, a fork of Camunda 7",
    signature: Signature { platform: "Fluxnova Platform", namespaces: &[Namespace::Fluxnova] },
    is_variant: true,
    ..CAMUNDA_7
};

/// The last three come with Spin, which the distributions ship.
const FUNCTIONS: &[Function] = &[
    Function::new(&["now"], "", "The current time, as a Java `Date`."),
    Function::new(&["dateTime"], "", "The current time, as a Joda `DateTime`."),
    Function::new(&["currentUser"], "", "The id of the user who is logged in, or null."),
    Function::new(&["currentUserGroups"], "", "The ids of the groups of the user who is logged in, or null."),
    Function::new(&["S"], "value", "Parses JSON or XML, whichever it is."),
    Function::new(&["XML"], "value", "Parses XML."),
    Function::new(&["JSON"], "value", "Parses JSON."),
];

/// Whether it is part of a process that the engine reads. The engine skips what it does not support, with all inside,
/// and takes only the word `true` for executable.
pub fn is_deployed(element: Element<'_>) -> bool {
    let mut around = std::iter::once(element).chain(element.ancestors());
    let stop = around.find(|found| found.kind() == Kind::Process || is_unsupported(*found));
    stop.is_some_and(|stop| stop.value("isExecutable") == Some("true"))
}

pub fn is_unsupported(element: Element<'_>) -> bool {
    !CAMUNDA_7.supports(element.kind())
}

/// The engine's attribute of this name, under whichever of its namespaces wins.
pub fn camunda<'m>(element: Element<'m>, name: &str) -> Option<Attribute<'m>> {
    element.vendor_attribute(Namespace::Camunda, name)
}

pub fn is_set(element: Element<'_>, flag: &str) -> bool {
    camunda(element, flag).is_some_and(|flag| flag.as_str() == "true")
}

pub fn is_multi_instance(activity: Element<'_>) -> bool {
    activity.is(Kind::Activity) && activity.child(Kind::MultiInstanceLoopCharacteristics).is_some()
}

/// The one definition of an event that the engine acts on. It tries the kinds in a fixed order.
pub fn trigger(event: FlowNode<'_>) -> Option<Element<'_>> {
    use Kind::{
        CancelEventDefinition as Cancel, CompensateEventDefinition as Compensate,
        ConditionalEventDefinition as Conditional, ErrorEventDefinition as Error,
        EscalationEventDefinition as Escalation, LinkEventDefinition as Link, MessageEventDefinition as Message,
        SignalEventDefinition as Signal, TerminateEventDefinition as Terminate, TimerEventDefinition as Timer,
    };
    let order: &[Kind] = match event.kind() {
        Kind::StartEvent if event.starts_process() => &[Timer, Message, Signal, Conditional],
        Kind::StartEvent => &[Error, Message, Signal, Timer, Compensate, Escalation, Conditional],
        Kind::IntermediateCatchEvent => &[Timer, Signal, Message, Link, Conditional],
        Kind::IntermediateThrowEvent => &[Link, Signal, Compensate, Message, Escalation],
        Kind::EndEvent => &[Error, Cancel, Terminate, Message, Signal, Compensate, Escalation],
        Kind::BoundaryEvent => &[Timer, Error, Signal, Cancel, Compensate, Message, Escalation, Conditional],
        _ => return None,
    };
    let ranked =
        event.children().filter_map(|child| Some((order.iter().position(|&kind| kind == child.kind())?, child)));
    ranked.min().map(|(_, definition)| definition)
}

pub fn has_trigger(event: FlowNode<'_>, kind: Kind) -> bool {
    trigger(event).is_some_and(|definition| definition.is(kind))
}

/// The child of a timer that the engine reads.
pub fn time_of(timer: Element<'_>) -> Option<Element<'_>> {
    [Kind::TimeDate, Kind::TimeCycle, Kind::TimeDuration].into_iter().find_map(|kind| timer.child(kind))
}

/// Whether a `camunda:in` or `camunda:out` has an effect on `host`.
pub fn passes_variables(host: Element<'_>, mapping: Element<'_>) -> bool {
    let throws_signal =
        host.is(Kind::SignalEventDefinition) && host.parent().is_some_and(|event| event.is(Kind::ThrowEvent));
    host.is(Kind::CallActivity) || (throws_signal && mapping.is(Kind::CamundaIn))
}

/// The engine does not even look at the flows after an event-based gateway.
pub fn is_read(part: Element<'_>) -> bool {
    let flow = part.parent().and_then(Element::cast::<SequenceFlow<'_>>);
    !flow.and_then(SequenceFlow::source).is_some_and(|source| source.is(Kind::EventBasedGateway))
}

/// Whether it is part of the parameters of a node or a connector. Those of a process are never read.
pub fn is_mapped(part: Element<'_>) -> bool {
    let mapping = part.ancestors().find(|found| found.is(Kind::CamundaInputOutput));
    let holder = mapping.and_then(|mapping| mapping.extension_host().or(mapping.parent()));
    holder.is_some_and(|holder| holder.is(Kind::FlowNode) || holder.is(Kind::CamundaConnector))
}

/// Whether the engine reads the form of this node: a user task, or the initial start of a process.
pub fn has_form(node: Element<'_>) -> bool {
    let is_initial =
        || node.parent().filter(|scope| scope.is(Kind::Process)).and_then(initial_start).is_some_and(|it| *it == node);
    node.is(Kind::UserTask) || (node.is(Kind::StartEvent) && is_initial())
}

/// The plain or timer start of a process, or else its only start.
fn initial_start(process: Element<'_>) -> Option<FlowNode<'_>> {
    let starts = process.model().all(Kind::StartEvent).filter(|start| start.parent() == Some(process));
    let starts = starts.filter_map(Element::cast::<FlowNode<'_>>);
    let is_plain = |&start: &FlowNode<'_>| trigger(start).is_none_or(|found| found.is(Kind::TimerEventDefinition));
    starts.clone().find(is_plain).or_else(|| starts.exactly_one().ok())
}

/// Whether `name` is `jobPriority` or `taskPriority`, on an element where the engine reads it.
pub fn has_priority(element: Element<'_>, name: &str) -> bool {
    match name {
        "jobPriority" => element.is(Kind::Process) || element.is(Kind::FlowNode),
        "taskPriority" => element.is(Kind::Process) || is_external(element),
        _ => false,
    }
}

/// Some values are an expression only if they begin with one: priorities, resources, and the sources of scripts.
pub fn starts_with_expression(text: &str) -> bool {
    text.trim_start().get(..2).is_some_and(marks::is_juel)
}

/// The items of a list of candidates. A comma inside an expression separates nothing.
pub fn list_items(list: &str) -> impl Iterator<Item = &str> {
    let mut is_inside = false;
    list.split(move |character| {
        is_inside = matches!(character, '{' | '$') || (is_inside && character != '}');
        character == ',' && !is_inside
    })
}
