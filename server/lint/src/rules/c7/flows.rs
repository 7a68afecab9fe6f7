//! What sequence flows, links and associations may connect.

use bpmn_model::{Element, FlowNode, Kind, SequenceFlow};
use bpmn_semantics::camunda7::{FLUXNOVA, has_trigger, is_multi_instance, is_set, is_unsupported};

use super::{AnyId, deployed, triggers};
use crate::Level;
use crate::context::Context;
use crate::rules::deployment::{check_link_pairs, place};
use crate::rules::fixes::removal_with_depictions;

rules! {
    /// Finds a sequence flow with an end that the engine cannot find.
    ///
    /// Both ends must be nodes of the flow's own process or sub-process. The engine skips complex gateways and ad-hoc
    /// sub-processes, and nothing leaves a link throw event.
    FLOW_END = "c7/flow-end", Refused, supersedes: ["schema/reference-kind", "lint/no-complex-gateway"],
    wrong: r#"<task id="Pay"/>
<subProcess id="Ship"><startEvent id="Begin"/><task id="Pack"/></subProcess>
<sequenceFlow id="Paid" sourceRef="Pay" targetRef="Pack"/>"#,
    right: r#"<task id="Pay"/>
<subProcess id="Ship"><startEvent id="Begin"/><task id="Pack"/></subProcess>
<sequenceFlow id="Paid" sourceRef="Pay" targetRef="Ship"/>"#;

    /// Finds a sequence flow into or out of an event sub-process or a compensation handler.
    ///
    /// Both are started by an event, and lie outside the normal flow.
    FLOW_FORBIDDEN = "c7/flow-forbidden", Refused,
    wrong: r#"<task id="Pay"/>
<task id="Refund" isForCompensation="true"/>
<sequenceFlow id="Paid" sourceRef="Pay" targetRef="Refund"/>"#,
    right: r#"<task id="Pay"/>
<task id="Refund" isForCompensation="true"/>"#;

    /// Finds a flow without an id after a node with `asyncAfter`.
    ///
    /// The job remembers the flow to take by its id.
    FLOW_ID = "c7/flow-id", Refused,
    wrong: r#"<task id="Pay" camunda:asyncAfter="true"/>
<task id="Ship"/>
<sequenceFlow sourceRef="Pay" targetRef="Ship"/>"#,
    right: r#"<task id="Pay" camunda:asyncAfter="true"/>
<task id="Ship"/>
<sequenceFlow id="Paid" sourceRef="Pay" targetRef="Ship"/>"#;

    /// Finds a link that leads nowhere, or to two places.
    ///
    /// The name of a link catch must be unique among all executable processes of the file, and a throw needs its catch
    /// in the same scope. What counts is the name of the `linkEventDefinition`, not that of the event.
    LINK = "c7/link", Refused, supersedes: ["lint/link-event"],
    wrong: r#"<startEvent id="Ordered"/>
<intermediateThrowEvent id="Jump"><linkEventDefinition name="shipping"/></intermediateThrowEvent>
<sequenceFlow id="Go" sourceRef="Ordered" targetRef="Jump"/>"#,
    right: r#"<startEvent id="Ordered"/>
<intermediateThrowEvent id="Jump"><linkEventDefinition name="shipping"/></intermediateThrowEvent>
<intermediateCatchEvent id="Land"><linkEventDefinition name="shipping"/></intermediateCatchEvent>
<sequenceFlow id="Go" sourceRef="Ordered" targetRef="Jump"/>"#;

    /// Finds an association with an end that names no id.
    ASSOCIATION = "c7/association", Refused, supersedes: ["schema/dangling-reference"],
    wrong: r#"<task id="Pay"/>
<association id="Note" sourceRef="Pay" targetRef="Deleted"/>"#,
    right: r#"<task id="Pay"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for flow in deployed(model, Kind::SequenceFlow).filter_map(Element::cast) {
        check_end(cx, flow, "sourceRef");
        check_end(cx, flow, "targetRef");
        let is_async = |source: &FlowNode<'_>| is_set(**source, "asyncAfter") && !is_multi_instance(**source);
        if flow.id().is_none()
            && let Some(source) = flow.source().filter(is_async)
        {
            cx.report(&FLOW_ID, flow, format!("This flow needs an `id`, as {} is `asyncAfter`", source.described()));
        }
    }
    check_links(cx);
    let mut ids = AnyId::default();
    for association in deployed(model, Kind::Association) {
        let mut ends = ["sourceRef", "targetRef"].into_iter().filter_map(|end| Some((end, association.value(end)?)));
        if let Some((end, id)) = ends.find(|(end, _)| !ids.is_named(association, end)) {
            cx.report(&ASSOCIATION, association, format!("This association ends at `{id}`, but nothing has that id"))
                .at(place(association, end))
                .unsafe_fix("Remove the association", removal_with_depictions(association));
        }
    }
}

