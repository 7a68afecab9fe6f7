//! Walks a FEEL tree to its value. What the operators and functions do to values is elsewhere.
//!
//! FEEL hardly ever fails: `1 + "a"` is null, with a warning, and the evaluation goes on.

mod calls;
mod lists;
mod tests_on_input;

pub use calls::Closure;

use super::{functions, operators};
use crate::error::quoted;
use crate::evaluation::{Failure, Fault, Run};
use crate::tree::{Comparison, Expr, Ident, NodeId, Operator};
use crate::value::{Context, Entries, Number, Value};
use crate::{Error, Tree};

/// The most nodes that may be under way at once. A tree is lower than this, so only calls can reach it.
const DEEPEST: usize = 450;

pub(crate) fn evaluate(tree: &Tree, input: Option<&Value>, run: &mut Run<'_>) -> Result<Value, Failure> {
    let scope = input.cloned().map(Bound::Input).into_iter().collect();
    Walk { tree, scope, run }.value(tree.root()).map_err(|stop| stop.into_failure(tree))
}

/// Why a node has no value, not even null.
enum Stop {
    /// It passes through lists, contexts and comparisons, and becomes null in most other places.
    Error(Box<Error>),
    /// A `?` was met that nothing binds. A test that is around it tries again with its input.
    NoInput(NodeId),
    /// The evaluation is over.
    Failure(Box<Failure>),
}

impl Stop {
    fn into_failure(self, tree: &Tree) -> Failure {
        match self {
            Self::Error(error) => Fault::Failed(error.message).at(error.range),
            Self::NoInput(id) => Fault::Failed("`?` has a value only in a test on an input".into()).at(tree.range(id)),
            Self::Failure(failure) => *failure,
        }
    }
}

type Outcome<T = Value> = Result<T, Stop>;

/// One entry of the scope. Later ones hide earlier ones.
#[derive(Clone, Debug)]
enum Bound {
    Variable(Ident, Value),
    /// A context's entry that is a function. It can be called, but not read.
    Function(Ident, Closure),
    /// What a filter looks at: `item`, and its fields.
    Item(Value),
    /// The results of a `for` so far.
    Partial(Vec<Value>),
    /// What `< 5` compares.
    Input(Value),
    /// What `?` gives.
    QuestionMark(Value),
}

struct Walk<'a, 'h> {
    tree: &'a Tree,
    scope: Vec<Bound>,
    run: &'a mut Run<'h>,
}

impl Walk<'_, '_> {
    fn value(&mut self, id: NodeId) -> Outcome {
        self.spend(id, 1)?;
        if self.run.depth == DEEPEST {
            return Err(self.stop(id, Fault::Refused("The calls are nested too deeply".into())));
        }
        let mark = self.scope.len();
        self.run.depth += 1;
        let outcome = self.dispatch(id);
        self.run.depth -= 1;
        self.scope.truncate(mark);
        outcome
    }

    fn dispatch(&mut self, id: NodeId) -> Outcome {
        match &self.tree[id] {
            Expr::Null => Ok(Value::Null),
            Expr::Boolean(boolean) => Ok(Value::Boolean(*boolean)),
            Expr::Number | Expr::String | Expr::Temporal(_) => self.literal(id),
            Expr::Name(name) => self.variable(id, *name),
            Expr::Group(inner) => self.value(*inner),
            Expr::List(items) => self.list(id, items),
            Expr::Context(entries) => self.context(id, entries),
            Expr::Field { of, name } => self.field(id, *of, *name),
            Expr::Index { of, index } => self.filter(id, *of, *index),
            Expr::Loop { kind, iterators, body } => self.iterate(id, *kind, iterators, *body),
            Expr::Call(call) => self.call(id, call),
            Expr::Function { .. } => self.closure(id),
            Expr::Range(interval) => self.range(id, *interval),
            Expr::Negate(operand) => self.negate(id, *operand),
            Expr::Arithmetic { first, rest } => self.arithmetic(*first, rest),
            Expr::Compare { left, comparison, right } => self.comparison(id, *left, *comparison, *right),
            Expr::Between { value, low, high } => self.between(id, *value, *low, *high),
            Expr::And(operands) => self.junction(false, operands, Self::value),
            Expr::Or(operands) => self.junction(true, operands, Self::value),
            Expr::If { condition, then, otherwise } => self.conditional(*condition, *then, *otherwise),
            Expr::InstanceOf { value, type_name } => self.instance_of(*value, *type_name),
            Expr::In { value, tests } => self.membership(*value, tests),
            Expr::Tests { is_negated, tests } => self.unary_tests(*is_negated, tests),
            Expr::Test { comparison, value } => self.input_comparison(id, *comparison, *value),
            Expr::Within(interval) => self.input_within(id, *interval),
            Expr::AnyInput => Ok(Value::Boolean(true)),
            Expr::Input => self.question_mark(id),
            _ => Err(self.stop(id, Fault::Failed("Camunda 8 does not run external functions".into()))),
        }
    }

