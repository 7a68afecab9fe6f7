//! What a file itself tells of the tool that it was written for.

use crate::{Format, Model, Namespace, Version};

/// The marks by which the files of one engine are known.
#[derive(Debug, Clone, Copy)]
pub struct Signature {
    /// What its modeler writes as `modeler:executionPlatform`.
    pub platform: &'static str,
    /// The namespaces that only its files use.
    pub namespaces: &'static [Namespace],
}

const ENGINE_NAMESPACES: [Namespace; 6] = [
    Namespace::Camunda,
    Namespace::Operaton,
    Namespace::Zeebe,
    Namespace::Activiti,
    Namespace::Flowable,
    Namespace::Drools,
];

impl Model {
    /// The index of the signature whose platform the file states, else of the one whose names it uses most, else of
    /// the only one that it declares.
    pub fn written_for(&self, signatures: &[Signature]) -> Option<usize> {
        let stated = self.stated("executionPlatform");
        signatures.iter().position(|it| Some(it.platform) == stated).or_else(|| self.most_used(signatures))
    }

    /// The engine version that the modeler wrote down. Engines ignore it, so it is often stale.
    pub fn stated_version(&self) -> Option<Version> {
        self.stated("executionPlatformVersion")?.parse().ok()
    }

    fn stated(&self, name: &str) -> Option<&str> {
        let root = if self.format() == Format::Dmn { self.root() } else { self.definitions() };
        Some(root?.vendor_attribute(Namespace::Modeler, name)?.value().trimmed())
    }

    fn most_used(&self, signatures: &[Signature]) -> Option<usize> {
        let is_declared = |it: &Signature| it.namespaces.iter().any(|&namespace| self.declares(namespace));
        if !signatures.iter().any(is_declared) {
            return None;
        }
        let (mut uses, mut other_uses) = (vec![0; signatures.len()], 0);
        for element in self.elements() {
            let namespaces = element.attributes().map(|attribute| attribute.namespace()).chain([element.namespace()]);
            for namespace in namespaces.filter(|namespace| ENGINE_NAMESPACES.contains(namespace)) {
                match signatures.iter().position(|it| it.namespaces.contains(&namespace)) {
                    Some(index) => uses[index] += 1,
                    None => other_uses += 1,
                }
            }
        }
        let score = |index: usize| (uses[index], is_declared(&signatures[index]));
        let best = (0..signatures.len()).max_by_key(|&index| score(index))?;
        let is_tie = (0..signatures.len()).any(|index| index != best && score(index) == score(best));
        // A jBPM file that once passed through Camunda's modeler still declares that namespace.
        (!is_tie && other_uses <= uses[best]).then_some(best)
    }
}
