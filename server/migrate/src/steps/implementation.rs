//! What runs a task or a message throw event.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_expr::tree::Expr;
use bpmn_expr::{Language, Tree, juel};
use bpmn_model::{Attribute, Element, FlowNode, Kind, Version, marks};
use bpmn_semantics::camunda7::{camunda, in_effect, is_external};
use bpmn_semantics::camunda8::built_in_implementation;
use itertools::Itertools;

use super::decisions;
use super::mappings::Mappings;
use crate::conversion::{Conversion, code};
use crate::expressions::Slot;
use crate::{Topic, old};

pub(super) fn convert<'m>(cx: &mut Conversion<'_, 'm>, node: FlowNode<'m>, mappings: &mut Mappings) {
    let holder = match node.kind() {
        Kind::ScriptTask => return convert_script(cx, node, mappings),
        Kind::ServiceTask | Kind::SendTask | Kind::BusinessRuleTask => Some(*node),
        _ => node.child(Kind::MessageEventDefinition).filter(|_| node.is(Kind::ThrowEvent)),
    };
    let Some(holder) = holder else { return };
    let connector = cx.take_all(holder, Kind::CamundaConnector).first().copied();
    let winner = in_effect(holder).and_then(|found| cx.take(holder, found.local_name()));
    let job_type = match (winner, connector) {
        (Some(decision), _) if decision.local_name() == "decisionRef" => {
            return decisions::convert(cx, decision, mappings);
        }
        (Some(_), _) if is_external(holder) => topic(cx, holder),
        (Some(expression), _)
            if expression.local_name() == "expression" && computes(cx, holder, expression, mappings) =>
        {
            return;
        }
        (Some(attribute), _) => worker_for_code(cx, holder, attribute),
        (None, Some(connector)) => worker_for_connector(cx, connector),
        (None, None) => return explain_missing(cx, node),
    };
    let job = with_retries(cx, NewElement::new(Kind::ZeebeTaskDefinition).attribute("type", job_type));
    cx.add(*node, job);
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
    cx.task(Topic::Code, message).was(old::attribute_text(attribute));
    job_type
}

fn worker_for_connector<'m>(cx: &mut Conversion<'_, 'm>, connector: Element<'m>) -> String {
    let id = connector.child(Kind::CamundaConnectorId).map(|id| id.text().trimmed()).filter(|id| !id.is_empty());
    let job_type = id.map_or_else(|| own_job_type(cx), str::to_owned);
    let message =
        format!("Use one of Camunda 8's connectors here, or write a worker for the job type {}", code(&job_type));
    cx.task(Topic::Code, message).was(old::text_of(connector));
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
    let names = ["resultVariable", "resultVariableName"].map(|name| cx.take(holder, name));
    names.into_iter().flatten().next().map(Attribute::as_str)
}

/// A service task whose expression needs no Java becomes a script task, or a plain task if it has no effect.
fn computes<'m>(
    cx: &mut Conversion<'_, 'm>,
    task: Element<'m>,
    expression: Attribute<'m>,
    mappings: &mut Mappings,
) -> bool {
    if !task.is(Kind::ServiceTask) || task.attribute("operationRef").is_some() {
        return false;
    }
    let (slot, text) = (Slot::of(task, expression), expression.as_str());
    let has_result = camunda(task, "resultVariable").or(camunda(task, "resultVariableName")).is_some();
    let kind = if add_script(cx, slot, "juel", mappings) {
        Kind::ScriptTask
    } else if !has_result && cx.translation(slot, text).is_ok() && juel::variables(text).is_empty() {
        Kind::Task
    } else {
        return false;
    };
    cx.write(FixOp::Rename { element: task.key(), name: kind.into() });
    cx.unset(task, "implementation");
    cx.change(format!("The service task is now a {}, since {} needs no worker", kind.words(), code(text)));
    true
}

