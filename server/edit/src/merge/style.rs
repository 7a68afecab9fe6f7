//! What diagrams hold besides geometry: colours, markers, names and vendor content.

use std::sync::Arc;

use bpmn_model::{Element, Kind, Plane};
use rustc_hash::FxHashSet;

use super::sides::Sides;
use super::values::{self, Versions};
use super::{Dispute, Extent, Side};
use crate::diff::content::{Renames, digest, is_diagram_part, own_id};
use crate::diff::pairing::Pairing;
use crate::xml::{NewElement, Place, Writer};
use crate::{Draft, EditError};

/// Copies their new label styles, and those of their new diagrams that take nothing out of another.
pub(super) fn copy_new_diagrams(draft: &mut Draft, sides: &Sides<'_>) -> Result<(), EditError> {
    draft.write(|writer| {
        let model = writer.model();
        let is_new = |&theirs: &Element<'_>| {
            let is_taken = |inner: Element<'_>| inner.id().is_some_and(|id| model.by_id(id).is_some());
            sides.to_theirs.old_of(theirs).is_none() && !theirs.descendants().chain([theirs]).any(is_taken)
        };
        let is_apart = |plane: Plane<'_>| {
            let depictions = |di: Element<'_>| {
                let theirs = di.depicted().map_or(0, |element| element.depictions().count());
                (
                    di.depicted()
                        .and_then(|element| model.by_id(element.id()?))
                        .map_or(0, |ours| ours.depictions().count()),
                    theirs,
                )
            };
            plane.children().chain([*plane]).map(depictions).all(|(ours, theirs)| ours < theirs)
        };
        let diagrams = sides.theirs.planes().filter(|&plane| is_apart(plane)).filter_map(|plane| plane.parent());
        for theirs in diagrams.chain(sides.theirs.all(Kind::LabelStyle)).filter(is_new) {
            let parent = match theirs.is(Kind::Diagram) {
                true => model.definitions(),
                false => theirs.parent().and_then(|diagram| model.by_id(sides.twin(diagram)?.id()?)),
            };
            parent.into_iter().for_each(|parent| writer.insert(parent, NewElement::copy_of(theirs), Place::Last));
        }
        Ok(())
    })
}

pub(super) fn merge(draft: &mut Draft, sides: &Sides<'_>, favoured: Side) -> Result<Vec<Dispute>, EditError> {
    let model = Arc::clone(draft.model());
    let (to_merged, from_ours) = (Pairing::of(sides.theirs, &model), Pairing::of(sides.ours, &model));
    draft.write(|writer| {
        let (mut ids, mut disputes) = (FxHashSet::default(), Vec::new());
        let is_styled = |&di: &Element<'_>| {
            is_diagram_part(di)
                && !di.is_foreign()
                && !matches!(di.kind(), Kind::Bounds | Kind::Waypoint | Kind::DiExtension)
        };
        for theirs in sides.theirs.elements().filter(is_styled) {
            let Some(ours) = to_merged.new_of(theirs) else { continue };
            // What was drawn only now has a layout's defaults, which give way to their choices.
            let is_fresh = from_ours.old_of(ours).is_none();
            let base = if is_fresh { Some(ours) } else { sides.to_theirs.old_of(theirs) };
            let (versions, is_known) = (Versions { base, ours, theirs }, |id| model.by_id(id).is_some());
            let mut clashes = Vec::from_iter(merge_extension(writer, versions, favoured));
            if theirs.value("labelStyle").is_none_or(is_known)
                && theirs.id().is_none_or(|id| ours.id().is_some() || !is_known(id))
            {
                clashes.extend(values::merge(writer, versions, favoured));
            }
            if !clashes.is_empty() {
                let extent = if ours.is(Kind::Shape) || ours.is(Kind::Edge) { Extent::Whole } else { Extent::Values };
                let dispute = Dispute::new(from_ours.old_of(ours), Some(theirs), versions.describe(&clashes));
                disputes.push(Dispute { extent, ..dispute });
            }
            let new_id = own_id(theirs)
                .filter(|&id| !is_known(id) && ours.id().is_some() && base.and_then(Element::id) == ours.id());
            if let Some(id) = new_id.filter(|&id| ours.referrers().len() == 0 && ids.insert(id)) {
                writer.set_attribute(writer.model().element(ours.key()), "id", id);
            }
        }
        Ok(disputes)
    })
}

/// Takes over their vendor content as a whole. Returns its name if both sides changed it.
fn merge_extension(
    writer: &mut Writer<'_>,
    Versions { base, ours, theirs }: Versions<'_>,
    favoured: Side,
) -> Option<String> {
    let parts = [base, Some(ours), Some(theirs)].map(|di| di?.child(Kind::DiExtension));
    let digests = parts.map(|part| part.map(|part| digest(part, &Renames::default())));
    let merged = values::three_way(digests);
    if merged.map_or(favoured == Side::Theirs, |merged| merged != digests[1]) {
        let model = writer.model();
        parts[1].map(|part| writer.remove(model.element(part.key())));
        parts[2]
            .into_iter()
            .for_each(|part| writer.insert(model.element(ours.key()), NewElement::copy_of(part), Place::First));
    }
    merged.is_none().then(|| "the vendor content".to_owned())
}
