//! Gives each element the same id in all three versions, so that one side's new references follow the other's renames.

use std::sync::Arc;

use bpmn_model::{Element, ElementId, Model};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Aligned, Dispute, Side};
use crate::diff::content::{is_connection, is_diagram_part, is_unit, own_id};
use crate::diff::pairing::Pairing;
use crate::{Draft, EditError};

type NewIds = FxHashMap<ElementId, String>;

/// Where both sides renamed an element, it gets the id that `favoured` gave it.
pub(super) fn align(aligned: &mut Aligned, favoured: Side) -> Result<(), EditError> {
    let [base, ours, theirs] = &aligned.drafts.each_ref().map(|draft| Arc::clone(draft.model()));
    let (to_ours, to_theirs) = (Pairing::of(base, ours), Pairing::of(base, theirs));
    let mut new_ids = <[NewIds; 3]>::default();
    for element in base.elements().filter(|&element| !is_diagram_part(element)) {
        let versions = [Some(element), to_ours.new_of(element), to_theirs.new_of(element)];
        let [old, our_id, their_id] = versions.map(|version| own_id(version?));
        let Some(old) = old else {
            // A tool that draws a hand-written file gives an id to each flow that lacks one.
            let theirs_if_free =
                |id: &str| if ours.by_id(id).is_none() { id.to_owned() } else { fresh(id, [base, ours, theirs]) };
            let given = our_id.map(str::to_owned).or(their_id.map(theirs_if_free));
            if let Some(id) = given.filter(|_| is_unit(element) && element.id().is_none()) {
                give(&id, versions, &mut new_ids);
            }
            continue;
        };
        let our_rename = our_id.filter(|&id| id != old);
        let their_rename = their_id.filter(|&id| id != old && Some(id) != our_id);
        // The id of a flow follows its ends, and that of a part means nothing.
        let is_chosen = is_unit(element) && !is_connection(element);
        let may_be_taken = our_rename.is_none() || (is_chosen && favoured == Side::Theirs);
        let taken = their_rename.filter(|id| may_be_taken && ours.by_id(id).is_none());
        let id = taken.or(our_rename).unwrap_or(old);
        match their_rename.filter(|_| our_id.is_some() && (our_rename.is_some() || taken.is_none())) {
            Some(_) if is_chosen => {
                let reason = format!("The two sides give {} different ids", element.described());
                aligned.disputes.push(Dispute::new(versions[1], versions[2], reason));
            }
            Some(lost) if is_unit(element) => {
                aligned.notes.push(format!("Their flow `{lost}` is called `{id}`, as on our side"))
            }
            _ => {}
        }
        aligned.renamed.extend((is_chosen && id != old).then_some(element.key()));
        give(id, versions.map(|version| version.filter(|&version| own_id(version).is_some())), &mut new_ids);
    }
    let additions = Additions { to_ours: &to_ours, to_theirs: &to_theirs, models: [base, ours, theirs] };
    aligned.notes.extend(additions.settle(&mut new_ids));
    aligned.drafts.iter_mut().zip(&new_ids).try_for_each(|(draft, new_ids)| rename(draft, new_ids))
}

fn give(id: &str, versions: [Option<Element<'_>>; 3], new_ids: &mut [NewIds; 3]) {
    for (version, new_ids) in versions.into_iter().zip(new_ids) {
        new_ids
            .extend(version.filter(|version| version.id() != Some(id)).map(|version| (version.key(), id.to_owned())));
    }
}

/// An id like `id` that no version has.
fn fresh(id: &str, models: [&Model; 3]) -> String {
    let mut candidates = (2..).map(|number| format!("{id}_{number}"));
    candidates.find(|id| models.iter().all(|model| model.by_id(id).is_none())).unwrap_or_default()
}

struct Additions<'a, 'm> {
    to_ours: &'a Pairing<'m>,
    to_theirs: &'a Pairing<'m>,
    models: [&'m Model; 3],
}

impl<'m> Additions<'_, 'm> {
    /// Tools number flows and parts by themselves, so both sides hit on the same id for different ones, or on different
    /// ids for the same flow. Nothing outside the file knows those ids, and theirs can give way.
    fn settle(&self, [_, our_ids, their_ids]: &mut [NewIds; 3]) -> Vec<String> {
        let [_, ours, theirs] = self.models;
        let is_made_up = |&element: &Element<'m>| {
            own_id(element).is_some() && !is_diagram_part(element) && (is_connection(element) || !is_unit(element))
        };
        let added = ours.elements().filter(|&element| self.to_ours.old_of(element).is_none()).filter(is_made_up);
        let by_place: FxHashMap<_, _> =
            added.filter(|&element| is_connection(element)).map(|element| (place(element, our_ids), element)).collect();
        let (mut notes, mut given) = (Vec::new(), FxHashSet::default());
        for element in theirs.elements().filter(|&element| self.to_theirs.old_of(element).is_none()).filter(is_made_up)
        {
            let (id, their_place) = (element.id().unwrap_or_default(), place(element, their_ids));
            let twin =
                by_place.get(&their_place).filter(|twin| twin.name() == element.name()).and_then(|twin| twin.id());
            let new_id = match (twin, ours.by_id(id)) {
                (_, Some(namesake)) if place(namesake, our_ids) == their_place => continue,
                (Some(twin), _) if theirs.by_id(twin).is_none() && given.insert(twin) => twin.to_owned(),
                (_, Some(_)) => {
                    let fresh = fresh(id, self.models);
                    notes.push(format!("Both sides added something called `{id}`; theirs is now `{fresh}`"));
                    fresh
                }
                (_, None) => continue,
            };
            their_ids.insert(element.key(), new_id);
        }
        notes
    }
}

/// The ends of a connection, or the unit that holds a part.
fn place<'m>(element: Element<'m>, new_ids: &NewIds) -> (&'m str, [Option<String>; 2]) {
    let anchors = match is_connection(element) {
        true => element.ends().into(),
        false => [element.ancestors().find(|&around| is_unit(around)), None],
    };
    let id = |anchor: Element<'m>| new_ids.get(&anchor.key()).cloned().or(anchor.id().map(str::to_owned));
    (element.xml().local_name(), anchors.map(|anchor| id(anchor?)))
}

/// An id that another element keeps is not given out.
fn rename(draft: &mut Draft, new_ids: &NewIds) -> Result<(), EditError> {
    draft.write(|writer| {
        let model = writer.model();
        let is_free = |id| model.by_id(id).is_none_or(|holder| new_ids.contains_key(&holder.key()));
        for (&key, id) in new_ids.iter().filter(|(_, id)| is_free(id)) {
            writer.set_attribute(model.element(key), "id", id);
            model.element(key).referrers().for_each(|reference| writer.replace_value(reference.range(), id));
        }
        Ok(())
    })
}
