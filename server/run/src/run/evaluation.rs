//! Formulas to values, in the scope of a token.

use std::cell::Cell;

use bpmn_expr::tree::Expr;
use bpmn_expr::value::{Context, Temporal};
use bpmn_expr::{Cause, Evaluation, Failure, Host, Language, Tree, Type, Value};
use bpmn_model::wording::one_line;
use bpmn_semantics::Expects;
use itertools::Itertools;

use super::{Done, Run};
use crate::event::for_values;
use crate::formula::Formula;
use crate::variables::{as_text, brief};
use crate::{Incident, TokenId, Variables, Wait};

/// The objects that Camunda 7 and Flowable give to expressions. The runner knows only their methods for variables.
const ENGINE_OBJECTS: [&str; 5] = ["execution", "task", "externalTask", "connector", "authenticatedUserId"];

/// What an expression sees.
struct View<'r, 'p> {
    run: &'r Run<'p>,
    token: Option<TokenId>,
    /// These hide the token's variables.
    extra: &'r Variables,
    random: fastrand::Rng,
    used_clock_or_random: Cell<bool>,
    writes: Vec<Write>,
}

struct Write {
    name: String,
    /// None removes the variable.
    value: Option<Value>,
    is_local: bool,
}

impl<'p> Run<'p> {
    /// Evaluates an expression as the token would, and changes nothing. Without a token there are no variables.
    pub fn inspect(&self, token: Option<TokenId>, expression: &Tree) -> Result<Evaluation, Failure> {
        expression.evaluate(&mut self.view(token, &Variables::default()))
    }

    /// Lets `evaluate` see what the token sees, and keeps what it has done to chance and to variables.
    pub(super) fn with_host<T>(
        &mut self,
        token: Option<TokenId>,
        extra: &Variables,
        evaluate: impl FnOnce(&mut dyn Host) -> T,
    ) -> T {
        let mut view = self.view(token, extra);
        let result = evaluate(&mut view);
        let View { random, used_clock_or_random, writes, .. } = view;
        self.random = random;
        self.used_clock_or_random |= used_clock_or_random.get();
        for (token, Write { name, value, is_local }) in token.into_iter().cartesian_product(&writes) {
            match value {
                Some(value) if *is_local => self.set_local(token, name, value),
                Some(value) => self.set(token, name, value),
                None => {
                    let holder = self.holder_of(token, name);
                    self.token_mut(holder).variables.remove(name);
                }
            }
        }
        result
    }

