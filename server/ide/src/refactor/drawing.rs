//! Refactorings that change only the diagram.

use bpmn_edit::op::{Color, Compact, Paint, Route, Selection, Tidy};
use bpmn_edit::{FormatOp, Op};
use bpmn_model::{Kind, Model};

use super::{Action, Offers, Plan, Subject};

const COLOURS: [(&str, Color); 5] = [
    ("blue", Color::Blue),
    ("orange", Color::Orange),
    ("green", Color::Green),
    ("red", Color::Red),
    ("purple", Color::Purple),
];

pub(super) fn offer(offers: &mut Offers, Subject { element, id, is_in_diagram }: Subject<'_>) {
    let Some(drawn) = element.depictions().find(|di| !di.is(Kind::Plane)) else { return };
    if element.is(Kind::SubProcess) {
        let draws_content =
            || element.nodes().filter_map(|node| node.shape()).any(|shape| shape.parent() == drawn.parent());
        let is_expanded = drawn.flag("isExpanded").unwrap_or_else(draws_content);
        let title = if is_expanded { "Collapse" } else { "Expand" };
        offers.add(Action::Fold, title, [Op::set(id, "expanded", &(!is_expanded).to_string())]);
    }
    if drawn.is(Kind::Edge) {
        offers.add(
            Action::Reroute,
            "Reroute",
            [Op::Format(FormatOp::Route(Route { id: id.to_owned(), ..Route::default() }))],
        );
    }
    let paint = |color| {
        let selection = Selection { ids: vec![id.to_owned()], ..Selection::default() };
        [Op::Format(FormatOp::Color(Paint { selection, color }))]
    };
    for (name, colour) in COLOURS {
        offers
            .add(Action::Colour, format!("Colour {name}"), paint(colour))
            .prominent_if(is_in_diagram && matches!(name, "green" | "red"));
    }
    if drawn
        .attributes()
        .any(|attribute| matches!(attribute.local_name(), "stroke" | "fill" | "border-color" | "background-color"))
    {
        offers.add(Action::Colour, "Remove the colour", paint(Color::Default)).prominent_if(is_in_diagram);
    }
}

pub(super) fn offer_for_file(offers: &mut Offers, model: &Model, is_prominent: bool) {
    if model.all(Kind::Shape).len() > 0 {
        offers
            .add(Action::Arrange, "Tidy the diagram", [Op::Format(FormatOp::Tidy(Tidy::default()))])
            .prominent_if(is_prominent);
        offers
            .add(
                Action::Arrange,
                "Close empty space in the diagram",
                [Op::Format(FormatOp::Compact(Compact::default()))],
            )
            .prominent_if(is_prominent);
    }
    if model.nodes().len() > 0 {
        offers.add_plan(Action::Arrange, "Lay out the diagram anew", Plan::Redraw).prominent_if(is_prominent);
    }
}
