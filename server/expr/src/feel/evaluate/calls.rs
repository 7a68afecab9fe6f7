//! Functions that an expression defines, and calls of those and of the built-in ones.

use std::fmt;
use std::slice::from_ref;
use std::sync::Arc;

use super::{Bound, Outcome, Walk, or_null};
use crate::Tree;
use crate::error::quoted;
use crate::evaluation::{Cause, Fault, Run};
use crate::feel::functions::{Function, Shape};
use crate::feel::operators;
use crate::tree::{Call, Expr, Ident, Interval, NodeId};
use crate::value::{Kind, Moment, Value, ValueRange};

/// A function that FEEL defines, with what was in scope there. That leaves out the function itself, so it cannot recurse.
#[derive(Clone, Debug)]
pub struct Closure(Arc<Definition>);

#[derive(Debug)]
struct Definition {
    tree: Tree,
    parameters: Box<[Ident]>,
    body: NodeId,
    scope: Vec<Bound>,
    depth: usize,
    /// The steps that copying the scope takes.
    weight: usize,
}

impl Closure {
    pub(crate) fn parameters(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.parameters.iter().map(|&name| self.0.tree.name(name).name)
    }

    /// One more than that of the deepest value that it holds on to.
    pub(crate) fn depth(&self) -> usize {
        self.0.depth
    }

    /// What tells it from every other function.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// For a built-in function that takes a function.
    pub(crate) fn apply(&self, run: &mut Run<'_>, arguments: Vec<Value>) -> Result<Value, Fault> {
        or_null(self.enter(run, arguments)).map_err(|stop| match stop.into_failure(&self.0.tree) {
            failure if failure.cause == Cause::Refused => Fault::Refused(failure.message),
            failure => Fault::Failed(failure.message),
        })
    }

    fn enter(&self, run: &mut Run<'_>, arguments: Vec<Value>) -> Outcome {
        let Definition { tree, parameters, body, scope, weight, .. } = &*self.0;
        let arguments = parameters.iter().zip(arguments).map(|(&name, value)| Bound::Variable(name, value));
        let mut walk = Walk { tree, scope: scope.iter().cloned().chain(arguments).collect(), run };
        walk.spend(*body, *weight / 2)?;
        walk.value(*body)
    }
}

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Display for Closure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "function({})", self.parameters().collect::<Vec<_>>().join(", "))
    }
}

impl Walk<'_, '_> {
    pub(super) fn closure(&mut self, id: NodeId) -> Outcome {
        let Expr::Function { parameters, body } = self.tree[id].clone() else { return Ok(Value::Null) };
        let (mut depth, mut steps) = (0, 2 + parameters.len());
        for bound in &self.scope {
            let held = match bound {
                Bound::Function(_, function) => &[Value::Function(function.clone())],
                Bound::Partial(results) => &results[..],
                Bound::Variable(_, it) | Bound::Item(it) | Bound::Input(it) | Bound::QuestionMark(it) => from_ref(it),
            };
            depth = held.iter().map(|value| value.size().depth).fold(depth, usize::max);
            steps += 1 + held.len();
        }
        self.spend(id, steps)?;
        let (tree, scope) = (self.tree.clone(), self.scope.clone());
        let definition = Definition { tree, parameters, body, scope, depth: depth + 1, weight: steps };
        self.settle(id, Ok(Value::Function(Closure(Arc::new(definition)))))
    }

    pub(super) fn call(&mut self, id: NodeId, call: &Call) -> Outcome {
        let (tree, name) = (self.tree, self.tree.name(call.name).name);
        let shape = Shape::of(tree, call);
        if let Some(receiver) = call.receiver {
            let found = match self.value(receiver)? {
                Value::Context(context) => context.function(name).cloned(),
                _ => None,
            };
            return match found {
                Some(Value::Function(function)) if shape.fits(function.parameters()) => self.invoke(&function, call),
                _ => Err(self.error(id, format!("{} has no such function", quoted(tree.source(receiver))))),
            };
        }
        self.spend(id, self.scope.len() / 8)?;
        let local = self.scope.iter().rev().find_map(|bound| match bound {
            Bound::Function(bound, function) if tree.name(*bound).name == name && shape.fits(function.parameters()) => {
                Some(function.clone())
            }
            _ => None,
        });
        or_null(match (local, Function::named(name)) {
            (Some(function), _) => self.invoke(&function, call),
            (None, Some(function)) => self.builtin(id, function, call, &shape),
            (None, None) => match self.run.host.variable(name) {
                Some(Value::Function(function)) if shape.fits(function.parameters()) => self.invoke(&function, call),
                _ => Err(self.error(id, format!("There is no function {} that takes these arguments", quoted(name)))),
            },
        })
    }

    fn invoke(&mut self, function: &Closure, call: &Call) -> Outcome {
        let arguments = self.arguments(call, function.parameters())?;
        if function.0.tree.is(self.tree) {
            return function.enter(self.run, arguments);
        }
        // Places in another text mean nothing here, so the call stands for them.
        let known_warnings = self.run.warnings.len();
        let result = function.apply(self.run, arguments);
        self.run.warnings[known_warnings..].iter_mut().for_each(|warning| warning.range = call.name.range());
        self.settle_at(call.name.range(), result)
    }

    fn builtin(&mut self, id: NodeId, function: &Function, call: &Call, shape: &Shape<'_>) -> Outcome {
        let Some(parameters) = function.parameters_for(shape) else {
            return Err(self.error(id, function.wrong_shape(shape)));
        };
        let mut arguments = self.arguments(call, parameters.iter().map(|parameter| parameter.label))?;
        if function.is_variadic() && !shape.is_labelled() {
            let others = arguments.split_off(parameters.len() - 1);
            let is_one_list = arguments.is_empty() && matches!(others[..], [Value::List(_)]);
            arguments.push(if is_one_list { others[0].clone() } else { others.into() });
        }
        if let ("duration", [argument]) = (function.name, &*call.arguments)
            && let Some(duration) = self.tree.string(argument.value).and_then(|it| Moment::parse_duration_literal(&it))
        {
            return Ok(duration.into());
        }
        let result = function.call(self.run, &parameters, &arguments);
        self.settle(id, result)
    }

    /// In the order of the parameters. One that no labelled argument names is null.
    fn arguments<'p>(&mut self, call: &Call, parameters: impl Iterator<Item = &'p str>) -> Outcome<Vec<Value>> {
        let (tree, mut values) = (self.tree, Vec::new());
        if call.arguments.iter().all(|argument| argument.label.is_none()) {
            for argument in &call.arguments {
                values.push(self.value(argument.value)?);
            }
            return Ok(values);
        }
        for parameter in parameters {
            self.spend(call.arguments[0].value, call.arguments.len())?;
            let named = call.arguments.iter().rfind(|it| it.label.is_some_and(|it| tree.name(it).name == parameter));
            values.push(named.map_or(Ok(Value::Null), |argument| self.value(argument.value))?);
        }
        Ok(values)
    }

    pub(super) fn range(&mut self, id: NodeId, interval: Interval) -> Outcome {
        let (low, high) = (self.value(interval.low)?, self.value(interval.high)?);
        if low.kind() == Kind::String || operators::order(&low, &high).is_none() {
            return Err(self.error(id, format!("There is no range from {} to {}", low.kind(), high.kind())));
        }
        let Interval { includes_low, includes_high, .. } = interval;
        Ok(Value::Range(Arc::new(ValueRange { low, high, includes_low, includes_high })))
    }
}
