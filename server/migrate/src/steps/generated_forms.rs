//! Makes a Camunda form from the fields that Camunda 7 generated a form from.

use bpmn_model::{Element, Kind, marks};
use bpmn_semantics::CAMUNDA_8;
use serde_json::{Map, Value, json};

use crate::conversion::{Conversion, code};
use crate::{NewFile, Topic, old};

/// The id of the new form, if there is one.
pub(super) fn convert(cx: &mut Conversion<'_, '_>) -> Option<String> {
    let node = cx.unit;
    let data = node.extension(Kind::CamundaFormData).filter(|data| data.child(Kind::CamundaFormField).is_some())?;
    let is_safe = |c: char| c.is_alphanumeric() || "_-.".contains(c);
    let id = format!("{}-{}", node.process()?.id()?, node.id()?).replace(|c| !is_safe(c), "_");
    let id = Some(id.trim_start_matches('.').to_owned()).filter(|_| cx.options.adds_files)?;
    cx.note_taken(data.range().start());
    if let Some(field) = data.value("businessKey") {
        cx.change(format!("The field {} now sets only its variable, since Camunda 8 has no business key", code(field)));
    }
    let components: Vec<_> = data.children_of(Kind::CamundaFormField).map(|field| component(cx, field)).collect();
    let form = json!({
        "type": "default",
        "id": id,
        "executionPlatform": CAMUNDA_8.signature.platform,
        "executionPlatformVersion": format!("{}.0", cx.options.version),
        "schemaVersion": 16,
        "components": components,
    });
    let name = format!("{id}.form");
    cx.change(format!("The generated form is now the Camunda form {}, which must be deployed", code(&name)));
    cx.plan.files.push(NewFile { name, text: format!("{form:#}\n") });
    Some(id)
}

fn component<'m>(cx: &mut Conversion<'_, 'm>, field: Element<'m>) -> Value {
    let (key, kind) = (field.value("id").unwrap_or_default(), field.value("type").unwrap_or("string"));
    let label = field.value("label").unwrap_or(key);
    let mut lost = Vec::new();
    let mut component = match kind {
        "long" => json!({ "type": "number", "label": label, "decimalDigits": 0 }),
        "boolean" => json!({ "type": "checkbox", "label": label }),
        "date" => json!({ "type": "datetime", "subtype": "date", "dateLabel": label }),
        "enum" => {
            let option = |it: Element<'_>| json!({ "label": it.name().or(it.value("id")), "value": it.value("id") });
            let values: Vec<_> = field.children_of(Kind::CamundaValue).map(option).collect();
            json!({ "type": "select", "label": label, "values": values })
        }
        _ => json!({ "type": "textfield", "label": label }),
    };
    (component["id"], component["key"]) = (format!("Field_{key}").into(), key.into());
    match kind {
        "date" => {
            cx.change(format!("The field {} now gives a string such as `2030-01-31`, and no Java date", code(key)))
        }
        "long" | "boolean" | "enum" | "string" => {}
        _ => lost.push("type"),
    }
    lost.extend(marks::is_juel(label).then_some("computed label"));
    lost.extend(key.contains('.').then_some("key with a dot"));
    match (field.value("defaultValue").filter(|value| !value.is_empty()), kind) {
        (None, _) => {}
        (Some(text), "long") if let Ok(number) = text.parse::<i64>() => component["defaultValue"] = number.into(),
        (Some(text @ ("true" | "false")), "boolean") => component["defaultValue"] = (text == "true").into(),
        (Some(text), "string" | "enum") if !marks::is_juel(text) => component["defaultValue"] = text.into(),
        // A field shows the variable of its own name anyway.
        (Some(text), _) if text.get(1..) == Some(&format!("{{{key}}}")) => {}
        _ => lost.push("default value"),
    }
    lost.extend(add_constraints(field, &mut component));
    let properties = field.children_of(Kind::CamundaProperties).flat_map(Element::children);
    let properties: Map<_, _> =
        properties.filter_map(|it| Some((it.value("id")?.into(), it.value("value")?.into()))).collect();
    if !properties.is_empty() {
        component["properties"] = properties.into();
    }
    if !lost.is_empty() {
        let message = format!(
            "Finish the field {} of the new form: its {} could not be carried over",
            code(key),
            lost.join(" and ")
        );
        cx.task(Topic::Form, message).with_original(old::text_of(field));
    }
    component
}

/// Names what a form cannot check, if there is such a thing.
fn add_constraints(field: Element<'_>, component: &mut Value) -> Option<&'static str> {
    let mut lost = None;
    for constraint in field.children_of(Kind::CamundaValidation).flat_map(Element::children) {
        let bound = constraint.value("config").and_then(|config| config.trim().parse::<i64>().ok());
        match (constraint.value("name").unwrap_or_default(), bound) {
            // A required checkbox would have to be ticked, where Camunda 7 also takes `false`.
            ("required", _) if component["type"] == "checkbox" => {}
            ("required", _) => component["validate"]["required"] = true.into(),
            ("readonly", _) => component["readonly"] = true.into(),
            ("min", Some(bound)) => component["validate"]["min"] = bound.into(),
            // Camunda 7 refuses the bound itself.
            ("max", Some(bound)) => component["validate"]["max"] = bound.saturating_sub(1).into(),
            ("minlength", Some(bound)) => component["validate"]["minLength"] = bound.into(),
            ("maxlength", Some(bound)) => component["validate"]["maxLength"] = bound.into(),
            _ => lost = Some("validator"),
        }
    }
    lost
}
