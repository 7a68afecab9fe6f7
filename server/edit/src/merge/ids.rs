//! Gives each element the same id in all three versions, so that one side's new references follow the other's renames.

use std::sync::Arc;

use bpmn_model::{Element, ElementId, Model};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Dispute;
use crate::diff::content::{is_connection, is_diagram_part, is_unit, own_id};
use crate::diff::pairing::Pairing;
use crate::{Draft, EditError};

pub(super) struct Aligned {
    /// Base, ours and theirs. Elements keep their keys.
    pub(super) models: [Arc<Model>; 3],
    pub(super) disputes: Vec<Dispute>,
    pub(super) notes: Vec<String>,
}

type NewIds = FxHashMap<ElementId, String>;

pub(super) fn align(base: &Arc<Model>, ours: &Arc<Model>, theirs: &Arc<Model>) -> Result<Aligned, EditError> {
    let (to_ours, to_theirs) = (Pairing::of(base, ours), Pairing::of(base, theirs));
    let (mut new_ids, mut disputes) = (<[NewIds; 3]>::default(), Vec::new());
    for element in base.elements().filter(|&element| !is_diagram_part(element)) {
        let versions = [Some(element), to_ours.new_of(element), to_theirs.new_of(element)];
        let [Some(old), our_id, their_id] = versions.map(|version| own_id(version?)) else { continue };
        let our_rename = our_id.filter(|&id| id != old);
        let their_rename = their_id.filter(|&id| id != old && Some(id) != our_id);
        let taken = their_rename.filter(|id| our_rename.is_none() && ours.by_id(id).is_none());
        // The id of a flow follows its ends, and that of a part means nothing.
        if taken != their_rename && our_id.is_some() && is_unit(element) && !is_connection(element) {
            let [_, ours, theirs] = versions.map(|version| version.map(Element::key));
            let reason = format!("The two sides give {} different ids", element.described());
            disputes.push(Dispute { ours, theirs, their_id: their_id.map(str::to_owned), are_rivals: false, reason });
        }
        let id = our_rename.or(taken).unwrap_or(old);
        for (version, new_ids) in versions.into_iter().zip(&mut new_ids) {
            new_ids.extend(
                version
                    .filter(|&version| own_id(version).is_some_and(|own| own != id))
                    .map(|version| (version.key(), id.to_owned())),
            );
        }
    }
    let notes =
        Additions { to_ours: &to_ours, to_theirs: &to_theirs, models: [base, ours, theirs] }.settle(&mut new_ids);
    let mut drafts = [base, ours, theirs].map(|model| Draft::new(Arc::clone(model)));
    drafts.iter_mut().zip(&new_ids).try_for_each(|(draft, new_ids)| rename(draft, new_ids))?;
    let is_new = |uri: &str| base.document().namespaces().chain(ours.document().namespaces()).all(|old| old != uri);
    declare_prefixes(&mut drafts[1], theirs, is_new)?;
    Ok(Aligned { models: drafts.map(|draft| Arc::clone(draft.model())), disputes, notes })
}

/// Declares those prefixes of the root of `other` whose URI is wanted.
pub(super) fn declare_prefixes(
    draft: &mut Draft,
    other: &Model,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<(), EditError> {
    draft.write(|writer| {
        for attribute in other.root().into_iter().flat_map(|root| root.xml().attributes()) {
            let uri = attribute.value().as_str();
            if let Some(prefix) = attribute.name().strip_prefix("xmlns:").filter(|_| is_wanted(uri)) {
                writer.declare(prefix, uri);
            }
        }
        Ok(())
    })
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
                    let fresh = self.fresh(id);
                    notes.push(format!("Both sides added something called `{id}`; theirs is now `{fresh}`"));
                    fresh
                }
                (_, None) => continue,
            };
            their_ids.insert(element.key(), new_id);
        }
        notes
    }

    fn fresh(&self, id: &str) -> String {
        let mut candidates = (2..).map(|number| format!("{id}_{number}"));
        candidates.find(|id| self.models.iter().all(|model| model.by_id(id).is_none())).unwrap_or_default()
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
