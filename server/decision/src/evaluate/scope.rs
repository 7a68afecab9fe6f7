//! What a cell sees: its input, the results of required decisions, and behind those the caller's variables.

use bpmn_expr::value::{Temporal, Zones};
use bpmn_expr::{Host, Value};
use rustc_hash::FxHashMap;

use super::Fault;
use crate::{Cell, Content};

/// The cells share this many times the steps that the host gives to one expression.
const SHARES: usize = 10;
/// Each cell has at least this many, however large the table is.
const FEWEST_STEPS: usize = 2_000;

pub(super) struct Scope<'h> {
    host: &'h mut dyn Host,
    pub(super) results: FxHashMap<String, Value>,
    /// The name and value of the input, during a test.
    input: Option<(String, Value)>,
    steps: usize,
}

impl<'h> Scope<'h> {
    pub(super) fn new(host: &'h mut dyn Host, cells: usize) -> Self {
        let steps = (host.steps().saturating_mul(SHARES) / cells.max(1)).max(FEWEST_STEPS).min(host.steps());
        Self { host, results: FxHashMap::default(), input: None, steps }
    }

    /// An empty cell gives null.
    pub(super) fn value(&mut self, cell: &Cell) -> Result<Value, Fault> {
        self.evaluate(cell, &Value::Null)
    }

    /// An empty cell passes any input.
    pub(super) fn passes(&mut self, cell: &Cell, name: &str, input: &Value) -> Result<bool, Fault> {
        self.input = Some((name.to_owned(), input.clone()));
        let value = self.evaluate(cell, input);
        self.input = None;
        Ok(cell.is_empty() || value? == Value::Boolean(true))
    }

    fn evaluate(&mut self, cell: &Cell, input: &Value) -> Result<Value, Fault> {
        match &cell.content {
            Content::Empty => Ok(Value::Null),
            Content::Script { language, .. } => Err(Fault::unsupported(format!("a cell in {language}"))),
            Content::Parsed(tree) => match tree.test(input, self) {
                Ok(evaluation) => Ok(evaluation.value),
                Err(failure) => Err(Fault(failure.cause, format!("in {}: {failure}", quoted(cell)))),
            },
        }
    }
}

/// The start of a cell's text, fit to stand in a message.
pub(super) fn quoted(cell: &Cell) -> String {
    bpmn_expr::excerpt(cell.text(), 40)
}

impl Host for Scope<'_> {
    fn variable(&self, name: &str) -> Option<Value> {
        let input = self.input.as_ref().filter(|(own, _)| own == name).map(|(_, value)| value);
        input.or(self.results.get(name)).cloned().or_else(|| self.host.variable(name))
    }

    fn now(&self) -> Option<Temporal> {
        self.host.now()
    }

    fn random(&mut self) -> Option<u64> {
        self.host.random()
    }

    fn call(&mut self, object: Option<&str>, name: &str, arguments: &[Value]) -> Option<Value> {
        self.host.call(object, name, arguments)
    }

    fn zones(&self) -> Zones {
        self.host.zones()
    }

    fn steps(&self) -> usize {
        self.steps
    }
}
