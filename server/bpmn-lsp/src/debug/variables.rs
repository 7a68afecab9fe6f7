//! Variables by scope, to be opened and changed.

use anyhow::{Context, Error, Result, bail, ensure};
use bpmn_expr::Value;
use bpmn_model::wording::{capitalised, printable};
use bpmn_run::{Role, Run, Token, TokenId};
use dapts::{
    DataBreakpointAccessType, DataBreakpointInfoArguments, DataBreakpointInfoResponse, Scope, ScopePresentationHint,
    ScopesArguments, ScopesResponse, SetExpressionArguments, SetExpressionResponse, SetVariableArguments,
    SetVariableResponse, Variable, VariablesArguments, VariablesArgumentsFilter, VariablesResponse,
};

use super::expressions;
use super::session::Session;
use super::stack::Frame;
use super::timeline::Act;
use super::value_path::{Key, read_path, replaced, written};

/// What has variables, fields or items.
#[derive(Clone)]
pub(super) enum Container {
    /// The variables of a token, or what a path leads to from there.
    Held(TokenId, Vec<Key>),
    /// The value of an expression.
    Computed(Value),
}

impl Session<'_> {
    pub(super) fn scopes(&mut self, arguments: ScopesArguments) -> Result<ScopesResponse> {
        const MOST_INSTANCES: usize = 20;
        let run = self.timeline.now.run();
        let tokens: Vec<_> = match *self.frames.get(arguments.frame_id)? {
            Frame::Token(token) => {
                run.scopes(token).filter(|scope| scope.role == Role::Process || !scope.variables.is_empty()).collect()
            }
            Frame::Case => run.instances().take(MOST_INSTANCES).collect(),
        };
        let scope = |token: &Token<'_>| Scope {
            name: printable(&match token.role {
                Role::Activation => format!("Activation in {}", token.described()),
                _ => capitalised(token.described()),
            }),
            variables_reference: self.containers.add(Container::Held(token.id, Vec::new())),
            presentation_hint: Some(ScopePresentationHint::Locals),
            expensive: false,
            named_variables: None,
            indexed_variables: None,
            source: None,
            line: None,
            column: None,
            end_line: None,
            end_column: None,
        };
        Ok(ScopesResponse { scopes: tokens.into_iter().map(scope).collect() })
    }

    pub(super) fn variables(&mut self, arguments: VariablesArguments) -> Result<VariablesResponse> {
        let container = self.containers.get(arguments.variables_reference)?.clone();
        let keys = match (container.value(self.timeline.now.run()), arguments.filter) {
            (Value::List(items), None | Some(VariablesArgumentsFilter::Indexed)) => {
                Vec::from_iter((1..).map(Key::Index).zip(items.iter().cloned()))
            }
            (Value::Context(fields), None | Some(VariablesArgumentsFilter::Named)) => {
                fields.iter().map(|(name, value)| (Key::Name(name.into()), value.clone())).collect()
            }
            _ => Vec::new(),
        };
        let count = arguments.count.filter(|&count| count > 0).map_or(usize::MAX, |count| count as usize);
        let page = keys.into_iter().skip(arguments.start.unwrap_or(0) as usize).take(count);
        let variable = |(key, value): (Key, Value)| {
            let inner = match &container {
                Container::Held(scope, path) => {
                    Container::Held(*scope, [&path[..], std::slice::from_ref(&key)].concat())
                }
                Container::Computed(_) => Container::Computed(value.clone()),
            };
            Variable { name: key.to_string(), ..self.described(inner, &value) }
        };
        Ok(VariablesResponse { variables: page.map(variable).collect() })
    }

    /// A value as the client shows it, but for its name.
    pub(super) fn described(&mut self, container: Container, value: &Value) -> Variable {
        let (has_parts, indexed_variables) = match value {
            Value::List(items) => (!items.is_empty(), Some(items.len() as u32)),
            Value::Context(fields) => (fields.iter().len() > 0, None),
            _ => (false, None),
        };
        Variable {
            name: String::new(),
            value: shown(value),
            ty: Some(value.kind().code().into()),
            evaluate_name: if let Container::Held(_, path) = &container { Some(written(path)) } else { None },
            variables_reference: if has_parts { self.containers.add(container) } else { 0 },
            indexed_variables,
            named_variables: None,
            presentation_hint: None,
            memory_reference: None,
            declaration_location_reference: None,
            value_location_reference: None,
        }
    }

    /// A breakpoint on a field or an item is one on its variable.
    pub(super) fn data_breakpoint_info(
        &mut self,
        arguments: DataBreakpointInfoArguments,
    ) -> Result<DataBreakpointInfoResponse> {
        let name = match arguments.variables_reference.map(|number| self.containers.get(number)).transpose()? {
            Some(Container::Held(_, path)) => Some(path.first().map_or(arguments.name, Key::to_string)),
            Some(Container::Computed(_)) => None,
            None => read_path(&arguments.name).map(|path| path[0].to_string()),
        };
        Ok(DataBreakpointInfoResponse {
            description: name.as_deref().map_or("Only a variable can be watched".into(), printable),
            data_id: name,
            access_types: Some(vec![DataBreakpointAccessType::Write]),
            can_persist: Some(true),
        })
    }

    pub(super) fn set_variable(&mut self, arguments: SetVariableArguments) -> Result<SetVariableResponse> {
        let container = self.containers.get(arguments.variables_reference)?.clone();
        let Container::Held(scope, path) = &container else {
            bail!("this is the value of an expression, not a variable")
        };
        let key = match container.value(self.timeline.now.run()) {
            Value::List(_) => Key::Index(arguments.name.trim_matches(['[', ']']).parse()?),
            _ => Key::Name(arguments.name),
        };
        let Variable { value, ty, variables_reference, indexed_variables, .. } =
            self.assign(*scope, [&path[..], &[key]].concat(), &arguments.value, *scope)?;
        let variables_reference = Some(variables_reference);
        Ok(SetVariableResponse { value, ty, variables_reference, indexed_variables, ..SetVariableResponse::default() })
    }

    pub(super) fn set_expression(&mut self, arguments: SetExpressionArguments) -> Result<SetExpressionResponse> {
        let Variable { value, ty, variables_reference, indexed_variables, .. } =
            self.set_path(self.token_of(arguments.frame_id)?, &arguments.expression, &arguments.value)?;
        let variables_reference = Some(variables_reference);
        Ok(SetExpressionResponse {
            value,
            ty,
            variables_reference,
            indexed_variables,
            ..SetExpressionResponse::default()
        })
    }

    /// Changes the nearest variable that a path such as `order.items[1]` starts with, or makes one in the process.
    pub(super) fn set_path(&mut self, token: Option<TokenId>, path: &str, expression: &str) -> Result<Variable> {
        let (run, token) = (self.timeline.now.run(), token.context("no instance has been started")?);
        let keys = read_path(path).with_context(|| format!("`{}` is no variable, field or item", path.trim()))?;
        self.assign(run.holder_of(token, &keys[0].to_string()), keys, expression, token)
    }

    /// `expression` sees the variables of `reader`.
    fn assign(&mut self, scope: TokenId, path: Vec<Key>, expression: &str, reader: TokenId) -> Result<Variable> {
        self.ensure_under_way()?;
        let run = self.timeline.now.run();
        ensure!(run[scope].is_alive(), "{} has ended; step back to change its variables", run[scope].described());
        let (name, new) = (path[0].to_string(), expressions::value(run, Some(reader), expression)?);
        let value = replaced(run[scope].variables.get(&name), &path[1..], new)?;
        self.timeline.act(Act::Set { scope, name, value }).map_err(Error::msg)?;
        self.tell_story();
        self.show_run();
        let container = Container::Held(scope, path);
        let stored = container.value(self.timeline.now.run());
        Ok(self.described(container, &stored))
    }
}

impl Container {
    fn value(&self, run: &Run<'_>) -> Value {
        let part = |value: Value, key: &Key| match (&value, key) {
            (Value::Context(fields), Key::Name(name)) => fields.get(name).cloned(),
            (Value::List(items), Key::Index(index)) => items.get(index - 1).cloned(),
            _ => None,
        };
        match self {
            Self::Held(scope, path) => path.iter().try_fold(run[*scope].variables.to_value(), part).unwrap_or_default(),
            Self::Computed(value) => value.clone(),
        }
    }
}

/// As FEEL, and cut short. A string gets more room, since it cannot be opened.
pub(super) fn shown(value: &Value) -> String {
    let (text, longest) = (format!("{value:#}"), if let Value::String(_) = value { 10_000 } else { 200 });
    printable(&text.char_indices().nth(longest).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end])))
}
