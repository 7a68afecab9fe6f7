//! The values that Flowable reads as JUEL. It parses most of them only when an instance gets there.

use bpmn_expr::Language;
use bpmn_model::{Attribute, Element, FlowNode, Kind, Namespace};

use super::{FLOWABLE, code_of, is_external, task_type, trigger};
use crate::camunda7::sites::phase_of;
use crate::sites::{Expects, Marking, Phase, Usage};

const AT_DEPLOYMENT: Usage = Usage::of(Language::Juel);
const WHEN_RUN: Usage = AT_DEPLOYMENT.when_run();

pub(super) fn attribute_usage(holder: Element<'_>, attribute: Attribute<'_>) -> Option<Usage> {
    let is_known = || holder.kind().vendor_attributes(Namespace::Flowable).any(|it| it.name == attribute.local_name());
    let usage = match attribute.namespace() {
        namespace if namespace == Namespace::None || holder.is_foreign() => {
            plain_attribute_usage(holder, attribute.local_name())
        }
        namespace if FLOWABLE.reads.contains(&namespace) && is_known() => vendor_attribute_usage(holder, attribute),
        _ => None,
    }?;
    // These read the event's fields or the worker's variables, and not those of the process.
    let is_outside =
        matches!(holder.kind(), Kind::FlowableEventOutParameter | Kind::FlowableExternalWorkerOutParameter)
            || (holder.is(Kind::InMapping) && holder.owner().is(Kind::CatchEvent));
    Some(usage.during(if is_outside { Phase::Elsewhere } else { phase_of(holder) }))
}

fn plain_attribute_usage(holder: Element<'_>, name: &str) -> Option<Usage> {
    use Kind::*;
    let is_code = || code_of(holder).is_some_and(|code| code.local_name() == name);
    Some(match (holder.kind(), name) {
        (UserTask, "name") | (CallActivity, "calledElement") => WHEN_RUN,
        (Signal, "name") => early_if(holder.referrers().any(|user| starts_process(user.holder()))),
        (FlowableEventListener, "delegateExpression") => AT_DEPLOYMENT.parsed_if(is_code()),
        (FlowableEventInParameter, "source") => WHEN_RUN,
        _ if !holder.is_foreign() || holder.kind() == Unknown => return None,
        (kind, "expression") if kind.is(InjectedField) => {
            field_usage(holder).parsed_if(holder.value("stringValue").is_none_or(str::is_empty))
        }
        (kind, "expression" | "default") if kind.is(FormProperty) => WHEN_RUN,
        (kind, "value") if kind.is(FlowableCorrelation) => WHEN_RUN,
        (kind, "expression" | "delegateExpression") if kind.namespace() == Namespace::Flowable || is_listener(kind) => {
            WHEN_RUN.parsed_if(is_code())
        }
        (_, "sourceExpression" | "targetExpression" | "businessKey") => WHEN_RUN,
        (_, "customPropertiesResolverExpression" | "customPropertiesResolverDelegateExpression") => WHEN_RUN,
        _ => return None,
    })
}

fn vendor_attribute_usage(holder: Element<'_>, attribute: Attribute<'_>) -> Option<Usage> {
    let name = attribute.local_name();
    let wins = FLOWABLE.attribute(holder, name).is_some_and(|found| found.range() == attribute.range());
    let has_no = |reference| holder.value(reference).is_none_or(str::is_empty);
    let usage = match name {
        "expression" | "delegateExpression" => {
            let is_code = code_of(holder).is_some_and(|code| code.local_name() == name);
            AT_DEPLOYMENT.parsed_if(is_code && task_type(holder).is_none())
        }
        "topic" => AT_DEPLOYMENT.parsed_if(is_external(holder)),
        "skipExpression" => {
            let is_built = matches!(task_type(holder), None | Some("mail" | "http" | "external-worker"));
            early_if(holder.is(Kind::ServiceTask) && is_built).giving(Expects::Boolean)
        }
        "collection" => AT_DEPLOYMENT.parsed_if(holder.child(Kind::LoopDataInputRef).is_none()),
        "candidateStarterUsers" | "candidateStarterGroups" | "ruleVariablesInput" | "rules" => {
            AT_DEPLOYMENT.marked(Marking::List)
        }
        "candidateUsers" | "candidateGroups" => WHEN_RUN.marked(Marking::List),
        "messageExpression" => early_if(starts_process(holder)).parsed_if(has_no("messageRef")),
        "signalExpression" => early_if(starts_process(holder)).parsed_if(has_no("signalRef")),
        "businessCalendarName" => early_if(starts_process(holder)),
        "assignee" | "owner" | "dueDate" | "priority" | "category" | "formKey" | "formFieldValidation" | "endDate" => {
            WHEN_RUN
        }
        "businessKey" | "processInstanceName" | "caseDefinitionKey" | "caseInstanceName" | "idVariableName" => WHEN_RUN,
        "taskIdVariableName" | "taskCompleterVariableName" => WHEN_RUN,
        _ => return None,
    };
    Some(usage.parsed_if(wins))
}

