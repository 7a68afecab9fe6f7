//! Spells names with the file's own prefixes, and notes the namespaces that have yet to be declared.

use bpmn_model::{Element, Model, Namespace};
use rustc_hash::FxHashMap;

use super::Name;

const XML_URI: &str = "http://www.w3.org/XML/1998/namespace";

pub(super) struct Prefixes<'m> {
    model: &'m Model,
    /// The prefix of the first element in each namespace that was asked for.
    first_prefixes: FxHashMap<String, Option<&'m str>>,
    /// New declarations for the root, as prefix and URI.
    declared: Vec<(String, String)>,
}

impl<'m> Prefixes<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self { model, first_prefixes: FxHashMap::default(), declared: Vec::new() }
    }

    /// How to write an element's name inside `scope`.
    pub(super) fn element_name(&mut self, name: &Name, scope: Element<'m>) -> String {
        if name.uri.is_empty() {
            return name.local.clone();
        }
        let uri = self.uri_in_file(name);
        let model = self.model;
        let first_use = || {
            model
                .elements()
                .find(|found| found.xml().namespace_uri() == uri)
                .map(|found| found.xml().prefix().unwrap_or_default())
        };
        let first = *self.first_prefixes.entry(uri.to_owned()).or_insert_with(first_use);
        let candidates = [Some(scope.xml().prefix().unwrap_or_default()), first].into_iter().flatten();
        let in_scope = candidates
            .filter(|prefix| scope.xml().uri_of_prefix(prefix) == Some(uri))
            .chain(scope.xml().prefixes_of_uri(uri))
            .next();
        self.spell(in_scope, uri, &name.local, scope)
    }

    pub(super) fn attribute_name(&mut self, name: &Name, scope: Element<'m>) -> String {
        match self.uri_in_file(name) {
            "" => name.local.clone(),
            XML_URI => format!("xml:{}", name.local),
            uri => {
                self.spell(scope.xml().prefixes_of_uri(uri).find(|prefix| !prefix.is_empty()), uri, &name.local, scope)
            }
        }
    }

    /// Makes `prefix` stand for `uri` inside `scope`, unless it already stands for something else there.
    pub(super) fn try_bind(&mut self, prefix: &str, uri: &str, scope: Element<'m>) -> bool {
        match self.uri_of(prefix, scope) {
            Some(bound) => bound == uri,
            None if prefix.is_empty() => uri.is_empty(),
            None => {
                self.declare(prefix, uri);
                true
            }
        }
    }

    pub(super) fn declare(&mut self, prefix: &str, uri: &str) {
        if self.model.root().is_some_and(|root| self.uri_of(prefix, root).is_none()) {
            self.declared.push((prefix.to_owned(), uri.to_owned()));
        }
    }

    pub(super) fn take_declared(&mut self) -> Vec<(String, String)> {
        std::mem::take(&mut self.declared)
    }

    /// The name with the prefix `in_scope`. Without one, the namespace is declared with its usual prefix.
    fn spell(&mut self, in_scope: Option<&str>, uri: &str, local: &str, scope: Element<'m>) -> String {
        // A vendor's names for DMN have the same prefix as those for BPMN.
        let usual = Namespace::from_uri(&uri.replace("/1.0/dmn", "/1.0/bpmn")).map_or("ns", Namespace::prefix);
        let mut fresh = std::iter::once(usual.to_owned()).chain((2..).map(|number| format!("{usual}{number}")));
        match in_scope.map(str::to_owned).or_else(|| fresh.find(|prefix| self.try_bind(prefix, uri, scope))) {
            Some(prefix) if !prefix.is_empty() => format!("{prefix}:{local}"),
            _ => local.to_owned(),
        }
    }

    fn uri_of(&self, prefix: &str, scope: Element<'m>) -> Option<&str> {
        let new = || self.declared.iter().find(|(declared, _)| declared == prefix).map(|(_, uri)| uri.as_str());
        scope.xml().uri_of_prefix(prefix).or_else(new)
    }

    /// A file for Operaton gets Operaton's names in place of Camunda's, and one for Activiti its own for Flowable's.
    fn uri_in_file<'u>(&self, name: &'u Name) -> &'u str {
        let known = Namespace::from_uri(&name.uri).filter(|_| !name.is_exact);
        known.map_or(&name.uri, |namespace| self.model.spelling_of(namespace).uri())
    }
}
