//! Business rule tasks that call a decision.
//!
//! Camunda 7 gives a result the form that `mapDecisionResult` asks for. Camunda 8 goes by the decision: one output
//! gives a value and several a context, a table that collects gives a list of those, and no match gives null. Where
//! the two forms differ, an output mapping makes the old one from the new.

use bpmn_edit::xml::NewElement;
use bpmn_model::{Attribute, Kind};

use super::implementation::result_variable;
use super::mappings::Mappings;
use super::with_binding;
use crate::conversion::{Conversion, code};
use crate::expressions::{Slot, name, quoted};
use crate::{DecisionShape, Topic};

pub(super) fn convert<'m>(cx: &mut Conversion<'_, 'm>, reference: Attribute<'m>, mappings: &mut Mappings) {
    let task = cx.unit;
    let id = cx.required_value(Slot::of(task, reference), "the decision's id");
    let (variable, form) = (result_variable(cx, task), cx.take(task, "mapDecisionResult"));
    let call = NewElement::new(Kind::ZeebeCalledDecision)
        .attribute("decisionId", &id)
        .attribute("resultVariable", variable.unwrap_or("decisionResult"));
    let call = with_binding(cx, "decisionRef", call);
    cx.add(task, call);
    cx.change(format!("Moved the call of the decision {} to `zeebe:calledDecision`", code(reference.as_str())));
    let Some(variable) = variable else {
        return cx.change("The result is now named `decisionResult`, since Camunda 8 needs a result variable");
    };
    mappings.result = Some(variable.to_owned());
    let form = form.map_or("resultList", Attribute::as_str);
    match cx.options.neighbours.decision(&id).map(|shape| reshaped(&name(variable), form, &shape)) {
        Some(Some(feel)) if feel == name(variable) => {}
        Some(Some(feel)) => {
            cx.change(format!("An output mapping gives {} the form that `{form}` gave it", code(variable)));
            mappings.outputs.push(cx, feel, variable);
        }
        _ => {
            let message = format!(
                "Check what reads {}: it had the form {}, and is now a value for one output, a context for several, \
                 and a list of those if the table collects",
                code(variable),
                code(form)
            );
            cx.task(Topic::Decision, message);
        }
    }
}

/// FEEL that makes Camunda 7's `form` from Camunda 8's `result`.
fn reshaped(result: &str, form: &str, shape: &DecisionShape) -> Option<String> {
    let only = match &shape.outputs[..] {
        [only] => Some(quoted(only)),
        _ => None,
    };
    let result = &if shape.is_count { format!("get or else({result}, 0)") } else { result.to_owned() };
    let first = if shape.is_list { format!("{result}[1]") } else { result.to_owned() };
    let all = if shape.is_list { result.to_owned() } else { format!("[{result}]") };
    let unless_null = |empty: &str, feel: String| format!("if {result} = null then {empty} else {feel}");
    Some(match (form, only) {
        ("singleEntry", Some(_)) | ("singleResult", None) => first,
        ("singleResult", Some(key)) => unless_null("null", format!("{{{key}: {first}}}")),
        ("collectEntries", Some(_)) | ("resultList", None) => unless_null("[]", all),
        ("resultList", Some(key)) => unless_null("[]", format!("for entry in {all} return {{{key}: entry}}")),
        _ => return None,
    })
}