fn convert_script<'m>(cx: &mut Conversion<'_, 'm>, task: FlowNode<'m>, mappings: &mut Mappings) {
    let (script, resource) = (task.child(Kind::Script), cx.take(*task, "resource"));
    if script.is_none() && resource.is_none() {
        return;
    }
    let language = task.value("scriptFormat").unwrap_or("juel");
    let inline = script.filter(|_| resource.is_none()).map(Slot::text_of);
    if !inline.is_some_and(|slot| add_script(cx, slot, language, mappings)) {
        let job_type = own_job_type(cx);
        let result = result_variable(cx, *task).map(|name| format!(", which gives {}", code(name)));
        let message = format!(
            "Rewrite the {} script{} as FEEL in a `zeebe:script`, or as a worker for the job type {}",
            code(language),
            result.map(|clause| clause + ",").unwrap_or_default(),
            code(&job_type)
        );
        let texts =
            resource.map(old::attribute_text).into_iter().chain(script.map(|it| it.text().trimmed().to_owned()));
        cx.task(Topic::Script, message).was(texts.collect::<Vec<_>>().join("\n").trim());
        let job = with_retries(cx, NewElement::new(Kind::ZeebeTaskDefinition).attribute("type", job_type));
        cx.add(*task, job);
    }
    if let Some(script) = script {
        cx.note_taken(script.range().start());
        cx.write(old::removal(script));
    }
    cx.unset(*task, "scriptFormat");
}

/// Adds a `zeebe:script` if the text has a translation, and one variable to give its value to.
fn add_script<'m>(cx: &mut Conversion<'_, 'm>, slot: Slot<'m>, language: &str, mappings: &mut Mappings) -> bool {
    let unit = cx.unit;
    let named = ["resultVariable", "resultVariableName"].into_iter().find_map(|name| camunda(unit, name));
    let named = named.map(Attribute::as_str).filter(|name| !name.trim().is_empty());
    let assigned = assignment(slot.text()).filter(|_| language.eq_ignore_ascii_case("juel"));
    let (variable, feel) = match (named, assigned) {
        (Some(name), None) => (name.to_owned(), cx.script(slot, language, "the script")),
        (None, Some((name, value))) => (name, cx.translate(slot, &value, "the value").map(|it| it.feel)),
        _ => return false,
    };
    let Ok(feel) = feel else { return false };
    result_variable(cx, unit);
    let script = NewElement::new(Kind::ZeebeScript).attribute("expression", format!("={feel}"));
    cx.add(unit, script.attribute("resultVariable", &variable));
    mappings.result = Some(variable);
    true
}

/// The name, and the JUEL of the value, in `${execution.setVariable('name', value)}`.
fn assignment(text: &str) -> Option<(String, String)> {
    let tree = Tree::parse(text, Language::Juel);
    let Expr::Call(call) = &tree[tree.ungrouped(tree.root())] else { return None };
    let ("execution", "setVariable", [name, value], None) =
        (tree.source(call.receiver?), tree.name(call.name).name, &*call.arguments, tree.error())
    else {
        return None;
    };
    Some((tree.string(name.value)?.into_owned(), format!("${{{}}}", tree.source(value.value))))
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

fn with_retries(cx: &mut Conversion<'_, '_>, job: NewElement) -> NewElement {
    // The cycle of an external task is that of the job before it. Its workers say themselves how often to try.
    let is_own = |_: &Element<'_>| !cx.parts.iter().any(|&part| is_external(part));
    let Some(cycle) = cx.unit.extension(Kind::CamundaFailedJobRetryTimeCycle).filter(is_own) else { return job };
    let text = cycle.text().trimmed();
    let tries = match text.strip_prefix('R').and_then(|rest| rest.split_once('/')) {
        Some((count, _)) => count.parse().ok().map(|count: usize| count.max(1)),
        None => text.starts_with('P').then(|| text.split(',').count() + 1),
    };
    let Some(tries) = tries else { return job };
    cx.note_taken(cycle.range().start());
    cx.change(format!("The cycle {} is now {tries} retries; the worker chooses the time between them", code(text)));
    job.attribute("retries", tries.to_string())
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
