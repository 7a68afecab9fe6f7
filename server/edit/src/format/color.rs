//! Colours, written in both vocabularies that modelers read.

use bpmn_layout::{Drawing, Item};
use bpmn_model::{Element, Kind, Namespace};

use crate::op::Color;
use crate::xml::{Name, Writer};
use crate::{Draft, EditError};

pub(super) fn paint(draft: &mut Draft, drawing: &Drawing, items: &[Item], color: Color) -> Result<(), EditError> {
    let (fill, stroke) = palette(color).unzip();
    draft.write(|writer| {
        let model = writer.model();
        let depictions = items.iter().flat_map(|&item| model.element(drawing.element(item)).depictions());
        for di in depictions.filter(|di| di.is(Kind::Shape) || di.is(Kind::Edge)) {
            let fill = fill.filter(|_| di.is(Kind::Shape));
            set(writer, di, Name::new(Namespace::Bioc, "stroke"), stroke);
            set(writer, di, Name::new(Namespace::Bioc, "fill"), fill);
            set(writer, di, Name::new(Namespace::Color, "background-color"), fill);
            set(writer, di, Name::new(Namespace::Color, "border-color"), stroke);
            if let Some(label) = di.child(Kind::Label) {
                set(writer, label, Name::new(Namespace::Color, "color"), stroke);
            }
        }
        Ok(())
    })
}

/// The fill and the stroke.
fn palette(color: Color) -> Option<(&'static str, &'static str)> {
    match color {
        Color::Blue => Some(("#bbdefb", "#0d4372")),
        Color::Orange => Some(("#ffe0b2", "#6b3c00")),
        Color::Green => Some(("#c8e6c9", "#205022")),
        Color::Red => Some(("#ffcdd2", "#831311")),
        Color::Purple => Some(("#e1bee7", "#5b176d")),
        Color::Default => None,
    }
}

fn set<'m>(writer: &mut Writer<'m>, element: Element<'m>, name: Name, value: Option<&str>) {
    match value {
        Some(value) => writer.set_attribute(element, name, value),
        None => writer.remove_attribute(element, name),
    }
}
