//! References by id, in both directions. The schema table says which attributes and elements hold one.

use bpmn_syntax::{ElementId, TextRange, Value, XmlElement};

use crate::groups::Groups;
use crate::model::Elements;
use crate::schema::{AttributeSpec, ValueType};
use crate::{Element, Kind, Model};

pub(crate) struct References {
    /// In document order.
    all: Vec<ReferenceData>,
    /// Where each element's own references start in `all`.
    starts: Vec<u32>,
    by_target: Groups<u32>,
}

pub(crate) struct ReferenceData {
    holder: ElementId,
    /// None where the reference is the holder's text.
    attribute: Option<&'static AttributeSpec>,
    target: Option<ElementId>,
}

impl References {
    pub(crate) fn new(elements: &Elements) -> Self {
        let (mut all, mut starts) =
            (Vec::with_capacity(elements.kinds.len()), Vec::with_capacity(elements.kinds.len() + 1));
        for (xml, &kind) in elements.document.elements().zip(&elements.kinds) {
            starts.push(all.len() as u32);
            let mut add = |attribute, value_type, value: Value<'_>| {
                all.push(ReferenceData {
                    holder: xml.id(),
                    attribute,
                    target: resolve(elements, xml, value_type, value.trimmed()),
                });
            };
            for &spec in kind.reference_attributes() {
                if let Some(attribute) = xml.attribute(spec.name) {
                    add(Some(spec), spec.value_type, attribute.value());
                }
            }
            if let Some(value_type) = kind.text_type().filter(|value_type| value_type.target().is_some()) {
                add(None, value_type, xml.text());
            }
        }
        starts.push(all.len() as u32);
        let resolved = all.iter().zip(0..).filter_map(|(reference, index)| Some((reference.target?.index(), index)));
        Self { by_target: Groups::new(elements.kinds.len(), resolved), all, starts }
    }

    #[inline]
    fn held_by(&self, holder: ElementId) -> &[ReferenceData] {
        &self.all[self.starts[holder.index()] as usize..self.starts[holder.index() + 1] as usize]
    }

    #[inline]
    pub(crate) fn target(&self, holder: ElementId, attribute: &str) -> Option<ElementId> {
        self.held_by(holder)
            .iter()
            .find(|reference| reference.attribute.is_some_and(|spec| spec.name == attribute))?
            .target
    }
}

fn resolve(elements: &Elements, holder: XmlElement<'_>, value_type: ValueType, name: &str) -> Option<ElementId> {
    let found = elements.find(name).or_else(|| match name.split_once(':') {
        Some((prefix, id)) if !matches!(value_type, ValueType::IdRef(_)) && !is_imported(elements, holder, prefix) => {
            elements.find(id)
        }
        _ => None,
    })?;
    // A key is free text, so it only counts if it names the right kind of thing.
    match value_type {
        ValueType::Key(kind) => elements.kinds[found.index()].is(kind).then_some(found),
        _ => Some(found),
    }
}

/// Exporters put all sorts of prefixes on local references, so only an `import` makes one point elsewhere.
fn is_imported(elements: &Elements, holder: XmlElement<'_>, prefix: &str) -> bool {
    let value =
        |key: &ElementId, name| elements.document.element(*key).attribute(name).map(|found| found.value().as_str());
    let imports = elements.of_kind(Kind::Import);
    let uri = imports.first().and_then(|_| holder.uri_of_prefix(prefix));
    uri.is_some()
        && imports.iter().any(|import| value(import, "namespace") == uri)
        && elements.of_kind(Kind::Definitions).iter().all(|root| value(root, "targetNamespace") != uri)
}

/// One place that names an id.
#[derive(Clone, Copy)]
pub struct Reference<'m> {
    model: &'m Model,
    data: &'m ReferenceData,
}

