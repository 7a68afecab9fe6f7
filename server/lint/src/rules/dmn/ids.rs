//! The ids of a DMN file.

use bpmn_decision::Dialect;
use bpmn_model::wording::capitalised;
use bpmn_model::{Element, ElementId};
use bpmn_syntax::is_nc_name;

use crate::context::Context;
use crate::rules::clashes;
use crate::rules::deployment::place;
use crate::rules::fixes::set;

rules! {
    /// Finds an id that is no XML name or is used twice, and an element that lacks the id it needs.
    ///
    /// A process calls a decision by its id. Camunda 7 also needs one on the `definitions`, and on each input, output
    /// and rule.
    ID = "dmn/id", Refused,
    wrong: r#"<decisionTable id="Fee"><output id="Fee" name="fee"/></decisionTable>"#,
    right: r#"<decisionTable id="Fees"><output id="Fee" name="fee"/></decisionTable>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    // A vendor's own `id` is no XML id.
    let with_ids =
        || model.elements().filter(|it| it.attribute("id").is_some() && it.xml().namespace_uri().contains("/DMN/"));
    for element in with_ids().filter(|element| !element.id().is_some_and(is_nc_name)) {
        let message = "This is not an id: begin with a letter or `_`, and go on with letters, digits, `_`, `-` or `.`";
        cx.report(&ID, element, message).at(place(element, "id"));
    }
    for (first, second) in clashes(with_ids().filter_map(|element| Some((element.id()?, element)))) {
        let id = second.id().unwrap_or_default();
        let free = free_id(second, id);
        cx.report(&ID, second, format!("The id `{id}` is used twice"))
            .at(place(second, "id"))
            .related(place(first, "id"), "It is first used here")
            .fix(format!("Change to `{free}`"), second.xml().local_name() != "decision", [set(second, "id", &free)]);
    }
    let mut needing: Vec<ElementId> = cx.whole_decisions().iter().map(|decision| decision.element).collect();
    if cx.is_for(Dialect::Camunda7) {
        needing.extend(model.root().filter(|_| !needing.is_empty()).map(Element::key));
        for (_, table) in cx.whole_tables() {
            let columns = table.inputs.iter().map(|it| it.element).chain(table.outputs.iter().map(|it| it.element));
            needing.extend(columns.chain(table.rules.iter().map(|rule| rule.element)));
        }
    }
    let level = cx.refused_by(Dialect::Camunda7);
    for element in needing.into_iter().map(|key| model.element(key)).filter(|it| it.attribute("id").is_none()) {
        let tag = element.xml().local_name();
        let id = free_id(element, &capitalised(tag.to_owned()));
        cx.report(&ID, element, format!("This `{tag}` needs an `id`"))
            .level(level)
            .safe_fix("Give it an id", [set(element, "id", id)]);
    }
}

/// The element's place makes it differ from the ids that other fixes of the same round choose.
fn free_id(element: Element<'_>, base: &str) -> String {
    element.model().free_ids(&format!("{base}_{}", element.key().index())).next().unwrap_or_default()
}
