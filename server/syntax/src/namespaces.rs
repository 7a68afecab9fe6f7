//! Resolves prefixes to namespace URIs, so that nothing downstream depends on how a file spells them.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::document::AttributeData;
use crate::{Document, Fault, MAX_FAULTS, NamespaceId, SyntaxError, TextEdit, TextRange, TextSize};
use crate::{XmlAttribute, XmlElement, is_nc_name};

const PREDEFINED: [&str; 4] = ["", "", "http://www.w3.org/2000/xmlns/", "http://www.w3.org/XML/1998/namespace"];

pub(crate) fn resolve(document: &mut Document) {
    let text = document.shared_text();
    let mut scopes = Scopes::new(&text);
    for index in 0..document.elements.len() {
        let attributes = document.elements[index].attributes.clone();
        let attributes = attributes.start as usize..attributes.end as usize;
        let known_errors = scopes.errors.len();
        scopes.leave_ended(index);
        let is_unresolved = |attribute: &AttributeData| attribute.namespace == NamespaceId::UNBOUND;
        for data in document.attributes[attributes.clone()].iter().filter(|data| is_unresolved(data)) {
            scopes.declare(XmlAttribute { document, data }, document.elements[index].subtree_end as usize);
        }
        let element = &mut document.elements[index];
        (element.local_start, element.namespace) = scopes.resolve_element(element.name);
        for attribute in document.attributes[attributes.clone()].iter_mut().filter(|data| is_unresolved(data)) {
            (attribute.local_start, attribute.namespace) = scopes.resolve(attribute.name, false);
        }
        scopes.errors.extend(duplicate(&text, &document.attributes[attributes]));
        if element.is_broken {
            scopes.errors.truncate(known_errors);
        }
    }
    document.namespaces = scopes.uris;
    document.errors.extend(scopes.errors.into_iter().take(MAX_FAULTS));
}

