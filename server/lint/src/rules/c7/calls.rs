//! Calls of processes, cases and decisions.

use bpmn_model::{Element, Kind};
use bpmn_semantics::camunda7::{camunda, passes_variables};

use super::{deployed, extensions};
use crate::context::Context;
use crate::rules::deployment::{filled, place};

rules! {
    /// Finds a call activity that names nothing to call, or both a process and a case.
    CALLED_ELEMENT = "c7/called-element", Refused,
    wrong: r#"<callActivity id="Ship"/>"#,
    right: r#"<callActivity id="Ship" calledElement="Shipping"/>"#;

    /// Finds a call that is bound to a version or version tag without naming it.
    BINDING = "c7/binding", Refused,
    wrong: r#"<callActivity id="Ship" calledElement="Shipping" camunda:calledElementBinding="version"/>"#,
    right: r#"<callActivity id="Ship" calledElement="Shipping" camunda:calledElementBinding="version" camunda:calledElementVersion="3"/>"#;

    /// Finds an unknown `mapDecisionResult`.
    DECISION_MAPPING = "c7/decision-mapping", Refused,
    wrong: r#"<businessRuleTask id="Rate" camunda:decisionRef="risk" camunda:mapDecisionResult="single"/>"#,
    right: r#"<businessRuleTask id="Rate" camunda:decisionRef="risk" camunda:mapDecisionResult="singleEntry"/>"#;

    /// Finds a `camunda:in` or `camunda:out` that has a source but no target.
    VARIABLE_MAPPING = "c7/variable-mapping", Refused,
    wrong: r#"<callActivity id="Ship" calledElement="Shipping">
  <extensionElements><camunda:in source="address"/></extensionElements>
</callActivity>"#,
    right: r#"<callActivity id="Ship" calledElement="Shipping">
  <extensionElements><camunda:in source="address" target="address"/></extensionElements>
</callActivity>"#;

    /// Finds a `camunda:in` or `camunda:out` that passes nothing.
    ///
    /// The engine refuses it unless `disableStrictCallActivityValidation` is on.
    VARIABLE_MAPPING_STRICT = "c7/variable-mapping-strict", Warning,
    wrong: r#"<callActivity id="Ship" calledElement="Shipping">
  <extensionElements><camunda:in target="address"/></extensionElements>
</callActivity>"#,
    right: r#"<callActivity id="Ship" calledElement="Shipping">
  <extensionElements><camunda:in variables="all"/></extensionElements>
</callActivity>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    deployed(model, Kind::CallActivity).for_each(|call| check_call(cx, call));
    for task in deployed(model, Kind::BusinessRuleTask).filter(|&task| camunda(task, "decisionRef").is_some()) {
        check_binding(cx, task, ["decisionRefBinding", "decisionRefVersion", "decisionRefVersionTag"]);
        let mappers = ["singleEntry", "singleResult", "collectEntries", "resultList"];
        if let Some(mapper) = camunda(task, "mapDecisionResult").filter(|mapper| !mappers.contains(&mapper.as_str())) {
            cx.report(
                &DECISION_MAPPING,
                task,
                format!("`mapDecisionResult` must be one of `{}`", mappers.join("`, `")),
            )
            .at(mapper.range());
        }
    }
    for (_, mapping) in
        extensions(model, Kind::CamundaVariableMapping).filter(|&(host, mapping)| passes_variables(host, mapping))
    {
        check_mapping(cx, mapping);
    }
}

fn check_call<'m>(cx: &mut Context<'m>, call: Element<'m>) {
    match (call.attribute("calledElement"), camunda(call, "caseRef")) {
        (None, None) => {
            cx.report(&CALLED_ELEMENT, call, format!("{} needs a `calledElement`", call.title()));
        }
        (Some(process), Some(case)) => {
            cx.report(&CALLED_ELEMENT, call, format!("{} calls both a process and a case: keep one", call.title()))
                .at(case.range())
                .related(process.range(), "The process is named here");
        }
        (Some(_), None) => {
            check_binding(cx, call, ["calledElementBinding", "calledElementVersion", "calledElementVersionTag"])
        }
        (None, Some(_)) => check_binding(cx, call, ["caseBinding", "caseVersion", "calledElementVersionTag"]),
    }
}

fn check_binding<'m>(cx: &mut Context<'m>, caller: Element<'m>, [binding, version, tag]: [&str; 3]) {
    let Some(binding) = camunda(caller, binding) else { return };
    let needed = match binding.as_str() {
        "version" => version,
        "versionTag" => tag,
        _ => return,
    };
    if camunda(caller, needed).is_none() {
        cx.report(&BINDING, caller, format!("The binding `{}` needs a `camunda:{needed}`", binding.as_str()))
            .at(binding.range());
    }
}

fn check_mapping<'m>(cx: &mut Context<'m>, mapping: Element<'m>) {
    if mapping.value("variables") == Some("all")
        || (mapping.is(Kind::CamundaIn) && filled(mapping, "businessKey").is_some())
    {
        return;
    }
    let source = filled(mapping, "source").or(filled(mapping, "sourceExpression"));
    let (rule, attribute, message) = match (source, mapping.value("target")) {
        (Some(_), None) => (&VARIABLE_MAPPING, "target", "This mapping needs a `target`"),
        (None, _) => (&VARIABLE_MAPPING_STRICT, "source", "This mapping needs a `source` or `sourceExpression`"),
        (_, Some("")) => (&VARIABLE_MAPPING_STRICT, "target", "This mapping's `target` is empty"),
        _ if mapping.value("source") == Some("") => (&VARIABLE_MAPPING_STRICT, "source", "Remove the empty `source`"),
        _ => return,
    };
    cx.report(rule, mapping, message).at(place(mapping, attribute));
}
