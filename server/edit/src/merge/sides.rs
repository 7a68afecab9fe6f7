//! The three versions, and which of their elements are the same.

use bpmn_model::{Element, ElementId, FlowNode, Kind, Model, Reference};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Side, values};
use crate::diff::comments::Silenced;
use crate::diff::content::{self, Renames, is_diagram_part, is_list_entry, is_unit, own_id};
use crate::diff::order;
use crate::diff::pairing::{Pairing, match_parts};

pub(super) struct Sides<'m> {
    pub(super) base: &'m Model,
    pub(super) ours: &'m Model,
    pub(super) theirs: &'m Model,
    pub(super) to_ours: Pairing<'m>,
    pub(super) to_theirs: Pairing<'m>,
    /// Our version of each of their elements, also where both sides added it.
    twins: Vec<Option<Element<'m>>>,
    /// Their new elements that cannot stand beside one of ours, with that one.
    pub(super) rivals: FxHashMap<Element<'m>, Element<'m>>,
    /// The elements of the base whose id a side has changed, though all versions now have that id.
    renamed: &'m FxHashSet<ElementId>,
    /// In the base, ours and theirs.
    silenced: [Silenced<'m>; 3],
}

impl<'m> Sides<'m> {
    pub(super) fn new([base, ours, theirs]: [&'m Model; 3], renamed: &'m FxHashSet<ElementId>) -> Self {
        let (to_ours, to_theirs) = (Pairing::of(base, ours), Pairing::of(base, theirs));
        let twins = theirs.elements().map(|element| to_ours.new_of(to_theirs.old_of(element)?)).collect();
        let (rivals, silenced) = (FxHashMap::default(), [base, ours, theirs].map(Silenced::of));
        let mut sides = Self { base, ours, theirs, to_ours, to_theirs, twins, rivals, renamed, silenced };
        for element in theirs.elements().filter(|&element| !is_diagram_part(element)) {
            sides.match_namesake(element);
            if let Some(twin) = sides.twin(element) {
                sides.match_added_parts(twin, element);
            }
        }
        sides
    }

    pub(super) fn twin(&self, theirs: Element<'m>) -> Option<Element<'m>> {
        self.twins[theirs.key().index()]
    }

    fn pairing(&self, side: Side) -> &Pairing<'m> {
        if side == Side::Ours { &self.to_ours } else { &self.to_theirs }
    }

    /// Whether `keeper` did something to an element of the base that would be lost if it went, as the other side wants.
    pub(super) fn is_contested(&self, base: Element<'m>, keeper: Side) -> bool {
        let (kept, removed) =
            if keeper == Side::Ours { (&self.to_ours, &self.to_theirs) } else { (&self.to_theirs, &self.to_ours) };
        let Some(version) = kept.new_of(base) else { return false };
        let is_new = |reference: Reference<'m>| {
            let holder = reference.holder();
            let had_it = |old: Element<'m>| old.references().any(|old| old.target() == Some(base));
            !is_diagram_part(holder) && !is_list_entry(holder) && !kept.old_of(holder).is_some_and(had_it)
        };
        let has_grown = |child: Element<'m>| match kept.old_of(child) {
            Some(old) => {
                kept.has_moved(old, child) || (removed.new_of(old).is_none() && self.is_contested(old, keeper))
            }
            None => !matches!(child.kind(), Kind::Incoming | Kind::Outgoing) && !is_empty_wrapper(child),
        };
        let is_lost = |old: Element<'m>| {
            !is_unit(old) && !is_list_entry(old) && !is_empty_wrapper(old) && kept.new_of(old).is_none()
        };
        let silenced = self.silenced[if keeper == Side::Ours { 1 } else { 2 }].on(version);
        let lanes = [base, version].map(|node| node.lane()?.id());
        kept.has_moved(base, version)
            || self.renamed.contains(&base.key())
            || (lanes.iter().all(Option::is_some) && lanes[0] != lanes[1])
            || (silenced.is_some() && silenced != self.silenced[0].on(base))
            || order::sequences(version).iter().any(|members| order::reordered(kept, members).is_some())
            || values::differ(base, version)
            || version.referrers().any(is_new)
            || content::children(version).any(has_grown)
            || content::children(base).any(is_lost)
    }

    /// Whether `base` is a mere list of vendor content, to which `keeper` has added without touching the rest. The other
    /// side drops such a list when it takes out the last entry, which is no conflict.
    pub(super) fn only_extends(&self, base: Element<'m>, keeper: Side) -> bool {
        let kept = self.pairing(keeper);
        let is_list =
            base.kind() == Kind::ExtensionElements || (base.is_foreign() && base.attributes().next().is_none());
        is_list
            && kept.new_of(base).is_some_and(|list| list.children().any(|entry| kept.old_of(entry).is_none()))
            && !base.children().any(|entry| self.is_contested(entry, keeper))
    }

    fn match_namesake(&mut self, theirs: Element<'m>) {
        let is_unmatched = self.to_theirs.old_of(theirs).is_none() && self.twin(theirs).is_none();
        let Some(ours) = own_id(theirs).filter(|_| is_unmatched).and_then(|id| self.ours.by_id(id)) else { return };
        match self.to_ours.old_of(ours) {
            Some(old) if self.to_theirs.new_of(old).is_none() => {}
            None if self.is_same_addition(ours, theirs) => self.twins[theirs.key().index()] = Some(ours),
            _ => drop(self.rivals.insert(theirs, ours)),
        }
    }

    /// Two new nodes that share an id but no neighbour are two things, even if they look alike.
    fn is_same_addition(&self, ours: Element<'m>, theirs: Element<'m>) -> bool {
        let neighbours = |element: Element<'m>| {
            let around = element
                .cast::<FlowNode<'m>>()
                .into_iter()
                .flat_map(|node| node.predecessors().chain(node.successors()));
            around.filter_map(|node| node.id()).collect_vec()
        };
        let (our_neighbours, their_neighbours) = (neighbours(ours), neighbours(theirs));
        let is_apart = !our_neighbours.is_empty()
            && !their_neighbours.is_empty()
            && !our_neighbours.iter().any(|id| their_neighbours.contains(id));
        let has_same_parent = theirs.parent().and_then(|parent| self.twin(parent)) == ours.parent();
        ours.kind() == theirs.kind() && ours.name() == theirs.name() && has_same_parent && !is_apart
    }

    fn match_added_parts(&mut self, ours: Element<'m>, theirs: Element<'m>) {
        let added = |parent: Element<'m>, pairing: &Pairing<'m>, other: &Model| {
            let has_no_namesake = |part| own_id(part).is_none_or(|id| !is_unit(part) && other.by_id(id).is_none());
            content::children(parent)
                .filter(|&part| pairing.old_of(part).is_none() && has_no_namesake(part))
                .collect_vec()
        };
        let (our_parts, their_parts) =
            (added(ours, &self.to_ours, self.theirs), added(theirs, &self.to_theirs, self.ours));
        for (our_part, their_part) in match_parts(&our_parts, &their_parts, &Renames::default()) {
            if is_same_part(our_part, their_part) {
                self.twins[their_part.key().index()] = Some(our_part);
            }
        }
        for their_part in their_parts {
            let Some(group) = alternatives(their_part).filter(|_| self.twin(their_part).is_none()) else { continue };
            self.rivals.extend(
                our_parts.iter().find(|&&part| alternatives(part) == Some(group)).map(|&part| (their_part, part)),
            );
        }
    }
}

