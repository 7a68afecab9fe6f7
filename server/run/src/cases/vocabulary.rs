//! What may stand where in a test file, as data for an editor. A test holds it equal to what [`super::read`] takes.

use bpmn_model::Kind;

use self::Shape::{Any, Flag, List, Name, Number, Object, OneOf, Tagged, Text};

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Shape {
    Object(&'static [Key]),
    /// An object whose `type` says which keys it has.
    Tagged(&'static [Variant]),
    List(&'static Shape),
    OneOf(&'static [&'static str]),
    /// A string that names something in a model. The kind is that of the elements which can have it.
    Name(Named, Kind),
    Text,
    Flag,
    Number,
    /// The user's own data.
    Any,
}

/// What a string in a test file can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Named {
    Process,
    Decision,
    ElementId,
    ElementName,
    JobType,
    Message,
    Signal,
    ErrorCode,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub is_required: bool,
    /// Markdown.
    pub about: &'static str,
}

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Variant {
    pub name: &'static str,
    /// Markdown.
    pub about: &'static str,
    pub keys: &'static [Key],
}

impl Named {
    pub fn words(self) -> &'static str {
        match self {
            Self::Process => "process",
            Self::Decision => "decision",
            Self::ElementId => "element",
            Self::ElementName => "element named",
            Self::JobType => "job type",
            Self::Message => "message",
            Self::Signal => "signal",
            Self::ErrorCode => "error code",
        }
    }
}

const fn may(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, is_required: false, about }
}

const fn must(name: &'static str, shape: Shape, about: &'static str) -> Key {
    required(may(name, shape, about))
}

const fn required(key: Key) -> Key {
    Key { is_required: true, ..key }
}

const fn variant(name: &'static str, about: &'static str, keys: &'static [Key]) -> Variant {
    Variant { name, about, keys }
}

const fn any(named: Named) -> Shape {
    Name(named, Kind::BaseElement)
}

pub(super) const FILE: Shape = Object(&[must("testCases", List(&CASE), "The cases. Each has a run of its own.")]);

const CASE: Shape = Object(&[
    must("name", Text, "What the case is called in reports."),
    may("description", Text, "What the case is about."),
    must("instructions", List(&Tagged(INSTRUCTIONS)), "What to do and to assert, in order."),
]);

const PROCESS_ID: Key = may("processDefinitionId", any(Named::Process), "The id of the process.");
const DECISION_ID: Key = may("decisionDefinitionId", any(Named::Decision), "The id of the decision.");
const ELEMENT_ID: Key = may("elementId", Name(Named::ElementId, Kind::FlowNode), "The id of the element.");
const TASK_ID: Key = may("elementId", Name(Named::ElementId, Kind::UserTask), "The id of the user task.");
const TASK_NAME: Shape = Name(Named::ElementName, Kind::UserTask);
const JOB_TYPE: Key = may("jobType", any(Named::JobType), "The job's type. On Camunda 7, its topic, class or bean.");
const VARIABLES: Key = may("variables", Any, "Variables, by name.");
const EXAMPLE_DATA: Key =
    may("useExampleData", Flag, "Whether to give the element's example data, and not `variables`.");
const ERROR_CODE: Key = must("errorCode", any(Named::ErrorCode), "The code of the error.");
const ERROR_MESSAGE: Key = may("errorMessage", Text, "The message of the error.");
const MESSAGE: Key = must("name", any(Named::Message), "The name of the message.");
const CORRELATION_KEY: Key = may("correlationKey", Text, "The key that picks the instance.");
const ASSIGNEE: Key = may("assignee", Text, "Who the task is assigned to.");
const GROUPS: Key = may("candidateGroups", List(&Text), "The groups that may take the task.");
const PRIORITY: Key = may("priority", Number, "The task's priority.");
const DUE_DATE: Key = may("dueDate", Text, "When the task is due.");
const FOLLOW_UP_DATE: Key = may("followUpDate", Text, "When to follow the task up.");

const PROCESS: Shape = Object(&[required(PROCESS_ID)]);
const ELEMENT: Shape = Object(&[
    ELEMENT_ID,
    may("elementName", Name(Named::ElementName, Kind::FlowNode), "The element's name. It counts only without an id."),
]);
const DECISION: Shape = Object(&[DECISION_ID, may("decisionDefinitionName", Text, "The name of the decision.")]);
const ACTIVATIONS: Shape = List(&Object(&[required(ELEMENT_ID), VARIABLES]));
const INSTANCE: Key = must("processInstanceSelector", PROCESS, "Picks the first instance of a process.");
const JOB: Key =
    must("jobSelector", Object(&[ELEMENT_ID, JOB_TYPE, PROCESS_ID]), "Picks the oldest open job that fits.");
