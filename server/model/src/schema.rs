//! The schema as data: every element, its attributes, the order of its children and what its references point at.
//!
//! Validation, completion, hover, rename and the writer all read this one table.

#[macro_use]
mod notation;
mod attribute_notes;
mod table;
mod vendor_attributes;

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use crate::Namespace;
pub use table::Kind;
use table::TABLE;
pub use vendor_attributes::{VENDOR_ATTRIBUTES, VendorAttributes};

/// What an attribute, or an element's text, may hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ValueType {
    String,
    Id,
    Boolean,
    Integer,
    Number,
    OneOf(&'static [&'static str]),
    /// Any text, though these are the values that mean something.
    Usually(&'static [&'static str]),
    /// The id of an element of this file.
    IdRef(Kind),
    /// The id of an element, which with a prefix may live in an imported file.
    QName(Kind),
    /// A qualified name of something that is not a BPMN element, such as a data type.
    TypeName,
    /// A name that may be the id of an element here, or mean something outside the file.
    Key(Kind),
}

#[derive(Debug, PartialEq, Eq)]
pub struct AttributeSpec {
    pub name: &'static str,
    pub value_type: ValueType,
    pub is_required: bool,
}

/// A place in the sequence of an element's children.
#[derive(Debug, PartialEq, Eq)]
pub struct Slot {
    pub kind: Kind,
    pub min: usize,
    pub max: usize,
}

/// A row of the table.
struct Row {
    kind: Kind,
    name: &'static str,
    namespace: Namespace,
    /// Empty for a kind that only others extend.
    tag: &'static str,
    documentation: &'static str,
    base: Option<Kind>,
    /// Whether it may stand where its base may.
    substitutes: bool,
    text: Option<ValueType>,
    hosts: &'static [Kind],
    attributes: &'static [AttributeSpec],
    children: &'static [Slot],
}

/// A row with all that it inherits.
struct Resolved {
    attributes: Vec<&'static AttributeSpec>,
    references: Vec<&'static AttributeSpec>,
    slots: Vec<&'static Slot>,
    text: Option<ValueType>,
    words: OnceLock<String>,
}

/// A file has few of the kinds, so each is worked out when it is first met.
static RESOLVED: [OnceLock<Resolved>; Kind::COUNT] = [const { OnceLock::new() }; _];

static BY_TAG: LazyLock<FxHashMap<(Namespace, &str), Kind>> = LazyLock::new(|| {
    TABLE.iter().filter(|row| !row.tag.is_empty()).map(|row| ((row.namespace, row.tag), row.kind)).collect()
});

/// For each kind, a bit for itself and each kind that it extends.
static ANCESTRY: [[u64; Kind::COUNT.div_ceil(64)]; Kind::COUNT] = {
    let mut bits = [[0; Kind::COUNT.div_ceil(64)]; Kind::COUNT];
    let mut index = 0;
    while index < Kind::COUNT {
        let mut ancestor = Some(TABLE[index].kind);
        while let Some(kind) = ancestor {
            bits[index][kind as usize / 64] |= 1 << (kind as usize % 64);
            ancestor = TABLE[kind as usize].base;
        }
        index += 1;
    }
    bits
};

impl Kind {
    /// The kind of an element of this name, or [`Kind::Unknown`].
    pub fn of(namespace: Namespace, local_name: &str) -> Self {
        let by_tag: &FxHashMap<(Namespace, &str), Kind> = &BY_TAG;
        let of = |namespace| by_tag.get(&(namespace, local_name)).copied();
        // Camunda 7 and Flowable both come from Activiti, and each has kept other elements of it.
        let flowables = || of(Namespace::Flowable).filter(|_| namespace == Namespace::Activiti);
        of(namespace.vocabulary()).or_else(flowables).unwrap_or(Self::Unknown)
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        TABLE.iter().map(|row| row.kind)
    }

    /// Whether this is `other` or extends it.
    #[inline]
    pub fn is(self, other: Self) -> bool {
        ANCESTRY[self as usize][other as usize / 64] & (1 << (other as usize % 64)) != 0
    }

    /// This kind and those that it extends, nearest first.
    pub fn ancestry(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(Some(self), |kind| kind.row().base)
    }

    pub fn namespace(self) -> Namespace {
        self.row().namespace
    }

