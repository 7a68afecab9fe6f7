//! What happens in a run, and its JSON.

use std::fmt;

use bpmn_decision::Outcome;
use bpmn_expr::Value;
use serde::{Serialize, Serializer};

use crate::variables::brief;
use crate::wait::time_text;
use crate::{Node, Run, TokenId, Variables};

#[derive(Clone)]
#[non_exhaustive]
pub struct Event<'p> {
    /// The token that it happened to. The clock and a decision that is evaluated by itself have none.
    pub token: Option<TokenId>,
    pub what: Happening<'p>,
}

#[derive(Clone)]
#[non_exhaustive]
pub enum Happening<'p> {
    Entered,
    Completed,
    Terminated,
    FlowTaken {
        flow: Node<'p>,
        reason: Option<Reason<'p>>,
    },
    /// The event's token has set it, and `scope` holds it.
    VariableSet {
        name: String,
        value: Value,
        scope: TokenId,
    },
    DecisionEvaluated(Box<Outcome>),
    MessageCorrelated {
        name: String,
        key: Option<String>,
    },
    /// The token was given what it waited for, in these words.
    Answered(String),
    ClockSet(i64),
    Incident {
        message: String,
        is_unplayable: bool,
    },
    /// Something that the runner passed over, or had to assume.
    Note(String),
}

/// Why a flow was taken where another could have been.
#[derive(Clone)]
#[non_exhaustive]
pub enum Reason<'p> {
    /// With the values that the condition read.
    Holds(&'p str, Variables),
    /// With the values that the other conditions read.
    Default(Variables),
    Chosen,
}

impl fmt::Display for Reason<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Holds(condition, read) => {
                write!(f, "`{}` holds{}", bpmn_model::wording::one_line(condition, 100), for_values(read))
            }
            Self::Default(read) => write!(f, "no condition holds{}", for_values(read)),
            Self::Chosen => f.write_str("it was chosen"),
        }
    }
}

/// " for a = 1, b = 2", or nothing.
pub(crate) fn for_values(read: &Variables) -> String {
    if read.is_empty() { String::new() } else { format!(" for {read}") }
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
enum Json<'e> {
    #[serde(rename = "process:started")]
    ProcessStarted { process: &'e str },
    #[serde(rename = "process:completed")]
    ProcessCompleted { process: &'e str },
    #[serde(rename = "process:terminated")]
    ProcessTerminated { process: &'e str },
    #[serde(rename = "element:entered")]
    Entered { element: &'e str },
    #[serde(rename = "element:completed")]
    Completed { element: &'e str },
    #[serde(rename = "element:terminated")]
    Terminated { element: &'e str },
    #[serde(rename = "flow:taken")]
    FlowTaken {
        element: &'e str,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
    },
    #[serde(rename = "variable:set")]
    VariableSet { name: &'e str, value: &'e Value, scope: &'e str },
    #[serde(rename = "decision:evaluated")]
    DecisionEvaluated { decision: &'e str, value: &'e Value, rules: Vec<&'e str> },
    #[serde(rename = "message:correlated")]
    MessageCorrelated { element: Option<&'e str>, name: &'e str, correlation_key: Option<&'e str> },
    #[serde(rename = "wait:answered")]
    Answered { element: Option<&'e str>, message: &'e str },
    #[serde(rename = "clock:set")]
    ClockSet { time: String },
    #[serde(rename = "incident")]
    Incident {
        #[serde(skip_serializing_if = "Option::is_none")]
        element: Option<&'e str>,
        message: &'e str,
        unplayable: bool,
    },
    #[serde(rename = "note")]
    Note { element: Option<&'e str>, message: &'e str },
}

/// An event as a line of `run --format json`.
struct Line<'e, 'p>(&'e Event<'p>, &'e Run<'p>);

impl<'p> Event<'p> {
    pub fn to_json<'e>(&'e self, run: &'e Run<'p>) -> impl Serialize + use<'e, 'p> {
        Line(self, run)
    }
}

impl Serialize for Line<'_, '_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(event, run) = *self;
        let token = event.token.map(|token| &run[token]);
        let element = token.map(|token| token.element_id());
        let (id, is_process) = (element.unwrap_or_default(), token.is_some_and(|token| token.process == token.id));
        match &event.what {
            Happening::Entered if is_process => Json::ProcessStarted { process: id },
            Happening::Completed if is_process => Json::ProcessCompleted { process: id },
            Happening::Terminated if is_process => Json::ProcessTerminated { process: id },
            Happening::Entered => Json::Entered { element: id },
            Happening::Completed => Json::Completed { element: id },
            Happening::Terminated => Json::Terminated { element: id },
            Happening::FlowTaken { flow, reason } => {
                Json::FlowTaken { element: flow.id_or_empty(), reason: reason.as_ref().map(Reason::to_string) }
            }
            Happening::VariableSet { name, value, scope } => {
                Json::VariableSet { name, value, scope: run[*scope].element_id() }
            }
            Happening::DecisionEvaluated(decision) => Json::DecisionEvaluated {
                decision: &decision.id,
                value: &decision.value,
                rules: decision.rules.iter().map(|rule| &*rule.id).collect(),
            },
            Happening::MessageCorrelated { name, key } => {
                Json::MessageCorrelated { element, name, correlation_key: key.as_deref() }
            }
            Happening::Answered(message) => Json::Answered { element, message },
            Happening::ClockSet(time) => Json::ClockSet { time: time_text(*time) },
            Happening::Incident { message, is_unplayable } => {
                Json::Incident { element, message, unplayable: *is_unplayable }
            }
            Happening::Note(message) => Json::Note { element, message },
        }
        .serialize(serializer)
    }
}

/// "decision `risk` gives "high" for amount = 9, by rule 3".
pub(crate) fn decision_text(decision: &Outcome) -> String {
    let numbers = Vec::from_iter(decision.rules.iter().map(|rule| rule.index.to_string()));
    let rules = match &numbers[..] {
        [] => String::new(),
        [only] => format!(", by rule {only}"),
        _ => format!(", by rules {}", numbers.join(", ")),
    };
    let inputs: Variables = decision.inputs.iter().map(|input| (&*input.name, input.value.clone())).collect();
    format!("decision `{}` gives {}{}{rules}", decision.id, brief(&decision.value), for_values(&inputs))
}
