//! `check --format json`: a stream of numbered events, one a line.

use std::io::{self, Write};

use bpmn_ide::{Analysis, AppliedFix};
use bpmn_lint::{Finding, Severity};
use bpmn_syntax::{ColumnUnit, TextRange};
use serde::Serialize;
use tower_lsp::lsp_types::Range;

use super::printer::{Checked, Printer, Totals};
use crate::lsp::to_range;

#[derive(Default)]
pub(super) struct Events {
    next: u64,
}

#[derive(Serialize)]
struct Numbered {
    seq: u64,
    #[serde(flatten)]
    event: Event,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub(super) enum Event {
    #[serde(rename = "run:started")]
    Started { version: &'static str },
    #[serde(rename = "diagnostic")]
    Diagnostic {
        file: String,
        code: String,
        severity: Severity,
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        element: Option<String>,
        blocks_deploy: bool,
        range: Range,
        fixes: Vec<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        related: Vec<Related>,
    },
    #[serde(rename = "file:fixed")]
    Fixed { file: String, fixes: Vec<AppliedFix> },
    #[serde(rename = "file:checked")]
    Checked { file: String, profile: &'static str },
    #[serde(rename = "run:completed")]
    Completed { files: usize, errors: usize, warnings: usize },
}

#[derive(Serialize)]
pub(super) struct Related {
    message: String,
    range: Range,
}

impl Printer for Events {
    type Prepared = Vec<Event>;

    fn prepare(&self, checked: Checked<'_>) -> Vec<Event> {
        let (file, analysis) = (checked.path.display().to_string(), checked.analysis);
        let mut events: Vec<_> = checked.shown().map(|finding| diagnostic(&file, analysis, finding)).collect();
        if !checked.fixes.is_empty() {
            events.insert(0, Event::Fixed { file: file.clone(), fixes: checked.fixes });
        }
        events.push(Event::Checked { file, profile: analysis.profile().name() });
        events
    }

    fn begin(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.write(out, vec![Event::Started { version: env!("CARGO_PKG_VERSION") }])
    }

    fn write(&mut self, out: &mut dyn Write, events: Vec<Event>) -> io::Result<()> {
        for event in events {
            writeln!(out, "{}", serde_json::to_string(&Numbered { seq: self.next, event })?)?;
            self.next += 1;
        }
        Ok(())
    }

    fn end(&mut self, out: &mut dyn Write, totals: &Totals) -> io::Result<()> {
        self.write(
            out,
            vec![Event::Completed { files: totals.files, errors: totals.errors, warnings: totals.warnings }],
        )
    }
}

fn diagnostic(file: &str, analysis: &Analysis, finding: &Finding) -> Event {
    let range = |range: TextRange| to_range(analysis.lines(), range, ColumnUnit::Utf16);
    Event::Diagnostic {
        file: file.to_owned(),
        code: finding.code.to_string(),
        severity: finding.severity,
        message: finding.message.clone(),
        element: finding.element.clone(),
        blocks_deploy: finding.blocks_deploy,
        range: range(finding.range),
        fixes: finding.fixes.iter().map(|fix| fix.title.clone()).collect(),
        related: finding
            .related
            .iter()
            .map(|related| Related { message: related.message.clone(), range: range(related.range) })
            .collect(),
    }
}
