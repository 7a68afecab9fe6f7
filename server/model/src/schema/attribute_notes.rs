//! What attributes are for, in a sentence each. One whose name says it all has none.

use super::Kind::{self, *};

impl Kind {
    /// What the attribute of this local name means on this kind, whichever vendor adds it.
    pub fn attribute_documentation(self, name: &str) -> Option<&'static str> {
        NOTES
            .iter()
            .find(|&&(host, attribute, _)| attribute == name && (host == Unknown || self.is(host)))
            .map(|note| note.2)
    }
}

/// Stands for any kind. The first match wins, so these rows come last.
const ANY: Kind = Unknown;

#[rustfmt::skip]
static NOTES: &[(Kind, &str, &str)] = &[
    (Definitions, "targetNamespace", "The namespace under which other files import this one. Any URI will do."),
    (Definitions, "executionPlatform", "The engine that the file is for: `Camunda Platform` is 7, `Camunda Cloud` is 8."),
    (Definitions, "executionPlatformVersion", "The engine version that the file is for. Engines ignore it."),
    (Process, "id", "The key by which the process is started and called. A deployment with the same key is a new version."),
    (Process, "isExecutable", "Whether an engine deploys the process."),
    (Process, "historyTimeToLive", "How many days the history of a finished instance is kept, such as `30` or `P30D`."),
    (Process, "versionTag", "A name for this version of the process, which callers can bind to."),
    (Process, "isStartableInTasklist", "Whether Tasklist offers to start the process."),
    (Participant, "processRef", "The process that the pool shows."),
    (BoundaryEvent, "attachedToRef", "The activity whose border the event sits on."),
    (BoundaryEvent, "cancelActivity", "Whether the event stops its activity. True if left out."),
    (StartEvent, "isInterrupting", "Whether this start of an event sub-process stops the scope around it. True if left out."),
    (StartEvent, "initiator", "The variable that gets the id of the user who starts the process."),
    (SubProcess, "triggeredByEvent", "Makes it an event sub-process, which no flow enters or leaves."),
    (Activity, "isForCompensation", "Makes it a compensation handler, which runs only to undo another activity."),
    (FlowNode, "default", "The flow that is taken if no other flow's condition is true."),
    (FlowElement, "name", "The label in the diagram."),
    (Message, "name", "What senders and receivers are matched by, also across files."),
    (Signal, "name", "What throwing and catching events are matched by, also across files."),
    (Error, "errorCode", "What throwing and catching events are matched by."),
    (Escalation, "escalationCode", "What throwing and catching events are matched by."),
    (LinkEventDefinition, "name", "Pairs a throwing link with the catching one in the same scope."),
    (CompensateEventDefinition, "activityRef", "The one activity to compensate. If left out, all of the scope are."),
    (CallActivity, "calledElement", "The id of the process to start, in this file or another."),
    (ScriptTask, "scriptFormat", "The language of the script, such as `groovy` or `javascript`."),
    (MultiInstanceLoopCharacteristics, "isSequential", "Whether the instances run one after another."),
    (MultiInstanceLoopCharacteristics, "collection", "The variable or expression that gives the items."),
    (MultiInstanceLoopCharacteristics, "elementVariable", "The local variable that holds each instance's item."),
    (BusinessRuleTask, "decisionRef", "The id of the DMN decision to evaluate."),
    (BusinessRuleTask, "mapDecisionResult", "The form in which the decision's result is stored. `resultList` if left out."),
    (Shape, "isExpanded", "Whether a sub-process shows its content."),
    (Shape, "isMarkerVisible", "Whether an exclusive gateway is drawn with its X."),
    (Shape, "isHorizontal", "Whether a pool or lane runs from left to right."),
    (ZeebeCalledElement, "processId", "The id of the process to start, or FEEL after `=`."),
    (ZeebeCalledElement, "propagateAllChildVariables", "Whether all variables of the called process are copied back at its end."),
    (ZeebeCalledElement, "propagateAllParentVariables", "Whether all variables are copied into the called process."),
    (ZeebeCalledDecision, "decisionId", "The id of the DMN decision to evaluate, or FEEL after `=`."),
    (ZeebeTaskDefinition, "type", "The job type that workers subscribe to."),
    (ZeebeFormDefinition, "formId", "The id of a deployed Camunda form."),
    (ZeebeInput, "source", "The value: FEEL after `=`, else a fixed string."),
    (ZeebeOutput, "source", "The value, as FEEL after `=`."),
    (CamundaVariableMapping, "source", "The variable to copy."),
    (CamundaVariableMapping, "variables", "`all` copies every variable."),
    (CamundaVariableMapping, "target", "The variable to set."),
    (ZeebeInput, "target", "The local variable to set."),
    (ZeebeOutput, "target", "The variable to set."),
    (FlowNode, "type", "`external` hands the work to the workers of a topic."),
    (ANY, "id", "Names the element in references. No two in a file may be the same."),
    (ANY, "sourceRef", "Where the line starts."),
    (ANY, "targetRef", "Where the line ends."),
    (ANY, "bpmnElement", "The element that is drawn."),
    (ANY, "asyncBefore", "Commits before the element runs, and lets a job go on from there."),
    (ANY, "asyncAfter", "Commits after the element has run, and lets a job go on from there."),
    (ANY, "exclusive", "Whether the job waits for other jobs of the same instance. True if left out."),
    (ANY, "topic", "What external task workers subscribe to."),
    (ANY, "class", "The Java class to run, with its package."),
    (ANY, "delegateExpression", "An expression that gives the bean to run, such as `${billing}`."),
    (ANY, "resultVariable", "The variable that gets the result."),
    (ANY, "retries", "How often a failing job is tried before an incident is raised."),
    (ANY, "correlationKey", "FEEL for the value that a message must carry to reach this instance."),
    (ANY, "inputCollection", "FEEL for the list of items."),
    (ANY, "inputElement", "The local variable that holds each instance's item."),
    (ANY, "outputCollection", "The variable that collects the results."),
    (ANY, "outputElement", "FEEL for each instance's result."),
    (ANY, "bindingType", "Which version is used: the latest, the one deployed with this file, or the one with a version tag."),
    (ANY, "assignee", "The user who does the task."),
    (ANY, "candidateUsers", "The users who may claim the task, with commas between them."),
    (ANY, "candidateGroups", "The groups that may claim the task, with commas between them."),
    (ANY, "formRef", "The id of a deployed Camunda form."),
    (ANY, "formKey", "Tells the task list where to find the form."),
];
