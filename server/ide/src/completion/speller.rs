//! Spells names with the prefixes that hold inside an element, and remembers those that the file lacks.

use bpmn_model::{Element, Namespace};
use bpmn_syntax::TextEdit;

pub(super) struct Speller<'m> {
    inside: Element<'m>,
    missing: Vec<(String, Namespace)>,
}

impl<'m> Speller<'m> {
    pub(super) fn new(inside: Element<'m>) -> Self {
        Self { inside, missing: Vec::new() }
    }

    pub(super) fn element(&mut self, namespace: Namespace, name: &str) -> String {
        self.spell(namespace, name, true)
    }

    /// The default namespace does not hold for attributes.
    pub(super) fn attribute(&mut self, namespace: Namespace, name: &str) -> String {
        self.spell(namespace, name, false)
    }

    fn spell(&mut self, namespace: Namespace, name: &str, may_be_default: bool) -> String {
        let (xml, model) = (self.inside.xml(), self.inside.model());
        let namespace = model.spelling_of(namespace);
        // Of two prefixes for one namespace, the one that the element around uses comes first.
        let declared = xml.prefixes_of_uri(namespace.uri()).filter(|prefix| may_be_default || !prefix.is_empty());
        match declared.min_by_key(|&prefix| prefix != xml.prefix().unwrap_or_default()) {
            Some("") => name.to_owned(),
            Some(prefix) => format!("{prefix}:{name}"),
            None => {
                let mut prefix = namespace.prefix().to_owned();
                while xml.uri_of_prefix(&prefix).is_some() {
                    prefix.push('_');
                }
                let spelled = format!("{prefix}:{name}");
                if self.missing.iter().all(|&(_, other)| other != namespace) {
                    self.missing.push((prefix, namespace));
                }
                spelled
            }
        }
    }

    pub(super) fn declaration(self) -> Option<TextEdit> {
        let root = self.inside.model().root().filter(|_| !self.missing.is_empty())?;
        let text: String =
            self.missing.iter().map(|(prefix, namespace)| format!(" xmlns:{prefix}=\"{}\"", namespace.uri())).collect();
        Some(TextEdit::insert(root.tag_range().end(), text))
    }
}
