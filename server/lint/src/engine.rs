//! Runs the rules, and turns their reports into one finding for each fault.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use bpmn_model::{Element, Format, Model, TextRange};
use bpmn_semantics::variables::Outside;
use bpmn_semantics::{Engine, Semantics};
use bpmn_syntax::DecodeError;
use itertools::Itertools;

use crate::context::{Context, Report};
use crate::duplicates::keep_one_per_fault;
use crate::finding::nearest_with_id;
use crate::rule::{Check, family_of};
use crate::suppression::Suppressions;
use crate::{Finding, Level, Rule, Settings, Severity, Surroundings, drafts, rules};

/// A file to check.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Source<'m> {
    pub model: &'m Model,
    /// What went wrong on the way from bytes to the model's text.
    pub decode_error: Option<&'m DecodeError>,
    /// The other files. Without them, the `workspace/` rules say nothing.
    pub surroundings: Option<&'m Surroundings>,
}

impl<'m> From<&'m Model> for Source<'m> {
    fn from(model: &'m Model) -> Self {
        Self { model, decode_error: None, surroundings: None }
    }
}

/// The findings of all rules that apply, in the order of the text.
pub fn check<'m>(source: impl Into<Source<'m>>, settings: &'m Settings) -> Vec<Finding> {
    let source = source.into();
    // A file that is too large has no text to be recognised by.
    let is_claimed = source.model.format().claims(source.model.text()) || source.decode_error.is_some();
    if settings.is_ignored || !is_claimed { Vec::new() } else { run(rules::checks(), source, settings) }
}

/// How many reasons for the engine to refuse the file are not among `shown`, since a setting or a comment silences them.
pub fn silenced_blockers(model: &Model, settings: &Settings, shown: &[Finding]) -> usize {
    let count = |findings: &[Finding]| findings.iter().filter(|finding| finding.blocks_deploy).count();
    let may_block = |family: &str| matches!(family, "xml" | "schema" | "dmn") || Engine::named(family).is_some();
    let may_silence = settings.is_ignored
        || !Suppressions::read(model, settings).is_empty()
        || settings.severities.iter().any(|(code, severity)| severity.is_none() && may_block(family_of(code)));
    if !may_silence {
        return 0;
    }
    let checks = rules::checks().filter(|check| check.rules.iter().any(|rule| may_block(rule.family())));
    count(&run(checks, model.into(), &settings.silencing_nothing())).saturating_sub(count(shown))
}

fn run<'m>(checks: impl Iterator<Item = &'static Check>, source: Source<'m>, settings: &'m Settings) -> Vec<Finding> {
    let model = source.model;
    let profile = settings.profile_of(model);
    let semantics = &Semantics::new(model, profile).among(source.surroundings.map(|it| it as &dyn Outside));
    let order = &OnceCell::new();
    let mut cx =
        Context { source, model, semantics, order, migrator: OnceCell::new(), settings, profile, reports: Vec::new() };
    let is_readable = is_readable(model);
    for check in checks {
        let applies = (check.rules.iter())
            .any(|rule| rule.judges(model.format()) && cx.is_enabled(rule) && (is_readable || judges_any_text(rule)));
        if applies && catch_unwind(AssertUnwindSafe(|| (check.run)(&mut cx))).is_err() {
            let codes = check.rules.iter().map(|rule| rule.code).join("`, `");
            let message = format!("The check for `{codes}` crashed on this file; please report it");
            cx.report_range(&CRASH, TextRange::default(), message);
        }
    }
    rules::schema::tolerate_generated_parts(&mut cx);
    let is_deployment = drafts::soften(&mut cx);
    let mut reports = std::mem::take(&mut cx.reports);
    reports.retain(|report| severity(report, settings).is_some());
    let mut suppressions = Suppressions::read(model, settings);
    keep_one_per_fault(&mut reports, model, settings, |report| suppressions.silence(report.rule.code, report.subject));
    rules::suppression::judge(&mut cx, &suppressions);
    reports.extend(cx.reports.drain(..).filter(|report| !suppressions.silence(report.rule.code, report.subject)));
    reports.sort_by_key(|report| report.range.start());
    reports.into_iter().filter_map(|report| finding(report, settings, is_deployment)).collect()
}

static CRASH: Rule = Rule {
    code: "internal/crash",
    level: Level::Warning,
    explanation: "A rule crashed, so its findings are missing.",
    supersedes: &[],
    example: None,
    family: "internal",
};

/// Whether the text is what its format says, well-formed or not, and within the limits.
fn is_readable(model: &Model) -> bool {
    model.document().exceeded_limit().is_none()
        && match model.format() {
            Format::Bpmn => model.definitions().is_some(),
            Format::Dmn => bpmn_decision::is_dmn(model.document()),
            _ => model.json().root.is_some(),
        }
}

fn judges_any_text(rule: &Rule) -> bool {
    matches!(rule.family(), "xml" | "json") || rule.code.ends_with("/root")
}

fn severity(report: &Report<'_>, settings: &Settings) -> Option<Severity> {
    settings.severity(report.rule, report.level.severity())
}

fn finding(report: Report<'_>, settings: &Settings, is_deployment: bool) -> Option<Finding> {
    // bpmnlint's findings are on the element itself, even where that has no id.
    let owner = if report.rule.family() == "lint" { report.subject } else { report.subject.and_then(nearest_with_id) };
    Some(Finding {
        code: report.rule.code.into(),
        severity: severity(&report, settings)?,
        range: report.range,
        element: owner.and_then(Element::id).map(str::to_owned),
        subject: report.subject.map(Element::key),
        blocks_deploy: report.level == Level::Refused && is_deployment,
        message: report.message,
        related: report.related,
        fixes: report.fixes,
        run: report.run,
    })
}

#[cfg(test)]
mod tests {
    use bpmn_model::sample;

    use super::*;

    fn codes(findings: &[Finding]) -> Vec<&str> {
        findings.iter().map(|finding| &*finding.code).collect()
    }

    #[test]
    fn a_crashing_rule_costs_only_its_own_findings() {
        static CRASHING: Check = Check { rules: &[&CRASH], run: |_| panic!("planted") };
        let model = Model::parse(sample(r#"<task id="1"/>"#));
        let findings = run([&CRASHING].into_iter().chain(rules::checks()), (&model).into(), &Settings::default());
        assert!(codes(&findings).contains(&"internal/crash") && codes(&findings).contains(&"schema/value"));
    }

    #[test]
    fn a_silenced_blocker_is_still_counted() {
        let task = r#"<serviceTask id="A"/><startEvent id="S"/>"#;
        let silenced = |content: &str, settings: &Settings| {
            let model = Model::parse(sample(content));
            silenced_blockers(&model, settings, &check(&model, settings))
        };
        let mut settings = crate::testing::settings_for("c8");
        assert_eq!(silenced(task, &settings), 0);
        assert_eq!(silenced(&format!("<!-- bpmn-lsp-ignore c8 -->{task}"), &settings), 1);
        settings.severities.insert("c8/implementation".into(), None);
        assert_eq!(silenced(task, &settings), 1);
    }

    #[test]
    fn a_code_overrules_its_family() {
        let model = Model::parse(sample(r#"<task id="1" colour="red"/>"#));
        let mut settings = Settings::default();
        settings.severities.extend([("schema".into(), None), ("schema/value".into(), Some(Severity::Hint))]);
        let mut findings = check(&model, &settings);
        findings.retain(|finding| finding.code.starts_with("schema/"));
        assert_eq!((codes(&findings), findings[0].severity), (vec!["schema/value"], Severity::Hint));
    }
}
