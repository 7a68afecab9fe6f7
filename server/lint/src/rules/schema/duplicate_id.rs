//! Ids that are taken.

use bpmn_edit::FixOp;
use bpmn_model::{Element, Kind};
use rustc_hash::FxHashMap;

use crate::context::Context;

rules! {
    /// Finds two BPMN or diagram elements with one id.
    ///
    /// A reference to that id can mean either, and is read as the first. Ids inside `extensionElements` do not count.
    ///
    /// The fix renames the later one. It is safe if nothing refers to the id.
    DUPLICATE_ID = "schema/duplicate-id", Refused,
    supersedes: ["lint/no-disconnected", "lint/no-implicit-start", "lint/no-implicit-end", "lint/global"],
    wrong: r#"<task id="Pay"/>
<task id="Pay"/>"#,
    right: r#"<task id="Pay"/>
<task id="Ship"/>"#;
}

fn check(cx: &mut Context<'_>) {
    let model = cx.model;
    let id_range = |element: Element<'_>| element.attribute("id").map_or(element.tag_range(), |id| id.value().range());
    // Each duplicate is offered its own new id, so that all fixes can be applied together.
    let mut free_ids = FxHashMap::default();
    for element in model.duplicates().filter(|element| element.kind().namespace().is_standard()) {
        let Some((id, first)) = element.id().and_then(|id| Some((id, model.by_id(id)?))) else { continue };
        let new_id = free_ids.entry(id).or_insert_with(|| model.free_ids(id)).next().unwrap_or_default();
        let is_safe = first.referrers().len() == 0 && !element.is(Kind::Process);
        cx.report(&DUPLICATE_ID, element, format!("The id `{id}` is already taken by {}", first.described()))
            .at(id_range(element))
            .related(id_range(first), "The first use is here")
            .fix(
                format!("Rename to `{new_id}`"),
                is_safe,
                [FixOp::ReplaceValue { range: id_range(element), text: new_id }],
            );
    }
}
