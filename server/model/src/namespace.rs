//! The namespaces that BPMN files use.

use bpmn_syntax::NamespaceId;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Namespace {
    Bpmn,
    BpmnDi,
    Dc,
    Di,
    Xsi,
    Modeler,
    Camunda,
    Operaton,
    Activiti,
    Flowable,
    /// It marks a file as Fluxnova's, whose settings still have Camunda's names.
    Fluxnova,
    Drools,
    Zeebe,
    /// The colours of bpmn.io.
    Bioc,
    /// The colours of the BPMN interchange working group.
    Color,
    /// That of namespace declarations.
    Xmlns,
    /// That of an attribute without a prefix, or of an element outside any default namespace.
    None,
    /// That of a name whose prefix is not declared.
    Unbound,
    Other,
}

impl Namespace {
    /// Those that the writer may declare, each with its usual prefix.
    #[rustfmt::skip]
    pub const KNOWN: [Self; 14] = [
        Self::Bpmn, Self::BpmnDi, Self::Dc, Self::Di, Self::Xsi, Self::Modeler, Self::Camunda, Self::Operaton,
        Self::Activiti, Self::Flowable, Self::Drools, Self::Zeebe, Self::Bioc, Self::Color,
    ];

    pub fn from_uri(uri: &str) -> Option<Self> {
        Self::KNOWN.into_iter().chain([Self::Fluxnova]).find(|known| known.uri() == uri)
    }

    /// The namespace that usually goes by `prefix`.
    pub fn from_prefix(prefix: &str) -> Option<Self> {
        match prefix {
            "bpmn2" | "semantic" => Some(Self::Bpmn),
            "omgdc" => Some(Self::Dc),
            "omgdi" => Some(Self::Di),
            _ => Self::KNOWN.into_iter().find(|known| known.prefix() == prefix),
        }
    }

    /// The usual prefix; empty if it has no fixed URI.
    pub fn prefix(self) -> &'static str {
        self.spelling().0
    }

    /// Empty if it has no fixed URI.
    pub fn uri(self) -> &'static str {
        self.spelling().1
    }

    /// Whether the BPMN 2.0 schema defines its elements.
    pub fn is_standard(self) -> bool {
        matches!(self, Self::Bpmn | Self::BpmnDi | Self::Dc | Self::Di)
    }

    /// The namespace whose vocabulary this one shares: Camunda 7 reads Operaton's and Activiti's names as its own.
    pub fn vocabulary(self) -> Self {
        if matches!(self, Self::Operaton | Self::Activiti) { Self::Camunda } else { self }
    }

    /// Where an attribute of this namespace is looked for, best first: its engines also read the names of their kin.
    pub(crate) fn with_kin(&self) -> &[Self] {
        match self {
            Self::Camunda => &[Self::Operaton, Self::Camunda, Self::Activiti],
            Self::Flowable => &[Self::Flowable, Self::Activiti, Self::Camunda],
            _ => std::slice::from_ref(self),
        }
    }

    pub(crate) fn of(index: usize, uri: &str) -> Self {
        match index {
            _ if index == NamespaceId::NONE.index() => Self::None,
            _ if index == NamespaceId::UNBOUND.index() => Self::Unbound,
            _ if index == NamespaceId::XMLNS.index() => Self::Xmlns,
            _ => Self::from_uri(uri).unwrap_or(Self::Other),
        }
    }

    fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Bpmn => ("bpmn", "http://www.omg.org/spec/BPMN/20100524/MODEL"),
            Self::BpmnDi => ("bpmndi", "http://www.omg.org/spec/BPMN/20100524/DI"),
            Self::Dc => ("dc", "http://www.omg.org/spec/DD/20100524/DC"),
            Self::Di => ("di", "http://www.omg.org/spec/DD/20100524/DI"),
            Self::Xsi => ("xsi", "http://www.w3.org/2001/XMLSchema-instance"),
            Self::Modeler => ("modeler", "http://camunda.org/schema/modeler/1.0"),
            Self::Camunda => ("camunda", "http://camunda.org/schema/1.0/bpmn"),
            Self::Operaton => ("operaton", "http://operaton.org/schema/1.0/bpmn"),
            Self::Activiti => ("activiti", "http://activiti.org/bpmn"),
            Self::Flowable => ("flowable", "http://flowable.org/bpmn"),
            Self::Fluxnova => ("fluxnova", "http://fluxnova.finos.org/schema/1.0/bpmn"),
            Self::Drools => ("drools", "http://www.jboss.org/drools"),
            Self::Zeebe => ("zeebe", "http://camunda.org/schema/zeebe/1.0"),
            Self::Bioc => ("bioc", "http://bpmn.io/schema/bpmn/biocolor/1.0"),
            Self::Color => ("color", "http://www.omg.org/spec/BPMN/non-normative/color/1.0"),
            Self::Xmlns | Self::None | Self::Unbound | Self::Other => ("", ""),
        }
    }
}
