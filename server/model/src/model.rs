//! The model of a file: its document, and the indices that make every question about it a look-up.

use std::hash::BuildHasher;
use std::sync::Arc;

use bpmn_syntax::{Document, ElementId, NamespaceId, TextEdit, TextSize, XmlElement, json};
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxBuildHasher;

use crate::flow::FlowGraph;
use crate::groups::Groups;
use crate::memo::Memo;
use crate::reference::References;
use crate::{Element, Format, Kind, Namespace, Typed};

pub struct Model {
    pub(crate) elements: Elements,
    pub(crate) references: References,
    pub(crate) graph: FlowGraph,
    pub(crate) memo: Memo,
    format: Format,
}

/// What is known of each element by itself, before references are followed.
pub(crate) struct Elements {
    pub(crate) document: Document,
    pub(crate) kinds: Vec<Kind>,
    /// Whether each element lies where the schema checks nothing, such as in `extensionElements`.
    pub(crate) is_foreign: Vec<bool>,
    namespaces: Vec<Namespace>,
    by_kind: Groups<ElementId>,
    by_id: HashTable<(u64, ElementId)>,
    duplicates: Vec<ElementId>,
}

impl Model {
    pub fn parse(text: impl Into<Arc<str>>) -> Self {
        Self::parse_as(Format::Bpmn, text)
    }

    /// A file of any format has a model, so that findings, suppressions and fixes work alike for all. The elements of
    /// DMN are of [`Kind::Unknown`], and JSON has none.
    pub fn parse_as(format: Format, text: impl Into<Arc<str>>) -> Self {
        Self::of(format, if format.is_xml() { Document::parse(text) } else { Document::unparsed(text) })
    }

    /// The model of the text after `edits`. See [`Document::edited`].
    pub fn edited(&self, edits: &[TextEdit]) -> Self {
        Self::of(self.format, self.document().edited(edits))
    }

    fn of(format: Format, document: Document) -> Self {
        let elements = Elements::new(document);
        let references = References::new(&elements);
        let graph = FlowGraph::new(&elements, &references);
        Self { elements, references, graph, memo: Memo::default(), format }
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// The text as JSON, for a format that is JSON.
    pub fn json(&self) -> &json::Parsed {
        self.derived(|| json::parse(self.text()))
    }

    pub fn document(&self) -> &Document {
        &self.elements.document
    }

    pub fn text(&self) -> &str {
        self.document().text()
    }

    /// # Panics
    /// If `key` comes from another model.
    #[inline]
    pub fn element(&self, key: ElementId) -> Element<'_> {
        Element::new(self, key)
    }

    /// The root element, whatever it is.
    pub fn root(&self) -> Option<Element<'_>> {
        self.document().root().map(|root| self.element(root.id()))
    }

    /// The root element, if this is a BPMN file.
    pub fn definitions(&self) -> Option<Element<'_>> {
        self.root().filter(|root| root.kind() == Kind::Definitions && self.format == Format::Bpmn)
    }

    /// The namespace under which other files import this one.
    pub fn target_namespace(&self) -> Option<&str> {
        self.definitions()?.value("targetNamespace")
    }

    /// Every XML element, in document order.
    pub fn elements(&self) -> impl ExactSizeIterator<Item = Element<'_>> + Clone {
        self.document().elements().map(|xml| self.element(xml.id()))
    }

    /// The elements of `kind`, or of a kind that extends it, in document order. BPMN elements inside vendor content
    /// are left out.
    pub fn all(&self, kind: Kind) -> impl ExactSizeIterator<Item = Element<'_>> + DoubleEndedIterator + Clone {
        self.elements.of_kind(kind).iter().map(|&key| self.element(key))
    }

    /// [`Self::all`], as typed handles.
    pub fn typed<'m, T: Typed<'m>>(&'m self) -> impl ExactSizeIterator<Item = T> + DoubleEndedIterator + Clone {
        self.all(T::KIND).map(T::wrap)
    }

    /// The first BPMN or DI element with this id. Ids inside vendor content do not count.
    pub fn by_id(&self, id: &str) -> Option<Element<'_>> {
        self.elements.find(id).map(|key| self.element(key))
    }

    /// Those of `base`, `base_2`, `base_3` and so on, without end, that no element has as its id.
    pub fn free_ids<'a>(&'a self, base: &'a str) -> impl Iterator<Item = String> + 'a {
        let numbered = (2_usize..).map(move |number| format!("{base}_{number}"));
        std::iter::once(base.to_owned()).chain(numbered).filter(|id| self.by_id(id).is_none())
    }

    /// The elements whose id an earlier one has taken.
    pub fn duplicates(&self) -> impl Iterator<Item = Element<'_>> {
        self.elements.duplicates.iter().map(|&key| self.element(key))
    }

    /// The innermost element whose text holds `offset`.
    pub fn element_at(&self, offset: TextSize) -> Option<Element<'_>> {
        self.document().element_at(offset).map(|xml| self.element(xml.id()))
    }

    /// Whether the file declares `namespace` anywhere.
    pub fn declares(&self, namespace: Namespace) -> bool {
        self.elements.namespaces.contains(&namespace)
    }
}

