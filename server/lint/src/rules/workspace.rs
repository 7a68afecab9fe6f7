//! What only the other files can tell.
//!
//! Engines look a called process up when it is called, and it often comes from another repository. So a target that
//! is merely absent is no finding, unless the settings say that it must be here.

use std::path::Path;

use bpmn_edit::FixOp;
use bpmn_model::{Kind, Link, Subject};

use crate::context::Context;
use crate::{Rule, Surroundings};

rules! {
    /// Finds a call of a process that is not in the workspace, while one of nearly the same id is.
    ///
    /// Give the rule a severity in the settings to have every absent process reported, in a repository that holds all
    /// that it calls. The fix writes the other id, and is unsafe.
    MISSING_PROCESS = "workspace/missing-process", Warning;

    /// Finds a business rule task whose decision is in no DMN file of the workspace, while one of nearly the same id is.
    ///
    /// Give the rule a severity in the settings to have every absent decision reported.
    MISSING_DECISION = "workspace/missing-decision", Warning;

    /// Finds a reference to a Camunda form that is not in the workspace, while one of nearly the same id is.
    ///
    /// Give the rule a severity in the settings to have every absent form reported.
    MISSING_FORM = "workspace/missing-form", Warning;

    /// Finds a process, decision or form that is bound to the deployment, and is not in the workspace.
    ///
    /// The engine looks for it only among the files that were deployed together with this one. Camunda 8 refuses the
    /// deployment without it, and Camunda 7 fails when it is needed.
    DEPLOYMENT_BINDING = "workspace/deployment-binding", Warning;

    /// Finds an executable process whose id is also that of one in another file.
    ///
    /// Engines refuse the two in one deployment. Deployed one after the other, the second replaces the first as a new
    /// version. Files in different modules or source sets, as told by a `src` folder in their paths, are not compared.
    DUPLICATE_PROCESS_ID = "workspace/duplicate-process-id", Warning;
}

fn check(cx: &mut Context<'_>) {
    let Some(surroundings) = cx.source.surroundings else { return };
    for call in cx.model.calls() {
        let is_local = call.subject == Subject::Process
            && cx.model.by_id(call.name).is_some_and(|found| found.is(Kind::CallableElement));
        if !is_local && surroundings.definitions_of(call.subject, call.name).next().is_none() {
            report_absent(cx, call, surroundings);
        }
    }
    duplicates(cx, surroundings);
}

fn report_absent<'m>(cx: &mut Context<'m>, call: Link<'m>, surroundings: &Surroundings) {
    let missing: &Rule = match call.subject {
        Subject::Process => &MISSING_PROCESS,
        Subject::Decision => &MISSING_DECISION,
        _ => &MISSING_FORM,
    };
    let (what, name, meant) = (call.subject.words(), call.name, surroundings.meant_by(call.subject, call.name));
    let is_bound = call.is_bound_to_deployment() && call.holder.is_executable() && cx.is_enabled(&DEPLOYMENT_BINDING);
    let (rule, mut message) = if is_bound && surroundings.is_whole() {
        (
            &DEPLOYMENT_BINDING,
            format!("The {what} `{name}` must be deployed with this file, but is not in the workspace"),
        )
    } else if meant.is_some() || (surroundings.is_whole() && cx.settings.severity_of(missing.code).is_some()) {
        (missing, format!("The {what} `{name}` is not in the workspace"))
    } else {
        return;
    };
    if let Some(meant) = meant {
        message += &format!("; did you mean `{}` in {}?", meant.name, seen_from(&surroundings.path, &meant.path));
    }
    let report = cx.report(rule, call.holder, message).at(call.range());
    if let Some(meant) = meant {
        let replacement = FixOp::ReplaceValue { range: call.range(), text: meant.name.to_string() };
        report.unsafe_fix(format!("Change to `{}`", meant.name), [replacement]);
    }
}

fn duplicates(cx: &mut Context<'_>, surroundings: &Surroundings) {
    for process in cx.model.all(Kind::Process).filter(|process| process.is_executable()) {
        let Some(id) = process.attribute("id").map(|id| id.value()) else { continue };
        let own_set = source_set(&surroundings.path);
        let mut others = (surroundings.definitions_of(Subject::Process, id.trimmed()))
            .filter(|other| other.is_executable && source_set(&other.path) == own_set);
        let Some(first) = others.next() else { continue };
        let more = match others.count() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let message = format!(
            "The process id `{}` is also used in {}{more}",
            id.trimmed(),
            seen_from(&surroundings.path, &first.path)
        );
        cx.report(&DUPLICATE_PROCESS_ID, process, message).at(id.trimmed_range());
    }
}

/// The `shop/src/main` of `shop/src/main/resources/order.bpmn`.
pub(super) fn source_set(path: &Path) -> Option<&Path> {
    let folders = path.ancestors().skip(1);
    let mut pairs = folders.clone().zip(folders.skip(1));
    let set = pairs.find(|(_, parent)| parent.ends_with("src")).map(|(set, _)| set);
    set.or(path.parent().filter(|folder| folder.ends_with("src")))
}

