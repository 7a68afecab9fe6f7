//! Three-way merge by element and attribute, written as small edits to our side.
//!
//! First the [`ids`] of the three versions are brought to agree. Then [`process`] takes over what their side changed in
//! the process, [`geometry`] and [`style`] what it changed in the diagrams, and [`comments`] the rest. Wherever the sides
//! disagree, ours wins. If they do anywhere, the merge is made again with theirs winning, and [`markers`] sets the
//! disputed elements of the two results against each other.

mod comments;
mod geometry;
mod ids;
mod markers;
mod process;
mod sides;
mod style;
mod tidy;
mod values;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use bpmn_model::{ElementId, Model};

use crate::diff::ensure_comparable;
use crate::{EditError, ErrorCode, diagram};
use geometry::Drawings;
use sides::Sides;

#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// With git's markers around each conflict.
    pub text: String,
    /// What each conflict is about.
    pub conflicts: Vec<String>,
    /// What was settled without asking, and may be worth a look.
    pub notes: Vec<String>,
}

/// Refuses with [`ErrorCode::Syntax`] if both sides have changed and any version is not well-formed BPMN.
pub fn merge(base: &Arc<Model>, ours: &Arc<Model>, theirs: &Arc<Model>) -> Result<Merged, EditError> {
    let whole = |side: &Model| Ok(Merged { text: side.text().to_owned(), conflicts: Vec::new(), notes: Vec::new() });
    if ours.text() == base.text() {
        return whole(theirs);
    }
    if theirs.text() == base.text() || theirs.text() == ours.text() {
        return whole(ours);
    }
    for (name, model) in [("The common ancestor", base), ("Our side", ours), ("Their side", theirs)] {
        ensure_readable(name, model)?;
    }
    merge_changes(base, ours, theirs)
}

fn merge_changes(base: &Arc<Model>, ours: &Arc<Model>, theirs: &Arc<Model>) -> Result<Merged, EditError> {
    let ids::Aligned { models: [base, ours, theirs], disputes: id_disputes, mut notes } =
        ids::align(base, ours, theirs)?;
    let sides = Sides::new(&base, &ours, &theirs);
    let (mut draft, mut disputes) = process::merge(&sides, &ours, Side::Ours)?;
    disputes.extend(id_disputes);

    style::copy_new_diagrams(&mut draft, &sides)?;
    let drawings = Drawings::new(&sides);
    let are_generated = drawings.are_generated();
    if !drawings.combine(&mut draft)? {
        let moved = drawings.take_fitting_moves(&ours)?;
        draft = process::merge(&Sides::new(&base, &moved, &theirs), &moved, Side::Ours)?.0;
        style::copy_new_diagrams(&mut draft, &sides)?;
        drawings.place_the_rest(&mut draft, &moved)?;
        let note = "The two drawings did not fit together, so ours was adapted to their changes";
        notes.extend((!are_generated).then(|| note.to_owned()));
    }
    if are_generated {
        diagram::redraw(&mut draft)?;
    }
    style::merge(&mut draft, &sides)?;
    comments::merge(&mut draft, &sides)?;
    ensure_readable("The merged text", draft.model())?;

    let conflicts = disputes.iter().map(|dispute| dispute.reason.clone()).collect();
    if disputes.is_empty() {
        return Ok(Merged { text: draft.text().to_owned(), conflicts, notes });
    }
    let other = process::merge(&sides, &ours, Side::Theirs)?.0;
    ids::declare_prefixes(&mut draft, other.model(), |_| true)?;
    Ok(Merged { text: markers::write(&sides, draft.model(), other.model(), &disputes), conflicts, notes })
}

fn ensure_readable(name: &str, model: &Model) -> Result<(), EditError> {
    match model.root() {
        None if model.text().trim().is_empty() => Err(EditError::new(ErrorCode::Syntax, format!("{name} is empty"))),
        _ => ensure_comparable(name, model),
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Ours,
    Theirs,
}

/// An element on which the sides disagree. One of them may not have it.
struct Dispute {
    ours: Option<ElementId>,
    theirs: Option<ElementId>,
    /// The id that their side gave it, if that is what the dispute is about.
    their_id: Option<String>,
    /// Whether they are two elements that want one place, rather than versions of one.
    are_rivals: bool,
    reason: String,
}
