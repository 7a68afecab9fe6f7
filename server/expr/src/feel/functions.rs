//! The built-in functions: what each takes and gives, and how a call finds its form. `table` lists them.

mod context;
mod conversion;
mod list;
mod logic;
mod number;
mod range;
mod statistics;
mod string;
mod table;
mod temporal;

use std::sync::LazyLock;

use jiff::civil::Date;
use rustc_hash::FxHashMap;
pub(super) use table::{FUNCTIONS, OLDER_NAMES};
pub(super) use temporal::literal as temporal_literal;

use crate::Tree;
use crate::error::quoted;
use crate::evaluation::{Fault, Run};
use crate::tree::Call;
use crate::value::{Context, Kind, Kinds, List, Moment, Number, Value};

/// A function that Camunda 8 brings along.
#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    /// One sentence of Markdown.
    pub summary: &'static str,
    /// The first version of Camunda that has it, such as `(8, 6)`.
    pub since: (u32, u32),
    pub(crate) gives: Gives,
    usual_form: Form,
    other_forms: &'static [Form],
    run: Implementation,
    is_variadic: bool,
    is_cheap: bool,
    is_scale_misspelt: bool,
}

/// The names of the parameters with commas between, and the kinds of value that each takes.
type Form = (&'static str, &'static [Kinds]);
type Implementation = fn(&mut Run<'_>, Arguments<'_>) -> Outcome;
type Outcome<T = Value> = Result<T, Fault>;

/// The type of a function's result.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Gives {
    Only(Kind),
    ListOf(Kind),
    /// One of the two kinds of duration.
    Duration,
    /// The type of the first argument.
    First,
    /// The type of the first or the second argument.
    Either,
    Any,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Parameter {
    /// What a call must write to name it.
    pub(crate) label: &'static str,
    /// For the last parameter of a variadic function, what each of its items may be.
    pub(crate) kinds: Kinds,
}

/// What of a call decides which function it means.
pub(crate) enum Shape<'t> {
    Count(usize),
    Labels(Vec<&'t str>),
}

impl Function {
    pub fn all() -> &'static [Self] {
        &FUNCTIONS[..FUNCTIONS.len() - OLDER_NAMES]
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        static BY_NAME: LazyLock<FxHashMap<&str, &Function>> =
            LazyLock::new(|| FUNCTIONS.iter().map(|function| (function.name, function)).collect());
        BY_NAME.get(name).copied()
    }

    /// The names of the parameters of each way to call it, the usual way first. `?` ends one that may be left out.
    pub fn forms(&self) -> impl Iterator<Item = Vec<&'static str>> {
        self.written_forms().map(|(names, _)| names.split_terminator(", ").collect())
    }

    /// The type of its result, in a word or a few.
    pub const fn returns(&self) -> &'static str {
        match self.gives {
            Gives::Only(Kind::YearsMonthsDuration) | Gives::Duration => "duration",
            Gives::Only(kind) => kind.name(),
            Gives::ListOf(_) => "list",
            Gives::First if self.usual_form.1[0].is_only(Kind::List) => "list",
            Gives::First | Gives::Either | Gives::Any => "Any",
        }
    }

    /// Whether the last parameter takes any number of arguments, as in `sum(1, 2, 3)`.
    pub fn is_variadic(&self) -> bool {
        self.is_variadic
    }

    pub(super) const fn usual_parameters(&self) -> &'static str {
        self.usual_form.0
    }

    /// The parameters of the first form that takes a call of this shape.
    pub(crate) fn parameters_for(&self, shape: &Shape<'_>) -> Option<Vec<Parameter>> {
        self.written_forms().find_map(|(names, kinds)| {
            let all: Vec<_> =
                names.split_terminator(", ").zip(kinds).map(|(name, &kinds)| self.parameter(name, kinds)).collect();
            let fits = |count: &usize| match shape {
                Shape::Count(given) if self.is_variadic => given >= count,
                _ => shape.fits(all[..*count].iter().map(|parameter| parameter.label)),
            };
            let count = (all.len() - names.matches('?').count()..=all.len()).find(fits)?;
            Some(all[..count].to_vec())
        })
    }

    /// Says why no form takes a call of this shape.
    pub(crate) fn wrong_shape(&self, shape: &Shape<'_>) -> String {
        let forms = self.written_forms().map(|(names, _)| format!("`{}({names})`", self.name));
        let forms = forms.collect::<Vec<_>>().join(" or ");
        match shape {
            Shape::Count(1) => format!("`{}` does not take 1 argument: write {forms}", self.name),
            Shape::Count(count) => format!("`{}` does not take {count} arguments: write {forms}", self.name),
            Shape::Labels(labels) => match labels.iter().find(|label| !self.labels().any(|known| known == **label)) {
                Some(&"scale") if self.is_scale_misspelt => {
                    format!("The engine misspells `scale` in `{}`: leave the arguments' names out", self.name)
                }
                Some(label) => format!("`{}` has no parameter {}: write {forms}", self.name, quoted(label)),
                None => format!("`{}` does not take these parameters together: write {forms}", self.name),
            },
        }
    }

    /// Every name that a call may give an argument.
    pub(crate) fn labels(&self) -> impl Iterator<Item = &'static str> {
        self.forms().flatten().map(|name| self.parameter(name, Kinds::ALL).label)
    }

    pub(crate) fn wrong_kind(&self, parameter: Parameter, found: Kind) -> String {
        match self.is_variadic && !parameter.kinds.is_only(Kind::List) {
            true => format!("Each item that `{}` takes must be {}, not {found}", self.name, parameter.kinds),
            false => format!("`{}` takes {} as `{}`, not {found}", self.name, parameter.kinds, parameter.label),
        }
    }

    /// There is one argument for each parameter. Those of a variadic parameter come as one list.
    pub(super) fn call(&self, run: &mut Run<'_>, parameters: &[Parameter], arguments: &[Value]) -> Outcome {
        if !self.is_cheap {
            run.read(arguments)?;
        }
        for (index, (&parameter, argument)) in parameters.iter().zip(arguments).enumerate() {
            let values = match argument {
                Value::List(items) if self.is_variadic && index + 1 == parameters.len() => items,
                _ => std::slice::from_ref(argument),
            };
            if let Some(wrong) = values.iter().find(|value| !parameter.kinds.contains(value.kind())) {
                return Err(Fault::Null(self.wrong_kind(parameter, wrong.kind())));
            }
        }
        (self.run)(run, Arguments(arguments))
    }

    fn written_forms(&self) -> impl Iterator<Item = Form> {
        std::iter::once(self.usual_form).chain(self.other_forms.iter().copied())
    }

    fn parameter(&self, name: &'static str, kinds: Kinds) -> Parameter {
        let label = name.trim_end_matches('?');
        Parameter { label: if self.is_scale_misspelt && label == "scale" { "scala" } else { label }, kinds }
    }
}