const TASK: Key = must(
    "userTaskSelector",
    Object(&[TASK_ID, may("taskName", TASK_NAME, "The name of the user task."), PROCESS_ID]),
    "Picks a user task.",
);

#[rustfmt::skip]
pub(super) const INSTRUCTIONS: &[Variant] = &[
    variant("CREATE_PROCESS_INSTANCE", "Starts a process.", &[
        must("processDefinitionSelector", PROCESS, "Picks the process."),
        VARIABLES,
        may("startInstructions", ACTIVATIONS, "The elements to start at, in place of the start event."),
        may("runtimeInstructions", List(&Tagged(&[
            variant("TERMINATE_PROCESS_INSTANCE", "Ends the instance after an element.", &[
                must("afterElementId", ELEMENT_ID.shape, "The id of that element."),
            ]),
        ])), "What to do while the instance runs."),
    ]),
    variant("COMPLETE_JOB", "Completes a job.", &[JOB, VARIABLES, EXAMPLE_DATA]),
    variant("COMPLETE_JOB_AD_HOC_SUB_PROCESS", "Completes the job of an ad-hoc sub-process.", &[
        JOB,
        VARIABLES,
        may("activateElements", ACTIVATIONS, "The activities to start in it."),
        may("cancelRemainingInstances", Flag, "Whether to cancel the activities that still run."),
        may("completionConditionFulfilled", Flag, "Whether the sub-process is done."),
    ]),
    variant("COMPLETE_JOB_USER_TASK_LISTENER", "Completes the job of a user task's listener.", &[
        JOB,
        may("denied", Flag, "Whether the listener denies the change."),
        may("corrections", Object(&[
            ASSIGNEE, DUE_DATE, FOLLOW_UP_DATE, GROUPS, PRIORITY,
            may("candidateUsers", List(&Text), "The users that may take the task."),
        ]), "What the listener changes in the task."),
    ]),
    variant("THROW_BPMN_ERROR_FROM_JOB", "Throws an error from a job.", &[JOB, ERROR_CODE, ERROR_MESSAGE, VARIABLES]),
    variant("COMPLETE_USER_TASK", "Completes a user task.", &[TASK, VARIABLES, EXAMPLE_DATA]),
    variant("PUBLISH_MESSAGE", "Publishes a message, which is kept until something takes it.", &[
        MESSAGE, CORRELATION_KEY, VARIABLES,
        may("timeToLive", Number, "For how many milliseconds it is kept."),
        may("messageId", Text, "A second message with this id is not published while the first is kept."),
    ]),
    variant("CORRELATE_MESSAGE", "Sends a message, and fails if nothing takes it.", &[MESSAGE, CORRELATION_KEY, VARIABLES]),
    variant("BROADCAST_SIGNAL", "Sends a signal to all that waits for it.", &[
        must("signalName", any(Named::Signal), "The name of the signal."), VARIABLES,
    ]),
    variant("EVALUATE_CONDITIONAL_START_EVENT", "Starts the processes whose condition these variables meet.", &[
        required(VARIABLES),
    ]),
    variant("EVALUATE_DECISION", "Evaluates a decision.", &[
        must("decisionDefinitionSelector", DECISION, "Picks the decision."), VARIABLES,
    ]),
    variant("UPDATE_VARIABLES", "Sets variables of an instance.", &[
        INSTANCE, may("elementSelector", ELEMENT, "Picks the element to set them from."), required(VARIABLES),
    ]),
    variant("RESOLVE_INCIDENT", "Resolves an incident, so that its step is tried again.", &[
        must("incidentSelector", Object(&[ELEMENT_ID, PROCESS_ID]), "Picks the incident."),
    ]),
    variant("INCREASE_TIME", "Moves the clock on, and fires the timers that are due.", &[
        must("duration", Text, "Such as `PT2H` or `P3D`."),
    ]),
    variant("SET_TIME", "Sets the clock.", &[must("time", Text, "Such as `2030-01-31T09:00:00Z`.")]),
    variant("MOCK_JOB_WORKER_COMPLETE_JOB", "Completes every job of a type from now on.", &[
        required(JOB_TYPE), VARIABLES, EXAMPLE_DATA,
    ]),
    variant("MOCK_JOB_WORKER_THROW_BPMN_ERROR", "Throws an error from every job of a type from now on.", &[
        required(JOB_TYPE), ERROR_CODE, ERROR_MESSAGE, VARIABLES,
    ]),
    variant("MOCK_CHILD_PROCESS", "Makes a called process end at once, with these variables.", &[
        required(PROCESS_ID), VARIABLES,
    ]),
    variant("MOCK_DMN_DECISION", "Makes a decision give a fixed result.", &[
        required(DECISION_ID), VARIABLES, may("decisionOutput", Any, "The result. Without it, `variables` are."),
    ]),
    variant("ASSERT_PROCESS_INSTANCE", "Asserts the state of an instance.", &[
        INSTANCE,
        may("state", OneOf(&["IS_COMPLETED", "IS_ACTIVE", "IS_CREATED", "IS_TERMINATED"]), "The expected state."),
        may("hasActiveIncidents", Flag, "Whether it must have an incident, or none."),
    ]),
    variant("ASSERT_ELEMENT_INSTANCE", "Asserts the state of one element.", &[
        INSTANCE,
        must("elementSelector", ELEMENT, "Picks the element."),
        must("state", ELEMENT_STATES, "The expected state."),
        may("amount", Number, "Exactly how many instances of it are in that state."),
    ]),
    variant("ASSERT_ELEMENT_INSTANCES", "Asserts the state of several elements.", &[
        INSTANCE,
        must("elementSelectors", List(&ELEMENT), "Picks the elements."),
        must("state", ELEMENT_STATES, "The expected state."),
    ]),
    variant("ASSERT_VARIABLES", "Asserts that variables are set, or have these values.", &[
        INSTANCE,
        may("elementSelector", ELEMENT, "Picks the element whose own variables are meant."),
        may("variableNames", List(&Text), "The variables that must be set."),
        VARIABLES,
    ]),
    variant("ASSERT_PROCESS_INSTANCE_MESSAGE_SUBSCRIPTION", "Asserts whether an instance waits for a message.", &[
        INSTANCE,
        must("messageSelector", Object(&[Key { name: "messageName", ..MESSAGE }, CORRELATION_KEY]), "Picks the message."),
        must("state", OneOf(&["IS_WAITING", "IS_NOT_WAITING", "IS_CORRELATED"]), "The expected state."),
    ]),
    variant("ASSERT_DECISION", "Asserts what a decision gave.", &[
        must("decisionSelector", DECISION, "Picks the decision."),
        may("output", Any, "The expected result."),
        may("matchedRules", List(&Number), "The rules that must have matched, from 1."),
        may("notMatchedRules", List(&Number), "The rules that must not have matched, from 1."),
        may("noMatchedRules", Flag, "Whether no rule must have matched."),
    ]),
    variant("ASSERT_USER_TASK", "Asserts the state and the properties of a user task.", &[
        TASK,
        may("state", OneOf(&["IS_CREATED", "IS_COMPLETED", "IS_CANCELED", "IS_FAILED"]), "The expected state."),
        ASSIGNEE, GROUPS, PRIORITY, TASK_ID, may("name", TASK_NAME, "The name of the user task."), DUE_DATE,
        FOLLOW_UP_DATE,
    ]),
    variant("CHOOSE_PATH", "Answers a choice that the runner cannot make. No engine knows this instruction.", &[
        must("elementIds", List(&Name(Named::ElementId, Kind::FlowElement)), "The flows or activities to take."),
    ]),
];

