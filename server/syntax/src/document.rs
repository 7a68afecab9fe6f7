//! A parsed file: its elements and attributes in flat arrays, in document order, and handles to read them.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::lexer::{Ending, StartTag};
use crate::value::{Meaning, Value};
use crate::{SyntaxError, SyntaxNode, TextEdit, TextRange, TextSize, apply_edits, parser, tree};

/// Any text, read as far as it is XML. Immutable, and cheap to share between threads.
pub struct Document {
    pub(crate) text: Arc<str>,
    pub(crate) elements: Vec<ElementData>,
    pub(crate) attributes: Vec<AttributeData>,
    pub(crate) leaves: Vec<Leaf>,
    pub(crate) namespaces: Vec<Box<str>>,
    /// The values that differ from their spelling, end to end.
    pub(crate) decoded: String,
    pub(crate) errors: Vec<SyntaxError>,
    is_xml: bool,
}

/// An element's place in document order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ElementId(u32);

/// A namespace URI, interned per document.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct NamespaceId(pub(crate) u32);

/// Markup that is not an element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Leaf {
    pub kind: LeafKind,
    pub range: TextRange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LeafKind {
    Comment,
    CData,
    Instruction,
    Doctype,
    StrayEndTag,
}

pub(crate) struct ElementData {
    pub(crate) start_tag: TextRange,
    /// Empty, at the element's end, where there is none.
    pub(crate) end_tag: TextRange,
    pub(crate) name: TextRange,
    pub(crate) local_start: TextSize,
    pub(crate) namespace: NamespaceId,
    pub(crate) parent: Option<ElementId>,
    /// The index after the last descendant.
    pub(crate) subtree_end: u32,
    pub(crate) attributes: Range<u32>,
    pub(crate) text: Meaning,
    pub(crate) has_text: bool,
    pub(crate) is_self_closing: bool,
    pub(crate) is_broken: bool,
}

pub(crate) struct AttributeData {
    pub(crate) name: TextRange,
    pub(crate) local_start: TextSize,
    pub(crate) namespace: NamespaceId,
    pub(crate) value: TextRange,
    pub(crate) end: TextSize,
    pub(crate) meaning: Meaning,
}

impl Document {
    pub fn parse(text: impl Into<Arc<str>>) -> Self {
        parser::parse(text.into())
    }

    /// A text that is not meant as XML. It has no elements and no errors, also after edits.
    pub fn unparsed(text: impl Into<Arc<str>>) -> Self {
        Self { is_xml: false, ..Self::empty(text.into()) }
    }

    /// What [`Self::parse`] gives for the text after `edits`, in less time.
    ///
    /// # Panics
    /// If the edits overlap or are not in the order of the text.
    pub fn edited(&self, edits: &[TextEdit]) -> Self {
        if self.is_xml { parser::parse_edited(self, edits) } else { Self::unparsed(apply_edits(&self.text, edits)) }
    }

    pub(crate) fn empty(text: Arc<str>) -> Self {
        let (elements, attributes, leaves, errors) = Default::default();
        Self {
            text,
            elements,
            attributes,
            leaves,
            errors,
            namespaces: Vec::new(),
            decoded: String::new(),
            is_xml: true,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn shared_text(&self) -> Arc<str> {
        Arc::clone(&self.text)
    }

    /// The faults, in the order of the text. The document is well-formed exactly if there are none.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    /// The limit at which reading stopped, if it did.
    pub fn exceeded_limit(&self) -> Option<&crate::Fault> {
        self.errors.iter().map(|error| &error.fault).find(|fault| fault.is_limit())
    }

    /// Builds the lossless tree, which has every byte as a token. It costs several times as much as parsing.
    pub fn tree(&self) -> SyntaxNode {
        tree::build(self)
    }

    /// The root element. Of several, in a broken file, it is the largest.
    pub fn root(&self) -> Option<XmlElement<'_>> {
        self.top_level().min_by_key(|element| std::cmp::Reverse(element.range().len()))
    }

    pub(crate) fn top_level(&self) -> impl Iterator<Item = XmlElement<'_>> {
        self.siblings(0..self.elements.len() as u32)
    }

