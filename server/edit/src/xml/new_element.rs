//! Elements that are yet to be written, free of prefixes and formatting.

use bpmn_model::{Element, Kind, Namespace, TextRange};

use super::Name;
use super::copied::Copied;

#[derive(Debug, Clone)]
pub struct NewElement {
    pub(super) kind: Kind,
    pub(super) source: Source,
}

#[derive(Debug, Clone)]
pub(super) enum Source {
    Built(Built),
    Copied(Copied),
}

#[derive(Debug, Clone)]
pub(super) struct Built {
    pub(super) name: Name,
    pub(super) attributes: Vec<(Name, String)>,
    /// A BPMN type, to be written as `xsi:type` with BPMN's prefix.
    pub(super) xsi_type: Option<&'static str>,
    pub(super) text: String,
    pub(super) children: Vec<NewElement>,
}

impl NewElement {
    pub fn new(name: impl Into<Name>) -> Self {
        let name = name.into();
        let kind = Namespace::from_uri(&name.uri).map_or(Kind::Unknown, |namespace| Kind::of(namespace, &name.local));
        let built = Built { name, attributes: Vec::new(), xsi_type: None, text: String::new(), children: Vec::new() };
        Self { kind, source: Source::Built(built) }
    }

    /// An element of any model, byte for byte but for its indentation. The methods that build leave a copy as it is.
    pub fn copy_of(element: Element<'_>) -> Self {
        Self::copy_with_surroundings(element, element.range())
    }

    /// A copy of `range`, which is `element` and comments around it.
    pub(super) fn copy_with_surroundings(element: Element<'_>, range: TextRange) -> Self {
        Self { kind: element.kind(), source: Source::Copied(Copied::of(element, range)) }
    }

    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn attribute(self, name: impl Into<Name>, value: impl Into<String>) -> Self {
        self.build(|built| built.attributes.push((name.into(), value.into())))
    }

    pub fn optional_attribute(self, name: impl Into<Name>, value: Option<impl Into<String>>) -> Self {
        match value {
            Some(value) => self.attribute(name, value),
            None => self,
        }
    }

    /// Marks an expression as one for an engine, with `xsi:type="tFormalExpression"`.
    pub fn formal(self) -> Self {
        self.build(|built| built.xsi_type = Some("tFormalExpression"))
    }

    pub fn text(self, text: impl Into<String>) -> Self {
        self.build(|built| built.text = text.into())
    }

    /// Adds a child. Children are written in the schema's order.
    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub fn children(self, children: impl IntoIterator<Item = Self>) -> Self {
        self.build(|built| built.children.extend(children))
    }

    fn build(mut self, change: impl FnOnce(&mut Built)) -> Self {
        if let Source::Built(built) = &mut self.source {
            change(built);
        }
        self
    }
}
