//! How commands speak: reports, notes, errors and refusals.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use bpmn_edit::EditError;
use bpmn_model::wording;
use bpmn_render::RenderError;
use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};
use similar::TextDiff;

use super::Outcome;

/// The `--format` of a command that prints a report.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Format {
    Text,
    Json,
}

/// Writes the events of `--format json`, numbered, one a line.
#[derive(Default)]
pub(super) struct EventStream {
    next: u64,
}

impl EventStream {
    pub(super) fn start(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.write(out, &json!({ "type": "run:started", "version": env!("CARGO_PKG_VERSION") }))
    }

    pub(super) fn write(&mut self, out: &mut dyn Write, event: &impl Serialize) -> io::Result<()> {
        #[derive(Serialize)]
        struct Numbered<E> {
            seq: u64,
            #[serde(flatten)]
            event: E,
        }
        writeln!(out, "{}", serde_json::to_string(&Numbered { seq: self.next, event })?)?;
        self.next += 1;
        Ok(())
    }
}

/// The report of a command that writes a model.
#[derive(Clone, Copy)]
pub(super) struct Reporter {
    pub(super) format: Format,
    /// Whether stdout carries the file.
    pub(super) is_stdout_taken: bool,
}

impl Reporter {
    pub(super) fn print(self, json: &Value, text: &str) -> Result<()> {
        let report = if self.format == Format::Json { format!("{json}\n") } else { printable_lines(text) };
        Ok(report_stream(self.is_stdout_taken).write_all(report.as_bytes())?)
    }

    pub(super) fn refuse(self, error: &EditError) -> Result<Outcome> {
        match self.format {
            Format::Text => error.print(),
            Format::Json => self.print(&json!({ "ok": false, "written": false, "error": error }), "")?,
        }
        Ok(error.outcome())
    }
}

/// A no from the core, with a code and perhaps a hint.
pub(super) trait Refusal {
    fn print(&self);

    fn outcome(&self) -> Outcome;
}

impl Refusal for EditError {
    fn print(&self) {
        let op = self.op.map(|index| format!("op {index}: ")).unwrap_or_default();
        print_refusal(self.code.as_str(), &format!("{op}{self}"), self.hint.as_deref());
    }

    fn outcome(&self) -> Outcome {
        if self.code == bpmn_edit::ErrorCode::Usage { Outcome::Failed } else { Outcome::No }
    }
}

impl Refusal for RenderError {
    fn print(&self) {
        print_refusal(self.code.into(), &self.message, self.hint.as_deref());
    }

    fn outcome(&self) -> Outcome {
        if self.code == bpmn_render::ErrorCode::Usage { Outcome::Failed } else { Outcome::No }
    }
}

fn print_refusal(code: &str, message: &str, hint: Option<&str>) {
    say(&format!("error[{code}]"), message);
    hint.iter().for_each(|hint| say("hint", hint));
}

/// Stdout, unless that carries a file.
pub(super) fn report_stream(is_stdout_taken: bool) -> Box<dyn Write> {
    if is_stdout_taken { Box::new(io::stderr()) } else { Box::new(io::stdout()) }
}

pub(super) fn print_error(error: &anyhow::Error) {
    say("error", &format!("{error:#}"));
}

/// Prints a message of a kind, such as `note`, on stderr.
pub(super) fn say(kind: &str, message: &str) {
    anstream::eprintln!("{kind}: {}", printable(message));
}

/// `text` as one line that neither a terminal nor a CI service obeys.
pub(super) fn printable(text: &str) -> String {
    without_ci_commands(&wording::printable(text))
}

/// [`printable`] for each line.
pub(super) fn printable_lines(text: &str) -> String {
    text.split('\n').map(printable).join("\n")
}

/// A unified diff that is safe to show. If that has taken escapes, a note says so.
pub(super) fn printable_diff(old: &str, new: &str, path: &Path) -> String {
    let name = printable(&path.to_string_lossy());
    let diff = TextDiff::from_lines(old, new).unified_diff().header(&name, &name).to_string();
    let shown = diff.split("\r\n").map(printable_lines).join("\r\n");
    if shown != diff {
        say("note", "characters that a terminal or log would obey are escaped, so do not apply this patch");
    }
    shown
}

pub(super) fn count(number: usize, noun: &str) -> String {
    let ending = if noun.ends_with('x') { "es" } else { "s" };
    match number {
        0 => format!("no {noun}{ending}"),
        1 => format!("1 {noun}"),
        _ => format!("{number} {noun}{ending}"),
    }
}

/// GitHub Actions obeys a line of a log that begins with `::` or has `##[`, and Azure Pipelines one with `##vso[`.
pub(super) fn without_ci_commands(line: &str) -> String {
    let line = match line.contains("##") {
        true => line.replace("##[", "##\\u{5b}").replace("##vso[", "##vso\\u{5b}"),
        false => line.to_owned(),
    };
    if line.trim_start().starts_with("::") { line.replacen(':', "\\u{3a}", 1) } else { line }
}
