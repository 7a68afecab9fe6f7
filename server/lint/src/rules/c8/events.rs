//! Which triggers events may have, and timers, links and compensation.

use bpmn_expr::timer::{self, Form};
use bpmn_expr::{Language, Tree, Value, value};
use bpmn_model::{Element, FlowNode, Kind, marks};
use bpmn_semantics::CAMUNDA_8;
use bpmn_semantics::camunda8::time_of;
use bpmn_semantics::events::can_compensate;
use bpmn_semantics::legality::{can_leave_running, interruption_flag, takes_trigger};

use super::migration::{CONVERT, conversion};
use super::{as_feel, deployed_nodes, refused_if, triggers};
use crate::Level;
use crate::context::Context;
use crate::rules::deployment::times::check_time;
use crate::rules::deployment::{check_link_pairs, filled, place, trigger_word};
use crate::rules::fixes::{set, unset};

rules! {
    /// Finds an event with two triggers, with none where it needs one, or with one that does not suit it.
    EVENT_DEFINITION = "c8/event-definition", Refused, supersedes: ["lint/single-event-definition"],
    wrong: r#"<intermediateCatchEvent id="Wait"/>"#,
    right: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#;

    /// Finds a non-interrupting event whose trigger must interrupt.
    ///
    /// Only messages, timers, signals, escalations and conditions can leave their scope running.
    NON_INTERRUPTING = "c8/non-interrupting", Refused,
    wrong: r#"<task id="Pay"/>
<boundaryEvent id="Failed" attachedToRef="Pay" cancelActivity="false"><errorEventDefinition/></boundaryEvent>"#,
    right: r#"<task id="Pay"/>
<boundaryEvent id="Failed" attachedToRef="Pay"><errorEventDefinition/></boundaryEvent>"#;

    /// Finds a boundary event that cannot sit on its host.
    ///
    /// The host must be an activity and no compensation handler. An escalation is caught only on a sub-process or a
    /// call activity.
    BOUNDARY_HOST = "c8/boundary-host", Refused, supersedes: ["schema/dangling-reference", "schema/reference-kind"],
    wrong: r#"<task id="Ship"/>
<boundaryEvent id="Late" attachedToRef="Ship"><escalationEventDefinition/></boundaryEvent>"#,
    right: r#"<subProcess id="Ship"><startEvent id="Begin"/></subProcess>
<boundaryEvent id="Late" attachedToRef="Ship"><escalationEventDefinition/></boundaryEvent>"#;

    /// Finds a timer without a value, with a malformed one, or with a cycle where it can fire only once.
    ///
    /// Dates need a time and an offset, and cron has six fields.
    TIMER = "c8/timer", Refused,
    wrong: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeCycle>R3/PT1H</timeCycle></timerEventDefinition>
</intermediateCatchEvent>"#,
    right: r#"<intermediateCatchEvent id="Wait">
  <timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>
</intermediateCatchEvent>"#;

    /// Finds a link without a name, or one that leads nowhere or to two places.
    ///
    /// The name of a link catch must be unique in its process, and a throw needs its catch in the same scope.
    LINK = "c8/link", Refused, supersedes: ["lint/link-event"],
    wrong: r#"<intermediateThrowEvent id="Jump"><linkEventDefinition name="shipping"/></intermediateThrowEvent>"#,
    right: r#"<intermediateThrowEvent id="Jump"><linkEventDefinition name="shipping"/></intermediateThrowEvent>
<intermediateCatchEvent id="Land"><linkEventDefinition id="Shipping" name="shipping"/></intermediateCatchEvent>"#;

    /// Finds compensation that the engine cannot carry out.
    ///
    /// A boundary event needs an association to its handler, and no outgoing flow. A throw always waits, and its
    /// `activityRef` names a sub-process, or an activity with a handler, in its own scope.
    COMPENSATION = "c8/compensation", Refused,
    supersedes: ["schema/dangling-reference", "schema/reference-kind", "lint/no-implicit-end"],
    wrong: r#"<task id="Pay"/>
<boundaryEvent id="Undo" attachedToRef="Pay"><compensateEventDefinition id="UndoPay"/></boundaryEvent>"#,
    right: r#"<task id="Pay"/>
<boundaryEvent id="Undo" attachedToRef="Pay"><compensateEventDefinition id="UndoPay"/></boundaryEvent>
<task id="Refund" isForCompensation="true"/>
<association id="Handles" sourceRef="Undo" targetRef="Refund"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    deployed_nodes(model, Kind::Event).for_each(|event| check_definitions(cx, event));
    deployed_nodes(model, Kind::BoundaryEvent).for_each(|event| check_host(cx, event));
    triggers(model, Kind::TimerEventDefinition).for_each(|(event, timer)| check_timer(cx, event, timer));
    // The engine also validates a definition at the root, whether or not an event refers to it.
    for timer in model.definitions().into_iter().flat_map(|root| root.children_of(Kind::TimerEventDefinition)) {
        if time_of(timer).is_none() {
            cx.report(&TIMER, timer, "This timer needs a `timeDuration`, `timeDate` or `timeCycle`");
        }
    }
    check_links(cx);
    for (event, definition) in triggers(model, Kind::CompensateEventDefinition) {
        match event.kind() {
            Kind::BoundaryEvent => check_compensation_catch(cx, event),
            kind if kind.is(Kind::ThrowEvent) => check_compensation_throw(cx, event, definition),
            _ => {}
        }
    }
}

