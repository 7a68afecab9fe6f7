//! What a run waits for, and the answers that move it on.

use std::fmt;

use bpmn_expr::timer::Form;
use bpmn_expr::value::Temporal;
use bpmn_model::Subject;
use bpmn_semantics::Expects;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::dialect::{Occasion, Side};
use crate::formula::Formula;
use crate::{Node, TokenId, Variables};

/// Waits are numbered from 0, in the order in which they began.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WaitId(pub usize);

#[derive(Clone)]
#[non_exhaustive]
pub struct Wait<'p> {
    pub id: WaitId,
    /// For a boundary event, the token of its host; for an event sub-process, that of the scope around it.
    pub token: TokenId,
    /// The task, gateway or event at which it shows.
    pub node: Node<'p>,
    pub on: Awaited<'p>,
}

#[derive(Clone)]
#[non_exhaustive]
pub enum Awaited<'p> {
    Job(Job<'p>),
    UserTask,
    Message {
        name: String,
        key: Option<String>,
    },
    Signal {
        name: String,
    },
    /// It is due so many milliseconds after the start of 1970.
    Timer {
        due: i64,
        repeats: Option<Repeats>,
    },
    Condition,
    /// The flows that a gateway may take, or the activities that an ad-hoc sub-process may start.
    Choice {
        options: Vec<Node<'p>>,
        allows_several: bool,
        why: String,
    },
    Incident(Incident<'p>),
}

/// A timer that is set again when it has fired.
#[derive(Clone)]
pub struct Repeats {
    pub(crate) text: String,
    pub(crate) form: Form,
    pub(crate) since: i64,
    pub(crate) fired: u32,
}

#[derive(Clone)]
#[non_exhaustive]
pub struct Job<'p> {
    /// What workers subscribe to, or else the class, the bean or the language of the script.
    pub r#type: String,
    pub kind: JobKind,
    /// The variable that the model expects of it.
    pub gives: Option<&'p str>,
    pub(crate) result_use: ResultUse<'p>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JobKind {
    Task,
    Listener,
    TaskListener,
    AdHoc,
    /// It stands for a mapping that only the engine can evaluate.
    Mapping,
}

/// What becomes of a job's variables.
#[derive(Clone, Copy)]
pub(crate) enum ResultUse<'p> {
    Result,
    Listener(Occasion),
    Mapping(Side, &'p str),
    /// The value that a call passes, or gets back, under this name.
    Passed(&'p str),
    AdHoc,
}

#[derive(Clone)]
#[non_exhaustive]
pub struct Incident<'p> {
    pub message: String,
    /// Whether it is the runner that cannot go on. That says nothing of what the engine would do.
    pub is_unplayable: bool,
    /// The formula that failed, and what it had to give.
    pub(crate) needs: Option<(Formula<'p>, Expects)>,
    /// The form of the timer that the formula is for.
    pub(crate) timer: Option<Form>,
    /// The process or decision that no file has.
    pub lacks: Option<(Subject, String)>,
}

/// What is known of a user task, also after it has ended.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct UserTask {
    pub state: UserTaskState,
    pub name: String,
    pub assignee: Option<String>,
    pub candidate_groups: Vec<String>,
    pub candidate_users: Vec<String>,
    pub due_date: Option<String>,
    pub follow_up_date: Option<String>,
    pub priority: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UserTaskState {
    /// Its listeners are at work, as it is created, changed or completed.
    Changing,
    Created,
    Completed,
    Cancelled,
}

/// What a task listener changes in its task. An empty text clears the value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Corrections {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub due_date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow_up_date: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate_users: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub candidate_groups: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub priority: Option<i64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Answer {
    /// Does what is waited for: completes the job or user task, sends the message or signal, moves the clock to the
    /// timer, sets the variables for the condition, or sets them and resolves the incident.
    Proceed {
        #[serde(default)]
        variables: Variables,
    },
    /// A job throws a BPMN error.
    Throw {
        code: String,
        #[serde(default)]
        message: Option<String>,
        #[serde(default)]
        variables: Variables,
    },
    /// The ids of the options of a choice that are taken.
    Choose { ids: Vec<String> },
    /// The job of an ad-hoc sub-process starts activities, each with its local variables, or ends the sub-process.
    Steer {
        #[serde(default)]
        variables: Variables,
        #[serde(default)]
        activate: Vec<(String, Variables)>,
        #[serde(default)]
        cancels_remaining: bool,
        #[serde(default)]
        is_done: bool,
    },
    /// The job of a task listener corrects its task.
    Correct { corrections: Corrections },
    /// The job of a task listener denies the change.
    Deny,
}

