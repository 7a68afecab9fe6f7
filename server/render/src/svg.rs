//! Writes SVG, with numbers rounded and text escaped.

use std::fmt::{self, Display, Write};

use bpmn_layout::{Point, Rect};
use bpmn_syntax::{Charset, escape_attribute, is_xml_char};

#[derive(Default)]
pub(crate) struct Svg(String);

/// A start tag that still takes attributes.
#[must_use]
pub(crate) struct Tag<'s>(&'s mut String);

impl Svg {
    pub(crate) fn tag(&mut self, name: &str) -> Tag<'_> {
        self.0.extend(["<", name]);
        Tag(&mut self.0)
    }

    pub(crate) fn rect(&mut self, rect: Rect) -> Tag<'_> {
        self.boxed("rect", rect)
    }

    pub(crate) fn boxed(&mut self, name: &str, rect: Rect) -> Tag<'_> {
        let size = rect.size();
        let tag = self.tag(name).number("x", rect.x).number("y", rect.y);
        tag.number("width", size.width.max(0.0)).number("height", size.height.max(0.0))
    }

    pub(crate) fn circle(&mut self, centre: Point, radius: f64) -> Tag<'_> {
        self.tag("circle").number("cx", centre.x).number("cy", centre.y).number("r", radius.max(0.0))
    }

    pub(crate) fn path(&mut self, data: impl Display) -> Tag<'_> {
        self.tag("path").set("d", data)
    }

    pub(crate) fn text(&mut self, text: &str) {
        self.0.push_str(&escaped(text));
    }

    /// Adds a whole picture that was written by this type.
    pub(crate) fn embed(&mut self, svg: &str) {
        self.0.push_str(svg);
    }

    pub(crate) fn close(&mut self, name: &str) {
        self.0.extend(["</", name, ">"]);
    }

    pub(crate) fn new_line(&mut self) {
        self.0.push('\n');
    }

    pub(crate) fn finish(self) -> String {
        self.0
    }
}

impl Tag<'_> {
    /// An attribute whose value does not come from the file.
    pub(crate) fn set(self, name: &str, value: impl Display) -> Self {
        write!(self.0, " {name}=\"{value}\"").expect("a string takes any text");
        self
    }

    pub(crate) fn set_if(self, name: &str, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |tag, value| tag.set(name, value))
    }

    pub(crate) fn number(self, name: &str, value: f64) -> Self {
        self.set(name, Number(value))
    }

    /// An attribute that holds an element's id, unless that is empty.
    pub(crate) fn id(self, name: &str, id: &str) -> Self {
        self.set_if(name, (!id.is_empty()).then(|| escaped(id)))
    }

    pub(crate) fn open(self) {
        self.0.push('>');
    }

    pub(crate) fn end(self) {
        self.0.push_str("/>");
    }
}

/// Prints with at most two decimals, and never as `-0` or `NaN`.
pub(crate) struct Number(pub(crate) f64);

/// Prints as `x y`.
pub(crate) struct At(pub(crate) Point);

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hundredths = (self.0 * 100.0).round() as i64;
        if hundredths % 100 == 0 {
            write!(f, "{}", hundredths / 100)
        } else {
            write!(f, "{}", hundredths as f64 / 100.0)
        }
    }
}

impl Display for At {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Number(self.0.x), Number(self.0.y))
    }
}

fn escaped(text: &str) -> String {
    escape_attribute(&text.replace(|character| !is_xml_char(character), ""), '"', Charset::UTF_8)
}
