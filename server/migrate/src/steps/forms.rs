//! The form that a user task or a start event shows.

use bpmn_edit::xml::NewElement;
use bpmn_model::{Attribute, Kind, marks};

use super::{generated_forms, with_binding};
use crate::conversion::{Conversion, code};
use crate::expressions::Slot;
use crate::{Topic, old};

pub(super) fn convert(cx: &mut Conversion<'_, '_>) {
    let node = cx.unit;
    let definition = if let Some(reference) = cx.take(node, "formRef") {
        by_id(cx, reference)
    } else if let Some(key) = cx.take(node, "formKey") {
        by_key(cx, key)
    } else {
        generated_forms::convert(cx).map(|id| linked(&id))
    };
    if let Some(definition) = definition {
        cx.add(node, definition);
    }
}

fn linked(id: &str) -> NewElement {
    NewElement::new(Kind::ZeebeFormDefinition).attribute("formId", id)
}

fn by_id(cx: &mut Conversion<'_, '_>, reference: Attribute<'_>) -> Option<NewElement> {
    let definition = with_binding(cx, "formRef", linked(reference.as_str()));
    if marks::is_juel(reference.as_str()) {
        cx.task(Topic::Form, "Link one form by its `formId`: Camunda 8 does not compute it")
            .with_original(old::attribute_text(reference));
        return None;
    }
    cx.change(format!("Moved the link to the form {} to `zeebe:formDefinition`", code(reference.as_str())));
    Some(definition)
}

fn by_key<'m>(cx: &mut Conversion<'_, 'm>, key: Attribute<'m>) -> Option<NewElement> {
    let (node, text) = (cx.unit, key.as_str());
    if let Some(place) = text.strip_prefix("camunda-forms:") {
        let path = place.rsplit(':').next().unwrap_or(place);
        let Some(id) = cx.options.neighbours.form_in(path) else {
            cx.task(Topic::Form, format!("Link the form in {} by its `formId`, and deploy it", code(path)))
                .with_original(old::attribute_text(key));
            return None;
        };
        cx.change(format!("The form in {} is now linked by its id {}, and must be deployed", code(path), code(&id)));
        return Some(
            linked(&id).optional_attribute("bindingType", place.starts_with("deployment:").then_some("deployment")),
        );
    }
    if node.is(Kind::StartEvent) || ["embedded:", "app:", "deployment:"].iter().any(|scheme| text.starts_with(scheme)) {
        let message = format!(
            "Rebuild {} as a Camunda form and link it by `formId`, or show it in a front end of your own",
            code(text)
        );
        cx.task(Topic::Form, message).with_original(old::attribute_text(key));
    } else {
        cx.change(format!("The form key {} is now an external reference, for your own front end", code(text)));
    }
    let reference = node.is(Kind::UserTask).then(|| cx.value(Slot::of(node, key), "the form key"))??;
    Some(NewElement::new(Kind::ZeebeFormDefinition).attribute("externalReference", reference))
}
