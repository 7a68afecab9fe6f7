//! Whether a document is DMN, and which engine it was written for.

use bpmn_syntax::{Document, XmlElement};

/// The namespaces that both engines read: DMN 1.1 and 1.3 have two each.
pub const NAMESPACES: [&str; 7] = [
    "http://www.omg.org/spec/DMN/20151101/dmn.xsd",
    "http://www.omg.org/spec/DMN/20151101/dmn11.xsd",
    "http://www.omg.org/spec/DMN/20180521/MODEL/",
    "https://www.omg.org/spec/DMN/20191111/MODEL/",
    "https://www.omg.org/spec/DMN/20191111/DMN13.xsd",
    "https://www.omg.org/spec/DMN/20211108/MODEL/",
    "https://www.omg.org/spec/DMN/20230324/MODEL/",
];

/// That of Camunda 7's own attributes.
pub const CAMUNDA_NAMESPACE: &str = "http://camunda.org/schema/1.0/dmn";

const FEEL: [&str; 6] = [
    "feel",
    "http://www.omg.org/spec/FEEL/20140401",
    "http://www.omg.org/spec/DMN/20180521/FEEL/",
    "https://www.omg.org/spec/DMN/20191111/FEEL/",
    "https://www.omg.org/spec/DMN/20211108/FEEL/",
    "https://www.omg.org/spec/DMN/20230324/FEEL/",
];
const MODELER: &str = "http://camunda.org/schema/modeler/1.0";
const ZEEBE: &str = "http://camunda.org/schema/zeebe/1.0";

/// The engine whose reading of DMN applies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// And its forks.
    Camunda7,
    Camunda8,
}

/// Whether the root is the `definitions` of some version of DMN.
pub fn is_dmn(document: &Document) -> bool {
    document.root().is_some_and(|root| root.local_name() == "definitions" && root.namespace_uri().contains("/DMN/"))
}

/// Whether the engines take this `expressionLanguage` for FEEL.
pub fn is_feel(language: &str) -> bool {
    FEEL.iter().any(|name| name.eq_ignore_ascii_case(language))
}

impl Dialect {
    /// The platform that the modeler wrote down, else the one whose namespace the file declares.
    pub fn of(document: &Document) -> Option<Self> {
        let root = document.root()?;
        let mut attributes = root.attributes();
        let stated = attributes.find(|it| it.local_name() == "executionPlatform" && it.namespace_uri() == MODELER);
        match stated.map(|platform| platform.value().trimmed()) {
            Some("Camunda Cloud") => Some(Self::Camunda8),
            Some("Camunda Platform") => Some(Self::Camunda7),
            _ if document.namespaces().any(|uri| uri == ZEEBE) => Some(Self::Camunda8),
            _ => document.namespaces().any(Self::is_namespace_of_camunda_7).then_some(Self::Camunda7),
        }
    }

    /// The attribute of this name in the namespace of Camunda 7 or of a fork.
    pub fn camunda_attribute<'d>(element: XmlElement<'d>, name: &str) -> Option<bpmn_syntax::XmlAttribute<'d>> {
        element.attributes().find(|it| it.local_name() == name && Self::is_namespace_of_camunda_7(it.namespace_uri()))
    }

    pub fn is_namespace_of_camunda_7(uri: &str) -> bool {
        matches!(uri, CAMUNDA_NAMESPACE | "http://operaton.org/schema/1.0/dmn")
    }

    /// The name in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Camunda7 => "Camunda 7",
            Self::Camunda8 => "Camunda 8",
        }
    }
}
