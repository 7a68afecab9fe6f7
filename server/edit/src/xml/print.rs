//! Prints new elements.

use bpmn_model::{Element, Namespace};
use bpmn_syntax::escape_attribute;

use super::copied::Copied;
use super::new_element::{Built, Source};
use super::style::EmptyElement;
use super::{Name, NewElement, Writer};

impl<'m> Writer<'m> {
    /// The text of `element`, to stand at `indent` inside `scope`.
    fn print(&mut self, element: NewElement, scope: Element<'m>, indent: Option<&str>) -> String {
        match element.source {
            Source::Built(mut built) => {
                built.children.sort_by_key(|child| element.kind.slot_for(child.kind).unwrap_or(usize::MAX));
                self.print_built(built, scope, indent)
            }
            Source::Copied(copied) => self.print_copied(copied, scope, indent),
        }
    }

    fn print_built(&mut self, built: Built, scope: Element<'m>, indent: Option<&str>) -> String {
        let name = self.prefixes.element_name(&built.name, scope);
        let mut text = format!("<{name}");
        if built.name.uri.is_empty() && !self.prefixes.try_bind("", "", scope) {
            text += &self.print_attribute("xmlns", "");
        }
        let xsi_type =
            built.xsi_type.map(|local| self.prefixes.element_name(&Name::new(Namespace::Bpmn, local), scope));
        for (name, value) in
            xsi_type.map(|value| (Name::new(Namespace::Xsi, "type"), value)).into_iter().chain(built.attributes)
        {
            let name = self.prefixes.attribute_name(&name, scope);
            text += &self.print_attribute(&name, &value);
        }
        if built.text.is_empty() && built.children.is_empty() && self.style.empty != EmptyElement::Paired {
            return text + self.style.self_closer();
        }
        text.push('>');
        text += &self.style.text(&built.text);
        if !built.children.is_empty() {
            let deeper = self.style.deeper(indent);
            text += &self.print_lines(built.children, scope, deeper.as_deref());
            text += &self.style.line_start(indent);
        }
        format!("{text}</{name}>")
    }

    /// Each element, after a line break and `indent`.
    pub(super) fn print_lines(
        &mut self,
        elements: Vec<NewElement>,
        scope: Element<'m>,
        indent: Option<&str>,
    ) -> String {
        elements
            .into_iter()
            .map(|element| self.style.line_start(indent) + &self.print(element, scope, indent))
            .collect()
    }

    fn print_copied(&mut self, copied: Copied, scope: Element<'m>, indent: Option<&str>) -> String {
        let Copied { mut lines, name, tag_line, prefixes } = copied;
        let mut tag = format!("<{name}");
        for (prefix, uri) in prefixes {
            if !self.prefixes.try_bind(&prefix, &uri, scope) {
                tag += &self.print_attribute(format!("xmlns:{prefix}").trim_end_matches(':'), &uri);
            }
        }
        lines[tag_line] = lines[tag_line].replacen(&format!("<{name}"), &tag, 1);
        lines.join(&self.style.line_start(indent))
    }

    fn print_attribute(&self, name: &str, value: &str) -> String {
        let quote = self.style.quote;
        format!(" {name}={quote}{}{quote}", escape_attribute(value, quote, self.style.charset))
    }
}
