//! Findings and metrics as JSON spells them, for the command line and for WebAssembly alike.

use bpmn_layout::Drawing;
use bpmn_layout::metrics::{self, Metrics, Problem};
use bpmn_lint::{Finding, Severity};
use bpmn_model::Model;
use bpmn_syntax::{ColumnUnit, LineIndex, TextRange, TextSize};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Diagnostic {
    code: String,
    severity: Severity,
    message: String,
    /// The id of the element concerned.
    #[serde(skip_serializing_if = "Option::is_none")]
    element: Option<String>,
    /// Whether the file's engine would refuse the file for this.
    blocks_deploy: bool,
    range: Range,
    /// The titles of its fixes. The best comes first.
    fixes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    related: Vec<Related>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Related {
    message: String,
    range: Range,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Range {
    start: Position,
    end: Position,
}

/// From 0, in UTF-16 units, and after a byte order mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Position {
    line: u32,
    character: u32,
}

impl Diagnostic {
    pub fn new(finding: &Finding, lines: &LineIndex) -> Self {
        let related = finding.related.iter();
        Self {
            code: finding.code.to_string(),
            severity: finding.severity,
            message: finding.message.clone(),
            element: finding.element.clone(),
            blocks_deploy: finding.blocks_deploy,
            range: Range::new(finding.range, lines),
            fixes: finding.fixes.iter().map(|fix| fix.title.clone()).collect(),
            related: related
                .map(|related| Related { message: related.message.clone(), range: Range::new(related.range, lines) })
                .collect(),
        }
    }
}

impl Range {
    pub fn new(range: TextRange, lines: &LineIndex) -> Self {
        let [start, end] = [range.start(), range.end()].map(|offset| {
            let bpmn_syntax::Position { line, character } = lines.position(offset, ColumnUnit::Utf16);
            Position { line, character }
        });
        Self { start, end }
    }
}

impl Position {
    pub fn offset(self, lines: &LineIndex) -> TextSize {
        lines.offset(bpmn_syntax::Position { line: self.line, character: self.character }, ColumnUnit::Utf16)
    }
}

/// The metrics of a file's drawing, in which broken XML counts as a problem. None if it is not BPMN.
pub fn measure(model: &Model) -> Option<Metrics> {
    model.definitions()?;
    let mut metrics = metrics::measure(&Drawing::read(model));
    if !model.document().errors().is_empty() {
        metrics.add_failed();
    }
    Some(metrics)
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(rename = "Metrics")]
pub struct Measures<'a> {
    /// The weighted sum of the problems; 0 is best.
    score: u32,
    /// How many make the drawing wrong rather than untidy.
    hard: usize,
    #[schemars(extend("tsType" = "Partial<Record<LayoutProblemKind, number>>"))]
    counts: Map<String, Value>,
    problems: &'a [Problem],
}

impl<'a> From<&'a Metrics> for Measures<'a> {
    fn from(metrics: &'a Metrics) -> Self {
        let counts = metrics.counts().map(|(kind, count)| (kind.name().to_owned(), count.into())).collect();
        Self { score: metrics.score(), hard: metrics.hard().count(), counts, problems: &metrics.problems }
    }
}

pub fn metrics_json(metrics: &Metrics) -> Value {
    json!(Measures::from(metrics))
}