    fn view<'r>(&'r self, token: Option<TokenId>, extra: &'r Variables) -> View<'r, 'p> {
        View {
            run: self,
            token,
            extra,
            random: self.random.clone(),
            used_clock_or_random: Cell::new(false),
            writes: Vec::new(),
        }
    }

    pub(super) fn evaluate(&mut self, token: TokenId, formula: &Formula<'p>, expects: Expects) -> Done<'p, Value> {
        self.evaluate_with(Some(token), &Variables::default(), formula, expects)
    }

    pub(super) fn evaluate_with(
        &mut self,
        token: Option<TokenId>,
        extra: &Variables,
        formula: &Formula<'p>,
        expects: Expects,
    ) -> Done<'p, Value> {
        let value = match *formula {
            Formula::Null => Value::Null,
            Formula::Text(text) => text.into(),
            Formula::Variable(name) => self.view(token, extra).variable(name).unwrap_or_default(),
            Formula::UnlessSet(name, ref initial) => match self.view(token, extra).variable(name) {
                Some(value) => value,
                None => self.evaluate_with(token, extra, initial, expects)?,
            },
            Formula::Expression(text, language) => {
                let engine = token.and_then(|token| self[token].node.file.profile.engine);
                let tree = match language == Language::Juel && engine.is_some_and(|engine| engine.has_lambdas) {
                    true => Tree::parse_juel_with_lambdas(text),
                    false => Tree::parse(text, language),
                };
                let value = self.evaluate_tree(token, extra, &tree);
                value.map_err(|incident| incident.needing(formula, expects))?
            }
            Formula::Foreign(language) => {
                return Err(Incident::unplayable(format!("Only the engine can run a script in {language}")));
            }
            Formula::List(ref items) => {
                items.iter().map(|item| self.evaluate_with(token, extra, item, Expects::Anything)).try_collect()?
            }
            Formula::Map(ref entries) => {
                let mut value_of = |part| self.evaluate_with(token, extra, part, Expects::Anything);
                let entries = entries.iter().map(|(key, value)| Ok((as_text(&value_of(key)?), value_of(value)?)));
                entries.collect::<Done<'p, Context>>()?.into()
            }
        };
        let wanted = match (expects, &value) {
            (Expects::Boolean, Value::Boolean(_)) | (Expects::List, Value::List(_)) => return Ok(value),
            (Expects::Boolean, _) => "a boolean",
            (Expects::List, _) => "a list",
            _ => return Ok(value),
        };
        Err(self.unexpected(token, formula, &value, wanted).needing(formula, expects))
    }

    pub(super) fn holds(&mut self, token: TokenId, condition: &Formula<'p>) -> Done<'p, bool> {
        Ok(self.evaluate(token, condition, Expects::Boolean)? == Value::Boolean(true))
    }

    /// A name or key, which may also be given as a number. `what` is its name in a message.
    pub(super) fn text(
        &mut self,
        token: impl Into<Option<TokenId>>,
        formula: &Formula<'p>,
        what: &str,
    ) -> Done<'p, String> {
        let token = token.into();
        match self.evaluate_with(token, &Variables::default(), formula, Expects::Text)? {
            text @ (Value::String(_) | Value::Number(_)) => Ok(as_text(&text)),
            _ if matches!(formula, Formula::Null) => Err(Incident::failed(format!("It has no {what}"))),
            other => Err(self.unexpected(token, formula, &other, &format!("a {what}")).needing(formula, Expects::Text)),
        }
    }

    pub(super) fn unexpected(
        &self,
        token: Option<TokenId>,
        formula: &Formula<'p>,
        value: &Value,
        wanted: &str,
    ) -> Incident<'p> {
        let source = one_line(formula.source(), 100);
        if let Formula::Text(_) = formula {
            return Incident::failed(format!("`{source}` is plain text, not {wanted}"));
        }
        let (read, unset) = self.values_read(token, formula);
        let unset = unset.iter().map(|name| format!("; `{name}` is not set")).join("");
        Incident::failed(format!("`{source}` gives {}{}, not {wanted}{unset}", brief(value), for_values(&read)))
    }

    /// The paths that a formula reads, with their values, and the variables among them that are not set.
    pub(super) fn values_read(&self, token: Option<TokenId>, formula: &Formula<'p>) -> (Variables, Vec<String>) {
        let (mut read, mut unset) = (Variables::default(), Vec::new());
        for path in paths_read(formula) {
            let Some(variable) = token.and_then(|token| self.variable(token, &path[0])) else {
                unset.push(path[0].clone());
                continue;
            };
            let (mut value, mut length) = (variable.clone(), 1);
            while let (Value::Context(fields), Some(name)) = (&value, path.get(length)) {
                (value, length) = (fields.get(name).cloned().unwrap_or_default(), length + 1);
            }
            read.set(&path[..length].join("."), value);
        }
        (read, unset.into_iter().unique().collect())
    }

    /// The paths, such as `order.total`, that the formula of an incident reads and that have no value.
    pub fn missing_values(&self, wait: &Wait<'p>) -> Vec<String> {
        let Some((formula, _)) = wait.incident().and_then(|incident| incident.needs.as_ref()) else {
            return Vec::new();
        };
        let value_at = |path: &[String]| {
            let variable = self.variable(wait.token, &path[0])?.clone();
            path[1..].iter().try_fold(variable, |value, field| Variables::of(&value)?.get(field).cloned())
        };
        let beans = beans_called(formula);
        let paths = paths_read(formula).into_iter().filter(|path| !beans.contains(&path[0]));
        let missing = paths.filter(|path| value_at(path).is_none_or(|value| value == Value::Null));
        missing.map(|path| path.join(".")).unique().collect()
    }

    fn evaluate_tree(&mut self, token: Option<TokenId>, extra: &Variables, tree: &Tree) -> Done<'p, Value> {
        let evaluation = self.with_host(token, extra, |host| tree.evaluate(host)).map_err(|failure| {
            let message = format!("`{}`: {}", one_line(tree.text(), 100), failure.message);
            let place = tree.text().get(failure.range).unwrap_or_default();
            match failure.cause {
                Cause::Refused => Incident::unplayable(message),
                _ if tree.language() == Language::Juel && ENGINE_OBJECTS.contains(&place) => {
                    Incident::unplayable(format!("`{}`: Only the engine has `{place}`", one_line(tree.text(), 100)))
                }
                _ => Incident::failed(message),
            }
        })?;
        self.evaluation_steps += evaluation.steps;
        Ok(evaluation.value)
    }
}

