//! The handle to any element, and to its attributes.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use bpmn_syntax::{ElementId, TextRange, Value, XmlAttribute, XmlElement};

use crate::model::id_of;
use crate::{Kind, Model, Namespace, Typed};

/// An element of a [`Model`]. Elements of one model compare by identity, in document order.
#[derive(Clone, Copy)]
pub struct Element<'m> {
    model: &'m Model,
    key: ElementId,
}

impl<'m> Element<'m> {
    #[inline]
    pub(crate) fn new(model: &'m Model, key: ElementId) -> Self {
        Self { model, key }
    }

    #[inline]
    pub fn model(self) -> &'m Model {
        self.model
    }

    /// What names this element within its model, whether or not it has an id.
    #[inline]
    pub fn key(self) -> ElementId {
        self.key
    }

    /// The element as it is written.
    #[inline]
    pub fn xml(self) -> XmlElement<'m> {
        self.model.document().element(self.key)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.model.elements.kinds[self.key.index()]
    }

    /// Whether it is of `kind`, or of a kind that extends it.
    #[inline]
    pub fn is(self, kind: Kind) -> bool {
        self.kind().is(kind)
    }

    #[inline]
    pub fn cast<T: Typed<'m>>(self) -> Option<T> {
        self.is(T::KIND).then(|| T::wrap(self))
    }

    pub fn namespace(self) -> Namespace {
        self.model.elements.namespace(self.xml().namespace())
    }

    /// Whether it lies where the schema checks nothing, such as in `extensionElements`.
    pub fn is_foreign(self) -> bool {
        self.model.elements.is_foreign[self.key.index()]
    }

    pub fn range(self) -> TextRange {
        self.xml().range()
    }

    /// The name in the start tag: the place for a finding about the element as a whole.
    pub fn tag_range(self) -> TextRange {
        self.xml().name_range()
    }

    #[inline]
    pub fn id(self) -> Option<&'m str> {
        id_of(self.xml())
    }

    /// The `name` attribute, unless it is blank.
    pub fn name(self) -> Option<&'m str> {
        self.value("name").filter(|name| !name.trim().is_empty())
    }

    /// The text that a diagram shows: the name, an annotation's text, or a group's category value.
    pub fn label(self) -> Option<&'m str> {
        let label = match self.kind() {
            Kind::TextAnnotation => self.child(Kind::Text)?.text().as_str(),
            Kind::Group => self.target("categoryValueRef")?.value("value")?,
            _ => self.value("name")?,
        };
        Some(label).filter(|label| !label.trim().is_empty())
    }

    /// All attributes as written, without namespace declarations.
    pub fn attributes(self) -> impl Iterator<Item = Attribute<'m>> + Clone {
        let all = self.xml().attributes().map(move |xml| Attribute { model: self.model, xml });
        all.filter(|attribute| attribute.namespace() != Namespace::Xmlns)
    }

    /// The attribute of this name without a prefix.
    #[inline]
    pub fn attribute(self, name: &str) -> Option<Attribute<'m>> {
        self.xml().attribute(name).map(|xml| Attribute { model: self.model, xml })
    }

    /// The attribute of this name in `namespace`. Asked for Camunda's, it reads as those engines do: Operaton's name
    /// first, then Camunda's, then Activiti's. Asked for Flowable's, it goes on to Activiti's and Camunda's.
    pub fn vendor_attribute(self, namespace: Namespace, name: &str) -> Option<Attribute<'m>> {
        let rank = |attribute: Attribute<'_>| namespace.with_kin().iter().position(|&it| it == attribute.namespace());
        let named = self.attributes().filter(|attribute| attribute.local_name() == name);
        named.filter_map(|attribute| Some((rank(attribute)?, attribute))).min_by_key(|it| it.0).map(|it| it.1)
    }

    /// The value of the attribute of this name without a prefix.
    #[inline]
    pub fn value(self, name: &str) -> Option<&'m str> {
        self.attribute(name).map(Attribute::as_str)
    }

    /// A boolean attribute, if it is there and valid.
    pub fn flag(self, name: &str) -> Option<bool> {
        self.attribute(name)?.as_bool()
    }

    /// A numeric attribute, if it is there and valid. It need not be finite.
    #[inline(always)]
    pub fn number(self, name: &str) -> Option<f64> {
        let text = self.xml().attribute(name)?.value().trimmed();
        // Most are coordinates, and whole numbers are read in a fraction of the time.
        text.parse::<u32>().map(f64::from).or_else(|_| text.parse()).ok()
    }

    /// The character data directly inside.
    pub fn text(self) -> Value<'m> {
        self.xml().text()
    }

    #[inline]
    pub fn parent(self) -> Option<Self> {
        self.xml().parent().map(|parent| self.model.element(parent.id()))
    }

    /// The elements around this one, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.parent(), |element| element.parent())
    }

    #[inline]
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        self.xml().children().map(move |child| self.model.element(child.id()))
    }

    pub fn children_of(self, kind: Kind) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.is(kind))
    }

    pub fn child(self, kind: Kind) -> Option<Self> {
        self.children_of(kind).next()
    }

    /// Everything inside, in document order, without this element.
    pub fn descendants(self) -> impl Iterator<Item = Self> + Clone {
        self.xml().descendants().map(move |inner| self.model.element(inner.id()))
    }

    /// Whether `other` lies inside this element, at any depth.
    pub fn contains(self, other: Self) -> bool {
        self.xml().contains(other.xml())
    }

    /// The children of its `extensionElements`.
    pub fn extensions(self) -> impl Iterator<Item = Self> + Clone {
        self.child(Kind::ExtensionElements).into_iter().flat_map(Self::children)
    }

    pub fn extension(self, kind: Kind) -> Option<Self> {
        self.extensions().find(|extension| extension.is(kind))
    }

    /// The element in whose `extensionElements` this one stands.
    pub fn extension_host(self) -> Option<Self> {
        self.parent().filter(|parent| parent.is(Kind::ExtensionElements))?.parent()
    }

    /// The node, flow or root element that it is or belongs to, else itself. That is what a message should name.
    pub fn owner(self) -> Self {
        let is_owner = |element: &Self| {
            element.is(Kind::FlowElement) || (element.is(Kind::RootElement) && !element.is(Kind::EventDefinition))
        };
        std::iter::once(self).chain(self.ancestors()).find(is_owner).unwrap_or(self)
    }

    /// The process, sub-process or choreography that it lies directly in.
    pub fn scope(self) -> Option<Self> {
        const SCOPES: [Kind; 4] = [Kind::Process, Kind::SubProcess, Kind::Choreography, Kind::SubChoreography];
        self.ancestors().find(|ancestor| SCOPES.iter().any(|&scope| ancestor.is(scope)))
    }

    /// The process that it is, or lies in.
    pub fn process(self) -> Option<Self> {
        std::iter::once(self).chain(self.ancestors()).find(|element| element.kind() == Kind::Process)
    }

    /// Whether it is, or lies in, a process that an engine would deploy. For Flowable, that need not be said.
    pub fn is_executable(self) -> bool {
        let is_default = || self.model.declares(Namespace::Flowable) || self.model.is_activitis();
        self.process().is_some_and(|process| process.flag("isExecutable").unwrap_or_else(is_default))
    }
}

impl PartialEq for Element<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Element<'_> {}

impl PartialOrd for Element<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Element<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.key.cmp(&other.key)
    }
}

impl Hash for Element<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key.hash(state);
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({})", self.kind(), self.id().unwrap_or_default())
    }
}

#[derive(Clone, Copy)]
pub struct Attribute<'m> {
    model: &'m Model,
    xml: XmlAttribute<'m>,
}

impl<'m> Attribute<'m> {
    #[inline]
    pub fn namespace(self) -> Namespace {
        self.model.elements.namespace(self.xml.namespace())
    }

    #[inline]
    pub fn as_str(self) -> &'m str {
        self.xml.value().as_str()
    }

    /// The value as XML Schema reads a boolean.
    pub fn as_bool(self) -> Option<bool> {
        match self.xml.value().trimmed() {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        }
    }
}

impl<'m> std::ops::Deref for Attribute<'m> {
    type Target = XmlAttribute<'m>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.xml
    }
}
