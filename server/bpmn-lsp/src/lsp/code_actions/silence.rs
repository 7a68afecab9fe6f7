//! The code actions that silence a finding instead of mending it.

use bpmn_ide::findings_at;
use bpmn_lint::{Finding, ProjectSettings};
use bpmn_syntax::TextRange;
use itertools::Itertools;
use serde_json::json;
use tower_lsp::lsp_types::*;

use crate::lsp::commands::SILENCE;
use crate::lsp::project_file::ProjectFile;
use crate::lsp::snapshot::Snapshot;
use crate::lsp::state::State;

/// A selection with more findings than this is not about any one of them.
const MOST_FINDINGS: usize = 10;

pub(super) fn actions(state: &State, snapshot: &Snapshot, selection: TextRange) -> Vec<CodeAction> {
    let selected = findings_at(&snapshot.analysis, selection).into_iter();
    let findings: Vec<_> = selected.filter(|it| is_a_judgement(it)).take(MOST_FINDINGS).collect();
    let project = findings.first().and_then(|_| ProjectFile::of(state, &snapshot.uri));
    let action = |finding, title| {
        let diagnostics = Some(vec![snapshot.diagnostic(finding)]);
        CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), diagnostics, ..Default::default() }
    };
    let in_settings = |finding, title: String, code: &str, element: Option<&String>| {
        let argument = json!({ "uri": snapshot.uri, "code": code, "element": element });
        CodeAction {
            command: Some(Command::new(title.clone(), SILENCE.to_owned(), Some(vec![argument]))),
            ..action(finding, title)
        }
    };
    let mut actions = Vec::new();
    for &finding in findings.iter().unique_by(|finding| (&finding.code, &finding.element)) {
        let (code, comment) = (&*finding.code, finding.ignore_comment(snapshot.analysis.model()));
        let edit = comment.map(|edit| snapshot.workspace_edit(vec![edit]));
        actions
            .extend(edit.map(|edit| CodeAction { edit: Some(edit), ..action(finding, format!("Ignore {code} here")) }));
        if let (Some(ProjectFile { document: Some(_), .. }), Some(element)) = (&project, &finding.element) {
            let title = format!("Ignore {code} for {element} in {}", ProjectSettings::FILE_NAME);
            actions.push(in_settings(finding, title, code, Some(element)));
        }
    }
    for &finding in findings.iter().unique_by(|finding| &finding.code).filter(|_| project.is_some()) {
        actions.push(in_settings(finding, format!("Disable {} in this project", finding.code), &finding.code, None));
    }
    actions
}

/// Their kind is that of any fix, so only their titles tell them apart.
pub(in crate::lsp) fn is_silencer(action: &CodeAction) -> bool {
    action.title.starts_with("Ignore") || action.title.starts_with("Disable")
}

/// Nobody wants to live with broken XML, a crash or a mistyped suppression.
fn is_a_judgement(finding: &Finding) -> bool {
    let families = ["xml/", "json/", "internal/", "validator/", "suppression/"];
    !finding.code.ends_with("/root") && !families.iter().any(|it| finding.code.starts_with(it))
}
