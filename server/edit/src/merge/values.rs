//! Merges what one element says itself: its kind, attributes and text.

use bpmn_model::{Element, Kind, Namespace};
use bpmn_syntax::TextEdit;
use itertools::Itertools;

use super::Side;
use crate::diff::content::{self, FullName, Renames, is_connection, is_diagram_part};
use crate::xml::{Name, Writer};

#[derive(Clone, Copy)]
pub(super) struct Versions<'m> {
    /// None if both sides added the element.
    pub(super) base: Option<Element<'m>>,
    pub(super) ours: Element<'m>,
    pub(super) theirs: Element<'m>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Field<'m> {
    Tag,
    Text,
    Attribute(FullName<'m>),
    /// Both ends of a connection. If each side moved one, both have put something into it.
    Ends,
}

const ENDS: [FullName<'static>; 2] = [("", "sourceRef"), ("", "targetRef")];

/// Takes over their changes. Returns the names of what both sides changed, where `favoured` has its way.
pub(super) fn merge(writer: &mut Writer<'_>, versions: Versions<'_>, favoured: Side) -> Vec<String> {
    let Versions { base, ours, theirs } = versions;
    let mut clashes = Vec::new();
    for field in fields([ours, theirs]) {
        let (our_value, their_value) = (field.of(ours), field.of(theirs));
        let old = base.map(|base| field.of(base)).unwrap_or_default();
        if their_value == our_value || their_value == old {
            continue;
        }
        let is_clash = our_value != old;
        if is_clash && !field.is_signature(ours) {
            clashes.push(field.words(ours, theirs));
        }
        if !is_clash || (favoured == Side::Theirs && !field.is_signature(ours)) {
            field.copy(writer, ours, theirs);
        }
    }
    clashes
}

pub(super) fn differ<'m>(old: Element<'m>, new: Element<'m>) -> bool {
    fields([old, new]).any(|field| field.of(old) != field.of(new))
}

fn fields(elements: [Element<'_>; 2]) -> impl Iterator<Item = Field<'_>> {
    let [element, _] = elements;
    let names = elements.into_iter().flat_map(Element::attributes).map(content::name_of);
    // Ids are settled beforehand, and in a diagram nothing but looks is merged here.
    let is_merged = move |&(uri, local): &FullName<'_>| match local {
        _ if element.is_foreign() || !uri.is_empty() => true,
        "id" => elements.iter().any(|element| element.id().is_none()),
        "bpmnElement" | "sourceElement" | "targetElement" | "isExpanded" | "isHorizontal" => !is_diagram_part(element),
        _ => true,
    };
    let field =
        move |name| if ENDS.contains(&name) && is_connection(element) { Field::Ends } else { Field::Attribute(name) };
    [Field::Tag, Field::Text].into_iter().chain(names.filter(is_merged).map(field).unique())
}

impl<'m> Field<'m> {
    fn of(self, element: Element<'m>) -> [Option<&'m str>; 2] {
        let none = &Renames::default();
        match self {
            Self::Tag => <[&str; 2]>::from(content::tag(element)).map(Some),
            Self::Text => [Some(content::text(element, none)).filter(|text| !text.is_empty()), None],
            Self::Attribute(name) => [content::stated(element, name, none), None],
            Self::Ends => ENDS.map(|name| content::stated(element, name, none)),
        }
    }

    /// Which tool saved the file last is not worth a conflict.
    fn is_signature(self, element: Element<'m>) -> bool {
        element.is(Kind::Definitions) && matches!(self, Self::Attribute(("", "exporter" | "exporterVersion")))
    }

    fn words(self, ours: Element<'m>, theirs: Element<'m>) -> String {
        match self {
            Self::Tag => "the type".to_owned(),
            Self::Text => "the text".to_owned(),
            Self::Ends => "the ends".to_owned(),
            Self::Attribute(name) => {
                let attribute = content::find_attribute(ours, name).or(content::find_attribute(theirs, name));
                format!("`{}`", attribute.map_or(name.1, |attribute| attribute.name()))
            }
        }
    }

    fn copy(self, writer: &mut Writer<'_>, ours: Element<'m>, theirs: Element<'m>) {
        let target = writer.model().element(ours.key());
        match self {
            Self::Tag => writer.rename(target, name(content::tag(theirs))),
            Self::Text if content::is_mixed(ours) || content::is_mixed(theirs) => {
                let (start, end) = (ours.xml().start_tag_range(), format!("</{}>", ours.xml().name()));
                let start = ours.model().text()[start].trim_end_matches(['>', '/']);
                let content = &theirs.model().text()[theirs.xml().content_range()];
                writer.splice(TextEdit::replace(ours.range(), format!("{start}>{content}{end}")));
            }
            Self::Text => writer.set_text(target, content::text(theirs, &Renames::default())),
            Self::Ends => ENDS.into_iter().for_each(|end| Self::Attribute(end).copy(writer, ours, theirs)),
            Self::Attribute(full) => match content::find_attribute(theirs, full) {
                Some(attribute) if full == (Namespace::Xsi.uri(), "type") && !theirs.is_foreign() => {
                    let (prefix, local) = (ours.xml().prefix(), attribute.as_str().rsplit(':').next());
                    writer.set_attribute(target, name(full), prefix.into_iter().chain(local).join(":"));
                }
                Some(attribute) => writer.set_attribute(target, name(full), attribute.as_str()),
                None => writer.remove_attribute(target, name(full)),
            },
        }
    }
}

fn name((uri, local): FullName<'_>) -> Name {
    Name::with_uri(uri.to_owned(), local)
}
