//! What a conversion asks about other files. Where there is no answer, a person is asked.

use bpmn_decision::{Aggregator, Decision, Table};

/// The files around a model.
pub trait Neighbours {
    fn decision(&self, _id: &str) -> Option<DecisionShape> {
        None
    }

    /// The id of the form whose path ends so.
    fn form_in(&self, _path: &str) -> Option<String> {
        None
    }

    /// Whether a call activity in another file calls this process.
    fn is_called(&self, _process: &str) -> bool {
        false
    }

    /// Whether the file of this process has messages.
    fn has_messages(&self, _process: &str) -> bool {
        false
    }

    /// Whether the process lets an error or an escalation out.
    fn throws(&self, _process: &str) -> Option<bool> {
        None
    }
}

/// No other files.
impl Neighbours for () {}

/// What the form of a decision's result depends on.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct DecisionShape {
    /// The names of its outputs.
    pub outputs: Vec<String>,
    /// Whether it gives a result for each rule that matches.
    pub is_list: bool,
    /// Whether it counts the rules that match.
    pub is_count: bool,
}

impl DecisionShape {
    pub fn of(decision: &Decision) -> Self {
        let table = decision.table();
        let outputs = match table {
            Some(table) => table.outputs.iter().map(|output| output.key().to_owned()).collect(),
            None => decision.variable.iter().map(|variable| variable.name.clone()).collect(),
        };
        let is_count = table.and_then(Table::aggregation) == Some(Aggregator::Count);
        Self { outputs, is_list: table.is_some_and(Table::gives_a_list), is_count }
    }
}