    fn literal(&mut self, id: NodeId) -> Outcome {
        let (tree, source) = (self.tree, self.tree.source(id));
        self.spend(id, source.len() / 16)?;
        let value = match tree[id] {
            Expr::Number => Number::parse(source).map(Value::from).ok_or_else(Fault::number_too_wide),
            Expr::Temporal(string) => functions::temporal_literal(self.run, &tree.string(string).unwrap_or_default()),
            _ => Ok(tree.string(id).as_deref().into()),
        };
        self.settle(id, value)
    }

    fn variable(&mut self, id: NodeId, name: Ident) -> Outcome {
        let (tree, name) = (self.tree, self.tree.name(name).name);
        let mut steps = self.scope.len() / 8;
        let local = self.scope.iter().rev().find_map(|bound| match bound {
            Bound::Variable(bound, value) if tree.name(*bound).name == name => Some(value.clone()),
            Bound::Item(Value::Context(fields)) if let Some(field) = fields.get(name) => Some(field.clone()),
            Bound::Item(item) if name == "item" => Some(item.clone()),
            Bound::Partial(results) if name == "partial" => {
                steps += results.len() / 2;
                Some(results.clone().into())
            }
            _ => None,
        });
        self.spend(id, steps)?;
        let found = local.or_else(|| self.run.host.variable(name));
        let found = found.ok_or_else(|| Fault::Null(format!("There is no variable {}", quoted(name))));
        self.settle(id, found)
    }

    fn list(&mut self, id: NodeId, items: &[NodeId]) -> Outcome {
        let mut values = Vec::with_capacity(items.len());
        for &item in items {
            values.push(self.member(item)?);
        }
        self.settle(id, Ok(values.into()))
    }

    fn context(&mut self, id: NodeId, entries: &[(Ident, NodeId)]) -> Outcome {
        let (mut values, mut functions) = (Entries::default(), Entries::default());
        self.spend(id, 4 + 2 * entries.len())?;
        for &(key, entry) in entries {
            let value = self.member(entry)?;
            let (bound, place) = match &value {
                Value::Function(function) => (Bound::Function(key, function.clone()), &mut functions),
                _ => (Bound::Variable(key, value.clone()), &mut values),
            };
            self.spend(id, key.range().len() / 16)?;
            self.scope.push(bound);
            place.insert(self.tree.name(key).name.into(), value);
        }
        self.settle(id, Ok(Context::new(values, Some(functions)).into()))
    }

    /// An item or entry. The engine does not see a `?` in one as a reason to try again.
    fn member(&mut self, id: NodeId) -> Outcome {
        self.value(id).map_err(|stop| match stop {
            Stop::NoInput(id) => self.error(id, "`?` has no value inside a list or context".into()),
            other => other,
        })
    }

    fn field(&mut self, id: NodeId, of: NodeId, name: Ident) -> Outcome {
        let (value, name) = (self.value(of)?, self.tree.name(name));
        let (known_warnings, is_explained) = (self.run.warnings.len(), value == Value::Null && self.has_warning(of));
        let field = operators::field(&value, name.name, &mut |why| self.run.warn(name.range.clone(), why));
        if is_explained {
            self.run.warnings.truncate(known_warnings);
        }
        if let Value::List(_) = value {
            self.spend(id, field.size().weight)?;
        }
        Ok(field)
    }

    fn negate(&mut self, id: NodeId, operand: NodeId) -> Outcome {
        let value = self.value_or_null(operand)?;
        let negated = self.run.read([&value]).and_then(|()| operators::negate(&value));
        self.settle(id, negated)
    }

    fn arithmetic(&mut self, first: NodeId, rest: &[(Operator, NodeId)]) -> Outcome {
        let mut left = self.value_or_null(first)?;
        for &(operator, operand) in rest {
            let right = self.value_or_null(operand)?;
            let extra = match operator {
                Operator::Power => 16 * left.size().weight,
                Operator::Divide => 8,
                _ => 0,
            };
            let paid = self.run.spend(extra).and_then(|()| self.run.read([&left, &right]));
            let result = paid.and_then(|()| operators::arithmetic(&left, operator, &right));
            left = self.settle_at(self.tree.range(first).start..self.tree.range(operand).end, result)?;
        }
        Ok(left)
    }

