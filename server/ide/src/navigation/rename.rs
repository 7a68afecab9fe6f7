//! Gives an element another id, in every place that names it.

use bpmn_edit::{FixOp, text_edits};
use bpmn_model::{Model, TextRange, TextSize};
use bpmn_syntax::{TextEdit, is_nc_name};

use crate::cursor::Cursor;
use crate::formats::features_of;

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
    if let Some(features) = features_of(model) {
        return features.occurrences(model, offset).iter().map(|it| it.range).find(|it| it.contains_inclusive(offset));
    }
    Cursor::at(model, offset).and_then(Cursor::id).map(|found| found.range)
}

/// The edits, in the order of the text. A shape or edge whose id is made from the old one follows, as in modelers.
pub fn rename(model: &Model, offset: TextSize, new_id: &str) -> Result<Vec<TextEdit>, RenameError> {
    if let Some(features) = features_of(model) {
        return features.rename(model, offset, new_id);
    }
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
    let ops = [FixOp::ChangeId { element: element.key(), id: new_id.to_owned() }];
    text_edits(model, &ops).map_err(|_| RenameError::NoId)
}