fn check_definitions<'m>(cx: &mut Context<'m>, event: FlowNode<'m>) {
    let mut definitions = event.children_of(Kind::EventDefinition);
    let Some(definition) = definitions.next() else {
        if matches!(event.kind(), Kind::IntermediateCatchEvent | Kind::BoundaryEvent) {
            cx.report(&EVENT_DEFINITION, event, format!("{} needs an event definition inside it", event.title()));
        }
        return;
    };
    if let Some(second) = definitions.next() {
        cx.report(&EVENT_DEFINITION, event, format!("{} can have only one event definition", event.title()))
            .at(second.tag_range())
            .level(refused_if(!event.is(Kind::IntermediateThrowEvent)))
            .related(definition.tag_range(), "The first is here");
    }
    let word = trigger_word(definition);
    let flag = interruption_flag(*event);
    // Starts have a rule of their own, and the engine does not look at the trigger of an intermediate throw.
    let is_checked = !event.is(Kind::StartEvent) && !event.is(Kind::IntermediateThrowEvent);
    if !CAMUNDA_8.supports(definition.kind()) {
        return;
    }
    if is_checked && !takes_trigger(event.kind(), Some(definition.kind())) {
        cx.report(&EVENT_DEFINITION, definition, format!("{} cannot have the trigger `{word}`", event.title()));
    } else if !can_leave_running(Some(definition.kind()))
        && !event.is_interrupting()
        && (event.is(Kind::BoundaryEvent) || event.starts_event_sub_process())
    {
        cx.report(&NON_INTERRUPTING, event, format!("An event with the trigger `{word}` must interrupt"))
            .at(place(*event, flag))
            .unsafe_fix("Make it interrupting", [set(*event, flag, "true")]);
    }
}

fn check_host<'m>(cx: &mut Context<'m>, event: FlowNode<'m>) {
    let Some(id) = event.value("attachedToRef") else { return };
    let message = match event.host().filter(|host| host.is(Kind::Activity)) {
        None => format!("{} is attached to `{id}`, but no activity has that id", event.title()),
        Some(host) if host.is(Kind::Task) && host.is_for_compensation() => {
            "A compensation handler cannot have boundary events".to_owned()
        }
        Some(host) if host.is(Kind::Task) && event.trigger() == Some(Kind::EscalationEventDefinition) => {
            "An escalation can be caught only on a sub-process or a call activity".to_owned()
        }
        Some(_) => return,
    };
    cx.report(&BOUNDARY_HOST, event, message).at(place(*event, "attachedToRef"));
}

fn check_timer<'m>(cx: &mut Context<'m>, event: FlowNode<'m>, timer: Element<'m>) {
    let Some(time) = time_of(timer) else {
        cx.report(
            &TIMER,
            timer,
            format!("The timer of {} needs a `timeDuration`, `timeDate` or `timeCycle`", event.described()),
        );
        return;
    };
    let fires_once = event.is_interrupting() && (!event.is(Kind::StartEvent) || event.starts_event_sub_process());
    let text = time.text().trimmed();
    if time.is(Kind::TimeCycle) && fires_once {
        cx.report(
            &TIMER,
            time,
            "This event fires only once, so it cannot have a cycle: use a `timeDuration` or `timeDate`",
        );
        return;
    }
    as_feel(text).filter(|_| event.starts_process()).inspect(|expression| check_start_time(cx, time, expression));
    let converted = marks::is_juel(text).then(|| conversion(cx, time, &[])).flatten();
    let fault = as_feel(text).is_none().then(|| check_time(cx, &TIMER, time)).flatten();
    let is_malformed = fault.is_some();
    fault.zip(converted).map(|(report, ops)| report.unsafe_fix(CONVERT, ops));
    if !is_malformed && time.is(Kind::TimeDuration) && event.starts_process() {
        cx.report(
            &TIMER,
            time,
            "A process is started by a `timeDate` or a `timeCycle`; the Modeler refuses a duration",
        )
        .level(Level::Info);
    }
}