const ELEMENT_STATES: Shape = OneOf(&[
    "IS_COMPLETED",
    "IS_ACTIVE",
    "IS_TERMINATED",
    "IS_NOT_ACTIVE",
    "IS_NOT_ACTIVATED",
    "IS_ACTIVE_EXACTLY",
    "IS_COMPLETED_IN_ORDER",
]);

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::cases::Instruction;

    fn example(shape: Shape, is_full: bool) -> Value {
        match shape {
            Object(keys) => {
                let given = keys.iter().filter(|key| is_full || key.is_required);
                given.map(|key| (key.name, example(key.shape, is_full))).collect()
            }
            Tagged(variants) => {
                let mut object = example(Object(variants[0].keys), is_full);
                object["type"] = json!(variants[0].name);
                object
            }
            List(item) => json!([example(*item, is_full)]),
            OneOf(choices) => json!(choices[choices.len() - 1]),
            Name(..) | Text => json!("a"),
            Flag => json!(true),
            Number => json!(1),
            Any => json!({"a": "b"}),
        }
    }

    #[test]
    fn the_table_has_every_instruction_and_only_keys_that_are_read() {
        for variant in INSTRUCTIONS.chunks(1) {
            let [least, full] = [false, true].map(|is_full| example(Tagged(variant), is_full));
            assert!(Instruction::read(&least.to_string()).is_ok(), "{least}");
            assert_eq!(json!(Instruction::read(&full.to_string()).unwrap()), full);
        }
        let refusal = serde_json::from_value::<Instruction>(json!({"type": "?"})).unwrap_err().to_string();
        assert_eq!(refusal.split('`').skip(3).step_by(2).count(), INSTRUCTIONS.len());
    }
}
