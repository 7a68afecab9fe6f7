//! The steps that convert a unit, a module for each subject.

mod calls;
mod decisions;
mod events;
mod flows;
mod forms;
mod generated_forms;
mod implementation;
mod leftovers;
mod listeners;
mod loops;
mod mappings;
mod scripts;
mod timers;
mod user_tasks;

use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, FlowNode, Kind};

use crate::Topic;
use crate::conversion::{Conversion, code};
use crate::old;
use mappings::Mappings;

pub(crate) fn run(cx: &mut Conversion<'_, '_>) {
    let unit = cx.unit;
    if let Some(node) = unit.cast() {
        convert_node(cx, node);
    }
    match unit.kind() {
        Kind::SequenceFlow if let Some(flow) = unit.cast() => flows::convert(cx, flow),
        Kind::Message | Kind::Signal | Kind::Error => events::convert_subject(cx),
        Kind::Process => convert_process(cx),
        Kind::TimerEventDefinition => timers::convert(cx, unit, None),
        _ => {}
    }
    listeners::convert(cx);
    leftovers::convert(cx);
}

fn convert_node<'m>(cx: &mut Conversion<'_, 'm>, node: FlowNode<'m>) {
    let mut mappings = Mappings::default();
    implementation::convert(cx, node, &mut mappings);
    match node.kind() {
        Kind::UserTask => user_tasks::convert(cx),
        Kind::StartEvent => forms::convert(cx),
        Kind::EventBasedGateway => flows::list_outgoing(cx, node),
        _ => {}
    }
    mappings::convert_inputs(cx, &mut mappings);
    if node.is(Kind::CallActivity) {
        calls::convert(cx, &mut mappings);
    }
    events::convert(cx, node, &mut mappings);
    mappings::convert_outputs(cx, node, &mut mappings);
    mappings.write(cx);
    node.children_of(Kind::MultiInstanceLoopCharacteristics).for_each(|repetition| loops::convert(cx, repetition));
}

fn convert_process(cx: &mut Conversion<'_, '_>) {
    let process = cx.unit;
    if let Some(tag) = cx.take(process, "versionTag") {
        cx.add(process, NewElement::new(Kind::ZeebeVersionTag).attribute("value", tag.as_str()));
        cx.change(format!("Moved the version tag {} to `zeebe:versionTag`", code(tag.as_str())));
    }
    let starts = || process.nodes().filter(|node| node.is(Kind::StartEvent));
    let needs_trigger = starts().count() == 1 && starts().all(|start| start.trigger().is_some());
    if needs_trigger && process.is_executable() {
        match is_called(cx, process) {
            true => {
                _ = cx.task(Topic::Model, "Add a start event without a trigger: Camunda 8 calls a process only there")
            }
            false => cx.change("Only its trigger starts the process now, where Camunda 7 also started it by its id"),
        }
    }
}

fn is_called(cx: &Conversion<'_, '_>, process: Element<'_>) -> bool {
    let Some(id) = process.id() else { return false };
    let calls_it = |link: &bpmn_model::Link<'_>| link.subject == bpmn_model::Subject::Process && link.name == id;
    process.model().calls().iter().any(calls_it) || cx.options.neighbours.is_called(id)
}

/// Whether more than the end of the process follows a catch, so that variables still matter.
fn has_work_after(catch: FlowNode<'_>) -> bool {
    let is_last = |node: FlowNode<'_>| {
        node.is(Kind::EndEvent)
            && node.trigger().is_none()
            && node.parent().is_some_and(|scope| scope.is(Kind::Process))
    };
    !catch.is_interrupting() || !catch.successors().all(is_last)
}

/// Gives `reference` the binding that the attributes `{stem}Binding`, `{stem}Version` and so on of the unit ask for.
fn with_binding(cx: &mut Conversion<'_, '_>, stem: &str, reference: NewElement) -> NewElement {
    let unit = cx.unit;
    let [binding, version, tag, tenant] =
        ["Binding", "Version", "VersionTag", "TenantId"].map(|suffix| cx.take(unit, &format!("{stem}{suffix}")));
    if let Some(tenant) = tenant {
        cx.task(Topic::Model, "Deploy what is called to the caller's tenant: Camunda 8 looks in no other")
            .with_original(old::attribute_text(tenant));
    }
    match (binding.map(|it| it.as_str()), tag) {
        (Some("deployment"), _) => reference.attribute("bindingType", "deployment"),
        (Some("versionTag"), Some(tag)) if !bpmn_model::marks::is_juel(tag.as_str()) => {
            reference.attribute("bindingType", "versionTag").attribute("versionTag", tag.as_str())
        }
        (Some(kind @ ("version" | "versionTag")), _) => {
            let wanted = if kind == "version" { version } else { tag };
            cx.task(Topic::Model, "Bind to a fixed version tag, or accept the latest version: Camunda 8 binds to no number and no expression")
                .with_original(wanted.map(old::attribute_text).unwrap_or_default());
            reference
        }
        _ => reference,
    }
}
