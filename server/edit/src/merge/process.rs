//! Takes over what their side changed, added, moved and removed, outside the diagrams.

use std::sync::Arc;

use bpmn_model::{Element, Kind, Model};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sides::Sides;
use super::values::{self, Versions};
use super::{Dispute, Extent, Side, described, lists, order};
use crate::diff::content::{self, is_diagram_part, is_unit};
use crate::diff::pairing::Pairing;
use crate::xml::{NewElement, Place, Writer};
use crate::{Draft, EditError};

/// `ours` is the model of `sides`. In each dispute, `favoured` has its way.
pub(super) fn merge(sides: &Sides<'_>, ours: &Arc<Model>, favoured: Side) -> Result<(Draft, Vec<Dispute>), EditError> {
    let mut draft = Draft::new(Arc::clone(ours));
    let (disputes, arrivals, moves, removals) = Default::default();
    let mut merger = Merger { sides, favoured, disputes, arrivals, moves, removals };
    draft.write(|writer| {
        sides.theirs.root().into_iter().for_each(|root| merger.visit(writer, root));
        merger.find_removals(writer);
        merger.insert_arrivals(writer)
    })?;
    merger.make_moves(&mut draft)?;
    merger.make_late_removals(&mut draft)?;
    let lanes = merger.find_lane_disputes();
    lists::prune(&mut draft, sides, &lanes)?;
    merger.disputes.extend(order::merge(&mut draft, sides, favoured)?);
    Ok((draft, merger.disputes))
}

struct Merger<'a, 'm> {
    sides: &'a Sides<'m>,
    favoured: Side,
    disputes: Vec<Dispute>,
    /// Their elements to be copied, each with our parent for it and our sibling before it.
    arrivals: Vec<(Element<'m>, Element<'m>, Option<Element<'m>>)>,
    /// Their elements whose twins go to another parent.
    moves: Vec<Element<'m>>,
    /// Our elements that go once others have moved out of them.
    removals: Vec<Element<'m>>,
}

impl<'m> Merger<'_, 'm> {
    fn visit(&mut self, writer: &mut Writer<'_>, theirs: Element<'m>) {
        let twin = self.sides.twin(theirs);
        if let Some(ours) = twin {
            self.merge_element(writer, Versions { base: self.sides.to_theirs.old_of(theirs), ours, theirs });
        }
        let additions = twin.map(|twin| self.our_additions(twin)).unwrap_or_default();
        let mut previous = None;
        for child in content::children(theirs).filter(|&child| !is_diagram_part(child)) {
            if let Some(&rival) = self.sides.rivals.get(&child) {
                self.settle_rivals(writer, rival, child);
                continue;
            }
            match self.sides.twin(child) {
                Some(own) => previous = Some(own).filter(|own| own.parent() == twin).or(previous),
                None if self.arrives(child, twin.is_some()) => {
                    let after = additions.get(&previous).copied().or(previous);
                    self.arrivals.extend(twin.map(|twin| (child, twin, after)));
                }
                None => {}
            }
            self.visit(writer, child);
        }
    }

    /// For each old child, and for the beginning, the last of the children that our side added right after it.
    /// What their side added there goes behind them.
    fn our_additions(&self, parent: Element<'m>) -> FxHashMap<Option<Element<'m>>, Element<'m>> {
        let (mut additions, mut old) = (FxHashMap::default(), None);
        for child in parent.children() {
            match self.sides.to_ours.old_of(child) {
                Some(_) => old = Some(child),
                None => drop(additions.insert(old, child)),
            }
        }
        additions
    }

