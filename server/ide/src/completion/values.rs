//! The values of an attribute or of an element's text, outside expressions.

use bpmn_model::schema::ValueType;
use bpmn_model::{Element, Kind, Namespace, Role, Subject, TextRange, Value};
use bpmn_semantics::Profile;
use bpmn_syntax::{Charset, escape_attribute};
use itertools::Itertools;

use super::{Completion, CompletionKind, Speller, ids, template};
use crate::Analysis;
use crate::cursor::{Cursor, is_name_character, word_around};
use crate::wording::one_line;

pub(super) fn complete(analysis: &Analysis, cursor: Cursor<'_>, profile: Profile) -> Vec<Completion> {
    let (element, Some(value)) = (cursor.element, cursor.value()) else { return Vec::new() };
    let range = replaced(cursor, value);
    let fixed =
        |values: &[&str]| values.iter().map(|&value| Completion::new(value, CompletionKind::Value, range)).collect();
    let slot =
        cursor.attribute().and_then(|attribute| element.link_slot(attribute.namespace(), attribute.local_name()));
    let of_template = template::values(cursor, &analysis.settings().templates, profile, range);
    let mut found = match (slot, value_type(cursor, profile)) {
        _ if !of_template.is_empty() => of_template,
        (Some((subject, Role::Uses)), _) => names(analysis, cursor, subject, range),
        (_, Some(ValueType::Boolean)) => fixed(&["true", "false"]),
        (_, Some(ValueType::OneOf(values) | ValueType::Usually(values))) => fixed(values),
        (_, Some(value_type)) if value_type.target().is_some() => ids::complete(cursor, value_type, range),
        _ if is_type_of_expression(cursor) => {
            fixed(&[&Speller::new(element).element(Namespace::Bpmn, "tFormalExpression")])
        }
        _ if cursor.attribute().is_none() => timers(element.kind(), profile, range),
        _ => Vec::new(),
    };
    let (quote, charset) =
        (cursor.attribute().map_or('"', |found| found.quote()), Charset::declared_in(analysis.text().as_bytes()));
    found.iter_mut().for_each(|completion| completion.text = escape_attribute(&completion.text, quote, charset));
    found
}

fn value_type(cursor: Cursor<'_>, profile: Profile) -> Option<ValueType> {
    match cursor.attribute() {
        Some(_) => cursor.attribute_spec(profile).map(|spec| spec.value_type),
        None => cursor.element.kind().text_type(),
    }
}

/// The whole value, if the cursor is in it and it is on one line; else the word at the cursor.
fn replaced(cursor: Cursor<'_>, value: Value<'_>) -> TextRange {
    let (text, whole) = (cursor.element.model().text(), value.trimmed_range());
    if whole.contains_inclusive(cursor.offset) && !text[whole].contains(['\n', '\r']) {
        return whole;
    }
    word_around(text, cursor.offset, is_name_character)
}

fn is_type_of_expression(cursor: Cursor<'_>) -> bool {
    cursor.element.is(Kind::Expression) && cursor.attribute().is_some_and(|found| found.namespace() == Namespace::Xsi)
}

/// The processes, decisions or forms of this file and the workspace; or the topics and classes in use in this file.
fn names(analysis: &Analysis, cursor: Cursor<'_>, subject: Subject, range: TextRange) -> Vec<Completion> {
    let (model, caller) = (analysis.model(), cursor.element.process());
    // An engine can call only what it can run.
    let must_run = subject == Subject::Process && caller.is_some_and(Element::is_executable);
    let mut names: Vec<(&str, Option<String>)> = Vec::new();
    if matches!(subject, Subject::Job | Subject::Class) {
        let links = model.elements().filter(|&other| other != cursor.element).flat_map(Element::links);
        names.extend(links.filter(|link| link.subject == subject).map(|link| (link.name, None)));
    } else if subject == Subject::Process {
        let callable = model.all(Kind::CallableElement).filter(|&callable| Some(callable) != caller);
        let callable = callable.filter(|callable| !must_run || callable.is_executable());
        names.extend(
            callable.filter_map(|callable| Some((callable.id()?, callable.name().map(|name| one_line(name, 60))))),
        );
    }
    let is_caller = |name: &str| subject == Subject::Process && caller.and_then(Element::id) == Some(name);
    let elsewhere = analysis.surroundings().into_iter().flat_map(|around| around.definitions(subject));
    for definition in elsewhere.filter(|found| (!must_run || found.is_executable) && !is_caller(&found.name)) {
        let file = definition.path.file_name().unwrap_or_default().to_string_lossy();
        let detail = definition.label.as_ref().map_or(file.to_string(), |label| format!("{label} ({file})"));
        names.push((&definition.name, Some(detail)));
    }
    let names = names.into_iter().unique_by(|&(name, _)| name);
    names
        .map(|(name, detail)| Completion { detail, ..Completion::new(name, CompletionKind::Reference, range) })
        .collect()
}

/// Examples of each form, told in plain words.
fn timers(kind: Kind, profile: Profile, range: TextRange) -> Vec<Completion> {
    let examples: &[&str] = match kind {
        Kind::TimeDuration => &["PT30S", "PT15M", "PT1H", "P1D", "P7D"],
        Kind::TimeCycle if profile.nearest_engine().has_quartz_cron => {
            &["R/PT1H", "R/P1D", "R3/PT10M", "0 0 9 ? * MON-FRI"]
        }
        Kind::TimeCycle => &["R/PT1H", "R/P1D", "R3/PT10M", "0 0 9 * * MON-FRI"],
        Kind::TimeDate => &["2030-01-31T09:00:00Z"],
        _ if kind.is(Kind::RetryCycle) => &["R3/PT5M", "R5/PT1H"],
        _ => &[],
    };
    let example = |&text: &&str| {
        let detail = crate::expressions::words_for(kind, text, profile);
        Completion { detail, ..Completion::new(text, CompletionKind::Value, range) }
    };
    examples.iter().map(example).collect()
}
