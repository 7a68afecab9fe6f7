//! Reads a tree as a formula over comparisons of a variable with a constant.

use crate::tree::{Call, Comparison, Expr, NodeId};
use crate::value::{Kind, Number, Temporal, Value, Zones};
use crate::{Language, Surroundings, Tree, Type};

#[derive(Debug)]
pub(super) enum Formula {
    Constant(bool),
    Opaque,
    Compare { variable: usize, comparison: Comparison, constant: Value },
    Not(Box<Formula>),
    All(Vec<Formula>),
    Any(Vec<Formula>),
}

#[derive(Debug)]
pub(super) struct Variable {
    pub(super) path: String,
    pub(super) of: Type,
    /// All that it is compared with.
    pub(super) constants: Vec<Value>,
    /// Whether some comparison is `<` or the like.
    pub(super) is_ordered: bool,
    pub(super) is_whole: bool,
}

pub(super) struct Reader<'a> {
    tree: &'a Tree,
    surroundings: &'a Surroundings<'a>,
    variables: &'a mut Vec<Variable>,
    /// The variable that `?` and unary tests mean.
    input: Option<usize>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(tree: &'a Tree, surroundings: &'a Surroundings<'a>, variables: &'a mut Vec<Variable>) -> Self {
        Self { tree, surroundings, variables, input: None }
    }

    pub(super) fn condition(&mut self) -> Formula {
        if self.tree.error().is_some() { Formula::Opaque } else { self.formula(self.tree.root()) }
    }

    pub(super) fn cell(&mut self, column: &str, of: &Type) -> Formula {
        self.input = Some(self.variable_named(column.into(), of.clone()));
        if self.tree.text().trim().is_empty() { Formula::Constant(true) } else { self.condition() }
    }

    fn formula(&mut self, id: NodeId) -> Formula {
        self.known_formula(self.tree.ungrouped(id)).unwrap_or(Formula::Opaque)
    }

    fn known_formula(&mut self, id: NodeId) -> Option<Formula> {
        Some(match &self.tree[id] {
            Expr::Boolean(truth) => Formula::Constant(*truth),
            Expr::AnyInput => Formula::Constant(true),
            Expr::Not(operand) => not(self.formula(*operand)),
            Expr::And(operands) => Formula::All(operands.iter().map(|&operand| self.formula(operand)).collect()),
            Expr::Or(operands) => Formula::Any(operands.iter().map(|&operand| self.formula(operand)).collect()),
            &Expr::Compare { left, comparison, right } => self.comparison(left, comparison, right)?,
            &Expr::Between { value, low, high } => {
                let variable = self.variable(value)?;
                self.within(variable, [(Comparison::GreaterOrEqual, low), (Comparison::LessOrEqual, high)])
            }
            Expr::In { value, tests } => {
                let variable = self.variable(*value)?;
                self.tests(variable, tests)
            }
            Expr::Tests { is_negated: false, tests } => self.tests(self.input?, tests),
            Expr::Tests { is_negated: true, tests } => not(self.tests(self.input?, tests)),
            Expr::Call(call) => self.call(call)?,
            _ => {
                let variable = self.variable(id)?;
                self.compare(variable, Comparison::Equal, true.into())?
            }
        })
    }

    fn call(&mut self, call: &Call) -> Option<Formula> {
        let (tree, is_juel) = (self.tree, self.tree.language() == Language::Juel);
        let arguments: Vec<_> =
            call.arguments.iter().map(|it| it.label.is_none().then_some(it.value)).collect::<Option<_>>()?;
        match (call.receiver, tree.name(call.name).name, &arguments[..]) {
            (None, "not", &[operand]) => Some(not(self.formula(operand))),
            (None, "is defined", &[value]) => {
                let variable = self.variable(value)?;
                self.compare(variable, Comparison::NotEqual, Value::Null)
            }
            (None, "list contains", &[list, value]) if matches!(tree[list], Expr::List(_)) => {
                let variable = self.variable(value)?;
                Some(self.tests(variable, &[list]))
            }
            (Some(left), "equals", &[right]) if is_juel && tree.string(left).or(tree.string(right)).is_some() => {
                self.comparison(left, Comparison::Equal, right)
            }
            _ => None,
        }
    }

    fn tests(&mut self, variable: usize, tests: &[NodeId]) -> Formula {
        let outer = self.input.replace(variable);
        let tests = tests.iter().map(|&test| self.test(variable, test).unwrap_or(Formula::Opaque)).collect();
        self.input = outer;
        Formula::Any(tests)
    }

    fn test(&mut self, variable: usize, test: NodeId) -> Option<Formula> {
        let tree = self.tree;
        match &tree[test] {
            &Expr::Test { comparison, value } => self.compare(variable, comparison, self.constant(value)?),
            Expr::Within(interval) => {
                let [from, to] = interval.comparisons();
                Some(self.within(variable, [(from, interval.low), (to, interval.high)]))
            }
            Expr::List(items) => {
                let item = |&item| self.compare(variable, Comparison::Equal, self.constant(item)?);
                items.iter().map(item).collect::<Option<_>>().map(Formula::Any)
            }
            // To the engine, `true` among other tests passes any input.
            Expr::Boolean(true) => Some(Formula::Constant(true)),
            _ if tree.descendants(test).any(|node| tree[node] == Expr::Input) => Some(self.formula(test)),
            _ => self.compare(variable, Comparison::Equal, self.constant(test).filter(|it| *it != true.into())?),
        }
    }

    fn within(&mut self, variable: usize, ends: [(Comparison, NodeId); 2]) -> Formula {
        let mut end = |(comparison, end)| self.compare(variable, comparison, self.constant(end)?);
        Formula::All(ends.map(|it| end(it).unwrap_or(Formula::Opaque)).into())
    }

    fn comparison(&mut self, left: NodeId, comparison: Comparison, right: NodeId) -> Option<Formula> {
        let (value, comparison, constant) = match self.constant(right) {
            Some(constant) => (left, comparison, constant),
            None => (right, comparison.mirrored(), self.constant(left)?),
        };
        let variable = self.variable(value)?;
        let takes_text_as_boolean =
            self.tree.language() == Language::Juel && self.variables[variable].of.kind() != Some(Kind::String);
        let boolean = constant.as_str().and_then(|text| text.parse::<bool>().ok()).filter(|_| takes_text_as_boolean);
        self.compare(variable, comparison, boolean.map_or(constant, Value::from))
    }

    fn compare(&mut self, variable: usize, comparison: Comparison, constant: Value) -> Option<Formula> {
        if !comparison.is_equality() && !matches!(constant, Value::Number(_) | Value::Temporal(_)) {
            return None;
        }
        self.variables[variable].is_ordered |= !comparison.is_equality();
        self.variables[variable].constants.push(constant.clone());
        Some(Formula::Compare { variable, comparison, constant })
    }

    fn constant(&self, id: NodeId) -> Option<Value> {
        let id = self.tree.ungrouped(id);
        match self.tree[id] {
            Expr::Null => Some(Value::Null),
            Expr::Boolean(boolean) => Some(boolean.into()),
            Expr::Number => Number::parse(self.tree.source(id)).map(Value::from),
            Expr::Negate(operand) if let Some(Value::Number(number)) = self.constant(operand) => {
                Some(number.negated().into())
            }
            Expr::String => self.tree.string(id).map(|text| (*text).into()),
            // A process's variables are stored as JSON or Java, so only a table's input is surely a date of FEEL.
            _ if self.tree.language() == Language::UnaryTests => self.temporal(id).map(Value::from),
            _ => None,
        }
    }

    fn temporal(&self, id: NodeId) -> Option<Temporal> {
        let parse = |string| Temporal::parse(&self.tree.string(string)?, Zones::NONE);
        match &self.tree[id] {
            Expr::Temporal(string) => parse(*string),
            Expr::Call(Call { receiver: None, name, arguments, .. }) if let [only] = &arguments[..] => {
                let function = |kind: Kind| if kind.name().ends_with("duration") { "duration" } else { kind.name() };
                parse(only.value).filter(|found| function(found.kind()) == self.tree.name(*name).name)
            }
            _ => None,
        }
    }

    fn variable(&mut self, id: NodeId) -> Option<usize> {
        if self.tree[self.tree.ungrouped(id)] == Expr::Input {
            return self.input;
        }
        let path: Vec<_> = self.tree.path(id)?.into_iter().map(|name| name.name).collect();
        let of =
            path[1..].iter().fold((self.surroundings.variable)(path[0]).unwrap_or_default(), |of, name| of.field(name));
        let spelt =
            path.iter().map(|name| if name.contains(['.', ' ']) { format!("`{name}`") } else { (*name).into() });
        Some(self.variable_named(spelt.collect::<Vec<_>>().join("."), of))
    }

    fn variable_named(&mut self, path: String, of: Type) -> usize {
        self.variables.iter().position(|variable| variable.path == path).unwrap_or_else(|| {
            self.variables.push(Variable { path, of, constants: Vec::new(), is_ordered: false, is_whole: false });
            self.variables.len() - 1
        })
    }
}

fn not(formula: Formula) -> Formula {
    Formula::Not(Box::new(formula))
}
