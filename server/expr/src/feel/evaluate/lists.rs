//! Loops and filters.

use super::{Bound, Outcome, Stop, Walk, or_null};
use crate::evaluation::Fault;
use crate::feel::operators;
use crate::tree::{Expr, Ident, LoopKind, NodeId, Operator};
use crate::value::{List, Number, Value};

impl Walk<'_, '_> {
    pub(super) fn iterate(
        &mut self,
        id: NodeId,
        kind: LoopKind,
        iterators: &[(Ident, NodeId)],
        body: NodeId,
    ) -> Outcome {
        // The engine evaluates all lists first, so none can read an earlier iterator.
        let mut lists = Vec::new();
        for &(_, list) in iterators {
            let Some(list) = self.list_value(list)? else { return Ok(Value::Null) };
            lists.push(list);
        }
        let partial = self.scope.len();
        if kind == LoopKind::For {
            self.scope.push(Bound::Partial(Vec::new()));
        }
        let (mark, decisive) = (self.scope.len(), kind == LoopKind::Some);
        let mut verdict = Some(!decisive);
        let mut positions = lists.iter().all(|list| !list.is_empty()).then(|| vec![0; lists.len()]);
        while let Some(current) = positions {
            self.spend(id, lists.len())?;
            let items = iterators.iter().zip(&lists).zip(&current);
            self.scope.extend(items.map(|((&(name, _), list), &at)| Bound::Variable(name, list[at].clone())));
            let outcome = self.value(body);
            self.scope.truncate(mark);
            if let Some(Bound::Partial(results)) = self.scope.get_mut(partial) {
                results.push(or_null(outcome)?);
            } else {
                match self.truth(body, outcome)? {
                    Some(truth) if truth == decisive => return Ok(decisive.into()),
                    truth => verdict = verdict.and(truth),
                }
            }
            positions = next_combination(current, &lists);
        }
        let first_bound = self.scope.drain(partial..).next();
        match first_bound {
            Some(Bound::Partial(results)) => self.settle(id, Ok(results.into())),
            _ => Ok(verdict.into()),
        }
    }

    /// `of[index]`. It picks one item if `index` is a number, and else keeps the items for which `index` is true.
    pub(super) fn filter(&mut self, id: NodeId, of: NodeId, index: NodeId) -> Outcome {
        let Some(items) = self.list_value(of)? else { return Ok(Value::Null) };
        if let Some(position) = self.position_without_item(index)? {
            return Ok(operators::item(&items, &position).into());
        }
        let mut kept = Vec::new();
        for (at, item) in items.iter().enumerate() {
            self.scope.push(Bound::Item(item.clone()));
            let outcome = self.value(index);
            self.scope.pop();
            match outcome {
                Ok(Value::Boolean(true)) => kept.push(item.clone()),
                Ok(Value::Number(position)) if at == 0 => return Ok(operators::item(&items, &position).into()),
                Err(stop) if at == 0 || matches!(stop, Stop::Failure(_)) => return or_null(Err(stop)),
                _ => {}
            }
        }
        self.settle(id, Ok(kept.into()))
    }

    /// The engine first tries most filters with no item in scope, to see whether they are a position.
    fn position_without_item(&mut self, index: NodeId) -> Outcome<Option<Number>> {
        if let Expr::Compare { .. } | Expr::Call(_) | Expr::And(_) | Expr::Or(_) = self.tree[self.tree.ungrouped(index)]
        {
            return Ok(None);
        }
        let known_warnings = self.run.warnings.len();
        match self.value(index) {
            Ok(Value::Number(position)) => return Ok(Some(position)),
            Err(stop @ Stop::Failure(_)) => return Err(stop),
            _ => self.run.warnings.truncate(known_warnings),
        }
        Ok(None)
    }

    /// `None`, with a warning, for what is no list.
    fn list_value(&mut self, id: NodeId) -> Outcome<Option<List>> {
        let value = match self.tree[id] {
            Expr::Count { from, to } => {
                let (from, to) = (self.value_or_null(from)?, self.value_or_null(to)?);
                let numbers = self.count(&from, &to);
                self.settle(id, numbers)?
            }
            _ => self.value_or_null(id)?,
        };
        if let Value::List(list) = value {
            return Ok(Some(list));
        }
        if !self.has_warning(id) {
            self.run.warn(self.tree.range(id), format!("Expected a list, and found {}", value.kind()));
        }
        Ok(None)
    }

    fn count(&mut self, from: &Value, to: &Value) -> Result<Value, Fault> {
        let (Value::Number(first), Value::Number(last)) = (from, to) else {
            return Err(Fault::Null(format!("Cannot count from {} to {}", from.kind(), to.kind())));
        };
        let distance = operators::numbers(last, Operator::Subtract, first)?.abs().to_f64() as usize;
        self.run.spend(distance.saturating_add(1).saturating_mul(first.weight()))?;
        let step = Number::from(if first < last { 1 } else { -1 });
        let numbers = std::iter::successors(Some(first.clone()), |number| number.plus(&step));
        Ok(numbers.take(distance + 1).map(Value::from).collect())
    }
}

/// Counts up as an odometer does: the last list changes fastest.
fn next_combination(mut positions: Vec<usize>, lists: &[List]) -> Option<Vec<usize>> {
    let turning = positions.iter().zip(lists).rposition(|(at, list)| at + 1 < list.len())?;
    positions[turning] += 1;
    positions[turning + 1..].fill(0);
    Some(positions)
}
