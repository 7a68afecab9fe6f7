//! The values that Camunda 8 reads as FEEL.

use bpmn_expr::Language;
use bpmn_model::{Attribute, Element, Kind, Namespace};

use crate::sites::{Marking, Usage};

const OPTIONAL: Usage = Usage::of(Language::Feel);
const REQUIRED: Usage = OPTIONAL.marked(Marking::Required);

pub(super) fn attribute_usage(holder: Element<'_>, attribute: Attribute<'_>) -> Option<Usage> {
    use Kind::*;
    if attribute.namespace() != Namespace::None {
        return None;
    }
    Some(match (holder.kind(), attribute.name()) {
        (ZeebeInput, "source") => OPTIONAL,
        (ZeebeOutput, "source") | (ZeebeScript, "expression") | (ZeebeSubscription, "correlationKey") => REQUIRED,
        (ZeebeLoopCharacteristics, "inputCollection") | (ZeebeAdHoc, "activeElementsCollection") => REQUIRED,
        (ZeebeLoopCharacteristics | ZeebeAdHoc, "outputElement") => REQUIRED,
        (ZeebeTaskDefinition | ZeebeExecutionListener | ZeebeTaskListener, "type" | "retries") => OPTIONAL,
        (ZeebeCalledElement, "processId" | "businessId") | (ZeebeCalledDecision, "decisionId" | "versionTag") => {
            OPTIONAL
        }
        (ZeebeAssignmentDefinition, "assignee" | "candidateGroups" | "candidateUsers") => OPTIONAL,
        (ZeebeTaskSchedule, "dueDate" | "followUpDate") => OPTIONAL,
        (ZeebePriorityDefinition | ZeebeJobPriorityDefinition, "priority") => OPTIONAL,
        (ZeebeFormDefinition, "externalReference") => OPTIONAL,
        (ZeebePublishMessage, "correlationKey" | "messageId" | "timeToLive") => OPTIONAL.parsed_if(false),
        (Message | Signal, "name") => OPTIONAL,
        // A code is parsed at deployment only if an executable process refers to it.
        (Error, "errorCode") | (Escalation, "escalationCode") => {
            let is_used = holder.referrers().any(|user| user.holder().is_executable());
            if is_used { OPTIONAL } else { OPTIONAL.when_run() }
        }
        _ => return None,
    })
}

pub(super) fn text_usage(holder: Element<'_>) -> Option<Usage> {
    use Kind::*;
    let is_ad_hoc = || holder.parent().is_some_and(|parent| parent.is(AdHocSubProcess));
    Some(match holder.kind() {
        ConditionExpression | Condition => REQUIRED,
        CompletionCondition if is_ad_hoc() && !holder.text().trimmed().is_empty() => REQUIRED,
        CompletionCondition | TimeDate | TimeDuration | TimeCycle => OPTIONAL,
        _ => return None,
    })
}
