//! What runs a task or a message throw event.

use bpmn_edit::xml::NewElement;
use bpmn_expr::tree::Expr;
use bpmn_expr::{Language, Tree};
use bpmn_model::{Attribute, Element, FlowNode, Kind, Version, marks};
use bpmn_semantics::camunda7::{in_effect, is_external};
use bpmn_semantics::camunda8::built_in_implementation;
use itertools::Itertools;

use super::mappings::Mappings;
use super::{decisions, scripts};
use crate::conversion::{Conversion, code};
use crate::expressions::Slot;
use crate::{Topic, old};

/// The two names of the attribute for the variable that takes a result. The first wins.
pub(super) const RESULT_VARIABLE: [&str; 2] = ["resultVariable", "resultVariableName"];

pub(super) fn convert<'m>(cx: &mut Conversion<'_, 'm>, node: FlowNode<'m>, mappings: &mut Mappings) {
    let holder = match node.kind() {
        Kind::ScriptTask => return scripts::convert(cx, node, mappings),
        Kind::ServiceTask | Kind::SendTask | Kind::BusinessRuleTask => Some(*node),
        _ => node.child(Kind::MessageEventDefinition).filter(|_| node.is(Kind::ThrowEvent)),
    };
    let Some(holder) = holder else { return };
    let connector = cx.take_all(holder, Kind::CamundaConnector).first().copied();
    let in_use = in_effect(holder).and_then(|found| cx.take(holder, found.local_name()));
    let job_type = match (in_use, connector) {
        (Some(decision), _) if decision.local_name() == "decisionRef" => {
            return decisions::convert(cx, decision, mappings);
        }
        (Some(_), _) if is_external(holder) => topic(cx, holder),
        (Some(expression), _)
            if expression.local_name() == "expression"
                && scripts::convert_expression(cx, holder, expression, mappings) =>
        {
            return;
        }
        (Some(attribute), _) => worker_for_code(cx, holder, attribute),
        (None, Some(connector)) => worker_for_connector(cx, connector),
        (None, None) => return explain_missing(cx, node),
    };
    add_job(cx, job_type);
    convert_priority(cx, holder);
    if !is_external(holder) {
        cx.take_all(holder, Kind::CamundaField).into_iter().for_each(|field| convert_field(cx, field, mappings));
    }
}

fn topic<'m>(cx: &mut Conversion<'_, 'm>, holder: Element<'m>) -> String {
    let Some(topic) = cx.take(holder, "topic") else { return String::new() };
    cx.change(format!("The topic {} is now the job type, which its workers must ask for", code(topic.as_str())));
    cx.required_value(Slot::of(holder, topic), "the topic")
}

fn worker_for_code<'m>(cx: &mut Conversion<'_, 'm>, holder: Element<'m>, attribute: Attribute<'m>) -> String {
    let job_type = job_type_for(attribute).unwrap_or_else(|| own_job_type(cx));
    let result = result_variable(cx, holder).map(|name| format!(", and gives its result as {}", code(name)));
    let message = format!(
        "Write a worker for the job type {} that does what {} did{}",
        code(&job_type),
        match attribute.local_name() {
            "type" => format!("Camunda 7's {} task", code(attribute.as_str())),
            _ => code(attribute.as_str()),
        },
        result.unwrap_or_default()
    );
    cx.task(Topic::Code, message).with_original(old::attribute_text(attribute));
    job_type
}

fn worker_for_connector<'m>(cx: &mut Conversion<'_, 'm>, connector: Element<'m>) -> String {
    let id = connector.child(Kind::CamundaConnectorId).map(|id| id.text().trimmed()).filter(|id| !id.is_empty());
    let job_type = id.map_or_else(|| own_job_type(cx), str::to_owned);
    let message =
        format!("Use one of Camunda 8's connectors here, or write a worker for the job type {}", code(&job_type));
    cx.task(Topic::Code, message).with_original(old::text_of(connector));
    job_type
}

fn explain_missing(cx: &mut Conversion<'_, '_>, node: FlowNode<'_>) {
    let is_done = cx.will_have(Kind::ZeebeTaskDefinition) || built_in_implementation(node).is_some();
    if node.is(Kind::ThrowEvent) && node.is_executable() && !is_done {
        let message = "Remove the message, or add a job type for a worker that sends it: Camunda 7 sent nothing here";
        cx.reported_task(Topic::Model, message);
    }
}

