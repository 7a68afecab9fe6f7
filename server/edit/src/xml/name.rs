//! The name of an element or attribute, free of any prefix.

use std::borrow::Cow;

use bpmn_model::{Attribute, Element, Kind, Namespace};

/// The name of an element or attribute, by namespace URI. A plain `&str` is a name in no namespace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    pub(super) uri: Cow<'static, str>,
    pub(super) local: String,
    /// Whether only this very URI is meant. Otherwise a name of Camunda's is Operaton's in a file for Operaton.
    pub(super) is_exact: bool,
}

impl Name {
    pub fn new(namespace: Namespace, local: impl Into<String>) -> Self {
        Self::with_uri(namespace.uri(), local)
    }

    pub fn with_uri(uri: impl Into<Cow<'static, str>>, local: impl Into<String>) -> Self {
        Self { uri: uri.into(), local: local.into(), is_exact: false }
    }

    /// A name in the namespace of `element`, for a format whose versions each have their own.
    pub fn beside(element: Element<'_>, local: impl Into<String>) -> Self {
        Self::with_uri(element.xml().namespace_uri().to_owned(), local)
    }

    pub(crate) fn exact(uri: &str, local: &str) -> Self {
        Self { is_exact: true, ..Self::with_uri(uri.to_owned(), local) }
    }

    pub(super) fn as_plain(&self) -> Option<&str> {
        self.uri.is_empty().then_some(&self.local)
    }

    /// The attribute of this name, or the one that a related engine reads in its place.
    pub fn find_on<'m>(&self, element: Element<'m>) -> Option<Attribute<'m>> {
        match Namespace::from_uri(&self.uri).filter(|_| !self.is_exact) {
            Some(namespace) => element.vendor_attribute(namespace, &self.local),
            None if self.uri.is_empty() => element.attribute(&self.local),
            None => {
                element.attributes().find(|found| found.local_name() == self.local && found.namespace_uri() == self.uri)
            }
        }
    }
}

impl From<&str> for Name {
    fn from(local: &str) -> Self {
        Self::with_uri("", local)
    }
}

impl From<Kind> for Name {
    fn from(kind: Kind) -> Self {
        Self::new(kind.namespace(), kind.tag())
    }
}

impl From<Attribute<'_>> for Name {
    fn from(attribute: Attribute<'_>) -> Self {
        match attribute.namespace_uri() {
            "" => attribute.name().into(),
            uri => Self::with_uri(uri.to_owned(), attribute.local_name()),
        }
    }
}
