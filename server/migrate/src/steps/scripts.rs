//! Script tasks, and service tasks whose expression needs no worker.

use bpmn_edit::FixOp;
use bpmn_edit::xml::NewElement;
use bpmn_expr::tree::Expr;
use bpmn_expr::{Language, Tree, juel};
use bpmn_model::{Attribute, Element, FlowNode, Kind};
use bpmn_semantics::camunda7::camunda;

use super::implementation::{RESULT_VARIABLE, add_job, own_job_type, result_variable};
use super::mappings::Mappings;
use crate::conversion::{Conversion, code};
use crate::expressions::Slot;
use crate::{Topic, old};

/// A service task whose expression needs no Java becomes a script task, or a plain task if it has no effect.
/// Tells whether it did.
pub(super) fn convert_expression<'m>(
    cx: &mut Conversion<'_, 'm>,
    task: Element<'m>,
    expression: Attribute<'m>,
    mappings: &mut Mappings,
) -> bool {
    if !task.is(Kind::ServiceTask) || task.attribute("operationRef").is_some() {
        return false;
    }
    let (slot, text) = (Slot::of(task, expression), expression.as_str());
    let has_result = RESULT_VARIABLE.iter().any(|name| camunda(task, name).is_some());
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

pub(super) fn convert<'m>(cx: &mut Conversion<'_, 'm>, task: FlowNode<'m>, mappings: &mut Mappings) {
    let (script, resource) = (task.child(Kind::Script), cx.take(*task, "resource"));
    if script.is_none() && resource.is_none() {
        return;
    }
    let language = task.value("scriptFormat").unwrap_or("juel");
    let inline = script.filter(|_| resource.is_none()).map(Slot::text_of);
    if !inline.is_some_and(|slot| add_script(cx, slot, language, mappings)) {
        let job_type = own_job_type(cx);
        let result = result_variable(cx, *task).map(|name| format!(", which gives {},", code(name)));
        let message = format!(
            "Rewrite the {} script{} as FEEL in a `zeebe:script`, or as a worker for the job type {}",
            code(language),
            result.unwrap_or_default(),
            code(&job_type)
        );
        let texts =
            resource.map(old::attribute_text).into_iter().chain(script.map(|it| it.text().trimmed().to_owned()));
        cx.task(Topic::Script, message).with_original(texts.collect::<Vec<_>>().join("\n").trim());
        add_job(cx, job_type);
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
    let named = RESULT_VARIABLE.into_iter().find_map(|name| camunda(unit, name));
    let named = named.map(Attribute::as_str).filter(|name| !name.trim().is_empty());
    let assigned = assignment(slot.text()).filter(|_| language.eq_ignore_ascii_case("juel"));
    let (variable, feel) = match (named, assigned) {
        (Some(name), None) => (name.to_owned(), cx.script(slot, language, "the script")),
        (None, Some((name, value))) => (name, cx.translate(slot, &value, "the value").map(|it| it.feel)),
        _ => return false,
    };
    let Ok(feel) = feel else { return false };
    // The script now names the variable, so the old attribute is dealt with.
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
