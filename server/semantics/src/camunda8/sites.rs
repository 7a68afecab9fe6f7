//! The values that Camunda 8 reads as FEEL.

use bpmn_expr::Language;
use bpmn_model::{Attribute, Element, Kind, Namespace};

use crate::sites::{Expects, Marking, Phase, Usage};

const OPTIONAL: Usage = Usage::of(Language::Feel);
const TEXT: Usage = OPTIONAL.giving(Expects::Text);
const REQUIRED: Usage = OPTIONAL.marked(Marking::Required);

pub(super) fn attribute_usage(holder: Element<'_>, attribute: Attribute<'_>) -> Option<Usage> {
    use Kind::*;
    if attribute.namespace() != Namespace::None {
        return None;
    }
    Some(match (holder.kind(), attribute.name()) {
        (ZeebeInput, "source") => OPTIONAL.during(Phase::Entering),
        (ZeebeOutput, "source") => REQUIRED.during(Phase::Leaving),
        (ZeebeScript, "expression") | (ZeebeSubscription, "correlationKey") => REQUIRED,
        (ZeebeLoopCharacteristics, "inputCollection") => REQUIRED.during(Phase::Repeating).giving(Expects::List),
        (ZeebeAdHoc, "activeElementsCollection") => REQUIRED.giving(Expects::List),
        (ZeebeLoopCharacteristics | ZeebeAdHoc, "outputElement") => REQUIRED.during(Phase::Leaving),
        (ZeebeTaskDefinition | ZeebeExecutionListener | ZeebeTaskListener, "type") => TEXT,
        (ZeebeTaskDefinition | ZeebeExecutionListener | ZeebeTaskListener, "retries") => {
            OPTIONAL.giving(Expects::Number)
        }
        (ZeebeHeader, "value") if matches!(holder.value("key"), Some("resultExpression" | "errorExpression")) => {
            OPTIONAL.when_run().during(Phase::Elsewhere)
        }
        (ZeebeCalledElement, "processId" | "businessId") | (ZeebeCalledDecision, "decisionId" | "versionTag") => TEXT,
        (ZeebeAssignmentDefinition, "assignee") => OPTIONAL,
        (ZeebeAssignmentDefinition, "candidateGroups" | "candidateUsers") => OPTIONAL.giving(Expects::List),
        (ZeebeTaskSchedule, "dueDate" | "followUpDate") => OPTIONAL,
        (ZeebePriorityDefinition | ZeebeJobPriorityDefinition, "priority") => OPTIONAL.giving(Expects::Number),
        (ZeebeFormDefinition, "externalReference") => OPTIONAL,
        (ZeebePublishMessage, "correlationKey" | "messageId" | "timeToLive") => OPTIONAL.parsed_if(false),
        (Message | Signal, "name") => TEXT,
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
    let completion = OPTIONAL.during(Phase::Leaving).giving(Expects::Boolean);
    let is_ad_hoc = || holder.parent().is_some_and(|parent| parent.is(AdHocSubProcess));
    Some(match holder.kind() {
        ConditionExpression | Condition => REQUIRED.giving(Expects::Boolean),
        CompletionCondition if is_ad_hoc() && !holder.text().trimmed().is_empty() => {
            completion.marked(Marking::Required)
        }
        CompletionCondition => completion,
        TimeDate | TimeDuration | TimeCycle => OPTIONAL,
        _ => return None,
    })
}
