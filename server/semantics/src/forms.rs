//! Camunda forms, as form-js reads them: the variables that their fields set, and those that their formulas read.
//!
//! A form is a file of its own, or the text of a `zeebe:userTaskForm`. Ranges count in the form's JSON.

mod formula;
mod template;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use bpmn_expr::{Binding, Type};
use bpmn_model::{Model, TextRange};
use bpmn_syntax::json::{Json, Text};
use indexmap::IndexMap;
use itertools::Itertools;

pub use self::formula::Formula;

/// The properties that are FEEL if they begin with `=`.
#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "conditional.hide", "readonly", "validate.min", "validate.max", "validate.minLength", "validate.maxLength",
    "valuesExpression", "dataSource", "columnsExpression", "expression", "multiple", "accept",
];
/// These are too, and are else a template.
#[rustfmt::skip]
const TEMPLATES: &[&str] = &[
    "label", "dateLabel", "timeLabel", "description", "text", "content", "title", "alt", "source", "url",
    "appearance.prefixAdorner", "appearance.suffixAdorner",
];
/// Old forms give some of these a `key`, which means nothing.
const WITHOUT_VALUE: &[&str] =
    &["button", "text", "html", "image", "spacer", "separator", "iframe", "table", "documentPreview"];

#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Form {
    pub id: Option<Text>,
    /// Those whose key begins with a variable. A group or list with a `path` stands for all the fields in it.
    pub fields: Vec<Field>,
    pub formulas: Vec<Formula>,
    /// Broken formulas and templates.
    pub faults: Vec<(TextRange, String)>,
    /// The variables that selects take their options from.
    option_keys: Vec<Text>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Field {
    /// A variable, perhaps with fields after it: `order.total`.
    pub key: Text,
    /// Its `type`, such as `textfield`.
    pub kind: String,
    pub label: Option<String>,
    /// Whether a person can change it. Otherwise it only shows its variable.
    pub is_editable: bool,
    r#type: Type,
}

/// A place where a form names a variable.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Mention<'f> {
    pub name: &'f str,
    pub range: TextRange,
    pub is_write: bool,
    /// Whether it is surely a variable. In a filter it may be a field of the item, and in broken FEEL anything.
    pub is_sure: bool,
}

impl Form {
    /// The form that a `.form` file is.
    pub fn of(model: &Model) -> &Self {
        model.derived(|| Self::read(model.json().root.as_ref()))
    }

    pub fn read(root: Option<&Json>) -> Self {
        let Some(root) = root.filter(|root| root.get("components").is_some()) else { return Self::default() };
        let id = root.get("id").and_then(Json::as_text).cloned();
        let mut form = Self { id, fields: fields_in(root, true), ..Self::default() };
        form.add_formulas(root, &Arc::default());
        form
    }

    /// The variables that it sets, each with its type.
    pub fn outputs(&self) -> IndexMap<&str, Type> {
        let mut types = types_of(&self.fields);
        let edited: Vec<_> = self.fields.iter().filter(|it| it.is_editable).map(Field::variable).sorted().collect();
        types.retain(|name, _| edited.binary_search(name).is_ok());
        types
    }

    /// In the order of the text.
    pub fn mentions(&self) -> Vec<Mention<'_>> {
        let fields = self.fields.iter().map(|field| Mention::of_key(&field.key, field.is_editable));
        let options = self.option_keys.iter().map(|key| Mention::of_key(key, false));
        let reads = self.formulas.iter().flat_map(Formula::reads);
        fields.chain(options).chain(reads).sorted_by_key(|mention| mention.range.start()).collect()
    }

    /// Whether a formula gives this name a meaning of its own.
    pub fn binds(&self, name: &str) -> bool {
        let is_local = |formula: &Formula| {
            let names = formula.tree.names();
            names.reads.iter().any(|it| it.variable().name == name && matches!(it.binding, Binding::Local(_)))
        };
        self.formulas.iter().any(|formula| formula.special_names().contains(&name) || is_local(formula))
    }

    /// `items` has the type of an item of each dynamic list around.
    fn add_formulas(&mut self, container: &Json, items: &Arc<[Type]>) {
        for component in components(container) {
            self.option_keys.extend(text(component, "valuesKey").cloned());
            for property in EXPRESSIONS.iter().chain(TEMPLATES) {
                let Some(written) = text(component, property) else { continue };
                if written.as_str().starts_with('=') {
                    self.add_formula(&Arc::new(written.clone()), 1..written.as_str().len(), items, 0);
                } else if TEMPLATES.contains(property) {
                    self.add_template(written, items);
                }
            }
            let mut inner = Arc::clone(items);
            if kind_of(component) == "dynamiclist" {
                inner = items.iter().cloned().chain([Type::closed(types_of(&fields_in(component, true)))]).collect();
            }
            self.add_formulas(component, &inner);
        }
    }
}