    /// # Panics
    /// If `id` comes from another document.
    pub fn element(&self, id: ElementId) -> XmlElement<'_> {
        XmlElement { document: self, id }
    }

    /// All elements, in document order.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = XmlElement<'_>> + DoubleEndedIterator + Clone {
        (0..self.elements.len() as u32).map(|index| self.element(ElementId(index)))
    }

    /// The innermost element whose text holds `offset`.
    pub fn element_at(&self, offset: TextSize) -> Option<XmlElement<'_>> {
        let last_before =
            self.elements.partition_point(|element| element.start_tag.start() <= offset).checked_sub(1)?;
        let candidate = self.element(ElementId::new(last_before));
        std::iter::successors(Some(candidate), |element| element.parent())
            .find(|element| element.range().contains(offset))
    }

    /// Comments, CDATA sections and the like, in document order.
    pub fn leaves(&self) -> &[Leaf] {
        &self.leaves
    }

    /// The leaves that begin in `range`.
    pub fn leaves_in(&self, range: TextRange) -> &[Leaf] {
        let first_from = |offset: TextSize| self.leaves.partition_point(|leaf| leaf.range.start() < offset);
        &self.leaves[first_from(range.start())..first_from(range.end())]
    }

    /// Every namespace URI that the file declares, indexed by [`NamespaceId::index`].
    pub fn namespaces(&self) -> impl ExactSizeIterator<Item = &str> {
        self.namespaces.iter().map(|uri| &**uri)
    }

    /// The elements at one level, from the first of `indices`.
    fn siblings(&self, indices: Range<u32>) -> impl Iterator<Item = XmlElement<'_>> + Clone {
        let within = move |index: u32| (index < indices.end).then(|| self.element(ElementId(index)));
        std::iter::successors(within(indices.start), move |element| within(element.data().subtree_end))
    }
}

impl ElementId {
    pub(crate) fn new(index: usize) -> Self {
        Self(index as u32)
    }

    /// For tables with a row per element.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl NamespaceId {
    pub const NONE: Self = Self(0);
    /// The namespace of a name whose prefix is not declared.
    pub const UNBOUND: Self = Self(1);
    pub const XMLNS: Self = Self(2);
    pub const XML: Self = Self(3);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl ElementData {
    pub(crate) fn new(index: usize, tag: StartTag, parent: Option<ElementId>, attributes: Range<u32>) -> Self {
        Self {
            start_tag: tag.range,
            end_tag: TextRange::empty(tag.range.end()),
            name: tag.name,
            local_start: tag.name.start(),
            namespace: NamespaceId::NONE,
            parent,
            subtree_end: index as u32 + 1,
            attributes,
            text: Meaning::Spelled(TextRange::empty(tag.range.end())),
            has_text: false,
            is_self_closing: tag.ending == Ending::SelfClosing,
            is_broken: tag.is_broken,
        }
    }
}

impl AttributeData {
    /// Its namespace is yet to be resolved.
    pub(crate) fn new(name: TextRange, value: TextRange, end: TextSize, is_plain: bool) -> Self {
        let meaning = if is_plain { Meaning::Spelled(value) } else { Meaning::Decoded(TextRange::default()) };
        Self { name, local_start: name.start(), namespace: NamespaceId::UNBOUND, value, end, meaning }
    }
}

#[derive(Clone, Copy)]
pub struct XmlElement<'d> {
    pub(crate) document: &'d Document,
    id: ElementId,
}

