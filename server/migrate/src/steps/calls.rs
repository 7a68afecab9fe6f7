//! Call activities, and the variables that go in and out.

use bpmn_edit::xml::NewElement;
use bpmn_expr::feel;
use bpmn_model::{Element, Kind};
use bpmn_semantics::camunda7::is_multi_instance;

use super::mappings::{Mappings, Side};
use super::{events, has_work_after, with_binding};
use crate::conversion::{Conversion, code};
use crate::expressions::{Slot, name, read_of};
use crate::{Topic, old};

pub(super) fn convert(cx: &mut Conversion<'_, '_>, mappings: &mut Mappings) {
    let call = cx.unit;
    let passes_all = pass(cx, call, Kind::CamundaIn, &mut mappings.inputs);
    let returns_all = pass(cx, call, Kind::CamundaOut, &mut mappings.outputs);
    for name in ["variableMappingClass", "variableMappingDelegateExpression"] {
        if let Some(mapper) = cx.take(call, name) {
            let message = format!("Write input and output mappings for what {} passed", code(mapper.as_str()));
            cx.task(Topic::Code, message).with_original(old::attribute_text(mapper));
        }
    }
    let Some(callee) = call.attribute("calledElement").filter(|id| !id.as_str().trim().is_empty()) else { return };
    let id = cx.required_value(Slot::of(call, callee), "the called process's id");
    cx.note_taken(callee.range().start());
    let called = NewElement::new(Kind::ZeebeCalledElement)
        .attribute("processId", &id)
        .attribute("propagateAllParentVariables", passes_all.to_string())
        .attribute("propagateAllChildVariables", returns_all.to_string());
    let called = with_binding(cx, "calledElement", called);
    cx.add(call, called);
    cx.unset(call, "calledElement");
    cx.change(format!("Moved the call of {} to `zeebe:calledElement`", code(callee.as_str())));
    if call.is_executable() {
        explain_returns(cx, &id, returns_all, mappings);
        if !passes_all {
            explain_key(cx, &id, &mappings.inputs);
        }
    }
}

/// Maps the `camunda:in` or `camunda:out` of `host`, and tells whether one passes all variables.
pub(super) fn pass<'m>(cx: &mut Conversion<'_, 'm>, host: Element<'m>, kind: Kind, side: &mut Side) -> bool {
    let direction = if kind == Kind::CamundaIn { "input" } else { "output" };
    let mut passes_all = false;
    side.begin_group();
    for mapping in cx.take_all(host, kind) {
        let filled = |name| mapping.attribute(name).filter(|it| !it.as_str().trim().is_empty());
        let is_local = mapping.flag("local") == Some(true);
        if filled("businessKey").is_some() {
            let message = "Pass the business key as a variable, if the called process needs it: Camunda 8 has none";
            cx.task(Topic::Variables, message).with_original(old::text_of(mapping));
            continue;
        }
        if mapping.value("variables") == Some("all") {
            // Camunda 8 always passes the activity's own variables in, and lets its outputs read all that come back.
            passes_all |= !is_local;
            continue;
        }
        let (Some(target), Some(source)) = (filled("target"), filled("source").or(filled("sourceExpression"))) else {
            cx.change(format!("Removed {}, which passes nothing", code(&old::text_of(mapping))));
            continue;
        };
        let (slot, target) = (Slot::of(mapping, source), target.as_str());
        let what = format!("the {direction} {}", code(target));
        let translated = match source.name() {
            "source" => (cx.translation(slot, &read_of(source.as_str())))
                .inspect(|_| cx.change(format!("Moved {what} to `zeebe:ioMapping`"))),
            _ => cx.translate(slot, source.as_str(), &what),
        };
        match translated {
            // An input parameter has made this variable already.
            Ok(translation) if translation.feel == name(target) && side.sets(target) => {}
            Ok(translation) => side.push(cx, translation.feel, target),
            Err(why) => cx.untranslated(&what, &why, source.as_str()),
        }
        if is_local && kind == Kind::CamundaOut {
            cx.task(
                Topic::Variables,
                format!("Check who may see {}: it was local to the call, and no longer is", code(target)),
            );
        }
    }
    passes_all
}

fn explain_returns(cx: &mut Conversion<'_, '_>, callee: &str, returns_all: bool, mappings: &Mappings) {
    let (call, outputs) = (cx.unit, &mappings.outputs.all);
    if returns_all && !outputs.is_empty() {
        let message =
            "Map each further variable that must come back: beside an output mapping, Camunda 8 returns no others";
        cx.task(Topic::Variables, message);
    }
    if let Some((_, kept)) = outputs.iter().find(|(_, target)| is_multi_instance(call) && mappings.inputs.sets(target))
    {
        let message = format!("Rename the input or the output {}: the output now stays with each instance", code(kept));
        cx.task(Topic::Variables, message);
    }
    if returns_all || !outputs.is_empty() {
        explain_throws(cx, callee);
    }
}

/// Camunda 7 returns the variables also when the called process throws.
fn explain_throws(cx: &mut Conversion<'_, '_>, callee: &str) {
    let (call, may_throw) = (cx.unit, cx.options.neighbours.throws(callee) != Some(false));
    let catchers = cx.migrator.catchers.guarding(call).filter(|event| {
        let is_thrown = matches!(event.trigger(), Some(Kind::ErrorEventDefinition | Kind::EscalationEventDefinition));
        // A worker of the called process may throw what its model does not show.
        is_thrown && (may_throw || event.host().is_some_and(|host| *host == call))
    });
    let difference =
        "Camunda 7 returned the called process's variables also after an error or escalation, and Camunda 8 does not";
    match catchers.map(has_work_after).max() {
        Some(true) => _ = cx.task(Topic::Variables, format!("Check what the catching path reads: {difference}")),
        Some(false) => cx.change(format!("{difference}; here the process only ends then")),
        None => {}
    }
}

/// The key is evaluated in the called process, so its variables must get there.
fn explain_key(cx: &mut Conversion<'_, '_>, callee: &str, inputs: &Side) {
    let model = cx.unit.model();
    let waits = match model.by_id(callee) {
        Some(process) => model.nodes().any(|node| process.contains(*node) && events::waits_for_message(node)),
        None => cx.options.neighbours.has_messages(callee),
    };
    let variables = cx.options.correlation_key.filter(|_| waits).map(feel::variables).unwrap_or_default();
    if let Some(lacked) = variables.iter().find(|variable| !inputs.sets(variable.name)) {
        let message = format!(
            "Pass {} in, if {} waits for a message: it is the correlation key",
            code(lacked.name),
            code(callee)
        );
        cx.task(Topic::Correlation, message);
    }
}
