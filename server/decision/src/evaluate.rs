//! Evaluates a decision, after all that it requires.

mod conversion;
mod hit_policy;
mod rules;
mod scope;

use std::fmt;

use bpmn_expr::value::Context;
use bpmn_expr::{Cause, Host, Value};
use bpmn_syntax::ElementId;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::scope::Scope;
use crate::{Decision, Decisions, Logic};

/// One decision that was evaluated.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    pub id: String,
    pub name: Option<String>,
    /// A single output gives its bare value, and several give a context. Some hit policies give a list of those.
    pub value: Value,
    /// The result as Camunda 7 hands it to `mapDecisionResult`: rows of named outputs.
    pub rows: Vec<Context>,
    pub inputs: Vec<Column>,
    /// In the order of the table. Under FIRST it is only the first, and so it is under Camunda 7's ANY.
    pub rules: Vec<MatchedRule>,
}

/// The value of an input or an output.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Column {
    pub id: String,
    /// An input's expression, or an output's name, which is empty if it has none.
    pub name: String,
    pub label: Option<String>,
    pub value: Value,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MatchedRule {
    pub id: String,
    /// The first rule is 1.
    pub index: usize,
    /// Camunda 7 leaves out an output whose cell is empty.
    pub outputs: Vec<Column>,
}

/// Why a decision has no value.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Failure {
    /// The id of the decision at fault, which may be a required one.
    pub decision: String,
    pub message: String,
    /// [`Cause::Refused`] stands for what is not supported here, and says nothing of what the engine would do.
    pub cause: Cause,
    /// The required decisions that were evaluated before it.
    pub evaluated: Vec<Outcome>,
}

/// A failure that does not know its decision yet.
struct Fault(Cause, String);

impl Fault {
    fn failed(message: impl Into<String>) -> Self {
        Self(Cause::Failed, message.into())
    }

    /// For what the engine would not deploy.
    fn invalid(message: impl Into<String>) -> Self {
        Self(Cause::Syntax, message.into())
    }

    fn unsupported(what: impl fmt::Display) -> Self {
        Self(Cause::Refused, format!("{what} is not supported"))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

impl Decisions {
    /// The outcome of each required decision, and last that of the decision `id`.
    pub fn evaluate(&self, id: &str, host: &mut dyn Host) -> Result<Vec<Outcome>, Failure> {
        let refuse =
            |message| Failure { decision: id.to_owned(), message, cause: Cause::Syntax, evaluated: Vec::new() };
        if let Some(fault) = &self.fault {
            return Err(refuse(fault.clone()));
        }
        let asked = self.get(id).ok_or_else(|| refuse(self.absence_of(id)))?;
        let order = self.in_order(asked);
        let mut scope = Scope::new(host, order.iter().map(|decision| decision.cells().count()).sum());
        let (mut evaluated, mut places) = (Vec::new(), FxHashMap::default());
        for decision in order {
            let outcome = self.bind_required(decision, &evaluated, &places, &mut scope);
            match outcome.and_then(|()| self.outcome(decision, &mut scope)) {
                Ok(outcome) => {
                    places.insert(decision.element, evaluated.len());
                    evaluated.push(outcome);
                }
                Err(Fault(cause, why)) => {
                    let message = format!("Decision `{}`: {why}", decision.id);
                    return Err(Failure { decision: decision.id.clone(), message, cause, evaluated });
                }
            }
        }
        Ok(evaluated)
    }

    fn absence_of(&self, id: &str) -> String {
        match self.ids().take(10).join("`, `") {
            ids if ids.is_empty() => "The file has no decision".to_owned(),
            ids => format!("The file has no decision `{id}`; it has `{ids}`"),
        }
    }

    /// `places` has the index in `evaluated` of each decision that is there.
    fn bind_required(
        &self,
        decision: &Decision,
        evaluated: &[Outcome],
        places: &FxHashMap<ElementId, usize>,
        scope: &mut Scope<'_>,
    ) -> Result<(), Fault> {
        if let Some(knowledge) = decision.required_knowledge.first().filter(|_| !self.is_camunda_7()) {
            return Err(Fault::unsupported(format!("the business knowledge model `{}`", knowledge.id)));
        }
        // Under Camunda 7, a result stays for all later decisions.
        if !self.is_camunda_7() {
            scope.results.clear();
        }
        for requirement in &decision.required_decisions {
            let id = &requirement.id;
            let required = self.get(id).ok_or_else(|| match requirement.is_imported {
                true => Fault::unsupported(format!("the imported decision `{id}`")),
                false => Fault::invalid(format!("it requires `{id}`, which is no decision of this file")),
            })?;
            let place = places.get(&required.element);
            let outcome =
                &evaluated[*place.ok_or_else(|| Fault::invalid(format!("it requires itself through `{id}`")))?];
            for provided in self.names_of(required) {
                let mut column = outcome.rows.iter().filter_map(|row| row.get(provided.name)).cloned().peekable();
                let value = match required.table() {
                    Some(table) if self.is_camunda_7() && table.gives_a_list() => {
                        column.peek().is_some().then(|| column.collect())
                    }
                    _ if self.is_camunda_7() => column.next(),
                    _ => Some(outcome.value.clone()),
                };
                scope.results.extend(value.map(|value| (provided.name.to_owned(), value)));
            }
        }
        Ok(())
    }

    fn outcome(&self, decision: &Decision, scope: &mut Scope<'_>) -> Result<Outcome, Fault> {
        let type_ref = decision.type_ref();
        let outcome = match &decision.logic {
            Logic::Table(table) => rules::evaluate(table, self.is_camunda_7(), scope)?,
            Logic::Literal(cell) if self.is_camunda_7() => {
                let variable = decision.variable.as_ref();
                let name = &variable.ok_or_else(|| Fault::invalid("its literal expression needs a variable"))?.name;
                let value = conversion::converted(scope.value(cell)?, type_ref)?;
                Outcome { rows: vec![Context::from_iter([(&**name, value.clone())])], value, ..Outcome::default() }
            }
            Logic::Literal(cell) if cell.is_empty() => return Err(Fault::invalid("its expression is empty")),
            Logic::Literal(cell) => {
                let (name, value) = (decision.result_name(), scope.value(cell)?);
                Outcome { rows: vec![Context::from_iter([(name, value.clone())])], value, ..Outcome::default() }
            }
            Logic::Boxed { tag, .. } => return Err(Fault::unsupported(format!("the boxed expression `{tag}`"))),
            Logic::Missing => return Err(Fault::invalid("it has no table and no expression")),
        };
        if !self.is_camunda_7() {
            conversion::ensure_type(&outcome.value, type_ref)?;
        }
        Ok(Outcome { id: decision.id.clone(), name: decision.name.clone(), ..outcome })
    }
}