/// Whether two new parts of one tag and key are one thing. Two listeners for one event are not.
fn is_same_part(ours: Element<'_>, theirs: Element<'_>) -> bool {
    let none = &Renames::default();
    let is_listener = ours.value("event").or(ours.value("eventType")).is_some();
    let is_alone = |part: Element<'_>| {
        let mut siblings = part.parent().into_iter().flat_map(Element::children);
        !siblings.any(|other| other != part && content::tag(other) == content::tag(part))
    };
    let is_distinct =
        content::key(ours, none).is_some() || (ours.kind() == Kind::Unknown && is_alone(ours) && is_alone(theirs));
    content::is_single(ours)
        || (is_distinct && !is_listener)
        || content::digest(ours, none) == content::digest(theirs, none)
}

/// The kind that stands for a set of parts of which an element has one at most.
fn alternatives(part: Element<'_>) -> Option<Kind> {
    let is_time = matches!(part.kind(), Kind::TimeDate | Kind::TimeDuration | Kind::TimeCycle);
    let group = [Kind::EventDefinition, Kind::LoopCharacteristics].into_iter().find(|&kind| part.is(kind));
    group.or(is_time.then_some(Kind::TimeDate))
}

/// Modelers add and drop these by themselves.
pub(super) fn is_empty_wrapper(element: Element<'_>) -> bool {
    matches!(element.kind(), Kind::ExtensionElements | Kind::Documentation)
        && element.children().next().is_none()
        && element.text().trimmed().is_empty()
}
