//! The id that the cursor is on.

use bpmn_model::Mention;

use super::id_range;
use crate::cursor::Cursor;

pub(crate) fn id_under(cursor: Cursor<'_>) -> Option<Mention<'_>> {
    if let Some(reference) = cursor.reference() {
        return Some(Mention { element: reference.target()?, range: reference.range() });
    }
    if cursor.is_in_value_of("id") && !cursor.element.is_foreign() {
        return Some(Mention { element: cursor.element, range: id_range(cursor.element)? });
    }
    cursor.element.vendor_mentions().into_iter().find(|mention| mention.range.contains_inclusive(cursor.offset))
}