impl Field {
    pub fn variable(&self) -> &str {
        Mention::of_key(&self.key, false).name
    }
}

impl<'f> Mention<'f> {
    fn of_key(key: &'f Text, is_write: bool) -> Self {
        let name = key.as_str().split('.').next().unwrap_or_default();
        Self { name, range: key.source_range(0..name.len()), is_write, is_sure: true }
    }
}

fn fields_in(container: &Json, is_editable: bool) -> Vec<Field> {
    let mut fields = Vec::new();
    for component in components(container) {
        let (kind, is_set) = (kind_of(component), |flag| component.get(flag).and_then(Json::as_bool) == Some(true));
        let is_editable = is_editable && !is_set("readonly") && !is_set("disabled");
        let label = text(component, "label").or(text(component, "dateLabel")).map(|label| label.as_str().to_owned());
        let field = |key: &Text, is_editable, r#type| Field {
            key: key.clone(),
            kind: kind.to_owned(),
            label,
            is_editable,
            r#type,
        };
        let inner = fields_in(component, is_editable);
        match (text(component, "key"), text(component, "path")) {
            _ if WITHOUT_VALUE.contains(&kind) => {}
            (_, Some(path)) => {
                let item = Type::closed(types_of(&inner));
                let is_list = kind == "dynamiclist";
                let is_editable = inner.iter().any(|field| field.is_editable);
                fields.push(field(path, is_editable, if is_list { Type::list(item) } else { item }));
            }
            (Some(key), _) if inner.is_empty() => {
                fields.push(field(key, is_editable, if is_editable { type_of(component) } else { Type::Unknown }));
            }
            _ => fields.extend(inner),
        }
    }
    fields
}

/// By the first name of each key.
fn types_of(fields: &[Field]) -> IndexMap<&str, Type> {
    let mut types = IndexMap::new();
    for field in fields {
        let path = field.key.as_str().split('.').skip(1).collect_vec();
        let known = types.entry(field.variable()).or_insert(Type::Null);
        *known = known.join(&Type::Null.with_field(&path, field.r#type.clone()));
    }
    types
}

fn type_of(field: &Json) -> Type {
    let is_computed = text(field, "valuesKey").or(text(field, "valuesExpression")).is_some();
    let listed = field.get("values").filter(|_| !is_computed).map_or(&[][..], Json::items);
    let options: Option<Vec<_>> = listed.iter().map(|option| option.get("value")?.as_str()).collect();
    match kind_of(field) {
        "number" if field.get("serializeToString").and_then(Json::as_bool) == Some(true) => Type::STRING,
        kind => type_of_field(kind, options.unwrap_or_default()),
    }
}

/// For the field types of Camunda forms, and those of Camunda 7's generated forms.
pub(crate) fn type_of_field(name: &str, options: Vec<&str>) -> Type {
    let chosen = if options.is_empty() { Type::Unknown } else { Type::one_of(options) };
    match name {
        "select" | "radio" | "enum" => chosen,
        "checklist" | "taglist" => Type::list(chosen),
        "textfield" | "textarea" | "datetime" | "string" => Type::STRING,
        "number" | "long" | "double" => Type::Number,
        "checkbox" | "boolean" => Type::Boolean,
        _ => Type::Unknown,
    }
}

fn components(container: &Json) -> &[Json] {
    container.get("components").map_or(&[], Json::items)
}

fn kind_of(component: &Json) -> &str {
    component.get("type").and_then(Json::as_str).unwrap_or_default()
}

/// The string at a path such as `conditional.hide`, unless it is empty.
fn text<'j>(component: &'j Json, path: &str) -> Option<&'j Text> {
    path.split('.').try_fold(component, Json::get)?.as_text().filter(|text| !text.as_str().is_empty())
}
