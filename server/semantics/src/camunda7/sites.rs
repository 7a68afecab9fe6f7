//! The values that Camunda 7 reads as JUEL, and its scripts in JUEL or FEEL.

use bpmn_expr::Language;
use bpmn_model::{Attribute, Element, Kind, Namespace};

use super::{
    camunda, code_attribute, has_form, has_priority, in_effect, is_external, is_injected, is_mapped, is_read, is_set,
    passes_variables, starts_with_expression, time_of,
};
use crate::sites::{Expects, Marking, Phase, Usage};

const JUEL: Usage = Usage::of(Language::Juel);

pub(super) fn attribute_usage(holder: Element<'_>, attribute: Attribute<'_>) -> Option<Usage> {
    let name = attribute.local_name();
    let usage = match attribute.namespace().vocabulary() {
        Namespace::None => plain_attribute_usage(holder, attribute),
        Namespace::Camunda if is_known(holder, name) => vendor_attribute_usage(holder, attribute),
        // Flowable has the same names, which the engine passes over.
        Namespace::Flowable => vendor_attribute_usage(holder, attribute).map(|usage| usage.parsed_if(false)),
        _ => None,
    };
    usage.map(|usage| usage.during(phase_of(holder)))
}

/// When the values of `holder` are evaluated, here and in Flowable.
pub(crate) fn phase_of(holder: Element<'_>) -> Phase {
    use Kind::*;
    let parts = std::iter::once(holder).chain(holder.ancestors()).take_while(|part| !part.is(FlowElement));
    let phase = |part: Element<'_>| match part.kind() {
        CamundaOutputParameter | CamundaOut | CompletionCondition | CamundaErrorEventDefinition => Some(Phase::Leaving),
        FlowableOut | FlowableExternalWorkerOutParameter | FlowableVariableAggregation => Some(Phase::Leaving),
        kind if kind.is(ExecutionListener) && part.value("event") == Some("end") => Some(Phase::Leaving),
        kind if kind.is(TaskListener) && part.value("event") == Some("complete") => Some(Phase::Leaving),
        CamundaInputOutput if part.extension_host().is_some() => Some(Phase::Entering),
        MultiInstanceLoopCharacteristics => Some(Phase::Repeating),
        _ => None,
    };
    parts.filter_map(phase).next().unwrap_or(Phase::Working)
}

fn is_known(holder: Element<'_>, name: &str) -> bool {
    holder.kind().vendor_attributes(Namespace::Camunda).any(|spec| spec.name == name)
}

fn plain_attribute_usage(holder: Element<'_>, attribute: Attribute<'_>) -> Option<Usage> {
    use Kind::*;
    Some(match (holder.kind(), attribute.name()) {
        (Message | Signal | UserTask, "name") | (CallActivity, "calledElement") => JUEL,
        (CamundaExecutionListener | CamundaTaskListener, name @ ("expression" | "delegateExpression")) => {
            JUEL.parsed_if(code_attribute(holder) == Some(name))
        }
        (CamundaField, "expression") => JUEL.parsed_if(is_injected(holder)),
        (CamundaIn | CamundaOut, "sourceExpression") | (CamundaIn, "businessKey") => {
            JUEL.parsed_if(holder.extension_host().is_some_and(|host| passes_variables(host, holder)))
        }
        (CamundaEntry, "key") => JUEL.parsed_if(is_mapped(holder)),
        (CamundaErrorEventDefinition, "expression") => {
            JUEL.parsed_if(holder.value("errorRef").and(holder.extension_host()).is_some_and(is_external))
        }
        (CamundaFormField, "label" | "defaultValue") | (CamundaFormProperty, "expression" | "default") => {
            JUEL.parsed_if(has_form(holder.owner()))
        }
        (CamundaConstraint, "config") if holder.value("name") == Some("validator") => {
            JUEL.parsed_if(has_form(holder.owner()))
        }
        (CamundaScript, "resource") if starts_with_expression(attribute.as_str()) => JUEL,
        _ => return None,
    })
}

