//! Applies fixes until none is left.

use std::collections::BTreeMap;
use std::sync::Arc;

use bpmn_edit::{Draft, FixOp, apply_fix_with};
use bpmn_lint::{Finding, Fix, Severity};
use bpmn_model::{Model, TextRange, TextSize};
use bpmn_syntax::TextEdit;
use rustc_hash::FxHashSet;
use serde::Serialize;

use crate::Analysis;

/// Each round checks the whole file again. Fixes that keep causing each other end here.
const MOST_ROUNDS: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Safety {
    SafeOnly,
    UnsafeToo,
}

#[non_exhaustive]
pub struct Fixed {
    /// The file after all fixes.
    pub analysis: Analysis,
    pub edits: Vec<TextEdit>,
    pub applied: Vec<AppliedFix>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AppliedFix {
    pub code: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<String>,
}

/// The fix that [`fix_all`] would apply for a finding. Notes and hints are left alone unless settings name them.
pub fn automatic_fix<'f>(analysis: &Analysis, finding: &'f Finding, safety: Safety) -> Option<&'f Fix> {
    // In broken text, an element that seems to be gone may only be half typed.
    let is_trusted = finding.code.starts_with("xml/") || analysis.model().document().errors().is_empty();
    // Only a person can choose between two people's changes.
    let is_trusted = is_trusted && finding.code != "xml/merge-conflict";
    let is_wanted = finding.severity <= Severity::Warning || analysis.settings().severity_of(&finding.code).is_some();
    // Where the best fix is unsafe, a lesser one would only hide the fault.
    let best = finding.fixes.first().filter(|fix| !fix.is_arbitrary);
    best.filter(|fix| is_trusted && is_wanted && (fix.is_safe || safety == Safety::UnsafeToo))
}

pub fn fix_all(original: &Analysis, safety: Safety) -> Fixed {
    let mut draft = original.draft();
    let mut latest = None;
    let (mut tried, mut applied) = (FxHashSet::default(), Vec::new());
    for _ in 0..MOST_ROUNDS {
        let current: &Analysis = latest.as_ref().unwrap_or(original);
        let round = next_round(current, safety, &mut tried);
        if round.is_empty() {
            break;
        }
        let ops: Vec<_> = round.iter().flat_map(|(_, fix)| fix.ops.iter().cloned()).collect();
        let mut attempt = draft.clone();
        let faults = |draft: &Draft| draft.model().document().errors().len();
        if apply_fix_with(&mut attempt, &ops, &current.edit_options()).is_err()
            || faults(&attempt) > faults(&draft)
            || attempt.text() == draft.text()
        {
            continue;
        }
        applied.extend(round.iter().map(|(finding, fix)| AppliedFix {
            code: finding.code.to_string(),
            title: fix.title.clone(),
            element: finding.element.clone(),
        }));
        draft = attempt;
        latest = Some(original.with_model(Arc::clone(draft.model())));
    }
    Fixed { analysis: latest.unwrap_or_else(|| original.unchecked()), edits: draft.edits(), applied }
}

/// The gravest fix that has not been tried, and all others that can be made together with it.
fn next_round<'a>(
    analysis: &'a Analysis,
    safety: Safety,
    tried: &mut FxHashSet<String>,
) -> Vec<(&'a Finding, &'a Fix)> {
    let identity = |finding: &Finding| format!("{} {:?} {}", finding.code, finding.element, finding.message);
    let untried = analysis.findings().iter().filter(|finding| !tried.contains(&identity(finding)));
    let mut candidates: Vec<_> =
        untried.filter_map(|finding| Some((finding, automatic_fix(analysis, finding, safety)?))).collect();
    candidates.sort_by_key(|(finding, _)| finding.severity);

    let mut claimed = Claims::default();
    let mut round = Vec::new();
    for (finding, fix) in candidates {
        match fix.ops.iter().map(|op| footprint(analysis.model(), op)).collect::<Option<Vec<_>>>() {
            Some(ranges) if claimed.take(&ranges) => round.push((finding, fix)),
            None if round.is_empty() => {
                round.push((finding, fix));
                break;
            }
            _ => {}
        }
    }
    tried.extend(round.iter().map(|(finding, _)| identity(finding)));
    round
}

