//! One fault gives one finding. A report is dropped here if
//!
//! - it repeats an earlier one on the same subject (`Report::once_per_subject`),
//! - it only follows from a fault of the XML or the schema, or
//! - a more exact rule, which names it under `supersedes`, reports on the same element.
//!
//! A rule that settings turn on by its code is never superseded.

mod follow_ups;
mod superseded;

use bpmn_model::Model;
use rustc_hash::FxHashSet;

use self::follow_ups::is_follow_up;
use self::superseded::Superseded;
use crate::Settings;
use crate::context::Report;

/// `is_silenced` is asked of superseded reports too, so that a suppression of one counts as used. And a silenced
/// report still supersedes, or silencing a fault would bring up its next description.
pub(crate) fn keep_one_per_fault<'m>(
    reports: &mut Vec<Report<'m>>,
    model: &'m Model,
    settings: &Settings,
    mut is_silenced: impl FnMut(&Report<'m>) -> bool,
) {
    let mut seen = FxHashSet::default();
    reports.retain(|report| !report.is_once_per_subject || seen.insert((report.rule.code, report.subject)));
    reports.retain(|report| !is_follow_up(report));
    let superseded = Superseded::by(reports, model);
    reports.retain(|report| !is_silenced(report) && !superseded.covers(report, settings));
}

#[cfg(test)]
mod tests {
    use bpmn_model::{Model, sample};

    use crate::Severity;

    /// The errors and warnings that `fault` adds to a process that has none.
    fn added(profile: &str, fault: &str) -> Vec<String> {
        let mut settings = crate::testing::settings_for(profile);
        settings.severities.extend(["layout", "lint/no-bpmndi", "c7/ttl-missing"].map(|code| (code.to_owned(), None)));
        let path = r#"<startEvent id="S"/><endEvent id="E"/><sequenceFlow id="F" sourceRef="S" targetRef="E"/>"#;
        let findings = crate::check(&Model::parse(sample(&format!("{path}{fault}"))), &settings).into_iter();
        findings.filter(|it| it.severity <= Severity::Warning).map(|it| it.code.into_owned()).collect()
    }

    #[test]
    fn one_fault_is_one_finding_under_every_profile() {
        let flow = |id, from, to| format!(r#"<sequenceFlow id="{id}" sourceRef="{from}" targetRef="{to}"/>"#);
        let sub_process = |start: &str| {
            let inner = flow("XF", "XS", "XE");
            format!(r#"<subProcess id="X" triggeredByEvent="true">{start}<endEvent id="XE"/>{inner}</subProcess>"#)
        };
        let catch = |id| {
            let link = format!(r#"<linkEventDefinition id="{id}_link" name="l"/>"#);
            format!(r#"<intermediateCatchEvent id="{id}">{link}</intermediateCatchEvent>"#)
        };
        let faults = [
            r#"<startEvent id="Second"/>"#.to_owned() + &flow("G", "Second", "E"),
            sub_process(r#"<startEvent id="XS"/>"#),
            sub_process(r#"<task id="XS"/>"#),
            r#"<task id="E"/>"#.to_owned(),
        ];
        for profile in ["none", "c7", "c8"] {
            faults.iter().for_each(|fault| assert_eq!(added(profile, fault).len(), 1, "{profile:?}: {fault}"));
        }
        let twins = [catch("A"), catch("B"), flow("G", "A", "E"), flow("H", "B", "E")].concat();
        assert_eq!(added("c7", &twins), ["c7/link"]);
    }
}
