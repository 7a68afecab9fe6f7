//! What both evaluators share: the caller's side, the limits, and the ways in which an evaluation ends.

use std::fmt;
use std::ops::Range;

use crate::value::{Context, Size, Temporal, Value, Zones};
use crate::{Error, Language, Tree, feel, juel};

/// The greatest [`Size::weight`] of one value.
const HEAVIEST: usize = 1_000_000;
/// The deepest nesting of one value.
const DEEPEST: usize = 200;
const MOST_WARNINGS: usize = 50;

/// All that an expression can learn of the world. A [`Context`] is a host that has only variables.
pub trait Host {
    fn variable(&self, name: &str) -> Option<Value>;

    /// The date and time, with a zone. Without it, `now()` and `today()` are refused.
    fn now(&self) -> Option<Temporal> {
        None
    }

    /// 64 random bits. Without them, `uuid()` and `random number()` are refused.
    fn random(&mut self) -> Option<u64> {
        None
    }

    /// Answers a JUEL function, or a method of an `object` that is no variable, such as `execution.getVariable('a')`.
    /// Without an answer the evaluation is refused.
    fn call(&mut self, _object: Option<&str>, _name: &str, _arguments: &[Value]) -> Option<Value> {
        None
    }

    fn zones(&self) -> Zones {
        Zones::BUNDLED
    }

    /// How many steps an evaluation may take. Each node that is visited is one, and so is each item or 16 bytes that an
    /// operation reads or makes, so this bounds memory too.
    fn steps(&self) -> usize {
        2_000_000
    }
}

impl Host for Context {
    fn variable(&self, name: &str) -> Option<Value> {
        self.get(name).cloned()
    }
}

#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    pub value: Value,
    /// The reason for each part that gave null in FEEL, up to 50.
    pub warnings: Vec<Error>,
    /// How many of [`Host::steps`] it took.
    pub steps: usize,
}

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    pub cause: Cause,
    pub range: Range<usize>,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The engine would not deploy it.
    Syntax,
    /// The engine would fail here too.
    Failed,
    /// It is past a limit, or needs what only the engine has. This says nothing of what the engine would do.
    Refused,
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

impl Tree {
    /// The value that the engine would give. Unary tests test null.
    pub fn evaluate(&self, host: &mut dyn Host) -> Result<Evaluation, Failure> {
        self.test(&Value::Null, host)
    }

    /// Whether `input` passes unary tests: true, false or null. The other languages ignore the input.
    pub fn test(&self, input: &Value, host: &mut dyn Host) -> Result<Evaluation, Failure> {
        if let Some(Error { range, message }) = self.error().cloned() {
            return Err(Failure { cause: Cause::Syntax, range, message });
        }
        let mut run = Run { steps_left: host.steps(), host, depth: 0, warnings: Vec::new() };
        let value = match self.language() {
            Language::Feel => feel::evaluate(self, None, &mut run)?,
            Language::UnaryTests => feel::evaluate(self, Some(input), &mut run)?,
            Language::Juel => juel::evaluate(self, &mut run)?,
        };
        Ok(Evaluation { value, steps: run.host.steps() - run.steps_left, warnings: run.warnings })
    }
}

/// Why an operator or function has no result. It knows no place: the walk over the tree adds that.
#[derive(Debug)]
pub(crate) enum Fault {
    /// FEEL goes on with null.
    Null(String),
    Failed(String),
    Refused(String),
}

impl Fault {
    pub(crate) fn number_too_wide() -> Self {
        Self::Refused("The number has more than 10,000 digits before or after its point".into())
    }

    /// For where the engine fails instead of going on with null.
    pub(crate) fn into_failed(self) -> Self {
        if let Self::Null(why) = self { Self::Failed(why) } else { self }
    }

    pub(crate) fn at(self, range: Range<usize>) -> Failure {
        match self {
            Self::Null(message) | Self::Failed(message) => Failure { cause: Cause::Failed, range, message },
            Self::Refused(message) => Failure { cause: Cause::Refused, range, message },
        }
    }
}

/// The state of one evaluation.
pub(crate) struct Run<'h> {
    pub(crate) host: &'h mut dyn Host,
    /// How many nodes are being evaluated, through all calls.
    pub(crate) depth: usize,
    pub(crate) warnings: Vec<Error>,
    steps_left: usize,
}

impl Run<'_> {
    pub(crate) fn spend(&mut self, steps: usize) -> Result<(), Fault> {
        let refusal = || Fault::Refused(format!("The evaluation takes more than {} steps", self.host.steps()));
        self.steps_left = self.steps_left.checked_sub(steps).ok_or_else(refusal)?;
        Ok(())
    }

    /// Pays for going through these values.
    pub(crate) fn read<'v>(&mut self, values: impl IntoIterator<Item = &'v Value>) -> Result<(), Fault> {
        values.into_iter().try_for_each(|value| self.spend(value.size().weight))
    }

    /// Pays for a string before it is made.
    pub(crate) fn reserve(&mut self, bytes: usize) -> Result<(), Fault> {
        self.spend(Size::of_bytes(bytes))
    }

    /// Lets a new value pass if it is within the limits.
    pub(crate) fn admit(&self, value: impl Into<Value>) -> Result<Value, Fault> {
        let value = value.into();
        match value.size() {
            Size { weight, .. } if weight > HEAVIEST => {
                Err(Fault::Refused("The value has more than a million items, or 16 MB of text".into()))
            }
            Size { depth, .. } if depth > DEEPEST => {
                Err(Fault::Refused(format!("The value is nested more than {DEEPEST} deep")))
            }
            _ => Ok(value),
        }
    }

    pub(crate) fn warn(&mut self, range: Range<usize>, message: String) {
        if self.warnings.len() < MOST_WARNINGS && self.warnings.iter().all(|warning| warning.range != range) {
            self.warnings.push(Error { range, message });
        }
    }
}