    fn merge_element(&mut self, writer: &mut Writer<'_>, versions: Versions<'m>) {
        let Versions { base, ours, theirs } = versions;
        let clashes = values::merge(writer, versions, self.favoured);
        if !clashes.is_empty() {
            self.dispute(Some(ours), Some(theirs), versions.describe(&clashes));
        }
        let Some(base) = base.filter(|&base| self.sides.to_theirs.has_moved(base, theirs)) else { return };
        if theirs.parent().and_then(|parent| self.sides.twin(parent)) == ours.parent() {
            return;
        }
        let reason = || format!("The two sides move {} to different places", described(base));
        if !self.sides.to_ours.has_moved(base, ours) || self.dispute(Some(ours), Some(theirs), reason()) {
            self.moves.push(theirs);
        }
    }

    /// Whether an element that our side lacks is to be added: it is new, or their work on it outweighs our removal.
    fn arrives(&mut self, theirs: Element<'m>, has_parent: bool) -> bool {
        let Some(base) = self.sides.to_theirs.old_of(theirs) else { return true };
        if has_parent && self.sides.only_extends(base, Side::Theirs) {
            return true;
        }
        let is_outermost = has_parent || self.sides.to_theirs.has_moved(base, theirs);
        is_outermost
            && self.sides.is_contested(base, Side::Theirs)
            && self.dispute(
                None,
                Some(theirs),
                format!("Our side removes {}, which theirs changes or builds on", described(base)),
            )
    }

    fn settle_rivals(&mut self, writer: &mut Writer<'_>, ours: Element<'m>, theirs: Element<'m>) {
        let reason = match ours.id().filter(|&id| theirs.id() == Some(id)) {
            Some(id) => format!("The two sides use the new id `{id}` for different things"),
            None => format!("The two sides add {} and `<{}>` in its place", described(ours), theirs.xml().name()),
        };
        if self.dispute(Some(ours), Some(theirs), reason) {
            writer.remove(writer.model().element(ours.key()));
            self.arrivals.extend(ours.parent().map(|parent| (theirs, parent, Some(ours))));
        }
    }

    fn find_removals(&mut self, writer: &mut Writer<'_>) {
        let sides = self.sides;
        let leaving = self.moves.iter().filter_map(|&theirs| sides.twin(theirs));
        let left: FxHashSet<_> = leaving.flat_map(Element::ancestors).collect();
        for base in
            sides.base.elements().filter(|&base| sides.to_theirs.new_of(base).is_none() && !is_diagram_part(base))
        {
            let Some(ours) = sides.to_ours.new_of(base) else { continue };
            let is_in_kept = base
                .parent()
                .is_some_and(|parent| !is_diagram_part(parent) && sides.to_theirs.new_of(parent).is_some());
            if !is_in_kept && (!is_unit(base) || !sides.to_ours.has_moved(base, ours)) {
                continue;
            }
            if sides.only_extends(base, Side::Ours) {
                for old in base.children().filter_map(|child| sides.to_ours.new_of(child)) {
                    writer.remove(writer.model().element(old.key()));
                }
                continue;
            }
            let reason = || format!("Their side removes {}, which ours changes or builds on", described(base));
            if sides.is_contested(base, Side::Ours) && !self.dispute(Some(ours), None, reason()) {
                continue;
            }
            match left.contains(&ours) {
                true => self.removals.push(ours),
                false => drop(writer.remove(writer.model().element(ours.key()))),
            }
        }
    }

