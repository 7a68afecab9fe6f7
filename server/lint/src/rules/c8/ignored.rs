//! What deploys, and then has no effect or fails.

use bpmn_model::{Element, Kind, Namespace, closest};
use bpmn_semantics::camunda8::{is_connector, is_deployed};

use super::{as_feel, deployed, migration};
use crate::context::Context;
use crate::rules::deployment::ignored::{report_other_engines, report_skipped_processes};
use crate::rules::deployment::{filled, place};

rules! {
    /// Finds what the engine deploys and then passes over.
    ///
    /// These are `camunda:` content, unknown or misplaced `zeebe:` content, standard loops, `zeebe:publishMessage`, and
    /// headers without a key or a value. A connector's header may be empty.
    ///
    /// The fix for `camunda:` content converts its element as `bpmn-lsp migrate` does.
    IGNORED = "c8/ignored", Warning,
    wrong: r#"<userTask id="Review" camunda:assignee="clerk"/>"#,
    right: r#"<userTask id="Review">
  <extensionElements><zeebe:assignmentDefinition assignee="clerk"/></extensionElements>
</userTask>"#;

    /// Notes a pool that is not executable, though it seems meant to run.
    ///
    /// It has `zeebe:` settings, or gets messages from a pool that is executable. The engine deploys the file without it.
    NOT_EXECUTABLE = "c8/not-executable", Info,
    wrong: r#"<process id="Order" isExecutable="true"/>
<process id="Ship">
  <serviceTask id="Pack"><extensionElements><zeebe:taskDefinition type="pack"/></extensionElements></serviceTask>
</process>"#,
    right: r#"<process id="Order" isExecutable="true"/>
<process id="Ship"><task id="Pack"/></process>"#;

    /// Finds a static value that raises an incident once an instance gets there.
    ///
    /// `retries` must be a number, and the completion condition of a multi-instance activity an expression.
    RUNTIME_VALUE = "c8/runtime-value", Warning,
    wrong: r#"<serviceTask id="Charge"><extensionElements><zeebe:taskDefinition type="charge" retries="tries"/></extensionElements></serviceTask>"#,
    right: r#"<serviceTask id="Charge"><extensionElements><zeebe:taskDefinition type="charge" retries="=tries"/></extensionElements></serviceTask>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    report_other_engines(cx, &IGNORED);
    migration::report_old_content(cx, &IGNORED);
    for list in deployed(model, Kind::ExtensionElements) {
        list.descendants()
            .filter(|element| element.namespace() == Namespace::Zeebe)
            .for_each(|element| check_known(cx, element));
    }
    report_skipped_processes(cx, &NOT_EXECUTABLE);
    check_attributes(cx);
    for repetition in deployed(model, Kind::StandardLoopCharacteristics) {
        cx.report(
            &IGNORED,
            repetition,
            "Camunda 8 ignores a standard loop and runs the activity once: loop with a gateway",
        );
    }
    for publish in deployed(model, Kind::ZeebePublishMessage) {
        cx.report(&IGNORED, publish, "Camunda 8 accepts `zeebe:publishMessage` but does not run it: use a job worker");
    }
    for header in model.all(Kind::ZeebeHeader) {
        let needed: &[&str] = if is_connector(header.owner()) { &["key"] } else { &["key", "value"] };
        if let Some(missing) = needed.iter().find(|name| filled(header, name).is_none() && is_deployed(header)) {
            cx.report(&IGNORED, header, format!("A header without a `{missing}` never reaches the worker"));
        }
    }
    check_runtime_values(cx);
}

fn check_known<'m>(cx: &mut Context<'m>, element: Element<'m>) {
    let (kind, name) = (element.kind(), element.xml().name());
    let Some(parent) = element.parent().filter(|parent| parent.kind() != Kind::Unknown) else { return };
    let is_in_place = match element.extension_host() {
        // The engine refuses these where they do not belong, which is reported already.
        Some(_) if matches!(kind, Kind::ZeebeExecutionListeners | Kind::ZeebeTaskListeners) => true,
        Some(host) => kind.hosts().iter().any(|&allowed| host.is(allowed)),
        None => parent.kind().slot_for(kind).is_some(),
    };
    if kind == Kind::Unknown {
        let known = Kind::all().filter(|known| known.namespace() == Namespace::Zeebe).map(Kind::tag);
        cx.report(
            &IGNORED,
            element,
            format!("Camunda 8 ignores the unknown `{name}`{}", hint(element.xml().local_name(), known)),
        );
    } else if !is_in_place {
        let holder = element.extension_host().unwrap_or(parent);
        cx.report(&IGNORED, element, format!("Camunda 8 ignores `{name}` in `{}`", holder.xml().local_name()));
    } else {
        for unknown in element
            .attributes()
            .filter(|found| found.namespace() == Namespace::None && kind.attribute(found.name()).is_none())
        {
            let hint = hint(unknown.name(), kind.attributes().iter().map(|spec| spec.name));
            cx.report(&IGNORED, element, format!("Camunda 8 ignores `{}` on `{name}`{hint}", unknown.name()))
                .at(unknown.name_range());
        }
    }
}

/// Unlike Camunda 7, the engine takes all its settings from elements. Only modelers write `zeebe:` attributes.
fn check_attributes(cx: &mut Context<'_>) {
    let model = cx.model;
    for host in model.all(Kind::FlowElement).chain(model.all(Kind::RootElement)) {
        for attribute in host.attributes().filter(|attribute| attribute.namespace() == Namespace::Zeebe) {
            let name = attribute.local_name();
            if name.starts_with("modeler") || !is_deployed(host) {
                continue;
            }
            let fits = |kind: &Kind| kind.attribute(name).is_some() && kind.hosts().iter().any(|&it| host.is(it));
            let home = Kind::all().filter(|kind| kind.namespace() == Namespace::Zeebe).find(fits);
            let advice = home.map(|home| format!(": set `{name}` on a `zeebe:{}`", home.tag())).unwrap_or_default();
            cx.report(&IGNORED, host, format!("Camunda 8 ignores the attribute `{}`{advice}", attribute.name()))
                .at(attribute.name_range());
        }
    }
}

fn hint(written: &str, known: impl Iterator<Item = &'static str>) -> String {
    closest(written, known).map(|meant| format!(": did you mean `{meant}`?")).unwrap_or_default()
}

fn check_runtime_values(cx: &mut Context<'_>) {
    let model = cx.model;
    for job in [Kind::ZeebeTaskDefinition, Kind::ZeebeExecutionListener, Kind::ZeebeTaskListener]
        .into_iter()
        .flat_map(|kind| model.all(kind))
    {
        let is_wrong = |retries: &str| as_feel(retries).is_none() && retries.trim().parse::<f64>().is_err();
        if filled(job, "retries").is_some_and(is_wrong) && is_deployed(job) {
            cx.report(&RUNTIME_VALUE, job, "`retries` must be a number, or an expression that starts with `=`")
                .at(place(job, "retries"));
        }
    }
    for condition in deployed(model, Kind::MultiInstanceLoopCharacteristics)
        .filter_map(|found| found.child(Kind::CompletionCondition))
    {
        let text = condition.text().trimmed();
        if !text.is_empty() && as_feel(text).is_none() {
            cx.report(
                &RUNTIME_VALUE,
                condition,
                "This completion condition is a string, not a boolean: start it with `=`",
            )
            .at(condition.text().trimmed_range());
        }
    }
}