/// The text that an op changes or relies on; none for one that may change anything.
fn footprint(model: &Model, op: &FixOp) -> Option<TextRange> {
    Some(match op {
        FixOp::Text(edit) => edit.range,
        FixOp::ReplaceValue { range, .. } => *range,
        FixOp::SetAttribute { element, .. }
        | FixOp::RemoveAttribute { element, .. }
        | FixOp::Insert { parent: element, .. }
        | FixOp::AddExtension { host: element, .. } => model.element(*element).xml().start_tag_range(),
        FixOp::SetText { element, .. }
        | FixOp::Rename { element, .. }
        | FixOp::Remove(element)
        | FixOp::SortChildren(element) => model.element(*element).range(),
        _ => return None,
    })
}

/// Ranges that do not touch, as their ends by their starts.
#[derive(Default)]
struct Claims(BTreeMap<TextSize, TextSize>);

impl Claims {
    /// Claims all of `ranges` if none touches an earlier claim.
    fn take(&mut self, ranges: &[TextRange]) -> bool {
        let is_free =
            |range: &TextRange| self.0.range(..=range.end()).next_back().is_none_or(|(_, &end)| end < range.start());
        if !ranges.iter().all(is_free) {
            return false;
        }
        // One fix may name a range and a part of it.
        let outermost =
            ranges.iter().filter(|&inner| !ranges.iter().any(|outer| outer != inner && outer.contains_range(*inner)));
        self.0.extend(outermost.map(|range| (range.start(), range.end())));
        true
    }
}

#[cfg(test)]
mod tests {
    use bpmn_model::sample;
    use bpmn_syntax::apply_edits;

    use super::*;

    /// The process after all fixes, without its diagram.
    fn fixed(snippet: &str, safety: Safety) -> String {
        let analysis = Analysis::new(sample(snippet), Arc::default());
        let result = fix_all(&analysis, safety);
        assert_eq!(apply_edits(analysis.text(), &result.edits), result.analysis.text());
        assert_eq!(fix_all(&result.analysis, safety).edits, []);
        result.analysis.text().split("<bpmndi:").next().unwrap().to_owned()
    }

    #[test]
    fn fixes_that_touch_one_element_are_made_in_turn() {
        let text = fixed(
            r#"<task id="A" name="A"><outgoing>Gone</outgoing><documentation/></task><task id="B" name="B"><incoming>Lost</incoming></task>"#,
            Safety::SafeOnly,
        );
        assert!(text.contains(r#"<task id="A" name="A"><documentation/></task><task id="B" name="B"/>"#), "{text}");
    }

    #[test]
    fn an_unsafe_fix_waits_to_be_asked_for() {
        let snippet = r#"<task id="Pay" name="Pay"/><task id="Ship" name="Ship"/><sequenceFlow id="F" sourceRef="Pay" targetRef="Shop"/>"#;
        assert!(fixed(snippet, Safety::SafeOnly).contains(r#"targetRef="Shop""#));
        assert!(fixed(snippet, Safety::UnsafeToo).contains(r#"targetRef="Ship""#));
    }

    #[test]
    fn each_side_of_a_conflict_is_offered_and_neither_is_chosen() {
        let task = |name| format!("<task id=\"A\" name=\"{name}\"/>\r\n");
        let [ours, base, theirs] = ["Ours", "Base", "Theirs"].map(task);
        let conflict = format!("<<<<<<< a\r\n{ours}||||||| b\r\n{base}=======\r\n{theirs}>>>>>>> c\r\n");
        let snippet = format!("<task/>\r\n{conflict}<task/>");
        assert_eq!(fixed(&snippet, Safety::UnsafeToo), sample(&snippet));

        let analysis = Analysis::new(sample(&snippet), Arc::default());
        let finding = analysis.findings().iter().find(|finding| finding.code == "xml/merge-conflict").unwrap();
        let results = finding.fixes.iter().map(|fix| apply_edits(analysis.text(), &analysis.fix_edits(fix).unwrap()));
        assert_eq!(results.collect::<Vec<_>>(), [ours, theirs].map(|side| analysis.text().replace(&conflict, &side)));
    }

    #[test]
    fn nothing_is_removed_on_the_word_of_broken_text() {
        let snippet = r#"<task id="A"><outgoing>F</outgoing></task>sequenceFlow id="F" sourceRef="A" targetRef="A"></sequenceFlow>"#;
        assert_eq!(fixed(snippet, Safety::SafeOnly), sample(snippet));
    }
}
