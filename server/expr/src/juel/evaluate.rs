//! Walks a JUEL tree to its value. What the operators and methods do to values is elsewhere.

use super::operators::{self, NULL, Object};
use super::{methods, variable_functions};
use crate::Tree;
use crate::error::quoted;
use crate::evaluation::{Failure, Fault, Run};
use crate::tree::{Call, Comparison, Expr, NodeId, Operator};
use crate::value::Value;

pub(crate) fn evaluate(tree: &Tree, run: &mut Run<'_>) -> Result<Value, Failure> {
    let mut walk = Walk { tree, run };
    let object = walk.object(tree.root()).map_err(|failure| *failure)?;
    object.into_value().and_then(|value| walk.run.admit(value)).map_err(|fault| fault.at(tree.range(tree.root())))
}

type Outcome<T = Object> = Result<T, Box<Failure>>;

struct Walk<'a, 'h> {
    tree: &'a Tree,
    run: &'a mut Run<'h>,
}

impl Walk<'_, '_> {
    fn object(&mut self, id: NodeId) -> Outcome {
        self.spend(id, 1)?;
        match &self.tree[id] {
            Expr::Group(inner) => self.object(*inner),
            Expr::Template(parts) => self.template(parts),
            Expr::Field { of, .. } | Expr::Index { of, .. } => self.property(id, *of),
            Expr::Call(call) => self.call(id, call),
            Expr::IndexCall { of, method, arguments } => self.index_call(id, *of, *method, arguments),
            Expr::Negate(operand) | Expr::Not(operand) | Expr::Empty(operand) => self.prefixed(id, *operand),
            Expr::Arithmetic { first, rest } => self.arithmetic(id, *first, rest),
            Expr::Compare { left, comparison, right } => self.comparison(id, *left, *comparison, *right),
            Expr::And(operands) => self.junction(false, operands),
            Expr::Or(operands) => self.junction(true, operands),
            Expr::If { condition, then, otherwise } => {
                let branch = if self.truth(*condition)? { *then } else { *otherwise };
                self.object(branch)
            }
            Expr::Function { .. } => self.at(id, Err(Fault::Refused("Only the engine can run a lambda".to_owned()))),
            _ => self.leaf(id),
        }
    }

    fn leaf(&mut self, id: NodeId) -> Outcome {
        let source = self.tree.source(id);
        Ok(match self.tree[id] {
            Expr::Boolean(boolean) => boolean.into(),
            Expr::Number => {
                source.parse().map_or_else(|_| Object::Double(source.parse().unwrap_or_default()), Object::Long)
            }
            Expr::Name(_) => {
                let missing = || Fault::Failed(format!("There is no variable {}", quoted(source)));
                self.at(id, self.run.host.variable(source).ok_or_else(missing))?.into()
            }
            _ => self.tree.string(id).as_deref().into(),
        })
    }

    fn template(&mut self, parts: &[NodeId]) -> Outcome {
        let mut text = String::new();
        for &part in parts {
            let object = self.object(part)?;
            self.spend(part, object.weight())?;
            text += &object.to_text();
        }
        Ok(text.into())
    }

    fn property(&mut self, id: NodeId, of: NodeId) -> Outcome {
        let object = self.object(of)?;
        let key = match self.tree[id] {
            _ if object == NULL => return Ok(NULL),
            Expr::Index { index, .. } => self.object(index)?,
            _ => self.tree.field(id).map(|(_, name)| self.tree.name(name).name).into(),
        };
        self.at(id, operators::property(&object, &key))
    }

