//! Applies fixes until none is left.

use std::collections::BTreeMap;
use std::sync::Arc;

use bpmn_edit::{Draft, FixOp, apply_fix_with};
use bpmn_lint::{Finding, Fix, Severity};
use bpmn_model::{Model, TextRange, TextSize};
use bpmn_syntax::TextEdit;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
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

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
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
    let (mut tried, mut applied) = (Tries::default(), Vec::new());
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
            round.iter().for_each(|(finding, _)| tried.record_failure(finding));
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
fn next_round<'a>(analysis: &'a Analysis, safety: Safety, tried: &mut Tries) -> Vec<(&'a Finding, &'a Fix)> {
    let fixable = analysis.findings().iter().filter_map(|it| Some((it, automatic_fix(analysis, it, safety)?)));
    let mut candidates = tried.untried(fixable.collect());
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
    round.iter().for_each(|(finding, _)| tried.record_try(finding));
    round
}

/// Which findings have had their try. Ranges shift from round to round, so findings are known by their words, and
/// those with the same words get as many tries as there were of them at first.
#[derive(Default)]
struct Tries(FxHashMap<String, Tally>);

struct Tally {
    left: usize,
    /// A finding whose fix was refused is still there, ahead of its untried twins.
    failed: usize,
}

impl Tries {
    fn untried<'a>(&mut self, mut fixable: Vec<(&'a Finding, &'a Fix)>) -> Vec<(&'a Finding, &'a Fix)> {
        let mut turns = FxHashMap::default();
        for (words, count) in fixable.iter().counts_by(|(finding, _)| words(finding)) {
            let tally = self.0.entry(words.clone()).or_insert(Tally { left: count, failed: 0 });
            turns.insert(words, (0, tally.failed..tally.failed + tally.left));
        }
        fixable.retain(|(finding, _)| {
            turns.get_mut(&words(finding)).is_some_and(|(seen, due)| due.contains(&std::mem::replace(seen, *seen + 1)))
        });
        fixable
    }

    fn record_try(&mut self, finding: &Finding) {
        self.0.entry(words(finding)).and_modify(|tally| tally.left -= 1);
    }

    fn record_failure(&mut self, finding: &Finding) {
        self.0.entry(words(finding)).and_modify(|tally| tally.failed += 1);
    }
}

fn words(finding: &Finding) -> String {
    format!("{} {:?} {}", finding.code, finding.element, finding.message)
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
    use bpmn_model::{sample, sample_diagram};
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
    fn each_of_several_identical_findings_is_mended() {
        let text = fixed(
            r#"<task id="A" name="A"><a:x xmlns:a="urn:a"/><a:x xmlns:a="urn:a"/><a:x xmlns:a="urn:a"/></task>"#,
            Safety::SafeOnly,
        );
        let inside = text.split("extensionElements>").nth(1).unwrap();
        assert_eq!((inside.matches("<a:x").count(), text.matches("<a:x").count()), (3, 3), "{text}");
    }

    const ROW: &str = r#"<startEvent id="S"/><task id="Pay"/><task id="Ship"/>
        <sequenceFlow id="F" sourceRef="S" targetRef="Pay"/><sequenceFlow id="G" sourceRef="Pay" targetRef="Ship"/>"#;
    const DRAWN_ROW: &str = "S 0 22 36 36; Pay 100 0 100 80; Ship 300 0 100 80; F > 36 40 100 40; G > 200 40 300 40";

    fn safely_fixed(text: &str) -> String {
        fix_all(&Analysis::new(text, Arc::default()), Safety::SafeOnly).analysis.text().to_owned()
    }

    #[test]
    fn an_id_that_was_edited_by_hand_keeps_its_drawing() {
        let text = safely_fixed(&sample(&(ROW.to_owned() + &sample_diagram("P", DRAWN_ROW))));
        for renames in [&[("Pay", "Bill")][..], &[("G", "Paid")], &[("Pay", "Bill"), ("S", "Go"), ("F", "In")]] {
            let renamed = |before: &str| {
                let rename = |text: String, (old, new): &(_, _)| {
                    text.replace(&format!("{before}\"{old}\""), &format!("{before}\"{new}\""))
                };
                renames.iter().fold(text.clone(), rename)
            };
            assert_eq!(safely_fixed(&renamed(" id=")), renamed("="));
        }
    }

    #[test]
    fn shapes_that_could_be_of_either_element_are_left_to_a_person() {
        let text = sample(&format!(
            r#"<task id="Bill"/><task id="Send"/><startEvent id="S"/>{}"#,
            sample_diagram("P", "S 0 22 36 36; Pay 100 0 100 80; Ship 300 0 100 80")
        ));
        assert_eq!(safely_fixed(&text), text);
    }

    #[test]
    fn safe_fixes_neither_move_nor_delete_a_shape() {
        let sketch = DRAWN_ROW.replace("Ship 300", "Gone 0 200 100 80; Ship 180").replace("F > 36 40 100 40;", "");
        let text = safely_fixed(&sample(&(ROW.to_owned() + &sample_diagram("P", &sketch))));
        let model = Model::parse(text.as_str());
        let corners = model.all(bpmn_model::Kind::Shape).map(|shape| shape.bounds().map(|it| (it.x, it.y)).unwrap());
        assert_eq!(corners.collect::<Vec<_>>(), [(0.0, 22.0), (100.0, 0.0), (0.0, 200.0), (180.0, 0.0)]);
        assert!(text.contains(r#"bpmnElement="F""#), "{text}");
    }

    #[test]
    fn a_heap_of_shapes_is_drawn_anew_at_once() {
        let step = |n| format!(r#"<task id="T{n}"/><sequenceFlow id="F{n}" sourceRef="T{n}" targetRef="T{}"/>"#, n + 1);
        let tasks = (0..30).map(step).join("") + r#"<endEvent id="T30"/><startEvent id="S"/>"#;
        let tasks = tasks + r#"<sequenceFlow id="F" sourceRef="S" targetRef="T0"/>"#;
        let heap = sample_diagram("P", &(0..30).map(|n| format!("T{n} 0 0 100 80")).join(";"));
        let result = fix_all(&Analysis::new(sample(&(tasks + &heap)), Arc::default()), Safety::UnsafeToo);
        let drawn = result.applied.iter().filter(|fix| fix.code.starts_with("layout/"));
        assert_eq!(drawn.map(|fix| &fix.title).collect::<Vec<_>>(), ["Draw the whole diagram anew"]);
        assert!(result.analysis.findings().iter().all(|finding| finding.code != "layout/overlaps"));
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
