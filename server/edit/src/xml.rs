//! The XML writer: changes to elements and attributes, as the smallest text edits, in the file's own style.
//!
//! A change to an existing value becomes an edit at once. New attributes and changes to children wait for
//! the end of the round, because their place and their prefixes depend on each other.

mod attributes;
mod children;
mod copied;
mod name;
mod new_element;
mod prefixes;
mod print;
mod style;
mod text;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use bpmn_model::{Element, Model, TextRange, TextSize};
use bpmn_syntax::{TextEdit, is_xml_char};

use crate::{EditError, ErrorCode};
use children::ChildChanges;
pub use children::Place;
pub use name::Name;
pub use new_element::NewElement;
use prefixes::Prefixes;
use style::Style;

/// Collects one round of changes to a model. They do not see each other: all of them name what the model has.
/// A change inside a removed element is dropped, and of two changes to one value the later wins.
pub struct Writer<'m> {
    model: &'m Model,
    style: Style<'m>,
    prefixes: Prefixes<'m>,
    edits: Vec<TextEdit>,
    new_attributes: BTreeMap<Element<'m>, Vec<(Name, String)>>,
    children: BTreeMap<Element<'m>, ChildChanges<'m>>,
}

impl<'m> Writer<'m> {
    pub(crate) fn new(model: &'m Model) -> Self {
        let (edits, new_attributes, children) = Default::default();
        Self { model, style: Style::of(model), prefixes: Prefixes::new(model), edits, new_attributes, children }
    }

    pub fn model(&self) -> &'m Model {
        self.model
    }

    /// Changes the name in both tags.
    pub fn rename(&mut self, element: Element<'m>, name: impl Into<Name>) {
        let written = self.prefixes.element_name(&name.into(), element);
        if let Some(end_tag) = element.xml().end_tag_range() {
            self.splice(TextEdit::replace(end_tag, format!("</{written}>")));
        }
        self.splice(TextEdit::replace(element.tag_range(), written));
    }

    /// Declares a prefix on the root. The writer does so by itself for the names that it writes.
    pub fn declare(&mut self, prefix: &str, uri: &str) {
        self.prefixes.declare(prefix, uri);
    }

    /// Adds an edit as it is, without escaping.
    pub fn splice(&mut self, edit: TextEdit) {
        self.edits.push(edit);
    }

    pub(crate) fn finish(mut self) -> Result<Vec<TextEdit>, EditError> {
        for (element, attributes) in std::mem::take(&mut self.new_attributes) {
            attributes.iter().for_each(|(name, value)| self.write_attribute(element, name, value));
        }
        for (parent, changes) in std::mem::take(&mut self.children) {
            self.write_children(parent, changes);
        }
        self.write_declarations();
        if let Some(illegal) = self.edits.iter().flat_map(|edit| edit.text.chars()).find(|&c| !is_xml_char(c)) {
            let message = format!("XML cannot hold the character U+{:04X}", u32::from(illegal));
            return Err(EditError::new(ErrorCode::Usage, message).with_hint("Take it out of the value"));
        }
        Ok(without_overlaps(self.edits))
    }

    /// Turns a self-closing tag into a pair around `content`.
    fn fill(&mut self, element: Element<'m>, content: &str) {
        let tag = element.xml().start_tag_range();
        let closer = self.with_space_before(TextRange::new(tag.end() - TextSize::of("/>"), tag.end()));
        // The element may be renamed in this round too.
        let renamed = self.edits.iter().rfind(|edit| edit.range == element.tag_range());
        let name = renamed.map_or(element.xml().name(), |edit| &edit.text);
        self.splice(TextEdit::replace(closer, format!(">{content}</{name}>")));
    }

    fn with_space_before(&self, range: TextRange) -> TextRange {
        bpmn_syntax::with_space_before(self.model.text(), range)
    }
}

/// Puts edits into the order of the text. Insertions at one place keep their order, and the wider edit wins.
fn without_overlaps(mut edits: Vec<TextEdit>) -> Vec<TextEdit> {
    edits.sort_by_key(|edit| (edit.range.start(), !edit.range.is_empty(), std::cmp::Reverse(edit.range.end())));
    let mut kept: Vec<TextEdit> = Vec::with_capacity(edits.len());
    for edit in edits {
        match kept.last_mut() {
            Some(last) if last.range == edit.range && !edit.range.is_empty() => *last = edit,
            Some(last) if edit.range.start() < last.range.end() => {}
            _ => kept.push(edit),
        }
    }
    kept
}
