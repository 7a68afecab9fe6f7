//! Compensation.

use bpmn_model::{Element, FlowNode, Kind};
use bpmn_semantics::events::can_compensate;

use super::{named, triggers};
use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::place;
use crate::rules::fixes::set;

rules! {
    /// Finds a compensation throw for an activity outside its scope.
    ///
    /// From an event sub-process, the scope around it counts too.
    COMPENSATION_REF = "c7/compensation-ref", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind"],
    wrong: r#"<subProcess id="Book"><startEvent id="Begin"/><task id="Pay"/></subProcess>
<endEvent id="Undo"><compensateEventDefinition activityRef="Pay"/></endEvent>"#,
    right: r#"<subProcess id="Book"><startEvent id="Begin"/><task id="Pay"/></subProcess>
<endEvent id="Undo"><compensateEventDefinition activityRef="Book"/></endEvent>"#;

    /// Finds a compensation handler that is not marked as one, or is not the only one.
    ///
    /// An activity has one handler: an activity with `isForCompensation` that its boundary event is associated with,
    /// or an event sub-process inside it. A process itself cannot have one.
    COMPENSATION_HANDLER = "c7/compensation-handler", Refused,
    wrong: r#"<task id="Pay"/>
<boundaryEvent id="Undo" attachedToRef="Pay"><compensateEventDefinition/></boundaryEvent>
<task id="Refund"/>
<association id="Handles" sourceRef="Undo" targetRef="Refund"/>"#,
    right: r#"<task id="Pay"/>
<boundaryEvent id="Undo" attachedToRef="Pay"><compensateEventDefinition/></boundaryEvent>
<task id="Refund" isForCompensation="true"/>
<association id="Handles" sourceRef="Undo" targetRef="Refund"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let mut handlers = Vec::new();
    for (event, definition) in triggers(cx.model, Kind::CompensateEventDefinition) {
        match event.kind() {
            Kind::BoundaryEvent => {
                let is_associated = check_associations(cx, event);
                handlers.extend(event.host().map(|host| (*host, (event, is_associated))));
            }
            Kind::StartEvent => match event.parent().and_then(Element::parent) {
                Some(scope) if scope.is(Kind::SubProcess) => handlers.push((scope, (event, true))),
                _ => {
                    cx.report(
                        &COMPENSATION_HANDLER,
                        definition,
                        "A compensation event sub-process must lie in a sub-process",
                    );
                }
            },
            _ => check_throw(cx, event, definition),
        }
    }
    for ((first, first_counts), (second, counts)) in clashes(handlers) {
        if first.kind() == second.kind() || (first_counts && counts) {
            cx.report(&COMPENSATION_HANDLER, second, "An activity can have only one compensation handler")
                .related(first.tag_range(), "The other starts here");
        }
    }
}

fn check_throw<'m>(cx: &mut Context<'m>, throw: FlowNode<'m>, definition: Element<'m>) {
    let Some(id) = definition.value("activityRef") else { return };
    if !named(definition, "activityRef").is_some_and(|found| found.is(Kind::FlowNode) && can_compensate(throw, found)) {
        cx.report(&COMPENSATION_REF, definition, format!("No activity in this event's scope has the id `{id}`"))
            .at(place(definition, "activityRef"));
    }
}

/// Returns whether the boundary event leads to a node.
fn check_associations<'m>(cx: &mut Context<'m>, boundary: FlowNode<'m>) -> bool {
    let associations = boundary
        .referrers_as("sourceRef")
        .filter(|link| link.is(Kind::Association) && link.process() == boundary.process());
    let targets: Vec<FlowNode<'_>> = associations.filter_map(|link| named(link, "targetRef")?.cast()).collect();
    for &target in targets.iter().filter(|target| !target.is_for_compensation()) {
        let report = cx.report(
            &COMPENSATION_HANDLER,
            target,
            format!("{} handles compensation, so it needs `isForCompensation`", target.title()),
        );
        report.related(boundary.tag_range(), "It is associated with this event");
        if target.is(Kind::Activity) {
            let is_outside_flow = target.incoming().len() + target.outgoing().len() == 0;
            report.fix("Mark it for compensation", is_outside_flow, [set(*target, "isForCompensation", "true")]);
        }
    }
    !targets.is_empty()
}
