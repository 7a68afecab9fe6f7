//! Files that are not deployed as they stand: a diagram with nothing executable, and a template that a build fills in.
//!
//! Unless the user names the engine, nothing in them blocks a deployment, and what only keeps them from being deployed
//! is a warning.

use bpmn_model::{Element, Format, Kind, Model, marks};

use crate::Level;
use crate::context::{Context, Report};

/// Softens the reports, and tells whether the file is taken for a deployment.
pub(crate) fn soften(cx: &mut Context<'_>) -> bool {
    let model = cx.model;
    if cx.profile.engine_is_set {
        return true;
    }
    let is_sketch = model.format() == Format::Bpmn && !model.all(Kind::Process).any(Element::is_executable);
    let mut is_template = false;
    for report in cx.reports.iter_mut().filter(|report| report.level == Level::Refused) {
        let is_placeholder = is_about_placeholder(report, model);
        if is_placeholder || (is_sketch && report.rule.required_engine().is_some()) {
            report.level = Level::Warning;
        }
        is_template |= is_placeholder;
    }
    cx.profile.engine.is_some() && !is_sketch && !is_template
}

/// A placeholder is no valid id, so the schema's rules always come upon it.
fn is_about_placeholder(report: &Report<'_>, model: &Model) -> bool {
    let text = &model.text()[report.range];
    let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    let between_ats = || text.split('@').skip(1).step_by(2).take(text.matches('@').count() / 2).any(is_name);
    let is_id = report.subject.is_some_and(|subject| {
        let is_at = |range| report.range.intersect(range).is_some();
        subject.attribute("id").is_some_and(|id| is_at(id.range()))
            || subject.references().any(|it| is_at(it.value().range()))
    });
    matches!(report.rule.code, "schema/value" | "dmn/id") && is_id && (marks::is_juel(text) || between_ats())
}

#[cfg(test)]
mod tests {
    use bpmn_model::{Model, sample};

    use crate::Severity;
    use crate::testing::settings_for;

    /// How many errors there are, and how many findings block the deployment.
    fn verdict(profile: &str, content: &str) -> (usize, usize) {
        let findings =
            crate::check(&Model::parse(sample(&format!("{content}<!-- zeebe: -->"))), &settings_for(profile));
        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        (errors, findings.iter().filter(|finding| finding.blocks_deploy).count())
    }

    #[test]
    fn a_sketch_fails_only_where_the_engine_is_named() {
        let sketch = r#"<process id="P"><startEvent id="S"/></process>"#;
        assert_eq!([verdict("auto", sketch), verdict("c8", sketch)], [(0, 0), (1, 1)]);
    }

    #[test]
    fn so_does_an_id_that_a_build_fills_in() {
        let process = |id| format!(r#"<process id="{id}" isExecutable="true"><startEvent id="S"/></process>"#);
        for id in ["order-@project.version@", "order-${stage}"] {
            assert_eq!([verdict("auto", &process(id)), verdict("c8", &process(id))], [(0, 0), (1, 1)], "{id}");
        }
        assert_eq!(verdict("auto", &process("order@shop")), (1, 1));
    }
}
