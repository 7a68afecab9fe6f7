//! An element together with its file, which says by which engine's rules it is played.

use std::ops::Deref;

use bpmn_model::{Attribute, Element, FlowNode, Kind};

use crate::ProcessFile;

/// An element, with the file that it is in.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Node<'p> {
    pub file: &'p ProcessFile,
    pub element: Element<'p>,
}

impl<'p> Node<'p> {
    /// Another element of the same file.
    pub fn to(self, element: impl Into<Element<'p>>) -> Self {
        Self { file: self.file, element: element.into() }
    }

    /// The id, or nothing for an element without one.
    pub fn id_or_empty(self) -> &'p str {
        self.element.id().unwrap_or_default()
    }

    /// The start events directly in a process or sub-process.
    pub fn start_events(self) -> impl Iterator<Item = Self> {
        self.element.nodes().filter(|node| node.is(Kind::StartEvent)).map(move |event| self.to(event))
    }

    /// Whether a process can run. Without an engine, one that is not executable can too.
    pub fn is_playable(self) -> bool {
        self.is_executable() || self.file.profile.engine.is_none()
    }

    pub(crate) fn flow_node(self) -> Option<FlowNode<'p>> {
        self.element.cast()
    }

    pub(crate) fn child_node(self, kind: Kind) -> Option<Self> {
        self.element.child(kind).map(|child| self.to(child))
    }

    pub(crate) fn extension_node(self, kind: Kind) -> Option<Self> {
        self.element.extension(kind).map(|extension| self.to(extension))
    }

    /// The attribute of this name, unless it is blank.
    pub(crate) fn setting(self, name: &str) -> Option<&'p str> {
        filled(self.element.attribute(name))
    }

    /// The event definition that the engine acts on.
    pub(crate) fn definition(self) -> Option<Self> {
        Some(self.to(self.file.dialect().definition(self.flow_node()?)?))
    }

    pub(crate) fn trigger(self) -> Option<Kind> {
        self.definition().map(|definition| definition.kind())
    }
}

impl<'p> Deref for Node<'p> {
    type Target = Element<'p>;

    fn deref(&self) -> &Element<'p> {
        &self.element
    }
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.element == other.element
    }
}

impl Eq for Node<'_> {}

impl std::hash::Hash for Node<'_> {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.element.hash(state);
    }
}

pub(crate) fn filled(attribute: Option<Attribute<'_>>) -> Option<&str> {
    attribute.map(|attribute| attribute.value().trimmed()).filter(|value| !value.is_empty())
}
