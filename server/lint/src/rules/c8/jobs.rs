//! The priorities of jobs, and the lengths of names.

use bpmn_model::{Element, Kind, marks};
use bpmn_semantics::camunda8::built_in_implementation;

use super::deployed;
use crate::Level;
use crate::context::Context;
use crate::rules::deployment::{filled, is_longer_than, place};

rules! {
    /// Finds a job priority that is no whole number, or that stands on a task which makes no job.
    ///
    /// Job priorities came with Camunda 8.10.
    JOB_PRIORITY = "c8/job-priority", Refused,
    wrong: r#"<serviceTask id="Charge"><extensionElements>
  <zeebe:taskDefinition type="charge"/><zeebe:jobPriorityDefinition priority="high"/>
</extensionElements></serviceTask>"#,
    right: r#"<serviceTask id="Charge"><extensionElements>
  <zeebe:taskDefinition type="charge"/><zeebe:jobPriorityDefinition priority="90"/>
</extensionElements></serviceTask>"#;

    /// Finds an id, a name, a job type or a business id that is longer than a cluster may take.
    ///
    /// Since 8.9 the limit is a setting of the cluster, and one that keeps its history in a relational database has
    /// to set it low. The rule reports what is longer than 256 characters.
    TOO_LONG = "c8/too-long", Warning,
    wrong: concat!(r#"<task id="Pay" name=""#, long_text!(), r#""/>"#),
    right: r#"<task id="Pay" name="Pay"/>"#;
}

const LONGEST: usize = 256;

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    if cx.profile.is_at_least(8, 10) {
        deployed(model, Kind::ZeebeJobPriorityDefinition).for_each(|definition| check_priority(cx, definition));
    }
    if !cx.profile.is_at_least(8, 9) {
        return;
    }
    let limited: [(Kind, &[&str]); 5] = [
        (Kind::Process, &["id", "name"]),
        (Kind::FlowElement, &["id", "name"]),
        (Kind::Message, &["name"]),
        (Kind::ZeebeTaskDefinition, &["type"]),
        (Kind::ZeebeCalledElement, &["businessId"]),
    ];
    for (kind, names) in limited {
        for (element, attribute) in model.all(kind).flat_map(|it| it.attributes().map(move |attribute| (it, attribute)))
        {
            let value = attribute.as_str();
            if is_longer_than(value, LONGEST) && names.contains(&attribute.name()) && marks::feel_in(value).is_none() {
                let message =
                    format!("This `{}` is over {LONGEST} characters, which some clusters refuse", attribute.name());
                cx.report(&TOO_LONG, element, message).at(attribute.name_range());
            }
        }
    }
}

fn check_priority<'m>(cx: &mut Context<'m>, definition: Element<'m>) {
    let priority = filled(definition, "priority");
    let is_valid = |text: &str| marks::feel_in(text).is_some() || text.parse::<i32>().is_ok();
    if !priority.is_some_and(is_valid) {
        cx.report(&JOB_PRIORITY, definition, "The priority must be a whole number, or an expression after a `=`")
            .at(place(definition, "priority"))
            .level(if priority.is_some() { Level::Refused } else { Level::Warning });
    }
    let task = definition.extension_host().filter(|host| host.is(Kind::Task)).and_then(Element::cast);
    if let Some(other) = task.and_then(built_in_implementation) {
        let message = format!("A task with a `zeebe:{}` makes no job, so it has no job priority", other.kind().tag());
        cx.report(&JOB_PRIORITY, definition, message);
    }
}
