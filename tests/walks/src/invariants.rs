//! What must hold after every step. A fault that the file had before is not held against the step.

mod integrity;
mod report;

use std::fmt;

use bpmn_edit::ErrorCode;
use bpmn_layout::Drawing;
use bpmn_layout::metrics::{Metrics, Problem, ProblemKind, measure};
use bpmn_model::Model;
use bpmn_syntax::{ColumnUnit, LineIndex, Position};
use itertools::Itertools;

use crate::reading::Reading;
use crate::step::{Done, Outcome, Step, guarded};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Invariant {
    NoCrash,
    /// Both readers take the result.
    Readable,
    /// No id is doubled, and no reference dangles.
    References,
    /// The DI is complete and on the right plane, with nothing stale, doubled or without extent.
    Diagram,
    NoHardDefect,
    /// The report equals a fresh measurement.
    TrueReport,
    EveryMoveReported,
    Repeatable,
    /// A failure has a code and a message, and writes nothing.
    CleanRefusal,
    UntouchedText,
    Renders,
    /// The text edits, applied as an editor does, give the same text.
    EditsAgree,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    pub invariant: Invariant,
    pub detail: String,
}

/// One version of the file, by both readers.
struct Version<'t> {
    reading: Reading<'t>,
    model: Model,
    metrics: Metrics,
}

/// Checks what `step` made of `before`. `again` is the outcome of running it a second time.
pub fn check(before: &str, step: &Step, outcome: &Outcome, again: &Outcome) -> Vec<Violation> {
    let mut found = match outcome {
        Outcome::Crashed(message) => vec![(Invariant::NoCrash, Some(message.clone()))],
        Outcome::Refused { code, message, text } => {
            let is_coded = ErrorCode::ALL.iter().any(|known| known.as_str() == code) && !message.is_empty();
            vec![(Invariant::CleanRefusal, (!is_coded || text != before).then(|| format!("{code}: {message}")))]
        }
        Outcome::Done(done) => guarded(|| check_result(before, step, done))
            .unwrap_or_else(|message| vec![(Invariant::NoCrash, Some(message))]),
    };
    found.push((Invariant::Repeatable, (outcome != again).then(|| "a second run gave another result".into())));
    found.into_iter().filter_map(|(invariant, detail)| Some(Violation { invariant, detail: detail? })).collect()
}

fn check_result(text: &str, step: &Step, done: &Done) -> Vec<(Invariant, Option<String>)> {
    let (before, after) = match (Version::of(text), Version::of(&done.text)) {
        (Ok(before), Ok(after)) => (before, after),
        (Err(error), _) | (_, Err(error)) => return vec![(Invariant::Readable, Some(error.to_string()))],
    };
    let (old, new) = (&before.reading, &after.reading);
    let mut found = vec![
        (Invariant::References, integrity::new_reference_fault(old, new)),
        (Invariant::Diagram, integrity::new_diagram_fault(old, new)),
        (Invariant::NoHardDefect, new_hard_defect(&before, &after, step, done)),
        (Invariant::UntouchedText, report::needless_change(old, new, done.report.as_ref())),
        (Invariant::Renders, render_failure(&after.model).filter(|_| new.nodes().next().is_some())),
        (Invariant::EditsAgree, (edited(text, done).as_ref() != Some(&done.text)).then(|| "the texts differ".into())),
    ];
    if let Some(report) = &done.report {
        found.push((Invariant::TrueReport, report::untruth(&before, &after, report)));
        found.push((Invariant::EveryMoveReported, report::unreported_move(old, new, report)));
    }
    found
}

impl<'t> Version<'t> {
    fn of(text: &'t str) -> anyhow::Result<Self> {
        let (reading, model) = (Reading::of(text)?, Model::parse(text));
        if let Some(error) = model.document().errors().first() {
            anyhow::bail!("{}", error.fault);
        }
        Ok(Self { reading, metrics: measure(&Drawing::read(&model)), model })
    }
}

fn new_hard_defect(before: &Version<'_>, after: &Version<'_>, step: &Step, done: &Done) -> Option<String> {
    let renames = done.report.as_ref().map(report::renames).unwrap_or_default();
    let mut old = Drawing::read(&before.model);
    old.rename(renames);
    // Without a report the renames are unknown, so only a kind of defect that grew counts.
    let count = |metrics: &Metrics, kind| metrics.hard().filter(|problem| problem.kind == kind).count();
    let has_grown = |kind| count(&after.metrics, kind) > count(&before.metrics, kind);
    let is_exact = matches!(step, Step::Batch { .. } | Step::Layout);
    let mut added = after.metrics.beyond(&measure(&old)).filter(|problem| problem.kind.is_hard());
    let problem = added.find(|problem| (is_exact || has_grown(problem.kind)) && !is_inherited(problem, after))?;
    let is_undrawn = before.reading.figures().chain(after.reading.figures()).next().is_none();
    (!is_undrawn).then(|| format!("{}: {}", problem.kind.name(), problem.ids.iter().join(", ")))
}

/// A sub-process that stands in a foreign frame takes its content there. That is the fault of the sub-process alone.
fn is_inherited(problem: &Problem, version: &Version<'_>) -> bool {
    let (ProblemKind::FrameIntrusion, [shape, frame]) = (problem.kind, &problem.ids[..]) else { return false };
    let Some(parent) = version.reading.by_id(shape).and_then(|tag| version.reading.parent(tag)) else { return false };
    version.metrics.hard().any(|it| it.kind == problem.kind && *it.ids[0] == *parent.id() && it.ids[1] == *frame)
}

fn render_failure(model: &Model) -> Option<String> {
    match bpmn_render::render(model, &bpmn_render::Options::default()) {
        Ok(picture) => Reading::of(&String::from_utf8_lossy(&picture.image.bytes)).err().map(|error| error.to_string()),
        Err(error) => Some(error.to_string()),
    }
}

/// Sends the edits through lines and UTF-16 columns, and applies them as the protocol tells clients to.
fn edited(text: &str, done: &Done) -> Option<String> {
    let (lines, units) = (LineIndex::new(text), text.encode_utf16().collect_vec());
    let (feed, carriage) = (u16::from(b'\n'), u16::from(b'\r'));
    let ends_line = |&at: &usize| units[at] == feed || (units[at] == carriage && units.get(at + 1) != Some(&feed));
    let starts = [0].into_iter().chain((0..units.len()).filter(ends_line).map(|at| at + 1)).collect_vec();
    let locate = |offset| {
        let Position { line, character } = lines.position(offset, ColumnUnit::Utf16);
        Some(starts.get(line as usize)? + character as usize)
    };
    let (mut result, mut copied) = (Vec::new(), 0);
    for edit in &done.edits {
        result.extend(units.get(copied..locate(edit.range.start())?)?);
        result.extend(edit.text.encode_utf16());
        copied = locate(edit.range.end())?;
    }
    result.extend(units.get(copied..)?);
    String::from_utf16(&result).ok()
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {}", self.invariant, self.detail)
    }
}
