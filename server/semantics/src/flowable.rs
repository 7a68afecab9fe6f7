//! Flowable, and Activiti, which it was forked from.

mod functions;
mod sites;
mod variables;

use bpmn_expr::Language;
use bpmn_expr::timer::Dialect;
use bpmn_model::{Attribute, Element, FlowNode, Kind, Namespace, Signature, Version};

use crate::{Engine, Spelling};

pub static FLOWABLE: Engine = Engine {
    name: "flowable",
    long_name: "flowable",
    title: "Flowable",
    description: "Flowable",
    signature: Signature { platform: "", namespaces: &[Namespace::Flowable] },
    namespace: Namespace::Flowable,
    reads: &[Namespace::Flowable, Namespace::Activiti, Namespace::Camunda],
    is_variant: false,
    reads_only_extensions: false,
    // No rule depends on its version, and its numbers would be taken for Camunda's.
    majors: &[],
    current_version: Version::new(8, 0),
    language: Language::Juel,
    has_lambdas: true,
    functions: functions::ALL,
    timers: Dialect::Camunda7,
    has_quartz_cron: true,
    has_weeks: false,
    refuses_lone_conditions: true,
    uncaught_error: "fails the instance",
    unsupported: &[Kind::LinkEventDefinition],
    awaits_receive_tasks: false,
    reconsiders_inclusive_joins: true,
    called_process: Spelling::Attribute(Namespace::None, "calledElement"),
    called_decision: Spelling::Elsewhere(
        "Make it a service task with `flowable:type` set to `dmn`, and a `flowable:field` named `decisionTableReferenceKey`",
    ),
    user_task_mark: None,
    process_defaults: &[],
    is_deployed,
    attribute_usage: sites::attribute_usage,
    text_usage: sites::text_usage,
    collect_variables: variables::collect,
    start_of_call: initial_start,
};

pub static ACTIVITI: Engine = Engine {
    long_name: "activiti",
    title: "Activiti",
    description: "Activiti 7, with the rules of Flowable",
    reads: &[Namespace::Activiti],
    is_variant: true,
    has_lambdas: false,
    functions: &[],
    ..FLOWABLE
};

/// Whether the engine makes it ready to run. A process is executable unless it says otherwise. The engine validates
/// the others too, but parses none of their expressions.
pub fn is_deployed(element: Element<'_>) -> bool {
    element.process().is_none_or(|process| process.value("isExecutable").is_none_or(|flag| flag == "true"))
}

/// The engine's attribute of this name, unless it is empty.
pub fn setting<'m>(element: Element<'m>, name: &str) -> Option<Attribute<'m>> {
    FLOWABLE.attribute(element, name).filter(|found| !found.as_str().is_empty())
}

pub fn is_set(element: Element<'_>, flag: &str) -> bool {
    setting(element, flag).is_some_and(|flag| flag.as_str().eq_ignore_ascii_case("true"))
}

/// An attribute of one of its extension elements, unless it is empty. The engine takes it with any prefix or none.
pub fn detail<'m>(extension: Element<'m>, name: &str) -> Option<Attribute<'m>> {
    extension.attributes().find(|found| found.local_name() == name).filter(|found| !found.as_str().is_empty())
}

/// Of the attributes that name the code of a service task or a listener, the one that wins.
pub fn code_of(holder: Element<'_>) -> Option<Attribute<'_>> {
    let written = |name| if holder.is_foreign() { detail(holder, name) } else { setting(holder, name) };
    let is_read = |name: &&str| *name != "expression" || !holder.is(Kind::FlowableEventListener);
    ["class", "expression", "delegateExpression"].into_iter().filter(is_read).find_map(written)
}

/// The `flowable:type` of a task. It overrules the task's code.
pub fn task_type(task: Element<'_>) -> Option<&str> {
    setting(task, "type").map(|found| if found.as_str() == "external" { "external-worker" } else { found.as_str() })
}

pub fn is_external(task: Element<'_>) -> bool {
    task.is(Kind::ServiceTask) && task_type(task) == Some("external-worker")
}

/// The field of this name among the extensions of a task.
pub fn field<'m>(task: Element<'m>, name: &str) -> Option<Element<'m>> {
    task.extensions().find(|found| found.is(Kind::InjectedField) && found.value("name") == Some(name))
}

/// The fixed text of a field.
pub fn field_text(field: Element<'_>) -> Option<bpmn_model::Value<'_>> {
    let attribute = field.attribute("stringValue").map(|found| found.value()).filter(|it| !it.as_str().is_empty());
    attribute.or_else(|| Some(field.child(Kind::FieldString)?.text())).filter(|text| !text.as_str().is_empty())
}

/// The definitions of an event that the engine knows, in order. It has no links, and follows no `eventDefinitionRef`.
pub fn definitions(event: FlowNode<'_>) -> impl Iterator<Item = Element<'_>> + Clone {
    let listeners = event.extensions().filter(|found| found.is(Kind::FlowableVariableListenerEventDefinition));
    let is_known = move |definition: &Element<'_>| match definition.kind() {
        Kind::LinkEventDefinition => false,
        Kind::TerminateEventDefinition => event.is(Kind::EndEvent),
        _ => true,
    };
    listeners.chain(event.children_of(Kind::EventDefinition).filter(is_known))
}

/// What an event acts on: its first definition, or else its event of the registry.
pub fn trigger(event: FlowNode<'_>) -> Option<Element<'_>> {
    definitions(event)
        .next()
        .or_else(|| event.extension(Kind::FlowableEventType).filter(|_| event.is(Kind::CatchEvent)))
}

/// The last start without a trigger, or else the first start.
fn initial_start(process: Element<'_>) -> Option<FlowNode<'_>> {
    let mut starts = process.nodes().filter(|node| node.is(Kind::StartEvent));
    starts.clone().filter(|&start| trigger(start).is_none()).last().or_else(|| starts.next())
}
