//! Changing character data, and parts of values.

use bpmn_model::{Element, TextRange, TextSize};
use bpmn_syntax::{LeafKind, TextEdit, escape_attribute, escape_text};

use super::Writer;

impl<'m> Writer<'m> {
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
            (None, starts_in_cdata, ends_in_cdata) => {
                let close = if starts_in_cdata { "]]>" } else { "" };
                let open = if ends_in_cdata { "<![CDATA[" } else { "" };
                format!("{close}{}{open}", escape_text(text, self.style.charset))
            }
        };
        self.splice(TextEdit::replace(range, written));
    }

    fn write_text(&mut self, element: Element<'m>, text: &str) {
        if element.xml().is_self_closing() {
            let content = self.style.text(text);
            return self.fill(element, &content);
        }
        let range = self.written_text(element);
        let leaves = self.model.document().leaves_in(range);
        let is_cdata = matches!(leaves, [leaf] if leaf.kind == LeafKind::CData && leaf.range == range);
        let content = match is_cdata && self.fits_cdata(text) {
            true => format!("<![CDATA[{}]]>", text.replace("\r\n", "\n").replace('\n', self.style.newline)),
            false => self.style.text(text),
        };
        self.splice(TextEdit::replace(range, content));
    }

    /// An element's content without the white space around it, unless that is all there is.
    fn written_text(&self, element: Element<'m>) -> TextRange {
        let content = element.xml().content_range();
        let whole = &self.model.text()[content];
        match whole.trim_ascii() {
            "" => content,
            trimmed => TextRange::at(content.end() - TextSize::of(whole.trim_ascii_start()), TextSize::of(trimmed)),
        }
    }

    fn fits_cdata(&self, text: &str) -> bool {
        !text.contains("]]>") && text.chars().all(|character| self.style.charset.holds(character))
    }
}