impl<'d> XmlElement<'d> {
    #[inline]
    pub(crate) fn data(self) -> &'d ElementData {
        &self.document.elements[self.id.index()]
    }

    pub fn id(self) -> ElementId {
        self.id
    }

    /// The name as written, with its prefix.
    pub fn name(self) -> &'d str {
        &self.document.text[self.data().name]
    }

    #[inline]
    pub fn local_name(self) -> &'d str {
        &self.document.text[TextRange::new(self.data().local_start, self.data().name.end())]
    }

    pub fn prefix(self) -> Option<&'d str> {
        self.name().split_once(':').map(|(prefix, _)| prefix)
    }

    #[inline]
    pub fn namespace(self) -> NamespaceId {
        self.data().namespace
    }

    pub fn namespace_uri(self) -> &'d str {
        &self.document.namespaces[self.namespace().index()]
    }

    /// From the `<` of the start tag to the `>` of the end tag.
    pub fn range(self) -> TextRange {
        self.data().start_tag.cover(self.data().end_tag)
    }

    pub fn name_range(self) -> TextRange {
        self.data().name
    }

    pub fn start_tag_range(self) -> TextRange {
        self.data().start_tag
    }

    pub fn end_tag_range(self) -> Option<TextRange> {
        Some(self.data().end_tag).filter(|range| !range.is_empty())
    }

    /// What lies between the tags.
    pub fn content_range(self) -> TextRange {
        TextRange::new(self.data().start_tag.end(), self.data().end_tag.start())
    }

    pub fn is_self_closing(self) -> bool {
        self.data().is_self_closing
    }

    /// Whether the start tag has a syntax error, so that its name and attributes are a guess.
    pub fn is_broken(self) -> bool {
        self.data().is_broken
    }

    #[inline]
    pub fn parent(self) -> Option<Self> {
        self.data().parent.map(|parent| self.document.element(parent))
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.document.siblings(self.id.0 + 1..self.data().subtree_end)
    }

    /// Everything inside, in document order, without this element.
    pub fn descendants(self) -> impl ExactSizeIterator<Item = Self> + DoubleEndedIterator + Clone {
        (self.id.0 + 1..self.data().subtree_end).map(move |index| self.document.element(ElementId(index)))
    }

    /// Whether `other` lies inside this element, at any depth.
    pub fn contains(self, other: Self) -> bool {
        self.id < other.id && other.id.0 < self.data().subtree_end
    }

    /// All attributes as written, namespace declarations included.
    #[inline]
    pub fn attributes(self) -> impl ExactSizeIterator<Item = XmlAttribute<'d>> + DoubleEndedIterator + Clone {
        let Range { start, end } = self.data().attributes;
        let document = self.document;
        document.attributes[start as usize..end as usize].iter().map(move |data| XmlAttribute { document, data })
    }

    /// The attribute of this name without a prefix.
    // Where the name is a constant, comparing it then takes an instruction and not a call.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn attribute(self, name: &str) -> Option<XmlAttribute<'d>> {
        let text = self.document.text.as_bytes();
        self.attributes().find(|attribute| {
            let range = Range::<usize>::from(attribute.data.name);
            range.len() == name.len() && &text[range] == name.as_bytes()
        })
    }

    /// The character data directly inside, untrimmed. Mere white space between children counts as none.
    #[inline]
    pub fn text(self) -> Value<'d> {
        Value::of_content(self)
    }
}

impl fmt::Debug for XmlElement<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "<{}>@{:?}", self.name(), self.range())
    }
}

#[derive(Clone, Copy)]
pub struct XmlAttribute<'d> {
    pub(crate) document: &'d Document,
    pub(crate) data: &'d AttributeData,
}

impl<'d> XmlAttribute<'d> {
    /// The name as written, with its prefix.
    #[inline]
    pub fn name(self) -> &'d str {
        &self.document.text[self.data.name]
    }

    #[inline]
    pub fn local_name(self) -> &'d str {
        &self.document.text[TextRange::new(self.data.local_start, self.data.name.end())]
    }

    #[inline]
    pub fn namespace(self) -> NamespaceId {
        self.data.namespace
    }

    pub fn namespace_uri(self) -> &'d str {
        &self.document.namespaces[self.namespace().index()]
    }

    #[inline]
    pub fn value(self) -> Value<'d> {
        Value::of_attribute(self)
    }

    /// From the name to the closing quote.
    pub fn range(self) -> TextRange {
        TextRange::new(self.data.name.start(), self.data.end)
    }

    pub fn name_range(self) -> TextRange {
        self.data.name
    }

    /// The quote around the value.
    pub fn quote(self) -> char {
        if self.document.text[TextRange::up_to(self.data.value.start())].ends_with('\'') { '\'' } else { '"' }
    }
}
