//! The lossless rowan tree: a [`Document`] with every byte as a token.

use rowan::GreenNodeBuilder;

use crate::{Document, LeafKind, TextRange, TextSize, XmlAttribute, XmlElement, is_space};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u16)]
pub enum SyntaxKind {
    Document,
    Element,
    StartTag,
    EndTag,
    Attribute,

    /// `<` or `</`.
    TagOpener,
    /// `>` or `/>`.
    TagCloser,
    Name,
    Equals,
    Quote,
    AttributeValue,
    Whitespace,
    /// Character data, without the white space around it.
    Text,
    Comment,
    CData,
    Instruction,
    Doctype,
    Error,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Xml {}

pub type SyntaxNode = rowan::SyntaxNode<Xml>;

impl rowan::Language for Xml {
    type Kind = SyntaxKind;

    fn kind_from_raw(raw: rowan::SyntaxKind) -> SyntaxKind {
        use SyntaxKind::*;
        #[rustfmt::skip]
        const KINDS: [SyntaxKind; Error as usize + 1] = [
            Document, Element, StartTag, EndTag, Attribute, TagOpener, TagCloser, Name, Equals, Quote, AttributeValue,
            Whitespace, Text, Comment, CData, Instruction, Doctype, Error,
        ];
        KINDS[usize::from(raw.0)]
    }

    fn kind_to_raw(kind: SyntaxKind) -> rowan::SyntaxKind {
        rowan::SyntaxKind(kind as u16)
    }
}

pub(crate) fn build(document: &Document) -> SyntaxNode {
    let mut builder = Builder { document, green: GreenNodeBuilder::new(), at: 0.into() };
    builder.node(SyntaxKind::Document, |builder| builder.content(document.top_level(), TextSize::of(document.text())));
    SyntaxNode::new_root(builder.green.finish())
}

/// Each token runs from where the last one ended, so no byte can be lost.
struct Builder<'d> {
    document: &'d Document,
    green: GreenNodeBuilder<'static>,
    at: TextSize,
}

impl<'d> Builder<'d> {
    fn content(&mut self, children: impl Iterator<Item = XmlElement<'d>>, end: TextSize) {
        for child in children {
            self.text_and_leaves(child.range().start());
            self.node(SyntaxKind::Element, |builder| builder.element(child));
        }
        self.text_and_leaves(end);
    }

    fn text_and_leaves(&mut self, end: TextSize) {
        for leaf in self.document.leaves_in(TextRange::new(self.at, end)) {
            self.padded(SyntaxKind::Text, leaf.range.start());
            let kind = match leaf.kind {
                LeafKind::Comment => SyntaxKind::Comment,
                LeafKind::CData => SyntaxKind::CData,
                LeafKind::Instruction => SyntaxKind::Instruction,
                LeafKind::Doctype => SyntaxKind::Doctype,
                LeafKind::StrayEndTag => SyntaxKind::Error,
            };
            self.token(kind, leaf.range.end());
        }
        self.padded(SyntaxKind::Text, end);
    }

    fn element(&mut self, element: XmlElement<'d>) {
        self.node(SyntaxKind::StartTag, |builder| {
            builder.token(SyntaxKind::TagOpener, element.name_range().start());
            builder.token(SyntaxKind::Name, element.name_range().end());
            for attribute in element.attributes() {
                builder.padded(SyntaxKind::Error, attribute.range().start());
                builder.node(SyntaxKind::Attribute, |builder| builder.attribute(attribute));
            }
            builder.rest_of_tag(element.start_tag_range().end());
        });
        self.content(element.children(), element.content_range().end());
        let Some(end_tag) = element.end_tag_range() else { return };
        self.node(SyntaxKind::EndTag, |builder| {
            builder.token(SyntaxKind::TagOpener, end_tag.start() + TextSize::of("</"));
            let name = builder.up_to(end_tag.end()).split(|c| c == '>' || is_space(c)).next().unwrap_or_default();
            builder.token(SyntaxKind::Name, builder.at + TextSize::of(name));
            builder.rest_of_tag(end_tag.end());
        });
    }

    fn attribute(&mut self, attribute: XmlAttribute<'d>) {
        let value = attribute.value().range();
        self.token(SyntaxKind::Name, attribute.name_range().end());
        let is_quoted = self.up_to(value.start()).ends_with(['"', '\'']);
        self.padded(SyntaxKind::Equals, value.start() - TextSize::new(is_quoted.into()));
        self.token(SyntaxKind::Quote, value.start());
        self.token(SyntaxKind::AttributeValue, value.end());
        self.token(SyntaxKind::Quote, attribute.range().end());
    }

    fn rest_of_tag(&mut self, end: TextSize) {
        let closer = ["/>", ">"].into_iter().find(|closer| self.up_to(end).ends_with(closer)).unwrap_or_default();
        self.padded(SyntaxKind::Error, end - TextSize::of(closer));
        self.token(SyntaxKind::TagCloser, end);
    }

    /// A token, with the white space on either side as tokens of their own.
    fn padded(&mut self, kind: SyntaxKind, end: TextSize) {
        let trimmed = self.up_to(end).trim_start_matches(is_space);
        self.token(SyntaxKind::Whitespace, end - TextSize::of(trimmed));
        self.token(kind, self.at + TextSize::of(trimmed.trim_end_matches(is_space)));
        self.token(SyntaxKind::Whitespace, end);
    }

    fn token(&mut self, kind: SyntaxKind, end: TextSize) {
        if self.at < end {
            self.green.token(rowan::SyntaxKind(kind as u16), self.up_to(end));
            self.at = end;
        }
    }

    fn node(&mut self, kind: SyntaxKind, fill: impl FnOnce(&mut Self)) {
        self.green.start_node(rowan::SyntaxKind(kind as u16));
        fill(self);
        self.green.finish_node();
    }

    fn up_to(&self, end: TextSize) -> &'d str {
        &self.document.text()[TextRange::new(self.at, end)]
    }
}
