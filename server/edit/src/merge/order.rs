//! Merges the order of each [sequence](crate::diff::order).
//!
//! Of any two members, the side that changed their order decides which comes first. With `a b c d` as the base, ours
//! `b a c d` and theirs `a b d c`, that gives `b a d c`. If no order suits all pairs, the sequence is disputed.

use std::sync::Arc;

use bpmn_model::{Element, Kind, Model};
use itertools::Itertools;

use super::sides::Sides;
use super::{Dispute, Extent, Side, described};
use crate::diff::order::{Sequence, order_counts, sequence_of, sequences};
use crate::diff::pairing::Pairing;
use crate::{Draft, EditError};

/// A member moves with all that is in it, so each level of sequences within sequences takes a round.
const MOST_ROUNDS: usize = 8;

pub(super) fn merge(draft: &mut Draft, sides: &Sides<'_>, favoured: Side) -> Result<Vec<Dispute>, EditError> {
    let mut disputes = Vec::new();
    for round in 0..MOST_ROUNDS {
        let model = Arc::clone(draft.model());
        let mut orders = Vec::new();
        for members in Members::all([sides.base, sides.ours, sides.theirs], &model) {
            let agreed = members.agreed_order();
            if agreed.is_none() && order_counts(&members.merged) && round == 0 {
                disputes.push(members.dispute());
            }
            let order = agreed.or_else(|| members.sorted(|a, b| a.precedes(b, favoured as usize + 1)));
            orders.extend(order.filter(|order| *order != members.merged));
        }
        if orders.is_empty() {
            break;
        }
        draft.write(|writer| {
            let model = writer.model();
            for order in &orders {
                writer.reorder(&order.iter().map(|member| model.element(member.key())).collect_vec());
            }
            Ok(())
        })?;
    }
    Ok(disputes)
}

/// For each sequence whose order counts and is not the one that the sides agree on, our and their version of a member.
pub(super) fn misordered<'m>(versions: [&'m Model; 3], merged: &'m Model) -> Vec<[Option<Element<'m>>; 2]> {
    let is_wrong = |members: &Members<'m>| members.agreed_order().is_some_and(|order| order != members.merged);
    let wrong = Members::all(versions, merged).into_iter().filter(|it| order_counts(&it.merged) && is_wrong(it));
    wrong.map(|members| members.one_on_each_side()).collect()
}

/// The first pools or lanes that only their side has put into a new order.
pub(super) fn frames_reordered_by_them<'m>(sides: &Sides<'m>) -> Vec<Element<'m>> {
    let owners = [Kind::Collaboration, Kind::LaneSet].into_iter().flat_map(|kind| sides.theirs.all(kind)).sorted();
    let frames = owners.flat_map(sequences).filter(|list| list[0].is(Kind::Lane) || list[0].is(Kind::Participant));
    let in_base = |theirs| sides.to_theirs.old_of(theirs).filter(|_| sides.twin(theirs).is_some());
    let is_ours_as_before =
        |list: &[Element<'m>]| list.iter().sorted().map(|&base| sides.to_ours.new_of(base)).is_sorted();
    let mut lists = frames.map(|list| list.into_iter().filter_map(in_base).collect_vec());
    lists.find(|list| !list.is_sorted() && is_ours_as_before(list)).unwrap_or_default()
}

/// One sequence of the merged text.
struct Members<'m> {
    merged: Vec<Element<'m>>,
    /// For each of `merged`.
    origins: Vec<Origin<'m>>,
}

/// A member in the base, ours and theirs, with the sequence that it is in there.
struct Origin<'m>([Option<(Sequence<'m>, Element<'m>)>; 3]);

impl Origin<'_> {
    /// Whether it comes before `other` in a version, if that has both in one sequence.
    fn precedes(&self, other: &Self, version: usize) -> Option<bool> {
        let (own, other) = self.0[version].zip(other.0[version])?;
        (own.0 == other.0).then_some(own.1 < other.1)
    }
}

impl<'m> Members<'m> {
    /// The sequences of `merged` whose order is not that of both sides.
    fn all(versions: [&'m Model; 3], merged: &'m Model) -> Vec<Self> {
        let pairings = versions.map(|version| Pairing::of(version, merged));
        let origin = |&member: &Element<'m>| {
            Origin(
                pairings
                    .each_ref()
                    .map(|pairing| pairing.old_of(member).and_then(|old| Some((sequence_of(old)?, old)))),
            )
        };
        let all = merged
            .elements()
            .flat_map(sequences)
            .map(|merged| Self { origins: merged.iter().map(origin).collect(), merged });
        all.filter(|members| (1..3).any(|side| !members.origins.iter().filter_map(|it| it.0[side]).is_sorted()))
            .collect()
    }

    fn agreed_order(&self) -> Option<Vec<Element<'m>>> {
        self.sorted(|a, b| match [0, 1, 2].map(|version| a.precedes(b, version)) {
            [Some(base), Some(ours), Some(theirs)] => Some(if ours == base { theirs } else { ours }),
            // Where both sides added the two in different orders, each precedes the other, and no order is found.
            [_, ours, theirs] => ours.max(theirs),
        })
    }

    /// The members in an order that has `a` before `b` wherever `precedes` says so, and is otherwise the present one.
    fn sorted(&self, precedes: impl Fn(&Origin<'m>, &Origin<'m>) -> Option<bool>) -> Option<Vec<Element<'m>>> {
        let is_before = |a: usize, b: usize| a != b && precedes(&self.origins[a], &self.origins[b]) == Some(true);
        let all = 0..self.merged.len();
        // Each member that is left, with the number of those that must still come before it.
        let mut left = all.clone().map(|b| (b, all.clone().filter(|&a| is_before(a, b)).count())).collect_vec();
        let mut order = Vec::new();
        while !left.is_empty() {
            let (next, _) = left.remove(left.iter().position(|&(_, waits_for)| waits_for == 0)?);
            left.iter_mut().for_each(|(later, waits_for)| *waits_for -= usize::from(is_before(next, *later)));
            order.push(self.merged[next]);
        }
        Some(order)
    }

    fn one_on_each_side(&self) -> [Option<Element<'m>>; 2] {
        [1, 2].map(|side| self.origins.iter().find_map(|origin| Some(origin.0[side]?.1)))
    }

    fn dispute(&self) -> Dispute {
        let (first, [ours, theirs]) = (self.merged[0], self.one_on_each_side());
        let what = match first.kind() {
            Kind::SequenceFlow => first.ends().0.map(|source| format!("the flows from {}", source.described())),
            Kind::Outgoing => first.parent().map(|source| format!("the flows from {}", source.described())),
            _ => None,
        };
        let reason = format!("The two sides disagree on the order of {}", what.unwrap_or_else(|| described(first)));
        Dispute { extent: Extent::Sequence, ..Dispute::new(ours, theirs, reason) }
    }
}
