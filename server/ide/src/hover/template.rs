//! An element's template, and what that says of the value under the cursor.

use bpmn_model::Element;
use bpmn_template::{Applied, Field, Library, Link};

use super::page::Page;
use crate::cursor::Cursor;
use crate::wording::{capitalised, property_facts};

pub(super) fn write(page: &mut Page, cursor: Cursor<'_>, library: &Library) {
    let Some(applied) = Link::around(cursor.element).and_then(|link| Applied::of(link, library)) else { return };
    let name = cursor.attribute().map(|attribute| attribute.local_name());
    if cursor.element == applied.link.element && matches!(name, Some(Link::ID | Link::VERSION | Link::ICON)) {
        return template(page, &applied, library);
    }
    // All of a mapping is about one property.
    let is_meant = |field: &&Field<'_>| {
        let binding = &field.property.binding;
        binding.has_own_holder() || (name.is_some() && binding.attribute() == name)
    };
    applied.held_by(cursor.element).find(is_meant).inspect(|field| property(page, field));
}

/// The line in the card of an element.
pub(super) fn mention(page: &mut Page, element: Element<'_>, library: &Library) {
    let name = |link: Link<'_>| library.linked(link).map_or(link.id(), |template| &template.name).to_owned();
    page.list("Template", Link::of(element).map(name));
}

fn template(page: &mut Page, applied: &Applied<'_>, library: &Library) {
    let template = applied.template;
    page.title("Template", Some(&template.name), Some(&template.id));
    page.paragraph(template.description.as_deref().unwrap_or_default());
    page.list("Version", template.version.map(|version| version.to_string()));
    let others = library.versions(Some(template.engine), &template.id).into_iter().filter_map(|other| other.version);
    page.list("Other versions", others.filter(|&it| Some(it) != template.version).map(|it| it.to_string()));
    page.code_fact("For Camunda", template.engine_versions().unwrap_or_default());
    page.list(
        "Deprecated",
        template.deprecation.as_ref().map(|why| if why.is_empty() { "yes" } else { why }.to_owned()),
    );
    page.list("Needs", applied.active().filter(|it| it.property.is_required()).map(|it| it.property.key.clone()));
    page.list("File", template.path.file_name().map(|name| name.display().to_string()));
    page.list("Documentation", template.documentation_url.clone());
}

fn property(page: &mut Page, field: &Field<'_>) {
    let property = field.property;
    page.title("Property", property.label.as_deref(), Some(&property.key));
    page.paragraph(property.description.as_deref().unwrap_or_default());
    page.paragraph(&capitalised(property_facts(property).join("; ")));
    page.code_fact("Default", &property.default.as_ref().map(ToString::to_string).unwrap_or_default());
    let choice = |name: &str, value: &str| if name == value { value.to_owned() } else { format!("{value} ({name})") };
    page.list("Choices", field.choices.iter().map(|it| choice(&it.name, &it.value)));
    let heading = if field.is_active { "In use because" } else { "In use only if" };
    page.list(heading, property.condition.as_ref().map(|condition| condition.to_string().replace('`', "")));
}
