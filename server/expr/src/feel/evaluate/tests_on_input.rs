//! Unary tests, in a decision table's cell or after `in`.

use super::{Bound, Outcome, Stop, Walk};
use crate::feel::operators;
use crate::tree::{Comparison, Expr, Interval, NodeId};
use crate::value::Value;

impl Walk<'_, '_> {
    pub(super) fn membership(&mut self, value: NodeId, tests: &[NodeId]) -> Outcome {
        let input = self.value(value)?;
        self.scope.push(Bound::Input(input));
        self.unary_tests(false, tests)
    }

    pub(super) fn unary_tests(&mut self, is_negated: bool, tests: &[NodeId]) -> Outcome {
        let passes = self.junction(true, tests, Self::unary_test)?;
        Ok(passes.as_bool().map(|passes| passes != is_negated).into())
    }

    /// An expression with `?` is a condition. Any other passes if it is true, equals the input, or lists it.
    fn unary_test(&mut self, id: NodeId) -> Outcome {
        if let Expr::Test { .. } | Expr::Within(_) = self.tree[id] {
            return self.value(id);
        }
        let input = self.input(id);
        match self.value(id) {
            Err(Stop::NoInput(_)) => {
                self.scope.push(Bound::QuestionMark(input));
                let outcome = self.value(id);
                self.scope.pop();
                outcome
            }
            Err(Stop::Error(_)) => Ok(false.into()),
            Err(stop) => Err(stop),
            Ok(Value::Boolean(boolean)) => Ok((boolean || input == false.into()).into()),
            Ok(Value::List(items)) => {
                let list = Value::List(items.clone());
                self.spend(id, list.size().weight)?;
                Ok((items.iter().any(|item| operators::is_same(item, &input)) || list == input).into())
            }
            Ok(value) => self.compare(id, &input, Comparison::Equal, &value),
        }
    }

    pub(super) fn input_comparison(&mut self, id: NodeId, comparison: Comparison, value: NodeId) -> Outcome {
        let (input, value) = (self.input(id), self.value_or_null(value)?);
        self.compare(id, &input, comparison, &value)
    }

    pub(super) fn input_within(&mut self, id: NodeId, interval: Interval) -> Outcome {
        let (low, high) = (self.value_or_null(interval.low)?, self.value_or_null(interval.high)?);
        let (input, [from, to]) = (self.input(id), interval.comparisons());
        let (is_above, is_below) = (self.compare(id, &input, from, &low)?, self.compare(id, &input, to, &high)?);
        Ok(is_above.as_bool().zip(is_below.as_bool()).map(|(is_above, is_below)| is_above && is_below).into())
    }

    pub(super) fn question_mark(&mut self, id: NodeId) -> Outcome {
        let bound = |bound: &Bound| if let Bound::QuestionMark(value) = bound { Some(value.clone()) } else { None };
        self.scope.iter().rev().find_map(bound).ok_or(Stop::NoInput(id))
    }

    fn input(&mut self, id: NodeId) -> Value {
        let bound = |bound: &Bound| if let Bound::Input(value) = bound { Some(value.clone()) } else { None };
        self.scope.iter().rev().find_map(bound).unwrap_or_else(|| {
            self.run.warn(self.tree.range(id), "This is a test, and there is no input to test".into());
            Value::Null
        })
    }
}
