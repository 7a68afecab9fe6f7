//! Finding the template, and why the op refuses.

use bpmn_model::wording::{capitalised, with_article};
use bpmn_model::{Element, closest};
use bpmn_semantics::Engine;
use bpmn_template::{Input, Library, Refusal, Template};
use itertools::Itertools;

use crate::apply::batch::refusal;
use crate::apply::{Result, retype};
use crate::{Draft, EditError, ErrorCode};

/// The template that the op would apply: this version, or else the newest that runs on the draft's engine.
pub fn find_template<'d>(draft: &'d Draft, id: &str, version: Option<i64>) -> Result<&'d Template> {
    let (library, engine_version) = draft.templates();
    let engine = draft.given_engine().or_else(|| Engine::of(draft.model()));
    let versions = library.versions(engine, id);
    let found = match version {
        Some(_) => versions.iter().copied().find(|template| template.version == version),
        None => library.newest(engine, id, engine_version).or(versions.first().copied()),
    };
    found.ok_or_else(|| {
        let for_other_engine = library.versions(None, id).first().filter(|_| versions.is_empty()).map(|it| it.engine);
        let (message, hint) = if let Some(path) = library.broken(id) {
            (format!("The template `{id}` is broken"), format!("`bpmn-lsp check` on {} says why", path.display()))
        } else if let Some((other, own)) = for_other_engine.zip(engine) {
            let message = format!("The template `{id}` is for {}, and this file for {}", other.title, own.title);
            (message, "`bpmn-lsp show --templates` lists those for this file".to_owned())
        } else if let Some(wanted) = version.filter(|_| !versions.is_empty()) {
            let hint = match versions.iter().filter_map(|template| template.version).join(", ") {
                known if known.is_empty() => "Leave `version` out".to_owned(),
                known => format!("Leave `version` out, or use one of: {known}"),
            };
            (format!("The template `{id}` has no version {wanted}"), hint)
        } else {
            let by_name = || library.all(engine).find(|it| it.name.eq_ignore_ascii_case(id)).map(|it| it.id.as_str());
            let hint = match closest(id, library.all(engine).map(|template| template.id.as_str())).or_else(by_name) {
                Some(near) => format!("Did you mean `{near}`?"),
                None if library.is_empty() => {
                    format!("Put its file into `{}`, beside or above this one", Library::FOLDER)
                }
                None => "`bpmn-lsp show --templates` lists them".to_owned(),
            };
            (format!("No template has the id `{id}`"), hint)
        };
        EditError::new(ErrorCode::NotFound, message).with_hint(hint)
    })
}

pub(super) fn check_fit(template: &Template, element: Element<'_>) -> Result {
    let hint = match template.kind.filter(|&kind| !retype::can_become(element.kind(), kind)) {
        Some(kind) => format!("Name {}", with_article(&kind.words())),
        None if template.applies_to(element) => return Ok(()),
        None if template.applies_to.iter().any(|&kind| element.is(kind)) => "Its timer cannot stand here".to_owned(),
        None => {
            let kinds = template.applies_to.iter().map(|kind| with_article(&kind.words())).join(" or ");
            format!("It is for {kinds}; the op `retype` changes an element's kind")
        }
    };
    Err(refusal(ErrorCode::WrongKind, element, &format!("does not take the {}", template.mention()), hint))
}

pub(super) fn explain(refusal: Refusal<'_>, template: &Template, element: Element<'_>) -> EditError {
    let title = capitalised(template.mention());
    let error = match refusal {
        Refusal::UnknownKey(key) => {
            let editable = template.properties.iter().filter(|property| property.is_editable);
            let is_label = |label: &String| label.eq_ignore_ascii_case(key);
            let by_label = || editable.clone().find(|it| it.label.as_ref().is_some_and(is_label)).map(|it| &*it.key);
            let hint = match closest(key, editable.clone().map(|property| &*property.key)).or_else(by_label) {
                Some(near) => format!("Did you mean `{near}`?"),
                None => format!("`bpmn-lsp show --template {}` lists its properties", template.id),
            };
            EditError::new(ErrorCode::UnknownKey, format!("{title} has no property `{key}`")).with_hint(hint)
        }
        Refusal::Fixed(property) => {
            EditError::usage(format!("{title} does not let `{}` be changed", property.key)).with_hint("Leave it out")
        }
        Refusal::NotInUse(property) => {
            let error = match &property.condition {
                Some(condition) => format!("{title} uses `{}` only if {condition}", property.key),
                None => format!("{title} does not use `{}` on {}", property.key, element.described()),
            };
            EditError::usage(error).with_hint("Leave it out, or set what it depends on")
        }
        Refusal::WrongType(property) => {
            let wanted = if property.input == Input::Boolean { "`true` or `false`" } else { "a number" };
            EditError::usage(format!("`{}` has the wrong type", property.key)).with_hint(format!("Make it {wanted}"))
        }
        Refusal::Unsettled => EditError::usage(format!("{title} has conditions that switch one another on and off"))
            .with_hint("Mend the template"),
    };
    error.about(element)
}
