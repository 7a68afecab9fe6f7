//! What jBPM's modelers write against the schema.
//!
//! They generate item definitions, operations and the like anew on every save, often incomplete. The files run, and
//! their authors can do nothing about it, so these faults are not errors there.

use bpmn_model::{Kind, Namespace};

use crate::Level;
use crate::context::Context;

const GENERATED: [Kind; 5] =
    [Kind::ItemDefinition, Kind::Operation, Kind::IoSpecification, Kind::Property, Kind::Label];

pub(crate) fn tolerate_generated_parts(cx: &mut Context<'_>) {
    if cx.profile.engine.is_some() || !cx.model.declares(Namespace::Drools) {
        return;
    }
    for report in cx.reports.iter_mut().filter(|it| it.rule.family() == "schema" && it.level == Level::Refused) {
        if report.subject.is_some_and(|subject| GENERATED.iter().any(|&kind| subject.is(kind))) {
            report.level = Level::Info;
        }
    }
}

#[cfg(test)]
mod tests {
    use bpmn_model::{Model, sample};

    use crate::Severity::{Error, Info};
    use crate::testing::findings;

    #[test]
    fn only_generated_parts_of_a_jbpm_file_are_tolerated() {
        let severities = |vendor: &str| {
            let text = format!(r#"<itemDefinition id="a b"/><process id="P" {vendor}><task id="c d"/></process>"#);
            findings("schema/", &Model::parse(sample(&text))).iter().map(|it| it.severity).collect::<Vec<_>>()
        };
        assert_eq!(severities(r#"drools:version="1""#), [Info, Error]);
        assert_eq!(severities(""), [Error, Error]);
    }
}
