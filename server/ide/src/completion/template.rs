//! The ids and versions of element templates, and the properties and choices of an element's own.

use bpmn_model::{Element, TextRange};
use bpmn_semantics::Profile;
use bpmn_syntax::{Charset, escape_attribute};
use bpmn_template::{Applied, Field, Input, Library, Link, Property};
use itertools::Itertools;

use super::elements::Gap;
use super::{Completion, CompletionKind, Speller};
use crate::cursor::Cursor;
use crate::wording::one_line;

const LONGEST_DETAIL: usize = 160;

/// What a template lets the value at the cursor be.
pub(super) fn values(cursor: Cursor<'_>, library: &Library, profile: Profile, range: TextRange) -> Vec<Completion> {
    let (element, name) = (cursor.element, cursor.attribute().map(|attribute| attribute.local_name()));
    let offer = |label: &str, detail: Option<String>| Completion {
        detail: detail.map(|detail| one_line(&detail, LONGEST_DETAIL)),
        ..Completion::new(label, CompletionKind::Value, range)
    };
    if name == Some(Link::ID) {
        let offered = library.offered_for(element, profile).into_iter();
        return offered
            .map(|it| offer(&it.id, Some([&it.name].into_iter().chain(&it.description).join(": "))))
            .collect();
    }
    let Some(link) = Link::around(element) else { return Vec::new() };
    if name == Some(Link::VERSION) {
        let versions = library.versions(Some(link.engine), link.id()).into_iter();
        let needs = |range: &str| format!("for Camunda {range}");
        return versions
            .filter_map(|it| Some(offer(&it.version?.to_string(), it.engine_versions().map(needs))))
            .collect();
    }
    let Some(applied) = Applied::of(link, library) else { return Vec::new() };
    if let Some(field) = applied.held_by(element).find(|field| field.property.binding.attribute() == name) {
        return choices(field).into_iter().map(|(value, name)| offer(&value, name)).collect();
    }
    let key_of = |field: &Field<'_>| {
        let step = field.property.binding.steps.last().filter(|step| step.kind == element.kind())?;
        let (_, key) = step.attributes.iter().find(|(own, key)| Some(*own) == name && !key.is_empty())?;
        Some(offer(key, detail(field.property)))
    };
    let open = applied.active().filter(|field| field.holder.is_none_or(|holder| holder == element));
    open.filter_map(key_of).unique_by(|completion| completion.label.clone()).collect()
}

/// The mappings, headers and properties of the template that the element lacks here, each as a whole tag.
pub(super) fn entries(gap: &Gap<'_>, library: &Library) -> Vec<Completion> {
    let link = Link::around(gap.parent).filter(|_| gap.parent.is_foreign());
    let Some(applied) = link.and_then(|link| Applied::of(link, library)) else { return Vec::new() };
    let lacking = applied.active().filter(|field| field.holder.is_none() && field.property.is_editable);
    lacking
        .filter_map(|field| entry(gap, field.property, applied.link.element))
        .unique_by(|it| it.label.clone())
        .collect()
}

fn entry(gap: &Gap<'_>, property: &Property, element: Element<'_>) -> Option<Completion> {
    let (step, outer) = property.binding.steps.split_last()?;
    let parent = outer.iter().try_fold(property.binding.host.find(element)?, |parent, step| step.find(parent))?;
    let [(key, name)] = step.attributes.as_slice() else { return None };
    if parent != gap.parent || !property.binding.has_own_holder() {
        return None;
    }
    let charset = Charset::declared_in(element.model().text().as_bytes());
    let literal =
        |text: &str| escape_attribute(text, '"', charset).replace('\\', r"\\").replace('$', r"\$").replace('}', r"\}");
    let tag = Speller::new(gap.parent).element(step.kind.namespace(), step.kind.tag());
    let value = format!("${{1:{}}}", literal(&property.default.iter().join("")));
    let rest = match property.binding.attribute() {
        Some(attribute) => format!(" {attribute}=\"{value}\" />"),
        None => format!(">{value}</{tag}>"),
    };
    let text = format!("{}{tag} {key}=\"{}\"{rest}", if gap.has_bracket { "" } else { "<" }, literal(name));
    let found = Completion::new(one_line(name, LONGEST_DETAIL), CompletionKind::Snippet, gap.word).snippet(text);
    Some(Completion { detail: detail(property).map(|detail| one_line(&detail, LONGEST_DETAIL)), ..found })
}

/// Each value with its name.
fn choices(field: &Field<'_>) -> Vec<(String, Option<String>)> {
    let property = field.property;
    match property.input {
        Input::Dropdown => field.choices.iter().map(|it| (it.value.clone(), Some(it.name.clone()))).collect(),
        Input::Boolean => [true, false].map(|is_on| (property.written_flag(is_on), property.label.clone())).into(),
        Input::Hidden => property.default.iter().map(|it| (it.to_string(), property.label.clone())).collect(),
        _ => Vec::new(),
    }
}

fn detail(property: &Property) -> Option<String> {
    Some(property.label.iter().chain(&property.description).join(": ")).filter(|detail| !detail.is_empty())
}
