//! An element's values against the properties of its template.

use bpmn_edit::FixOp;
use bpmn_expr::feel;
use bpmn_model::wording::{capitalised, one_line, with_article};
use bpmn_model::{Element, FlowNode, TextRange, closest, marks};
use bpmn_semantics::{Marking, Site};
use bpmn_template::{Applied, Feel, Field, Input};
use itertools::Itertools;

use crate::Level;
use crate::context::Context;
use crate::rules::deployment::report_inside;
use crate::rules::fixes::unset;

rules! {
    /// Finds a value that its template does not allow: one that is empty, too short or too long, that does not match a
    /// pattern, or that is none of the choices.
    ///
    /// A property whose condition does not hold is not checked. Of a FEEL expression only the engine knows the value,
    /// so it is held to no length or pattern.
    INVALID_VALUE = "template/invalid-value", Warning;

    /// Finds an element that lacks what its template gives it: its type, a hidden constant such as the job type, or a
    /// setting with a default. One that is merely absent is info.
    ///
    /// This happens when a value that others depend on is changed by hand. The fix applies the template again, which
    /// keeps the values that were entered.
    INCOMPLETE = "template/incomplete", Warning;

    /// Finds a value or choice that the template uses only under a condition which does not hold, and on Camunda 8 a
    /// mapping, header or property that the template does not know.
    ///
    /// The engine still gets it, but Camunda Modeler does not show it, and drops it at the next change. A name that
    /// looks like a slip of a property's is a warning.
    UNUSED = "template/unused", Info;

    /// Finds a value that is not FEEL where the template wants FEEL, and broken FEEL in a header or property.
    ///
    /// The engine does not parse headers and properties, so the fault would show only when the connector runs.
    FEEL = "template/feel", Warning;
}

fn check(cx: &mut Context<'_>) {
    let library = &cx.settings.templates;
    if library.is_empty() {
        return;
    }
    for applied in super::links(cx).into_iter().filter_map(|link| Applied::of(link, library)) {
        check_kind(cx, &applied);
        let lacking = applied.lacking().collect_vec();
        for field in applied.active().unique_by(|field| (&field.property.binding, applied.complaint(field))) {
            check_field(cx, &applied, field, lacking.iter().any(|other| std::ptr::eq(*other, field)));
        }
        report_lacking(cx, &applied, lacking.into_iter().filter(|field| applied.complaint(field).is_none()).collect());
        check_unused(cx, &applied);
    }
}

fn check_kind<'m>(cx: &mut Context<'m>, applied: &Applied<'m>) {
    let (element, template) = (applied.link.element, applied.template);
    let lacks_trigger = template.trigger.filter(|&trigger| element.cast().and_then(FlowNode::trigger) != Some(trigger));
    let wanted = match (template.kind, lacks_trigger) {
        (Some(kind), _) if !element.is(kind) => with_article(&kind.words()),
        (_, Some(trigger)) => format!("an event with {}", with_article(&trigger.words())),
        (None, _) if !template.applies_to.is_empty() && !template.applies_to.iter().any(|&kind| element.is(kind)) => {
            template.applies_to.iter().map(|kind| with_article(&kind.words())).join(" or ")
        }
        _ => return,
    };
    let message = format!("{} has the {}, which is for {wanted}", element.title(), template.mention());
    let library = &cx.settings.templates;
    cx.report(&INCOMPLETE, element, message).fix_by_applying_again(applied, library);
}

fn check_field<'m>(cx: &mut Context<'m>, applied: &Applied<'m>, field: &Field<'m>, is_lacking: bool) {
    let (element, property, library) = (applied.link.element, field.property, &cx.settings.templates);
    if let Some(complaint) = applied.complaint(field) {
        let message = format!("{} of {} {complaint}", property.mention(), element.described());
        let report = cx.report(&INVALID_VALUE, element, message).at(place(field, element));
        if is_lacking {
            report.fix_by_applying_again(applied, library);
        }
    } else if property.input == Input::Dropdown {
        check_choice(cx, applied, field);
    } else if let Some(wanted) = property.feel {
        check_feel(cx, field, wanted);
    }
}

fn check_choice<'m>(cx: &mut Context<'m>, applied: &Applied<'m>, field: &Field<'m>) {
    let (element, property, text) = (applied.link.element, field.property, field.stored.text());
    // Properties that share a binding share its value too.
    let mut sharers = applied.active().filter(|other| other.property.binding == property.binding);
    let allows =
        |other: &Field<'_>| other.property.input != Input::Dropdown || other.choices.iter().any(|it| it.value == text);
    let is_default = property.default.as_ref().is_some_and(|default| default.to_string() == text);
    let mut others =
        applied.fields.iter().map(|other| other.property).filter(|other| other.binding == property.binding);
    // The condition under which it would be a choice.
    let known = others.find_map(|other| {
        other.choices.iter().find(|choice| choice.value == text)?.condition.as_ref().or(other.condition.as_ref())
    });
    if text.is_empty() || sharers.any(allows) || (is_default && known.is_none()) {
        return;
    }
    let (name, shown, values) = (property.mention(), one_line(&text, 60), field.choices.iter().map(|it| &*it.value));
    let report = match known {
        Some(condition) => cx.report(&UNUSED, element, format!("{name} can be `{shown}` only if {condition}")),
        None => {
            let listed = one_line(&values.clone().map(|value| format!("`{value}`")).join(", "), 200);
            cx.report(&INVALID_VALUE, element, format!("{name} cannot be `{shown}`; its choices are {listed}"))
        }
    };
    report.at(place(field, element));
    if let Some((meant, value)) = closest(&text, values).zip(field.value()) {
        report.fix_by_changing(value.range(), meant);
    }
}