/// The words of the table.
impl Function {
    const fn new(name: &'static str, usual_form: Form, gives: Gives, run: Implementation) -> Self {
        let (is_variadic, is_cheap, is_scale_misspelt) = (false, false, false);
        Self {
            name,
            summary: "",
            since: (8, 0),
            gives,
            usual_form,
            other_forms: &[],
            run,
            is_variadic,
            is_cheap,
            is_scale_misspelt,
        }
    }

    const fn help(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    const fn since(self, minor: u32) -> Self {
        Self { since: (8, minor), ..self }
    }

    const fn or(self, other_forms: &'static [Form]) -> Self {
        Self { other_forms, ..self }
    }

    const fn variadic(self) -> Self {
        Self { is_variadic: true, ..self }
    }

    /// It does not go through its arguments, so their size costs no steps.
    const fn cheap(self) -> Self {
        Self { is_cheap: true, ..self }
    }

    /// The engine knows the parameter `scale` only as `scala`.
    const fn with_scale_misspelt(self) -> Self {
        Self { is_scale_misspelt: true, ..self }
    }
}

impl<'t> Shape<'t> {
    pub(crate) fn of(tree: &'t Tree, call: &Call) -> Self {
        let labels: Vec<_> = call.arguments.iter().filter_map(|it| Some(tree.name(it.label?).name)).collect();
        if labels.is_empty() { Self::Count(call.arguments.len()) } else { Self::Labels(labels) }
    }

    pub(crate) fn is_labelled(&self) -> bool {
        matches!(self, Self::Labels(_))
    }

    /// Labels may leave parameters out, which are then null.
    pub(crate) fn fits<'p>(&self, parameters: impl ExactSizeIterator<Item = &'p str> + Clone) -> bool {
        match self {
            Self::Count(count) => parameters.len() == *count,
            Self::Labels(labels) => labels.iter().all(|label| parameters.clone().any(|name| name == *label)),
        }
    }
}

/// The arguments of a call, which the table's kinds have already passed.
#[derive(Clone, Copy)]
struct Arguments<'a>(&'a [Value]);

impl<'a> Arguments<'a> {
    /// Null if it is left out.
    fn get(self, index: usize) -> &'a Value {
        self.0.get(index).unwrap_or(&Value::Null)
    }

    fn number(self, index: usize) -> Outcome<&'a Number> {
        if let Value::Number(number) = self.get(index) { Ok(number) } else { self.wrong(index, Kind::Number) }
    }

    fn int(self, index: usize) -> Outcome<i64> {
        self.number(index).map(Number::to_int)
    }

    fn string(self, index: usize) -> Outcome<&'a str> {
        self.get(index).as_str().map_or_else(|| self.wrong(index, Kind::String), Ok)
    }

    fn string_or_empty(self, index: usize) -> &'a str {
        self.get(index).as_str().unwrap_or_default()
    }

    fn list(self, index: usize) -> Outcome<&'a List> {
        if let Value::List(list) = self.get(index) { Ok(list) } else { self.wrong(index, Kind::List) }
    }

    fn context(self, index: usize) -> Outcome<&'a Context> {
        if let Value::Context(context) = self.get(index) { Ok(context) } else { self.wrong(index, Kind::Context) }
    }

    fn moment(self, index: usize) -> Outcome<&'a Moment> {
        if let Value::Temporal(temporal) = self.get(index) { Ok(&temporal.0) } else { self.wrong(index, Kind::Date) }
    }

    fn date(self, index: usize) -> Outcome<Date> {
        self.moment(index)?.date().map_or_else(|| self.wrong(index, Kind::Date), Ok)
    }

    fn wrong<T>(self, index: usize, wanted: Kind) -> Outcome<T> {
        null(format!("Expected {wanted}, and found {}", self.get(index).kind()))
    }
}

fn null<T>(why: impl Into<String>) -> Outcome<T> {
    Err(Fault::Null(why.into()))
}

fn random_bits(run: &mut Run<'_>) -> Outcome<u64> {
    run.host.random().ok_or_else(|| Fault::Refused("The value depends on chance".into()))
}