pub(super) fn text_usage(holder: Element<'_>) -> Option<Usage> {
    use Kind::*;
    if holder.children().next().is_some() {
        return None;
    }
    let parent = holder.parent()?;
    let is_juel = |language: Option<&str>| language.is_none_or(|it| it.is_empty() || it.eq_ignore_ascii_case("juel"));
    let usage = match holder.kind() {
        ConditionExpression | Condition if is_juel(holder.value("language")) => WHEN_RUN.giving(Expects::Boolean),
        CompletionCondition => WHEN_RUN.giving(Expects::Boolean),
        Script if is_juel(parent.value("scriptFormat")) => WHEN_RUN,
        TimeDate | TimeCycle | TimeDuration => early_if(starts_process(parent)),
        Documentation if parent.is(UserTask) => WHEN_RUN,
        LoopCardinality | LoopDataInputRef => AT_DEPLOYMENT,
        LoopCondition => WHEN_RUN.parsed_if(false),
        FormalExpression if holder.owner().is(UserTask) => WHEN_RUN.marked(Marking::List),
        FlowableJobCategory => early_if(holder.owner().child(TimerEventDefinition).is_some_and(starts_process)),
        FlowableEventType | FlowableTriggerEventType | FlowableChannelKey => WHEN_RUN,
        kind if kind.is(RetryCycle) => WHEN_RUN,
        kind if kind.is(InlineScript) && holder.value("language") == Some("juel") => WHEN_RUN,
        kind if kind.is(FieldExpression) && parent.is(FlowableCollection) => AT_DEPLOYMENT,
        kind if kind.is(FieldExpression) && parent.is(InjectedField) => {
            let has_no = |name| parent.value(name).is_none_or(str::is_empty);
            field_usage(parent).parsed_if(has_no("stringValue") && has_no("expression"))
        }
        _ => return None,
    };
    Some(usage.during(phase_of(holder)))
}

/// The fields of a task are parsed when its behaviour is built, and those of a listener each time it runs.
fn field_usage(field: Element<'_>) -> Usage {
    let Some(task) = field.extension_host() else { return WHEN_RUN };
    let is_delegate = code_of(task).is_some_and(|code| code.local_name() != "expression");
    match (task.kind(), task_type(task)) {
        (Kind::ServiceTask, None) => AT_DEPLOYMENT.parsed_if(is_delegate),
        (Kind::ServiceTask | Kind::SendTask, Some("mail" | "shell" | "http" | "camel")) => AT_DEPLOYMENT,
        (kind, _) => WHEN_RUN.parsed_if(kind == Kind::ServiceTask),
    }
}

fn is_listener(kind: Kind) -> bool {
    kind.is(Kind::ExecutionListener) || kind.is(Kind::TaskListener)
}

/// Whether a process starts by this event definition. The engine subscribes to that at deployment.
fn starts_process(definition: Element<'_>) -> bool {
    let start = definition.parent().and_then(Element::cast::<FlowNode<'_>>).filter(|event| event.starts_process());
    start.is_some_and(|start| trigger(start) == Some(definition) && super::is_deployed(*start))
}

fn early_if(is_parsed_at_deployment: bool) -> Usage {
    if is_parsed_at_deployment { AT_DEPLOYMENT } else { WHEN_RUN }
}
