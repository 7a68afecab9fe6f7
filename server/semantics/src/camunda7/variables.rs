//! What the elements of a Camunda 7 model write and read, outside their expressions.

use bpmn_expr::Type;
use bpmn_model::{Element, Kind, Value};

use super::sites::phase_of;
use super::{camunda, in_effect, is_mapped, passes_variables};
use crate::Phase;
use crate::variables::{Collector, Manner, Origin, Place, Source, forms};

const ALWAYS: [&str; 2] = ["execution", "authenticatedUserId"];
const INSTANCE_COUNTS: [&str; 4] = ["loopCounter", "nrOfInstances", "nrOfActiveInstances", "nrOfCompletedInstances"];

pub(super) fn collect<'m>(out: &mut Collector<'_, 'm>, holder: Element<'m>) {
    use Kind::*;
    // It hides the kind of that name.
    use crate::variables::Source;
    let value = |name| holder.attribute(name).map(|attribute| attribute.value());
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
        CamundaIn | CamundaOut => call_mapping(out, holder),
        MultiInstanceLoopCharacteristics => repetition(out, holder),
        StartEvent | UserTask => {
            out.write_named(at(Phase::Working), Origin::Event, vendor("initiator"))
                .map(|it| it.from(Source::Typed(Type::STRING)));
            out.linked_form(holder, false);
        }
        CamundaFormField | CamundaFormProperty => {
            let options = holder.children_of(CamundaValue).filter_map(|option| option.value("id"));
            let r#type = forms::type_of_field(holder.value("type").unwrap_or_default(), options.collect());
            let name = value("variable").or(value("id"));
            out.write_named(at(Phase::Working), Origin::FormField, name).map(|it| it.from(Source::Typed(r#type)));
        }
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
    let texts = holder.attributes().map(|attribute| attribute.value()).chain([holder.text()]);
    for text in texts.filter(|text| text.as_str().len() > 15 && text.as_str().contains("Variable")) {
        out.variable_calls(at(phase_of(holder)), text);
    }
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
    let task = place.holder;
    let site = match in_effect(task).map(|attribute| attribute.local_name()) {
        _ if task.is(Kind::ScriptTask) => task.child(Kind::Script).and_then(|script| out.site(script, None)),
        Some("expression") => out.site(task, Some("expression")),
        Some("decisionRef") => {
            out.provide(task, "decisionResult", Type::Unknown);
            None
        }
        _ => None,
    };
    let name = camunda(task, "resultVariable").or(camunda(task, "resultVariableName")).map(|name| name.value());
    out.write_named(place, Origin::Result, name).map(|it| it.from(site.map_or(Source::Unknown, Source::Site)));
}

fn call<'m>(out: &mut Collector<'_, 'm>, call: Element<'m>) {
    let maps_all = |kind| call.extensions().any(|it| it.is(kind) && it.value("variables") == Some("all"));
    let is_mapped_by_code =
        ["variableMappingClass", "variableMappingDelegateExpression"].iter().any(|name| camunda(call, name).is_some());
    let inside = Place::new(call, Phase::Leaving).in_callee();
    out.call(call, inside, maps_all(Kind::CamundaIn) || is_mapped_by_code, maps_all(Kind::CamundaOut));
}

fn call_mapping<'m>(out: &mut Collector<'_, 'm>, mapping: Element<'m>) {
    let Some(host) = mapping.extension_host().filter(|&host| passes_variables(host, mapping)) else { return };
    let value = |name| mapping.attribute(name).map(|attribute| attribute.value());
    let (place, is_input) = (Place::new(mapping, phase_of(mapping)), mapping.is(Kind::CamundaIn));
    let (from, to) = if is_input { (place, place.in_callee()) } else { (place.in_callee(), place) };
    read_named(out, from, value("source"), Manner::Plain);
    // What a signal carries goes to whoever catches it.
    if host.is(Kind::CallActivity) {
        let source = out.site(mapping, Some("sourceExpression")).map_or(Source::Copy, Source::Site);
        let origin = if is_input { Origin::InputMapping } else { Origin::OutputMapping };
        out.write_named(to, origin, value("target")).map(|it| it.local_if(is_input).from(source));
    }
}

fn repetition<'m>(out: &mut Collector<'_, 'm>, repetition: Element<'m>) {
    let place = Place::new(repetition, Phase::Repeating);
    INSTANCE_COUNTS.into_iter().for_each(|name| out.provide(repetition, name, Type::Number));
    let collection = camunda(repetition, "collection").map(|name| name.value());
    read_named(out, place, collection.or(repetition.child(Kind::LoopDataInputRef).map(Element::text)), Manner::Plain);
    let computed = out.site(repetition, Some("collection")).filter(|site| site.expression().is_some());
    let item = repetition.child(Kind::InputDataItem).and_then(|item| item.attribute("name"));
    let name = item.or(camunda(repetition, "elementVariable")).map(|name| name.value());
    if let Some(element) = out.write_named(place, Origin::LoopElement, name) {
        element.local_if(true).from(computed.map_or(Source::ItemOfCopy, Source::ItemOf));
    }
}

fn read_named<'m>(out: &mut Collector<'_, 'm>, place: Place<'m>, name: Option<Value<'m>>, manner: Manner) {
    name.inspect(|&name| out.read(place, name, name.trimmed(), manner));
}
