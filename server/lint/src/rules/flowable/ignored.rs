//! What deploys and then has no effect.

use bpmn_model::schema::VENDOR_ATTRIBUTES;
use bpmn_model::{Attribute, Element, FlowNode, Kind, Namespace};
use bpmn_semantics::flowable::{code_of, is_deployed, is_set, setting, trigger};

use super::{is_activiti, is_at_top, is_known, nodes};
use crate::context::Context;
use crate::rules::deployment::conditions::report_untested;
use crate::rules::deployment::ignored::{report_other_engines, report_skipped_processes};
use crate::rules::deployment::names::report_unread_namespaces;
use crate::rules::deployment::tasks::report_standard_loop;
use crate::rules::deployment::{place, trigger_word};

rules! {
    /// Finds what the engine deploys and then passes over.
    ///
    /// These are standard loops, link throw events, what an end event throws other than an error or an escalation, the
    /// message of a receive task, conditions after a parallel or event-based gateway, the engine's own attributes in the
    /// wrong place, and the `camunda:` and `zeebe:` content that it does not share. It takes a complex gateway for an
    /// exclusive one.
    IGNORED = "flowable/ignored", Warning, supersedes: ["lint/no-complex-gateway", "lint/event-based-gateway"],
    wrong: r#"<userTask id="Review" flowable:class="shop.Review"/>"#,
    right: r#"<userTask id="Review"/>"#;

    /// Finds, in a file for Activiti, attributes that only Flowable reads.
    ///
    /// Flowable reads `flowable:`, `activiti:` and `camunda:` names, and Activiti only its own. It is an error if a task
    /// is then left without an implementation, and otherwise a warning.
    ACTIVITI_NAMESPACE = "flowable/activiti-namespace", Refused;

    /// Notes a pool that is not executable, though it seems meant to run.
    ///
    /// It has `flowable:` settings, or gets messages from a pool that is executable. The engine deploys the file without
    /// it.
    NOT_EXECUTABLE = "flowable/not-executable", Info,
    wrong: r#"<process id="Order"/>
<process id="Ship" isExecutable="false"><serviceTask id="Pack" flowable:class="shop.Pack"/></process>"#,
    right: r#"<process id="Order"/>
<process id="Ship" isExecutable="false"><task id="Pack"/></process>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    nodes(model, Kind::FlowNode).filter(|node| is_deployed(**node)).for_each(|node| check_node(cx, node));
    let parts = model.all(Kind::Process).filter(|&it| is_deployed(it)).flat_map(|it| it.descendants().chain([it]));
    parts.for_each(|part| check_names(cx, part));
    report_other_engines(cx, &IGNORED);
    report_skipped_processes(cx, &NOT_EXECUTABLE);
    report_unread_namespaces(
        cx,
        &ACTIVITI_NAMESPACE,
        &[Namespace::Flowable, Namespace::Camunda],
        Namespace::Activiti,
        is_needed,
    );
}

