//! What a cursor rests on. A cursor at either end of a name counts as on it.

use bpmn_model::schema::AttributeSpec;
use bpmn_model::{Attribute, Element, Link, Mention, Model, Namespace, Reference, TextRange, TextSize, Value};
use bpmn_semantics::Profile;
use bpmn_syntax::LeafKind;

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'m> {
    pub(crate) element: Element<'m>,
    pub(crate) part: Part<'m>,
    pub(crate) offset: TextSize,
}

#[derive(Clone, Copy)]
pub(crate) enum Part<'m> {
    /// The name in the start or end tag.
    TagName(TextRange),
    AttributeName(Attribute<'m>),
    AttributeValue(Attribute<'m>),
    Content,
    /// Brackets, quotes, and the space between attributes.
    Markup,
}

impl<'m> Cursor<'m> {
    /// None outside the root, and in a comment.
    pub(crate) fn at(model: &'m Model, offset: TextSize) -> Option<Self> {
        if leaf_around(model, offset).is_some_and(|kind| kind != LeafKind::CData) {
            return None;
        }
        let element = unfinished_before(model, offset).or_else(|| {
            // Right before a `<` is not yet in that element.
            let next = model.element_at(offset)?;
            if next.range().start() == offset { next.parent() } else { Some(next) }
        })?;
        Some(Self { element, part: part_of(element, offset), offset })
    }

    pub(crate) fn attribute(self) -> Option<Attribute<'m>> {
        match self.part {
            Part::AttributeName(attribute) | Part::AttributeValue(attribute) => Some(attribute),
            _ => None,
        }
    }

    /// What the schema says of the attribute that it is on.
    pub(crate) fn attribute_spec(self, profile: Profile) -> Option<&'static AttributeSpec> {
        let (kind, attribute) = (profile.kind_of(self.element), self.attribute()?);
        match attribute.namespace() {
            Namespace::None => kind.attribute(attribute.local_name()),
            vendor => {
                kind.vendor_attributes(profile.vocabulary(vendor)).find(|spec| spec.name == attribute.local_name())
            }
        }
    }

    /// The attribute value or text that it is in.
    pub(crate) fn value(self) -> Option<Value<'m>> {
        match self.part {
            Part::AttributeValue(attribute) => Some(attribute.value()),
            Part::Content => Some(self.element.text()),
            _ => None,
        }
    }

    pub(crate) fn reference(self) -> Option<Reference<'m>> {
        let range = self.value()?.range();
        self.element.references().find(|reference| reference.value().range() == range)
    }

    /// The id that it is on, be that an element's own or a mention of another's.
    pub(crate) fn id(self) -> Option<Mention<'m>> {
        if let Some(reference) = self.reference() {
            return Some(Mention { element: reference.target()?, range: reference.range() });
        }
        if self.is_in_value_of("id") && !self.element.is_foreign() {
            return Some(Mention { element: self.element, range: id_range(self.element)? });
        }
        self.element.vendor_mentions().into_iter().find(|mention| mention.range.contains_inclusive(self.offset))
    }

    pub(crate) fn link(self) -> Option<Link<'m>> {
        let range = self.value()?.range();
        self.element.links().find(|link| range.contains_range(link.range()))
    }

    pub(crate) fn is_in_value_of(self, name: &str) -> bool {
        matches!(self.part, Part::AttributeValue(attribute) if attribute.name() == name)
    }
}

/// The element at `offset`. In a line's indentation that is the element on the line, not the one around it.
pub(crate) fn element_from(model: &Model, offset: TextSize) -> Option<Element<'_>> {
    let rest = model.text().get(offset.into()..)?;
    model.element_at(offset + TextSize::of(rest) - TextSize::of(rest.trim_start_matches([' ', '\t'])))
}

/// The kind of the comment, CDATA section or the like that `offset` lies within.
pub(crate) fn leaf_around(model: &Model, offset: TextSize) -> Option<LeafKind> {
    let leaf = model.document().leaves_in(TextRange::up_to(offset)).last()?;
    (offset < leaf.range.end()).then_some(leaf.kind)
}

/// The name in the element's end tag, however much of it is typed.
pub(crate) fn end_tag_name(element: Element<'_>) -> Option<TextRange> {
    let tag = element.xml().end_tag_range()?;
    let name = element.model().text()[tag].strip_prefix("</")?.split(|c| !is_name_character(c)).next()?;
    Some(TextRange::at(tag.start() + TextSize::of("</"), TextSize::of(name)))
}

pub(crate) fn id_range(element: Element<'_>) -> Option<TextRange> {
    element.id().and(element.attribute("id")).map(|id| id.value().trimmed_range())
}

/// The run of such characters that `offset` lies in or at the edge of.
pub(crate) fn word_around(text: &str, offset: TextSize, is_part: impl Fn(char) -> bool + Copy) -> TextRange {
    let Some((before, after)) = text.split_at_checked(offset.into()) else { return TextRange::empty(offset) };
    let end = TextSize::of(text) - TextSize::of(after.trim_start_matches(is_part));
    TextRange::new(TextSize::of(before.trim_end_matches(is_part)), end)
}

/// Whether it can be part of a variable's name.
pub(crate) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether it can be part of an XML name.
pub(crate) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.' | ':')
}

/// The element whose start tag lacks its `>` and has nothing but space between it and `offset`.
fn unfinished_before(model: &Model, offset: TextSize) -> Option<Element<'_>> {
    let before = model.text().get(..offset.into())?.trim_ascii_end();
    let element = model.element_at(TextSize::of(before).checked_sub(1.into())?)?;
    (element.xml().start_tag_range().end() == TextSize::of(before) && !before.ends_with('>')).then_some(element)
}

fn part_of(element: Element<'_>, offset: TextSize) -> Part<'_> {
    let mut names = std::iter::once(element.tag_range()).chain(end_tag_name(element));
    if let Some(name) = names.find(|name| name.contains_inclusive(offset)) {
        return Part::TagName(name);
    }
    for attribute in element.attributes() {
        if attribute.value().range().contains_inclusive(offset) {
            return Part::AttributeValue(attribute);
        } else if attribute.name_range().contains_inclusive(offset) {
            return Part::AttributeName(attribute);
        }
    }
    let is_open =
        element.model().text()[element.xml().start_tag_range()].ends_with('>') && !element.xml().is_self_closing();
    if is_open && element.xml().content_range().contains_inclusive(offset) { Part::Content } else { Part::Markup }
}
