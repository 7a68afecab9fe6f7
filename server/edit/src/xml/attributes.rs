//! Setting and removing attributes.

use bpmn_model::{Element, TextRange};
use bpmn_syntax::{TextEdit, escape_attribute};

use super::{Name, Writer};

impl<'m> Writer<'m> {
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

    /// `id` goes first and `name` after it, as modelers write them. Anything else goes last.
    pub(super) fn write_attribute(&mut self, element: Element<'m>, name: &Name, value: &str) {
        let previous = match name.as_plain() {
            Some("id") => None,
            Some("name") => element.attribute("id").map(|id| id.range()),
            _ => element.xml().attributes().next_back().map(|last| last.range()),
        };
        let written = self.prefixes.attribute_name(name, element);
        self.write_attribute_after(element, previous, &written, value);
    }

    pub(super) fn write_declarations(&mut self) {
        let Some(root) = self.model.root() else { return };
        let last = root.xml().attributes().rfind(|attribute| attribute.name().starts_with("xmlns"));
        for (prefix, uri) in self.prefixes.take_declared() {
            self.write_attribute_after(root, last.map(|last| last.range()), &format!("xmlns:{prefix}"), &uri);
        }
    }

    /// Writes an attribute after the one at `previous`, or else first. If that one begins a line, so does the new one.
    pub(crate) fn write_attribute_after(
        &mut self,
        element: Element<'m>,
        previous: Option<TextRange>,
        name: &str,
        value: &str,
    ) {
        let space = previous
            .map(|range| &self.model.text()[TextRange::new(self.with_space_before(range).start(), range.start())]);
        let space = space.filter(|space| space.contains('\n')).unwrap_or(" ");
        let quote = element.attributes().next().map_or(self.style.quote, |first| first.quote());
        let value = escape_attribute(value, quote, self.style.charset);
        let at = previous.unwrap_or(element.tag_range()).end();
        self.splice(TextEdit::insert(at, format!("{space}{name}={quote}{value}{quote}")));
    }
}
