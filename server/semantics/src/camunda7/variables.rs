//! What the elements of a Camunda 7 model write and read, outside their expressions.

use bpmn_expr::Type;
use bpmn_model::{Element, Kind};

use super::{camunda, in_effect, is_mapped, passes_variables};
use crate::Phase;
use crate::variables::inherited::{call_mapping, form_field, read_named, repetition, variable_calls};
use crate::variables::{Collector, Interface, Manner, Origin, Place, Source};

const ALWAYS: [&str; 2] = ["execution", "authenticatedUserId"];

pub(super) fn collect<'m>(out: &mut Collector<'_, 'm>, holder: Element<'m>) {
    use Kind::*;
    // It hides the kind of that name.
    use crate::variables::Source;
    let vendor = |name| camunda(holder, name).map(|attribute| attribute.value());
    let at = |phase| Place::new(holder, phase);
    match holder.kind() {
        Incoming | Outgoing | Documentation | SequenceFlow | ExtensionElements => return,
        Process => ALWAYS.into_iter().for_each(|name| out.provide(holder, name, Type::Unknown)),
        // The inputs of a connector are its parameters, and no variables.
        CamundaInputParameter if is_mapped(holder) && !holder.ancestors().any(|it| it.is(CamundaConnector)) => {
            parameter(out, at(Phase::Entering), Origin::InputMapping);
        }
        CamundaOutputParameter if is_mapped(holder) => parameter(out, at(Phase::Leaving), Origin::OutputMapping),
        CamundaConnector => ["connector", "response", "statusCode", "headers"]
            .into_iter()
            .for_each(|name| out.provide(holder, name, Type::Unknown)),
        ServiceTask | SendTask | BusinessRuleTask | ScriptTask | MessageEventDefinition => {
            result(out, at(Phase::Working))
        }
        CallActivity => call(out, holder),
        CamundaIn | CamundaOut if holder.extension_host().is_some_and(|host| passes_variables(host, holder)) => {
            call_mapping(out, holder)
        }
        MultiInstanceLoopCharacteristics => repetition(out, holder, vendor("collection"), vendor("elementVariable")),
        StartEvent | UserTask => {
            out.write_named(at(Phase::Working), Origin::Event, vendor("initiator"))
                .map(|it| it.from(Source::Typed(Type::STRING)));
            out.linked_form(holder, false);
        }
        CamundaFormField | CamundaFormProperty => form_field(out, holder),
        ErrorEventDefinition | EscalationEventDefinition => {
            for name in ["errorCodeVariable", "errorMessageVariable", "escalationCodeVariable"] {
                out.write_named(at(Phase::Working), Origin::Event, vendor(name))
                    .map(|it| it.from(Source::Typed(Type::STRING)));
            }
        }
        ConditionalEventDefinition => read_named(out, at(Phase::Working), vendor("variableName"), Manner::Guarded),
        _ => {}
    }
    if holder.is(UserTask) {
        out.provide(holder, "task", Type::Unknown);
    } else if vendor("type").is_some_and(|it| it.trimmed() == "external") {
        out.provide(holder, "externalTask", Type::Unknown);
    }
    variable_calls(out, holder);
}

fn parameter<'m>(out: &mut Collector<'_, 'm>, place: Place<'m>, origin: Origin) {
    let holder = place.holder;
    let source = match holder.children().next() {
        None if holder.text().trimmed().is_empty() => Source::Unknown,
        None => out.site(holder, None).map_or(Source::Unknown, Source::Site),
        Some(list) if list.is(Kind::CamundaList) => Source::Typed(Type::list(Type::Unknown)),
        Some(script) => {
            out.site(script, None).filter(|_| script.is(Kind::CamundaScript)).map_or(Source::Unknown, Source::Site)
        }
    };
    if let Some(write) = out.write_named(place, origin, holder.attribute("name").map(|name| name.value())) {
        write.local_if(origin == Origin::InputMapping).from(source);
    }
}

fn result<'m>(out: &mut Collector<'_, 'm>, place: Place<'m>) {
    let (task, mut source) = (place.holder, Source::Unknown);
    let site = match in_effect(task).map(|attribute| attribute.local_name()) {
        _ if task.is(Kind::ScriptTask) => task.child(Kind::Script).and_then(|script| out.site(script, None)),
        Some("expression") => out.site(task, Some("expression")),
        Some("decisionRef") => {
            out.provide(task, "decisionResult", Type::Unknown);
            source = out.linked_decision(task).map_or(source, |decision| Source::Typed(mapped_result(task, decision)));
            None
        }
        _ => None,
    };
    let name = camunda(task, "resultVariable").or(camunda(task, "resultVariableName")).map(|name| name.value());
    out.write_named(place, Origin::Result, name).map(|it| it.from(site.map_or(source, Source::Site)));
}

/// What `mapDecisionResult` makes of a decision's rows.
fn mapped_result(task: Element<'_>, decision: &Interface) -> Type {
    // A Java date or map is not what FEEL made, so only plain values keep their type.
    let plain = |of: &Type| {
        if matches!(of, Type::String(_) | Type::Number | Type::Boolean) { of.clone() } else { Type::Unknown }
    };
    let row = || Type::closed(decision.outputs.iter().map(|(name, of)| (&**name, plain(of))));
    let entry = || if let [(_, only)] = &decision.outputs[..] { plain(only) } else { Type::Unknown };
    match camunda(task, "mapDecisionResult").map_or("resultList", |mapper| mapper.as_str()) {
        _ if decision.outputs.is_empty() => Type::Unknown,
        "singleEntry" => entry(),
        "singleResult" => row(),
        "collectEntries" => Type::list(entry()),
        "resultList" => Type::list(row()),
        _ => Type::Unknown,
    }
}

fn call<'m>(out: &mut Collector<'_, 'm>, call: Element<'m>) {
    let maps_all = |kind| call.extensions().any(|it| it.is(kind) && it.value("variables") == Some("all"));
    let is_mapped_by_code =
        ["variableMappingClass", "variableMappingDelegateExpression"].iter().any(|name| camunda(call, name).is_some());
    let inside = Place::new(call, Phase::Leaving).in_callee();
    out.call(call, inside, maps_all(Kind::CamundaIn) || is_mapped_by_code, maps_all(Kind::CamundaOut));
}
