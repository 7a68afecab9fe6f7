//! What is newer than the engine.

use bpmn_model::{Element, FlowNode, Kind, Namespace, Version};
use bpmn_semantics::camunda8::property;
use bpmn_semantics::events::subject;

use super::{as_feel, refused_if};
use crate::context::Context;
use crate::rules::deployment::filled;

rules! {
    /// Finds an element or feature that is newer than the engine.
    ///
    /// The version comes from the settings, or else from the file. Engines ignore what the file states and it is often
    /// stale, so a finding is an error only if you set the version, and the engine refuses the element. All uses of one
    /// feature are one finding.
    VERSION = "c8/version", Warning,
    wrong: r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:modeler="http://camunda.org/schema/modeler/1.0"
    targetNamespace="urn:sample" modeler:executionPlatform="Camunda Cloud" modeler:executionPlatformVersion="8.6.0">
  <process id="Claim" isExecutable="true"><adHocSubProcess id="Investigate"><task id="Call"/></adHocSubProcess></process>
</definitions>"#,
    right: r#"<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:modeler="http://camunda.org/schema/modeler/1.0"
    targetNamespace="urn:sample" modeler:executionPlatform="Camunda Cloud" modeler:executionPlatformVersion="8.7.0">
  <process id="Claim" isExecutable="true"><adHocSubProcess id="Investigate"><task id="Call"/></adHocSubProcess></process>
</definitions>"#;
}

/// The version that brought it, its name in the plural, the kind of element that shows it, and a test of that element.
type Feature = ((u32, u32), &'static str, Kind, fn(Element<'_>) -> bool);

/// Older engines refuse these.
#[rustfmt::skip]
static ELEMENTS: &[Feature] = &[
    ((1, 1), "Script tasks", Kind::ScriptTask, any),
    ((1, 1), "Send tasks", Kind::SendTask, any),
    ((1, 1), "Business rule tasks", Kind::BusinessRuleTask, any),
    ((1, 1), "Manual tasks", Kind::ManualTask, any),
    ((1, 1), "Intermediate throw events", Kind::IntermediateThrowEvent, |event| event.child(Kind::EventDefinition).is_none()),
    ((1, 2), "Message throw events", Kind::MessageEventDefinition, |definition| is_in(definition, Kind::ThrowEvent)),
    ((1, 3), "Called decisions", Kind::ZeebeCalledDecision, any),
    ((8, 1), "Inclusive gateways", Kind::InclusiveGateway, |gateway| !joins(gateway)),
    ((8, 1), "Terminate end events", Kind::TerminateEventDefinition, any),
    ((8, 1), "Cron timers", Kind::TimeCycle, |cycle| cycle.text().trimmed().starts_with(|c| c != 'R' && c != '=')),
    ((8, 2), "Undefined tasks", Kind::Task, |task| task.kind() == Kind::Task),
    ((8, 2), "Link events", Kind::LinkEventDefinition, any),
    ((8, 2), "Escalation events", Kind::EscalationEventDefinition, any),
    ((8, 2), "Signal start events", Kind::SignalEventDefinition, is_on_process_start),
    ((8, 2), "FEEL script tasks", Kind::ZeebeScript, any),
    ((8, 2), "Events that catch all errors", Kind::ErrorEventDefinition, |catch| is_in(catch, Kind::CatchEvent) && subject(catch).is_none()),
    ((8, 2), "Conditions on default flows", Kind::ConditionExpression, |condition| condition.parent().and_then(Element::cast).is_some_and(bpmn_model::SequenceFlow::is_default)),
    ((8, 3), "Signal events inside a process", Kind::SignalEventDefinition, |definition| !is_on_process_start(definition)),
    ((8, 3), "Dates on catch and boundary timers", Kind::TimeDate, |date| date.parent().is_some_and(|timer| !is_in(timer, Kind::StartEvent))),
    ((8, 5), "Compensation events", Kind::CompensateEventDefinition, any),
    ((8, 6), "Joining inclusive gateways", Kind::InclusiveGateway, joins),
    ((8, 7), "Ad-hoc sub-processes", Kind::AdHocSubProcess, any),
    ((8, 8), "Inputs without a source", Kind::ZeebeInput, |input| filled(input, "source").is_none()),
    ((8, 9), "Conditional events", Kind::ConditionalEventDefinition, any),
    ((8, 10), "`beforeAll` and `cancel` listeners", Kind::ZeebeExecutionListener, |listener| matches!(listener.value("eventType"), Some("beforeAll" | "cancel"))),
];

