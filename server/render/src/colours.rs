//! The colours of a theme, and those that a file gives an element.

use std::fmt;

use bpmn_model::{Element, Kind, Namespace};

use crate::Theme;

/// A colour is parsed and printed anew, so that no text from a file reaches an attribute.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Colour([u8; 4]);

#[derive(Debug, Clone, Copy)]
pub(crate) struct Colours {
    pub(crate) fill: Colour,
    pub(crate) stroke: Colour,
    pub(crate) text: Colour,
    /// Whether the fill is the file's own.
    pub(crate) is_filled: bool,
}

impl Theme {
    /// The colours of the background and of lines.
    pub(crate) fn paper_and_ink(self) -> (Colour, Colour) {
        let (paper, ink) = match self {
            Self::Light => ([0xff, 0xff, 0xff, 0xff], [0x22, 0x24, 0x2a, 0xff]),
            Self::Dark => ([0x1e, 0x1f, 0x23, 0xff], [0xd8, 0xda, 0xe0, 0xff]),
            Self::HighContrast => ([0, 0, 0, 0xff], [0xff; 4]),
        };
        (Colour(paper), Colour(ink))
    }

    /// The colours of a `BPMNShape` or `BPMNEdge`.
    pub(crate) fn colours(self, di: Option<Element<'_>>) -> Colours {
        let stated = |element: Option<Element<'_>>, namespace, name| {
            let colour: svgtypes::Color = element?.vendor_attribute(namespace, name)?.value().trimmed().parse().ok()?;
            Some(self.adapted(Colour([colour.red, colour.green, colour.blue, colour.alpha])))
        };
        let (paper, ink) = self.paper_and_ink();
        let fill = stated(di, Namespace::Color, "background-color").or_else(|| stated(di, Namespace::Bioc, "fill"));
        let stroke = stated(di, Namespace::Color, "border-color").or_else(|| stated(di, Namespace::Bioc, "stroke"));
        let text = stated(di.and_then(|di| di.child(Kind::Label)), Namespace::Color, "color");
        let stroke = stroke.unwrap_or(ink);
        Colours { fill: fill.unwrap_or(paper), stroke, text: text.unwrap_or(stroke), is_filled: fill.is_some() }
    }

    /// Authors choose colours for white paper. On a dark one they keep their hue and swap light for dark.
    fn adapted(self, colour: Colour) -> Colour {
        if self == Self::Light {
            return colour;
        }
        let (paper, ink) = self.paper_and_ink();
        let wanted = ink.brightness() + (paper.brightness() - ink.brightness()) * colour.brightness() / 255.0;
        let [red, green, blue, alpha] = colour.0;
        let shifted = |channel: u8| (f64::from(channel) + wanted - colour.brightness()).round() as u8;
        Colour([shifted(red), shifted(green), shifted(blue), alpha])
    }
}

impl Colour {
    #[cfg(feature = "png")]
    pub(crate) fn channels(self) -> [u8; 4] {
        self.0
    }

    pub(crate) fn is_dark(self) -> bool {
        self.brightness() < 128.0
    }

    /// Luma, with the weights of ITU-R BT.601.
    fn brightness(self) -> f64 {
        let [red, green, blue, _] = self.0.map(f64::from);
        0.299 * red + 0.587 * green + 0.114 * blue
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] = self.0;
        write!(f, "#{red:02x}{green:02x}{blue:02x}")?;
        if alpha < 0xff { write!(f, "{alpha:02x}") } else { Ok(()) }
    }
}