    fn comparison(&mut self, id: NodeId, left: NodeId, comparison: Comparison, right: NodeId) -> Outcome {
        let (left, right) = (self.value(left)?, self.value(right)?);
        self.compare(id, &left, comparison, &right)
    }

    fn compare(&mut self, id: NodeId, left: &Value, comparison: Comparison, right: &Value) -> Outcome {
        self.spend(id, left.size().weight.min(right.size().weight))?;
        self.settle(id, operators::compare(left, comparison, right).map(Value::from))
    }

    fn between(&mut self, id: NodeId, value: NodeId, low: NodeId, high: NodeId) -> Outcome {
        let value = self.value_or_null(value)?;
        self.junction(false, &[low, high], |walk, bound| {
            let comparison = if bound == low { Comparison::GreaterOrEqual } else { Comparison::LessOrEqual };
            let bound = walk.value(bound)?;
            walk.compare(id, &value, comparison, &bound)
        })
    }

    /// `or` if `decisive` is true, else `and`. One decisive operand is enough, whatever the others are.
    fn junction(
        &mut self,
        decisive: bool,
        operands: &[NodeId],
        mut of: impl FnMut(&mut Self, NodeId) -> Outcome,
    ) -> Outcome {
        let mut result = Some(!decisive);
        for &operand in operands {
            let outcome = of(self, operand);
            match self.truth(operand, outcome)? {
                Some(truth) if truth == decisive => return Ok(decisive.into()),
                truth => result = result.and(truth),
            }
        }
        Ok(result.into())
    }

    fn conditional(&mut self, condition: NodeId, then: NodeId, otherwise: NodeId) -> Outcome {
        let outcome = self.value(condition);
        let branch = if self.truth(condition, outcome)? == Some(true) { then } else { otherwise };
        self.value(branch)
    }

    fn instance_of(&mut self, value: NodeId, type_name: Ident) -> Outcome {
        let kind = self.value(value)?.kind().name();
        Ok(Value::Boolean(match self.tree.name(type_name).name {
            "Any" => kind != "null",
            "date time" => kind == "date and time",
            "year-month-duration" => kind == "years and months duration",
            "day-time-duration" => kind == "days and time duration",
            name => kind == name,
        }))
    }

    /// `None`, with a warning, for what is no boolean.
    fn truth(&mut self, id: NodeId, outcome: Outcome) -> Outcome<Option<bool>> {
        let value = or_null(outcome)?;
        if value.as_bool().is_none() && !self.has_warning(id) {
            self.run.warn(self.tree.range(id), format!("Expected a boolean, and found {}", value.kind()));
        }
        Ok(value.as_bool())
    }

    fn value_or_null(&mut self, id: NodeId) -> Outcome {
        or_null(self.value(id))
    }

    fn has_warning(&self, id: NodeId) -> bool {
        let range = self.tree.range(id);
        self.run.warnings.iter().any(|warning| range.contains(&warning.range.start))
    }

    /// Gives the result of an operation its place in the text.
    fn settle(&mut self, id: NodeId, result: Result<Value, Fault>) -> Outcome {
        self.settle_at(self.tree.range(id), result)
    }

    fn settle_at(&mut self, range: std::ops::Range<usize>, result: Result<Value, Fault>) -> Outcome {
        match result.and_then(|value| self.run.admit(value)) {
            Ok(value) => Ok(value),
            Err(Fault::Null(why)) => {
                self.run.warn(range, why);
                Ok(Value::Null)
            }
            Err(fault) => Err(Stop::Failure(Box::new(fault.at(range)))),
        }
    }

    fn spend(&mut self, id: NodeId, steps: usize) -> Outcome<()> {
        self.run.spend(steps).map_err(|fault| self.stop(id, fault))
    }

    fn stop(&self, id: NodeId, fault: Fault) -> Stop {
        Stop::Failure(Box::new(fault.at(self.tree.range(id))))
    }

    fn error(&mut self, id: NodeId, message: String) -> Stop {
        self.run.warn(self.tree.range(id), message.clone());
        Stop::Error(Box::new(Error::new(self.tree.range(id), message)))
    }
}

fn or_null(outcome: Outcome) -> Outcome {
    match outcome {
        Err(Stop::Error(_)) => Ok(Value::Null),
        other => other,
    }
}
