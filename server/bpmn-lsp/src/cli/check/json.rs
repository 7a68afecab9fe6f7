//! `check --format json`: a stream of numbered events, one a line.

use std::io::{self, Write};

use bpmn_ide::AppliedFix;
use bpmn_ide::reports::Diagnostic;
use serde::Serialize;

use super::printer::{Checked, Printer, Totals};
use crate::cli::report::EventStream;

#[derive(Default)]
pub(super) struct Events(EventStream);

#[derive(Serialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
pub(super) enum Event {
    #[serde(rename = "diagnostic")]
    Diagnostic {
        file: String,
        #[serde(flatten)]
        diagnostic: Diagnostic,
    },
    #[serde(rename = "file:fixed")]
    Fixed { file: String, fixes: Vec<AppliedFix> },
    #[serde(rename = "file:checked")]
    Checked { file: String, profile: &'static str },
    #[serde(rename = "run:completed")]
    Completed { files: usize, errors: usize, warnings: usize },
}

impl Printer for Events {
    type Prepared = Vec<Event>;

    fn prepare(&self, checked: Checked<'_>) -> Vec<Event> {
        let (file, analysis) = (checked.path.display().to_string(), checked.analysis);
        let diagnostics = checked.shown().map(|finding| Diagnostic::new(finding, analysis.lines()));
        let mut events: Vec<_> =
            diagnostics.map(|diagnostic| Event::Diagnostic { file: file.clone(), diagnostic }).collect();
        if !checked.fixes.is_empty() {
            events.insert(0, Event::Fixed { file: file.clone(), fixes: checked.fixes });
        }
        events.push(Event::Checked { file, profile: analysis.semantics().profile().name() });
        events
    }

    fn begin(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.0.start(out)
    }

    fn write(&mut self, out: &mut dyn Write, events: Vec<Event>) -> io::Result<()> {
        events.iter().try_for_each(|event| self.0.write(out, event))
    }

    fn end(&mut self, out: &mut dyn Write, totals: &Totals) -> io::Result<()> {
        self.write(
            out,
            vec![Event::Completed { files: totals.files, errors: totals.errors, warnings: totals.warnings }],
        )
    }
}