/// Each variable that a formula reads, followed by the fields that it reads of it.
pub(crate) fn paths_read(formula: &Formula<'_>) -> Vec<Vec<String>> {
    match *formula {
        Formula::Variable(name) => vec![vec![name.into()]],
        Formula::Expression(text, language) => {
            let tree = Tree::parse(text, language);
            let paths = tree
                .names()
                .free_reads()
                .map(|read| read.path.iter().map(|part| part.name.into()).collect_vec())
                .collect_vec();
            paths
                .into_iter()
                .filter(|path: &Vec<String>| language != Language::Juel || path[0] != "execution")
                .collect()
        }
        _ => Vec::new(),
    }
}

/// The names on which a formula calls a method that no value has.
pub(crate) fn beans_called(formula: &Formula<'_>) -> Vec<String> {
    let Formula::Expression(text, Language::Juel) = *formula else { return Vec::new() };
    let values = [Type::STRING, Type::Number, Type::list(Type::Unknown), Type::closed([("", Type::Unknown)])];
    let is_of_values = |name| values.iter().flat_map(Type::methods).any(|(method, ..)| method == name);
    let tree = Tree::parse(text, Language::Juel);
    let names = tree.names();
    let foreign = names.calls.iter().filter(|call| !is_of_values(call.name.name));
    let receivers = foreign.filter_map(|call| call.call.receiver).filter(|&node| matches!(tree[node], Expr::Name(_)));
    receivers.map(|node| text[tree.range(node)].to_owned()).collect()
}

impl<'p> Incident<'p> {
    /// Whether a formula failed only because it calls code, so that a job can stand for it.
    pub(super) fn needs_the_engine(&self) -> bool {
        self.is_unplayable && !matches!(self.needs, Some((Formula::Expression(_, Language::Feel), _)))
    }

    pub(super) fn needing(self, formula: &Formula<'p>, expects: Expects) -> Self {
        Self { needs: Some((formula.clone(), expects)), ..self }
    }
}

impl Host for View<'_, '_> {
    fn variable(&self, name: &str) -> Option<Value> {
        match self.writes.iter().rfind(|write| write.name == name) {
            Some(write) => write.value.clone(),
            None => self.extra.get(name).or_else(|| self.run.variable(self.token?, name)).cloned(),
        }
    }

    fn now(&self) -> Option<Temporal> {
        self.used_clock_or_random.set(true);
        Temporal::from_unix_millis(self.run.now)
    }

    fn random(&mut self) -> Option<u64> {
        self.used_clock_or_random.set(true);
        Some(self.random.u64(..))
    }

    fn call(&mut self, object: Option<&str>, method: &str, arguments: &[Value]) -> Option<Value> {
        let (Some("execution" | "task"), [Value::String(name), rest @ ..]) = (object, arguments) else { return None };
        let is_local = method.ends_with("Local");
        let value = match is_local {
            true => self.run[self.token?].variables.get(name).cloned(),
            false => self.variable(name),
        };
        let written = match (method.trim_end_matches("Local"), rest) {
            ("getVariable", []) => return Some(value.unwrap_or_default()),
            ("hasVariable", []) => return Some(value.is_some().into()),
            ("setVariable", [value]) => Some(value.clone()),
            ("removeVariable", []) if !is_local => None,
            _ => return None,
        };
        self.writes.push(Write { name: name.to_string(), value: written, is_local });
        Some(Value::Null)
    }
}
