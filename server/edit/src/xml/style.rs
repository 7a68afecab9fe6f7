//! How a file is formatted, so that new text looks like the old.

use bpmn_model::{Element, Model};
use bpmn_syntax::{Charset, escape_text, indentation};

use crate::majority::commonest;

/// How many elements and lines the style is learned from, so that the cost does not grow with the file.
const SAMPLE: usize = 200;

pub(super) struct Style<'m> {
    pub(super) charset: Charset,
    pub(super) newline: &'static str,
    /// One level of indentation.
    step: &'m str,
    pub(super) quote: char,
    pub(super) empty: EmptyElement,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EmptyElement {
    /// `<a />`
    Spaced,
    /// `<a/>`
    Tight,
    /// `<a></a>`
    Paired,
}

impl<'m> Style<'m> {
    pub(super) fn of(model: &'m Model) -> Self {
        let text = model.text();
        let sample = || model.elements().take(SAMPLE);
        let steps = sample().filter_map(|child| indent_of(child)?.strip_prefix(indent_of(child.parent()?)?));
        let empties = sample().map(Element::xml).filter(|xml| xml.content_range().is_empty()).map(|xml| {
            match xml.is_self_closing() {
                true if text[xml.range()].ends_with(" />") => EmptyElement::Spaced,
                true => EmptyElement::Tight,
                false => EmptyElement::Paired,
            }
        });
        let newlines =
            text.split_inclusive('\n').take(SAMPLE).map(|line| if line.ends_with("\r\n") { "\r\n" } else { "\n" });
        Self {
            charset: Charset::declared_in(text.as_bytes()),
            newline: commonest(newlines).unwrap_or("\n"),
            step: commonest(steps).unwrap_or("  "),
            quote: commonest(sample().filter_map(|element| Some(element.attributes().next()?.quote()))).unwrap_or('"'),
            empty: commonest(empties).unwrap_or(EmptyElement::Spaced),
        }
    }

    /// `text` as character data, with the file's line ends.
    pub(super) fn text(&self, text: &str) -> String {
        escape_text(text, self.charset).replace('\n', self.newline)
    }

    pub(super) fn self_closer(&self) -> &'static str {
        if self.empty == EmptyElement::Spaced { " />" } else { "/>" }
    }

    /// What precedes a line at `indent`; nothing where the file runs on in one line.
    pub(super) fn line_start(&self, indent: Option<&str>) -> String {
        indent.map(|indent| format!("{}{indent}", self.newline)).unwrap_or_default()
    }

    pub(super) fn deeper(&self, indent: Option<&str>) -> Option<String> {
        indent.map(|indent| format!("{indent}{}", self.step))
    }
}

/// The element's indentation, if it begins a line.
pub(super) fn indent_of(element: Element<'_>) -> Option<&str> {
    indentation(element.model().text(), element.range().start())
}
