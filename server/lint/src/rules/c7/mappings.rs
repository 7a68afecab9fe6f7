//! Input and output parameters, and the data of multi-instance activities.

use bpmn_model::{Element, Kind};
use bpmn_semantics::camunda7::{camunda, is_mapped, is_multi_instance};

use super::{deployed, extensions};
use crate::context::Context;
use crate::rules::deployment::{filled, place};

rules! {
    /// Finds input or output parameters where the engine has no scope for them.
    ///
    /// Start and boundary events, gateways and event sub-processes take none. End events and multi-instance activities
    /// take no output.
    IO_HOST = "c7/io-host", Refused,
    wrong: r#"<startEvent id="Ordered">
  <extensionElements><camunda:inputOutput><camunda:inputParameter name="tries">0</camunda:inputParameter></camunda:inputOutput></extensionElements>
</startEvent>"#,
    right: r#"<task id="Prepare">
  <extensionElements><camunda:inputOutput><camunda:inputParameter name="tries">0</camunda:inputParameter></camunda:inputOutput></extensionElements>
</task>"#;

    /// Finds a parameter without a name or with two values, or a map entry without a key.
    IO_PARAMETER = "c7/io-parameter", Refused,
    wrong: r#"<task id="Prepare">
  <extensionElements><camunda:inputOutput><camunda:inputParameter>0</camunda:inputParameter></camunda:inputOutput></extensionElements>
</task>"#,
    right: r#"<task id="Prepare">
  <extensionElements><camunda:inputOutput><camunda:inputParameter name="tries">0</camunda:inputParameter></camunda:inputOutput></extensionElements>
</task>"#;

    /// Finds a multi-instance activity that does not say how many instances to run.
    ///
    /// It needs a `loopCardinality` or a collection, and an element variable needs a collection.
    MULTI_INSTANCE = "c7/multi-instance", Refused,
    wrong: r#"<userTask id="Review"><multiInstanceLoopCharacteristics/></userTask>"#,
    right: r#"<userTask id="Review"><multiInstanceLoopCharacteristics camunda:collection="reviewers"/></userTask>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    for (host, mapping) in extensions(model, Kind::CamundaInputOutput).filter(|(host, _)| host.is(Kind::FlowNode)) {
        check_host(cx, host, mapping);
    }
    for (kind, key) in [(Kind::CamundaParameter, "name"), (Kind::CamundaEntry, "key")] {
        for holder in deployed(model, kind).filter(|&holder| is_mapped(holder)) {
            if filled(holder, key).is_none() {
                cx.report(&IO_PARAMETER, holder, format!("This `{}` needs a `{key}`", holder.kind().tag()))
                    .at(place(holder, key));
            }
            if let Some(second) = holder.children().nth(1) {
                cx.report(&IO_PARAMETER, second, format!("An `{}` can hold only one value", holder.kind().tag()));
            }
        }
    }
    deployed(model, Kind::MultiInstanceLoopCharacteristics).for_each(|repetition| check_loop(cx, repetition));
}

fn check_host<'m>(cx: &mut Context<'m>, host: Element<'m>, mapping: Element<'m>) {
    if [Kind::StartEvent, Kind::BoundaryEvent, Kind::Gateway].iter().any(|&kind| host.is(kind))
        || host.is_event_sub_process()
    {
        cx.report(&IO_HOST, mapping, format!("{} cannot have input or output parameters", host.title()));
    } else if let Some(output) = mapping.child(Kind::CamundaOutputParameter) {
        if host.is(Kind::EndEvent) {
            cx.report(&IO_HOST, output, "An end event cannot have output parameters");
        } else if is_multi_instance(host) {
            cx.report(&IO_HOST, output, "A multi-instance activity cannot have output parameters");
        }
    }
}

fn check_loop<'m>(cx: &mut Context<'m>, repetition: Element<'m>) {
    let has_collection =
        camunda(repetition, "collection").is_some() || repetition.child(Kind::LoopDataInputRef).is_some();
    let item = repetition.child(Kind::InputDataItem);
    let variable = item.map_or(camunda(repetition, "elementVariable"), |item| item.attribute("name"));
    match (repetition.child(Kind::LoopCardinality), variable) {
        (Some(count), _) if count.text().as_str().is_empty() => {
            cx.report(&MULTI_INSTANCE, count, "The `loopCardinality` is empty");
        }
        _ if has_collection => {}
        (_, Some(variable)) => {
            cx.report(&MULTI_INSTANCE, repetition, "An element variable needs a `camunda:collection`")
                .at(variable.range());
        }
        (None, None) => {
            let message = format!("{} needs a `loopCardinality` or a `camunda:collection`", repetition.owner().title());
            cx.report(&MULTI_INSTANCE, repetition, message);
        }
        (Some(_), None) => {}
    }
}