    /// The element's name without a prefix; empty for an abstract kind.
    pub fn tag(self) -> &'static str {
        self.row().tag
    }

    pub fn is_abstract(self) -> bool {
        self.tag().is_empty()
    }

    /// The name that element templates and bpmnlint's settings use for a kind of BPMN, such as `bpmn:UserTask`.
    pub fn type_name(self) -> String {
        format!("bpmn:{}", self.row().name)
    }

    /// The reverse of [`Self::type_name`].
    pub fn with_type_name(name: &str) -> Option<Self> {
        let name = name.strip_prefix("bpmn:")?;
        Self::all().find(|kind| kind.namespace() == Namespace::Bpmn && kind.row().name == name)
    }

    /// The kind in plain words and lower case, such as "service task".
    pub fn words(self) -> String {
        self.resolved().words.get_or_init(|| self.spell_words()).clone()
    }

    fn spell_words(self) -> String {
        let name = match self {
            Self::Participant => return "pool".to_owned(),
            Self::BaseElement | Self::Unknown => return "element".to_owned(),
            Self::FlowableEventType => return "registry event definition".to_owned(),
            _ => self.row().name,
        };
        let mut words = String::new();
        for letter in
            name.trim_start_matches("Camunda").trim_start_matches("Zeebe").trim_start_matches("Flowable").chars()
        {
            if letter.is_uppercase() && !words.is_empty() {
                words.push(' ');
            }
            words.push(letter.to_ascii_lowercase());
        }
        words
            .replace("sub ", "sub-")
            .replace("event based", "event-based")
            .replace("multi ", "multi-")
            .replace("ad hoc", "ad-hoc")
    }

    /// What the element is for, in a sentence or two; empty where its name says it all.
    pub fn documentation(self) -> &'static str {
        self.row().documentation.trim()
    }

    /// The attributes without a prefix, inherited ones first.
    pub fn attributes(self) -> &'static [&'static AttributeSpec] {
        &self.resolved().attributes
    }

    pub fn attribute(self, name: &str) -> Option<&'static AttributeSpec> {
        self.attributes().iter().copied().find(|attribute| attribute.name == name)
    }

    /// The attributes that `namespace` adds to this kind.
    pub fn vendor_attributes(self, namespace: Namespace) -> impl Iterator<Item = &'static AttributeSpec> {
        VENDOR_ATTRIBUTES
            .iter()
            .filter(move |group| {
                group.namespace == namespace.vocabulary() && group.hosts.iter().any(|&host| self.is(host))
            })
            .flat_map(|group| group.attributes)
    }

    pub(crate) fn reference_attributes(self) -> &'static [&'static AttributeSpec] {
        &self.resolved().references
    }

    /// The places for children, in the order that the schema demands.
    pub fn slots(self) -> &'static [&'static Slot] {
        &self.resolved().slots
    }

    /// The index in [`Self::slots`] of the place for `child`.
    pub fn slot_for(self, child: Self) -> Option<usize> {
        self.slots().iter().position(|slot| slot.accepts(child))
    }

    /// The type of the element's text, if it may have any.
    pub fn text_type(self) -> Option<ValueType> {
        self.resolved().text
    }

    /// Whether the schema lets it hold any element, unchecked.
    pub fn holds_anything(self) -> bool {
        matches!(self, Self::ExtensionElements | Self::DiExtension | Self::Documentation | Self::Script | Self::Text)
    }

    /// For a vendor's element, the kinds in whose `extensionElements` it belongs.
    pub fn hosts(self) -> &'static [Self] {
        self.row().hosts
    }

    /// Whether an engine reads several extension elements of this kind on one host.
    pub fn is_repeatable(self) -> bool {
        use Kind::*;
        #[rustfmt::skip]
        let repeatable = [
            ExecutionListener, TaskListener, InMapping, OutMapping, InjectedField, FormProperty, CamundaErrorEventDefinition,
            CamundaPotentialStarter, ZeebeUserTaskForm, FlowablePotentialStarter, FlowableEventListener, FlowableMapException,
            FlowableParameter, FlowableCorrelation, FlowableVariableAggregation, FlowableCustomResource, FlowableLocalization,
        ];
        repeatable.into_iter().any(|kind| self.is(kind))
    }

    #[inline]
    fn resolved(self) -> &'static Resolved {
        RESOLVED[self as usize].get_or_init(|| Resolved::new(self))
    }

    fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}

impl Slot {
    #[inline]
    pub fn accepts(&self, kind: Kind) -> bool {
        kind == self.kind || (kind.is(self.kind) && kind.row().substitutes)
    }
}

impl ValueType {
    /// The kind that a value of this type names, if it is a reference.
    pub fn target(self) -> Option<Kind> {
        match self {
            Self::IdRef(kind) | Self::QName(kind) | Self::Key(kind) => Some(kind),
            _ => None,
        }
    }
}

impl Resolved {
    fn new(kind: Kind) -> Self {
        let mut rows: Vec<_> = kind.ancestry().map(Kind::row).collect();
        rows.reverse();
        let attributes: Vec<_> = rows.iter().flat_map(|row| row.attributes).collect();
        Self {
            references: attributes
                .iter()
                .copied()
                .filter(|attribute| attribute.value_type.target().is_some())
                .collect(),
            attributes,
            slots: rows.iter().flat_map(|row| row.children).collect(),
            text: rows.iter().rev().find_map(|row| row.text),
            words: OnceLock::new(),
        }
    }
}