impl Answer {
    pub fn proceed(variables: Variables) -> Self {
        Self::Proceed { variables }
    }

    /// The job of an ad-hoc sub-process starts the activities with these ids. Without any, it ends the sub-process.
    pub fn activating(ids: impl IntoIterator<Item = String>, variables: Variables) -> Self {
        let activate = Vec::from_iter(ids.into_iter().map(|id| (id, Variables::default())));
        Self::Steer { variables, is_done: activate.is_empty(), activate, cancels_remaining: false }
    }

    pub(crate) fn variables(&self) -> Option<&Variables> {
        match self {
            Self::Proceed { variables } | Self::Throw { variables, .. } | Self::Steer { variables, .. } => {
                Some(variables)
            }
            _ => None,
        }
    }

    /// The same answer with other variables, if it takes any.
    pub(crate) fn with_variables(mut self, new: &Variables) -> Self {
        if let Self::Proceed { variables } | Self::Throw { variables, .. } | Self::Steer { variables, .. } = &mut self {
            variables.clone_from(new);
        }
        self
    }
}

impl JobKind {
    /// Whether the job is the work of the node itself, and not that of a listener or a mapping.
    pub fn is_of_node(self) -> bool {
        matches!(self, Self::Task | Self::AdHoc)
    }
}

impl<'p> Wait<'p> {
    pub fn job(&self) -> Option<&Job<'p>> {
        if let Awaited::Job(job) = &self.on { Some(job) } else { None }
    }

    pub fn incident(&self) -> Option<&Incident<'p>> {
        if let Awaited::Incident(incident) = &self.on { Some(incident) } else { None }
    }

    /// When its timer fires, if it is for one.
    pub fn due(&self) -> Option<i64> {
        if let Awaited::Timer { due, .. } = self.on { Some(due) } else { None }
    }

    /// Whether a worker or a person does it.
    pub fn is_work(&self) -> bool {
        matches!(self.on, Awaited::Job(_) | Awaited::UserTask)
    }

    /// The flows or activities among which its answer chooses.
    pub fn options(&self) -> Vec<Node<'p>> {
        match &self.on {
            Awaited::Choice { options, .. } => options.clone(),
            Awaited::Job(Job { kind: JobKind::AdHoc, .. }) => crate::run::entries(self.node).collect(),
            _ => Vec::new(),
        }
    }

    /// The variables that the model gives as an example of the node's result.
    pub fn example_data(&self) -> Variables {
        let is_result = self.job().is_none_or(|job| job.kind.is_of_node());
        let json = bpmn_semantics::camunda8::property(*self.node, "camundaModeler:exampleOutputJson");
        json.filter(|_| is_result).and_then(|json| json.as_str().parse().ok()).unwrap_or_default()
    }
}

/// An instant as ISO 8601 text.
pub(crate) fn time_text(millis: i64) -> String {
    Temporal::from_unix_millis(millis).map(|time| time.to_string()).unwrap_or_default()
}

impl Awaited<'_> {
    /// The job or the person that answers, to begin a clause.
    pub(crate) fn subject(&self) -> String {
        match self {
            Self::Job(Job { r#type, kind: JobKind::Listener | JobKind::TaskListener, .. }) => {
                format!("the listener `{type}`")
            }
            Self::Job(Job { r#type, .. }) => format!("the job `{type}`"),
            _ => "its user".into(),
        }
    }
}

/// It reads on from "waits for".
impl fmt::Display for Awaited<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Job(Job { gives: Some(name), .. }) => write!(f, "{}, which gives `{name}`", self.subject()),
            Self::Job(_) | Self::UserTask => f.write_str(&self.subject()),
            Self::Message { name, key: None } => write!(f, "the message `{name}`"),
            Self::Message { name, key: Some(key) } => write!(f, "the message `{name}` with the key `{key}`"),
            Self::Signal { name } => write!(f, "the signal `{name}`"),
            Self::Timer { due, .. } => write!(f, "its timer, at {}", time_text(*due)),
            Self::Condition => f.write_str("its condition"),
            Self::Choice { options, why, .. } => {
                let named = |option: &Node<'_>| match option.name() {
                    Some(_) => format!("`{}` ({})", option.id_or_empty(), option.mention()),
                    None => option.mention(),
                };
                write!(f, "a choice among {}, as {why}", options.iter().map(named).join(", "))
            }
            Self::Incident(Incident { message, is_unplayable: true, .. }) => {
                write!(f, "what cannot be played: {message}")
            }
            Self::Incident(incident) => write!(f, "its incident to be resolved: {}", incident.message),
        }
    }
}