fn vendor_attribute_usage(holder: Element<'_>, attribute: Attribute<'_>) -> Option<Usage> {
    let is_in_effect = |name| in_effect(holder).is_some_and(|found| found.local_name() == name);
    Some(match attribute.local_name() {
        "candidateUsers" | "candidateGroups" | "candidateStarterUsers" | "candidateStarterGroups" => {
            JUEL.marked(Marking::List)
        }
        "assignee" | "dueDate" | "followUpDate" | "priority" | "collection" | "errorMessage" => JUEL,
        "caseRef" | "caseVersion" | "caseTenantId" => JUEL,
        "calledElementVersion" | "calledElementVersionTag" | "calledElementTenantId" => JUEL,
        "variableMappingDelegateExpression" => JUEL,
        "decisionRef" | "decisionRefVersion" | "decisionRefVersionTag" | "decisionRefTenantId" => {
            JUEL.parsed_if(is_in_effect("decisionRef"))
        }
        name @ ("expression" | "delegateExpression") => {
            JUEL.parsed_if(is_in_effect(name) && !holder.owner().is(Kind::CatchEvent))
        }
        "formKey" | "formRef" | "formRefVersion" => JUEL.parsed_if(has_form(holder.owner())),
        "topic" => JUEL.parsed_if(is_external(holder)),
        "resource" if starts_with_expression(attribute.as_str()) => JUEL,
        name @ ("jobPriority" | "taskPriority") => JUEL.parsed_if(has_priority(holder, name)),
        _ => return None,
    })
}

pub(super) fn text_usage(holder: Element<'_>) -> Option<Usage> {
    use Kind::*;
    if holder.children().next().is_some() {
        return None;
    }
    let parent = holder.parent()?;
    let usage = match holder.kind() {
        ConditionExpression | Condition => {
            holder.value("language").map_or(Some(JUEL), |it| script_usage(holder, it))?.parsed_if(is_read(holder))
        }
        Script => script_usage(holder, parent.value("scriptFormat").unwrap_or("juel"))?
            .parsed_if(camunda(parent, "resource").is_none()),
        CamundaScript => script_usage(holder, holder.value("scriptFormat").unwrap_or_default())?,
        TimeDate | TimeCycle | TimeDuration => JUEL.parsed_if(time_of(parent) == Some(holder)),
        Documentation if parent.is(UserTask) => JUEL,
        LoopCardinality | CompletionCondition => JUEL,
        LoopCondition => JUEL.parsed_if(false),
        CamundaInputParameter | CamundaOutputParameter | CamundaEntry | CamundaValue => {
            JUEL.parsed_if(is_mapped(holder))
        }
        CamundaExpression => JUEL.parsed_if(parent.is(CamundaField) && is_injected(parent)),
        CamundaFailedJobRetryTimeCycle if starts_with_expression(holder.text().as_str()) => {
            JUEL.parsed_if(holder.extension_host().is_some_and(makes_jobs))
        }
        FormalExpression if holder.owner().is(UserTask) => match parent.parent()?.kind() {
            PotentialOwner => JUEL.marked(Marking::List),
            role => JUEL.parsed_if(role == HumanPerformer),
        },
        _ => return None,
    };
    let is_condition = matches!(holder.kind(), ConditionExpression | Condition | CompletionCondition);
    Some(usage.during(phase_of(holder)).giving(if is_condition { Expects::Boolean } else { Expects::Anything }))
}

fn script_usage(script: Element<'_>, language: &str) -> Option<Usage> {
    if language.eq_ignore_ascii_case("juel") {
        Some(JUEL.when_run())
    } else if starts_with_expression(script.text().as_str()) {
        // The expression yields the source of the script.
        Some(JUEL)
    } else {
        language.eq_ignore_ascii_case("feel").then_some(Usage::of(Language::Feel).marked(Marking::Script).when_run())
    }
}

fn makes_jobs(node: Element<'_>) -> bool {
    ["async", "asyncBefore", "asyncAfter"].iter().any(|flag| is_set(node, flag))
        || node.child(Kind::TimerEventDefinition).is_some()
}