/// The path of `other` from the nearest folder that holds both.
pub(super) fn seen_from(own: &Path, other: &Path) -> String {
    let rest = own.ancestors().skip(1).find_map(|folder| other.strip_prefix(folder).ok());
    rest.unwrap_or(other).display().to_string().replace('\\', "/")
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use bpmn_model::{Model, sample};
    use expect_test::expect;

    use super::*;
    use crate::{Catalog, Definition, Settings, Severity, Source};

    fn report(content: &str, folder: &str, settings: &Settings) -> String {
        let known = [
            (Subject::Process, "ship-goods", "/w/a/src/main/ship.bpmn"),
            (Subject::Process, "tax-de", "/w/a/src/main/de.bpmn"),
            (Subject::Process, "order-v1", "/w/a/src/test/v1.bpmn"),
            (Subject::Process, "checkA", "/w/b/src/main/check.bpmn"),
            (Subject::Process, "stale", "/w/a/src/main/own.bpmn"),
            (Subject::Decision, "riskLevel", "/w/risk.dmn"),
            (Subject::Form, "approval", "/w/approval.form"),
        ];
        let definitions = known.map(|(subject, name, path)| Definition {
            subject,
            name: name.into(),
            path: Path::new(path).into(),
            label: None,
            is_executable: true,
        });
        let catalog = Arc::new(Catalog::new(definitions.into(), vec![Path::new(folder).into()]));
        let surroundings = Surroundings { catalog, path: Path::new("/w/a/src/main/own.bpmn").into() };
        let model = Model::parse(sample(content));
        let findings = crate::check(Source { surroundings: Some(&surroundings), ..Source::from(&model) }, settings);
        let findings = findings.iter().filter(|finding| finding.code.starts_with("workspace/"));
        findings.map(|found| format!("{} `{}`: {}\n", found.code, &model.text()[found.range], found.message)).collect()
    }

    #[test]
    fn a_slip_of_a_known_name_is_reported() {
        let content = r#"<callActivity calledElement="ship-godos"/><businessRuleTask camunda:decisionRef="risk_level"/>
            <userTask><extensionElements><zeebe:formDefinition formId="aproval"/></extensionElements></userTask>"#;
        expect![[r#"
            workspace/missing-process `ship-godos`: The process `ship-godos` is not in the workspace; did you mean `ship-goods` in ship.bpmn?
            workspace/missing-decision `risk_level`: The decision `risk_level` is not in the workspace; did you mean `riskLevel` in risk.dmn?
            workspace/missing-form `aproval`: The form `aproval` is not in the workspace; did you mean `approval` in approval.form?
        "#]].assert_eq(&report(content, "/w", &Settings::default()));
    }

    #[test]
    fn what_may_live_elsewhere_is_reported_only_on_request() {
        let calls = ["ship-goods", "P", "${next}", "billing", "tax-dk", "order-v2", "checkB"];
        let content = calls.map(|name| format!(r#"<callActivity calledElement="{name}"/>"#)).concat();
        let mut settings = Settings::default();
        assert_eq!(report(&content, "/w", &settings), "");
        settings.severities.insert(MISSING_PROCESS.code.into(), Some(Severity::Warning));
        assert_eq!(report(&content, "/elsewhere", &settings), "");
        expect![[r#"
            workspace/missing-process `billing`: The process `billing` is not in the workspace
            workspace/missing-process `tax-dk`: The process `tax-dk` is not in the workspace
            workspace/missing-process `order-v2`: The process `order-v2` is not in the workspace
            workspace/missing-process `checkB`: The process `checkB` is not in the workspace
        "#]]
        .assert_eq(&report(&content, "/w", &settings));
    }

    #[test]
    fn a_target_that_is_bound_to_the_deployment_must_be_here() {
        let content = r#"<callActivity calledElement="ship-goods" camunda:calledElementBinding="deployment"/>
            <businessRuleTask><extensionElements><zeebe:calledDecision decisionId="price" bindingType="deployment"/>
            </extensionElements></businessRuleTask>"#;
        expect![[r#"
            workspace/deployment-binding `price`: The decision `price` must be deployed with this file, but is not in the workspace
        "#]].assert_eq(&report(content, "/w", &Settings::default()));
        assert_eq!(report(content, "/elsewhere", &Settings::default()), "");
    }

    #[test]
    fn a_process_id_clashes_only_within_its_source_set() {
        let processes = ["ship-goods", "order-v1", "checkA", "stale"]
            .map(|id| format!(r#"<process id="{id}" isExecutable="true"/>"#));
        let content = processes.concat() + r#"<process id="tax-de"/>"#;
        expect![[r#"
            workspace/duplicate-process-id `ship-goods`: The process id `ship-goods` is also used in ship.bpmn
        "#]]
        .assert_eq(&report(&content, "/w", &Settings::default()));
    }
}