impl<'m> Reference<'m> {
    /// The element whose attribute or text it is.
    #[inline]
    pub fn holder(self) -> Element<'m> {
        self.model.element(self.data.holder)
    }

    /// The element that refers: the holder of an attribute, or the parent of an element such as `incoming`.
    pub fn owner(self) -> Element<'m> {
        self.holder().parent().filter(|_| self.data.attribute.is_none()).unwrap_or(self.holder())
    }

    /// The name of the attribute, unless the reference is the holder's text.
    pub fn attribute_name(self) -> Option<&'static str> {
        self.data.attribute.map(|spec| spec.name)
    }

    /// The name of the attribute or element, such as `targetRef` or `incoming`.
    #[inline]
    pub fn role(self) -> &'static str {
        self.attribute_name().unwrap_or_else(|| self.holder().kind().tag())
    }

    pub fn value_type(self) -> ValueType {
        self.data
            .attribute
            .map(|spec| spec.value_type)
            .or(self.holder().kind().text_type())
            .unwrap_or(ValueType::String)
    }

    /// The kind of element that it should name.
    pub fn expected(self) -> Kind {
        self.value_type().target().unwrap_or(Kind::BaseElement)
    }

    pub fn value(self) -> Value<'m> {
        let attribute = self.attribute_name().and_then(|name| self.holder().attribute(name));
        attribute.map_or(self.holder().text(), |attribute| attribute.value())
    }

    /// The id that it names, without a QName's prefix.
    pub fn id(self) -> &'m str {
        let name = self.value().trimmed();
        let is_whole =
            matches!(self.value_type(), ValueType::IdRef(_)) || self.target().and_then(Element::id) == Some(name);
        name.split_once(':').filter(|_| !is_whole).map_or(name, |(_, id)| id)
    }

    /// Where [`Self::id`] is written.
    pub fn range(self) -> TextRange {
        self.value().range_of(self.id())
    }

    /// The element with that id, of whatever kind.
    #[inline]
    pub fn target(self) -> Option<Element<'m>> {
        self.data.target.map(|key| self.model.element(key))
    }

    /// Whether it points into an imported file.
    pub fn is_imported(self) -> bool {
        let prefix = self.value().trimmed().split_once(':').map(|(prefix, _)| prefix);
        prefix.is_some_and(|prefix| is_imported(&self.model.elements, self.holder().xml(), prefix))
    }
}

impl Model {
    /// Every reference, resolved or not, in document order.
    pub fn references(&self) -> impl ExactSizeIterator<Item = Reference<'_>> + Clone {
        self.references.all.iter().map(|data| Reference { model: self, data })
    }
}

impl<'m> Element<'m> {
    /// The element that the attribute of this name refers to.
    #[inline]
    pub fn target(self, attribute: &str) -> Option<Self> {
        self.model().references.target(self.key(), attribute).map(|key| self.model().element(key))
    }

    /// The elements that its children of `kind` refer to, such as a lane's [`Kind::FlowNodeRef`]s.
    pub fn targets(self, kind: Kind) -> impl Iterator<Item = Self> + Clone {
        self.children_of(kind).flat_map(Self::references).filter_map(Reference::target)
    }

    /// The references in its own attributes and text.
    pub fn references(self) -> impl Iterator<Item = Reference<'m>> + Clone {
        let model = self.model();
        model.references.held_by(self.key()).iter().map(move |data| Reference { model, data })
    }

    /// The references to this element, in document order.
    #[inline]
    pub fn referrers(self) -> impl ExactSizeIterator<Item = Reference<'m>> + DoubleEndedIterator + Clone {
        let model = self.model();
        let indices = &model.references.by_target[self.key().index()];
        indices.iter().map(move |&index| Reference { model, data: &model.references.all[index as usize] })
    }

    /// The elements that name this one as their `role`, such as `attachedToRef` or `flowNodeRef`.
    pub fn referrers_as(self, role: &'static str) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.referrers().filter(move |reference| reference.role() == role).map(Reference::owner)
    }
}