fn check_end<'m>(cx: &mut Context<'m>, flow: SequenceFlow<'m>, attribute: &str) {
    let Some(end) = Element::target(*flow, attribute) else { return };
    let (rule, reason) = match end.cast::<FlowNode<'_>>() {
        None => (&FLOW_END, "it is no event, activity or gateway"),
        Some(_) if end.parent() != flow.parent() => (&FLOW_END, "it lies in another process or sub-process"),
        Some(_) if is_unsupported(end) => return report_unsupported(cx, flow, end, attribute),
        Some(node) if attribute == "sourceRef" && is_link_throw(node) => {
            (&FLOW_END, "a link goes on at its catch event")
        }
        Some(node) if node.is(Kind::Activity) && node.is_for_compensation() => {
            (&FLOW_FORBIDDEN, "it is a compensation handler")
        }
        Some(_) if end.is_event_sub_process() => (&FLOW_FORBIDDEN, "it is an event sub-process"),
        Some(_) => return,
    };
    let verb = if attribute == "sourceRef" { "leave" } else { "enter" };
    cx.report(rule, flow, format!("This flow cannot {verb} {}: {reason}", end.described()))
        .at(place(*flow, attribute))
        .related(end.tag_range(), "It is here");
}

/// The fault is the node, so it is reported once and not for each of its flows.
fn report_unsupported<'m>(cx: &mut Context<'m>, flow: SequenceFlow<'m>, end: Element<'m>, attribute: &str) {
    let Some(node) = end.cast::<FlowNode<'_>>() else { return };
    let first = node
        .incoming()
        .next()
        .map(|flow| (flow, "targetRef"))
        .or(node.outgoing().next().map(|flow| (flow, "sourceRef")));
    if first == Some((flow, attribute)) {
        let (engine, level) = match cx.engine().is_exactly(&FLUXNOVA) && end.is(Kind::AdHocSubProcess) {
            true => ("Fluxnova before 3.0", Level::Warning),
            false => ("Camunda 7", Level::Refused),
        };
        cx.report(
            &FLOW_END,
            end,
            format!("{engine} does not support {}, so no flow can connect to it", end.described()),
        )
        .level(level)
        .related(place(*flow, attribute), "This flow does");
    }
}

fn is_link_throw(node: FlowNode<'_>) -> bool {
    node.is(Kind::IntermediateThrowEvent) && has_trigger(node, Kind::LinkEventDefinition)
}

fn check_links(cx: &mut Context<'_>) {
    let links = triggers(cx.model, Kind::LinkEventDefinition)
        .filter_map(|(event, link)| Some((event, link, link.value("name")?)));
    let (catches, mut throws): (Vec<_>, Vec<_>) = links.partition(|(event, ..)| event.is(Kind::CatchEvent));
    throws.retain(|(event, ..)| event.incoming().len() > 0);
    check_link_pairs(cx, &LINK, (&catches, &throws), |_| None);
}
