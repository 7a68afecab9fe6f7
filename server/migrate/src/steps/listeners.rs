//! Execution and task listeners. Each becomes a job, for which somebody must write a worker.

use bpmn_edit::xml::NewElement;
use bpmn_model::{Element, Kind};
use bpmn_semantics::camunda7::code_attribute;
use bpmn_semantics::camunda8::takes_listener;
use rustc_hash::FxHashSet;

use super::implementation::{job_type_for, own_job_type};
use crate::conversion::{Conversion, code};
use crate::{Topic, old};

const TASK_EVENTS: [(&str, &str); 5] = [
    ("create", "creating"),
    ("assignment", "assigning"),
    ("update", "updating"),
    ("complete", "completing"),
    ("delete", "canceling"),
];

pub(super) fn convert(cx: &mut Conversion<'_, '_>) {
    let host = cx.unit;
    let mut used = FxHashSet::default();
    for listener in cx.take_all(host, Kind::CamundaExecutionListener) {
        // Events and gateways take no time, so one that has only the other moment gets the listener there.
        let moments: &[_] = match listener.value("event") {
            Some("start") => &["start", "end"],
            Some("end") => &["end", "start"],
            _ => &[],
        };
        let moment = moments.iter().copied().find(|moment| takes_listener(host, moment));
        add(cx, listener, moment, (Kind::ZeebeExecutionListeners, Kind::ZeebeExecutionListener), &mut used);
    }
    for listener in cx.take_all(host, Kind::CamundaTaskListener) {
        let event = TASK_EVENTS.into_iter().find(|&(old, _)| listener.value("event") == Some(old));
        let moment = event.map(|(_, new)| new).filter(|_| host.is(Kind::UserTask));
        add(cx, listener, moment, (Kind::ZeebeTaskListeners, Kind::ZeebeTaskListener), &mut used);
    }
}

fn add<'m>(
    cx: &mut Conversion<'_, 'm>,
    listener: Element<'m>,
    moment: Option<&'static str>,
    (list, kind): (Kind, Kind),
    used: &mut FxHashSet<(&'static str, String)>,
) {
    let named = code_attribute(listener).and_then(|name| listener.attribute(name));
    let script = listener.child(Kind::CamundaScript).filter(|_| named.is_none());
    let what = match (named, script.and_then(|script| script.value("scriptFormat"))) {
        (Some(named), _) => code(named.as_str()),
        (None, Some(language)) => format!("the {} script", code(language)),
        (None, None) => "the listener".to_owned(),
    };
    let event = code(listener.value("event").unwrap_or("take"));
    let message = match moment {
        Some(moment) => {
            let stem = named.and_then(job_type_for).unwrap_or_else(|| format!("{}-{moment}", own_job_type(cx)));
            let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}-{number}")));
            let job_type = names.find(|name| used.insert((moment, name.clone()))).unwrap_or_default();
            let was = if listener.value("event") == Some(moment) { String::new() } else { format!(" at {event}") };
            let is_local = moment == "start" && !cx.unit.is(Kind::Process);
            let message = format!(
                "Write a worker for the job type {} that does at `{moment}` what {what} did{was}{}",
                code(&job_type),
                if is_local { "; the variables that it sets are now local" } else { "" }
            );
            cx.add_item(
                cx.unit,
                list,
                NewElement::new(kind).attribute("eventType", moment).attribute("type", job_type),
            );
            message
        }
        None if listener.value("event") == Some("timeout") => {
            format!(
                "Add a non-interrupting timer, and a task that does what {what} did: Camunda 8 has no `timeout` listeners"
            )
        }
        None => format!(
            "Do in a task, or in a listener of a node, what {what} did at {event}: Camunda 8 has no listener here"
        ),
    };
    let inline = script.filter(|script| moment.is_some() && script.value("resource").is_none());
    let original = inline.map_or_else(|| old::text_of(listener), |script| script.text().trimmed().to_owned());
    cx.task(if script.is_some() { Topic::Script } else { Topic::Code }, message).with_original(original);
}
