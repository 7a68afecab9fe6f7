//! Refactorings that change only the diagram.

use bpmn_model::{Kind, Model};
use serde_json::json;

use super::{Action, Offers, Plan, Subject};

const COLOURS: [&str; 5] = ["blue", "orange", "green", "red", "purple"];

pub(super) fn offer(offers: &mut Offers, Subject { element, id, is_in_diagram }: Subject<'_>) {
    let Some(drawn) = element.depictions().find(|di| !di.is(Kind::Plane)) else { return };
    if element.is(Kind::SubProcess) {
        let draws_content =
            || element.nodes().filter_map(|node| node.shape()).any(|shape| shape.parent() == drawn.parent());
        let is_expanded = drawn.flag("isExpanded").unwrap_or_else(draws_content);
        let title = if is_expanded { "Collapse" } else { "Expand" };
        offers.add(Action::Fold, title, json!([{"op": "set", "id": id, "values": {"expanded": !is_expanded}}]));
    }
    if drawn.is(Kind::Edge) {
        offers.add(Action::Reroute, "Reroute", json!([{"op": "route", "id": id}]));
    }
    let paint = |colour: &str| json!([{"op": "color", "ids": [id], "color": colour}]);
    for colour in COLOURS {
        offers
            .add(Action::Colour, format!("Colour {colour}"), paint(colour))
            .prominent_if(is_in_diagram && matches!(colour, "green" | "red"));
    }
    if drawn
        .attributes()
        .any(|attribute| matches!(attribute.local_name(), "stroke" | "fill" | "border-color" | "background-color"))
    {
        offers.add(Action::Colour, "Remove the colour", paint("default")).prominent_if(is_in_diagram);
    }
}

pub(super) fn offer_for_file(offers: &mut Offers, model: &Model, is_prominent: bool) {
    if model.all(Kind::Shape).len() > 0 {
        offers.add(Action::Arrange, "Tidy the diagram", json!([{"op": "tidy"}])).prominent_if(is_prominent);
        offers
            .add(Action::Arrange, "Close empty space in the diagram", json!([{"op": "compact"}]))
            .prominent_if(is_prominent);
    }
    if model.nodes().len() > 0 {
        offers.add_plan(Action::Arrange, "Lay out the diagram anew", Plan::Redraw).prominent_if(is_prominent);
    }
}
