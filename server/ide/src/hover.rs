//! What the thing under the cursor is, in Markdown or plain text.

mod card;
pub(crate) mod expression;
mod page;
mod template;
mod thumbnail;

#[cfg(test)]
mod tests;

use bpmn_model::schema::{AttributeSpec, ValueType};
use bpmn_model::{Element, ElementId, Kind, Link, Role, Subject, TextRange, TextSize};
use bpmn_semantics::variables::Outside;
use bpmn_semantics::{Profile, Semantics};
use itertools::Itertools;

use crate::Analysis;
use crate::cursor::{Cursor, Part};
use crate::expressions::timer_words;
use crate::formats::features_of;
use crate::formats::form::write_interface;
use crate::wording::capitalised;
use crate::workspace::Viewpoint;
pub use page::Markup;
pub(crate) use page::Page;
#[allow(deprecated)]
pub use thumbnail::{picture, thumbnail};

#[derive(Debug)]
pub struct Hover {
    pub range: TextRange,
    pub text: String,
    /// The element that it describes, if a picture of that would help.
    pub subject: Option<ElementId>,
}

pub fn hover(analysis: &Analysis, workspace: Viewpoint<'_>, offset: TextSize, markup: Markup) -> Option<Hover> {
    let mut page = Page::new(markup);
    if let Some(features) = features_of(analysis.model()) {
        let range = features.hover(&mut page, analysis, workspace, offset)?;
        return page.finish().map(|text| Hover { range, text, subject: None });
    }
    let (cursor, semantics) = (Cursor::at(analysis.model(), offset)?, analysis.semantics());
    let (range, subject) = match cursor.part {
        Part::TagName(range) => (range, tag(&mut page, cursor.element, semantics.profile())),
        Part::AttributeName(name) => {
            attribute(
                &mut page,
                semantics.profile().kind_of(cursor.element),
                cursor.attribute_spec(semantics.profile())?,
            );
            (name.name_range(), None)
        }
        _ => value(&mut page, cursor, &semantics, workspace)?,
    };
    let templates = &analysis.settings().templates;
    subject.inspect(|&subject| template::mention(&mut page, subject, templates));
    template::write(&mut page, cursor, templates);
    let form = cursor.link().filter(|link| link.subject == Subject::Form).zip(analysis.surroundings());
    form.and_then(|(link, around)| around.interface(link.subject, link.name))
        .inspect(|it| write_interface(&mut page, it));
    let task = subject.filter(|subject| subject.is(Kind::BusinessRuleTask));
    let links =
        task.into_iter().flat_map(|task| std::iter::once(task).chain(task.extensions())).flat_map(Element::links);
    links.filter(|link| link.subject == Subject::Decision).for_each(|link| table(&mut page, link, workspace));
    let subject = subject.filter(|subject| subject.is(Kind::FlowNode) || subject.is(Kind::SequenceFlow));
    page.finish().map(|text| Hover { range, text, subject: subject.map(Element::key) })
}

fn tag<'m>(page: &mut Page, element: Element<'m>, profile: Profile) -> Option<Element<'m>> {
    let subject =
        element.depicted().or(Some(element).filter(|element| element.id().is_some() && !element.is_foreign()));
    subject.inspect(|&subject| card::write(page, subject, profile));
    if let Some(words) = timer_words(element, profile) {
        page.heading(&capitalised(words));
    }
    if element.kind() != Kind::Unknown {
        page.own_words(element.kind().documentation());
    }
    subject
}

fn attribute(page: &mut Page, kind: Kind, spec: &AttributeSpec) {
    let name = spec.name;
    let takes = match spec.value_type {
        ValueType::Boolean => "`true` or `false`".to_owned(),
        ValueType::Integer => "a whole number".to_owned(),
        ValueType::Number => "a number".to_owned(),
        ValueType::Id => "an id".to_owned(),
        ValueType::OneOf(values) | ValueType::Usually(values) => {
            values.iter().map(|value| format!("`{value}`")).join(", ")
        }
        other => other.target().map_or("text".to_owned(), |target| format!("{} id", target.words())),
    };
    page.own_words(&format!("`{name}`: {takes}{}", if spec.is_required { " (required)" } else { "" }));
    page.own_words(kind.attribute_documentation(name).unwrap_or_default());
}

fn value<'m>(
    page: &mut Page,
    cursor: Cursor<'m>,
    semantics: &Semantics<'m>,
    workspace: Viewpoint<'_>,
) -> Option<(TextRange, Option<Element<'m>>)> {
    if let Some(range) = expression::write(page, cursor, semantics) {
        return Some((range, None));
    }
    let profile = semantics.profile();
    let own_name = cursor.value().filter(|_| cursor.is_in_value_of("name") && !cursor.element.is_foreign());
    let named = cursor.id().map(|id| (id.range, id.element.depicted().unwrap_or(id.element)));
    let named = named.or(own_name.map(|name| (name.range(), cursor.element)));
    named.inspect(|&(_, element)| card::write(page, element, profile));
    cursor.link().inspect(|&link| elsewhere(page, link, named.is_some(), workspace));
    if let Some(words) = timer_words(cursor.element, profile) {
        page.heading(&capitalised(words));
    }
    Some((named.map_or(cursor.value()?.trimmed_range(), |(range, _)| range), named.map(|(_, element)| element)))
}

/// What the rest of the workspace knows of a name.
fn elsewhere(page: &mut Page, link: Link<'_>, has_card: bool, workspace: Viewpoint<'_>) {
    if link.subject.is_code() {
        return;
    }
    if !has_card {
        let definitions = workspace.definitions(link.subject, link.name);
        let Some(first) = definitions.first() else {
            return page.own_words(&format!("No {} of this id is in the workspace.", link.subject.words()));
        };
        page.title(&capitalised(link.subject.words().to_owned()), first.entry.label.as_deref(), Some(link.name));
        page.list("File", definitions.iter().map(|found| workspace.show(found.path)));
        table(page, link, workspace);
    }
    for (role, heading) in [(Role::Uses, "Used by"), (Role::Sends, "Sent by"), (Role::Receives, "Received by")] {
        let users = workspace.users(link.subject, link.name).into_iter().filter(|found| found.entry.role == role);
        page.list(
            heading,
            users.map(|found| format!("{} ({})", found.entry.title(), workspace.show(found.path))).unique(),
        );
    }
}

/// The table of the decision that a link names.
fn table(page: &mut Page, link: Link<'_>, workspace: Viewpoint<'_>) {
    if let [only] = workspace.definitions(link.subject, link.name)[..] {
        only.entry.grid.as_deref().inspect(|grid| page.grid(grid));
    }
}
