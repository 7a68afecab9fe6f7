//! Gives an element another id, in every place that names it.

use bpmn_model::{Element, Model, TextRange, TextSize};
use bpmn_syntax::{Charset, TextEdit, escape_text, is_nc_name};

use crate::cursor::{Cursor, id_range};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum RenameError {
    #[error("Only an id, or a reference to one, can be renamed")]
    NoId,
    #[error("`{id}` is not an id: begin with a letter or `_`, and go on with letters, digits, `_`, `-` or `.`")]
    Invalid { id: String },
    #[error("`{id}` is already the id of {by}")]
    Taken { id: String, by: String },
}

/// The range of the id under the cursor, if it can be renamed.
pub fn renamable(model: &Model, offset: TextSize) -> Option<TextRange> {
    Cursor::at(model, offset).and_then(Cursor::id).map(|found| found.range)
}

/// The edits, in the order of the text. A shape or edge whose id is the old one plus `_di` follows, as in modelers.
pub fn rename(model: &Model, offset: TextSize, new_id: &str) -> Result<Vec<TextEdit>, RenameError> {
    let element = Cursor::at(model, offset).and_then(Cursor::id).ok_or(RenameError::NoId)?.element;
    if !is_nc_name(new_id) {
        return Err(RenameError::Invalid { id: new_id.to_owned() });
    }
    if element.id() == Some(new_id) {
        return Ok(Vec::new());
    }
    if let Some(other) = model.by_id(new_id) {
        return Err(RenameError::Taken { id: new_id.to_owned(), by: other.described() });
    }
    let mut edits = replace_id(element, new_id);
    let new_drawing_id = format!("{new_id}_di");
    let drawing =
        element.depictions().find(|drawing| drawing.id().and_then(|id| id.strip_suffix("_di")) == element.id());
    if let Some(drawing) = drawing.filter(|_| model.by_id(&new_drawing_id).is_none()) {
        edits.extend(replace_id(drawing, &new_drawing_id));
    }
    edits.sort_by_key(|edit| edit.range.start());
    Ok(edits)
}

fn replace_id(element: Element<'_>, id: &str) -> Vec<TextEdit> {
    let written = escape_text(id, Charset::declared_in(element.model().text().as_bytes()));
    id_range(element).into_iter().chain(element.mentions()).map(|range| TextEdit::replace(range, &written)).collect()
}
