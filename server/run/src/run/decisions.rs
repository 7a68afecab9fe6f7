//! Decisions, for a business rule task or by themselves.

use bpmn_decision::{Decisions, Outcome};
use bpmn_expr::value::Context;
use bpmn_expr::{Cause, Value};
use bpmn_model::Subject;
use itertools::Itertools;

use super::{Done, Run};
use crate::dialect::DecisionCall;
use crate::{Happening, Incident, ProcessFile, TokenId, Variables};

impl<'p> Run<'p> {
    /// From now on this decision gives this value.
    pub(crate) fn mock_decision(&mut self, id: &str, value: Value) {
        self.mocked_decisions.insert(id.into(), value);
    }

    /// Evaluates a decision outside any process. A failure is also an incident among the events.
    pub fn evaluate_decision(&mut self, id: &str, variables: &Variables) -> Result<Value, String> {
        self.outcome_of(None, id, variables).map(|outcome| outcome.value).map_err(|incident| {
            let Incident { message, is_unplayable, .. } = incident;
            self.record(None, Happening::Incident { message: message.clone(), is_unplayable });
            message
        })
    }

    pub(super) fn decide(&mut self, token: TokenId, call: &DecisionCall<'p>) -> Done<'p, ()> {
        let id = self.text(token, &call.id, "decision id")?;
        let outcome = self.outcome_of(Some(token), &id, &Variables::default())?;
        let rows: Value = outcome.rows.iter().cloned().map(Value::from).collect();
        let result = call.result.map(|name| match call.shape {
            Some(shape) if !self.mocked_decisions.contains_key(&id) => Ok((name, shaped(&outcome.rows, shape)?)),
            _ => Ok((name, outcome.value)),
        });
        let result = result.transpose()?.into_iter().collect();
        if call.shape.is_some() {
            self.token_mut(token).variables.set("decisionResult", rows);
        }
        self.give_result(token, &result);
        Ok(())
    }

    /// The file that holds the decision of this id.
    pub(crate) fn decisions_with(&self, id: &str, caller: Option<&'p ProcessFile>) -> Option<&'p Decisions> {
        Some(self.project.decisions(id, &self.origin, caller).first()?.as_read_by(caller))
    }

    fn outcome_of(&mut self, token: Option<TokenId>, id: &str, variables: &Variables) -> Done<'p, Outcome> {
        let caller = token.map(|token| self[token].node.file);
        let (outcomes, failure) = match (self.mocked_decisions.get(id), self.decisions_with(id, caller)) {
            (Some(value), _) => {
                let mut mocked = Outcome::default();
                (mocked.id, mocked.value) = (id.into(), value.clone());
                (vec![mocked], None)
            }
            (None, Some(file)) => match self.with_host(token, variables, |host| file.evaluate(id, host)) {
                Ok(outcomes) => (outcomes, None),
                Err(failure) => (failure.evaluated, Some((failure.message, failure.cause == Cause::Refused))),
            },
            (None, None) => {
                let incident = Incident::failed(format!("No file has a decision `{id}`"));
                return Err(Incident { lacks: Some((Subject::Decision, id.into())), ..incident });
            }
        };
        let last = outcomes.last().cloned().unwrap_or_default();
        outcomes.into_iter().for_each(|outcome| self.record(token, Happening::DecisionEvaluated(Box::new(outcome))));
        failure
            .map_or(Ok(last), |(message, is_unplayable)| Err(Incident { is_unplayable, ..Incident::failed(message) }))
    }
}

/// The result as Camunda 7's `mapDecisionResult` makes it.
fn shaped<'p>(rows: &[Context], shape: &str) -> Done<'p, Value> {
    let too_many = |what| Incident::failed(format!("The decision gives several {what}, and `{shape}` takes one"));
    let entry =
        |row: &Context| row.iter().map(|(_, value)| value.clone()).at_most_one().map_err(|_| too_many("outputs"));
    let row = || rows.iter().at_most_one().map_err(|_| too_many("results"));
    Ok(match shape {
        "singleEntry" => row()?.map(entry).transpose()?.flatten().into(),
        "singleResult" => row()?.cloned().into(),
        "collectEntries" => rows.iter().map(entry).flatten_ok().try_collect()?,
        _ => rows.iter().cloned().map(Value::from).collect(),
    })
}