/// The engine evaluates it at deployment, where there are no variables but the cluster's.
fn check_start_time<'m>(cx: &mut Context<'m>, time: Element<'m>, expression: &str) {
    let tree = Tree::parse(expression, Language::Feel);
    let reads_cluster = tree.names().free_reads().any(|read| read.variable().name == "camunda");
    let form = match time.kind() {
        Kind::TimeCycle if !reads_cluster => Form::Cycle,
        Kind::TimeDate if !reads_cluster => Form::Date,
        _ => return,
    };
    let Ok(evaluation) = tree.evaluate(&mut value::Context::default()) else { return };
    let fault = match &evaluation.value {
        Value::Null => Some(evaluation.warnings.first().map_or("It gives null".to_owned(), |why| why.message.clone())),
        Value::String(text) => timer::parse(text, form, CAMUNDA_8.timers).err().map(|error| error.message),
        _ => None,
    };
    if let Some(fault) = fault {
        let message = format!("The engine evaluates this at deployment, and gets no time. {fault}");
        cx.report(&TIMER, time, message).at(time.text().trimmed_range());
    }
}

fn check_links(cx: &mut Context<'_>) {
    let (mut catches, mut throws) = (Vec::new(), Vec::new());
    for (event, link) in triggers(cx.model, Kind::LinkEventDefinition) {
        match (link.value("name"), event.kind()) {
            (Some(""), _) => {
                cx.report(&LINK, link.owner(), "The name of this link is empty").at(place(link, "name"));
            }
            (Some(name), Kind::IntermediateCatchEvent) => catches.push((event, link, name)),
            (Some(name), Kind::IntermediateThrowEvent) => throws.push((event, link, name)),
            _ => {}
        }
    }
    check_link_pairs(cx, &LINK, (&catches, &throws), Element::process);
}

fn check_compensation_catch<'m>(cx: &mut Context<'m>, event: FlowNode<'m>) {
    if let Some(flow) = event.outgoing().next() {
        let is_associated = event.referrers_as("sourceRef").any(|link| link.is(Kind::Association));
        cx.report(
            &COMPENSATION,
            flow,
            "A compensation boundary event leads to its handler by an association, not a flow",
        )
        .level(refused_if(flow.is_listed(Kind::Outgoing) || !is_associated));
    } else if event.referrers_as("sourceRef").next().is_none() {
        cx.report(&COMPENSATION, event, format!("{} needs an association to its compensation handler", event.title()));
    }
}

fn check_compensation_throw<'m>(cx: &mut Context<'m>, event: FlowNode<'m>, definition: Element<'m>) {
    if let Some(flag) = definition.attribute("waitForCompletion").filter(|flag| flag.as_bool() == Some(false)) {
        cx.report(&COMPENSATION, definition, "Camunda 8 always waits for compensation to complete")
            .at(flag.range())
            .unsafe_fix("Remove `waitForCompletion`", [unset(definition, flag)]);
    }
    let Some(id) = filled(definition, "activityRef") else { return };
    let has_handler = |activity: FlowNode<'_>| {
        (activity.is(Kind::SubProcess) && !activity.is_event_sub_process())
            || activity.boundary_events().any(FlowNode::is_compensation_boundary)
    };
    let message =
        match definition.target("activityRef").filter(|&found| can_compensate(event, found)).and_then(Element::cast) {
            None => format!("No activity in this event's scope has the id `{id}`"),
            Some(activity) if !has_handler(activity) => {
                format!("{} has no compensation boundary event", activity.title())
            }
            Some(_) => return,
        };
    cx.report(&COMPENSATION, definition, message).at(place(definition, "activityRef"));
}
