//! One finding for each fault: where rules overlap, the most exact one speaks.

use bpmn_model::{Element, Kind, Model};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Settings;
use crate::context::Report;

/// For each code, the elements on which a more exact finding speaks for it.
pub(crate) struct Superseded<'m> {
    model: &'m Model,
    places: FxHashMap<&'static str, FxHashSet<Option<Element<'m>>>>,
}

impl<'m> Superseded<'m> {
    pub(crate) fn by(reports: &[Report<'m>], model: &'m Model) -> Self {
        let mut by_code: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
        for report in reports {
            for &code in report.rule.supersedes {
                by_code.entry(code).or_default().extend(places(report, model));
            }
        }
        Self { model, places: by_code }
    }

    pub(crate) fn covers(&self, report: &Report<'m>, settings: &Settings) -> bool {
        let taken = self.places.get(report.rule.code).filter(|_| !settings.is_asked_for(report.rule.code));
        taken.is_some_and(|taken| places(report, self.model).any(|place| taken.contains(&place)))
    }
}

/// Two rules may pin one fault on different elements, such as either of two that clash, so related places count too.
fn places<'m>(report: &Report<'m>, model: &'m Model) -> impl Iterator<Item = Option<Element<'m>>> {
    let related = report.related.iter().filter_map(|related| model.element_at(related.range.start())).map(Some);
    std::iter::once(report.subject).chain(related).map(|element| element.map(whole_of))
}

/// The node, flow or the like that `element` is a detail or a drawing of.
fn whole_of(element: Element<'_>) -> Element<'_> {
    let is_whole = |it: &Element<'_>| {
        let is_detail = it.is(Kind::EventDefinition) || it.is(Kind::Expression) || it.is_foreign();
        it.is(Kind::FlowElement) || it.is(Kind::DiagramElement) || (it.id().is_some() && !is_detail)
    };
    let whole = std::iter::once(element).chain(element.ancestors()).find(is_whole).unwrap_or(element);
    whole.depicted().unwrap_or(whole)
}

#[cfg(test)]
mod tests {
    use bpmn_model::{Model, sample};

    use crate::{ProfileChoice, Settings, Severity};

    /// The errors and warnings that `fault` adds to a process that has none.
    fn added(profile: ProfileChoice, fault: &str) -> Vec<String> {
        let mut settings = Settings { profile, ..Settings::default() };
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
        for profile in [ProfileChoice::None, ProfileChoice::C7, ProfileChoice::C8] {
            faults.iter().for_each(|fault| assert_eq!(added(profile, fault).len(), 1, "{profile:?}: {fault}"));
        }
        let twins = [catch("A"), catch("B"), flow("G", "A", "E"), flow("H", "B", "E")].concat();
        assert_eq!(added(ProfileChoice::C7, &twins), ["c7/link"]);
    }
}
