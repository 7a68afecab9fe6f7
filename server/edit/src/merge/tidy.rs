//! What is left to do once the elements are merged: lists that repeat them, and their order.

use std::sync::Arc;

use bpmn_model::{Element, Kind, Model, Reference};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sides::Sides;
use crate::diff::content::is_list_entry;
use crate::diff::pairing::Pairing;
use crate::{Draft, EditError};

/// Removes the `incoming`, `outgoing` and `flowNodeRef` entries that only the merge has made untrue. A node in
/// `lane_winners` stays in the lanes that it has there, and leaves any other.
pub(super) fn prune_lists(draft: &mut Draft, sides: &Sides<'_>, lane_winners: &[Element<'_>]) -> Result<(), EditError> {
    let spelling = |entry: Reference<'_>| (entry.owner().id().map(str::to_owned), entry.role(), entry.id().to_owned());
    let known: FxHashSet<_> = [sides.ours, sides.theirs].into_iter().flat_map(untrue_entries).map(spelling).collect();
    draft.write(|writer| {
        let model = writer.model();
        let mut entries = untrue_entries(model).filter(|&entry| !known.contains(&spelling(entry))).collect_vec();
        for winner in lane_winners {
            let lanes = winner.referrers_as("flowNodeRef").map(Element::id).collect_vec();
            let listings = winner.id().and_then(|id| model.by_id(id)).into_iter().flat_map(Element::referrers);
            entries
                .extend(listings.filter(|entry| entry.role() == "flowNodeRef" && !lanes.contains(&entry.owner().id())));
        }
        for entry in entries {
            writer.remove(entry.holder());
        }
        Ok(())
    })
}

fn untrue_entries(model: &Model) -> impl Iterator<Item = Reference<'_>> {
    model.references().filter(|entry| is_list_entry(entry.holder())).filter(|entry| {
        match (entry.target(), entry.role()) {
            (None, _) => true,
            (Some(flow), "incoming") => flow.ends().1 != Some(entry.owner()),
            (Some(flow), "outgoing") => flow.ends().0 != Some(entry.owner()),
            (Some(_), _) => false,
        }
    })
}

/// Takes over their order where it means something, as for form fields, listeners and lanes, and ours has not changed it.
pub(super) fn reorder(draft: &mut Draft, sides: &Sides<'_>) -> Result<(), EditError> {
    let reordered = reordered_by_them(sides);
    if reordered.is_empty() {
        return Ok(());
    }
    let model = Arc::clone(draft.model());
    let to_merged = Pairing::of(sides.base, &model);
    draft.write(|writer| {
        for siblings in reordered {
            let merged =
                siblings.iter().filter_map(|&base| Some(writer.model().element(to_merged.new_of(base)?.key())));
            let merged = merged.collect_vec();
            if merged.iter().map(|element| element.parent()).all_equal() {
                writer.reorder(&merged);
            }
        }
        Ok(())
    })
}

/// Siblings of the base, in their new order.
pub(super) fn reordered_by_them<'m>(sides: &Sides<'m>) -> Vec<Vec<Element<'m>>> {
    let mut lists = FxHashMap::<_, Vec<_>>::default();
    for theirs in sides
        .theirs
        .elements()
        .filter(|&element| element.is_foreign() || element.is(Kind::Lane) || element.is(Kind::Participant))
    {
        let base = sides.to_theirs.old_of(theirs).filter(|_| sides.twin(theirs).is_some());
        lists.entry((theirs.parent(), theirs.xml().local_name())).or_default().extend(base);
    }
    let is_ours_as_before =
        |list: &[Element<'m>]| list.iter().sorted().map(|&base| sides.to_ours.new_of(base)).is_sorted();
    lists.into_values().filter(|list| !list.is_sorted() && is_ours_as_before(list)).sorted().collect()
}
