//! Requests to evaluate an expression, and their answers, as `eval` and the npm package take and give them.

use bpmn_expr::value::{Context, Temporal, Zones};
pub use bpmn_expr::{Evaluation, Failure, Value};
use bpmn_expr::{Host, Tree};
use serde::{Deserialize, Serialize};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Request {
    pub expression: String,
    #[serde(default)]
    pub language: Language,
    /// An object, or null.
    #[serde(default)]
    pub variables: Value,
    /// What unary tests test.
    #[serde(default)]
    pub input: Value,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Language {
    #[default]
    Feel,
    UnaryTests,
    Juel,
}

/// The clock and the chance that all requests of one run share.
pub struct Evaluator {
    now: Temporal,
    random: fastrand::Rng,
    variables: Context,
}

impl Evaluator {
    /// `None` unless `now` is a date and time with an offset or a region.
    pub fn at(now: &str, seed: u64) -> Option<Self> {
        Temporal::parse(now, Zones::BUNDLED).filter(|now| now.unix_millis().is_some()).map(|now| Self::new(now, seed))
    }

    pub fn at_unix_millis(millis: i64, seed: u64) -> Option<Self> {
        Temporal::from_unix_millis(millis).map(|now| Self::new(now, seed))
    }

    fn new(now: Temporal, seed: u64) -> Self {
        Self { now, random: fastrand::Rng::with_seed(seed), variables: Context::default() }
    }

    /// The outer error says what is wrong with the request itself. FEEL may have the `=` that it has in a model.
    pub fn evaluate(&mut self, request: &Request) -> Result<Result<Evaluation, Failure>, &'static str> {
        self.variables = match &request.variables {
            Value::Null => Context::default(),
            Value::Context(variables) => variables.clone(),
            _ => return Err("The variables must be a JSON object"),
        };
        let text = &request.expression;
        let tree = match request.language {
            Language::Feel if text.trim_start().starts_with('=') => {
                Tree::parse(&text.replacen('=', " ", 1), bpmn_expr::Language::Feel)
            }
            Language::Feel => Tree::parse(text, bpmn_expr::Language::Feel),
            Language::UnaryTests => Tree::parse(text, bpmn_expr::Language::UnaryTests),
            Language::Juel => Tree::parse(text, bpmn_expr::Language::Juel),
        };
        Ok(tree.test(&request.input, self))
    }
}

impl Host for Evaluator {
    fn variable(&self, name: &str) -> Option<Value> {
        self.variables.variable(name)
    }

    fn now(&self) -> Option<Temporal> {
        Some(self.now.clone())
    }

    fn random(&mut self) -> Option<u64> {
        Some(self.random.u64(..))
    }
}

/// The JSON of a result.
#[derive(Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Answer {
    Value { value: Value, r#type: &'static str, warnings: Vec<String> },
    Error { error: String },
}

impl From<Result<Evaluation, Failure>> for Answer {
    fn from(result: Result<Evaluation, Failure>) -> Self {
        match result {
            Ok(Evaluation { value, warnings, .. }) => {
                let warnings = warnings.into_iter().map(|warning| warning.message).collect();
                Self::Value { r#type: value.kind().code(), value, warnings }
            }
            Err(failure) => Self::Error { error: failure.message },
        }
    }
}
