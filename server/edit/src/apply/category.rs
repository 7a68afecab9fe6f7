//! The category that holds the name of a group.

use bpmn_model::Kind;

use super::batch::Round;
use crate::xml::{NewElement, Place};

/// Adds what holds the name of a group, and returns the id of that value.
pub(super) fn new_category(round: &mut Round<'_, '_>, group_id: &str, name: Option<&str>) -> String {
    let id = round.part_id(Kind::CategoryValue, group_id);
    let value = NewElement::new(Kind::CategoryValue).attribute("id", &id).optional_attribute("value", name);
    let category =
        NewElement::new(Kind::Category).attribute("id", round.part_id(Kind::Category, group_id)).child(value);
    if let Some(definitions) = round.model.definitions() {
        round.xml.insert(definitions, category, Place::Last);
    }
    id
}
