//! What runs a task, a message throw event or a listener.

use bpmn_model::{Attribute, Element, Kind};

use super::camunda;

/// Of the attributes that name an implementation, the one that wins.
pub fn in_effect(task: Element<'_>) -> Option<Attribute<'_>> {
    let written = |name| camunda(task, name).filter(|found| !found.as_str().trim().is_empty());
    let decision = task.is(Kind::BusinessRuleTask).then(|| camunda(task, "decisionRef")).flatten();
    (decision.or_else(|| camunda(task, "type")).or_else(|| written("class")))
        .or_else(|| camunda(task, "delegateExpression"))
        .or_else(|| written("expression"))
}

pub fn is_external(task: Element<'_>) -> bool {
    in_effect(task).is_some_and(|found| found.local_name() == "type" && found.as_str().eq_ignore_ascii_case("external"))
}

/// Whether the engine injects the fields of this task or listener.
pub fn takes_fields(holder: Element<'_>) -> bool {
    match holder.kind() {
        Kind::CamundaExecutionListener | Kind::CamundaTaskListener => {
            holder.value("class").is_some()
                || (holder.value("expression").is_none() && holder.value("delegateExpression").is_some())
        }
        _ => {
            in_effect(holder).is_some_and(|found| !matches!(found.local_name(), "expression" | "decisionRef"))
                && !is_external(holder)
        }
    }
}

/// The attribute that says what a listener runs. Only without one does its script count.
pub fn code_attribute(listener: Element<'_>) -> Option<&'static str> {
    ["class", "expression", "delegateExpression"].into_iter().find(|name| listener.value(name).is_some())
}

/// Whether the engine injects this `camunda:field`.
pub fn is_injected(field: Element<'_>) -> bool {
    field.extension_host().or(field.parent()).is_some_and(takes_fields)
}
