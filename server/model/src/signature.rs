//! What a file itself tells of the tool that it was written for.

use crate::{Element, Format, Model, Namespace, Version};

/// The marks by which the files of one engine are known.
#[derive(Debug, Clone, Copy)]
pub struct Signature {
    /// What its modeler writes as `modeler:executionPlatform`; empty if it has no such modeler.
    pub platform: &'static str,
    /// The namespaces that only its files use.
    pub namespaces: &'static [Namespace],
}

/// How a file shows a [`Signature`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Evidence {
    StatedPlatform,
    UsedNames,
    DeclaredNamespace,
}

const ENGINE_NAMESPACES: [Namespace; 7] = [
    Namespace::Camunda,
    Namespace::Operaton,
    Namespace::Fluxnova,
    Namespace::Zeebe,
    Namespace::Activiti,
    Namespace::Flowable,
    Namespace::Drools,
];

impl Model {
    /// The index of the signature whose platform the file states, else of the one whose names it uses most, else of
    /// the only one that it declares.
    pub fn written_for(&self, signatures: &[Signature]) -> Option<(usize, Evidence)> {
        let stated = signatures.iter().position(|it| Some(it.platform) == self.stated_platform());
        stated.map(|index| (index, Evidence::StatedPlatform)).or_else(|| self.most_used(signatures))
    }

    pub fn stated_platform(&self) -> Option<&str> {
        self.stated("executionPlatform")
    }

    /// The engine version that the modeler wrote down. Engines ignore it, so it is often stale.
    pub fn stated_version(&self) -> Option<Version> {
        self.stated("executionPlatformVersion")?.parse().ok()
    }

    /// Whether the file's exporter has this word, which is in lower case.
    pub fn is_exported_by(&self, word: &str) -> bool {
        self.definitions().and_then(|root| root.value("exporter")).is_some_and(|it| it.to_lowercase().contains(word))
    }

    /// Whether it declares Activiti's namespace, and is no old file of Camunda's, whose first releases had the same.
    pub fn is_activitis(&self) -> bool {
        let is_camundas = |root: Element<'_>| {
            root.xml().uri_of_prefix("camunda").is_some()
                || self.is_exported_by("camunda")
                || self.target_namespace().is_some_and(|uri| uri.contains("camunda"))
        };
        self.declares(Namespace::Activiti) && !self.definitions().is_some_and(is_camundas)
    }

    /// The namespace in which this file writes the names of `namespace`: a file for Operaton or Activiti keeps to its own.
    pub fn spelling_of(&self, namespace: Namespace) -> Namespace {
        let kin = match namespace {
            Namespace::Camunda => Namespace::Operaton,
            Namespace::Flowable => Namespace::Activiti,
            _ => return namespace,
        };
        if self.declares(kin) && !self.declares(namespace) { kin } else { namespace }
    }

    /// The modelers of Camunda 7's forks each put their own host into the namespace.
    fn stated(&self, name: &str) -> Option<&str> {
        let root = if self.format() == Format::Dmn { self.root() } else { self.definitions() };
        let mut named = root?.attributes().filter(|attribute| attribute.local_name() == name);
        let stated = named.find(|attribute| attribute.namespace_uri().ends_with("/schema/modeler/1.0"))?;
        Some(stated.value().trimmed()).filter(|value| !value.is_empty())
    }

    fn most_used(&self, signatures: &[Signature]) -> Option<(usize, Evidence)> {
        let is_declared = |it: &Signature| it.namespaces.iter().any(|&namespace| self.declares(namespace));
        if !signatures.iter().any(is_declared) {
            return None;
        }
        let (mut uses, mut other_uses) = (vec![0; signatures.len()], 0);
        for namespace in self.namespaces_in_use().filter(|namespace| ENGINE_NAMESPACES.contains(namespace)) {
            match signatures.iter().position(|it| it.namespaces.contains(&namespace)) {
                Some(index) => uses[index] += 1,
                None => other_uses += 1,
            }
        }
        let score = |index: usize| (uses[index], is_declared(&signatures[index]));
        let best = (0..signatures.len()).max_by_key(|&index| score(index))?;
        let is_tie = (0..signatures.len()).any(|index| index != best && score(index) == score(best));
        let evidence = if uses[best] > 0 { Evidence::UsedNames } else { Evidence::DeclaredNamespace };
        // A jBPM file that once passed through Camunda's modeler still declares that namespace.
        (!is_tie && other_uses <= uses[best]).then_some((best, evidence))
    }

    /// Whether an element or attribute has a name of `namespace`.
    pub fn uses(&self, namespace: Namespace) -> bool {
        self.declares(namespace) && self.namespaces_in_use().any(|used| used == namespace)
    }

    fn namespaces_in_use(&self) -> impl Iterator<Item = Namespace> {
        self.elements().flat_map(|it| it.attributes().map(|attribute| attribute.namespace()).chain([it.namespace()]))
    }
}
