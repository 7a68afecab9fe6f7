//! What the elements of a Flowable model write and read, outside their expressions.

use bpmn_expr::Type;
use bpmn_model::{Element, Kind};

use super::{code_of, field, field_text, is_set, setting, task_type};
use crate::Phase;
use crate::variables::inherited::{call_mapping, form_field, read_named, repetition, value, variable_calls};
use crate::variables::{Collector, Manner, Origin, Place, Source};

const ALWAYS: [&str; 4] = ["execution", "authenticatedUserId", "currentTenantId", "variableContainer"];

/// The attributes that name a variable for an id or a code.
const STRING_HOLDERS: [&str; 5] =
    ["initiator", "taskIdVariableName", "taskCompleterVariableName", "idVariableName", "errorVariableName"];

/// The fields of HTTP and shell tasks that name a variable for the result.
const RESULT_FIELDS: [&str; 3] = ["responseVariableName", "outputVariable", "errorCodeVariable"];

pub(super) fn collect<'m>(out: &mut Collector<'_, 'm>, holder: Element<'m>) {
    let vendor = |name| setting(holder, name).map(|attribute| attribute.value());
    let working = Place::new(holder, Phase::Working);
    match holder.kind() {
        Kind::Incoming | Kind::Outgoing | Kind::Documentation | Kind::SequenceFlow | Kind::ExtensionElements => return,
        Kind::Process => ALWAYS.into_iter().for_each(|name| out.provide(holder, name, Type::Unknown)),
        Kind::DataObject => data_object(out, holder),
        Kind::UserTask => out.provide(holder, "task", Type::Unknown),
        Kind::ServiceTask | Kind::ScriptTask | Kind::BusinessRuleTask => result(out, working),
        Kind::CallActivity => {
            let maps_all = holder.extensions().any(|it| it.is(Kind::InMapping) && it.value("variables") == Some("all"));
            let inside = Place::new(holder, Phase::Leaving).in_callee();
            out.call(holder, inside, maps_all || is_set(holder, "inheritVariables"), false);
        }
        Kind::MultiInstanceLoopCharacteristics => {
            repetition(out, holder, vendor("collection"), vendor("elementVariable"));
            let index = out.write_named(
                Place::new(holder, Phase::Repeating),
                Origin::LoopElement,
                vendor("elementIndexVariable"),
            );
            index.map(|it| it.local_if(true).from(Source::Typed(Type::Number)));
        }
        Kind::FlowableVariableAggregation => {
            out.write_named(Place::new(holder, Phase::Leaving), Origin::LoopOutput, value(holder, "target"));
        }
        Kind::FlowableVariableListenerEventDefinition => {
            read_named(out, working, value(holder, "variableName"), Manner::Guarded)
        }
        Kind::FlowableExternalWorkerInParameter => read_named(out, working, value(holder, "source"), Manner::Guarded),
        Kind::FlowableExternalWorkerOutParameter => {
            _ = out.write_named(working, Origin::Result, value(holder, "target"))
        }
        Kind::FlowableEventOutParameter => _ = out.write_named(working, Origin::Event, value(holder, "target")),
        kind if kind.is(Kind::FormProperty) => form_field(out, holder),
        kind if kind.is(Kind::InlineScript) => {
            _ = out.write_named(working, Origin::Result, value(holder, "resultVariable"))
        }
        kind if kind.is(Kind::InMapping) || kind.is(Kind::OutMapping) => mapping(out, working),
        _ => {}
    }
    for name in STRING_HOLDERS.into_iter().filter(|_| !holder.is_foreign()) {
        out.write_named(working, Origin::Event, vendor(name)).map(|it| it.from(Source::Typed(Type::STRING)));
    }
    variable_calls(out, holder);
}

/// The engine makes a variable of each data object when its scope starts.
fn data_object<'m>(out: &mut Collector<'_, 'm>, object: Element<'m>) {
    let r#type = match object.value("itemSubjectRef").and_then(|name| name.split_once(':')).map(|(_, name)| name) {
        Some("string") => Type::STRING,
        Some("int" | "long" | "double") => Type::Number,
        Some("boolean") => Type::Boolean,
        _ => Type::Unknown,
    };
    let write = out.write_named(Place::entering_scope_of(object), Origin::DataObject, value(object, "name"));
    write.map(|it| it.local_if(true).from(Source::Typed(r#type)));
}

fn result<'m>(out: &mut Collector<'_, 'm>, place: Place<'m>) {
    let task = place.holder;
    let site = match task.child(Kind::Script) {
        Some(script) => out.site(script, None),
        None => code_of(task)
            .filter(|code| code.local_name() == "expression")
            .and_then(|_| out.site(task, Some("expression"))),
    };
    let name = setting(task, "resultVariableName").or(setting(task, "resultVariable")).map(|name| name.value());
    out.write_named(place, Origin::Result, name).map(|it| it.from(site.map_or(Source::Unknown, Source::Site)));
    for name in RESULT_FIELDS.into_iter().filter(|_| task_type(task).is_some()) {
        out.write_named(place, Origin::Result, field(task, name).and_then(field_text));
    }
}

/// Outside a call activity, only one end of a mapping is a variable of the process.
fn mapping<'m>(out: &mut Collector<'_, 'm>, place: Place<'m>) {
    let (mapping, host) = (place.holder, place.node);
    if host.is(Kind::CallActivity) {
        call_mapping(out, mapping);
    } else if mapping.is(Kind::InMapping) == host.is(Kind::Activity) {
        read_named(out, place, value(mapping, "source"), Manner::Guarded);
    } else {
        let origin = if host.is(Kind::Activity) { Origin::Result } else { Origin::Event };
        out.write_named(place, origin, value(mapping, "target"));
    }
}