struct Scopes<'t> {
    text: &'t str,
    is_ascii: bool,
    uris: Vec<Box<str>>,
    ids: FxHashMap<Box<str>, NamespaceId>,
    bound: FxHashMap<&'t str, NamespaceId>,
    /// For each declaration in force: where it ends, its prefix, and the binding that it hides.
    declarations: Vec<(usize, &'t str, Option<NamespaceId>)>,
    /// Element names that are resolved under these declarations, each with the length of its prefix and colon.
    known: [Option<(&'t [u8], TextSize, NamespaceId)>; 64],
    reported: FxHashSet<&'t str>,
    errors: Vec<SyntaxError>,
}

impl<'t> Scopes<'t> {
    fn new(text: &'t str) -> Self {
        Self {
            text,
            is_ascii: text.is_ascii(),
            uris: PREDEFINED.map(Box::from).into(),
            ids: FxHashMap::from_iter([("".into(), NamespaceId::NONE), (PREDEFINED[3].into(), NamespaceId::XML)]),
            bound: FxHashMap::from_iter([
                ("", NamespaceId::NONE),
                ("xmlns", NamespaceId::XMLNS),
                ("xml", NamespaceId::XML),
            ]),
            declarations: Vec::new(),
            known: [None; _],
            reported: FxHashSet::default(),
            errors: Vec::new(),
        }
    }

    fn leave_ended(&mut self, element: usize) {
        while let Some((_, prefix, hidden)) = self.declarations.pop_if(|(end, ..)| *end <= element) {
            match hidden {
                Some(namespace) => self.bound.insert(prefix, namespace),
                None => self.bound.remove(prefix),
            };
            self.known = [None; _];
        }
    }

    fn declare(&mut self, attribute: XmlAttribute<'_>, end: usize) {
        let Some(prefix) = declared_prefix(&self.text[attribute.name_range()]) else { return };
        let uri = attribute.value().as_str();
        let namespace = *self.ids.entry(uri.into()).or_insert_with(|| {
            self.uris.push(uri.into());
            NamespaceId(self.uris.len() as u32 - 1)
        });
        self.declarations.push((end, prefix, self.bound.insert(prefix, namespace)));
        self.known = [None; _];
    }

    fn resolve_element(&mut self, range: TextRange) -> (TextSize, NamespaceId) {
        let name = bytes_of(self.text, range);
        if let Some((_, skipped, namespace)) = self.known[place_of(name)].filter(|known| known.0 == name) {
            return (range.start() + skipped, namespace);
        }
        let (local_start, namespace) = self.resolve(range, true);
        if namespace != NamespaceId::UNBOUND {
            self.known[place_of(name)] = Some((name, local_start - range.start(), namespace));
        }
        (local_start, namespace)
    }

    /// Where the local part of a name starts, and its namespace.
    fn resolve(&mut self, range: TextRange, is_element: bool) -> (TextSize, NamespaceId) {
        let name = &self.text[range];
        let (prefix, local) = match name.bytes().position(|byte| byte == b':') {
            Some(colon) => (&name[..colon], &name[colon + 1..]),
            None => ("", name),
        };
        // The lexer has vouched for all ASCII characters but the colon, and for the first one.
        let has_plain_local_part = || local.starts_with(|c: char| c.is_ascii_alphabetic()) && !local.contains(':');
        let needs_check = !(self.is_ascii || name.is_ascii()) || !(prefix.is_empty() || has_plain_local_part());
        if needs_check && !(is_nc_name(local) && (prefix.is_empty() || is_nc_name(prefix))) {
            self.errors.push(SyntaxError::new(Fault::BadName { name: name.to_owned() }, range));
            return (range.start(), NamespaceId::UNBOUND);
        }
        let namespace = match name {
            "xmlns" if !is_element => NamespaceId::XMLNS,
            _ if prefix.is_empty() && !is_element => NamespaceId::NONE,
            _ => self.bound.get(prefix).copied().unwrap_or_else(|| self.unbound(prefix, range.start())),
        };
        (range.end() - TextSize::of(local), namespace)
    }

    /// One declaration mends every use, so only the first is reported.
    fn unbound(&mut self, prefix: &'t str, at: TextSize) -> NamespaceId {
        if self.reported.insert(prefix) {
            let fault = Fault::UnboundPrefix { prefix: prefix.to_owned() };
            self.errors.push(SyntaxError::new(fault, TextRange::at(at, TextSize::of(prefix))));
        }
        NamespaceId::UNBOUND
    }
}

/// One of 64 places. Names mostly differ in their last letter or their length.
fn place_of(name: &[u8]) -> usize {
    (name.last().map_or(0, |&last| usize::from(last)) + 5 * name.len()) % 64
}

fn bytes_of(text: &str, range: TextRange) -> &[u8] {
    &text.as_bytes()[std::ops::Range::<usize>::from(range)]
}

fn declared_prefix(attribute: &str) -> Option<&str> {
    let rest = attribute.strip_prefix("xmlns")?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix(':') }
}

fn duplicate(text: &str, attributes: &[AttributeData]) -> Option<SyntaxError> {
    /// Up to here, comparing all pairs is faster than hashing.
    const FEW: usize = 16;
    let key = |attribute: &AttributeData| {
        let start =
            if attribute.namespace == NamespaceId::UNBOUND { attribute.name.start() } else { attribute.local_start };
        (attribute.namespace, bytes_of(text, TextRange::new(start, attribute.name.end())))
    };
    let places = attributes.iter().map(|it| place_of(bytes_of(text, TextRange::new(it.local_start, it.name.end()))));
    if attributes.len() < 2
        || places.fold(0_u64, |bits, place| bits | 1 << place).count_ones() as usize == attributes.len()
    {
        return None;
    }
    let mut seen = FxHashSet::default();
    let (_, second) = attributes.iter().enumerate().find(|&(index, attribute)| match attributes.len() {
        0..=FEW => attributes[..index].iter().any(|earlier| key(earlier) == key(attribute)),
        _ => !seen.insert(key(attribute)),
    })?;
    let start = TextSize::of(text[TextRange::up_to(second.name.start())].trim_ascii_end());
    let error = SyntaxError::new(Fault::DuplicateAttribute { attribute: text[second.name].to_owned() }, second.name);
    Some(error.repaired_by("Remove the second one", TextEdit::delete(TextRange::new(start, second.end))))
}

impl<'d> XmlElement<'d> {
    /// The prefixes declared here or further out, innermost first, with their URIs. The default one is `""`.
    pub fn declarations(self) -> impl Iterator<Item = (&'d str, &'d str)> {
        std::iter::successors(Some(self), |element| element.parent())
            .flat_map(XmlElement::attributes)
            .filter(|attribute| attribute.namespace() == NamespaceId::XMLNS)
            .filter_map(|attribute| Some((declared_prefix(attribute.name())?, attribute.value().as_str())))
    }

    /// The URI that `prefix` stands for inside this element.
    pub fn uri_of_prefix(self, prefix: &str) -> Option<&'d str> {
        self.declarations().find(|&(declared, _)| declared == prefix).map(|(_, uri)| uri)
    }

    /// The prefixes that stand for `uri` inside this element.
    pub fn prefixes_of_uri(self, uri: &str) -> impl Iterator<Item = &'d str> {
        self.declarations()
            .filter(move |&(prefix, declared)| declared == uri && self.uri_of_prefix(prefix) == Some(uri))
            .map(|(prefix, _)| prefix)
    }
}