/// What the engine parses itself is left to the engine's rules.
fn check_feel<'m>(cx: &mut Context<'m>, field: &Field<'m>, wanted: Feel) {
    let Some((holder, value)) = field.holder.zip(field.value()).filter(|(_, value)| !value.trimmed().is_empty()) else {
        return;
    };
    let site = Site::all_of(holder, cx.profile).find(|site| site.value().range() == value.range());
    match marks::feel_in(value.trimmed()) {
        Some(expression) if site.is_none() && !expression.is_empty() => {
            if let Err(error) = feel::check(expression) {
                report_inside(cx, &FEEL, (holder, value), expression, error);
            }
        }
        None if wanted == Feel::Required && site.is_none_or(|site| site.marking == Marking::Optional) => {
            let message = format!("{} must be a FEEL expression, which starts with `=`", field.property.mention());
            let report = cx.report(&FEEL, holder, message).at(value.trimmed_range());
            if feel::check(value.trimmed()).is_ok() {
                let range = TextRange::empty(value.trimmed_range().start());
                report.unsafe_fix("Start it with `=`", [FixOp::ReplaceValue { range, text: "=".into() }]);
            }
        }
        _ => {}
    }
}

fn report_lacking<'m>(cx: &mut Context<'m>, applied: &Applied<'m>, lacking: Vec<&Field<'m>>) {
    const MOST_NAMED: usize = 4;
    let (element, template, library) = (applied.link.element, applied.template.mention(), &cx.settings.templates);
    let (changed, absent): (Vec<_>, Vec<_>) = lacking.into_iter().partition(|field| field.stored.is_filled());
    for field in changed {
        let (name, wanted) = (field.property.mention(), field.property.default.iter().join(""));
        let message = format!("{} fixes {name} at `{}`", capitalised(template.clone()), one_line(&wanted, 80));
        cx.report(&INCOMPLETE, element, message).at(place(field, element)).fix_by_applying_again(applied, library);
    }
    if !absent.is_empty() {
        let named = absent.iter().take(MOST_NAMED).map(|field| field.property.mention()).join(", ");
        let more =
            absent.len().checked_sub(MOST_NAMED).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
        let message = format!("{} lacks {named}{} of the {template}", element.title(), more.unwrap_or_default());
        // Templates often gain a setting without a new version, and an element without it still runs.
        cx.report(&INCOMPLETE, element, message).level(Level::Info).fix_by_applying_again(applied, library);
    }
}

fn check_unused<'m>(cx: &mut Context<'m>, applied: &Applied<'m>) {
    let (element, title) = (applied.link.element, capitalised(applied.template.mention()));
    for field in applied.left_over() {
        let Some((holder, condition)) = field.holder.zip(field.property.condition.as_ref()) else { continue };
        let message = format!("{title} uses {} only if {condition}", field.property.mention());
        let report = cx.report(&UNUSED, element, message).at(place(field, element));
        match field.property.binding.attribute().filter(|_| !field.property.binding.has_own_holder()) {
            Some(name) => report.unsafe_fix("Remove it", [unset(holder, name)]),
            None => report.unsafe_fix("Remove it", [FixOp::Remove(holder.key())]),
        };
    }
    for stray in applied.strays() {
        let key = ["target", "key", "name"].into_iter().find_map(|name| stray.attribute(name));
        let siblings =
            applied.active().filter(|it| it.holder.is_none()).filter_map(|it| it.property.binding.steps.last());
        let names = siblings.filter(|step| step.kind == stray.kind()).flat_map(|step| &step.attributes);
        let names = names.filter(|(name, _)| key.is_some_and(|key| key.name() == *name)).map(|(_, value)| &**value);
        let meant = key.and_then(|key| closest(key.as_str(), names));
        let named = key.map(|key| format!(" `{}`", one_line(key.as_str(), 60))).unwrap_or_default();
        let advice = meant.map_or(", so the Modeler drops it".to_owned(), |meant| format!("; did you mean `{meant}`?"));
        let report = cx.report(&UNUSED, stray, format!("{title} has no `{}`{named}{advice}", stray.xml().name()));
        if let Some((range, meant)) = key.map(|key| key.value().range()).zip(meant) {
            report.at(range).level(Level::Warning).fix_by_changing(range, meant);
        }
    }
}

/// The value if it has any text, else the nearest tag.
fn place(field: &Field<'_>, element: Element<'_>) -> TextRange {
    let value = field.value().map(|value| value.range()).filter(|range| !range.is_empty());
    value.unwrap_or(field.holder.unwrap_or(element).tag_range())
}