impl Elements {
    fn new(document: Document) -> Self {
        let namespaces: Vec<_> =
            document.namespaces().enumerate().map(|(index, uri)| Namespace::of(index, uri)).collect();
        let count = document.elements().len();
        let (mut kinds, mut is_foreign) = (Vec::<Kind>::with_capacity(count), Vec::<bool>::with_capacity(count));
        let (mut by_id, mut duplicates) = (HashTable::with_capacity(count / 2), Vec::new());
        let mut listed = Vec::with_capacity(count * 3);
        for xml in document.elements() {
            let kind = Kind::of(namespaces[xml.namespace().index()], xml.local_name());
            let parent = xml.parent().map(|parent| parent.id().index());
            let foreign = parent.is_some_and(|parent| is_foreign[parent] || kinds[parent].holds_anything());
            kinds.push(kind);
            is_foreign.push(foreign);
            if !foreign || !kind.namespace().is_standard() {
                listed.extend(kind.ancestry().map(|ancestor| (ancestor as usize, xml.id())));
            }
            // An unknown element keeps its id, so that one misspelled tag does not break every reference to it.
            if !foreign && let Some(id) = id_of(xml) {
                let hash = FxBuildHasher.hash_one(id);
                let is_same = |&(other, key): &(u64, _)| other == hash && id_of(document.element(key)) == Some(id);
                match by_id.entry(hash, is_same, |&(hash, _)| hash) {
                    Entry::Occupied(_) => duplicates.push(xml.id()),
                    Entry::Vacant(vacant) => drop(vacant.insert((hash, xml.id()))),
                }
            }
        }
        let by_kind = Groups::new(Kind::COUNT, listed.iter().copied());
        Self { document, kinds, is_foreign, namespaces, by_kind, by_id, duplicates }
    }

    pub(crate) fn of_kind(&self, kind: Kind) -> &[ElementId] {
        &self.by_kind[kind as usize]
    }

    pub(crate) fn find(&self, id: &str) -> Option<ElementId> {
        let hash = FxBuildHasher.hash_one(id);
        let is_same = |&(other, key): &(u64, _)| other == hash && id_of(self.document.element(key)) == Some(id);
        self.by_id.find(hash, is_same).map(|&(_, key)| key)
    }

    #[inline]
    pub(crate) fn namespace(&self, id: NamespaceId) -> Namespace {
        self.namespaces[id.index()]
    }
}

#[inline]
pub(crate) fn id_of(xml: XmlElement<'_>) -> Option<&str> {
    xml.attribute("id").map(|id| id.value().trimmed()).filter(|id| !id.is_empty())
}
