//! The types of calls, and whether each finds a function that takes its arguments.

use jiff::tz::TimeZone;

use super::{Inference, ProblemKind};
use crate::error::quoted;
use crate::feel::{Function, Gives, Parameter, Shape};
use crate::tree::{Argument, Call, Expr, NodeId};
use crate::value::{Kind, Moment, Temporal};
use crate::{Type, near_miss};

/// What other languages call FEEL's functions.
const FOREIGN_NAMES: [(&str, &str); 14] = [
    ("size", "count"),
    ("avg", "mean"),
    ("average", "mean"),
    ("ceil", "ceiling"),
    ("mod", "modulo"),
    ("join", "string join"),
    ("distinct", "distinct values"),
    ("toString", "string"),
    ("toUpperCase", "upper case"),
    ("toLowerCase", "lower case"),
    ("upper", "upper case"),
    ("lower", "lower case"),
    ("datetime", "date and time"),
    ("date time", "date and time"),
];

impl<'t> Inference<'t, '_> {
    pub(super) fn call(&mut self, id: NodeId, call: &'t Call) -> Type {
        let name = self.tree.name(call.name).name;
        let receiver = call.receiver.map(|receiver| self.infer(receiver));
        receiver.iter().for_each(|receiver| self.note_receiver(receiver, call.name));
        let bound = self.scopes.get(name).map(|bound| bound.function).filter(|_| receiver.is_none());
        let builtin =
            Function::named(name).filter(|_| receiver.is_none() && !self.is_juel() && bound.flatten().is_none());
        self.note_call(id, call, builtin, bound.flatten());
        let types: Vec<_> = call.arguments.iter().map(|argument| self.infer(argument.value)).collect();
        match (receiver, builtin, bound) {
            (Some(receiver), ..) => {
                return receiver.methods().find(|method| method.0 == name).map(|it| it.2).unwrap_or_default();
            }
            (_, Some(function), _) => return self.builtin(function, call, &types),
            (_, _, Some(Some(definition))) => self.check_defined_call(call, definition),
            (_, _, None) if !self.is_juel() && !self.surroundings.functions.contains(&name) => {
                self.unknown_function(call, &types)
            }
            _ => {}
        }
        Type::Unknown
    }

    /// `@"…"`, or the string in a call of `function`.
    pub(super) fn temporal_literal(&mut self, string: NodeId, function: Option<&str>) -> Type {
        // Any name passes for a region, so that a check needs no data on time zones.
        let (text, regions) = (self.tree.string(string).unwrap_or_default(), &|_: &str| Some(TimeZone::UTC));
        let (moment, example) = match function {
            Some("date") => (Moment::parse_date(&text), "2030-01-31"),
            Some("time") => (Moment::parse_time(&text, regions), "09:00:00"),
            Some("date and time") => (Moment::parse_date_time(&text, regions), "2030-01-31T09:00:00Z"),
            Some(_) => (Moment::parse_duration_literal(&text), "P1DT2H` or `P1Y2M"),
            None => (Moment::parse(&text, regions), "2030-01-31`, `09:00:00` or `P1DT2H"),
        };
        let Some(moment) = moment else {
            let wanted = function.unwrap_or("date, time or duration");
            let message = format!("{} is no {wanted} to the engine, which takes `{example}`", quoted(&text));
            self.report(ProblemKind::Arguments, self.tree.range(string), message, None);
            return Type::Unknown;
        };
        Temporal(moment).kind().into()
    }

    fn builtin(&mut self, function: &Function, call: &Call, types: &[Type]) -> Type {
        let (tree, shape) = (self.tree, Shape::of(self.tree, call));
        if let Some((major, minor)) = self.surroundings.version.filter(|&version| version < function.since) {
            let message = format!(
                "`{}` came with Camunda 8.{}, and this is for {major}.{minor}",
                function.name, function.since.1
            );
            self.report(ProblemKind::TooNew, call.name.range(), message, None);
        }
        let Some(parameters) = function.parameters_for(&shape) else {
            let mut labels = call.arguments.iter().filter_map(|argument| argument.label).map(|label| tree.name(label));
            let unknown = labels.find(|label| function.labels().all(|known| known != label.name));
            let meant =
                unknown.as_ref().and_then(|it| near_miss(it.name, function.labels())).filter(|&it| it != "scala");
            let range = unknown.map_or(call.name.range(), |label| label.range);
            self.report(ProblemKind::Arguments, range, function.wrong_shape(&shape), meant.map(str::to_owned));
            return result_type(function.gives, &[]);
        };
        let mut in_order = vec![Type::Null; parameters.len()];
        for (position, (argument, of)) in call.arguments.iter().zip(types).enumerate() {
            let index = match argument.label {
                Some(label) => parameters.iter().position(|it| it.label == tree.name(label).name).unwrap_or_default(),
                None => position.min(parameters.len() - 1),
            };
            let is_variadic = function.is_variadic() && index + 1 == parameters.len();
            let is_the_list = is_variadic && call.arguments.len() == 1 && matches!(of, Type::List(_));
            self.check_argument(
                function,
                parameters[index],
                argument,
                &if is_the_list { of.item() } else { of.clone() },
            );
            in_order[index] = of.clone();
        }
        match (function.name, &*call.arguments) {
            ("date" | "time" | "date and time" | "duration", [only]) if tree[only.value] == Expr::String => {
                self.temporal_literal(only.value, Some(function.name))
            }
            _ => result_type(function.gives, &in_order),
        }
    }

    fn check_argument(&mut self, function: &Function, parameter: Parameter, argument: &Argument, of: &Type) {
        let (tree, range) = (self.tree, self.tree.range(argument.value));
        if let Some(found) = of.kind().filter(|&found| !parameter.kinds.contains(found)) {
            let is_printable = parameter.kinds.is_only(Kind::String) && matches!(found, Kind::Number | Kind::Boolean);
            let replacement = is_printable.then(|| format!("string({})", tree.source(argument.value)));
            self.report(ProblemKind::Arguments, range.clone(), function.wrong_kind(parameter, found), replacement);
        }
        let wanted = match (function.name, parameter.label, &tree[tree.ungrouped(argument.value)]) {
            ("fromAi", "value", _) if tree.path(argument.value).is_none() => "a name, such as `toolCall.url`",
            ("fromAi", "description" | "type", it) if !matches!(it, Expr::String | Expr::Null) => "a string in quotes",
            ("fromAi", "schema" | "options", it) if !matches!(it, Expr::Context(_) | Expr::Null) => {
                "a context in braces"
            }
            _ => return,
        };
        self.report(
            ProblemKind::FromAi,
            range,
            format!("The `{}` of `fromAi` must be {wanted}", parameter.label),
            None,
        );
    }

    fn check_defined_call(&mut self, call: &Call, definition: NodeId) {
        let (tree, name) = (self.tree, self.tree.name(call.name));
        let Expr::Function { parameters, .. } = &tree[definition] else { return };
        let parameters = parameters.iter().map(|&parameter| tree.name(parameter).name);
        if !Shape::of(tree, call).fits(parameters.clone()) && Function::named(name.name).is_none() {
            let form = format!("{}({})", name.name, parameters.collect::<Vec<_>>().join(", "));
            self.report(
                ProblemKind::Arguments,
                name.range,
                format!("The arguments do not fit {}", quoted(&form)),
                None,
            );
        }
    }

    fn unknown_function(&mut self, call: &Call, types: &[Type]) {
        let name = self.tree.name(call.name);
        let local = self.scopes.iter().filter(|(_, bound)| bound.function.is_some()).map(|(name, _)| name);
        let known =
            Function::all().iter().map(|function| function.name).chain(self.surroundings.functions.iter().copied());
        let meant = match (name.name, types.first().and_then(Type::kind)) {
            ("length" | "len" | "size", Some(Kind::String)) => Some("string length"),
            ("length" | "len", Some(Kind::List)) => Some("count"),
            _ => FOREIGN_NAMES.iter().find(|(foreign, _)| foreign.eq_ignore_ascii_case(name.name)).map(|known| known.1),
        };
        let meant = meant.or_else(|| near_miss(name.name, known.chain(local))).map(str::to_owned);
        let message = match &meant {
            Some(meant) => format!("There is no function {}; did you mean {}?", quoted(name.name), quoted(meant)),
            None if name.name.split(' ').any(|word| word == "between") => {
                format!(
                    "The engine reads {} as a function's name: put what stands before `between` in parentheses",
                    quoted(name.name)
                )
            }
            None => format!("There is no function {}", quoted(name.name)),
        };
        self.report(ProblemKind::UnknownFunction, name.range, message, meant);
    }
}

fn result_type(gives: Gives, arguments: &[Type]) -> Type {
    let argument = |index: usize| arguments.get(index).cloned().unwrap_or_default();
    match gives {
        Gives::Only(kind) => kind.into(),
        Gives::ListOf(kind) => Type::list(kind.into()),
        Gives::First => argument(0),
        // A variable that is known only as null is set by someone else.
        Gives::Either if argument(0) == Type::Null => Type::Unknown,
        Gives::Either => argument(0).join(&argument(1)),
        Gives::Duration | Gives::Any => Type::Unknown,
    }
}
