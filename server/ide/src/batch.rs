//! A batch of edit ops under a project's settings: the ops, then what the rules and validators say of the result.

mod delta;
mod report;

use std::sync::Arc;

use bpmn_edit::ids::NamingRule;
use bpmn_edit::redraw::Mode;
use bpmn_edit::{Draft, EditError, ErrorCode, Op, Options, WarningCode};
use bpmn_lint::{Finding, Remark, Settings, Severity, Validator};
use bpmn_model::Model;

use self::delta::{Delta, Findings};
pub use self::report::{Report, ReportedWarning, Warnings};
use crate::Analysis;

#[derive(Debug, Clone, Copy, Default)]
pub struct BatchOptions {
    pub layout: Mode,
    /// Accepts a result with new errors, and the loss of content.
    pub force: bool,
    /// Refuses a result with a new warning.
    pub strict: bool,
    /// Overrules the setting of this name.
    pub keep_flow_ids: Option<bool>,
}

pub struct Applied {
    /// The new text and model, and the edits that lead to them.
    pub draft: Draft,
    pub report: Report,
}

/// Applies `ops` to a file's text. `validate` gives what the project's validators find in a text.
pub fn run(
    analysis: &Analysis,
    ops: &[Op],
    options: BatchOptions,
    validate: &dyn Fn(&str) -> Vec<Remark>,
) -> Result<Applied, EditError> {
    let settings = analysis.settings();
    let mut edit = edit_options(settings);
    (edit.layout, edit.force) = (options.layout, options.force);
    edit.keep_flow_ids = options.keep_flow_ids.unwrap_or(edit.keep_flow_ids);
    let mut draft = analysis.draft();
    let outcome = bpmn_edit::apply(&mut draft, ops, &edit)?;

    let (before, after) = (draft.original(), draft.model());
    let compare = |findings: &Findings<'_>| Delta::between(before, after, &outcome.changes, findings);
    let rules = compare(&|model| own_findings(analysis, model));
    let validators = compare(&|model| {
        let mut findings = Remark::findings(&validate(model.text()), model, settings);
        // A validator that never answers has approved nothing, so its failure always counts as new.
        findings.retain(|finding| finding.code != Validator::FAILED || model.text() != before.text());
        findings
    });
    let is_structural = |finding: &&Finding| finding.code.starts_with("xml/") || finding.code.starts_with("schema/");
    let errors = rules
        .added
        .iter()
        .filter(is_structural)
        .chain(&validators.added)
        .filter(|finding| finding.severity == Severity::Error);
    if !options.force {
        refuse(
            ErrorCode::Validation,
            "error",
            errors.map(|error| ReportedWarning::caused(error, &outcome.last_ops)),
            "Mend it in the same batch, or give `force`",
        )?;
    }

    let report = Report::new(outcome, [rules, validators], before.text() == after.text());
    if options.strict {
        let caused = report.warnings.added.iter().filter(|warning| warning.code != WarningCode::ConfigIgnored.as_str());
        refuse(ErrorCode::Strict, "warning", caused.cloned(), "Mend it in the same batch, or leave `--strict` out")?;
    }
    Ok(Applied { draft, report })
}

/// What the rules find in `model`, a version of the analysed file. What other files hold has no say in a batch.
fn own_findings(analysis: &Analysis, model: &Arc<Model>) -> Vec<Finding> {
    let own = |analysis: &Analysis| {
        analysis.findings().iter().filter(|finding| !finding.code.starts_with("workspace/")).cloned().collect()
    };
    // An editor has checked the file as it was before.
    if Arc::ptr_eq(model, analysis.model()) && analysis.remarks().is_empty() && !analysis.settings().is_ignored {
        return own(analysis);
    }
    // A file that `check` ignores must not be broken either.
    let mut unignored = Settings::clone(analysis.settings());
    unignored.is_ignored = false;
    own(&analysis.with_model(Arc::clone(model)).with_settings(unignored.into()).with_remarks(Arc::default()))
}

/// What a project's settings mean for its edits.
pub fn edit_options(settings: &Settings) -> Options {
    Options {
        keep_flow_ids: settings.keep_flow_ids,
        keep_sizes: settings.enforces_standard_size(),
        naming: settings.id_naming.as_ref().map(NamingRule::from_options),
        ..Options::default()
    }
}

fn refuse(
    code: ErrorCode,
    what: &str,
    mut found: impl Iterator<Item = ReportedWarning>,
    hint: &str,
) -> Result<(), EditError> {
    let Some(first) = found.next() else { return Ok(()) };
    let count = match found.count() {
        0 => format!("a new {what}"),
        more => format!("{} new {what}s, the first", more + 1),
    };
    let mut error = EditError::new(code, format!("The result would have {count}: {} ({})", first.message, first.code))
        .with_hint(hint);
    (error.element, error.op) = (first.element, first.op);
    Err(error)
}