/// A job type from the name of a class, a bean or a bean's method.
pub(super) fn job_type_for(attribute: Attribute<'_>) -> Option<String> {
    let text = attribute.as_str().trim();
    if !marks::is_juel(text) {
        let mut letters = text.rsplit(['.', '$']).next()?.chars();
        return Some(letters.next()?.to_lowercase().chain(letters).collect());
    }
    let tree = Tree::parse(text, Language::Juel);
    let (object, method) = match &tree[tree.ungrouped(tree.root())] {
        Expr::Call(call) => (call.receiver?, Some(tree.name(call.name))),
        _ => (tree.root(), None),
    };
    let names: Vec<_> = tree.path(object)?.into_iter().chain(method).map(|name| name.name).collect();
    (!matches!(names[0], "execution" | "task")).then(|| names.join("."))
}

/// The job type of a unit whose code has no name. Job types are shared by all processes, and ids are not.
pub(super) fn own_job_type(cx: &Conversion<'_, '_>) -> String {
    cx.unit.process().and_then(Element::id).into_iter().chain(old::id_of(cx.unit)).dedup().join("-")
}

pub(super) fn result_variable<'m>(cx: &mut Conversion<'_, 'm>, holder: Element<'m>) -> Option<&'m str> {
    let names = RESULT_VARIABLE.map(|name| cx.take(holder, name));
    names.into_iter().flatten().next().map(Attribute::as_str)
}

/// A fixed field becomes a header, and a computed one a local variable.
fn convert_field<'m>(cx: &mut Conversion<'_, 'm>, field: Element<'m>, mappings: &mut Mappings) {
    let slot = |attribute, kind| {
        field.attribute(attribute).map(|it| Slot::of(field, it)).or(field.child(kind).map(Slot::text_of))
    };
    let name = field.value("name").unwrap_or_default();
    match (slot("stringValue", Kind::CamundaString), slot("expression", Kind::CamundaExpression)) {
        (_, Some(computed)) if marks::is_juel(computed.text()) => {
            let what = format!("the field {}", code(name));
            match cx.translate(computed, computed.text(), &what) {
                Ok(translation) => mappings.inputs.push(cx, translation.feel, name),
                Err(why) => cx.untranslated(&what, &why, computed.text()),
            }
        }
        (fixed, other) => {
            let value = fixed.or(other).map(Slot::text).unwrap_or_default();
            let header = NewElement::new(Kind::ZeebeHeader).attribute("key", name).attribute("value", value);
            cx.add_item(cx.unit, Kind::ZeebeTaskHeaders, header);
            cx.change(format!("The field {} is now a task header", code(name)));
        }
    }
}

pub(super) fn add_job(cx: &mut Conversion<'_, '_>, job_type: String) {
    let job = NewElement::new(Kind::ZeebeTaskDefinition).attribute("type", job_type);
    let retries = take_retries(cx).map(|tries| tries.to_string());
    cx.add(cx.unit, job.optional_attribute("retries", retries));
}

fn take_retries(cx: &mut Conversion<'_, '_>) -> Option<usize> {
    // The cycle of an external task is that of the job before it. Its workers say themselves how often to try.
    let is_own = |_: &Element<'_>| !cx.parts.iter().any(|&part| is_external(part));
    let cycle = cx.unit.extension(Kind::CamundaFailedJobRetryTimeCycle).filter(is_own)?;
    let text = cycle.text().trimmed();
    let tries = match text.strip_prefix('R').and_then(|rest| rest.split_once('/')) {
        Some((count, _)) => count.parse().ok().map(|count: usize| count.max(1)),
        None => text.starts_with('P').then(|| text.split(',').count() + 1),
    }?;
    cx.note_taken(cycle.range().start());
    cx.change(format!("The cycle {} is now {tries} retries; the worker chooses the time between them", code(text)));
    Some(tries)
}

fn convert_priority<'m>(cx: &mut Conversion<'_, 'm>, holder: Element<'m>) {
    if cx.options.version >= Version::new(8, 10)
        && let Some(priority) = cx.take(holder, "taskPriority").or_else(|| cx.take(cx.unit, "jobPriority"))
        && let Some(value) = cx.value(Slot::of(holder, priority), "the priority")
    {
        cx.add(cx.unit, NewElement::new(Kind::ZeebeJobPriorityDefinition).attribute("priority", value));
        cx.change("Moved the priority to `zeebe:jobPriorityDefinition`");
    }
}
