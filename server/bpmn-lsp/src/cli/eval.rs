//! `eval`: evaluates FEEL or JUEL.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anyhow::{Context, Result, anyhow};
use bpmn_ide::evaluation::{Answer, Evaluator, Language, Request, Value};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Format, Outcome, printable};
use crate::file::is_stdio;

#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  bpmn-lsp eval 'price * 1.1' --vars '{"price": 20}'
  bpmn-lsp eval '[1..10], 42' --language unary-tests --input 3
  bpmn-lsp eval '${amount gt 5}' --language juel --vars '{"amount": 7}'
  bpmn-lsp eval 'today() + @"P1M"' --now 2030-01-31T09:00:00Z"#)]
pub(super) struct Arguments {
    /// What to evaluate
    #[arg(required_unless_present = "batch", allow_hyphen_values = true)]
    expression: Option<String>,
    /// Its language
    #[arg(long, default_value = "feel", value_parser = languages())]
    language: Language,
    /// The variables, as a JSON object
    #[arg(long, value_name = "JSON", value_parser = Value::from_json)]
    vars: Option<Value>,
    /// The value that unary tests test, as JSON
    #[arg(long, value_name = "JSON", value_parser = Value::from_json, allow_negative_numbers = true)]
    input: Option<Value>,
    /// What `now()` gives, with an offset or a zone [default: the clock, in UTC]
    #[arg(long, value_name = "TIME")]
    now: Option<String>,
    /// How to print the value
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Answer each line of JSON in a file, or `-` for stdin
    #[arg(long, value_name = "FILE", conflicts_with_all = ["expression", "language", "vars", "input"])]
    batch: Option<PathBuf>,
}

fn languages() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new(["feel", "unary-tests", "juel"]).try_map(|name| serde_json::from_value(name.into()))
}

pub(super) fn run(arguments: Arguments) -> Result<Outcome> {
    let mut evaluator = evaluator(arguments.now.as_deref())?;
    if let Some(path) = &arguments.batch {
        return answer_each(path, &mut evaluator).map(|()| Outcome::Fine);
    }
    let mut request = Request::default();
    (request.expression, request.language) = (arguments.expression.unwrap_or_default(), arguments.language);
    (request.variables, request.input) = (arguments.vars.unwrap_or_default(), arguments.input.unwrap_or_default());
    let result = evaluator.evaluate(&request).map_err(|_| anyhow!("`--vars` takes a JSON object"))?;
    let outcome = if result.is_ok() { Outcome::Fine } else { Outcome::No };
    match (arguments.format, result) {
        (Format::Json, result) => writeln!(io::stdout(), "{}", serde_json::to_string(&Answer::from(result))?)?,
        (Format::Text, Err(failure)) => {
            point_at(Level::ERROR, &request.expression, failure.range, &failure.message);
            if request.language == Language::Feel && request.expression.trim_start().starts_with("${") {
                super::report::say("hint", "`--language juel` evaluates JUEL");
            }
        }
        (Format::Text, Ok(evaluation)) => {
            for warning in evaluation.warnings {
                point_at(Level::WARNING, &request.expression, warning.range, &warning.message);
            }
            writeln!(io::stdout(), "{}", printable(&format!("{:#}", evaluation.value)))?;
        }
    }
    Ok(outcome)
}

fn evaluator(now: Option<&str>) -> Result<Evaluator> {
    let seed = getrandom::u64()?;
    match now {
        Some(now) => Evaluator::at(now, seed).context("`--now` takes a time such as 2030-01-31T09:00:00Z"),
        None => {
            let millis = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis().try_into()?;
            Evaluator::at_unix_millis(millis, seed).context("the clock is out of range")
        }
    }
}

fn answer_each(path: &Path, evaluator: &mut Evaluator) -> Result<()> {
    let unreadable = || format!("cannot read {}", path.display());
    let source: Box<dyn Read> =
        if is_stdio(path) { Box::new(io::stdin()) } else { Box::new(File::open(path).with_context(unreadable)?) };
    let (mut source, mut out, mut line) = (BufReader::new(source), BufWriter::new(io::stdout().lock()), Vec::new());
    while source.read_until(b'\n', &mut line).with_context(unreadable)? > 0 {
        let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
        if !json.is_empty() {
            writeln!(out, "{}", serde_json::to_string(&answer(json, evaluator))?)?;
        }
        // A program may wait for this answer before it sends the next request.
        if source.buffer().is_empty() {
            out.flush()?;
        }
        line.clear();
    }
    Ok(out.flush()?)
}

fn answer(json: &[u8], evaluator: &mut Evaluator) -> Answer {
    match serde_json::from_slice(json).map(|request| evaluator.evaluate(&request)) {
        Ok(Ok(result)) => result.into(),
        Ok(Err(fault)) => Answer::Error { error: fault.into() },
        Err(fault) => Answer::Error { error: format!("The request cannot be read: {fault}") },
    }
}

fn point_at(level: Level<'_>, expression: &str, range: Range<usize>, message: &str) {
    let snippet = Snippet::source(expression).annotation(AnnotationKind::Primary.span(range));
    anstream::eprintln!("{}", Renderer::styled().render(&[level.primary_title(message).element(snippet)]));
}
