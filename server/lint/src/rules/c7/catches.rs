//! Which events may catch what, and where.

use bpmn_model::{FlowNode, Kind};
use bpmn_semantics::camunda7::{has_trigger, is_unsupported, trigger};

use super::{deployed_nodes, named, triggers};
use crate::context::Context;
use crate::rules::deployment::events::check_cancels;
use crate::rules::deployment::{place, trigger_word};

rules! {
    /// Finds an intermediate catch or boundary event with no trigger that the engine can wait for.
    ///
    /// An intermediate catch event takes a timer, message, signal, link or condition. A boundary event takes any
    /// trigger but link and terminate. The definition must stand inside the event.
    CATCH_TYPE = "c7/catch-type", Refused,
    wrong: r#"<intermediateCatchEvent id="Wait"/>"#,
    right: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#;

    /// Finds a boundary event that cannot sit on its host.
    ///
    /// The host must be an activity of the same scope. An escalation is caught only on a sub-process, a call activity
    /// or a user task.
    BOUNDARY_HOST = "c7/boundary-host", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind"],
    wrong: r#"<manualTask id="Pack"/>
<boundaryEvent id="Late" attachedToRef="Pack"><escalationEventDefinition/></boundaryEvent>"#,
    right: r#"<userTask id="Pack"/>
<boundaryEvent id="Late" attachedToRef="Pack"><escalationEventDefinition/></boundaryEvent>"#;

    /// Finds a cancel event that does not belong to a transaction.
    ///
    /// A cancel end event lies directly in a transaction, and one cancel boundary event sits on it.
    CANCEL = "c7/cancel", Refused,
    wrong: r#"<subProcess id="Book">
  <startEvent id="Begin"/>
  <endEvent id="Abort"><cancelEventDefinition/></endEvent>
</subProcess>"#,
    right: r#"<transaction id="Book">
  <startEvent id="Begin"/>
  <endEvent id="Abort"><cancelEventDefinition/></endEvent>
</transaction>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for event in deployed_nodes(model, Kind::IntermediateCatchEvent).chain(deployed_nodes(model, Kind::BoundaryEvent)) {
        match (trigger(event), event.child(Kind::EventDefinition)) {
            (Some(_), _) => {}
            (None, Some(other)) => {
                cx.report(&CATCH_TYPE, other, format!("{} cannot wait for `{}`", event.title(), trigger_word(other)));
            }
            (None, None) => {
                cx.report(&CATCH_TYPE, event, format!("{} needs an event definition inside it", event.title()));
            }
        }
        check_host(cx, event);
    }
    check_cancels(cx, &CANCEL, triggers(model, Kind::CancelEventDefinition));
}

fn check_host<'m>(cx: &mut Context<'m>, event: FlowNode<'m>) {
    let Some(id) = event.value("attachedToRef") else { return };
    let host = named(*event, "attachedToRef");
    let can_escalate = |kind: Kind| kind.is(Kind::SubProcess) || matches!(kind, Kind::CallActivity | Kind::UserTask);
    let message = match host {
        None => format!("{} is attached to `{id}`, but nothing has that id", event.title()),
        Some(host)
            if !host.is(Kind::FlowNode) || is_unsupported(host) || host.flag("isForCompensation") == Some(true) =>
        {
            format!("Camunda 7 cannot attach a boundary event to {}", host.described())
        }
        Some(host) if host.parent() != event.parent() => {
            format!("{} must lie in the same scope as its host", event.title())
        }
        Some(host) if !can_escalate(host.kind()) && has_trigger(event, Kind::EscalationEventDefinition) => {
            "An escalation can be caught only on a sub-process, a call activity or a user task".to_owned()
        }
        Some(_) => return,
    };
    let report = cx.report(&BOUNDARY_HOST, event, message).at(place(*event, "attachedToRef"));
    if let Some(host) = host {
        report.related(host.tag_range(), "The host is here");
    }
}
