//! The XML writer: changes to elements and attributes, as the smallest text edits, in the file's own style.

mod children;
mod new_element;
mod prefixes;
mod print;
mod style;

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use bpmn_model::{Attribute, Element, Model, TextRange, TextSize};
use bpmn_syntax::{LeafKind, TextEdit, escape_attribute, escape_text, is_xml_char};

use crate::{EditError, ErrorCode};
use children::ChildChanges;
pub use children::Place;
pub use new_element::{Name, NewElement};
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

    pub fn set_attribute(&mut self, element: Element<'m>, name: impl Into<Name>, value: impl AsRef<str>) {
        let (name, value) = (name.into(), value.as_ref());
        match name.find_on(element) {
            Some(attribute) if attribute.as_str() == value => {}
            Some(attribute) => {
                let escaped = escape_attribute(value, attribute.quote(), self.style.charset);
                self.splice(TextEdit::replace(attribute.value().range(), escaped));
            }
            None => {
                let pending = self.new_attributes.entry(element).or_default();
                pending.retain(|(earlier, _)| *earlier != name);
                pending.push((name, value.to_owned()));
            }
        }
    }

    pub fn remove_attribute(&mut self, element: Element<'m>, name: impl Into<Name>) {
        if let Some(attribute) = name.into().find_on(element) {
            self.splice(TextEdit::delete(self.with_space_before(attribute.range())));
        }
    }

    /// Replaces an element's content. A CDATA section, and the white space around the old text, stay.
    pub fn set_text(&mut self, element: Element<'m>, text: impl AsRef<str>) {
        if element.text().as_str() != text.as_ref() {
            self.write_text(element, text.as_ref());
        }
    }

    /// Like [`Self::set_text`], but the element then has no white space that `text` lacks.
    pub(crate) fn set_whole_text(&mut self, element: Element<'m>, mut text: &str) {
        let (content, written) = (element.xml().content_range(), self.written_text(element));
        let source = self.model.text();
        let before = TextRange::new(content.start(), written.start());
        match text.strip_prefix(&source[before].replace("\r\n", "\n")) {
            Some(rest) => text = rest,
            None => self.splice(TextEdit::delete(before)),
        }
        let after = TextRange::new(written.end(), content.end());
        match text.strip_suffix(&source[after].replace("\r\n", "\n")) {
            Some(rest) => text = rest,
            None => self.splice(TextEdit::delete(after)),
        }
        self.write_text(element, text);
    }

    fn write_text(&mut self, element: Element<'m>, text: &str) {
        if element.xml().is_self_closing() {
            let content = self.style.text(text);
            return self.fill(element, &content);
        }
        let range = self.written_text(element);
        let is_cdata = matches!(self.model.document().leaves_in(range), [leaf] if leaf.kind == LeafKind::CData && leaf.range == range);
        let content = match is_cdata && self.fits_cdata(text) {
            true => format!("<![CDATA[{}]]>", text.replace("\r\n", "\n").replace('\n', self.style.newline)),
            false => self.style.text(text),
        };
        self.splice(TextEdit::replace(range, content));
    }

    /// An element's content without the white space around it, unless that is all there is.
    fn written_text(&self, element: Element<'m>) -> TextRange {
        let content = element.xml().content_range();
        let written = self.model.text()[content].trim_ascii();
        if written.is_empty() { content } else { self.range_of(written) }
    }

    /// Replaces a part of an attribute's value or of character data, such as the id in a reference.
    pub fn replace_value(&mut self, range: TextRange, text: &str) {
        if !self.model.format().is_xml() {
            let quoted = serde_json::Value::from(text).to_string();
            return self.splice(TextEdit::replace(range, &quoted[1..quoted.len() - 1]));
        }
        let element = self.model.element_at(range.start());
        let attribute =
            element.and_then(|element| element.attributes().find(|found| found.range().contains_range(range)));
        let leaves = element.map_or(&[][..], |element| self.model.document().leaves_in(element.range()));
        let is_in_cdata = |offset| leaves.iter().any(|leaf| leaf.range.start() < offset && offset < leaf.range.end());
        let written = match (attribute, is_in_cdata(range.start()), is_in_cdata(range.end())) {
            (Some(attribute), ..) => escape_attribute(text, attribute.quote(), self.style.charset),
            (None, true, true) if self.fits_cdata(text) => text.to_owned(),
            (None, leaves_cdata, enters_cdata) => {
                let (close, open) =
                    (if leaves_cdata { "]]>" } else { "" }, if enters_cdata { "<![CDATA[" } else { "" });
                format!("{close}{}{open}", escape_text(text, self.style.charset))
            }
        };
        self.splice(TextEdit::replace(range, written));
    }

    /// Changes the name in both tags.
    pub fn rename(&mut self, element: Element<'m>, name: impl Into<Name>) {
        let written = self.prefixes.element_name(&name.into(), element);
        if let Some(end_tag) = element.xml().end_tag_range() {
            self.splice(TextEdit::replace(end_tag, format!("</{written}>")));
        }
        self.splice(TextEdit::replace(element.tag_range(), written));
    }

    /// Declares a prefix on the root. Names that the writer writes itself need no call of this.
    pub fn declare(&mut self, prefix: &str, uri: &str) {
        self.prefixes.declare(prefix, uri);
    }

    /// Changes the text as it is written.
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

    /// `id` goes first and `name` after it, as modelers write them. Anything else goes last.
    fn write_attribute(&mut self, element: Element<'m>, name: &Name, value: &str) {
        let before = match name.as_plain() {
            Some("id") => None,
            Some("name") => element.attribute("id").map(|id| id.range()),
            _ => element.xml().attributes().next_back().map(|last| last.range()),
        };
        let written = self.prefixes.attribute_name(name, element);
        self.write_attribute_after(element, before, &written, value);
    }

    fn write_declarations(&mut self) {
        let Some(root) = self.model.root() else { return };
        let last = root.xml().attributes().rfind(|attribute| attribute.name().starts_with("xmlns"));
        for (prefix, uri) in self.prefixes.take_declared() {
            self.write_attribute_after(root, last.map(|last| last.range()), &format!("xmlns:{prefix}"), &uri);
        }
    }

    pub(crate) fn write_attribute_after(
        &mut self,
        element: Element<'m>,
        before: Option<TextRange>,
        name: &str,
        value: &str,
    ) {
        let space = before
            .map(|range| &self.model.text()[TextRange::new(self.with_space_before(range).start(), range.start())]);
        let space = space.filter(|space| space.contains('\n')).unwrap_or(" ");
        let quote = element.attributes().next().map_or(self.style.quote, |first: Attribute<'_>| first.quote());
        let value = escape_attribute(value, quote, self.style.charset);
        let at = before.unwrap_or(element.tag_range()).end();
        self.splice(TextEdit::insert(at, format!("{space}{name}={quote}{value}{quote}")));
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

    fn fits_cdata(&self, text: &str) -> bool {
        !text.contains("]]>") && text.chars().all(|character| self.style.charset.holds(character))
    }

    fn with_space_before(&self, range: TextRange) -> TextRange {
        TextRange::new(TextSize::of(self.model.text()[TextRange::up_to(range.start())].trim_ascii_end()), range.end())
    }

    /// The range of `part`, a slice of the model's text.
    fn range_of(&self, part: &str) -> TextRange {
        let start = part.as_ptr().addr() - self.model.text().as_ptr().addr();
        bpmn_syntax::span(start, start + part.len())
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
