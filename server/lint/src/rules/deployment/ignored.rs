//! What an engine passes over: the content for other engines, and processes that are not executable.

use bpmn_model::{Element, Kind, Namespace};
use bpmn_semantics::{CAMUNDA_7, CAMUNDA_8, Engine, FLOWABLE};

use super::place;
use crate::Rule;
use crate::context::Context;
use crate::rules::fixes::set;

/// Reports all that is written for each other engine as one finding. What can be migrated has findings of its own.
pub(in crate::rules) fn report_other_engines(cx: &mut Context<'_>, rule: &'static Rule) {
    let own = cx.engine();
    // Flowable reads most of Camunda 7's names, so that is asked name by name.
    let has_own_findings = |other| other == &CAMUNDA_7 && (own == &CAMUNDA_8 || own == &FLOWABLE);
    for other in Engine::ALL.iter().filter(|&&other| other != own && !has_own_findings(other)) {
        report_ignored_namespace(cx, rule, other.namespace, own.title);
    }
}

fn report_ignored_namespace(cx: &mut Context<'_>, rule: &'static Rule, other: Namespace, engine: &str) {
    const MOST_RELATED: usize = 20;
    let model = cx.model;
    if !model.declares(other) {
        return;
    }
    let mut places = model.all(Kind::Process).filter(|process| process.is_executable()).flat_map(|process| {
        std::iter::once(process).chain(process.descendants()).flat_map(move |element| {
            let is_own = element.namespace() == other && element.extension_host().is_some();
            let attributes = element.attributes().filter(move |attribute| {
                attribute.namespace() == other && !attribute.local_name().starts_with("modelerTemplate")
            });
            let own = is_own.then(|| element.tag_range());
            own.into_iter().chain(attributes.map(|attribute| attribute.name_range())).map(move |range| (element, range))
        })
    });
    let Some((element, range)) = places.next() else { return };
    let message = format!("{engine} ignores `{}`, like all `{}:` content", &model.text()[range], other.prefix());
    let report = cx.report(rule, element, message).at(range);
    for (_, range) in places.take(MOST_RELATED) {
        report.related(range, "This is ignored too");
    }
}

/// Reports each process that is not executable, though its settings or its messages say that it should run.
pub(in crate::rules) fn report_skipped_processes(cx: &mut Context<'_>, rule: &'static Rule) {
    let (model, profile, engine) = (cx.model, cx.profile, cx.engine());
    // Where none is executable, the file is a sketch, or another rule speaks.
    if !model.all(Kind::Process).any(Element::is_executable) {
        return;
    }
    let flows = model.all(Kind::MessageFlow).map(Element::ends);
    let receivers: Vec<_> =
        flows.filter_map(|(source, target)| target.filter(|_| source.is_some_and(Element::is_executable))).collect();
    // Modelers mark every new user task, and write properties that no engine reads.
    let is_setting = |element: Element<'_>| {
        let is_own = |namespace: Namespace| profile.vocabulary(namespace) == engine.namespace;
        let is_no_evidence =
            matches!(element.kind(), Kind::ZeebeProperties | Kind::CamundaProperties | Kind::ZeebeUserTask);
        (is_own(element.namespace()) && element.extension_host().is_some() && !is_no_evidence)
            || element.attributes().any(|it| is_own(it.namespace()) && !it.local_name().starts_with("modeler"))
    };
    for process in model.all(Kind::Process).filter(|process| !process.is_executable()) {
        let setting = process.descendants().find(|&element| is_setting(element));
        let receiver = receivers.iter().find(|&&receiver| process.contains(receiver));
        let (evidence, why) = match (setting, receiver) {
            (Some(setting), _) => (setting, format!("has settings for {}", engine.title)),
            (None, Some(&receiver)) => (receiver, "gets messages from an executable one".to_owned()),
            (None, None) => continue,
        };
        let title = process.pool().map_or_else(|| process.title(), |pool| pool.title());
        let report = cx.report(rule, process, format!("{title} {why}, but is not executable, so it is not deployed"));
        report.at(place(process, "isExecutable")).related(evidence.tag_range(), "Here is why it seems meant to run");
        // A pool that only gets messages has nothing to run yet, and is often another party's.
        if setting.is_some() {
            report.unsafe_fix("Make it executable", [set(process, "isExecutable", "true")]);
        }
    }
}
