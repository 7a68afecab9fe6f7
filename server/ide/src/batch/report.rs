//! The report of a batch: whole as JSON, and as a short summary for people.

use std::collections::BTreeMap;
use std::fmt;

use bpmn_edit::redraw::LayoutReport;
use bpmn_edit::{Change, Changes, Outcome, Warning};
use bpmn_layout::metrics::Problem;
use bpmn_lint::{Finding, Severity};
use schemars::JsonSchema;
use serde::Serialize;

use super::Delta;

/// How many entries of a list the summary shows.
const SHOWN: usize = 12;

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    pub ok: bool,
    /// Whether the result was stored. It is for the caller to set.
    pub written: bool,
    /// Whether the text is as it was.
    pub unchanged: bool,
    #[serde(flatten)]
    pub changes: Changes,
    pub aliases: BTreeMap<String, String>,
    pub notes: Vec<String>,
    pub warnings: Warnings,
    pub layout: LayoutReport,
}

/// The warnings of the ops, and how the file's errors and warnings differ from before.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Warnings {
    pub added: Vec<ReportedWarning>,
    pub resolved: Vec<ReportedWarning>,
    /// How many the file had before and still has.
    pub preexisting_count: usize,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReportedWarning {
    /// That of an op (`W_…`) or of a rule.
    pub code: String,
    pub severity: Severity,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub op: Option<usize>,
    pub blocks_deploy: bool,
}

impl Report {
    pub(super) fn new(outcome: Outcome, deltas: [Delta; 2], unchanged: bool) -> Self {
        let Outcome { changes, aliases, notes, warnings: of_ops, layout, last_ops, .. } = outcome;
        let mut warnings = Warnings { added: of_ops.into_iter().map(Into::into).collect(), ..Warnings::default() };
        for delta in deltas {
            warnings.added.extend(delta.added.iter().map(|added| ReportedWarning::caused(added, &last_ops)));
            warnings.resolved.extend(delta.resolved.iter().map(ReportedWarning::from));
            warnings.preexisting_count += delta.preexisting;
        }
        Self { ok: true, written: false, unchanged, changes, aliases, notes, warnings, layout }
    }

    /// What a picture of the result should point out.
    pub fn halos(&self) -> bpmn_render::Changes {
        let ids = |changes: &[Change]| changes.iter().map(|change| change.id.clone()).collect();
        let LayoutReport { moved, rerouted, reshaped, relabelled, metrics, .. } = &self.layout;
        bpmn_render::Changes {
            created: ids(&self.changes.created),
            changed: ids(&self.changes.changed),
            moved: [moved, rerouted, reshaped, relabelled].into_iter().flatten().map(ToString::to_string).collect(),
            problems: metrics.added.iter().map(Problem::key).collect(),
            ..Default::default()
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Changes { created, changed, removed, .. } = &self.changes;
        for (heading, changes) in [("created", created), ("changed", changed), ("removed", removed)] {
            lines(f, heading, changes.iter().map(change_in_words))?;
        }
        lines(f, "alias", self.aliases.iter().map(|(alias, id)| format!("{alias} = {id}")))?;
        lines(f, "note", self.notes.iter().cloned())?;
        let (errors, warnings): (Vec<_>, Vec<_>) =
            self.warnings.added.iter().partition(|added| added.severity == Severity::Error);
        lines(f, "error", errors.iter().map(ToString::to_string))?;
        lines(f, "warning", warnings.iter().map(ToString::to_string))?;
        lines(f, "resolved", self.warnings.resolved.iter().map(ToString::to_string))?;

        let LayoutReport { placed, moved, rerouted, reshaped, relabelled, pruned, metrics, .. } = &self.layout;
        let lists = [
            (placed, "placed"),
            (moved, "moved"),
            (rerouted, "rerouted"),
            (reshaped, "reshaped"),
            (relabelled, "relabelled"),
            (pruned, "pruned"),
        ];
        let counts: Vec<_> = lists
            .iter()
            .filter(|(ids, _)| !ids.is_empty())
            .map(|(ids, verb)| format!("{} {verb}", ids.len()))
            .collect();
        let mode = format!("{:?}", self.layout.mode).to_lowercase();
        let drawing =
            format!("{mode}: {}; score {} -> {}", counts.join(", "), metrics.before.score, metrics.after.score);
        lines(f, "layout", (!counts.is_empty()).then_some(drawing).into_iter())
    }
}

fn lines(f: &mut fmt::Formatter<'_>, heading: &str, entries: impl ExactSizeIterator<Item = String>) -> fmt::Result {
    let more =
        entries.len().checked_sub(SHOWN + 1).map(|more| format!("and {} more; `--format json` lists all", more + 1));
    entries.take(SHOWN).chain(more).try_for_each(|entry| writeln!(f, "{heading:>8}  {entry}"))
}

fn change_in_words(change: &Change) -> String {
    let name =
        change.name.as_ref().map(|name| format!(" \"{}\"", name.split_whitespace().collect::<Vec<_>>().join(" ")));
    let old_id = change.old_id.as_ref().map(|id| format!(" (was {id})"));
    let detail = change.detail.as_ref().map(|detail| format!(": {detail}"));
    format!("{} {}{}", change.kind, change.id, [old_id, name, detail].into_iter().flatten().collect::<String>())
}

impl ReportedWarning {
    /// A new finding, put down to the last op that touched its element.
    pub(super) fn caused(finding: &Finding, last_ops: &BTreeMap<String, usize>) -> Self {
        Self { op: finding.element.as_ref().and_then(|id| last_ops.get(id)).copied(), ..finding.into() }
    }
}

impl fmt::Display for ReportedWarning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let element = self.element.iter().find(|id| !self.message.contains(&format!("`{id}`")));
        let place = element.map(|id| format!(" on {id}")).unwrap_or_default();
        write!(
            f,
            "{}{place}: {}{}",
            self.code,
            self.message,
            if self.blocks_deploy { " (blocks deployment)" } else { "" }
        )
    }
}

impl From<Warning> for ReportedWarning {
    fn from(Warning { code, message, element, op, .. }: Warning) -> Self {
        Self { code: code.to_string(), severity: Severity::Warning, message, element, op, blocks_deploy: false }
    }
}

impl From<&Finding> for ReportedWarning {
    fn from(finding: &Finding) -> Self {
        let Finding { code, severity, message, element, blocks_deploy, .. } = finding.clone();
        Self { code: code.into_owned(), severity, message, element, op: None, blocks_deploy }
    }
}
