//! Elements and names that are yet to be written, free of prefixes and formatting.

use std::borrow::Cow;

use bpmn_model::{Attribute, Element, Kind, Namespace, TextRange};
use bpmn_syntax::{LeafKind, indentation};

/// The name of an element or attribute, by namespace URI. A plain `&str` is a name in no namespace.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    pub(super) uri: Cow<'static, str>,
    pub(super) local: String,
    /// Whether the names of an engine's forks and ancestors, which usually stand in for its own, do not.
    pub(super) is_exact: bool,
}

impl Name {
    pub fn new(namespace: Namespace, local: impl Into<String>) -> Self {
        Self::with_uri(namespace.uri(), local)
    }

    pub fn with_uri(uri: impl Into<Cow<'static, str>>, local: impl Into<String>) -> Self {
        Self { uri: uri.into(), local: local.into(), is_exact: false }
    }

    pub(crate) fn exact(uri: &str, local: &str) -> Self {
        Self { is_exact: true, ..Self::with_uri(uri.to_owned(), local) }
    }

    pub(super) fn as_plain(&self) -> Option<&str> {
        self.uri.is_empty().then_some(&self.local)
    }

    /// The attribute of this name. A name of Camunda or Flowable also finds that of their kin which is in effect.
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

/// Text from a file, kept as it was written.
#[derive(Debug, Clone)]
pub(super) struct Copied {
    /// Split where a line break and indentation mean nothing, and without the element's own indentation.
    pub(super) lines: Vec<String>,
    /// The element's name as written, and the index of the line that begins with its tag.
    pub(super) name: (String, usize),
    /// The prefixes that it uses but does not declare, with their URIs.
    pub(super) prefixes: Vec<(String, String)>,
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
        let lines = split_into_lines(element, range);
        let before_tag =
            split_into_lines(element, TextRange::new(range.start(), element.tag_range().start())).len() - 1;
        let copied =
            Copied { lines, name: (element.xml().name().to_owned(), before_tag), prefixes: borrowed_prefixes(element) };
        Self { kind: element.kind(), source: Source::Copied(copied) }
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

fn split_into_lines(element: Element<'_>, range: TextRange) -> Vec<String> {
    let (model, text) = (element.model(), element.model().text());
    let holds_no_text = |parent: Element<'_>| parent.text().trimmed().is_empty() && parent.children().next().is_some();
    let starts = element.descendants().filter(|inner| inner.parent().is_some_and(holds_no_text)).map(Element::range);
    let ends = element
        .descendants()
        .chain([element])
        .filter(|&inner| holds_no_text(inner))
        .filter_map(|inner| inner.xml().end_tag_range());
    let comments =
        model.document().leaves_in(range).iter().filter(|leaf| leaf.kind == LeafKind::Comment).map(|leaf| leaf.range);
    let comments = comments.filter(|comment| model.element_at(comment.start()).is_some_and(holds_no_text));
    let mut breaks: Vec<_> =
        starts.chain(ends).chain(comments).chain([element.range()]).map(TextRange::start).collect();
    breaks.retain(|&at| range.start() < at && at < range.end());
    breaks.sort();

    let own_indent = indentation(text, range.start()).unwrap_or_default();
    let (mut lines, mut from) = (Vec::new(), range.start());
    for at in breaks {
        let Some(indent) = indentation(text, at) else { continue };
        let line = text[TextRange::new(from, at)].trim_end_matches([' ', '\t']);
        lines.push(line.strip_suffix("\r\n").unwrap_or(&line[..line.len() - 1]).to_owned());
        from = at - bpmn_model::TextSize::of(indent.strip_prefix(own_indent).unwrap_or_default());
    }
    lines.push(text[TextRange::new(from, range.end())].to_owned());
    lines
}

fn borrowed_prefixes(element: Element<'_>) -> Vec<(String, String)> {
    let mut used = Vec::new();
    for inner in element.descendants().chain([element]) {
        used.push(inner.xml().prefix().unwrap_or_default());
        for attribute in inner.attributes() {
            let type_name = (attribute.namespace() == Namespace::Xsi).then(|| attribute.as_str());
            used.extend(
                [Some(attribute.name()), type_name]
                    .into_iter()
                    .flatten()
                    .filter_map(|name| Some(name.split_once(':')?.0)),
            );
        }
    }
    used.sort_unstable();
    used.dedup();
    let is_own = |prefix: &str| {
        element
            .xml()
            .attributes()
            .any(|found| found.name().strip_prefix("xmlns").is_some_and(|rest| rest.trim_start_matches(':') == prefix))
    };
    let uri_of = |prefix: &str| element.xml().uri_of_prefix(prefix).or(prefix.is_empty().then_some(""));
    used.into_iter()
        .filter(|prefix| !is_own(prefix))
        .filter_map(|prefix| Some((prefix.to_owned(), uri_of(prefix)?.to_owned())))
        .collect()
}
