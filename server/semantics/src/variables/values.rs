//! The values that the model itself gives: constants, example data, and what follows from those.

use std::cell::Cell;

use bpmn_expr::{Evaluation, Failure, Host, Value};

use super::{Place, Source, Variable};
use crate::{Expression, Semantics};

/// How many variables one evaluation may follow to their setters.
const MOST_FOLLOWED: usize = 100;

impl<'m> Semantics<'m> {
    /// The result of an expression at `place`, if the value of each variable that it reads is known.
    pub fn evaluate(&self, expression: &Expression<'m>, place: Place<'m>) -> Option<Result<Evaluation, Failure>> {
        self.evaluate_within(expression, place, &MOST_FOLLOWED.into())
    }

    /// The value of a variable that is set in one place only, unless a worker sets it too.
    pub fn value_of(&self, variable: &Variable<'m>) -> Option<Value> {
        self.value_within(variable, &MOST_FOLLOWED.into())
    }

    fn evaluate_within(
        &self,
        expression: &Expression<'m>,
        place: Place<'m>,
        left: &Cell<usize>,
    ) -> Option<Result<Evaluation, Failure>> {
        let mut known = Known(Vec::new());
        for read in expression.tree.names().free_reads() {
            let name = &expression.text[read.variable().range.clone()];
            match self.variables().find(name, place) {
                Some(variable) => known.0.push((name, self.value_within(variable, left)?)),
                None if read.binding == bpmn_expr::Binding::Free => return None,
                None => {}
            }
        }
        Some(expression.tree.evaluate(&mut known))
    }

    fn value_within(&self, variable: &Variable<'m>, left: &Cell<usize>) -> Option<Value> {
        left.set(left.get().checked_sub(1)?);
        let [write] = &variable.writes[..] else { return None };
        match &write.source {
            _ if !write.fields.is_empty() => None,
            Source::Example(example) => Some(example.clone()),
            Source::Site(site) => match Expression::all_of(*site).next() {
                Some(expression) => Some(self.evaluate_within(&expression, write.place, left)?.ok()?.value),
                None => Some(site.text().into()),
            },
            _ => None,
        }
    }
}

struct Known<'m>(Vec<(&'m str, Value)>);

impl Host for Known<'_> {
    fn variable(&self, name: &str) -> Option<Value> {
        self.0.iter().find(|(known, _)| *known == name).map(|(_, value)| value.clone())
    }

    /// The editor waits for it.
    fn steps(&self) -> usize {
        20_000
    }
}
