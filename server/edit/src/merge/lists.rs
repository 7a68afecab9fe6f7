//! The lists that repeat where flows lead and which lane a node is in.

use bpmn_model::{Element, Model, Reference};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::sides::Sides;
use crate::diff::content::is_list_entry;
use crate::{Draft, EditError};

/// Removes the `incoming`, `outgoing` and `flowNodeRef` entries that only the merge has made untrue. A node in
/// `lane_winners` stays in the lanes that it has there, and leaves any other.
pub(super) fn prune(draft: &mut Draft, sides: &Sides<'_>, lane_winners: &[Element<'_>]) -> Result<(), EditError> {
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
