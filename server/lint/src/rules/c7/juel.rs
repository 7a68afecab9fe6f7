//! The values that the engine reads as JUEL.

use bpmn_expr::juel;
use bpmn_model::{Attribute, Element, Kind, Namespace, Value};

use super::calls::passes_variables;
use super::gateways::is_read;
use super::implementation::{in_effect, is_external};
use super::listeners::{code_attribute, is_injected};
use super::mappings::is_mapped;
use super::timers::time_of;
use super::user_tasks::initial_starts;
use super::{camunda, deployed, is_deployed, is_set};
use crate::Level;
use crate::context::Context;
use crate::rules::deployment::report_inside;

rules! {
    /// Finds a JUEL expression that does not parse.
    ///
    /// The engine parses conditions, timers, implementations, parameters and much else at deployment, even a user
    /// task's name and documentation. To keep `${` as text, write `\${`. A script in JUEL is parsed only when it runs,
    /// so there a fault is a warning.
    JUEL_SYNTAX = "c7/juel-syntax", Refused,
    wrong: r#"<userTask id="Review" camunda:assignee="${order.owner"/>"#,
    right: r#"<userTask id="Review" camunda:assignee="${order.owner}"/>"#;

    /// Finds a call of a function that a stock engine does not know.
    ///
    /// The engine refuses it unless a plugin registers it. Known are `now`, `dateTime`, `currentUser`,
    /// `currentUserGroups`, and Spin's `S`, `XML` and `JSON`. Methods of beans and variables are not checked.
    JUEL_FUNCTION = "c7/juel-function", Warning,
    wrong: r#"<userTask id="Review" camunda:dueDate="${today()}"/>"#,
    right: r#"<userTask id="Review" camunda:dueDate="${now()}"/>"#;

    /// Finds a job or external task priority that is neither a whole number nor an expression.
    PRIORITY = "c7/priority", Refused,
    wrong: r#"<task id="Pay" camunda:asyncBefore="true" camunda:jobPriority="high"/>"#,
    right: r#"<task id="Pay" camunda:asyncBefore="true" camunda:jobPriority="100"/>"#;
}

const FUNCTIONS: [&str; 7] = ["now", "dateTime", "currentUser", "currentUserGroups", "S", "XML", "JSON"];

/// How the engine reads a value.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    Never,
    Whole,
    /// As items with commas between.
    List,
    WhenRun,
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let starts = initial_starts(model);
    let roots = [Kind::Message, Kind::Signal, Kind::Error].into_iter().flat_map(|kind| model.all(kind));
    let processes =
        deployed(model, Kind::Process).flat_map(|process| std::iter::once(process).chain(process.descendants()));
    for element in roots.chain(processes).filter(|element| !matches!(element.kind(), Kind::Incoming | Kind::Outgoing)) {
        for attribute in element.attributes() {
            // Nearly no value has a brace, so that is asked before anything else.
            if attribute.as_str().contains('{') {
                check_value(cx, element, attribute.value(), attribute_reading(element, attribute, &starts));
            }
            if attribute.name().ends_with("Priority") && !is_expression(attribute.as_str()) {
                check_priority(cx, element, attribute);
            }
        }
        if element.children().next().is_none() && element.text().as_str().contains('{') {
            check_value(cx, element, element.text(), text_reading(element));
        }
    }
}

fn check_value<'m>(cx: &mut Context<'m>, element: Element<'m>, value: Value<'m>, reading: Reading) {
    if reading == Reading::Never || (element.process().is_some() && !is_deployed(element)) {
        return;
    }
    let mut is_inside = false;
    let splits = |c| {
        is_inside = matches!(c, '{' | '$') || (is_inside && c != '}');
        c == ',' && !is_inside && reading == Reading::List
    };
    for part in value.as_str().split(splits) {
        if let Err(error) = juel::check(part) {
            let level = if reading == Reading::WhenRun { Level::Warning } else { Level::Refused };
            report_inside(cx, &JUEL_SYNTAX, (element, value), part, error).level(level);
        } else if part.contains('(') {
            for function in juel::functions(part).into_iter().filter(|function| !FUNCTIONS.contains(&function.name)) {
                cx.report(
                    &JUEL_FUNCTION,
                    element,
                    format!("Camunda 7 has no function `{}` unless a plugin adds it", function.name),
                )
                .at(value.range_of(function.name));
            }
        }
    }
}

fn check_priority<'m>(cx: &mut Context<'m>, element: Element<'m>, attribute: Attribute<'m>) {
    let name = attribute.local_name();
    if attribute.namespace().vocabulary() == Namespace::Camunda
        && has_priority(element, name)
        && is_deployed(element)
        && attribute.as_str().parse::<i32>().is_err()
    {
        cx.report(&PRIORITY, element, format!("`{name}` must be a whole number of 32 bits, or `${{…}}`"))
            .at(attribute.range());
    }
}

fn has_priority(element: Element<'_>, name: &str) -> bool {
    match name {
        "jobPriority" => element.is(Kind::Process) || element.is(Kind::FlowNode),
        "taskPriority" => element.is(Kind::Process) || is_external(element),
        _ => false,
    }
}

