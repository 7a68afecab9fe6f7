//! The element templates that a file can use, and what each needs.

use std::fmt::{self, Display};

use bpmn_edit::op::KindName;
use bpmn_edit::{EditError, find_template};
use bpmn_model::{Element, Kind};
use bpmn_template::{Applied, Library, Link, Property, Scalar, Spot, Template};
use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

use super::{Pairs, View, quoted, readable, word};
use crate::Analysis;
use crate::wording::{one_line, property_facts};

const LONGEST_DESCRIPTION: usize = 200;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'t> {
    id: &'t str,
    name: &'t str,
    #[serde(flatten)]
    facts: Pairs,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'t str>,
}

/// A property, under the key that the op's `values` take.
#[derive(Serialize)]
struct PropertyRow<'t> {
    key: &'t str,
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<&'t str>,
    facts: Vec<String>,
    #[serde(flatten)]
    values: Pairs,
    #[serde(skip_serializing_if = "Option::is_none")]
    condition: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'t str>,
}

/// The newest version of each template, or with an `id` that one with its properties.
pub fn templates(analysis: &Analysis, id: Option<&str>) -> Result<View, EditError> {
    readable(analysis.model())?;
    let (library, profile, mut view) =
        (&analysis.settings().templates, analysis.semantics().profile(), View::default());
    view.json.insert("view".to_owned(), json!("templates"));
    let Some(id) = id else {
        view.json.insert("templates".to_owned(), json!([]));
        view.list("templates", library.current(profile).into_iter().map(Row::of));
        if view.is_empty() {
            view.text += &format!("No template for this file's engine is in `{}`, here or above.\n", Library::FOLDER);
        }
        let broken = library.files().iter().filter(|file| file.contents().faults.iter().any(|fault| fault.is_fatal));
        view.list("broken", broken.map(|file| file.path().display().to_string()));
        return Ok(view);
    };
    let draft = analysis.draft();
    let template = find_template(&draft, id, None)?;
    let mut row = Row::of(template);
    let versions = library.versions(Some(template.engine), id).into_iter().filter_map(|other| other.version);
    row.facts.put("versions", Some(versions.map(|it| it.to_string()).collect_vec()).filter(|all| all.len() > 1));
    view.one("template", row);
    view.list("properties", template.properties.iter().filter(|it| takes_value(it)).map(PropertyRow::of));
    Ok(view)
}

/// Tells a reader of the whole file that there are templates to ask for.
pub(super) fn mention(view: &mut View, analysis: &Analysis) {
    if !analysis.settings().templates.is_empty() {
        view.one("note", "the project has element templates; the view `templates` lists them");
    }
}

/// An element's template, and the properties in use with their values.
pub(super) fn of_element(view: &mut View, analysis: &Analysis, element: Element<'_>) {
    let Some(applied) = Link::of(element).and_then(|link| Applied::of(link, &analysis.settings().templates)) else {
        return;
    };
    let mut row = Row::of(applied.template);
    row.facts.0.retain(|key, _| key == "version");
    view.one("template", row);
    let rows = applied.active().filter(|field| takes_value(field.property)).map(|field| {
        let mut row = PropertyRow { condition: None, description: None, ..PropertyRow::of(field.property) };
        row.values.0.shift_remove("default");
        row.values.put("value", field.stored.value().map(Scalar::to_string));
        row
    });
    view.list("properties", rows);
}

impl<'t> Row<'t> {
    fn of(template: &'t Template) -> Self {
        let mut facts = Pairs::default();
        facts.put("version", template.version);
        let name =
            |kind: Kind| Some(KindName::from(kind).to_string()).filter(|name| !name.is_empty()).unwrap_or(kind.words());
        facts.put("for", template.applies_to.iter().copied().map(name).collect_vec());
        let becomes = template.kind.map(|kind| KindName { trigger: template.trigger.map(Some), ..kind.into() });
        facts.put("becomes", becomes.map(|kind| kind.to_string()));
        let is_open =
            |it: &&Property| it.is_required() && it.is_editable && it.default.is_none() && it.condition.is_none();
        let needs = template.properties.iter().filter(is_open).map(|property| property.key.as_str()).collect_vec();
        facts.put("needs", Some(needs).filter(|needs| !needs.is_empty()));
        facts.switch("deprecated", template.deprecation.is_some());
        Self { id: &template.id, name: &template.name, facts, description: template.description.as_deref() }
    }
}

impl<'t> PropertyRow<'t> {
    fn of(property: &'t Property) -> Self {
        let mut values = Pairs::default();
        let choices = property.choices.iter().map(|choice| choice.value.as_str()).collect_vec();
        values.put("choices", Some(choices).filter(|choices| !choices.is_empty()));
        values.put("default", property.default.as_ref().map(Scalar::to_string).filter(|text| !text.is_empty()));
        Self {
            key: &property.key,
            label: property.label.as_deref(),
            facts: property_facts(property),
            values,
            condition: property.condition.as_ref().map(ToString::to_string),
            description: property.description.as_deref(),
        }
    }
}

impl Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}{}", word(self.id), quoted(self.name), self.facts, remark(self.description))
    }
}

impl Display for PropertyRow<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let facts =
            self.facts.iter().cloned().chain(self.condition.as_ref().map(|condition| format!("if {condition}")));
        let facts = Some(one_line(&{ facts }.join("; "), usize::MAX)).filter(|facts| !facts.is_empty());
        let parts = [Some(word(self.key)), self.label.map(quoted), facts.map(|facts| format!("({facts})"))];
        let values = Some(self.values.to_string()).filter(|values| !values.is_empty());
        write!(f, "{}{}", parts.into_iter().flatten().chain(values).format(" "), remark(self.description))
    }
}

fn takes_value(property: &Property) -> bool {
    property.is_editable && property.binding.spot != Spot::Presence
}

fn remark(description: Option<&str>) -> String {
    description.map(|text| format!(" # {}", one_line(text, LONGEST_DESCRIPTION))).unwrap_or_default()
}
