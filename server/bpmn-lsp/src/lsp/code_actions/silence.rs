//! The code actions that silence a finding instead of mending it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bpmn_ide::findings_at;
use bpmn_lint::{Amendment, Finding, ProjectSettings};
use bpmn_syntax::{LineIndex, TextRange, span};
use itertools::Itertools;
use tower_lsp::lsp_types::*;

use crate::file::SourceFile;
use crate::lsp::diagnostics::to_diagnostic;
use crate::lsp::snapshot::{Snapshot, to_range};
use crate::lsp::state::State;
use crate::paths::folder_of;
use crate::settings::nearest;

/// A selection with more findings than this is not about any one of them.
const MOST_FINDINGS: usize = 10;

/// The settings file that the actions edit.
struct Project {
    path: PathBuf,
    /// None if it does not exist yet.
    text: Option<Arc<str>>,
    /// The document's path from there, if it has one.
    document: Option<String>,
}

pub(super) fn actions(state: &State, snapshot: &Snapshot, selection: TextRange) -> Vec<CodeAction> {
    let selected = findings_at(&snapshot.analysis, selection).into_iter();
    let findings: Vec<_> = selected.filter(|it| is_a_judgement(it)).take(MOST_FINDINGS).collect();
    let project = findings.first().and_then(|_| Project::of(state, snapshot));
    let mut actions = Vec::new();
    let mut offer = |finding, title, edit: Option<WorkspaceEdit>| {
        let diagnostics = Some(vec![to_diagnostic(snapshot, finding)]);
        let action = CodeAction { title, kind: Some(CodeActionKind::QUICKFIX), diagnostics, ..Default::default() };
        actions.extend(edit.map(|edit| CodeAction { edit: Some(edit), ..action }));
    };
    for &finding in findings.iter().unique_by(|finding| (&finding.code, &finding.element)) {
        let (code, comment) = (&*finding.code, finding.ignore_comment(snapshot.analysis.model()));
        offer(finding, format!("Ignore {code} here"), comment.map(|edit| snapshot.workspace_edit(vec![edit])));
        if let (Some(project @ Project { document: Some(path), .. }), Some(element)) = (&project, &finding.element) {
            let edit = project.edit(snapshot, Amendment::Suppress { code, element, path });
            offer(finding, format!("Ignore {code} for {element} in {}", ProjectSettings::FILE_NAME), edit);
        }
    }
    for &finding in findings.iter().unique_by(|finding| &finding.code) {
        let edit = project.as_ref().and_then(|it| it.edit(snapshot, Amendment::Disable { code: &finding.code }));
        offer(finding, format!("Disable {} in this project", finding.code), edit);
    }
    actions
}

/// Their kind is that of any fix, so only their titles tell them apart.
pub(in crate::lsp) fn is_silencer(action: &CodeAction) -> bool {
    action.title.starts_with("Ignore") || action.title.starts_with("Disable")
}

/// Nobody wants to live with broken XML, a crash or a mistyped suppression.
fn is_a_judgement(finding: &Finding) -> bool {
    !["xml/", "schema/root", "internal/", "validator/", "suppression/"].iter().any(|it| finding.code.starts_with(it))
}

impl Project {
    fn of(state: &State, snapshot: &Snapshot) -> Option<Self> {
        let file = state.workspace.path_of(&snapshot.uri)?;
        let (path, text) = match nearest(&file, ProjectSettings::FILE_NAME) {
            Some(path) => (path.clone(), Some(SourceFile::read_strictly(&path).ok()?.text)),
            None => (root_of(&file, &state.workspace.folders()).join(ProjectSettings::FILE_NAME), None),
        };
        let relative = file.strip_prefix(folder_of(&path)).ok().filter(|_| snapshot.uri.scheme() == "file");
        let document = relative.map(|relative| relative.iter().map(|part| part.to_string_lossy()).join("/"));
        Some(Self { path, text, document })
    }

    /// None where the file would have to be created, and the client cannot do that.
    fn edit(&self, snapshot: &Snapshot, amendment: Amendment<'_>) -> Option<WorkspaceEdit> {
        let (uri, old) = (Url::from_file_path(&self.path).ok()?, self.text.as_deref().unwrap_or_default());
        let new = amendment.apply(old)?;
        let (range, inserted) = difference(old, &new);
        let edit = TextEdit::new(to_range(&LineIndex::new(old), range, snapshot.peer.unit), inserted.to_owned());
        if self.text.is_some() {
            return Some(WorkspaceEdit::new(HashMap::from([(uri, vec![edit])])));
        }
        let options = Some(CreateFileOptions { overwrite: None, ignore_if_exists: Some(true) });
        let create = ResourceOp::Create(CreateFile { uri: uri.clone(), options, annotation_id: None });
        let text_document = OptionalVersionedTextDocumentIdentifier { uri, version: None };
        let fill = TextDocumentEdit { text_document, edits: vec![OneOf::Left(edit)] };
        let steps = vec![DocumentChangeOperation::Op(create), DocumentChangeOperation::Edit(fill)];
        let document_changes = Some(DocumentChanges::Operations(steps));
        snapshot.peer.creates_files().then_some(WorkspaceEdit { document_changes, ..WorkspaceEdit::default() })
    }
}

/// The nearest workspace folder or repository root above `file`, else its own folder.
fn root_of<'a>(file: &'a Path, workspace: &[Arc<Path>]) -> &'a Path {
    let is_root = |folder: &&Path| workspace.iter().any(|root| **root == **folder) || folder.join(".git").exists();
    file.ancestors().skip(1).find(is_root).unwrap_or(folder_of(file))
}

/// The lines of `old` that differ, and what takes their place.
fn difference<'a>(old: &str, new: &'a str) -> (TextRange, &'a str) {
    fn shared<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> usize {
        pairs.take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
    }
    let start = shared(old.split_inclusive('\n').zip(new.split_inclusive('\n')));
    let rest = shared(old[start..].split_inclusive('\n').rev().zip(new[start..].split_inclusive('\n').rev()));
    (span(start, old.len() - rest), &new[start..new.len() - rest])
}