    fn call(&mut self, id: NodeId, call: &Call) -> Outcome {
        let (tree, name) = (self.tree, self.tree.name(call.name).name);
        let arguments = call.arguments.iter().map(|argument| argument.value);
        if let (Some(function), Some(first)) = (variable_functions::without_prefix(name), call.arguments.first()) {
            let is_bare = matches!(tree[first.value], Expr::Name(_));
            let variable =
                if is_bare { tree.source(first.value).to_owned() } else { self.object(first.value)?.to_text() };
            let value = self.run.host.variable(&variable).map_or(NULL, Object::from);
            let others = self.objects(arguments.skip(1))?;
            return self.at(id, variable_functions::call(function, value, &others));
        }
        let outside = call.receiver.filter(|&receiver| matches!(tree[receiver], Expr::Name(_)));
        let outside =
            outside.map(|receiver| tree.source(receiver)).filter(|name| self.run.host.variable(name).is_none());
        if let Some(receiver) = call.receiver.filter(|_| outside.is_none()) {
            let object = self.object(receiver)?;
            return self.method(id, &object, name, arguments);
        }
        let values = self.objects(arguments)?.into_iter().map(Object::into_value).collect::<Result<Vec<_>, _>>();
        let values = self.at(id, values)?;
        let result = self.run.host.call(outside, name, &values).map(Object::from).ok_or_else(|| {
            Fault::Refused(match outside {
                Some(object) => format!("There is no variable {}, and only the engine can call a bean", quoted(object)),
                None => format!("Only the engine can call {}", quoted(name)),
            })
        });
        self.at(id, result)
    }

    fn index_call(&mut self, id: NodeId, of: NodeId, method: NodeId, arguments: &[NodeId]) -> Outcome {
        let (object, name) = (self.object(of)?, self.object(method)?.to_text());
        self.method(id, &object, &name, arguments.iter().copied())
    }

    fn method(&mut self, id: NodeId, object: &Object, name: &str, arguments: impl Iterator<Item = NodeId>) -> Outcome {
        let arguments = self.objects(arguments)?;
        let result = methods::call(self.run, object, name, &arguments);
        self.at(id, result)
    }

    fn prefixed(&mut self, id: NodeId, operand: NodeId) -> Outcome {
        let object = self.object(operand)?;
        let result = match self.tree[id] {
            Expr::Negate(_) => operators::negate(&object),
            Expr::Not(_) => object.to_bool().map(|truth| (!truth).into()),
            _ => Ok(object.is_empty().into()),
        };
        self.at(id, result)
    }

    fn arithmetic(&mut self, id: NodeId, first: NodeId, rest: &[(Operator, NodeId)]) -> Outcome {
        let mut left = self.object(first)?;
        for &(operator, operand) in rest {
            let right = self.object(operand)?;
            self.spend(id, left.weight() + right.weight())?;
            left = self.at(id, operators::arithmetic(&left, operator, &right))?;
        }
        Ok(left)
    }

    fn comparison(&mut self, id: NodeId, left: NodeId, comparison: Comparison, right: NodeId) -> Outcome {
        let (left, right) = (self.object(left)?, self.object(right)?);
        self.spend(id, left.weight() + right.weight())?;
        self.at(id, operators::compare(&left, comparison, &right)).map(Object::from)
    }

    /// `or` if `decisive` is true, else `and`.
    fn junction(&mut self, decisive: bool, operands: &[NodeId]) -> Outcome {
        for &operand in operands {
            if self.truth(operand)? == decisive {
                return Ok(decisive.into());
            }
        }
        Ok((!decisive).into())
    }

    fn truth(&mut self, id: NodeId) -> Outcome<bool> {
        let object = self.object(id)?;
        self.at(id, object.to_bool())
    }

    fn objects(&mut self, ids: impl Iterator<Item = NodeId>) -> Outcome<Vec<Object>> {
        let mut objects = Vec::new();
        for id in ids {
            objects.push(self.object(id)?);
        }
        Ok(objects)
    }

    fn spend(&mut self, id: NodeId, steps: usize) -> Outcome<()> {
        let paid = self.run.spend(steps);
        self.at(id, paid)
    }

    /// Gives a fault its place in the text.
    fn at<T>(&self, id: NodeId, result: Result<T, Fault>) -> Outcome<T> {
        result.map_err(|fault| Box::new(fault.at(self.tree.range(id))))
    }
}