fn attribute_reading(element: Element<'_>, attribute: Attribute<'_>, starts: &[Element<'_>]) -> Reading {
    let (kind, name) = (element.kind(), attribute.local_name());
    let has_form = || {
        let holder = element.owner();
        holder.is(Kind::UserTask) || starts.binary_search(&holder).is_ok()
    };
    let is_in_effect = |name| in_effect(element).is_some_and(|found| found.local_name() == name);
    let is_parsed = match (attribute.namespace().vocabulary(), name) {
        (Namespace::None, _) => match (kind, name) {
            (Kind::Message | Kind::Signal | Kind::UserTask, "name") | (Kind::CallActivity, "calledElement") => true,
            (Kind::CamundaExecutionListener | Kind::CamundaTaskListener, "expression" | "delegateExpression") => {
                code_attribute(element) == Some(name)
            }
            (Kind::CamundaField, "expression") => is_injected(element),
            (Kind::CamundaIn | Kind::CamundaOut, "sourceExpression") | (Kind::CamundaIn, "businessKey") => {
                element.extension_host().is_some_and(|host| passes_variables(host, element))
            }
            (Kind::CamundaEntry, "key") => is_mapped(element),
            (Kind::CamundaErrorEventDefinition, "expression") => {
                element.value("errorRef").and(element.extension_host()).is_some_and(is_external)
            }
            (Kind::CamundaFormField, "label" | "defaultValue")
            | (Kind::CamundaFormProperty, "expression" | "default") => has_form(),
            (Kind::CamundaConstraint, "config") => element.value("name") == Some("validator") && has_form(),
            (Kind::CamundaScript, "resource") => is_expression(attribute.as_str()),
            _ => false,
        },
        (Namespace::Camunda, _) if !kind.vendor_attributes(Namespace::Camunda).any(|spec| spec.name == name) => false,
        (
            Namespace::Camunda,
            "candidateUsers" | "candidateGroups" | "candidateStarterUsers" | "candidateStarterGroups",
        ) => return Reading::List,
        (Namespace::Camunda, _) => match name {
            "assignee" | "dueDate" | "followUpDate" | "priority" | "collection" | "errorMessage" | "caseRef"
            | "caseVersion" | "caseTenantId" => true,
            "calledElementVersion"
            | "calledElementVersionTag"
            | "calledElementTenantId"
            | "variableMappingDelegateExpression" => true,
            "decisionRef" | "decisionRefVersion" | "decisionRefVersionTag" | "decisionRefTenantId" => {
                is_in_effect("decisionRef")
            }
            "expression" | "delegateExpression" => is_in_effect(name) && !element.owner().is(Kind::CatchEvent),
            "formKey" | "formRef" | "formRefVersion" => has_form(),
            "topic" => is_external(element),
            "resource" => is_expression(attribute.as_str()),
            _ => has_priority(element, name),
        },
        _ => false,
    };
    if is_parsed { Reading::Whole } else { Reading::Never }
}

fn text_reading(element: Element<'_>) -> Reading {
    let Some(parent) = element.parent() else { return Reading::Never };
    let is_parsed = match element.kind() {
        Kind::ConditionExpression | Kind::Condition if is_read(element) => match element.value("language") {
            Some(language) => return script_reading(element, language),
            None => true,
        },
        Kind::Script if camunda(parent, "resource").is_none() => {
            return script_reading(element, parent.value("scriptFormat").unwrap_or("juel"));
        }
        Kind::CamundaScript => return script_reading(element, element.value("scriptFormat").unwrap_or_default()),
        Kind::TimeDate | Kind::TimeCycle | Kind::TimeDuration => time_of(parent) == Some(element),
        Kind::Documentation => parent.is(Kind::UserTask),
        Kind::LoopCardinality | Kind::CompletionCondition => true,
        Kind::CamundaInputParameter | Kind::CamundaOutputParameter | Kind::CamundaEntry | Kind::CamundaValue => {
            is_mapped(element)
        }
        Kind::CamundaExpression => parent.is(Kind::CamundaField) && is_injected(parent),
        Kind::CamundaFailedJobRetryTimeCycle => {
            is_expression(element.text().as_str()) && element.extension_host().is_some_and(makes_jobs)
        }
        Kind::FormalExpression if element.owner().is(Kind::UserTask) => match parent.parent().map(Element::kind) {
            Some(Kind::PotentialOwner) => return Reading::List,
            role => role == Some(Kind::HumanPerformer),
        },
        _ => false,
    };
    if is_parsed { Reading::Whole } else { Reading::Never }
}

/// A script in another language is an expression that yields the source, if it starts like one.
fn script_reading(script: Element<'_>, language: &str) -> Reading {
    match language.eq_ignore_ascii_case("juel") {
        true => Reading::WhenRun,
        false if is_expression(script.text().as_str()) => Reading::Whole,
        false => Reading::Never,
    }
}

fn is_expression(text: &str) -> bool {
    matches!(text.trim_start().as_bytes(), [b'$' | b'#', b'{', ..])
}

fn makes_jobs(node: Element<'_>) -> bool {
    ["async", "asyncBefore", "asyncAfter"].iter().any(|flag| is_set(node, flag))
        || node.child(Kind::TimerEventDefinition).is_some()
}
