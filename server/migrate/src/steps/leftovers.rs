//! What no other step has taken. It is removed with a word on why, or it is a task.

use bpmn_edit::xml::NewElement;
use bpmn_model::{Attribute, Element, Kind, Namespace};
use bpmn_semantics::{Parsed, Site};
use itertools::Itertools;

use crate::conversion::{Conversion, code};
use crate::expressions::Slot;
use crate::{Topic, old};

pub(super) fn convert(cx: &mut Conversion<'_, '_>) {
    let mut unneeded = Vec::new();
    let mut form_fields = Vec::new();
    for part in cx.parts.clone() {
        for attribute in old::attributes(part) {
            if !cx.is_taken(attribute.range().start()) {
                unneeded
                    .extend(convert_attribute(cx, part, attribute).map(|why| (why, old::attribute_text(attribute))));
            }
        }
        for child in old::children(part) {
            match child.kind() {
                _ if cx.is_taken(child.range().start()) => {}
                Kind::CamundaFormData if child.children().next().is_none() => {}
                Kind::CamundaFormData | Kind::CamundaFormProperty => form_fields.push(old::text_of(child)),
                _ => unneeded.extend(convert_element(cx, child).map(|why| (why, old::text_of(child)))),
            }
        }
        explain_expressions(cx, part);
    }
    if !form_fields.is_empty() {
        cx.task(Topic::Form, "Put these fields into a Camunda form, and link it by `formId`")
            .with_original(form_fields.join("\n"));
    }
    unneeded.sort_by_key(|&(why, _)| why);
    for (why, group) in &unneeded.into_iter().chunk_by(|&(why, _)| why) {
        cx.change(format!("Removed {}: {why}", group.map(|(_, text)| code(&text)).join(", ")));
    }
}

/// Why the attribute is not needed, unless it has become a task.
fn convert_attribute<'m>(
    cx: &mut Conversion<'_, 'm>,
    holder: Element<'m>,
    attribute: Attribute<'m>,
) -> Option<&'static str> {
    let (name, value) = (attribute.local_name(), code(attribute.as_str()));
    let is_known = holder.kind().vendor_attributes(Namespace::Camunda).any(|spec| spec.name == name);
    let (topic, message) = match name {
        _ if attribute.as_str().trim().is_empty() => return Some("it is empty"),
        "async" | "asyncBefore" | "asyncAfter" | "exclusive" => return Some("Camunda 8 saves its state at every step"),
        "historyTimeToLive" => return Some("Camunda 8 keeps history as long as the cluster says"),
        "jobPriority" | "taskPriority" => return Some("Camunda 8 has no priority to set here"),
        "modelerTemplate" | "modelerTemplateVersion" => return Some("the template is one for Camunda 7"),
        "diagramRelationId" | "isStartableInTasklist" | "errorMessage" => return Some("Camunda 8 has no such setting"),
        "candidateStarterGroups" | "candidateStarterUsers" => (Topic::Model, STARTERS.to_owned()),
        "initiator" => (Topic::Variables, format!("Have whoever starts an instance set {value}: Camunda 8 does not")),
        "caseRef" => (Topic::Model, format!("Model the case {value} as a process: Camunda 8 has no CMMN")),
        "class" | "delegateExpression" | "expression" | "formHandlerClass" | "validationClass" => {
            (Topic::Code, format!("Check whether {value} is still needed: Camunda 8 has no place for it here"))
        }
        _ if is_known => return Some("it has no effect beside the other settings"),
        _ => (Topic::Model, unknown(attribute.name())),
    };
    cx.task(topic, message).with_original(old::attribute_text(attribute));
    None
}

/// Why the element is not needed, unless it has been converted or has become a task.
fn convert_element<'m>(cx: &mut Conversion<'_, 'm>, element: Element<'m>) -> Option<&'static str> {
    let (topic, message) = match (element.kind(), element.extension_host()) {
        (Kind::CamundaProperties, Some(host)) => {
            convert_properties(cx, element, host);
            return None;
        }
        (Kind::CamundaFailedJobRetryTimeCycle, _) => {
            return Some("Camunda 8 retries only the jobs of workers, as they ask");
        }
        (Kind::CamundaPotentialStarter, _) => (Topic::Model, STARTERS.to_owned()),
        (Kind::CamundaErrorEventDefinition, _) => {
            (Topic::Code, "Have the worker throw this BPMN error itself, when the expression holds".to_owned())
        }
        _ => (Topic::Model, unknown(element.xml().name())),
    };
    cx.task(topic, message).with_original(old::text_of(element));
    None
}

const STARTERS: &str =
    "Let these people start the process by an authorization: Camunda 8 does not take that from a model";

fn unknown(name: &str) -> String {
    format!(
        "Check whether your own code read {}, and put its value where that can find it: Camunda 8 has no such setting here",
        code(name)
    )
}

fn convert_properties<'m>(cx: &mut Conversion<'_, 'm>, list: Element<'m>, host: Element<'m>) {
    for property in list.children() {
        let new = NewElement::new(Kind::ZeebeProperty)
            .optional_attribute("name", property.value("name").or(property.value("id")))
            .optional_attribute("value", property.value("value"));
        cx.add_item(host, Kind::ZeebeProperties, new);
    }
    if list.children().next().is_some() {
        cx.change("Moved the extension properties to `zeebe:properties`");
    }
}

/// Camunda 7 also evaluates texts that Camunda 8 shows as they are, such as the name of a user task.
fn explain_expressions<'m>(cx: &mut Conversion<'_, 'm>, part: Element<'m>) {
    for site in Site::all_of(part, cx.migrator.semantics.profile()) {
        let is_standard = site.attribute.is_none_or(|attribute| attribute.namespace() == Namespace::None);
        let slot = Slot { holder: part, attribute: site.attribute };
        if is_standard && site.parsed != Parsed::Never && site.expression().is_some() && !cx.is_taken(slot.start()) {
            let place = site.attribute.map_or(part.kind().tag(), |attribute| attribute.name());
            let message = format!("Show the variables in a form instead: Camunda 8 does not evaluate the `{place}`");
            cx.task(Topic::Expression, message).with_original(site.text());
        }
    }
}