    /// A new sub-process is copied without what it wraps: that comes from our side, unless ours has removed it.
    fn insert_arrivals(&mut self, writer: &mut Writer<'_>) -> Result<(), EditError> {
        let sides = self.sides;
        let is_ours_to_give = |&inner: &Element<'m>| {
            sides.twin(inner).is_some()
                || sides.rivals.contains_key(&inner)
                || (self.favoured == Side::Ours && sides.to_theirs.old_of(inner).is_some())
        };
        let wrapped =
            self.arrivals.iter().flat_map(|(arrival, ..)| arrival.descendants()).filter(is_ours_to_give).collect_vec();
        let mut bare = Draft::new(Arc::new(Model::parse(if wrapped.is_empty() { "" } else { sides.theirs.text() })));
        bare.write(|bare| {
            for inner in &wrapped {
                bare.remove(bare.model().element(inner.key()));
            }
            Ok(())
        })?;
        let (to_bare, model) = (Pairing::of(sides.theirs, bare.model()), writer.model());
        for &(theirs, parent, previous) in &self.arrivals {
            let place = previous.map_or(Place::First, |previous| Place::After(model.element(previous.key())));
            writer.insert(
                model.element(parent.key()),
                NewElement::copy_of(to_bare.new_of(theirs).unwrap_or(theirs)),
                place,
            );
        }
        Ok(())
    }

    /// A moved element is copied as it stands, so moves into or out of it take a round of their own.
    fn make_moves(&mut self, draft: &mut Draft) -> Result<(), EditError> {
        let mut pending = std::mem::take(&mut self.moves);
        while !pending.is_empty() {
            let model = Arc::clone(draft.model());
            let to_merged = Pairing::of(self.sides.theirs, &model);
            let moving: FxHashSet<_> = pending.iter().filter_map(|&theirs| to_merged.new_of(theirs)).collect();
            let route = |theirs: Element<'m>| {
                let (element, parent) = (to_merged.new_of(theirs)?, to_merged.new_of(theirs.parent()?)?);
                let mut around = element.ancestors().chain([parent]).chain(parent.ancestors());
                (!around.any(|around| moving.contains(&around))).then_some((element.key(), parent.key()))
            };
            let routes = pending.iter().filter_map(|&theirs| route(theirs)).collect_vec();
            if routes.is_empty() {
                break;
            }
            pending.retain(|&theirs| route(theirs).is_none());
            draft.write(|writer| {
                let model = writer.model();
                routes.iter().for_each(|&(element, parent)| {
                    writer.relocate(model.element(element), model.element(parent), Place::Last)
                });
                Ok(())
            })?;
        }
        for theirs in pending {
            let reason = format!("Their side moves {} where it cannot go on ours", described(theirs));
            self.dispute(self.sides.twin(theirs), Some(theirs), reason);
        }
        Ok(())
    }

    fn make_late_removals(&self, draft: &mut Draft) -> Result<(), EditError> {
        if self.removals.is_empty() {
            return Ok(());
        }
        let model = Arc::clone(draft.model());
        let to_merged = Pairing::of(self.sides.ours, &model);
        draft.write(|writer| {
            for element in self.removals.iter().filter_map(|&ours| to_merged.new_of(ours)) {
                writer.remove(writer.model().element(element.key()));
            }
            Ok(())
        })
    }

    /// The nodes that each side put into another lane, as the favoured side has them.
    fn find_lane_disputes(&mut self) -> Vec<Element<'m>> {
        let mut disputed = Vec::new();
        for theirs in self.sides.theirs.all(Kind::FlowNode) {
            let Some(ours) = self.sides.twin(theirs) else { continue };
            let [old, our_lane, their_lane] =
                [self.sides.to_theirs.old_of(theirs), Some(ours), Some(theirs)].map(|node| node?.lane()?.id());
            if our_lane.is_some() && their_lane.is_some() && [old, our_lane, their_lane].iter().all_unique() {
                let entry = |node: Element<'m>| {
                    node.referrers()
                        .map(|reference| reference.holder())
                        .find(|entry| entry.parent() == node.lane().map(Element::from))
                };
                let reason = format!("The two sides put {} into different lanes", ours.described());
                disputed.push(if self.dispute(entry(ours), entry(theirs), reason) { theirs } else { ours });
            }
        }
        disputed
    }

    /// Records a dispute, and tells whether their side is to have its way.
    fn dispute(&mut self, ours: Option<Element<'m>>, theirs: Option<Element<'m>>, reason: String) -> bool {
        let are_rivals = theirs.is_some_and(|theirs| self.sides.rivals.contains_key(&theirs));
        let extent = if are_rivals { Extent::Whole } else { Extent::Values };
        self.disputes.push(Dispute { extent, ..Dispute::new(ours, theirs, reason) });
        self.favoured == Side::Theirs
    }
}