fn check_node<'m>(cx: &mut Context<'m>, node: FlowNode<'m>) {
    use Kind::*;
    let engine = cx.engine().title;
    if let Some(repetition) = node.child(StandardLoopCharacteristics) {
        report_standard_loop(cx, &IGNORED, repetition);
    }
    if let Some(unknown) = trigger(node).filter(|&it| !is_known(cx, it) && (node.is(StartEvent) || node.is(ThrowEvent)))
    {
        cx.report(
            &IGNORED,
            node,
            format!("{engine} has no `{}`, so {} has no trigger", trigger_word(unknown), node.described()),
        )
        .at(unknown.tag_range());
    }
    match (node.kind(), node.child(EventDefinition).map(|it| (it.kind(), it))) {
        (ParallelGateway | EventBasedGateway, _) => report_untested(cx, &IGNORED, node),
        (ComplexGateway, _) => {
            _ = cx.report(&IGNORED, node, format!("{engine} runs {} as an exclusive one", node.described()))
        }
        (EndEvent, Some((MessageEventDefinition, _))) if is_activiti(cx) => {}
        (IntermediateThrowEvent, Some((LinkEventDefinition, thrown)))
        | (EndEvent, Some((MessageEventDefinition | SignalEventDefinition | CompensateEventDefinition, thrown))) => {
            let message = format!("On {engine}, {} throws no `{}`", node.described(), trigger_word(thrown));
            cx.report(&IGNORED, node, message).at(thrown.tag_range());
        }
        (ReceiveTask, _) if node.attribute("messageRef").is_some() => {
            let message = "No message reaches a receive task: trigger it from code, or use a message catch event";
            cx.report(&IGNORED, node, message).at(place(*node, "messageRef"));
        }
        (ServiceTask, _) if is_set(*node, "useLocalScopeForResultVariable") => {
            let has_result = ["resultVariableName", "resultVariable"].iter().any(|name| setting(*node, name).is_some());
            if let Some(flag) = setting(*node, "useLocalScopeForResultVariable").filter(|_| !has_result) {
                cx.report(&IGNORED, node, "This has no effect without a `resultVariableName`").at(flag.range());
            }
        }
        _ => {}
    }
}

/// Reports the engine's names where it does not read them, and those that only Camunda 7 has.
fn check_names<'m>(cx: &mut Context<'m>, element: Element<'m>) {
    let engine = cx.engine();
    if let Some(host) = element.extension_host().filter(|_| engine.reads.contains(&element.namespace())) {
        let own = Kind::of(Namespace::Flowable, element.xml().local_name());
        let is_misplaced =
            [Kind::TaskListener, Kind::InjectedField, Kind::FormProperty].iter().any(|&kind| own.is(kind))
                && !own.hosts().iter().any(|&allowed| host.is(allowed));
        let is_from_camunda =
            own == Kind::Unknown && !matches!(element.kind(), Kind::Unknown | Kind::CamundaProperties);
        if is_misplaced || is_from_camunda {
            cx.report(
                &IGNORED,
                element,
                format!("{} ignores `{}` on {}", engine.title, element.xml().name(), host.described()),
            );
        }
    }
    let attributes = element.attributes().filter(|it| !element.is_foreign() && engine.reads.contains(&it.namespace()));
    for attribute in attributes.filter(|&it| is_passed_over(element, it)) {
        let message = format!("{} ignores `{}` on {}", engine.title, attribute.name(), element.owner().described());
        cx.report(&IGNORED, element, message).at(attribute.name_range());
    }
}

fn is_passed_over(element: Element<'_>, attribute: Attribute<'_>) -> bool {
    let (name, is_from_camunda) = (attribute.local_name(), attribute.namespace() == Namespace::Camunda);
    if element.kind().vendor_attributes(Namespace::Flowable).any(|spec| spec.name == name)
        || matches!(attribute.as_str(), "" | "false")
    {
        return false;
    }
    let mut known =
        VENDOR_ATTRIBUTES.iter().filter(|group| group.namespace == Namespace::Flowable).flat_map(|it| it.attributes);
    match is_from_camunda {
        true => name != "asyncBefore" && !name.starts_with("modelerTemplate"),
        false => known.any(|spec| spec.name == name),
    }
}

/// Whether Activiti refuses a task or a loop without this attribute.
fn is_needed(task: Element<'_>, attribute: Attribute<'_>) -> bool {
    if attribute.local_name() == "collection" {
        return is_at_top(task.owner())
            && task.child(Kind::LoopCardinality).or(task.child(Kind::LoopDataInputRef)).is_none();
    }
    let implementation =
        setting(task, "type").or_else(|| code_of(task)).filter(|_| task.attribute("implementation").is_none());
    matches!(task.kind(), Kind::ServiceTask | Kind::SendTask)
        && implementation.is_some_and(|it| it.range() == attribute.range())
}
