//! The variables that the fields of a form set.

use std::borrow::Cow;

use bpmn_expr::Type;
use serde::Deserialize;

#[derive(Deserialize)]
struct Component<'t> {
    #[serde(default, borrow)]
    r#type: Cow<'t, str>,
    #[serde(default, borrow)]
    key: Cow<'t, str>,
    /// Where a group or a dynamic list keeps the values of its fields.
    #[serde(default, borrow)]
    path: Cow<'t, str>,
    #[serde(default, borrow)]
    components: Vec<Component<'t>>,
    #[serde(default)]
    values: Vec<Choice>,
}

#[derive(Deserialize)]
struct Choice {
    #[serde(default)]
    value: serde_json::Value,
}

/// The key and type of each field of a Camunda form. The keys are slices of `json`, and may be paths.
pub fn fields(json: &str) -> Vec<(&str, Type)> {
    let (mut found, mut open) = (Vec::new(), Vec::from_iter(serde_json::from_str::<Component<'_>>(json)));
    while let Some(Component { r#type, key, path, components, values }) = open.pop() {
        let options = values.iter().filter_map(|choice| choice.value.as_str()).collect();
        match (key, path) {
            (Cow::Borrowed(key), _) if !key.is_empty() && r#type != "button" => {
                found.push((key, type_of_field(&r#type, options)));
            }
            (_, Cow::Borrowed(path)) if !path.is_empty() => found.push((path, Type::Unknown)),
            _ => open.extend(components.into_iter().rev()),
        }
    }
    found
}

/// For the field types of Camunda forms, and those of Camunda 7's generated forms.
pub(crate) fn type_of_field(name: &str, options: Vec<&str>) -> Type {
    match name {
        "select" | "radio" | "enum" if !options.is_empty() => Type::one_of(options),
        "textfield" | "textarea" | "string" => Type::STRING,
        "long" | "double" => Type::Number,
        "checkbox" | "boolean" => Type::Boolean,
        "checklist" | "taglist" => Type::list(Type::Unknown),
        // A number field may be set to give its digits as a string.
        _ => Type::Unknown,
    }
}
