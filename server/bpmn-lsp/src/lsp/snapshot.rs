//! One version of an open document, and the conversions between its offsets and LSP's positions.

use std::sync::Arc;

use bpmn_ide::Analysis;
use bpmn_lint::{Finding, Severity};
use bpmn_syntax::{ColumnUnit, LineIndex, TextRange};
use itertools::Itertools;
use serde_json::json;
use tower_lsp::lsp_types::*;

use super::peer::Peer;
use super::rule_pages;
use crate::baseline;

#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) uri: Url,
    pub(super) version: i32,
    pub(super) analysis: Arc<Analysis>,
    pub(super) peer: Arc<Peer>,
}

impl Snapshot {
    pub(super) fn range(&self, range: TextRange) -> Range {
        to_range(self.analysis.lines(), range, self.peer.unit)
    }

    pub(super) fn text_range(&self, range: Range) -> TextRange {
        from_range(self.analysis.lines(), range, self.peer.unit)
    }

    pub(super) fn offset(&self, position: Position) -> bpmn_syntax::TextSize {
        self.text_range(Range::new(position, position)).start()
    }

    pub(super) fn location(&self, range: TextRange) -> Location {
        Location::new(self.uri.clone(), self.range(range))
    }

    /// The findings that no baseline accepts.
    pub(super) fn new_findings(&self) -> Vec<&Finding> {
        baseline::new_findings(self.analysis.findings(), &self.analysis.settings().accepted)
    }

    pub(super) fn diagnostic(&self, finding: &Finding) -> Diagnostic {
        let severity = match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Info => DiagnosticSeverity::INFORMATION,
            Severity::Hint => DiagnosticSeverity::HINT,
        };
        let related = finding.related.iter().map(|related| DiagnosticRelatedInformation {
            location: self.location(related.range),
            message: related.message.clone(),
        });
        Diagnostic {
            range: self.range(finding.range),
            severity: Some(severity),
            code: Some(NumberOrString::String(finding.code.to_string())),
            code_description: rule_pages::link(&finding.code),
            source: Some("bpmn".to_owned()),
            message: finding.message.clone(),
            related_information: (!finding.related.is_empty()).then(|| related.collect()),
            data: Some(json!({ "element": finding.element, "blocksDeploy": finding.blocks_deploy })),
            ..Default::default()
        }
    }

    pub(super) fn text_edits(&self, edits: Vec<bpmn_syntax::TextEdit>) -> Vec<TextEdit> {
        edits.into_iter().map(|edit| TextEdit::new(self.range(edit.range), edit.text)).collect()
    }

    pub(super) fn workspace_edit(&self, edits: Vec<bpmn_syntax::TextEdit>) -> WorkspaceEdit {
        let edits = if edits.len() > MANY_EDITS { joined(edits, self.analysis.text()) } else { edits };
        workspace_edit(&self.peer, [(self.uri.clone(), Some(self.version), self.text_edits(edits))])
    }
}

/// Making room in a drawing changes hundreds of numbers. Sending each as an edit takes longer than the layout did.
const MANY_EDITS: usize = 100;

/// `edits`, with those that are near each other made one.
fn joined(edits: Vec<bpmn_syntax::TextEdit>, text: &str) -> Vec<bpmn_syntax::TextEdit> {
    /// Less than the range of an edit takes as JSON, and enough for the step from one waypoint to the next.
    const NEAR: usize = 48;
    let join = |mut first: bpmn_syntax::TextEdit, second: bpmn_syntax::TextEdit| {
        let between = text.get(first.range.end().into()..second.range.start().into());
        let Some(between) = between.filter(|between| between.len() <= NEAR) else { return Err((first, second)) };
        first.text.extend([between, &second.text]);
        first.range = first.range.cover(second.range);
        Ok(first)
    };
    edits.into_iter().coalesce(join).collect()
}

/// The edits of each document, tied to its version where it has one and the client can check that.
pub(super) fn workspace_edit(
    peer: &Peer,
    documents: impl IntoIterator<Item = (Url, Option<i32>, Vec<TextEdit>)>,
) -> WorkspaceEdit {
    if !peer.takes_versioned_edits() {
        return WorkspaceEdit::new(documents.into_iter().map(|(uri, _, edits)| (uri, edits)).collect());
    }
    let changes = documents.into_iter().map(|(uri, version, edits)| TextDocumentEdit {
        text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
        edits: edits.into_iter().map(OneOf::Left).collect(),
    });
    WorkspaceEdit { document_changes: Some(DocumentChanges::Edits(changes.collect())), ..WorkspaceEdit::default() }
}

pub(super) fn to_range(lines: &LineIndex, range: TextRange, unit: ColumnUnit) -> Range {
    let [start, end] = [range.start(), range.end()].map(|offset| lines.position(offset, unit));
    Range::new(Position::new(start.line, start.character), Position::new(end.line, end.character))
}

pub(super) fn from_range(lines: &LineIndex, range: Range, unit: ColumnUnit) -> TextRange {
    let [start, end] = [range.start, range.end]
        .map(|Position { line, character }| lines.offset(bpmn_syntax::Position { line, character }, unit));
    TextRange::new(start.min(end), start.max(end))
}

#[cfg(test)]
mod tests {
    use bpmn_syntax::{TextEdit, apply_edits, span};

    use super::*;

    #[test]
    fn only_near_edits_are_joined_and_the_result_is_the_same() {
        let text = "ab".repeat(300);
        let edits = [(0, 1), (1, 1), (40, 44), (500, 501)].map(|(start, end)| TextEdit::replace(span(start, end), "ü"));
        let fewer = joined(edits.to_vec(), &text);
        assert_eq!((fewer.len(), apply_edits(&text, &fewer)), (2, apply_edits(&text, &edits)));
    }
}
