//! The instructions of a test case. Keys that we do not know are passed over, as Camunda Process Test does.

use serde::{Deserialize, Serialize};

use super::{
    DecisionSelector, ElementSelector, IncidentSelector, JobSelector, MessageSelector, ProcessSelector,
    UserTaskSelector,
};
use crate::{Corrections, Variables};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Instruction {
    CreateProcessInstance {
        process_definition_selector: ProcessSelector,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        start_instructions: Vec<Activation>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        runtime_instructions: Vec<RuntimeInstruction>,
    },
    CompleteJob {
        job_selector: JobSelector,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        use_example_data: bool,
    },
    CompleteJobAdHocSubProcess {
        job_selector: JobSelector,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        activate_elements: Vec<Activation>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        cancel_remaining_instances: bool,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        completion_condition_fulfilled: bool,
    },
    CompleteJobUserTaskListener {
        job_selector: JobSelector,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        denied: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        corrections: Option<Corrections>,
    },
    ThrowBpmnErrorFromJob {
        job_selector: JobSelector,
        error_code: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        error_message: Option<String>,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
    },
    CompleteUserTask {
        user_task_selector: UserTaskSelector,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        use_example_data: bool,
    },
    PublishMessage {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        correlation_key: Option<String>,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
        #[serde(skip_serializing_if = "Option::is_none")]
        time_to_live: Option<i64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        message_id: Option<String>,
    },
    CorrelateMessage {
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        correlation_key: Option<String>,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
    },
    BroadcastSignal {
        signal_name: String,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
    },
    EvaluateConditionalStartEvent {
        variables: Variables,
    },
    EvaluateDecision {
        decision_definition_selector: DecisionSelector,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
    },
    UpdateVariables {
        process_instance_selector: ProcessSelector,
        #[serde(skip_serializing_if = "Option::is_none")]
        element_selector: Option<ElementSelector>,
        variables: Variables,
    },
    ResolveIncident {
        incident_selector: IncidentSelector,
    },
    IncreaseTime {
        duration: String,
    },
    SetTime {
        time: String,
    },
    MockJobWorkerCompleteJob {
        job_type: String,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        use_example_data: bool,
    },
    MockJobWorkerThrowBpmnError {
        job_type: String,
        error_code: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        error_message: Option<String>,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
    },
    MockChildProcess {
        process_definition_id: String,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
    },
    MockDmnDecision {
        decision_definition_id: String,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
        #[serde(skip_serializing_if = "Option::is_none")]
        decision_output: Option<serde_json::Value>,
    },
    AssertProcessInstance {
        process_instance_selector: ProcessSelector,
        #[serde(skip_serializing_if = "Option::is_none")]
        state: Option<ProcessState>,
        #[serde(skip_serializing_if = "Option::is_none")]
        has_active_incidents: Option<bool>,
    },
    AssertElementInstance {
        process_instance_selector: ProcessSelector,
        element_selector: ElementSelector,
        state: ElementState,
        #[serde(skip_serializing_if = "Option::is_none")]
        amount: Option<usize>,
    },
    AssertElementInstances {
        process_instance_selector: ProcessSelector,
        element_selectors: Vec<ElementSelector>,
        state: ElementState,
    },
    AssertVariables {
        process_instance_selector: ProcessSelector,
        #[serde(skip_serializing_if = "Option::is_none")]
        element_selector: Option<ElementSelector>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        variable_names: Vec<String>,
        #[serde(default, skip_serializing_if = "Variables::is_empty")]
        variables: Variables,
    },
    AssertProcessInstanceMessageSubscription {
        process_instance_selector: ProcessSelector,
        message_selector: MessageSelector,
        state: SubscriptionState,
    },
    AssertDecision {
        decision_selector: DecisionSelector,
        #[serde(skip_serializing_if = "Option::is_none")]
        output: Option<serde_json::Value>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        matched_rules: Vec<usize>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        not_matched_rules: Vec<usize>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        no_matched_rules: bool,
    },
    AssertUserTask(ExpectedUserTask),
    /// Our own, which no engine knows. It answers a choice: the flows of a gateway whose conditions the runner cannot
    /// evaluate, or the activities of an ad-hoc sub-process.
    ChoosePath {
        element_ids: Vec<String>,
    },
}

/// An element to start at, or to activate.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Activation {
    pub element_id: String,
    #[serde(default, skip_serializing_if = "Variables::is_empty")]
    pub variables: Variables,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum RuntimeInstruction {
    TerminateProcessInstance { after_element_id: String },
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExpectedUserTask {
    pub user_task_selector: UserTaskSelector,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<TaskState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub candidate_groups: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow_up_date: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum ProcessState {
    IsActive,
    IsCompleted,
    IsCreated,
    IsTerminated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum ElementState {
    IsActive,
    IsCompleted,
    IsTerminated,
    IsNotActive,
    IsNotActivated,
    IsActiveExactly,
    IsCompletedInOrder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum SubscriptionState {
    IsWaiting,
    IsNotWaiting,
    IsCorrelated,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum TaskState {
    IsCreated,
    IsCompleted,
    IsCanceled,
    IsFailed,
}

impl Instruction {
    pub fn read(json: &str) -> Result<Self, String> {
        let value: serde_json::Value = serde_json::from_str(json).map_err(|error| error.to_string())?;
        let kind = value["type"].as_str().unwrap_or("The instruction").to_owned();
        serde_json::from_value(value).map_err(|error| {
            let error = error.to_string();
            // serde lists what it knows between backticks, after what it does not.
            let mut quoted = error.split('`').skip(1).step_by(2);
            match quoted.next().filter(|_| error.starts_with("unknown variant")) {
                Some(unknown) if unknown == kind => {
                    let hint = bpmn_model::suggestion(bpmn_model::closest(unknown, quoted));
                    format!("There is no instruction `{unknown}`{hint}")
                }
                _ => format!("{kind} cannot be read: {}", error.replace("unknown variant", "there is no")),
            }
        })
    }

    /// Its `type`.
    pub fn kind(&self) -> String {
        serde_json::to_value(self).ok().and_then(|json| Some(json["type"].as_str()?.to_owned())).unwrap_or_default()
    }

    pub fn is_assertion(&self) -> bool {
        self.kind().starts_with("ASSERT")
    }

    /// The process that it starts or looks at.
    pub fn process(&self) -> Option<&str> {
        match self {
            Self::CreateProcessInstance { process_definition_selector: selector, .. }
            | Self::UpdateVariables { process_instance_selector: selector, .. }
            | Self::AssertProcessInstance { process_instance_selector: selector, .. }
            | Self::AssertElementInstance { process_instance_selector: selector, .. }
            | Self::AssertElementInstances { process_instance_selector: selector, .. }
            | Self::AssertVariables { process_instance_selector: selector, .. }
            | Self::AssertProcessInstanceMessageSubscription { process_instance_selector: selector, .. } => {
                Some(&selector.process_definition_id)
            }
            _ => None,
        }
    }
}