/// Older engines may ignore these.
#[rustfmt::skip]
static FEATURES: &[Feature] = &[
    ((8, 0), "Element templates", Kind::FlowElement, |element| element.vendor_attribute(Namespace::Zeebe, "modelerTemplate").is_some()),
    ((8, 0), "Data objects", Kind::DataObjectReference, any),
    ((8, 0), "Data stores", Kind::DataStoreReference, any),
    ((8, 1), "Extension properties", Kind::ZeebeProperties, any),
    ((8, 2), "Candidate users", Kind::ZeebeAssignmentDefinition, |assignment| filled(assignment, "candidateUsers").is_some()),
    ((8, 2), "Due and follow-up dates", Kind::ZeebeTaskSchedule, any),
    ((8, 2), "Expressions as error codes", Kind::ErrorEventDefinition, |throw| subject(throw).and_then(|error| as_feel(error.value("errorCode")?)).is_some()),
    ((8, 2), "Calls that hold back the parent's variables", Kind::ZeebeCalledElement, |call| call.flag("propagateAllParentVariables") == Some(false)),
    ((8, 3), "Start forms", Kind::ZeebeFormDefinition, |form| is_hosted_by(form, Kind::StartEvent)),
    ((8, 4), "Forms linked by id", Kind::ZeebeFormDefinition, |form| filled(form, "formId").is_some()),
    ((8, 4), "Collapsed sub-processes", Kind::SubProcess, |scope| scope.referrers_as("bpmnElement").any(|shape| shape.is(Kind::Shape) && shape.flag("isExpanded") != Some(true))),
    ((8, 5), "Camunda user tasks", Kind::ZeebeUserTask, any),
    ((8, 6), "Execution listeners", Kind::ZeebeExecutionListener, any),
    ((8, 6), "Bindings of processes", Kind::ZeebeCalledElement, is_bound),
    ((8, 6), "Bindings of decisions", Kind::ZeebeCalledDecision, is_bound),
    ((8, 6), "Bindings of forms", Kind::ZeebeFormDefinition, is_bound),
    ((8, 6), "Version tags", Kind::ZeebeVersionTag, any),
    ((8, 6), "Task priorities", Kind::ZeebePriorityDefinition, any),
    ((8, 6), "Message settings of inbound connectors", Kind::ZeebeProperty, |setting| matches!(setting.value("name"), Some("messageTtl" | "consumeUnmatchedEvents" | "deduplicationModeManualFlag")) && property(setting.owner(), "inbound.type").is_some()),
    ((8, 8), "Ad-hoc sub-processes that leave activities running", Kind::AdHocSubProcess, |scope| scope.flag("cancelRemainingInstances") == Some(false)),
    ((8, 8), "Task listeners", Kind::ZeebeTaskListener, any),
    ((8, 8), "Ad-hoc completion conditions", Kind::CompletionCondition, |condition| is_in(condition, Kind::AdHocSubProcess)),
    ((8, 8), "Ad-hoc outputs", Kind::ZeebeAdHoc, |ad_hoc| filled(ad_hoc, "outputCollection").is_some()),
    ((8, 8), "Job workers for ad-hoc sub-processes", Kind::ZeebeTaskDefinition, |job| is_hosted_by(job, Kind::AdHocSubProcess)),
    ((8, 10), "Headers on listeners", Kind::ZeebeTaskHeaders, |headers| is_in(headers, Kind::ZeebeExecutionListener)),
    ((8, 10), "Agent definitions", Kind::ZeebeAgentDefinition, any),
    ((8, 10), "Business ids of called processes", Kind::ZeebeCalledElement, |call| filled(call, "businessId").is_some()),
    ((8, 10), "Expressions as version tags of decisions", Kind::ZeebeCalledDecision, |call| call.value("versionTag").and_then(as_feel).is_some()),
    ((8, 10), "Job priorities", Kind::ZeebeJobPriorityDefinition, any),
];

fn check(cx: &mut Context<'_>) {
    let Some(version) = cx.profile.version else { return };
    let all = ELEMENTS.iter().map(|feature| (feature, true)).chain(FEATURES.iter().map(|feature| (feature, false)));
    for (&((major, minor), name, kind, test), is_refused) in all {
        let since = Version::new(major, minor);
        if since <= version {
            continue;
        }
        let mut uses = cx.model.all(kind).filter(|&element| test(element) && element.is_executable());
        let Some(first) = uses.next() else { continue };
        let source = if cx.profile.version_is_set { "the engine is" } else { "the file states" };
        let level = refused_if(is_refused && cx.profile.version_is_set);
        let report =
            cx.report(&VERSION, first, format!("{name} need Camunda {since}, but {source} {version}")).level(level);
        for other in uses {
            report.related(other.tag_range(), "This is another");
        }
    }
}

fn any(_: Element<'_>) -> bool {
    true
}

fn is_in(element: Element<'_>, kind: Kind) -> bool {
    element.parent().is_some_and(|parent| parent.is(kind))
}

fn is_hosted_by(extension: Element<'_>, kind: Kind) -> bool {
    extension.extension_host().is_some_and(|host| host.is(kind))
}

fn is_on_process_start(definition: Element<'_>) -> bool {
    definition.parent().and_then(Element::cast).is_some_and(FlowNode::starts_process)
}

fn joins(gateway: Element<'_>) -> bool {
    gateway.cast::<FlowNode<'_>>().is_some_and(|gateway| gateway.incoming().len() > 1)
}

fn is_bound(reference: Element<'_>) -> bool {
    filled(reference, "bindingType").is_some_and(|binding| binding != "latest")
}
