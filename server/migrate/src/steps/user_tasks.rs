//! Who does a user task, by when, and how urgently.

use bpmn_edit::xml::NewElement;
use bpmn_expr::timer::{self, Dialect, Form};
use bpmn_expr::value::Kind as ValueKind;
use bpmn_model::{Element, Kind, Namespace, marks};
use bpmn_semantics::camunda7::list_items;

use super::forms;
use crate::conversion::{Conversion, code};
use crate::expressions::{Slot, operand, quoted};
use crate::old;

/// An item of a list of candidates, and where it is written.
type Candidate<'m> = (Slot<'m>, &'m str);

pub(super) fn convert(cx: &mut Conversion<'_, '_>) {
    let task = cx.unit;
    // One that has settings for Camunda 8 already may be meant for a job worker.
    if task.extensions().all(|extension| extension.namespace() != Namespace::Zeebe) {
        cx.add(task, NewElement::new(Kind::ZeebeUserTask));
        cx.change("Made it a Camunda user task, with `zeebe:userTask`");
    }
    forms::convert(cx);
    convert_assignment(cx);
    let dates = [("dueDate", "the due date"), ("followUpDate", "the follow-up date")];
    let dates = dates.map(|(name, what)| (name, cx.take(task, name).and_then(|it| date(cx, Slot::of(task, it), what))));
    add_filled(cx, Kind::ZeebeTaskSchedule, dates);
    let priority = cx.take(task, "priority").and_then(|it| cx.value(Slot::of(task, it), "the priority"));
    if priority.as_ref().is_some_and(|priority| priority.starts_with('=')) {
        cx.change("The priority must now be from 0 to 100");
    }
    add_filled(cx, Kind::ZeebePriorityDefinition, [("priority", priority)]);
}

fn add_filled<const N: usize>(cx: &mut Conversion<'_, '_>, kind: Kind, values: [(&str, Option<String>); N]) {
    let filled: Vec<_> = values.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
    if !filled.is_empty() {
        let names: Vec<_> = filled.iter().map(|(name, _)| code(name)).collect();
        cx.change(format!("Moved {} to `zeebe:{}`", names.join(", "), kind.tag()));
        let extension = filled.into_iter().fold(NewElement::new(kind), |new, (name, value)| new.attribute(name, value));
        cx.add(cx.unit, extension);
    }
}

fn convert_assignment<'m>(cx: &mut Conversion<'_, 'm>) {
    let task = cx.unit;
    let items = |slot: Slot<'m>| list_items(slot.text()).map(move |item| (slot, item.trim()));
    let mut taken = |name| cx.take(task, name).map(|it| Slot::of(task, it));
    let mut assignee = taken("assignee");
    let [mut users, mut groups]: [Vec<Candidate<'m>>; 2] =
        ["candidateUsers", "candidateGroups"].map(|name| taken(name).into_iter().flat_map(items).collect());
    // BPMN's own roles say the same, and Camunda 8 does not read them.
    for (role, expression) in task.children().filter_map(|role| Some((role, expression_of(role)?))) {
        let slot = Slot::text_of(expression);
        match role.kind() {
            Kind::HumanPerformer if assignee.is_none() => assignee = Some(slot),
            Kind::PotentialOwner => items(slot).for_each(|(slot, item)| {
                let inside = |opener| Some(item.strip_prefix(opener)?.strip_suffix(')')?.trim());
                match inside("user(") {
                    Some(user) => users.push((slot, user)),
                    None => groups.push((slot, inside("group(").unwrap_or(item))),
                }
            }),
            _ => continue,
        }
        cx.write(old::removal(role));
    }
    let values = [
        ("assignee", assignee.and_then(|slot| cx.value(slot, "the assignee"))),
        ("candidateGroups", candidates(cx, groups, "the candidate groups")),
        ("candidateUsers", candidates(cx, users, "the candidate users")),
    ];
    add_filled(cx, Kind::ZeebeAssignmentDefinition, values);
}

fn expression_of(role: Element<'_>) -> Option<Element<'_>> {
    role.child(Kind::ResourceAssignmentExpression)?.child(Kind::FormalExpression)
}

/// Camunda 7 takes a list or a string with commas from each expression, and Camunda 8 one list from all.
fn candidates<'m>(cx: &mut Conversion<'_, 'm>, mut items: Vec<Candidate<'m>>, what: &str) -> Option<String> {
    items.retain(|(_, item)| !item.is_empty());
    if !items.iter().any(|(_, item)| marks::is_juel(item)) {
        return (!items.is_empty()).then(|| items.iter().map(|&(_, item)| item).collect::<Vec<_>>().join(","));
    }
    let mut lists = Vec::new();
    for (slot, item) in items {
        match cx.translate(slot, item, what) {
            Ok(_) if !marks::is_juel(item) => lists.push(format!("[{}]", quoted(item))),
            Ok(translation) => lists.push(as_list(&translation.feel, translation.kind)),
            Err(why) => cx.untranslated(what, &why, item),
        }
    }
    match &lists[..] {
        [] => None,
        [only] => Some(format!("={only}")),
        _ => Some(format!("=concatenate({})", lists.join(", "))),
    }
}

fn as_list(feel: &str, kind: Option<ValueKind>) -> String {
    let split = format!("split({feel}, \" *, *\")");
    match kind {
        Some(ValueKind::List) => feel.to_owned(),
        Some(_) => split,
        None => format!("if {0} instance of string then {split} else {0}", operand(feel)),
    }
}

/// Camunda 7 also takes a duration, counted from the task's creation.
fn date<'m>(cx: &mut Conversion<'_, 'm>, slot: Slot<'m>, what: &str) -> Option<String> {
    let text = slot.text().trim();
    if text.starts_with('P') && timer::parse(text, Form::Duration, Dialect::Camunda8).is_ok() {
        let sum = format!("now() + duration({})", quoted(text));
        // FEEL has no weeks, and no duration with both months and days.
        if bpmn_expr::Tree::parse(&sum, bpmn_expr::Language::Feel)
            .typed(&bpmn_expr::Surroundings::new(&|_| None))
            .problems
            .is_empty()
        {
            return Some(format!("={sum}"));
        }
    }
    let value = cx.value(slot, what)?;
    if value.starts_with('=') && !value.starts_with("=now()") {
        cx.change(format!("Camunda 8 takes {what} only as a date and time with a zone"));
    }
    Some(value)
}
