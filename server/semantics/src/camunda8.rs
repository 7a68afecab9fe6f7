//! Camunda 8.

mod sites;
mod variables;

use bpmn_expr::Language;
use bpmn_expr::timer::Dialect;
use bpmn_model::{Attribute, Element, FlowNode, Kind, Namespace, Signature, Version};

use crate::{Engine, Spelling};

pub static CAMUNDA_8: Engine = Engine {
    name: "c8",
    long_name: "camunda8",
    title: "Camunda 8",
    description: "Camunda 8",
    signature: Signature { platform: "Camunda Cloud", namespaces: &[Namespace::Zeebe] },
    namespace: Namespace::Zeebe,
    reads: &[Namespace::Zeebe],
    is_variant: false,
    reads_only_extensions: true,
    // It was Zeebe 0.x and 1.x before it became 8.0.
    majors: &[0, 1, 8],
    current_version: Version::new(8, 9),
    language: Language::Feel,
    has_lambdas: false,
    functions: &[],
    timers: Dialect::Camunda8,
    has_quartz_cron: false,
    has_weeks: true,
    refuses_lone_conditions: false,
    uncaught_error: "raises an incident",
    unsupported: &[Kind::Transaction, Kind::ComplexGateway, Kind::CancelEventDefinition],
    awaits_receive_tasks: false,
    reconsiders_inclusive_joins: true,
    called_process: Spelling::Extension(Kind::ZeebeCalledElement, "processId"),
    called_decision: Spelling::Extension(Kind::ZeebeCalledDecision, "decisionId"),
    user_task_mark: Some(Kind::ZeebeUserTask),
    process_defaults: &[],
    is_deployed,
    attribute_usage: sites::attribute_usage,
    text_usage: sites::text_usage,
    collect_variables: variables::collect,
    start_of_call: initial_start,
};

/// The engine validates all but what lies in a process that is not executable.
pub fn is_deployed(element: Element<'_>) -> bool {
    element.process().is_none_or(Element::is_executable)
}

/// Whether the node must say what runs it.
pub fn needs_implementation(node: FlowNode<'_>) -> bool {
    matches!(node.kind(), Kind::ServiceTask | Kind::ScriptTask | Kind::BusinessRuleTask | Kind::SendTask)
        || (node.is(Kind::ThrowEvent) && node.child(Kind::MessageEventDefinition).is_some())
}

/// The implementation that the engine carries out itself. The other kind is a `zeebe:taskDefinition`, for a worker.
pub fn built_in_implementation(node: FlowNode<'_>) -> Option<Element<'_>> {
    match node.kind() {
        Kind::ScriptTask => node.extension(Kind::ZeebeScript),
        Kind::BusinessRuleTask => node.extension(Kind::ZeebeCalledDecision),
        Kind::SendTask => node.extension(Kind::ZeebePublishMessage),
        _ => node.child(Kind::MessageEventDefinition)?.extension(Kind::ZeebePublishMessage),
    }
}

/// Whether `host` can have an execution listener for `start`, or for `end`.
pub fn takes_listener(host: Element<'_>, event: &str) -> bool {
    match (host.kind(), host.cast().and_then(FlowNode::trigger), event) {
        (Kind::BoundaryEvent, Some(Kind::CompensateEventDefinition), _) => false,
        (Kind::StartEvent | Kind::BoundaryEvent, _, "start")
        | (Kind::EndEvent, Some(Kind::ErrorEventDefinition), "end") => false,
        (kind, _, "end") if kind.is(Kind::Gateway) => false,
        (kind, ..) => kind.is(Kind::FlowNode) || kind == Kind::Process,
    }
}

/// The child of a timer that the engine reads.
pub fn time_of(timer: Element<'_>) -> Option<Element<'_>> {
    timer.children().find(|child| matches!(child.kind(), Kind::TimeDate | Kind::TimeDuration | Kind::TimeCycle))
}

/// The value of the `zeebe:property` of this name.
pub fn property<'m>(host: Element<'m>, name: &str) -> Option<Attribute<'m>> {
    let mut all = host.extensions().filter(|list| list.is(Kind::ZeebeProperties)).flat_map(Element::children);
    all.find(|property| property.value("name") == Some(name))?.attribute("value")
}

/// Whether a connector runs this node. It then reads the headers `resultVariable`, `resultExpression` and
/// `errorExpression`, which its template leaves empty until they are needed.
pub fn is_connector(node: Element<'_>) -> bool {
    let job_type = node.extension(Kind::ZeebeTaskDefinition).and_then(|job| job.value("type"));
    node.vendor_attribute(Namespace::Zeebe, "modelerTemplate").is_some()
        || job_type.is_some_and(|name| name.starts_with("io.camunda"))
}

/// Whether this is an ad-hoc sub-process whose activities an AI agent calls as its tools.
pub fn holds_tools(scope: Element<'_>) -> bool {
    let job_type = scope.extension(Kind::ZeebeTaskDefinition).and_then(|job| job.value("type"));
    let template = scope.vendor_attribute(Namespace::Zeebe, "modelerTemplate");
    scope.is(Kind::AdHocSubProcess)
        && (job_type.is_some_and(|name| name.starts_with("io.camunda.agenticai:aiagent-job-worker:"))
            || template.is_some_and(|id| id.as_str().starts_with("io.camunda.connectors.agenticai.aiagent.jobworker"))
            || property(scope, "io.camunda.agenticai.toolContainer").is_some_and(|flag| flag.as_str() == "true")
            || scope.extension(Kind::ZeebeAgentDefinition).is_some())
}

/// Whether an ad-hoc sub-process can activate this node: it lies directly in one, and no flow leads to it.
pub fn is_ad_hoc_entry(node: FlowNode<'_>) -> bool {
    node.parent().is_some_and(|scope| scope.is(Kind::AdHocSubProcess))
        && node.incoming().len() == 0
        && !node.is(Kind::BoundaryEvent)
        && !node.is_event_sub_process()
}

/// The start event without a trigger.
fn initial_start(process: Element<'_>) -> Option<FlowNode<'_>> {
    process.nodes().find(|node| node.is(Kind::StartEvent) && node.trigger().is_none())
}
