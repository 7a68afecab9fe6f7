//! Merges what one element says itself: its kind, attributes and text.

use bpmn_model::{Element, Kind, Namespace};
use bpmn_syntax::TextEdit;
use itertools::Itertools;
use similar::TextMerge;

use super::{Side, described};
use crate::diff::content::{self, FullName, Renames, is_connection, is_diagram_part};
use crate::xml::{Name, Writer};

#[derive(Clone, Copy)]
pub(super) struct Versions<'m> {
    /// None if both sides added the element.
    pub(super) base: Option<Element<'m>>,
    pub(super) ours: Element<'m>,
    pub(super) theirs: Element<'m>,
}

impl Versions<'_> {
    /// The reason for a dispute about the values that [`merge`] has named.
    pub(super) fn describe(self, clashes: &[String]) -> String {
        let verb = if self.base.is_some() { "change" } else { "set" };
        format!("Both sides {verb} {} of {}", clashes.join(" and "), described(self.base.unwrap_or(self.ours)))
    }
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
        // Where both sides drew their first diagram, layout has chosen what its plane shows.
        let is_chosen = base.is_none() && ours.is(Kind::Plane) && field == Field::Attribute(("", "bpmnElement"));
        if their_value == our_value || their_value == old || is_chosen {
            continue;
        }
        if our_value == old {
            field.copy(writer, ours, theirs);
        } else if field == Field::Text
            && let Some(text) = merged_text(versions)
        {
            writer.set_whole_text(writer.model().element(ours.key()), &text);
        } else if !field.is_bookkeeping(theirs) {
            clashes.push(field.words(ours, theirs));
            if favoured == Side::Theirs {
                field.copy(writer, ours, theirs);
            }
        }
    }
    clashes
}

/// A text that both sides changed, if they did so in different lines or in the white space around it.
fn merged_text(Versions { base, ours, theirs }: Versions<'_>) -> Option<String> {
    let versions = [base?, ours, theirs];
    let texts = versions.map(|version| content::text(version, &Renames::default()));
    if versions.into_iter().any(content::is_mixed) || texts.iter().any(|text| text.trim_ascii().is_empty()) {
        return None;
    }
    let pieces = texts.map(split_off_space);
    let [before, lines, after] = [0, 1, 2].map(|index| pieces.map(|pieces| pieces[index]));
    let [base, ours, theirs] = lines.map(|lines| format!("{lines}\n"));
    let lines = TextMerge::from_lines(&base, &ours, &theirs);
    let lines = (!lines.is_conflicted()).then(|| lines.to_string())?;
    Some([three_way(before)?, lines.strip_suffix('\n')?, three_way(after)?].concat())
}

/// The white space before a text, the text, and the white space after it.
pub(super) fn split_off_space(text: &str) -> [&str; 3] {
    let (before, rest) = text.split_at(text.len() - text.trim_ascii_start().len());
    let (body, after) = rest.split_at(rest.trim_ascii_end().len());
    [before, body, after]
}

/// The value of the side that changed it, or none if both did so differently.
pub(super) fn three_way<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

/// Whether [`geometry`](super::geometry) decides on an attribute of a diagram's element.
pub(super) fn is_geometry(di: Element<'_>, name: FullName<'_>) -> bool {
    match name {
        _ if di.is_foreign() || !is_diagram_part(di) => false,
        ("", "bpmnElement") => !di.is(Kind::Plane),
        ("", "isExpanded") => di.depicted().is_none_or(|depicted| depicted.is(Kind::SubProcess)),
        ("", "sourceElement" | "targetElement" | "isHorizontal") => true,
        _ => matches!(di.kind(), Kind::Bounds | Kind::Waypoint),
    }
}

pub(super) fn differ<'m>(old: Element<'m>, new: Element<'m>) -> bool {
    fields([old, new]).any(|field| field.of(old) != field.of(new))
}

fn fields(elements: [Element<'_>; 2]) -> impl Iterator<Item = Field<'_>> {
    let [element, _] = elements;
    let names = elements.into_iter().flat_map(Element::attributes).map(content::name_of);
    // Ids are settled beforehand.
    let is_merged = move |&name: &FullName<'_>| match name {
        ("", "id") if !element.is_foreign() => elements.iter().any(|element| element.id().is_none()),
        _ => !is_geometry(element, name),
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

    fn is_bookkeeping(self, element: Element<'m>) -> bool {
        matches!(self, Self::Attribute(name) if content::is_bookkeeping(element, name))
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
            Self::Text => writer.set_whole_text(target, content::text(theirs, &Renames::default())),
            Self::Ends => ENDS.into_iter().for_each(|end| Self::Attribute(end).copy(writer, ours, theirs)),
            Self::Attribute(full) => match content::find_attribute(theirs, full) {
                Some(attribute) if full == (Namespace::Xsi.uri(), "type") => {
                    writer.set_attribute(target, name(full), respelled(attribute.value().trimmed(), theirs, ours));
                }
                Some(attribute) => writer.set_attribute(target, name(full), attribute.as_str()),
                None => writer.remove_attribute(target, name(full)),
            },
        }
    }
}

/// A qualified name in a value of `theirs`, with a prefix that means the same in `ours`.
fn respelled(name: &str, theirs: Element<'_>, ours: Element<'_>) -> String {
    let (prefix, local) = name.split_once(':').unwrap_or(("", name));
    let uri =
        theirs.xml().uri_of_prefix(prefix).filter(|&uri| Namespace::from_uri(uri).is_some_and(Namespace::is_standard));
    match uri
        .filter(|&uri| ours.xml().uri_of_prefix(prefix) != Some(uri))
        .and_then(|uri| ours.xml().prefixes_of_uri(uri).next())
    {
        Some("") => local.to_owned(),
        Some(prefix) => format!("{prefix}:{local}"),
        None => name.to_owned(),
    }
}

fn name((uri, local): FullName<'_>) -> Name {
    Name::exact(uri, local)
}
